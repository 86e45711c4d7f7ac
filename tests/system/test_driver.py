"""Threads, interrupts, forks, progress and memory."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from threadpoolctl import threadpool_limits

import genkern as gk
from genkern._runtime import config
from genkern._runtime.native import core
from support import run_python

JS = gk.divergence.JensenShannon()
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or forks")
threaded = pytest.mark.skipif(not core.openmp, reason="built without OpenMP")


def threads_started(call, **environment):
    """OpenMP keeps its threads, so they can be counted afterwards."""
    code = f"""
        import os, numpy as np, genkern as gk, threadpoolctl
        X, js = np.ones((2000, 64)), gk.divergence.JensenShannon()
        before = len(os.listdir("/proc/self/task"))
        {call}
        print(len(os.listdir("/proc/self/task")) - before)
    """
    return int(run_python(code, **environment))


@linux_only
@threaded
def test_one_row_uses_threads():
    assert threads_started("with gk.config_context(n_threads=2): js(X[:1], X)") == 1


@linux_only
@pytest.mark.slow
def test_thread_limits_are_obeyed():
    assert threads_started("js(X)", OMP_NUM_THREADS="1") == 0
    assert threads_started("with threadpoolctl.threadpool_limits(1): js(X)") == 0
    # joblib reads this cap in the same call as a container's CPU quota.
    assert threads_started("js(X)", LOKY_MAX_CPU_COUNT="1") == 0


@threaded
def test_settings_nest_and_are_read_on_every_call():
    default = config.thread_count()
    with threadpool_limits(1):
        assert config.thread_count() == 1
        with gk.config_context(n_threads=3), gk.config_context(progress=True):
            assert config.thread_count() == 3
    assert config.thread_count() == default
    assert not config.shows_progress()


@pytest.mark.parametrize("n_threads", [0, -2, 1.5, 10**6])
def test_bad_thread_counts(n_threads):
    with (
        pytest.raises((ValueError, TypeError), match="n_threads"),
        gk.config_context(n_threads=n_threads),
    ):
        pass


@linux_only
def test_a_forked_child_computes_the_same_matrix():
    code = """
        import os, signal, numpy as np, genkern as gk
        X, js = np.random.default_rng(0).random((400, 64)), gk.divergence.JensenShannon()
        with gk.config_context(n_threads=2):
            before = js(X)
            if (child := os.fork()) == 0:
                signal.alarm(60)
                os._exit(0 if np.array_equal(js(X), before) else 1)
            print(os.waitpid(child, 0)[1], np.array_equal(js(X), before))
    """
    assert run_python(code) == "0 True"


@linux_only
@pytest.mark.parametrize(
    "arguments",
    [
        "rng.random((4000, 4000)), None",
        "sparse.csr_array(rng.random((5000, 1000))), None",
        "rng.random((1, 1_000_000)), rng.random((1, 1_000_000))",
    ],
    ids=["dense", "sparse", "one slow pair"],
)
def test_interrupt(arguments):
    code = f"""
        import os, signal, threading, time, numpy as np, genkern as gk
        from scipy import sparse
        rng = np.random.default_rng(0)
        X, Y = {arguments}
        kernel = gk.JensenTsallisKernel(1.5)
        if X.shape[0] == 1:
            X, Y = np.tile(X.astype("f4"), 50), np.tile(Y.astype("f4"), 50)
            kernel = kernel + kernel + kernel + kernel + kernel
        sent = []
        threading.Timer(0.7, lambda: (sent.append(time.time()), os.kill(os.getpid(), 2))).start()
        try:
            kernel(X, Y)
        except KeyboardInterrupt:
            print(time.time() - sent[0] < 1, gk.divergence.TotalVariation()([[1, 0]], [[0, 1]]))
    """
    assert run_python(code) == "True [[2.]]"


def test_the_gil_is_released(rng):
    X, out = rng.random((1500, 512)), np.full((1500, 1500), np.nan)
    worker = threading.Thread(target=JS, args=(X,), kwargs={"out": out})
    worker.start()
    seen_half_done = False
    while worker.is_alive() and not seen_half_done:
        seen_half_done = not np.isnan(out[0, 0]) and np.isnan(out[-1, -1])
    worker.join()
    assert seen_half_done


def test_calls_from_several_threads(rng):
    inputs = [rng.random((200, 40)) for _ in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(JS, inputs)), [JS(X) for X in inputs])


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_progress_counts_every_entry(capsys, rng, layout):
    X = layout(rng.random((1100, 3)))
    JS(X)
    assert capsys.readouterr().err == ""
    with gk.config_context(progress=True):
        JS(X)
        JS(X[:300], X)
    shown = capsys.readouterr().err
    assert "1.21M/1.21M" in shown
    assert "330k/330k" in shown


def test_show_config(capsys):
    gk.show_config()
    shown = dict(line.split(":", 1) for line in capsys.readouterr().out.splitlines())
    assert shown["Eigen"].strip()[0].isdigit()
    assert {"instruction set", "threads", "compiler"} <= shown.keys()


@linux_only
@pytest.mark.slow
def test_sparse_input_is_never_densified():
    code = """
        import resource, numpy as np, genkern as gk
        from scipy import sparse
        rng = np.random.default_rng(0)
        narrow = sparse.csr_array(rng.poisson(0.3, (300, 100)))
        columns = np.sort(rng.choice(10**7, 100, replace=False))
        wide = sparse.csr_array((narrow.data, columns[narrow.indices], narrow.indptr), (300, 10**7))
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for f in gk.JensenShannonKernel(), gk.GaussianKernel(), gk.divergence.RootL1(), gk.entropy:
            assert np.array_equal(f(wide), f(narrow))
        smoothed = gk.divergence.KullbackLeibler(smoothing=1.0)(wide)
        gk.generalized_jensen_shannon(wide)
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
        p, q = (wide[[i]].toarray()[0].astype(np.longdouble) + 1 for i in (0, 1))
        p, q = p / p.sum(), q / q.sum()
        assert abs(smoothed[0, 1] / (p * np.log1p((p - q) / q) - (p - q)).sum() - 1) < 1e-10
    """
    assert int(run_python(code)) < 30_000  # kilobytes; one dense row takes 80,000


def test_mostly_zero_arrays_take_the_sparse_route(rng):
    """The two routes round differently, so equal bits show which one ran."""
    X = rng.random((200, 2000)) * (rng.random((200, 2000)) < 0.02)
    assert_array_equal(JS(X), JS(sparse.csr_array(X)))
    full = X + 1e-3
    assert not np.array_equal(JS(full), JS(sparse.csr_array(full)))
    assert_allclose(JS(full), JS(sparse.csr_array(full)), rtol=1e-10)


@pytest.mark.skipif(not os.environ.get("GENKERN_HUGE"), reason="needs 9 GB; set GENKERN_HUGE=1")
@pytest.mark.slow
def test_more_than_two_billion_entries(rng):
    X = rng.random((46_341, 4), np.float32)
    values = JS(X)
    assert_allclose(values[-3:, -3:], JS(X[-3:].astype(np.float64)), rtol=1e-3)
    assert_allclose(values[-1, 0], JS(X[-1:], X[:1])[0, 0], rtol=1e-3)


LONG_PAIRS = [
    "gk.LocalAlignmentKernel(normalize=False)(letters[:1], letters[1:])",
    "gk.LocalAlignmentKernel(beta=900, normalize=False)(letters[:1, :9000], letters[1:])",
    "gk.KmerKernel(100, gaps=3, normalize=False)(letters[:1], letters[1:])",
    "gk.KmerCounts(8, gaps=4).fit(letters[:1, :400_000])",
    "gk.GlobalAlignmentKernel(1.0, normalize=False).log(steps[:1], steps[1:])",
    "gk.divergence.TimeWarping()(steps[:1], steps[1:])",
]


def test_interrupt_inside_one_long_pair():
    code = f"""
        import os, threading, time, numpy as np, genkern as gk
        rng = np.random.default_rng(0)
        letters, steps = rng.integers(20, size=(2, 10**6)), rng.random((2, 10**6))
        for job in [{", ".join(f"lambda: {job}" for job in LONG_PAIRS)}]:
            sent = time.time() + 0.4
            threading.Timer(0.4, os.kill, (os.getpid(), 2)).start()
            try:
                job()
            except KeyboardInterrupt:
                print(time.time() - sent < 2)
    """
    assert run_python(code).split() == ["True"] * len(LONG_PAIRS)
