"""Mean embeddings of sets of any type of sample."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import genkern as gk
import reference
from support import between, close, golden

MEANS = gk.MeanEmbeddingKernel(gk.GaussianKernel(2.0))


def blockwise(base, X):
    return [[base(x, y).mean() for y in X] for x in X]


def test_golden_values():
    given, expected = golden("mean_embedding")
    assert between(MEANS, given["x"], given["y"]) == close(expected["kernel"])
    assert between(MEANS.squared_distance(), given["x"], given["y"]) == close(
        expected["squared_distance"]
    )


@given(st.lists(st.integers(1, 400), min_size=1, max_size=9))
def test_sets_that_straddle_the_tiles_of_the_base(sizes):
    X = [np.random.default_rng(size).normal(size=(size, 3)) for size in sizes]
    assert_allclose(MEANS(X), blockwise(MEANS.base, X), rtol=1e-12)


@pytest.mark.parametrize("sigma", [0.1, 2, 1e7])
def test_equal_sets_are_at_zero_and_a_wide_kernel_keeps_its_digits(sigma, rng):
    x, y = rng.normal(size=(2, 6, 2))
    distance = gk.MeanEmbeddingKernel(gk.GaussianKernel(sigma)).squared_distance()
    twice = gk.PointSet(np.vstack([x, x[:1]]), [0.5, 1, 1, 1, 1, 1, 0.5])
    assert_array_equal(distance([x], [x, x[::-1], twice]), 0)
    assert_allclose(distance([x], [y]), reference.matrix(distance, [x], [y]), rtol=1e-10)


def test_members_of_any_type(rng):
    counts = [rng.integers(1, 9, (n, 4)) for n in (2, 5, 1)]
    words = [["GATTACA", "CATTAG"], ["TTACAG"], ["AAAA", "GATT", "TACA"]]
    for base, X in [
        (gk.JensenShannonKernel(), list(map(sparse.csr_array, counts))),
        (gk.KmerKernel(2), words),
        (gk.FunctionKernel(lambda a, b: float(a[0] == b[0])), words),
        (gk.GlobalAlignmentKernel(9.0), [list(rows) for rows in counts]),
        (MEANS, [list(rows) for rows in counts]),
    ]:
        assert_allclose(gk.MeanEmbeddingKernel(base)(X), blockwise(base, X), rtol=1e-12)
    frames = [pd.DataFrame(rows, columns=list("abcd")) for rows in counts]
    assert_allclose(MEANS([frames[0], frames[1][list("dcba")]], frames), MEANS(counts[:2], counts))
    weighted = gk.MeanEmbeddingKernel(gk.KmerKernel(2))
    assert_allclose(
        weighted([gk.PointSet(words[0], [2, 1])], words), weighted([[*words[0], "GATTACA"]], words)
    )


def test_the_bandwidth_is_learnt_and_tuned_on_sets(rng):
    X = [rng.normal(scale=scale, size=(30, 2)) for scale in (100, 200) * 20]
    model = gk.KernelClassifier(gk.MeanEmbeddingKernel(gk.GaussianKernel()))
    assert model.fit(X[:30], [0, 1] * 15).score(X[30:], [0, 1] * 5) == 1


@pytest.mark.parametrize(
    ("message", "X"),
    [
        ("sample 1 of X is empty", [[[1.0]], []]),
        ("sample 0 of X has the weight -1", [gk.PointSet([1, 2], [-1, 2])]),
        ("must have 2 weights", [gk.PointSet([1, 2], [1])]),
        ("one table", np.ones((5, 2))),
        ("columns", [np.ones((2, 2)), np.ones((2, 3))]),
    ],
)
def test_mistakes_are_named(message, X):
    with pytest.raises(ValueError, match=message):
        MEANS(X)


def test_sets_of_strings_without_the_embedding_are_warned_of(rng):
    sets = [["".join(rng.choice(list("ACDEFGHIK"), 9)) for _ in range(6)] for _ in range(4)]
    with pytest.warns(UserWarning, match="use MeanEmbeddingKernel"):
        gk.KmerKernel(3)(sets)
