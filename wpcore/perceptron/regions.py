"""Sets of examples outside which a rule does nothing, and how to draw from them.

An example enters through two independent standard normals: ``u``, the field along the student,
and ``w``, the field along the part of the teacher that is orthogonal to the student. ``R`` and
``s`` are the cosine and sine of the angle between student and teacher.
"""

import math
from typing import NamedTuple

from numpy.random import Generator

from wpcore._compiled import Kernel, jit


class Region(NamedTuple):
    """A family of nested sets of candidates, labelled by their probability."""

    #: ``chance(R, s, l, c, N)``: a probability whose set covers every example that f acts on.
    chance: Kernel
    #: ``draw(rng, chance)``: one candidate ``(u, w)`` of that set, and whether it is kept.
    draw: Kernel


@jit
def cover(needed: float, chance: float, scale: float) -> tuple[float, float]:
    """A chance just above the one `needed`, and the scale of the wait between its candidates.

    The whole part of `scale` times an exponential variable is geometric. A set that is too large
    is as exact as a tight one, since f is 0 on the surplus. Keeping the present one for as long as
    it fits lets the processor draw the next candidate before this update is finished.
    """
    if needed <= chance <= 1.03 * needed:
        return chance, scale
    chance = min(1.0, 1.015 * needed)
    return chance, -1 / math.log1p(-chance)


@jit
def _certain(R: float, s: float, l: float, c: float, N: float) -> float:
    return 1.0


@jit
def _any_example(rng: Generator, chance: float) -> tuple[float, float, bool]:
    return rng.standard_normal(), rng.standard_normal(), True


@jit
def _error_chance(R: float, s: float, l: float, c: float, N: float) -> float:
    """theta / pi, bounded by the cheaper 2 tan(theta / 2) / pi."""
    return 1.0 if R < -0.5 else min(1.0, 2 / math.pi * s / (1 + R))


@jit
def _an_error(rng: Generator, chance: float) -> tuple[float, float, bool]:
    """Errors fill two opposite wedges of angle theta: a uniform angle and a Rayleigh radius."""
    side = 2 * rng.random() - 1
    angle = abs(side) * math.pi * chance
    radius = math.copysign(math.sqrt(2 * rng.standard_exponential()), side)
    return -radius * math.sin(angle), radius * math.cos(angle), True


@jit
def _window_chance(R: float, s: float, l: float, c: float, N: float) -> float:
    """The area of a box over the normal density that covers the window |u| < c x.x / l.

    By Chernoff's bound on a chi-squared variable, x.x exceeds `largest` with probability below
    exp(-35) = 6e-16.
    """
    largest = 1 + 2 * math.sqrt(35 / N) + 2 * 35 / N
    return min(1.0, math.sqrt(2 / math.pi) * c * largest / l)


@jit
def _in_the_window(rng: Generator, chance: float) -> tuple[float, float, bool]:
    """A uniform point of the box, which is kept if it lies under the normal density."""
    if chance >= 1:
        return _any_example(rng, chance)
    u = (2 * rng.random() - 1) * chance * math.sqrt(math.pi / 2)
    return u, rng.standard_normal(), rng.standard_exponential() > u * u / 2


EVERYWHERE = Region(_certain, _any_example)
ERRORS = Region(_error_chance, _an_error)
WINDOW = Region(_window_chance, _in_the_window)
