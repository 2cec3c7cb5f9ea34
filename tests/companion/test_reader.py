"""A reader opens a notebook, and changes it in a kernel of their own."""

import re
import subprocess
import sys
import time

import nbformat
import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

import wpcore as wp
from wpbook.sources import NOTEBOOKS, notebook_names
from wpcore.companion import check, plots

SMALL = {"N = 10_000": "N = 200", "t_max = 1e4": "t_max = 20"}
START = "from wpcore.companion import plots, progress, start; start()"


def cells_of(name, edits=None):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
    cells = [x.source for x in notebook.cells if x.cell_type == "code"]
    for old, new in (edits or {}).items():
        assert any(old in cell for cell in cells), old
        cells = [cell.replace(old, new) for cell in cells]
    return cells


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel, tmp_path):
    """Runs cells in an empty folder, and returns their outputs. Printing STOP presses Stop."""
    manager, client = kernel

    def run(cells, errors=0):
        outputs = []

        def note(message):
            outputs.append(message["content"] | {"kind": message["msg_type"]})
            if message["content"].get("text") == "STOP\n":
                time.sleep(0.2)  # so that the stop finds the cell, and not the kernel's printing
                manager.interrupt_kernel()

        for cell in cells:
            client.execute_interactive(cell, output_hook=note, stop_on_error=False, timeout=600)
        assert len(tracebacks(outputs)) == errors, tracebacks(outputs)
        return outputs

    run([f"%reset -f\nimport os; os.chdir({str(tmp_path)!r})"])
    return run


def printed(outputs, stream="stdout"):
    return "".join(x["text"] for x in outputs if x.get("name") == stream)


def tracebacks(outputs):
    return [x["traceback"] for x in outputs if x["kind"] == "error"]


def table(folder, name):
    return pd.read_csv(folder / f"_output/data/{name}.csv")


def download(html, name):
    """The cells of the file that the page's own button gives."""
    page = html / f"notebooks/{name}.html"
    link = re.search(r'href="(\.\./[^"]*\.ipynb)"', page.read_text(encoding="utf-8"))[1]
    return nbformat.read(page.parent / link, 4).cells


@pytest.mark.slow
def test_every_download_has_one_parameters_cell_and_no_bar(html):
    for name in notebook_names():
        cells = download(html, name)
        tags = [tag for cell in cells for tag in cell.metadata.get("tags", ()) if "param" in tag]
        assert tags == ["parameters"]
        assert not printed([x for cell in cells for x in cell.get("outputs", ())], "stderr")


@pytest.mark.slow
def test_a_download_says_how_to_install_and_then_runs(html, run, tmp_path):
    cells = [x.source for x in download(html, "explorer") if x.cell_type == "code"]
    command = [sys.executable, "-I", "-S", "-c", cells[0]]
    assert "%pip install " in subprocess.run(command, capture_output=True, text=True).stderr
    assert str(tmp_path / "_output") in printed(run(cells))


def test_edits_take_effect_in_any_order_and_a_copy_loses_nothing(run, tmp_path):
    mine = {"[0.2, 0.6, 2.2, 6.0, 20.0]": "np.logspace(1, -1, 3)\nmargin = 0.5", "t_max": "last"}
    assert str(tmp_path / "_output") in printed(run(cells_of("learning_rate", SMALL | mine)))
    data = table(tmp_path, "learning_rate")
    assert list(data.series.unique()) == ["η = 0.1", "η = 1", "η = 10"]
    assert list(data.columns[:6]) == ["series", "source", "t", "value", "low", "high"]
    np.testing.assert_allclose(data["t*eps_g"], data.t * data.value)
    about = Image.open(tmp_path / "_output/figures/learning_rate.png").text["Description"]
    for words in "eps_g", "AWP", "N = 200", "t_max = 20", "95%", "wpcore 0.":
        assert words in about

    cells = cells_of("learning_rate", SMALL)
    showing = [x for x in cells[4:] if "wp.simulate" not in x]
    said = printed(run([*cells, "etas, t_max, N = [5, 7], 3, 50", *reversed(showing)]))
    (kept,) = tmp_path.glob("_output/earlier/*/learning_rate.csv")
    assert pd.read_csv(kept).equals(data) and said.count("kept in") == 1
    last = table(tmp_path, "learning_rate").query("source == 'simulation' and t == 20")
    best = last.series[last.value.idxmin()]
    assert re.findall(r"At t = (\d+) .* with (.*)\.", said) == [("20", best)] * 2
    assert set(last.N) == {200} and len(last) == 5


def test_other_rules_are_drawn_under_their_own_labels(run, tmp_path):
    others = "wp.AWP(2, 3), wp.AWP(2, 4), wp.CustomRule(lambda u, v, l: v, name='linear'),"
    run(cells_of("learning_curves", SMALL | {"wp.AWP(eta, c),": others})[:6])
    labels = list(table(tmp_path, "learning_curves").series.unique())
    assert labels[4:] == ["AWP, c = 3", "AWP, c = 4", "linear"]

    hebb = {"np.sign(v) if u * l * np.sign(v) < margin else 0.0": "np.sign(v)"}
    run(cells_of("own_rule", hebb | {"N = 1000": "N = 400", "runs = 40": "runs = 10"}))
    last = table(tmp_path, "own_rule").iloc[-1]
    assert last.series.startswith("own rule") and last.f.endswith("return np.sign(v)")
    assert last.value == pytest.approx(1 / np.sqrt(2 * np.pi * 1000), rel=0.05)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"c = 1.0": "c = 0"}, "c = 0 is not a number"),
        ({"N = 10_000": "N = 1e12"}, "limit is 1e+11"),
        ({"t_max = 1e4": "t_max = 0.1", "N = 10_000": "N = 5"}, "fewer than two examples"),
    ],
)
def test_a_bad_value_is_one_line_and_a_bug_keeps_its_traceback(edit, message, run):
    cells = cells_of("learning_rate", edit)[: 5 if "limit" in message else 4]
    first, last = tracebacks(run([*cells, "int('x')"], errors=2))
    assert len(first) == 1 and message in first[0] and len(last) > 1


@pytest.mark.parametrize("typed", ["10^4", "2 * 10^-3", "[100, 10^3]", "k^2", "10^k", "2^k"])
def test_a_caret_in_a_cell_is_refused_as_on_the_command_line(typed, run):
    with pytest.raises(Exception, match="not a power") as refusal:
        check.dimension("N", typed)
    outputs = run([START, "k = 3; N = k ^ 1", f"N = {typed}", "print(N)"], errors=1)
    ((line,),) = tracebacks(outputs)
    assert line.endswith(str(refusal.value)) and printed(outputs) == "2\n"


@pytest.mark.parametrize(
    "cell",
    ["print(10^7)", "for N in [10^7]: print(N)", "a, b = 1, 10^7", "def f(N=10^7): pass"]
    + [f"{START}; print(10^7)"],
)
def test_so_is_a_caret_anywhere_else_in_a_cell(cell, run):
    first = "get_ipython().ast_transformers.clear()" if START in cell else START
    outputs = run([first, cell], errors=1)
    ((line,),) = tracebacks(outputs)
    assert "'10^7' has a ^" in line and not printed(outputs)


def test_a_missing_font_is_reported(run):
    drawn = "figure, ax = plots.panels(); ax.set_title('a', family='No Such Font'); figure"
    assert "'No Such Font' not found" in printed(run([START, drawn]), "stderr")


def test_stop_is_one_line(run):
    waiting = "import time; print('STOP', flush=True)\nwhile True: time.sleep(0.01)"
    ((line,),) = tracebacks(run([START, waiting], errors=1))
    assert line.startswith("Stopped")


def test_a_figure_that_is_changed_can_be_shown_again(run):
    outputs = run([START, "figure, ax = plots.panels(); figure", "ax.set(title='Mine'); figure"])
    before, after = (x["data"]["image/png"] for x in outputs if "data" in x)
    assert before != after


@pytest.mark.parametrize(
    "change",
    [{"rule": wp.Hebb(2)}, {"teacher": wp.Teacher(0.1)}, {"decay": 0.1}, {"l0": 2}, {"R0": 0.5}]
    + [{"inputs": wp.Inputs([1, 2])}],
)
def test_results_of_two_settings_are_never_drawn_as_one(change):
    theory = wp.solve(**{"rule": wp.Hebb(), "t": [1, 2]} | change)
    simulated = wp.simulate(wp.Hebb(), [1, 2], N=10)
    with pytest.raises(ValueError, match=f"different {next(iter(change))}:"):
        plots.learning_curves(plots.panels()[1], [theory], [simulated])


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({}, plots.ERROR),
        ({"of": "l"}, "length of the student $l$"),
        ({"of": "R"}, "overlap $R$"),
        ({"power": 1}, r"$t\,\epsilon_g$"),
        ({"of": "l", "power": -0.5}, r"$t^{-0.5}\,l$"),
    ],
)
def test_the_axis_says_what_is_drawn_and_rounded_shares_are_the_same_setting(options, label):
    inputs, ax = wp.Inputs([1, 2], [0.33, 0.67]), plots.panels()[1]
    simulated = wp.simulate(wp.Hebb(), [1, 2], N=10, inputs=inputs)
    plots.learning_curves(ax, [wp.solve(wp.Hebb(), [1, 2], inputs=inputs)], [simulated], **options)
    assert ax.get_ylabel() == label


def test_slow_work_shows_a_bar_that_is_no_error_and_the_readers_style_stays(run):
    slow = "import time\nfor _ in progress(range(5)): time.sleep(0.6)"
    theirs = "import matplotlib as mpl; mpl.rcParams['font.size'] = 17"
    outputs = run([theirs, START, slow, "print(mpl.rcParams['font.size']); mpl.rcdefaults()"])
    first, *_, last = (x["data"] for x in outputs if "data" in x)
    assert re.fullmatch(r"Cell \d+: +\d+%.*to go", first["text/plain"]) and last == {}
    assert printed(outputs) == "17.0\n" and not printed(outputs, "stderr")


def test_the_times_of_a_figure_span_two_decades_at_least():
    assert plots.times(1000, 5) == pytest.approx([0.1, 1, 10, 100, 1000])
    assert plots.times(5, 3) == pytest.approx([0.05, 0.5, 5])
