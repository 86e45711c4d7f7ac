"""Kernels and divergences that NumPy computes with one matrix product."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import genkern as gk
from benchmarks import exact
from benchmarks.harness import Contender, Job
from benchmarks.jobs.histogram import dense_work, dirichlet, entries


def _against_numpy(
    function: Any, numpy: Any, reference: Any, X: Any, Y: Any, target: float | None
) -> Job:
    contenders = [
        Contender("genkern", partial(function, X, Y)),
        Contender("NumPy", partial(numpy, X, Y), target=target),
    ]
    return Job(contenders, reference, work=dense_work(X, Y, flops=2))


def linear() -> Job:
    X, Y = dirichlet(2000, 2000, 512)

    def reference(i: int, j: int) -> Any:
        return X[i].astype(np.longdouble) @ Y[j]

    return _against_numpy(gk.LinearKernel(), lambda X, Y: X @ Y.T, reference, X, Y, 1)


def _affinities(X: Any, Y: Any) -> Any:
    return np.sqrt(X) @ np.sqrt(Y).T


def bhattacharyya() -> Job:
    X, Y = dirichlet(1000, 1000, 512)
    reference = entries(lambda p, q: np.sqrt(p * q).sum(), X, Y)
    return _against_numpy(gk.BhattacharyyaKernel(), _affinities, reference, X, Y, 1)


def geodesic() -> Job:
    def numpy(X: Any, Y: Any) -> Any:
        values = _affinities(X, Y)
        np.arccos(np.minimum(values, 1, out=values), out=values)
        return np.exp(np.negative(values, out=values), out=values)

    X, Y = dirichlet(1000, 1000, 512)
    reference = entries(lambda p, q: np.exp(-exact.angle(p, q)), X, Y)
    return _against_numpy(gk.GeodesicKernel(), numpy, reference, X, Y, 1)


def _from_logs(P: Any, log_p: Any, log_q: Any) -> Any:
    values = P @ log_q.T
    return np.subtract(np.einsum("ij,ij->i", P, log_p)[:, None], values, out=values)


def kullback_leibler(size: int, bins: int, dtype: Any) -> Job:
    def numpy(X: Any, Y: Any) -> Any:
        return _from_logs(X, np.log(X), np.log(Y))

    X, Y = dirichlet(size, size, bins, dtype)
    reference = entries(lambda p, q: (p * np.log(p / q)).sum(), X, Y)
    return _against_numpy(gk.divergence.KullbackLeibler(), numpy, reference, X, Y, 0.7)


def logits() -> Job:
    def log_softmax(rows: Any, dtype: Any = np.float32) -> Any:
        logs = rows.astype(dtype)
        logs -= logs.max(axis=-1, keepdims=True)
        logs -= np.log(np.exp(logs).sum(axis=-1, keepdims=True))
        return logs

    def numpy(X: Any, Y: Any) -> Any:
        logs = log_softmax(X)
        return _from_logs(np.exp(logs), logs, log_softmax(Y))

    def reference(i: int, j: int) -> Any:
        first, second = log_softmax(X[i], np.float64), log_softmax(Y[j], np.float64)
        return np.exp(first) @ (first - second)

    normal = np.random.default_rng(0).standard_normal((2, 500, 50_000), np.float32)
    X, Y = (4 * normal).astype(np.float16)
    job = _against_numpy(gk.divergence.KullbackLeibler(logits=True), numpy, reference, X, Y, None)
    job.work.dtype = "float32"
    return job


JOBS: dict[str, Callable[[], Job]] = {
    "linear kernel, 2,000 x 2,000": linear,
    "Bhattacharyya kernel": bhattacharyya,
    "geodesic kernel": geodesic,
    "KL, float64": partial(kullback_leibler, 1000, 512, np.float64),
    "KL, float32": partial(kullback_leibler, 1000, 512, np.float32),
    "KL, float32, 500 x 500 x 50,000": partial(kullback_leibler, 500, 50_000, np.float32),
    "KL of float16 logits, 500 x 500 x 50,000": logits,
}
