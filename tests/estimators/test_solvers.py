"""The solvers for large sets, at small sizes with the thresholds lowered."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning

import genkern as gk
from genkern._estimators import self_tuning
from genkern._solvers import sources
from reference.ridge import ridge

KERNEL = gk.JensenShannonKernel(4.0, t_bounds="fixed")


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(self_tuning, "TUNING_SAMPLES", (300, 300))
    monkeypatch.setattr(self_tuning, "_LEARNING_SAMPLES", 300)
    monkeypatch.setattr(sources, "_PART", 256)
    monkeypatch.setattr(sources, "_STRIP_VALUES", 2**14)


def problem(rng, size=600):
    X = rng.dirichlet(np.ones(5), size)
    return X, np.sin(6 * X[:, 0]) + 3 + 0.1 * rng.standard_normal(size)


@pytest.mark.parametrize(
    "kernel", [KERNEL, gk.LinearKernel(), -gk.divergence.TotalVariation()], ids=repr
)
def test_conjugate_gradients_are_exact(kernel, rng):
    (X, y), weights = problem(rng), rng.integers(3, size=600) * 0.7
    Y, kept = np.column_stack([y, X[:, 1]]), weights > 0
    model = gk.KernelRegressor(kernel, alpha=0.01, solver="cg", tol=1e-9).fit(X, Y, weights)
    dual, intercept = ridge(kernel(X[kept]), Y[kept], weights[kept], 0.01)
    assert_allclose(model.predict(X), kernel(X, X[kept]) @ dual + intercept, atol=1e-6)
    assert model.exact_


def test_the_residual_is_true_and_the_preconditioner_pays(rng):
    X, y = problem(rng)
    model = gk.KernelRegressor(KERNEL, alpha=0.01, solver="cg").fit(X, y)
    residual = y - model.predict(X) - 0.01 * model.dual_coef_
    assert np.linalg.norm(residual) / np.linalg.norm(y - y.mean()) <= model.residual_ * 1.001 < 1e-3
    assert model.n_iter_ <= 10  # plain conjugate gradients take over 50
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        model.set_params(max_iter=1).fit(X, y)


def test_nystroem_is_least_squares_among_its_landmarks(rng):
    (X, y), weights = problem(rng), rng.integers(3, size=600) * 0.7
    model = gk.KernelRegressor(KERNEL, alpha=0.01, solver="nystroem", n_landmarks=30).fit(
        X, y, weights
    )
    basis = np.eye(30)[:, 1:] - np.eye(30)[:, :1]  # the coefficients sum to 0
    design = np.column_stack([KERNEL(X, model.X_fit_) @ basis, np.ones(600)])
    penalty = np.pad(basis.T @ KERNEL(model.X_fit_) @ basis, (0, 1))
    solved = np.linalg.solve(design.T * weights @ design + 0.01 * penalty, design.T * weights @ y)
    assert_allclose(model.predict(X), design @ solved, 1e-7)
    assert not model.exact_


@pytest.mark.parametrize("solver", ["direct", "cg", "nystroem"])
@pytest.mark.parametrize("grouped", [False, True])
def test_each_solver_tunes_and_calibrates(solver, grouped, rng):
    X, y = problem(rng, 2100)
    groups, options = (
        np.arange(600) // 3 if grouped else None,
        {"solver": solver, "n_landmarks": 80},
    )
    model = gk.KernelRegressor(gk.JensenShannonKernel(), **options).fit(
        X[:600], y[:600], groups=groups
    )
    mean, std = model.predict(X[600:], return_std=True)
    assert np.std(y[600:] - mean) < 0.125
    assert 0.85 < np.mean(np.abs(y[600:] - mean) < 1.645 * std) < 0.97
    labels = X[:, :3].argmax(axis=1)
    model = gk.KernelClassifier(gk.JensenShannonKernel(), **options).fit(
        X[:600], labels[:600], groups=groups
    )
    assert model.score(X[600:], labels[600:]) > 0.93


@pytest.mark.parametrize("grouped", [False, True])
def test_too_few_landmarks_show_in_the_score_and_the_error_bars(grouped, rng):
    X, y = problem(rng, 2400)
    model = gk.KernelRegressor(gk.JensenShannonKernel(), solver="nystroem", n_landmarks=4)
    model.fit(X[:400], y[:400], groups=np.arange(400) // 5 if grouped else None)
    mean, std = model.predict(X[400:], return_std=True)
    assert model.best_score_ < model.score(X[400:], y[400:]) + 0.25 < 0.95
    assert np.mean(np.abs(y[400:] - mean) < 1.645 * std) > 0.8


def test_the_solver_follows_the_size_and_the_memory(rng, monkeypatch):
    X, y = problem(rng)
    model = gk.KernelRegressor(KERNEL, n_landmarks=40)
    assert model.fit(X, y).solver_ == "direct"
    monkeypatch.setattr(self_tuning, "available_bytes", lambda: 8 * 600**2)
    assert model.fit(X, y).solver_ == "cg"
    monkeypatch.setattr(self_tuning, "EXACT_SAMPLES", 500)
    with pytest.warns(UserWarning, match="approximate: there are too many samples") as caught:
        assert model.fit(X, y).solver_ == "nystroem"
    assert [warning.filename for warning in caught] == [__file__]


def test_an_indefinite_kernel_goes_to_the_landmarks_and_says_so(rng):
    kernel = gk.Exponential(gk.divergence.SquaredEuclidean() ** 2, 9, t_bounds="fixed")
    train, test = problem(rng), problem(rng)
    with pytest.warns(UserWarning, match="approximate: the kernel is indefinite"):
        model = gk.KernelRegressor(kernel, solver="cg", n_landmarks=100).fit(*train)
    assert model.score(*test) > gk.KernelRegressor(kernel).fit(*train).score(*test) - 0.02


def test_nystroem_keeps_only_a_few_numbers_for_each_sample(rng):
    peaks = []
    for size in (5_000, 25_000):
        X, y = problem(rng, size)
        tracemalloc.start()
        gk.KernelRegressor(KERNEL, solver="nystroem", n_landmarks=100).fit(X, y)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 20_000 * 8 * 10


@pytest.mark.parametrize("solver", ["cg", "nystroem"])
def test_strings_and_a_bad_row_far_down(solver, rng):
    y = np.arange(500) % 2
    strings = [
        "".join(rng.choice(list("ACGT"), 12, p=[[0.7, 0.1, 0.1, 0.1], [0.25] * 4][c])) for c in y
    ]
    model = gk.KernelClassifier(gk.ContextTreeKernel(1), solver=solver, n_landmarks=20)
    assert model.fit(strings, y).score(strings, y) > 0.9
    X, y = problem(rng)
    X[590, 2] = -1
    with pytest.raises(ValueError, match=r"X has -1 at row 590|X\[512:600\] has -1 at row 78"):
        gk.KernelRegressor(KERNEL, solver=solver, n_landmarks=20).fit(X, y)
