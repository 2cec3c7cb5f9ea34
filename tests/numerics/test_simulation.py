"""The two simulators against each other, against plain NumPy and against the theory."""

import _thread
import gc
import multiprocessing
import subprocess
import sys
import threading
import tracemalloc
import warnings

import joblib
import numpy as np
import pytest
from distributed import Client
from scipy import stats

import wpcore as wp
from tests.literal import assert_same_law, by_hand, experiment
from tests.rules import five_rules
from wpcore import stepsize as ss
from wpcore._base.runs import seeded_runs
from wpcore.numerics.simulation import skipping

NAMES = list(five_rules())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("N", "c"), [(3, 1.0), (3, 0.03), (12, 0.3)])
def test_reduced_and_vector_agree_in_distribution(name, N, c):
    rule, t = five_rules(eta=c, c=c)[name], [0, 1, 20]  # a small c makes WP skip, even at N = 3
    reduced = wp.simulate(rule, t, N, runs=6000, seed=1, n_jobs=1)
    vector = wp.simulate(rule, t, N, runs=6000, seed=2, method="vector", n_jobs=1)
    for i in range(3):
        assert_same_law(reduced.eps_g[:, i], vector.eps_g[:, i])
        assert_same_law(reduced.l[:, i], vector.l[:, i])


@pytest.mark.parametrize("name", NAMES)
def test_reduced_agrees_with_plain_numpy_at_n_3(name):
    eps_g, l = experiment(
        lambda J, x, v, t: by_hand(name, J, x, np.sign(v), 1.5, 0.7), 3, 15, 20_000
    )
    runs = wp.simulate(five_rules(1.5, 0.7)[name], 5, N=3, runs=20_000, n_jobs=1)
    assert_same_law(runs.eps_g[:, 0], eps_g)
    assert_same_law(runs.l[:, 0], l)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("method", "N", "t"), [("reduced", 10_000, [1, 100]), ("vector", 500, [1, 10])]
)
def test_large_n_agrees_with_theory(name, method, N, t):
    rule = five_rules(1.3, 0.8)[name]
    runs, theory = wp.simulate(rule, t, N, runs=30, method=method), wp.solve(rule, t)
    for of in "eps_g", "R", "l":
        sample = getattr(runs, of)
        assert np.all(abs(sample.mean(0) - getattr(theory, of)) < 4.5 * stats.sem(sample))


@pytest.mark.parametrize("method", ["reduced", "vector"])
def test_a_run_depends_only_on_the_seed_and_its_number(method):
    def errors(**options):
        return wp.simulate(wp.AWP(), [1, 5], N=50, method=method, **options).eps_g

    one_core = errors(runs=40, seed=3, n_jobs=1)
    assert np.array_equal(one_core, errors(runs=40, seed=3, n_jobs=3))
    assert np.array_equal(one_core[:7], errors(runs=7, seed=3))
    assert not np.isin(errors(runs=40, seed=4), one_core).any()


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_numbers():
    mine = wp.CustomRule(lambda u, v, l, eta: eta * np.sign(v), lambda l: [l], eta=lambda t: 1 + t)
    rules, teacher = (wp.AWP(), mine), wp.Teacher(flip=0.1)

    def compute():
        errors = [
            wp.simulate(rule, [1, 10], N=100, runs=6, teacher=teacher).eps_g for rule in rules
        ]
        return [*errors, ss.minimize(ss.MLP(stop=True), ss.Normalized(1e-3), runs=6).w]

    here = compute()
    with Client(n_workers=2, dashboard_address=None) as client:
        with joblib.parallel_config(backend="dask"):
            there = compute()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    for a, b in zip(here, there, strict=True):
        np.testing.assert_array_equal(a, b)


def test_times_are_whole_numbers_of_examples():
    runs = wp.simulate(wp.Hebb(), [0, 0.04, 0.26], N=1e1, runs=2)
    assert runs.t.tolist() == [0, 0, 0.3] and runs.l.shape == (2, 3)
    assert np.array_equal(runs.l[:, 0], runs.l[:, 1])


def test_memory_does_not_grow_with_n():
    wp.simulate(wp.AWP(), 1, runs=1)
    tracemalloc.start()
    runs = wp.simulate(wp.AWP(), 1e-6, N=10**11, runs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6 and abs(runs.eps_g[0, 0] - 0.5) < 1e-4


def test_the_work_limit_counts_only_what_is_drawn():
    for rule in wp.Hebb(), wp.WP(), wp.Perceptron():
        with pytest.raises(ValueError, match="limit is 1e\\+11"):
            wp.simulate(rule, 1e12)
    with pytest.raises(ValueError, match="limit is 1e\\+11"):
        wp.simulate(wp.AWP(), 1e3, method="vector")
    scaled = 1e12 * wp.simulate(wp.AWP(), 1e12).eps_g
    assert abs(scaled.mean() - 1.585116) < 4.5 * stats.sem(scaled[:, 0])


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupt_stops_the_compiled_loops(n_jobs):
    wp.simulate(wp.Hebb(), 1, runs=1)
    before = set(threading.enumerate())
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        wp.simulate(wp.Hebb(), 5e6, runs=2, n_jobs=n_jobs)  # would take minutes
    for thread in set(threading.enumerate()) - before:
        thread.join(timeout=30)
        assert not thread.is_alive()


@pytest.mark.parametrize("N", [3, 4, 5, 6, 30, 10_000])
def test_our_chi_squared_is_numpys(N):
    ours, numpys = np.random.default_rng(0), np.random.default_rng(0)
    drawn = [skipping.other_directions(ours, float(N)) for _ in range(20_000)]
    np.testing.assert_allclose(drawn, numpys.chisquare(N - 2, 20_000), rtol=1e-10)


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("N is 1000000000, and", lambda: wp.simulate(wp.Hebb(), [0], N=1e9, method="vector")),
        ("points to record", lambda: wp.simulate(wp.Hebb(), np.zeros(10**6), runs=1e4)),
        ("runs is", lambda: wp.simulate(wp.Hebb(), 0, runs=2e7)),
        ("runs is", lambda: ss.minimize(ss.Rosenbrock(max_steps=1), ss.Fixed(1), 1e9)),
        ("runs is", lambda: ss.minimize(ss.MLP(max_steps=1), ss.Fixed(1), 1e7)),
    ],
)
def test_what_would_not_fit_in_memory_is_refused(words, call):
    with pytest.raises(ValueError, match=f"{words}.* the limit"):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: wp.simulate(wp.Hebb(), [1, 2], 5, 300),
        lambda: wp.simulate(wp.AWP(lambda t: 1 + t), [1, 2], 5, 300, teacher=wp.Teacher(0.1)),
        lambda: wp.simulate(wp.AWP(), [1, 2], 5, 300, method="vector"),
        lambda: ss.minimize(ss.Rosenbrock(max_steps=5), ss.Fixed(1e-4), 300),
        lambda: ss.minimize(ss.MLP(5, max_steps=5), ss.Fixed(1e-4), 300),
        lambda: wp.simulate(wp.Adapted(wp.AWP(), ss.Normalized(1)), [1, 2], 5, 300),
    ],
)
def test_no_runs_generator_outlives_it(call):
    gc.freeze()  # from here on the collector sees only new objects
    call()
    gc.collect()
    alive = sum(type(x) is np.random.SeedSequence for x in gc.get_objects())
    gc.unfreeze()
    assert alive < 10


@pytest.mark.slow
def test_memory_stays_flat_over_many_runs():
    def held():
        ss.minimize(ss.Rosenbrock(max_steps=5), ss.Fixed(1e-4), 2000)
        wp.simulate(wp.AWP(), 1, 5, 2000)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held()
    tracemalloc.start()
    first, *_, last = (held() for _ in range(3))
    tracemalloc.stop()
    assert last - first < 8000 * 10  # ten bytes a run


def threads_used(**options):
    seen = set()

    def run(rng, stop):
        seen.add(threading.get_ident())
        return 0

    seeded_runs(run, 40, 1, 0, **{"n_jobs": None} | options)
    return seen


def test_joblibs_configuration_is_obeyed():
    with joblib.parallel_config(n_jobs=1):
        assert threads_used() == {threading.get_ident()}
        assert threading.get_ident() not in threads_used(n_jobs=2)
    with joblib.parallel_config(n_jobs=2):
        assert threading.get_ident() not in threads_used()
    assert (threads_used() == {threading.get_ident()}) == (joblib.cpu_count() == 1)


def test_a_brief_simulation_takes_no_threads_unless_it_is_told_to(monkeypatch):
    def threads(t, **options):
        seen = set()
        monkeypatch.setattr(
            "wpcore._base.progress.advance", lambda _: seen.add(threading.get_ident())
        )
        wp.simulate(wp.Hebb(), t, N=100, runs=4, **options)
        return seen - {threading.get_ident()}

    assert not threads(1)
    assert threads(1, n_jobs=2)
    assert bool(threads(1000)) == (joblib.cpu_count() > 1)


def test_inside_a_pool_of_processes_there_is_no_warning():
    strict = {"initializer": warnings.simplefilter, "initargs": ("error", UserWarning)}
    with multiprocessing.get_context("spawn").Pool(1, **strict) as pool:
        there = pool.apply(wp.simulate, (wp.Hebb(), 1, 10))
    assert np.array_equal(there.eps_g, wp.simulate(wp.Hebb(), 1, 10).eps_g)


def test_the_last_digit_does_not_depend_on_what_was_compiled_before():
    code = "import wpcore as wp; {}; print(wp.simulate(wp.AWP(), 10, 100, 200).eps_g.tolist())"
    outputs = {
        subprocess.check_output([sys.executable, "-c", code.format(first)])
        for first in ("pass", "wp.WP(lambda t: 4 / (1 + t) ** 2)")
    }
    assert len(outputs) == 1


def test_the_limit_on_decay_is_true():
    """The perceptron idles while it is right, and its weights decay all that time."""
    with pytest.raises(ValueError, match="limit is 2000 at N = 2000"):
        wp.simulate(wp.Perceptron(), 2, 2000, decay=1e5)
    for rule, most in (wp.Perceptron(), 1), (wp.AWP(), 1), (wp.WP(), 100), (wp.Hebb(), 100):
        errors = wp.simulate(rule, 2, 2000, decay=most * 2000).eps_g
        assert abs(errors.mean() - 0.5) < 0.03
