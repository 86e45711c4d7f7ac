"""Kernels between graphs.

The peer is too slow for the whole matrix, and computes a corner of it. Its name gives the share of
the pairs, its time is not scaled, and its target is multiplied by that share.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.graph_data import molecules
from benchmarks.harness import Contender, Job, on_one_thread


def _solved_directly(x: Any, y: Any, stop: float) -> float:
    """The marginalized kernel of two connected molecules, from the dense product system."""

    def moves(graph: Any, bond: int) -> Any:
        chances = [
            [(graph[u].get(v, {}).get("label") == bond) / graph.degree[u] for v in graph]
            for u in graph
        ]
        return (1 - stop) * np.array(chances)

    atoms = np.equal.outer(*([label for _, label in g.nodes("label")] for g in (x, y))).ravel()
    bonds = {label for _, _, label in x.edges(data="label")}
    step = sum(np.kron(moves(x, bond), moves(y, bond)) for bond in bonds) * atoms
    walks = np.linalg.solve(np.eye(len(atoms)) - step, np.full(len(atoms), stop**2))
    return float(np.mean(atoms * walks))


def mutag(corner: int = 24) -> Job:
    found = molecules("MUTAG")[0]
    # Shuffled, so that the corner holds molecules of the usual size.
    graphs = [found[k] for k in np.random.default_rng(0).permutation(len(found))]
    share = corner * (corner + 1) / (len(graphs) * (len(graphs) + 1))

    @cache
    def raw(i: int, j: int) -> float:
        return _solved_directly(graphs[i], graphs[j], 0.1)

    def graphkit(n_iteration: int) -> Contender:
        def run() -> Any:
            peer = import_module("gklearn.kernels").Marginalized(
                node_labels=["label"], edge_labels=["label"], p_quit=0.1, n_iteration=n_iteration
            )
            return peer.compute(graphs[:corner], n_jobs=2, verbose=0)[0]

        name = f"graphkit-learn, n_jobs=2, {n_iteration} iterations, 1/{1 / share:.0f} of the pairs"
        return Contender(name, run, needs=("gklearn",), target=300 * share)

    # 0.81 ** 110 is the tolerance; 10 iterations are the peer's default.
    ours = Contender("genkern", partial(gk.MarginalizedGraphKernel(0.1, tol=1e-10), graphs))
    # Plain iteration would take two operations for each pair of matching moves, at each step.
    moves = Counter(
        (g.nodes[u]["label"], bond["label"], g.nodes[v]["label"])
        for g in graphs
        for u in g
        for v, bond in g[u].items()
    )
    return Job(
        [ours, graphkit(110), graphkit(10), on_one_thread(ours)],
        lambda i, j: raw(i, j) / (raw(i, i) * raw(j, j)) ** 0.5,
        work=Work(flops=110 * sum(count**2 for count in moves.values())),
    )


JOBS: dict[str, Callable[[], Job]] = {
    "marginalized graph kernel, MUTAG": mutag,
}
