"""UniFrac and the permutation tests."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.community_data import global_patterns
from benchmarks.harness import Contender, Job, with_numba_threads
from benchmarks.jobs.streaming import histograms


def unifrac(kind: str, size: int) -> Job:
    table, tree = global_patterns(size)
    counts, taxa = table.to_numpy(), list(table.columns)
    nodes = list(tree.postorder())
    number = {id(node): k for k, node in enumerate(nodes)}
    parents = [number[id(node.parent)] for node in nodes[:-1]]
    tips = [number[id(tree.find(name))] for name in taxa]
    lengths = np.array([node.length or 0 for node in nodes], np.longdouble)

    @cache
    def shares(i: int) -> Any:
        below = np.bincount(tips, counts[i], len(nodes)).tolist()
        for node, parent in enumerate(parents):
            below[parent] += below[node]
        return np.array(below, np.longdouble) / below[-1]

    def reference(i: int, j: int) -> Any:
        p, q = shares(i), shares(j)
        if kind == "weighted":
            return lengths @ np.abs(p - q)
        return lengths @ ((p > 0) != (q > 0)) / (lengths @ (p + q > 0))

    def scikit_bio(rows: Any) -> Any:
        beta = import_module("skbio.diversity").beta_diversity
        run = partial(
            beta, f"{kind}_unifrac", rows, taxa=taxa, tree=tree, engine="numba", validate=False
        )
        return with_numba_threads(run).data

    contenders = [
        Contender("genkern", lambda: gk.divergence.UniFrac(tree, kind)(table)),
        Contender(
            "scikit-bio, Numba",
            partial(scikit_bio, counts),
            target=10,
            warm_up=partial(scikit_bio, counts[:3]),
        ),
    ]
    reached = np.mean([shares(i) > 0 for i in range(50)], axis=0)
    return Job(contenders, reference, threads=(1,), work=Work(flops=size**2 * (reached @ reached)))


def permanova(n_classes: int, size: int = 2000) -> Job:
    distances = gk.divergence.BrayCurtis()(histograms(size, 64).astype(float))
    y, stats = np.arange(size) % n_classes, import_module("skbio.stats.distance")
    squares = distances.astype(np.longdouble) ** 2
    within = sum(squares[y == k][:, y == k].sum() / np.sum(y == k) for k in range(n_classes))
    exact = (squares.sum() / size - within) / (n_classes - 1) / (within / (size - n_classes))
    matrix = stats.DistanceMatrix(distances)

    def scikit_bio(engine: str, share: int) -> Contender:
        def run(count: int) -> Any:
            test = partial(stats.permanova, matrix, y, permutations=count, engine=engine)
            return with_numba_threads(test)["test statistic"]

        name = f"scikit-bio, {engine.title()}" + f", 1/{share} of the permutations" * (share > 1)
        return Contender(
            name, partial(run, 9999 // share), target=10, scale=share, warm_up=partial(run, 1)
        )

    ours = Contender("genkern", lambda: gk.association_test(distances**2, y).statistic)
    return Job(
        [ours, scikit_bio("numba", 1), scikit_bio("cython", 10)],
        error=lambda statistic: float(abs(statistic / exact - 1)),
        work=Work(flops=9999 * size**2),
    )


def large_test(size: int = 50_000) -> Job:
    X, y = histograms(size, 64).astype(float), np.arange(size) % 2
    run = partial(gk.association_test, gk.divergence.JensenShannon(), X, y, n_permutations=999)
    ours = Contender("genkern", run, time_target=180, memory_target=2e9)
    return Job([ours], threads=(2,), work=Work(flops=999 * size**2, logarithms=size / 2 * X.size))


JOBS: dict[str, Callable[[], Job]] = {
    **{
        f"{kind} UniFrac, {size:,} samples": partial(unifrac, kind, size)
        for kind in ("weighted", "unweighted")
        for size in (500, 2000)
    },
    "PERMANOVA, 2 groups": partial(permanova, 2),
    "PERMANOVA, 10 groups": partial(permanova, 10),
    "association test, 50,000 histograms": large_test,
}
