"""A kernel between the nodes of one graph."""

from typing import Any

import numpy as np
from scipy.sparse import csgraph

from genkern._base import checks
from genkern._input.graphs import adjacency_of
from genkern._input.matrices import symmetric_matrix
from genkern._input.tables import FloatArray, as_table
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
    weights = as_table(adjacency_of(graph, weight), "graph").values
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
