"""What a run of `wpcore verify` found, in words that the terminal, the page and the JSON share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from wpbook import claims, verify
from wpbook.claim_words import in_full, listed, origin, plain
from wpbook.verify import Row

Report = dict[str, Any]

ABOUT = (
    "wpcore is a book, with code, that repeats the work of two papers on on-line learning. The "
    "command `wpcore verify` ran its notebooks afresh to make this report. The published values "
    "are those that the book prints, and not the papers'."
)
UNSEEN = (
    "We never saw the papers' original figures. A verdict on one compares our remake with what "
    "the paper's text says of it."
)
LIMITS = [
    UNSEEN,
    "The book's code made both the published and the recomputed values. Their agreement cannot "
    "show that we read the papers rightly, or that the book's prose and derivations are right.",
    "We chose the claims, and turned the papers' words into criteria after seeing early results. "
    "The book's map of the papers lists what we had to interpret.",
    "AI models wrote the book and its code, independently of the papers' authors.",
    "The numbers behind a figure are compared, but not how they are drawn.",
]
SUMMARIES = (
    "A series is compared through a few summaries, such as its geometric mean, so the values "
    "quoted for one need not be in its CSV file. A range reaches 3.5 standard errors to each side."
)
#: What each status says of the thing that has it.
PREDICATES = {
    "verdict changed": "has changed its verdict",
    "out of tolerance": "differs from the book by more than is allowed",
    "moved": "has moved, although the same seed and libraries should repeat it",
    "not computed": "is in the book, but this run did not compute it",
    "not published": "was computed, but the book has no value for it",
    "not a number": "came out as not a number (NaN)",
    "false": "is false",
    "nothing to compare": "shows nothing that can be compared",
}


def summary(report: Report) -> dict[str, Any]:
    """The answers to the two questions, with what differs and what was left out."""
    return {
        "verdict": _verdict(report),
        "about": ABOUT,
        "recomputation": _recomputation(report),
        "papers": _tally(report),
        "differences": list(_differences(report)),
        "doubtful": [{"claim": x["claim"], "sentence": in_full(x)} for x in doubtful(report)],
        "cautions": list(_cautions(report)),
        "checked": list(_checked(report)),
        "left_out": list(_left_out(report)),
        "limits": LIMITS,
    }


def of_papers(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.get("source") in claims.PAPERS]


def notebook_of(row: Row) -> str:
    return (row["computed"] or row["published"])["notebook"]


def doubtful(report: Report) -> list[Row]:
    """The papers' claims that this run did not simply reproduce."""
    rows = of_papers(_measured(report))
    return [row for row in rows if row["computed"]["verdict"] != claims.OF_A_PAPER[0]]


def troubled(report: Report) -> set[str]:
    """The notebooks that stopped, or in which something differs."""
    names = (x["what"].partition("/")[0] if "what" in x else notebook_of(x) for x in _wrong(report))
    return {*report["errors"], *names}


def _cautions(report: Report) -> Iterator[dict[str, Any]]:
    """What a reader of the verdicts should know besides: a repair, or a finding of the book's."""
    for paper in report["papers"].values():
        if paper.get("repaired"):
            yield {"claim": None, "sentence": paper["repaired"]}
        for row in _measured(report):
            if row["claim"] in paper.get("qualified_by", ()) and all(row["passed"].values()):
                yield {"claim": row["claim"], "sentence": f"Our finding: {plain(row['words'])}"}


def _measured(report: Report) -> list[Row]:
    return [row for row in report["claims"] if row["computed"]]


def _compared(report: Report) -> list[Row]:
    """Without the claims of a notebook that stopped, for which its error speaks."""
    return [x for x in report["claims"] if notebook_of(x) not in report["errors"]] + report["shown"]


def _wrong(report: Report) -> list[Row]:
    return [row for row in _compared(report) if row["status"] != "ok"]


def _verdict(report: Report) -> str:
    if report["ok"]:
        return "Passed: all that was recomputed agrees with the book's published values."
    stopped = f"{_count(len(report['errors']), 'notebook')} stopped with an error"
    if not (wrong := _wrong(report)):
        return f"Incomplete: {stopped}."
    differ = f"{_count(len(wrong), 'result')} did not agree with the book's published values"
    return f"Failed: {differ}, and {stopped}." if report["errors"] else f"Failed: {differ}."


def _recomputation(report: Report) -> str:
    compared, wrong = len(_compared(report)), len(_wrong(report))
    if not compared:
        return "This run cannot say, since it recomputed nothing."
    answer = "Yes" if report["ok"] else "No" if wrong else "Yes, as far as it ran"
    sentences = [
        f"{answer}. It agrees on {_part(compared - wrong, compared, 'result')}, which are the "
        "numbers behind the claims, figures, tables and text, and some independent checks.",
        f"They come from {_completed(report)}.",
    ]
    if report["ranges_only"].keys() - report["errors"].keys():
        sentences.append(
            "The seed, parameters or libraries were not all the book's, so simulations need only "
            "agree statistically."
        )
    if report["commit"].endswith("-edited"):
        sentences.append("The project's files had been edited since their last commit.")
    return " ".join(sentences)


def _completed(report: Report) -> str:
    asked, others = len(report["notebooks"]), len(report["left_out"]["notebooks"])
    return _part(asked - len(report["errors"]), asked + others, "notebook")


def _tally(report: Report) -> str:
    rows, missed = of_papers(_measured(report)), len(of_papers(report["left_out"]["claims"]))
    if not rows:
        return "This run cannot say, since it measured none of them."
    counts = Counter(row["computed"]["verdict"] for row in rows)
    reproduced, depends, failed, misprint = (counts[x] for x in claims.OF_A_PAPER)
    answer = "Yes" if reproduced == len(rows) else "Most do" if 2 * reproduced > len(rows) else ""
    phrases = [
        (reproduced, "is reproduced", "are reproduced"),
        (depends, "depends on how the text is read", "depend on how the text is read"),
        (misprint, "holds once a misprint is repaired", "hold once a misprint is repaired"),
        (failed, "is not reproduced", "are not reproduced"),
    ]
    found = listed([f"{n} {one if n == 1 else many}" for n, one, many in phrases if n])
    tally = f"Of the {_count(len(rows), 'claim')} of theirs that this run measured, {found}."
    tally += " None fails on every reading." if depends + misprint and not failed else ""
    if changed := sum(row["status"] == "verdict changed" for row in rows):
        tally += (
            f" The book has a different verdict on {changed} of them, so suspect this run first."
        )
    if missed:
        return f"{tally} It left out {_count(missed, 'other')}."
    return f"{answer}. {tally}" if answer else tally


def _differences(report: Report) -> Iterator[dict[str, Any]]:
    for error in report["errors"].values():
        yield {"claim": None, "sentence": f"{error[0].upper()}{error[1:].rstrip('.')}."}
    for row in _wrong(report):
        sentence = f"{_subject(row, report)} {PREDICATES[row['status']]}"
        if row["status"] == "verdict changed":
            old, new = row["published"]["verdict"], row["computed"]["verdict"]
            sentence += f" from “{old}” to “{new}”"
        elif row["detail"] and row["status"] != "not a number":
            sentence += f": {row['detail']}"
        yield {"claim": row.get("claim"), "sentence": f"{sentence}."}


def note_on_differences(report: Report) -> str:
    of_series = (re.match(r"\w+/(figure|data) ", x.get("what", "")) for x in _wrong(report))
    return SUMMARIES if any(of_series) else ""


def _subject(row: Row, report: Report) -> str:
    """A claim, or one of the other results, as the subject of a sentence."""
    if "words" in row:
        return plain(f"The result for the claim “{row['words'].rstrip('.')}” ({origin(row)})")
    if "claim" in row:
        return f"A claim that book/claims.yml no longer has, under the key `{row['claim']}`,"
    name, _, rest = row["what"].partition("/")
    place, _, label = rest.partition(": ")
    kind, _, item = place.partition(" ")
    titles = {x: f"“{title}”" for x, title in report["notebooks"][name]["figures"].items()}
    for paper in report["papers"].values():
        titles |= {x: f"that remakes {original}" for x, original in paper["remakes"].items()}
    part = f" “{label.rstrip('.')}”" if label else ""
    subjects = {
        "figure": f"the series{part} of the figure {titles.get(item, f'`{item}`')}",
        "table": f"the line{part} of the table in `data/{item}.csv`",
        "data": f"the series{part} in `data/{item}.csv`",
        "quote": f"a number that the book quotes, named `{item}`,",
        "answer": f"an exercise's answer, named `{item}`,",
        "check": f"the independent check{part}",
    }
    subject = subjects.get(kind, f"the result “{rest}”")
    return f"In the notebook `{name}`, {subject}" if rest else f"The notebook `{name}`"


def _checked(report: Report) -> Iterator[str]:
    left, measured = report["left_out"], _measured(report)
    theirs, missed = len(of_papers(measured)), len(of_papers(left["claims"]))
    remakes = sum(len(paper["remakes"]) for paper in report["papers"].values())
    ran = [name for name in report["notebooks"] if name not in report["errors"]]
    yield (
        f"This run measured {_part(theirs, theirs + missed, 'claim')} that the book draws from the "
        f"papers, and made {_part(remakes - len(left['figures']), remakes, 'remake')} of their "
        "figures."
    )
    ours = len(measured) - theirs
    yield (
        f"It completed {_completed(report)}, and measured "
        f"{_part(ours, ours + len(left['claims']) - missed, 'finding')} that the book adds."
    )
    reasons = Counter(reason for name, reason in report["ranges_only"].items() if name in ran)
    if repeats := len(ran) - reasons.total():
        yield (
            f"In {_count(repeats, 'notebook')} the parameters, seed and libraries were the "
            "published ones. There a number must repeat to one part in 10,000, unless the book "
            "declares it sensitive to rounding."
        )
    for reason, count in reasons.items():
        yield (
            f"In {_count(count, 'notebook')} an exact repeat was not checked, since {reason}. "
            "There a simulated number agrees if its range, 3.5 standard errors to each side, "
            "overlaps the published range."
        )
    if moved := sum(x["detail"] == verify.MOVED for x in report["claims"] + report["shown"]):
        yield f"{_count(moved, 'result')} moved, but stayed within the range allowed."


def _left_out(report: Report) -> Iterator[str]:
    left = report["left_out"]
    for name in report["errors"]:
        yield (
            f"Nothing in the notebook `{name}` was checked, since it stopped. "
            f"`wpcore verify {name}` tries it again."
        )
    missed = (len(of_papers(left["claims"])), "claim"), (len(left["figures"]), "figure")
    if parts := [_count(n, what) for n, what in missed if n]:
        yield (
            f"This run left out {' and '.join(parts)} of the papers. "
            "`wpcore verify --papers` checks all of those."
        )
    if left["notebooks"]:
        ours = len(left["claims"]) - len(of_papers(left["claims"]))
        yield (
            f"This run skipped {_count(len(left['notebooks']), 'notebook')}"
            + (f", and so left out {ours} of the book's own findings" if ours else "")
            + ". `wpcore verify` checks the whole book. The skipped notebooks are "
            + listed([f"`{name}`" for name in left["notebooks"]])
            + "."
        )
    if any(re.search(r"\bseed = ", reason) for reason in report["ranges_only"].values()):
        yield (
            "Another seed cannot show that the published numbers repeat exactly. "
            "`wpcore verify` checks that when it is given no `--seed`."
        )


def _count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + "s" * (n != 1)


def _part(n: int, total: int, noun: str) -> str:
    if n == total:
        return f"all {_count(total, noun)}" if n > 1 else _count(n, noun)
    return f"{n or 'none'} of the {_count(total, noun)}"
