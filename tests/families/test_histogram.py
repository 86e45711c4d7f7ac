"""Brute-force values, and the cases on which similar libraries go wrong."""

from math import e, exp, inf, log

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import mutual_info_score
from sklearn.metrics.pairwise import chi2_kernel
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import genkern as gk
from benchmarks.datasets import documents
from genkern import divergence as gd
from support import allow_empty_rows, between, close, golden

GOLDEN = [
    ("kl", "pq", gd.KullbackLeibler()),
    ("kl", "symmetric", gd.KullbackLeibler(symmetric=True)),
    ("kl_kernel", None, exp(0.1) * gk.KullbackLeiblerKernel(t=0.5)),
    ("js", "js", gd.JensenShannon()),
    ("js", "kernel", gk.JensenShannonKernel(t=2)),
    ("js_with_zero", None, gd.JensenShannon()),
    ("js_measures", "js", gd.JensenShannon(unit_mass=False)),
    ("js_measures", "semigroup", gk.JensenShannonKernel(0.5, unit_mass=False, normalize=False)),
    ("near_diagonal", "js", gd.JensenShannon()),
    ("near_diagonal", "geodesic", gd.FisherRao()),
    ("histogram_distances", "chi2", gd.ChiSquared()),
    ("histogram_distances", "tv", gd.TotalVariation()),
    ("histogram_distances", "h2", gd.SquaredHellinger()),
    ("histogram_distances", "h1", gd.RootL1()),
    ("histogram_distances", "bhattacharyya_affinity", gk.BhattacharyyaKernel()),
    ("histogram_distances", "bhattacharyya_affinity", gk.ProbabilityProductKernel(0.5)),
    ("geodesic", "distance", gd.FisherRao()),
    ("heat_and_geodesic_kernels", "heat", gk.HeatKernel(0.5)),
    ("heat_and_geodesic_kernels", "heat_with_prefactor", gk.HeatKernel(0.5, normalize=False)),
    ("heat_and_geodesic_kernels", "geodesic", gk.GeodesicKernel(0.5)),
    ("heat_and_geodesic_kernels", "negative_geodesic", gk.NegativeGeodesicKernel()),
    *((f"jensen_tsallis_order_{a}", None, gk.JensenTsallisKernel(a)) for a in (0.5, 1.5, 2)),
    *(("additive_kernels", k, gk.AdditiveKernel(k)) for k in ("js", "chi2", "intersection")),
    ("expfam_multinomial", "bhattacharyya", gk.MultinomialKernel(4)),
    *(("multinomial_length_sums", k, gk.MultinomialSumKernel(k)) for k in ("geometric", "poisson")),
]


@pytest.mark.parametrize(("name", "key", "function"), GOLDEN)
@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_golden_values(name, key, function, layout):
    given, value = golden(name)
    found = function(layout([given["p"]]), layout([given["q"]]))
    assert found[0, 0] == close(value[key] if key else value)


def test_empty_bins():
    p, q = [0.5, 0.5, 0, 0], [0, 0.5, 0.5, 0]
    assert between(gd.JensenShannon(), p, q) == close(log(2) / 2)
    assert between(gk.ChiSquaredKernel(t=1), p, q) == close(1 / e)


def test_kullback_leibler_with_a_zero():
    assert between(gd.KullbackLeibler(), [0.5, 0.5], [1, 0]) == inf
    assert between(gd.KullbackLeibler(), [1, 0], [0.5, 0.5]) == close(log(2))
    assert between(gk.KullbackLeiblerKernel(), [0.5, 0.5], [1, 0]) == 0
    assert between(gd.KullbackLeibler(smoothing=1), [1, 1], [2, 0]) == close(0.1438410362258905)


def test_empty_rows_warn_once_and_form_a_bin_of_their_own():
    expected = r"X has 2 empty rows \(first: row 1\) and Y has 1 empty row \(first: row 0\)"
    with pytest.warns(gk.EmptyRowWarning, match=expected) as caught:
        values = gd.JensenShannon()([[1, 1], [0, 0], [0, 0]], [[0, 0], [0.5, 0.5]])
    assert [warning.filename for warning in caught] == [__file__]
    assert values == close([[log(2), 0], [0, log(2)], [0, log(2)]])


def test_heat_kernel_is_indefinite_and_says_so():
    X = np.vstack([np.eye(3), 1 - np.eye(3)])
    assert np.linalg.eigvalsh(gk.HeatKernel(t=10)(X))[0] == pytest.approx(-0.0076277, abs=1e-7)
    assert gk.HeatKernel(t=10).definiteness is gk.Definiteness.UNKNOWN


def test_heat_prefactor_survives_in_the_logarithm():
    kernel, X = gk.HeatKernel(normalize=False), np.ones((1, 1001))
    assert kernel(X) == 0
    assert kernel.log(X) == close([[-500 * log(4 * np.pi)]])


def test_many_trials_do_not_amplify_rounding():
    X = np.array([[0.5, 0.5], [0.5 + 2**-15, 0.5 - 2**-15]], np.float32)
    assert gk.MultinomialKernel(2**31)(X) == close([[1, 1 / e], [1 / e, 1]], rel=1e-5)


def test_chi_squared_kernel_equals_scikit_learns(rng):
    X = rng.random((20, 30))
    assert_allclose(gk.ChiSquaredKernel(0.3, unit_mass=False)(X), chi2_kernel(X, gamma=0.3), 1e-12)


def test_entropy(rng):
    given, value = golden("entropy")
    assert gk.entropy(given["p"]) == close(value)
    X = rng.poisson(1.0, (7, 19))
    for rows in (X, sparse.coo_array(X)):
        assert gk.entropy(rows) == close(stats.entropy(X, axis=1))
    assert gk.entropy([[2, 0, 0.5]], unit_mass=False) == close([-1.5 * log(2)])
    assert gk.entropy(X.astype(np.float32)).dtype == np.float32
    with pytest.warns(gk.EmptyRowWarning):
        assert_array_equal(gk.entropy([[0, 0]]), [0])


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_generalized_jensen_shannon(rng, layout):
    given, value = golden("generalized_js")
    X = [[text.count(symbol) for symbol in "abc"] for text in given["strings"]]
    assert gk.generalized_jensen_shannon(layout(X), "mass") == close(value)
    assert gk.generalized_jensen_shannon(layout(X), [3, 4, 5]) == close(value)
    table = rng.poisson(1.0, (6, 30))
    information = mutual_info_score(None, None, contingency=table)
    assert gk.generalized_jensen_shannon(layout(table), "mass") == close(information)
    assert gk.generalized_jensen_shannon(layout([[1, 2, 7]] * 7), rng.random(7)) == 0
    assert gk.generalized_jensen_shannon(layout([[1, 0], [0, 1], [1, 1]]), [1, 1, 0]) == close(
        log(2)
    )
    for name, unit_mass in [("near_diagonal", True), ("js_measures", False)]:
        given, value = golden(name)
        rows = layout([given["p"], given["q"]])
        assert gk.generalized_jensen_shannon(rows, unit_mass=unit_mass) == close(value["js"])


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], [[1, 1]], "length"])
def test_bad_weights(weights):
    with pytest.raises(ValueError, match="weight"):
        gk.generalized_jensen_shannon([[1, 0], [0, 1]], weights)


@allow_empty_rows
def test_classifies_webkb_with_its_empty_pages():
    texts, labels = documents("webkb", "train")
    assert "" in texts
    model = make_pipeline(CountVectorizer(), SVC(kernel=gk.JensenShannonKernel(), C=10))
    assert model.fit(texts, labels).score(*documents("webkb", "test")) >= 0.915
