from collections import Counter
from itertools import product

import numpy as np

import genkern as gk
from reference.registry import defines, normalizing, value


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


@defines(gk.MarginalizedGraphKernel)
def marginalized(f, x, y):
    if not f.keep_size:
        return normalizing(raw_graph_kernel)(f, x, y)
    k, first, second = (
        len(a) * len(b) * raw_graph_kernel(f, a, b) for a, b in [(x, y), (x, x), (y, y)]
    )
    return k / (first + second - k) if f.normalize else k


def nested_labels(f, graph):
    """Each label written out in full, with its round."""
    arcs = [(u, v, d.get(f.edge_label)) for u, v, d in graph.to_directed().edges(data=True)]
    labels, counts = dict(graph.nodes(data=f.node_label)), Counter()
    for number in range(f.n_iter + 1):
        counts.update((number, label) for label in labels.values())
        labels = {
            node: repr(
                [
                    label,
                    sorted(repr((edge, labels[v])) for u, v, edge in arcs if u == node),
                    sorted(repr((edge, labels[u])) for u, v, edge in arcs if v == node),
                ]
            )
            for node, label in labels.items()
        }
    return counts


@defines(gk.WeisfeilerLehmanKernel)
def weisfeiler_lehman(f, x, y):
    base, counts = f.base or gk.LinearKernel(), [nested_labels(f, graph) for graph in (x, y)]
    rows = [[one[label] for label in counts[0] + counts[1]] for one in counts]
    return value(gk.Normalized(base) if f.normalize else base, *rows)
