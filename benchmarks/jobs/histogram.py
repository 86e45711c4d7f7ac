"""The jobs on histograms."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import linear_kernel, pairwise_kernels

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work, shared_bins
from benchmarks.datasets import documents
from benchmarks.harness import Contender, Job, on_one_thread


def dirichlet(n_x: int, n_y: int, bins: int, dtype: Any = np.float64) -> tuple[Any, Any]:
    rows = np.random.default_rng(0).dirichlet(np.ones(bins), n_x + n_y).astype(dtype)
    return rows[:n_x], rows[n_x:]


def nearly_equal() -> tuple[Any, Any]:
    """One histogram, each bin moved by about a millionth of itself. Rows sum to exactly 1."""
    rng = np.random.default_rng(0)
    rows = rng.dirichlet(np.ones(512)) * (1 + 1e-6 * rng.standard_normal((2000, 512)))
    rows = np.round(rows / rows.sum(axis=1, keepdims=True) * 2**52) / 2**52
    rows[:, 0] += 1 - rows.sum(axis=1)
    return rows[:1000], rows[1000:]


def _entries(formula: Callable[[Any, Any], Any], X: Any, Y: Any) -> Callable[[int, int], Any]:
    return lambda i, j: formula(exact.histogram(X, i), exact.histogram(Y, j))


def dense_work(X: Any, Y: Any, *, divisions: float = 1, flops: float = 0) -> Work:
    """From the counts for one bin of one pair."""
    terms, result = len(X) * Y.size, len(X) * len(Y) * X.itemsize
    return Work(flops * terms, divisions * terms, X.nbytes + Y.nbytes, result, X.dtype.name)


def _sparse_work(X: Any) -> Work:
    return Work(divisions=shared_bins(X), written=8 * X.shape[0] ** 2)


def _fastjsd(X: Any, Y: Any, target: float | None) -> Contender:
    def run() -> Any:
        return import_module("fastjsd").jsd_matrix(X, Y, base=np.e, squared=True, threads=2)

    return Contender("fastjsd", run, needs=("fastjsd", "numba"), target=target)


def dense_jensen_shannon(X: Any, Y: Any, **targets: float) -> Job:
    def faiss() -> Any:
        module = import_module("faiss")
        return module.pairwise_distances(X, Y, module.METRIC_JensenShannon)

    def numkong() -> Any:
        return import_module("numkong").cdist(X, Y, metric="jensenshannon", threads=2)

    own_peer = (
        Contender("faiss", faiss, needs=("faiss",), target=targets.get("faiss"))
        if X.dtype == np.float32
        else Contender(
            "SciPy cdist",
            partial(cdist, X, Y, "jensenshannon"),
            convert=np.square,
            target=targets.get("scipy"),
        )
    )
    contenders = [
        Contender("genkern", partial(gk.divergence.JensenShannon(), X, Y)),
        own_peer,
        _fastjsd(X, Y, targets.get("fastjsd")),
        Contender("NumKong", numkong, needs=("numkong",), convert=np.square),
    ]
    if targets:
        contenders.append(on_one_thread(contenders[0]))
    return Job(contenders, _entries(exact.jensen_shannon, X, Y), work=dense_work(X, Y))


def nearly_equal_rows(function: Any, formula: Callable[[Any, Any], Any]) -> Job:
    X, Y = nearly_equal()
    usual = partial(function, *dirichlet(1000, 1000, 512))
    contenders = [
        Contender("genkern", partial(function, X, Y)),
        Contender("genkern, ordinary rows", usual, target=0.25, comparable=False),
    ]
    if isinstance(function, gk.divergence.JensenShannon):
        contenders += dense_jensen_shannon(X, Y).contenders[1:]
        work = dense_work(X, Y)
    else:
        work = dense_work(X, Y, divisions=0, flops=3)
    return Job(contenders, _entries(formula, X, Y), work=work)


def chi_squared() -> Job:
    X, Y = dirichlet(1000, 1000, 512)
    peer = partial(pairwise_kernels, X, Y, metric="chi2", gamma=1.0, n_jobs=2)
    contenders = [
        Contender("genkern", partial(gk.ChiSquaredKernel(), X, Y)),
        Contender("scikit-learn, n_jobs=2", peer, target=6),
    ]
    return Job(
        [*contenders, on_one_thread(contenders[0])],
        _entries(lambda p, q: np.exp(-exact.chi_squared(p, q)), X, Y),
        work=dense_work(X, Y, divisions=0.5),
    )


def geodesic() -> Job:
    X, Y = dirichlet(1000, 1000, 512)

    def numpy() -> Any:
        values = np.sqrt(X) @ np.sqrt(Y).T
        np.arccos(np.minimum(values, 1, out=values), out=values)
        return np.exp(np.negative(values, out=values), out=values)

    contenders = [
        Contender("genkern", partial(gk.GeodesicKernel(), X, Y)),
        Contender("NumPy", numpy, target=1),
    ]
    return Job(
        contenders,
        _entries(lambda p, q: np.exp(-exact.angle(p, q)), X, Y),
        work=dense_work(X, Y, divisions=0, flops=2),
    )


def _counts(corpus: str) -> Any:
    return CountVectorizer(dtype=np.float64).fit_transform(documents(corpus, "train")[0])


def newsgroups() -> Job:
    X = _counts("20newsgroups")
    threaded = partial(pairwise_kernels, X, metric="linear", n_jobs=2)
    contenders = [
        Contender("genkern", partial(gk.JensenShannonKernel(), X)),
        Contender("linear_kernel", partial(linear_kernel, X), target=3, comparable=False),
        Contender("linear_kernel, n_jobs=2", threaded, comparable=False),
    ]
    return Job(
        contenders,
        _entries(lambda p, q: np.exp(-exact.jensen_shannon(p, q)), X, X),
        work=_sparse_work(X),
    )


def reuters() -> Job:
    X = _counts("r8")
    ours = Contender("genkern", partial(gk.divergence.JensenShannon(), X))
    return Job(
        [ours, _fastjsd(X.toarray(), None, 15)],
        _entries(exact.jensen_shannon, X, X),
        work=_sparse_work(X),
    )


def small_calls() -> Job:
    X, Y = dirichlet(10, 10, 64)

    def repeated(call: Callable[[], Any]) -> Callable[[], Any]:
        return lambda: [call() for _ in range(1000)][-1]

    ours = repeated(partial(gk.divergence.JensenShannon(), X, Y))
    contenders = [
        Contender("genkern", ours, time_target=0.1),
        Contender(
            "SciPy cdist", repeated(partial(cdist, X, Y, "jensenshannon")), convert=np.square
        ),
    ]
    return Job(
        contenders, _entries(exact.jensen_shannon, X, Y), work=dense_work(X, Y, divisions=1000)
    )


JOBS: dict[str, Callable[[], Job]] = {
    "JS, float64": lambda: dense_jensen_shannon(*dirichlet(1000, 1000, 512), scipy=35, fastjsd=5),
    "JS, float32": lambda: dense_jensen_shannon(*dirichlet(1000, 1000, 512, np.float32), faiss=60),
    "chi-squared kernel": chi_squared,
    "geodesic kernel": geodesic,
    "JS kernel, 20 Newsgroups": newsgroups,
    "JS, R8": reuters,
    "JS, 16 bins": lambda: dense_jensen_shannon(*dirichlet(1000, 1000, 16)),
    "JS, 1 x 100,000": lambda: dense_jensen_shannon(*dirichlet(1, 100_000, 512)),
    "JS, 1,000 calls of 10 x 10, 64 bins": small_calls,
    "JS, nearly equal rows": lambda: nearly_equal_rows(
        gk.divergence.JensenShannon(), exact.jensen_shannon
    ),
    "Fisher-Rao, nearly equal rows": lambda: nearly_equal_rows(
        gk.divergence.FisherRao(), lambda p, q: 2 * exact.angle(p, q)
    ),
}
