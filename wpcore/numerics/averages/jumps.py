"""Finding where a function changes abruptly, which an adaptive method alone can step over.

We sample it in blocks of nine evenly spaced points. The eighth difference of a block vanishes for
any polynomial of lower degree, and so nearly vanishes where the function is smooth. A jump, a kink
or a spike makes it large.

No grid sees every narrow window. But a window's ends are written somewhere in its function, so we
also look at the numbers that the function names.
"""

import functools
import math

import numpy as np

from wpcore._base.checks import Array
from wpcore._base.compiling import Kernel, compiled
from wpcore._base.constants import Constants
from wpcore.model.motion import FieldScale
from wpcore.model.rule import Jumps

POINTS = np.linspace(0, 1, 9)
DIFFERENCE = np.array([(-1.0) ** n * math.comb(8, n) for n in range(9)])
ROUGH = 1e-5  # an eighth difference above this, relative to the function's size
PAIRED = 40  # the most numbers whose pairs we try

SPAN = 6.0  # f is searched for |u| and |v| up to this
GRID = SPAN * np.arange(-193, 194) / 193  # no round numbers; a block's points are 0.004 apart
TWO_LINES = np.array([-0.75, 0.75])  # enough if f uses only the sign of v
FEW_LINES = np.concatenate([np.arange(-3.25, 3.3, 0.5), [-1e-3, 1e-3]])
ALL_LINES = np.arange(-SPAN, SPAN, math.pi / 640)  # under 0.005 apart


def suspects(named: Array) -> Array:
    """The sizes of these numbers, and of their sums, differences, products and ratios."""
    named = np.unique(abs(named[named != 0]))
    x = named[:PAIRED]
    pairs = (
        combine.outer(x, x).ravel() for combine in (np.add, np.subtract, np.multiply, np.divide)
    )
    with np.errstate(over="ignore"):
        return np.unique(abs(np.concatenate([named, *pairs])))


def cuts(
    f: Kernel,
    const: Constants,
    l: float,
    scale: FieldScale,
    known: Jumps,
    named: Array,
    lines: Array,
) -> Jumps:
    """The `known` jumps of f, and the ends of the other blocks of u and of v in which it is rough.

    u is scanned at each v in `lines`, and v at each u. A window in J.x is 1 / l as wide in u.
    The `lines` and the result are in standard deviations.
    """
    found, likely = [], suspects(named)
    for along_u, given, unit in zip((True, False), known, (scale.u, scale.v), strict=True):
        jumps = np.divide(given, unit)
        at = np.outer([1, 1 / l, l, scale.xx / l] if along_u else [1], likely).ravel() / unit
        at = np.setdiff1d(np.outer([-1, 1], at[(at > 0) & (at < SPAN)]), jumps)
        finer = GRID / (l * unit) if along_u and l * unit > 2 else np.empty(0)
        edges = np.unique(np.concatenate([GRID, finer, np.clip(jumps, -SPAN, SPAN)]))
        # A tiny block across each suspect shows a jump there, and a wider one a spike.
        around = np.outer([7e-13, 0.01], np.minimum(abs(at), 1))
        lo = np.append(edges[:-1], at - around / 2)
        width = np.append(np.diff(edges), around)
        x = lo[:, None] + width[:, None] * (1e-10 + (1 - 2e-10) * POINTS)
        roughness, size = np.zeros((2, len(x)))
        _scan(f)(const, l, scale, along_u, x, lines, roughness, size)
        typical = np.average(size, weights=width * np.exp(-(lo**2) / 2))
        blocks, points = np.split(roughness > ROUGH * typical, [edges.size - 1])
        found.append([*jumps, *edges[:-1][blocks], *edges[1:][blocks], *np.tile(at, 2)[points]])
    return found[0], found[1]


@functools.cache
def _scan(f: Kernel) -> Kernel:
    def scan(
        const: Constants,
        l: float,
        scale: FieldScale,
        along_u: bool,
        x: Array,
        lines: Array,
        rough: Array,
        size: Array,
    ) -> None:
        """For each block of x: the largest eighth difference on any line, and the mean of |f|."""
        for line in lines:
            weight = math.exp(-line * line / 2) / (lines.size * POINTS.size)
            for block in range(x.shape[0]):
                difference = total = 0.0
                for n in range(POINTS.size):
                    u, v = (x[block, n], line) if along_u else (line, x[block, n])
                    value = f(scale.u * u, scale.v * v, l, scale.xx, const)
                    difference, total = difference + DIFFERENCE[n] * value, total + abs(value)
                rough[block] = max(rough[block], abs(difference))
                size[block] += weight * total

    return compiled(scan)
