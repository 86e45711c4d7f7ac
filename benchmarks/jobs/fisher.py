"""Fisher vectors."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.mixture import GaussianMixture

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job, in_threads


def fisher_vectors() -> Job:
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((64, 64)) / 2
    X = list(centres[rng.integers(64, size=(200, 500))] + rng.standard_normal((200, 500, 64)))
    mixture = GaussianMixture(64, covariance_type="diag", random_state=0).fit(np.vstack(X[:20]))
    ours = gk.FisherVectors(mixture, "diagonal", per_length=True).fit(X)
    # scikit-image's variance block has the opposite sign.
    signs = np.repeat([1, -1], [64 + 64**2, 64**2])

    def peer() -> Any:
        fisher_vector = import_module("skimage.feature").fisher_vector
        return in_threads(lambda descriptors: signs * fisher_vector(descriptors, mixture), X)

    def reference(i: int, j: int) -> Any:
        weights, deviations = mixture.weights_, np.sqrt(mixture.covariances_.astype(np.longdouble))
        k, a = (j, 0) if j < 64 else divmod((j - 64) % 64**2, 64)
        u = (X[i][:, None] - mixture.means_) / deviations
        joint = weights * np.exp(-(u**2).sum(axis=2) / 2) / deviations.prod(axis=1)
        share, u = joint[:, k] / joint.sum(axis=1), u[:, k, a]
        term = (
            share - weights[k] if j < 64 else share * (u if signs[j] > 0 else (u**2 - 1) / 2**0.5)
        )
        return term.mean() / np.sqrt(weights[k])

    contenders = [
        Contender("genkern", partial(ours.transform, X)),
        Contender("scikit-image", peer, ("skimage",), target=4),
    ]
    # The points and their squares enter one matrix product for the densities and one for the sums.
    return Job(contenders, reference, work=Work(flops=8 * 200 * 500 * 64 * 64))


JOBS: dict[str, Callable[[], Job]] = {
    "Fisher vectors": fisher_vectors,
}
