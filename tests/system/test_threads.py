"""Calls from several Python threads at once give what they give one after another."""

import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import genkern as gk
from conformance.case import counts
from conformance.catalogue import FIRST_QUICKLY
from genkern._base.stores import MemoryStore
from genkern._runtime.config import thread_count
from genkern._runtime.native import core
from public_estimators import LABELS, PREDICTORS, TRANSFORMERS, as_array, name_of, public_estimators
from public_estimators import counts as whole_counts
from support import allow_empty_rows, run_python

pytestmark = allow_empty_rows
N_THREADS = 3


@pytest.fixture(autouse=True)
def _frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def at_once(task):
    """The results of task(0), task(1), ..., each on a thread of its own."""
    start = threading.Barrier(N_THREADS)

    def run(index):
        start.wait()
        return task(index)

    with ThreadPoolExecutor(N_THREADS) as pool:
        return list(pool.map(run, range(N_THREADS)))


@pytest.mark.parametrize("case", FIRST_QUICKLY, ids=str)
def test_a_function_its_cache_and_a_reference_set_can_be_shared(case, rng):
    f, layout = case.function, case.layouts[-1]
    Y, *queries = (layout(case.samples(rng, 4 + i)) for i in range(N_THREADS + 1))
    # A loaded set has prepared nothing, so the threads race to do that.
    library = pickle.loads(pickle.dumps(gk.ReferenceSet(f, Y)))
    cached = gk.Cached(f) if isinstance(f, gk.Kernel) else f
    found = at_once(lambda i: (library(queries[i]), f(queries[i], Y), cached(Y)))
    own = f(Y)
    for X, (prepared, plain, remembered) in zip(queries, found, strict=True):
        expected = f(X, Y)
        assert_array_equal(plain, expected)
        assert_allclose(prepared, expected, rtol=1e-10, atol=1e-13)
        assert_array_equal(remembered, own)


def test_every_estimator_is_tried():
    tried = [*(transformer for transformer, _ in TRANSFORMERS), *PREDICTORS]
    assert set(map(type, tried)) == public_estimators()


@pytest.mark.parametrize("predictor", PREDICTORS, ids=name_of)
def test_a_fitted_predictor_can_be_shared(predictor, rng):
    fitted = clone(predictor).fit(whole_counts(rng, 12), LABELS)
    shared = pickle.loads(pickle.dumps(fitted))
    queries = [whole_counts(rng, 20) for _ in range(N_THREADS)]
    found = at_once(lambda i: shared.predict(queries[i]))
    assert_allclose(found, [fitted.predict(X) for X in queries], rtol=1e-12)


@pytest.mark.parametrize(("transformer", "samples"), TRANSFORMERS, ids=name_of)
def test_a_fitted_transformer_can_be_shared(transformer, samples, rng):
    fitted = clone(transformer).fit(samples(rng, 12))
    shared = pickle.loads(pickle.dumps(fitted))
    queries = [samples(rng, 6 + i) for i in range(N_THREADS)]
    for X, found in zip(queries, at_once(lambda i: shared.transform(queries[i])), strict=True):
        assert_array_equal(as_array(found), as_array(fitted.transform(X)))


def test_a_product_does_not_depend_on_where_it_is_written(rng):
    rows, matrix, memory = rng.random((7, 6)), rng.random((6, 5)), np.empty(40)
    found = set()
    for start in range(4):
        out = memory[start : start + 35].reshape(7, 5)
        core.project(rows, matrix, out, core.Request(1, False, False))
        found.add(out.tobytes())
    assert len(found) == 1


def test_models_can_be_fitted_side_by_side(rng):
    series = list(rng.standard_normal((20, 200, 2)))

    def fit(seed):
        return gk.models.GaussianHMM(3, max_iter=3, tol=0, random_state=seed).fit(series).means_

    assert_array_equal(at_once(fit), [fit(seed) for seed in range(N_THREADS)])


def test_large_jobs_can_each_use_threads_of_their_own(rng):
    X, psi = counts(rng, 600, 40), gk.divergence.JensenShannon()
    operator, library = gk.gram_operator(psi, X), gk.ReferenceSet(psi, X)

    def work(index):
        with gk.config_context(n_threads=1 + index):
            near = library.nearest_neighbors(X[index::2], 3)
            return np.hstack([operator @ X[:, index], gk.condensed(psi, X), *map(np.ravel, near)])

    for index, found in enumerate(at_once(work)):
        assert_array_equal(found, work(index))


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_crowded_cache_stays_right(on_disk, rng, tmp_path):
    k, sets = gk.ChiSquaredKernel(), [counts(rng, 8) for _ in range(5)]
    cached = gk.Cached(k, tmp_path if on_disk else 3000)  # room for two
    for found in at_once(lambda _: [cached(X) for X in sets * 6]):
        assert_array_equal(found, [k(X) for X in sets] * 6)


def test_an_entry_that_every_thread_computes_counts_once():
    store, all_missed = MemoryStore(10**6), threading.Barrier(N_THREADS)

    def compute(_limit):
        all_missed.wait()
        return np.zeros(1000), False, []

    at_once(lambda _: store.fetch("key", compute))
    assert 8000 <= store.n_bytes < 16000


def test_settings_stay_with_their_thread():
    inside, default = threading.Barrier(N_THREADS), thread_count()

    def work(index):
        with gk.config_context(n_threads=index + 1):
            inside.wait()
            found = thread_count()
            inside.wait()
        return found

    most = N_THREADS if core.openmp else 1
    assert at_once(work) == [min(index + 1, most) for index in range(N_THREADS)]
    assert thread_count() == default


def test_an_error_stays_with_its_thread(rng):
    X, k = counts(rng, 300), gk.JensenShannonKernel()
    library = gk.ReferenceSet(k, X)

    def work(index):
        if index > 0:
            return library(X)
        with pytest.raises(ValueError, match="Negative values"):
            library(-X)

    assert_array_equal(at_once(work)[1:], [library(X)] * (N_THREADS - 1))


@pytest.mark.slow
def test_python_can_exit_while_daemon_threads_compute():
    code = """
        import threading
        import numpy as np
        import genkern as gk

        X, busy = np.ones((300, 300)), threading.Semaphore(0)

        def work():
            while True:
                gk.JensenShannonKernel()(X)
                busy.release()

        for _ in range(4):
            threading.Thread(target=work, daemon=True).start()
        for _ in range(8):
            busy.acquire()
        print("leaving")
    """
    assert run_python(code) == "leaving"
