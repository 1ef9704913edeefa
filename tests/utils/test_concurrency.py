"""Threads, forks, interrupts and clusters."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import hypergraph_ssl as hs
from hypergraph_ssl._utils import threads
from hypergraph_ssl.learning.methods import Clique

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def problem(n=40_000, columns=8):
    rng = np.random.default_rng(0)
    H = hs.Hypergraph(rng.integers(0, n, (n, 4)), nodes=range(n))
    return hs.CliqueEnergy(H), pd.DataFrame(rng.random((n // 10, columns)))


def solve(*_):
    return hs.minimize(*problem()).values


def test_thread_counts_and_concurrent_callers_agree(monkeypatch):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(solve, range(3)))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert threads.count() == 1
    alone = solve()
    for values in results:
        np.testing.assert_allclose(values, alone, atol=1e-7)


@posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_solve():
    expected = solve()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(solve).get(120), expected)


@posix
def test_ctrl_c_stops_a_solve():
    script = """
import signal, numpy as np, hypergraph_ssl as hs
signal.signal(signal.SIGINT, signal.default_int_handler)
energy = hs.CliqueEnergy(hs.Hypergraph(np.random.default_rng(0).integers(0, 9**5, (9**5, 4))))
solve = hs.Minimizer(energy ** 100 * 1e-100 + energy)
print(flush=True)
solve({0: np.arange(256), 1: 0 * np.arange(256)})
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert "KeyboardInterrupt" in errors
    assert "quadratic.py" in errors


def test_workers_do_not_oversubscribe():
    counts = joblib.Parallel(2)(joblib.delayed(threads.count)() for _ in range(2))
    assert max(counts) <= max(1, os.cpu_count() // 2) or "OMP_NUM_THREADS" in os.environ


def test_columns_spread_over_processes():
    energy, fixed = problem(600, columns=40)
    expected = hs.minimize(energy, fixed).values
    np.testing.assert_allclose(hs.minimize(energy, fixed, n_jobs=-1).values, expected, atol=1e-7)


class Watched(Clique):
    """Leaves a file for each set-up; with ``kill``, the first worker to score a draw dies."""

    def __init__(self, folder, kill=False):
        vars(self).update(folder=folder, kill=kill)

    def prepare(self, data, solves=1):
        with (self.folder / f"set-up {os.getpid()}").open("a") as log:
            log.write("x")
        scorer = super().prepare(data, solves)

        def score(known):
            scores = scorer(known)
            if self.kill and not (self.folder / "died").exists():
                (self.folder / "died").touch()
                os._exit(1)
            return scores

        return score


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        yield client


def test_columns_on_a_dask_cluster(client):
    energy, fixed = problem(600, columns=40)
    expected = hs.minimize(energy, fixed).values
    with (
        joblib.parallel_config("dask"),
        pytest.importorskip("distributed").get_task_stream() as tasks,
    ):
        np.testing.assert_allclose(hs.minimize(energy, fixed).values, expected, atol=1e-7)
    assert len(tasks.data) == 2


@pytest.mark.parametrize("kill", [False, True])
def test_evaluate_on_a_dask_cluster(client, tmp_path, kill):
    H, classes = hs.analysis.planted_partition(300, 400, n_classes=3, random_state=0)
    expected = hs.evaluate(H, classes, methods="clique", trials=6)
    with joblib.parallel_config("dask"):
        found = hs.evaluate(H, classes, methods=Watched(tmp_path, kill), trials=6, n_jobs=2)
    pd.testing.assert_frame_equal(found.drop(columns="seconds"), expected.drop(columns="seconds"))
    assert (tmp_path / "died").exists() == kill
    set_ups = sum(len(log.read_text()) for log in tmp_path.glob("set-up *"))
    assert set_ups > 2 if kill else set_ups == 2
    assert not (tmp_path / f"set-up {os.getpid()}").exists()


def test_threadpool_limits_are_honoured():
    before = threads.count()
    with threadpool_limits(1):
        assert threads.count() == 1
    assert threads.count() == before


def test_a_cpu_quota_is_honoured():
    """joblib reads a container's quota, and this variable in the same place."""
    script = "from hypergraph_ssl._utils import threads; print(threads.count())"
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).strip() == b"1"


def test_overlapping_searches_leave_blas_as_it_was():
    count = threads.count()
    before = threadpool_info()
    first, second = threads.one_blas_thread(), threads.one_blas_thread()
    first.__enter__()
    second.__enter__()
    assert threads.count() == count
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert threadpool_info() == before
