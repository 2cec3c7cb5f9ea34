"""A rule made from a reader's own update function."""

import inspect
from collections.abc import Callable, Sequence

import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numpy.typing import ArrayLike

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import Kernel
from wpcore.perceptron import quadrature
from wpcore.perceptron.averages import Moments
from wpcore.perceptron.rules import Rule

Jumps = ArrayLike | Callable[[float], ArrayLike]


class CustomRule(Rule):
    """The rule with update function ``f(u, v, l)``, a plain function or lambda of three floats.

    It works in :func:`quadrature`, :func:`solve` and :func:`simulate`; its ``averages`` come from
    quadrature. numba compiles ``f`` here and now, so outer variables keep their present values.

    Jumps and kinks at u = 0 and v = 0 need no hint. Declare others in ``u_jumps`` and ``v_jumps``,
    as a list or as a function of ``l`` that returns one. An undeclared jump in u is found by
    bisection, which is slow; one in v raises :class:`ConvergenceError`.
    """

    def __init__(
        self, f: Callable[[float, float, float], float], u_jumps: Jumps = (), v_jumps: Jumps = ()
    ) -> None:
        self.f = _compile(f)
        self._jumps = {"u_jumps": u_jumps, "v_jumps": v_jumps}
        self.jumps(1.0)  # refuse a bad declaration at once

    def jumps(self, l: float) -> tuple[Sequence[float], Sequence[float]]:
        u, v = (
            _checks.finite(name, given(l) if callable(given) else given).ravel().tolist()
            for name, given in self._jumps.items()
        )
        return u, v

    def moments(self, R: Array, s: Array, l: Array) -> Moments:
        return quadrature.moments(self, np.asarray(R), np.asarray(s), np.asarray(l))


def _compile(function: Callable[..., float]) -> Kernel:
    """Compile f(u, v, l) into the six-argument form that the engines call."""
    function = getattr(function, "py_func", function)  # it may be compiled already
    if not inspect.isfunction(function):
        raise ValueError(f"f must be written with def or lambda as f(u, v, l), not {function!r}")
    try:
        inspect.signature(function).bind(0.0, 0.0, 1.0)
    except TypeError:
        raise ValueError(f"f must take (u, v, l), not {inspect.signature(function)}") from None
    inner = numba.njit(function, error_model="numpy")

    @numba.njit(error_model="numpy")
    def f(u: float, v: float, l: float, xx: float, eta: float, c: float) -> float:
        return 1.0 * inner(u, v, l)

    try:
        f.compile((numba.float64,) * 6)
    except (NumbaError, UnsupportedBytecodeError) as error:
        lines = [line for line in str(error).splitlines() if line and "Failed in" not in line]
        raise ValueError(
            "numba cannot compile f. Use only arithmetic, if/else and scalar functions of math "
            "or numpy (math.erfc in place of scipy, for example), and put @numba.njit on any "
            f"helper that f calls. It must return one real number. numba says: {lines[0]}"
        ) from None
    if not isinstance(inner.nopython_signatures[-1].return_type, _REAL):
        raise ValueError("f must return one real number on every path; is `return 0.0` missing?")
    return f


_REAL = (numba.types.Float, numba.types.Integer, numba.types.Boolean)
