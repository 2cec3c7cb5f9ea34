# What a reviewer must know of each paper to read its claims in the report. `terms` and `symbols`
# name entries of book/notation.md, which has their definitions. The titles are in CITATION.cff.
# `repaired` is a misprint that no claim tests. `qualified_by` names findings in book/claims.yml.
Miyoshi:
  proposes: >-
    Weight perturbation (WP) trains a classifier without a gradient, by comparing the errors of two
    trial changes to its weights. The paper proposes adaptive weight perturbation (AWP), and derives
    how fast its error falls. AWP has two constants: a learning rate, which scales its steps, and a
    perturbation size, which scales its trials.
  setting:
    - >-
      A student learns to imitate a fixed teacher. Both are perceptrons, which label an input
      $\mathbf x$ by the sign of a weighted sum of its components. The inputs are random and normal.
      Each labelled example adds $f \mathbf x$ to the student's weights $\mathbf J$, so a learning rule
      is a choice of $f$. The five rules are Hebb's, the perceptron rule, AdaTron, WP and AWP. The
      last two try the weights $\mathbf J + c \mathbf x$ and $\mathbf J - c \mathbf x$ on each example,
      where $c$ is the perturbation size.
    - >-
      The theory is for infinitely many weights. It is a pair of differential equations, Eq. M8, for
      the student's length and its projection on the teacher. A rule enters them through three
      averages over the next example, written $\langle fu\rangle$, $\langle fv\rangle$ and
      $\langle f^2\rangle$. A simulation runs the rule itself, with a finite number of weights. A
      learning curve is the generalization error against time. If it falls as $1/t$, its slope on
      logarithmic axes is $-1$.
  terms:
    - On-line learning
    - Perceptron
    - Field
    - Generalization error
    - Hebb's rule
    - AdaTron
    - Weight perturbation (WP)
    - Adaptive weight perturbation (AWP)
    - Mean relative deviation
  symbols:
    The model:
      - $N$
      - $\mathbf B$, $\mathbf J$
      - $m$
      - $t$
      - $l$
      - $\theta$
      - $R$, $s$
      - $r$
      - $\epsilon_g$
      - $u$, $v$
      - $\eta$
    Weight perturbation:
      - $c$

Almeida:
  proposes: >-
    The paper proposes the normalized rule, which adapts the step size of noisy gradient descent: it
    raises the step size when successive gradients agree, and lowers it when they do not. It is
    compared with a fixed step size, and with the older sign rule, which multiplies the step size by
    an up factor or a down factor according to the gradients' signs alone.
  repaired: >-
    Our copy of Almeida et al. lacks a square in Rosenbrock's function, which is their first test. It
    then has no minimum, so we restore the square. All our verdicts on that test rest on this repair.
  qualified_by: [one-sided, tuned-fixed, weak-threshold]
  setting:
    - >-
      Each weight has its own step size $\eta$, and step $n$ lowers the weight by $\eta g_n$, where
      $g_n$ is its noisy derivative. A fixed step size stays at its first value. The sign rule
      (Eq. A1, “Sign-based” in the figures) multiplies it by $u > 1$ if $g_n g_{n+1}$ is positive,
      and by $d < 1$ if that is negative. The unnormalized rule (Eq. A4) multiplies it by
      $\exp(\beta g_n g_{n+1})$, and the normalized rule (Eq. A5) by $\exp(\beta g_n g_{n+1}/v)$,
      where $\beta$ is an adaptation rate and $v$ a running mean of $g_n^2$.
    - >-
      The first test is to minimize Rosenbrock's function, $F = 100(y - x^2)^2 + (x - 1)^2$, which
      is a narrow, curved valley. Symmetric Laplace noise is added to its derivatives. A run
      succeeds if $F$ falls below the threshold of 0.1 within 10,000 steps. The paper does not define
      divergence, and we take it to mean that $F$ reaches $10^{12}$. A skewed noise has one tail
      longer than the other.
    - >-
      The second test is to train a network, a multilayer perceptron with 20 hidden units, to fit a
      function of two variables. Each step uses one training point, or pattern. A training succeeds
      if its mean squared error (MSE) falls below the threshold of 0.05 within 32,000 patterns. We say
      that it relapses if it succeeds and yet ends with an MSE above 0.1.
  terms: []
  symbols:
    Symbols of Part II:
      - $n$
      - $g_n$
      - $\eta$, $\eta_0$
      - $u$, $d$
      - $\beta$
      - $v$, $\gamma$
