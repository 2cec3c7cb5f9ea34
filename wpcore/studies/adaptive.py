"""A perceptron rule whose learning rate is adapted by a method of `wpcore.stepsize`.

The rule's update at eta = 1 plays the part of minus the gradient. Only examples that give an
update reach the method, so it pairs consecutive updates.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from wpcore import Curve, Rule, _checks
from wpcore._checks import Array
from wpcore._compiled import Kernel, dot, jit
from wpcore.perceptron import dynamics, simulation
from wpcore.perceptron.regions import cover
from wpcore.perceptron.vector import BATCH, Vectors
from wpcore.stepsize import Method
from wpcore.stepsize.methods import Constants


def mean_field(rule: Rule, beta: float, t: Array) -> Curve:
    """Eq. 8, with the mean drift of one shared ln(eta) under Eq. 5. It omits eta's scatter."""

    def rates(state: Array) -> list[Array]:
        R, s, l = dynamics.order_parameters(state)
        fu, fw, f2 = rule.moments(R, s, l)
        gain = np.exp(state[2])  # eta over its first value
        drift = (fu**2 + fw**2) / f2 + gain * (fu - fw * R / s) / l
        return [*dynamics.velocity((gain * fu, gain * fw, gain**2 * f2), R, s, l), beta * drift]

    return dynamics.curve(t, dynamics.integrate(rates, [0.0, 0.0, 0.0], t))


def simulate(rule: Rule, method: Method, t: Array, N: int, runs: int, seed: int) -> Curve:
    """Vector runs in which `method` sets the learning rate, starting from the rule's eta."""
    t, N = _checks.times(t), _checks.integer("N", N, 3)
    simulation.check_work(rule, t[-1], N, runs, "vector")
    start = partial(_Adapted, rule, replace(method, eta0=rule.constants[0]), N)
    return simulation.record(start, t, N, runs, seed)


class _Adapted(Vectors):
    def __init__(self, rule: Rule, method: Method, N: int, rng: Generator) -> None:
        super().__init__(rule, N, rng)
        self.method, self.updates = method, 0
        self.B /= math.sqrt(dot(self.B, self.B))  # the five rules see only the sign of v
        self.work = np.array([*method.init(self.J)[:3], self.x, self.x])

    def advance(self, left: int) -> int:
        rule = *self.rule.region, self.rule.f, self.rule.constants[1]
        state = self.rng, self.B, self.J, self.work, self.updates, left
        self.updates, left = _advance(*rule, *self.method.kernel(), *state)
        return left if not self.overflowed() else 0

    def overflowed(self) -> bool:
        return not dot(self.J, self.J) < 1e300

    def position(self) -> tuple[float, float]:
        """A student whose weights overflowed can only guess."""
        return (0.0, 1.0) if self.overflowed() else super().position()


@jit
def _advance(
    chance_of: Kernel,
    draw: Kernel,
    f: Kernel,
    c: float,
    step: Kernel,
    constants: Constants,
    rng: Generator,
    B: Array,
    J: Array,
    work: Array,
    updates: int,
    left: int,
) -> tuple[int, int]:
    """Find the next update as the reduced chain does, and only then draw the rest of its input."""
    eta, memory, v, x, rest = work[0], work[1], work[2], work[3], work[4]
    N, chance, scale = J.size, math.nan, math.nan
    moved, q, R, s, l = True, 0.0, 0.0, 0.0, 0.0
    for _ in range(BATCH // N + 1):
        if moved:
            p = dot(J, B)
            for i in range(N):
                rest[i] = J[i] - p * B[i]
            q = math.sqrt(dot(rest, rest))
            norm = math.hypot(p, q)
            R, s, l = p / norm, q / norm, norm / math.sqrt(N)
            chance, scale = cover(chance_of(R, s, l, c, float(N)), chance, scale)
        skipped = scale * rng.standard_exponential()
        if not skipped < left:
            return updates, 0
        left -= int(skipped) + 1
        u, w, kept = draw(rng, chance)
        x1, x2, rho = R * u + s * w, s * u - R * w, 2 * rng.standard_gamma(N / 2 - 1)
        factor = -f(u, x1, l, (u * u + w * w + rho) / N, 1.0, c) / math.sqrt(N)
        moved = kept and factor != 0
        if moved:
            for i in range(N):
                x[i] = rng.standard_normal()
            on_B, on_rest = dot(x, B), dot(x, rest) / (q * q)
            for i in range(N):
                x[i] -= on_B * B[i] + on_rest * rest[i]
            stretch = math.sqrt(rho / dot(x, x))
            for i in range(N):
                x[i] = factor * (x1 * B[i] + x2 / q * rest[i] + stretch * x[i])
            step(J, x, eta, memory, v, updates, constants)
            updates += 1
    return updates, left
