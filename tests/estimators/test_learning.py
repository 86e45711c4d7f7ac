"""Alignment, multiple kernel learning, leave-one-out ridge and the generative classifier."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KernelDensity
from sklearn.svm import SVC, SVR
from sklearn.utils import estimator_checks

import genkern as gk
from support import allow_empty_rows, close, golden

PAIR = [gk.GaussianKernel("median"), gk.LinearKernel()]
ESTIMATORS = [
    gk.MultipleKernelClassifier(PAIR),
    gk.MultipleKernelClassifier(PAIR, "pnorm", p=2),
    gk.MultipleKernelRegressor(PAIR),
    gk.KernelRidgeCV(gk.GaussianKernel("median"), fit_intercept=True),
    gk.KernelRidgeCV("precomputed"),
    gk.GenerativeClassifier(gk.models.Gaussian(ridge=0.01)),
]


@allow_empty_rows
@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_check_estimator(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # else one check skips itself
    check(estimator)


def centered(K):
    H = np.eye(len(K)) - 1 / len(K)
    return H @ K @ H


def cosine(K, L):
    K, L = centered(K), centered(L)
    return np.sum(K * L) / np.linalg.norm(K) / np.linalg.norm(L)


def test_golden_alignment():
    case, value = golden("centred_alignment")
    kernel = gk.GaussianKernel(case["sigma"])
    assert gk.centered_alignment(kernel, case["X"], case["y"]) == close(value)
    assert gk.centered_alignment(kernel(case["X"]), list("nnnyyy")) == close(value)


@given(st.integers(0, 999), st.sampled_from([1e-200, 1, 1e200]))
def test_alignment_is_the_cosine(seed, scale):
    rng = np.random.default_rng(seed)
    K, L = (gk.GaussianKernel()(rng.normal(size=(9, 2))) for _ in range(2))
    labels, numbers = rng.permutation(list("aabbbcccc")), rng.normal(size=9)
    ideals = [labels[:, None] == labels, np.outer(numbers, numbers), L]
    for y, ideal in zip([labels, numbers * scale, L], ideals, strict=True):
        assert gk.centered_alignment((K + 3) * scale, y) == close(cosine(K, ideal), 1e-9)


def test_a_divergence_that_separates_the_classes_is_aligned_with_them():
    X, y = [[1, 0], [2, 0], [0, 1], [0, 3]], list("aabb")
    assert gk.centered_alignment(gk.divergence.JensenShannon(), X, y) == close(1)


def test_a_constant_has_no_alignment():
    assert gk.centered_alignment(np.full((3, 3), 0.1), [0, 1, 1]) == 0
    assert gk.centered_alignment(np.eye(3), [0.1] * 3) == 0


def test_golden_ridge():
    case, value = golden("kernel_ridge")
    ridge = gk.KernelRidgeCV(gk.GaussianKernel(case["sigma"]), case["lambda"])
    ridge.fit(case["X"], case["y"])
    assert ridge.loo_residuals_ == close(value["loo_residuals"])
    assert ridge.predict([case["query"]]) == close([value["prediction"]])


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("kernel", [gk.ChiSquaredKernel(), gk.NegativeGeodesicKernel()], ids=repr)
def test_the_path_equals_refitting(rng, kernel, intercept):
    X, y, alphas = rng.random((12, 4)), rng.normal(5, size=(12, 2)), [0.003, 0.1, 30]
    K = kernel(X)

    def residual(alpha, i):
        rest = np.arange(12) != i
        system = np.block(
            [[K[rest][:, rest] + alpha * np.eye(11), np.ones((11, 1))], [np.ones(12)]]
        )
        system[-1] = np.append(np.ones(11), 0) if intercept else np.eye(12)[-1]
        solution = np.linalg.solve(system, np.vstack([y[rest], [0, 0]]))
        return y[i] - np.append(K[i, rest], 1) @ solution

    residuals = np.array([[residual(alpha, i) for i in range(12)] for alpha in alphas])
    errors = (residuals**2).mean(axis=(1, 2))
    ridge = gk.KernelRidgeCV(kernel, alphas, fit_intercept=intercept).fit(X, y)
    assert ridge.loo_errors_ == close(errors, 1e-8)
    assert ridge.alpha_ == alphas[errors.argmin()]
    assert ridge.loo_residuals_ == close(residuals[errors.argmin()], 1e-8)


def test_ridge_predicts_as_scikit_learn_does(rng):
    X, new = rng.normal(2, size=(30, 4)), rng.normal(size=(5, 4))
    y, alphas = X[:, 0] + 9 + rng.normal(size=30), np.geomspace(0.01, 100, 9)
    ours = gk.KernelRidgeCV(gk.LinearKernel(), alphas, fit_intercept=True).fit(X, y)
    assert ours.predict(new) == close(RidgeCV(alphas).fit(X, y).predict(new), 1e-9)
    ours = gk.KernelRidgeCV(gk.GaussianKernel()).fit(X, y)
    theirs = KernelRidge(ours.alpha_, kernel="rbf", gamma=0.5).fit(X, y)
    assert ours.predict(new) == close(theirs.predict(new), 1e-8)


def test_a_singular_penalty_is_passed_over():
    K = [[0, 1], [1, 0]]  # its eigenvalue -1 cancels the penalty 1
    assert gk.KernelRidgeCV("precomputed", [1, 2]).fit(K, [1, 2]).loo_errors_[0] == np.inf
    with pytest.raises(ValueError, match="singular at every penalty"):
        gk.KernelRidgeCV("precomputed", [1]).fit(K, [1, 2])


FIELDS = [gk.OnField(gk.GaussianKernel(), column) for column in range(3)]


@pytest.fixture
def fields(rng):
    """Two columns that matter and one of noise, with the kernels' matrices at unit variance."""
    X = rng.normal(size=(60, 3))
    matrices = [centered(kernel(X)) for kernel in FIELDS]
    return X, X[:, 0] + 0.7 * X[:, 1], np.array([K / K.diagonal().mean() for K in matrices])


def test_weights_by_alignment_maximise_it(fields):
    X, z, matrices = fields
    labels = np.digitize(z, [-0.5, 0.5])
    for model, y, ideal in [
        (gk.MultipleKernelClassifier(FIELDS), labels, labels[:, None] == labels),
        (gk.MultipleKernelRegressor(FIELDS), z, np.outer(z, z)),
    ]:
        expected = optimize.nnls(matrices.reshape(3, -1).T, centered(ideal).ravel())[0]
        assert model.fit(X, y).weights_ == pytest.approx(expected / expected.sum())


def dual_objective(K, y, regression):
    """Of support vector regression, or summed over two-class machines."""
    if regression:
        svr = SVR(kernel="precomputed", tol=1e-6).fit(K, y)
        a, s = svr.dual_coef_[0], svr.support_
        return a @ y[s] - 0.1 * np.abs(a).sum() - a @ K[s][:, s] @ a / 2
    total = 0
    for pair in (y != left_out for left_out in range(3)):
        svc = SVC(kernel="precomputed", tol=1e-6).fit(K[pair][:, pair], y[pair])
        a, s = svc.dual_coef_[0], np.flatnonzero(pair)[svc.support_]
        total += np.abs(a).sum() - a @ K[s][:, s] @ a / 2
    return total


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("regression", [False, True])
def test_the_alternation_finds_the_best_margin(fields, p, regression):
    X, z, matrices = fields
    y = z if regression else np.digitize(z, [-0.5, 0.5])
    kind = gk.MultipleKernelRegressor if regression else gk.MultipleKernelClassifier
    weights = kind(FIELDS, "pnorm", p=p, tol=1e-4).fit(X, y).weights_

    def objective(free):
        unit = np.abs(free) / np.linalg.norm(free, p)
        return dual_objective(np.tensordot(unit, matrices, 1), y, regression)

    options = {"xatol": 1e-2, "fatol": 1e-3}
    best = optimize.minimize(objective, np.ones(3), method="Nelder-Mead", options=options)
    assert np.linalg.norm(weights, p) == pytest.approx(1)
    assert objective(weights) <= best.fun * 1.0005 < objective(np.ones(3))
    assert weights.argmin() == 2


@pytest.mark.parametrize("cuts", [[0], [-0.5, 0.5], [-1, -0.3, 0.3, 1]])
def test_with_one_kernel_it_predicts_as_the_solver_does(fields, rng, cuts):
    (X, z, _), new = fields, rng.normal(size=(200, 3))
    y = np.digitize(z, cuts)
    for model, solver in [(gk.MultipleKernelClassifier, SVC), (gk.MultipleKernelRegressor, SVR)]:
        fitted = model([gk.GaussianKernel()]).fit(X, y)
        expected = solver(kernel=fitted.kernel_).fit(X, y).predict(new)
        assert fitted.predict(new) == pytest.approx(expected, abs=5e-3)


def test_a_search_reaches_one_kernel_by_position_or_key(fields):
    X, z, _ = fields
    for kernels, key in [([gk.GaussianKernel()], 0), ({"near": gk.GaussianKernel()}, "near")]:
        grid = {f"kernels__{key}__sigma": [1e-3, 2.0]}
        search = GridSearchCV(gk.MultipleKernelRegressor(kernels), grid, cv=2).fit(X, z)
        assert search.best_estimator_.kernels[key].sigma == 2.0
        assert kernels[key].sigma == 1
    with pytest.raises(ValueError, match="names no parameter"):
        gk.MultipleKernelRegressor(kernels).set_params(kernels__far__sigma=2)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_ridge_refuses_targets_whose_squares_do_not_fit(fields, scale):
    with pytest.raises(ValueError, match="rescale it"):
        gk.KernelRidgeCV(gk.LinearKernel()).fit(fields[0], scale * fields[1])


def test_the_learnt_kernel_gives_the_predictions(fields, rng):
    (X, z, _), new = fields, rng.normal(size=(20, 3))
    y = np.array(["low", "mid", "high"])[np.digitize(z, [-0.5, 0.5])]
    model = gk.MultipleKernelClassifier(FIELDS, "pnorm", p=1.5, C=3).fit(X, y)
    svc = SVC(kernel=model.kernel_, C=3).fit(X, y)
    assert model.decision_function(new) == pytest.approx(svc.decision_function(new), abs=5e-3)
    rescaled = [1e6 * FIELDS[0] + 5, FIELDS[1], 1e-6 * FIELDS[2]]
    same = clone(model).set_params(kernels=rescaled).fit(X, y)
    assert same.weights_ == pytest.approx(model.weights_, abs=1e-3)
    with pytest.warns(ConvergenceWarning):
        model.set_params(max_iter=1).fit(X, y)


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_records_with_a_sequence_a_graph_and_a_constant(rng, form):
    y = ["ring", "star"] * 10
    shapes = {"ring": nx.cycle_graph, "star": nx.star_graph}
    X = form(
        {"dna": "".join(rng.choice(list("acgt"), 30 + i)), "graph": shapes[c](4 + i % 3), "one": 1}
        for i, c in enumerate(y)
    )
    hmm = gk.models.CategoricalHMM(2, random_state=0)
    kernels = [
        gk.OnField(gk.FisherKernel(hmm), "dna"),
        gk.OnField(gk.MarginalizedGraphKernel(topology="degree"), "graph"),
        gk.OnField(gk.LinearKernel(), "one"),
    ]
    grid = {"method": ["alignment", "pnorm"]}
    search = GridSearchCV(gk.MultipleKernelClassifier(kernels), grid, cv=2).fit(X, y)
    model = pickle.loads(pickle.dumps(search.best_estimator_))
    assert list(search.cv_results_["mean_test_score"]) == [1, 1]
    assert list(model.predict(X[:4])) == y[:4]
    assert model.weights_[1] > 0.8
    assert model.weights_[2] == 0
    assert gk.KernelRidgeCV(kernels[1]).fit(X, [0, 1] * 10).score(X, [0, 1] * 10) > 0.99


@pytest.mark.parametrize("prior", ["empirical", "uniform", {"b": 1, "a": 3}, [3, 1]], ids=str)
def test_the_generative_classifier_is_naive_bayes(rng, prior):
    X, y = rng.poisson(3, (40, 5)), np.array(["b"] * 30 + ["a"] * 10)
    shares = {"empirical": [0.25, 0.75], "uniform": [0.5, 0.5]}.get(str(prior), [0.75, 0.25])
    ours = gk.GenerativeClassifier(gk.models.Multinomial(pseudocount=1), prior)
    theirs = MultinomialNB(class_prior=shares).fit(X, y)
    assert ours.fit(sparse.coo_array(X), y).predict_proba(X) == close(theirs.predict_proba(X), 1e-9)
    assert list(ours.predict(X)) == list(theirs.predict(X))
    ours = gk.GenerativeClassifier(gk.models.Gaussian("diag"), prior).fit(X, y)
    theirs = GaussianNB(priors=shares, var_smoothing=0).fit(X, y)
    assert ours.predict_joint_log_proba(X) == close(theirs.predict_joint_log_proba(X), 1e-9)


def series(rng, level):
    return rng.normal(level, size=(rng.integers(15, 25), 2))


DRAWS = [
    (gk.models.Bernoulli(), lambda rng, c: rng.random(40) < 0.2 + 0.6 * c),
    (gk.models.Poisson(), lambda rng, c: rng.poisson(2 + 9 * c, 4)),
    (gk.models.Geometric(), lambda rng, c: rng.geometric(0.6 - 0.55 * c, 9)),
    (gk.models.Gamma(), lambda rng, c: rng.gamma(2 + 20 * c, size=3)),
    (gk.models.Dirichlet(), lambda rng, c: rng.dirichlet([20 - 18 * c, 2 + 18 * c])),
    (gk.models.Categorical(), lambda rng, c: rng.integers(0, 2 + 3 * c, (rng.integers(9, 20), 1))),
    (gk.models.Gaussian(), lambda rng, c: series(rng, 3 * c)),
    (gk.models.GaussianMixture(2, random_state=0), lambda rng, c: series(rng, 3 * c)),
    (gk.models.GaussianHMM(2, random_state=0), lambda rng, c: series(rng, 3 * c)),
    (gk.models.VectorAutoregression(), lambda rng, c: series(rng, 3 * c)),
    (
        gk.models.CategoricalHMM(2, random_state=0),
        lambda rng, c: "".join(rng.choice(["a", "bc"[c]], 20)),
    ),
    (KernelDensity(), lambda rng, c: rng.normal(5 * c, size=2)),
]


@pytest.mark.parametrize(("model", "draw"), DRAWS, ids=[type(m).__name__ for m, _ in DRAWS])
def test_it_takes_every_model(rng, model, draw):
    y = [0, 1] * 40
    X = [draw(rng, c) for c in y]
    classifier = pickle.loads(pickle.dumps(gk.GenerativeClassifier(model).fit(X[:60], y[:60])))
    assert classifier.score(X[60:], y[60:]) >= 0.9


def test_a_sample_that_no_class_can_give_is_named():
    classifier = gk.GenerativeClassifier(gk.models.Multinomial()).fit(np.eye(3)[:2], ["a", "b"])
    assert classifier.predict_proba([[5000, 0, 0]]).tolist() == [[1, 0]]
    with pytest.raises(ValueError, match=r"sample 1 of X .* can be smoothed"):
        classifier.predict([[1, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (gk.MultipleKernelClassifier([]), "nonempty list"),
        (gk.MultipleKernelClassifier(PAIR[0]), "nonempty list"),
        (gk.MultipleKernelClassifier(["rbf"]), r"kernels\[0\] must be a genkern kernel"),
        (gk.MultipleKernelClassifier(PAIR, "best"), "method must be one of"),
        (gk.MultipleKernelRegressor(PAIR, p=0.5), "p must be at least 1"),
        (gk.MultipleKernelRegressor([gk.JensenShannonKernel()]), "every kernel is constant"),
        (gk.KernelRidgeCV("rbf"), "must be a genkern kernel"),
        (gk.KernelRidgeCV(PAIR[0], [1, 0]), "alphas must be positive"),
        (gk.GenerativeClassifier(SVC()), "fit and score_samples"),
        (gk.GenerativeClassifier(gk.models.Poisson(), {0: 1}), "no weight for class 1"),
        (gk.GenerativeClassifier(gk.models.Poisson(), [1]), "2 nonnegative weights"),
        (gk.GenerativeClassifier(gk.models.Bernoulli()), "samples of class 0"),
    ],
)
def test_bad_parameters(estimator, message):
    with pytest.raises((ValueError, TypeError), match=message):
        estimator.fit([[1, 1], [2, 2], [3, 3], [4, 4]], [0, 0, 1, 1])
