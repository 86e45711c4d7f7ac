"""Explicit features of many rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.datasets import documents
from benchmarks.harness import Contender, Job
from benchmarks.jobs.streaming import divergences, histograms


def nystroem(size: int = 1_000_000) -> Job:
    X = histograms(size, 64)
    model = gk.Nystroem(gk.JensenShannonKernel(), 500, random_state=0)
    expected = np.exp(-np.array([divergences(x, X[:200]) for x in X[:200]]))

    def error(Z: Any) -> float:
        """Of the approximation itself, in the Frobenius norm."""
        return float(np.linalg.norm(Z[:200] @ Z[:200].T - expected) / np.linalg.norm(expected))

    allowed = 1.3 * (X.nbytes + 4 * 500 * size) - X.nbytes
    contenders = [
        Contender("genkern", partial(model.fit_transform, X), memory_target=allowed),
        Contender(
            "genkern, 1/10 of the rows",
            partial(model.fit_transform, X[: size // 10]),
            target=1,
            scale=10,
        ),
    ]
    work = Work(2 * size * 500**2, written=4 * 500 * size, dtype="float32", logarithms=500 * X.size)
    return Job(contenders, error=error, threads=(2,), work=work)


def newsgroups(every: int = 1) -> Job:
    (train, labels), (test, truth) = (
        [part[::every] for part in documents("20newsgroups", split)] for split in ("train", "test")
    )
    words = CountVectorizer(dtype=np.float64)
    X, new = words.fit_transform(train), words.transform(test)

    def predictions(*steps: Any) -> Callable[[], Any]:
        return lambda: make_pipeline(*steps).fit(X, labels).predict(new)

    mapped = predictions(gk.AdditiveFeatureMap("js", 1), LinearSVC(C=10, tol=0.1, random_state=0))
    # One against the rest, as in LinearSVC; SVC's own one against one is less accurate here.
    machine = OneVsRestClassifier(SVC(kernel="precomputed", C=10))
    exact = predictions(gk.GramTransformer(gk.AdditiveKernel()), machine)
    contenders = [
        Contender("genkern, map of order 1 and LinearSVC", mapped),
        Contender("genkern, exact kernel and one-against-rest SVC", exact, lead_target=0.01),
    ]
    # Each class reads the three features of every count, with their indices, at least once.
    return Job(
        contenders,
        accuracy=lambda found: float(np.mean(found == np.array(truth))),
        threads=(2,),
        work=Work(read=len(set(labels)) * 3 * 12 * X.nnz),
    )


JOBS: dict[str, Callable[[], Job]] = {
    "Nystroem, 1,000,000 rows": nystroem,
    "JS map, 20 Newsgroups": newsgroups,
}
