import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.cluster import SpectralClustering
from sklearn.decomposition import KernelPCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR, OneClassSVM
from sklearn.utils import estimator_checks

import genkern as gk
from genkern._base import results
from support import allow_empty_rows, close, each_output_check, golden

JS = gk.divergence.JensenShannon()


@pytest.fixture
def topics(rng):
    labels = np.arange(60) % 3
    return rng.poisson(2 + 12 * np.eye(3, 7)[labels]).astype(float), labels


@pytest.fixture
def matrices(monkeypatch):
    """The shape of every matrix that is computed."""
    shapes, compute = [], results.compute

    def recording(call, values, **options):
        shapes.append(values.pairs.shape)
        return compute(call, values, **options)

    monkeypatch.setattr(results, "compute", recording)
    return shapes


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("make", "method"),
    [
        (SVC, "decision_function"),
        (SVR, "predict"),
        (OneClassSVM, "decision_function"),
        (KernelRidge, "predict"),
        (lambda kernel: KernelPCA(2, kernel=kernel), "transform"),
    ],
)
def test_estimators_make_one_call_a_matrix(topics, matrices, make, method, layout):
    X, y = layout(topics[0]), topics[1]
    kernel = gk.JensenShannonKernel(2) + 0.5 * gk.BhattacharyyaKernel()
    found = getattr(make(kernel=kernel).fit(X[:45], y[:45]), method)(X[45:])
    assert matrices == [(45, 45), (15, 45)]
    precomputed = make(kernel="precomputed").fit(kernel(X[:45]), y[:45])
    assert_allclose(found, getattr(precomputed, method)(kernel(X[45:], X[:45])), atol=1e-9)


def test_spectral_clustering(topics, matrices):
    X, y = topics
    model = SpectralClustering(3, affinity=gk.JensenShannonKernel(10), random_state=0)
    assert adjusted_rand_score(y, model.fit_predict(X)) > 0.9
    assert matrices == [(60, 60)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "make", [lambda k: GaussianProcessRegressor(k, alpha=0.01), GaussianProcessClassifier]
)
@pytest.mark.parametrize(
    "kernel",
    [
        2.0 * gk.JensenShannonKernel(t_bounds=(0.1, 3)) + 0.5,
        ConstantKernel() * gk.Cached(gk.GeodesicKernel()) + WhiteKernel(0.1),
        gk.Normalized(gk.PolynomialKernel()) * gk.GaussianKernel(10) + WhiteKernel(0.1),
    ],
)
def test_gaussian_processes_tune_with_true_gradients(topics, matrices, make, kernel):
    X, y = topics[0], topics[1] == 0
    model = make(kernel).fit(X, y)
    assert set(matrices) <= {(60, 60), (60, 1)}
    assert model.score(X, y) > 0.9
    assert model.log_marginal_likelihood_value_ > model.log_marginal_likelihood(kernel.theta)
    assert (model.kernel_.theta <= kernel.bounds[:, 1] + 1e-12).all()
    _, gradient = model.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    slopes = approx_fprime(kernel.theta, model.log_marginal_likelihood, 1e-6)
    assert_allclose(gradient, slopes, rtol=1e-3, atol=1e-4)


def test_hyperparameters_and_bounds():
    kernel = 2 * gk.GaussianKernel(3, sigma_bounds=(1, 9)) + gk.LevyKernel(t_bounds="fixed")
    names = [parameter.name for parameter in kernel.hyperparameters]
    assert names == ["first__factor", "first__kernel__sigma", "second__t"]
    assert_allclose(np.exp(kernel.theta), [2, 3])
    assert_allclose(np.exp(kernel.bounds), [[1e-5, 1e5], [1, 9]])
    assert kernel.clone_with_theta(np.log([4, 5])).first.kernel.sigma == pytest.approx(5)
    assert kernel.first.is_stationary()
    assert not kernel.is_stationary()


def test_golden_estimators():
    kernel = gk.GaussianKernel()
    given, value = golden("kernel_ridge")
    X, y, query = np.array(given["X"]), given["y"], np.array([given["query"]])
    assert KernelRidge(alpha=0.1, kernel=kernel).fit(X, y).predict(query) == close(
        [value["prediction"]]
    )
    svm = SVC(C=2, kernel=kernel, tol=1e-9).fit(X, y)
    assert svm.decision_function(query) == close([golden("svm")[1]["decision"]], rel=1e-4)
    novelty = OneClassSVM(nu=0.7, kernel=kernel, tol=1e-9).fit(X).decision_function(query)
    assert novelty / (0.7 * 6) == close([golden("one_class_svm")[1]["decision"]], rel=1e-4)
    pca = KernelPCA(2, kernel=gk.PolynomialKernel(2, 0)).fit(X)
    assert abs(pca.transform(query)[0]) == close(golden("kernel_pca")[1]["abs_projections"])


@pytest.mark.parametrize("n_jobs", [None, 2])
@pytest.mark.filterwarnings("ignore:the Gram matrix is numerically the identity")  # at t=1e4
@pytest.mark.slow
def test_nested_parameters_in_a_grid_search(topics, n_jobs):
    kernel = gk.Cached(gk.Exponential(JS**0.5))
    grid = {"kernel__kernel__t": [1.0, 1e4], "kernel__kernel__divergence__exponent": [0.5, 1.0]}
    search = GridSearchCV(SVC(kernel=kernel), grid, n_jobs=n_jobs, error_score="raise").fit(*topics)
    assert search.best_params_["kernel__kernel__t"] == 1
    assert search.cv_results_["mean_test_score"].min() < 0.9 < search.best_score_
    assert kernel.kernel.t == 1


def test_strings_reach_kernel_ridge_in_a_grid_search():
    strings, y = ["aa", "aaa", "aaaab", "bb", "bbb", "abbbb"], [1, 1, 1, -1, -1, -1]
    kernel = gk.Mapped(gk.JensenShannonKernel("median"), CountVectorizer(analyzer="char"))
    model = make_pipeline(gk.GramTransformer(kernel), KernelRidge(kernel="precomputed", alpha=0.1))
    grid = {
        "gramtransformer__kernel__kernel__t": [1e-6, "median"],
        "gramtransformer__kernel__transform__ngram_range": [(1, 1), (1, 2)],
    }
    folds = [(np.delete(np.arange(6), [k, k + 3]), [k, k + 3]) for k in range(3)]
    search = GridSearchCV(model, grid, cv=folds, error_score="raise").fit(strings, y)
    assert search.best_params_["gramtransformer__kernel__kernel__t"] == "median"
    assert_array_equal(np.sign(search.predict(["aaaaa", "babb"])), [1, -1])


def test_a_gaussian_process_takes_strings():
    kernel = gk.Exponential(
        gk.divergence.FunctionDivergence(lambda a, b: abs(len(a) - len(b)), "negative")
    )
    model = GaussianProcessRegressor(kernel, optimizer=None).fit(["a", "bbb"], [1, 3])
    assert_allclose(model.predict(["ccc"]), [3], rtol=1e-6)


def test_the_median_comes_from_the_training_fold(topics):
    X, y = topics
    kernel = gk.JensenShannonKernel("median")
    model = make_pipeline(gk.GramTransformer(kernel), SVC(kernel="precomputed"))
    result = cross_validate(model, X, y, cv=3, return_estimator=True, return_indices=True)
    for fitted, train in zip(result["estimator"], result["indices"]["train"], strict=True):
        assert fitted[0].kernel_.t == close(1 / np.median(pdist(X[train], "jensenshannon") ** 2))
    with pytest.raises(ValueError, match="t='median' is learnt from training samples"):
        kernel(X)


@pytest.mark.parametrize(
    "kernel",
    [
        gk.GaussianKernel("median"),
        gk.HeatKernel("median"),
        gk.GeodesicKernel("median"),
        gk.MahalanobisKernel(t="median"),
        gk.GaussianOver(gk.ChiSquaredKernel("median"), "median"),
        gk.Normalized(gk.JensenShannonKernel("median", normalize=False)),
        gk.Cached(gk.OnField(gk.LaplaceKernel("median"), [0, 2])),
    ],
    ids=repr,
)
def test_the_median_pair_gets_one_over_e(rng, kernel):
    matrix = gk.GramTransformer(kernel).fit_transform(rng.random((10, 4)))
    assert np.median(matrix[np.triu_indices(10, 1)]) == close(np.exp(-1))


def test_the_median_among_duplicates():
    gram = gk.GramTransformer(gk.LaplaceKernel("median"))
    assert gram.fit([[0]] * 9 + [[4]]).kernel_.t == 0.25
    with pytest.raises(ValueError, match="has no median"):
        gram.fit([[1], [1]])


def test_a_learnt_covariance_ignores_units_and_constant_columns(rng):
    X = rng.standard_normal((30, 3))
    gram = gk.GramTransformer(gk.MahalanobisKernel())
    rescaled = np.column_stack([X * [1e-6, 1, 1e6], np.full(30, 0.1)])
    expected = np.exp(-(pdist(X, "mahalanobis") ** 2))
    assert_allclose(gram.fit_transform(rescaled)[np.triu_indices(30, 1)], expected, rtol=1e-4)


def test_a_fitted_part_survives_clone_pickle_and_fit():
    kernel = gk.Mapped(gk.LinearKernel(), CountVectorizer().fit(["red"]))
    for twin in (clone(kernel), pickle.loads(pickle.dumps(kernel))):
        assert gk.GramTransformer(twin).fit_transform(["red red fox"]) == 4


def test_a_fitted_transformer_owns_its_samples(topics):
    X = topics[0]
    gram = gk.GramTransformer(gk.JensenShannonKernel()).fit(X)
    query, expected = X[:2].copy(), gram.transform(X[:2])
    X[:] = 1
    assert_array_equal(pickle.loads(pickle.dumps(gram)).transform(query), expected)


def test_frames_in_and_out(topics):
    frame = pd.DataFrame(topics[0], columns=list("abcdefg"), index=np.arange(60) + 100)
    for kernel in (gk.JensenShannonKernel(), gk.OnField(gk.LinearKernel(), ["b", "c"])):
        gram = gk.GramTransformer(kernel).set_output(transform="pandas").fit(frame[:3])
        result = gram.transform(frame[3:])
        assert list(gram.feature_names_in_) == list(frame.columns)
        assert list(result.columns) == ["gramtransformer0", "gramtransformer1", "gramtransformer2"]
        assert_array_equal(result.index, frame.index[3:])
        assert_allclose(result, kernel(frame[3:], frame[:3]))
        with pytest.raises(ValueError, match="same order"):
            gram.transform(frame[list("gfedcba")])


ESTIMATORS = [
    gk.GramTransformer(gk.JensenShannonKernel()),
    gk.GramTransformer(gk.GaussianKernel("median")),
    gk.GramTransformer(gk.MahalanobisKernel()),
    gk.GramTransformer(JS.metric()),
    gk.FisherVectors(gk.models.Gaussian("diag", ridge=0.1), "diagonal"),
    gk.FisherVectors(gk.models.Multinomial(pseudocount=1), "full", center=False),
    gk.HilbertEmbedding(gk.ChiSquaredKernel(), 2),
    gk.HilbertEmbedding(gk.divergence.SquaredEuclidean()),
    *(gk.SpectralTransform(method) for method in ("clip", "flip", "shift", "square")),
]


@allow_empty_rows
@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_check_estimator(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # else one check skips itself
    check(estimator)


@allow_empty_rows
@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@each_output_check
def test_feature_names_and_set_output(estimator, check):
    check(type(estimator).__name__, estimator)


def test_transformers_refuse_what_a_direct_call_does():
    gram = gk.GramTransformer(gk.JensenShannonKernel())
    with pytest.raises(ValueError, match="masked value"):
        gram.fit(np.ma.array([[1, 99.0], [1, 0]], mask=[[0, 1], [0, 0]]))
    with pytest.raises(TypeError, match="vectorise text"):
        gram.fit([["1", "2"], ["3", "4"]])


@pytest.mark.parametrize("bounds", ["free", None, (0, 1), (2, 1)])
def test_bad_bounds_are_named(topics, bounds):
    with pytest.raises(ValueError, match="t_bounds must be"):
        GaussianProcessRegressor(gk.JensenShannonKernel(t_bounds=bounds)).fit(*topics)
