"""Intervals, verdicts and the way numbers are shown."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as settings_of
from hypothesis import strategies as st
from scipy import stats

import wpcore as wp
from wpcore.companion import intervals, labelled, lost, settings, text


def ends(estimate):
    return estimate.low, estimate.high


def test_intervals_match_scipys():
    x = np.random.default_rng(0).exponential(size=200)
    assert ends(intervals.mean(x)) == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval())
    assert ends(intervals.median(x)) == pytest.approx(stats.quantile_test(x).confidence_interval())
    for k in 0, 13, 15:
        wilson = stats.binomtest(k, 15).proportion_ci(method="wilson")
        assert ends(intervals.share(np.arange(15) < k)) == pytest.approx(wilson, abs=1e-7)


def test_derived_estimates_against_arithmetic():
    a, b = intervals.normal(12, 0.3), intervals.normal(4, 0.4)
    assert ends(intervals.difference(a, b)) == pytest.approx(stats.norm(8, 0.5).interval(0.95))
    assert intervals.difference(a, b).range == pytest.approx((8 - 2.45, 8 + 2.45))
    assert intervals.ratio(a, b).error == pytest.approx(3 * np.hypot(0.3 / 12, 0.4 / 4))
    assert intervals.ratio(a, b).range == pytest.approx((10.95 / 5.4, 13.05 / 2.6))
    flat = intervals.spread([-1.0, 1.0] * 25)  # its tails are light, so it gets the normal's error
    factors = np.exp(np.array(stats.norm(0, 98**-0.5).interval(0.95)))
    assert ends(flat) == pytest.approx(np.sqrt(50 / 49) * factors)


def test_a_ratio_of_positives_has_a_log_normal_interval():
    a, b = (intervals.normal(np.log(x), error).through(np.exp) for x, error in [(6, 0.6), (2, 0.8)])
    assert ends(intervals.ratio(a, b)) == pytest.approx(stats.lognorm(1, scale=3).interval(0.95))


def test_a_difference_of_shares_is_newcombes():
    # The usual worked example of the method: 56 of 70, less 48 of 80.
    a, b = intervals.share(np.arange(70) < 56), intervals.share(np.arange(80) < 48)
    assert ends(intervals.difference(a, b)) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@settings_of(max_examples=60, deadline=None, derandomize=True)
@given(*[st.lists(st.floats(0, 1, width=16), min_size=2, max_size=8)] * 2)
def test_an_interval_stays_within_the_range_of_its_quantity(errors, others):
    a, b = intervals.mean_error(errors), intervals.mean(np.add(others, 0.01), intervals.POSITIVE)
    shares = [intervals.share(np.array(x) > 0.5) for x in (errors, others)]
    for estimate, least, most in [
        (a, 0, 1),
        (intervals.mean(np.multiply(errors, 50), intervals.POSITIVE), 0, np.inf),
        (intervals.ratio(a, b), 0, np.inf),
        (intervals.size(intervals.difference(a, b)), 0, np.inf),
        (intervals.difference(*shares), -1, 1),
    ]:
        assert least <= estimate.low <= estimate.value + 1e-12
        assert estimate.value - 1e-12 <= estimate.high <= most


def test_a_cut_keeps_the_standard_error_and_spares_a_signed_quantity():
    x = [0.14, 0.25]
    low, high = stats.ttest_1samp(x, 0).confidence_interval()
    cut, whole = intervals.mean_error(x), intervals.mean(x)
    assert ends(whole) == pytest.approx((low, high)) and ends(cut) == pytest.approx((0, high))
    assert (cut.error, cut.range) == (whole.error, whole.range) and "cut where" in cut.kind


def test_failures_count_in_a_median():
    assert intervals.median([1, 2, 3] + [np.inf] * 4).value == np.inf


def test_the_interval_of_a_spread_covers():
    samples = np.random.default_rng(1).normal(0, 2, (500, 50))
    covered = np.mean([s.low < 2 < s.high for s in map(intervals.spread, samples)])
    assert abs(covered - 0.95) < 4 * np.sqrt(0.95 * 0.05 / 500)


@pytest.mark.parametrize(
    ("value", "written"),
    [(0.18, "0.180"), (-1.0, "−1.00"), (396.4, "396"), (17610.0, "17600"), (1e8, "10⁸"), (7, "7")]
    + [(1.34e-4, "1.34\xa0×\xa010⁻⁴"), (1.9958e-4, "2.00\xa0×\xa010⁻⁴")],
)
def test_numbers_in_prose(value, written):
    assert text.number(value) == written


def test_one_run_has_no_interval():
    for estimate in intervals.mean([3.0]), intervals.median([3.0]):
        assert text.interval(estimate) == text.plus_minus(estimate, ".0f") == "3"


def test_an_interval_is_written_with_its_own_ends_and_cannot_break():
    share = intervals.share(np.arange(15) < 13)
    assert text.interval(share, ".0%") == text.plus_minus(share, ".0%") == "87% (62–\u206096)"
    assert text.interval(intervals.normal(0, 1)) == "0 (−2\xa0to\xa02)"
    assert text.plus_minus(intervals.normal(5, 1)) == "5.00\xa0±\xa01.96"


def test_labels_tell_curves_apart():
    def f(u, v, l, kappa):
        return kappa * v

    rules = [wp.Hebb(), wp.AWP(1), wp.AWP(2), wp.AWP(2), wp.CustomRule(f, kappa=0.5)]
    curves = [wp.solve(rule, 1) for rule in rules]
    names = ["Hebb", "AWP, η = 1", "AWP, η = 2", "AWP, η = 2′", "f, κ = 0.5"]
    assert list(labelled(curves)) == names and list(labelled(curves[1:2], by="c")) == ["c = 1"]
    flipped = wp.solve(wp.Hebb(), 1, teacher=wp.Teacher(flip=0.1))
    assert list(labelled([curves[0], flipped])) == ["Hebb", "Hebb, flip = 0.1"]
    annealed = wp.solve(wp.WP(lambda t: 1 / (1 + t), lambda t: 2.0), 1)
    assert list(labelled([annealed])) == ["WP, η(t), c(t)"]
    assert [settings(annealed)[x] for x in ("eta", "c")] == [
        "lambda t: 1 / (1 + t)",
        "lambda t: 2.0",
    ]
    assert "return kappa * v" in settings(curves[-1])["f"]


@pytest.mark.parametrize(("t0", "freezes"), [(3.0, True), (15.0, False)])
def test_a_run_is_lost_long_before_its_error_shows_it(t0, freezes):
    rule = wp.WP(lambda t: 4 / (1 + t / t0) ** 2, lambda t: 2 / (1 + t / t0))
    late = wp.solve(rule, [1e6, 1e7]).eps_g
    assert (late[1] > 0.9 * late[0]) == freezes
    assert lost(wp.simulate(rule, 20, 1000, 120, seed=0)).tolist() == [freezes] * 120
