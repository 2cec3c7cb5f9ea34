"""One claim of a run of `wpcore verify`, in words."""

import re

from docutils.utils.math import tex2unichar

from wpbook import claims
from wpbook.verify import Row
from wpcore.companion.text import RAISED, number, with_error

LETTERS = tex2unichar.mathalpha | tex2unichar.mathbin | tex2unichar.mathrel | tex2unichar.mathord
LETTERS |= tex2unichar.mathopen | tex2unichar.mathclose


def origin(row: Row) -> str:
    """Whose claim it is, and where it stands."""
    who = f"{row['source']} et al." if row["source"] in claims.PAPERS else "The book"
    return f"{who}, {row['place']}"


def stated(row: Row) -> str:
    return plain(f"Claim: {row['words']} ({origin(row)})")


def outcome(row: Row) -> str:
    """A claim's verdict, and which of its readings led to that."""
    verdict, passed = f"Verdict: {row['computed']['verdict']}.", row["passed"]
    if row["status"] == "verdict changed":
        verdict += f" The book's verdict is “{row['published']['verdict']}”."
    found = {name: float(x["value"]) for name, x in claims.readings(row["computed"]).items()}
    met, unmet = (
        [f"“{x}” ({number(found[x])})" for x in passed if passed[x] == side]
        for side in (True, False)
    )
    if not (met and unmet):
        return verdict
    if len(passed) > 5:
        return (
            f"{verdict} The criterion is met for {len(met)} of {len(passed)} readings. Over all of "
            f"them we find {number(min(found.values()))} to {number(max(found.values()))}."
        )
    return f"{verdict} The criterion is met for {listed(met)}, but not for {listed(unmet, 'or')}."


def values(row: Row) -> dict[str, list[str]]:
    """Each reading's published and recomputed value, both to the digits of the first."""
    sides = [claims.readings(x) if x else {} for x in (row["published"], row["computed"])]
    table = {}
    for name in sides[0] | sides[1]:
        pairs = [name in x and (float(x[name]["value"]), float(x[name]["error"])) for x in sides]
        like = pairs[0] or pairs[1] or None
        table[name] = [with_error(*pair, like=like) if pair else "none" for pair in pairs]
    return table


def plain(text: str) -> str:
    """With its TeX in ordinary characters."""

    def written(tex: re.Match[str]) -> str:
        x = re.sub(r"\\(?:mathbf|mathrm|text) ?|\\,", "", tex[1]).replace(r"\langle ", r"\langle{}")
        x = re.sub(r"\\([a-zA-Z]+)", lambda m: LETTERS.get(m[1], m[1]), x)
        x = re.sub(r"\^(\d|\{-?\d+\})", lambda m: m[1].strip("{}").translate(RAISED), x)
        x = re.sub(r"\^\{(.*?)\}", r"^(\1)", x)
        return re.sub("[{}]", "", x).replace("_0", "₀").replace("-", "−")

    return re.sub(r"\$(.+?)\$", written, text)


def in_full(row: Row) -> str:
    """The claim, how we measure it, and what came out, on a line each."""
    return "\n".join([stated(row), f"Measure: {plain(row['criterion'])}", outcome(row)])


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if items[1:] else items[0]
