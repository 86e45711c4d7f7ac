"""Labelled graphs."""

from functools import partial

import networkx as nx

import genkern as gk
from conformance.case import Case


def graphs(rng, n):
    """Directed or not, weighted, with self-loops, parallel edges and isolated nodes."""
    found = []
    for i in range(n):
        graph = (nx.Graph, nx.DiGraph, nx.MultiGraph)[i % 3]()
        size = rng.integers(1, 7)
        for node in range(size):
            graph.add_node((node, "n"), label="CNO"[rng.integers(3)], at=rng.random(2).tolist())
        for u, v in rng.integers(size, size=(rng.integers(9), 2)).tolist():
            label, length, weight = int(rng.integers(2)), rng.random(), 0.1 + rng.random()
            graph.add_edge((u, "n"), (v, "n"), label=label, length=length, weight=weight)
        found.append(graph)
    return found


GRAPH = partial(gk.MarginalizedGraphKernel, tol=1e-12)


GRAPHS = [
    GRAPH(),
    GRAPH(0.3, normalize=False, topology="degree", weight=None),
    GRAPH(0.4, keep_size=True),
    GRAPH(0.05, node_kernel={("C", "N"): 0.5}, edge_kernel={(0, 1): 0.2}, topology="morgan"),
    GRAPH(0.2, "at", "length", node_kernel=gk.GaussianKernel(), edge_kernel=gk.GaussianKernel(0.5)),
]


CASES = [Case(f, graphs, slow=index > 0) for index, f in enumerate(GRAPHS)]
CASES += [
    Case(f, graphs, slow=True)
    for f in [
        gk.WeisfeilerLehmanKernel(2),
        gk.WeisfeilerLehmanKernel(1, gk.MinMaxKernel(), normalize=False),
        gk.WeisfeilerLehmanKernel(1, gk.JensenShannonKernel(2.0)),
    ]
]
