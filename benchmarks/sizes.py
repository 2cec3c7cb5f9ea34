"""Every public call, on a tiny input, a large one, and one that is ten times larger."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import wpcore as wp
from benchmarks.timing import Job, peak_memory, seconds
from wpcore import stepsize as ss

#: For each call and what grows in it: the tiny size, the large one, and the call at any size.
Calls = dict[str, tuple[int, int, Callable[[int], Job]]]

AWP, FEEDBACK = wp.AWP(), wp.FeedbackWP()
SHARED = wp.Adapted(wp.Perceptron(), ss.Normalized(1.0, 0.3, shared=True))


def overlaps(n: int) -> np.ndarray:
    return np.linspace(0.1, 0.9, n)


def theory() -> Calls:
    def rough(n: int) -> Job:
        return partial(wp.solve, wp.Perceptron(lambda t: 1 - t % 1), n)

    def waving(n: int) -> Job:
        return partial(wp.solve, wp.Perceptron(lambda t: 1 + math.cos(2 * math.pi * t) / 2), n)

    def until(rule: wp.Rule, **setting: float) -> Callable[[int], Job]:
        return lambda n: partial(wp.solve, rule, n, **setting)

    def tuning(n: int) -> Job:
        inputs = wp.Inputs(np.geomspace(1, 100, n))
        return partial(wp.tune, wp.WP, 1000, {"eta": (0.01, 100)}, inputs=inputs)

    def margin(u: float, v: float, l: float, kappa: float) -> float:
        return np.sign(v) if u * l * np.sign(v) < kappa else 0.0

    def growth(u: float, v: float, l: float, kappa: float) -> float:
        return -0.01 if u * v < 0 else 0.0

    own, growing = wp.CustomRule(margin, kappa=0.5), wp.CustomRule(margin, growth=growth, kappa=0.5)
    ranges = {"eta": (0.01, 100), "c": (0.01, 10)}
    return {
        "`solve`, times": (1, 10**4, lambda n: partial(wp.solve, AWP, np.geomspace(1, 1e6, n))),
        "`solve`, jumps of a schedule": (1, 100, rough),
        "`solve`, periods of a schedule": (1, 100, waving),
        "`solve` of `Windowed`, t": (1, 10**4, until(wp.Windowed())),
        "`solve` of `FeedbackWP`, t": (1, 10**4, until(FEEDBACK)),
        "`solve` of `Adapted`, t": (1, 10**4, until(SHARED)),
        "`solve` of `Blind` in batches, t": (1, 10**4, until(wp.Blind(0.01, batch=50), N=100)),
        "`solve` of `optimal_rule`, t": (1, 10**3, until(wp.optimal_rule())),
        "`solve` of a `CustomRule`, t": (1, 10**4, until(own)),
        "The same with a `growth`": (1, 10**4, until(growing)),
        "`tune` of two constants, t": (1, 10**4, lambda n: partial(wp.tune, wp.AWP, n, ranges)),
        "`tune`, groups of inputs": (1, 10, tuning),
        "`tune` of a `CustomRule`, t": (
            1,
            100,
            lambda n: partial(wp.tune, own, n, {"kappa": (0.01, 10)}),
        ),
        "`optimal_error`, times": (
            1,
            10**4,
            lambda n: partial(wp.optimal_error, np.geomspace(1, 1e6, n)),
        ),
        "`Inputs.power_law`, N": (3, 10**6, lambda n: partial(wp.Inputs.power_law, n, 2)),
        "`asymptote`, η/c² of AWP": (1, 10**4, lambda n: partial(wp.asymptote, wp.AWP(n))),
        "`averages`, points": (1, 10**5, lambda n: partial(AWP.averages, overlaps(n))),
        "`quadrature`, points": (1, 100, lambda n: partial(wp.quadrature, AWP, overlaps(n))),
        "`printed.awp`, calls": (
            1,
            10,
            lambda n: lambda: [wp.printed.awp(R, 1, 1, 1) for R in overlaps(n)],
        ),
        "`to_frame`, rows": (1, 10**5, lambda n: wp.solve(AWP, overlaps(n)).to_frame),
    }


def runs() -> Calls:
    def ten_runs(rule: wp.Rule) -> Callable[[int], Job]:
        return lambda n: partial(wp.simulate, rule, 100, n, 10)

    def table(n: int) -> tuple[np.ndarray, np.ndarray]:
        x = np.random.default_rng(0).normal(size=(n, 10))
        return x, np.sign(x[:, 0] - np.median(x[:, 0]) + 1e-12)

    def update(n: int) -> Job:
        method, w = ss.Normalized(0.1), np.ones(n)
        return partial(method.update, w, w, method.init(w))

    valley, method = ss.Rosenbrock(), ss.Normalized(1e-3)
    return {
        "`simulate`, short runs": (1, 10**3, lambda n: partial(wp.simulate, AWP, 1, 10, n)),
        "`simulate`, times": (1, 10**4, lambda n: partial(wp.simulate, AWP, overlaps(n), runs=2)),
        "`simulate` of `Windowed`, N": (3, 10**4, ten_runs(wp.Windowed())),
        "`simulate` of `FeedbackWP`, N": (3, 10**4, ten_runs(FEEDBACK)),
        "`simulate` of `optimal_rule`, N": (3, 10**3, ten_runs(wp.optimal_rule())),
        "`simulate` of `Blind` in batches, N": (3, 10**3, ten_runs(wp.Blind(0.01, batch=50))),
        "`simulate` of `Adapted`, N": (3, 100, ten_runs(SHARED)),
        "`train`, rows": (1, 10**6, lambda n: partial(wp.train, AWP, np.ones(10), *table(n))),
        "`Classifier.fit`, rows": (4, 10**5, lambda n: partial(wp.Classifier().fit, *table(n))),
        "`update`, weights": (1, 10**6, update),
        "`minimize`, runs": (1, 10**3, lambda n: partial(ss.minimize, valley, method, n)),
    }


def sizes() -> Iterator[tuple[str, ...]]:
    """Each line has the time of a call at each of three sizes, and its peak memory at the last."""
    for what, (tiny, large, make) in (theory() | runs()).items():
        cells = []
        for job in map(make, (tiny, large, 10 * large)):
            least = min(seconds(job) for _ in range(3))
            cells.append(f"{float(f'{1000 * least:.2g}'):,g}")
        yield what, f"{large:,}", *cells, f"{peak_memory(job) / 1e6:.1f}"
