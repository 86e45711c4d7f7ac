"""The self-tuning estimators, with their defaults."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC, LinearSVC

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.datasets import documents
from benchmarks.harness import Contender, Job
from benchmarks.jobs.streaming import histograms

KERNEL = gk.JensenShannonKernel()


def _tf_idf(corpus: str, size: int | None = None) -> tuple[Any, Any, Any, Any]:
    warnings.simplefilter("ignore", gk.EmptyRowWarning)
    (train, y), (test, truth) = documents(corpus, "train"), documents(corpus, "test")
    words = TfidfVectorizer()
    return words.fit_transform(train[:size]), y[:size], words.transform(test), truth


def texts(corpus: str, lead: float) -> Job:
    X, y, new, truth = _tf_idf(corpus)
    contenders = [
        Contender("genkern", partial(gk.KernelClassifier(KERNEL).fit, X, y)),
        Contender("LinearSVC", partial(LinearSVC(random_state=0).fit, X, y), lead_target=lead),
    ]
    work = Work(flops=2 * len(y) ** 3 / 3)
    return Job(contenders, accuracy=lambda model: model.score(new, truth), threads=(2,), work=work)


def tuning() -> Job:
    X, y, new, truth = _tf_idf("r8", 3000)
    contenders = [
        Contender("genkern", partial(gk.KernelClassifier(KERNEL).fit, X, y)),
        Contender(
            "one untuned SVC on the same kernel",
            partial(SVC(kernel=KERNEL).fit, X, y),
            target=1 / 20,
        ),
    ]
    work = Work(flops=2 * len(y) ** 3 / 3)
    return Job(contenders, accuracy=lambda model: model.score(new, truth), threads=(2,), work=work)


def queries() -> Job:
    X, y, new, _ = _tf_idf("webkb")
    rows = [new[[k]] for k in range(1000)]

    def one_by_one(model: Any) -> Any:
        return [model.predict(row) for row in rows]

    contenders = [
        Contender(
            "genkern", partial(one_by_one, gk.KernelClassifier(KERNEL).fit(X, y)), time_target=1
        ),
        Contender("LinearSVC", partial(one_by_one, LinearSVC().fit(X, y))),
    ]
    return Job(contenders, threads=(2,), work=Work(read=8 * 4 * 1000 * len(y)))


def _regression(size: int) -> tuple[Any, Any, Any, Any]:
    """A smooth function with noise, and 2,000 more rows to test on."""
    X = histograms(size + 2000, 64)
    signal = np.sin(20 * X[:, :16].sum(axis=1, dtype=float)) + 4 * X[:, 16:32].sum(axis=1)
    y = signal + 0.2 * np.random.default_rng(1).standard_normal(len(X))
    return X[:size], y[:size], X[size:], y[size:]


def _coverage(new: Any, truth: Any) -> Callable[[Any], dict[str, bool]]:
    def aims(model: Any) -> dict[str, bool]:
        mean, std = model.predict(new, return_std=True)
        covered = np.mean(np.abs(truth - mean) < 1.645 * std)
        return {f"90% intervals cover 85 to 95% ({covered:.1%})": bool(0.85 <= covered <= 0.95)}

    return aims


def exact(size: int = 50_000) -> Job:
    X, y, new, truth = _regression(size)
    model = gk.KernelRegressor(KERNEL, alpha=0.01)

    def residual(fitted: Any) -> float:
        """Found again, on every fiftieth row."""
        rest = y[::50] - fitted.predict(X[::50]) - 0.01 * fitted.dual_coef_[::50]
        return float(np.sqrt(np.mean(rest**2)) / y.std())

    def aims(fitted: Any) -> dict[str, bool]:
        reached = fitted.n_iter_ <= 50 and fitted.residual_ <= 1e-3
        return {f"1e-3 in 50 products ({fitted.n_iter_})": reached} | _coverage(new, truth)(fitted)

    ours = Contender("genkern", partial(model.fit, X, y), memory_target=2e9, aims=aims)
    work = Work(logarithms=size / 2 * X.size, dtype="float32")
    return Job([ours], error=residual, threads=(2,), work=work)


def approximate(size: int = 1_000_000) -> Job:
    X, y, new, truth = _regression(size)
    warnings.filterwarnings("ignore", "the answer is approximate")
    fit = partial(gk.KernelRegressor(KERNEL).fit, X, y)
    ours = Contender("genkern", fit, memory_target=1e9, time_target=120, aims=_coverage(new, truth))
    work = Work(flops=size * 1000**2)
    return Job([ours], accuracy=lambda model: model.score(new, truth), threads=(2,), work=work)


JOBS: dict[str, Callable[[], Job]] = {
    "classifier, WebKB": partial(texts, "webkb", -0.01),
    "classifier, R8": partial(texts, "r8", 0.005),
    "classifier, 20 Newsgroups": partial(texts, "20newsgroups", 0.005),
    "classifier, 3,000 documents": tuning,
    "classifier, 1,000 single queries": queries,
    "regressor, 50,000 rows, ridge 0.01": exact,
    "regressor, 1,000,000 rows": approximate,
}
