"""What `wpcore verify --out` leaves for a reviewer."""

import json
import platform
import re
import sys
from base64 import b64decode
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from importlib import metadata

import pytest
import yaml
from bs4 import BeautifulSoup
from llvmlite import binding

import wpcore
from tests.wpbook.conftest import FIGURE, snapshot, write_notebook
from tests.wpbook.replay import replay
from wpbook import claim_words, excerpts, report, report_page
from wpbook.cli import main
from wpbook.sources import BOOK
from wpcore.companion.text import with_error

CLAIM = r"""
small: {source: Miyoshi, place: Fig. 9, claim: 'It is <b>small & $\eta < 2$.', measure: Its size,
        passes: [0, 2], evidence: index}"""


def page(project):
    return BeautifulSoup(project.read("review/report.html"), "html.parser")


def test_a_review_is_left_whatever_fails_and_spares_the_reviewers_files(project, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # so that the dead kernel is the next one's
    write_notebook(project.root / "notebooks/dies.ipynb", "import os; os._exit(0)")
    project.edit("_toc.yml", "tiny\n", "tiny\n- file: notebooks/dies\n")
    project.write("book/claims.yml", CLAIM)
    for name in "book/notation.md", "book/claims.md":
        project.write(name, (BOOK.parent / name).read_text(encoding="utf-8"))
    measure = "book.measure('small', 3.0, error=0.1); book.require(False, 'It adds <up>.')"
    project.notebook(FIGURE, "from wpcore.companion import book", measure, parameters="seed = 0")
    old = {"notebook": "tiny", "value": 1.5, "error": 0.2, "least": 1, "most": 2}
    stored = {"format": 2, "parameters": {}, "shown": {}}
    stored["claims"] = {"small": old | {"verdict": "reproduced"}}
    project.write("book/published.json", json.dumps(stored))
    review = project.work / "review"
    (review / "figures").mkdir(parents=True)
    for name in "notes.txt", "figures/mine.png":
        (review / name).write_text("mine")
    theirs, before = snapshot(review), datetime.now(UTC).replace(microsecond=0)

    out, err = project("verify", "--out", "review", "--seed", "7", "--json", status=2)
    assert "notebook dies failed in cell 2" in err and theirs.items() <= snapshot(review).items()
    found = json.loads(project.read("review/report.json"))
    assert found == json.loads(out) and not found["ok"] and list(found["errors"]) == ["dies"]
    assert (found["version"], found["seed"]) == (wpcore.__version__, 7)
    assert found["libraries"]["numba"] == metadata.version("numba")
    assert platform.machine() in found["platform"] and found["commit"] == "not recorded"
    assert (found["processor"], found["cores"]) == (binding.get_host_cpu_name(), 1)
    elapsed = datetime.now(UTC) - datetime.fromisoformat(found["date"])
    assert datetime.fromisoformat(found["date"]) >= before
    assert 0 < found["seconds"] <= elapsed.total_seconds()

    soup = page(project)
    words = " ".join(soup.text.split())
    facts = [found[x] for x in ("version", "commit", "platform", "date", "seconds", "processor")]
    assert all(str(x) in words for x in [*facts, found["libraries"]["numba"], "its kernel died"])
    assert "Failed" in words and "False: It adds <up>." in words and ".." not in words
    assert "did not agree with the book's published values, and 1 notebook stopped" in words
    assert not soup.select("up") and "b>small" not in str(soup)
    claim = soup.select_one("#claim-small")
    assert "It is <b>small &" in claim.text and claim.math.text.split() == ["η", "<", "2"]
    for part in "1.50 ± 0.20", "3.00 ± 0.10", "reproduced not reproduced", "changed its verdict":
        assert part in claim.text.replace("\xa0", " ")
    assert b64decode(soup.img["src"].split(",")[1]) == (review / "figures/tiny.png").read_bytes()
    assert not soup.select("script, link") and (review / "data/tiny.csv").exists()

    (review / "report.html").write_text("with my remarks")
    before = snapshot(review)
    message = project("verify", "--out", "review", status=2)[1]
    assert "report.html is yours" in message and "Running" not in message
    assert snapshot(review) == before


def test_a_figure_of_the_reviewers_is_refused_before_anything_runs(project):
    stored = {"format": 2, "parameters": {}, "claims": {}, "shown": {"tiny/figure tiny-b: x": {}}}
    project.write("book/published.json", json.dumps(stored))
    (project.work / "figures").mkdir()
    (project.work / "figures/tiny-b.pdf").write_text("mine")
    message = project("verify", "--out", ".", status=2)[1]
    assert "tiny-b.pdf is yours" in message and "Running" not in message


SIX = {
    "learning_curves": "Fig. 1 of Miyoshi et al.",
    "learning_rate": "Fig. 2 of Miyoshi et al.",
    "perturbation_size": "Fig. 3 of Miyoshi et al.",
    "rosenbrock": "Fig. 1 of Almeida et al.",
    "mlp": "Fig. 2 of Almeida et al.",
    "mlp-curves": "Fig. 3 of Almeida et al.",
}


@cache
def the_book():
    """Its claims, the keys of those that are the papers', and its published values."""
    stated = yaml.load((BOOK / "claims.yml").read_bytes(), yaml.CSafeLoader)
    theirs = {key for key, x in stated.items() if x["source"] != "Ours"}
    return stated, theirs, json.loads((BOOK / "published.json").read_bytes())


def as_published(name):
    """The record of a notebook that gives just what the book has published."""
    stored, numbers = the_book()[2], ("value", "error", "least", "most")
    keys = (key.partition("/") for key in stored["shown"])
    shown = {key: stored["shown"][f"{name}/{key}"] for x, _, key in keys if x == name}
    measurements = {
        key: {
            k: {n: float(x[n]) for n in numbers} for k, x in row.get("readings", {"": row}).items()
        }
        for key, row in stored["claims"].items()
        if row["notebook"] == name
    }
    figures = dict.fromkeys(re.findall(r"(?m)^figure ([\w-]+)", "\n".join(shown)), "A title")
    return {"shown": shown, "measurements": measurements, "figures": figures}


class Review:
    def __init__(self, folder, terminal):
        self.json = json.loads((folder / "report.json").read_bytes())
        self.page = BeautifulSoup((folder / "report.html").read_bytes(), "html.parser")
        self.terminal = " ".join(terminal.replace("`", "").split())

    def text(self, selector):
        return " ".join(" ".join(x.text for x in self.page.select(selector)).split())

    def says(self, words, selector):
        """Whether all three forms of the report do."""
        summary = json.dumps(self.json["summary"], ensure_ascii=False).replace("`", "")
        return all(words in x for x in (self.text(selector), self.terminal, summary))


@pytest.fixture
def review(tmp_path, monkeypatch, capsys):
    """Verify the real book. A notebook gives its published values, unless it is `changed`."""

    def review(*arguments, status=0, **changed):
        replay(monkeypatch, lambda name, _: changed.get(name) or as_published(name))
        assert main(["verify", *arguments, "--out", str(tmp_path)]) == status
        return Review(tmp_path, capsys.readouterr().out)

    return review


def test_papers_covers_all_their_claims_and_figures_and_opens_with_both_answers(review):
    found, (stated, theirs, stored) = review("--papers", "valley"), the_book()
    needed = {stored["claims"][key]["notebook"] for key in theirs}
    assert found.json["notebooks"].keys() == needed | {"valley"}
    assert {x["id"] for x in found.page.select("[id^=paper-] article")} == {
        f"claim-{key}" for key in theirs
    }
    for figure, original in SIX.items():
        assert f"Our remake of {original}" in found.text(f"[id^=paper-] #figure-{figure}")
    assert len(found.page.select("[id^=paper-] figure")) == 6
    assert {f"figures/{x}.png" for x in SIX} <= set(report.files_of(list(needed)))
    assert found.page.select("#ours details article") and not found.page.select("details[open]")

    assert found.page.p["id"] == "verdict" and found.says("Passed: all that was", "#verdict")
    assert found.terminal.startswith("Passed") and list(found.json)[:2] == ["format", "summary"]
    results = len(found.json["claims"] + found.json["shown"])
    assert found.says(f"Yes. It agrees on all {results} results", "#agreement")
    verdicts = {key: stored["claims"][key]["verdict"] for key in theirs}
    count = Counter(verdicts.values())
    tally = f"Of the {len(theirs)} claims of theirs that this run measured, {count['reproduced']} "
    assert found.says(f"{tally}are reproduced, {count['depends on the reading']} depend", "#tally")
    doubtful = {key for key in theirs if verdicts[key] != "reproduced"}
    assert {x["href"] for x in found.page.select("#doubtful a")} == {
        f"#claim-{x}" for x in doubtful
    }
    blown_up = stored["claims"]["d-below"]["readings"]["blows up"]["value"]
    assert found.says(f"threshold” (1.00), but not for “blows up” ({blown_up:.3g})", "#doubtful")
    assert found.says("To pass: at least 0.5", "#doubtful")
    for words in "so we restore the square", "since a plane meets it", "much too large":
        assert found.says(words, "#cautions")
    assert "report.html has each claim's numbers" in found.terminal
    assert found.says("The paper does not name its skewed noise", "#doubtful")
    assert all(stated[key].get("readings") for key in doubtful)

    assert found.says(f"all {len(theirs)} claims that the book draws from the papers", "#scope")
    missed = len(stated) - len(found.json["claims"])
    assert found.says(f"{missed} of the book's own findings. wpcore verify checks", "#scope")
    assert found.says("never saw the papers' original figures", "#scope")

    page = found.text("html")
    assert not [x for x in theirs if x not in ("skew", "strange") and x in page + found.terminal]
    for title in "Mechanics of Adaptive Weight Perturbation Learning", "On-Line Step Size Adapt":
        assert title in page and title in found.terminal
    assert {"AdaTron", "Weight perturbation (WP)", "Not reproduced (0)"} <= {
        x.text for x in found.page.select("[id^=paper-] dt, #verdicts dt")
    }
    for paper in found.page.select("[id^=paper-]"):
        used = {x.text for x in paper.select("article mi")} - {"arccos", "π"}
        defined = {x.text for x in paper.select(":scope > p mi, dt mi")}
        assert used and used <= defined
    ids = {x["id"] for x in found.page.select("[id]")}
    assert all(x["href"][1:] in ids for x in found.page.select("a"))
    assert all(x["src"].startswith("data:") for x in found.page.select("[src]"))


def test_a_named_notebook_with_another_seed_says_what_it_left_out(review):
    found, (_, theirs, _) = review("learning_rate", "--seed", "5"), the_book()
    others = len(theirs) - 1
    assert found.says(f"1 is reproduced. It left out {others}", "#tally")
    assert not found.json["summary"]["cautions"] and found.says("own_rule", "#scope")
    assert found.says(
        f"{others} claims and 5 figures of the papers. wpcore verify --papers", "#scope"
    )
    assert len(found.page.select("#left-out li")) == others
    assert found.says("only agree statistically", "#agreement") and found.says(
        "no --seed", "#scope"
    )
    assert not found.says("must repeat to one part", "#scope")
    assert (
        "agree for AWP at several learning rates η. (Miyoshi et al., Fig. 2) Largest mean"
        in found.terminal
    )


def test_a_notebook_that_stops_is_not_counted_as_agreeing_or_differing(review):
    error = "notebook mlp failed in cell 2 (`x`): ValueError: $\\oops <i>"
    found = review("mlp", "learning_rate", status=2, mlp=error)
    assert found.says("Incomplete: 1 notebook stopped with an error.", "#verdict")
    assert found.says("Yes, as far as it ran.", "#agreement")
    assert found.says("Of the 1 claim of theirs", "#tally")
    assert (
        found.text("#differences li")
        == "Notebook mlp failed in cell 2 (x): ValueError: $\\oops <i>."
    )
    assert found.says("wpcore verify mlp tries it again", "#scope")
    assert "13 of 15" in found.text("#left-out") and found.page.select("#notebook-mlp[open]")


def test_what_differs_reads_as_sentences_and_changes_the_tally(review):
    wrong = as_published("learning_rate")
    wrong["measurements"]["fig2"][""] = {"value": 0.5, "error": 0.1, "least": 0.2, "most": 0.8}
    lost = next(x for x in wrong["shown"] if x.startswith("figure learning_rate: "))
    del wrong["shown"][lost]
    wrong["shown"] |= {f"quote new{i}": {"value": [1]} for i in range(10)}
    found = review("learning_rate", status=1, learning_rate=wrong)
    assert found.says("Failed: 12 results did not agree", "#verdict")
    assert found.says("No. It agrees on", "#agreement")
    assert found.says("1 is not reproduced. The book has a different verdict on 1", "#tally")
    for sentence in (
        "The result for the claim “Theory and simulation agree for AWP at several learning "
        "rates η” (Miyoshi et al., Fig. 2) has changed its verdict from “reproduced” to "
        "“not reproduced”.",
        f"the series “{lost.partition(': ')[2]}” of the figure that remakes Fig. 2 of Miyoshi et "
        "al. is in the book, but this run did not compute it.",
    ):
        assert found.says(sentence, "#differences")
    assert len(found.page.select("#differences li")) == 12
    assert found.says("The book's verdict is “reproduced”", "#doubtful")
    assert "geometric mean" in found.text("#differences") and "geometric mean" in found.terminal
    assert found.text("#claim-fig2 table").endswith(
        "0.5000 ± 0.1000 no Verdict reproduced not reproduced"
    )


@pytest.mark.parametrize("commit", ["abc", "abc-edited"])
def test_a_run_on_edited_files_says_so_at_the_top(review, monkeypatch, commit):
    monkeypatch.setattr("wpbook.sources.commit", lambda: commit)
    assert review("learning_rate").says("had been edited", "#agreement") == ("-" in commit)


def test_a_pipe_that_closes_early_does_not_cost_the_report(project, monkeypatch):
    def closed(*_):
        raise BrokenPipeError

    replay(monkeypatch, lambda *_: {})
    monkeypatch.setattr(sys.stdout, "write", closed)
    project("verify", "--out", "review", status=2)
    assert "shows nothing that can be compared" in page(project).text


def test_a_published_and_a_recomputed_value_have_the_same_digits():
    def written(old, new):
        row = {"published": {"value": old[0], "error": old[1]}}
        row["computed"] = {"value": new[0], "error": new[1]}
        return [x.replace("\xa0", " ") for x in claim_words.values(row)[""]]

    assert f"{0.0185:.3f}" != f"{0.0185 + 1e-17:.3f}"
    assert with_error(0.0185, 0.0067) == with_error(0.0185 + 1e-17, 0.0067)
    assert written((0.21, 0.029), (0.2234, 0.031)) == ["0.210 ± 0.029", "0.223 ± 0.031"]


def test_all_that_the_report_can_quote_is_typeset_and_free_of_markup():
    fields = "place", "claim", "measure", "readings"
    words = [x.get(field, "") for x in the_book()[0].values() for field in fields]
    tables = [excerpts.terms("notation"), excerpts.terms("claims"), *excerpts.symbols().values()]
    quoted = [text for table in tables for entry in table.items() for text in entry]
    page = report_page.with_maths(" ".join([*words, *quoted, *excerpts.captions().values()]))
    assert not re.findall(r"[$\\`]\S*|\{\w+\}|\*\w+\*|See \w+", page.striptags())
    assert not re.findall(r"[$\\]\S*", claim_words.plain(" ".join(words)))
    assert claim_words.plain(r"$\eta_0 \le 10^{-4}$, $t^{-1/3}$") == "η₀ ≤ 10⁻⁴, t^(−1/3)"
    assert excerpts.terms("notation")["Hebb's rule"].endswith("after every example.")
