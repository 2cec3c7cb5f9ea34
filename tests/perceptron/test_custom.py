import math

import numba
import numpy as np
import pytest
from scipy import special, stats

import wpcore as wp


def test_a_lambda_that_spells_adatron_is_adatron():
    mine, known = wp.CustomRule(lambda u, v, l: -2 * u if u * v < 0 else 0), wp.AdaTron(2)
    R, t = [-0.9, 0.3, 1 - 1e-12], [1, 100, 1e12]
    np.testing.assert_allclose(mine.averages(R, 1), known.averages(R, 1), rtol=1e-9)
    np.testing.assert_allclose(wp.solve(mine, t).eps_g, wp.solve(known, t).eps_g, rtol=1e-7)
    for method in "reduced", "vector":
        runs = wp.simulate(mine, 5, N=300, runs=40, method=method).eps_g[:, 0]
        assert abs(runs.mean() - wp.solve(known, 5).eps_g[0]) < 4 * stats.sem(runs)


@pytest.mark.parametrize("jumps", [(), [-0.35, 0.35], lambda l: [-0.7 / l, 0.7 / l]])
def test_a_jump_in_u_is_right_whether_declared_or_not(jumps):
    mine = wp.CustomRule(lambda u, v, l: np.sign(v) * (abs(u * l) < 0.7), u_jumps=jumps)
    np.testing.assert_allclose(mine.averages(0.6, 2), wp.WP(1.4, 0.7).averages(0.6, 2), rtol=1e-9)


@pytest.mark.parametrize("edge", [1e-7, 1.0001, 2.9999])
def test_no_jump_hides_beside_a_panels_end(edge):
    f2 = wp.CustomRule(lambda u, v, l: abs(u) < edge).averages(0.0, 1).f2
    assert f2 == pytest.approx(math.erf(edge / math.sqrt(2)), rel=1e-9)


def test_a_jump_in_v_must_be_declared():
    def f(u, v, l):
        return 1.0 if v > 0.4 else 0.0

    with pytest.raises(wp.ConvergenceError, match="v_jumps"):
        wp.CustomRule(f).averages(0.5, 1)
    for R in 0.5, 1 - 1e-8, 1:
        expected = R * stats.norm.pdf(0.4), stats.norm.pdf(0.4), stats.norm.sf(0.4)
        np.testing.assert_allclose(wp.CustomRule(f, v_jumps=[0.4]).averages(R, 1), expected, 1e-9)


def test_a_root_singularity_and_a_steep_smooth_function():
    root = wp.CustomRule(lambda u, v, l: abs(u) ** 0.25).averages(0.5, 1).f2
    assert root == pytest.approx(2**0.25 * special.gamma(0.75) / math.sqrt(math.pi), rel=1e-9)
    steep = wp.CustomRule(lambda u, v, l: math.erf(8 * v)).averages(0.5, 1).fv
    assert steep == pytest.approx(16 / math.sqrt(math.pi * 129), rel=1e-9)


def test_defaults_and_compiled_helpers_work():
    twice = numba.njit(lambda x: 2 * x)
    rule = wp.CustomRule(lambda u, v, l, eta=1.5: twice(eta) * np.sign(v))
    np.testing.assert_allclose(rule.averages(0.5, 1), wp.Hebb(3).averages(0.5, 1))


def plain_helper(x):
    return x


def forgets_to_return(u, v, l):
    if u * v < 0:
        return 1.0
    return None


@pytest.mark.parametrize(
    ("f", "advice"),
    [
        (lambda u, v, l: stats.norm.cdf(u), "math.erfc in place of scipy"),
        (lambda u, v, l: plain_helper(u), "numba.njit on any helper"),
        (lambda u, v: u, r"must take \(u, v, l\)"),
        (forgets_to_return, "on every path"),
        (lambda u, v, l: (u, v), "one real number"),
        (np.sign, "def or lambda"),
    ],
)
def test_an_unusable_function_gets_advice(f, advice):
    with pytest.raises(ValueError, match=advice):
        wp.CustomRule(f)


def test_nan_is_never_silent():
    rule = wp.CustomRule(lambda u, v, l: math.sqrt(u))
    for call in lambda: wp.solve(rule, 1), lambda: wp.simulate(rule, 1, N=100):
        with pytest.raises(ValueError, match="finite"):
            call()


def test_asymptote_and_train_refuse():
    rule = wp.CustomRule(lambda u, v, l: v)
    with pytest.raises(ValueError, match="CustomRule"):
        wp.asymptote(rule)
    with pytest.raises(ValueError, match="CustomRule"):
        wp.train(rule, [1.0], [[1.0]], [1])
