"""Means of a kernel between sets."""

import genkern as gk
from conformance.case import BOTH, Case, grid
from conformance.cases.sequence import to_float32


def clouds(rng, n):
    return [rng.integers(-12, 12, (1 + i % 4, 2)) / 8 for i in range(n)]


def weighted_clouds(rng, n):
    return [gk.PointSet(points, rng.integers(1, 4, len(points))) for points in clouds(rng, n)]


GAUSSIAN = gk.GaussianKernel(1.5)
CASES = [
    *(
        Case(f, clouds, narrow=to_float32)
        for f in grid(gk.MeanEmbeddingKernel, base=[GAUSSIAN], normalize=BOTH)
    ),
    Case(gk.MeanEmbeddingKernel(gk.LaplaceKernel()), weighted_clouds),
]
