"""A rule's averages: from its closed form where that holds, and otherwise by quadrature."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wpcore._base.checks import Array
from wpcore._base.constants import Constants, as_row
from wpcore.model.motion import UNIT, Averages, FieldScale, OrderParameters, Resolved
from wpcore.model.rule import Jumps, Rule, averages_by
from wpcore.model.teacher import IDEAL, Teacher
from wpcore.numerics.averages import jumps
from wpcore.numerics.averages.panels import Integrand


def quadrature(
    rule: Rule,
    R: ArrayLike,
    l: ArrayLike = 1.0,
    *,
    teacher: Teacher = IDEAL,
    t: float | None = None,
) -> Averages:
    """The averages of Eqs. M22-M24, from the rule's update function and no closed form.

    The arguments are those of :meth:`Rule.averages`. The relative error is below 1e-9, except close
    to a zero of an average. Raises :class:`ConvergenceError` if that accuracy is not reached.
    """
    return averages_by(by_quadrature, rule, R, l, teacher, t)


def resolved(rule: Rule, at: OrderParameters, const: Constants, teacher: Teacher) -> Resolved:
    route = Rule.resolved if rule.has_closed_form(teacher) else by_quadrature
    return route(rule, at.R, at.s, at.l, const, teacher, at.scale)


def mean_growth(rule: Rule, at: OrderParameters, const: Constants, teacher: Teacher) -> Array:
    """<h>, for a rule that has an h."""
    if rule.has_closed_form(teacher):
        return rule.mean_growth(at, const, teacher)
    return _integrated(rule, rule.h, 0, at, const, teacher).fu


def by_quadrature(
    rule: Rule,
    R: Array,
    s: Array,
    l: Array,
    const: Constants,
    teacher: Teacher,
    scale: FieldScale = UNIT,
) -> Resolved:
    return _integrated(rule, rule.f, 1, OrderParameters(R, s, l, scale), const, teacher)


def _integrated(
    rule: Rule, f: Any, power_of_u: int, at: OrderParameters, const: Constants, teacher: Teacher
) -> Resolved:
    """The averages of one of the rule's functions, at each point."""
    row, scale = as_row(const), at.scale
    label_only = type(rule).label_only is True  # as declared: a CustomRule's is only a guess
    lines = jumps.TWO_LINES if label_only else jumps.FEW_LINES

    def point(R: Any, s: Any, l: Any, u: Any) -> Resolved:
        here = scale._replace(u=float(u))
        near = _cuts(rule, f, const, l, here, lines)
        cuts = [np.append(near[i], np.divide(_survey(rule, f)[i], here[i])) for i in (0, 1)]
        integrand = Integrand(f, row, l, here, cuts[0], cuts[1], power_of_u, label_only)
        return teacher.average(integrand.averages, R, s, scale.v)

    points = [point(*x) for x in np.broadcast(at.R, at.s, at.l, scale.u)]
    return Resolved(*np.reshape(points, (-1, 3)).T.reshape(3, *at.R.shape))


def _cuts(rule: Rule, f: Any, const: Constants, l: float, scale: FieldScale, lines: Array) -> Jumps:
    named, row = np.append(const, getattr(rule, "numbers", ())), as_row(const)
    return jumps.cuts(f, row, l, scale, rule.jumps(l, const), named, lines)


@functools.lru_cache
def _survey(rule: Rule, f: Any) -> Jumps:
    """What the few lines can miss: a search of the whole plane, which is too slow to repeat."""
    const = rule.switched_on()
    found, declared = _cuts(rule, f, const, 1.0, UNIT, jumps.ALL_LINES), rule.jumps(1.0, const)
    u, v = (np.setdiff1d(*pair).tolist() for pair in zip(found, declared, strict=True))
    return u, v
