"""What the guide promises to a reader who changes a notebook, tried on every notebook."""

import ast
import dataclasses
import re
from collections import Counter

import pytest

import wpcore as wp
from tests.companion.reading import copy_of, first_run, made_by, reads, run, small, taken_by
from wpbook.sources import notebook_names
from wpcore import stepsize as ss

pytestmark = pytest.mark.parametrize("name", notebook_names())


def work_of(cells):
    """Those after the parameters and their checks."""
    return cells[next(i for i, x in enumerate(cells) if "parameters" in x.tags) + 2 :]


def test_a_variable_that_passes_between_cells_is_set_in_only_one(name):
    """Otherwise its value would depend on which of them ran last."""
    cells = work_of(copy_of(name)[0])
    makers = Counter(x for cell in cells for x in made_by(cell)) + Counter(small(name).keys())
    assert not {x for cell in cells for x in taken_by(cell) if makers[x] > 1}


@pytest.mark.slow
def test_cells_run_again_backwards_show_the_same(name):
    variables, old = first_run(name)
    cells = work_of(copy_of(name)[0])
    assert run(reversed(cells), variables).lines == old.lines


def other(value):
    if isinstance(value, list):
        return list(map(other, value))
    return value + 2 if isinstance(value, int) else value * (0.8 if value > 1e-4 else 1.25)


def depending_on(parameter, cells):
    """The cells that read a parameter, themselves or through the notebook's functions."""
    names = {parameter}
    for _ in range(2):  # a function may call a later one
        for statement in (x for cell in cells for x in ast.parse(cell.code).body):
            code = ast.unparse(statement)
            if re.search(r"\b(def|lambda)\b", code) and reads(code) & names:
                names |= made_by(dataclasses.replace(cells[0], code=code))
    return [i for i, cell in enumerate(cells) if reads(cell.code) & names]


def unexplained(old, new):
    """The series whose numbers have changed, though all that is saved about them is the same."""
    return [key[:400] for key, x in new.series.items() if x != old.series.get(key, x)]


@pytest.mark.slow
def test_after_a_change_each_row_label_and_sentence_is_the_old_runs_or_the_new_runs(name):
    """Each parameter in turn, run from each cell that reads it to the end of that section."""
    (variables, old), faults = first_run(name), []
    before = dict(variables)
    for parameter, value in small(name).items():
        cells = copy_of(name, small(name) | {parameter: other(value)})[0]
        new, work = run(cells, {}), work_of(cells)
        faults += [f"{parameter} is not recorded in {x}" for x in unexplained(old, new)[:1]]
        for i in depending_on(parameter, work):
            again = [cell for cell in work[i:] if cell.section == work[i].section]
            where = f"with another {parameter}, from `{work[i].code.splitlines()[0]}`"
            try:
                mixed = run(cells[: -len(work)] + again, variables).lines - old.lines - new.lines
                faults += [f"{where}: {x[:400]}" for x in sorted(mixed)[:1]]
            except Exception as error:
                faults.append(f"{where}: {error!r}")
            variables.update(before)
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


class Extended(ast.NodeTransformer):
    """Passes each list or dict that a reader could add to through the function `extended`."""

    def visit_List(self, node):
        return ast.Call(ast.Name("extended", ast.Load()), [node], [])

    visit_Dict = visit_List

    def visit_Assign(self, node):
        is_comprehension = isinstance(node.value, ast.ListComp) and node.col_offset == 0
        node.value = (self.visit_List if is_comprehension else self.visit)(node.value)
        return node


@pytest.mark.slow
def test_an_added_rule_is_drawn_and_saved_under_its_own_label(name):
    """Each list of rules gains a second of its last kind, and one of a new kind."""
    marks = []  # constants that nothing else has

    def mark():
        marks.append(f"0.777{len(marks) + 1:02}1")
        return float(marks[-1])

    def twin(rule):
        is_plain = not isinstance(rule, wp.CustomRule | wp.Adapted)
        return dataclasses.replace(rule, eta=mark()) if is_plain else wp.AWP(mark())

    def extended(given):
        items = list(given.values() if isinstance(given, dict) else given)
        if items and all(isinstance(x, wp.Rule) for x in items):
            if isinstance(given, dict):
                return given | {"Mine": twin(items[-1])}
            return [*given, twin(items[-1]), wp.Windowed(mark())]
        return given

    cells = copy_of(name, small(name))[0]
    for cell in work_of(cells):
        if "solution" not in cell.tags:
            cell.code = ast.unparse(Extended().visit(ast.parse(cell.code)))
            mine = r"\g<0> | {'Mine': method()}"
            cell.code = re.sub(r"(?m)^methods = .*", mine, cell.code)

    def method():
        beta = mark()
        return lambda eta0: ss.Normalized(eta0, beta)

    old, new = first_run(name)[1], run(cells, {"extended": extended, "method": method})
    if not marks:  # it studies one rule, or formulas, so it must not invite more
        assert not re.search(r"(?m)^(rules|methods) = ", "\n".join(x.code for x in cells))
    assert len(set(new.files)) == len(new.files), "a file is written twice"
    assert not [x for x in new.legends if len(set(x)) < len(x)], "two series share a label"
    assert not [x for x in marks if x not in repr(new.rows)], "a rule is not saved"

    def labels(row):
        return row["file"], *(row.get(x) for x in ("series", "method", "Rule", "Method"))

    def holds(row):
        """The marks of a row's own rule. A row that compares several has "1 and 2"."""
        own = " ".join(x for x in row.values() if " and " not in x)
        return set(marks) & set(re.findall(r"\d\.\d+", own))

    owners = {}
    for row in new.rows:
        if any(labels(row)[1:]):
            owners.setdefault(labels(row), set()).add(frozenset(holds(row)))
    assert not [label for label, x in owners.items() if len(x) > 1], "two rules share a label"
    had, has = (Counter(row["file"] for row in x.rows) for x in (old, new))
    added = Counter(row["file"] for row in new.rows if holds(row) and any(labels(row)[1:]))
    assert not had - (has - added), "a rule has replaced another"


def followed(advice, cells):
    """Edits the cells as a “Try it” says. It may set, add to or replace something."""
    edits = 0
    for old, new in re.findall(r"[Rr]eplace `([^`]*)` with `([^`]*)`", advice):
        (cell,) = (x for x in cells if old in x.code and "solution" not in x.tags)
        cell.code, edits = cell.code.replace(old, new), edits + 1
    advice = re.sub(r"[Rr]eplace `[^`]*` with `[^`]*`", "", advice)
    added = {target: x for x, target in re.findall(r"[Aa]dd `([^`]*)` to `(\w+)`", advice)}
    values = dict(re.findall(r"`(\w+) = ([^`]*)`", advice))
    for cell in cells:
        tree = ast.parse(cell.code)
        for statement in tree.body:
            match statement:
                case ast.Assign([ast.Name(target)]) if target in values:
                    code = values.pop(target)
                case ast.Assign([ast.Name(target)], ast.List() | ast.Dict() as x) if (
                    target in added
                ):
                    code = f"{ast.unparse(x)[:-1]}, {added.pop(target)}{ast.unparse(x)[-1]}"
                case _:
                    continue
            statement.value = ast.parse(code, mode="eval").body
            cell.code, edits = ast.unparse(tree), edits + 1
    assert edits and not added and not values, advice
    return cells


def tries(name):
    found = re.findall(r"(?s)\*\*Try it\.\*\*(.*?)(?:\n\n|$)", copy_of(name)[1])
    return [" ".join(x.split()) for x in found]


def test_a_try_it_names_what_the_notebook_has(name):
    assert [followed(advice, copy_of(name)[0]) for advice in tries(name)]


@pytest.mark.slow
def test_a_try_it_runs_and_its_files_say_what_was_changed(name):
    old = first_run(name)[1]
    for advice in tries(name):
        new = run(followed(advice, copy_of(name, small(name))[0]), {})
        assert new.lines != old.lines and not unexplained(old, new)
        assert not [x for x in new.lines if re.search(r"\bundefined\b", x)]
