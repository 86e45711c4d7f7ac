"""The two-sample test, against enumeration and simulation."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import genkern as gk

JS = gk.JensenShannonKernel("median")


def naive(K, first):
    second = [i for i in range(len(K)) if i not in first]
    within = [np.mean([K[pair] for pair in combinations(side, 2)]) for side in (first, second)]
    return sum(within) - 2 * K[np.ix_(first, second)].mean()


@given(st.integers(0, 999), st.integers(2, 8))
def test_the_statistic_is_the_unbiased_estimate(seed, m):
    pool = np.random.default_rng(seed).random((10, 3))
    psi = gk.divergence.SquaredEuclidean() ** 0.5
    for function, K in [(JS, gk.GramTransformer(JS).fit_transform(pool)), (psi, -psi(pool))]:
        result = gk.two_sample_test(function, pool[:m], pool[m:], n_permutations=1)
        assert result.statistic == pytest.approx(naive(K, range(m)), abs=1e-13)


@pytest.mark.parametrize("pool", [[0.1, 0.9, 0.5, 1.4, 0.8, 2, 1.7], [0, 0, 0.3, 0.3, 0.3, 0.3, 0]])
def test_the_pvalue_approaches_enumeration_ties_included(pool):
    pool, kernel = np.array(pool)[:, None], gk.GaussianKernel()
    values = np.array([naive(kernel(pool), first) for first in combinations(range(7), 3)])
    exact = np.mean(values >= values[0] - 1e-12)
    result = gk.two_sample_test(kernel, pool[:3], pool[3:], random_state=0)
    assert result.null_distribution.shape == (9999,)
    assert result.pvalue == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 9999))


def pvalues(rng, runs, second):
    return np.array(
        [
            gk.two_sample_test(
                JS,
                rng.multinomial(30, [0.5, 0.3, 0.2], 8),
                rng.multinomial(30, second, 20),
                n_permutations=99,
                random_state=run,
            ).pvalue
            for run in range(runs)
        ]
    )


@pytest.mark.slow
def test_the_false_positive_rate(rng):
    found = pvalues(rng, 2000, [0.5, 0.3, 0.2])
    for level in (0.01, 0.05, 0.5):
        low, high = stats.binom.interval(0.999, len(found), level)
        assert low <= np.sum(found <= level) <= high


def test_the_power(rng):
    found = pvalues(rng, 100, [0.3, 0.5, 0.2])
    assert np.mean(found <= 0.05) > 0.9
    assert found.min() == 0.01


def test_equal_samples_give_no_evidence():
    assert gk.two_sample_test(gk.ChiSquaredKernel(), [[1, 2]] * 3, [[1, 2]] * 4).pvalue == 1


@pytest.mark.filterwarnings("ignore:the Gram matrix is numerically")
def test_a_narrow_kernel_keeps_its_small_values():
    # Corners of two simplices: exp(-100) within a group, and less between the groups.
    pool = 10 * np.eye(16)
    pool[8:] += 1
    result = gk.two_sample_test(gk.GaussianKernel(), pool[:8], pool[8:], random_state=0)
    assert result.statistic / naive(gk.GaussianKernel()(pool), range(8)) == pytest.approx(1)
    assert result.pvalue < 0.002
    with pytest.warns(UserWarning, match="0 between all different samples"):
        assert gk.two_sample_test(gk.GaussianKernel(0.1), pool[:8], pool[8:]).pvalue == 1


@pytest.mark.parametrize("form", [np.array, list, lambda x: pd.Series(x, index=x, dtype="Float64")])
def test_plain_numbers_are_samples_of_one_column(rng, form):
    x, y = rng.normal(size=7), rng.normal(size=9)
    kernel = gk.GaussianKernel("median")
    expected = gk.two_sample_test(kernel, x[:, None], y[:, None]).statistic
    assert gk.two_sample_test(kernel, form(x), form(y)).statistic == expected
    with pytest.raises(ValueError, match="two dimensions"):
        gk.two_sample_test(JS, form(x**2), form(y**2))


def test_samples_as_they_come(rng):
    X, Y = rng.poisson(5, (6, 3)), rng.poisson([3, 5, 7], (9, 3))

    def run(kernel, first, second):
        result = gk.two_sample_test(kernel, first, second, n_permutations=99, random_state=0)
        result = pickle.loads(pickle.dumps(result))
        return result.statistic, result.pvalue

    expected = pytest.approx(run(JS, X, Y))
    left, right = (pd.DataFrame(rows, columns=list("abc")) for rows in (X, Y))
    assert run(JS, sparse.coo_array(X), Y.tolist()) == expected
    assert run(JS, left, right[["c", "a", "b"]]) == expected
    by_name = gk.OnField(JS, ["a", "b", "c"])
    assert run(by_name, left, right[["c", "a", "b"]]) == expected
    assert run(by_name, left.to_dict("records"), right.to_dict("records")) == expected
    strings = pd.Series(["ab" * n for n in range(5, 12)]), ["aabb" * n for n in range(3, 10)]
    assert run(gk.ContextTreeKernel(2), *strings)[1] <= 0.02


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kernel": "rbf"}, "must be a genkern kernel"),
        ({"X": [[1, 2]]}, "two samples or more in X"),
        ({"X": "acgt"}, "one string"),
        ({"Y": np.eye(3)}, "2 columns and Y has 3"),
        ({"Y": [[1, 1], [1, -1]]}, "X followed by Y"),
        ({"n_permutations": 0}, "n_permutations must be"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gk.two_sample_test(**{"kernel": JS, "X": np.eye(2), "Y": np.ones((2, 2)), **change})
