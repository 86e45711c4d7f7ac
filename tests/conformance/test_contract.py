import pickle
from itertools import product

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import genkern as gk
import reference
from conformance.case import take
from conformance.catalogue import CASES, FIRST_QUICKLY, public_classes
from support import ROOT, allow_empty_rows

pytestmark = allow_empty_rows
KERNELS = [case for case in CASES if isinstance(case.function, gk.Kernel)]
TOLERANCE = {np.float64: 1e-10, np.float32: 1e-3}


@pytest.fixture(params=CASES, ids=str)
def case(request):
    return request.param


def assert_agrees(function, found, expected, dtype=np.float64):
    # A kernel that takes both signs passes through 0, where no relative error can hold.
    signed = isinstance(function, gk.Kernel) and not function._guarantee().nonnegative
    floor = 100 * np.finfo(dtype).eps * np.abs(expected).max() if signed else np.finfo(dtype).tiny
    assert found.dtype == dtype
    assert not np.isnan(found).any()
    assert_allclose(found, expected, rtol=TOLERANCE[dtype], atol=floor)


@pytest.mark.parametrize("kind", public_classes(), ids=lambda kind: kind.__name__)
def test_every_class_has_a_reference_a_case_and_a_row_in_the_manual(kind):
    assert kind in reference.REFERENCES
    assert any(type(case.function) is kind for case in CASES)
    assert any(f"`{kind.__name__}" in page.read_text() for page in (ROOT / "docs").glob("*.md"))


def test_matches_the_reference_in_every_layout_and_dtype(case, rng):
    f, X, Y = case.function, case.samples(rng, 6), case.samples(rng, 5)
    Y[0] = X[2]
    expected = reference.matrix(f, X, Y)
    for dtype, x_layout, y_layout in product(case.dtypes, case.layouts, case.layouts):
        found = f(x_layout(case.cast(X, dtype)), y_layout(case.cast(Y, dtype)))
        assert_agrees(f, found, expected, dtype)


def test_mixed_dtypes_give_float64(case, rng):
    f, X = case.function, case.samples(rng, 6)
    narrow = case.cast(X, case.dtypes[-1])
    assert f(narrow, X).dtype == f(X, narrow).dtype == np.float64


def test_symmetry_diagonal_and_blocks(case, rng):
    for layout in case.layouts:
        f, X = case.function, layout(case.samples(rng, 14))
        whole = f(X)
        if f._guarantee().symmetric:
            assert_array_equal(whole, whole.T)
        assert_array_equal(f(X, X), whole)
        assert_agrees(f, f(X, X.copy()), whole)
        assert_agrees(f, f.diag(X), whole.diagonal())
        assert_agrees(f, f(X[:5], X[5:]), whole[:5, 5:])
        assert_agrees(f, f(X[5:], X[:5]), whole[5:, :5])


def test_declared_guarantee_holds(case, rng):
    f, X = case.function, case.samples(rng, 40)
    matrix, proved = f(X), f._guarantee()
    assert not np.isnan(matrix).any()
    assert not proved.nonnegative or (matrix >= 0).all()
    assert proved.unbounded or np.isfinite(matrix).all()
    if proved.diagonal.name != "unknown":
        assert_array_equal(matrix.diagonal(), proved.diagonal.name == "one")
    assert_claim_holds(f.definiteness, matrix)


def assert_claim_holds(claim, matrix):
    if claim is gk.Definiteness.UNKNOWN:
        return
    centre = np.eye(len(matrix)) - 1 / len(matrix)
    powers = [1]
    if claim is gk.Definiteness.INFINITELY_DIVISIBLE and matrix.min() > 1e-300:
        powers += [0.01, 0.3]
    for power in powers:
        form = matrix**power
        scale = np.abs(form).sum(axis=1).max()
        if claim in (gk.Definiteness.NEGATIVE, gk.Definiteness.CONDITIONALLY_POSITIVE):
            form = centre @ form @ centre * (-1 if claim is gk.Definiteness.NEGATIVE else 1)
        assert np.linalg.eigvalsh(form)[0] >= -1e-10 * scale


@pytest.mark.parametrize("case", FIRST_QUICKLY, ids=str)
@pytest.mark.filterwarnings("ignore:the Gram matrix is numerically")
def test_sizes_around_tile_edges(case, rng):
    """Repeats of 13 samples must give repeats of their matrix, wherever the tiles cut."""
    f, few = case.function, case.samples(rng, 13)
    expected = f(few, few.copy())
    shapes = [(1, 1), (2, 5), (12, 49), (13, 49), (47, 4), (48, 48), (49, 247), (97, 249)]
    shapes += [(1, 1001), (1001, 1), (25, 999), (23, 2001)] * case.on_rows
    for layout, (n_x, n_y) in product(case.layouts, shapes[:3] if case.slow else shapes):
        rows, cols = rng.integers(13, size=n_x), rng.integers(13, size=n_y)
        X, Y = layout(take(few, rows)), layout(take(few, cols))
        assert_agrees(f, f(X, Y), expected[np.ix_(rows, cols)])
        if n_y <= 1001:
            assert_agrees(f, f(Y), expected[np.ix_(cols, cols)])


@pytest.mark.filterwarnings("ignore:X has one column")
@pytest.mark.parametrize("case", [case for case in CASES if case.any_width], ids=str)
def test_bins_around_the_vector_width(case, rng):
    for bins in (1, 2, 7, 8, 9, 33):
        X = case.samples(rng, 4, bins)
        expected = reference.matrix(case.function, X, X)
        for dtype in case.dtypes:
            assert_agrees(case.function, case.function(X.astype(dtype)), expected, dtype)


def test_zero_samples(case, rng):
    f, X = case.function, case.samples(rng, 3)
    for none in (layout(X[:0]) for layout in case.layouts):
        assert f(none).shape == (0, 0)
        assert f(none, X).shape == (0, 3)
        assert f(X, none).shape == (3, 0)
        assert f.diag(none).shape == (0,)


@pytest.mark.parametrize("case", FIRST_QUICKLY, ids=str)
def test_thread_count_changes_no_bit(case, rng):
    n = 14 if case.slow else 300 if case.on_rows else 100
    for layout in case.layouts:
        X, Y = layout(case.samples(rng, n)), layout(case.samples(rng, n))
        results = []
        for n_threads in (1, 2, 3):
            with gk.config_context(n_threads=n_threads):
                results.append(np.hstack([case.function(X), case.function(X, Y)]))
        assert_array_equal(results[0], results[1])
        assert_array_equal(results[0], results[2])


def test_clone_and_pickle(case, rng):
    f, X = case.function, case.samples(rng, 6)
    for twin in (clone(f), pickle.loads(pickle.dumps(f)), type(f)(**f.get_params(deep=False))):
        assert twin is not f
        assert twin == f
        assert_array_equal(twin(X), f(X))


def test_writes_into_out_and_leaves_the_input_alone(case, rng):
    f, X = case.function, case.samples(rng, 6)
    before = joblib.hash(X)
    out = np.full((12, 12), np.nan)[::2, ::-2]
    assert f(X, out=out) is out
    assert_array_equal(out, f(X))
    assert joblib.hash(X) == before


@pytest.mark.parametrize(
    "case", [c for c in KERNELS if c.function._guarantee().nonnegative], ids=str
)
def test_log_is_the_logarithm(case, rng):
    f, X = case.function, case.samples(rng, 6)
    assert_allclose(np.exp(f.log(X)), f(X), rtol=1e-12)


@pytest.mark.parametrize("case", KERNELS, ids=str)
def test_cache_changes_no_value(case, rng):
    cached = gk.Cached(case.function)
    for X in [case.samples(rng, 6), case.samples(rng, 6)] * 2:
        assert_array_equal(cached(X), case.function(X))


@pytest.mark.parametrize("case", KERNELS, ids=str)
def test_gradient_matches_finite_differences(case, rng):
    f, X = case.function, case.samples(rng, 6)
    matrix, gradient = f(X, eval_gradient=True)
    assert_array_equal(matrix, f(X))
    assert gradient.shape == (6, 6, len(f.bounds))
    for k, step in enumerate(1e-5 * np.eye(f.n_dims)):
        ahead, behind = f.clone_with_theta(f.theta + step), f.clone_with_theta(f.theta - step)
        slope = (ahead(X) - behind(X)) / 2e-5
        assert_allclose(gradient[..., k], slope, rtol=1e-6, atol=1e-8 * np.abs(matrix).max())
