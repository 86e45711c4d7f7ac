"""The Gaussian kernel."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

import genkern as gk
from benchmarks.harness import Contender, Job
from benchmarks.jobs.histogram import dense_work


def gaussian(dimension: int, offset: float = 0) -> Job:
    X, Y = np.random.default_rng(0).standard_normal((2, 2000, dimension)) + offset
    gamma = 0.5 / dimension

    def reference(i: int, j: int) -> Any:
        return np.exp(-gamma * ((X[i].astype(np.longdouble) - Y[j]) ** 2).sum())

    contenders = [
        Contender("genkern", partial(gk.GaussianKernel(sigma=dimension**0.5), X, Y)),
        Contender("rbf_kernel", partial(rbf_kernel, X, Y, gamma=gamma), target=1),
    ]
    return Job(contenders, reference, work=dense_work(X, Y, flops=2))


JOBS: dict[str, Callable[[], Job]] = {
    "Gaussian, 16 columns": partial(gaussian, 16),
    "Gaussian, 512 columns": partial(gaussian, 512),
    "Gaussian, 512 columns, mean 1e6": partial(gaussian, 512, 1e6),
}
