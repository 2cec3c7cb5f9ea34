"""Eqs. M22-M24 by numerical integration of the update function itself.

With v = R u + s w, the fields u and w are independent standard normals. The integral over w is cut
where v crosses a jump, and the one over u is bisected until two Gauss-Lobatto rules agree. Lobatto
rules sample the ends of a panel, so no jump can hide between an end and the first node. A window
can hide between two nodes, and `jumps.py` looks for those.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Legendre
from scipy.special import ndtri

from wpcore._base.checks import Array
from wpcore._base.compiling import Kernel, compiled
from wpcore._base.constants import Constants
from wpcore._base.errors import ConvergenceError
from wpcore._base.primitives import exp
from wpcore.model.averages import PHI0
from wpcore.model.motion import FieldScale, OrderParameters, Resolved

TOLERANCE = 1e-11  # on the coarser rule, relative to the average of the integrand's modulus
MAX_ROUNDING = 1e-9  # in f itself, relative to its size
EXTENT = 9.0  # standard deviations of u and of w
INSET = 2e-15  # the end nodes of a panel lie this far inside it, clear of a jump
SAMPLE = ndtri(np.arange(1, 65) * np.array([[0.7548776662], [0.5698402910]]) % 1)  # of (u, w)


Lobatto = tuple[Array, Array]  # the nodes and weights of a rule of integration on (0, 1)


def _lobatto(n: int) -> Lobatto:
    P = Legendre.basis(n - 1)
    x = np.concatenate([[-1], P.deriv().roots().real, [1]])
    return (x + 1) / 2, 1 / (n * (n - 1) * P(x) ** 2)


FINE, COARSE = _lobatto(13), _lobatto(11)


class Integrand(NamedTuple):
    """An update function at one length, with the values of u and v at which to cut it.

    Here u and v are in standard deviations, and f receives them times their `scale`.
    """

    f: Kernel
    const: Constants
    l: float
    scale: FieldScale
    u_cuts: Array
    v_cuts: Array
    #: With 0, the first average is <f> in place of <fu>.
    power_of_u: int = 1
    #: If f uses only the sign of v, one value of it serves a whole panel of w.
    label_only: bool = False

    def averages(self, R: Array, s: Array) -> Resolved:
        """<fu>, <fw> and <f^2>, at one R and s."""
        numbers: Any = float(R), float(s), float(self.l), self.scale
        at = OrderParameters(*numbers)
        place = f"R = {R:.6g}, l = {self.l:.6g}"
        rounding = _rounding(self.f)(self.const, at)
        if rounding > MAX_ROUNDING:
            raise ConvergenceError(
                f"f is lost to rounding at eps_g = {math.atan2(s, R) / math.pi:.2g}: it is a small "
                "difference of nearly equal numbers there, and keeps too few digits. "
                "Stop at an earlier time"
            )
        # Errors lie within a few s of u = 0, so the first panels are that narrow.
        scales = np.concatenate([2.0 ** np.arange(math.log2(s or 1), 0), [1, 3, 5, 7, EXTENT]])
        edges = np.unique(np.clip([0, *scales, *-scales, *self.u_cuts], -EXTENT, EXTENT))
        v_cuts = np.union1d(0, self.v_cuts)
        for w_panels in (8, 32, 128):
            w_grid = np.linspace(-EXTENT, EXTENT, w_panels + 1)
            lo, hi = edges[:-1], edges[1:]
            total, size = np.zeros(3), np.zeros(3)
            for _ in range(100):
                (fine, modulus), (coarse, _) = (
                    self._panel_sums(at, lo, hi, v_cuts, w_grid, lobatto)
                    for lobatto in (FINE, COARSE)
                )
                if not np.isfinite(modulus).all():
                    u = lo[~np.isfinite(modulus).all(axis=1)][0]
                    raise ValueError(f"f is not finite for some v near u = {u:.6g}, at {place}")
                allowed = max(TOLERANCE, rounding) * (size + modulus.sum(0))
                good = np.all(abs(fine - coarse) <= allowed, axis=1)
                total, size = total + fine[good].sum(0), size + modulus[good].sum(0)
                if good.all():
                    return Resolved(*total)
                lo, hi = lo[~good], hi[~good]
                if lo.size > 64 + self.u_cuts.size:
                    break
                lo, hi = np.append(lo, (lo + hi) / 2), np.append((lo + hi) / 2, hi)
        suspects = ", ".join(f"{v:g}" for v in np.unique(self.v_cuts.round(2))[:8])
        raise ConvergenceError(
            f"the quadrature did not converge at {place}: f must be bounded, and smooth except at "
            "u = 0, v = 0 and the values declared in u_jumps and v_jumps"
            + (f". It changes abruptly near v = {suspects}" if suspects else "")
        )

    def _panel_sums(
        self,
        at: OrderParameters,
        lo: Array,
        hi: Array,
        v_cuts: Array,
        w_grid: Array,
        lobatto: Lobatto,
    ) -> tuple[Array, Array]:
        """For each panel of u, the integrals of f u, f w and f^2, and those of their moduli."""
        nodes, weights = lobatto
        u = lo[:, None] + (hi - lo)[:, None] * nodes
        inset = INSET * np.maximum(abs(lo), abs(hi))
        u[:, 0], u[:, -1] = lo + inset, hi - inset
        Du = (hi - lo)[:, None] * weights * PHI0 * np.exp(-u * u / 2)

        s = max(float(at.s), 1e-300)
        w_cuts = np.clip((v_cuts - at.R * u.reshape(-1, 1)) / s, -EXTENT, EXTENT)
        w_edges = np.sort(np.hstack([np.tile(w_grid, (u.size, 1)), w_cuts]))
        blur = min(np.abs(v_cuts).max() / s, 1e8)  # rounding in v, as seen from w
        inner = np.empty((u.size, 6))
        _over_w(self.f)(self.const, at, u.ravel(), w_edges, lobatto, blur, self.label_only, inner)
        inner[:, [0, 3]] *= np.column_stack([u.ravel(), abs(u.ravel())]) ** self.power_of_u
        sums = np.einsum("pn,pnk->pk", Du, inner.reshape(*Du.shape, 6))
        return sums[:, :3], sums[:, 3:]


@functools.cache
def _over_w(f: Kernel) -> Kernel:
    def over_w(
        const: Constants,
        at: OrderParameters,
        us: Array,
        edges: Array,
        rule: Lobatto,
        blur: float,
        label_only: bool,
        out: Array,
    ) -> None:
        """For each u, the integrals over w of f, f w and f^2, and those of their moduli."""
        (nodes, weights), (su, sv, xx) = rule, at.scale
        for i, u in enumerate(us):
            f1 = fw = f2 = abs_f = abs_fw = value = 0.0
            for panel in range(edges.shape[1] - 1):
                lo, hi = edges[i, panel], edges[i, panel + 1]
                inset = INSET * (max(abs(lo), abs(hi)) + blur)
                for j in range(nodes.size if lo < hi else 0):
                    w = max(lo + inset, min(lo + (hi - lo) * nodes[j], hi - inset))
                    if j == 0 or not label_only:
                        v = at.R * u + at.s * ((lo + hi) / 2 if label_only else w)
                        value = f(su * u, sv * v, at.l, xx, const)
                    if value != 0:
                        term = value * (hi - lo) * weights[j] * PHI0 * exp(-w * w / 2)
                        f1, fw, f2 = f1 + term, fw + term * w, f2 + term * value
                        abs_f, abs_fw = abs_f + abs(term), abs_fw + abs(term * w)
            out[i, 0], out[i, 1], out[i, 2] = f1, fw, f2
            out[i, 3], out[i, 4], out[i, 5] = abs_f, abs_fw, f2

    return compiled(over_w)


@functools.cache
def _rounding(f: Kernel) -> Kernel:
    def rounding(const: Constants, at: OrderParameters) -> float:
        """How much f changes, relative to its size, when v changes in its last digit.

        Rounding in l is the same for the whole integral, so far more of it can be borne.
        """
        (su, sv, xx), change, size = at.scale, 0.0, 0.0
        for i in range(SAMPLE.shape[1]):
            u, v = su * SAMPLE[0, i], sv * (at.R * SAMPLE[0, i] + at.s * SAMPLE[1, i])
            value = f(u, v, at.l, xx, const)
            change += abs(f(u, v * (1 + 2.0**-52), at.l, xx, const) - value)
            change += 1e-5 * abs(f(u, v, at.l * (1 + 2.0**-52), xx, const) - value)
            size += abs(value)
        return change / size if size else 0.0

    return compiled(rounding)
