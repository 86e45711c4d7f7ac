"""compare_kernels, against nested cross-validation written out with scikit-learn."""

import pickle
from dataclasses import replace
from typing import ClassVar

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.svm import SVC

import genkern as gk
from genkern._runtime.native import core
from support import run_python

QUICK = {"cv": 2, "inner_cv": 2, "factors": [1, 4], "Cs": [10]}
JS = gk.JensenShannonKernel()


@pytest.fixture
def counts(rng):
    y = np.arange(60) % 3
    shares = np.array([[4, 2, 2, 2], [2, 4, 2, 2], [2, 2, 4, 2]]) / 10
    return rng.multinomial(25, shares[y]), np.array(["a", "b", "c"])[y]


def test_it_is_nested_cross_validation(counts):
    X, y = counts
    inner, factors, Cs = StratifiedKFold(3), [1, 0.25, 8], [0.3, 10]
    (row,) = gk.compare_kernels(
        [gk.GaussianKernel()], X, y, cv=3, inner_cv=inner, factors=factors, Cs=Cs
    )
    scores, alignments, eigenvalues = [], [], []
    for (train, test), chosen in zip(StratifiedKFold(3).split(X, y), row.chosen, strict=True):
        squares = cdist(X[train], X[train], "sqeuclidean")
        gammas = np.array(factors) / np.median(pdist(X[train], "sqeuclidean"))
        grid = [
            {"gamma": [g], "C": [C / (1 - np.exp(-g * squares).mean()) for C in Cs]} for g in gammas
        ]
        search = GridSearchCV(SVC(), grid, cv=inner).fit(X[train], y[train])
        best = search.best_params_
        assert chosen == pytest.approx({"sigma": (2 * best["gamma"]) ** -0.5, "C": best["C"]})
        scores.append(search.score(X[test], y[test]))
        K = np.exp(-best["gamma"] * squares)
        alignments.append(gk.centered_alignment(K, y[train]))
        eigenvalues.append(np.linalg.eigvalsh(K)[0])
    assert row.scores == pytest.approx(scores)
    assert (row.score, row.spread) == pytest.approx((np.mean(scores), np.std(scores, ddof=1)))
    assert row.alignment == pytest.approx(np.mean(alignments))
    assert row.min_eigenvalue == pytest.approx(min(eigenvalues), abs=1e-10)
    assert row.seconds > 0


def test_regression_is_ridge_with_an_intercept(rng):
    X = rng.normal(3, size=(40, 3))
    y = X @ [1, -2, 0] + 100 + rng.normal(size=40)
    table = gk.compare_kernels({"kernel": gk.LinearKernel(), "ridge": Ridge()}, X, y, cv=4)
    row = table["kernel"]
    expected = [
        Ridge(chosen["alpha"]).fit(X[train], y[train]).score(X[test], y[test])
        for (train, test), chosen in zip(KFold(4).split(X), row.chosen, strict=True)
    ]
    assert table.scoring == "r2"
    assert row.scores == pytest.approx(expected)
    assert table["ridge"].scores == pytest.approx(cross_val_score(Ridge(), X, y, cv=4))


def test_an_indefinite_kernel_shows_its_eigenvalue(counts):
    X, _ = counts
    heat = gk.HeatKernel(10, t_bounds="fixed")
    (row,) = gk.compare_kernels(heat, X, X[:, 0], task="regression", cv=2, Cs=[1e4])
    least = min(np.linalg.eigvalsh(heat(half))[0] for half in (X[:30], X[30:]))
    assert row.min_eigenvalue == pytest.approx(least)
    assert least < -1e-6
    assert set(row.parameters) == {"alpha"}


class Counting:
    calls = 0

    def __call__(self, a, b):
        Counting.calls += 1
        return ((a - b) ** 2).sum()


def test_a_base_divergence_is_evaluated_once_for_each_pair(counts):
    X, y = counts
    psi = gk.divergence.FunctionDivergence(Counting(), "negative")
    Counting.calls = 0
    (row,) = gk.compare_kernels([psi], X, y, Cs=[1])  # 5 folds and 5 bandwidths
    assert Counting.calls == len(X) * (len(X) + 1) / 2
    assert row.scores == gk.compare_kernels([gk.GaussianKernel()], X, y, Cs=[1])[0].scores


def test_the_built_in_kernels_reach_the_core_once(counts, monkeypatch):
    engine, calls = core.squared_euclidean, []

    def counted(*arguments):
        calls.append(1)
        return engine(*arguments)

    monkeypatch.setattr(core, "squared_euclidean", counted)
    gk.compare_kernels([gk.LaplaceKernel()], *counts, Cs=[1])
    assert len(calls) == 1


class Spy(BaseEstimator):
    """Takes off the first column, and notes what it held in fit."""

    seen: ClassVar[list] = []

    def fit(self, X, y):
        self.seen.append(X[:, 0].tolist())
        self.fitted_ = True
        return self

    def transform(self, X):
        return X[:, 1:]


def test_what_is_open_is_learnt_from_the_training_fold_alone(counts):
    X, y = counts
    splits = list(KFold(3, shuffle=True, random_state=0).split(X))
    Spy.seen.clear()
    numbered = np.column_stack([np.arange(len(X)), X])
    (row,) = gk.compare_kernels(gk.Mapped(JS, Spy()), numbered, y, cv=splits, factors=[2], Cs=[1])
    assert Spy.seen == [train.tolist() for train, _ in splits]
    for (train, _), chosen in zip(splits, row.chosen, strict=True):
        median = np.median(pdist(X[train], "jensenshannon") ** 2)
        assert chosen["kernel__t"] == pytest.approx(2 / median)


def test_a_supervised_kernel_finds_nothing_in_noise(rng):
    X, y = rng.normal(size=(60, 3000)), np.arange(60) % 2
    rivals = {
        "inside": gk.Mapped(gk.LinearKernel(), SelectKBest(k=20)),
        "leaked": gk.Mapped(gk.LinearKernel(), SelectKBest(k=20).fit(X, y)),
    }
    table = gk.compare_kernels(rivals, X, y, Cs=[1])
    assert table["inside"].score < 0.7 < 0.85 < table["leaked"].score


def test_groups_stay_together_in_outer_and_inner_folds(rng):
    groups = np.tile(np.arange(24), 4)
    X, y = rng.normal(size=(24, 30))[groups], groups % 2  # copies, with labels that mean nothing
    seen = []

    def accuracy(model, rows, labels):
        seen.append(rows.max())
        return model.score(rows, labels)

    options = {"factors": [1], "Cs": [10], "scoring": accuracy}
    assert gk.compare_kernels(gk.GaussianKernel(), X, y, cv=4, **options)[0].score == 1
    a_copy = min(seen)  # the largest scaled value in any test fold is a sample against its copy
    for cv in (4, LeaveOneGroupOut()):
        seen.clear()
        (row,) = gk.compare_kernels(gk.GaussianKernel(), X, y, cv=cv, groups=groups, **options)
        assert row.score < 0.8
        assert max(seen) < a_copy
    with pytest.raises(ValueError, match="group 0 on both sides"):
        gk.compare_kernels(JS, X**2, y, cv=list(KFold(2).split(X)), groups=groups)


def test_samples_of_any_type(rng):
    y = ["x", "y"] * 8
    shares = {"x": [0.7, 0.1, 0.1, 0.1], "y": [0.1, 0.1, 0.1, 0.7]}
    strings = ["".join(rng.choice(list("acgt"), 40 + i, p=shares[c])) for i, c in enumerate(y)]
    hmm = gk.models.CategoricalHMM(2, random_state=0)
    on_strings = {
        "tree": gk.ContextTreeKernel(2),
        "fisher": gk.FisherKernel(hmm, sigma="median"),
        "letters": gk.Mapped(JS, CountVectorizer(analyzer="char")),
        "lowbow": gk.LowbowKernel(analyzer="char"),
        "generative": gk.GenerativeClassifier(hmm),
    }
    table = gk.compare_kernels(on_strings, pd.Series(strings, index=range(99, 83, -1)), y, **QUICK)
    assert all(row.score > 0.85 for row in table)
    assert {row.name: set(row.parameters) - {"C"} for row in table} == {
        "tree": {"sigma"},
        "fisher": {"sigma"},
        "letters": {"kernel__t"},
        "lowbow": {"base__t"},
        "generative": set(),
    }
    graphs = [(nx.cycle_graph if c == "x" else nx.star_graph)(4 + i % 3) for i, c in enumerate(y)]
    walks = gk.MarginalizedGraphKernel(topology="degree")
    assert gk.compare_kernels(walks, graphs, y, **QUICK)[0].score == 1
    records = [{"graph": g, "size": float(len(g))} for g in graphs]
    mixed = gk.OnField(walks, "graph") + gk.OnField(gk.GaussianKernel(), "size")
    assert gk.compare_kernels(mixed, records, y, **QUICK)[0].score == 1


@pytest.mark.parametrize("form", [pd.DataFrame, sparse.coo_array, np.ndarray.tolist, np.float32])
def test_rows_as_they_come(counts, form):
    X, y = counts
    expected = gk.compare_kernels(JS, X, y, **QUICK)[0].scores
    labels = pd.Series(y, index=range(100, 160), dtype="category")
    assert gk.compare_kernels(JS, form(X), labels, **QUICK)[0].scores == expected


@pytest.mark.parametrize(
    ("form", "task"),
    [
        (lambda codes: codes + 0.5, "classification"),
        (lambda codes: pd.Categorical(codes + 0.5), "auto"),
        (lambda codes: pd.cut(pd.Series(codes), 3), "auto"),
        (lambda codes: pd.to_datetime(codes, unit="D"), "auto"),
    ],
)
def test_classes_that_scikit_learn_would_not_take(counts, form, task):
    X, y = counts
    rivals = [JS, LogisticRegression(max_iter=999)]
    table = gk.compare_kernels(rivals, X, form(np.arange(60) % 3), task=task, **QUICK)
    assert [r.scores for r in table] == [
        r.scores for r in gk.compare_kernels(rivals, X, y, **QUICK)
    ]


def test_groups_may_be_pairs_and_reach_a_search(counts):
    X, y = counts
    groups = np.arange(60) // 6
    search = GridSearchCV(SVC(), {"C": [0.1, 10]}, cv=GroupKFold(2))
    pairs = pd.MultiIndex.from_arrays([groups // 2, groups % 2])
    (row,) = gk.compare_kernels(search, X, y, cv=GroupKFold(3), groups=pairs)
    options = {"cv": GroupKFold(3), "groups": groups, "params": {"groups": groups}}
    assert row.scores == pytest.approx(cross_val_score(search, X, y, **options))


def test_the_parameters_were_chosen_together():
    chosen = ({"t": 1, "C": 1e10}, {"t": 4, "C": 1e31}, {"t": 5, "C": 1e30}, {"t": 1, "C": 1e9})
    row = gk.ComparisonRow("heat", 1, 0, 0, 0, 0, (1,) * 4, chosen)
    assert row.parameters in chosen
    row = replace(row, chosen=({"t": 1}, {"t": 16}, {"t": 4}))
    assert row.parameters.pop("t") == 4
    assert row.chosen[2] == {"t": 4}


def test_a_kernel_that_underflows_does_not_lose_in_silence(rng):
    X, y = rng.normal(size=(20, 600)), np.arange(20) % 2
    with pytest.warns(UserWarning, match="heat has no variance") as caught:
        gk.compare_kernels({"heat": gk.EuclideanHeatKernel()}, X, y, **QUICK)
    assert [warning.filename for warning in caught] == [__file__]
    subnormal = 1e-155 * (1e-155 * gk.GaussianKernel())
    with pytest.warns(UserWarning, match="no variance"):
        assert np.isfinite(gk.compare_kernels(subnormal, X, y, **QUICK)[0].parameters["C"])


def test_the_table(counts):
    X, y = counts
    rivals = [DummyClassifier(), JS, JS, LogisticRegression(max_iter=999)]
    table = gk.compare_kernels(rivals, X, y, scoring="f1_macro", **QUICK)
    assert gk.JensenShannonKernel() == JS
    assert [row.score for row in table] == sorted((row.score for row in table), reverse=True)
    assert table[-1].name == "DummyClassifier()"
    assert table["JensenShannonKernel() #2"].scores == table["JensenShannonKernel()"].scores
    lines = str(table).splitlines()
    assert lines[0].split()[:2] == ["f1_macro", "spread"]
    assert lines[-1].split()[-2:] == ["-", "-"]
    assert f"{table[0].score:.4f}" in lines[1]
    frame = table.to_frame()
    assert frame.score.to_dict() == {row.name: row.score for row in table}
    assert list(pd.DataFrame(table).name) == list(frame.index)
    assert str(pickle.loads(pickle.dumps(table))) == str(table)
    assert len(table[:2]) == 2
    assert "DummyClassifier()" in table
    assert table[-1] in table
    assert "Dummy" not in table
    with pytest.raises(KeyError, match=r"the names are .*DummyClassifier"):
        table["Dummy"]


def test_it_needs_neither_pandas_nor_matplotlib():
    printed = run_python("""
        import sys
        class Absent:
            def find_spec(self, name, *_):
                if name in ("pandas", "matplotlib"):
                    raise ModuleNotFoundError(name)
        sys.meta_path.insert(0, Absent())
        import genkern as gk
        X = [[9, i] for i in range(6)] + [[i, 9] for i in range(6)]
        table = gk.compare_kernels(gk.ChiSquaredKernel(), X, [0] * 6 + [1] * 6, cv=2)
        print(table)
        try:
            gk.plot.comparison(table)
        except ImportError as error:
            print(error)
    """)
    assert "ChiSquaredKernel()" in printed
    assert 'the extra "plot"' in printed


def test_empty_rows_give_one_warning(counts):
    X, y = counts
    X[7] = 0
    with pytest.warns(gk.EmptyRowWarning, match="first: row 7") as caught:
        gk.compare_kernels(JS, X, y, **QUICK)
    assert len(caught) == 1


def test_a_given_bandwidth_is_not_dropped_in_silence(counts):
    with pytest.warns(UserWarning, match="t_bounds='fixed'"):
        gk.compare_kernels(gk.JensenShannonKernel(5), *counts, **QUICK)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kernels": []}, "kernels is empty"),
        ({"kernels": [gk.JensenShannonKernel]}, "call a class"),
        ({"kernels": ["rbf"]}, "must hold genkern kernels"),
        ({"kernels": [Ridge()]}, "read as classification"),
        ({"kernels": {"KL": gk.divergence.KullbackLeibler()}}, "KL failed .* not symmetric"),
        ({"y": [0, 1]}, "each of the 60 samples"),
        ({"y": [0] * 60}, "1 class"),
        ({"y": ["a", "b", np.nan] * 20}, "nan for sample 2"),
        ({"y": pd.array(["a", "b", None] * 20, "string")}, "for sample 2"),
        ({"groups": [1]}, "groups must have one entry"),
        ({"factors": [0]}, "factors must be positive"),
        ({"kernels": [np.eye(3)]}, "is 3 x 3, but there are 60"),
        ({"kernels": [np.tri(60)]}, "not symmetric"),
        ({"X": None}, "only matrices"),
        ({"n_jobs": 0}, "n_jobs cannot be 0"),
        ({"Cs": []}, "Cs is empty"),
        ({"cv": 1}, "cv must be at least 2"),
        ({"cv": [(range(40), range(30, 60))]}, "disjoint"),
        ({"inner_cv": None}, "inner_cv must be a number"),
        ({"groups": np.arange(60) // 30}, "inner_cv cannot split an outer training fold"),
        ({"kernels": {"JS": JS}, "X": ["acgt"] * 60}, "JS failed .* must hold numbers"),
        ({"scoring": "neg_log_loss"}, "needs probabilities"),
        ({"scoring": accuracy_score}, "make_scorer"),
        ({"scoring": ["accuracy"]}, "one score"),
        ({"scoring": lambda *_: np.nan}, "score is undefined"),
        ({"X": np.eye(60) - np.eye(60, k=-59)}, "row 59"),
    ],
)
def test_bad_input(counts, change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gk.compare_kernels(**{"kernels": [JS], "X": counts[0], "y": counts[1], **QUICK, **change})


def test_threads_change_no_score_and_share_the_base_matrix(counts):
    X, y = counts
    rivals = [gk.divergence.FunctionDivergence(Counting(), "negative"), DummyClassifier()]
    Counting.calls = 0
    table = gk.compare_kernels(rivals, X, y, Cs=[1], n_jobs=3)
    assert Counting.calls == len(X) * (len(X) + 1) / 2
    alone = gk.compare_kernels(rivals, X, y, Cs=[1])
    assert [(row.scores, row.chosen) for row in table] == [(r.scores, r.chosen) for r in alone]


def test_a_matrix_scores_as_its_function_does(counts):
    X, y = counts
    psi, kernel = gk.divergence.JensenShannon(), gk.BhattacharyyaKernel()
    expected = gk.compare_kernels({"psi": psi, "kernel": kernel}, X, y, **QUICK)
    table = gk.compare_kernels(
        {"psi": psi(X), "kernel": sparse.csr_array(kernel(X))}, None, y, **QUICK
    )
    for name in ("psi", "kernel"):
        assert table[name].scores == expected[name].scores
        assert table[name].parameters == pytest.approx(expected[name].parameters)
    assert (
        gk.compare_kernels(kernel(X), None, y, **QUICK)["matrix"].scores == table["kernel"].scores
    )


def test_a_labelled_matrix_is_put_in_the_order_of_the_samples(counts, rng):
    X, y = pd.DataFrame(counts[0], index=[f"s{k}" for k in range(60)]), counts[1]
    order = rng.permutation(X.index)
    matrix = pd.DataFrame(JS(X), X.index, X.index)
    rivals = {"both": matrix.loc[order, order], "rows": matrix.loc[order], "columns": matrix[order]}
    expected = gk.compare_kernels(JS(X), None, y, **QUICK)[0].scores
    for samples, labels in [
        (X, y),
        (X.to_numpy(), pd.Series(y, X.index)),
        (None, pd.Series(y, X.index)),
    ]:
        table = gk.compare_kernels(rivals, samples, labels, **QUICK)
        assert {row.scores for row in table} == {expected}
    table = gk.compare_kernels({"first": matrix} | rivals, None, y, **QUICK)
    assert {row.scores for row in table} == {expected}
    with pytest.raises(ValueError, match="other labels"):
        gk.compare_kernels(matrix, X.rename(index=str.upper), y, **QUICK)
