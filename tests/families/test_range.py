"""Values whose steps leave the range of a float, or span more than its digits."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import genkern as gk
import reference
from genkern.divergence import Transport
from support import allow_empty_rows, between, close

LINEAR, POWER = gk.LinearKernel(), gk.PolynomialKernel(41, 0)
SIGNED = np.array([[1, 2, 0, 1], [-2, -1, 1, 0], [3, 1, -1, 2], [0, 0, 0, 0]])
COUNTS = np.array([[3, 2, 2, 1], [2, 3, 1, 1], [30, 20, 19, 0], [0, 0, 0, 0]])
LAYOUTS = np.asarray, sparse.csr_array


def assert_normalises(kernel, X, rtol=1e-9):
    cosine = gk.Normalized(kernel)
    expected = reference.matrix(cosine, X, X)
    for layout in LAYOUTS:
        assert_allclose(cosine(layout(X)), expected, rtol=rtol, atol=1e-300)
    assert_allclose(cosine(X[:1], X[1:]), expected[:1, 1:], rtol=rtol, atol=1e-300)
    assert_allclose(cosine.paired(X[:-1], X[1:]), expected.diagonal(1), rtol=rtol, atol=1e-300)


def test_a_norm_that_underflows():
    assert gk.Normalized(gk.PolynomialKernel(40, 0))([[1e-5, 2e-5]]) == close([[1]])


@pytest.mark.parametrize("scales", [1e-5, 5e-5, 1e-170, 1e100, [[1e-200], [1], [1e30], [1]]])
@pytest.mark.parametrize(
    "kernel",
    [
        LINEAR,
        POWER,
        gk.PolynomialKernel(40, 1e-12),
        LINEAR**41,
        1e-30 * POWER * LINEAR + POWER,
        LINEAR.polynomial([0] * 40 + [1, 2]),
        gk.Cached(POWER),
        gk.Mapped(POWER, lambda rows: -rows),
        gk.Normalized(POWER) * POWER,
    ],
    ids=range(9),
)
def test_signed_kernels_are_normalised_at_any_scale(kernel, scales):
    assert_normalises(kernel, SIGNED * np.asarray(scales))


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_float32_rows_are_normalised_at_any_scale(scale):
    X = (SIGNED * scale).astype(np.float32)
    assert gk.Normalized(POWER)(X).dtype == np.float32
    assert_normalises(POWER, X, rtol=1e-4)


@allow_empty_rows
@pytest.mark.parametrize(
    ("kernel", "scale"),
    [
        (gk.ProbabilityProductKernel(400), 1),
        (gk.ProbabilityProductKernel(376), 1),  # subnormal norms
        (gk.ProbabilityProductKernel(376) * gk.ChiSquaredKernel(), 1),
        (gk.ProbabilityProductKernel(400) ** 2, 1),
        (gk.ProbabilityProductKernel(3, unit_mass=False), 1e200),
        (gk.BhattacharyyaKernel(unit_mass=False), 1e-322),
        (gk.JensenTsallisKernel(2, unit_mass=False), 1e-200),
        (gk.MultiresolutionKernel(gk.ProbabilityProductKernel(1500), [0, 1]), 1),
        (gk.MultiresolutionKernel(gk.ProbabilityProductKernel(900) ** 2, [0, 1]), 1),
    ],
    ids=range(9),
)
def test_histogram_kernels_are_normalised_at_any_scale(kernel, scale):
    assert_normalises(kernel, COUNTS * scale)


def test_a_mean_along_curves_is_normalised_at_any_scale():
    base = gk.ProbabilityProductKernel(2000)
    kernel = gk.Normalized(gk.LowbowKernel(base, sigma=10.0, n_points=3))
    assert kernel.diag(["red fox den", "blue sea"]) == close([1, 1], 1e-10)


def test_powers_that_cannot_be_normalised_are_refused():
    kernel, X = gk.JensenTsallisKernel(10, unit_mass=False), COUNTS[:3] * 1e-40
    with pytest.raises(ValueError, match="multiply the data by a constant"):
        gk.Normalized(kernel)(X)
    assert_normalises(kernel, X * 1e40)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("form", ["polynomial", "power"])
def test_the_gradient_of_a_normalised_kernel_at_any_scale(scale, form):
    def at(size):
        kernel = gk.PolynomialKernel(40, size**2) if form == "polynomial" else None
        return gk.Normalized(kernel or (LINEAR + size**2) ** 40)(SIGNED * size, eval_gradient=True)

    for found, expected in zip(at(scale), at(1.0), strict=True):
        assert_allclose(found, expected, rtol=1e-8, atol=1e-10)


def line_cost(far):
    positions = np.array([0, 1, 2, far])
    return np.abs(positions - positions[:, None])


@pytest.mark.parametrize("far", [1e5, 1e7, 1e12, 1e16, 1e100])
@pytest.mark.parametrize(
    ("p", "q", "expected"),
    [
        ([1, 2, 1, 0], [2, 1, 1, 0], 1 / 4),
        ([1, 1, 1, 0], [1, 2, 4, 0], 3 / 7),
        ([1, 1, 1, 3], [1, 2, 4, 7], 3 / 14),
        ([1, 1, 1, 6], [1, 2, 4, 14], 1 / 7),
    ],
)
def test_a_far_bin_costs_nothing_if_no_mass_must_go_there(far, p, q, expected):
    X = np.array([p, q])
    forms = [
        Transport(cost=line_cost(far)),
        Transport([0, 1, 2, far]),
        Transport([2, 1, 0, -far]),
        Transport(tree=[1, 2, 3, -1], lengths=[1, 1, far, 0]),
        Transport(tree=[1, 2, 4, 4, -1], lengths=[1, 1, far, far, 0]),
    ]
    for psi in forms:
        for rows in (X, sparse.csr_array(X), X.astype(np.float32)):
            rel = 1e-6 if rows.dtype == np.float32 else 1e-9
            assert psi(rows) == close([[0, expected], [expected, 0]], rel)


def test_shares_that_do_not_add_up_to_one_stay_in_their_clade(rng):
    X = np.hstack([rng.random((6, 3)), np.zeros((6, 1))])
    assert Transport(tree=[1, 2, 3, -1], lengths=[1, 1, 1e100, 0])(X) == close(Transport()(X))


@pytest.mark.parametrize(("cost", "mass"), [(1e-300, 1), (1, 1e-300), (1e-200, 1e200)])
def test_tiny_costs_and_tiny_masses(cost, mass):
    psi = Transport(cost=line_cost(1e16) * cost, unit_mass=False)
    p, q = np.array([[1, 2, 1, 3], [2, 1, 1, 3]]) * 2.0 ** np.round(np.log2(mass))
    assert between(psi, p, q) == close(cost * p[0])
    assert between(Transport(cost=line_cost(1e30)), [1, 0, 0, 1e-20], [0, 1, 0, 0]) == close(
        1e10 + 1
    )


def exact_transport(p, q, cost):
    """By networkx's simplex, in integers."""
    p, q = ([int(Fraction(share) * 2**300) for share in row] for row in (p, q))
    total, routes = sum(p) * sum(q), nx.DiGraph()
    for i, (first, second) in enumerate(zip(p, q, strict=True)):
        routes.add_node(i, demand=-first * sum(q))
        routes.add_node(~i, demand=second * sum(p))
    for (i, j), price in np.ndenumerate(cost):
        routes.add_edge(i, ~j, capacity=total + 1, weight=int(Fraction(price) * 2**300))
    return float(Fraction(nx.network_simplex(routes)[0], total * 2**300))


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([0, 8, 40]), st.sampled_from([0, 8, 40]))
def test_any_range_of_costs_and_masses_matches_exact_arithmetic(seed, cost_digits, mass_digits):
    rng = np.random.default_rng(seed)
    cost = rng.random((5, 5)) * 10.0 ** rng.integers(-cost_digits, cost_digits + 1, (5, 5))
    np.fill_diagonal(cost, 0)
    p = rng.random(5) * 10.0 ** -rng.integers(mass_digits + 1, size=5)
    q = p * (1 + rng.random(5) * rng.integers(2, size=5))
    assert between(Transport(cost=cost), p, q) == close(exact_transport(p, q, cost), 1e-9)


def test_a_large_cost_does_not_hide_that_others_have_a_direction():
    cost = line_cost(1e16)
    cost[0, 1] = 0.25
    assert_array_equal(Transport(cost=cost)(np.eye(4)[:2]), [[0, 0.25], [1, 0]])
    with pytest.raises(ValueError, match="make it symmetric"):
        gk.NorthWestKernel(cost)(np.eye(4))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_fisher_vectors_of_counts_are_normalised_at_any_scale(scale):
    model = gk.models.Multinomial.from_parameters([0.1, 0.2, 0.3, 0.4])
    kernel = gk.FisherKernel(model, normalize=True)
    assert kernel(COUNTS[:3] * scale) == close(kernel(COUNTS[:3]), 1e-10)
