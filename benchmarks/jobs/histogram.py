"""The jobs on histograms."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import chi2_kernel, linear_kernel, pairwise_kernels

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work, shared_bins
from benchmarks.datasets import documents
from benchmarks.harness import Contender, Job, by_rows
from genkern._runtime.config import thread_count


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


def entries(formula: Callable[[Any, Any], Any], X: Any, Y: Any) -> Callable[[int, int], Any]:
    return lambda i, j: formula(exact.histogram(X, i), exact.histogram(Y, j))


def dense_work(X: Any, Y: Any, **each: float) -> Work:
    """From the counts for one bin of one pair."""
    counts: dict[str, Any] = {name: count * len(X) * Y.size for name, count in each.items()}
    result = len(X) * len(Y) * X.itemsize
    return Work(**counts, read=X.nbytes + Y.nbytes, written=result, dtype=X.dtype.name)


def _sparse_work(X: Any) -> Work:
    return Work(logarithms=shared_bins(X), written=8 * X.shape[0] ** 2)


def _fastjsd(X: Any, Y: Any) -> Any:
    options = {"base": np.e, "squared": True, "threads": thread_count()}
    return import_module("fastjsd").jsd_matrix(X, Y, **options)


def dense_jensen_shannon(X: Any, Y: Any, **targets: float) -> Job:
    """Each peer gets a share of a large matrix that takes it about a second."""

    def faiss(rows: Any, others: Any) -> Any:
        module = import_module("faiss")
        module.omp_set_num_threads(thread_count())
        return module.pairwise_distances(rows, others, module.METRIC_JensenShannon)

    def numkong(rows: Any, others: Any) -> Any:
        options = {"metric": "jensenshannon", "threads": thread_count()}
        return import_module("numkong").cdist(rows, others, **options)

    def scipy(rows: Any, others: Any) -> Any:
        if len(rows) == 1:
            return by_rows(cdist, others, rows, "jensenshannon").T
        return by_rows(cdist, rows, others, "jensenshannon")

    def peer(name: str, function: Any, share: int, **options: Any) -> Contender:
        share = share if len(X) * Y.size > 1e8 else 1
        run = partial(function, X[: len(X) // share], Y)
        label = name + f", 1/{share} of the rows" * (share > 1)
        target, needs = targets.get(name.lower()), (name.lower(),)
        return Contender(label, run, needs, target=target, scale=share, **options)

    psi = gk.divergence.JensenShannon()
    contenders = [
        Contender("genkern", partial(psi, X, Y), gain_target=1.8 if targets else None),
        peer("faiss", faiss, 20)
        if X.dtype == np.float32
        else peer("SciPy", scipy, 20, convert=np.square),
        peer("fastjsd", _fastjsd, 10, warm_up=partial(_fastjsd, X[:2], Y[:2])),
        peer("NumKong", numkong, 10, convert=np.square),
    ]
    return Job(contenders, entries(exact.jensen_shannon, X, Y), work=dense_work(X, Y, logarithms=1))


def empty_bins(share: float, dtype: Any) -> Job:
    psi, full = gk.divergence.JensenShannon(), dirichlet(1000, 1000, 512, dtype)
    X, Y = full * (np.random.default_rng(1).random((2, 1000, 512)) >= share)
    contenders = [
        Contender("genkern", partial(psi, X, Y)),
        Contender("genkern, no zeros", partial(psi, *full), target=0.9, comparable=False),
    ]
    work = dense_work(X, Y, logarithms=(1 - share) ** 2)
    return Job(contenders, entries(exact.jensen_shannon, X, Y), work=work)


def nearly_equal_rows(function: Any, formula: Callable[[Any, Any], Any]) -> Job:
    X, Y = nearly_equal()
    usual = partial(function, *dirichlet(1000, 1000, 512))
    contenders = [
        Contender("genkern", partial(function, X, Y)),
        Contender("genkern, ordinary rows", usual, target=0.25, comparable=False),
    ]
    if isinstance(function, gk.divergence.JensenShannon):
        contenders += dense_jensen_shannon(X, Y).contenders[1:]
        work = dense_work(X, Y, divisions=1)
    else:
        work = dense_work(X, Y, flops=3)
    return Job(contenders, entries(formula, X, Y), work=work)


def chi_squared() -> Job:
    X, Y = dirichlet(1000, 1000, 512)
    peer = partial(by_rows, chi2_kernel, X[:200], Y)
    contenders = [
        Contender("genkern", partial(gk.ChiSquaredKernel(), X, Y), gain_target=1.8),
        Contender("scikit-learn, 1/5 of the rows", peer, target=6, scale=5),
    ]
    reference = entries(lambda p, q: np.exp(-exact.chi_squared(p, q)), X, Y)
    return Job(contenders, reference, work=dense_work(X, Y, flops=12))


def _counts(corpus: str) -> Any:
    return CountVectorizer(dtype=np.float64).fit_transform(documents(corpus, "train")[0])


def newsgroups() -> Job:
    X = _counts("20newsgroups")

    def linear() -> Any:
        return pairwise_kernels(X, metric="linear", n_jobs=thread_count())

    contenders = [
        Contender("genkern", partial(gk.JensenShannonKernel(), X)),
        Contender("linear_kernel", partial(linear_kernel, X), target=3, comparable=False),
        Contender("linear_kernel, with n_jobs", linear, comparable=False),
    ]
    reference = entries(lambda p, q: np.exp(-exact.jensen_shannon(p, q)), X, X)
    return Job(contenders, reference, threads=(2, 1), work=_sparse_work(X))


def reuters() -> Job:
    X = _counts("r8")
    dense = X.toarray()
    contenders = [
        Contender("genkern", partial(gk.divergence.JensenShannon(), X)),
        Contender(
            "fastjsd",
            partial(_fastjsd, dense, None),
            ("fastjsd",),
            target=15,
            warm_up=partial(_fastjsd, dense[:9], None),
        ),
    ]
    return Job(contenders, entries(exact.jensen_shannon, X, X), work=_sparse_work(X))


def small_calls() -> Job:
    X, Y = dirichlet(10, 10, 64)

    def repeated(call: Callable[[], Any]) -> Callable[[], Any]:
        return lambda: [call() for _ in range(1000)][-1]

    ours = repeated(partial(gk.divergence.JensenShannon(), X, Y))
    contenders = [
        Contender("genkern", ours, time_target=0.1),
        Contender("SciPy", repeated(partial(cdist, X, Y, "jensenshannon")), convert=np.square),
    ]
    return Job(
        contenders, entries(exact.jensen_shannon, X, Y), work=dense_work(X, Y, logarithms=1000)
    )


JOBS: dict[str, Callable[[], Job]] = {
    "JS, float64": lambda: dense_jensen_shannon(
        *dirichlet(1000, 1000, 512), scipy=35, fastjsd=5, numkong=8
    ),
    "JS, float32": lambda: dense_jensen_shannon(
        *dirichlet(1000, 1000, 512, np.float32), faiss=60, numkong=4.5
    ),
    "JS, float64, 30% zeros": partial(empty_bins, 0.3, np.float64),
    "JS, float64, 50% zeros": partial(empty_bins, 0.5, np.float64),
    "JS, float32, 40% zeros": partial(empty_bins, 0.4, np.float32),
    "chi-squared kernel": chi_squared,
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
