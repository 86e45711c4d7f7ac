"""Nystroem, explicit maps and the graph of neighbours."""

import pickle
from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist, jensenshannon
from sklearn.cluster import DBSCAN
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks
from threadpoolctl import threadpool_limits

import genkern as gk
import reference
from conformance.case import counts, vectors
from conformance.catalogue import CASES
from genkern import divergence as gd
from genkern._features.landmarks import pivoted_cholesky
from genkern._input.samples import Samples
from support import allow_empty_rows, close, each_output_check, golden

pytestmark = allow_empty_rows
JS = gd.JensenShannon()
METHODS = ("uniform", "cholesky")
SYMMETRIC_KERNELS = [
    case
    for case in CASES
    if isinstance(case.function, gk.Kernel) and case.function._guarantee().symmetric
]


def relative_error(Z, K, signs=1):
    return np.linalg.norm((Z * signs) @ Z.T - K) / np.linalg.norm(K)


class TestNystroem:
    @pytest.mark.parametrize("case", SYMMETRIC_KERNELS, ids=str)
    def test_is_exact_when_every_sample_is_a_landmark(self, case, rng):
        X = case.samples(rng, 7)
        K = case.function(X)
        if case.function.definiteness is gk.Definiteness.CONDITIONALLY_POSITIVE:
            K = K - K.mean(axis=0) - K.mean(axis=1)[:, None] + K.mean()
        model = gk.Nystroem(case.function, landmarks="cholesky", indefinite="flip", random_state=0)
        Z = model.fit_transform(X)
        assert_allclose((Z * model.signs_) @ Z.T, K, atol=1e-9 * np.abs(K).max())
        assert model.error_ < 1e-9

    @pytest.mark.parametrize("method", METHODS)
    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    def test_converges_and_knows_its_error(self, rng, method, dtype):
        X = rng.dirichlet(np.ones(5), 1200).astype(dtype)
        K = np.exp(-5 * cdist(X, X, "jensenshannon") ** 2)
        errors = []
        for count in (10, 40, 160):
            kernel = gk.JensenShannonKernel(5.0)
            model = gk.Nystroem(kernel, count, landmarks=method, random_state=0)
            Z = model.fit_transform(X)
            assert (Z.dtype, Z.shape) == (dtype, (1200, count))
            errors.append(relative_error(Z, K))
            assert errors[-1] / 2 < model.error_ < 2 * errors[-1]
        assert errors[2] < errors[1] / 3 < errors[0] / 9

    def test_is_the_textbook_formula_on_new_samples(self, rng):
        X, new = rng.normal(size=(2, 60, 4))
        model = gk.Nystroem(gk.GaussianKernel(), 9, n_candidates=20, random_state=0).fit(X)
        marks = X[model.component_indices_]
        C, W = (np.exp(-cdist(A, marks, "sqeuclidean") / 2) for A in (new, marks))
        assert relative_error(model.transform(new), C @ np.linalg.solve(W, C.T)) < 1e-12

    def test_pivots_follow_the_residual_diagonal(self):
        X = np.array([[1.0, 0, 0], [1, 0.5, 0], [0, 1, 1], [1, 1, 0.2]])
        K, random = X @ X.T, np.random.RandomState(0)
        with threadpool_limits(1):
            found = Counter(
                tuple(pivoted_cholesky(gk.LinearKernel(), Samples(X), 2, random, None))
                for _ in range(1500)
            )
        for i, j in permutations(range(4), 2):
            residual = K.diagonal() - K[i] ** 2 / K[i, i]
            expected = 1500 * K[i, i] / K.trace() * residual[j] / residual.sum()
            assert abs(found[i, j] - expected) < 4 * np.sqrt(expected)

    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    def test_duplicates(self, rng, dtype):
        X = rng.dirichlet(np.ones(8), 6).astype(dtype)[[0] * 500 + [1, 2, 3, 4, 5]]
        kernel = gk.ChiSquaredKernel()
        pivoted = gk.Nystroem(kernel, 20, landmarks="cholesky", random_state=0).fit(X)
        assert pivoted.signs_.sum() == 6
        assert len(set(pivoted.component_indices_)) == 20
        assert relative_error(pivoted.transform(X), kernel(X)) < 100 * np.finfo(dtype).eps
        uniform = gk.Nystroem(kernel, 20, random_state=0).fit(X)
        assert uniform.signs_.sum() == len(np.unique(uniform.components_, axis=0))
        assert (np.linalg.norm(uniform.transform(X), axis=1) < 1 + 1e-4).all()

    def test_an_indefinite_kernel_is_clipped_with_a_warning(self):
        X = np.vstack([np.eye(3), 1 - np.eye(3)])
        values, basis = np.linalg.eigh(gk.HeatKernel(10.0)(X))
        with pytest.warns(UserWarning, match="down to -0.00763"):
            model = gk.Nystroem(gk.HeatKernel(10.0)).fit(X)
        assert relative_error(model.transform(X), (basis * values.clip(0)) @ basis.T) < 1e-12
        assert model.error_ == close(
            np.linalg.norm(values.clip(max=0)) / np.linalg.norm(values), 1e-9
        )

    def test_a_bad_candidate_is_named_by_its_own_row(self):
        X = np.ones((100, 2))
        X[50:, 1] = -1
        with pytest.raises(ValueError, match=": X has -1 at row 50, column 1"):
            gk.Nystroem(gk.ChiSquaredKernel(), 5, n_candidates=20, random_state=0).fit(X)

    def test_strings_in_a_pipeline(self):
        words = pd.Series(["aa", "bb", "aaa", "bbb", "aaaab", "abbbb"] * 3)
        kernel = gk.Mapped(gk.JensenShannonKernel("median"), CountVectorizer(analyzer="char"))
        features = gk.Nystroem(kernel, 4, landmarks="cholesky", n_candidates=12, random_state=0)
        model = make_pipeline(features, LinearSVC()).fit(words, [0, 1] * 9)
        assert list(pickle.loads(pickle.dumps(model)).predict(["aaaa", "bbbb"])) == [0, 1]


class TestAdditiveFeatureMap:
    @pytest.mark.parametrize("kind", ["js", "chi2", "intersection"])
    def test_golden(self, kind):
        given, values = golden("homogeneous_feature_map")
        features = gk.AdditiveFeatureMap(kind, given["n"], step=given["L"])
        p, q = features.fit_transform([given["p"], given["q"]])
        assert p @ q == close(values[kind])

    @pytest.mark.parametrize(
        ("kind", "at_three", "at_forty"),
        [("js", 0.003, 1e-7), ("chi2", 0.006, 1e-7), ("intersection", 0.07, 0.02)],
    )
    def test_converges_within_its_stated_error(self, rng, kind, at_three, at_forty):
        X = counts(rng, 12) ** 4
        K = reference.matrix(gk.AdditiveKernel(kind), X, X)
        maps = [gk.AdditiveFeatureMap(kind, order).fit(X) for order in (0, 1, 3, 10, 40)]
        for features in maps:
            Z = features.transform(X)
            assert np.abs(Z @ Z.T - K).max() <= 2 * features.error_
        errors = [features.error_ for features in maps]
        assert errors == sorted(errors, reverse=True)
        assert errors[2] < at_three
        assert errors[4] < at_forty

    @pytest.mark.parametrize("unit_mass", [True, False])
    def test_hellinger_is_exact(self, rng, unit_mass):
        X = counts(rng, 8)
        Z = gk.AdditiveFeatureMap("hellinger", unit_mass=unit_mass).fit_transform(X)
        assert close(reference.matrix(gk.BhattacharyyaKernel(unit_mass=unit_mass), X, X)) == Z @ Z.T

    @pytest.mark.filterwarnings("ignore:X has one column")
    @given(st.integers(1, 40), st.integers(0, 5), st.booleans(), st.booleans())
    def test_sparse_equals_dense(self, bins, order, unit_mass, single):
        X = counts(np.random.default_rng(bins), 9, bins).astype("f4" if single else "f8")
        features = gk.AdditiveFeatureMap("js", order, unit_mass=unit_mass).fit(X)
        for layout, result in [(sparse.coo_array, sparse.csr_array), (sparse.csr_matrix,) * 2]:
            Z = features.transform(layout(X))
            assert (type(Z), Z.dtype, Z.indices.dtype) == (result, X.dtype, np.int32)
            Z.check_format(full_check=True)
            assert_array_equal(Z.toarray(), features.transform(X))
        assert len(features.get_feature_names_out()) == Z.shape[1]

    def test_very_wide_rows_stay_sparse(self):
        X = sparse.csr_array(([4.0], [2**40 - 1], [0, 1, 1]), shape=(2, 2**40))
        with pytest.warns(gk.EmptyRowWarning, match="row 1"):
            Z = gk.AdditiveFeatureMap(order=1).fit_transform(X)
        assert Z.indices.tolist() == [3 * 2**40 + k for k in (-3, -2, -1, 0)]


RANDOM = [
    (gk.GaussianKernel(2.0), vectors),
    (gk.LaplaceKernel(0.3), vectors),
    (gk.LaplaceKernel(0.3, 1.5), vectors),
    (gk.LaplaceKernel(0.5, 0.4), vectors),
    (gk.EuclideanHeatKernel(1.5), vectors),
    (gk.GammaKernel(0.3, 2.0), counts),
    (gk.LevyKernel(0.08), counts),
    (gk.JensenShannonKernel(3.0), counts),
    (gk.JensenShannonKernel(0.7, unit_mass=False), counts),
    (gk.ChiSquaredKernel(), counts),
    (gk.Exponential(2 * (3 * JS) ** 0.5, 0.4), counts),
    (gk.Exponential(gd.SquaredHellinger()), counts),
    (gk.Exponential(gd.TotalVariation(unit_mass=False), 0.2), counts),
    (gk.Exponential(gd.RootL1() ** 0.5, 0.5), counts),
]


@pytest.mark.parametrize(("kernel", "samples"), RANDOM, ids=[repr(k)[:40] for k, _ in RANDOM])
def test_random_features_converge(rng, kernel, samples):
    X = samples(rng, 8)
    K = reference.matrix(kernel, X, X)
    for count in (1001, 60_000):
        features = gk.RandomFeatures(kernel, count, order=8, random_state=0).fit(X)
        Z = features.transform(X)
        assert Z.shape == (8, count)
        # Four standard errors: each term has a variance of at most the largest value squared.
        assert np.abs(Z @ Z.T - K).max() < 4 * K.max() / np.sqrt(count)
    assert_allclose(features.transform(sparse.csr_array(X)) @ Z.T, Z @ Z.T, atol=1e-6 * K.max())


def test_a_single_random_feature_is_unbiased():
    features = gk.RandomFeatures(gk.GaussianKernel(), 1, random_state=np.random.RandomState(0))
    products = [features.fit_transform([[0.3], [1.3]]).prod() for _ in range(500)]
    assert abs(np.mean(products) - np.exp(-0.5)) < 4 / np.sqrt(500)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "estimator",
    [
        gk.Nystroem(gk.JensenShannonKernel(5.0), 333, landmarks="cholesky", random_state=0),
        gk.RandomFeatures(gk.JensenShannonKernel(), 333, random_state=0),
        gk.AdditiveFeatureMap(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
@pytest.mark.slow
def test_thread_count_changes_no_bit(rng, estimator, dtype):
    X, results = counts(rng, 1501, 90).astype(dtype), []
    for n_threads in (1, 2, 3):
        with gk.config_context(n_threads=n_threads), threadpool_limits(n_threads):
            results.append(estimator.fit_transform(X))
    assert_array_equal(results[0], results[1])
    assert_array_equal(results[0], results[2])


class TestNeighborsTransformer:
    @pytest.mark.parametrize("mode", ["distance", "connectivity"])
    def test_is_scikit_learns_graph(self, rng, mode):
        X, new = rng.dirichlet(np.ones(4), (2, 30))
        ours = gk.NeighborsTransformer(JS.metric(), 4, mode=mode)
        theirs = KNeighborsTransformer(n_neighbors=4, mode=mode, metric=jensenshannon)
        for method, samples in [("fit_transform", X), ("transform", new)]:
            found, expected = (getattr(model, method)(samples) for model in (ours, theirs))
            assert_array_equal(found.indices, expected.indices)
            assert_allclose(found.data, expected.data, rtol=1e-9)

    def test_feeds_precomputed_estimators(self, rng):
        y = np.arange(80) % 2
        X = rng.poisson(np.array([[200, 20, 20], [20, 20, 200]])[y])

        def after_graph(estimator):
            return make_pipeline(gk.NeighborsTransformer(JS.metric(), 17), estimator)

        classifier = after_graph(KNeighborsClassifier(17, metric="precomputed"))
        assert classifier.fit(X[:50], y[:50]).score(X[50:], y[50:]) == 1
        assert_array_equal(after_graph(DBSCAN(0.2, metric="precomputed")).fit_predict(X), y)
        tsne = TSNE(perplexity=5, metric="precomputed", init="random", random_state=0)
        points = after_graph(tsne).fit_transform(X)
        assert_array_equal(y[np.argsort(cdist(points, points))[:, 1]], y)


@pytest.mark.parametrize(
    ("estimator", "error", "message"),
    [
        (gk.Nystroem(JS), TypeError, "Exponential"),
        (gk.Nystroem(gk.LinearKernel(), 0), ValueError, "n_components"),
        (gk.Nystroem(gk.LinearKernel(), landmarks="best"), ValueError, "'uniform', 'cholesky'"),
        (gk.Nystroem(gk.Exponential(gd.KullbackLeibler())), ValueError, "not symmetric"),
        (gk.AdditiveFeatureMap("rbf"), ValueError, "kind must be"),
        (gk.AdditiveFeatureMap(order=101), ValueError, "between 0 and 100"),
        (gk.AdditiveFeatureMap(step=0), ValueError, "step must be positive"),
        (gk.RandomFeatures(gk.HeatKernel()), ValueError, "Nystroem takes any"),
        (gk.RandomFeatures(gk.Exponential(JS**2)), ValueError, "a <= 1"),
        (gk.RandomFeatures(gk.GaussianKernel(), 10**13), MemoryError, "lower n_components"),
        (gk.NeighborsTransformer(JS, 3), ValueError, "there are 3 samples"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_parameters(estimator, error, message):
    with pytest.raises(error, match=message):
        estimator.fit_transform([[1, 2], [9, 1], [1, 1]])


DENSE = [
    gk.Nystroem(gk.JensenShannonKernel(), 5),
    gk.Nystroem(gk.GaussianKernel("median"), 5, landmarks="cholesky"),
    gk.AdditiveFeatureMap(),
    gk.RandomFeatures(gk.JensenShannonKernel(), 9),
    gk.RandomFeatures(gk.GaussianKernel("median")),
    gk.RandomFeatures(gk.GammaKernel()),
]
GRAPH = gk.NeighborsTransformer(JS, 2)


@estimator_checks.parametrize_with_checks([*DENSE, GRAPH])
def test_check_estimator(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # else one check skips itself
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
@pytest.mark.parametrize("estimator", [*DENSE, GRAPH], ids=repr)
@each_output_check
def test_feature_names_and_set_output(estimator, check):
    check(type(estimator).__name__, estimator)
