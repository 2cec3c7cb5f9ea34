"""The report's first problem: Rosenbrock's valley, with noise on the gradient."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import inline
from wpcore.stepsize.experiment import Plan

NOISES = ("laplace", "gaussian", "skewed", "symmetrized")
Options = tuple[int, float, float]


@dataclass(frozen=True)
class Rosenbrock:
    """F = 100 (y - x^2)^2 + (x - 1)^2, from (-1, 1) until the true F is below ``threshold``.

    Each partial derivative gets independent noise with mean 0 and standard deviation ``sigma``.
    ``noise`` is ``"laplace"``, ``"gaussian"``, ``"skewed"`` (a centred gamma variable of the given
    ``shape``, with skewness 2 / sqrt(shape)) or ``"symmetrized"`` (the same with a random sign).
    A run has diverged when F reaches 1e12 or is not finite.
    """

    noise: str = "laplace"
    sigma: float = 1.44
    shape: float = 0.25
    threshold: float = 0.1
    max_steps: int = 10_000

    def __post_init__(self) -> None:
        _checks.choice("noise", self.noise, NOISES)
        _checks.store(
            self,
            sigma=_checks.number("sigma", self.sigma, lambda x: x >= 0, "zero or positive"),
            shape=_checks.positive("shape", self.shape),
            threshold=_checks.positive("threshold", self.threshold),
            max_steps=_checks.integer("max_steps", self.max_steps, 1),
        )

    def start(self, rng: Generator) -> tuple[Array, Array]:
        return np.array([-1.0, 1.0]), np.empty(0)

    def plan(self) -> Plan:
        return Plan(
            _gradient,
            _loss,
            options=(NOISES.index(self.noise), self.sigma, self.shape),
            size=2,
            max_steps=self.max_steps,
            test_every=1,
            threshold=self.threshold,
            stop=True,
            blow_up=1e12,
            relapse=math.inf,
        )


@inline
def _loss(w: Array, data: Array, options: Options, bound: float) -> float:
    x, y = w[0], w[1]
    return 100 * (y - x * x) ** 2 + (x - 1) ** 2


@inline
def _gradient(rng: Generator, w: Array, data: Array, options: Options, n: int, g: Array) -> None:
    x, y = w[0], w[1]
    g[0] = -400 * x * (y - x * x) + 2 * (x - 1) + _noise(rng, options)
    g[1] = 200 * (y - x * x) + _noise(rng, options)


@inline
def _noise(rng: Generator, options: Options) -> float:
    kind, sigma, shape = options  # kind is a position in NOISES
    if kind == 0:
        return sigma / math.sqrt(2) * (rng.standard_exponential() - rng.standard_exponential())
    if kind == 1:
        return sigma * rng.standard_normal()
    skewed = sigma * (rng.standard_gamma(shape) - shape) / math.sqrt(shape)
    return skewed if kind == 2 or rng.random() < 0.5 else -skewed
