"""Each message names a remedy, and the call that follows it gives the right value."""

import warnings
from collections import Counter

import biom
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import skbio
from numpy.testing import assert_allclose
from scipy import sparse, special
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import SVC

import genkern as gk
from genkern import divergence as gd
from genkern import models
from input.containers import arrow, named, polars

JS, CHI2, LINEAR, LINE = gd.JensenShannon(), gd.ChiSquared(), gk.LinearKernel(), gd.Transport()
X = np.array([[1.0, 3, 4], [4, 3, 1], [2, 2, 5], [1, 6, 2]])
P = X / X.sum(axis=1, keepdims=True)
FRAME, BACKWARDS, y = named(X), named(X).iloc[:, ::-1], pd.Series([0.0, 1, 2, 4], named(X).index)
D, NAMES = JS(X), list(named(X))
COUNTED = [pd.Series({"a": 1, "b": 1}), pd.Series({"c": 1, "b": 1})]
DICTS = [Counter("ab"), Counter("cb")]
HALF_SHARED = np.log(2) / 2 * (1 - np.eye(2))
TABLE = biom.Table(X.T, NAMES, list(FRAME.index))
MASKED = np.ma.masked_equal([[1.0, 999], [1, 2]], 999)
RECORDING = np.random.default_rng(0).standard_normal((60, 3))
AEON = np.random.default_rng(0).standard_normal((3, 2, 40))
TEXTS = ["red fox red hen", "red sea blue sea", "blue fox"]
WORDS = CountVectorizer(min_df=2).fit(TEXTS)
LONG = "ACGT" * 9
DNA = gk.ContextTreeKernel(1, alphabet="dna")
SPACED = ["(a_1:1,b:2);"]
TIPS = pd.DataFrame(np.eye(2), columns=["a_1", "b"])
ENDS = pd.DataFrame(np.eye(2), columns=[0, 2])
KL = gd.KullbackLeibler


class AnnData:
    """The members by which one is known, and those that its message names."""

    obs_names, X = None, sparse.csr_array(X)

    def __len__(self):
        return 4

    def to_df(self):
        return FRAME


def path(*edges):
    return nx.Graph([(i, i + 1, data) for i, data in enumerate(edges)])


def mean_of(series):
    return models.GaussianHMM(1).fit(series).means_[0]


def gram(kernel, samples):
    return gk.GramTransformer(kernel).fit_transform(samples)


def ridge(samples, target, kernel=LINEAR):
    return gk.KernelRidgeCV(kernel, [1]).fit(samples, target).dual_coef_


RIDGE = np.linalg.solve(X @ X.T + np.eye(4), y)
# The mistake, its message, the mended calls, and what they give.
REMEDIES = {
    "one row": (lambda: JS(X[0], X), r"write \[X\]", [lambda: JS([X[0]], X)], D[:1]),
    "one row of a frame": (
        lambda: LINEAR(BACKWARDS.iloc[0], FRAME),
        r"write \[X\]",
        [lambda: LINEAR([BACKWARDS.iloc[0]], FRAME)],
        X[:1] @ X.T,
    ),
    "one column": (
        lambda: LINEAR(FRAME.c0),
        r"np.array\(X\)\[:, None\]",
        [lambda: LINEAR(np.array(FRAME.c0)[:, None])],
        np.outer(X[:, 0], X[:, 0]),
    ),
    "one observation": (
        lambda: models.Poisson().fit(FRAME).score_samples(BACKWARDS.iloc[0]),
        r"write \[X\]",
        [lambda: models.Poisson().fit(FRAME).score_samples([FRAME.iloc[0]])],
        models.Poisson().fit(X).score_samples(X[:1]),
    ),
    "one long string": (lambda: DNA(LONG), r"write \[X\]", [lambda: DNA([LONG])], 1),
    "one sequence": (
        lambda: DNA(skbio.DNA(LONG)),
        r"write \[X\]",
        [lambda: DNA([skbio.DNA(LONG)], [LONG])],
        1,
    ),
    "a generator": (lambda: JS(iter(X)), r"pass list\(X\)", [lambda: JS(list(iter(X)))], D),
    "a set": (lambda: DNA({LONG}), r"pass list\(X\)", [lambda: DNA(list({LONG}))], 1),
    "a dict of columns": (
        lambda: JS(FRAME.to_dict("list")),
        r"pd.DataFrame\(X\)",
        [lambda: JS(pd.DataFrame(FRAME.to_dict("list")))],
        D,
    ),
    "a structured array": (
        lambda: JS(FRAME.to_records(index=False)),
        r"pd.DataFrame\(X\)",
        [lambda: JS(pd.DataFrame(FRAME.to_records(index=False)))],
        D,
    ),
    "a column histogram": (
        lambda: CHI2(X[0][:, None], X[1][:, None]),
        r"np.transpose\([XY]\)",
        [lambda: CHI2(np.transpose(X[0][:, None]), np.transpose(X[1][:, None]))],
        0.45,
    ),
    "column histograms": (
        lambda: JS(list(X[:, :, None])),
        r"np.reshape\(X, \(len\(X\), -1\)\)",
        [lambda: JS(np.reshape(list(X[:, :, None]), (4, -1)))],
        D,
    ),
    "masked rows": (
        lambda: JS(list(MASKED)),
        "masked value.*np.ma.filled",
        [lambda: JS([np.ma.filled(row, 2) for row in MASKED])],
        0,
    ),
    "other labels": (
        lambda: JS(COUNTED),
        r"pd.DataFrame\(X\).fillna\(0\)",
        [lambda: JS(pd.DataFrame(COUNTED).fillna(0))],
        HALF_SHARED,
    ),
    "other columns": (
        lambda: JS(COUNTED[:1], COUNTED[1:]),
        "same columns, with 0",
        [lambda: JS(*([one.reindex(list("abc"), fill_value=0)] for one in COUNTED))],
        HALF_SHARED[0, 1],
    ),
    "dicts": (
        lambda: JS(DICTS),
        r"pd.DataFrame\(X\).fillna\(0\).*DictVectorizer",
        [
            lambda: JS(pd.DataFrame(DICTS).fillna(0)),
            lambda: JS(DictVectorizer().fit_transform(DICTS)),
        ],
        HALF_SHARED,
    ),
    "columns in another order": (
        lambda: LINE(BACKWARDS, arrow(X)),
        r"select the columns \['c0', 'c1', 'c2'\] from both",
        [lambda: LINE(BACKWARDS[NAMES], arrow(X).select(NAMES))],
        LINE(X),
    ),
    "Series in another order": (
        lambda: LINE([FRAME.iloc[0], BACKWARDS.iloc[1]]),
        "one DataFrame",
        [lambda: LINE(pd.DataFrame([FRAME.iloc[0], BACKWARDS.iloc[1]], columns=NAMES))],
        LINE(X[:2]),
    ),
    "frames of two libraries": (
        lambda: gk.two_sample_test(gk.OnField(LINEAR, NAMES), FRAME, polars(X)),
        "to_pandas",
        [
            lambda: (
                gk.two_sample_test(
                    gk.OnField(LINEAR, NAMES), FRAME, polars(X).to_pandas()
                ).statistic
            )
        ],
        gk.two_sample_test(LINEAR, X, X, n_permutations=1).statistic,
    ),
    "a target in another order": (
        lambda: ridge(FRAME, y[::-1]),
        r"y.loc\[X.index\]",
        [lambda: ridge(FRAME, y[::-1].loc[FRAME.index])],
        RIDGE,
    ),
    "biom": (
        lambda: gram(JS, TABLE),
        r"to_dataframe\(dense=True\).T, or X.matrix_data.T",
        [lambda: JS(TABLE.to_dataframe(dense=True).T), lambda: JS(TABLE.matrix_data.T)],
        D,
    ),
    "AnnData": (
        lambda: JS(AnnData()),
        r"X.to_df\(\), or X.X",
        [lambda: JS(AnnData().to_df()), lambda: JS(AnnData().X)],
        D,
    ),
    "log-probabilities": (
        lambda: JS(np.log(P)),
        "their exponentials",
        [lambda: JS(np.exp(np.log(P)))],
        D,
    ),
    "logits": (
        lambda: JS(np.log(X / 2)),
        "softmax",
        [lambda: JS(special.softmax(np.log(X / 2), axis=1))],
        D,
    ),
    "rounding below zero": (
        lambda: JS([[1, -1e-17]], [[1, 0]]),
        "clip",
        [lambda: JS(np.clip([[1, -1e-17]], 0, None), [[1, 0]])],
        0,
    ),
    "one recording as a frame": (
        lambda: mean_of(named(RECORDING)),
        r"write \[X\] for one recording",
        [lambda: mean_of([named(RECORDING)])],
        RECORDING.mean(axis=0),
    ),
    "one recording as an array": (
        lambda: mean_of(RECORDING),
        r"read as 60 series of 3 steps; write \[X\]",
        [lambda: mean_of([RECORDING])],
        RECORDING.mean(axis=0),
    ),
    "a series in each row": (
        lambda: mean_of(polars(RECORDING)),
        r"list\(np.asarray\(X\)\)",
        [lambda: mean_of(list(np.asarray(polars(RECORDING))))],
        RECORDING.mean(),
    ),
    "time as the last axis": (
        lambda: mean_of(AEON),
        r"np.swapaxes\(X, 1, 2\)",
        [lambda: mean_of(np.swapaxes(AEON, 1, 2))],
        AEON.mean(axis=(0, 2)),
    ),
    "wide series": (
        lambda: gk.AutoregressiveKernel().diag(AEON),
        r"list\(X\) if it is meant",
        [lambda: gk.AutoregressiveKernel().diag(list(AEON))],
        1,
    ),
    "a vectoriser that filters": (
        lambda: gk.SegmentHistograms(0, analyzer=WORDS).fit(TEXTS),
        r"build_analyzer\(\) as analyzer",
        [
            lambda: (
                gk.SegmentHistograms(
                    0, analyzer=WORDS.build_analyzer(), vocabulary=WORDS.get_feature_names_out()
                )
                .transform(TEXTS)
                .toarray()
            )
        ],
        WORDS.transform(TEXTS).toarray(),
    ),
    "an unknown letter": (
        lambda: DNA(["AC-T"]),
        "handle_unknown='ignore'",
        [
            lambda: gk.ContextTreeKernel(1, alphabet="dna", handle_unknown="ignore")(
                ["AC-T"], ["ACNT"]
            )
        ],
        1,
    ),
    "a number for an alphabet": (
        lambda: gk.ContextTreeKernel(1, alphabet=2)([[0, 1]]),
        r"write range\(2\)",
        [lambda: gk.ContextTreeKernel(1, alphabet=range(2))([[0, 1]])],
        1,
    ),
    "an asymmetric divergence": (
        lambda: ridge(X, y, KL()),
        r"KullbackLeibler\(symmetric=True\)",
        [lambda: ridge(X, y, KL(symmetric=True))],
        ridge(X, y, gk.KullbackLeiblerKernel("median")),
    ),
    "an open bandwidth": (
        lambda: gk.GaussianKernel("median")([[0], [2]]),
        r"GramTransformer\(kernel\).fit\(X\)",
        [lambda: gram(gk.GaussianKernel("median"), [[0], [2]])[0, 1]],
        np.exp(-1),
    ),
    "a kernel for a divergence": (
        lambda: gk.nearest_neighbors(LINEAR, [[0], [2]], None, 1),
        r"kernel.squared_distance\(\)",
        [lambda: gk.nearest_neighbors(LINEAR.squared_distance(), [[0], [2]], None, 1)[0]],
        4,
    ),
    "a function of whole sets": (
        lambda: gk.FunctionKernel(np.multiply.outer)(X),
        "vectorized=True",
        [lambda: gk.FunctionKernel(np.multiply.outer, vectorized=True)(X[0])],
        np.outer(X[0], X[0]),
    ),
    "unequal masses": (
        lambda: gd.Transport(unit_mass=False)([[1, 0], [0, 2]]),
        "unit_mass=True",
        [lambda: gd.Transport(unit_mass=True)([[1, 0], [0, 2]])[0, 1]],
        1,
    ),
    "a singular covariance": (
        lambda: models.Gaussian().fit(X[:1]),
        "a ridge",
        [lambda: models.Gaussian(ridge=2).fit(X[:1]).variances_],
        2 * np.eye(3),
    ),
    "an impossible sample": (
        lambda: (
            gk.GenerativeClassifier(models.Poisson())
            .fit(np.eye(3)[:2], [0, 1])
            .predict([[0, 0, 1]])
        ),
        r"Multinomial\(pseudocount=1\)",
        [
            lambda: (
                gk.GenerativeClassifier(models.Multinomial(pseudocount=1))
                .fit(np.eye(3)[:2], [0, 1])
                .predict_proba([[0, 0, 1]])
            )
        ],
        0.5,
    ),
    "underscores in a tree": (
        lambda: gd.Transport(tree=skbio.TreeNode.read(SPACED))(TIPS),
        "convert_underscores=False",
        [
            lambda: gd.Transport(tree=skbio.TreeNode.read(SPACED, convert_underscores=False))(TIPS)[
                0, 1
            ]
        ],
        3,
    ),
    "an edge without a weight": (
        lambda: gd.Transport(tree=path({"weight": 2}, {}))(ENDS),
        "1 of the 2 edges.*give every edge",
        [lambda: gd.Transport(tree=path({"weight": 2}, {"weight": 5}))(ENDS)[0, 1]],
        7,
    ),
    "lengths under another name": (
        lambda: gd.Transport(tree=path({"km": 2}, {"km": 5}))(ENDS),
        "pass lengths='km'",
        [lambda: gd.Transport(tree=path({"km": 2}, {"km": 5}), lengths="km")(ENDS)[0, 1]],
        7,
    ),
    "weights under another name": (
        lambda: gk.graph_diffusion(path({"km": 2})),
        "pass weight='km'",
        [lambda: gk.graph_diffusion(path({"km": 2}), weight="km")[0, 1]],
        (1 - np.exp(-4)) / 2,
    ),
}


@pytest.mark.parametrize(("mistake", "message", "mended", "value"), REMEDIES.values(), ids=REMEDIES)
def test_following_a_remedy(mistake, message, mended, value):
    with pytest.raises((ValueError, TypeError, UserWarning), match=message):
        mistake()
    for call in mended:
        assert_allclose(call(), value, rtol=1e-9, atol=1e-12)


def test_log_probabilities_are_never_to_be_clipped_or_imputed():
    for logs in (np.log(P), [[-np.inf, 0]], sparse.csr_array(np.log(P))):
        with pytest.raises(ValueError, match="exponentials") as caught:
            JS(logs)
        assert "clip" not in str(caught.value)
        assert "impute" not in str(caught.value)


@pytest.mark.parametrize(
    "corpus", [[[(0, 1), (2, 3)], [(1, 2)]], [[(0, 0.5), (2, 1.5)], [(1, 0.2), (2, 1.0)]]]
)
@pytest.mark.parametrize(
    "use", [JS, gk.MutualInformationKernel(), models.Multinomial().fit, gk.Nystroem(LINEAR).fit]
)
def test_a_corpus_of_gensim_is_sent_to_its_converter(use, corpus):
    with pytest.raises(ValueError, match=r"corpus2csc\(X, num_terms\).T"):
        use(corpus)


@pytest.mark.parametrize(
    "group",
    [
        lambda table: table.groupby("id"),
        lambda table: table.groupby("id")["c0"],
        lambda table: pl.DataFrame(table.to_dict("list")).group_by("id"),
    ],
)
@pytest.mark.parametrize(
    "use",
    [
        JS,
        gd.TimeWarping(),
        gk.MeanEmbeddingKernel(LINEAR),
        models.GaussianHMM(1).fit,
        lambda samples: gk.KernelClassifier(gk.GlobalAlignmentKernel()).fit(samples, [0, 0, 1, 1]),
    ],
)
def test_a_grouped_table_is_sent_to_a_list_of_its_groups(use, group):
    with pytest.raises(TypeError, match=r"\[part\[columns\] for _, part in X\]"):
        use(group(FRAME.assign(id=range(4))))


def test_the_groups_of_a_table_are_samples():
    grouped = FRAME.assign(id=[7, 7, 9, 9]).groupby("id")
    means = np.array([X[:2].mean(axis=0), X[2:].mean(axis=0)])
    found = gk.MeanEmbeddingKernel(LINEAR)([part[NAMES] for _, part in grouped])
    assert_allclose(found, means @ means.T)


def test_only_a_call_that_has_out_is_advised_to_use_it():
    many = np.ones((2_000_000, 2))
    with pytest.raises(MemoryError, match="memmap as out"):
        LINEAR(many)
    for estimator in (gk.KernelRidgeCV(LINEAR), SVC(kernel=LINEAR)):
        with pytest.raises(MemoryError, match=r"available; use fewer samples, or .*Nystroem"):
            estimator.fit(many, np.arange(len(many)) % 2)


def test_a_warning_keeps_the_value_and_points_at_the_caller():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_allclose(gram(CHI2, [[1], [3], [4]]), 0)
    assert {warning.filename for warning in caught} == {__file__}
