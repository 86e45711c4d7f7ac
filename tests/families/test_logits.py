"""Histogram divergences between the softmaxes of logits."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import log_softmax, softmax
from sklearn.base import clone

import genkern as gk
import reference
from conformance.cases.histogram import ON_LOGITS
from genkern import divergence as gd

each_divergence = pytest.mark.parametrize("psi", ON_LOGITS, ids=repr)
each_dtype = pytest.mark.parametrize("dtype", [np.float64, np.float32])
KL = gd.KullbackLeibler(logits=True)


def assert_precise(psi, X, Y):
    expected = reference.matrix(psi, X, Y, digits=150)
    rtol, floor = (1e-3, 1e-37) if X.dtype == np.float32 else (1e-10, 1e-300)
    assert_allclose(psi(X, Y), expected, rtol, floor)
    assert_allclose(psi.paired(X, Y), expected.diagonal(), rtol, floor)


@each_divergence
@each_dtype
def test_nearly_equal_rows_keep_their_digits_at_any_offset(psi, dtype, rng):
    base = 3 * rng.standard_normal(19)
    gaps = np.geomspace(10 * np.finfo(dtype).eps, 0.1, 7)[:, None]
    Y = base + gaps * rng.standard_normal((7, 19))
    assert_precise(
        psi, np.array([base + shift for shift in (0, 0, 1, -7.3, 0, 50, 0)], dtype), Y.astype(dtype)
    )


@each_divergence
@each_dtype
def test_confident_rows_differ_by_their_tails(psi, dtype):
    X = np.array([[0, -40, -45], [60, 0, 1], [0, -30, -np.inf], [-50, 0, -50]], dtype)
    assert_precise(psi, X, X[::-1] + np.array([0, 0.5, -2], dtype))


@each_divergence
@given(seed=st.integers(0, 2**32 - 1), scale=st.sampled_from([0.1, 3, 20]))
def test_logits_give_what_their_softmax_does(psi, seed, scale):
    logits = scale * np.random.default_rng(seed).standard_normal((15, 21))
    expected = clone(psi).set_params(logits=False)(softmax(logits, axis=1))
    assert_allclose(psi(logits), expected, 1e-9, 1e-14)
    assert_allclose(psi(log_softmax(logits, axis=1)), expected, 1e-9, 1e-14)


@each_dtype
@pytest.mark.parametrize("symmetric", [False, True])
def test_only_a_mask_makes_kullback_leibler_infinite(dtype, symmetric):
    psi, lowest = gd.KullbackLeibler(symmetric, logits=True), np.finfo(np.float32).min / 4
    X = np.array([[0, 1, v] for v in (0, -80, -2000, -1e9, lowest, -np.inf)], dtype)
    assert_precise(psi, X, X[::-1].copy())
    masked = np.isinf(X[:, 2])
    assert_array_equal(
        np.isinf(psi(X)), masked ^ masked[:, None] if symmetric else masked & ~masked[:, None]
    )


@each_divergence
def test_the_extreme_finite_logits_do_no_harm(psi):
    X = np.array([[np.finfo(float).min, 1e200, 1e200], [np.finfo(float).min, -5, -5]])
    assert not psi(X, X[::-1].copy()).any()


def test_half_precision_is_computed_in_float32(rng):
    half = (8 * rng.standard_normal((20, 3000))).astype(np.float16)
    assert np.isinf(gd.KullbackLeibler()(softmax(half, axis=1))).mean() > 0.9
    logs = log_softmax(half.astype(float), axis=1)
    expected = (np.exp(logs)[:, None] * (logs[:, None] - logs)).sum(axis=2)
    found = [KL(held) for held in (half, list(half), pd.DataFrame(half), half.astype(">f2"))]
    found += [gk.ReferenceSet(KL, half)(half), gk.Cached(KL)(half)]
    found += [pickle.loads(pickle.dumps(gk.GramTransformer(KL).fit(half))).transform(half)]
    for matrix in found:
        assert matrix.dtype == np.float32
        assert_allclose(matrix, expected, 1e-4)


def test_the_tools_take_masked_logits(rng):
    X = rng.standard_normal((30, 6))
    X[:, 2] = -np.inf
    psi, P = gd.JensenShannon(logits=True), softmax(X, axis=1)
    plain = gd.JensenShannon()
    assert_array_equal(gk.nearest_neighbors(psi, X)[1], gk.nearest_neighbors(plain, P)[1])
    graphs = [gk.NeighborsTransformer(f).fit_transform(rows) for f, rows in ((psi, X), (plain, P))]
    assert_allclose(*(graph.toarray() for graph in graphs))
    features = gk.Nystroem(gk.Exponential(psi, "median"), 30).fit_transform(X)
    assert_allclose(
        features @ features.T, gk.GramTransformer(gk.JensenShannonKernel("median")).fit_transform(P)
    )
    assert gk.two_sample_test(psi, X[:15], X[15:]).statistic == pytest.approx(
        gk.two_sample_test(plain, P[:15], P[15:]).statistic
    )


def test_columns_are_matched_by_name():
    first = pd.DataFrame({"a": [2.0], "b": [-np.inf], "c": [0.0]})
    assert KL(first, first[["c", "a", "b"]]) == 0


@each_divergence
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([0, np.nan], "Y has NaN at row 1, column 1"),
        ([np.inf, 0], "Y has inf at row 1, column 0"),
        ([-np.inf, -np.inf], "row 1 of Y is wholly masked"),
    ],
)
def test_bad_rows_are_named(psi, row, message):
    with pytest.raises(ValueError, match=message):
        psi([[0, 2]], [[0, 2], row])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KL(sparse.eye(3).tocsr()), "is sparse"),
        (lambda: gd.JensenShannon(unit_mass=False, logits=True)([[0, 2]]), "unit_mass"),
        (lambda: gd.KullbackLeibler(smoothing=1, logits=True)([[0, 2]]), "pseudocount"),
        (lambda: KL(np.zeros((2, 5, 7))), r"np.reshape\(X, \(-1, X.shape\[-1\]\)\)"),
        (lambda: gk.GramTransformer(KL).fit(np.zeros((2, 5, 7))), "row of each position"),
        (lambda: KL(np.ma.masked_invalid([[3, 1, -np.inf]])), "-np.inf"),
        (lambda: KL([{"a": -1.0}, {"b": -2.0}]), r"fillna\(-np.inf\)"),
        (lambda: KL(*(pd.DataFrame([[2, 3]], columns=["a", c]) for c in "bc")), "minus infinity"),
        (lambda: gk.MultiresolutionKernel(gk.Exponential(KL), [0, 1])([[2, 3]]), "logits=True"),
        (lambda: gd.Lowbow(KL)(["red fox"]), "logits=True"),
        (lambda: gk.RandomFeatures(gk.Exponential(ON_LOGITS[0])).fit([[0, 2]]), "without logits"),
        (lambda: gd.JensenShannon()([[-1.0, 2]]), "logits=True"),
        (lambda: gd.JensenShannon()([[-1.0, -np.inf]]), "logits=True"),
    ],
)
def test_what_could_be_misread_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("rows", [[[0.2, 0.8], [0.5, 0.5]], np.eye(3)])
def test_probabilities_taken_for_logits_give_a_warning(rows):
    with pytest.warns(UserWarning, match="like probabilities"):
        KL(rows)
