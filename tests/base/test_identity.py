"""Equality, cache keys and kept diagonals rest on one digest of content."""

import copy
import functools
import gc
import pickle
import threading
import tracemalloc
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import DBSCAN
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.neighbors import NearestNeighbors

import genkern as gk
from genkern import divergence as gd
from genkern._input.identity import digest
from support import run_python

ATOMS = st.none() | st.integers(-2, 2) | st.text("ab", max_size=2) | st.binary(max_size=1)
VALUES = st.recursive(
    ATOMS | st.frozensets(ATOMS), lambda inner: st.lists(inner, max_size=3) | st.tuples(inner)
)


@given(VALUES, VALUES)
def test_digests_are_equal_just_when_the_values_are(a, b):
    assert digest(a) == digest(pickle.loads(pickle.dumps(a))) is not None
    assert (digest(a) == digest(b)) == (a == b)


@pytest.mark.slow
def test_a_digest_is_the_same_in_every_process():
    code = """
        import networkx as nx, numpy as np, pandas as pd, genkern as gk
        from sklearn.feature_extraction.text import CountVectorizer
        from genkern._input.identity import digest
        words = CountVectorizer(stop_words=["x", "y"]).fit(["red fox", "red hen"])
        kernels = [gk.Cached(gk.Mapped(gk.ChiSquaredKernel(), t)) for t in (words, np.sqrt)]
        print(digest([kernels, set("abcdef"), nx.path_graph("abc"), pd.DataFrame({"a": ["x"]})]))
    """
    found = {run_python(code, PYTHONHASHSEED=seed) for seed in "12"}
    assert len(found) == 1
    assert found != {"None"}


def edited(matrix):
    matrix = matrix.copy()
    matrix[20, 21] = matrix[21, 20] = 0.5
    return matrix


def weighted_path(weight):
    return nx.Graph([(0, 1, {"weight": weight}), (1, 2, {"weight": 1})])


COST = 1 - np.eye(3)


@pytest.mark.parametrize(
    ("make", "first", "second"),
    [
        (lambda v: gd.Transport(tree=v), nx.path_graph(3), nx.star_graph(2)),
        (lambda v: gd.Transport(tree=v), weighted_path(1), weighted_path(2)),
        (lambda v: gk.MarginalizedGraphKernel(node_kernel=v), np.eye(40), edited(np.eye(40))),
        (lambda v: gd.Transport(cost=pd.DataFrame(COST, v, v)), list("abc"), list("bca")),
        (lambda v: gk.Centered(gd.ChiSquared(), pd.Series([1, 2], v)), list("ab"), list("ba")),
        (lambda v: gk.Mapped(gk.LinearKernel(), v), np.sqrt, np.square),
        (lambda v: gk.Mapped(gk.LinearKernel(), CountVectorizer().fit(v)), ["red"], ["fox"]),
        (gk.FunctionKernel, lambda a, b: 1, lambda a, b: 2),
        (lambda v: gk.NorthWestKernel(orders=v), [[0, 1]], [[1, 0]]),
        (lambda v: gk.OnField(gk.LinearKernel(), v), [2**60], [2**60 + 1]),
        (lambda v: gk.OnField(gk.LinearKernel(), v), [True, False], [1, 0]),
        (lambda v: gk.OnField(gk.LinearKernel(), v), (0, 1), [0, 1]),
    ],
)
def test_different_parameters_are_never_equal(make, first, second):
    assert make(first) != make(second)
    assert clone(make(first)) == make(first)


def test_how_numbers_are_written_makes_no_difference():
    assert gk.GaussianKernel(2) == gk.GaussianKernel(2.0) == gk.GaussianKernel(np.float32(2))
    assert gd.Transport([0, 1]) == gd.Transport((0.0, 1.0)) == gd.Transport(np.arange(2))
    assert gd.Transport(cost=sparse.csr_array(COST)) == gd.Transport(cost=sparse.coo_array(COST))
    assert gd.Lowbow(vocabulary={"a": 0, "b": 1}) == gd.Lowbow(vocabulary={"b": 1, "a": 0})
    graph = nx.path_graph(3)
    unread = gd.Transport(tree=copy.deepcopy(graph))
    assert gd.Transport(tree=graph)([[1, 0, 0]], [[0, 0, 1]]) == 2
    assert gd.Transport(tree=graph) == unread


def test_kept_diagonals_belong_to_their_own_kernel():
    first, second = (
        gk.Normalized(gk.Centered(gd.Transport(tree=tree), [1, 0, 0]))
        for tree in (nx.path_graph(3), nx.star_graph(2))
    )
    X = np.array([[0, 1, 1], [0, 1, 3], [1, 0, 4]])
    assert_allclose(gk.ReferenceSet(first + second, X)(X.copy()), first(X) + second(X))


SCALE, LOCK = 1, threading.Lock()


def hides_a_global(a, b):
    with LOCK:
        return sum(SCALE * u * v for u, v in zip(a, b, strict=True))


class Scaled(gk.CustomKernel):
    def pair(self, a, b):
        return hides_a_global(a, b)


class ScaledModel:
    def score_samples(self, X):
        return np.log(SCALE * np.ravel(X)) / 2 + np.log(np.ravel(X)) / 2


def draws_a_model(rng):
    return ScaledModel()


@pytest.mark.parametrize(
    "kernel",
    [
        gk.FunctionKernel(hides_a_global),
        gk.FunctionKernel(functools.wraps(np.dot)(lambda a, b: hides_a_global(a, b))),
        Scaled(),
        gk.MutualInformationKernel(draws_a_model, normalize=False, n_draws=1),
    ],
)
def test_code_without_a_key_is_never_taken_from_a_cache(kernel, tmp_path, monkeypatch):
    caches = [gk.Cached(kernel), gk.Cached(kernel, tmp_path)]
    assert_allclose([cached([[3.0]]) for cached in caches], 9)
    monkeypatch.setitem(globals(), "SCALE", 2)
    assert_allclose([cached([[3.0]]) for cached in caches], 18)


def test_a_kept_diagonal_of_code_without_a_key_is_not_reused(monkeypatch):
    kept = gk.ReferenceSet(gk.Normalized(gk.FunctionKernel(hides_a_global)), [[3.0]])
    monkeypatch.setitem(globals(), "SCALE", 4)
    assert kept([[2.0]]) == 1


@dataclass
class Record:
    size: int


calls = []


def product(a, b):
    calls.append(1)
    return a.size * b.size


def power(a, b, exponent):
    return (a * b) ** exponent


def closure(exponent):
    return lambda a, b: (a * b) ** exponent


@pytest.mark.parametrize(
    "functions",
    [
        (lambda a, b: a * b, lambda a, b: (a * b) ** 2),
        (closure(1), closure(2)),
        [functools.partial(power, exponent=exponent) for exponent in (1, 2)],
    ],
)
def test_one_key_does_not_make_two_functions_one(functions):
    first, second = (gk.FunctionKernel(function, key="v1") for function in functions)
    assert first != second
    assert digest(first) is not None
    assert gk.Cached(first + second)([2]) == 20


def test_a_key_is_not_inherited_and_none_is_assumed():
    keyed = type("Keyed", (Scaled.__base__,), {"cache_key": "v1"})
    assert digest(keyed()) is not None
    assert digest(type("Derived", (keyed,), {})()) is None
    assert digest(functools.cache(power)) is None
    assert digest(eval("lambda: 1", {})) is None


def test_a_key_lets_code_be_cached(tmp_path):
    class Product(gk.CustomKernel):
        cache_key = "1"

        def __init__(self, t=1):
            self.t = t

        def pair(self, a, b):
            return self.t * product(a, b)

    for kernel, size, expected, n_calls in [
        (gk.FunctionKernel(product, key="1"), 3, 9, 1),
        (gk.FunctionKernel(product, key="1"), 3, 9, 0),
        (gk.FunctionKernel(product, key="1"), 4, 16, 1),
        (gk.FunctionKernel(product, key="2"), 3, 9, 1),
        (Product(), 3, 9, 1),
        (Product(), 3, 9, 0),
        (Product(t=2), 3, 18, 1),
    ]:
        calls.clear()
        assert gk.Cached(kernel, tmp_path)([Record(size)]) == expected
        assert len(calls) == n_calls


def test_a_function_that_names_a_lock_can_be_compared(rng):
    X = rng.random((12, 2)) + np.repeat([[0, 9], [9, 0]], 6, axis=0)
    kernel = gk.GaussianOver(gk.FunctionKernel(hides_a_global, "positive"))
    assert gk.compare_kernels([kernel], X, np.repeat([0, 1], 6), cv=2, inner_cv=2)[0].score == 1


def test_queries_leave_nothing_in_the_reference(rng):
    kernel = gk.MultiresolutionKernel(gk.Mapped(gk.GaussianKernel(), np.sqrt), [0, 1])
    gram, query = gk.GramTransformer(kernel).fit(rng.random((500, 40))), rng.random((1, 40))
    gram.transform(query)
    tracemalloc.start()
    for _ in range(20):
        gram.transform(query)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 500 * 20 * 8  # one node's rows


def test_blocks_of_a_cached_kernel_store_nothing():
    cached = gk.Cached(gk.LowbowKernel())
    assert len(list(gk.gram_blocks(cached, ["red fox", "red hen"], memory=16))) == 2
    assert cached._in_memory.n_bytes == 0


JS = gd.JensenShannon()


@pytest.mark.parametrize(
    "metric", [JS.metric(), JS**0.5, gk.Mapped(2 * gd.TotalVariation(), np.sqrt), gd.Transport()]
)
def test_a_metric_works_as_one_in_scikit_learn(metric, rng):
    X = rng.dirichlet([1, 1, 1], 16)
    matrix, labels = metric(X), X.argmax(axis=1)
    assert_allclose(pairwise_distances(X, metric=metric), matrix)
    assert silhouette_score(X, labels, metric=metric) == pytest.approx(
        silhouette_score(matrix, labels, metric="precomputed")
    )
    assert_array_equal(
        DBSCAN(0.2, metric=metric).fit_predict(X),
        DBSCAN(0.2, metric="precomputed").fit_predict(matrix),
    )
    few = sparse.csr_array(X[:4])
    assert_allclose(pairwise_distances(few, metric=metric), matrix[:4, :4], atol=1e-12)
    tree = NearestNeighbors(n_neighbors=3, metric=metric, leaf_size=2).fit(X)
    assert_allclose(tree.kneighbors(X)[0], np.sort(matrix)[:, :3], atol=1e-12)


@pytest.mark.parametrize("function", [JS, JS**0.7, gd.KullbackLeibler(), gk.GaussianKernel()])
def test_what_is_no_metric_is_sent_to_precomputed(function, rng):
    X = rng.random((4, 3))
    with pytest.raises(ValueError, match="metric='precomputed'"):
        pairwise_distances(X, metric=function)
    assert pairwise_distances(function(X), metric="precomputed").shape == (4, 4)


def test_a_lowbow_entry_does_not_depend_on_the_other_documents():
    kernel = gk.LowbowKernel(gk.AllSubsetsKernel())
    fitted = gk.GramTransformer(kernel).fit(["red fox", "blue sea sky"]).kernel_
    assert fitted(["red fox"]) == fitted(["red fox", "green hills"])[0, 0] == pytest.approx(32)


def test_hundreds_of_kernels_can_be_combined(rng):
    X, y = rng.random((12, 2)), np.arange(12) % 2
    kernels = [gk.GaussianKernel(sigma) for sigma in np.geomspace(0.05, 0.2, 400)]
    model = gk.MultipleKernelClassifier(kernels, "pnorm", p=2, tol=1).fit(X, y)
    assert (model.weights_ > 0).all()
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
