"""The promised relative error, where the fast formulas cancel."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import genkern as gk
import reference
from genkern import divergence as gd
from support import allow_empty_rows, between, close

PROMISED = {np.float64: 1e-10, np.float32: 1e-3}
PLAIN = [
    gd.JensenShannon,
    gd.ChiSquared,
    gd.TotalVariation,
    gd.SquaredHellinger,
    gd.RootL1,
    gd.FisherRao,
]


def divergences(unit_mass, smoothing=0.0):
    directions = [gd.KullbackLeibler(s, smoothing, unit_mass=unit_mass) for s in (False, True)]
    return directions if smoothing else [kind(unit_mass=unit_mass) for kind in PLAIN] + directions


def assert_precise(function, X, digits=80):
    expected = reference.matrix(function, X[:2], X, digits)
    for layout in (np.asarray, sparse.csr_array):
        found = function(layout(X[:2]), layout(X))
        assert_allclose(found, expected, rtol=PROMISED[X.dtype.type], err_msg=repr(function))


def drifting_rows(rng, bins, dtype, total=1.0, concentration=1.0):
    """A histogram, and others at every distance down to the last place. All have the same sum."""
    units = 2 ** np.finfo(dtype).nmant
    centre = rng.dirichlet(np.full(bins, concentration))
    sizes = np.geomspace(0.5, 1 / units, 14)
    rows = np.vstack([centre, centre * np.exp(sizes[:, None] * rng.standard_normal((14, bins)))])
    rows = np.floor(rows / rows.sum(axis=1, keepdims=True) * units)
    rows[:, centre.argmax()] += units - rows.sum(axis=1)
    return (rows[[0, 7, *range(1, 15)]] / units * total).astype(dtype)


@pytest.mark.parametrize("dtype", PROMISED)
@pytest.mark.parametrize("unit_mass", [True, False])
@pytest.mark.parametrize(("bins", "concentration"), [(2, 1), (37, 1), (37, 0.1), (150, 1e9)])
def test_nearly_equal_rows(rng, dtype, unit_mass, bins, concentration):
    X = drifting_rows(rng, bins, dtype, 1 if unit_mass else 64, concentration)
    for function in divergences(unit_mass):
        assert_precise(function, X)


@pytest.mark.parametrize("dtype", PROMISED)
@pytest.mark.parametrize("unit_mass", [True, False])
def test_nearly_equal_smoothed_rows(rng, dtype, unit_mass):
    # Counts and pseudocounts add up to 2, so that rescaling rounds nothing.
    X = np.hstack([drifting_rows(rng, 20, dtype), np.zeros((16, 12), dtype)])
    for function in divergences(unit_mass, smoothing=1 / 32):
        assert_precise(function, X)


@pytest.mark.parametrize("dtype", PROMISED)
def test_long_sums_of_equal_terms_do_not_drift(dtype):
    """Repeating two bins 2^17 times changes no divergence but RootL1."""
    for gap in 2.0 ** -np.arange(2, 12):
        short = np.array([[0.625, 0.375], [0.625 + gap, 0.375 - gap]], dtype)
        long = np.tile(short, 2**17)
        for function in divergences(True):
            expected = reference.matrix(function, short[:1], short[1:])
            expected *= 2**8.5 if isinstance(function, gd.RootL1) else 1
            assert_allclose(function(long[:1], long[1:]), expected, rtol=PROMISED[dtype])
    rows = sparse.csr_array(long)
    expected = reference.matrix(gd.JensenShannon(), short, short)
    assert_allclose(gd.JensenShannon()(rows), expected, rtol=PROMISED[dtype])


@pytest.mark.parametrize(
    ("dtype", "scale"),
    [
        (np.float64, 2.0**-800),
        (np.float64, 2.0**900),
        (np.float32, 2.0**-60),
        (np.float32, 2.0**100),
    ],
)
def test_measures_of_extreme_size(rng, dtype, scale):
    X = drifting_rows(rng, 5, dtype, scale)
    for function in divergences(False):
        assert_precise(function, X)


@pytest.mark.parametrize("dtype", PROMISED)
def test_bins_of_very_unequal_size(dtype):
    tiny = np.finfo(dtype).tiny ** 0.5
    X = np.array([[1, tiny, 0], [1, 3 * tiny, tiny], [tiny, 1, 0], [0, tiny, 1]], dtype)
    kernels = [gk.AdditiveKernel(kind) for kind in ("js", "chi2", "intersection")]
    kernels += [gk.JensenTsallisKernel(order) for order in (0.5, 1 - 1e-12, 1.5)]
    for function in [kind(unit_mass=False) for kind in PLAIN] + kernels:
        assert_precise(function, X, digits=400)


@pytest.mark.parametrize(("dtype", "tiny"), [(np.float64, 1e-309), (np.float32, 1e-39)])
@pytest.mark.parametrize("other", [3, 1.3, 0])
def test_many_subnormal_bins_add_up_to_a_normal_result(dtype, tiny, other):
    """The first bin keeps float32 rows in float32."""
    short = np.array([[1, tiny], [1, other * tiny]], dtype)
    X = np.repeat(short, [1, 10_000], axis=1)
    additive = [gk.AdditiveKernel(kind, unit_mass=False) for kind in ("js", "chi2")]
    tsallis = gk.JensenTsallisKernel(0.5, unit_mass=False)
    cases = [(f, 0) for f in divergences(False) if not isinstance(f, gd.FisherRao)]
    for function, first in [*cases, *((kernel, 1) for kernel in [*additive, tsallis])]:
        expected = 10_000 * reference.matrix(function, short[:1, 1:], short[1:, 1:])
        for layout in (np.asarray, sparse.csr_array):
            found = function(layout(X[:1, first:]), layout(X[1:, first:]))
            assert_allclose(found, expected, rtol=PROMISED[dtype], err_msg=repr(function))


@pytest.mark.parametrize("size", [1e-320, 1e-305])
def test_roots_of_the_smallest_bins(size):
    X = np.array([[size, 0], [size * 1.5, 5e-324], [np.nextafter(size, 1), 0]])
    assert_precise(gd.RootL1(unit_mass=False), X)
    assert_precise(gk.JensenTsallisKernel(0.5, unit_mass=False), X)


def test_long_sparse_rows_among_short_ones(rng):
    """They fill an index that outgrows the cache, and loosen the quick bound on the rounding."""
    X = rng.random((6, 150_000))
    X[2:] *= rng.random((4, 150_000)) < 3e-4
    X[5] = X[4] * (1 + 1e-7 * rng.random(150_000))
    X[1] = X[4] + 1e-22
    for function in divergences(True) + divergences(True, smoothing=1e-3):
        found = function(sparse.csr_array(X))
        columns = [function.paired(X, np.broadcast_to(row, X.shape)) for row in X]
        assert_allclose(found, np.transpose(columns), rtol=1e-9, atol=1e-24, err_msg=repr(function))


@allow_empty_rows
@pytest.mark.filterwarnings("ignore:. has one column")
@given(st.data(), st.sampled_from([32, 64]), st.booleans())
def test_any_valid_rows_give_no_nan_no_negative_and_zero_for_equal_rows(data, width, unit_mass):
    bins = data.draw(st.integers(1, 10))
    row = st.lists(st.floats(0, 2.0**100, width=width), min_size=bins, max_size=bins)
    X = np.array(data.draw(st.lists(row, min_size=1, max_size=5)), f"float{width}")
    for function in divergences(unit_mass) + divergences(unit_mass, smoothing=0.5):
        for Y in (X.copy(), sparse.csr_array(X)):
            values = function(X, Y)
            assert not np.isnan(values).any()
            assert (values >= 0).all() or not function._guarantee().nonnegative
            assert_array_equal(values.diagonal(), 0)


@allow_empty_rows
@given(st.lists(st.lists(st.integers(0, 50), min_size=6, max_size=6), min_size=2, max_size=4))
def test_any_counts_match_the_reference(rows):
    for function in divergences(True) + divergences(True, smoothing=0.5):
        assert_precise(function, np.array(rows, np.float64))


def test_known_hard_pairs():
    js = gd.JensenShannon()
    assert 0 <= between(js, [1, 2, 3], 0.3 * np.array([1, 2, 3])) < 1e-30
    e = 2.0**-30
    assert between(js.metric(), [0.25, 0.75], [0.25 + e, 0.75 - e]) == close(7.604216974422133e-10)
    near = np.array([[0.25, 0.75], [0.25 + 2**-14, 0.75 - 2**-14]], np.float32)
    assert js(near)[0, 1] == close(2.48332478928e-9, rel=1e-3)
    assert between(js, [1, 3], [2, 6]) == 0
    assert between(gd.SquaredHellinger(), [0.5, 0.5], [0.5, 0.5]) == 0
    assert between(gd.FisherRao(), [0.5, 0.5], [0.5, 0.5]) == 0


def test_scalar_maps_are_accurate_over_their_whole_range():
    def check(expression, formula, points, rel=2e-15):
        with mpmath.workdps(40):
            expected = [float(formula(mpmath.mpf(v))) for v in points]
        identity = gd.FunctionDivergence(lambda a, _: a, "negative")
        assert_allclose(expression(identity)(points, [0])[:, 0], expected, rtol=rel, atol=5e-324)

    wide = np.geomspace(5e-324, 1e308, 2000)
    check(gk.Exponential, lambda v: mpmath.exp(-v), np.linspace(-709, 760, 2000))
    check(
        lambda f: f.log1p(), mpmath.log1p, np.hstack([wide, -wide[wide < 1], np.linspace(-0.9, 4)])
    )
    check(lambda f: (-f * 1).negative_log(), lambda v: -mpmath.log(-v), -wide)
    check(lambda f: f**0.3, lambda v: v ** mpmath.mpf(0.3), wide, rel=1e-13)
