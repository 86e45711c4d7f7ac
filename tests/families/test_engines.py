"""The dense engines, at the sizes where their blocks, runs and tiles end."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import genkern as gk
from genkern import divergence as gd

each_dtype = pytest.mark.parametrize("dtype", [np.float64, np.float32])
TOLERANCE = {np.float64: 1e-10, np.float32: 1e-3}


@each_dtype
@pytest.mark.parametrize("bins", [1, 15, 16, 17, 127, 128, 129, 513, 700])
def test_inner_products_of_whole_numbers_are_exact(dtype, bins, rng):
    X = rng.integers(1, 9, (410, bins)) * rng.choice([-1, 1], (410, bins))
    for rows, cols in [(1, 1), (1, 50), (2, 17), (3, 33), (9, 49), (50, 1), (197, 205)]:
        left, right = X[:rows], X[-cols:]
        assert_array_equal(
            gk.LinearKernel()(left.astype(dtype), right.astype(dtype)), left @ right.T
        )


@each_dtype
@pytest.mark.parametrize(
    "psi",
    [gd.JensenShannon(), gd.ChiSquared(), gd.SquaredHellinger(), gd.TotalVariation()],
    ids=repr,
)
@pytest.mark.parametrize("bins", [20, 600])
def test_a_value_has_the_same_bits_in_every_tile(psi, dtype, bins, rng):
    """The rows are from nearly equal to far apart, so that tiles mix both formulas."""
    spreads = np.r_[np.full(60, 1e-5), np.geomspace(1e-4, 1, 60)][:, None]
    X = np.exp(spreads * rng.standard_normal((120, bins))).astype(dtype)
    whole, order = psi(X), rng.permutation(120)
    assert_array_equal(psi(X[order], X), whole[order])
    assert_array_equal(psi(X[:1], X), whole[:1])
    assert_array_equal(psi.paired(X, X[order]), whole[np.arange(120), order])


@each_dtype
def test_jensen_shannon_over_every_piece_of_the_logarithm(dtype, rng):
    p = (np.linspace(1, 2, 257) * 2.0 ** rng.integers(-20, 20, 257)).astype(dtype)[:, None]
    found = gd.JensenShannon(unit_mass=False).paired(p, p / 1024)
    expected = p[:, 0].astype(float) * (np.log(2048 / 1025) + np.log(2 / 1025) / 1024) / 2
    assert_allclose(found, expected, 3e-5 if dtype is np.float32 else 3e-13)


@each_dtype
@pytest.mark.parametrize("symmetric", [False, True])
def test_kullback_leibler_as_a_product_knows_its_infinities(dtype, symmetric, rng):
    X = rng.dirichlet(np.ones(150), 60)
    X[40:] = X[40] * np.exp(np.geomspace(1e-3, 1, 20)[:, None] * rng.standard_normal((20, 150)))
    X[:10, 70] = X[5:15, 149] = 0
    X[20:23, 70] = np.finfo(dtype).tiny, np.finfo(dtype).tiny / 1024, 1e-31
    # Rows that sum to 1 exactly are not rounded again.
    X[:, 1:-1] = np.where(X[:, 1:-1] > 1e-20, np.ceil(X[:, 1:-1] * 2**18) / 2**23, X[:, 1:-1])
    X[:, -1] = np.ceil(X[:, -1] * 2**18) / 2**23
    X[:, 0] = 1 - X[:, 1:].sum(axis=1)
    X = X.astype(dtype)
    wide = X.astype(np.longdouble)[:, None]
    other = wide.transpose(1, 0, 2)
    with np.errstate(all="ignore"):
        expected = np.where(wide > 0, wide * np.log(wide / other), 0).sum(axis=2)
    expected = (expected + expected.T if symmetric else expected).astype(float)
    assert 0.1 < np.isinf(expected).mean() < 0.9
    psi = gd.KullbackLeibler(symmetric)
    for found in (psi(X), psi(X, X.copy()), gk.ReferenceSet(psi, X)(X)):
        assert_allclose(found, expected, TOLERANCE[dtype])
