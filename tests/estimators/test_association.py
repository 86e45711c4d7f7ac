"""The association test, against its definition, published values and simulation."""

from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats
from skbio import DistanceMatrix
from skbio.stats.distance import permanova
from skbio.stats.ordination import pcoa

import genkern as gk
from benchmarks.community_data import throat
from genkern import divergence as gd
from genkern._selection import analytic, association, streamed
from support import close

GAUSSIAN, LINEAR = gk.GaussianKernel(2.0), gk.LinearKernel()


def hat(*columns):
    design = np.column_stack([np.ones(len(columns[0])), *columns])
    return design @ np.linalg.pinv(design)


def by_definition(K, y, covariates, order=slice(None)):
    """F and R²."""
    n, narrow, wide = len(K), hat(covariates), hat(covariates, y)
    G = (np.eye(n) - 1 / n) @ K @ (np.eye(n) - 1 / n)
    rest = ((np.eye(n) - narrow) @ G @ (np.eye(n) - narrow))[order][:, order]
    explained, q = np.trace((wide - narrow) @ rest), np.trace(wide - narrow)
    left = np.trace((np.eye(n) - wide) @ rest) / (n - np.trace(wide))
    return explained / q / left, explained / np.trace(G)


@given(st.integers(0, 999), st.integers(9, 130), st.booleans(), st.sampled_from([1, 2, 4]))
def test_the_statistic_is_the_definition(seed, n, adjusted, classes):
    rng = np.random.default_rng(seed)
    X, ages, sites = rng.normal(size=(n, 3)), rng.normal(size=n), np.arange(n) % 3
    y = rng.permutation(n) % classes if classes > 1 else rng.normal(size=n)
    covariates = pd.DataFrame({"age": ages, "site": sites.astype(str)}) if adjusted else None
    columns = np.c_[ages, np.eye(3)[sites]] if adjusted else np.ones(n)
    expected = by_definition(GAUSSIAN(X), np.eye(classes)[y] if classes > 1 else y, columns)
    for arguments in (GAUSSIAN, X, y), (GAUSSIAN.squared_distance()(X), y):
        result = gk.association_test(*arguments, covariates=covariates, n_permutations=1)
        assert [result.statistic, result.r2] == close(expected, 1e-9)


@pytest.mark.filterwarnings("ignore:the design has only")
@pytest.mark.parametrize("adjusted", [True, False])
@pytest.mark.parametrize("strata", [None, [0, 0, 0, 1, 1, 1]])
def test_the_pvalue_approaches_enumeration(adjusted, strata, rng):
    X, y, age = rng.normal(size=(6, 2)), np.arange(6) % 3, rng.normal(size=6)
    orders = [list(p) for p in permutations(range(6)) if not strata or max(p[:3]) < 3]
    null = [by_definition(GAUSSIAN(X), np.eye(3)[y], age * adjusted, p)[0] for p in orders]
    exact = np.mean(np.array(null) >= null[0] - 1e-9)
    result = gk.association_test(GAUSSIAN, X, y, age if adjusted else None, strata, random_state=0)
    assert result.pvalue == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 9999) + 1e-9)


def test_mirkats_pvalues_and_scikit_bios_statistic():
    counts, about, tree = throat()
    distances = [gd.UniFrac(tree, "normalized"), gd.UniFrac(tree, "unweighted"), gd.BrayCurtis()]
    shuffled = about.sample(frac=1, random_state=0)
    result = gk.association_test(
        [d**2 for d in distances],
        counts,
        shuffled.smoker,
        about[["sex", "antibiotics"]],
        method="analytic",
    )
    published = [0.005306786, 0.003801015, 0.002287489, 0.003375785]
    assert_allclose([*result.pvalues, result.pvalue], published, atol=1e-6)
    assert result.statistic[:2] == close([3.11328934566, 1.74690413711], 1e-10)
    assert result.r2[:2] == close([0.04975496500, 0.02890296552], 1e-9)
    matrix = DistanceMatrix(distances[0](counts), counts.index)
    plain = gk.association_test(matrix.to_data_frame() ** 2, shuffled.smoker, n_permutations=1)
    assert plain.statistic == close(
        permanova(matrix, about.smoker, permutations=0)["test statistic"]
    )
    with pytest.warns(UserWarning, match="taken as squared distances"):
        gk.association_test(matrix, about.smoker, n_permutations=1)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # scikit-bio's, of negative eigenvalues
def test_principal_coordinates_are_scikit_bios():
    counts, _, tree = throat()
    unifrac = gd.UniFrac(tree, "normalized")
    ax = gk.plot.embedding(unifrac**2, counts, ax=Figure().subplots())
    expected = pcoa(DistanceMatrix(unifrac(counts)))
    assert_allclose(
        abs(ax.collections[0].get_offsets()), abs(expected.samples.iloc[:, :2]), atol=1e-10
    )
    for label, share in zip(
        (ax.get_xlabel(), ax.get_ylabel()), expected.proportion_explained, strict=False
    ):
        assert label.endswith(f"({share:.1%})")


@pytest.mark.parametrize("slope", [0, 0.3, 3])
def test_a_linear_kernel_on_one_column_is_the_f_test(slope, rng):
    y = rng.normal(size=40)
    x = slope * y + rng.normal(size=40)
    result = gk.association_test(LINEAR, x, y, method="analytic")
    assert result.pvalue == close(stats.pearsonr(x, y).pvalue, 1e-6)


def test_a_weighted_sum_of_chi_squares_is_a_ratio():
    for ratio, df in [(0.01, (1, 1)), (1, (2, 1)), (40, (3, 200))]:
        weights = np.r_[np.full(df[0], 1 / df[0]), np.full(df[1], -ratio / df[1])]
        assert analytic.chance_of_positive(weights, 1) == close(stats.f.sf(ratio, *df), 1e-7)


def test_hsic_finds_what_no_correlation_does(rng):
    x, age = rng.normal(size=(2, 60))
    y, rest = x**2 + age, np.eye(60) - hat(age)
    for method in ("permutation", "analytic"):
        result = gk.association_test(
            GAUSSIAN,
            x,
            y,
            age,
            None,
            method,
            outcome_kernel=GAUSSIAN,
            n_permutations=999,
            random_state=0,
        )
        assert result.statistic == close(
            np.trace(rest @ GAUSSIAN(x[:, None]) @ rest @ GAUSSIAN(y[:, None])), 1e-10
        )
        assert result.pvalue < 0.01


def test_several_kernels_share_their_permutations(rng):
    X, y = rng.normal(size=(30, 2)), np.arange(30) % 2
    options = {"n_permutations": 499, "random_state": 0}
    alone = gk.association_test(GAUSSIAN, X, y, **options).pvalue
    assert gk.association_test([GAUSSIAN, GAUSSIAN(X)], X, y, **options).pvalue == alone
    both = gk.association_test({"wide": GAUSSIAN, "linear": LINEAR}, X, y, **options)
    assert both.pvalues["wide"] == alone
    assert min(both.pvalues.values()) <= both.pvalue <= 2 * min(both.pvalues.values())


def test_streaming_changes_nothing(monkeypatch, rng):
    X, y, age = rng.random((620, 4)), rng.integers(3, size=620), rng.normal(size=620)
    js, options = gd.JensenShannon(), {"n_permutations": 40, "random_state": 0}

    def results():
        tests = [
            gk.association_test(js, X, y, **options),
            gk.association_test(js(X), y, covariates=age, **options),
            gk.association_test(js, X, age, outcome_kernel=LINEAR, **options),
            gk.two_sample_test(js, X[:99], X[99:], **options),
        ]
        return [[t.statistic, t.pvalue, getattr(t, "r2", 1)] for t in tests]

    held = results()
    for module in streamed, association:
        monkeypatch.setattr(module, "HELD_SAMPLES", 9)
    monkeypatch.setattr(streamed, "_BATCH_VALUES", 20_000)
    with pytest.warns(UserWarning, match="approximated"):
        assert_allclose(results(), held, rtol=1e-7)


def test_metadata_as_people_hold_it(rng):
    X = pd.DataFrame(rng.normal(size=(24, 2)), index=range(100, 124))
    about = pd.DataFrame({"group": list("abc") * 8, "age": rng.normal(size=24)}, index=X.index)

    def run(y, covariates):
        result = gk.association_test(GAUSSIAN, X, y, covariates, n_permutations=1)
        return result.statistic, *result.df

    expected = pytest.approx(run(about.group.tolist(), about.age.to_numpy()))
    more = pd.concat([about[::-1], pd.DataFrame({"group": [None], "age": [np.nan]}, index=[7])])
    assert run(more.group, more[["age"]].rename(index=str)) == expected
    assert (
        run(pl.Series(about.group.tolist()), pl.DataFrame({"age": about.age.tolist()})) == expected
    )
    assert run(np.arange(24) % 3, np.c_[about.age, 1e9 * about.age + 5]) == expected
    assert run(np.arange(24) % 3 * 1.0, None)[1:] == (1, 22)
    assert run(about, None)[1:] == (3, 20)
    with pytest.warns(UserWarning, match="read as a quantity"):
        run(np.arange(24) % 3 * 10, None)


GROUPS, PAIRS = np.arange(20) % 2, np.arange(20) // 2


@pytest.mark.parametrize(
    ("message", "change"),
    [
        (
            "column 'age' of covariates has nan for sample 3",
            {"covariates": pd.DataFrame({"age": np.where(np.arange(20) == 3, np.nan, 1)})},
        ),
        ("y has None for sample 0", {"y": [None, *"ab" * 9, "a"]}),
        ("covariates already determine y", {"covariates": 1 - GROUPS}),
        ("strata already determine y", {"y": PAIRS % 2, "strata": PAIRS}),
        ("same for every sample", {"y": np.ones(20)}),
        ("no residual", {"covariates": np.eye(20)[:, :18] + 0.5}),
        (
            "no row for the sample 0",
            {"X": pd.DataFrame(np.eye(20)), "y": pd.Series(GROUPS, range(1, 21))},
        ),
        ("each of the 20 samples", {"y": [0, 1]}),
        ("takes no strata", {"strata": PAIRS, "method": "analytic"}),
        (
            "separate the two classes",
            {"covariates": GROUPS + np.arange(20) / 99, "method": "analytic"},
        ),
        ("tell the samples apart", {"X": np.ones((20, 2))}),
        ("infinitely far", {"function": gd.KullbackLeibler(symmetric=True), "X": np.eye(20)}),
        ("not symmetric", {"function": gd.KullbackLeibler()}),
    ],
)
def test_mistakes_are_named(message, change, rng):
    with pytest.raises(ValueError, match=message):
        gk.association_test(
            **{"function": GAUSSIAN, "X": rng.random((20, 2)), "y": GROUPS, **change}
        )


def test_too_few_permutations_are_warned_of(rng):
    with pytest.warns(UserWarning, match="only 8 distinct permutations"):
        gk.association_test(GAUSSIAN, rng.random((6, 2)), GROUPS[:6], strata=PAIRS[:6])


def confounded(rng):
    age = rng.normal(size=60)
    X = rng.normal(size=(60, 4)) + age[:, None]
    return {"X": X, "y": age + rng.normal(size=60) > 0, "covariates": age}


def paired(rng):
    subjects = np.arange(40) // 2
    X = rng.normal(size=(40, 4)) + 3 * rng.normal(size=(20, 4))[subjects]
    return {"X": X, "y": np.arange(40) % 2, "strata": subjects}


def unequal(rng):
    return {"X": rng.exponential(size=(50, 4)), "y": np.repeat([0, 1, 2], [4, 10, 36])}


def two_tables(rng):
    X, y, covariates = (rng.normal(size=(40, columns)) for columns in (30, 30, 3))
    return {"X": X, "y": y, "covariates": covariates, "outcome_kernel": LINEAR}


def rejected(design, runs, **options):
    rng, distance = np.random.default_rng(0), gd.SquaredEuclidean()
    tests = (
        gk.association_test(distance, **design(rng) | options, n_permutations=99, random_state=run)
        for run in range(runs)
    )
    return np.mean([test.pvalue <= 0.05 for test in tests])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "method"),
    [
        (confounded, "permutation"),
        (paired, "permutation"),
        (unequal, "permutation"),
        (two_tables, "permutation"),
        (confounded, "analytic"),
        (unequal, "analytic"),
    ],
)
def test_the_level(design, method):
    print(design.__name__, method, level := rejected(design, 4000, method=method))
    assert 0.04 <= level <= 0.06


def test_ignoring_the_confounder_fails():
    print(level := rejected(confounded, 100, covariates=None))
    assert level > 0.9
    assert rejected(confounded, 100) < 0.12


def test_covariates_do_not_make_two_tables_look_dependent():
    assert rejected(two_tables, 100) < 0.12


@pytest.mark.filterwarnings("ignore:the samples are merely")
def test_what_could_be_misread(rng):
    X = rng.random((20, 2))
    D, about = gd.SquaredEuclidean()(X), pd.DataFrame({"group": GROUPS, "age": rng.random(20)})
    with pytest.raises(TypeError, match="a matrix needs no X"):
        gk.association_test(D, about.group, about.age)
    with pytest.warns(UserWarning, match="merely numbered"):
        gk.association_test(pd.DataFrame(D), about.sort_values("age").group)
    with pytest.warns(UserWarning, match="different orders"):
        gk.association_test(D, about.group, covariates=about.age.set_axis(about.index + 0)[::-1])
    with pytest.raises(ValueError, match="strata already determine"):
        gk.association_test(D, PAIRS, strata=PAIRS, outcome_kernel=LINEAR)
    with pytest.raises(ValueError, match="has '' for sample 0"):
        gk.association_test(D, ["", *"ab" * 9, "a"])
    days = pd.Series(pd.date_range("2020-01-01", periods=5, tz="UTC").repeat(4))
    for dates in (days, days.dt.date, days.dt.tz_localize(None)):
        assert gk.association_test(D, dates, n_permutations=1).df == (1, 18)


def test_a_quantity_held_as_text_is_warned_of(rng):
    ages = (20 + np.arange(20) % 8).astype(str)
    with pytest.warns(UserWarning, match="numbers as text"):
        gk.association_test(GAUSSIAN, rng.random((20, 2)), ages, n_permutations=1)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([*map(str, range(30, 39)), "unknown"] * 2, "numbers as text, beside 'unknown'"),
        ([f"2020-03-{day:02}" for day in range(1, 11)] * 2, "dates as text"),
        (["yes", "no", "yes", "no", "NA"] * 4, "has 'NA', which is read as a class"),
        (["yes", "no", "Yes", "no"] * 5, "'Yes' and 'yes', which are read as two"),
        (["yes", "no", "yes ", "no"] * 5, "'yes' and 'yes ', which are read as two"),
    ],
)
def test_text_that_is_probably_not_meant_as_these_classes_is_warned_of(rng, column, message):
    X, other = rng.random((20, 2)), rng.random(20)
    for roles in (column, other), (other, column):
        with pytest.warns(UserWarning, match=message):
            gk.association_test(GAUSSIAN, X, *roles, n_permutations=1)
    meant = gk.association_test(GAUSSIAN, X, pd.Categorical(column), n_permutations=1)
    assert meant.df[0] == len(set(column)) - 1
