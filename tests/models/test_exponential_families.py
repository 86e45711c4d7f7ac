import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse, stats
from sklearn import mixture
from sklearn.base import clone

import genkern as gk
from genkern import models as gm
from genkern.geometry._model import jacobian
from support import close

COVARIANCE = [[2, 0.6], [0.6, 1]]
TWINS = [
    (gm.Gaussian.from_parameters([1, -2], 1.5), stats.multivariate_normal([1, -2], 1.5)),
    (gm.Gaussian.from_parameters([1, -2], [2, 3]), stats.multivariate_normal([1, -2], [2, 3])),
    (
        gm.Gaussian.from_parameters([1, -2], COVARIANCE),
        stats.multivariate_normal([1, -2], COVARIANCE),
    ),
    (gm.Bernoulli.from_parameters(0.3), stats.bernoulli(0.3)),
    (
        gm.Categorical.from_parameters([0.5, 0.3, 0.2]),
        stats.rv_discrete(values=([0, 1, 2], [0.5, 0.3, 0.2])),
    ),
    (gm.Multinomial.from_parameters([0.5, 0.3, 0.2], 4), stats.multinomial(4, [0.5, 0.3, 0.2])),
    (gm.Poisson.from_parameters(3.5), stats.poisson(3.5)),
    (gm.Geometric.from_parameters(0.3), stats.geom(0.3, loc=-1)),
    (gm.Gamma.from_parameters(2.5, 2), stats.gamma(2.5, scale=0.5)),
    (gm.Dirichlet.from_parameters([0.7, 3, 2]), stats.dirichlet([0.7, 3, 2])),
]
every_family = pytest.mark.parametrize("model", [model for model, _ in TWINS], ids=repr)


@pytest.mark.parametrize(("model", "theirs"), TWINS, ids=[repr(model) for model, _ in TWINS])
def test_densities_and_entropy_match_scipy(model, theirs):
    X = model.sample(6, random_state=0)
    log_density = theirs.logpmf if hasattr(theirs, "logpmf") else theirs.logpdf
    assert model.score_samples(X) == close(
        np.ravel(log_density(X.T if isinstance(model, gm.Dirichlet) else X))
    )
    assert model.entropy() == close(theirs.entropy())


def test_the_entropy_of_a_large_poisson_rate():
    expected = -(logs := stats.poisson.logpmf(np.arange(6000), 3000)) @ np.exp(logs)
    assert gm.Poisson.from_parameters(3000).entropy() == close(expected, rel=1e-10)


@every_family
def test_the_cumulant_generates_the_means_and_normalises(model):
    theta, at = model.natural_parameters(), model.with_natural_parameters
    assert_allclose(at(theta).natural_parameters(), theta, rtol=1e-12)
    assert_allclose(jacobian(lambda t: at(t).cumulant(), theta), model.mean_parameters(), rtol=1e-8)
    # Only K(theta) itself, not K plus a constant, gives this identity where h is 1.
    if not isinstance(model, gm.Poisson | gm.Multinomial):
        assert model.cumulant() - theta @ model.mean_parameters() == close(model.entropy())


@every_family
@pytest.mark.slow
def test_scores_have_mean_zero_and_the_information_as_covariance(model):
    scores = model.fisher_scores(model.sample(100_000, random_state=0))
    information = model.fisher_information() * getattr(model, "n_trials", 1)
    scales = np.sqrt(information.diagonal())
    assert_allclose(scores.mean(axis=0) / scales, 0, atol=0.015)
    assert_allclose(
        (scores.T @ scores / 100_000 - information) / np.outer(scales, scales), 0, atol=0.05
    )
    assert_allclose(model.fisher_information(diagonal=True), model.fisher_information().diagonal())


@every_family
def test_the_fit_maximises_the_likelihood(model):
    X = model.sample(300, random_state=0)
    fitted = clone(model).fit(X)
    assert_allclose(fitted.fisher_scores(X).mean(axis=0), 0, atol=1e-10)
    assert fitted.score(X) > model.score(X)


@pytest.mark.parametrize("concentration", [[0.02, 0.05], [1e4, 3e4, 5], [0.05, 500]])
def test_hard_dirichlet_and_gamma_fits(concentration):
    for model in (
        gm.Dirichlet.from_parameters(concentration),
        gm.Gamma.from_parameters(concentration, 1),
    ):
        X = model.sample(50, random_state=0)
        assert_allclose(clone(model).fit(X).fisher_scores(X).mean(axis=0), 0, atol=1e-9)


def test_sets_add_up_and_weights_count_as_copies(rng):
    model, X = TWINS[2][0], rng.standard_normal((4, 2))
    each = model.score_samples(X)
    sets = [X[:3], gk.PointSet(X, [0, 2, 0, 1]), X[:0]]
    assert_allclose(model.score_samples(sets), [each[:3].sum(), 2 * each[1] + each[3], 0])
    weighted, repeated = (
        gm.Gaussian().fit([gk.PointSet(X, [1, 2, 3, 1])]),
        gm.Gaussian().fit(X[[0, 1, 1, 2, 2, 2, 3]]),
    )
    assert_allclose(weighted.variances_, repeated.variances_)
    assert gm.Poisson.from_parameters(2).score_samples([[1, 2], [0]]) == close([np.log(4) - 4, -2])


@pytest.mark.parametrize("covariance_type", ["diag", "full", "spherical", "tied"])
def test_mixtures_of_every_covariance_type(rng, covariance_type):
    X = np.vstack([rng.standard_normal((60, 17)), 3 + rng.standard_normal((90, 17))])
    theirs = mixture.GaussianMixture(2, covariance_type=covariance_type, random_state=0).fit(X)
    assert_allclose(
        gk.MarginalizationKernel([theirs], normalize=False).log(X[:5]).diagonal(),
        2 * theirs.score_samples(X[:5]),
    )
    ours = gm.GaussianMixture(2, covariance_type).fit(X + 1e8)
    assert_allclose(ours.score_samples(X + 1e8), theirs.score_samples(X), rtol=1e-4)
    assert_allclose(
        ours.sample(20_000, random_state=0).mean(axis=0) - 1e8, X.mean(axis=0), atol=0.06
    )


def test_a_mixture_follows_the_weights():
    fitted = gm.GaussianMixture(2).fit([gk.PointSet([0, 0.1, 9, 9.1], [1, 1, 4, 4])])
    assert_allclose(np.sort(fitted.weights_), [0.2, 0.8])


def test_autoregression():
    coefficients = [[[0.5, 0.2], [-0.1, 0.3]], [[0, -0.2], [0.1, 0]]]
    truth = gm.VectorAutoregression.from_parameters([1, -1], coefficients, COVARIANCE)
    X = truth.sample(40, length=500, random_state=0)
    fitted = gm.VectorAutoregression(2).fit(X)
    assert_allclose(fitted.coefficients_, coefficients, atol=0.04)
    assert_allclose(fitted.intercept_, [1, -1], atol=0.06)
    assert_allclose(fitted.covariance_, COVARIANCE, atol=0.06)
    x = X[0][:3]
    mean = truth.intercept_ + truth.coefficients_[0] @ x[1] + truth.coefficients_[1] @ x[0]
    assert truth.score_samples([x]) == close(
        [stats.multivariate_normal.logpdf(x[2], mean, COVARIANCE)]
    )


def test_shrinkage_regularises_small_and_empty_sets(rng):
    sets = [rng.standard_normal((30, 2)) + 5, np.ones((1, 2)), np.empty((0, 2))]
    with pytest.raises(
        ValueError, match=r"sample 1 of X: the covariance is singular.*ridge; or raise shrinkage"
    ):
        gk.FitDistributions(gm.Gaussian()).fit_transform(sets)
    _, one, none = gk.FitDistributions(gm.Gaussian(), shrinkage=3).fit_transform(sets)
    within = np.cov(sets[0].T, bias=True) * 30 / 31
    assert_array_equal(one.mean_, [1, 1])
    assert_allclose(one.variances_, within * 3 / 4)
    assert_allclose(none.variances_, within)
    rates = gk.FitDistributions(gm.Poisson(), shrinkage=1).fit_transform([[0], [4, 5]])
    assert_allclose([model.rate_[0] for model in rates], [1.5, 4])


def test_each_kind_of_sample_gets_its_own_fit(rng):
    counts = sparse.csr_array([[1, 3, 0], [0, 0, 2]])
    assert_allclose(
        [m.p_ for m in gk.FitDistributions(gm.Multinomial()).fit_transform(counts)],
        [[0.25, 0.75, 0], [0, 0, 1]],
    )
    assert_allclose(
        gk.FitDistributions(gm.Categorical()).fit([[0, 2]]).transform([[1]])[0].p_, [0, 1, 0]
    )
    first, second = gk.FitDistributions(gm.CategoricalHMM(1)).fit_transform(["aab", "c"])
    assert first.alphabet_ == second.alphabet_ == ["a", "b", "c"]
    series = [rng.standard_normal((n, 2)) for n in (30, 40)]
    for model in (
        gm.GaussianMixture(2),
        gm.GaussianHMM(max_iter=3, tol=0),
        gm.VectorAutoregression(),
    ):
        fitted = gk.FitDistributions(model).fit_transform(series)
        assert_allclose(
            fitted[1].score_samples(series), clone(model).fit(series[1:]).score_samples(series)
        )


def test_the_mode_of_a_normal_inverse_wishart_posterior():
    x, prior = np.array([0.5, 1.5, 4]), gm.NormalInverseWishartPrior(0.1, 2, 3, 2)

    def cost(point):
        mean, variance = point
        belief = stats.invgamma.logpdf(variance, 1.5, scale=1) + stats.norm.logpdf(
            mean, 0.1, np.sqrt(variance / 2)
        )
        return -belief - stats.norm.logpdf(x, mean, np.sqrt(variance)).sum()

    (mode,) = gk.FitDistributions(prior, "map").fit_transform([x])
    best = optimize.minimize(cost, [1, 1], bounds=[(-5, 5), (0.1, 9)]).x
    assert_allclose([mode.mean_[0], mode.variances_[0, 0]], best, rtol=1e-4)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda: gm.Poisson().fit([1, -2]),
            "sample 1 of X has -2.0, but observations must be whole",
        ),
        (lambda: gm.Bernoulli().fit([0, 2]), "must be 0 or 1"),
        (lambda: gm.Gamma().fit([3.0]), "all equal"),
        (lambda: gm.Dirichlet().fit([[0.5, 0.6]]), "sum to 1"),
        (lambda: gm.Categorical(2).fit([0, 2]), "from 0 to 1"),
        (lambda: gm.Multinomial().fit([[1, -1]]), "row 0, column 1"),
        (lambda: gm.Gaussian().fit([]), "0 samples"),
        (lambda: gm.Gaussian.from_parameters([0, 0], np.ones((2, 2))), "singular"),
        (lambda: gm.Gaussian.from_parameters([0, 0], 1).score_samples([1, 2]), r"write \[X\]"),
        (lambda: gm.Gaussian().fit([gk.PointSet([1, 2], [1, -1])]), "nonnegative weights"),
        (lambda: gm.GaussianMixture(3).fit([[0], [1]]), "too few"),
        (lambda: gm.VectorAutoregression(2).fit([[1, 2]]), "sample 0 of X has 2 steps"),
        (lambda: gm.VectorAutoregression().fit([[1, 2, 4]]), "give it a ridge"),
        (lambda: gk.FitDistributions(gm.Gaussian(), "map").fit([]), "with a prior"),
        (
            lambda: gk.FitDistributions(gm.DirichletPrior(0.5), "map").fit_transform([[1, 0]]),
            "no mode",
        ),
        (
            lambda: gk.FitDistributions(gm.Poisson()).fit_transform([[1], []]),
            "sample 1 of X: it is empty",
        ),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()
