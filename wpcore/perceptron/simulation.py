"""Many runs of a finite-N simulation."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from wpcore import _checks
from wpcore._checks import Array
from wpcore._runs import Flag, seeded_runs
from wpcore.perceptron import regions
from wpcore.perceptron.dynamics import Curve, solve
from wpcore.perceptron.reduced import Chain
from wpcore.perceptron.rules import Rule
from wpcore.perceptron.vector import Vectors

MAX_DRAWS = 1e11  # between ten minutes and two hours on one core, depending on the rule
MAX_EXAMPLES = 1e18  # examples are counted in 64-bit integers
METHODS: dict[str, Callable[..., "Run"]] = {"reduced": Chain, "vector": Vectors}


class Run(Protocol):
    def advance(self, left: int) -> int: ...
    def position(self) -> tuple[float, float]: ...


def simulate(
    rule: Rule,
    t: ArrayLike,
    N: int = 10_000,
    runs: int = 10,
    seed: int = 0,
    method: str = "reduced",
    *,
    n_jobs: int = -1,
    max_draws: float = MAX_DRAWS,
) -> Curve:
    """Train ``runs`` independent students of dimension ``N``, and record them at the times ``t``.

    Time is t = m / N after m examples. Each time is rounded to a whole number of examples, and
    the result's ``t`` holds the rounded times. ``eps_g`` is the exact error of each student.

    ``method="vector"`` works on N-dimensional vectors, as the paper does. ``"reduced"`` has the
    same distribution, at a cost per example that does not grow with N.

    The runs share ``n_jobs`` joblib workers (-1 means all cores), which does not affect the
    numbers. A call that would draw more than ``max_draws`` examples (for ``"vector"``, input
    components) is refused; examples that are skipped do not count.
    """
    t, N = _checks.times(t), _checks.integer("N", N, 3)
    _checks.choice("method", method, METHODS)
    check_work(rule, t[-1], N, _checks.integer("runs", runs, 1), method, max_draws)
    return record(partial(METHODS[method], rule, N), t, N, runs, seed, n_jobs)


def check_work(
    rule: Rule,
    t_max: float,
    N: int,
    runs: int,
    method: str = "reduced",
    max_draws: float = MAX_DRAWS,
) -> None:
    """Refuse a simulation that would take too long. The theory predicts how much is skipped."""
    if N * t_max > MAX_EXAMPLES:
        raise ValueError(f"N * t is {N * t_max:.3g} examples, and the limit is {MAX_EXAMPLES:g}")
    draws = runs * N * (t_max * N + 1 if method == "vector" else t_max)
    if draws > max_draws and method == "reduced" and rule.region != regions.EVERYWHERE:
        theory = solve(rule, np.geomspace(1e-9 * min(t_max, 1), t_max, 300))
        angle, c = np.pi * theory.eps_g, rule.constants[1]
        chance = np.vectorize(rule.region.chance.py_func)  # type: ignore[attr-defined]
        draws = runs * N * np.trapezoid(chance(theory.R, np.sin(angle), theory.l, c, N), theory.t)
    if not draws <= max_draws:
        raise ValueError(
            f"{type(rule).__name__} to t = {t_max:g} with N = {N} and runs = {runs} needs about "
            f"{draws:.1e} draws, and the limit is {max_draws:g}: lower the last time, N or runs"
        )


def record(
    start: Callable[[Generator], Run], t: Array, N: int, runs: int, seed: int, n_jobs: int = -1
) -> Curve:
    """Start the runs, and note the position of each at the times `t`."""
    m = np.rint(N * t).astype(np.int64)
    gaps = np.diff(m, prepend=0).tolist()
    positions = np.array(seeded_runs(partial(_one_run, start, gaps), runs, seed, n_jobs))
    p, q = positions[..., 0], positions[..., 1]
    l = np.hypot(p, q)
    return Curve(m / N, np.arctan2(q, p) / np.pi, p / l, l)


def _one_run(
    start: Callable[[Generator], Run], gaps: list[int], rng: Generator, stop: Flag
) -> Array:
    run, positions = start(rng), np.empty((len(gaps), 2))
    for i, left in enumerate(gaps):
        while left and not stop[0]:
            left = run.advance(left)
        positions[i] = run.position()
        if not np.isfinite(positions[i]).all():
            raise ValueError("the weights are no longer finite: f overflowed or returned NaN")
    return positions
