"""Every notebook: through nbval at small and odd parameters, and as a text."""

import ast
import json
import re
import symtable
from types import ModuleType

import pandas as pd
import pytest
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel
from nbval.plugin import IPyNbFile, NbCellError

import wpcore as wp
from wpbook import exercises
from wpbook.parameters import Notebook
from wpbook.runner import FORGET, WARM_UP
from wpbook.sources import BOOK, NOTEBOOKS, notebook_names
from wpcore import companion

ODD = {"eta": 7, "etas": 7, "eta0": 7, "c": 0.4, "cs": 0.4, "c0": 0.4, "kappa": 0, "eps_g": 0.45}
ODD |= {"beta": 0, "betas": 3, "gamma": 0.5, "seed": 9, "tuning_seed": 9}
ODD |= {"N": 3, "Ns": 5, "N_large": 4, "runs": 2, "curve_runs": 1}
ODD |= {"t_max": 2, "t_tune": 1, "t0": 1, "t0s": 2}
ODD |= {"flip": 0, "flips": 0.3, "many_flips": 0.45, "noise": 3, "drift": 2}
ODD |= {"ratio": 0.3, "ratios": 5, "exponent": 1.2, "tuning_runs": 1, "gain": 3, "target": 0.1}
#: Two runs give the widest intervals. These notebooks are quicker with one, which gives none.
ONE_RUN = "baselines", "learning_rate", "mlp", "quadratic", "rosenbrock", "self_averaging"
KIT_PAGE = (BOOK / "notebooks.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def kernel():
    """One serves all, since a start costs as much as a small run. The slow tests start each."""
    kernel = RunningKernel(CURRENT_ENV_KERNEL_NAME)
    yield kernel
    kernel.stop()


@pytest.fixture
def nbval(request, monkeypatch, kernel):
    """Runs a file as `pytest --nbval-lax --nbval-current-env` does, and returns its outputs."""
    monkeypatch.setattr(request.config.option, "nbval_lax", True)

    def run(path):
        afresh = f"import os; os.chdir({str(path.parent)!r}); {FORGET}"
        kernel.await_reply(kernel.execute_cell_input(f"{WARM_UP}{afresh}"))
        file = IPyNbFile.from_parent(request.node.parent, path=path)
        cells, file.kernel = list(file.collect()), kernel
        try:
            for cell in cells:
                cell.runtest()
        except NbCellError as error:
            pytest.fail(f"{error.source}\n{error.inner_traceback}", pytrace=False)
        return [output for cell in cells for output in cell.test_outputs]

    return run


@pytest.mark.parametrize("name", notebook_names())
def test_a_notebook_survives_odd_parameters(name, nbval, tmp_path):
    notebook, odd = Notebook(NOTEBOOKS / f"{name}.ipynb"), ODD | {"runs": 2 - (name in ONE_RUN)}
    notebook.set({key: odd[key] for key in notebook.defaults})
    (tmp_path / "odd.ipynb").write_text(json.dumps(notebook.document))
    outputs = nbval(tmp_path / "odd.ipynb")

    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert not [output["text"] for output in outputs if output.get("name") == "stderr"]
    shown = [x.get("text") or x.get("data", {}).get("text/markdown", "") for x in outputs]
    # A median of failed runs is rightly ∞, but nothing may be undefined.
    assert not re.findall(r".*\b(?:nan|inf|undefined)\b.*", "\n".join(shown))

    tables = [pd.read_csv(path) for path in (tmp_path / "_output/data").glob("*.csv")]
    assert tables and "Saved " in "".join(shown)
    if "seed" in notebook.defaults:
        assert any(9 in set(x.get("seed", ())) for x in tables)
    for table in tables:
        assert set(table.wpcore) == {wp.__version__} and table.quantity.notna().all()
        assert not re.findall(r"\d\s±|\d–\u2060", table.to_csv()), "an interval is saved as text"
        for low in table.filter(regex=r"\blow$"):
            assert table.interval[table[low].notna()].notna().all()
        if "low" in table:
            errors = table[table.quantity.isin(["eps_g", "test error", "share that succeed"])]
            assert not (errors.low < 0).any() and not (errors.high > 1).any()


@pytest.mark.parametrize("name", notebook_names())
def test_a_notebook_has_the_books_shape(name):
    cells = json.loads((NOTEBOOKS / f"{name}.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    sources = ["".join(cell["source"]) for cell in cells]
    assert (BOOK / re.search(r"\]\(\.\./book/(.*?)\)", sources[0])[1]).exists()
    last = next(i for i, source in enumerate(sources) if source.startswith("## For the book"))
    assert not re.search(r"\bbook\.\w+\(|\bassert ", "".join(sources[:last]))
    found = exercises.find(name, cells).values()
    assert bool(found) == ("book.answers(" in "".join(sources[last:]))
    assert all(map(exercises.blanks, found)), "an exercise has nothing for a worksheet to mark"
    for cell, source in zip(cells[last + 1 :], sources[last + 1 :], strict=True):
        (statement,) = ast.parse(source).body
        assert ast.unparse(statement.test) == "book.is_running"
        assert "hide-cell" in cell["metadata"]["tags"]


@pytest.mark.parametrize("name", notebook_names())
def test_a_cell_that_only_shows_results_reads_no_parameter(name):
    notebook = Notebook(NOTEBOOKS / f"{name}.ipynb")
    for cell in notebook.document["cells"]:
        shows = re.search(r"\b(files\.\w+|print)\(", cell["source"])
        computes = re.search(r"\b(solve|simulate|minimize|tune|progress)\(", cell["source"])
        if cell["cell_type"] == "code" and shows and not computes:
            scopes = [symtable.symtable(cell["source"], name, "exec")]
            for scope in scopes:
                scopes += scope.get_children()
                read = {x.get_name() for x in scope.get_symbols() if x.is_global()}
                assert not read & notebook.defaults.keys(), cell["source"]


@pytest.mark.parametrize("name", notebook_names())
def test_a_notebook_is_listed_and_uses_only_what_the_kits_page_shows(name):
    assert f"<notebooks/{name}>" in KIT_PAGE
    cells = Notebook(NOTEBOOKS / f"{name}.ipynb").document["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    used = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.ImportFrom(module, names) if module.startswith("wpcore.companion"):
                assert module == "wpcore.companion"
                used |= {x.name for x in names} - kit_modules().keys()
            case ast.Attribute(ast.Name(module), attribute) if module in kit_modules():
                used.add(f"{module}.{attribute}")
    assert "start" in used and not used - public_names()
    assert not re.findall(r"Eqs?\. \d", code), "an equation's number needs its M or A"


def kit_modules():
    found = {name: getattr(companion, name) for name in companion.__all__}
    return {name: x for name, x in found.items() if isinstance(x, ModuleType)}


def public_names():
    inside = {f"{name}.{x}" for name, module in kit_modules().items() for x in module.__all__}
    return inside | set(companion.__all__) - kit_modules().keys()


def test_the_kits_page_shows_every_public_name():
    assert not public_names() - set(re.findall(r"`([\w.]+)`", KIT_PAGE))
