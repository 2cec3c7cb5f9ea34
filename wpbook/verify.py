"""Compare what the notebooks give with what is published.

A run with the published parameters, seed and libraries is a *repeat*, in which no number may move
unless it is declared sensitive to rounding. Otherwise a number must stay within its range.
"""

import math
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Any

import yaml

from wpbook import claims, published
from wpbook.claims import Records
from wpbook.sources import BOOK

# A computed number may differ by this much. Tuned constants are good to about 1e-5, and the
# smallest numbers shown are rounding errors.
RELATIVE, ABSOLUTE = 1e-4, 1e-10
UNPUBLISHABLE = {"not a number", "false", "nothing to compare"}
MOVED = "moved within its range"
Row = dict[str, Any]
Cell = list[Any]


def compare_claims(records: Records) -> list[Row]:
    """Each claim of these notebooks beside its published row, with a status."""
    new = claims.judge(records)
    old = {key: x for key, x in published.load()["claims"].items() if x["notebook"] in records}
    rows, held, stated = [], _held(records), claims.load()
    for key in new | old:
        a, b = new.get(key), old.get(key)
        what = f"{(old | new)[key]['notebook']}/claim {key}"
        status, detail = _status(a and _columns(a), b and _columns(b), held(what))
        if a and b and a["verdict"] != b["verdict"] and status != "not a number":
            status, detail = "verdict changed", f"It was '{b['verdict']}'."
        rows.append(
            {"claim": key, "status": status, "detail": detail, "computed": a, "published": b}
        )
        if claim := stated.get(key):
            rows[-1] |= {"source": claim.source, "place": claim.place, "words": claim.claim}
            rows[-1] |= {"criterion": claim.criterion(), "readings": claim.readings}
            measured = claims.readings(a) if a else {}
            rows[-1]["passed"] = {name: claim.is_met_by(x["value"]) for name, x in measured.items()}
    return rows


def compare_shown(records: Records) -> list[Row]:
    """A status for each series, table line, quoted number and check of these notebooks."""
    new, rows, held = published.shown_by(records), [], _held(records)
    old = {key: x for key, x in published.load()["shown"].items() if key.split("/")[0] in records}
    for key in new | old:
        status, detail = _status(new.get(key), old.get(key), held(key))
        rows.append({"what": key, "status": status, "detail": detail})
    for name, record in records.items():
        for statement, holds in record["checks"].items():
            status = "ok" if holds else "false"
            rows.append({"what": f"{name}/check: {statement}", "status": status, "detail": ""})
        if not record["shown"]:
            rows.append({"what": name, "status": "nothing to compare", "detail": ""})
    return rows


def not_repeated(records: Records) -> dict[str, str]:
    """The notebooks whose runs were no repeat, each with the reason."""
    old, here, reasons = published.load(), published.versions(), {}
    for name, record in records.items():
        theirs, values = old["versions"].get(name, {}), old["parameters"].get(name, {})
        if edits := [f"{k} = {x}" for k, x in record["parameters"].items() if x != values.get(k)]:
            reasons[name] = f"the published values are not for {', '.join(edits)}"
        elif not theirs:
            reasons[name] = "no versions were published"
        elif other := [f"{x} {version}" for x, version in theirs.items() if here.get(x) != version]:
            reasons[name] = f"the published values need {', '.join(other)}"
    return reasons


def _held(records: Records) -> Callable[[str], bool]:
    """A test of whether the numbers under a key may not move at all."""
    excused = [f"{name}/*" for name in not_repeated(records)]
    for group in yaml.safe_load((BOOK / "sensitive.yml").read_bytes()):
        excused += group["series"]
    return lambda key: not any(fnmatchcase(key, pattern) for pattern in excused)


def _columns(claim: Row) -> Row:
    readings = claims.readings(claim)
    return {name: [[x["value"], x["least"], x["most"]]] for name, x in readings.items()}


def _status(new: Row | None, old: Row | None, held: bool) -> tuple[str, str]:
    """Each maps the name of a column to its summary."""
    if new is None:
        return "not computed", ""
    for name, cells in new.items():
        if any(isinstance(x, float) and math.isnan(x) for cell in cells for x in _read(cell)):
            return "not a number", name
    if old is None:
        return "not published", ""
    if detail := next(_differences(new, old, _overlap), ""):
        return "out of tolerance", detail
    detail = next(_differences(new, old, _same), "")
    return ("moved", detail) if detail and held else ("ok", MOVED if detail else "")


def _differences(new: Row, old: Row, agree: Callable[[Cell, Cell], bool]) -> Iterator[str]:
    for name in new | old:
        which = "the value" if name in ("", "value") else f"“{name}”"
        if len(new.get(name, ())) != len(old.get(name, ())):
            yield f"{which} has {len(new.get(name, ()))} numbers, not {len(old.get(name, ()))}"
            continue
        for a, b in zip(map(_read, new[name]), map(_read, old[name]), strict=True):
            if a != b and (len(a) == 1 or len(b) == 1 or not agree(a, b)):
                yield f"{which} is {_written(a)}, where the book has {_written(b)}"


def _read(cell: Any) -> Cell:
    """A text alone, or a value and the ends of its range. A computed number's ends are itself."""
    if isinstance(cell, str) and cell not in ("nan", "inf", "-inf"):
        return [cell]
    return [float(x) for x in (cell if isinstance(cell, list) else [cell] * 3)]


def _overlap(a: Cell, b: Cell) -> bool:
    floor, ceiling = max(a[1], b[1]), min(a[2], b[2])
    return floor <= ceiling or math.isclose(floor, ceiling, rel_tol=RELATIVE, abs_tol=ABSOLUTE)


def _same(a: Cell, b: Cell) -> bool:
    """In the value and both ends. One that is nearly 0 is held to the size of the others."""
    size = max((abs(x) for x in b if math.isfinite(x)), default=0.0)
    room = max(RELATIVE * size, ABSOLUTE)
    return all(
        math.isclose(x, y, rel_tol=RELATIVE, abs_tol=room) for x, y in zip(a, b, strict=True)
    )


def _written(cell: Cell) -> str:
    if len(cell) == 1:
        return repr(cell[0])
    value, least, most = cell
    return f"{value:.6g}" + (f" (range {least:.5g} to {most:.5g})" if least != most else "")
