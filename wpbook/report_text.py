"""The report of `wpcore verify`, for a terminal."""

import textwrap
from collections.abc import Collection, Iterable, Iterator

from wpbook import sentences
from wpbook.sentences import Report, plain

WIDTH = 100


def as_text(report: Report, named: Collection[str]) -> str:
    """The summary, and the numbers of each claim in the `named` notebooks."""
    return "\n\n".join(filter(None, _blocks(report, named)))


def _blocks(report: Report, named: Collection[str]) -> Iterator[str]:
    said = report["summary"]
    yield _wrapped(said["verdict"])
    yield _wrapped(said["about"])
    yield _wrapped(f"Does the recomputation agree with the book? {said['recomputation']}")
    yield _wrapped(f"Do the papers' claims hold? {said['papers']}")
    papers = [
        f"{x['authors']} ({x['year']}), “{x['title']}”. {x['proposes']}"
        for x in report["papers"].values()
    ]
    yield _section("The papers, whose equations we number as Eq. M8 and Eq. A5", papers)
    found = dict.fromkeys(row["computed"]["verdict"] for row in sentences.doubtful(report))
    meanings = [f"“{x.capitalize()}”: {report['verdicts'][x]}" for x in found]
    yield _section("Claims that do not simply reproduce", [x["sentence"] for x in said["doubtful"]])
    yield _section("What those verdicts mean", meanings)
    rows = [x for x in report["claims"] if x["computed"] and sentences.notebook_of(x) in named]
    yield _section("The claims in the notebooks that you named", map(_claim, rows))
    yield "With `--out DIR`, a page has each claim's numbers, the figures and all the definitions."
    yield _section("What was checked", said["checked"])
    yield _section("What was left out", said["left_out"])
    yield _section("What no run can show", said["limits"])
    # A terminal shows the end of a long text, so that is where the failures go.
    yield _section("What went wrong", [x["sentence"] for x in said["differences"]])
    yield _wrapped(said["verdict"])


def _claim(row: Report) -> str:
    numbers = (
        f"{name or 'Value'}: recomputed {new}, published {old}"
        for name, (old, new) in sentences.values(row).items()
    )
    return "\n".join(
        [sentences.stated(row), plain(row["criterion"]), *numbers, sentences.outcome(row)]
    )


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
