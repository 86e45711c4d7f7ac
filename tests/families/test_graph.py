import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.svm import SVC

import genkern as gk
import reference
from benchmarks.graph_data import molecules
from conformance.cases.graph import graphs
from support import between, close, golden

Kernel = gk.MarginalizedGraphKernel


def molecule(nodes, edges=(), directed=False):
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from((index, {"label": label}) for index, label in enumerate(nodes))
    graph.add_edges_from((u, v, {"label": label}) for u, v, label in edges)
    return graph


CO, CN = molecule("CO", [(0, 1, "s")]), molecule("CN", [(0, 1, "s")])


def test_golden_values():
    given_, value = golden("graph_marginalized")
    pair = molecule(**given_["first"]), molecule(**given_["second"])
    assert between(Kernel(given_["stop"], normalize=False), *pair) == close(value, 1e-10)
    given_, value = golden("graph_marginalized_soft")
    pair = molecule(**given_["first"]), molecule(**given_["second"])
    atoms = pd.DataFrame((1 + np.eye(3)) / 2, list("CON"), list("CON"))
    k = Kernel(given_["stop"], node_kernel=atoms, edge_kernel={("s", "d"): 0.5}, normalize=False)
    assert between(k, *pair) == close(value, 1e-10)


def test_small_cases():
    k = Kernel(0.5, normalize=False)
    assert k([CO], [CO, CN, molecule("C"), nx.Graph()]) == close([[1 / 6, 1 / 16, 1 / 4, 0]], 1e-10)


def test_unlabelled_graphs_suggest_degrees():
    X = [nx.complete_graph(6), nx.path_graph(2)]
    with pytest.warns(UserWarning, match="degree"):
        assert Kernel(0.5, normalize=False)(X) == close(np.full((2, 2), 1 / 3), 1e-10)
    assert Kernel(topology="degree")(X) == close(np.eye(2))


@given(st.integers(0, 999), st.sampled_from([0.01, 0.1, 1.0]), st.sampled_from([1e-3, 1e-10]))
def test_the_tolerance_holds(seed, stop, tol):
    X = graphs(np.random.default_rng(seed), 3)
    k = Kernel(stop, edge_label=None, tol=tol)
    assert k(X) == close(reference.matrix(k, X, X), tol)


@pytest.mark.parametrize("directed", [False, True])
def test_products_too_large_to_list(directed, rng):
    X = []
    for size in (26, 29):
        edges = [(u, v, rng.integers(3)) for u in range(size) for v in range(size)]
        X.append(molecule(rng.integers(3, size=size), edges[:: 1 + directed], directed))
    k = Kernel(0.05, node_kernel={(0, 1): 0.5}, edge_kernel={(1, 2): 0.3}, normalize=False)
    assert k(X[:1], X[1:]) == close(reference.matrix(k, X[:1], X[1:]), 1e-10)


def test_graphs_of_a_thousand_nodes():
    """Walks cannot tell a ring from a longer one that repeats its labels."""

    def ring(labels, repeats):
        size = len(labels) * repeats
        return molecule(labels * repeats, [(u, (u + 1) % size, "s") for u in range(size)])

    k = Kernel(normalize=False)
    expected = reference.value(k, ring("CCNOC", 1), ring("CCNO", 1))
    assert between(k, ring("CCNOC", 200), ring("CCNO", 250)) == close(expected, 1e-10)


def test_matrices_give_what_networkx_gives():
    graph = molecule("CON", [(0, 1, "s"), (1, 2, "d"), (2, 2, "s")])
    graph.edges[0, 1]["weight"] = 3
    A = nx.to_numpy_array(graph)
    bonds = [[None, "s", None], ["s", None, "d"], [None, "d", "s"]]
    forms = [
        (A, "CON", bonds),
        (sparse.coo_array(A), np.array(list("CON")), nx.get_edge_attributes(graph, "label")),
        [A.tolist(), list("CON"), np.array(bonds)],
        nx.relabel_nodes(graph, {0: frozenset(), 1: "x", 2: (1, 2)}),
    ]
    k = Kernel(normalize=False)
    assert_allclose(k(forms, [graph, CO]), np.repeat(k([graph], [graph, CO]), 4, axis=0), 1e-10)
    assert Kernel(topology="degree")(np.array([A, A])) == close(np.ones((2, 2)))


def test_data_frames_of_edges_and_features(rng):
    A, features = rng.random((3, 3)), rng.random((3, 2))
    named = pd.DataFrame(A, list("abc"), list("abc"))[list("cab")]
    k = Kernel(node_kernel=gk.GaussianKernel(0.3), normalize=False)
    assert k([(named, pd.DataFrame(features))]) == close(k([(A, features)]))


@pytest.mark.parametrize("node_kernel", ["delta", {("C", "O"): 0.5}])
def test_a_new_label_counts_in_its_own_norm(node_kernel):
    k = Kernel(node_kernel=node_kernel)
    assert gk.GramTransformer(k).fit([CO]).transform([CN]) == close(
        reference.matrix(k, [CN], [CO]), 1e-10
    )


def test_an_indefinite_table_claims_nothing():
    assert Kernel(node_kernel={(0, 1): 1, (1, 2): 1}).definiteness is gk.Definiteness.UNKNOWN
    assert Kernel(node_kernel=np.ones((3, 3))).definiteness is gk.Definiteness.POSITIVE


def test_no_convergence_is_loud():
    loop = molecule("CCC", [(0, 1, "s"), (1, 2, "s"), (2, 0, "s")], directed=True)
    with pytest.raises(ValueError, match=r"graphs 1 and 1 of X did not converge.*max_iter=50"):
        Kernel(0.01, max_iter=50)([CO, loop])


def spoilt(**attributes):
    graph = CO.copy()
    graph.add_node("lost", label="C")
    graph.add_edge(0, "lost", **attributes)
    return graph


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        (
            {},
            [CO, nx.empty_graph(["lost"])],
            "node 'lost' of graph 1 of X has no attribute 'label'",
        ),
        ({"node_label": "atom"}, [CO], "node 0 of graph 0 of X has no attribute 'atom'"),
        ({"node_label": ["label", "atom"]}, [CO], r"node 0 .* lacks one of \['label', 'atom'\]"),
        ({}, [CO, spoilt()], r"edge \(0, 'lost'\) of graph 1 of X has no attribute"),
        ({}, [spoilt(label="s", weight=-1)], "has weight -1"),
        ({}, [spoilt(label=np.nan)], "has the label nan"),
        ({"weight": "cost"}, [CO], "no attribute 'cost'"),
        ({"node_kernel": gk.GaussianKernel()}, [CO], "label 'C'; a Gaussian kernel needs"),
        ({"node_kernel": {(0, 1): 2}}, [CO], "between 0 and 1"),
        ({"node_kernel": [[1, 0], [0.5, 1]]}, [CO], "symmetric"),
        ({"stop_probability": 0}, [CO], "stop_probability"),
        ({}, [np.ones((2, 3))], "square"),
        ({}, [(np.ones((2, 2)), "C")], "2 nodes"),
        ({}, CO, r"write \[graph\]"),
        ({}, np.ones((2, 2)), r"write \[graph\]"),
        ({}, ["CCO"], "graph 0 of X is 'CCO'"),
    ],
)
def test_bad_input(options, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Kernel(**options)(X)


def test_mutag():
    X, y = molecules("MUTAG")
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    scores = cross_val_score(SVC(kernel="precomputed", C=1000), Kernel()(X), y, cv=folds)
    print(scores.mean())
    assert scores.mean() == pytest.approx(0.83, abs=0.02)
    slow = Kernel(0.01)
    assert slow(X[:3]) == close(reference.matrix(slow, X[:3], X[:3]), 1e-10)


def test_node_labels_follow_the_names_of_an_adjacency_table():
    table = pd.DataFrame([[0, 1, 0], [1, 0, 1], [0, 1, 0]], index=list("xyz"), columns=list("xyz"))
    labels = {"y": "O", "x": "C", "z": "C"}
    named = [(table, labels), (table, pd.Series(labels))]
    assert_allclose(gk.MarginalizedGraphKernel()(named, [(table.to_numpy(), "COC")]), 1)


def test_morgan_indices_do_not_wrap_to_the_same_value():
    kernel = gk.MarginalizedGraphKernel(
        topology="morgan", morgan_steps=16, node_label=None, edge_label=None
    )
    assert kernel([nx.complete_graph(17)], [nx.complete_graph(33)]) == 0
