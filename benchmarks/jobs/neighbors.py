"""Searches for the nearest histograms."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job
from benchmarks.jobs.streaming import JS, divergences, histograms
from genkern._runtime.config import thread_count


def _full_scan(X: Any, Y: Any, share: int, target: float | None = None) -> Contender:
    """The same values, by way of a kernel, which has no bounds."""
    unbounded = gk.JensenShannonKernel().negative_log()
    name = "genkern, full scan" + f", 1/{share} of the queries" * (share > 1)
    run = partial(gk.nearest_neighbors, unbounded, X[: len(X) // share], Y, 10)
    return Contender(name, run, target=target, scale=share)


def _error(X: Any, Y: Any) -> Callable[[Any], float]:
    """Of five queries' values, and of the true values at their indices."""
    expected = np.array([np.sort(divergences(x, Y))[:10] for x in X[:5]])

    def error(result: Any) -> float:
        values, indices = (part[:5] for part in result)
        true = np.array([divergences(x, Y[row]) for x, row in zip(X, indices, strict=False)])
        return float(np.abs(np.array([values, true]) / expected - 1).max())

    return error


def queries(n_queries: int = 2000, size: int = 100_000) -> Job:
    X, Y = np.split(histograms(n_queries + size, 64), [n_queries])
    index: Any = None

    def faiss() -> Any:
        module = import_module("faiss")
        module.omp_set_num_threads(thread_count())
        return index.search(X[: n_queries // 100], 10)

    def build() -> None:
        nonlocal index
        module = import_module("faiss")
        index = module.IndexFlat(64, module.METRIC_JensenShannon)
        index.add(Y)

    contenders = [
        Contender("genkern", partial(gk.nearest_neighbors, JS, X, Y, 10), memory_target=200e6),
        Contender(
            "faiss, 1/100 of the queries", faiss, ("faiss",), target=200, scale=100, warm_up=build
        ),
        _full_scan(X, Y, 4),
    ]
    work = Work(flops=4 * n_queries * Y.size, dtype="float32")
    return Job(contenders, error=_error(X, Y), work=work)


def unprunable(n_queries: int = 64, size: int = 100_000) -> Job:
    """The fewest queries for which bounds are tried, with all rows about equally far from each."""
    rows = histograms(n_queries + size, 64) / 20
    rows[:n_queries, 0] = rows[n_queries:, 1] = 1
    X, Y = np.split(rows, [n_queries])
    mapped: Any = (2 * JS) * 0.5 + 0  # as many scalar maps as the full scan has
    contenders = [
        Contender("genkern", partial(gk.nearest_neighbors, mapped, X, Y, 10)),
        _full_scan(X, Y, 1, target=1 / 1.1),
    ]
    work = Work(logarithms=n_queries * Y.size, dtype="float32")
    return Job(contenders, error=_error(X, Y), work=work)


def topics(size: int = 60_000) -> Job:
    X = np.random.default_rng(0).dirichlet(np.full(50, 0.1), size).astype(np.float32)
    true = [set(np.argsort(divergences(x + 1e-37, X + 1e-37))[:11]) for x in X[:20]]

    def approximate(rows: Any) -> Any:
        options = {"n_neighbors": 11, "random_state": 0, "n_jobs": thread_count()}
        graph = import_module("pynndescent").NNDescent(rows, "jensen-shannon", **options)
        return graph.neighbor_graph[::-1]

    def recall(result: Any) -> float:
        return float(np.mean([len(a & set(b)) for a, b in zip(true, result[1], strict=False)]) / 11)

    contenders = [
        Contender("genkern", partial(gk.nearest_neighbors, JS, X, X, 11)),
        Contender(
            "pynndescent, approximate",
            partial(approximate, X),
            ("pynndescent",),
            target=3,
            warm_up=partial(approximate, X[:500]),
        ),
    ]
    return Job(contenders, accuracy=recall, work=Work(flops=2 * size * X.size, dtype="float32"))


JOBS: dict[str, Callable[[], Job]] = {
    "10 JS neighbours, 2,000 in 100,000": queries,
    "10 JS neighbours that no bound prunes": unprunable,
    "all JS neighbours of 60,000 topic vectors": topics,
}
