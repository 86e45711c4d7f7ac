"""Nested histograms, beside flat ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

import genkern as gk
from benchmarks import exact
from benchmarks.ceilings import Work, shared_bins
from benchmarks.harness import Contender, Job
from benchmarks.image_data import cifar

QUADTREE = np.arange(16).reshape(4, 4).tolist()


def multiresolution(X: Any) -> Job:
    """Against one flat histogram that holds the bins of all 21 nodes."""
    leaves = (X if isinstance(X, np.ndarray) else X.toarray()).reshape(X.shape[0], 4, 4, -1)
    levels = [leaves, leaves.sum(axis=2), leaves.sum(axis=(1, 2))]
    flat: Any = np.hstack([level.reshape(len(leaves), -1) for level in levels])
    flat = flat if isinstance(X, np.ndarray) else sparse.csr_array(flat)

    def node(p: Any, q: Any) -> Any:
        own = np.exp(-exact.jensen_shannon(*(m.reshape(-1, m.shape[-1]).sum(0) for m in (p, q))))
        return own if p.ndim == 1 else (own + np.prod(list(map(node, p, q)))) / 2

    def reference(i: int, j: int) -> Any:
        return node(*(exact.histogram(X, k).reshape(4, 4, -1) for k in (i, j)))

    ours = gk.MultiresolutionKernel(gk.JensenShannonKernel(), QUADTREE, 0.5)
    name, yardstick = f"genkern, flat JS on {flat.shape[1]:,} bins", gk.divergence.JensenShannon()
    contenders = [
        Contender("genkern", partial(ours, X)),
        Contender(name, partial(yardstick, flat), target=1 / 1.5, comparable=False),
    ]
    return Job(contenders, reference, work=Work(logarithms=shared_bins(flat)))


JOBS: dict[str, Callable[[], Job]] = {
    "multiresolution, CIFAR": lambda: multiresolution(
        gk.ImageHistograms().transform(cifar("train")[0])
    ),
    "multiresolution, dense": lambda: multiresolution(
        np.random.default_rng(0).dirichlet(np.ones(16 * 64), 1000)
    ),
}
