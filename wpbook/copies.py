"""A notebook as a reader gets it, from the site or from `wpcore copy`."""

import ast
import os
import re
from pathlib import Path

from wpbook import exercises, links, published
from wpbook.exercises import Cell, tagged
from wpbook.parameters import Notebook, Parameters, parse
from wpbook.sources import Failure, say

BOOKKEEPING = "## For the book"
ANSWER = "**Your answer.** Double-click here to write it."
MARKING = """\
from wpcore.companion import mark

# Put your answer in place of each ..., and run this cell. A number must be right to 2%.
# Write it with a decimal point, and write 12% as 0.12.
mark(
{lines}    key="{key}",
)"""
SOLUTION = (
    "The worked solution is in the book, folded under this exercise on the page of the notebook "
    "`{name}`. The command `wpcore copy {name} --out solutions` writes a notebook that has it too."
)


def hand_out(names: list[str], out: Path, worksheet: bool) -> list[Path]:
    """Write a copy of each. A file that is there already is never changed, whoever wrote it."""
    copies = {}
    for notebook, values in published.jobs(names).items():
        copies[out / f"{notebook.name}.ipynb"] = for_reader(notebook, values, worksheet)
        if worksheet and not exercises.find(notebook.name, notebook.document["cells"]):
            say(f"{notebook.name} has no exercise, so its worksheet is the plain copy")
    new = {path: x for path, x in copies.items() if not (path.is_file() and path.read_bytes() == x)}
    if taken := [str(path) for path in new if os.path.lexists(path)]:
        raise Failure(
            f"nothing was copied, since that would replace {', '.join(taken)}; move what you want "
            "to keep, or choose another --out"
        )
    if os.path.lexists(out) and not out.is_dir():
        raise Failure(f"{out} is not a folder; choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    for path, content in new.items():
        with path.open("xb") as file:
            file.write(content)
    return list(copies)


def for_reader(notebook: Notebook, values: Parameters, worksheet: bool = False) -> bytes:
    """With these parameters, and without outputs or the cells that serve the book."""
    notebook.set(values)
    cells = [dict(cell) for cell in notebook.document["cells"]]
    end = next((i for i, x in enumerate(cells) if x["source"].startswith(BOOKKEEPING)), len(cells))
    cells, unused = cells[:end], _names(cells[end:]) - _names(cells[:end])
    for cell in cells:
        if cell["cell_type"] == "code":
            source = _without_imports(cell["source"], unused)
            cell |= {"source": source, "outputs": [], "execution_count": None}
    for question, answer, *_ in exercises.find(notebook.name, cells).values():
        question["source"] = f"**Exercise.** {exercises.words(question)}"
        if answer["cell_type"] == "markdown":
            answer["source"] = f"**Solution.** {exercises.words(answer)}"
    if worksheet:
        cells = _worksheet(notebook.name, cells)
    cells = [cell for cell in cells if not exercises.is_blanks(cell)]
    return links.written(notebook.document | {"cells": cells}, links.anywhere())


def _worksheet(name: str, cells: list[Cell]) -> list[Cell]:
    """In place of each solution there is room to work, and a cell that marks the answers."""
    found, sheet = exercises.find(name, cells), []
    for cell in cells:
        if tagged(cell, "hide-cell") or tagged(cell, "hide-input"):  # folded, as on the site
            cell["metadata"] = cell["metadata"] | {"jupyter": {"source_hidden": True}}
        sheet += [] if tagged(cell, "solution") else [cell]
        for title, exercise in found.items():
            if cell is exercise[0]:
                sheet.append(_cell("code", f"{title}-work", "# Your code, if you need any"))
                sheet.append(_cell("markdown", f"{title}-words", ANSWER))
                if blanks := exercises.blanks(exercise):
                    sheet.append(_cell("code", f"{title}-marks", _marking(name, blanks)))
                sheet.append(_cell("markdown", f"{title}-solution", SOLUTION.format(name=name)))
    return sheet


def _marking(name: str, blanks: dict[str, str]) -> str:
    from wpcore.companion.marking import key_of  # NumPy is slow to import

    shown, right, lines = published.load()["shown"], {}, ""
    for blank, meaning in blanks.items():
        if not (answer := shown.get(f"{name}/answer {blank}")):
            raise Failure(f"{name} has no published answer {blank}; see `verify {name} --update`")
        right[blank] = answer["value"][0]
        lines += f"    # {meaning}\n    {blank}=...,\n"
    return MARKING.format(lines=lines, key=key_of(right))


def _cell(kind: str, id: str, source: str) -> Cell:
    more: Cell = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": id, "metadata": {}, "source": source} | more


def _tree(code: str) -> ast.Module:
    """After `%%bash` and its kind, a cell need not be Python."""
    return parse("" if code.lstrip().startswith("%%") else code)


def _names(cells: list[Cell]) -> set[str]:
    trees = (_tree(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _without_imports(code: str, unused: set[str]) -> str:
    lines = code.split("\n")
    for line in reversed(_tree(code).body):
        if isinstance(line, ast.Import | ast.ImportFrom):
            kept = [x for x in line.names if (x.asname or x.name.split(".")[0]) not in unused]
            if kept != line.names:
                line.names = kept
                lines[line.lineno - 1 : line.end_lineno] = [ast.unparse(line)] if kept else []
    return re.sub(r"\n\n+(?=\n(import|from) )", "\n", "\n".join(lines)).lstrip("\n")
