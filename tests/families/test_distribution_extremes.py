"""Singular covariances, huge counts and huge numbers of columns."""

from functools import partial

import numpy as np
import pytest
from hmmlearn import hmm
from mpmath import fsum, log, mpf, rf, workdps
from numpy.testing import assert_allclose
from sklearn import mixture

import genkern as gk
from genkern import models as gm
from support import linux_only, run_python

ZEROS = np.zeros(4)


def from_scikit_learn(covariance):
    theirs = mixture.GaussianMixture()
    theirs.weights_, theirs.means_, theirs.covariances_ = np.ones(1), ZEROS[None], covariance[None]
    return gk.LatentProductKernel()([theirs])


def from_hmmlearn(covariance):
    theirs = hmm.GaussianHMM(1, "full")
    theirs.startprob_, theirs.transmat_, theirs.means_ = np.ones(1), np.ones((1, 1)), ZEROS[None]
    theirs.n_features, theirs._covars_ = 4, covariance[None]
    return gk.LatentProductKernel(length=2)([theirs])


TAKERS = {
    "Gaussian": partial(gm.Gaussian.from_parameters, ZEROS),
    "list": lambda c: gm.Gaussian.from_parameters(ZEROS, c.tolist()),
    "mixture": lambda c: gm.GaussianMixture.from_parameters([1], [ZEROS], c[None]),
    "HMM": lambda c: gm.GaussianHMM.from_parameters([1], [[1]], [ZEROS], c[None]),
    "autoregression": partial(gm.VectorAutoregression.from_parameters, ZEROS, np.eye(4) / 2),
    "prior": lambda c: gk.MutualInformationKernel(gm.NormalInverseWishartPrior(scale=c))([c]),
    "Mahalanobis": lambda c: gk.MahalanobisKernel(c)(np.eye(4)),
    "scikit-learn": from_scikit_learn,
    "hmmlearn": from_hmmlearn,
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("take", TAKERS.values(), ids=TAKERS)
def test_a_singular_covariance_is_refused_however_it_was_rounded(take, dtype, rng):
    for _ in range(12):
        channels = rng.standard_normal((200, 4))
        channels -= channels.mean(axis=1, keepdims=True)
        covariance = np.cov((channels * [1, 10, 0.1, 1e3]).T.astype(dtype), dtype=dtype)
        with pytest.raises(ValueError, match=r"singular|positive definite"):
            take(covariance)
    take(covariance + np.diag(covariance.diagonal()) * dtype(1e-4))


def test_a_narrow_covariance_is_kept_if_its_digits_can_hold_it():
    gm.Gaussian.from_parameters([0, 0], [[1, 1 - 1e-12], [1 - 1e-12, 1]])
    # Computed in float64, though float32 could hold the result.
    line = np.array([[0.0, 0], [4096, 4096]])
    fitted = gm.Gaussian(ridge=1).fit(line)
    assert gk.DistributionProductKernel()([fitted]) == pytest.approx(1)
    raw = gk.InverseGeneralizedVarianceKernel(1, 1, normalize=False)
    assert raw([line]) == pytest.approx(1 / (1 + 2 * 2048**2))


@pytest.mark.parametrize("rho", [0.5, 3, 10])
@pytest.mark.parametrize("concentration", [1.0, 1e-3, 1e20, [0.5, 1e18, 2]])
def test_posterior_products_of_huge_counts(rho, concentration):
    X = [[1e17, 2e17, 0], [1, 0, 2], [0, 0, 0], [1e28, 0, 1], [0, 1e28, 1]]
    with workdps(60):
        rows = [[mpf(a) + n for a, n in np.broadcast(concentration, x)] for x in X]
        features = [[rf(a, rho) / rf(fsum(row), rho) for a in row] for row in rows]
        expected = [[float(log(np.dot(f, g))) for g in features] for f in features]
    kernel = gk.PosteriorProductKernel(gm.DirichletPrior(concentration), rho)
    assert_allclose(kernel.log(X), expected, rtol=0, atol=1e-11)


def test_posterior_products_at_the_end_of_their_range():
    kernel = gk.PosteriorProductKernel(rho=10)
    assert kernel.log([[1e17, 2e17]]) == pytest.approx(np.log((1 + 2**20) / 3**20), rel=1e-12)
    with pytest.raises(ValueError, match=r"sample 1 of X.*lower rho"):
        kernel([[1, 2], [1e40, 2e40]])
    assert kernel.set_params(rho=2)([[1e40, 2e40]]) == pytest.approx(17 / 81, rel=1e-12)


@linux_only
@pytest.mark.slow
def test_a_dirichlet_prior_takes_no_memory_for_empty_columns():
    code = """
        import genkern as gk, numpy as np
        from scipy import sparse
        from support import cap_address_space
        d = 2**27
        X = sparse.csr_array(([1.0, 1.0], [5, d - 1], [0, 1, 2]), (2, d))
        cap_address_space(2**26)
        for tempering in (None, 1.0):
            print(gk.MutualInformationKernel(tempering=tempering)(X)[0, 1])
        print(gk.PosteriorProductKernel(rho=1)(X)[0, 1] * (d + 1) ** 2 / (d + 2))
    """
    assert_allclose(
        np.array(run_python(code, OMP_NUM_THREADS="1").split(), float), [0.5, 0.5, 1], rtol=1e-10
    )
