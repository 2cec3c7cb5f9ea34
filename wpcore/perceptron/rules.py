"""The five learning rules. Each declares its update function, its averages and where it fires."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import Kernel, jit
from wpcore.perceptron import averages, regions
from wpcore.perceptron.averages import Moments


class Averages(NamedTuple):
    """The three averages that drive Eq. 8: ``fu``, ``fv`` and ``f2``, the mean of f squared."""

    fu: Array
    fv: Array
    f2: Array


class Rule(ABC):
    """A learning rule J <- J + f x (Eq. 3). To write your own, use :class:`CustomRule`."""

    #: The compiled update function ``f(u, v, l, xx, eta, c)``, where ``xx`` is x.x.
    f: Kernel
    #: A set of examples outside which f is zero.
    region = regions.EVERYWHERE
    #: Whether f ignores the student and x.x, so that many updates can be summed at once.
    blind = False

    @property
    def constants(self) -> tuple[float, float]:
        """The last two arguments of f. A rule that has no eta or no c ignores that one."""
        return getattr(self, "eta", 1.0), getattr(self, "c", 1.0)

    def jumps(self, l: float) -> tuple[Sequence[float], Sequence[float]]:
        """The values of u and of v, other than 0, at which f jumps."""
        return (), ()

    @abstractmethod
    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        """<fu>, <fw> and <f^2>, where v = R u + s w. Arguments are unchecked and of one shape."""

    def averages(self, R: ArrayLike, l: ArrayLike = 1.0) -> Averages:
        """The averages of Eq. 8 at overlap ``R`` and length ``l``. Arrays broadcast."""
        return as_averages(self.moments, R, l)


def as_averages(moments: Callable[..., Moments], R: ArrayLike, l: ArrayLike) -> Averages:
    """Check R and l, and turn <fw> into the paper's <fv>."""
    R, l = _checks.cosine("R", R), _checks.finite("l", l)
    _checks.require("l", l, l > 0, "positive")
    R, l = np.broadcast_arrays(R, l)
    s = np.sqrt((1 - R) * (1 + R))
    fu, fw, f2 = moments(R, s, l)
    return Averages(fu[()], (R * fu + s * fw)[()], f2[()])


@jit
def Theta(x: float) -> float:
    """The step function. Theta(0) = 1, so that a tie counts as an error."""
    return 1.0 if x >= 0 else 0.0


@jit
def sgn(x: float) -> float:
    return math.copysign(1.0, x)


@jit
def g(u: float, v: float, l: float, xx: float, c: float) -> float:
    """Eqs. 16 and 21: the error of J + c x less that of J - c x, with J.x = u l."""
    return Theta(-v * (u * l + c * xx)) - Theta(-v * (u * l - c * xx))


@dataclass(frozen=True)
class _PaperRule(Rule):
    eta: float = 1.0

    def __post_init__(self) -> None:
        names = [field.name for field in fields(self)]
        _checks.store(self, **{name: _checks.positive(name, getattr(self, name)) for name in names})


class Hebb(_PaperRule):
    """Hebbian learning (Eq. 4): every example counts, with its label."""

    blind = True

    @staticmethod
    @jit
    def f(u: float, v: float, l: float, xx: float, eta: float, c: float) -> float:
        return eta * sgn(v)

    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        return averages.hebb(R, s, self.eta)


class Perceptron(_PaperRule):
    """Perceptron learning (Eq. 5): a Hebbian step, on errors only."""

    region = regions.ERRORS

    @staticmethod
    @jit
    def f(u: float, v: float, l: float, xx: float, eta: float, c: float) -> float:
        return eta * Theta(-u * v) * sgn(v)

    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        return averages.perceptron(R, s, self.eta)


class AdaTron(_PaperRule):
    """AdaTron learning (Eq. 6): a perceptron step, scaled by the size of the error.

    The scale is the normalised field u = J.x / l, so the effective rate is eta / l.
    """

    region = regions.ERRORS

    @staticmethod
    @jit
    def f(u: float, v: float, l: float, xx: float, eta: float, c: float) -> float:
        return eta * abs(u) * Theta(-u * v) * sgn(v)

    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        return averages.adatron(R, s, self.eta)


@dataclass(frozen=True)
class _PerturbationRule(_PaperRule):
    c: float = 1.0

    def jumps(self, l: float) -> tuple[Sequence[float], Sequence[float]]:
        return (-self.c / l, self.c / l), ()


class WP(_PerturbationRule):
    """Weight perturbation (Eqs. 15-16), with perturbation size ``c``."""

    region = regions.WINDOW

    @staticmethod
    @jit
    def f(u: float, v: float, l: float, xx: float, eta: float, c: float) -> float:
        return -eta / (2 * c) * g(u, v, l, xx, c)

    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        return averages.wp(R, s, self.c / l, self.eta / (2 * self.c))


class AWP(_PerturbationRule):
    """Adaptive weight perturbation (Eqs. 20-21), with perturbation size ``c``."""

    region = regions.ERRORS

    @staticmethod
    @jit
    def f(u: float, v: float, l: float, xx: float, eta: float, c: float) -> float:
        gm = g(u, v, l, xx, c)
        return -eta / (2 * c) * abs(u) * gm * Theta(u * gm)

    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        return averages.awp(R, s, self.c / l, self.eta / (2 * self.c))


def five_rules(eta: float = 1.0, c: float = 1.0) -> dict[str, Rule]:
    """The paper's rules by name, in its order."""
    rules = Hebb(eta), Perceptron(eta), AdaTron(eta), WP(eta, c), AWP(eta, c)
    return {type(rule).__name__: rule for rule in rules}
