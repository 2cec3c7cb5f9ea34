"""The learning curve for N -> infinity: Eqs. 7-9.

Eq. 8 is solved for z = ln tan(theta / 2) and ln l, where theta = arccos R, against the logarithm
of time. In the paper's own (l, r), 1 - R is lost to rounding long before t = 1e12.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import ODEintWarning, odeint

from wpcore import _checks
from wpcore._checks import Array
from wpcore.perceptron.averages import Moments
from wpcore.perceptron.quadrature import ConvergenceError
from wpcore.perceptron.rules import Rule

Z_EDGE = 70.0  # R = +-1 is z = -+infinity; this z is an angle of 1e-30 away from it
# The cap on the step keeps the solver from leaping past the end of a long power law.
LSODA = {"rtol": 1e-13, "h0": 1e-6, "hmax": 0.5, "mxstep": 50_000}


@dataclass(frozen=True, eq=False)
class Curve:
    """Generalization error ``eps_g``, overlap ``R`` and length ``l`` at the times ``t``.

    The last axis is time. A simulation has one row for each run.
    """

    t: Array
    eps_g: Array
    R: Array
    l: Array


def generalization_error(R: ArrayLike) -> Array:
    """Eq. 7: the probability that student and teacher disagree, at overlap ``R``."""
    return np.arccos(_checks.cosine("R", R)) / np.pi


def solve(rule: Rule, t: ArrayLike, l0: float = 1.0, R0: float = 0.0) -> Curve:
    """Solve Eqs. 8-9 from length ``l0`` and overlap ``R0`` at time 0, for sorted times ``t``.

    The relative error of ``eps_g`` and ``l`` is below 1e-7 out to t = 1e12. From ``R0 = 1``, a
    rule that learns only from its errors never moves.
    """
    t, l0 = _checks.times(t), _checks.positive("l0", l0)
    R0 = _checks.number("R0", R0, lambda R: abs(R) <= 1, "between -1 and 1")
    if R0 == 1 and rule.averages(R0, l0).f2 == 0:
        return Curve(t, np.zeros_like(t), np.ones_like(t), np.full_like(t, l0))
    z0 = -R0 * Z_EDGE if abs(R0) == 1 else -np.arctanh(R0)
    path = curve(t, integrate(partial(eq8, rule), [z0, np.log(l0)], t))
    path.eps_g[t == 0], path.R[t == 0], path.l[t == 0] = generalization_error(R0), R0, l0
    return path


def eq8(rule: Rule, state: Array) -> tuple[Array, Array]:
    """The rates of change of z and ln l."""
    R, s, l = order_parameters(state)
    return velocity(rule.moments(R, s, l), R, s, l)


def order_parameters(state: Array) -> tuple[Array, Array, Array]:
    """R, s = sin(theta) and l, from z and ln l."""
    return -np.tanh(state[0]), 1 / np.cosh(state[0]), np.exp(state[1])


def velocity(moments: Moments, R: Array, s: Array, l: Array) -> tuple[Array, Array]:
    """Eq. 8 as dz/dt = (dtheta/dt) / s and d(ln l)/dt."""
    fu, fw, f2 = moments
    noise = f2 / (2 * l**2)
    return (noise * R / s - fw / l) / s, fu / l + noise


def curve(t: Array, states: Array) -> Curve:
    R, _, l = order_parameters(states)
    return Curve(t, 2 * np.arctan(np.exp(states[0])) / np.pi, R, l)


def integrate(
    rates: Callable[[Array], Sequence[Array]], start: ArrayLike, t: Array, atol: ArrayLike = 1e-12
) -> Array:
    """Solve d(state)/dt = rates(state) from time 0. The result has one column for each time.

    The clock is ln(1 + t / t0), with t0 the time scale at the start, so every decade costs the
    same. In that clock the equations are stiff, hence LSODA.
    """
    start = np.array(start, dtype=float)

    def in_log_time(state: Array, clock: float) -> Array:
        return np.multiply(rates(state), t0 * np.exp(clock))

    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ODEintWarning)
        t0 = 1 / max(1.0, *np.abs(rates(start)))
        clock = np.concatenate([[0], np.log1p(t / t0)])
        states, report = odeint(in_log_time, start, clock, atol=atol, full_output=True, **LSODA)
    if t[-1] > 0 and (report["message"] != "Integration successful." or np.isnan(states).any()):
        raise ConvergenceError(
            f"Eq. 8 could not be solved to t = {t[-1]:g}: the rule's constants, l0 or t are too "
            "extreme for double precision"
        )
    return states[1:].T
