"""Dask, on a real cluster of two processes that these tests start on the loopback interface."""

import os
import pickle
import signal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info

import genkern as gk
from conformance.catalogue import CASES
from genkern._runtime.config import thread_count
from support import allow_empty_rows, run_python

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")
da, db = pytest.importorskip("dask.array"), pytest.importorskip("dask.bag")
gkd = pytest.importorskip("genkern.dask")

pytestmark = allow_empty_rows
JS, EUCLIDEAN = gk.divergence.JensenShannon(), gk.divergence.SquaredEuclidean()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        dask.config.set({"distributed.scheduler.http.routes": []}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster) as connected,
    ):
        yield connected


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_function_equals_its_local_result(case, rng):
    f, X = case.function, case.samples(rng, 5)
    expected = f(X)
    floor = 1e-13 * np.abs(expected[np.isfinite(expected)]).max()
    found = gkd.gram(f, X, partition_size=3).compute(scheduler="sync")
    assert_allclose(found, expected, rtol=2e-10, atol=floor)


FORMS = {
    "array": lambda X: da.from_array(X, chunks=(17, 2)),
    "unknown chunks": lambda X: (A := da.from_array(X, chunks=(17, -1)))[A[:, 0] > -1],
    "bag": lambda X: db.from_sequence(X.tolist(), npartitions=3),
    "delayed": lambda X: [dask.delayed(sparse.csr_array)(part) for part in np.split(X, [1, 1, 30])],
    "sparse": sparse.csc_array,
    "frame": pd.DataFrame,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_cluster_gives_the_exact_answers(client, rng, form):
    X, Y = rng.integers(0, 3, (50, 4)).astype(float), rng.integers(0, 3, (40, 4)).astype(float)
    parts = form(X)
    square, wide = cdist(X, X, "sqeuclidean"), cdist(X, Y, "sqeuclidean")
    for other, matrix in [(parts, square), (form(Y), wide)]:
        assert_array_equal(gkd.gram(EUCLIDEAN, parts, other, partition_size=20).compute(), matrix)
    for other, matrix in [(parts, square), (Y, wide), (None, square + 99 * np.eye(50))]:
        lazy = gkd.nearest_neighbors(EUCLIDEAN, parts, other, 19, partition_size=20)
        values, indices = dask.compute(*lazy)
        assert_array_equal(indices, np.argsort(matrix, kind="stable")[:, :19])
        assert_array_equal(values, np.sort(matrix)[:, :19])
    model = gk.Nystroem(gk.GaussianKernel("median"), 6, n_candidates=20, random_state=0)
    expected = model.fit_transform(X)
    found = gkd.transform(gkd.fit(model, parts), parts, partition_size=20).compute()
    assert_allclose(found @ found.T, expected @ expected.T, atol=1e-9)


def test_directed_neighbours_over_many_partitions(rng):
    psi, X = gk.divergence.KullbackLeibler(), rng.random((37, 5)).astype(np.float32)
    lazy = gkd.nearest_neighbors(psi, X, partition_size=2)
    values, indices = dask.compute(*lazy, scheduler="sync")
    assert values.dtype == lazy[0].dtype == np.float32
    assert_array_equal(indices, gk.nearest_neighbors(psi, X)[1])


def test_strings_on_the_cluster(client):
    words = ["aa", "bb", "aaa", "bbb", "aaaab", "abbbb", "c"]
    kernel = gk.FunctionKernel(lambda a, b: len(set(a) & set(b)), "positive")
    bag = db.from_sequence(words, npartitions=3)
    assert_array_equal(gkd.gram(kernel, bag).compute(), kernel(words))
    model = gkd.fit(gk.Nystroem(kernel, 3, landmarks="cholesky", random_state=0), bag)
    Z = gkd.transform(model, bag).compute()
    assert_allclose(Z @ Z.T, kernel(words), atol=1e-12)


def test_a_worker_uses_one_core(client, rng):
    def most_threads(A, B):
        blas = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
        return np.full((len(A), len(B)), max(thread_count(), *blas))

    psi, X = gk.divergence.FunctionDivergence(most_threads, vectorized=True), rng.random((8, 2))
    assert (gkd.gram(psi, X, partition_size=4).compute() == 1).all()
    assert (gkd.gram(psi, X, partition_size=4, n_threads=3).compute() == 3).all()


def test_one_triangle_on_one_thread_and_each_partition_once(rng):
    calls, threads = [], set()

    def gaps(A, B):
        calls.append(len(A) * len(B))
        threads.add(thread_count())
        return cdist(A, B)

    psi = gk.divergence.FunctionDivergence(gaps, "negative", vectorized=True)
    X = rng.random((40, 3))
    for lazy in (
        gkd.gram(psi, X, partition_size=10),
        gkd.nearest_neighbors(psi, X, partition_size=10)[0],
    ):
        calls.clear(), threads.clear()
        lazy.compute(scheduler="threads")
        assert (calls.count(100), threads) == (10, {1})
    X = rng.random((400, 500))
    graph = gkd.gram(JS, X, partition_size=50).dask
    assert X.nbytes < sum(len(pickle.dumps(task)) for task in dict(graph).values()) < 1.1 * X.nbytes


@pytest.mark.parametrize("job", ["gram", "nearest_neighbors"])
@pytest.mark.slow
def test_a_worker_is_killed_midway(client, rng, tmp_path, job):
    client.wait_for_workers(2)
    workers, log, killed = (
        set(client.run(os.getpid).values()),
        tmp_path / "log",
        tmp_path / "killed",
    )

    def zeros(A, B):
        with log.open("a") as file:
            file.write("." * (len(A) > 1))
        if os.getpid() in workers and log.stat().st_size >= 12:
            try:
                killed.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return np.zeros((len(A), len(B)))

    psi = JS + gk.divergence.FunctionDivergence(zeros, "negative", vectorized=True)
    X = rng.random((140, 6))
    lazy = getattr(gkd, job)(psi, X, partition_size=20)
    assert_allclose(dask.compute(lazy)[0], JS(X) if job == "gram" else gk.nearest_neighbors(JS, X))
    assert killed.exists()
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != workers


def test_errors_name_the_partition():
    X = np.ones((9, 2))
    X[7, 1] = -1
    with pytest.raises(ValueError, match=r"X\[6:9\] has -1 at row 1, column 1"):
        gkd.gram(JS, X, partition_size=3).compute(scheduler="sync")
    with pytest.raises(ValueError, match="2 columns and Y has 3"):
        gkd.gram(JS, da.ones((4, 2)), da.ones((4, 3)))


@pytest.mark.slow
def test_the_missing_extra_is_named():
    code = """
        import sys
        sys.modules["dask"] = None
        import genkern
        try:
            import genkern.dask
        except ImportError as error:
            print(error)
        """
    assert "pip install 'dask[array]' distributed" in run_python(code)


def test_the_dtype_is_learnt_from_real_samples(rng):
    counts, distance = rng.multinomial(6, [0.25] * 4, 9), gk.divergence.Transport(unit_mass=False)
    with dask.config.set(scheduler="synchronous"):
        found = gkd.gram(distance, da.from_array(counts, chunks=4), counts)
        assert_array_equal(found.compute(), distance(counts))
        parts = [dask.delayed(counts.astype(dtype)) for dtype in (np.float32, np.float64)]
        assert gkd.gram(distance, parts).dtype == np.float64
        assert gkd.gram(distance, parts[1]).shape == (9, 9)
        counts[7, 1] = -1
        with pytest.raises(ValueError, match=r"X\[5:9\] has -1 at row 2"):
            gkd.fit(gk.Nystroem(gk.ChiSquaredKernel(), 2), counts, partition_size=5)


@pytest.fixture
def to_learn(rng, monkeypatch):
    monkeypatch.setattr("genkern._estimators.self_tuning.TUNING_SAMPLES", (60, 60))
    X = rng.dirichlet(np.ones(5), 240)
    return X, np.sin(6 * X[:, 0]) + 0.1 * rng.standard_normal(240)


@pytest.mark.parametrize(
    "solver", ["direct", pytest.param("cg", marks=pytest.mark.slow), "nystroem"]
)
def test_estimators_fit_on_the_cluster_as_they_do_here(client, to_learn, solver):
    (X, y), options = to_learn, {"solver": solver, "n_landmarks": 30, "tol": 1e-9}
    parts = da.from_array(X, chunks=(70, -1))
    here, there = (gk.KernelRegressor(JS, **options) for _ in range(2))
    expected = here.fit(X, y).predict(X, return_std=True)
    assert_allclose(
        there.fit(parts, da.from_array(y)).predict(parts, return_std=True), expected, atol=1e-6
    )
    bag, labels = db.from_sequence(X.tolist(), npartitions=3), np.digitize(y, [-0.3, 0.5])
    here, there = (gk.KernelClassifier(JS, **options) for _ in range(2))
    assert_allclose(
        there.fit(bag, labels).predict_proba(bag), here.fit(X, labels).predict_proba(X), atol=1e-6
    )


@pytest.mark.parametrize("solver", ["cg", pytest.param("nystroem", marks=pytest.mark.slow)])
def test_an_estimator_survives_a_killed_worker(client, to_learn, tmp_path, solver):
    client.wait_for_workers(2)
    workers, log, killed = (
        set(client.run(os.getpid).values()),
        tmp_path / "log",
        tmp_path / "killed",
    )
    last_call = {"cg": 30, "nystroem": 2}[solver]  # after the first product, or in the one pass

    def same(rows):
        if os.getpid() in workers:
            with log.open("a") as file:
                file.write(".")
            if log.stat().st_size >= last_call and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return rows

    (X, y), options = to_learn, {"solver": solver, "n_landmarks": 30, "tol": 1e-9}
    model = gk.KernelRegressor(gk.Mapped(JS, same), **options).fit(
        da.from_array(X, chunks=(40, -1)), y
    )
    assert killed.exists()
    assert_allclose(
        model.predict(X), gk.KernelRegressor(JS, **options).fit(X, y).predict(X), atol=1e-6
    )
    client.wait_for_workers(2)


def test_a_frame_that_dask_has_sorted_is_not_matched_in_silence(rng):
    frame = pd.DataFrame(rng.random((12, 3)), [f"s{k}" for k in range(12)], list("abc"))
    parts = pytest.importorskip("dask.dataframe").from_pandas(frame, npartitions=2)
    with dask.config.set(scheduler="sync"), pytest.warns(UserWarning, match="in another order"):
        gk.KernelRegressor(JS).fit(parts, frame["a"])
