import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.estimator_checks import parametrize_with_checks

import genkern as gk
import reference
from benchmarks.datasets import data_file
from genkern import divergence as gd
from reference.lowbow import curve_point
from support import ROOT, between, close, golden, run_python

TEXTS = ["the cat sat on the mat", "The dog ate the cat.", "on and on and on"]
documents = st.lists(st.integers(0, 4), min_size=1, max_size=12)


def test_golden_values():
    given_, value = golden("lowbow_point")
    curves, at = (
        gk.LowbowCurves(given_["sigma"], vocabulary=range(3)),
        (given_["doc"], given_["mu"]),
    )
    assert curves.curve(*at).toarray()[0] == close(value["point"])
    assert curves.tangent(*at).toarray()[0] == close(value["tangent"], 1e-9)
    assert curves.curvature(*at)[0] == close(value["geodesic_curvature"], 1e-7)
    given_, value = golden("lowbow_distance")
    pair = given_["doc1"], given_["doc2"]
    assert between(gd.Lowbow(n_points=8), *pair) == close(value["midpoint8"])
    assert between(gd.Lowbow(n_points=2000), *pair) == close(value["integral"], 1e-6)


@given(documents, st.floats(0, 1), st.floats(0.05, 3), st.sampled_from([0, 0.01]))
def test_geometry_against_numerical_derivatives(document, location, sigma, smoothing):
    document = [5, 6, *document]
    curves = gk.LowbowCurves(sigma, smoothing=smoothing, vocabulary=range(8))
    with mpmath.workdps(250):
        h = mpmath.mpf(10) ** -30
        points = [
            curve_point(document, range(8), location + k * h, sigma, smoothing) for k in (-1, 0, 1)
        ]
        a, b, c = (np.array([2 * mpmath.sqrt(p) for p in point]) for point in points)
        u, v = (c - a) / (2 * h), (a - 2 * b + c) / h**2
        speed = float(mpmath.sqrt(u @ u))
        bend = float(abs(((u @ u) * (v @ v) - (u @ v) ** 2) / (u @ u) ** 3 - 0.25) ** 0.5)
    found = curves.curve(document, location).toarray()[0] + curves.background_
    assert found == close(np.array(points[1], float), 1e-10)
    assert curves.speed(document, location)[0] == pytest.approx(speed, rel=1e-7, abs=1e-12)
    if speed > 1e-3:
        assert curves.curvature(document, location)[0] == pytest.approx(bend, rel=1e-6, abs=1e-6)


def test_the_limits_of_sigma():
    counts = CountVectorizer().fit_transform(TEXTS)
    assert_allclose(gd.Lowbow(sigma=1e12)(TEXTS), gd.FisherRao()(counts))
    assert_array_equal(gk.LowbowCurves(1e-12, 2).fit_transform([[1, 0]]).toarray(), [[0, 1, 1, 0]])


def test_a_curve_that_stands_still():
    curves = gk.LowbowCurves().fit(TEXTS)
    for text in ("cat cat cat", "", "unseen"):
        assert not curves.speed(text).any()
        assert not curves.curvature(text).any()
        assert len(curves.boundaries(text)) == 0


def test_boundaries_find_the_changes_of_topic(rng):
    lengths = [300, 500, 400]
    tokens = np.concatenate([rng.integers(10, size=n) + 10 * k for k, n in enumerate(lengths)])
    curves = gk.LowbowCurves(0.04).fit([tokens])
    assert_allclose(curves.boundaries(tokens, 2), [300, 800], atol=10)
    assert_allclose(curves.boundaries([-1] * 50 + list(tokens), 2), [350, 850], atol=10)


def test_documents_as_they_come():
    analyze = CountVectorizer().build_analyzer()
    expected = gd.Lowbow()([analyze(text) for text in TEXTS])
    for X in (TEXTS, np.array(TEXTS), pd.Series(TEXTS, [5, 3, 1]), [t.encode() for t in TEXTS]):
        assert_array_equal(gd.Lowbow()(X), expected)
    for analyzer in (CountVectorizer(), analyze):
        assert_array_equal(gd.Lowbow(analyzer=analyzer)(TEXTS), expected)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("one text", r"write \['one text'\]"),
        (["a text", None], "document 1 of X is None"),
        (["a text", np.nan], "document 1 of X is nan"),
        (np.ones((2, 3)), "document 0 of X has the token 1.0"),
        ([["a"], [["b"]]], r"document 1 of X has the token \['b'\]"),
        (pd.DataFrame({"text": TEXTS}), "one column"),
    ],
)
def test_bad_documents(X, message):
    with pytest.raises(TypeError, match=message):
        gd.Lowbow()(X)


SPARSE_BASES = [
    *(gk.ProbabilityProductKernel(1.7), gk.JensenShannonKernel(normalize=False)),
    *(gd.JensenShannon(), gd.ChiSquared(), gd.TotalVariation(), gd.RootL1(), gd.SquaredEuclidean()),
    *(gd.SquaredHellinger(), gd.FisherRao(), gd.FisherRao(unit_mass=False), gd.KullbackLeibler()),
    *(gd.KullbackLeibler(True, 0.1), gd.KullbackLeibler(False, 0.1, unit_mass=False)),
    *(gk.BhattacharyyaKernel(), gk.HeatKernel(normalize=False), gk.MultinomialKernel(3)),
    *(gk.MultinomialSumKernel("poisson"), *map(gk.AdditiveKernel, ("js", "chi2", "intersection"))),
]


def along(base, **options):
    return (gk.LowbowKernel if isinstance(base, gk.Kernel) else gd.Lowbow)(base, **options)


@pytest.mark.parametrize("base", [*SPARSE_BASES, gk.JensenTsallisKernel(1.5)], ids=repr)
def test_smoothing_under_every_base(base):
    f = along(base, n_points=2, smoothing=0.03, vocabulary=range(6))
    X = [[0, 1, 1, 2], [3, 1], [], [0, 1, 1, 2]]
    assert f(X) == close(reference.matrix(f, X, X, digits=40), 1e-10)


@pytest.mark.parametrize("base", SPARSE_BASES, ids=repr)
def test_smoothed_documents_stay_sparse(base, monkeypatch):
    monkeypatch.delattr("genkern._lowbow.smoothed.SmoothedSamples.data")
    assert np.isfinite(along(base, smoothing=0.1, vocabulary=range(9))([[0, 1], [1, 2]])).all()


def test_smoothing_learns_its_vocabulary():
    k = gk.LowbowKernel(gk.JensenShannonKernel("median"), smoothing=0.01)
    with pytest.raises(ValueError, match="GramTransformer"):
        k(TEXTS)
    gram = gk.GramTransformer(k).fit(TEXTS)
    assert gram.transform(["the cow sat"]) == close(gram.transform(["the sat"]))


@pytest.mark.parametrize("base", [gd.Transport(), gd.KullbackLeibler(smoothing=1)], ids=repr)
def test_a_base_that_depends_on_the_vocabulary_never_takes_it_from_the_call(base):
    with pytest.raises(ValueError, match="give a vocabulary"):
        gd.Lowbow(base)(TEXTS)


FAMILIES = [gk.AffineSubfamily(), gk.SphericalSubfamily(1), gk.ExponentialSubfamily()]


@parametrize_with_checks(FAMILIES)
@pytest.mark.slow
def test_subfamilies_are_scikit_learn_transformers(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # else one check skips itself
    check(estimator)


def members(kind, rng):
    """Forty histograms from a family of two dimensions."""
    if kind is gk.ExponentialSubfamily:
        rows = np.exp(rng.normal(size=9) + rng.normal(size=(40, 2)) @ rng.normal(size=(2, 9)) / 2)
    else:
        rows = rng.dirichlet([1] * 3, 40) @ rng.dirichlet([1] * 9, 3)
        rows = rows**2 if kind is gk.SphericalSubfamily else rows
    return rows / rows.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    "family",
    [
        gk.AffineSubfamily(3, tol=1e-11, max_iter=20000, random_state=0),
        gk.SphericalSubfamily(2),
        gk.ExponentialSubfamily(2, alpha=0.01, tol=1e-13, random_state=0),
    ],
    ids=repr,
)
def test_each_subfamily_recovers_unseen_members(family, rng):
    P = members(type(family), rng)
    family.fit(1e4 * P[:30])
    assert_allclose(family.inverse_transform(family.transform(1e4 * P[30:])), P[30:], atol=1e-3)
    assert family.inverse_transform(family.transform(np.zeros((1, 9)))).sum() == close(1)


def test_spherical_coordinates_measure_the_distance_from_the_centre(rng):
    P = members(gk.SphericalSubfamily, rng)
    family = gk.SphericalSubfamily().fit(P)
    expected = gd.FisherRao()(P, [family.center_**2])[:, 0]
    assert_allclose(np.linalg.norm(family.transform(P), axis=1), expected)


@pytest.mark.parametrize("kind", [gk.AffineSubfamily, gk.ExponentialSubfamily])
def test_an_unfinished_fit_warns(kind, rng):
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        kind(max_iter=2).fit(rng.integers(9, size=(20, 6)))


@pytest.mark.slow
def test_the_prince_is_drawn(tmp_path):
    book, figure = data_file("the-prince/the-prince.txt"), tmp_path / "prince.png"
    run_python(
        f"""
        import runpy, sys
        sys.argv = ["", {str(book)!r}, {str(figure)!r}]
        runpy.run_path({str(ROOT / "docs/examples/prince.py")!r}, run_name="__main__")
        """
    )
    assert figure.read_bytes().startswith(b"\x89PNG")
