"""Global alignment and time warping, and the scaler that goes before them."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import genkern as gk
import reference
from genkern.divergence import TimeWarping
from support import between, close, golden

raw = partial(gk.GlobalAlignmentKernel, normalize=False)
FUNCTIONS = [gk.GlobalAlignmentKernel(2.0), TimeWarping(), TimeWarping(0.5, 9)]


def by_recursion(x, y, band, cell, join):
    """In logarithms, an antidiagonal at a time."""
    table = np.full((len(x) + 1, len(y) + 1), -np.inf)
    table[0, 0] = 0
    for total in range(len(x) + len(y) - 1):
        i = np.arange(max(0, total - len(y) + 1), min(len(x), total + 1))
        i = i[abs(2 * i - total) < (band or np.inf)]
        j = total - i
        own = cell(((x[i] - y[j]) ** 2).sum(axis=1), abs(i - j) / (band or np.inf))
        table[i + 1, j + 1] = own + join(join(table[i, j], table[i + 1, j]), table[i, j + 1])
    return table[-1, -1]


def log_alignments(x, y, sigma, band=None):
    def cell(costs, shares):
        log_g = np.log1p(-shares) - costs / (2 * sigma**2)
        return log_g - np.log(2 - np.exp(log_g))

    return by_recursion(x, y, band, cell, np.logaddexp)


def test_golden_values():
    given, expected = golden("global_alignment")
    kernels = {"raw": raw(2), "normalized": gk.GlobalAlignmentKernel(2), "band_2": raw(2, 2)}
    for name, kernel in kernels.items():
        assert between(kernel, given["x"], given["y"]) == close(expected[name])
    given, expected = golden("time_warping")
    assert between(TimeWarping(), given["x"], given["y"]) == expected["least"]
    assert between(TimeWarping(2), given["x"], given["y"]) == close(expected["divergence"])


@given(
    st.lists(st.lists(st.integers(-40, 40), min_size=1, max_size=4), min_size=1, max_size=3),
    st.sampled_from([None, 1, 2]),
    st.sampled_from([0.3, 50]),
)
def test_short_series_match_enumeration(X, band, scale):
    for function in raw(9 * scale, band), TimeWarping(0, band), TimeWarping(scale, band):
        assert_allclose(function(X), reference.matrix(function, X, X, 30), rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("band", [None, 1, 4, 18, 1000])
def test_lanes_of_unequal_length(channels, band, rng):
    X = [rng.standard_normal((n, channels)) for n in (1, 4, 5, 16, 17, 18, 19, 33, 35, 35, 50)]
    Y = X[2::2]
    for sigma in (0.02, 30):
        expected = [[log_alignments(x, y, sigma, band) for y in Y] for x in X]
        assert_allclose(raw(sigma, band).log(X, Y), expected, rtol=1e-12, atol=1e-12)
    least = [[-by_recursion(x, y, band, lambda costs, _: -costs, np.maximum) for y in Y] for x in X]
    assert_allclose(TimeWarping(band=band)(X, Y), least, rtol=1e-13)


def test_ten_thousand_steps():
    """Between constant series every alignment weighs 1, so the sum is a Delannoy number."""
    n, previous, delannoy = 10_000, 1, 3
    for k in range(2, n):
        previous, delannoy = delannoy, (3 * (2 * k - 1) * delannoy - (k - 1) * previous) // k
    assert between(raw(1.0).log, np.zeros(n), np.zeros(n)) == close(math.log(delannoy), 1e-14)


def test_a_cell_far_below_the_rest_of_its_row_is_not_lost(rng):
    """The cheapest way through the first half is a dead end."""
    x = np.r_[np.zeros(300), np.full(300, 9.0), np.zeros(5)][:, None]
    y = np.r_[np.full(5, 9.0), np.zeros(300), np.full(300, 9.0)][:, None]
    assert between(raw(0.1).log, x, y) == close(log_alignments(x, y, 0.1))
    walks = rng.standard_normal((2, 10_000, 1)).cumsum(axis=1)
    assert between(raw(1, 30).log, *walks) == close(log_alignments(*walks, 1, 30))


@pytest.mark.parametrize("function", [*FUNCTIONS, gk.AutoregressiveKernel()], ids=repr)
def test_padding_is_not_read(function, rng):
    X = [rng.standard_normal((n, 2)) for n in (7, 3, 9, 5)]
    padded = np.array([np.pad(x, ((0, 9 - len(x)), (0, 0)), constant_values=np.nan) for x in X])
    assert_array_equal(function(padded), function(X))
    flat, frame = [x[:, 0] for x in X], pd.DataFrame(padded[..., 0])
    assert_array_equal(function(frame.iloc[:2, :7], frame), function(flat[:2], flat))
    padded[1, 2, 0] = np.nan
    with pytest.raises(ValueError, match=r"sample 1 of X has nan at row 2, column 0.*interpolate"):
        function(padded)


@pytest.mark.parametrize("function", FUNCTIONS, ids=repr)
def test_mistakes_are_named(function):
    with pytest.raises(ValueError, match="sample 1 of X has no steps"):
        function([[1.0], [np.nan]])
    with pytest.raises(ValueError, match="dimension 2, where 3 is expected"):
        function([np.ones((4, 2))], [np.ones((4, 3))])
    with pytest.raises(ValueError, match="different orders"):
        function(*([pd.DataFrame(np.eye(2), columns=list(names))] for names in ("ab", "ba")))
    for transposed in np.ones((3, 1, 50)), list(np.ones((3, 1, 50))):
        with pytest.warns(UserWarning, match="aeon"):
            function(transposed)


def test_the_median_is_learnt_from_the_frames():
    kernel = gk.GlobalAlignmentKernel()
    with pytest.raises(NotFittedError, match="give a number"):
        kernel([[0.0]])
    assert gk.GramTransformer(kernel).fit([[0, 0, 3, 3], [3, 0, 3, 0]]).kernel_.sigma == 3 * 2


def test_the_classifier_tunes_the_bandwidth_on_ragged_series(rng):
    def bump(sign):
        return np.r_[np.zeros(rng.integers(8, 16)), sign, -sign, np.zeros(rng.integers(8, 16))]

    X = [np.c_[bump(sign)] * 1e-3 for sign in (1, -1) * 20]
    X = [np.c_[x, 1e3 + 0 * x] for x in X]
    model = make_pipeline(gk.SeriesScaler(), gk.KernelClassifier(gk.GlobalAlignmentKernel()))
    assert model.fit(X[:30], [0, 1] * 15).score(X[30:], [0, 1] * 5) == 1


def test_the_scaler_is_standard_scaler_on_the_frames(rng):
    X = [rng.normal([5, -1e6, 0.1], [2, 30, 0], (n, 3)) for n in (4, 9, 2)]
    X[1][3, 0] = X[1][-1] = np.nan
    scaled = gk.SeriesScaler().fit_transform(X)
    assert_allclose(np.vstack(scaled), StandardScaler().fit_transform(np.vstack(X)), atol=1e-10)
    for found, x in zip(gk.SeriesScaler(per_series=True).fit_transform(X), X, strict=True):
        assert_allclose(found, StandardScaler().fit_transform(x), atol=1e-10)
    with pytest.raises(ValueError, match="channel 1 of X has no values"):
        gk.SeriesScaler().fit([[[1, np.nan]]])


def test_one_recording_is_not_read_as_many_series_in_silence(rng):
    recording = pd.DataFrame(rng.random((200, 3)), columns=list("xyz"))
    for action in *FUNCTIONS, gk.SeriesScaler().fit:
        with pytest.warns(UserWarning, match="for one recording"):
            action(recording)
    with pytest.raises(ValueError, match=r"x\.T for x"):
        TimeWarping()([np.ones((1, 30)), np.ones((1, 40))])


def test_rounding_leaves_no_negative_soft_divergence(rng):
    X = rng.standard_normal(50) + 1e-9 * rng.standard_normal((6, 50))
    assert TimeWarping(1.0)(X).min() == 0


def test_a_query_outside_every_band_is_warned_of():
    library = gk.ReferenceSet(gk.GlobalAlignmentKernel(1.0, 2), [[0, 1], [0, 1, 2]])
    with pytest.warns(UserWarning, match="widen band"):
        assert not library([np.ones(9)]).any()


def test_rows_and_targets_that_are_out_of_order_are_warned_of():
    pd = pytest.importorskip("pandas")
    recording = pd.DataFrame({"x": [0.0, 1, 2]}, pd.date_range("2020-01-01", periods=3))
    with pytest.warns(UserWarning, match="order of its time index"):
        gk.divergence.TimeWarping()([recording, recording.iloc[[2, 0, 1]]])
    X, y = pd.Series([np.arange(3.0), np.arange(4.0)]), pd.Series([0, 1])
    for step, samples in (gk.SeriesScaler(), X), (gk.KmerCounts(1), pd.Series(["ab", "bb"])):
        with pytest.warns(UserWarning, match="in another order"):
            step.fit(samples, y[::-1])


def test_the_scaler_warns_of_one_recording_that_it_would_read_as_many(rng):
    scaler = gk.SeriesScaler().fit(rng.random((5, 40)))
    with pytest.warns(UserWarning, match="40 series of 1 steps"):
        scaler.transform(rng.random((40, 1)))
