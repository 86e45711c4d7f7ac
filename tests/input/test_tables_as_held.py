"""Stored indexes, dates, windows of a time series, and tables that may be one recording."""

import dask.dataframe as dd
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import skbio
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity
from sklearn.svm import SVC

import genkern as gk
from genkern import divergence as gd
from genkern import models

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

JS, LINEAR = gd.JensenShannon(), gk.LinearKernel()
A, y = np.random.default_rng(0).random((60, 3)), np.arange(60) % 2
N, F = pd.DataFrame(A, columns=list("abc")), pd.DataFrame(A, columns=[10, 20, 30])
SERIES = np.random.default_rng(1).random((60, 20))
HMM = models.GaussianHMM(2, max_iter=3, n_init=1, random_state=0)
COST = 1 - np.eye(3)


def test_a_stored_index_is_no_column():
    some = N[N.a > 0.8]
    table = pa.Table.from_pandas(some)
    assert table.num_columns == 4
    named = pa.Table.from_pandas(some.rename_axis("id"))
    for held in (table, table.to_batches()[0], named, pl.DataFrame(table), pl.LazyFrame(table)):
        assert_allclose(JS(held, N), JS(some.to_numpy(), A))
    assert_allclose(gk.AutoregressiveKernel()([table, N]), gk.AutoregressiveKernel()([some, N]))


@pytest.mark.parametrize("dtype", [pl.Date, pl.Datetime, pl.Duration, pl.Time])
def test_dates_beside_numbers_are_refused(dtype):
    frame = pl.DataFrame({"day": pl.Series([1, 2]).cast(dtype), "v": [1.0, 2.0]})
    with pytest.raises(TypeError, match="column 0, where the argument must be a real number"):
        LINEAR(frame)
    assert_allclose(gk.OnField(LINEAR, "v")(frame), [[1, 2], [2, 4]])


def test_a_frame_of_dask_is_read_without_a_warning():
    assert_allclose(JS(dd.from_pandas(N[:4], 2)), JS(A[:4]))


@pytest.mark.parametrize("make", [pd.date_range, pd.period_range])
def test_windows_of_dates_go_by_position(make):
    ts = pd.Series(A[:2].ravel(), make("2020-01-01", periods=6, freq="D"))
    first, second = ts.iloc[:3], ts.iloc[3:]
    for function in (LINEAR, gd.Transport()):
        assert_allclose(function([first, second]), function(A[:2]))
        assert_allclose(function([first], [second]), function(A[:1], A[1:2]))
    fitted = gk.GramTransformer(LINEAR).fit([first, second])
    assert_allclose(fitted.transform([second, first]), A[1::-1] @ A[:2].T)
    sliding = [first, ts.iloc[1:4], ts.iloc[2:5]]
    with pytest.warns(UserWarning, match="go by position"):
        assert_allclose(LINEAR(sliding), LINEAR(np.array(sliding)))


def test_windows_of_numbers_warn_and_keep_their_positions():
    rows = [pd.Series([1.0, 2], [0, 1]), pd.Series([3.0, 4], [2, 3])]
    both = r"np.array\(.*\) if that is meant, or pd.DataFrame\(.*\).fillna\(0\)"
    with pytest.warns(UserWarning, match=both):
        assert LINEAR(rows)[0, 1] == 11
    with pytest.warns(UserWarning, match=both):
        assert LINEAR(rows[:1], rows[1:]) == 11
    assert LINEAR(np.array(rows))[0, 1] == 11
    assert LINEAR(pd.DataFrame(rows).fillna(0))[0, 1] == 0
    for labels in ([1, 2], ["a", "b"]):
        with pytest.raises(ValueError, match="Series with different labels"):
            LINEAR([rows[0], rows[1].set_axis(labels)])


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, lambda d: [[s] for s in d["s"]]])
def test_one_column_of_symbols_warns(make):
    X, model = make({"s": [0, 1] * 30}), models.CategoricalHMM(2, random_state=0)
    with pytest.warns(UserWarning, match=r"1 steps; write \[(X|np.asarray\(X\))\]"):
        model.fit(X)
    X = np.asarray(X) if isinstance(X, list) else X
    assert_allclose(model.fit([X]).emission_.copy(), model.fit([[0, 1] * 30]).emission_)


@pytest.mark.parametrize(("use", "X"), [(gk.AutoregressiveKernel(1), N), (HMM.fit, A.tolist())])
def test_a_tall_table_warns(use, X):
    with pytest.warns(UserWarning, match=r"60 series of 3 steps; .* list\(np.asarray\(X\)\)"):
        use(X)
    use([np.asarray(X)])
    use(list(np.asarray(X)))


@pytest.mark.parametrize("model", [HMM, models.VectorAutoregression()])
@pytest.mark.parametrize("make", [pd.DataFrame, np.array])
def test_rows_are_series_in_a_wide_table_or_beside_targets(model, make):
    X, rows = make(SERIES), list(SERIES)
    assert_allclose(model.fit(X[:5]).score(X), model.fit(rows[:5]).score(rows))
    assert_allclose(model.fit(X, y).score(X), model.fit(rows).score(rows))
    classifier = gk.GenerativeClassifier(model)
    expected = classifier.fit(rows, y).predict_proba(rows)
    assert_allclose(classifier.fit(X, y).predict_proba(X), expected)
    with pytest.raises((ValueError, UserWarning), match="for one recording"):
        model.fit(X)


@pytest.mark.parametrize(("size", "targets"), [(5, None), (60, y)])
def test_a_fisher_kernel_takes_a_series_in_each_row(size, targets):
    kernel = gk.FisherKernel(models.GaussianHMM(**HMM.get_params()), information="identity")
    grams = [
        gk.GramTransformer(kernel).fit_transform(make(SERIES[:size]), targets)
        for make in (pd.DataFrame, list)
    ]
    assert_allclose(*grams)


@pytest.mark.parametrize(
    "make",
    [
        lambda X: gk.FisherKernel(GaussianMixture(2, random_state=0).fit(X)),
        lambda X: gk.MarginalizationKernel([KernelDensity().fit(X)]),
    ],
)
def test_a_foreign_model_warns_of_numbered_columns(make):
    with pytest.warns(UserWarning, match=r"rename\(columns=str\)"):
        make(F)(F[[30, 20, 10]])
    assert_allclose(make(F)(pd.DataFrame(A)), make(A)(A))
    with pytest.raises(ValueError, match="order"):
        make(F.rename(columns=str))(F[[30, 20, 10]].rename(columns=str))


def test_weights_of_points_in_another_order_warn():
    kernel, points = gk.InverseGeneralizedVarianceKernel(), N.sort_values("a")
    with pytest.warns(UserWarning, match=r"weights.loc\[points.index\]"):
        kernel([gk.PointSet(points, N.a)])
    mended = gk.PointSet(points, N.a.loc[points.index])
    assert_allclose(kernel([mended]), kernel([gk.PointSet(A, A[:, 0])]))


@pytest.mark.parametrize(
    ("labelled", "plain"),
    [
        [gk.Exponential(gd.Transport(tree=tree)) for tree in (nx.path_graph(3), [-1, 0, 1])],
        [gk.MahalanobisKernel(covariance) for covariance in (N.cov(), np.cov(A.T))],
    ],
)
def test_only_estimators_that_drop_names_are_blamed(labelled, plain):
    values = [SVC(kernel=k).fit(A, y).decision_function(A) for k in (labelled, plain)]
    assert_allclose(*values, atol=1e-2)
    with pytest.warns(UserWarning, match="if your samples are plain arrays"):
        expected = KernelRidge(kernel=labelled).fit(A[:4], y[:4]).dual_coef_
    assert_allclose(KernelRidge(kernel=plain).fit(A[:4], y[:4]).dual_coef_, expected)


def test_default_labels_after_a_fit_on_names():
    with pytest.raises(ValueError, match=r"X and the samples of fit .* or pass an array"):
        gk.GramTransformer(LINEAR).fit(N).transform(pd.DataFrame(A))


def test_default_labels_of_a_covariance_are_no_names():
    kernel = gk.MahalanobisKernel(pd.DataFrame(np.diag([1.0, 2, 3])))
    expected = np.exp(-(cdist(A, A, "seuclidean", V=[1.0, 2, 3]) ** 2))
    for X in (N, F, pd.DataFrame(A)[[2, 0, 1]]):
        assert_allclose(kernel(X), expected)


def test_a_cost_that_shares_no_label():
    matrix = skbio.DistanceMatrix(COST)
    frame = matrix.to_data_frame()
    for cost, plain in ((matrix, matrix.data), (frame, np.asarray(frame))):
        with pytest.raises(ValueError, match=r"np.asarray\(cost\) \(cost.data"):
            gd.Transport(cost=cost)(N[:2])
        assert_allclose(gd.Transport(cost=plain)(N[:2]), gd.Transport(cost=COST)(A[:2]))


def test_one_field_is_no_histogram():
    with pytest.warns(UserWarning, match="give OnField a list"):
        gk.OnField(JS, 0)(A)
    assert_allclose(gk.OnField(JS, [0, 1])(A), JS(A[:, :2]))


def test_saving_writes_through_a_link(tmp_path):
    link, file = tmp_path / "link.npy", tmp_path / "file.npy"
    link.symlink_to(file)
    gk.save_gram(link, LINEAR, A)
    assert link.is_symlink()
    assert_allclose(np.load(file), A @ A.T)
