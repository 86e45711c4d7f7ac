"""What the cache saves in a grid search."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import KFold, ParameterGrid

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job
from benchmarks.jobs.histogram import dirichlet


def grid_search() -> Job:
    """The kernel calls of a 5-fold search over 8 values of t and 3 of C, without the SVM's time."""
    X, _ = dirichlet(2000, 0, 512)
    folds = [(X[train], X[test]) for train, test in KFold(5).split(X)]
    grid = ParameterGrid({"C": [1, 10, 100], "t": list(np.geomspace(0.25, 32, 8))})

    def search(cached: bool) -> Any:
        kernel = gk.Cached(gk.JensenShannonKernel()) if cached else gk.JensenShannonKernel()
        for point in grid if cached else [list(grid)[-1]]:
            for train, test in folds:
                candidate = clone(kernel).set_params(**{"kernel__t" if cached else "t": point["t"]})
                candidate(train, train)
                last = candidate(test, train)
        return last

    def reference(i: int, j: int) -> Any:
        train, test = folds[-1]
        return np.exp(
            -32 * exact.jensen_shannon(exact.histogram(test, i), exact.histogram(train, j))
        )

    contenders = [
        Contender("genkern, Cached", partial(search, True)),
        Contender(
            "genkern, no cache, 1/24 of the grid", partial(search, False), target=8, scale=24
        ),
    ]
    # A fold has a triangle of training pairs and the test rows; every call returns a new matrix.
    pairs = sum(len(train) * (len(train) / 2 + len(test)) for train, test in folds)
    entries = len(grid) * sum(len(train) * len(X) for train, _ in folds)
    return Job(
        contenders, reference, threads=(2,), work=Work(logarithms=512 * pairs, written=8 * entries)
    )


JOBS: dict[str, Callable[[], Job]] = {"grid search": grid_search}
