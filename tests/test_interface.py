"""What holds across the public names: wrong arguments, and results that know their source."""

import pydoc
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import wpcore as wp
from wpbook.sources import BOOK, ROOT
from wpcore import stepsize as ss
from wpcore.companion import labelled, settings, theory_of


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("rule must be a Rule.*not the class AWP", lambda: wp.solve(wp.AWP, [1])),
        ("rule must", lambda: wp.solve("AWP", [1])),
        ("rule must", lambda: wp.solve([1], wp.AWP())),
        ("rule must", lambda: wp.simulate(lambda u, v, l: v, [1])),
        ("rule must", lambda: wp.quadrature(0.5, wp.AWP())),
        ("rule must", lambda: wp.asymptote(wp.AWP)),
        ("rule must", lambda: wp.train(None, [1], [[1]], [1])),
        ("teacher must", lambda: wp.solve(wp.AWP(), 1, teacher=0.1)),
        ("teacher must", lambda: wp.simulate(wp.AWP(), 1, teacher=wp.Teacher)),
        ("teacher must", lambda: wp.AWP().averages(0.5, teacher={"flip": 0.1})),
        ("R and l must broadcast", lambda: wp.AWP().averages([0, 0], [1, 2, 3])),
        ("l0 must", lambda: wp.solve(wp.AWP(), 1, wp.Teacher())),
        ("max_draws must", lambda: wp.simulate(wp.AWP(), 1, max_draws=None)),
        ("n_jobs must", lambda: wp.simulate(wp.AWP(), 1, n_jobs=0)),
        ("n_jobs must", lambda: wp.simulate(wp.AWP(), 1, n_jobs="2")),
        ("method must", lambda: wp.simulate(wp.AWP(), 1, method=["vector"])),
        ("rule must be a Rule", lambda: wp.Adapted(wp.WP, ss.Fixed(1))),
        ("method must", lambda: wp.Adapted(wp.WP(), ss.Normalized)),
        ("teacher must", lambda: wp.optimal_error(1, teacher=0.1)),
        ("t must", lambda: wp.optimal_error(-1)),
        ("teacher must", lambda: wp.optimal_rule(0.1)),
        ("teacher must not drift", lambda: wp.optimal_rule(wp.Teacher(drift=0.1))),
        ("final_length must", lambda: wp.optimal_rule(final_length=1)),
        ("c must", lambda: wp.Windowed(1, 0)),
        ("ratio must", lambda: wp.Inputs.two_groups(0)),
        ("share must", lambda: wp.Inputs.two_groups(10, 1)),
        ("N must", lambda: wp.Inputs.power_law(2.5, 1)),
        ("exponent must", lambda: wp.Inputs.power_law(100, -1)),
        ("exponent is 30", lambda: wp.Inputs.power_law(10**6, 30)),
        ("R must", lambda: wp.printed.adatron(1.5, 1, 1)),
        ("c must", lambda: wp.printed.awp(0.5, 1, 1, 0)),
        ("problem must", lambda: ss.minimize(np.sum, ss.Fixed(1))),
        ("problem must", lambda: ss.minimize(ss.Fixed(1), ss.Rosenbrock())),
        ("problem must.*the class MLP", lambda: ss.minimize(ss.MLP, ss.Fixed(1))),
        ("method must.*the class Adam", lambda: ss.minimize(ss.MLP(), ss.Adam)),
        ("record must", lambda: ss.minimize(ss.MLP(), ss.Fixed(1), record="no")),
        ("state must", lambda: ss.Fixed(1).update([1], [1], None)),
        ("lagged must", lambda: ss.Normalized(1, lagged="no")),
    ],
)
def test_a_wrong_kind_of_argument_is_named(words, call):
    with pytest.raises(ValueError, match=f"^{words}"):
        call()


def test_one_import_gives_the_version_and_stepsize():
    code = "import wpcore as wp; print(wp.__version__, wp.stepsize.Fixed.__name__)"
    version, name = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert name == "Fixed" and f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text(
        "utf-8"
    )
    assert re.search(r"## (\S+) ", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1] == version


def test_every_public_name_is_on_the_api_page():
    listed = set(re.findall(r"\.\. auto\w+:: (?:wpcore\.)?(\w+)", (BOOK / "api.md").read_text()))
    assert listed - {"wpcore"} == {*wp.__all__, *ss.__all__}


def test_a_simulation_can_be_repeated_from_its_curve():
    rule, teacher = wp.WP(lambda t: 2 / (1 + t), c=0.5), wp.Teacher(flip=0.1)
    x = wp.simulate(rule, [1, 3], 1e1, 3, 7, "vector", teacher=teacher)
    again = wp.simulate(x.rule, x.t, x.N, len(x.eps_g), x.seed, x.method, teacher=x.teacher)
    assert np.array_equal(again.eps_g, x.eps_g)

    expected = {
        "rule": "WP",
        "eta": 0.5,
        "c": 0.5,
        "eta(t)": "lambda t: 2 / (1 + t)",
        "flip": 0.1,
        "noise": 0,
        "drift": 0,
    }
    expected |= {"method": "vector", "N": 10, "seed": 7, "run": 1, "t": 3}
    values = {"eps_g": x.eps_g[1, 1], "R": x.R[1, 1], "l": x.l[1, 1]}
    assert len(x.to_frame()) == 6 and x.to_frame().iloc[3].to_dict() == expected | values


def test_frames_of_theory_and_simulation_stack():
    def margin(u, v, l, N):
        return np.sign(v) * N

    theory = wp.solve(wp.AWP(2), [1, 3], l0=2, R0=0.5)
    assert (theory.rule, theory.teacher, theory.N) == (wp.AWP(2), wp.Teacher(), None)
    runs = wp.simulate(wp.CustomRule(margin, N=2), [1, 3], N=10, runs=4)
    table = pd.concat([theory.to_frame(), runs.to_frame()])
    sizes = table.groupby(["rule", "method"]).size().to_dict()
    assert sizes == {("AWP", "theory"): 2, ("margin", "reduced"): 8}
    assert table.iloc[0][["l0", "R0"]].tolist() == [2, 0.5]
    assert table.iloc[-1][["N", "rule_N"]].tolist() == [10, 2]


def test_a_result_knows_its_source():
    problem, method = ss.Rosenbrock("gaussian", max_steps=2), ss.SignBased(1e-4)
    result = ss.minimize(problem, method, 3, seed=5, record=True)
    assert (result.problem, result.method, result.seed) == (problem, method, 5)
    row = result.to_frame().iloc[2]
    names = ["problem", "noise", "method", "eta0", "seed", "run", "loss"]
    assert row[names].tolist() == [
        "Rosenbrock",
        "gaussian",
        "SignBased",
        1e-4,
        5,
        2,
        result.loss[2],
    ]
    long = result.to_frame(curves=True).pivot(index="run", columns="tested_at", values="loss")
    assert np.array_equal(long, result.curves)
    with pytest.raises(ValueError, match="record=True"):
        ss.minimize(problem, method, 3).to_frame(curves=True)


def test_an_objectives_functions_stand_under_their_names():
    def square(w):
        return w @ w

    result = ss.minimize(ss.Objective(square, lambda w, rng: 2 * w, [1, 2]), ss.Fixed(0.1), 3)
    table = result.to_frame()
    assert table.problem_loss.tolist() == ["square"] * 3 and np.array_equal(table.loss, result.loss)


def test_no_two_settings_share_a_description():
    def falling(t0, array=np.zeros(1)):  # noqa: B008
        return wp.WP(lambda t: 1 + array[0] * t + t * (2 - t) / t0)

    t, rule, method = [0, 2], wp.WP(), ss.Normalized(1, shared=True)
    curves = [wp.solve(x, t) for x in (rule, falling(1), falling(2), falling(2, np.ones(1)))]
    curves += [wp.solve(wp.CustomRule(f), t) for f in (lambda u, v, l: v, lambda u, v, l: 2 * v)]
    curves += [
        wp.solve(rule, t, l0=2),
        wp.solve(rule, t, decay=0.1),
        wp.solve(wp.Adapted(rule, method), t),
    ]
    curves += [wp.simulate(rule, t, 4, 1, method="vector"), wp.simulate(rule, t, 4, 1, R0=0.5)]
    curves += [wp.simulate(wp.Adapted(rule, x), t, 4, 1) for x in (method, ss.Normalized(1))]
    table = pd.concat(x.to_frame()[:1].drop(columns=["eps_g", "R", "l"]) for x in curves)
    assert not table.duplicated().any()
    assert len({str(settings(x)) for x in curves}) == len(labelled(curves)) == len(curves)


def test_the_theory_of_a_curve_is_that_of_its_whole_setting():
    started = wp.solve(wp.AWP(), 10, l0=5, R0=0.9, teacher=wp.Teacher(0.01))
    assert theory_of(started).eps_g == started.eps_g
    rule, t = wp.Perceptron(), [100.0]
    method = ss.Normalized(1, 0.3, shared=True)
    adapted = wp.simulate(wp.Adapted(rule, method), t, 5, 1)
    assert theory_of(adapted).eps_g < wp.solve(rule, t).eps_g / 2


def test_help_is_short():
    assert all("_SupportsArray" not in pydoc.render_doc(x) for x in (wp, ss, wp.solve, wp.Curve))


def test_no_two_classes_of_the_package_share_a_name():
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "wpcore").rglob("*.py")]
    names = re.findall(r"(?m)^class _?(\w+)", "\n".join(sources))
    assert len(names) > 40 and not {name for name in names if names.count(name) > 1}
