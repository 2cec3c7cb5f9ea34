"""A notebook's exercises. Each is a cell tagged `exercise`, and then cells tagged `solution`.

The last of those is a raw cell, which lists the blanks that a worksheet marks, as `name: meaning`.
"""

import re
from typing import Any

from wpbook.sources import Failure

Cell = dict[str, Any]
LABEL = re.compile(r"\A(#+ (Exercise|Solution).*|\*\*(Exercise|Solution)[ \d.:]*\*\*[.:]?)\s*")


def tagged(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def find(name: str, cells: list[Cell]) -> dict[str, list[Cell]]:
    """The cells of each, under the names `exercise`, `exercise-2` and so on."""
    groups: list[list[Cell]] = []
    for i, cell in enumerate(cells):
        if tagged(cell, "exercise"):
            if i + 1 == len(cells) or not tagged(cells[i + 1], "solution"):
                raise Failure(f"an exercise of notebook {name} has no solution after it")
            groups.append([cell])
        elif tagged(cell, "solution"):
            if not groups or groups[-1][-1] is not cells[i - 1]:
                raise Failure(f"a solution of notebook {name} does not follow an exercise")
            if any(output["output_type"] != "stream" for output in cell.get("outputs", ())):
                raise Failure(f"a solution of notebook {name} shows something; it may only print")
            groups[-1].append(cell)
    return {f"exercise-{n}" if n > 1 else "exercise": x for n, x in enumerate(groups, 1)}


def words(cell: Cell) -> str:
    """Its text, less any label such as **Exercise.** that it has for JupyterLab."""
    return LABEL.sub("", "".join(cell["source"])).strip()


def is_blanks(cell: Cell) -> bool:
    return cell["cell_type"] == "raw" and tagged(cell, "solution")


def blanks(exercise: list[Cell]) -> dict[str, str]:
    """What a student is asked to fill in. Each name is one that `book.answers` records."""
    lines = (line for cell in filter(is_blanks, exercise) for line in words(cell).splitlines())
    return {name: meaning for name, _, meaning in (line.partition(": ") for line in lines)}


def printed(cell: Cell) -> str:
    return "".join("".join(output["text"]) for output in cell.get("outputs", ())).rstrip()


def as_myst(exercise: list[Cell]) -> str:
    """The question, over its solution in a fold."""
    question, *solution = (cell for cell in exercise if not is_blanks(cell))
    parts = []
    for cell in solution:
        code = "".join(cell["source"]).strip()
        parts.append(f"```python\n{code}\n```" if cell["cell_type"] == "code" else words(cell))
        parts += [f"```text\n{printed(cell)}\n```"] if printed(cell) else []
    answer = "\n\n".join(parts)
    return f"""\
::::{{admonition}} Exercise
{words(question)}

:::{{admonition}} Solution
:class: dropdown tip

{answer}
:::
::::
"""
