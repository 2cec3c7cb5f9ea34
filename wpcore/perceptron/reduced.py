"""The finite-N process as a Markov chain in two numbers.

In units of sqrt(N), ``p`` is the student's component along the teacher, ``q`` the length of the
rest, and ``b`` the teacher's length. In units of 1 / sqrt(N), an input has the component ``x1``
along the teacher, ``x2`` along the rest of the student, and squared length ``rho`` elsewhere.
"""

import math

from numpy.random import Generator

from wpcore._compiled import Kernel, jit
from wpcore.perceptron.regions import cover
from wpcore.perceptron.rules import Rule

BATCH = 2**21  # draws between two looks at the stop flag


class Chain:
    """One run of the reduced simulation."""

    def __init__(self, rule: Rule, N: int, rng: Generator) -> None:
        self.rule, self.N, self.rng = rule, float(N), rng
        self.b = math.sqrt(rng.chisquare(N) / N)
        self.p = rng.standard_normal() / math.sqrt(N)
        self.q = math.sqrt(rng.chisquare(N - 1) / N)

    def advance(self, left: int) -> int:
        """Present some of the `left` examples, and return how many are still to come."""
        rule = self.rule
        run = rule.f, *rule.constants, self.rng, self.N, self.b, self.p, self.q, left
        self.p, self.q, left = _summed(*run) if rule.blind else _skipping(*rule.region, *run)
        return left

    def position(self) -> tuple[float, float]:
        return self.p, self.q


@jit
def _skipping(
    chance_of: Kernel,
    draw: Kernel,
    f: Kernel,
    eta: float,
    c: float,
    rng: Generator,
    N: float,
    b: float,
    p: float,
    q: float,
    left: int,
) -> tuple[float, float, int]:
    """Jump from one candidate in the rule's region to the next."""
    chance = scale = math.nan
    for _ in range(BATCH):
        l = math.sqrt(p * p + q * q)
        R, s = p / l, q / l
        chance, scale = cover(chance_of(R, s, l, c, N), chance, scale)
        skipped = scale * rng.standard_exponential()
        if not skipped < left:  # the wait has no memory, so its remainder can be dropped
            return p, q, 0
        left -= int(skipped) + 1
        u, w, kept = draw(rng, chance)
        if kept:
            x1, x2, rho = R * u + s * w, s * u - R * w, 2 * rng.standard_gamma(N / 2 - 1)
            step = f(u, b * x1, l, (u * u + w * w + rho) / N, eta, c) / N
            p, q = p + step * x1, math.sqrt((q + step * x2) ** 2 + step * step * rho)
    return p, q, left


@jit
def _summed(
    f: Kernel,
    eta: float,
    c: float,
    rng: Generator,
    N: float,
    b: float,
    p: float,
    q: float,
    left: int,
) -> tuple[float, float, int]:
    """For an f of v alone, the updates across the teacher add up to one Gaussian vector."""
    count = min(left, BATCH)
    along = squares = 0.0
    for _ in range(count):
        x1 = rng.standard_normal()
        value = f(0.0, b * x1, 1.0, 1.0, eta, c)
        along, squares = along + value * x1, squares + value * value
    step, x2, rho = math.sqrt(squares) / N, rng.standard_normal(), 2 * rng.standard_gamma(N / 2 - 1)
    return p + along / N, math.sqrt((q + step * x2) ** 2 + step * step * rho), left - count
