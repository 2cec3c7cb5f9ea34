"""Many runs of one method on one of the report's problems."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import Kernel, jit
from wpcore._runs import Flag, seeded_runs
from wpcore.stepsize.methods import Constants, Method

MAX_STEPS = 10**6  # in one run, which cannot be interrupted
MAX_TOTAL_STEPS = 10**10
MAX_RECORDED = 5 * 10**8  # numbers; 4 GB


@dataclass(frozen=True)
class Plan:
    """How a problem is run and judged."""

    #: ``gradient(rng, w, data, options, n, g)`` writes the noisy gradient of step n into g.
    gradient: Kernel
    #: ``loss(w, data, options, bound)`` may return early, with any value of at least `bound`.
    loss: Kernel
    options: tuple[Any, ...]
    size: int  # the number of weights
    max_steps: int
    test_every: int
    threshold: float
    stop: bool  # whether a run ends at the threshold
    blow_up: float  # a run ends, diverged, at this loss
    relapse: float  # a run that ends above this loss has diverged


class Problem(Protocol):
    def plan(self) -> Plan: ...
    def start(self, rng: Generator) -> tuple[Array, Array]: ...


@dataclass(frozen=True, eq=False)
class Result:
    """The outcome of every run, along the first axis.

    ``steps`` is the number of steps to the threshold, or ``inf`` if it was never reached.
    ``diverged`` follows the problem's definition; a network can reach the threshold and diverge
    later. ``w`` and ``loss`` are the last weights and loss, with ``inf`` after an overflow.

    With ``record=True``, ``curves`` (runs, tests) and ``etas`` (runs, tests, weights) hold the
    loss and the step sizes after the numbers of steps in ``tested_at``. A run that has ended keeps
    its last values.
    """

    steps: Array
    diverged: NDArray[np.bool_]
    w: Array
    loss: Array
    tested_at: NDArray[np.int64] | None = None
    curves: Array | None = None
    etas: Array | None = None


def minimize(
    problem: Problem,
    method: Method,
    runs: int = 200,
    seed: int = 0,
    *,
    record: bool = False,
    n_jobs: int = -1,
) -> Result:
    """Run ``method`` on ``problem`` (:class:`Rosenbrock` or :class:`MLP`), ``runs`` times.

    With one seed, run i meets the same start, data and noise under every method. The runs share
    ``n_jobs`` joblib workers, which does not affect the numbers. One call may make 1e10 steps, and
    record 5e8 numbers.
    """
    plan, runs = problem.plan(), _checks.integer("runs", runs, 1)
    if plan.max_steps > MAX_STEPS:
        raise ValueError(f"max_steps is {plan.max_steps}, and the limit is {MAX_STEPS}")
    if runs * plan.max_steps > MAX_TOTAL_STEPS:
        raise ValueError(f"runs is {runs}, and the limit is {MAX_TOTAL_STEPS // plan.max_steps}")
    tested_at = np.append(np.arange(0, plan.max_steps, plan.test_every), plan.max_steps)
    rows = tested_at.size if record else 0
    if runs * rows * (plan.size + 1) > MAX_RECORDED:
        most = MAX_RECORDED // (rows * (plan.size + 1))
        raise ValueError(f"runs is {runs}, and the limit with record=True is {most}")

    outcomes = seeded_runs(partial(_one_run, problem, plan, method, rows), runs, seed, n_jobs)
    steps, loss, w, history = (np.array(column) for column in zip(*outcomes, strict=True))
    for array in loss, w, history:
        array[np.isnan(array)] = np.inf
    diverged = (loss >= plan.blow_up) | (loss > plan.relapse)
    recorded = (tested_at, history[..., 0], history[..., 1:]) if record else ()
    return Result(steps, diverged, w, loss, *recorded)


def _one_run(
    problem: Problem, plan: Plan, method: Method, rows: int, rng: Generator, stop: Flag
) -> tuple[float, float, Array, Array]:
    w, data = problem.start(rng)
    work, history = np.zeros((4, w.size)), np.empty((rows, w.size + 1))
    work[0] = method.eta0
    limits = plan.max_steps, plan.test_every, plan.threshold, plan.stop, plan.blow_up
    steps, loss, filled = _train(
        plan.gradient,
        plan.loss,
        plan.options,
        *method.kernel(),
        rng,
        data,
        w,
        work,
        history,
        limits,
    )
    if rows:
        history[filled:] = history[filled - 1]
    return steps, loss, w, history


@jit
def _train(
    gradient: Kernel,
    loss_of: Kernel,
    options: tuple[Any, ...],
    step: Kernel,
    constants: Constants,
    rng: Generator,
    data: Array,
    w: Array,
    work: Array,
    history: Array,
    limits: tuple[int, int, float, bool, float],
) -> tuple[float, float, int]:
    max_steps, test_every, threshold, stop, blow_up = limits
    eta, memory, v, g = work[0], work[1], work[2], work[3]
    recording, steps, n, tests = history.size > 0, math.inf, 0, 0
    while True:
        exact = recording or n == max_steps
        if exact or steps == math.inf:  # past the threshold, only the last loss matters
            loss = loss_of(w, data, options, math.inf if exact else threshold)
            if recording:
                history[tests, 0] = loss
                for i in range(w.size):
                    history[tests, i + 1] = eta[i]
            tests += 1
            if loss < threshold:
                steps = min(steps, n)
            if n == max_steps or (stop and loss < threshold) or not loss < blow_up:
                return steps, loss, tests
        for _ in range(min(test_every, max_steps - n)):
            gradient(rng, w, data, options, n, g)
            step(w, g, eta, memory, v, n, constants)
            n += 1
