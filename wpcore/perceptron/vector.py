"""Eq. 3 on N-dimensional vectors: the paper's literal experiment, and training on given data."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import Kernel, dot, jit
from wpcore.perceptron.custom import CustomRule
from wpcore.perceptron.rules import Rule

BATCH = 2**24  # input components between two looks at the stop flag


def train(rule: Rule, J0: ArrayLike, inputs: ArrayLike, labels: ArrayLike) -> Array:
    """Apply Eq. 3 to the rows of ``inputs`` in order, from ``J0``, and return the new weights.

    ``labels`` are +1 or -1. Inputs are used as given; the theory assumes rows of length near 1.
    At J = 0 the field u is taken as 0, so AdaTron and AWP need a ``J0`` that is not zero.
    """
    if isinstance(rule, CustomRule):
        raise ValueError(
            "rule cannot be a CustomRule: its f may need v, and labels give only sgn v"
        )
    J = _checks.finite("J0", J0).copy()
    inputs, labels = _checks.finite("inputs", inputs), _checks.finite("labels", labels)
    if J.ndim != 1 or J.size == 0:
        raise ValueError(f"J0 must be a vector, not an array of shape {J.shape}")
    if inputs.ndim != 2 or inputs.shape[1] != J.size:
        raise ValueError(f"inputs must have shape (examples, {J.size}), not {inputs.shape}")
    if labels.shape != inputs.shape[:1]:
        raise ValueError(f"labels must have shape {inputs.shape[:1]}, not {labels.shape}")
    _checks.require("labels", labels, np.abs(labels) == 1, "+1 or -1")
    _given_examples(rule.f, *rule.constants, J, inputs, labels)
    if not np.isfinite(J).all():
        raise OverflowError("the weights overflowed: scale down eta, J0 or inputs")
    return J


class Vectors:
    """One run of the vector simulation."""

    def __init__(self, rule: Rule, N: int, rng: Generator) -> None:
        self.rule, self.rng = rule, rng
        self.B, self.J, self.x = rng.standard_normal(N), rng.standard_normal(N), np.empty(N)

    def advance(self, left: int) -> int:
        """Present some of the `left` examples, and return how many are still to come."""
        count = min(left, BATCH // self.J.size + 1)
        _random_examples(self.rule.f, *self.rule.constants, self.rng, self.B, self.J, self.x, count)
        return left - count

    def position(self) -> tuple[float, float]:
        """The student along and across the teacher, in units of sqrt(N)."""
        B, J = self.B, self.J
        rest = J - dot(J, B) / dot(B, B) * B
        return dot(J, B) / math.sqrt(dot(B, B) * J.size), math.sqrt(dot(rest, rest) / J.size)


@jit
def _step(f: Kernel, eta: float, c: float, J: Array, x: Array, v: float) -> None:
    """Eq. 3, in place."""
    l = math.sqrt(dot(J, J) / J.size)
    value = f(dot(J, x) / l if l > 0 else 0.0, v, l, dot(x, x), eta, c)
    if value != 0:
        for i in range(J.size):
            J[i] += value * x[i]


@jit
def _given_examples(f: Kernel, eta: float, c: float, J: Array, xs: Array, labels: Array) -> None:
    for m in range(labels.size):
        _step(f, eta, c, J, xs[m], labels[m])


@jit
def _random_examples(
    f: Kernel, eta: float, c: float, rng: Generator, B: Array, J: Array, x: Array, count: int
) -> None:
    scale = 1 / math.sqrt(x.size)
    for _ in range(count):
        for i in range(x.size):
            x[i] = scale * rng.standard_normal()
        _step(f, eta, c, J, x, dot(B, x))
