"""A search that is pruned by bounds gives the very answer of a full scan."""

import dask
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import genkern as gk
import genkern.dask as gkd
from genkern import divergence as gd
from support import allow_empty_rows

pytestmark = allow_empty_rows
SIZE, BINS, COUNT = 1500, 40, 5  # enough samples for the bounds to be used
JS = gd.JensenShannon()


def clustered(rng):
    """In order of their clusters, some of which are too tight for any bound."""
    centres = np.repeat(rng.dirichlet(np.ones(BINS), 6), SIZE // 6, axis=0)
    spreads = np.repeat(np.geomspace(1e-6, 1, 6), SIZE // 6)[:, None]
    return centres * np.exp(spreads * rng.standard_normal((SIZE, BINS)))


def duplicated(rng):
    return rng.dirichlet(np.ones(BINS), SIZE // 4)[rng.integers(SIZE // 4, size=SIZE)]


def heavy_tailed(rng):
    return rng.gamma(0.02, size=(SIZE, BINS)) * np.exp(3 * rng.standard_normal((SIZE, 1)))


def small_counts(rng):
    """Many values tie, and some rows are empty."""
    return rng.poisson(0.9, (SIZE, BINS)) * (rng.random((SIZE, 1)) > 0.01)


def compressed(rng):
    return sparse.csr_array(small_counts(rng))


def from_matrix(matrix, count=COUNT):
    indices = np.argsort(matrix, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(matrix, indices, 1), indices


def assert_same(found, expected):
    assert_array_equal(found[1], expected[1])
    assert_array_equal(found[0], expected[0])


def assert_as_full_scan(psi, X):
    queries, matrix = X[::7], psi(X)
    assert_same(gk.nearest_neighbors(psi, queries, X, COUNT), from_matrix(psi(queries, X)))
    np.fill_diagonal(matrix, np.inf)
    assert_same(gk.nearest_neighbors(psi, X, n_neighbors=COUNT), from_matrix(matrix))


@pytest.mark.parametrize("rows", [clustered, duplicated, heavy_tailed, small_counts, compressed])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("kind", [gd.JensenShannon, gd.ChiSquared])
def test_the_answer_is_that_of_the_matrix(kind, dtype, rows, rng):
    assert_as_full_scan(kind(), rows(rng).astype(dtype))


@pytest.mark.parametrize("scale", [1e-30, 1e-6, 1e6, 1e200])
def test_measures_of_any_size(scale, rng):
    assert_as_full_scan(
        gd.JensenShannon(unit_mass=False), scale * duplicated(rng) * rng.integers(3, size=(SIZE, 1))
    )


@pytest.mark.parametrize(
    "psi",
    [JS.metric(), 1e-3 * JS, JS**3, JS.log1p(), JS + 1e14, JS**1e-5, gd.JensenShannon(logits=True)],
    ids=repr,
)
def test_functions_of_the_divergence(psi, rng):
    """Some round different divergences to one value, which then goes by index."""
    assert_as_full_scan(psi, np.log1p(50 * duplicated(rng)))


def test_every_tool_gives_that_answer(rng):
    X = np.vstack([duplicated(rng), clustered(rng)]).astype(np.float32)
    expected = from_matrix(JS(X))
    library = gk.ReferenceSet(JS, X)
    for size in (1, 20, 300, 20):
        assert_same(library.nearest_neighbors(X[:size], COUNT), [part[:size] for part in expected])
    graph = gk.NeighborsTransformer(JS, COUNT - 1).fit_transform(X)
    assert_same([part.reshape(-1, COUNT) for part in (graph.data, graph.indices)], expected)
    assert_same(
        dask.compute(*gkd.nearest_neighbors(JS, X, X, COUNT, partition_size=SIZE)), expected
    )
    for n_threads in (1, 3):
        with gk.config_context(n_threads=n_threads):
            assert_same(gk.nearest_neighbors(JS, X, X, COUNT), expected)
