"""Missing observations, the most probable path, and the scores of an autoregression."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.model_selection import cross_val_score

import genkern as gk
from genkern.models import CategoricalHMM, GaussianHMM, VectorAutoregression
from support import close

CHAIN = [0.6, 0.4], [[0.7, 0.3], [0.2, 0.8]]
MEANS = np.array([[-1, 0, 2], [0.5, 1, -1]])
FULL = np.array([np.eye(3) + 0.6, [[2, -0.4, 0.3], [-0.4, 1, 0], [0.3, 0, 0.5]]])
DIAGONAL = FULL.diagonal(axis1=1, axis2=2)
each_covariance = pytest.mark.parametrize("variances", [DIAGONAL, FULL], ids=["diag", "full"])


def gaussian(variances, means=MEANS, **options):
    return GaussianHMM.from_parameters(*CHAIN, means, variances, missing="skip", **options)


def log_joints(model, x):
    """Of each path of states with the channels that were seen."""

    def density(state, frame):
        seen, variances = ~np.isnan(frame), model.variances_[state]
        covariance = (variances if variances.ndim == 2 else np.diag(variances))[seen][:, seen]
        return (
            multivariate_normal(model.means_[state, seen], covariance).logpdf(frame[seen])
            if seen.any()
            else 0
        )

    logs = [[density(state, frame) for state in (0, 1)] for frame in x]
    return {
        path: np.log(model.start_[path[0]] * model.transition_[path[:-1], path[1:]].prod())
        + sum(row[state] for row, state in zip(logs, path, strict=True))
        for path in product((0, 1), repeat=len(x))
    }


def with_holes(x, rng, share=0.3):
    return np.where(rng.random(np.shape(x)) < share, np.nan, x)


def test_a_missing_frame_is_summed_out():
    sticky = [0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [0, 3], [1, 1]
    model = GaussianHMM.from_parameters(*sticky, missing="skip")
    assert model.score_samples([[0, np.nan, 3], [np.nan]]) == pytest.approx(
        [-4.149296224671235, 0], abs=1e-14
    )
    with pytest.raises(ValueError, match="missing='skip'"):
        GaussianHMM.from_parameters(*sticky).score_samples([[0, np.nan, 3]])
    with pytest.raises(ValueError, match="inf at row 1"):
        model.score_samples([[np.nan, np.inf]])


@each_covariance
@given(st.integers(0, 99), st.integers(2, 5))
def test_likelihoods_and_paths_match_enumeration(variances, seed, length):
    rng, model = np.random.default_rng(seed), gaussian(variances)
    x = with_holes(rng.standard_normal((length, 3)), rng, 0.4)
    joints = log_joints(model, x)
    assert model.score_samples([x])[0] == pytest.approx(logsumexp(list(joints.values())), abs=1e-12)
    (path,), (value,) = model.decode([x], return_log_probability=True)
    assert [value, joints[tuple(path)]] == close([max(joints.values())] * 2)


@each_covariance
def test_scores_with_holes_are_the_gradient(variances, rng):
    X = list(with_holes(rng.standard_normal((3, 70, 3)), rng))
    scores = gaussian(variances).fisher_scores(X)

    def slope(move):
        return (move(1e-6).score_samples(X) - move(-1e-6).score_samples(X)) / 2e-6

    for k, step in enumerate(np.eye(6).reshape(6, 2, 3)):
        expected = slope(lambda h, step=step: gaussian(variances, MEANS + h * step))
        assert_allclose(scores[:, 6 + k], expected, rtol=1e-6, atol=1e-7)
    step = np.zeros_like(variances)
    if variances.ndim == 2:
        step[0, 1] = 2 * np.sqrt(variances[0, 1])
    else:
        step[0, 0, 1] = step[0, 1, 0] = 1
    assert_allclose(scores[:, 13], slope(lambda h: gaussian(variances + h * step)), rtol=1e-6)


@each_covariance
def test_fitting_with_holes_finds_the_model(variances, rng):
    true = gaussian(variances)
    X = list(with_holes(true.sample(30, length=100, random_state=0), rng))
    fitted = GaussianHMM(2, true.covariance_type, missing="skip", pseudocount=0).fit(X)
    assert (np.diff(fitted.convergence_.log_likelihoods) > -1e-8).all()
    assert fitted.score(X) > true.score(X)
    order = fitted.means_[:, 0].argsort()
    assert_allclose(fitted.variances_[order], variances, atol=0.3)


def test_missing_symbols_are_summed_out():
    model = CategoricalHMM.from_parameters(*CHAIN, [[0.9, 0.1], [0.3, 0.7]], missing="skip")
    expected = logsumexp(model.score_samples([[0, 0, 1], [0, 1, 1]]))
    held = [[0, None, 1], np.array([0, np.nan, 1]), [0, pd.NA, 1]]
    assert model.score_samples(held) == close([expected] * 3)
    assert CategoricalHMM(1, missing="skip").fit([["a", None, "b"]]).alphabet_ == ["a", "b"]
    with pytest.raises(ValueError, match="missing='skip'"):
        model.set_params(missing="error").score_samples(held)


def test_padding_changes_no_fisher_vector_and_reaches_the_estimators(rng):
    x, model = rng.standard_normal((6, 3)), gaussian(FULL)
    padded = np.vstack([x, np.full((4, 3), np.nan)])
    vectors = gk.FisherVectors(model, "identity", per_length=True).fit_transform([x, padded])
    assert_allclose(vectors[0], vectors[1], atol=1e-12)
    X = with_holes(rng.standard_normal((12, 30, 2)) + np.array([0, 3] * 6)[:, None, None], rng)
    plain = GaussianHMM(1, missing="skip")
    for learner in gk.GenerativeClassifier(plain), gk.KernelClassifier(gk.FisherKernel(plain)):
        assert cross_val_score(learner, X, [0, 1] * 6, cv=2).mean() == 1
    long = np.pad(X, ((0, 0), (0, 99), (0, 0)), constant_values=np.nan)
    fits = [GaussianHMM(2, missing="skip", max_iter=5, tol=0).fit(data) for data in (X, long)]
    assert_array_equal(fits[0].transition_, fits[1].transition_)
    assert len(gk.FitDistributions(plain).fit_transform(X)) == 12


def test_paths_are_hmmlearns(rng):
    from hmmlearn import hmm

    peer = hmm.CategoricalHMM(5, n_features=3)
    peer.startprob_, *rows = rng.dirichlet(np.ones(5), 6)
    peer.transmat_, peer.emissionprob_ = np.array(rows), rng.dirichlet(np.ones(3), 5)
    model = CategoricalHMM.from_parameters(peer.startprob_, rows, peer.emissionprob_)
    x = rng.integers(3, size=20_000)
    (path, empty), values = model.decode([x, []], return_log_probability=True)
    assert values == close([peer.decode(x[:, None])[0], 0], 1e-10)
    factors = [
        model.start_[path[:1]],
        model.transition_[path[:-1], path[1:]],
        model.emission_[path, x],
    ]
    assert np.log(np.concatenate(factors)).sum() == close(values[0], 1e-10)
    assert len(empty) == 0


def test_a_path_keeps_to_the_allowed_transitions():
    model = CategoricalHMM.from_parameters([1, 0], [[0.5, 0.5], [0, 1]], np.eye(2), "ab")
    assert_array_equal(model.decode(["aabb"])[0], [0, 0, 1, 1])
    with pytest.raises(ValueError, match="sequence 1 of X has probability zero"):
        model.decode(["ab", "aba"])


def test_autoregression_scores_are_the_gradient(rng):
    parameters = np.r_[0.3, -1, 0.2 * rng.standard_normal(8), 2, 0.5, 1]

    def model(p):
        return VectorAutoregression.from_parameters(
            p[:2], p[2:10].reshape(2, 2, 2), [p[10:12], p[11:]]
        )

    X = [rng.standard_normal((n, 2)) for n in (3, 20)]
    slopes = [
        (model(parameters + step).score_samples(X) - model(parameters - step).score_samples(X))
        / 2e-6
        for step in 1e-6 * np.eye(13)
    ]
    assert_allclose(model(parameters).fisher_scores(X), np.transpose(slopes), rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize(
    "options", [{}, {"information": "full", "n_draws": 200, "per_length": True}]
)
def test_an_autoregression_gives_a_fisher_kernel(options):
    X = [
        VectorAutoregression.from_parameters(0, [slope], 1).sample(
            length=60 + seed, random_state=seed
        )[0]
        for seed, slope in enumerate([0.6, -0.6] * 10)
    ]
    learner = gk.KernelClassifier(gk.FisherKernel(VectorAutoregression(), **options))
    assert cross_val_score(learner, X, [0, 1] * 10, cv=2).mean() == 1
