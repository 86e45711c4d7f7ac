"""Outliers, moved columns and other things that real use brings to the models."""

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import genkern as gk
from genkern import geometry
from genkern import models as gm
from support import between, close

STICKY = gm.GaussianHMM.from_parameters([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [0, 3], [1, 1])
DNA = ["ACACAC", "CACA", "GGTGGG", "TTGGG"]


@pytest.mark.parametrize("model", [STICKY, [STICKY, gm.Gaussian.from_parameters(0, 1)]])
def test_a_far_outlier_cancels_exactly_when_normalising(model):
    kernel = gk.MarginalizationKernel(model)
    near, far = (kernel([[v, 0.0]], [[0.0, 3.0], [v, 3.0]]) for v in (1e3, 1e9))
    assert_allclose(far, near, rtol=1e-9)


def test_a_frame_too_far_to_place_is_refused():
    with pytest.raises(ValueError, match="frame 1 of sequence 0 of X is over 1e13 deviations"):
        STICKY.posteriors([[0, 1e17]])


def test_one_outlier_does_not_raise_the_variance_floor(rng):
    X = [np.r_[rng.standard_normal(50), 5 + rng.standard_normal(50)] for _ in range(10)]
    X[0][0] = 1e4
    assert_allclose(np.sort(gm.GaussianHMM(3).fit(X).means_[:, 0]), [0, 5, 1e4], atol=0.2)


def test_a_mixture_keeps_small_columns_and_light_points(rng):
    X = rng.standard_normal((100, 2)) * [1e4, 0.01]
    assert_allclose(gm.GaussianMixture().fit(X).variances_[0], X.var(axis=0), rtol=1e-5)
    points, weights = [0.0, 1, 50], [20_000, 20_000, 1]
    fitted = gm.GaussianMixture().fit([gk.PointSet(points, weights)])
    assert_allclose(fitted.variances_, np.cov(points, aweights=weights, bias=True), rtol=1e-5)


@pytest.mark.parametrize(
    "use",
    [
        lambda X, new: gk.InverseGeneralizedVarianceKernel()(new, X),
        lambda X, new: gk.FisherKernel(gm.Gaussian.from_parameters([0, 0], 1))(new, X),
        lambda X, new: gk.FisherVectors(gm.Gaussian()).fit(X).transform(new),
        lambda X, new: gk.FitDistributions(gm.Gaussian()).fit(X).transform(new),
        lambda X, new: gk.FitDistributions(gm.Multinomial()).fit(X[0]).transform(new[0]),
        lambda X, new: gk.DensityOnNodes(1.0).fit(X).transform(new),
        lambda X, new: gm.Multinomial().fit(X[0]).score_samples(new[0]),
        *(
            lambda X, new, m=m: m.fit(X).score_samples(new)
            for m in (
                gm.GaussianHMM(1),
                gm.Gamma(),
                gm.GaussianMixture(),
                gm.VectorAutoregression(),
            )
        ),
    ],
)
def test_columns_may_not_move(rng, use):
    frame = pd.DataFrame(rng.random((20, 2)), columns=["a", "b"])
    use([frame], [frame.copy()])
    with pytest.raises(ValueError, match="order"):
        use([frame], [frame[["b", "a"]]])


def test_draws_and_data_whiten_per_length_scores_alike():
    model = gm.CategoricalHMM(2, "dna").fit(DNA)
    X = model.sample(300, length=100, random_state=1)
    vectors = gk.FisherVectors(model, "diagonal", per_length=True, n_draws=2000).fit_transform(X)
    assert np.mean(vectors**2) == close(1, rel=0.15)


def test_a_score_that_is_zero_but_for_rounding_normalises_to_zero(rng):
    counts = gm.Multinomial.from_parameters([0.1, 0.2, 0.7])
    for model, X in [(counts, [[1, 2, 7], [3, 6, 21]]), (gm.Gaussian(), [rng.random((30, 2))])]:
        assert_array_equal(gk.FisherVectors(model, "full", normalize=True).fit_transform(X), 0)


def test_normalising_survives_huge_scores():
    assert between(gk.FisherKernel(STICKY, normalize=True, power=8), [1e12], [1e12]) == close(1)


def test_fitted_objects_are_independent_and_survive_a_failed_fit():
    model = gm.CategoricalHMM().fit(DNA)
    vectors = gk.FisherVectors(model).fit(DNA)
    before, scores = vectors.transform(DNA), model.score_samples(DNA)
    with pytest.raises(ValueError, match="topology"):
        model.set_params(topology="bad").fit(["xyzw"])
    assert_array_equal(model.score_samples(DNA), scores)
    model.set_params(topology="ergodic").fit(["AACGT"])
    assert_array_equal(vectors.transform(DNA), before)


def test_a_model_of_ones_own_may_be_local():
    class Lengths:
        def fisher_scores(self, X):
            return [[len(x)] for x in X]

    assert gk.FisherKernel(Lengths())(["abc"]) == 9


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: gk.ContextTreeKernel(alphabet="dna")(Seq("ACGT")), r"write \[X\]"),
        (lambda: gk.jensen_shannon_segmentation(["AAAACCCC"]), "that sequence itself"),
        (lambda: gm.GaussianHMM().fit(np.ones((6, 3)), [2, 4]), "split X into a list"),
        (lambda: gk.FisherVectors([gm.CategoricalHMM()] * 2, form="top").fit(DNA), "one unfitted"),
        (lambda: gm.CategoricalHMM().fit(DNA).set_params(n_states=5).score(DNA), "has changed"),
        (
            lambda: (
                gk.FitDistributions(gm.Gaussian()).fit([np.eye(3, 2)]).transform([np.arange(5)])
            ),
            "dimension 1",
        ),
        (
            lambda: gk.FitDistributions(gm.VectorAutoregression(ridge=1)).fit_transform(
                [[1, 2], [1]]
            ),
            "sample 1 of X: it has 1 steps",
        ),
        (lambda: gk.DensityOnNodes().fit([np.eye(2)]), "give bandwidth"),
        (lambda: gm.Gaussian().entropy(), "fit it first"),
        (lambda: geometry.log_map([1, 0], [0, 1]), "smooth p"),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises((ValueError, TypeError), match=message):
        action()


@pytest.mark.parametrize("variances", [1.5, [2, 3], [[2, 0.6], [0.6, 1]]])
def test_a_gaussians_natural_information_is_the_covariance_of_its_statistics(variances):
    model = gm.Gaussian.from_parameters([1, -2], variances)
    # Three Gauss-Hermite nodes a side integrate fourth moments exactly.
    nodes, weights = np.polynomial.hermite_e.hermegauss(3)
    covariance = variances if np.ndim(variances) == 2 else np.eye(2) * variances
    x = [1, -2] + np.array([(a, b) for a in nodes for b in nodes]) @ np.linalg.cholesky(
        covariance
    ).T
    squares = [(x**2).sum(axis=1), x**2, (x[:, None] * x[..., None]).reshape(-1, 4)][
        np.ndim(variances)
    ]
    expected = np.cov(
        np.column_stack([x, squares]).T, aweights=np.outer(weights, weights).ravel(), ddof=0
    )
    assert_allclose(
        geometry.information(model, model.natural_parameters()), expected, rtol=1e-10, atol=1e-10
    )


def test_geometry_at_ordinary_scales():
    wide = gm.Gaussian.from_parameters(0, 2e4)
    assert geometry.information(wide, wide.natural_parameters())[1, 1] == close(8e8)
    far = geometry.natural_gradient(wide, [5e4, -0.5], [1, 0])
    assert_allclose(far, [5e9 + 1, -5e4], rtol=1e-4)
    normal = geometry.ParametricModel(
        lambda t, x: stats.norm.logpdf(x, *t), interval=(-np.inf, np.inf)
    )
    for mean, deviation in [(170, 10), (100, 1)]:
        assert_allclose(
            geometry.information(normal, [mean, deviation]) * deviation**2,
            np.diag([1, 2]),
            atol=1e-7,
        )
