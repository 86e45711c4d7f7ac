from itertools import product

import numpy as np

import genkern as gk
from reference.registry import defines, normalizing


def label_similarity(kernel, a, b):
    if isinstance(kernel, gk.GaussianKernel):
        return np.exp(-np.sum(np.subtract(a, b) ** 2) / (2 * kernel.sigma**2))
    table = {} if kernel == "delta" else kernel
    return table.get((a, b), table.get((b, a), float(a == b)))


def walk(f, graph):
    """Each node's label, Morgan index and chance of stopping, and each move with its chance."""
    index = {node: k for k, node in enumerate(graph)}
    arcs = [
        (index[u], index[v], data.get(f.edge_label), data.get(f.weight, 1))
        for u, v, data in graph.to_directed().edges(data=True)
    ]
    degrees = [sum(w for u, _, _, w in arcs if u == k) for k in index.values()]
    morgan = [1] * len(index)
    for _ in range({None: 0, "degree": 1, "morgan": f.morgan_steps}[f.topology]):
        morgan = [sum(morgan[v] for u, v, _, _ in arcs if u == k) for k in index.values()]
    labels = [graph.nodes[node].get(f.node_label) for node in graph]
    stops = [f.stop_probability if degree else 1 for degree in degrees]
    moves = [(u, v, label, (1 - stops[u]) * w / degrees[u]) for u, v, label, w in arcs]
    return list(zip(labels, morgan, strict=True)), stops, moves


def raw_graph_kernel(f, x, y):
    (x_nodes, x_stops, x_moves), (y_nodes, y_stops, y_moves) = walk(f, x), walk(f, y)
    nodes = np.array(
        [label_similarity(f.node_kernel, a, b) * (m == n) for a, m in x_nodes for b, n in y_nodes]
    )
    system, n = np.eye(len(nodes)), len(y)
    for (u, v, a, p), (r, s, b, q) in product(x_moves, y_moves):
        step = p * q * label_similarity(f.edge_kernel, a, b)
        system[u * n + r, v * n + s] -= step * nodes[v * n + s]
    return nodes @ np.linalg.solve(system, np.kron(x_stops, y_stops)) / len(nodes)


defines(gk.MarginalizedGraphKernel)(normalizing(raw_graph_kernel))
