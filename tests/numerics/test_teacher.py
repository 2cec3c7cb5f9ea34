"""Flips, noise and drift, against plain NumPy, other solvers and known limits."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.integrate import solve_ivp

import wpcore as wp
from tests.literal import assert_same_law, by_hand, experiment
from tests.rules import five_rules

NAMES = list(five_rules())
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
FAULTS = [{"flip": 0.15}, {"noise": 0.8}, {"drift": 0.2}, {"flip": 0.1, "noise": 0.5, "drift": 0.1}]

# eps_g at t = 1e4, from two solvers outside this package.
TEACHERS = wp.Teacher(0.001), wp.Teacher(0.1), wp.Teacher(noise=0.3), wp.Teacher(drift=0.001)
REFERENCE = {
    wp.Hebb(): [0.00399741, 0.00498662, 0.00416505, 0.424298],
    wp.Perceptron(): [0.0207001, 0.204833, 0.0927736, 0.0503872],
    wp.AdaTron(): [0.0668832, 0.292741, 0.128674, 0.0531666],
    wp.WP(): [0.00836047, 0.0100609, 0.0251547, 0.206954],
    wp.AWP(): [0.0668582, 0.292659, 0.128674, 0.0531666],
    wp.AWP(c=0.1): [0.00948103, 0.0181735, 0.041552, 0.239569],
}


@pytest.fixture(scope="module")
def linear():
    """A rule that uses v itself, so that noise does more than blur its label."""
    return wp.CustomRule(lambda u, v, l: 0.5 * (v - u * l))


@pytest.mark.parametrize("rule", REFERENCE, ids=repr)
def test_reference_values(rule):
    errors = [wp.solve(rule, 1e4, teacher=teacher).eps_g[0] for teacher in TEACHERS]
    np.testing.assert_allclose(errors, REFERENCE[rule], rtol=5e-6)


@seeded
@given(st.floats(0, 0.49), st.floats(0, 5), st.floats(-12, 0))
def test_hebb_against_its_solution_to_1e12(flip, noise, log_drift):
    t, drift = np.geomspace(1e-3, 1e12, 8), 10**log_drift
    gain, x = (1 - 2 * flip) * np.sqrt(2 / np.pi / (1 + noise**2)), drift * t
    r = -gain * np.expm1(-x) / drift  # from dr/dt = gain - drift r, and d(l^2)/dt = 2 gain r + 1
    lag = np.where(x < 1e-4, x**2 / 2 - x**3 / 6, x + np.expm1(-x))
    l = np.sqrt(1 + t + 2 * gain**2 * lag / drift**2)
    curve = wp.solve(wp.Hebb(), t, teacher=wp.Teacher(flip, noise, drift))
    np.testing.assert_allclose([curve.l, curve.R], [l, r / l], rtol=1e-7, atol=1e-12)


@pytest.mark.parametrize("name", NAMES)
def test_against_eq_8_in_the_papers_variables(name):
    rule, teacher, t = five_rules(1.5, 0.7)[name], wp.Teacher(0.05, 0.2, 0.01), [0.1, 3, 300]

    def eq8(_, y):
        fu, fv, f2 = wp.quadrature(rule, y[1] / y[0], y[0], teacher=teacher)
        return fu + f2 / (2 * y[0]), fv - teacher.drift * y[1]

    l, r = solve_ivp(eq8, (0, 300), [1, 0], "DOP853", t, rtol=1e-11, atol=1e-12).y
    curve = wp.solve(rule, t, teacher=teacher)
    np.testing.assert_allclose([curve.l, curve.eps_g], [l, np.arccos(r / l) / np.pi], rtol=1e-7)


@pytest.mark.parametrize("name", NAMES)
def test_the_averages_against_sampled_fields(name):
    rng, n, R, l = np.random.default_rng(0), 10**6, 0.7, 1.3
    u, w, z = rng.normal(size=(3, n))
    clean = R * u + np.sqrt(1 - R**2) * w
    label = np.sign(clean + 0.6 * z) * np.where(rng.random(n) < 0.2, -1, 1)
    wrong, window = u * label < 0, abs(u) * l < 0.5
    f = {"Hebb": 1, "Perceptron": wrong, "AdaTron": abs(u) * wrong, "WP": window}
    f = (f | {"AWP": abs(u) * wrong * window})[name] * label
    samples = np.array([f * u, f * clean, f * f])
    found = five_rules(1, 0.5)[name].averages(R, l, teacher=wp.Teacher(0.2, 0.6))
    assert np.all(abs(found - samples.mean(1)) <= 4 * stats.sem(samples, axis=1) + 1e-15)


@seeded
@given(
    st.sampled_from(NAMES), st.floats(-1, 1), st.floats(-1, 2), st.floats(0, 0.5), st.floats(0, 30)
)
def test_closed_forms_and_quadrature_agree(name, R, log_l, flip, noise):
    rule, teacher = five_rules(1.3, 0.6)[name], wp.Teacher(flip, noise)
    closed = rule.averages(R, 10**log_l, teacher=teacher)
    numerical = wp.quadrature(rule, R, 10**log_l, teacher=teacher)
    np.testing.assert_allclose(closed, numerical, rtol=1e-9, atol=1e-11 * max(map(abs, closed)))


def test_a_rule_that_sees_v_gets_all_of_the_noise(linear):
    R, l, sign = 0.6, 2.0, 1 - 2 * 0.2
    expected = (sign * R - l) / 2, (sign - R * l) / 2, (1 + 1.5**2 - 2 * sign * R * l + l**2) / 4
    np.testing.assert_allclose(linear.averages(R, l, teacher=wp.Teacher(0.2, 1.5)), expected, 1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_labels_that_say_nothing_teach_nothing(name):
    curve = wp.solve(five_rules()[name], [1, 1e12], teacher=wp.Teacher(flip=0.5))
    np.testing.assert_allclose(curve.eps_g, 0.5, rtol=1e-7)


@pytest.mark.parametrize("teacher", TEACHERS, ids=repr)
def test_a_perfect_student_is_moved_by_a_faulty_teacher(teacher):
    perfect, nearly = (wp.solve(wp.AdaTron(), 3, R0=R0, teacher=teacher) for R0 in (1, 1 - 1e-15))
    np.testing.assert_allclose(perfect.eps_g, nearly.eps_g, rtol=1e-6)


@pytest.mark.parametrize("name", [*NAMES, "linear"])
@pytest.mark.parametrize(  # a small c makes WP skip at N = 3, but nothing skips under drift
    ("N", "c", "faults"),
    [(3, 0.05, x) for x in FAULTS[:3]] + [(12, 0.5, FAULTS[i]) for i in (0, 1, 3)],
    ids=str,
)
def test_both_simulators_against_plain_numpy(name, faults, N, c, linear):
    def update(J, x, v, t):
        if name == "linear":
            return J + 0.5 * (v - (J * x).sum(-1))[:, None] * x
        return by_hand(name, J, x, np.sign(v), 2 * c, c)

    rule, teacher = five_rules(2 * c, c).get(name, linear), wp.Teacher(**faults)
    eps_g, l = experiment(update, N, 10 * N, 20_000, **faults)
    for method in "reduced", "vector":
        runs = wp.simulate(rule, [3, 10], N, 4000, 1, method, teacher=teacher, n_jobs=1)
        assert_same_law(runs.eps_g[:, 1], eps_g)
        assert_same_law(runs.l[:, 1], l)


@pytest.mark.parametrize("name", [*NAMES, "linear"])
@pytest.mark.parametrize("faults", [{"flip": 0.01}, *FAULTS], ids=str)
def test_large_n_agrees_with_theory(name, faults, linear):
    rule, teacher, t = five_rules(1.3, 0.8).get(name, linear), wp.Teacher(**faults), [1, 30]
    runs, theory = (
        wp.simulate(rule, t, 4000, 30, teacher=teacher),
        wp.solve(rule, t, teacher=teacher),
    )
    for of in "eps_g", "l":
        sample = getattr(runs, of)
        allowed = 4.5 * stats.sem(sample) + 2 / runs.N  # a length that settles shows the 1/N bias
        assert np.all(abs(sample.mean(0) - getattr(theory, of)) < allowed)


def test_flips_alone_still_skip():
    teacher, t = wp.Teacher(flip=1e-9), 1e7  # 4e10 examples in all
    runs = wp.simulate(wp.AWP(), t, N=100, runs=40, teacher=teacher, max_draws=1e8)
    assert np.median(runs.eps_g) < 1e-6
    for other in wp.Teacher(flip=0.1), wp.Teacher(noise=0.1), wp.Teacher(drift=1e-9):
        with pytest.raises(ValueError, match="draws, and the limit"):
            wp.simulate(wp.AWP(), t, teacher=other)


@pytest.mark.parametrize(
    ("words", "faults"),
    [
        ("flip must be from 0 to 1/2", {"flip": 0.51}),
        ("flip must be from 0 to 1/2", {"flip": -0.1}),
        ("flip must", {"flip": "0.1"}),
        ("noise must", {"noise": -1}),
        ("drift must", {"drift": np.nan}),
        ("drift must", {"drift": lambda t: t}),
    ],
)
def test_a_meaningless_teacher_is_refused(words, faults):
    with pytest.raises(ValueError, match=f"^{words}"):
        wp.Teacher(**faults)
