"""The jobs on more samples than a Gram matrix has room for."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from scipy.special import xlogy

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.datasets import MissingDataError
from benchmarks.harness import Contender, Job

JS = gk.divergence.JensenShannon()


def histograms(size: int, bins: int) -> Any:
    rows = np.random.default_rng(0).standard_exponential((size, bins), np.float32)
    rows /= rows.sum(axis=1, keepdims=True)
    return rows


def divergences(p: Any, Q: Any) -> Any:
    """From one row to many, by the definition in float64: enough to judge float32."""
    p, Q = (rows / rows.sum(axis=-1, keepdims=True, dtype=np.float64) for rows in (p, Q))
    middle = (p + Q) / 2
    return (xlogy(p, p / middle) + xlogy(Q, Q / middle)).sum(axis=-1) / 2


def operator(size: int = 50_000) -> Job:
    X, kernel = histograms(size, 64), gk.JensenShannonKernel()
    vector = np.random.default_rng(1).random(size)
    expected = np.array([np.exp(-divergences(x, X)) @ vector for x in X[:: size // 5]])
    stored = partial(kernel, X[: size // 5])
    contenders = [
        Contender("genkern", lambda: gk.gram_operator(kernel, X) @ vector, memory_target=300e6),
        Contender(
            "genkern, stored matrix, 1/25 of the pairs",
            stored,
            target=1 / 1.2,
            comparable=False,
            scale=25,
        ),
    ]
    return Job(
        contenders,
        error=lambda y: float(np.abs(y[:: size // 5] / expected - 1).max()),
        threads=(2,),
        work=Work(logarithms=size / 2 * X.size, dtype="float32"),
    )


def on_dask(size: int = 20_000) -> Job:
    if not find_spec("distributed"):
        raise MissingDataError("install dask[array] and distributed")
    distributed, gram = import_module("distributed"), import_module("genkern.dask").gram
    X, stack = histograms(size, 512), ExitStack()
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    client = stack.enter_context(distributed.Client(stack.enter_context(cluster)))
    client.run(lambda: gk.__version__)  # imports the library, as this process has

    def on_workers() -> Any:
        matrix = gram(JS, X).persist()
        distributed.wait(matrix)
        return matrix

    def error(matrix: Any) -> float:
        return float(np.abs(np.asarray(matrix[-1, :-1]) / divergences(X[-1], X[:-1]) - 1).max())

    contenders = [
        Contender("genkern, two workers, result left on them", on_workers),
        Contender("genkern, two threads", partial(JS, X), target=1 / 1.4),
    ]
    return Job(
        contenders,
        error=error,
        threads=(2,),
        close=stack.close,
        work=Work(logarithms=size / 2 * X.size, dtype="float32"),
    )


JOBS: dict[str, Callable[[], Job]] = {
    "operator product, 50,000 rows, float32": operator,
    "Dask, 20,000 rows, float32": on_dask,
}
