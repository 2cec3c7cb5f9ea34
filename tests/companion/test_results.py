"""Intervals, verdicts and the way numbers are shown."""

import numpy as np
import pytest
from scipy import stats

from wpcore.companion import claims, intervals
from wpcore.companion.study import show


def test_intervals_match_scipys():
    x = np.random.default_rng(0).exponential(size=200)
    assert intervals.mean(x)[1:] == pytest.approx(stats.ttest_1samp(x, 0).confidence_interval())
    assert intervals.median(x)[1:] == pytest.approx(stats.quantile_test(x).confidence_interval())
    assert intervals.share([True] * 13 + [False] * 2)[1:] == pytest.approx([0.621, 0.963], abs=1e-3)


def test_failures_count_in_a_median():
    assert intervals.median([1, 2, 3] + [np.inf] * 4).value == np.inf


def test_the_interval_of_a_spread_covers():
    samples = np.random.default_rng(1).normal(0, 2, (500, 50))
    covered = np.mean([s.low < 2 < s.high for s in map(intervals.spread, samples)])
    assert abs(covered - 0.95) < 4 * np.sqrt(0.95 * 0.05 / 500)


def test_the_criterion_makes_the_verdict():
    claim = claims.load()["fig1"]  # at most 0.05; partly, at most 0.15
    verdicts = [claim.verdict(x) for x in (0.01, 0.1, 0.2, np.nan)]
    assert verdicts == ["reproduced", "partly", "not reproduced", "not reproduced"]


def test_every_claim_is_published_with_its_criterions_verdict():
    rows, published = claims.load(), claims.published()["claims"]
    assert rows.keys() == published.keys()
    assert all(rows[key].verdict(row["value"]) == row["verdict"] for key, row in published.items())


@pytest.mark.parametrize(
    ("measured", "status"),
    [
        ({"value": 1.001, "error": 0.002}, "ok"),
        ({"value": 0.9901, "error": 0.0}, "out of tolerance"),
        ({"value": 1.0, "error": np.inf}, "out of tolerance"),
        ({"value": 1.1, "error": 1.0}, "verdict changed"),
    ],
)
def test_comparison_with_the_published_values(measured, status):
    rows = claims.compare({"quadratic": {"measurements": {"almeida-eq3": measured}}})
    assert [row["status"] for row in rows] == [status, "not computed"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.18, "0.180"), (-1.0, "−1.00"), (396.4, "396"), (17610.0, "17600"), (1e8, "10⁸"), (7, "7")]
    + [(1.34e-4, "1.34\xa0×\xa010⁻⁴")],
)
def test_numbers_in_prose(value, text):
    assert show(value) == text
