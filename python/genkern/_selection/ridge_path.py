"""Ridge regression at every penalty, with exact held-out residuals, from one decomposition."""

import copy

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from genkern._spectral.eigen import Matrix

Indices = NDArray[np.intp]
PENALTIES = np.geomspace(1e3, 1e-6, 19)
"""For a kernel of unit variance; from the strongest, which so wins a tie."""


def center(matrix: Matrix, weights: Matrix, lift: float) -> Matrix:
    """In place: centres the matrix, adds `lift`, and scales each side by the roots of the weights.

    Those roots are then an eigenvector, which the lift sets apart from the null space. It gives
    the weighted means of the columns, as they were.
    """
    means: Matrix = matrix @ weights / weights.sum()
    matrix -= means
    matrix -= (means - np.average(means, weights=weights) - lift)[:, None]
    if (weights != 1).any():
        matrix *= np.sqrt(weights)
        matrix *= np.sqrt(weights)[:, None]
    return means


class RidgePath:
    """It minimises the weighted squared errors plus alpha times the squared norm.

    `matrix` is overwritten.
    """

    def __init__(self, matrix: Matrix, weights: Matrix, *, intercept: bool = True) -> None:
        self.weights, self.roots, self.intercept = weights, np.sqrt(weights)[:, None], intercept
        if intercept:
            self.means = center(matrix, weights, 0)
            lift = 2 * float(linalg.norm(matrix)) or 1
            matrix += lift / weights.sum() * self.roots * self.roots.T
        else:
            matrix *= self.roots * self.roots.T
        values, vectors = linalg.eigh(matrix.T, overwrite_a=True, driver="evd", check_finite=False)
        size = len(values) - intercept
        self.rounding = 10 * float(np.finfo(np.float64).eps * np.abs(values).max())
        self.least = float(values[0]) if size else 0.0
        self.values: Matrix = values[:size]
        self.vectors: Matrix = vectors[:, :size]
        self.signs = np.ones(size)

    def repaired(self, *, flip: bool) -> "RidgePath":
        """With each negative eigenvalue replaced by its magnitude if `flip`, and else by 0."""
        path = copy.copy(self)
        path.values = np.abs(self.values) if flip else np.maximum(self.values, 0)
        path.signs = np.where(self.values < -1e3 * self.rounding, -1.0 if flip else 0.0, 1.0)
        return path

    def inverses(self, alphas: Matrix) -> Matrix:
        """A row for each penalty, with NaN where the system is singular."""
        shifted = self.values + alphas[:, None]
        return np.asarray(1 / np.where(np.abs(shifted) <= self.rounding, np.nan, shifted))

    def _rotated(self, y: Matrix) -> Matrix:
        mean = np.average(y, axis=0, weights=self.weights) if self.intercept else 0
        return np.asarray(self.vectors.T @ (self.roots * (y - mean)))

    def solve(self, y: Matrix, alpha: float) -> tuple[Matrix, Matrix]:
        """The coefficients of the kernel's own values, and the intercepts."""
        gains = self.signs * self.inverses(np.array([alpha]))[0]
        dual = self.roots * (self.vectors @ (gains[:, None] * self._rotated(y)))
        if not self.intercept:
            return dual, np.zeros(y.shape[1])
        return dual, np.average(y, axis=0, weights=self.weights) - self.means @ dual

    def held_out(
        self, y: Matrix, alphas: Matrix, groups: Indices | None = None
    ) -> tuple[Matrix, Matrix]:
        """For each penalty and sample, the residuals when its group, or it alone, is left out, and
        the variance that a Gaussian process with noise alpha / weight would give them.
        """
        inverses, rotated = self.inverses(alphas), self._rotated(y)
        scaled = (inverses.T[:, :, None] * rotated[:, None]).reshape(len(rotated), -1)
        dual = (self.vectors @ scaled).reshape(len(y), len(alphas), -1).transpose(1, 0, 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            variances = 1 / (inverses @ (self.vectors**2).T)
        residuals = dual * variances[:, :, None]
        for members in by_size(groups):
            rows = self.vectors[members]
            for k, gains in enumerate(inverses):
                covariances = np.linalg.inv((rows * gains) @ rows.transpose(0, 2, 1))
                residuals[k, members] = covariances @ dual[k, members]
                variances[k, members] = covariances.diagonal(0, 1, 2)
        return residuals / self.roots, variances / self.weights


def by_size(groups: Indices | None) -> list[Indices]:
    """For each size above 1, a row of members for each group of that size."""
    if groups is None:
        return []
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes[sizes > 1])]
