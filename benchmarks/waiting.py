"""What a reader waits for: a new process, a command, the build and the tests."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import nbformat
import numpy as np

import wpcore as wp
from benchmarks import baselines
from benchmarks.timing import Job, Row, compare, seconds, timed
from wpbook.sources import ROOT

FIVE_RULES = """
import wpcore as wp
for rule in wp.Hebb(), wp.Perceptron(), wp.AdaTron(), wp.WP(), wp.AWP():
    wp.solve(rule, 10), wp.simulate(rule, 10, N=100)
"""
LIBRARIES = """
import joblib, numba, numpy, scipy.integrate, scipy.optimize, scipy.special
numba.njit(lambda: None)()
"""


def start_up() -> Iterator[Row]:
    ours, plain = (
        partial(subprocess.run, [sys.executable, "-c", x], check=True)
        for x in (FIVE_RULES, LIBRARIES)
    )
    yield compare("A new process with five rules / with the libraries alone", "≤ 1.5×", ours, plain)

    def margin(u: float, v: float, l: float, kappa: float) -> float:
        return np.sign(v) if u * l * np.sign(v) < kappa else 0.0

    kappas = itertools.count(0.5, 0.01)

    def again() -> None:
        rule = wp.CustomRule(margin, kappa=next(kappas))
        rule.averages(0.5)
        wp.simulate(rule, 1, N=100)

    yield timed("A `CustomRule` at new constants: made, averaged and simulated", "≤ 0.05 s", again)


def commands() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(baselines.plain_notebook(), Path(folder, "plain.ipynb"))
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        options = {"cwd": folder, "env": os.environ | path, "capture_output": True, "check": True}

        def command(line: str) -> Job:
            return partial(subprocess.run, line.split(), **options)

        ours = command("wpcore run learning_rate -p N 100 -p t_max 10")
        plain = command("papermill plain.ipynb out.ipynb -k python3")
        yield compare("A tiny `wpcore run` / plain papermill", "≤ 1.2×", ours, plain)
        for line in "wpcore list", "wpcore verify learning_rate":
            yield timed(f"`{line}`", "", command(line), repeats=3)


def clones() -> Iterator[Row]:
    """Each has a new copy of the tracked files, and no cache of uv's, numba's or matplotlib's."""
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    for target, goal in ("book", "≤ 120 s"), ("test", "≤ 200 s"):
        with tempfile.TemporaryDirectory() as folder:
            for name in tracked:
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, Path(folder, name))
            caches = {"UV_CACHE_DIR": f"{folder}/.uv-cache", "MPLCONFIGDIR": f"{folder}/.mpl"}
            options = {"cwd": folder, "env": os.environ | caches, "capture_output": True}
            make = partial(subprocess.run, ["make", target], check=True, **options)
            yield f"Cold `make {target}`, with set-up", goal, f"{seconds(make):.0f} s", ""
            if target == "book":
                with Path(folder, "book/model.md").open("a") as chapter:
                    chapter.write("\nOne more sentence.\n")
                yield "`make book` after a change to prose", "≤ 20 s", f"{seconds(make):.1f} s", ""
                files = (x for x in Path(folder, "_build/html").rglob("*") if x.is_file())
                yield (
                    "The site",
                    "≤ 35 MB",
                    f"{sum(x.stat().st_size for x in files) / 1e6:.0f} MB",
                    "",
                )
