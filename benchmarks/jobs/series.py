"""Global alignment and time warping."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job, by_width, with_numba_threads
from benchmarks.sequence_data import ucr
from genkern._runtime.config import thread_count


def _series() -> tuple[Any, Any]:
    """200 and 200 outlines of leaves, of 128 steps."""
    return ucr("SwedishLeaf", "train")[0][:200], ucr("SwedishLeaf", "test")[0][:200]


def _last_cell(x: Any, y: Any, border: float, first: float, step: Callable[..., Any]) -> Any:
    """In extended precision, an antidiagonal at a time."""
    table = np.full((len(x) + 1, len(y) + 1), border, np.longdouble)
    table[0, 0] = first
    for total in range(len(x) + len(y) - 1):
        i = np.arange(max(0, total - len(y) + 1), min(len(x), total + 1))
        j = total - i
        costs = (x[i].astype(np.longdouble) - y[j]) ** 2
        table[i + 1, j + 1] = step(costs, np.array([table[i, j], table[i + 1, j], table[i, j + 1]]))
    return table[-1, -1]


def _peer(
    name: str, module: str, run: Callable[..., Any], X: Any, Y: Any, **options: Any
) -> Contender:
    """`run` takes the module and two sets. The peer gets a fifth of the first."""

    def call(rows: Any) -> Any:
        return with_numba_threads(lambda: run(import_module(module), rows, Y))

    needs, fifth = (module.partition(".")[0],), X[: len(X) // 5]
    name = f"{name}, 1/5 of the rows"
    return Contender(
        name, partial(call, fifth), needs, scale=5, warm_up=partial(call, X[:2]), **options
    )


def global_alignment(sigma: float = 5.0) -> Job:
    X, Y = _series()

    def step(costs: Any, neighbours: Any) -> Any:
        g = np.exp(-costs / (2 * sigma**2))
        return g / (2 - g) * neighbours.sum(axis=0)

    @cache
    def raw(i: int, j: int) -> Any:
        return _last_cell(both[i], both[j], 0, 1, step)

    def reference(i: int, j: int) -> Any:
        return raw(i, len(X) + j) / np.sqrt(raw(i, i) * raw(len(X) + j, len(X) + j))

    def tslearn(module: Any, first: Any, second: Any) -> Any:
        return module.cdist_gak(first, second, sigma=sigma, n_jobs=thread_count())

    both = np.vstack([X, Y])
    contenders = [
        Contender("genkern", partial(gk.GlobalAlignmentKernel(sigma), X, Y)),
        _peer("tslearn", "tslearn.metrics", tslearn, X, Y, target=by_width(8, 4.5)),
    ]
    return Job(contenders, reference, work=Work(flops=44 * X.size * Y.size))


def time_warping() -> Job:
    X, Y = _series()

    def tslearn(module: Any, first: Any, second: Any) -> Any:
        return module.cdist_dtw(first, second, n_jobs=thread_count())

    def dtaidistance(module: Any, first: Any, second: Any) -> Any:
        both, size = np.vstack([first, second]), len(first)
        options = {"block": ((0, size), (size, len(both))), "parallel": thread_count() > 1}
        values = module.distance_matrix_fast(both, compact=True, use_pruning=True, **options)
        return np.reshape(values, (size, -1))

    def aeon(module: Any, first: Any, second: Any) -> Any:
        return module.dtw_pairwise_distance(first, second, n_jobs=thread_count())

    def reference(i: int, j: int) -> Any:
        return _last_cell(X[i], Y[j], np.inf, 0, lambda costs, cells: costs + cells.min(axis=0))

    contenders = [
        Contender("genkern", partial(gk.divergence.TimeWarping(), X, Y)),
        _peer("tslearn", "tslearn.metrics", tslearn, X, Y, target=15, convert=np.square),
        _peer("dtaidistance", "dtaidistance.dtw", dtaidistance, X, Y, target=15, convert=np.square),
        _peer("aeon", "aeon.distances", aeon, X, Y),
        Contender(
            "genkern, band 13", partial(gk.divergence.TimeWarping(band=13), X, Y), comparable=False
        ),
    ]
    return Job(contenders, reference, work=Work(flops=6 * X.size * Y.size))


JOBS: dict[str, Callable[[], Job]] = {
    "global alignment, 200 x 200 series": global_alignment,
    "time warping, 200 x 200 series": time_warping,
}
