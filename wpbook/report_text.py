"""The report of `wpcore verify`, for a terminal."""

import textwrap
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from wpbook import sentences
from wpbook.claim_words import outcome, plain, stated, values
from wpbook.sentences import Report

WIDTH = 100


def as_text(report: Report, named: Collection[str], page: Path | None) -> str:
    """The summary, and the numbers of each claim in the `named` notebooks."""
    return "\n\n".join(filter(None, _blocks(report, named, page)))


def _blocks(report: Report, named: Collection[str], page: Path | None) -> Iterator[str]:
    said = report["summary"]
    yield _wrapped(said["verdict"])
    yield _wrapped(said["about"])
    yield _wrapped(f"Does the recomputation agree with the book? {said['recomputation']}")
    yield _wrapped(f"Do the papers' claims hold? {said['papers']}")
    papers = [
        f"{x['authors']} ({x['year']}), “{x['title']}”. {x['proposes']}"
        for x in report["papers"].values()
    ]
    yield _section(
        "The papers (Eq. M8 is equation 8 of the first, Eq. A5 equation 5 of the second)", papers
    )
    found = dict.fromkeys(row["computed"]["verdict"] for row in sentences.doubtful(report))
    meanings = [f"“{x.capitalize()}”: {report['verdicts'][x]}" for x in found]
    yield _section("Claims that do not simply reproduce", [x["sentence"] for x in said["doubtful"]])
    yield _section("What those verdicts mean", meanings)
    yield _section(
        "What else to know of the papers' tests", [x["sentence"] for x in said["cautions"]]
    )
    rows = [x for x in report["claims"] if x["computed"] and sentences.notebook_of(x) in named]
    yield _section("The claims in the notebooks that you named", map(_claim, rows))
    where = f"The page {page}" if page else "With `--out DIR`, a page"
    yield f"{where} has each claim's numbers, the figures and all the definitions."
    yield _section("What was checked", said["checked"])
    yield _section("What was left out", said["left_out"])
    yield _section("What no run can show", said["limits"])
    # A terminal shows the end of a long text, so that is where the failures go.
    yield _section("What went wrong", [x["sentence"] for x in said["differences"]])
    yield _wrapped(sentences.note_on_differences(report))
    yield _wrapped(said["verdict"])


def _claim(row: Report) -> str:
    numbers = (
        f"{name or 'Value'}: recomputed {new}, in the book {old}"
        for name, (old, new) in values(row).items()
    )
    return "\n".join([stated(row), plain(row["criterion"]), *numbers, outcome(row)])


def _section(title: str, items: Iterable[str]) -> str:
    lines = [
        _wrapped(line, "    " if i else "  - ", "    ")
        for item in items
        for i, line in enumerate(item.splitlines())
    ]
    return "\n".join([f"{title}:", *lines]) if lines else ""


def _wrapped(text: str, first: str = "", later: str = "") -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )
