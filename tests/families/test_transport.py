import math
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import log
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

import genkern as gk
import reference
from genkern.divergence import Transport
from support import between, close, golden, run_python

EXPONENTIAL_TIME = [gk.TableVolumeKernel, gk.GeneratingFunctionKernel, gk.PermanentKernel]


def test_golden_distances():
    g, value = golden("emd_line")
    assert between(Transport(g["positions"], unit_mass=False), g["r"], g["c"]) == close(value)
    g, value = golden("emd_plane")
    plane = Transport(cost=cdist(g["positions"], g["positions"]), unit_mass=False)
    assert between(plane, g["r"], g["c"]) == close(value)


def test_golden_tables():
    g, value = golden("transport_tables")
    pair, options = (g["r"], g["c"]), {"cost": g["cost"], "t": g["t"], "normalize": False}
    assert between(gk.TableVolumeKernel(normalize=False), *pair) == close(value["count"])
    found = between(gk.GeneratingFunctionKernel(**options), *pair)
    assert found == close(value["generating_function"])
    assert between(gk.PermanentKernel(**options), *pair) == close(golden("transport_permanent")[1])
    g, value = golden("transport_northwest")
    corner = gk.NorthWestKernel(orders=g["orders"], unit_mass=False, **options)
    assert between(corner, *pair) == close(value)


def test_a_general_cost_claims_nothing_for_good_reason():
    g, value = golden("emd_not_nd")
    psi = Transport(cost=g["cost"], unit_mass=False)
    assert g["c"] @ psi(g["histograms"]) @ g["c"] == close(value["quadratic_form"])
    assert psi.definiteness is gk.Definiteness.UNKNOWN


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=9), st.integers(0, 99))
def test_a_line_agrees_with_scipy(positions, seed):
    p, q = np.random.default_rng(seed).random((2, len(positions)))
    expected = wasserstein_distance(positions, positions, p, q)
    assert between(Transport(positions), p, q) == close(expected, 1e-10)


@given(st.integers(2, 40), st.integers(0, 99))
def test_a_tree_agrees_with_a_linear_programme(size, seed):
    rng = np.random.default_rng(seed)
    psi = Transport(tree=[-1, *rng.integers(np.arange(1, size))], lengths=rng.random(size))
    X = np.zeros((2, size))
    X[[0, 0, 1], rng.integers(size, size=3)] = [1, 2, 3]
    assert psi(X)[0, 1] == pytest.approx(reference.value(psi, *X), rel=1e-9)


def test_nearly_equal_rows_keep_their_digits(rng):
    p = rng.multinomial(2**50, np.full(256, 1 / 256)) / 2**50
    q = p.copy()
    q[[100, 200]] += [2**-55, -(2**-55)]
    assert Transport(np.arange(256) / 10)([p, q])[0, 1] == close(10 * 2**-55, 1e-10)


def test_sparse_rows_on_a_long_line(rng):
    bins = 10**6
    where, mass = rng.choice(bins, (200, 3), replace=False), rng.random((200, 3))
    X = sparse.csr_array((mass.ravel(), where.ravel(), np.arange(0, 601, 3)), (200, bins))
    assert Transport()(X)[0, 1] == close(wasserstein_distance(*where[:2], *mass[:2]), 1e-10)


def test_a_networkx_tree_meets_named_columns():
    tree = nx.DiGraph()
    edges = [("root", "ab", 1), ("ab", "a", 2), ("ab", "b", 3), ("root", "c", 4)]
    tree.add_weighted_edges_from(edges, "length")
    table = pd.DataFrame({"c": [0, 1], "a": [1, 0], "b": [0, 1]})
    psi = Transport(tree=tree, lengths="length")
    assert psi(table)[0, 1] == close(6)
    assert_array_equal(psi(table[["b", "c", "a"]], table), psi(table))
    with pytest.raises(ValueError, match="no node for the column 'd'"):
        psi(table.assign(d=0))


@pytest.mark.parametrize(
    ("function", "X", "message"),
    [
        (Transport([0, 1]), [[1, 1, 1]], "2 values and the samples have 3"),
        (Transport([0, np.nan]), [[1, 1]], "positions has nan"),
        (Transport([0, 1], cost=np.eye(2)), [[1, 1]], "only one"),
        (Transport(tree=[-1, 2, 1]), [[1, 1]], "cycle"),
        (Transport(tree=[-1, -1]), [[1, 1]], "2 roots"),
        (Transport(tree=[-1, 7]), [[1, 1]], "parent 7"),
        (Transport(tree=[-1, 0]), [[1, 1, 1]], "only 2 nodes"),
        (Transport(tree=[-1, 0], lengths=[0, -1]), [[1, 1]], "nonnegative"),
        (Transport(unit_mass=False), [[1, 1], [1, 2]], "row 1 of X has mass 3"),
        (Transport(cost=np.eye(2), unit_mass=False), [[1, 1], [1, 2]], "row 1 of X has mass 3"),
        (Transport(cost=np.eye(2)), [[1, 1, 1]], "3 columns"),
        (gk.PermanentKernel(), [[1, 0.5]], "0.5 at row 0, column 1.*NorthWestKernel"),
        (gk.PermanentKernel([[0, 1], [2, 0]]), [[1, 1]], "symmetric"),
        (gk.NorthWestKernel(np.eye(3)), [[1, 1]], "2 columns"),
        (gk.NorthWestKernel(orders=[[0, 0]]), [[1, 1]], "order 0"),
        (gk.NorthWestKernel(orders=[[0, 1]]), [[1, 1, 1]], "3 columns"),
    ],
)
def test_bad_input(function, X, message):
    with pytest.raises(ValueError, match=message):
        function(X)


@pytest.mark.parametrize(
    "function",
    [
        Transport(),
        gk.NorthWestKernel(),
        gk.PermanentKernel(),
        gk.MultiresolutionKernel(gk.LinearKernel(), [0, 1]),
    ],
    ids=repr,
)
def test_columns_in_another_order_are_refused_where_order_matters(function):
    table = pd.DataFrame({"a": [1], "b": [2]})
    assert function(table, table.copy()) == close(function([[1, 2]]))
    with pytest.raises(ValueError, match="different orders"):
        function(table, table[["b", "a"]])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ot", None)
    with pytest.raises(ImportError, match="pip install POT"):
        Transport(cost=np.eye(2))([[1, 1]])


@pytest.mark.parametrize("kind", EXPONENTIAL_TIME)
def test_large_tables_are_refused_at_once(kind):
    with pytest.raises(ValueError, match=r"states.*NorthWestKernel"):
        kind()(np.full((1, 30), 9))
    with pytest.raises(ValueError, match=r"max_steps.*NorthWestKernel"):
        kind()(np.full((1000, 7), 9))


def test_counts_past_64_bits():
    ones = np.ones((1, 21))
    for k in (
        gk.TableVolumeKernel(normalize=False),
        gk.PermanentKernel(np.zeros((21, 21)), normalize=False),
    ):
        assert k(ones) == close([[float(math.factorial(21))]])


@pytest.mark.parametrize("kind", EXPONENTIAL_TIME[1:])
def test_logs_survive_underflow(kind):
    k, x, y = kind(t=500.0, normalize=False), [3, 1, 1], [1, 1, 3]
    assert k.log([x], [y])[0, 0] == close(float(log(reference.value(k, x, y))))


def test_the_cost_decides_the_claim():
    star = np.array(golden("squared_star_metric_not_nd")[0]["psi"])
    assert gk.NorthWestKernel(star).definiteness is gk.Definiteness.UNKNOWN
    assert gk.NorthWestKernel(np.sqrt(star)).definiteness is gk.Definiteness.POSITIVE
    assert gk.PermanentKernel(star, 0.01).definiteness is gk.Definiteness.UNKNOWN
    assert gk.PermanentKernel(star, 5.0).definiteness is gk.Definiteness.POSITIVE


def test_random_orders_are_the_same_in_every_call(rng):
    X, k = rng.random((30, 9)), gk.NorthWestKernel()
    assert_allclose(k(X[:3], X), k(X)[:3], rtol=1e-12)
    assert np.linalg.eigvalsh(k(X))[0] > 0
    assert not np.allclose(gk.NorthWestKernel(random_state=1)(X), k(X))


@pytest.mark.slow
def test_ctrl_c_stops_one_slow_pair():
    code = """
        import os, signal, threading, time
        import networkx as nx, numpy as np, ot
        import genkern as gk

        ring = nx.cycle_graph(1000, nx.DiGraph)
        rows = np.random.default_rng(0).random((500, 50))
        for function, X in [
            (gk.MarginalizedGraphKernel(0.001, topology="degree"), [ring]),
            (gk.TableVolumeKernel(), np.ones((1, 24))),
            (gk.NorthWestKernel(orders=10000), rows[:1]),
            (gk.divergence.Transport(cost=rows[:50]), rows),
        ]:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            start = time.monotonic()
            try:
                function(X)
            except KeyboardInterrupt:
                print(time.monotonic() - start < 1.3)
    """
    assert run_python(code).split() == ["True"] * 4


COST = pd.DataFrame([[0, 1, 9], [1, 0, 8], [9, 8, 0]], index=list("abc"), columns=list("abc"))


ROWS = pd.DataFrame([[1, 0, 0], [0, 1, 0]], columns=list("abc"))


def test_transformers_keep_the_names_that_a_tree_needs():
    tree = nx.Graph()
    tree.add_weighted_edges_from([("root", "a", 4), ("root", "b", 1), ("root", "c", 2)])
    distance = Transport(tree=tree)
    assert gk.GramTransformer(distance).fit_transform(ROWS)[0, 1] == 5
    assert gk.NeighborsTransformer(distance, 1).fit_transform(ROWS)[0, 1] == 5
    features = gk.Nystroem(gk.Exponential(distance), 2).fit_transform(ROWS)
    assert features[0] @ features[1] == close(np.exp(-5), rel=1e-9)


def test_labelled_costs_and_positions_are_never_mismatched():
    assert_allclose(Transport(cost=COST.loc[list("cab")])(ROWS), [[0, 1], [1, 0]])
    for function in (
        Transport(cost=COST),
        Transport(COST["a"]),
        gk.NorthWestKernel(COST),
        gk.PermanentKernel(COST),
    ):
        with pytest.raises(ValueError, match="reindex the samples"):
            function(ROWS[list("cab")])


@pytest.mark.parametrize("offsets", [[350] * 3, [0, 20, 20]])
def test_a_large_cost_does_not_hide_an_indefinite_one(offsets):
    cost = np.array([[0, 0.01, 5], [0.01, 0, 0.01], [5, 0.01, 0]]) + np.add.outer(offsets, offsets)
    assert gk.PermanentKernel(cost).definiteness is gk.Definiteness.UNKNOWN
