import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer

import genkern as gk
import reference
from conformance.test_contract import assert_claim_holds
from genkern import Definiteness
from genkern import divergence as gd
from support import between, close, golden

JS, AFFINITY, CHI2 = gd.JensenShannon(), gk.BhattacharyyaKernel(), gk.ChiSquaredKernel()
HEAT, NEGATIVE_GEODESIC = gk.HeatKernel(10), gk.NegativeGeodesicKernel()
ID, PD, CPD, ND, UNKNOWN = Definiteness


@pytest.mark.parametrize(
    ("expression", "claim"),
    [
        (CHI2 + CHI2, PD), (CHI2 + NEGATIVE_GEODESIC, CPD), (CHI2 + HEAT, UNKNOWN),
        (2 * CHI2, ID), (np.float64(2) * CHI2, ID), (CHI2 / 2, ID), (0 * CHI2, PD),
        (CHI2 + 1, PD), (CHI2 + -1, CPD), (sum([CHI2]), ID),
        (CHI2 * CHI2, ID), (CHI2 * AFFINITY, PD), (CHI2 * NEGATIVE_GEODESIC, UNKNOWN),
        (CHI2**0.3, ID), (AFFINITY**2, PD), (AFFINITY**1.5, UNKNOWN),
        (NEGATIVE_GEODESIC**2, UNKNOWN),
        (AFFINITY.exp(), ID), (NEGATIVE_GEODESIC.exp(), ID), (HEAT.exp(), UNKNOWN),
        (CHI2.polynomial([1, 2]), PD), (NEGATIVE_GEODESIC.polynomial([0, 0, 1]), UNKNOWN),
        (gk.Normalized(CHI2), ID), (gk.Normalized(AFFINITY), PD),
        (gk.Normalized(NEGATIVE_GEODESIC + 1), UNKNOWN),
        (JS + JS, ND), (JS + gd.KullbackLeibler(True), UNKNOWN), (3 * JS + -1, ND),
        (JS**0.5, ND), (JS**1.01, UNKNOWN), ((JS + -1) ** 0.5, UNKNOWN), (-JS, CPD),
        (JS.log1p(), ND), ((JS + -0.5).log1p(), UNKNOWN),
        (gk.Exponential(JS + -1), ID), (gk.Exponential(JS**2), UNKNOWN),
        (gk.Reciprocal(JS), ID), (gk.Reciprocal(JS + -2), UNKNOWN),
        (gk.Centered(JS, [1, 1]), PD), (gk.Centered(JS**2, [1, 1]), UNKNOWN),
        (NEGATIVE_GEODESIC.squared_distance(), ND), (HEAT.squared_distance(), UNKNOWN),
        (CHI2.negative_log() ** 0.5, ND), ((2 * CHI2).negative_log() ** 0.5, UNKNOWN),
        (AFFINITY.negative_log(), UNKNOWN), (gk.GaussianOver(AFFINITY), ID),
        (gk.JensenTsallisKernel(2), PD), (gk.JensenTsallisKernel(2.1), UNKNOWN),
        (gk.JensenTsallisKernel(1.1, weighted=True), UNKNOWN),
    ],
)  # fmt: skip
def test_closure_rules(expression, claim):
    assert expression.definiteness is claim


def test_definiteness_follows_the_present_parameters():
    kernel = gk.Exponential(JS**0.5)
    assert kernel.set_params(divergence__exponent=2).definiteness is UNKNOWN


numbers = st.sampled_from([0.05, 0.5, 1, 2, 3])
constants = st.sampled_from([-2, -0.1, 0, 0.5])


def kernels(depth):
    leaves = [CHI2, AFFINITY, HEAT, NEGATIVE_GEODESIC, gk.LinearKernel(), gk.LevyKernel(0.2)]
    if depth == 0:
        return st.sampled_from([*leaves, gk.JensenShannonKernel(normalize=False)])
    k, psi = kernels(depth - 1), divergences(depth - 1)
    return st.one_of(
        k,
        st.builds(lambda a, b: a + b, k, k | constants),
        st.builds(lambda a, b: a * b, k, k | numbers),
        st.builds(lambda a, b: a**b, k, numbers),
        st.builds(lambda a: a.exp(), k),
        st.builds(lambda a, c: a.polynomial(c), k, st.lists(numbers, min_size=1, max_size=3)),
        st.builds(gk.Normalized, k),
        st.builds(lambda a, t: gk.Exponential(a, t), psi, numbers),
        st.builds(lambda a, t, b: gk.Reciprocal(a, t, b), psi, numbers, numbers),
        st.builds(lambda a: gk.Centered(a, [1, 2, 3]), psi),
        st.builds(lambda a: -a, psi),
    )


def divergences(depth):
    if depth == 0:
        leaves = [JS, gd.FisherRao(), gd.SquaredEuclidean(), gd.TotalVariation()]
        return st.sampled_from([*leaves, gd.KullbackLeibler(True, 0.01)])
    k, psi = kernels(depth - 1), divergences(depth - 1)
    return st.one_of(
        psi,
        st.builds(lambda a, b: a + b, psi, psi | constants),
        st.builds(lambda a, b: a * b, psi, numbers),
        st.builds(lambda a, b: a**b, psi, numbers),
        st.builds(lambda a: a.log1p(), psi),
        st.builds(lambda a: a.squared_distance(), k),
        st.builds(lambda a: a.negative_log(), k),
    )


# Corners, edges and the inside of the simplex: where the indefinite leaves show it.
SIMPLEX = np.vstack(
    [np.eye(3), (1 - np.eye(3)) / 2, np.random.default_rng(0).dirichlet([0.5] * 3, 24)]
)


@settings(max_examples=600)
@given(st.one_of(kernels(1), kernels(2), divergences(2), kernels(3), divergences(3)))
@pytest.mark.filterwarnings("ignore:the Gram matrix is numerically")
def test_random_expressions_keep_their_claims(expression):
    if expression.definiteness is UNKNOWN:
        return
    try:
        matrix = expression(SIMPLEX)
    except ValueError as error:
        assume("overflows" not in str(error))
        raise
    assert_claim_holds(expression.definiteness, matrix)
    assert not expression._guarantee().nonnegative or (matrix >= 0).all()
    expected = reference.matrix(expression, SIMPLEX[5:7], SIMPLEX[7:9])
    assert_allclose(matrix[5:7, 7:9], expected, rtol=1e-8, atol=1e-10 * np.abs(matrix).max())


@pytest.mark.parametrize("leaf", [HEAT, gk.KullbackLeiblerKernel(0.1, 0.01), AFFINITY**0.5])
def test_that_sample_would_expose_a_false_claim(leaf):
    with pytest.raises(AssertionError):
        assert_claim_holds(PD, leaf(SIMPLEX))


def edit_distance(a, b):
    if not a or not b:
        return len(a + b)
    change = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(change, edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1)


def test_counterexamples_are_unknown_and_refuted():
    grid = [np.square([a, b, 4 - a - b]) for a in range(5) for b in range(5 - a)]
    cases = [
        ("heat_kernel_not_pd", gk.HeatKernel(20), "points"),
        ("heat_kernel_not_pd_grid", gk.HeatKernel(4), None),
        ("symmetric_kl_not_pd", gk.KullbackLeiblerKernel(0.1), "points"),
        ("bhattacharyya_root_not_pd", AFFINITY**0.5, "points"),
        (
            "edit_distance_not_nd",
            gk.Exponential(gd.FunctionDivergence(edit_distance), 0.2),
            "strings",
        ),
    ]
    for name, kernel, key in cases:
        given, value = golden(name)
        report = gk.check_definiteness(kernel, given[key] if key else grid)
        assert kernel.definiteness is UNKNOWN
        assert not report
        assert report.eigenvalue == close(value["min_eigenvalue"], rel=1e-9)
    given, _ = golden("squared_star_metric_not_nd")
    star, points = gd.TotalVariation(unit_mass=False) ** 2, np.vstack([np.zeros(3), np.eye(3)])
    assert_array_equal(star(points), given["psi"])
    assert star.definiteness is UNKNOWN
    assert not gk.check_definiteness(star, points)


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: -1 * CHI2, ValueError, "factor must be at least 0"),
        (lambda: JS * -1, ValueError, "factor must be at least 0"),
        (lambda: CHI2**-1, ValueError, "exponent must be positive"),
        (lambda: CHI2.polynomial([1, -1]), ValueError, "coefficient must be at least 0"),
        (lambda: CHI2.polynomial([]), ValueError, "nonempty"),
        (lambda: CHI2 + JS, TypeError, "unsupported operand"),
        (lambda: JS * JS, TypeError, "unsupported operand"),
        (lambda: gd.KullbackLeibler().metric(), ValueError, "no Hilbertian metric"),
        (lambda: (gk.LinearKernel() ** 0.5)([[1], [-1]]), ValueError, r"\(0, 1\) is undefined"),
        (lambda: gk.Normalized(NEGATIVE_GEODESIC + -1)([[1]]), ValueError, "cannot be normalised"),
        (lambda: gk.Centered(JS, np.eye(2))([[1, 1]]), ValueError, "point must be one sample"),
        (
            lambda: gk.FunctionKernel(lambda a, b: np.nan)([1]),
            ValueError,
            "nan for samples 0 and 0",
        ),
        (lambda: gk.FunctionKernel(lambda a, b: [1, 2])([1]), TypeError, "one real number"),
        (lambda: gk.FunctionKernel(min, vectorized=True)([1]), ValueError, r"shape \(1, 1\)"),
        (lambda: gk.FunctionKernel(min)("ACGT"), TypeError, r"write \['ACGT'\]"),
        (lambda: gk.Mapped(CHI2, lambda X: X[:1])(np.eye(2)), ValueError, "1 samples for 2"),
        (lambda: gk.Mapped(CHI2, CountVectorizer())(["aa"]), NotFittedError, "GramTransformer"),
        (
            lambda: gk.OnField(CHI2, "b")([{"b": 1}, {}]),
            ValueError,
            "sample 1 of X has no field 'b'",
        ),
        (lambda: gk.OnField(CHI2, "b")(pd.DataFrame({"a": [1]})), ValueError, "no field 'b'"),
    ],
)
def test_mistakes_are_named(build, error, message):
    with pytest.raises(error, match=message):
        build()


def test_the_bridges_undo_each_other(rng):
    X = rng.random((8, 5))
    assert_allclose(gk.Exponential(JS).negative_log()(X), JS(X), rtol=1e-12)
    for point in (X[0], X[:1], sparse.csr_array(X[:1]), pd.Series(X[0]), pd.DataFrame(X[:1])):
        assert_allclose(gk.Centered(JS, point).squared_distance()(X), JS(X), rtol=1e-10)


def test_induced_distances_of_exponentials_do_not_cancel():
    given, value = golden("near_diagonal")
    distance = gk.JensenShannonKernel(3).squared_distance()
    assert between(distance, given["p"], given["q"]) == close(6 * value["js"])


def test_normalising_and_roots_work_past_the_range_of_a_float(rng):
    X = 1e4 * rng.random((5, 4))
    semigroup = gk.JensenShannonKernel(0.01, unit_mass=False, normalize=False)
    assert semigroup.log(X).min() > 709
    assert_allclose(
        gk.Normalized(semigroup)(X), gk.JensenShannonKernel(0.01, unit_mass=False)(X), 1e-10
    )
    assert between(gk.GaussianKernel() ** 1e-3, [0], [100]) == close(np.exp(-5))


def test_metric_suits_precomputed_neighbours(rng):
    X = rng.random((30, 5))
    distances = (JS + 1).metric()(X)
    assert_allclose(distances, np.sqrt(JS(X)), rtol=1e-10)
    assert (distances[:, None] <= distances[:, :, None] + distances + 1e-12).all()
    found = NearestNeighbors(n_neighbors=1, metric="precomputed").fit(distances).kneighbors()[1]
    assert_array_equal(found[:, 0], (JS(X) + np.eye(30)).argmin(axis=1))


def test_text_and_a_histogram_combine_in_any_kind_of_record():
    texts, colours = ["red fox", "red hen hen", "blue fox"], [[1, 0], [2, 2], [1, 3]]
    words = CountVectorizer().fit(texts)
    expected = gk.JensenShannonKernel()(words.transform(texts)) * CHI2(colours)
    on_text = gk.Mapped(gk.JensenShannonKernel(), words)
    tuples = list(zip(texts, colours, strict=True))
    dicts = [{"text": text, "colour": colour} for text, colour in tuples]
    flat = pd.DataFrame(colours, columns=["r", "g"], index=[7, 3, 5]).assign(text=texts)
    for records, text, colour in [
        (tuples, 0, 1),
        (dicts, "text", "colour"),
        (pd.DataFrame(dicts), "text", "colour"),
        (flat, "text", ["r", "g"]),
        (flat, "text", slice(0, 2)),
        (flat.to_dict("records"), "text", ["r", "g"]),
        (np.array(tuples, [("text", "U20"), ("colour", float, 2)]), "text", "colour"),
        (list(zip(texts, sparse.csr_matrix(colours), strict=True)), 0, 1),
    ]:
        kernel = gk.OnField(on_text, text) * gk.OnField(CHI2, colour)
        assert_allclose(kernel(records), expected, rtol=1e-12)
        assert_allclose(kernel(records[:1], records), expected[:1], rtol=1e-12)


def test_an_undeclared_function_is_not_assumed_symmetric():
    assert_array_equal(gd.FunctionDivergence(lambda a, b: a - b)([1, 3]), [[0, -2], [2, 0]])


@pytest.mark.parametrize(
    "kernel",
    [
        gk.Normalized(gk.GammaKernel()),
        gk.Normalized(2 * gk.LevyKernel() + gk.EuclideanHeatKernel()),
        gk.Normalized(gk.AllSubsetsKernel(t=0.001) * gk.Cached(gk.GaussianKernel(5.0))),
        gk.GaussianKernel(0.01) ** 0.001,
        gk.Exponential(gk.GaussianKernel(0.01).negative_log(), t=0.001),
    ],
    ids=repr,
)
def test_gradients_survive_an_inner_underflow(rng, kernel):
    X = 1 + 0.05 * rng.random((4, 2000))
    _, gradient = kernel(X, eval_gradient=True)
    assert abs(gradient).max() > 0.01
    for k, step in enumerate(1e-4 * np.eye(kernel.n_dims)):
        ahead, behind = (kernel.clone_with_theta(kernel.theta + s)(X) for s in (step, -step))
        assert_allclose(gradient[..., k], (ahead - behind) / 2e-4, atol=1e-7)


@pytest.mark.parametrize(
    "kernel",
    [gk.MahalanobisKernel(np.diag([1, 9])), gk.Centered(JS, [5, 0]), gk.FunctionKernel(np.dot)],
)
def test_what_goes_by_position_refuses_reordered_columns(kernel):
    frame = pd.DataFrame({"a": [1.0, 2], "b": [3.0, 1]})
    with pytest.raises(ValueError, match="goes by position"):
        kernel(frame[["b", "a"]], frame)


def test_a_pipeline_that_ends_in_a_stateless_step_is_fitted():
    kernel = gk.Mapped(gk.LinearKernel(), make_pipeline(CountVectorizer(), Binarizer()))
    assert_array_equal(gk.GramTransformer(kernel).fit_transform(["aa aa", "bb"]), np.eye(2))


def test_functions_and_fields_take_sparse_rows():
    rows = sparse.csr_array([[1.0, 2], [3, 0]])
    assert_array_equal(
        gk.FunctionKernel(lambda a, b: a @ b.T, vectorized=True)(rows), [[5, 3], [3, 9]]
    )
    assert_array_equal(gk.OnField(gk.LinearKernel(), np.int64(0))(rows), [[1, 3], [3, 9]])


def test_a_gradient_does_not_pickle_the_function():
    lock = threading.Lock()
    kernel = 2 * gk.FunctionKernel(lambda a, b: a * b + lock.locked())
    assert kernel([3], eval_gradient=True)[1] == 18
