# One row for each claim. A notebook reports the measure with `book.measure(key, ...)`, for one
# reading of the paper or for several. The verdict says whether all, some or none lie in `passes`.
# `readings` says what the paper leaves open. The report of `wpcore verify` shows all these words
# away from the book, so a claim of a paper may use only what wpbook/primer.yml defines.

eq7:
  source: Miyoshi
  place: Eq. M7
  claim: The generalization error is $\arccos(R)/\pi$, where $R$ is the overlap of student and teacher.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq8:
  source: Miyoshi
  place: Eq. M8
  claim: For all five rules, the student's length $l$ obeys the printed differential equation.
  measure: Largest mean relative deviation of the simulated $l$ from the theory, with the theory started from each run's own first length and overlap
  passes: [-.inf, 0.005]
  evidence: three-figures#how-close-is-the-agreement

eq9:
  source: Miyoshi
  place: Eqs. M8–M9
  claim: For all five rules, the student's projection on the teacher, $r = Rl$, obeys the printed differential equation.
  measure: Largest mean relative deviation of the simulated $r$ from the theory, from $t = 10$ on, with the theory started from each run's own first length and overlap
  passes: [-.inf, 0.005]
  evidence: three-figures#how-close-is-the-agreement

eq10:
  source: Miyoshi
  place: Eq. M10
  claim: The printed formulas for the three averages of Hebb's rule are right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq11:
  source: Miyoshi
  place: Eq. M11
  claim: The printed formulas for the three averages of the perceptron rule are right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq12:
  source: Miyoshi
  place: Eq. M12
  claim: The printed formula for AdaTron's average $\langle fu\rangle$ is right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq13:
  source: Miyoshi
  place: Eq. M13
  claim: The printed formulas for AdaTron's averages $\langle fv\rangle$ and $\langle f^2\rangle$ are right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq14:
  source: Miyoshi
  place: Eq. M14
  claim: For Hebb's rule, the printed exact solution of the differential equations is right.
  measure: Largest relative gap between the formula and a numerical solution
  passes: [-.inf, 1.0e-7]
  evidence: closed-forms#an-independent-check

eq17:
  source: Miyoshi
  place: Eq. M17
  claim: The printed formula for WP's average $\langle fu\rangle$ is right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq18:
  source: Miyoshi
  place: Eq. M18
  claim: The printed formula for WP's average $\langle fv\rangle$ is right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

eq19:
  source: Miyoshi
  place: Eq. M19
  claim: The printed integral for WP's mean squared step, $\langle f^2\rangle$, is right.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  readings: We try the integral's limits as our transcription of the paper has them, and as we derive them. Here $l$ is the student's length, $r$ its projection on the teacher, and $c$ the perturbation size.
  evidence: closed-forms#an-independent-check
  misprint: true

adatron-shrinks:
  source: Miyoshi
  place: Section 5
  claim: Under AdaTron, the student's length $l$ falls steadily.
  measure: Fraction of our time intervals, up to $t = 100$, in which the theory's length falls, at the $\eta = 1$ of Miyoshi et al.
  passes: [1, .inf]
  evidence: three-figures#fig-1-the-five-rules

fig1:
  source: Miyoshi
  place: Fig. 1
  claim: Theory and simulation agree on the learning curves of all five rules.
  measure: Largest mean relative deviation of a simulated learning curve from the theory, with the theory started from each run's own first length and overlap
  passes: [-.inf, 0.005]
  evidence: three-figures#how-close-is-the-agreement

fig2:
  source: Miyoshi
  place: Fig. 2
  claim: Theory and simulation agree for AWP at several learning rates $\eta$.
  measure: Largest mean relative deviation of a simulated learning curve from the theory
  passes: [-.inf, 0.005]
  evidence: three-figures#how-close-is-the-agreement

fig3:
  source: Miyoshi
  place: Fig. 3
  claim: Theory and simulation agree for AWP at several perturbation sizes $c$.
  measure: Largest mean relative deviation of a simulated learning curve from the theory
  passes: [-.inf, 0.005]
  evidence: three-figures#how-close-is-the-agreement

exponent-hebb:
  source: Miyoshi
  place: Eq. M14
  claim: The generalization error of Hebb's rule falls as $t^{-1/2}$, as the exact solution implies.
  measure: Slope of the simulated learning curve on logarithmic axes, from $t = 10^3$ to $10^4$
  passes: [-0.53, -0.47]
  evidence: three-figures#fig-1-the-five-rules

exponent-perceptron:
  source: Miyoshi
  place: Sections 1, 6
  claim: The generalization error of the perceptron rule falls as WP's does, as $t^{-1/3}$.
  measure: Slope of the simulated learning curve on logarithmic axes, from $t = 10^3$ to $10^4$
  passes: [-0.363, -0.303]
  evidence: three-figures#fig-1-the-five-rules

exponent-adatron:
  source: Miyoshi
  place: Section 5
  claim: AdaTron's generalization error falls as $1/t$.
  measure: Slope of the simulated learning curve on logarithmic axes, from $t = 10^3$ to $10^4$
  passes: [-1.03, -0.97]
  evidence: three-figures#fig-1-the-five-rules

exponent-wp:
  source: Miyoshi
  place: Section 6
  claim: WP's generalization error falls as $t^{-1/3}$.
  measure: Slope of the simulated learning curve on logarithmic axes, from $t = 10^3$ to $10^4$
  passes: [-0.363, -0.303]
  evidence: three-figures#fig-1-the-five-rules

exponent-awp:
  source: Miyoshi
  place: Section 6
  claim: AWP's generalization error falls as $1/t$.
  measure: Slope of the simulated learning curve on logarithmic axes, from $t = 10^3$ to $10^4$
  passes: [-1.03, -0.97]
  evidence: three-figures#fig-1-the-five-rules

awp-like-adatron:
  source: Miyoshi
  place: Section 6
  claim: At late times, AWP's generalization error behaves as AdaTron's does.
  measure: AWP's simulated error divided by AdaTron's, at $t = 10^4$ and $\eta = c = 1$
  passes: [0.5, 2]
  evidence: three-figures#fig-1-the-five-rules

best-eta:
  source: Miyoshi
  place: Section 6
  claim: AWP's best learning rate $\eta$ is about 2.2.
  measure: The $\eta$ that gives the least error at a stopping time, in the theory for $c = 1$
  passes: [1.98, 2.42]
  readings: The paper does not say when training stops, so we try five stopping times $t$, counted in examples per weight.
  evidence: laws#a-finite-horizon

strange:
  source: Miyoshi
  place: Section 6
  claim: AWP's error behaves strangely for perturbation sizes $c < 1$.
  measure: The learning curve's steepest slope on logarithmic axes, or its time to halve the error, divided by that at $c = 1$. We take the lesser of these ratios for $c = 0.2$ and $0.5$, and chose this measure after seeing the results
  passes: [1.25, .inf]
  readings: The paper does not say what is strange. We read it as a steep drop or a late start, at two learning rates.
  evidence: three-figures#what-is-strange-about-small-perturbations

rare-updates:
  source: Miyoshi
  place: Section 6
  claim: A smaller perturbation size $c$ makes AWP's updates rarer.
  measure: Probability that an example causes a step at the start of training, at $c = 0.1$, divided by that at $c = 1$
  passes: [-.inf, 0.5]
  evidence: three-figures#what-is-strange-about-small-perturbations

better-gradient:
  source: Miyoshi
  place: Section 6
  claim: A smaller perturbation size $c$ appears to approximate the gradient better.
  measure: Mismatch between the mean step and a step down the gradient of the generalization error, at $c = 0.1$, divided by that at $c = 1$, for $R = 1/2$ and $l = 1$; a measure chosen after seeing the results
  passes: [-.inf, 0.5]
  readings: The paper does not say in what sense. We compare the rule's mean step with the gradient in direction alone, or in both direction and size.
  evidence: three-figures#why-is-there-a-best-size

best-c:
  source: Miyoshi
  place: Section 6
  claim: AWP has a best perturbation size $c$.
  measure: The lesser of the simulated errors at $c = 0.1$ and $c = 5$, divided by the least error among our six sizes, at $\eta = 1$ and $t = 10^4$
  passes: [1.1, .inf]
  evidence: three-figures#why-is-there-a-best-size

best-c-account:
  source: Miyoshi
  place: Section 6
  claim: A trade-off between a better gradient and rarer updates explains why AWP has a best perturbation size $c$.
  measure: The theory's error at $c = 5$, divided by that at the best of our six sizes, at $t = 10^4$; a measure chosen after seeing the results
  passes: [1.1, .inf]
  readings: We infer that a $c$ above the best must lose through its worse gradient, and test that. AWP's step carries the factor $\eta/2c$, where $\eta$ is the learning rate. Holding that factor fixed tests the step's direction alone, and holding $\eta$ fixed lets the step shrink too.
  evidence: three-figures#why-is-there-a-best-size

almeida-eq3:
  source: Almeida
  place: Eq. A3
  claim: On a quadratic function, the mean product of successive gradients is proportional to the derivative, with respect to the step size, of the mean squared distance to the minimum.
  measure: Relative gap between the two sides of the equation, from random samples at $\eta = 0.1$
  passes: [-.inf, 0.005]
  evidence: step-sizes#checking-the-identity

eq4-works:
  source: Almeida
  place: Section 3
  claim: The unnormalized rule, Eq. A4, works.
  measure: Fraction of runs on Rosenbrock's function that succeed, at $\beta = 0.01$ and $\eta_0 = 10^{-4}$
  passes: [0.9, .inf]
  evidence: rosenbrock#the-verdict-on-almeida-et-al

one-beta:
  source: Almeida
  place: Section 3
  claim: Normalization saves retuning the adaptation rate $\beta$ for each problem.
  measure: Fraction of runs that succeed under the normalized rule, minus that under the unnormalized rule, each on the test where it does worse (Rosenbrock's function or the network), at $\beta = 0.01$ and $\eta_0 = 10^{-6}$
  passes: [0.5, .inf]
  evidence: baselines#what-normalization-buys

rosenbrock-normalized:
  source: Almeida
  place: Fig. 1
  claim: On Rosenbrock's function the speed of the normalized rule depends little on the initial step size $\eta_0$, over a wide range.
  measure: Factor by which the median number of steps changes for each tenfold change of $\eta_0$
  passes: [-.inf, 2]
  readings: We take $\eta_0$ up to $10^{-2.5}$, either from $10^{-3.5}$, which spans the decade in which a fixed step size works, or from $10^{-8}$.
  evidence: rosenbrock#hundreds-of-runs

rosenbrock-fixed:
  source: Almeida
  place: Fig. 1
  claim: On Rosenbrock's function the speed of a fixed step size depends greatly on its value.
  measure: Factor by which the median number of steps changes from $\eta_0 = 10^{-3.5}$ to $10^{-2.5}$
  passes: [5, .inf]
  evidence: rosenbrock#hundreds-of-runs

rosenbrock-sign:
  source: Almeida
  place: Fig. 1
  claim: On Rosenbrock's function the sign rule sometimes diverges.
  measure: Fraction of runs that diverge, at $\eta_0 = 10^{-4}$
  passes: [0.05, .inf]
  evidence: rosenbrock#why-the-sign-rule-is-erratic

d-above:
  source: Almeida
  place: Section 4
  claim: The sign rule diverges very often if the product of its up and down factors, $ud$, is above 1.
  measure: Fraction of runs on Rosenbrock's function that diverge, at $ud = 1.1$ and $\eta_0 = 10^{-4}$
  passes: [0.5, .inf]
  readings: The paper says only that the rule diverges very often unless $ud = 1$, so we try each side of 1. The paper does not define divergence. We count the runs that blow up, or all those that never get near the minimum and so miss the threshold of success.
  evidence: rosenbrock#must-the-two-factors-cancel

d-below:
  source: Almeida
  place: Section 4
  claim: The sign rule diverges very often if the product of its up and down factors, $ud$, is below 1.
  measure: Fraction of runs on Rosenbrock's function that diverge, at $ud = 0.9$ and $\eta_0 = 10^{-4}$
  passes: [0.5, .inf]
  readings: The paper says only that the rule diverges very often unless $ud = 1$, so we try each side of 1. The paper does not define divergence. We count the runs that blow up, or all those that never get near the minimum and so miss the threshold of success.
  evidence: rosenbrock#must-the-two-factors-cancel

skew:
  source: Almeida
  place: Section 4
  claim: The sign rule diverges more often when the noise in the gradient is skewed.
  measure: Fraction of runs on Rosenbrock's function that diverge under skewed noise, minus that under the paper's symmetric Laplace noise, at $\eta_0 = 10^{-4}$; a criterion set after seeing the results
  passes: [0.05, .inf]
  readings: The paper does not name its skewed noise. We try an exponential distribution, and a more skewed gamma distribution of shape ¼.
  evidence: rosenbrock#skewed-noise

skew-control:
  source: Almeida
  place: Sections 2, 4
  claim: The skew of the noise is itself a cause of the sign rule's divergence.
  measure: Fraction of runs on Rosenbrock's function that diverge under skewed noise, minus that under its control, at $\eta_0 = 10^{-4}$; a criterion set after seeing the results
  passes: [0.05, .inf]
  readings: We compare exponential noise, and gamma noise of shape ¼, each with a control that has the same magnitudes but random signs.
  evidence: rosenbrock#skewed-noise

mlp-normalized:
  source: Almeida
  place: Fig. 2
  claim: On the network, the normalized rule has a low sensitivity to the initial step size $\eta_0$.
  measure: Width of the range of initial step sizes $\eta_0$, in factors of ten between $10^{-7}$ and 1, over which nine trainings in ten succeed
  passes: [5, .inf]
  evidence: mlp#reaching-the-threshold

mlp-fixed:
  source: Almeida
  place: Fig. 2
  claim: On the network, a fixed step size has a large sensitivity to its value.
  measure: Width of the range of initial step sizes $\eta_0$, in factors of ten between $10^{-7}$ and 1, over which nine trainings in ten succeed
  passes: [-.inf, 3]
  evidence: mlp#reaching-the-threshold

mlp-sign:
  source: Almeida
  place: Fig. 2
  claim: Judged by the median number of patterns that the network needs to succeed, the sign rule "seems to perform quite well".
  measure: Its median number of patterns divided by the normalized rule's; the largest such ratio for $\eta_0$ from $10^{-7}$ to $10^{-1}$
  passes: [-.inf, 2]
  evidence: mlp#reaching-the-threshold

sign-relapses:
  source: Almeida
  place: Fig. 3
  claim: On the network, the sign rule can converge and then diverge.
  measure: Fraction of trainings that meet the threshold and end with a mean squared error above 0.1, with 1,000 training points and three values of $\eta_0$
  passes: [0.05, .inf]
  evidence: mlp#was-it-13-of-15

13-of-15:
  source: Almeida
  place: Section 4
  claim: In training a small network, the sign rule diverged after first converging in 13 of 15 cases.
  measure: Fraction of trainings that diverge. The paper's is 0.87, and ours must lie in the exact 95% interval of 13 in 15. "Relapsed" means that the mean squared error met the threshold and ended above 0.1; "ever relapsed", that it was above 0.1 at any later test; and "ended high", that it ended above 0.1 in any case
  passes: [0.595, 0.983]
  readings: The paper does not give the number of training points or the initial step size $\eta_0$, and does not define divergence. We try every combination of our choices for these.
  evidence: mlp#was-it-13-of-15

never-diverged:
  source: Almeida
  place: Section 4
  claim: On the network, the normalized rule never diverged.
  measure: Fraction of trainings that diverge. The paper saw none in 15, which is consistent with any true fraction in the exact 95% interval of that count. We set this criterion after seeing the results
  passes: [-.inf, 0.218]
  readings: The readings are those of the claim that the sign rule diverged in 13 of 15 cases, and all have $\eta_0 \le 0.1$.
  evidence: mlp#did-the-normalized-rule-never-diverge

accelerates:
  source: Almeida
  place: Section 5
  claim: The normalized rule seems to be a good candidate for speeding up the on-line training of a network.
  measure: Median number of patterns needed with a fixed step size, divided by that with the normalized rule
  passes: [1.5, .inf]
  readings: We compare it with a fixed step size, starting both from the same small step size $\eta_0$, or each from its best of 0.01, 0.03 and 0.1.
  evidence: mlp#reaching-the-threshold

plain-simulator:
  source: Ours
  place: Model
  claim: Fifteen lines of NumPy follow AdaTron's theory, at $N = 100$.
  measure: Mean relative deviation of the simulated learning curve from the theory; the runs are too few to show one of 1%
  passes: [-.inf, 0.1]
  evidence: model#a-simulator-in-fifteen-lines

adatron-condition:
  source: Ours
  place: Model
  claim: AdaTron's student gets steadily shorter only if $\eta < 2$.
  measure: Fraction of the learning rates $\eta = 0.5, 1, 1.5, 1.9, 2.1, 2.5, 5$ for which this condition predicts correctly
  passes: [1, .inf]
  evidence: model#exercises

exact-chain:
  source: Ours
  place: Simulation
  claim: The reduced simulator, which keeps two numbers of the student, gives the same distributions as the simulator that keeps every weight.
  measure: Largest Kolmogorov–Smirnov distance at $N = 3$, over 10,000 runs; one dimension too many, or 3% in Hebb's length, would fail
  passes: [-.inf, 0.035]
  evidence: simulation#the-test

scatter-exponent:
  source: Ours
  place: Self-averaging
  claim: The scatter between runs of AWP falls as $N^{-1/2}$, at $\eta = c = 1$ and $t = 30$.
  measure: Fitted exponent for $N$ from 100 to $3 \times 10^5$
  passes: [-0.55, -0.45]
  evidence: simulation#scatter-and-bias-measured

bias-small:
  source: Ours
  place: Self-averaging
  claim: The bias of AWP's mean error is small beside its scatter, at $\eta = c = 1$ and $t = 30$.
  measure: Bias over scatter, at $N = 1000$
  passes: [-0.15, 0.15]
  evidence: simulation#scatter-and-bias-measured

bias-large:
  source: Ours
  place: Self-averaging
  claim: At $c = 0.1$, thirty weights can leave AWP's mean error more than 20% from the theory.
  measure: Size of the relative bias at $N = 30$ and $\eta = 1$, at $t = 300$ and $t = 10^4$
  passes: [0.2, .inf]
  evidence: simulation#where-a-few-tens-will-not-do

test-inputs:
  source: Ours
  place: Self-averaging
  claim: $10^4$ test inputs cannot resolve AWP's error at $t = 10^4$, for $\eta = c = 1$.
  measure: Expected number of them that the student gets wrong
  passes: [-.inf, 2]
  evidence: simulation#measuring-the-error-with-test-inputs

awp-closed-form:
  source: Ours
  place: AWP
  claim: AWP's averages have a closed form.
  measure: Largest relative gap between the formula and numerical integration
  passes: [-.inf, 1.0e-9]
  evidence: closed-forms#an-independent-check

correlated-noise:
  source: Ours
  place: Step sizes
  claim: If successive noises have variance $\sigma^2$ and correlation $\rho$, the right side of Eq. A3 is too low by $2\rho\sigma^2/a$.
  measure: Measured gap divided by this prediction, at $\rho = 0.8$
  passes: [0.992, 1.008]
  evidence: step-sizes#checking-the-identity

skew-push:
  source: Ours
  place: Step sizes
  claim: Pure skewed noise pushes the step size of Eq. A5 up.
  measure: Mean of $g_n g_{n+1}/v_n$ at $\gamma = 0.9$
  passes: [0.01, .inf]
  evidence: step-sizes#skew-biases-the-normalized-rule

skew-floor:
  source: Ours
  place: Step sizes
  claim: On a quadratic, strongly skewed noise keeps Eq. A5 from annealing.
  measure: Median $\eta$ after 30,000 steps at $\beta = 0.01$ and $\gamma = 0.9$ under gamma noise of shape ¼, divided by that under its symmetrized control
  passes: [1.5, .inf]
  evidence: step-sizes#skew-biases-the-normalized-rule

one-sided:
  source: Ours
  place: Rosenbrock
  claim: As Almeida et al. print it, and with their constants, the normalized rule does not survive an initial step size that is much too large.
  measure: Fraction of Rosenbrock runs that succeed from $\eta_0 = 10^{-2}$
  passes: [-.inf, 0.05]
  evidence: rosenbrock#a-step-size-that-is-too-large

tuned-fixed:
  source: Ours
  place: Rosenbrock
  claim: On Rosenbrock's function a finely tuned fixed step size is faster than the normalized rule with the constants of Almeida et al.
  measure: Best median number of steps with a fixed step size, divided by the normalized rule's best, for $\eta_0$ from 0.003 to 0.0044
  passes: [-.inf, 1]
  evidence: rosenbrock#the-best-fixed-step-size

weak-threshold:
  source: Ours
  place: Network
  claim: The threshold of success that Almeida et al. set for the network is weak, since a plane meets it.
  measure: Mean squared error of the best plane
  passes: [-.inf, 0.05]
  evidence: mlp#the-threshold-is-weak

laws:
  source: Ours
  place: Asymptotic curves
  claim: Each of the five rules reaches the asymptotic learning curve that we derive for it.
  measure: Largest relative difference between the power law and the solved curve at $t = 10^{20}$, for $\eta$ from 0.1 to 10 and $c$ from 0.3 to 3
  passes: [-.inf, 1.0e-4]
  evidence: laws#checking-the-results

laws-simulated:
  source: Ours
  place: Asymptotic curves
  claim: Simulated AdaTron and AWP follow their asymptotic learning curves, $C/t$, from $t = 10^4$ to $10^8$, at $\eta = c = 1$.
  measure: Mean relative deviation of the runs from $C/t$ over those times, for the rule where it is larger
  passes: [-.inf, 0.005]
  evidence: laws#checking-the-results

best-eta-limit:
  source: Ours
  place: Best learning rate
  claim: With its best learning rate, AWP's error falls as $C/t$ with the prefactor $C = 4/3$.
  measure: Least prefactor over $\eta$, at $c = 1$
  passes: [1.3333, 1.3334]
  evidence: laws#the-limit

no-critical-eta:
  source: Ours
  place: Best learning rate
  claim: Without label noise, AWP's error falls as $1/t$ in the end, even from $\eta = 1000$ at $c = 1$.
  measure: Final effective learning rate $\mu$, which starts at 500 and must end below 3
  passes: [-.inf, 3]
  evidence: laws#no-learning-rate-is-too-large

collapse:
  source: Ours
  place: Small $c$
  claim: AWP's learning curve depends only on $\eta/c^2$ and the first window, $c/l(0)$.
  measure: Largest relative gap between two curves that share them
  passes: [-.inf, 1.0e-6]
  evidence: small-c#only-two-numbers-matter

steady-fall:
  source: Ours
  place: Small $c$
  claim: For $c \ll \eta \ll 1$, AWP's angle first falls at the steady rate $\eta c/4\pi$.
  measure: Time to halve the error over the predicted one, at $\eta = 0.01$ and $c = 10^{-4}$
  passes: [0.99, 1.01]
  evidence: small-c#the-slow-start

stretch:
  source: Ours
  place: Small $c$
  claim: For $c \ll \eta/6$, AWP's error stalls, and falls only as $t^{-2/5}$, with the prefactor that we derive.
  measure: Solved error over the predicted one, at $\eta = 1$, $c = 0.01$ and $ct = 3 \times 10^4$
  passes: [0.95, 1.05]
  evidence: small-c#the-stall

cliff:
  source: Ours
  place: Small $c$
  claim: AWP's stall ends in a cliff, at a time that tends to a known multiple of $(\eta/c^2)^3$.
  measure: Solved time over the predicted one, at $\eta = 1$ and $c = 0.01$
  passes: [0.99, 1.01]
  evidence: small-c#when-it-ends

stretch-simulated:
  source: Ours
  place: Small $c$
  claim: Simulated AWP follows the theory through the slow start and the stall, at $\eta = 1$ and $c = 0.1$.
  measure: Mean relative deviation of the runs from the theory, up to $t = 10^4$ (sure to see an error of 1.5%, not of 1%)
  passes: [-.inf, 0.008]
  evidence: small-c#the-cliff-in-simulation

cliff-simulated:
  source: Ours
  place: Small $c$
  claim: Simulated AWP follows the theory over the cliff, at $\eta = 1$ and $c = 0.1$.
  measure: Mean relative deviation of the runs from the theory, up to $t = 10^7$ (sure to see an error of 4%, not of 1%)
  passes: [-.inf, 0.025]
  evidence: small-c#the-cliff-in-simulation

cliff-scatter:
  source: Ours
  place: Small $c$
  claim: Runs of AWP scatter far more after the cliff than during the stall, at $\eta = 1$, $c = 0.1$ and $N = 10^4$.
  measure: Relative scatter after the cliff over that in the stall, each pooled over its times
  passes: [2.5, .inf]
  evidence: small-c#the-cliff-in-simulation

c-retuned:
  source: Ours
  place: Small $c$
  claim: Without label noise, and with $\eta$ retuned, a larger $c$ is never worse for AWP, and AdaTron is at least as good.
  measure: Largest rise of $t\epsilon_g$ at $t = 100$, along $c = 0.3, 1, 3, 10$ and then AdaTron
  passes: [-.inf, 1.0e-6]
  evidence: small-c#is-there-a-best-size

optimal-prefactor:
  source: Ours
  place: Optimal rule
  claim: At late times, the best rule that sees only the label has the error $0.8834/t$.
  measure: Its prefactor
  passes: [0.88335, 0.88345]
  evidence: optimal#the-bound

optimal-simulated:
  source: Ours
  place: Optimal rule
  claim: The optimal rule comes near $0.88/t$ in simulation, without being told its overlap $R$.
  measure: Mean $t\epsilon_g$ at $t = 1000$ and $N = 1000$ (sure to see an error of 10%)
  passes: [0.83, 0.94]
  evidence: optimal#the-student-need-not-be-told-its-angle

optimal-shift:
  source: Ours
  place: Optimal rule
  claim: The simulated optimal rule follows the lower bound on the error, without being told its overlap $R$.
  measure: Mean relative deviation of the runs from the bound, up to $t = 30$, at $N = 10^4$
  passes: [-.inf, 0.005]
  evidence: optimal#the-student-need-not-be-told-its-angle

optimal-bound:
  source: Ours
  place: Optimal rule
  claim: None of the five rules of Miyoshi et al., tuned for $t = 100$, beats the optimal rule.
  measure: Least ratio of their error to the bound, for $t$ from 0.3 to 1000
  passes: [1, .inf]
  evidence: optimal#the-five-rules-tuned

flips-reverse:
  source: Ours
  place: Label noise
  claim: At $\eta = c = 1$, one flipped label in a thousand leaves AWP far behind WP.
  measure: AWP's error over WP's, at $t = 10^4$
  passes: [2, .inf]
  evidence: wrong-labels#an-experiment

flips-never-leads:
  source: Ours
  place: Label noise
  claim: At $\eta = c = 1$, with one label in a hundred flipped, AWP is never ahead of WP.
  measure: Least value of AWP's error over WP's, from $t = 1$ to $10^4$
  passes: [1, .inf]
  evidence: wrong-labels#an-experiment

faulty-simulated:
  source: Ours
  place: Label noise
  claim: Theory and simulation agree for the five rules, under flips and under field noise.
  measure: Largest mean relative deviation of a simulated curve from the theory; too few runs to see a deviation of 1%
  passes: [-.inf, 0.03]
  evidence: wrong-labels#an-experiment

faulty-laws:
  source: Ours
  place: Label noise
  claim: The plateaus and asymptotic learning curves that we derive under label noise are those of the solved curves.
  measure: Largest relative gap at $t = 10^{14}$
  passes: [-.inf, 0.001]
  evidence: wrong-labels#the-other-three-stop

flips-tuned-few:
  source: Ours
  place: Label noise
  claim: With fixed constants tuned for $t = 10^4$, AWP beats WP when one label in a thousand, or in a hundred, is flipped.
  measure: AWP's error over WP's
  passes: [-.inf, 1]
  evidence: wrong-labels#with-the-constants-tuned

flips-tuned-level:
  source: Ours
  place: Label noise
  claim: With fixed constants tuned for $t = 10^4$, AWP and WP are about level when one label in twenty is flipped.
  measure: AWP's error over WP's
  passes: [0.9, 1.1]
  evidence: wrong-labels#with-the-constants-tuned

flips-tuned-simulated:
  source: Ours
  place: Label noise
  claim: Tuned AWP keeps its lead over tuned WP in a simulation at $N = 1000$, when one label in a thousand is flipped.
  measure: AWP's mean simulated error over WP's error in theory
  passes: [-.inf, 0.7]
  evidence: wrong-labels#with-the-constants-tuned

flips-tuned-many:
  source: Ours
  place: Label noise
  claim: With fixed constants tuned for $t = 10^4$, WP beats the other four rules when one label in ten is flipped.
  measure: Least error of the others over WP's
  passes: [1, .inf]
  evidence: wrong-labels#with-the-constants-tuned

window-shields:
  source: Ours
  place: Label noise
  claim: Under flips, a narrow window puts AWP far ahead of AdaTron.
  measure: AWP's simulated error at $c = p = 0.1$ and $t = 1000$, over AdaTron's plateau
  passes: [-.inf, 0.25]
  evidence: wrong-labels#why-a-narrow-window-helps

annealed-law:
  source: Ours
  place: Annealing
  claim: On our schedule, with $t_0 = 15$, WP's error falls as $1/t$ with the prefactor that we derive, without flips and with one label in ten flipped.
  measure: Largest relative gap from the solved curve at $t = 10^9$
  passes: [-.inf, 0.0001]
  evidence: annealing#a-schedule

annealed-powers:
  source: Ours
  place: Annealing
  claim: If $c$ falls as $t^{-\nu_c}$ with $\nu_c \le 1$, and $\eta$ as its square, WP's error falls as $t^{-\nu_c}$, or as $t^{-1/3}$ if that is faster.
  measure: Largest gap from the solved exponent, at $\nu_c = 0.25, 0.5, 0.75$ and 1, with our schedule's constants
  passes: [-.inf, 0.005]
  evidence: annealing#a-schedule

annealed-many-flips:
  source: Ours
  place: Annealing
  claim: When one label in five is flipped, WP freezes on our schedule.
  measure: Error at $t = 10^9$ over that at $10^5$
  passes: [0.9, .inf]
  evidence: annealing#too-quick-a-schedule-freezes

annealed-windowed:
  source: Ours
  place: Annealing
  claim: With their best schedules, the windowed perceptron beats WP up to about one flip in twenty.
  measure: The probability of a flip at which their prefactors cross
  passes: [0.05, 0.06]
  evidence: annealing#against-awp-and-the-bound

annealed-simulated:
  source: Ours
  place: Annealing
  claim: Theory and simulation agree for annealed WP.
  measure: Largest mean relative deviation of a simulated curve from the theory; too few runs to see a deviation of 1%
  passes: [-.inf, 0.02]
  evidence: annealing#a-schedule

annealed-best:
  source: Ours
  place: Annealing
  claim: Without flips, the least prefactor of annealed WP is a little above AWP's, which is $4/3$.
  measure: Annealed WP's least limit of $t\epsilon_g$
  passes: [1.34, 1.7]
  evidence: annealing#against-awp-and-the-bound

annealed-noise:
  source: Ours
  place: Annealing
  claim: Under field noise, WP freezes on our schedule.
  measure: Error at $t = 10^9$ over that at $10^5$, for $\sigma = 0.1$
  passes: [0.9, .inf]
  evidence: annealing#a-schedule

annealed-beats-awp:
  source: Ours
  place: Annealing
  claim: When one label in ten is flipped, WP with its best schedule beats AWP with its own.
  measure: WP's prefactor over AWP's
  passes: [-.inf, 1]
  evidence: annealing#against-awp-and-the-bound

annealed-freezes:
  source: Ours
  place: Annealing
  claim: Too quick a schedule freezes WP.
  measure: Error at $t = 10^5$ over that at $10^4$, for $t_0 = 5$
  passes: [0.9, .inf]
  evidence: annealing#too-quick-a-schedule-freezes

annealed-finite:
  source: Ours
  place: Annealing
  claim: Under a schedule that only just works in theory, more small students than large ones freeze.
  measure: Fraction of runs lost by $t = 3000$ at $N = 5$, less that at $N = 100$, for $t_0 = 7$
  passes: [0.05, .inf]
  evidence: annealing#too-quick-a-schedule-freezes

drift-simulated:
  source: Ours
  place: Concept drift
  claim: Theory and simulation agree under drift, with weight decay and without.
  measure: Largest mean relative deviation of a simulated curve from the theory; too few runs to see an error of 1%
  passes: [-.inf, 0.05]
  evidence: moving-teacher#the-tracking-error

drift-lost:
  source: Ours
  place: Concept drift
  claim: Without weight decay, Hebb's rule and WP lose a drifting teacher.
  measure: Generalization error at $t = 10^6$
  passes: [0.49, .inf]
  evidence: moving-teacher#a-teacher-that-drifts

drift-law:
  source: Ours
  place: Concept drift
  claim: Under a slow drift, the perceptron rule and WP with its best constants hold the error $(C\delta/\pi^2)^{1/3}$.
  measure: Largest relative gap of the solved steady state from that, at $\delta = 10^{-6}$
  passes: [-.inf, 0.001]
  evidence: moving-teacher#the-tracking-error

decay-best:
  source: Ours
  place: Concept drift
  claim: Under a slow drift the best weight decay is $(b^2 + 1/2)\,\delta$ for WP, and $\sqrt{\delta^2 + 4\delta/\pi}$ for Hebb's rule.
  measure: The decay that a search finds at $\delta = 0.001$, over that
  passes: [0.93, 1.07]
  evidence: moving-teacher#wp-must-be-made-to-forget

drift-perceptron:
  source: Ours
  place: Concept drift
  claim: At $\delta = 0.01$ with no label noise, the perceptron rule tracks best of the five rules.
  measure: The next rule's steady error over its own, all tuned
  passes: [1.02, .inf]
  evidence: moving-teacher#which-rule-tracks-best

drift-wp:
  source: Ours
  place: Concept drift
  claim: WP with weight decay tracks best of the five rules at $\delta = 0.3$, and at $\delta = 0.01$ with one label in twenty flipped.
  measure: The next rule's steady error over its own, all tuned
  passes: [1, .inf]
  evidence: moving-teacher#which-rule-tracks-best

unequal-simulated:
  source: Ours
  place: Anisotropic inputs
  claim: The equations for groups of inputs describe the five rules, on two halves whose variances are 100 to 1.
  measure: Largest mean relative deviation of a simulated curve from the theory, at $N = 400$
  passes: [-.inf, 0.08]
  evidence: unequal-inputs#two-halves

unequal-laws:
  source: Ours
  place: Anisotropic inputs
  claim: On two halves of unequal variance, Hebb's rule stops, the perceptron rule and WP keep their asymptotic learning curves, and AdaTron and AWP keep $1/t$ with the prefactor that we derive.
  measure: Largest relative gap of a solved curve from its asymptote, at a ratio of $10^4$ and $t = 10^{15}$
  passes: [-.inf, 0.001]
  evidence: unequal-inputs#awp-must-wait-for-its-weakest-inputs

unequal-awp:
  source: Ours
  place: Anisotropic inputs
  claim: On two halves, AWP's prefactor grows in proportion to the ratio of their variances.
  measure: Its value at a ratio of $10^4$ over that at $10^3$
  passes: [9.5, 10.5]
  evidence: unequal-inputs#awp-must-wait-for-its-weakest-inputs

unequal-lead:
  source: Ours
  place: Anisotropic inputs
  claim: On two halves whose variances are 100 to 1, AWP overtakes WP only after $t = 100$, even if both are tuned.
  measure: The time from which it leads, by theory
  passes: [100, 10000]
  evidence: unequal-inputs#awp-must-wait-for-its-weakest-inputs

unequal-exponent:
  source: Ours
  place: Anisotropic inputs
  claim: On a spectrum that falls as $i^{-\alpha}$, the error of every rule but Hebb's falls with the exponent $(\alpha - 1)/(3\alpha - 1)$.
  measure: Largest gap of a solved slope from that, for the four rules at $\alpha = 2$, and for WP and AWP at 1.5 and 3
  passes: [-.inf, 0.01]
  evidence: unequal-inputs#a-power-law-spectrum

real-spectrum:
  source: Ours
  place: Real data
  claim: On Cancer and Digits, the theory with a set's spectrum and its fitted teacher is less than half as far from the measured curves as the theory for isotropic inputs.
  measure: Ratio of their mean gaps
  passes: [-.inf, 0.5]
  evidence: real-data#the-prediction

real-alone:
  source: Ours
  place: Real data
  claim: On all four real sets, the spectrum alone brings the theory nearer than isotropic inputs do.
  measure: Ratio of their mean gaps
  passes: [-.inf, 1]
  evidence: real-data#the-prediction

real-signal:
  source: Ours
  place: Real data
  claim: On all four real sets, a teacher fitted to the labels brings the theory nearer than the spectrum alone does.
  measure: Ratio of the mean gaps with it and without
  passes: [-.inf, 1]
  evidence: real-data#the-prediction

real-penalty:
  source: Ours
  place: Real data
  claim: A tenfold stronger penalty on the fitted teacher lowers the predicted errors on Cancer and Diabetes.
  measure: Mean fall over rules and times, in percentage points
  passes: [0.25, .inf]
  evidence: real-data#where-it-misses

real-clusters:
  source: Ours
  place: Real data
  claim: On Wine, two Gaussian clusters are nearer to the measured curves than one Gaussian cloud with a teacher.
  measure: Fall in the mean gap, in percentage points, with both simulated at the set's size
  passes: [0.5, .inf]
  evidence: real-data#where-it-misses

real-tails:
  source: Ours
  place: Real data
  claim: A few long inputs harm AWP on Digits.
  measure: Fall in its test error when they are shortened, in percentage points
  passes: [1.5, .inf]
  evidence: real-data#where-it-misses

blind-slowdown:
  source: Ours
  place: Random directions
  claim: On isotropic inputs, a random direction needs about $N$ times as many evaluations as WP.
  measure: Ratio of the tuned costs to reach an error of 0.25, over $N$, in theory
  passes: [1, 1.6]
  evidence: random-direction#isotropic-inputs

blind-levels:
  source: Ours
  place: Random directions
  claim: On a spectrum that falls as $i^{-2}$, the cost of a random direction stops growing with $N$.
  measure: Tuned cost at $N = 10^6$ over that at $10^4$, which on isotropic inputs is 10,000
  passes: [0.3, 3]
  evidence: random-direction#only-the-inputs-that-matter-count

blind-simulated:
  source: Ours
  place: Random directions
  claim: Our theory of random directions agrees with exact simulation, up to $N = 10^6$ and 100 directions.
  measure: Largest mean relative deviation of a simulated curve; too few runs to see an error of 1%
  passes: [-.inf, 0.1]
  evidence: random-direction#isotropic-inputs

blind-price:
  source: Ours
  place: Random directions
  claim: The relative cost of a random direction is the effective dimension $N_\text{eff}$, within a factor of two, if the teacher favours no direction.
  measure: Ratio of the two, across spectra, targets and starts, in theory
  passes: [0.5, 2]
  evidence: random-direction#only-the-inputs-that-matter-count

blind-unlevelled:
  source: Ours
  place: Random directions
  claim: The relative cost of a random direction does not level off on a spectrum that falls as $1/i$, nor if the teacher leans on the weak inputs.
  measure: Its value at $N = 10^6$ over that at $10^4$, in theory
  passes: [5, .inf]
  evidence: random-direction#only-the-inputs-that-matter-count

blind-directions:
  source: Ours
  place: Random directions
  claim: More random directions for each example save examples, but no evaluations.
  measure: Tuned evaluations over those with one direction, in theory
  passes: [1.02, 3]
  evidence: random-direction#more-directions

batch-cheap:
  source: Ours
  place: Batches
  claim: A batch of a tenth of the critical size costs the random-direction rule few more examples than a batch of 1.
  measure: Ratio of the tuned numbers of examples, on 1,000 isotropic inputs with a target of 0.03, in theory
  passes: [1.05, 1.3]
  evidence: batches#examples-against-steps

batch-floor:
  source: Ours
  place: Batches
  claim: However large its batches, a rule with one random direction needs about $2N\ln(1/2\epsilon_g)$ steps on isotropic inputs.
  measure: Tuned steps at 100 times the critical batch size, over that number, with $N = 1000$ and a target of 0.03, in theory
  passes: [0.85, 1.15]
  evidence: batches#examples-against-steps

batch-simulated:
  source: Ours
  place: Batches
  claim: Our theory of batches agrees with exact simulation, from far below the critical batch size to far above it.
  measure: Largest mean relative deviation of a simulated curve; too few runs to see an error of 1%
  passes: [-.inf, 0.1]
  evidence: batches#examples-against-steps

batch-critical:
  source: Ours
  place: Batches
  claim: The batch size that doubles the examples is about $N_\text{eff}/\epsilon_g$, if the teacher favours no direction.
  measure: Ratio of the two, across spectra and targets, in theory
  passes: [0.33, 3]
  evidence: batches#on-anisotropic-inputs

batch-levels:
  source: Ours
  place: Batches
  claim: On a spectrum that falls as $i^{-2}$, the critical batch size stops growing with $N$.
  measure: The batch size that doubles the examples at $N = 10^6$, over that at $10^4$, in theory
  passes: [0.9, 1.1]
  evidence: batches#on-anisotropic-inputs

adapted-perceptron:
  source: Ours
  place: Both papers
  claim: One shared learning rate under Eq. A5, adapted on updates only and at $\beta = 0.5$, brings the perceptron rule's error close to $1/t$.
  measure: Simulated exponent from $t = 32$ to 2,000, a span chosen after seeing a shorter one
  passes: [-1.2, -0.8]
  evidence: together#the-learning-curve

adapted-prefactor:
  source: Ours
  place: Both papers
  claim: The mean-field theory gives the adapted perceptron rule's prefactor at $\beta = 0.5$.
  measure: Simulated over predicted at $N = 150$, which would show only an error of tens of percent
  passes: [0.7, 1.3]
  evidence: together#the-learning-curve

adapted-wp:
  source: Ours
  place: Both papers
  claim: One shared learning rate under Eq. A5, at $\beta = 0.5$, does not make the error of WP fall as $1/t$.
  measure: Simulated exponent over nearly two decades, a span chosen after seeing a shorter one
  passes: [-0.8, .inf]
  evidence: together#why-it-is-not-enough-for-wp

rates-whiten:
  source: Ours
  place: Both papers
  claim: Under Eq. A5, the perceptron rule's separate learning rates end in about the inverse ratio of the inputs' variances.
  measure: Ratio of the rates on two halves over that of the variances, at $\beta = 0.1$, $N = 50$ and $t = 10^5$
  passes: [0.5, 2]
  evidence: together#a-learning-rate-for-each-weight

separate-rates:
  source: Ours
  place: Both papers
  claim: On two halves with variances of 100 to 1 and $N = 16$, the perceptron rule does better with a learning rate for each weight than with a constant or a shared one.
  measure: Median error of the better of those two over that of separate rates, all tuned, at $t = 2000$
  passes: [1.3, .inf]
  evidence: together#a-contest

separate-rates-reverse:
  source: Ours
  place: Both papers
  claim: On two halves with variances of 100 to 1 and $N = 256$, separate learning rates have lost their lead to a shared one.
  measure: Median error of the better of a constant and a shared rate over that of separate rates, all tuned, at $t = 2000$
  passes: [-.inf, 1]
  evidence: together#a-contest

separate-rates-longer:
  source: Ours
  place: Both papers
  claim: With variances of 1,000 to 1 and a longer training, separate learning rates lead at $N = 256$ too.
  measure: Median error of the better of a constant and a shared rate over that of separate rates, all tuned, at $t = 20{,}000$
  passes: [1.3, .inf]
  evidence: together#a-contest

whitening:
  source: Ours
  place: Both papers
  claim: On two halves with variances of 100 to 1, by $t = 2000$ no constant or adapted learning rate brings the perceptron rule near to what whitening does.
  measure: Median error of the best tuned rival over that of a tuned shared rate on whitened inputs
  passes: [2, .inf]
  evidence: together#a-contest

published-against-fixed:
  source: Ours
  place: Both papers
  claim: As Almeida et al. give it, Eq. A5 does about as well for the perceptron rule as a tuned constant learning rate, on two halves with variances of 100 to 1.
  measure: Ratio of their median errors at $t = 2000$; Eq. A5 may start from that rate, and tune $\beta$
  passes: [0.5, 1.5]
  evidence: together#a-contest

feedback-simulated:
  source: Ours
  place: Feedback
  claim: Theory and simulation agree for WP with feedback, with up to one label in five flipped.
  measure: Largest mean relative deviation of a simulated curve from the theory, at $N = 1000$; too few runs to see a deviation of 1%
  passes: [-.inf, 0.025]
  evidence: feedback#its-learning-curve

feedback-law:
  source: Ours
  place: Feedback
  claim: With one set of constants, the error of WP with feedback falls as $1/t$, with up to one label in five flipped.
  measure: The limit of $t\epsilon_g$
  passes: [1.6, 5]
  evidence: feedback#its-learning-curve

feedback-rivals:
  source: Ours
  place: Feedback
  claim: At $t = 1000$, WP with feedback comes close to the best of four rivals that are tuned for each probability of a flip.
  measure: The feedback's error over the best rival's
  passes: [1, 1.35]
  evidence: feedback#against-its-rivals

feedback-averaged:
  source: Ours
  place: Feedback
  claim: At $t = 1000$, averaging the weights of plain WP does less well than the feedback.
  measure: Least value of averaged WP's error over the feedback's, among four values of $p$
  passes: [1, .inf]
  evidence: feedback#against-its-rivals

feedback-small:
  source: Ours
  place: Feedback
  claim: Students of 10 to 100 weights follow the theory of WP with feedback, when one label in five is flipped.
  measure: Median error at $t = 1000$, over the theory's
  passes: [0.7, 1.3]
  evidence: feedback#small-students

feedback-lost:
  source: Ours
  place: Feedback
  claim: Under WP with feedback, no student of 10 to 100 weights stops learning.
  measure: Fraction of 100 runs from whose last state the theory stops learning
  passes: [-.inf, 0]
  evidence: feedback#small-students

feedback-drift:
  source: Ours
  place: Feedback
  claim: WP with feedback follows concept drift with no weight decay, at less than twice the perceptron's error.
  measure: The feedback's steady error over the perceptron's
  passes: [1, 2]
  evidence: feedback#a-teacher-that-drifts

feedback-hard:
  source: Ours
  place: Feedback
  claim: The theory of WP with feedback also holds under concept drift, many flips and field noise, and on anisotropic inputs.
  measure: Mean relative deviation of a simulated curve from the theory, at $N$ = 250 or 300; too few runs to see a deviation of 1%
  passes: [-.inf, 0.1]
  evidence: feedback#where-it-fails

feedback-most-flips:
  source: Ours
  place: Feedback
  claim: With its default constants, WP with feedback stops at a plateau if more than about three labels in ten are flipped.
  measure: The largest $p$ at which the error falls as $1/t$
  passes: [0.29, 0.31]
  evidence: feedback#where-it-fails

feedback-noise:
  source: Ours
  place: Feedback
  claim: Under field noise of standard deviation $\sigma$, WP with feedback stops at an error of about $\sigma/10$.
  measure: Its plateau over $\sigma$
  passes: [0.09, 0.12]
  evidence: feedback#where-it-fails

feedback-unequal:
  source: Ours
  place: Feedback
  claim: If half of the inputs have 100 times less variance, WP with feedback trails plain WP for thousands of examples per weight.
  measure: The last time at which it is behind, at $p = 0.01$
  passes: [1000, .inf]
  evidence: feedback#where-it-fails

advice-decision:
  source: Ours
  place: Which rule
  claim: At $t = 1000$, the rule that the decision table names is the best of its four untuned rules, under each of eight teachers.
  measure: Its error over the least of the four
  passes: [-.inf, 1.01]
  evidence: which-rule#the-evidence

advice-lengths:
  source: Ours
  place: Which rule
  claim: On inputs with heavy tails, scaling each to length 1 lowers the error of AWP many times over.
  measure: Error without it over that with it, at $\eta = 2.2$ and $t = 200$, on multivariate Student inputs with three degrees of freedom
  passes: [5, .inf]
  evidence: which-rule#prepare-your-inputs

advice-whiten:
  source: Ours
  place: Which rule
  claim: On two halves with variances of 100 to 1, whitening lowers the annealed perceptron rule's least error at $t = 1000$ several times over.
  measure: Least tuned error without it, over that with it
  passes: [5, .inf]
  evidence: which-rule#prepare-your-inputs

advice-whiten-early:
  source: Ours
  place: Which rule
  claim: At $t = 10$ whitening raises the annealed perceptron rule's least error, on two halves with variances of 100 to 1.
  measure: Least tuned error with it, over that without it
  passes: [1.2, .inf]
  evidence: which-rule#prepare-your-inputs

advice-unbeaten:
  source: Ours
  place: Which rule
  claim: At $t = 1000$, under the teacher for which it was tuned, no advised schedule is beaten by another of the four tuned methods by more than 1%.
  measure: Largest ratio of its error to a rival's
  passes: [-.inf, 1.01]
  evidence: which-rule#if-you-know-your-noise

advice-tuned:
  source: Ours
  place: Which rule
  claim: Under flips the search finds the best schedules, since their $t\epsilon_g$ is near the least limit that we derive.
  measure: Largest relative gap, at $p = 0$ and $p = 0.1$
  passes: [-.inf, 0.03]
  evidence: which-rule#if-you-know-your-noise

advice-simulated:
  source: Ours
  place: Which rule
  claim: Runs at $N = 1000$ bear out every advised schedule.
  measure: Largest relative gap of a mean final error from the theory's; too few runs to see an error of 1%
  passes: [-.inf, 0.08]
  evidence: which-rule#if-you-know-your-noise

advice-noise:
  source: Ours
  place: Which rule
  claim: Under field noise of $\sigma = 0.1$, the annealed perceptron rule beats Hebb's rule and annealed WP at $t = 1000$.
  measure: Ratio of their tuned errors to its own
  passes: [1.05, .inf]
  evidence: which-rule#if-you-know-your-noise

advice-blind:
  source: Ours
  place: Which rule
  claim: Annealed WP's schedule, slowed by the factor $1.5N$, makes the error of random directions fall as $1/t$, at $N = 100$ with no flips.
  measure: $t\,\epsilon_g$ at $t = 10^6N$, over that at $10^3N$
  passes: [0.9, 1.1]
  evidence: which-rule#if-you-cannot-read-the-input

advice-blind-freezes:
  source: Ours
  place: Which rule
  claim: Annealed WP's schedule, slowed by the factor $N$ only, freezes a student that uses random directions.
  measure: $t\,\epsilon_g$ at $t = 10^6N$, over that at $10^3N$
  passes: [5, .inf]
  evidence: which-rule#if-you-cannot-read-the-input

own-rule:
  source: Ours
  place: Own rule
  claim: For the perceptron rule with a margin, written as a `CustomRule`, the simulation agrees with the theory.
  measure: Mean relative deviation of the simulated curve from the theory, at $N = 1000$
  passes: [-.inf, 0.005]
  evidence: own-rule#a-rule-of-your-own
