import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

import genkern as gk
import reference
from benchmarks.image_data import cifar
from support import allow_empty_rows, between, close, golden

JS = gk.JensenShannonKernel(2.0)


def test_golden_value_from_arrays_of_leaves():
    given_, value = golden("multiresolution")
    k = gk.MultiresolutionKernel(gk.JensenShannonKernel(given_["t"]), given_["tree"], 0.3)
    assert between(k, given_["x"], given_["y"]) == close(value)


@st.composite
def trees(draw):
    nodes = list(draw(st.permutations(range(draw(st.integers(1, 5))))))
    while len(nodes) > 1:
        size = draw(st.integers(2, len(nodes)))
        nodes = list(draw(st.permutations([nodes[:size], *nodes[size:]])))
    return nodes[0]


@allow_empty_rows
@given(trees(), st.none() | st.floats(0, 1), st.integers(0, 99))
def test_equals_the_sum_over_partitions(tree, epsilon, seed):
    n_leaves = len(reference.multiresolution.leaves_of(tree))
    x, y = np.random.default_rng(seed).integers(3, size=(2, 2 * n_leaves))
    k = gk.MultiresolutionKernel(JS, tree, epsilon)
    assert k([x], [y]) == close(reference.matrix(k, [x], [y], digits=30), 1e-10)


def test_the_extremes_and_an_empty_row(rng):
    X = rng.random((5, 4, 3))
    X[2] = 0
    with pytest.warns(gk.EmptyRowWarning, match="row 2"):
        found = gk.MultiresolutionKernel(JS, [[0, 1], [2, 3]], 0)(X)
    with pytest.warns(gk.EmptyRowWarning):
        assert_allclose(found, JS(X.sum(axis=1)))
    X = X[:2] / X[:2].sum(axis=(1, 2), keepdims=True)
    leaves = [gk.JensenShannonKernel(2.0, unit_mass=False)(X[:, leaf]) for leaf in range(4)]
    assert_allclose(gk.MultiresolutionKernel(JS, [[0, 1], [2, 3]], 1)(X), np.prod(leaves, axis=0))


def test_epsilon_for_every_node_follows_the_written_order(rng):
    X, tree = rng.random((3, 6)), [2, [0, 1]]
    expected = gk.MultiresolutionKernel(JS, tree, [0.3, 0.8])(X)
    assert_array_equal(gk.MultiresolutionKernel(JS, tree, [0.3, 1, 0.8, 1, 1])(X), expected)


def test_leaves_as_they_come(rng):
    X, k = rng.random((3, 2, 4)), gk.MultiresolutionKernel(JS, [0, 1])
    for form in (X, X.tolist(), pd.Series(list(X)), list(map(sparse.csr_array, X))):
        assert_allclose(k(form), k(X.reshape(3, 8)), rtol=1e-12)
    assert k(X[:0], X).shape == (0, 3)


def test_logs_survive_underflow():
    k = gk.MultiresolutionKernel(gk.JensenShannonKernel(1e4), [0, 1], 0.5)
    assert k.log([[1, 0, 0, 0]], [[0, 0, 0, 1]]) == close([[-1e4 * np.log(2)]])


def test_sparse_leaves_stay_sparse():
    width = 10**11
    X = sparse.csr_array(([1.0] * 4, [0, width + 1, 1, width], [0, 2, 4]), shape=(2, 2 * width))
    assert gk.MultiresolutionKernel(gk.JensenShannonKernel(), [0, 1])(X)[0, 1] == close(0.75)


@pytest.mark.parametrize(
    ("hierarchy", "epsilon", "X", "message"),
    [
        ([0, 0], None, [[1, 1]], "none is number 1"),
        ([0, []], None, [[1, 1]], "empty list"),
        ([0, 1], 2, [[1, 1]], "epsilon must be between"),
        ([0, 1], [0.5, 0.5], [[1, 1]], "epsilon has 2 values"),
        ([0, 1], None, [[1, 1, 1]], "3 columns.*2 leaves"),
        ([0, 1], None, [[1, 1, 1, -1]], "row 0, column 3"),
        ([0, 1], None, [[[1, 2], [3]]], "sample 0 of X is ragged"),
        ([0, 1], None, np.ones((1, 4, 2)), r"sample 0 of X has shape \(4, 2\)"),
    ],
)
def test_bad_input(hierarchy, epsilon, X, message):
    with pytest.raises(ValueError, match=message):
        gk.MultiresolutionKernel(JS, hierarchy, epsilon)(X)


def test_quadtree_leaves_are_nested_blocks():
    words = np.arange(16).reshape(4, 4)
    quadtree = gk.ImageHistograms(n_words=16)
    found = quadtree.transform([words]).toarray().reshape(16, 16).argmax(axis=1)
    assert found[quadtree.hierarchy_].tolist() == [
        [0, 1, 4, 5],
        [2, 3, 6, 7],
        [8, 9, 12, 13],
        [10, 11, 14, 15],
    ]


def test_images_of_any_size_and_type(rng):
    images = [
        rng.integers(256, size=(h, w, 3), dtype=np.uint8) for h, w in [(7, 5), (1, 1), (9, 30)]
    ]
    grid = gk.ImageHistograms(1, (2, 3))
    counts = grid.transform(images).toarray()
    for image, row in zip(images, counts, strict=True):
        expected = np.zeros((2, 3, 4, 4, 4))
        for (i, j), _ in np.ndenumerate(image[..., 0]):
            cell = int((i + 0.5) / len(image) * 2), int((j + 0.5) / image.shape[1] * 3)
            expected[(*cell, *image[i, j] // 64)] += 1
        assert_array_equal(row, expected.ravel())
    assert_array_equal(grid.transform([image / 255 for image in images]).toarray(), counts)
    assert gk.ImageHistograms(0, n_words=2).transform([[[-1, 1]]]).toarray().tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("options", "images", "message"),
    [
        ({}, [np.full((2, 2), 7.0)], "image 0 has 7.0 at row 0.*value_range"),
        ({}, [np.zeros((2, 2)), np.full((2, 2), np.nan)], "image 1 has nan"),
        ({}, [np.zeros((2, 2)), np.zeros((2, 2, 3))], "channels"),
        ({}, np.zeros((2, 2)), "list of images"),
        ({"n_words": 3}, [[[3]]], "from -1 to 2"),
        ({"depth": 9}, [], "limit"),
    ],
)
def test_bad_images(options, images, message):
    with pytest.raises(ValueError, match=message):
        gk.ImageHistograms(**options).transform(images)


def test_segments_and_contexts():
    segments = gk.SegmentHistograms(1).fit(["the cat", "The dog"])
    counts = segments.transform(["cat cow the the", "", ["dog"]]).toarray()
    assert counts.tolist() == [[1, 0, 0, 0, 0, 2], [0] * 6, [0, 0, 0, 0, 1, 0]]
    contexts = gk.ContextHistograms(2, vocabulary="ab")
    counts = contexts.transform(["aabb", "b", "abnaba"]).toarray().reshape(3, 2, 2, 2)
    # sample, previous symbol, the one before, next symbol
    assert np.argwhere(counts).tolist() == [[0, 0, 0, 1], [0, 1, 0, 1], [2, 1, 0, 0]]
    assert contexts.hierarchy_ == [[0, 1], [2, 3]]


def test_a_transformer_as_the_hierarchy_is_fitted_on_each_fold():
    strings, y = (
        ["abababab", "babababa", "ababab", "aaaabbbb", "bbbbaaaa", "aaabbb"],
        [0] * 3 + [1] * 3,
    )
    k = gk.MultiresolutionKernel(gk.JensenShannonKernel(5.0), gk.ContextHistograms(1))
    with pytest.raises(NotFittedError, match="GramTransformer"):
        k(strings)
    model = make_pipeline(gk.GramTransformer(k), SVC(kernel="precomputed"))
    grid = {"gramtransformer__kernel__hierarchy__depth": [0, 1]}
    search = GridSearchCV(model, grid, cv=3, error_score="raise").fit(strings, y)
    assert (search.best_score_, search.best_index_) == (1, 1)


@pytest.mark.parametrize(
    "kind", [gk.ImageHistograms, gk.SegmentHistograms, gk.ContextHistograms, gk.LowbowCurves]
)
def test_the_estimator_checks_that_need_no_matrix(kind):
    for check in (
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check(kind.__name__, kind())


@pytest.mark.slow
def test_nesting_gains_on_cifar():
    (train, y), (test, truth) = cifar("train"), cifar("test")

    def accuracy(epsilon):
        k = gk.MultiresolutionKernel(
            gk.JensenShannonKernel("median"), gk.ImageHistograms(), epsilon
        )
        model = make_pipeline(gk.GramTransformer(k), SVC(kernel="precomputed", C=10))
        return model.fit(train, y).score(test, truth)

    found = accuracy(0), accuracy(0.5)
    print(found)
    assert found == pytest.approx((0.33, 0.42), abs=0.015)


@allow_empty_rows
@pytest.mark.parametrize(
    "base", [gk.NorthWestKernel(1 - np.eye(3)), gk.HeatKernel(normalize=False)]
)
def test_an_empty_sample_changes_no_other_multiresolution_entry(base):
    X = np.array([[1, 0, 2, 0, 1, 3], [0, 2, 1, 1, 1, 0], [0] * 6])
    kernel = gk.MultiresolutionKernel(base, [0, 1])
    assert_allclose(kernel(X)[:2, :2], kernel(X[:2]), rtol=1e-12)
