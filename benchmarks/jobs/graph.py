"""Kernels between graphs."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.graph_data import molecules
from benchmarks.harness import Contender, Job
from genkern._runtime.config import thread_count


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


def mutag(corner: int = 12) -> Job:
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
            pool = "imap_unordered" if thread_count() > 1 else None
            return peer.compute(graphs[:corner], parallel=pool, n_jobs=thread_count(), verbose=0)[0]

        name = f"graphkit-learn, {n_iteration} iterations, 1/{1 / share:.0f} of the pairs"
        return Contender(name, run, needs=("gklearn",), target=300, scale=1 / share)

    # 0.81 ** 110 is the tolerance; 10 iterations are the peer's default.
    ours = Contender(
        "genkern", partial(gk.MarginalizedGraphKernel(0.1, tol=1e-10), graphs), gain_target=1.8
    )
    # Plain iteration would take two operations for each pair of matching moves, at each step.
    moves = Counter(
        (g.nodes[u]["label"], bond["label"], g.nodes[v]["label"])
        for g in graphs
        for u in g
        for v, bond in g[u].items()
    )
    return Job(
        [ours, graphkit(110), graphkit(10)],
        lambda i, j: raw(i, j) / (raw(i, i) * raw(j, j)) ** 0.5,
        work=Work(flops=110 * sum(count**2 for count in moves.values())),
    )


def nci1(rounds: int = 5) -> Job:
    graphs = molecules("NCI1")[0]

    def grakel() -> Any:
        peer = import_module("grakel")
        converted = list(peer.graph_from_networkx(graphs, node_labels_tag="label"))
        jobs = thread_count() if thread_count() > 1 else None
        return peer.WeisfeilerLehman(n_iter=rounds, normalize=True, n_jobs=jobs).fit_transform(
            converted
        )

    names: dict[Any, int] = {}

    @cache
    def counts(i: int) -> Counter[int]:
        labels = {u: names.setdefault(label, len(names)) for u, label in graphs[i].nodes("label")}
        found = Counter(labels.values())
        for _ in range(rounds):
            around = {u: (labels[u], *sorted(labels[v] for v in graphs[i][u])) for u in labels}
            labels = {u: names.setdefault(label, len(names)) for u, label in around.items()}
            found.update(labels.values())
        return found

    def raw(i: int, j: int) -> Any:
        return np.longdouble(sum(count * counts(j)[label] for label, count in counts(i).items()))

    ours = Contender("genkern", partial(gk.WeisfeilerLehmanKernel(rounds), graphs))
    return Job(
        [ours, Contender("GraKeL", grakel, ("grakel",), target=15)],
        lambda i, j: raw(i, j) / np.sqrt(raw(i, i) * raw(j, j)),
        work=Work(written=8 * len(graphs) ** 2),
    )


JOBS: dict[str, Callable[[], Job]] = {
    "marginalized graph kernel, MUTAG": mutag,
    "Weisfeiler-Lehman, NCI1": nci1,
}
