"""Eqs. 22-24 by numerical integration of the update function itself.

With v = R u + s w, the fields u and w are independent standard normals. The integral over w is cut
where v crosses a jump, and the one over u is bisected until two Gauss-Lobatto rules agree. Lobatto
rules sample the ends of a panel, so no jump can hide between an end and the first node.
"""

from functools import partial

import numpy as np
from numpy.polynomial import Legendre
from numpy.typing import ArrayLike

from wpcore._checks import Array
from wpcore._compiled import Kernel, jit
from wpcore.perceptron.averages import PHI0, Moments
from wpcore.perceptron.rules import Averages, Rule, as_averages

TOLERANCE = 1e-11  # on the coarser rule, relative to the average of the integrand's modulus
REACH = 9.0  # standard deviations of u and of w


class ConvergenceError(ArithmeticError):
    """A numerical method did not reach its stated accuracy."""


def quadrature(rule: Rule, R: ArrayLike, l: ArrayLike = 1.0) -> Averages:
    """The averages of Eqs. 22-24, from the rule's update function and no closed form.

    Arrays broadcast. The relative error is below 1e-9, except close to a zero of an average.
    Raises :class:`ConvergenceError` if that accuracy is not reached.
    """
    return as_averages(partial(moments, rule), R, l)


def moments(rule: Rule, R: Array, s: Array, l: Array) -> Moments:
    """<fu>, <fw> and <f^2>, point by point."""
    points = [_integrate(rule, *point) for point in zip(R.flat, s.flat, l.flat, strict=True)]
    fu, fw, f2 = np.reshape(points, (-1, 3)).T.reshape(3, *R.shape)
    return fu, fw, f2


def _lobatto(n: int) -> tuple[Array, Array]:
    """Nodes and weights on (0, 1)."""
    P = Legendre.basis(n - 1)
    x = np.concatenate([[-1], P.deriv().roots().real, [1]])
    return (x + 1) / 2, 1 / (n * (n - 1) * P(x) ** 2)


FINE, COARSE = _lobatto(13), _lobatto(11)


def _integrate(rule: Rule, R: float, s: float, l: float) -> Array:
    u_jumps, v_jumps = rule.jumps(l)
    # Errors lie within a few s of u = 0, so the first panels are that narrow.
    scales = np.concatenate([2.0 ** np.arange(np.log2(s or 1), 0), [1, 3, 5, 7, REACH]])
    edges = np.unique(np.clip([0, *scales, *-scales, *u_jumps], -REACH, REACH))
    for w_panels in (8, 32, 128):
        sums = partial(_panel_sums, rule, R, s, l, np.array([0, *v_jumps]), w_panels)
        lo, hi = edges[:-1], edges[1:]
        total, size = np.zeros(3), np.zeros(3)
        for _ in range(100):
            (fine, modulus), (coarse, _) = sums(lo, hi, FINE), sums(lo, hi, COARSE)
            good = np.all(abs(fine - coarse) <= TOLERANCE * (size + modulus.sum(0)), axis=1)
            total, size = total + fine[good].sum(0), size + modulus[good].sum(0)
            if good.all():
                return total
            lo, hi = lo[~good], hi[~good]
            if lo.size > 64:
                break
            lo, hi = np.append(lo, (lo + hi) / 2), np.append((lo + hi) / 2, hi)
    raise ConvergenceError(
        f"the quadrature did not converge at R = {R:.6g}, l = {l:.6g}: f must be bounded, and "
        "smooth except at u = 0, v = 0 and the values declared in u_jumps and v_jumps"
    )


def _panel_sums(
    rule: Rule,
    R: float,
    s: float,
    l: float,
    v_jumps: Array,
    w_panels: int,
    lo: Array,
    hi: Array,
    lobatto: tuple[Array, Array],
) -> tuple[Array, Array]:
    """For each panel of u, the integrals of f u, f w and f^2, and those of their moduli."""
    u, Du = _gaussian_rule(lo, hi, lobatto, 0.0)
    u, s_floor = u.reshape(-1, 1), max(s, 1e-300)
    cuts = np.clip((v_jumps - R * u) / s_floor, -REACH, REACH)
    grid = np.tile(np.linspace(-REACH, REACH, w_panels + 1), (u.size, 1))
    edges = np.sort(np.hstack([grid, cuts]))
    blur = min(np.abs(v_jumps).max() / s_floor, 1e8)  # rounding in v, as seen from w
    w, Dw = _gaussian_rule(edges[:, :-1], edges[:, 1:], lobatto, blur)
    inner = np.empty((u.size, 6))
    w, Dw = w.reshape(u.size, -1), Dw.reshape(u.size, -1)
    _over_w(rule.f, *rule.constants, R, s, l, u.ravel(), w, Dw, inner)
    if not np.isfinite(inner).all():
        where = u[~np.isfinite(inner).all(axis=1)][0, 0]
        raise ValueError(f"f is not finite at u = {where:.6g}, l = {l:.6g} for some v")
    sums = np.einsum("pn,pnk->pk", Du, inner.reshape(*Du.shape, 6))
    return sums[:, :3], sums[:, 3:]


def _gaussian_rule(
    lo: Array, hi: Array, lobatto: tuple[Array, Array], blur: float
) -> tuple[Array, Array]:
    """Nodes and Gaussian weights in each panel. End nodes lie just inside, clear of a jump."""
    nodes, weights = lobatto
    width = (hi - lo)[..., None]
    x = lo[..., None] + width * nodes
    inset = 2e-15 * (np.maximum(abs(lo), abs(hi)) + blur)
    x[..., 0] += inset
    x[..., -1] -= inset
    return x, width * (PHI0 * weights) * np.exp(-0.5 * x * x)


@jit
def _over_w(
    f: Kernel,
    eta: float,
    c: float,
    R: float,
    s: float,
    l: float,
    u: Array,
    w: Array,
    Dw: Array,
    out: Array,
) -> None:
    for i in range(u.size):
        f1 = fw = f2 = abs_f = abs_fw = 0.0
        for j in range(w.shape[1]):
            value = f(u[i], R * u[i] + s * w[i, j], l, 1.0, eta, c)  # x.x = 1 in the limit
            term = value * Dw[i, j]
            f1, fw, f2 = f1 + term, fw + term * w[i, j], f2 + term * value
            abs_f, abs_fw = abs_f + abs(term), abs_fw + abs(term * w[i, j])
        out[i, 0], out[i, 1], out[i, 2] = f1 * u[i], fw, f2
        out[i, 3], out[i, 4], out[i, 5] = abs_f * abs(u[i]), abs_fw, f2
