"""Labels are matched or refused, and never dropped."""

import pickle
import re
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import jensenshannon
from sklearn.kernel_ridge import KernelRidge
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler

import genkern as gk
import genkern.dask as gk_dask
from genkern import divergence as gd
from genkern import models
from genkern._input.pooling import pooled
from genkern._input.samples import Samples
from input.containers import TABLES, arrow, named, numbered, polars, series

JS, LINEAR = gd.JensenShannon(), gk.LinearKernel()
X = np.random.default_rng(0).integers(1, 9, (20, 3)).astype(float)
LABELS = np.arange(20) % 2
FRAME, BACKWARDS = named(X), named(X).iloc[:, ::-1]


def test_value_counts_are_matched_by_label():
    p, q = (pd.Series(list(word)).value_counts() for word in ("xxxxxxxxyy", "yyyyyyyyxx"))
    for value in (JS([p], [q]), JS(p, q), JS.paired(p, q), JS([p, q])[0, 1]):
        assert_allclose(value, 0.19274475702175742, rtol=1e-12)
    assert_allclose(gk.ReferenceSet(JS, [p])(q), 0.19274475702175742, rtol=1e-12)
    assert_allclose(gk.geometry.geodesic(p, q, 1), [0.2, 0.8])


@given(st.lists(st.permutations("abcd"), min_size=2, max_size=4), st.integers(0, 99))
def test_each_series_may_have_its_own_order(orders, seed):
    rows = np.random.default_rng(seed).integers(1, 9, (len(orders), 4))
    held = [pd.Series(row, list("abcd"))[order] for row, order in zip(rows, orders, strict=True)]
    expected = [jensenshannon(rows[0], row) ** 2 for row in rows[1:]]
    assert_allclose(JS(held[:1], held[1:])[0], expected, rtol=1e-9, atol=1e-15)


@pytest.mark.parametrize("make", [named, polars, arrow, series])
@pytest.mark.parametrize(
    ("field", "columns"),
    [([0, 1], [0, 1]), (["c2", "c0"], [2, 0]), (-1, [2]), ("c1", [1]), (slice(1, 3), [1, 2])],
)
def test_fields_by_name_and_by_position(make, field, columns):
    assert_allclose(gk.OnField(LINEAR, field)(make(X)), X[:, columns] @ X[:, columns].T)


def test_whole_numbers_that_name_columns_are_no_positions():
    frame = pd.DataFrame(X, columns=[2, 0, 1])
    assert_allclose(gk.OnField(LINEAR, [0])(frame, frame[[0, 1, 2]]), np.outer(X[:, 1], X[:, 1]))
    with pytest.raises(ValueError, match=r"no field 0; its columns are \[10, 20, 30\]"):
        gk.OnField(LINEAR, 0)(numbered(X))


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (gk.GenerativeClassifier(models.Poisson()), "predict_proba"),
        (gk.GenerativeClassifier(GaussianMixture()), "predict_proba"),
        (gk.GramTransformer(gk.Mapped(LINEAR, StandardScaler())), "transform"),
        (gk.RandomFeatures(gk.GaussianKernel(), 4, random_state=0), "transform"),
    ],
)
def test_whole_number_names_are_aligned_after_fit_and_pickling(estimator, method):
    frame = numbered(X)
    ask = getattr(pickle.loads(pickle.dumps(estimator.fit(frame, LABELS))), method)
    assert_allclose(ask(frame[[30, 20, 10]]), ask(frame))
    with pytest.raises(ValueError, match="different columns, such as 30"):
        ask(frame.rename(columns={30: 40}))


def test_a_transform_that_drops_labels_gets_one_order():
    assert_allclose(gk.Mapped(LINEAR, np.asarray)(BACKWARDS, FRAME), X @ X.T)


MEANS = FRAME.mean()
LABELLED_MODELS = [
    GaussianMixture(2, random_state=0).fit(FRAME),
    models.Gaussian.from_parameters(MEANS, FRAME.cov()),
    models.Gaussian().fit(series(X)),
    models.GaussianMixture.from_parameters([0.5, 0.5], FRAME[:2], FRAME[2:4]),
    models.Multinomial.from_parameters(MEANS / MEANS.sum()),
    models.Poisson.from_parameters(MEANS),
    models.Gamma.from_parameters(2, MEANS),
    gk.FitDistributions(models.Gaussian()).fit_transform([FRAME])[0],
]
LABELLED_KERNELS = [
    *map(gk.FisherKernel, LABELLED_MODELS),
    gk.MarginalizationKernel(LABELLED_MODELS[:2]),
    gk.MutualInformationKernel(models.DirichletPrior(MEANS)),
    gk.Exponential(gd.Transport(MEANS)),
    gk.NorthWestKernel(FRAME.cov()),
]


@pytest.mark.parametrize("kernel", LABELLED_KERNELS)
def test_labelled_parameters_refuse_another_order(kernel):
    assert_allclose(kernel(FRAME), kernel(X))
    for samples in (BACKWARDS, [row[::-1] for row in series(X)]):
        with pytest.raises(ValueError, match=r"\['c0', 'c1', 'c2'\]; reindex the samples"):
            kernel(samples)


ALIGNING_KERNELS = [gk.MahalanobisKernel(FRAME.cov()), gk.Centered(gd.Transport(), MEANS)]


@pytest.mark.parametrize("kernel", [LABELLED_KERNELS[-3], LABELLED_KERNELS[-2], *ALIGNING_KERNELS])
def test_a_labelled_parameter_warns_where_scikit_learn_strips_names(kernel):
    with pytest.warns(UserWarning, match="go by position; scikit-learn drops"):
        KernelRidge(kernel=kernel).fit(BACKWARDS, LABELS)


def test_labelled_parameters_must_agree():
    with pytest.raises(ValueError, match="variances has the labels"):
        models.Gaussian.from_parameters(MEANS, BACKWARDS.cov())
    with pytest.raises(ValueError, match="the prior has the labels"):
        gk.PosteriorProductKernel(models.NormalPrior(MEANS))([BACKWARDS])
    with pytest.raises(ValueError, match="the prior has the labels"):
        gk.FitDistributions(models.DirichletPrior(MEANS), "map").fit(BACKWARDS)
    with pytest.raises(ValueError, match="emission has the labels"):
        models.CategoricalHMM.from_parameters([1], [[1]], pd.DataFrame({"T": [1], "H": [0]}), "HT")
    with pytest.raises(ValueError, match="p has the labels"):
        models.Categorical.from_parameters(pd.Series([1, 1, 0]).value_counts(normalize=True))


def test_distributions_of_different_columns_are_not_compared():
    fits = [models.Gaussian().fit(frame) for frame in (FRAME, BACKWARDS)]
    for use in (
        gk.DistributionProductKernel(),
        gk.parameter_vectors,
        gk.DensityOnNodes(None, 9).fit,
    ):
        with pytest.raises(ValueError, match="another of the distributions was fitted on"):
            use(fits)


def test_a_matrix_is_put_in_the_order_of_its_rows():
    K = pd.DataFrame(X @ X.T, FRAME.index, FRAME.index)
    expected = gk.centered_alignment(X @ X.T, LABELS)
    assert_allclose(gk.centered_alignment(K.iloc[:, ::-1], LABELS), expected)


@pytest.mark.parametrize("name", ["pandas", "pandas, sparse", "polars", "Arrow table"])
def test_labels_survive_cutting_pooling_and_pickling(name):
    whole = Samples(TABLES[name].first(X))
    parts = [whole.subset(np.arange(7, 20)), whole.subset(np.arange(7))]
    again = pickle.loads(pickle.dumps(pooled(parts, "X").copy()))
    assert again.columns == again.table().columns == ("c0", "c1", "c2")
    assert_array_equal(again.table().dense(), np.roll(X, -7, axis=0))
    if "pandas" in name:
        assert list(again.index) == list(np.roll(FRAME.index, -7))


def test_records_with_a_field_named_key_are_no_futures():
    records = [namedtuple("Record", "key size")(key, size) for key, size in enumerate(X[:, 0])]
    matrix = gk_dask.gram(gk.OnField(LINEAR, 1), records, partition_size=7)
    assert_allclose(matrix.compute(scheduler="synchronous"), np.outer(X[:, 0], X[:, 0]))


def test_only_the_input_layer_looks_into_containers():
    asks = re.compile(
        r"""attr\([^,]+, "(columns|iloc|loc|toarray|tocsr|to_frame|dtypes|detach)"|narwhals"""
    )
    package = Path(gk.__file__).parent
    outside = [path for path in package.rglob("*.py") if path.parent.name != "_input"]
    assert [path.name for path in outside if asks.search(path.read_text())] == []
