"""Unequal inputs, decay and blind steps in the simulators, against a plain NumPy loop."""

import numpy as np
import pytest

import wpcore as wp
from tests.literal import assert_same_law, blindly, by_hand, experiment
from tests.rules import five_rules
from wpcore.companion import theory_of

RULES = five_rules(1.3, 0.7) | {"Blind": wp.Blind(0.6, 0.7, 3)}
#: Groups of one, two and four components, each of which the chain treats differently.
SIZES, VARIANCES, SIGNAL = np.array([1, 2, 4]), [6, 0.2, 1.5], [0.5, 4, 1]
INPUTS, RUNS = wp.Inputs(VARIANCES, SIZES / 7, SIGNAL), 6000
EACH = {"variances": tuple(np.repeat(VARIANCES, SIZES)), "signal": tuple(np.repeat(SIGNAL, SIZES))}


def named(*quick):
    return [pytest.param(x, marks=() if x in quick else pytest.mark.slow) for x in RULES]


def update(name):
    rng = np.random.default_rng(1)
    if name == "Blind":
        return lambda J, x, v, t: blindly(J, x, np.sign(v), 0.6, 0.7, 3, rng)
    return lambda J, x, v, t: by_hand(name, J, x, np.sign(v), 1.3, 0.7)


def assert_literal(runs, expected):
    assert_same_law(runs.eps_g[:, -1], expected[0])
    assert_same_law(runs.l[:, -1], expected[1])


@pytest.mark.parametrize("method", ["reduced", "vector"])
@pytest.mark.parametrize("name", named("WP", "AWP", "Blind"))
@pytest.mark.parametrize(("faults", "decay"), [((0.1, 0, 0), 0.2), ((0.05, 0.5, 0.3), 0)])
def test_groups_have_the_literal_law(name, method, faults, decay):
    how = {"teacher": wp.Teacher(*faults), "inputs": INPUTS, "decay": decay}
    runs = wp.simulate(RULES[name], [1, 4], 7, RUNS, method=method, n_jobs=1, **how)
    assert_literal(runs, experiment(update(name), 7, 28, RUNS, *faults, decay=decay, **EACH))


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize(("faults", "decay"), [((0, 0.5, 0), 0), ((0, 0.5, 0.3), 0.4)])
def test_one_group_of_any_variance_has_it(name, faults, decay):
    how = {"teacher": wp.Teacher(*faults), "inputs": wp.Inputs([3], signal=[0.2]), "decay": decay}
    expected = experiment(update(name), 3, 12, RUNS, *faults, 3, 0.2, decay)
    assert_literal(wp.simulate(RULES[name], 4, 3, RUNS, n_jobs=1, **how), expected)


@pytest.mark.parametrize("inputs", [wp.Inputs([1]), wp.Inputs([1.5, 0.5])])
@pytest.mark.parametrize("decay", [0.5, 5])
def test_decay_widens_the_window_while_examples_are_skipped(inputs, decay):
    """At first the window is so narrow that one wait would outlast the whole run."""
    how = {"inputs": inputs, "decay": decay, "l0": 300}
    ours, literal = (
        wp.simulate(wp.WP(), 7 / decay, 200, 500, seed, method, **how)
        for seed, method in enumerate(["reduced", "vector"])
    )
    assert_literal(ours, (literal.eps_g[:, 0], literal.l[:, 0]))


def test_a_scheduled_custom_rule_has_it():
    def f(u, v, l, eta):
        return eta * (v - u * l) if abs(u) < 1 else 0.0

    def plain(J, x, v, t):
        field, l = (J * x).sum(-1), np.sqrt((J * J).mean(-1))
        return J + (0.5 / (1 + t) * (v - field) * (abs(field) < l))[:, None] * x

    rule = wp.CustomRule(f, eta=lambda t: 0.5 / (1 + t))
    runs = wp.simulate(rule, 4, 7, RUNS, inputs=INPUTS, decay=0.2, teacher=wp.Teacher(0.1))
    assert_literal(runs, experiment(plain, 7, 28, RUNS, 0.1, decay=0.2, **EACH))


@pytest.mark.parametrize("inputs", [wp.Inputs([1]), wp.Inputs([5, 1, 2], signal=[1, 3, 0])])
@pytest.mark.parametrize("R0", [-1, 0.6, 1])
def test_the_start_is_exact_and_the_same_in_both(inputs, R0):
    ours, literal = (
        wp.simulate(RULES["WP"], [0, 1], 6, 3000, seed, method, inputs=inputs, l0=2.5, R0=R0)
        for seed, method in enumerate(["reduced", "vector"])
    )
    for runs in ours, literal:
        np.testing.assert_allclose(runs.R[:, 0], R0, atol=1e-14)
        np.testing.assert_allclose(runs.l[:, 0], 2.5, atol=1e-13)
    assert_same_law(ours.eps_g[:, 1].round(9), literal.eps_g[:, 1].round(9))
    assert_same_law(ours.l[:, 1].round(9), literal.l[:, 1].round(9))


def test_one_part_of_the_start_leaves_the_other_random():
    free, length, overlap = (
        wp.simulate(wp.WP(), 0, 7, 3, inputs=INPUTS, **x) for x in ({}, {"l0": 2}, {"R0": 0.5})
    )
    np.testing.assert_allclose([length.R, overlap.l], [free.R, free.l])


@pytest.mark.parametrize("method", ["reduced", "vector"])
def test_one_group_keeps_the_random_stream(method):
    runs = wp.simulate(wp.AWP(), 5, 20, 2, method=method)
    same = wp.simulate(wp.AWP(), 5, 20, 2, method=method, inputs=wp.Inputs([1, 1]), decay=0)
    scaled = wp.simulate(wp.AWP(1 / 8, 1 / 2), 5, 20, 2, method=method, inputs=wp.Inputs([4]))
    np.testing.assert_array_equal(same.l, runs.l)
    np.testing.assert_allclose([scaled.l, scaled.R], [runs.l, runs.R], rtol=1e-9)


@pytest.mark.parametrize(
    "rule", [RULES["WP"], RULES["AWP"], wp.Blind(0.002, 2), wp.Blind(1.3, 0.7, 300)], ids=str
)
def test_large_students_follow_the_theory(rule):
    t, N = (100, 700) if getattr(rule, "directions", 0) == 1 else (5, 1400)
    how = {"teacher": wp.Teacher(0.05, 0.3, 0.1 / t), "inputs": INPUTS, "decay": 0.2 / t}
    runs = wp.simulate(rule, t, N, 16, l0=1.5, R0=0.2, **how)
    for name in "R", "l":
        ours, expected = getattr(runs, name)[:, 0], getattr(theory_of(runs), name)[0]
        assert abs(ours.mean() - expected) < 4 * ours.std(ddof=1) / 4 < 0.1 * expected


def test_train_decays_after_taking_f():
    rng = np.random.default_rng(0)
    J0, x, y = rng.normal(size=4), rng.normal(size=(50, 4)), rng.choice([-1, 1], 50)
    J = J0
    for row, label in zip(x, y, strict=True):
        J = by_hand("AWP", J, row, np.array(label), 1.3, 0.7) + np.expm1(-0.3 / 4) * J
    np.testing.assert_allclose(wp.train(RULES["AWP"], J0, x, y, decay=0.3), J, rtol=1e-9)


def test_train_takes_blind_steps():
    rng, ours, theirs = (np.random.default_rng(seed) for seed in (0, 1, 1))
    J0, x, y = rng.normal(size=4), rng.normal(size=(50, 4)), rng.choice([-1, 1], 50)
    J = J0
    for row, label in zip(x, y, strict=True):
        J = blindly(J, row, label, 0.6, 0.7, 3, theirs) + np.expm1(-0.3 / 4) * J
    np.testing.assert_allclose(wp.train(RULES["Blind"], J0, x, y, decay=0.3, seed=ours), J, 1e-9)


@pytest.mark.parametrize("inputs", [wp.Inputs([1]), wp.Inputs([3, 0.5])], ids=["equal", "halves"])
def test_the_first_weights_are_standard_normal(inputs):
    """So N l^2 is chi-squared, with the mean N and the variance 2 N."""
    l = wp.simulate(wp.WP(), 0, 100, 2000, inputs=inputs).l
    assert np.mean(l**2) == pytest.approx(1, abs=4 * np.sqrt(2 / 100 / 2000))
