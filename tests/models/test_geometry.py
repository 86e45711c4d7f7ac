import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import genkern as gk
from genkern import geometry
from genkern.geometry import ParametricModel
from support import between, close, golden

LINE = (-np.inf, np.inf)
NORMAL = ParametricModel(lambda t, x: stats.norm.logpdf(x, *t), interval=LINE)
SIMPLEX = ParametricModel(lambda t, x: np.log(np.append(t, 1 - t.sum())[x]), support=[0, 1, 2])
DISTANCE = gk.divergence.FisherRao()


def test_information_by_quadrature_summation_sampling_and_the_cumulant():
    assert_allclose(geometry.information(NORMAL, [3, 2]), [[0.25, 0], [0, 0.5]], atol=1e-9)
    assert_allclose(geometry.information(SIMPLEX, [0.5, 0.3]), np.diag([2, 10 / 3]) + 5, rtol=1e-8)
    drawn = ParametricModel(NORMAL.log_density, sampler=lambda t, n, rng: rng.normal(*t, n))
    assert_allclose(geometry.information(drawn, [3, 2]), [[0.25, 0], [0, 0.5]], atol=0.02)
    gamma = gk.models.Gamma.from_parameters(2.5, 2)
    assert_allclose(
        geometry.information(gamma, gamma.natural_parameters()), gamma.fisher_information(), 1e-8
    )


def test_natural_gradient_and_pull_back():
    assert_allclose(geometry.natural_gradient(NORMAL, [3, 2], [1, 1]), [4, 2], rtol=1e-8)
    metric = geometry.pullback_metric(NORMAL, lambda phi: [phi[0], np.exp(phi[1])], [3, np.log(2)])
    assert_allclose(metric, [[0.25, 0], [0, 2]], atol=1e-9)


def test_curve_length():
    given, value = golden("geodesic")
    length = geometry.curve_length(
        SIMPLEX, lambda s: geometry.geodesic(given["p"], given["q"], s)[:2]
    )
    assert length == close(value["distance"], rel=1e-7)
    poisson = gk.models.Poisson.from_parameters(1)
    assert geometry.curve_length(poisson, np.log, 1, 9) == close(4, rel=1e-7)


def test_embedding_curvature():
    curved = ParametricModel(lambda t, x: stats.norm.logpdf(x, t[0], t[0]), interval=LINE)
    assert geometry.embedding_curvature(curved, 1) == close(
        golden("curvature_normal_theta_theta2")[1], rel=1e-6
    )
    flat = ParametricModel(lambda t, x: stats.norm.logpdf(x, t[0] ** 3), interval=LINE)
    for model, theta in [
        (flat, 1),
        (NORMAL, [1, 2]),
        (gk.models.Gamma.from_parameters(2, 2), [1, -2]),
    ]:
        assert geometry.embedding_curvature(model, theta) < 1e-12
    cauchy = ParametricModel(lambda t, x: stats.cauchy.logpdf(x, t[0]), interval=LINE)
    assert geometry.embedding_curvature(cauchy, 0) == close(2.5, rel=1e-6)  # Efron 1975
    x = np.array([0.0, 2])
    alpha = -3 * x**2 + 2 * x + 4 + 10 / 3 * (x**2 - x - 1)
    assert_allclose(geometry.embedding_curvature(curved, 1, x).ravel(), alpha, atol=1e-6)


def test_golden_simplex():
    given, value = golden("geodesic")
    assert geometry.geodesic(given["p"], given["q"], 0.25) == close(value["point"])
    assert geometry.log_map(given["p"], given["q"]) == close(golden("simplex_log_map")[1])
    assert geometry.sphere_map([[1, 3]]) == close([[1, 3**0.5]])


counts = st.lists(st.integers(1, 50), min_size=4, max_size=4).map(np.array)


@given(counts, counts, st.floats(0, 1))
def test_the_maps_agree_with_each_other_and_with_the_distance(p, q, s):
    q[0] = 0
    velocity, distance = geometry.log_map(p, q), between(DISTANCE, p, q)
    assert np.sqrt((velocity**2 / p).sum() * p.sum()) == close(distance)
    assert_allclose(geometry.exp_map(p, velocity), q / q.sum(), atol=1e-14)
    assert between(DISTANCE, p, geometry.geodesic(p, q, s)) == pytest.approx(
        s * distance, abs=1e-13
    )
    assert_allclose(geometry.geodesic(p, p, s), p / p.sum())


def test_frechet_mean(rng):
    X, weights = np.vstack([np.eye(4)[:2], rng.random((5, 4))]), rng.random(7)
    assert_allclose(weights @ geometry.log_map(geometry.frechet_mean(X, weights), X), 0, atol=1e-12)
    assert_allclose(
        geometry.frechet_mean(X[:2], [3, 1]), geometry.geodesic(X[0], X[1], 0.25), atol=1e-13
    )


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: geometry.exp_map([1, 1], [2, -2]), "leaves the simplex"),
        (lambda: geometry.exp_map([1, 1], [1, 1]), "sum to 0"),
        (lambda: geometry.exp_map([1, 0], [-0.1, 0.1]), "empty bin"),
        (lambda: geometry.log_map([1, -1], [1, 1]), "nonnegative"),
        (lambda: geometry.geodesic([1, 1], [1, 1, 1], 0.5), "must agree"),
        (lambda: geometry.frechet_mean([[0, 0]]), "empty histogram"),
        (lambda: geometry.information(ParametricModel(NORMAL.log_density), [0, 1]), "exactly one"),
        (lambda: geometry.information(NORMAL._replace(interval=(0, 9)), [0, 1]), "total is 0.5"),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()
