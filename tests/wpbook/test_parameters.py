"""Parameters as people type and save them."""

import numpy as np
import pytest

from tests.wpbook.conftest import write_notebook
from wpbook import parameters, published
from wpbook.cli import main
from wpbook.parameters import Notebook
from wpbook.sources import NOTEBOOKS, Failure, notebook_names

CLEAN = {"eta": 0.5, "c": 1.0, "N": 1000, "runs": 4, "t_max": 100.0, "seed": 10}


def resolve(name, given):
    return Notebook(NOTEBOOKS / f"{name}.ipynb").resolve(given)


@pytest.mark.parametrize("typed", ["1e4", "10_000", "10000.0", " 10000 ", 1e4])
def test_a_whole_number(typed):
    N = resolve("learning_curves", {"N": typed})["N"]
    assert N == 10_000 and type(N) is int


@pytest.mark.parametrize(
    ("typed", "etas"),
    [("[1, 2.2]", [1, 2.2]), ("1,2.2", [1, 2.2]), (("1", 2.2), [1, 2.2]), ("2.2", [2.2]), (2, [2])]
    + [("2.2, 1, 1,", [1, 2.2]), (np.array([2.2, 1]), [1, 2.2])],
)
def test_a_list(typed, etas):
    found = resolve("learning_rate", {"etas": typed})["etas"]
    assert found == etas and all(type(eta) is float for eta in found)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("learning_curves -p N 100.5", "N = '100.5' is not a whole number from 3"),
        ("learning_curves -p N 0", "N = '0'"),
        ("learning_curves -p c=2 -p N=0 -p eta 1", "N = '0'"),
        ("learning_curves -p eta -1", "eta = '-1' is not a number from"),
        ("learning_curves -p eta -1e-3", "eta = '-1e-3'"),
        ("learning_curves -p c 0", "c = '0'"),
        ("learning_curves -p eta nan", "eta = 'nan'"),
        ("learning_curves -p runs 0", "runs = '0'"),
        ("learning_curves -p eta 2,2", "comma"),
        ("learning_rate -p etas 1,x", "etas = '1,x' is not a list"),
        ("learning_curves -p etaa 2", "did you mean eta?"),
        ("learning_curves -p n 100", "did you mean N?"),
        ("learning_curves -p sead 1", "did you mean seed?"),
        ("learning_curves -p tmax 1", "did you mean t_max?"),
        ("lerning_curves", "did you mean learning_curves?"),
        ("mlp -p runs 1e9", "from 1 to 10000"),
        ("learning_curves -f absent.yml", "cannot read absent.yml"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(arguments, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["run", *arguments.split()]) == 2
    message = capsys.readouterr().err
    assert words in message and message.count("\n") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["data", "delta", "path", "size"])
def test_no_guess_is_far_fetched(name):
    with pytest.raises(Failure, match=f"{name}'. The choices are eta, c"):
        resolve("real_data", {name: "x.csv"})


LINES = "# η halved\neta: 0.5\nc: 1.0\nN: 1000\nruns: 4\nt_max: 100.0\nseed: 10\n"


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        b'\neta:  5e-1\nc: 1\nN: 1e3   # dimension\nruns: "4"\nt_max: 1E2\nseed: 010\n\n',
    ],
)
def test_files_as_people_save_them(content, tmp_path):
    (tmp_path / "p.yml").write_bytes(content)
    assert resolve("learning_curves", parameters.read_file(tmp_path / "p.yml")) == CLEAN


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("eta = 1", "name: value"),
        ("", "name: value"),
        ("eta: [1", "not valid YAML"),
        ("eta: 1\neta: 2", "eta more than once"),
        ("eta: yes", "eta = 'yes'"),
        ("eta:", "eta = ''"),
    ],
)
def test_a_bad_file_is_explained(content, words, tmp_path):
    (tmp_path / "p.yml").write_text(content)
    with pytest.raises(Failure, match=words):
        resolve("learning_curves", parameters.read_file(tmp_path / "p.yml"))


@pytest.mark.parametrize(
    "line",
    [
        "here = %pwd",
        "a, b = !echo é; echo it's",
        "%%time",
        "if True:\n    %env A=(",
        "!echo one \\\n  two",
        "len?",
        "??len",
        "rest = (7\n% 4)",
    ],
)
def test_ipythons_syntax_may_stand_among_the_parameters(line, tmp_path):
    write_notebook(tmp_path / "a.ipynb", parameters=f"{line}\neta = 1.0  # é\n%pwd")
    notebook = Notebook(tmp_path / "a.ipynb")
    assert notebook.resolve({}) == {"eta": 1.0}
    notebook.set({"eta": 2.5})
    assert notebook.document["cells"][1]["source"] == f"{line}\neta = 2.5  # é\n%pwd"


def test_a_parameter_that_a_magic_computes_can_be_set(tmp_path):
    write_notebook(tmp_path / "a.ipynb", parameters='here = !echo é\ntext = """\n%d"""')
    notebook = Notebook(tmp_path / "a.ipynb")
    assert notebook.defaults == {"here": "!echo é", "text": "\n%d"}
    notebook.set(notebook.resolve({"here": "'there'"}))
    assert notebook.document["cells"][1]["source"] == 'here = \'there\'\ntext = """\n%d"""'


def test_a_slip_in_the_parameters_cell_is_named(tmp_path):
    write_notebook(tmp_path / "a.ipynb", parameters="here = %pwd\neta = 1 2")
    with pytest.raises(Failure, match="its parameters cell, line 2"):
        Notebook(tmp_path / "a.ipynb")


@pytest.mark.parametrize("name", notebook_names())
def test_defaults_are_published_and_survive_the_command_line(name):
    defaults = Notebook(NOTEBOOKS / f"{name}.ipynb").defaults
    assert defaults == published.load()["parameters"][name]
    assert resolve(name, {k: parameters.as_text(v) for k, v in defaults.items()}) == defaults


def test_too_much_work_is_refused_and_writes_nothing(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["run", "learning_curves", "-p", "t_max", "1e12"]) == 2
    assert "the limit is 1e+11" in capsys.readouterr().err and not list(tmp_path.iterdir())
