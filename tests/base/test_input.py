"""Data as users hold it gives the result of clean data; bad input gives a clear error."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import genkern as gk
from genkern import divergence as gd

JS = gd.JensenShannon()
CLEAN = np.array([[1.0, 0, 2, 0], [0, 3, 1, 1], [4, 0, 0, 2], [1, 1, 0, 0]])
FORMATS = ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"]


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def unaligned(X):
    result = np.zeros(X.nbytes + 1, np.uint8)[1:].view(X.dtype).reshape(X.shape)
    result[:] = X
    return result


def untidy(X):
    """Unsorted, with repeated entries, stored zeros and unused space at the end."""
    n, m = X.shape
    data = np.hstack([X[:, ::-1] + 1, -np.ones((n, m))]).ravel()
    indices = np.tile(np.r_[np.arange(m)[::-1], np.arange(m)], n)
    matrix = sparse.csr_array((data, indices, np.arange(n + 1) * 2 * m), shape=X.shape)
    matrix.data, matrix.indices = np.r_[matrix.data, -9], np.r_[matrix.indices, 0].astype(np.int32)
    return matrix


FORMS = {
    "list": np.ndarray.tolist,
    "list of arrays": list,
    "read-only": read_only,
    "unaligned": unaligned,
    "Fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "masked, with nothing hidden": np.ma.array,
    "frame": pd.DataFrame,
    "nullable frame": lambda X: pd.DataFrame(X).astype("Int64"),
    "sparse frame": lambda X: pd.DataFrame(X).astype(pd.SparseDtype(float, 0)),
    "sparse frame filled with 1": lambda X: pd.DataFrame(X).astype(pd.SparseDtype(float, 1)),
    "untidy": untidy,
    "untidy COO": lambda X: sparse.coo_array(
        (np.tile(X.ravel() / 2, 2), np.tile(np.indices(X.shape).reshape(2, -1), 2))
    ),
    **{t: lambda X, t=t: X.astype(t) for t in ("u1", "i8", "f2", ">f8", ">i4", "longdouble", "O")},
    **{f: lambda X, f=f: sparse.csr_array(X).asformat(f) for f in FORMATS},
    **{
        f"{f} matrix": lambda X, f=f: sparse.csr_matrix(X.astype("i1")).asformat(f) for f in FORMATS
    },
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_form_gives_the_clean_result_and_is_left_untouched(form):
    X = form(CLEAN)
    np.shape(X), np.asarray(X)  # pandas fills caches of its own on first use
    before = pickle.dumps(X)
    for values in (JS(X), JS(X, CLEAN), JS(CLEAN, X)):
        assert values.dtype == np.float64
        assert_allclose(values, JS(CLEAN), rtol=1e-12)
    assert pickle.dumps(X) == before


def test_memory_maps_in_and_out(tmp_path):
    np.save(tmp_path / "X.npy", CLEAN)
    out = np.lib.format.open_memmap(tmp_path / "K.npy", "w+", shape=(4, 4))
    JS(np.load(tmp_path / "X.npy", mmap_mode="r"), out=out).flush()
    assert_array_equal(np.load(tmp_path / "K.npy"), JS(CLEAN))


def test_flags_and_repeated_entries():
    assert_array_equal(JS(CLEAN > 0), JS(np.sign(CLEAN)))
    twice = ([0, 0, 0], [0, 0, 1])
    flags = sparse.coo_array((np.ones(3, bool), twice))
    assert JS(flags, [[1, 1]]) == 0
    small = sparse.coo_array((np.full(3, 200, np.uint8), twice))
    assert JS(small, [[2, 1]]) == 0


def test_swapped_bytes_stay_float32():
    assert JS(CLEAN.astype(">f4")).dtype == np.float32


def test_an_empty_list_is_no_samples():
    assert JS([]).shape == (0, 0)
    assert JS([], CLEAN).shape == (0, 4)
    assert JS(CLEAN.astype(np.float32), []).dtype == np.float32


def test_frames_are_aligned_by_name():
    frame = pd.DataFrame(CLEAN, columns=list("abcd"))
    shuffled = frame[list("cadb")]
    assert_allclose(JS(frame, shuffled), JS(CLEAN), rtol=1e-12)
    assert_allclose(JS(frame.astype(pd.SparseDtype(float, 0)), shuffled), JS(CLEAN), rtol=1e-12)
    with pytest.raises(ValueError, match="different columns, such as 'd'"):
        JS(frame, frame.rename(columns={"d": "e"}))
    with pytest.raises(ValueError, match="repeated column names"):
        JS(frame.set_axis(list("aabc"), axis=1), frame.set_axis(list("abca"), axis=1))
    with pytest.raises(ValueError, match="X has -1 at row 0, column 1;"):
        JS(shuffled.assign(a=-1), frame)


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        ([[1.5, -0.5]], ValueError, "has -0.5 at row 0, column 1; .* nonnegative"),
        (sparse.csr_array([[1, 0], [0, -2]]), ValueError, "has -2 at row 1, column 1"),
        ([[1, 1], [np.nan, 1]], ValueError, "NaN at row 1, column 0"),
        ([[1, np.inf]], ValueError, "infinite value at row 0, column 1"),
        (sparse.csr_array([[0, np.nan]]), ValueError, "NaN at row 0, column 1"),
        ([[1e308, 1e308]], ValueError, "too large at row 0"),
        ([[1j, 1]], ValueError, "complex"),
        (sparse.csr_array([[1j, 1]]), ValueError, "complex"),
        (np.array([[1, 1j]], object), TypeError, "1j at row 0, column 1"),
        ([[1, 2], [1]], ValueError, "ragged: row 1 has 1 values"),
        (np.array([[1, 2], [1]], object), ValueError, "ragged: row 1"),
        ([1, 2], ValueError, r"reshape\(1, -1\)"),
        (np.ones((1, 2, 2)), ValueError, "two dimensions"),
        (3.0, ValueError, "two dimensions"),
        ("12", TypeError, "string"),
        ([["1", "2"]], TypeError, "vectorise text"),
        ([[1, None]], TypeError, "None at row 0, column 1"),
        (pd.DataFrame({"n": [1], "name": ["x"]}), TypeError, "'x' at row 0, column 1"),
        (pd.DataFrame([[1, None]], dtype="Int64"), (TypeError, ValueError), "row 0, column 1"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), ValueError, r"masked value at \(0, 1\)"),
        ([[1, 2, 3]], ValueError, "has 3 columns|and Y has 3"),
    ],
)
def test_bad_samples_are_named(X, error, message):
    with pytest.raises(error, match=message):
        JS(X, [[1, 1]])
    with pytest.raises(error, match=message) as caught:
        JS([[1, 1]], X)
    assert "Y" in str(caught.value)


@pytest.mark.parametrize(
    ("form", "field", "position", "value"),
    [
        *((f, "indices", 1, v) for f in ("csr", "csc", "bsr") for v in (-1, 4, 10**9)),
        *(
            (f, "indptr", p, v)
            for f in ("csr", "csc")
            for p, v in [(0, 1), (1, 99), (-1, 99), (-1, 0), (1, -5)]
        ),
        *(("coo", field, 0, v) for field in ("row", "col") for v in (-1, 10**9)),
        ("lil", "rows", 0, [0, 10**9]),
        ("lil", "rows", 0, [0, 1, 2, 3]),
    ],
)
def test_corrupt_sparse_indices(form, field, position, value):
    X = sparse.csr_array(CLEAN).asformat(form)
    getattr(X, field)[position] = value
    with pytest.raises(ValueError, match="X is a corrupt sparse matrix"):
        JS(X)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        *(
            (gk.JensenShannonKernel(t), "t must be")
            for t in (0, -1, np.nan, np.inf, "1", None, True)
        ),
        (gk.JensenShannonKernel(normalize="no"), "normalize must be"),
        (gd.ChiSquared(unit_mass=None), "unit_mass must be"),
        (gd.KullbackLeibler(smoothing=-1), "smoothing must be"),
        (gk.ProbabilityProductKernel(0), "rho must be"),
        (gk.MultinomialKernel(0.5), "n_trials must be"),
        (gk.MultinomialSumKernel(rate=1), "rate must be below 1"),
        (gk.MultinomialSumKernel("binomial"), "lengths must be"),
        (gk.JensenTsallisKernel(-1), "order must be"),
        (gk.AdditiveKernel("cosine"), "kind must be one of 'js'"),
        (gk.LaplaceKernel(exponent=3), "exponent must be"),
        (gk.PolynomialKernel(offset=-1), "offset must be"),
        (gk.Exponential(gk.LinearKernel()), "must be a genkern divergence"),
        (gk.Normalized(JS), "must be a genkern kernel"),
        (gk.Cached(gk.LinearKernel(), memory=None), "memory must be"),
        (gk.FunctionKernel(min, "negative"), "declared must be"),
    ],
)
def test_bad_parameters_are_named(function, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(CLEAN)
    with pytest.raises((ValueError, TypeError), match=message):
        _ = function.definiteness


def test_values_that_do_not_exist_are_errors():
    with pytest.raises(ValueError, match=r"row 0 of X has mass 3.*diverges"):
        gk.MultinomialSumKernel(unit_mass=False)(CLEAN)
    semigroup = gk.JensenShannonKernel(unit_mass=False, normalize=False)
    with pytest.raises(ValueError, match=r"entry \(0, 0\) overflows float64"):
        semigroup([[1000.0]])
    with pytest.raises(ValueError, match="overflows float32"):
        semigroup(np.float32([[100]]))
    assert_allclose(semigroup.log([[1000.0]]), 1000 * np.log(1000))


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.empty((4, 3)), r"shape \(4, 4\)"),
        (np.empty((4, 4), np.float32), "dtype float64"),
        (read_only(CLEAN), "read-only"),
        (unaligned(CLEAN), "not aligned"),
        (CLEAN, "overlaps X"),
        (CLEAN.tolist(), "NumPy array"),
    ],
)
def test_bad_out(out, message):
    with pytest.raises((ValueError, TypeError), match=message):
        JS(CLEAN, out=out)


def test_an_output_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match="2,000,000 x 2,000,000 matrix of float64 needs 32,000"):
        JS(np.ones((2_000_000, 1)))
