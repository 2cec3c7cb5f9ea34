"""Many runs of a finite-N simulation."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from wpcore._base import checks, progress
from wpcore._base.checks import Array
from wpcore._base.runs import Flag, check_runs, seeded_runs, workers
from wpcore.model.inputs import EQUAL, Inputs
from wpcore.model.rule import Region, Rule
from wpcore.model.teacher import IDEAL, Teacher
from wpcore.numerics.curve import Curve
from wpcore.numerics.setting import Setting
from wpcore.numerics.simulation import skipping
from wpcore.numerics.simulation.ensemble import Ensemble
from wpcore.numerics.simulation.groups import fitting_chain
from wpcore.numerics.simulation.vectors import Vectors
from wpcore.numerics.theory.equations import SHORTEST
from wpcore.numerics.theory.solver import for_theory, order_parameters

MAX_DRAWS = 1e11  # between ten minutes and two hours on one core, depending on the rule
FEW_DRAWS = 1e5  # a few milliseconds
MAX_EXAMPLES = 1e18  # examples are counted in 64-bit integers
MAX_VECTOR_N = 10**7  # 320 MB for each worker
MAX_AT_ONCE = 10**8  # draws for one example, which Ctrl-C cannot interrupt
#: The decay for one example. A rule that learns only from its errors may idle for dozens of them.
MAX_DECAY, MAX_IDLE_DECAY = 100, 1
MAX_RECORDED = 5 * 10**7  # runs times the number of times; 2 GB


class Student(Protocol):
    def advance(self, seen: int, left: int) -> int: ...
    def position(self) -> tuple[float, float]: ...


Start = Callable[[Ensemble, Generator], Student]
METHODS: dict[str, Start] = {"reduced": fitting_chain, "vector": Vectors}


def simulate(
    rule: Rule,
    t: ArrayLike,
    N: float = 10_000,
    runs: int = 10,
    seed: int = 0,
    method: str = "reduced",
    *,
    teacher: Teacher = IDEAL,
    inputs: Inputs = EQUAL,
    decay: float = 0.0,
    l0: float | None = None,
    R0: float | None = None,
    n_jobs: int | None = None,
    max_draws: float = MAX_DRAWS,
) -> Curve:
    """Train ``runs`` independent students of dimension ``N``, and record them at the times ``t``.

    Time is t = m / N after m examples. Each time is rounded to a whole number of examples, and
    the result's ``t`` holds the rounded times. ``eps_g`` is the exact error of each student.

    ``method="vector"`` works on N-dimensional vectors, as Miyoshi et al. do. ``"reduced"`` has the
    same distribution, at a cost per example that grows with the groups of ``inputs``, and not
    with N.

    ``decay`` is as in :func:`solve`, and may be up to 100 N, or N for a rule that learns only from
    its errors. A student starts from standard normal weights.
    ``l0`` and ``R0`` each fix one of its length and its overlap exactly.

    Run i draws from stream i of ``seed``. Calls with one seed therefore share their random numbers,
    and their results are correlated: give each call its own seed before you pool them.

    The runs share ``n_jobs`` joblib workers, which does not affect the numbers. The default is
    what ``joblib.parallel_config`` sets, or else all cores, if there is work enough for them.

    A call that would draw more than ``max_draws`` examples is refused. An example counts once for
    each group of inputs and each random direction, or once for each component if the runs are on
    vectors. Skipped examples do not count, unless the rule has a schedule or is :class:`Adapted`.
    A reduced run counts a whole batch with one direction as three examples.
    The fixed limits are 1e7 runs, 5e7 recorded points (runs × times), and on vectors N = 1e7 and
    1e8 draws for an example.
    """
    N, seed = checks.integer("N", N, 3), checks.integer("seed", seed, 0)
    method = checks.one_of(*METHODS)("method", method)
    given: Any = {"inputs": inputs, "decay": decay, "N": N, "seed": seed, "l0": l0, "R0": R0}
    setting = Setting(rule=rule, teacher=teacher, method=method, **given).validated()
    shares = setting.inputs.sizes(N) / N
    if not np.allclose(shares, setting.inputs.groups.share, rtol=1e-6, atol=0):
        setting = setting.but(inputs=replace(setting.inputs, shares=shares))
    ensemble, t, runs = Ensemble(setting), checks.times(t), check_runs(runs)
    draws = _checked_draws(ensemble, t, runs, max_draws)
    n_jobs = workers(n_jobs, compiled=True, brief=draws < FEW_DRAWS)

    m = np.rint(N * t).astype(np.int64)
    run = partial(_one_run, (setting.step.runs or METHODS)[method], ensemble, m.tolist())
    size = 2 * t.size + N * setting.step.has_rates
    found = seeded_runs(run, runs, size, seed, n_jobs)
    p, q, rates = np.split(found, [t.size, 2 * t.size], axis=1)
    eps_g, l = np.arctan2(q, p) / np.pi, np.hypot(p, q)
    return Curve(m / N, eps_g, p / l, l, rates if rates.size else None, **vars(setting))


def _checked_draws(ensemble: Ensemble, t: Array, runs: int, max_draws: float) -> float:
    """The work. Refuses at once what would take too long, not fit, or meet a bad schedule."""
    N, t_max, on_vectors = ensemble.N, t[-1], ensemble.has_vectors
    if max_draws != math.inf:
        checks.number("max_draws", max_draws, lambda x: x >= 0, "a number of draws, or math.inf")
    if (examples := N * t_max) > MAX_EXAMPLES:
        raise ValueError(f"N * t is {examples:.3g} examples, and the limit is {MAX_EXAMPLES:g}")
    if on_vectors and N > MAX_VECTOR_N:
        raise ValueError(f"N is {N}, and the limit for runs on vectors is {MAX_VECTOR_N}")
    if ensemble.cost > MAX_AT_ONCE:
        raise ValueError(
            f"N and directions make {ensemble.cost:.1e} draws for one example, and the limit is "
            f"{MAX_AT_ONCE:.0e}: use method='reduced'"
        )
    rule = ensemble.rule
    most = MAX_IDLE_DECAY if rule.region(rule.at(0.0)).errors else MAX_DECAY
    if ensemble.env.decay > most:
        raise ValueError(
            f"decay is {ensemble.setting.decay:g}, and the limit is {most * N:g} at N = {N}"
        )
    has_rates = ensemble.setting.step.has_rates
    if (points := runs * (t.size + N * has_rates)) > MAX_RECORDED:
        raise ValueError(
            f"{runs} runs at {t.size} times and N = {N} are {points:.1e} points to record, and "
            f"the limit is {MAX_RECORDED:.0e}"
        )
    for schedule in ensemble.rule.schedules:
        spread = np.expm1(np.linspace(0, np.log1p(t_max), 1000, endpoint=False))
        schedule(np.append(spread, np.rint(N * t) / N))

    draws = runs * ensemble.cost * (examples + on_vectors)
    if draws > max_draws and not on_vectors and not ensemble.scheduled:
        draws *= _share_drawn(ensemble, t_max)
    if not draws <= max_draws:
        raise ValueError(
            f"{ensemble.rule.name} to t = {t_max:g} with N = {N} and runs = {runs} needs about "
            f"{draws:.1e} draws, and the limit is {max_draws:g}: lower the last time, N or runs"
            + ". An adapted rate has no simulator whose cost is free of N"
            * has_rates
        )
    return draws


def _share_drawn(ensemble: Ensemble, t_max: float) -> float:
    """The share of the examples that are not skipped, as the theory predicts it."""
    _, region = ensemble.first
    if region == Region():
        return 1.0
    env, t = ensemble.env, np.geomspace(1e-9 * min(t_max, 1), t_max, 300)
    (R, s, l, scale), _ = order_parameters(for_theory(ensemble.setting), t)
    states = map(skipping.ChainState, l * scale.u / env.width, R, s)
    chance = [skipping.cover(region, env, state, skipping.UNSET).chance for state in states]
    return float(np.trapezoid(chance, t) / t_max)


def _one_run(
    start: Start, ensemble: Ensemble, stops: list[int], rng: Generator, stop: Flag
) -> Array:
    """The student along the teacher at each stop, then across it, and then any last rates."""
    run, seen, positions = start(ensemble, rng), 0, np.empty((2, len(stops)))
    for i, m in enumerate(stops):
        while seen < m and not stop[0]:
            seen += (count := run.advance(seen, m - seen))
            progress.advance(count / stops[-1])
        positions[:, i] = p, q = run.position()
        if not math.isfinite(p + q):
            raise ValueError(
                "the weights are no longer finite: f overflowed or returned NaN, or a growth or a "
                "decay took their length beyond double precision"
            )
        if math.hypot(p, q) < SHORTEST:
            raise ValueError(f"the weights have decayed to nothing: l < {SHORTEST}")
    return np.append(positions, getattr(run, "rates", ()))
