"""Transport.

The peer is too slow for the whole matrix, and computes a corner of it. Its name gives the share of
the pairs, its time is not scaled, and its target is multiplied by that share.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import wasserstein_distance

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job


def line(size: int = 1000) -> Job:
    X, Y = np.random.default_rng(0).dirichlet(np.ones(256), (2, size))
    positions = np.arange(256.0)

    def scipy() -> Any:
        corner = X[: size // 10], Y[: size // 10]
        return [
            [wasserstein_distance(positions, positions, p, q) for q in corner[1]] for p in corner[0]
        ]

    def reference(i: int, j: int) -> Any:
        return np.abs(np.cumsum(exact.histogram(X, i) - exact.histogram(Y, j))[:-1]).sum()

    contenders = [
        Contender("genkern", partial(gk.divergence.Transport(positions), X, Y)),
        Contender("wasserstein_distance, 1/100 of the pairs", scipy, target=100 / 100),
    ]
    return Job(contenders, reference, work=Work(flops=3 * size * Y.size))


JOBS: dict[str, Callable[[], Job]] = {
    "transport on a line": line,
}
