"""Training and tuning, against scikit-learn and SciPy."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wpcore as wp
from benchmarks.timing import Row, compare


def training() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    peer = Perceptron(fit_intercept=False, shuffle=False, max_iter=1, tol=None)
    for what, rows, N, kind in [
        ("10⁶ rows of 20", 10**6, 20, np.asarray),
        ("10⁵ rows of 500", 10**5, 500, np.asarray),
        ("10⁶ rows of 20 in float32", 10**6, 20, np.float32),
        ("a pandas table of 10⁶ rows of 20", 10**6, 20, pd.DataFrame),
    ]:
        x = rng.normal(0, N**-0.5, (rows, N))
        y = np.sign(x @ rng.normal(size=N) + rng.normal(0, 0.3, rows))
        theirs = partial(peer.fit, x := kind(x), y)
        ours = partial(wp.train, wp.Perceptron(), np.zeros(N), x, y)
        yield compare(f"scikit-learn / `train`, {what}", "≥ 2×", theirs, ours)


def classifier() -> Iterator[Row]:
    """Both sides start from raw features, with their defaults."""
    rng, peer = np.random.default_rng(0), make_pipeline(StandardScaler(), LogisticRegression())
    for what, rows, N, kind, shared in [
        ("10⁶ rows of 20", 10**6, 20, np.asarray, 0),
        ("a pandas table of the same", 10**6, 20, pd.DataFrame, 0),
        ("10⁵ rows of 20", 10**5, 20, np.asarray, 0),
        ("10⁵ rows of 200", 10**5, 200, np.asarray, 0),
        ("the same, with 10 common factors", 10**5, 200, np.asarray, 10),
    ]:
        x = rng.normal(0, N**-0.5, (rows, N))
        y = x @ rng.normal(size=N) + rng.normal(0, 0.3, rows) > 0
        x = kind(3 + 5 * x + rng.normal(size=(rows, shared)) @ rng.normal(0, 0.2, (shared, N)))
        theirs, ours = partial(peer.fit, x, y), partial(wp.Classifier().fit, x, y)
        yield compare(f"logistic regression / `Classifier`, {what}", "≥ 2×", theirs, ours)


def tuning() -> Iterator[Row]:
    """Nelder-Mead starts from the middle of the ranges, in the logarithms, with steps of 1."""

    def annealed(eta: float, c: float, t0: float) -> wp.Rule:
        return wp.WP(lambda t: eta / (1 + t / t0) ** 2, lambda t: c / (1 + t / t0))

    def margin(u: float, v: float, l: float, kappa: float) -> float:
        return np.sign(v) if u * l * np.sign(v) < kappa else 0.0

    def nelder_mead(make: Callable[..., wp.Rule], ranges: dict, setting: dict) -> float:
        def error(y: np.ndarray) -> float:
            constants = dict(zip(ranges, np.exp(y), strict=True))
            decay = constants.pop("decay", 0.0)
            return np.log(wp.solve(make(**constants), 1000, decay=decay, **setting).eps_g[0])

        bounds = np.log([*ranges.values()])
        simplex = {"initial_simplex": bounds.mean(1) + np.eye(len(bounds) + 1, len(bounds), -1)}
        found = minimize(
            error, bounds.mean(1), method="Nelder-Mead", bounds=bounds, options=simplex
        )
        return np.exp(found.fun)

    eta, c, decay = {"eta": (0.01, 100)}, {"c": (0.01, 10)}, {"decay": (1e-6, 1)}
    moving, halves = {"teacher": wp.Teacher(0.05, drift=0.01)}, wp.Inputs.two_groups(100)
    for what, make, ranges, setting in [
        ("AWP's η", wp.AWP, eta, {}),
        ("WP's η and decay", wp.WP, eta | decay, moving),
        ("AWP's η and c on two groups", wp.AWP, eta | c, {"inputs": halves}),
        ("a schedule", annealed, eta | c | {"t0": (1, 1000)}, {"teacher": wp.Teacher(0.1)}),
        (
            "a `CustomRule` and decay",
            partial(wp.CustomRule, margin),
            {"kappa": (0.01, 10)} | decay,
            moving,
        ),
    ]:
        ours = partial(wp.tune, make, 1000, ranges, **setting)
        theirs = partial(nelder_mead, make, ranges, setting)
        what = f"Nelder-Mead / `tune`, {what} (error {ours().eps_g / theirs():.4f} of its)"
        yield compare(what, "≥ 2×", theirs, ours, repeats=1 if "Custom" in what else 3)
