"""Document curves, beside bags of words."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr
from sklearn.feature_extraction.text import CountVectorizer

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work, shared_bins
from benchmarks.datasets import documents
from benchmarks.harness import Contender, Job


def lowbow(n_points: int, n_documents: int | None = None) -> Job:
    """From lists of tokens, against a matrix of counts that is ready."""
    texts = documents("r8", "train")[0][:n_documents]
    vectorizer = CountVectorizer(dtype=np.float64)
    counts, tokens = vectorizer.fit_transform(texts), list(map(vectorizer.build_analyzer(), texts))
    sigma = 0.2

    def reference(i: int, j: int) -> Any:
        words, codes = np.unique(tokens[i] + tokens[j], return_inverse=True)
        parts = np.split(codes, [len(tokens[i])])

        def point(part: Any, location: float) -> Any:
            weights = np.diff(ndtr((np.linspace(0, 1, len(part) + 1) - location) / sigma))
            return np.bincount(part, weights, len(words)).astype(np.longdouble) / weights.sum()

        locations = (np.arange(n_points) + 0.5) / n_points
        angles = [exact.angle(*(point(part, at) for part in parts)) for at in locations]
        return np.exp(-2 * np.mean(angles))

    ours = gk.Exponential(gk.divergence.Lowbow(sigma=sigma, n_points=n_points))
    geodesic = partial(gk.GeodesicKernel(), counts)
    contenders = [
        Contender("genkern", partial(ours, tokens)),
        Contender(
            "genkern, one geodesic matrix", geodesic, target=1 / 1.5 / n_points, comparable=False
        ),
    ]
    # At each point: a product for each shared word, and two roots and a division for the angle.
    work = Work(
        2 * n_points * shared_bins(counts),
        3 * n_points * len(texts) ** 2 / 2,
        written=8 * len(texts) ** 2,
    )
    return Job(contenders, reference, work=work)


JOBS: dict[str, Callable[[], Job]] = {
    "lowbow, R8, 5 points": partial(lowbow, 5),
    "lowbow, R8, 20 points": partial(lowbow, 20),
}
