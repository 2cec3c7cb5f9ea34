"""Independent seeded runs in parallel."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.random import SFC64, Generator, SeedSequence
from numpy.typing import NDArray

from wpcore import _checks

T = TypeVar("T")
Flag = NDArray[np.bool_]


def seeded_runs(run: Callable[[Generator, Flag], T], runs: int, seed: int, n_jobs: int) -> list[T]:
    """Call ``run(rng, stop)`` once for each run. Run i gets stream i of `seed`, on any worker.

    Threads cannot be interrupted, so a long run must look at ``stop[0]`` now and then and give
    up when it is set.
    """
    runs = _checks.integer("runs", runs, 1)
    seed = _checks.integer("seed", seed, 0)
    stop = np.zeros(1, dtype=np.bool_)
    size = max(1, runs // (8 * effective_n_jobs(n_jobs)))  # a short run costs less than a task
    try:
        batches = Parallel(n_jobs=n_jobs if runs > 1 else 1, prefer="threads")(
            delayed(_batch)(run, seed, range(runs)[i : i + size], stop)
            for i in range(0, runs, size)
        )
    finally:
        stop[0] = True
    return [result for batch in batches for result in batch]


def _batch(run: Callable[[Generator, Flag], T], seed: int, indices: range, stop: Flag) -> list[T]:
    streams = (SeedSequence(seed, spawn_key=(i,)) for i in indices if not stop[0])
    return [run(Generator(SFC64(stream)), stop) for stream in streams]
