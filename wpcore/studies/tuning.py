"""The best constants for a rule, judged by the theory at one time."""

import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from wpcore import Rule, asymptote, solve

RANGE = (1e-2, 1e3)  # of every constant


def scaled_error(rule: Rule, t: float) -> float:
    """t eps_g at time t. At t = inf it is the prefactor, so the rule's law should be 1/t."""
    return asymptote(rule).prefactor if math.isinf(t) else t * solve(rule, t).eps_g[0]


def best_constant(make: Callable[[float], Rule], t: float) -> float:
    """The x that minimises the error of ``make(x)``: a scan of RANGE, then Brent's method."""

    def cost(log_x: float) -> float:
        return math.log(scaled_error(make(math.exp(log_x)), t))

    grid = np.log(np.geomspace(*RANGE, 6))
    i = int(np.argmin([cost(y) for y in grid[1:-1]])) + 1
    found = minimize_scalar(cost, bounds=(grid[i - 1], grid[i + 1]), options={"xatol": 1e-5})
    return math.exp(found.x)


def best_pair(make: Callable[[float, float], Rule], t: float) -> Rule:
    """The rule ``make(eta, c)`` of least error, by a simplex search from eta = c = 1."""
    found = minimize(
        lambda y: math.log(scaled_error(make(*np.exp(y)), t)),
        [0.0, 0.0],
        method="Nelder-Mead",
        bounds=[np.log(RANGE)] * 2,
        options={"initial_simplex": [[0, 0], [1, 0], [1, 1]], "xatol": 1e-2, "fatol": 1e-6},
    )
    return make(*np.exp(found.x))
