"""Estimates with 95% intervals, from independent runs along the first axis."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

Z95 = 1.959964


class Estimate(NamedTuple):
    value: Any
    low: Any
    high: Any

    @property
    def error(self) -> Any:
        """The standard error that a normal interval of this width would have."""
        with np.errstate(invalid="ignore"):
            return (self.high - self.low) / (2 * Z95)

    def __str__(self) -> str:
        return f"{self.value:.0f} ({self.low:.0f}–{self.high:.0f})".replace("inf", "∞")

    def percent(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f}–{100 * self.high:.0f})"


def mean(samples: ArrayLike) -> Estimate:
    """With Student's interval, which is unbounded for a single run."""
    x = np.asarray(samples)
    half = stats.t.ppf(0.975, len(x) - 1) * stats.sem(x) if len(x) > 1 else np.inf
    return Estimate(x.mean(axis=0), x.mean(axis=0) - half, x.mean(axis=0) + half)


def median(samples: ArrayLike) -> Estimate:
    """With the interval between two order statistics, so infinite samples count in full."""
    x = np.sort(samples, axis=0)
    rank = int(stats.binom.ppf(0.025, len(x), 0.5))
    if rank == 0:  # five runs or fewer
        return Estimate(np.median(x, axis=0), np.zeros_like(x[0]), np.full_like(x[0], np.inf))
    return Estimate(np.median(x, axis=0), x[rank - 1], x[-rank])


def share(flags: ArrayLike) -> Estimate:
    """The fraction that are true, with Wilson's interval."""
    test = stats.binomtest(int(np.sum(flags)), np.size(flags))
    return Estimate(test.statistic, *test.proportion_ci(method="wilson"))


def ratio(a: Estimate, b: Estimate) -> Estimate:
    """a / b, with the errors combined as if independent."""
    with np.errstate(invalid="ignore", divide="ignore"):
        value = np.divide(a.value, b.value)
        half = Z95 * np.hypot(a.error, value * b.error) / b.value
        return Estimate(value, value - half, value + half)


def difference(a: Estimate, b: Estimate) -> Estimate:
    """a - b, with the errors combined as if independent."""
    half = Z95 * np.hypot(a.error, b.error)
    return Estimate(a.value - b.value, a.value - b.value - half, a.value - b.value + half)
