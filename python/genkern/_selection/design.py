"""The design of an association test: what is adjusted for, tested, and free to be swapped."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.special import gammaln

from genkern._input.metadata import Variable
from genkern._runtime.callers import warn
from genkern._runtime.memory import require_memory
from genkern._selection.ridge_path import by_size
from genkern._spectral.eigen import Matrix

_FEW_PERMUTATIONS = 100


def joint_codes(variables: Sequence[Variable], size: int) -> NDArray[np.intp]:
    """Equal for the samples that agree in all the variables."""
    rows = np.column_stack([np.zeros(size), *(variable.values for variable in variables)])
    return np.unique(rows, axis=0, return_inverse=True)[1].reshape(-1)


def basis_beyond(known: Matrix, columns: Matrix) -> Matrix:
    """Orthonormal rows for what `columns` add to the orthonormal rows `known`."""
    if columns.size == 0:
        return known[:0]
    rows = columns.T / np.maximum(np.linalg.norm(columns, axis=0), 1e-300)[:, None]
    for _ in range(2):  # once more takes out the rounding of the first
        rows = rows - rows @ known.T @ known
    _, sizes, directions = linalg.svd(rows, full_matrices=False)
    return np.asarray(directions[sizes > 1e-9])


class Design:
    """Each basis has orthonormal rows, with an entry for each sample."""

    def __init__(self, covariates: list[Variable], strata: list[Variable], size: int) -> None:
        self.size, self.covariates = size, covariates
        self.strata = joint_codes(strata, size)
        width = sum(max(1, variable.n_classes) for variable in covariates)
        require_memory(40 * size * width, "the covariates", "use fewer classes, or strata")
        constant = np.full((1, size), size**-0.5)
        stays = [self._is_fixed([variable]) for variable in covariates]
        fixed, moving = (
            [variable for variable, one in zip(covariates, stays, strict=True) if one == wanted]
            for wanted in (True, False)
        )
        still = np.vstack([constant, basis_beyond(constant, self.columns_of(fixed))])
        self.moving = basis_beyond(still, self.columns_of(moving))
        """The part of `adjusted` that a permutation within the strata changes."""
        self.adjusted = np.vstack([still, self.moving])
        self.freedom = size - len(self.adjusted)
        self.dilution = 1 + len(self.moving) / max(1, self.freedom)
        """The factor by which a permutation spreads the residuals over more directions."""

    def columns_of(self, variables: Sequence[Variable]) -> Matrix:
        return np.hstack([np.empty((self.size, 0)), *(one.columns() for one in variables)])

    def residuals(self, rows: Matrix) -> Matrix:
        """In place."""
        for part in np.array_split(rows, 1 + rows.size // 2**20):  # keeps the temporary small
            part -= part @ self.adjusted.T @ self.adjusted
        return rows

    def tested(self, outcome: list[Variable]) -> Matrix:
        """The basis of what the outcome adds to the covariates."""
        if not joint_codes(outcome, self.size).any():
            raise ValueError("y is the same for every sample, so there is nothing to test")
        basis = basis_beyond(self.adjusted, self.columns_of(outcome))
        if len(basis) == 0:
            raise ValueError(
                "the covariates already determine y, so nothing of it is left to test; leave out "
                "the covariate that repeats it"
            )
        if self._is_fixed(outcome):
            raise ValueError(
                "the strata already determine y: it is constant within each, so no permutation "
                "changes it; to compare whole subjects, pool each one's samples or keep one"
            )
        if len(basis) + len(self.adjusted) >= self.size:
            raise ValueError(
                f"y and the covariates have {len(basis) + len(self.adjusted)} columns for "
                f"{self.size} samples, which leaves no residual; use fewer, or more samples"
            )
        return basis

    def check_permutations(self, outcome: list[Variable] | None) -> None:
        """None stands for an outcome that tells all samples apart."""
        kinds = np.arange(self.size)
        if outcome is not None:
            kinds = joint_codes([Variable(self.strata), *outcome, *self.covariates], self.size)
        log_count = float(
            gammaln(np.bincount(self.strata) + 1).sum() - gammaln(np.bincount(kinds) + 1).sum()
        )
        if log_count < 0.5:
            raise ValueError("each stratum has one sample, so there is nothing to permute")
        if log_count < math.log(_FEW_PERMUTATIONS):
            count = round(math.exp(log_count))
            warn(
                f"the design has only {count} distinct permutations, so no p-value can be below "
                f"about {1 / count:.2g}, however strong the association; more samples are needed"
            )

    def orders(self, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
        """Permutations that keep each sample in its stratum."""
        orders = np.tile(np.arange(self.size), (count, 1))
        if not self.strata.any():
            return rng.permuted(orders, axis=1, out=orders)
        for members in by_size(self.strata):
            orders[:, members] = rng.permuted(orders[:, members], axis=2)
        return orders

    def _is_fixed(self, variables: list[Variable]) -> bool:
        joint = joint_codes([Variable(self.strata), *variables], self.size)
        return bool(joint.max() == self.strata.max())
