"""The power law that each learning curve approaches."""

from functools import partial, singledispatch
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import erf

from wpcore.perceptron.averages import PHI0
from wpcore.perceptron.dynamics import curve, eq8, integrate
from wpcore.perceptron.quadrature import ConvergenceError
from wpcore.perceptron.rules import AWP, WP, AdaTron, Hebb, Perceptron, Rule


class Law(NamedTuple):
    """``eps_g`` tends to ``prefactor * t ** exponent``."""

    exponent: float
    prefactor: float


def asymptote(rule: Rule) -> Law:
    """The late-time law of one of the five rules, from l = 1 and R = 0.

    AWP's cliff grows too sharp for double precision once eta / c^2 is above about 1e9; this then
    raises :class:`ConvergenceError` and does not guess.
    """
    return _law(rule)


@singledispatch
def _law(rule: Rule) -> Law:
    raise ValueError(
        f"rule must be one of the paper's five, not {type(rule).__name__}; "
        "read another rule's law from solve(rule, t) at large t"
    )


@_law.register
def _hebb(rule: Hebb) -> Law:
    return Law(-1 / 2, float(PHI0))


@_law.register
def _perceptron(rule: Perceptron) -> Law:
    return Law(-1 / 3, (2 / 3) ** (1 / 3) / np.pi)


@_law.register
def _wp(rule: WP) -> Law:
    """x = c / (l theta) settles where E(x) / x^2 = eta / 4c^2, and l^3 then grows linearly."""
    ratio = rule.eta / (4 * rule.c**2)
    x = np.exp(brentq(lambda y: np.log(erf(np.exp(y) / np.sqrt(2)) / ratio) - 2 * y, -200, 200))
    E, phi = erf(x / np.sqrt(2)), PHI0 * np.exp(-(x**2) / 2)
    growth = 12 * PHI0 * E * ((x**2 + 1) * E / 2 + x * phi) / x  # (x l / c)^3 / t
    return Law(-1 / 3, float(1 / (np.pi * np.cbrt(growth))))


@_law.register
def _adatron(rule: AdaTron) -> Law:
    return _frozen_length(rule, rule.eta)


@_law.register
def _awp(rule: AWP) -> Law:
    return _frozen_length(rule, rule.eta / (2 * rule.c))


def _frozen_length(rule: Rule, rate: float) -> Law:
    """3 / (lambda (3 - lambda) t), where lambda is the rate over the final length.

    That length remembers the whole transient, so it has to be solved for. After a sharp cliff
    the angle's rate is mostly rounding, and only a looser tolerance on the angle gets through.
    """
    t = np.array([1e40])
    end = curve(t, integrate(partial(eq8, rule), [0.0, 0.0], t, atol=[1e-8, 1e-13]))
    lam = rate / end.l[0]
    prefactor = 3 / (lam * (3 - lam))
    if not abs(end.eps_g[0] * end.t[0] / prefactor - 1) < 1e-5:
        raise ConvergenceError(f"{rule} has not reached its asymptote by t = {end.t[0]:g}")
    return Law(-1.0, float(prefactor))
