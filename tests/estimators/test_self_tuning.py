"""KernelClassifier and KernelRegressor, against ridge regression written out."""

import pickle
from typing import ClassVar

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

import genkern as gk
from conformance.catalogue import FIRST_QUICKLY
from genkern._estimators import self_tuning
from genkern._selection.ridge_path import RidgePath
from reference.ridge import held_out, ridge
from support import allow_empty_rows

JS, GAUSSIAN = gk.JensenShannonKernel(), gk.GaussianKernel()
FIXED = gk.GaussianKernel(1.5, sigma_bounds="fixed")


@pytest.fixture
def wave(rng):
    X = rng.uniform(-2, 2, (90, 2))
    return X, np.sin(2 * X[:, 0]) + 5 + 0.1 * rng.standard_normal(90)


@pytest.fixture(params=[False, True], ids=["all tune", "a subset tunes"])
def either_size(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(self_tuning, "TUNING_SAMPLES", (40, 40))


@allow_empty_rows
@estimator_checks.parametrize_with_checks(
    [gk.KernelClassifier(GAUSSIAN), gk.KernelRegressor(GAUSSIAN)]
)
def test_check_estimator(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # else one check skips itself
    check(estimator)


@settings(max_examples=15)
@given(seed=st.integers(0, 2**32 - 1), n_groups=st.sampled_from([None, 2, 7]))
def test_the_path_repeats_every_refit(seed, n_groups):
    rng = np.random.default_rng(seed)
    K, y, weights = (
        FIXED(rng.normal(size=(14, 3))),
        rng.normal(size=(14, 2)),
        rng.uniform(0.2, 3, 14),
    )
    groups = None if n_groups is None else np.r_[0, 1, rng.integers(n_groups, size=12)]
    alphas = np.array([1e-3, 2])
    residuals, _ = RidgePath(K.copy(), weights).held_out(y, alphas, groups)
    for alpha, found in zip(alphas, residuals, strict=True):
        assert_allclose(y - found, held_out(K, y, weights, alpha, groups), atol=1e-8)


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("grouped", [False, True])
def test_the_model_and_its_score_are_those_of_what_it_chose(wave, grouped, rng):
    (X, y), weights = wave, rng.uniform(0.5, 2, 90)
    groups = rng.integers(12, size=90) if grouped else None
    model = gk.KernelRegressor(GAUSSIAN).fit(X, y, weights, groups)
    K = gk.GaussianKernel(model.best_params_["kernel__sigma"])(X)
    dual, intercept = ridge(K, y, weights, model.best_params_["alpha"])
    assert_allclose(model.predict(X), K @ dual + intercept, 1e-7)
    assert_allclose(
        model.kernel_(X, model.X_fit_) @ model.dual_coef_ + model.intercept_, K @ dual + intercept
    )
    errors = y - held_out(K, y, weights, model.alpha_, groups)
    total = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
    assert model.best_score_ == pytest.approx(1 - np.average(errors**2, weights=weights) / total)
    assert model.best_score_ > 0.95


def test_no_setting_on_a_fine_grid_is_much_better(wave):
    X, y = wave
    model = gk.KernelRegressor(GAUSSIAN).fit(X, y)
    paths = (
        gk.KernelRidgeCV(gk.GaussianKernel(s), fit_intercept=True)
        for s in np.geomspace(0.2, 20, 25)
    )
    least = min(path.fit(X, y).loo_errors_.min() for path in paths)
    assert (1 - model.best_score_) * y.var() < 1.1 * least


def test_it_matches_a_tuned_svm_on_digits():
    X, y = load_digits(return_X_y=True)
    model = gk.KernelClassifier(GAUSSIAN).fit(X[:500], y[:500])
    search = GridSearchCV(SVC(), {"C": [1, 10], "gamma": [2e-4, 5e-4, 1e-3]}, cv=3).fit(
        X[:500], y[:500]
    )
    assert model.score(X[500:], y[500:]) > search.score(X[500:], y[500:])
    shares, scores = model.predict_proba(X[500:]), model.decision_function(X[500:])
    assert_array_equal(shares.argmax(axis=1), scores.argmax(axis=1))
    assert_allclose(np.log(shares), model.predict_log_proba(X[500:]), atol=1e-12)


def test_probabilities_are_near_the_true_ones(rng):
    X = rng.normal(size=(2600, 2))
    true = 1 / (1 + np.exp(-2 * X[:, 0] + 1))
    model = gk.KernelClassifier(GAUSSIAN).fit(X[:600], rng.random(600) < true[:600])
    assert np.abs(model.predict_proba(X[600:])[:, 1] - true[600:]).mean() < 0.05


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_the_scale_of_the_kernel_and_of_the_target_do_not_matter(wave, scale):
    X, y = wave
    expected = gk.KernelRegressor(GAUSSIAN).fit(X, y).predict(X, return_std=True)
    found = (
        gk.KernelRegressor(scale * GAUSSIAN)
        .fit(X * scale, y / scale**8)
        .predict(X * scale, return_std=True)
    )
    assert_allclose(np.array(found) * scale**8, expected, 1e-6)


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("kind", [gk.KernelClassifier, gk.KernelRegressor])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_a_weight_is_a_number_of_copies(kind, layout, wave, rng):
    X, y, counts = wave[0], (wave[1] > 5).astype(int), rng.integers(3, size=90)
    weighted = kind(GAUSSIAN).fit(layout(X), y, counts)
    repeated = kind(GAUSSIAN).fit(layout(X.repeat(counts, axis=0)), y.repeat(counts))
    assert weighted.best_params_ == pytest.approx(repeated.best_params_)
    ask = "decision_function" if kind is gk.KernelClassifier else "predict"
    assert_allclose(getattr(weighted, ask)(X), getattr(repeated, ask)(X), 1e-6)


@pytest.mark.parametrize("flipped", [0, 0.1])
def test_samples_that_truly_repeat_are_predicted_from_their_repeats(flipped, rng):
    X = rng.integers(2, size=(300, 2))
    truth = X[:, 0] ^ X[:, 1]
    y = truth ^ (rng.random(300) < flipped)
    model = gk.KernelClassifier(GAUSSIAN).fit(X, y)
    assert_array_equal(model.predict(X), truth)
    assert model.best_score_ == pytest.approx(np.mean(y == truth))
    assert_allclose(gk.KernelRegressor(GAUSSIAN).fit(X, y).predict(X), truth, atol=0.2)


def test_a_useless_fixed_bandwidth_is_named(wave):
    kernel = gk.GaussianKernel(1e-4, sigma_bounds="fixed")
    with pytest.warns(UserWarning, match="the identity.*raise sigma"):
        gk.KernelRegressor(kernel).fit(*wave)
    with pytest.warns(UserWarning, match="the identity.*raise sigma"):
        gk.compare_kernels(kernel, *wave, cv=2)


def test_a_sample_without_weight_is_not_even_read(wave):
    X, y = wave[0].copy(), np.where(wave[1] > 5, "up", "down")
    X[0], y[0] = np.nan, "odd"
    model = gk.KernelClassifier(GAUSSIAN).fit(X, y, np.arange(90) > 0)
    assert model.classes_.tolist() == ["down", "up"]
    assert_allclose(model.predict_proba(X[1:]), clone(model).fit(X[1:], y[1:]).predict_proba(X[1:]))


@pytest.mark.usefixtures("either_size")
def test_groups_keep_near_copies_from_flattering_the_score(rng):
    groups = np.repeat(np.arange(30), 4)
    X, y = rng.normal(size=(30, 5))[groups] + 0.01 * rng.normal(size=(120, 5)), groups % 2
    assert gk.KernelClassifier(GAUSSIAN).fit(X, y).best_score_ > 0.9
    assert gk.KernelClassifier(GAUSSIAN).fit(X, y, groups=groups).best_score_ < 0.75


@pytest.mark.usefixtures("either_size")
def test_balanced_weights_find_a_rare_class(rng):
    y = (np.arange(2300) % 25 == 0).astype(int)
    X = rng.normal(size=(2300, 2)) + 1.2 * y[:, None]
    plain, balanced = (
        gk.KernelClassifier(GAUSSIAN, class_weight=weight).fit(X[:400], y[:400]).predict(X[400:])
        for weight in (None, "balanced")
    )
    assert (plain == y[400:]).mean() > 0.95
    assert (
        balanced_accuracy_score(y[400:], balanced) > 0.75 > balanced_accuracy_score(y[400:], plain)
    )


@pytest.mark.parametrize("y", [list("ab"), list("abc"), list("aaab"), list("aaaaabbbbc")])
def test_classes_of_one_sample_are_learnt(y):
    X = np.array([[ord(label), k / 100] for k, label in enumerate(y)])
    assert gk.KernelClassifier(GAUSSIAN).fit(X, y).predict(X).tolist() == y


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("noise", ["standard_normal", "standard_cauchy"])
def test_intervals_cover_their_share(noise, rng):
    covered = []
    for _ in range(5):
        X = rng.uniform(-2, 2, (700, 3))
        y = np.sin(2 * X[:, 0]) + 0.1 * getattr(rng, noise)(700)
        mean, std = gk.KernelRegressor(GAUSSIAN).fit(X[:200], y[:200]).predict(X[200:], True)
        covered.append(np.mean(np.abs(y[200:] - mean) < 1.645 * std))
    assert 0.85 < np.mean(covered) < 0.95


def test_the_deviation_has_the_shape_of_a_gaussian_process(wave):
    X, y = wave
    new = np.column_stack([np.linspace(-6, 6, 9), np.zeros(9)])
    std = gk.KernelRegressor(FIXED, alpha=0.1).fit(X, y).predict(new, return_std=True)[1]
    between = FIXED(new, X) + 1e6  # a vague prior on the intercept
    solved = np.linalg.solve(FIXED(X) + 1e6 + 0.1 * np.eye(90), between.T)
    expected = np.sqrt(1 + 1e6 + 0.1 - np.einsum("ij,ji->i", between, solved))
    assert_allclose(std / std[0], expected / expected[0], 1e-4)


@pytest.mark.usefixtures("either_size")
def test_constant_and_several_targets(wave):
    X, y = wave
    mean, std = (
        gk.KernelRegressor(GAUSSIAN).fit(X, np.column_stack([y, 0 * y + 0.1])).predict(X, True)
    )
    assert_array_equal(mean[:, 1], 0.1)
    assert_array_equal(std[:, 1], 0)
    assert_allclose(mean[:, 0], gk.KernelRegressor(GAUSSIAN).fit(X, y).predict(X))
    assert_array_equal(gk.KernelRegressor(GAUSSIAN).fit(X, [7] * 90).predict(X), 7)


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("repair", ["clip", "flip"])
def test_an_indefinite_matrix_is_repaired_in_the_better_way(wave, repair):
    """The target is among the directions of positive, or of negative, eigenvalues."""
    X, kernel = (
        wave[0],
        gk.Exponential(gk.divergence.SquaredEuclidean() ** 2, 0.3, t_bounds="fixed"),
    )
    centring = np.eye(90) - 1 / 90
    values, vectors = np.linalg.eigh(centring @ kernel(X) @ centring)
    assert values[0] < -1
    y = 9 * vectors[:, -1 if repair == "clip" else 0] + wave[1] - np.sin(2 * X[:, 0])
    model = gk.KernelRegressor(kernel, alpha=0.5).fit(X, y)
    assert model.repair_ == repair
    repaired = vectors * (values.clip(0) if repair == "clip" else np.abs(values)) @ vectors.T
    dual, intercept = ridge(repaired, y, np.ones(90), 0.5)
    assert_allclose(model.predict(X), repaired @ dual + intercept, 1e-7)


@allow_empty_rows
@pytest.mark.filterwarnings("ignore:.*tells no two training samples apart")
@pytest.mark.parametrize("case", FIRST_QUICKLY, ids=str)
def test_every_kernel_and_divergence(case, rng):
    X, y = case.samples(rng, 8), np.arange(8) % 2
    symmetric = case.function._guarantee().symmetric or "symmetric" in case.function.get_params()
    try:
        model = gk.KernelClassifier(case.function).fit(X, y)
    except ValueError as error:
        if symmetric or "not symmetric" not in str(error):
            raise
        return
    shares = pickle.loads(pickle.dumps(model)).predict_proba(X)
    assert_allclose(shares.sum(axis=1), 1)
    assert_allclose(shares, model.predict_proba(X))


class Counting:
    calls = 0

    def __call__(self, a, b):
        Counting.calls += not np.array_equal(a, b)
        return ((a - b) ** 2).sum()


def test_a_base_matrix_is_computed_once(wave):
    X, y = wave
    Counting.calls = 0
    model = gk.KernelRegressor(gk.divergence.FunctionDivergence(Counting(), "negative")).fit(X, y)
    assert Counting.calls == 90 * 89 / 2
    assert_allclose(model.predict(X), gk.KernelRegressor(GAUSSIAN).fit(X, y).predict(X), 1e-6)


def test_several_bandwidths_move_apart(rng):
    X, noise = rng.uniform(-2, 2, (150, 2)), 0.1 * rng.standard_normal(150)
    parts = (gk.OnField(GAUSSIAN, [column]) for column in (0, 1))
    chosen = (
        gk.KernelRegressor(next(parts) * next(parts))
        .fit(X, np.sin(6 * X[:, 0]) + noise)
        .best_params_
    )
    assert chosen["kernel__second__kernel__sigma"] > 3 * chosen["kernel__first__kernel__sigma"]


def test_bounds_and_fixed_values_are_kept(wave):
    bounded = gk.KernelRegressor(gk.GaussianKernel(sigma_bounds=(30, 40))).fit(*wave)
    assert bounded.kernel_.sigma == 30
    fixed = gk.KernelRegressor(FIXED, alpha=0.25).fit(*wave)
    assert (fixed.kernel_, fixed.best_params_) == (FIXED, {"alpha": 0.25})
    tuned = gk.KernelRegressor(GAUSSIAN).fit(*wave)
    again = clone(tuned).set_params(**tuned.best_params_, kernel__sigma_bounds="fixed").fit(*wave)
    assert_allclose(again.predict(wave[0]), tuned.predict(wave[0]))


def test_the_stop_probability_and_epsilon_are_searched(rng):
    X = rng.dirichlet(np.ones(4), 40)
    kernel = gk.MultiresolutionKernel(gk.JensenShannonKernel(t_bounds="fixed"), [0, 1])
    whole = gk.KernelRegressor(kernel).fit(X, np.sin(9 * (X[:, 0] + X[:, 2])))
    assert whole.best_params_["kernel__epsilon"] == 0

    # Only long walks tell how far apart the two marks are.
    gaps = np.arange(24) % 6 + 3
    graphs = [
        (
            nx.to_numpy_array(nx.cycle_graph(20 + k // 6)),
            [v in (0, gap) for v in range(20 + k // 6)],
        )
        for k, gap in enumerate(gaps)
    ]
    scores = {
        stop: gk.KernelRegressor(gk.MarginalizedGraphKernel(stop, stop_probability_bounds="fixed"))
        .fit(graphs, gaps)
        .best_score_
        for stop in (0.03, 0.1, 0.3, 0.6)
    }
    chosen = gk.KernelRegressor(gk.MarginalizedGraphKernel()).fit(graphs, gaps).best_params_
    assert chosen["kernel__stop_probability"] == max(scores, key=scores.get)
    assert (
        gk.KernelRegressor(gk.MarginalizedGraphKernel(0.2))
        .fit(graphs, gaps)
        .kernel_.stop_probability
        == 0.2
    )


class Bump(gk.CustomKernel):
    takes, declared = "vectors", "positive"
    tunable: ClassVar = {"width": (0.01, 100)}

    def __init__(self, width=100.0):
        self.width = width

    def matrix(self, X, Y):
        return np.exp(-np.square((X[:, None] - Y) / self.width).sum(axis=2))


def test_the_tunables_of_a_users_kernel_are_searched(wave):
    assert gk.KernelRegressor(Bump()).fit(*wave).best_score_ > 0.95


def test_progress_is_shown(wave, capsys):
    with gk.config_context(progress=True):
        gk.KernelRegressor(GAUSSIAN).fit(*wave).predict(wave[0])
    shown = capsys.readouterr().err
    assert "settings" in shown
    assert "pairs" in shown


def test_empty_rows_are_named_once_by_the_users_numbers(rng):
    X, y = rng.integers(1, 9, (20, 4)), np.arange(20) % 2
    X[7] = 0
    with pytest.warns(gk.EmptyRowWarning, match="X has 1 empty row .first: row 7") as caught:
        model = gk.KernelClassifier(JS).fit(X, y, np.arange(20) > 2)
    assert len(caught) == 1
    assert len(model.predict(X[:7])) == 7


def test_samples_that_all_look_alike_give_a_warning():
    with pytest.warns(UserWarning, match="tells no two training samples apart"):
        model = gk.KernelRegressor(JS).fit([[1, 2], [2, 4], [3, 6]], [1, 2, 6])
    assert model.predict([[5, 1]]) == pytest.approx(3)
    with pytest.warns(UserWarning, match="tells no two training samples apart"):
        assert gk.KernelRegressor(JS).fit(np.ones((3, 2)), [4, 4, 4]).predict([[5, 1]]) == 4


@pytest.mark.parametrize("kind", [gk.KernelClassifier, gk.KernelRegressor])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [0, 1, np.nan, 1]}, "nan for sample 2"),
        ({"y": pd.array([0, 1, None, 1], "Int64")}, "for sample 2"),
        ({"y": [0, 1]}, "each of the 4 samples"),
        ({"y": None}, "y is None"),
        ({"sample_weight": [1, -1, 1, 1]}, "-1.0 for sample 1"),
        ({"sample_weight": [0, 0, 0, 0]}, "zero for every sample"),
        ({"sample_weight": [0, 0, 0, 1]}, "1 class|1 sample"),
        ({"groups": list("aaaa")}, "groups has one value"),
        ({"X": [[1, 2], [2, 1], [3, 1], [1, -1]], "sample_weight": [0, 1, 1, 1]}, "row 3"),
    ],
)
def test_bad_input_leaves_no_model(kind, change, message):
    given = {"X": [[1, 2], [2, 1], [3, 1], [1, 5]], "y": [0, 1, 1, 0]}
    model = kind(JS).fit(**given)
    with pytest.raises(ValueError, match=message):
        model.fit(**given | change)
    with pytest.raises(NotFittedError):
        model.predict(given["X"])


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, [1, 1, 1], "1 class"),
        ({}, [0.5, 1, 2], "KernelRegressor"),
        ({"class_weight": {"z": 2}}, list("aab"), "names 'z'"),
        ({"class_weight": "even"}, list("aab"), "balanced"),
        ({"solver": "fast"}, list("aab"), "solver must be"),
        ({"alpha": 0}, list("aab"), "alpha must be positive"),
    ],
)
def test_bad_classes_and_options(options, y, message):
    with pytest.raises(ValueError, match=message):
        gk.KernelClassifier(JS, **options).fit([[1, 2], [2, 1], [3, 1]], y)


def test_samples_unlike_every_training_sample_are_warned_of(rng):
    X = rng.normal(size=(40, 3))
    classifier = gk.KernelClassifier(gk.GaussianKernel()).fit(X, X[:, 0] ** 2 > 0.5)
    regressor = gk.KernelRegressor(gk.GaussianKernel()).fit(X, np.sin(X[:, 0]))
    for use in classifier.predict, classifier.predict_proba, regressor.predict:
        for strangers in 1000 * X, 1000 * X[:1]:
            with pytest.warns(UserWarning, match="unlike every training sample"):
                use(strangers)
        use(np.vstack([1000 * X, X[:1]]))
    regressor.predict(1000 * X, return_std=True)


def test_terms_that_cancel_do_not_make_a_stranger():
    X = np.linspace(-1, 1, 20)[:, None]
    model = gk.KernelRegressor(gk.GaussianKernel()).fit(X, X[:, 0])
    assert model.predict([[0.0]]) == pytest.approx(0, abs=1e-6)
