"""Other libraries' objects and conventions."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skbio
from hmmlearn import hmm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import genkern as gk
from genkern import divergence as gd
from input.containers import polars
from public_estimators import LABELS, TRANSFORMERS, as_array, counts, name_of

JS = gd.JensenShannon()


def test_bytes_are_characters():
    assert gd.Lowbow(analyzer="char")([b"ACGT"], ["ACGT"]) == 0
    by_number = gk.SegmentHistograms(0, analyzer="char", vocabulary=[65, 67])
    assert_array_equal(by_number.transform([b"AAC"]).toarray(), [[2, 1]])


def test_big_endian_images_have_the_range_of_their_type():
    image = np.array([[[0, 200], [40000, 65535]]], ">u2")
    assert_array_equal(gk.ImageHistograms(0, levels=2).transform(image).toarray(), [[2, 2]])


def test_a_distance_matrix_of_scikit_bio(rng):
    D = JS.metric()(counts(rng, 12))
    held = skbio.DistanceMatrix(D, [f"s{i}" for i in range(12)])
    assert gk.centered_alignment(held, LABELS) == gk.centered_alignment(D, LABELS)
    assert gk.check_definiteness(held, kind="negative")
    assert_allclose(gd.Transport(cost=held)(np.eye(12)[:3]), D[:3, :3])


def test_lazy_frames_and_columns_of_vectors(rng):
    X = counts(rng, 4)
    rows = [sparse.csr_array(row[None]) for row in X]
    for held in (polars(X).lazy(), pd.Series(list(X)), pl.Series(X.tolist()), pl.Series(X), rows):
        assert_allclose(JS(held), JS(X), rtol=1e-12)


def test_frames_whose_number_types_differ_are_pooled(rng):
    X, Y = counts(rng, 4), counts(rng, 4) / 2
    tests = [
        gk.two_sample_test(JS, *sides, n_permutations=1).statistic
        for sides in [(X, Y), (polars(X.astype(int)), polars(Y))]
    ]
    assert_allclose(*tests)


@pytest.mark.parametrize(("transformer", "samples"), TRANSFORMERS, ids=name_of)
def test_every_transformer_names_its_features_and_sets_its_output(transformer, samples, rng):
    seed = {"random_state": 0} if "random_state" in transformer.get_params() else {}
    pipeline, X = make_pipeline(clone(transformer).set_params(**seed)), samples(rng, 12)
    plain = pipeline.fit(X).transform(X)
    if isinstance(transformer, gk.NeighborsTransformer):  # in a frame, no edge would be distance 0
        with pytest.raises(ValueError, match="sparse matrix"):
            pipeline.set_output(transform="pandas").transform(X)
        return
    framed = pipeline.set_output(transform="pandas").transform(X)
    names = pipeline.get_feature_names_out()
    if isinstance(transformer, gk.FitDistributions | gk.SeriesScaler):
        assert_array_equal(as_array(framed), as_array(plain))
    else:
        assert list(framed.columns) == list(names)
        assert_array_equal(framed, as_array(plain))
    if sparse.issparse(plain):
        LinearSVC().fit(plain, LABELS)


def test_a_context_is_named_in_reading_order():
    histograms = gk.ContextHistograms(2).set_output(transform="pandas").fit_transform(["abc"])
    assert list(histograms.columns[histograms.iloc[0] > 0]) == ["a b_c"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_gaussian_process_on_float32_points():
    X = np.linspace(0, 1, 10, dtype=np.float32)[:, None]
    ours, theirs = (
        GaussianProcessRegressor(kernel)
        .fit(X, np.sin(3 * X[:, 0].astype(float)))
        .predict(np.float32([[0.5]]), return_std=True)
        for kernel in (gk.GaussianKernel(), RBF())
    )
    assert_allclose(ours, theirs, atol=1e-5)
    assert_allclose(ours[0], 0.99749, atol=1e-5)
    assert gk.GaussianKernel()(X).dtype == np.float32


@pytest.mark.parametrize(
    ("kind", "covariances"),
    [("diag", [[1, 2], [3, 1]]), ("spherical", [1, 2]), ("tied", [[2, 1], [1, 2]])],
)
def test_an_hmmlearn_model_that_was_set_by_hand(kind, covariances, rng):
    model = hmm.GaussianHMM(2, kind)
    model.startprob_, model.transmat_ = np.array([0.4, 0.6]), np.array([[0.9, 0.1], [0.3, 0.7]])
    model.means_, model.covars_ = np.array([[0.0, 1], [2, 0]]), np.array(covariances, float)
    series = rng.standard_normal((7, 2))
    value = gk.MarginalizationKernel([model], normalize=False).log([series])
    assert not hasattr(model, "n_features")
    assert_allclose(value, 2 * model.score(series))


def test_the_way_round_zero_weights_in_an_svm(rng):
    X, labels, weights = rng.standard_normal((40, 2)), np.arange(40) % 2, np.arange(40) % 3
    kept = weights > 0
    ours = SVC(kernel=gk.GaussianKernel()).fit(X[kept], labels[kept], weights[kept])
    theirs = SVC(gamma=0.5).fit(X, labels, weights)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-6)
