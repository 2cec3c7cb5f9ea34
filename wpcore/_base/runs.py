"""Independent seeded runs in parallel."""

from collections.abc import Callable
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import ThreadingBackend, get_active_backend
from numpy.random import SFC64, Generator, SeedSequence
from numpy.typing import NDArray

from wpcore._base import checks, progress
from wpcore._base.checks import Array

Flag = NDArray[np.bool_]
Run = Callable[[Generator, Flag], Array]

MAX_RUNS = 10**7
IN_FLIGHT = 2**24  # numbers that the workers may hand back at once


def check_runs(runs: Any) -> int:
    runs = checks.integer("runs", runs)
    if runs > MAX_RUNS:
        raise ValueError(f"runs is {runs}, and the limit is {MAX_RUNS}")
    return runs


def workers(n_jobs: int | None, compiled: bool, brief: bool = False) -> int:
    """Compiled runs take every core, unless `n_jobs` or joblib's configuration says otherwise.

    A `brief` job takes no threads: joblib looks for their results only every 10 ms.
    """
    backend, _ = get_active_backend(prefer="threads" if compiled else None)
    if n_jobs is None:
        alone = not compiled or (brief and isinstance(backend, ThreadingBackend))
        n_jobs = get_active_backend()[1] or (1 if alone else -1)
    accepted = "None or a whole number other than 0"
    n_jobs = int(checks.number("n_jobs", n_jobs, lambda n: n != 0 and n.is_integer(), accepted))
    return max(1, backend.effective_n_jobs(n_jobs))


def seeded_runs(
    run: Run, runs: int, size: int, seed: int, n_jobs: int | None, compiled: bool = True
) -> Array:
    """A row of `size` numbers from each ``run(rng, stop)``. Run i gets stream i of `seed`.

    Compiled runs go to threads. Those cannot be interrupted, so a long run must look at ``stop[0]``
    now and then, and give up when it is set. Plain Python gains nothing from threads: it runs here,
    or in processes if workers are asked for.
    """
    count, at_once = workers(n_jobs, compiled), IN_FLIGHT // size
    each = max(1, min(runs, at_once) // (8 * count))  # a short run costs less than a task
    batches = [range(runs)[i : i + each] for i in range(0, runs, each)]
    at_once = max(count, at_once // each)
    rows, stop = np.empty((runs, size)), np.zeros(1, dtype=np.bool_)
    parallel = Parallel(count if runs > 1 else 1, prefer="threads" if compiled else None)
    try:
        with progress.divided(runs):
            for some in (batches[i : i + at_once] for i in range(0, len(batches), at_once)):
                done = parallel(delayed(_batch)(run, seed, batch, size, stop) for batch in some)
                np.concatenate(done, out=rows[some[0].start : some[-1].stop])
    finally:
        stop[0] = True
    return rows


def stream(seed: int, i: int) -> Generator:
    return Generator(SFC64(SeedSequence(seed, spawn_key=(i,))))


def _batch(run: Run, seed: int, indices: range, size: int, stop: Flag) -> Array:
    rows = np.empty((len(indices), size))
    for row, i in zip(rows, indices, strict=True):
        if not stop[0]:
            row[:] = run(stream(seed, i), stop)
    return rows
