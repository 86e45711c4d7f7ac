import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import genkern as gk
import reference
from families.golden_models import hmm_of, mixture_of
from genkern import models as gm
from support import between, close, golden

IGV, PRODUCT, LATENT = (
    gk.InverseGeneralizedVarianceKernel,
    gk.DistributionProductKernel,
    gk.LatentProductKernel,
)
KL = gk.divergence.DistributionKullbackLeibler()


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("normal", lambda g, i: gm.Gaussian.from_parameters(g["means"][i], g["stds"][i] ** 2)),
        ("poisson", lambda g, i: gm.Poisson.from_parameters(g["rates"][i])),
        ("geometric", lambda g, i: gm.Geometric.from_parameters(g["success"][i])),
        ("gamma", lambda g, i: gm.Gamma.from_parameters(g["shapes"][i], g["rates"][i])),
        ("dirichlet", lambda g, i: gm.Dirichlet.from_parameters(g["alphas"][i])),
        ("multinomial", lambda g, i: gm.Multinomial.from_parameters(g["pq"[i]], g["trials"])),
    ],
)
def test_golden_families(name, build):
    given, value = golden(f"expfam_{name}")
    p, q = build(given, 0), build(given, 1)
    assert between(PRODUCT(), p, q) == close(value["bhattacharyya"])
    assert between(KL, p, q) == close(value["kl"])


def test_golden_products():
    given, value = golden("ppk_gaussian")
    p, q = (gm.Gaussian.from_parameters(given[f"mean{i}"], given[f"cov{i}"]) for i in (1, 2))
    assert [between(PRODUCT(rho), p, q) for rho in given["rho"]] == close(value)
    assert between(KL, p, q) == close(golden("kl_gaussian")[1])
    for name, build in [
        ("ppk_gmm", mixture_of),
        ("ppk_hmm_categorical", hmm_of),
        ("ppk_hmm_gaussian", hmm_of),
    ]:
        given, value = golden(name)
        p, q, length = build(given["first"]), build(given["second"]), given.get("T")
        assert between(PRODUCT(1, length=length), p, q) == close(value["rho_1"])
        assert between(LATENT(length=length, normalize=False), p, q) == close(
            value["latent_rho_half"]
        )
    given, value = golden("ppk_ar")
    p, q = (
        gm.VectorAutoregression.from_parameters(g["c"], [g["a"]], g["s"] ** 2)
        for g in (given["first"], given["second"])
    )
    assert between(PRODUCT(length=2), p, q) == close(value)
    two = gm.GaussianMixture.from_parameters([0.5, 0.5], [0, 2], [1, 1])
    assert between(PRODUCT(1), two, gm.Gaussian.from_parameters(0, 1)) == close(0.1929358330645134)


def test_golden_maps_from_data():
    def through(model, estimate, given):
        return between(
            PRODUCT(), *gk.FitDistributions(model, estimate).fit_transform([given["x"], given["y"]])
        )

    given, value = golden("ppk_data_maps_categorical")
    prior = gm.DirichletPrior(given["alpha"])
    for model, estimate in [(gm.Multinomial(), "ml"), (prior, "map"), (prior, "predictive")]:
        assert through(model, estimate, given) == close(value[estimate])
    assert between(gk.PosteriorProductKernel(prior), given["x"], given["y"]) == close(
        value["posterior_mean"]
    )
    given, value = golden("ppk_data_maps_normal")
    prior = gm.NormalPrior(0.1, 1.5**2, 0.8**2)
    assert through(prior, "predictive", given) == close(value["predictive"])
    assert between(gk.PosteriorProductKernel(prior), given["x"], given["y"]) == close(
        value["posterior_mean"]
    )


@pytest.mark.parametrize(
    ("name", "kernel"),
    [
        ("mi_dirichlet", gm.DirichletPrior([2, 1.5, 3])),
        ("mi_normal_known_variance", gm.NormalPrior(0.1, 1.5**2, 0.8**2)),
        ("mi_normal_niw_1d", gm.NormalInverseWishartPrior(0.1, 2, 3, 2)),
        ("mi_normal_niw_2d", gm.NormalInverseWishartPrior(0, 1, 4, [[1, 0.2], [0.2, 2]])),
        *(
            ("autoregressive_bayes", gk.AutoregressiveKernel(1, 0.5, 3, dual=d))
            for d in (False, True)
        ),
    ],
)
def test_golden_evidence(name, kernel):
    given, value = golden(name)
    kernel = kernel if isinstance(kernel, gk.Kernel) else gk.MutualInformationKernel(kernel)
    assert between(kernel.set_params(normalize=False), given["x"], given["y"]) == close(value)


def test_golden_determinants():
    given, value = golden("igv")
    x, y = gk.PointSet(given["x"], given["wx"]), gk.PointSet(given["y"], given["wy"])
    assert between(IGV(0, normalize=False), x, y) == close(value["plain"])
    assert between(IGV(0.5, normalize=False), x, y) == close(value["regularised"])
    assert between(IGV(0.5, base=gk.PolynomialKernel(), normalize=False), x, y) == close(
        golden("igv_kernelised")[1]
    )


def test_counterexamples_are_unknown_and_refuted():
    given, value = golden("autoregressive_phi_not_nd")
    cases = [(gk.AutoregressiveKernel(t=0.05, normalize=False), given["series"], value)]
    given, value = golden("igv_small_power_not_pd")
    clouds = [
        np.sqrt(2) * np.vstack([root := np.linalg.cholesky(c).T, -root])
        for c in given["covariances"]
    ]
    for kernel, X, expected in [*cases, (IGV(0, 0.1, normalize=False), clouds, value)]:
        assert kernel.definiteness is gk.Definiteness.UNKNOWN
        assert gk.check_definiteness(kernel, X).eigenvalue == close(
            expected["min_eigenvalue"], rel=1e-9
        )
    assert gk.AutoregressiveKernel(t=0.5, alpha=3).definiteness is gk.Definiteness.UNKNOWN
    assert (
        gk.AutoregressiveKernel(t=2, alpha=0.25).definiteness
        is IGV(beta=1.5).definiteness
        is gk.Definiteness.POSITIVE
    )


def test_monte_carlo_approaches_the_closed_form(rng):
    X = [rng.standard_normal(n) for n in (1, 2, 3)]
    drawn = gk.MutualInformationKernel(
        lambda r: gm.Gaussian.from_parameters(r.normal(), 1), n_draws=1500
    )
    assert_allclose(drawn(X), gk.MutualInformationKernel(gm.NormalPrior())(X), atol=0.02)


@given(st.integers(1, 11), st.integers(0, 100))
def test_gaussians_of_any_dimension_far_from_the_origin(d, seed):
    rng = np.random.default_rng(seed)
    means, factors = rng.integers(-8, 8, (2, d)) / 8, rng.standard_normal((2, d, 2 * d + 2))
    near, far = (
        [
            gm.Gaussian.from_parameters(m + shift, f @ f.T)
            for m, f in zip(means, factors, strict=True)
        ]
        for shift in (0, 2**30)
    )
    for function in (PRODUCT(), KL):
        assert_allclose(function(far), reference.matrix(function, near, near), rtol=1e-10)


def test_the_kernelised_forms_equal_the_plain_ones_on_large_sets(rng):
    X = [rng.standard_normal((n, 3)) for n in (70, 2, 33, 41, 9)]
    assert_allclose(IGV(0.1, base=gk.LinearKernel())(X), IGV(0.1)(X), rtol=1e-10)
    assert_allclose(
        gk.AutoregressiveKernel(dual=True)(X), gk.AutoregressiveKernel(dual=False)(X), rtol=1e-10
    )


def test_hmms_whose_best_states_cannot_meet():
    p, q = (gm.GaussianHMM.from_parameters([1, 0], np.eye(2), [m, 0], [1, 1]) for m in (100, -100))
    assert between(PRODUCT(1, length=50).log, p, q) == close(50 * stats.norm.logpdf(200, 0, 2**0.5))


def test_jensen_shannon_on_shared_nodes():
    given, value = golden("js_parzen")
    sets = [gk.PointSet(given["x"], given["wx"]), gk.PointSet(given["y"], given["wy"])]
    js = gk.divergence.JensenShannon()
    assert js(gk.DensityOnNodes(0.5).fit_transform(sets))[0, 1] == close(value, rel=1e-7)
    assert js(gk.DensityOnNodes(0.5, 20_000).fit_transform(sets))[0, 1] == close(value, rel=0.02)
    given, value = golden("gmm_latent_ppk_is_not_bhattacharyya")
    p, q = mixture_of(given["first"]), mixture_of(given["second"])
    histograms = gk.DensityOnNodes().fit_transform([p, q])
    assert gk.BhattacharyyaKernel()(histograms)[0, 1] == close(value["true_integral"], rel=1e-8)
    grid = np.arange(-12, 12, 0.01)
    a, b = np.exp(p.score_samples(grid)), np.exp(q.score_samples(grid))
    expected = (
        integrate.trapezoid(a * np.log(2 * a / (a + b)) + b * np.log(2 * b / (a + b)), grid) / 2
    )
    assert js(histograms)[0, 1] == close(expected, rel=1e-6)
    with pytest.warns(UserWarning, match="miss much of the mass"):
        gk.DensityOnNodes(0.5).fit(sets).transform([[6.0]])


@pytest.mark.parametrize(
    "kernel",
    [
        gk.Mapped(PRODUCT(), gk.FitDistributions(gm.Gaussian(), shrinkage=1)),
        gk.Mapped(
            gk.DistributionKullbackLeiblerKernel("median"), gk.FitDistributions(gm.Gaussian("diag"))
        ),
        gk.Mapped(
            gk.Mapped(gk.GaussianKernel("median"), gk.parameter_vectors),
            gk.FitDistributions(gm.VectorAutoregression()),
        ),
        gk.Mapped(gk.JensenShannonKernel(), gk.DensityOnNodes(0.5, 300)),
        gk.FisherKernel(gm.GaussianMixture(2), "diagonal", per_length=True),
        IGV(0.1, base=gk.GaussianKernel("median")),
    ],
    ids=lambda kernel: repr(kernel)[:40],
)
def test_sets_are_classified_by_their_spread(rng, kernel):
    y = np.arange(30) % 2
    X = [rng.standard_normal((40 + i, 2)) * [1 + 2 * label, 1] for i, label in enumerate(y)]
    model = make_pipeline(gk.GramTransformer(kernel), SVC(kernel="precomputed", C=10))
    assert cross_val_score(model, X, y, cv=3, error_score="raise").mean() > 0.9


NORMAL, TWO = (
    gm.Gaussian.from_parameters(0, 1),
    gm.GaussianMixture.from_parameters([0.5, 0.5], [0, 2], [1, 1]),
)


@pytest.mark.parametrize(
    ("function", "X", "message"),
    [
        (PRODUCT(), [TWO], "only at rho=1; use that, or LatentProductKernel"),
        (
            PRODUCT(),
            [NORMAL, gm.Poisson.from_parameters(1)],
            "Poisson at sample 1 of X.* differ in family",
        ),
        (
            PRODUCT(),
            [NORMAL, gm.Gaussian.from_parameters([0, 0], 1)],
            r"sample 1 of X \(dimension 2\)",
        ),
        (PRODUCT(), [np.ones((3, 2))], "put FitDistributions before"),
        (PRODUCT(), NORMAL, r"write \[X\]"),
        (PRODUCT(1), [gm.Gamma.from_parameters(0.3, 1)], "diverges for sample 0"),
        (PRODUCT(1), [gm.Multinomial.from_parameters([1], 10**6)], "more than 2000 trials"),
        (PRODUCT(), [gm.VectorAutoregression.from_parameters(0, [0.5], 1)], "give length"),
        (PRODUCT(length=200), [gm.VectorAutoregression.from_parameters(0, [2], 1)], "explodes"),
        (KL, [TWO], "no closed form"),
        (gk.parameter_vectors, [TWO], "relabelling"),
        (
            IGV(0),
            [np.eye(3, 2), np.ones((1, 2))],
            "sample 1 of X has a singular covariance; raise eta",
        ),
        (IGV(), [np.eye(2), []], "sample 1 of X is empty"),
        (IGV(), [np.eye(2), np.eye(3)], "sample 1 of X has dimension 3"),
        (IGV(base=gk.GaussianKernel()), [np.ones((2001, 1))], "takes 1 to 2000"),
        (IGV(base=gk.HeatKernel()), [np.eye(2)], "base must be positive definite"),
        (gk.AutoregressiveKernel(2), [[1, 2, 3], [1, 2]], "sample 1 of X has 2 steps"),
        (
            gk.MutualInformationKernel(gm.NormalInverseWishartPrior(nu=1)),
            [np.eye(2)],
            "nu must exceed 1",
        ),
        (
            gk.MutualInformationKernel(gm.DirichletPrior([1, 2])),
            [[1, 2, 3]],
            "2 entries, but the data has 3",
        ),
    ],
)
def test_mistakes_are_named(function, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(X)
