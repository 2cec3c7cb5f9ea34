"""What a result says of itself: its settings, its label, its theory and its rows in a file."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

import wpcore as wp
from wpcore.companion.intervals import Estimate
from wpcore.companion.summary import labels
from wpcore.numerics.theory import solver
from wpcore.stepsize import Result

GREEK = {"eta": "η", "eta0": "η₀", "beta": "β", "gamma": "γ", "kappa": "κ", "sigma": "σ"}
ENDS = "low", "high"
Labelled = TypeVar("Labelled", bound=wp.Curve | wp.Rule)


def settings(source: Any) -> dict[str, Any]:
    """What produced a `Curve`, a `Result` or a rule. A dict is itself, and a tuple is merged."""
    if isinstance(source, tuple):
        return {name: value for part in source for name, value in settings(part).items()}
    if isinstance(source, wp.Rule):
        return source.settings
    if isinstance(source, wp.Curve):
        found = source.settings
        faults = {name: found.pop(name) for name in vars(source.teacher) if name in found}
        found |= {name: x for name, x in faults.items() if x} or {"teacher": "ideal"}
        if found.pop("method", "theory") != "theory":
            found |= {"simulator": source.method, "runs": len(source.l)}
        return found | {"t_max": float(source.t[-1])}
    if isinstance(source, Result):
        found = {name: x for name, x in source.settings.items() if x is not None}
        return found | {"runs": source.steps.size}
    return dict(source)


def written(name: str, *values: Any) -> str:
    """A setting and its values, as in "η = 0.2, 0.6"."""
    shown = [f"{x:.6g}" if isinstance(x, float) else str(x) for x in values]
    return f"{GREEK.get(name, name)} = {', '.join(shown)}"


def labelled(items: Iterable[Labelled], by: str = "") -> dict[str, Labelled]:
    """Curves or rules, under labels that come from their own settings, and tell them apart.

    A label has the rule's name, and the settings in which those of that name differ. The
    setting `by` is always shown, and then the name only if there are several.
    """
    items, found = list(items), {}
    described = [settings(item) for item in items]
    for item, mine in zip(items, described, strict=True):
        rule: Any = item.rule if isinstance(item, wp.Curve) else item
        same = [other for other in described if other["rule"] == mine["rule"]]
        shown = [by, *(rule.constants if isinstance(rule, wp.CustomRule) else ())]
        shown += [name for name in mine if any(x.get(name) != mine[name] for x in same)]
        scheduled = [schedule.name for schedule in rule.schedules] if rule else []
        parts = [
            f"{GREEK.get(x, x)}(t)" if x in scheduled else written(x, mine[x])
            for x in mine
            if x in shown + scheduled and x not in ("f", "growth", "teacher", "t_max")
        ]
        if by not in mine or len(same) < len(items):
            parts.insert(0, mine["rule"].strip("_").replace("_", " "))
        label = ", ".join(parts)
        while label in found:
            label += "′"
        found[label] = item
    return found


def theory_of(curve: wp.Curve, t: Any = None) -> wp.Curve:
    """The theory for a curve's own setting, at its own times unless `t` is given."""
    setting = curve if curve.step.needs_N else curve.but(N=None)  # the limit of many weights
    return solver.theory(setting, curve.t if t is None else t)


def jointly(sources: Iterable[Any]) -> dict[str, Any]:
    """The settings of several results that make one row of a table, as in "1 and 2"."""
    found: dict[str, dict[str, Any]] = {}
    for source in sources:
        for name, x in settings(source).items():
            if x is not None:
                found.setdefault(name, {})[f"{x:.12g}" if isinstance(x, float) else str(x)] = x
    return {name: " and ".join(values) for name, values in found.items()}


class Rows(NamedTuple):
    """One series, as `rows` makes it."""

    numbers: dict[str, list[Any]]
    #: For each row, what its numbers are and what made them.
    about: list[dict[str, Any]]
    #: What `wpcore verify` compares: the columns as they were given.
    compared: dict[str, Any]

    def compared_by(self, **summaries: Any) -> "Rows":
        """For a series that has no intervals but changes with the seed, such as one run.

        `verify` then compares these estimates in place of its numbers, which may not be NaN.
        """
        undefined = sum(x != x for column in self.numbers.values() for x in column)
        return self._replace(compared=labels(self.compared) | summaries | {"undefined": undefined})


def rows(quantity: str, made_by: Any, /, **columns: Any) -> Rows:
    """The `columns` of one series. `quantity` says what its values are.

    It is `made_by` anything that has `settings`, or by a list with one of those for each row. An
    `Estimate` brings the columns `low` and `high`.
    """
    given, kinds = {}, []
    for name, column in columns.items():
        column = getattr(column, "source", column)  # the number behind a written one
        given[name] = column.value if isinstance(column, Estimate) else column
        if isinstance(column, Estimate):
            prefix = "" if name == "value" else f"{name} "
            given |= {prefix + end: getattr(column, end) for end in ENDS}
            kinds.append(column.kind)
    arrays = np.broadcast_arrays(*(np.array(x, dtype=object, ndmin=1) for x in given.values()))
    what = {"quantity": quantity} | ({"interval": "; ".join(dict.fromkeys(kinds))} if kinds else {})
    if isinstance(made_by, list):
        about = [what | settings(source) for source in made_by]
    else:
        about = [what | settings(made_by)] * len(arrays[0])
    if arrays[0].shape != (len(about),):
        raise ValueError(f"{quantity} needs one number for each of {len(about)} rows in a column")
    return Rows(dict(zip(given, (x.tolist() for x in arrays), strict=True)), about, columns)


def beside(first: Sequence[Rows], second: Sequence[Rows], name: str) -> list[Rows]:
    """Two panels that show the same points: the values of the second become the column `name`."""
    names = {"value": name} | {end: f"{name} {end}" for end in ENDS}
    joined = []
    for a, b in zip(first, second, strict=True):
        ends = {end: a.numbers.get(end, [np.nan] * len(a.about)) for end in ENDS}
        more = {new: b.numbers[old] for old, new in names.items() if old in b.numbers}
        compared = a.compared | {name: b.compared["value"]}
        joined.append(Rows(a.numbers | ends | more, a.about, compared))
    return joined
