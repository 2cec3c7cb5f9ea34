"""Estimates with 95% intervals, from independent runs along the first axis."""

from collections.abc import Iterable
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

    def root(self, n: int) -> "Estimate":
        return Estimate(*np.maximum(self, 0) ** (1 / n))

    def plus_minus(self) -> str:
        return f"{self.value:.2f} ± {self.high - self.value:.2f}".replace("-", "−")

    def __str__(self) -> str:
        return f"{self.value:.0f} ({self.low:.0f}–{self.high:.0f})".replace("inf", "∞")

    def percent(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f}–{100 * self.high:.0f})"


def stack(estimates: Iterable[Estimate]) -> Estimate:
    """Several estimates as one, of arrays."""
    return Estimate(*np.transpose(list(estimates)))


def _normal(value: float, error: float) -> Estimate:
    return Estimate(value, value - Z95 * error, value + Z95 * error)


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


def spread(samples: ArrayLike) -> Estimate:
    """The standard deviation, with an interval that allows for heavy tails."""
    x = np.asarray(samples)
    if len(x) < 2:
        return Estimate(0.0, 0.0, np.inf)
    factor = np.exp(Z95 * np.sqrt((max(stats.kurtosis(x), 0) + 2) / (4 * (len(x) - 1))))
    return Estimate(x.std(ddof=1), x.std(ddof=1) / factor, x.std(ddof=1) * factor)


@np.errstate(invalid="ignore", divide="ignore")
def ratio(a: Estimate, b: Estimate) -> Estimate:
    """a / b, with the errors combined as if independent."""
    value = np.divide(a.value, b.value)
    return _normal(value, np.hypot(a.error, value * b.error) / abs(b.value))


def difference(a: Estimate, b: Estimate) -> Estimate:
    """a - b, with the errors combined as if independent."""
    return _normal(a.value - b.value, np.hypot(a.error, b.error))


@np.errstate(invalid="ignore", divide="ignore")
def largest_gap(pairs: Iterable[tuple[ArrayLike, ArrayLike]]) -> Estimate:
    """The largest relative gap between the mean of runs and their theory, over pairs of the two.

    Its error is that of the least certain mean.
    """
    gaps = [mean(np.divide(runs, theory) - 1) for runs, theory in pairs]
    return _normal(max(abs(g.value).max() for g in gaps), max(np.max(g.error) for g in gaps))
