"""Blocks, files, the condensed form, paired values, operators, neighbours and reference sets."""

import inspect
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import dask
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.sparse.linalg import cg, eigsh
from scipy.spatial.distance import cdist, pdist

import genkern as gk
from conformance.case import counts, take
from conformance.catalogue import FIRST_QUICKLY
from genkern import dask as gk_dask
from genkern._runtime import progress
from genkern._runtime.native import core
from support import allow_empty_rows, run_python

pytestmark = allow_empty_rows
JS, KL = gk.divergence.JensenShannon(), gk.divergence.KullbackLeibler(smoothing=0.5)
EUCLIDEAN = gk.divergence.SquaredEuclidean()


def assert_same(found, expected):
    assert found.shape == expected.shape
    assert found.dtype == expected.dtype
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    assert_allclose(found, expected, rtol=2e-10, atol=1e-13 * scale)


@pytest.mark.filterwarnings("ignore:.*neighbours at an infinite divergence")
@pytest.mark.parametrize("case", FIRST_QUICKLY, ids=str)
def test_every_function_gives_its_matrix_by_every_route(case, rng, tmp_path):
    f = case.function
    few, more = case.samples(rng, 5), case.samples(rng, 7)
    for layout in case.layouts:
        X, Y = layout(few), layout(more)
        square, wide = f(X), f(X, Y)
        for other, expected in [(None, square), (Y, wide)]:
            assert_same(
                np.vstack([b for _, b in gk.gram_blocks(f, X, other, memory=120)]), expected
            )
            if np.isfinite(expected).all():
                operator = gk.gram_operator(f, X, other)
                assert_same(operator @ np.eye(operator.shape[1]), expected)
                assert_same(operator.T @ np.eye(5), expected.T)
        assert_same(f.paired(X, layout(take(more, range(5)))), wide.diagonal())
        if f._guarantee().symmetric:
            assert_same(gk.condensed(f, X), square[np.triu_indices(5, 1)])
        reference = gk.ReferenceSet(f, Y)
        for query, expected in [(X, wide), (layout(take(few, [2])), wide[2:3]), (X, wide)]:
            assert_same(reference(query), expected)
        if isinstance(f, gk.divergence.Divergence):
            values, indices = reference.nearest_neighbors(X, 3)
            assert_same(values, np.sort(wide)[:, :3])
            assert_same(values, np.take_along_axis(wide, indices, 1))
            others = square[~np.eye(5, dtype=bool)].reshape(5, 4)
            assert_same(gk.nearest_neighbors(f, X, n_neighbors=4)[0], np.sort(others))
    assert_same(pickle.loads(pickle.dumps(reference))(X), wide)
    assert_same(np.array(gk.save_gram(tmp_path / "K.npy", f, X, memory=240)), square)


@given(
    st.integers(2, 600),
    st.integers(1, 1100),
    st.sampled_from([np.asarray, sparse.csr_array]),
    st.sampled_from([np.float32, np.float64]),
    st.integers(1, 3),
    st.integers(0, 99),
)
def test_whole_numbers_give_exactly_scipys_answers(n, m, layout, dtype, n_threads, seed):
    """Small integers have exact distances, and very many ties."""
    rng = np.random.default_rng(seed)
    A, B = rng.integers(0, 3, (n, 4)), rng.integers(0, 3, (m, 4))
    X, Y = layout(A.astype(dtype)), layout(B.astype(dtype))
    square, wide = cdist(A, A, "sqeuclidean"), cdist(A, B, "sqeuclidean")
    with gk.config_context(n_threads=n_threads):
        assert_array_equal(gk.condensed(EUCLIDEAN, X), pdist(A, "sqeuclidean"))
        for other, matrix in [(X, square), (Y, wide)]:
            u, v = rng.integers(-3, 4, n), rng.integers(-3, 4, (matrix.shape[1], 2))
            operator = gk.gram_operator(EUCLIDEAN, X, other)
            assert_array_equal(operator @ v, matrix @ v)
            assert_array_equal(operator.rmatvec(u), u @ matrix)
            blocks = gk.gram_blocks(EUCLIDEAN, X, other, memory=int(rng.integers(9000, 10**6)))
            assert_array_equal(np.vstack([block for _, block in blocks]), matrix)
        for other, matrix in [(X, square), (Y, wide), (None, square + 99 * np.eye(n))]:
            k = int(rng.integers(1, min(30, matrix.shape[1] - (other is None)) + 1))
            values, indices = gk.nearest_neighbors(EUCLIDEAN, X, other, k)
            assert values.dtype == dtype
            assert_array_equal(indices, np.argsort(matrix, kind="stable")[:, :k])
            assert_array_equal(values, np.sort(matrix)[:, :k])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_repeated_samples_tie_by_index(rng, dtype):
    few = rng.dirichlet(np.ones(20), 40).astype(dtype)
    which = rng.integers(40, size=900)
    expected = (cdist(few, few, "jensenshannon") ** 2)[np.ix_(which, which)]
    X = few[which]
    indices = gk.nearest_neighbors(JS, X, X, 60)[1]
    assert_array_equal(indices, np.argsort(expected, kind="stable")[:, :60])


def _through_dask(psi, X):
    return dask.compute(
        *gk_dask.nearest_neighbors(psi, X, X, 2, partition_size=2), scheduler="sync"
    )


@pytest.mark.parametrize(
    "search",
    [
        lambda psi, X: gk.nearest_neighbors(psi, X, X, 2),
        lambda psi, X: gk.ReferenceSet(psi, X).nearest_neighbors(X, 2),
        lambda psi, X: gk.NeighborsTransformer(psi, 1).fit_transform(X),
        lambda psi, X: gk.NeighborsTransformer(psi, 2, mode="connectivity").fit(X).transform(X),
        _through_dask,
    ],
)
def test_infinite_neighbours_come_with_a_warning(search):
    # Sample 0 has its one finite neighbour in another partition, which is no cause for a warning.
    X = [[1, 0, 0], [0, 1, 0], [2, 0, 0], [0, 0, 1], [0, 3, 0]]
    with pytest.warns(UserWarning, match=r"1 of \d samples \(first: sample 3\)") as caught:
        search(gk.divergence.KullbackLeibler(), X)
    assert len(caught) == 1
    for remedy in KL, JS:
        search(remedy, X)


def test_infinite_values_are_neighbours_too():
    with pytest.warns(UserWarning, match="3 of 3 samples") as caught:
        values, indices = gk.nearest_neighbors(gk.divergence.KullbackLeibler(), np.eye(3), None, 2)
    assert caught[0].filename == __file__
    assert np.isinf(values).all()
    assert indices.tolist() == [[1, 2], [0, 2], [0, 1]]


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_thread_count_changes_no_bit(rng, layout):
    X, Y, v = layout(counts(rng, 2100)), layout(counts(rng, 30)), rng.normal(size=2100)
    results = []
    for n_threads in (1, 2, 3):
        with gk.config_context(n_threads=n_threads):
            products = [gk.gram_operator(f, A, X) @ v for f, A in [(JS, X), (KL, X), (JS, Y)]]
            neighbors = [part.ravel() for part in gk.nearest_neighbors(JS, X)]
            results.append(np.concatenate([*products, *neighbors]))
    assert_array_equal(results[0], results[1])
    assert_array_equal(results[0], results[2])


def test_scipys_solvers_and_clustering(rng):
    X, y = rng.dirichlet(np.ones(6), 300), rng.normal(size=300)
    distances = cdist(X, X, "jensenshannon")
    K = np.exp(-5 * distances**2) + 0.5 * np.eye(300)
    operator = gk.gram_operator(gk.JensenShannonKernel(5.0), X, ridge=0.5)
    relative = "rtol" if "rtol" in inspect.signature(cg).parameters else "tol"  # SciPy 1.11
    assert_allclose(
        cg(operator, y, atol=0, **{relative: 1e-12})[0], np.linalg.solve(K, y), atol=1e-8
    )
    assert_allclose(eigsh(operator, 3, v0=y)[0], np.linalg.eigvalsh(K)[-3:], rtol=1e-10)
    assert_allclose(operator @ (y + 2j * y), K @ (y + 2j * y), atol=1e-10)
    tree = linkage(gk.condensed(JS.metric(), X), "average")
    assert_allclose(tree, linkage(pdist(X, "jensenshannon"), "average"), rtol=1e-9)


def test_a_users_function_and_a_cache_never_build_the_matrix(rng, monkeypatch):
    seen = set()

    def gaps(A, B):
        seen.add((max(len(A), len(B)), threading.get_ident()))
        return cdist(A, B, "cityblock")

    X = rng.random((700, 2))
    psi = gk.divergence.FunctionDivergence(gaps, "negative", vectorized=True) + EUCLIDEAN
    expected = cdist(X, X, "cityblock") + cdist(X, X, "sqeuclidean")
    assert_allclose(gk.gram_operator(psi, X) @ X, expected @ X)
    assert_array_equal(gk.nearest_neighbors(psi, X, X)[1], np.argsort(expected)[:, :5])
    assert max(seen)[0] <= 256
    assert {thread for _, thread in seen} == {threading.get_ident()}
    monkeypatch.delattr(core, "stored")
    gk.gram_operator(gk.Cached(gk.GaussianKernel()), X) @ X


def test_blocks_keep_to_the_budget(rng):
    blocks = list(gk.gram_blocks(JS, counts(rng, 100).astype(np.float32), memory=12_500))
    assert [(rows.start, rows.stop) for rows, _ in blocks] == [
        (0, 31),
        (31, 62),
        (62, 93),
        (93, 100),
    ]
    assert max(block.nbytes for _, block in blocks) <= 12_500


def test_no_samples(tmp_path):
    none, some = np.empty((0, 2)), np.eye(2)
    assert list(gk.gram_blocks(JS, none, some)) == []
    assert gk.condensed(JS, none).shape == gk.condensed(JS, some[:1]).shape == (0,)
    assert gk.nearest_neighbors(JS, none, some, 2)[1].shape == (0, 2)
    assert_array_equal(gk.gram_operator(JS, some, none) @ np.empty(0), [0, 0])
    assert gk.save_gram(tmp_path / "K.npy", JS, some, none).shape == (2, 0)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda X: gk.gram_blocks(JS, X, memory=10), ValueError, "one row takes 24"),
        (lambda X: gk.gram_blocks(X, JS), TypeError, "function must be"),
        (lambda X: gk.gram_blocks(JS, X - np.eye(3, k=-2)), ValueError, "row 2, column 0"),
        (lambda X: gk.condensed(KL, X), ValueError, "symmetric"),
        (lambda X: gk.condensed(JS, X, out=np.empty(4)), ValueError, r"shape \(3,\)"),
        (lambda X: gk.condensed(JS, X, out=np.empty(6)[::2]), ValueError, "contiguous"),
        (lambda X: gk.condensed(JS, np.ones((3_000_000, 1))), MemoryError, "np.memmap"),
        (lambda X: JS.paired(X, X[:2]), ValueError, "3 samples and Y has 2"),
        (lambda X: gk.nearest_neighbors(JS, X, n_neighbors=3), ValueError, "own neighbour"),
        (lambda X: gk.nearest_neighbors(JS, X, X, 0), ValueError, "n_neighbors"),
        (lambda X: gk.nearest_neighbors(gk.LinearKernel(), X), TypeError, "squared_distance"),
        (lambda X: gk.gram_operator(JS, X, X[:2], ridge=1), ValueError, "square"),
        (lambda X: gk.gram_operator(JS, X) @ [0, np.nan, 0], ValueError, "nan at row 1"),
        (
            lambda X: gk.gram_operator(gk.divergence.KullbackLeibler(), X) @ X[0],
            ValueError,
            "infinite entry",
        ),
        (lambda X: gk.ReferenceSet(JS, -X), ValueError, "Y has -1 at row 0"),
        (lambda X: gk.ReferenceSet(JS, X)(X[:, :2]), ValueError, "2 columns and Y has 3"),
        (lambda X: gk.save_gram(JS, X, X), TypeError, "first argument"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call(np.eye(3))


def test_progress_reaches_the_total(rng, tmp_path, monkeypatch):
    bars = []

    class Bar(progress.tqdm):
        def close(self):
            if not self.disable:
                bars.append((self.n, self.total))
            super().close()

    monkeypatch.setattr(progress, "tqdm", Bar)
    X = counts(rng, 300)
    with gk.config_context(progress=True):
        list(gk.gram_blocks(JS, X, memory=10**5))
        gk.save_gram(tmp_path / "K.npy", JS, X, memory=10**5)
        gk.condensed(JS, X)
        gk.nearest_neighbors(JS, X)
        gk.gram_operator(JS, X) @ X
        gk.gram_operator(KL, X) @ X
        JS.paired(X, X[::-1])
    assert bars == [(90_000, 90_000)] * 6 + [(300, 300)]


@pytest.mark.parametrize("call", ["gk.nearest_neighbors(f, X)", "gk.gram_operator(f, X) @ X[:, 0]"])
@pytest.mark.slow
def test_ctrl_c_stops_a_job_of_hours(call):
    code = f"""
        import os, signal, threading, numpy as np, genkern as gk
        f, X = gk.divergence.JensenShannon(), np.random.default_rng(0).random((1_000_000, 8))
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(gk.nearest_neighbors(f, X[:2], X[:9], 1)[1].ravel())
        """
    assert run_python(code, timeout=60) == "[0 1]"


class TestReferenceSet:
    def test_prepares_its_samples_once(self, rng, monkeypatch):
        sizes = []
        for name in ("read_rows", "keep_rows", "values"):
            original = getattr(core, name)

            def counted(*arguments, function=original):
                result = function(*arguments)
                sizes.append(len(getattr(result, "masses", result)))
                return result

            monkeypatch.setattr(core, name, counted)
        X = counts(rng, 50)
        kernel = gk.Mapped(gk.Normalized(gk.PolynomialKernel()) + gk.ChiSquaredKernel(), np.sqrt)
        for query in (gk.ReferenceSet(kernel, X), gk.GramTransformer(kernel).fit(X).transform):
            query(X[:1])
            sizes.clear()
            query(X[1:2])
            assert set(sizes) == {1}

    def test_follows_neither_the_callers_data_nor_the_callers_kernel(self, rng):
        X, kernel = counts(rng, 9), gk.JensenShannonKernel()
        expected, queries, reference = kernel(X), X.copy(), gk.ReferenceSet(kernel, X)
        X[:] = 1
        kernel.set_params(t=9.0)
        assert_same(reference(queries), expected)

    def test_a_changed_parameter_is_not_served_stale_values(self, rng):
        X = counts(rng, 9)
        gram = gk.GramTransformer(gk.Normalized(gk.ProbabilityProductKernel(0.3))).fit(X)
        for rho in (0.3, 2.0, 0.3):
            gram.kernel_.set_params(kernel__rho=rho)
            assert_same(gram.transform(X), gram.kernel_(X))

    def test_queries_of_every_kind_from_several_threads(self, rng):
        X = counts(rng, 200)
        frame = pd.DataFrame(X.astype(np.float32), columns=list("abcdefghijk"))
        reference = gk.ReferenceSet(JS, frame)
        queries = [X[:3], sparse.csr_array(X[:3]), frame.iloc[:3, ::-1]] * 4
        with ThreadPoolExecutor(4) as pool:
            for found in pool.map(reference, queries):
                assert_allclose(found, JS(X[:3], X), rtol=1e-3)

    def test_a_later_format_is_refused(self):
        reference = gk.ReferenceSet(JS, np.eye(2))
        with pytest.raises(ValueError, match="later genkern"):
            reference.__setstate__({**reference.__getstate__(), "_format": 2})
