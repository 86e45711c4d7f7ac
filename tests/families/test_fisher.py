import pickle
from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from sklearn.base import clone

import genkern as gk
from conformance.cases.sequence import DNA, FULL
from families.golden_models import mixture_of
from genkern import models as gm
from genkern.models import CategoricalHMM
from reference import fisher as naive
from support import between, close, golden


def test_golden_fisher_kernels():
    given, value = golden("fisher_multinomial")
    model, pair = gm.Multinomial.from_parameters(given["p"]), (given["x"], given["y"])
    assert between(gk.FisherKernel(model), *pair) == close(value["practical_logit"])
    assert between(gk.FisherKernel(model, "full"), *pair) == close(value["fisher"])
    assert between(gk.FisherKernel(model, "full", sigma=4), *pair) == close(value["exponential"])
    given, value = golden("fisher_gaussian")
    model = gm.Gaussian.from_parameters(given["mean"], given["cov"])
    assert between(gk.FisherKernel(model, "full"), given["x"], given["y"]) == close(value)
    given, value = golden("fisher_gmm")
    model, grid = mixture_of(given), np.arange(-15, 15, 0.01)
    assert model.fisher_scores([0.2]) == close([value["score_x"]])
    scores = model.fisher_scores(grid)
    exact = scores.T * np.exp(model.score_samples(grid)) @ scores * 0.01
    for information, key in [
        ("identity", "practical"),
        ("diagonal", "fisher_vector"),
        (exact, "fisher"),
    ]:
        assert between(gk.FisherKernel(model, information), 0.2, 2) == close(value[key], rel=1e-10)


def test_fisher_vectors_of_a_mixture():
    model = gm.GaussianMixture.from_parameters([1], [0], [1])
    assert_allclose(
        gk.FisherVectors(model, "diagonal").fit_transform([[[2.0]]]), [[0, 2, 2.12132034]]
    )
    normalised = gk.FisherVectors(model, "diagonal", power=0.5, normalize=True)
    assert_array_equal(normalised.fit_transform([[1.0, -1.0], []]), 0)


@pytest.mark.parametrize("d", [3, 16, 37])
def test_float32_descriptors_with_a_large_mean(rng, d):
    weights, means, deviations = (
        rng.dirichlet([5] * 9),
        rng.standard_normal((9, d)) + 1e4,
        rng.uniform(1, 2, (9, d)),
    )
    x = (rng.standard_normal((70, d)) + 1e4).astype(np.float32)
    u = (x[:, None] - means) / deviations
    shares = weights * stats.norm.pdf(u).prod(axis=2) / deviations.prod(axis=1)
    shares /= shares.sum(axis=1, keepdims=True)
    blocks = [
        np.einsum("nk,nkd->kd", shares, v) / np.sqrt(weights)[:, None]
        for v in (u, (u**2 - 1) / 2**0.5)
    ]
    expected = np.concatenate(
        [(shares - weights).sum(axis=0) / np.sqrt(weights), *map(np.ravel, blocks)]
    )
    model = gm.GaussianMixture.from_parameters(weights, means, deviations**2)
    (found,) = gk.FisherVectors(model, "diagonal").fit_transform([x])
    assert found.dtype == np.float32
    assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("information", ["identity", "diagonal", "full"])
@pytest.mark.parametrize("normalize", [False, True])
def test_the_sparse_multinomial_form_equals_the_general_one(rng, information, normalize):
    X, model = rng.poisson(0.7, (8, 6)), gm.Multinomial.from_parameters(rng.dirichlet([3] * 6))
    X[0] = 0
    matrix = (
        np.ones(6)
        if information == "identity"
        else model.fisher_information(information == "diagonal")
    )
    options = {"per_length": True, "normalize": normalize}
    expected = gk.FisherKernel(model, matrix, **options)(X)
    assert_allclose(
        gk.FisherKernel(model, information, **options)(sparse.csr_array(X)), expected, atol=1e-12
    )
    vectors = gk.FisherVectors(model, information, **options).fit_transform(X)
    assert_allclose(vectors @ vectors.T, expected, atol=1e-12)


def test_counts_over_millions_of_columns_stay_sparse(rng):
    narrow = sparse.csr_array(rng.poisson(0.5, (3000, 20)) + np.eye(20)[0])
    wide = sparse.csr_array(
        (narrow.data, narrow.indices * 100_000, narrow.indptr), (3000, 2_000_000)
    )
    kernel = gk.FisherKernel(gm.Multinomial(), "full", per_length=True)
    expected = gk.GramTransformer(kernel).fit_transform(narrow)
    assert_allclose(gk.GramTransformer(kernel).fit_transform(wide), expected, atol=1e-11)
    vectors = gk.FisherVectors(
        gm.Multinomial(), "full", per_length=True, center=False
    ).fit_transform(wide)
    assert vectors.nnz == wide.nnz
    assert_allclose((vectors[:50] @ vectors[:50].T).toarray(), expected[:50, :50] + 1, atol=1e-11)
    evidence = gk.MutualInformationKernel(gm.DirichletPrior(0.5), normalize=False).log(wide)
    pooled = (narrow[[0]] + narrow[[1]]).toarray()[0].astype(int)
    urn = (
        sum(log(0.5 + k) for n in pooled for k in range(n))
        - np.log(1e6 + np.arange(pooled.sum())).sum()
    )
    assert evidence[0, 1] == close(urn, rel=1e-10)
    assert np.isfinite(gk.PosteriorProductKernel()(wide)).all()


class Reparameterized:
    """A user's own model, with only the one method that is required."""

    def __init__(self, model, jacobian):
        self.model, self.jacobian = model, jacobian

    def fisher_scores(self, X):
        return self.model.fisher_scores(X) @ self.jacobian


def test_the_full_form_is_invariant_under_reparameterisation(rng):
    train, test = (DNA.sample(n, length=12, random_state=n) for n in (300, 5))
    jacobian = (np.eye(14) + 0.2 * rng.standard_normal((14, 14))) * np.geomspace(1e-4, 1e4, 14)
    results = [
        gk.GramTransformer(gk.FisherKernel(model, information)).fit(train).kernel_(test)
        for information in ("full", "identity")
        for model in (DNA, Reparameterized(DNA, jacobian))
    ]
    assert_allclose(results[0], results[1], rtol=1e-6)
    assert not np.allclose(results[2], results[3], rtol=0.1)


@pytest.mark.parametrize("model", [DNA, FULL])
def test_scores_match_real_finite_differences(model):
    (x,) = model.sample(length=4, random_state=0)
    theta, density = naive.parameterized(model)
    slopes = [
        log(density(theta + h, x) / density(theta - h, x)) / 2e-6 for h in 1e-6 * np.eye(len(theta))
    ]
    assert_allclose(model.fisher_scores([x])[0], slopes, atol=1e-8)


@pytest.mark.parametrize("information", ["diagonal", "full"])
def test_information_from_draws_and_from_data_approach_the_exact_one(information):
    exact = gk.FisherVectors(DNA, information, n_draws=4**6).fit(["ACGTAC"]).information_
    drawn = gk.FisherVectors(DNA, information, n_draws=4000, length=6).fit(["A"]).information_
    X = DNA.sample(4000, length=6, random_state=1)
    vectors = gk.FisherVectors(DNA, information).fit(X)
    for estimate in (drawn, vectors.information_):
        assert 0 < abs(estimate - exact).max() < 0.06 * exact.max()
    # Whitened scores have unit variance in each free direction: 1 + 2 + 6 of them.
    assert (vectors.transform(X) ** 2).sum(axis=1).mean() == close(
        9 if information == "full" else 14, rel=1e-8
    )


@pytest.mark.parametrize("form", ["score", "likelihood_ratio", "top"])
def test_vectors_multiply_to_the_kernel(form):
    X, y = ["aab", "aaab", "bbc", "cbb", "ccc", "cc", ""], list("ppqqrrr")
    options = {"form": form, "per_length": True, "power": 0.5, "normalize": True, "ridge": 0.1}
    vectors = gk.FisherVectors(CategoricalHMM(), "full", **options)
    rows = vectors.fit_transform(X, y)
    gram = gk.GramTransformer(gk.FisherKernel(CategoricalHMM(), "full", **options))
    assert_allclose(rows @ rows.T, gram.fit_transform(X, y), atol=1e-12)
    assert (
        rows.shape[1]
        == len(vectors.get_feature_names_out())
        == {"score": 12, "top": 39}.get(form, 36)
    )
    assert_allclose(np.linalg.norm(rows, axis=1), [1] * 6 + [form == "top"])
    assert_array_equal(pickle.loads(pickle.dumps(vectors)).transform(X), rows)


def test_a_fitted_model_is_kept_and_an_unfitted_one_is_left_alone():
    assert_array_equal(clone(gk.FisherVectors(DNA)).fit(["AA"]).model_.emission_, DNA.emission_)
    assert_array_equal(
        clone(gk.GramTransformer(gk.FisherKernel(DNA))).fit(["AA"]).kernel_.model.emission_,
        DNA.emission_,
    )
    model = CategoricalHMM()
    gk.GramTransformer(gk.MarginalizationKernel(model)).fit(["ab"])
    assert not hasattr(model, "start_")
