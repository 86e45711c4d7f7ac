"""Kernels between Gaussians and between clouds of points."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job, sampled_triangle


def _pivots(matrix: Any) -> Any:
    """By elimination in extended precision."""
    matrix = np.array(matrix, np.longdouble)
    for k in range(len(matrix) - 1):
        matrix[k + 1 :, k + 1 :] -= np.outer(matrix[k + 1 :, k], matrix[k, k + 1 :] / matrix[k, k])
    return matrix.diagonal()


def bhattacharyya() -> Job:
    rng = np.random.default_rng(0)
    means, factors = rng.standard_normal((2000, 12)), rng.standard_normal((2000, 12, 24))
    covariances = factors @ factors.transpose(0, 2, 1) / 24
    models = list(map(gk.models.Gaussian.from_parameters, means, covariances))

    def bordered(i: int, others: Any) -> Any:
        """The last pivot gives the quadratic form, which spares the peer a solve."""
        matrix = np.full((len(means[others]), 13, 13), 1e3)
        matrix[:, :12, :12] = (covariances[i] + covariances[others]) / 2
        matrix[:, 12, :12] = matrix[:, :12, 12] = means[i] - means[others]
        return matrix

    def numpy() -> Any:
        own = np.linalg.slogdet(covariances)[1] / 4

        def row(i: int) -> Any:
            roots = np.linalg.cholesky(bordered(i, slice(i, None)))
            form = np.square(roots[:, 12, :12]).sum(axis=1)
            return np.exp(
                own[i]
                + own[i:]
                - np.log(np.diagonal(roots, 0, 1, 2)[:, :12]).sum(axis=1)
                - form / 8
            )

        return sampled_triangle(row, len(means))

    def reference(i: int, j: int) -> Any:
        pivots = _pivots(bordered(i, [j])[0])
        own = (_pivots(covariances[i]).prod() * _pivots(covariances[j]).prod()) ** 0.25
        return own / np.sqrt(pivots[:12].prod()) * np.exp((pivots[12] - 1e3) / 8)

    contenders = [
        Contender("genkern", partial(gk.DistributionProductKernel(), models), gain_target=1.8),
        Contender("NumPy, batched Cholesky, 1/10 of the rows", numpy, scale=10, target=5),
    ]
    # Each of the 13 pivots takes a root, a reciprocal and a logarithm.
    work = Work(flops=2_001_000 * 13**3 / 3, divisions=2_001_000 * 13 * 3)
    return Job(contenders, reference, work=work)


def generalized_variance() -> Job:
    clouds = np.random.default_rng(0).random((1000, 40, 2))
    kernel = gk.InverseGeneralizedVarianceKernel(0.01, 1, gk.GaussianKernel(0.1), normalize=False)

    def scaled_gram(a: Any, b: Any) -> Any:
        squared = sum((a[..., :, None, k] - b[..., None, :, k]) ** 2 for k in (0, 1))
        return np.exp(-50 * squared) / 0.8

    def numpy() -> Any:
        own = np.eye(40) + scaled_gram(clouds, clouds)

        def batch(i: int, others: slice) -> Any:
            """The lower triangle only, with a border that does the centring."""
            matrix = np.zeros((len(own[others]), 81, 81))
            matrix[:, :40, :40], matrix[:, 40:80, 40:80] = own[i], own[others]
            matrix[:, 40:80, :40] = scaled_gram(clouds[others], clouds[i])
            matrix[:, 80, :80], matrix[:, 80, 80] = 80**-0.5, 2
            roots = np.linalg.cholesky(matrix)
            determinant = np.square(np.diagonal(roots, 0, 1, 2)[:, :80]).prod(axis=1)
            return 1 / (determinant * np.square(roots[:, 80, :80]).sum(axis=1))

        def row(i: int) -> Any:
            return np.concatenate([batch(i, slice(j, j + 32)) for j in range(i, len(clouds), 32)])

        return sampled_triangle(row, len(clouds))

    def reference(i: int, j: int) -> Any:
        points, centre = (
            np.vstack([clouds[i], clouds[j]]).astype(np.longdouble),
            np.eye(80) - np.longdouble(1) / 80,
        )
        return 1 / _pivots(np.eye(80) + centre @ scaled_gram(points, points) @ centre).prod()

    contenders = [
        Contender("genkern", partial(kernel, clouds), gain_target=1.8),
        Contender("NumPy, batched Cholesky, 1/10 of the rows", numpy, scale=10, target=3),
    ]
    work = Work(flops=500_500 * 81**3 / 3)
    return Job(contenders, reference, work=work)


def mean_embedding(size: int = 1000, points: int = 100, d: int = 16, sigma: float = 4.0) -> Job:
    X = np.random.default_rng(0).standard_normal((size, points, d))
    scaled = X.reshape(-1, d) / sigma
    # With the norms as two more columns, one product gives the exponents.
    norms, ones = -0.5 * (scaled**2).sum(axis=1), np.ones(len(scaled))
    left, right = np.c_[scaled, norms, ones], np.c_[scaled, ones, norms]

    def row(i: int) -> Any:
        """In blocks of ten sets, which stay in cache."""
        own, mean, means = left[i * points : (i + 1) * points], np.full(points, points**-2.0), []
        for start in range(i * points, len(right), 10 * points):
            block = right[start : start + 10 * points] @ own.T
            means.append((np.exp(block, out=block) @ mean).reshape(-1, points).sum(axis=1))
        return np.concatenate(means)

    def reference(i: int, j: int) -> Any:
        gaps = X[i, :, None].astype(np.longdouble) - X[j]
        return np.exp(-(gaps**2).sum(axis=2) / (2 * sigma**2)).mean()

    kernel = gk.MeanEmbeddingKernel(gk.GaussianKernel(sigma))
    contenders = [
        Contender("genkern", partial(kernel, X), memory_target=2e8),
        Contender(
            "NumPy, blocked, 1/10 of the rows",
            partial(sampled_triangle, row, size),
            target=3,
            scale=10,
        ),
    ]
    return Job(contenders, reference, work=Work(flops=(size * points) ** 2 * (d + 14)))


JOBS: dict[str, Callable[[], Job]] = {
    "Bhattacharyya, 2,000 Gaussians": bhattacharyya,
    "kernelised IGV, 1,000 clouds": generalized_variance,
    "mean embedding, 1,000 sets": mean_embedding,
}
