"""A kernel between the nodes of one graph."""

from typing import Any

import numpy as np
from scipy.sparse import csgraph

from genkern._base import checks
from genkern._input.columns import square
from genkern._input.containers import is_graph, normalized
from genkern._input.graphs import DEFAULT_WEIGHT
from genkern._input.matrices import symmetric_matrix
from genkern._input.tables import FloatArray, as_table
from genkern._input.trees import doubt_about_weights
from genkern._runtime.callers import warn
from genkern._spectral.eigen import EIGH_COPIES


def graph_diffusion(graph: Any, t: float = 1.0, *, weight: str | None = "weight") -> FloatArray:
    """``expm(-t L)``, with ``L`` the Laplacian: a positive definite matrix over a graph's nodes.

    It takes O(n^3) time (Kondor and Lafferty 2002).

    Parameters
    ----------
    graph : undirected networkx graph, or symmetric matrix of nonnegative weights
        Rows follow the order of ``graph.nodes``.
    t : float, default=1.0
        The nonnegative time of diffusion.
    weight : str or None, default="weight"
        The edge attribute that holds a networkx graph's weights. A missing one counts as 1, with a
        warning if other edges have it.

    Returns
    -------
    K : ndarray of shape (n_nodes, n_nodes)
        Each row sums to 1.

    See Also
    --------
    WeisfeilerLehmanKernel : Compares whole graphs.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.graph_diffusion([[0, 1], [1, 0]], t=0.5).round(3)
    array([[0.684, 0.316],
           [0.316, 0.684]])
    """
    checks.real("t", t, low=0)
    weights = as_table(_adjacency_of(graph, weight), "graph").values
    adjacency = symmetric_matrix(weights, "graph", copies=EIGH_COPIES)
    if (adjacency < 0).any():
        i, j = np.argwhere(adjacency < 0)[0]
        raise ValueError(
            f"graph has the negative weight {adjacency[i, j]} between nodes {i} and {j}"
        )
    values, vectors = np.linalg.eigh(np.diag(adjacency.sum(axis=1)) - adjacency)
    # One eigenvalue for each component is exactly 0, and a long time would amplify its rounding.
    values[: csgraph.connected_components(adjacency != 0, directed=False)[0]] = 0
    roots = vectors * np.exp(-t * np.maximum(values, 0) / 2)
    result: FloatArray = (roots @ roots.T).astype(weights.dtype, copy=False)
    return result


def _adjacency_of(graph: Any, weight: str | None) -> Any:
    """One graph's matrix of weights, in the order of its nodes."""
    if not is_graph(graph):
        return square(normalized(graph), like_rows=True)
    import networkx

    edges = [data for _, _, data in graph.edges(data=True)]
    if weight == DEFAULT_WEIGHT and (doubt := doubt_about_weights(edges, "graph", "weight")):
        warn(f"{doubt}, or pass weight=None")
    elif weight not in (None, DEFAULT_WEIGHT) and not all(weight in edge for edge in edges):
        warn(f"some edges of graph have no {weight!r}, and count as 1; give every edge one")
    return networkx.to_scipy_sparse_array(graph, weight=weight)
