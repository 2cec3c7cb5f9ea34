"""A reader's copy of a notebook, run cell by cell in this process, and all that it shows."""

import ast
import contextlib
import csv
import io
import json
import linecache
import symtable
from dataclasses import dataclass, field
from functools import cache
from unittest import mock

import matplotlib as mpl
from matplotlib.legend import Legend
from matplotlib.text import Text

from wpbook import copies
from wpbook.parameters import Notebook
from wpbook.sources import NOTEBOOKS
from wpcore.companion import files, summary

#: These replace the defaults that make a notebook slow.
SMALL = {"N": 12, "Ns": [8, 12], "N_large": 40, "runs": 2, "curve_runs": 2, "tuning_runs": 1}
SMALL |= {"t_max": 20.0, "t_tune": 10.0}


@dataclass
class Cell:
    code: str
    section: str
    tags: list


@dataclass
class Shown:
    """What some cells printed, drew and saved."""

    lines: set = field(default_factory=set)  # printed lines, figures' texts and saved rows
    files: list = field(default_factory=list)
    rows: list = field(default_factory=list)  # each is a dict, with its file's name
    legends: list = field(default_factory=list)
    series: dict = field(default_factory=dict)  # numbers, under all that is saved about them


def small(name):
    defaults = Notebook(NOTEBOOKS / f"{name}.ipynb").defaults
    return {key: SMALL.get(key, x[:2] if type(x) is list else x) for key, x in defaults.items()}


def copy_of(name, values=None):
    """The code cells of a reader's copy, and its prose."""
    document = json.loads(copies.for_reader(Notebook(NOTEBOOKS / f"{name}.ipynb"), values or {}))
    cells, prose, section = [], [], ""
    for cell in document["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cells.append(Cell(source, section, cell["metadata"].get("tags", [])))
        else:
            prose.append(source)
            section = ([section] + [x for x in source.splitlines() if x.startswith("## ")])[-1]
    return cells, "\n\n".join(prose)


@cache
def first_run(name):
    """The variables that Run All leaves at the small parameters, and what it shows."""
    variables = {}
    return variables, run(copy_of(name, small(name))[0], variables)


def run(cells, variables):
    shown, printed = Shown(), io.StringIO()

    def render(figure, title, settings):
        shown.lines |= {title, *(x.get_text() for x in figure.findobj(Text))}
        shown.legends += [[y.get_text() for y in x.texts] for x in figure.findobj(Legend)]
        return b"", b""

    def to_csv(data, plain=files._csv):
        for x in data:
            about = len(shown.files), summary.labels(x.compared), x.numbers.get("t"), x.about
            shown.series.setdefault(repr(about), []).append(repr(x.numbers))
        return plain(data)

    def save(contents):
        for name, content in contents.items():
            shown.files.append(name)
            for row in csv.DictReader(content.decode().splitlines(True) * name.endswith(".csv")):
                shown.rows.append({"file": name} | {key: x for key, x in row.items() if x})
                shown.lines.add(repr(sorted(shown.rows[-1].items())))

    with (
        mock.patch.multiple(files, _render=render, _csv=to_csv, save=save),
        contextlib.redirect_stdout(printed),
        mpl.rc_context(),
    ):
        for cell in cells:
            path = f"<cell {hash(cell.code)}>"  # so that `inspect` finds a function's source
            linecache.cache[path] = 0, None, cell.code.splitlines(True), path
            variables.setdefault("__name__", "__main__")
            exec(compile(cell.code, path, "exec"), variables)
    lines = printed.getvalue().splitlines()
    shown.lines |= {" ".join(x.split()) for x in lines if x.strip("|:- ")}
    return shown


def made_by(cell):
    """The variables that a cell sets. An import is the same wherever it is."""
    return {x.get_name() for x in _table(cell.code).get_symbols() if x.is_assigned()}


def taken_by(cell):
    """The variables that a cell reads before it sets them, or that its functions read later."""
    taken, made = set(), set()
    for statement in ast.parse(cell.code).body:
        part = Cell(ast.unparse(statement), "", [])
        own = made_by(part) if isinstance(statement, ast.For | ast.If | ast.With) else set()
        taken |= reads(part.code) - (
            set() if isinstance(statement, ast.FunctionDef) else made | own
        )
        if isinstance(statement, ast.AugAssign):
            taken |= made_by(part) - made
        made |= made_by(part)
    return taken


def reads(code):
    scopes, found = [_table(code)], set()
    for scope in scopes:
        scopes += scope.get_children()
        found |= {x.get_name() for x in scope.get_symbols() if x.is_global() and x.is_referenced()}
    return found


def _table(code):
    return symtable.symtable(code, "a cell", "exec")
