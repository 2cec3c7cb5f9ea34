"""`wpcore copy`, as a lecturer and a student use it."""

import json
import subprocess
import sys

import nbformat
import pytest

import wpcore
from tests.wpbook.conftest import exercise, snapshot, write_notebook
from wpbook import links
from wpbook.cli import main
from wpbook.sources import NOTEBOOKS, notebook_names

IMPORTS = """\
import math

import os.path
import statistics as stats  # for your own use

from fractions import (
    Decimal,
    Fraction as F,
)"""

BLANKS = 'half: what is left: η/2\nchange: "larger" or "smaller"'


def sources(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


@pytest.fixture
def lesson(project):
    project.notebook(
        IMPORTS,
        *exercise("Halve it.", "**Solution.** Divide.", "print(F(eta) / 2)", BLANKS),
        "print(eta)",
        nbformat.v4.new_markdown_cell("## For the book\n\nIgnore these."),
        "print(math.pi, os.sep, Decimal(1), F(1))",
    )
    shown = {"tiny/answer half": {"value": [0.625]}, "tiny/answer change": {"value": ["smaller"]}}
    stored = {"format": 2, "parameters": {"tiny": {"eta": 2.0}}, "claims": {}, "shown": shown}
    project.write("book/published.json", json.dumps(stored))
    return project


def test_a_copy_has_solutions_and_a_worksheet_has_room_for_them(lesson):
    assert lesson("copy", "tiny", "tiny.ipynb")[0] == "tiny.ipynb\n"
    lesson("copy", "tiny", "--worksheet", "--out", "week 1/für alle")
    start = [
        "# The tiny notebook\n\nSee the chapter (in the chapter “Tiny”).",
        "eta = 2.0",
        "import statistics as stats  # for your own use\n\nfrom fractions import Fraction as F",
        "**Exercise.** Halve it.",
    ]
    solution = ["**Solution.** Divide.", "print(F(eta) / 2)"]
    assert sources("tiny.ipynb") == [*start, *solution, "print(eta)"]
    *before, code, words, marks, where, last = sources("week 1/für alle/tiny.ipynb")
    assert before == start and last == "print(eta)"
    assert code.startswith("# Your code") and words.startswith("**Your answer.**")
    assert "# what is left: η/2\n    half=...," in marks and "`wpcore copy tiny --out" in where
    assert "0.625" not in marks and marks.count("smaller") == 1


def test_a_worksheet_folds_what_the_site_folds_and_a_copy_does_not(tmp_path):
    def folded(*options):
        out = tmp_path / str(len(options))
        assert main(["copy", "geometry", *options, "--out", str(out)]) == 0
        cells = nbformat.read(out / "geometry.ipynb", 4).cells
        return " ".join(
            x.source for x in cells if x.metadata.get("jupyter", {}).get("source_hidden")
        )

    hidden = folded("--worksheet")
    assert "find_spec" in hidden and "def plane" in hidden and "mark(" not in hidden
    assert not folded()


@pytest.mark.parametrize(
    ("half", "change", "verdicts"),
    [
        ("...", "...", ["not answered", "not answered"]),
        ("0.637", "' Smaller'", ["right", "right"]),
        ("[5 / 8]", "'larger'", ["right", "not yet"]),
        ("'0.638'", "2", ["close", "give one of the words"]),
        ("0.563", "...", ["close", "not answered"]),
        ("0.562", "...", ["not yet", "not answered"]),
        ("-0.625", "...", ["not yet", "not answered"]),
        ("float('nan')", "...", ["not yet", "not answered"]),
        ("(0, 625)", "None", ["give one number", "give one of the words"]),
    ],
)
def test_a_worksheet_marks_answers_and_does_not_show_them(lesson, capsys, half, change, verdicts):
    lesson("copy", "tiny", "--worksheet")
    marks = sources("tiny.ipynb")[-3]
    exec(marks.replace("half=...", f"half={half}").replace("change=...", f"change={change}"))
    said = capsys.readouterr().out
    for line, name, verdict in zip(said.splitlines(), ["half", "change"], verdicts, strict=True):
        assert line.startswith(f"{name}: {verdict}")
    assert "0.62" not in said and "smaller" not in said


def test_a_blank_with_no_published_answer_is_named(lesson):
    lesson.edit("book/published.json", "answer half", "answer whole")
    assert "no published answer half" in lesson("copy", "tiny", "--worksheet", status=2)[1]


@pytest.mark.parametrize("first", [[], ["--worksheet"]])
def test_a_file_is_never_replaced(lesson, first):
    write_notebook(lesson.root / "notebooks/twin.ipynb")
    lesson.edit("_toc.yml", "tiny\n", "tiny\n- file: notebooks/twin\n")
    for _ in range(2):
        lesson("copy", "tiny", *first)

    def refused(*options):
        before = snapshot(lesson.work)
        message = lesson("copy", "twin", "tiny", *options, status=2)[1].splitlines()[-1]
        return "tiny.ipynb" in message and snapshot(lesson.work) == before

    assert refused(*([] if first else ["--worksheet"]))
    (lesson.work / "tiny.ipynb").write_text(lesson.read("tiny.ipynb").replace("2.0", "3.0"))
    assert refused(*first) and refused("--out", "tiny.ipynb")


def test_a_misspelt_name_copies_nothing(lesson):
    assert "did you mean tiny?" in lesson("copy", "tiny", "tinny", "--out", "a", status=2)[1]
    assert not list(lesson.work.iterdir())


@pytest.mark.parametrize("options", [[], ["--worksheet"]])
def test_the_books_copies_define_every_name_and_import_nothing_for_the_book(options, tmp_path):
    assert main(["copy", "--all", *options, "--out", str(tmp_path)]) == 0
    assert {path.stem for path in tmp_path.iterdir()} == set(notebook_names())
    for path in tmp_path.iterdir():
        kept = "\n".join(sources(path))
        assert not [x for x in ("For the book", "book.quote", "book.require") if x in kept]
        assert not options or '"solution"' not in path.read_text(encoding="utf-8")
    # A worksheet keeps the imports that its solutions use, for the student.
    rules = "F821" if options else "F821,F401"
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select", rules]
    done = subprocess.run([*ruff, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("arguments", [[], ["tiny", "--all"]])
def test_it_takes_either_names_or_all(lesson, arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["copy", *arguments])
    assert not list(lesson.work.iterdir())


def test_a_link_that_looks_like_a_title_is_that_chapters_and_is_named_once():
    for name in notebook_names():
        for link in links.CHAPTER.finditer("\n".join(sources(NOTEBOOKS / f"{name}.ipynb"))):
            if link[1][0].isupper():
                assert links.CHAPTER.sub(links._in_words, link[0]) == f"“{link[1]}”"


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"wpcore {wpcore.__version__}\n"


def test_a_copy_keeps_ipythons_syntax(project):
    code = ["import os\n%time here = os.getcwd()", "%%bash\nfor x in a b; do echo $x; done"]
    project.notebook(*code)
    project("copy", "tiny")
    assert [x.source for x in nbformat.reads(project.read("tiny.ipynb"), 4).cells[2:]] == code
