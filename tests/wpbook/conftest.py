import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import psutil
import pytest

from wpbook import build, claims, cli, published, sources, verify

CHECKOUT = sources.ROOT
PRIVATE = {".wpcore", ".jupyter_cache", "__pycache__"}
TINY = """\
from formulas.length import length
from wpcore.companion import book
book.quote(length=length(eta))"""
FIGURE = """\
from wpcore.companion import files, plots, rows
import wpcore as wp
figure, ax = plots.panels(1)
files.figure(figure, [rows("A number", wp.Hebb(), value=[1.0, 2.0])], "tiny", "A title")"""


def write_notebook(path, *code, parameters="eta = 1.0"):
    v4 = nbformat.v4
    cells = [v4.new_markdown_cell("# The tiny notebook\n\nSee [the chapter](../book/index.md).")]
    cells.append(v4.new_code_cell(parameters, metadata={"tags": ["parameters"]}))
    cells += [v4.new_code_cell(x) if isinstance(x, str) else x for x in code]
    notebook = v4.new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Py", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def exercise(question, words, code, blanks=None):
    v4, solution = nbformat.v4, {"tags": ["solution"]}
    return [
        v4.new_markdown_cell(question, metadata={"tags": ["exercise"]}),
        v4.new_markdown_cell(words, metadata=solution),
        v4.new_code_cell(code, metadata=solution),
        *([v4.new_raw_cell(blanks, metadata=solution)] if blanks else []),
    ]


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {x: x.read_bytes() for x in files if not PRIVATE & {*x.parts}}


class Project:
    """A one-page book and a package of one formula, in folders with awkward names.

    Calling it runs the command in this process, which has already paid for the imports.
    """

    def __init__(self, folder, capsys):
        self.root, self.work = folder / "mon étude [1]", folder / "Café [v2] à moi"
        self.capsys = capsys
        self.work.mkdir()
        for name in "_config.yml", "CITATION.cff":
            self.write(name, (sources.ROOT / name).read_text(encoding="utf-8"))
        toc = "format: jb-book\nroot: index\nchapters:\n- file: notebooks/tiny\n"
        self.write("_toc.yml", toc)
        self.write("book/index.md", "# Tiny\n\nLength {glue:text}`notebooks/tiny.ipynb::length:s`.")
        self.write("book/claims.yml", "{}")
        self.write("book/sensitive.yml", "[]")
        self.write("book/references.bib", "")
        self.write("book/published.json", '{"format": 1, "parameters": {}, "claims": {}}')
        self.write("formulas/length.py", "def length(eta): return 80 * eta")
        self.notebook(TINY)

    def add_the_code(self):
        """Make it a clone, which commands in other processes can use."""
        ignore = shutil.ignore_patterns("__pycache__")
        for name in "wpcore", "wpbook":
            shutil.copytree(CHECKOUT / name, self.root / name, ignore=ignore)
        shutil.copy(CHECKOUT / "jupyter_book_hook.py", self.root)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def notebook(self, *code, **options):
        write_notebook(self.root / "notebooks/tiny.ipynb", *code, **options)

    def __call__(self, *arguments, status=0):
        found = cli.main(arguments)
        out, err = self.capsys.readouterr()
        assert found == status, out + err
        return out, err

    def read(self, name):
        return (self.work / name).read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def own_signal_handler():
    """The command sets one, which must not outlive a test."""
    before = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, before)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    project = Project(tmp_path, capsys)
    places = {"ROOT": "", "BOOK": "book", "NOTEBOOKS": "notebooks", "PACKAGE": "formulas"}
    for module in build, claims, cli, published, sources, verify:
        for name in places.keys() & vars(module):
            monkeypatch.setattr(module, name, project.root / places[name])
    monkeypatch.setattr(published, "PATH", project.root / "book/published.json")
    monkeypatch.chdir(project.work)
    return project


@pytest.fixture
def tex(tmp_path, monkeypatch):
    """A stand-in for TeX, whose "PDF" is the LaTeX source."""
    (tex := tmp_path / "tex").mkdir()
    programs = {"latexmk": "cp wpcore.tex wpcore.pdf", "xelatex": "", "kpsewhich": ""}
    for name, does in programs.items():
        (tex / name).write_text(f"#!/bin/sh\n{does}\n")
        (tex / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tex), prepend=os.pathsep)


@pytest.fixture
def start():
    """Starts the real command. A failed test must leave no simulation running."""
    started = []

    def start(*arguments, cwd, **env):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "wpcore", *arguments]
        started.append(psutil.Popen(command, cwd=cwd, env=os.environ | env, **pipes))
        return started[-1]

    yield start
    for command in started:
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in [*command.children(recursive=True), command]:
                process.kill()
