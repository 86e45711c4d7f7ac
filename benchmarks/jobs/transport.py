"""Transport."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job, by_rows


def line(size: int = 1000) -> Job:
    X, Y = np.random.default_rng(0).dirichlet(np.ones(256), (2, size))
    positions = np.arange(256.0)

    def scipy() -> Any:
        return by_rows(cdist, X.cumsum(axis=1), Y.cumsum(axis=1), "cityblock")

    def reference(i: int, j: int) -> Any:
        return np.abs(np.cumsum(exact.histogram(X, i) - exact.histogram(Y, j))[:-1]).sum()

    contenders = [
        Contender("genkern", partial(gk.divergence.Transport(positions), X, Y)),
        Contender("SciPy, cdist of cumulative sums", scipy, target=1),
    ]
    return Job(contenders, reference, work=Work(flops=3 * size * Y.size))


JOBS: dict[str, Callable[[], Job]] = {
    "transport on a line": line,
}
