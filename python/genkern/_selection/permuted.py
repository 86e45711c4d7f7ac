"""The statistics of an association test, observed and permuted (Freedman and Lane 1983)."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from genkern._input.metadata import Variable
from genkern._input.ragged import execution
from genkern._runtime.native import core
from genkern._selection.design import Design, joint_codes
from genkern._selection.streamed import Streamed
from genkern._spectral.eigen import Matrix

Orders = NDArray[np.intp]


class Statistic(Protocol):
    observed: float
    r2: float
    width: int
    """The vectors that one permutation takes."""

    def permuted(self, orders: Orders) -> Matrix: ...


class Centered:
    """The matrix G of centred inner products, as far as vectors that sum to 0 see it."""

    def __init__(self, matrix: Streamed, design: Design, name: str = "the function") -> None:
        self.matrix, self.design = matrix, design
        self.scale = -0.5 if matrix.apart else 1.0
        self.diagonal = matrix.diagonal - matrix.offset
        found = matrix.forms(design.adjusted)
        self.squares = found.squares + self.diagonal @ self.diagonal
        explained = self.scale * (found.values + design.adjusted**2 @ self.diagonal)
        self.constant = float(explained[0])
        self.trace = float(self.scale * self.diagonal.sum() - explained[0])
        self.residual_trace = self.trace - float(explained[1:].sum())
        largest = max(found.largest, np.abs(self.diagonal).max(), 1e-3 * abs(matrix.offset))
        self.rounding = 1e-13 * matrix.size * largest
        if not self.residual_trace > self.rounding:
            alike = "once the covariates are taken out" if self.trace > self.rounding else "at all"
            raise ValueError(
                f"{name} does not tell the samples apart {alike}, so there is nothing to "
                "test; a divergence must be 0 between equal samples, and a kernel largest there"
            )

    def forms(self, rows: Matrix) -> Matrix:
        on_diagonal = np.einsum("ij,ij,j->i", rows, rows, self.diagonal)
        return np.asarray(self.scale * (self.matrix.forms(rows).values + on_diagonal))

    def permuted_forms(self, basis: Matrix, orders: Orders, shift: float = 0) -> Matrix:
        """A row for each order, with the form of each permuted vector less the covariates.

        `shift` is taken off the diagonal of G.
        """
        rows = np.take(basis, orders, axis=1).reshape(-1, basis.shape[1])
        if len(self.design.adjusted) > 1:
            self.design.residuals(rows)
        shifts = shift * np.einsum("ij,ij->i", rows, rows) if shift else 0
        return (self.forms(rows) - shifts).reshape(len(basis), -1).T

    def within_classes(self, codes: NDArray[np.intp], orders: Orders) -> Matrix:
        """The sum of those forms over a basis of the classes, if there are no covariates."""
        weights = 1 / np.bincount(codes)
        found = self.matrix.forms(codes.astype(np.float64)[orders], weights.tolist()).values
        return np.asarray(
            self.scale * (found + weights[codes][orders] @ self.diagonal) - self.constant
        )

    def whole(self, copies: int, purpose: str, remedy: str) -> Matrix:
        return without(
            self.design.adjusted[:1], self.scale * self.matrix.whole(copies, purpose, remedy)
        )

    def residual_norm(self) -> float:
        """That of Frobenius, once the covariates are taken out of both sides."""
        products = self.matrix.times(self.design.adjusted)
        inner = products @ self.design.adjusted.T
        squares = self.squares - 2 * np.sum(products**2) + np.sum(inner**2)
        return abs(self.scale) * float(np.sqrt(max(squares, 0)))


def without(basis: Matrix, matrix: Matrix) -> Matrix:
    """In place: projects both sides of a symmetric matrix away from orthonormal rows."""
    matrix -= matrix @ basis.T @ basis
    matrix -= basis.T @ (basis @ matrix)
    return matrix


class PseudoF:
    """The variance that the outcome explains over the residual, each by its degrees of freedom."""

    def __init__(self, G: Centered, outcome: list[Variable], tested: Matrix) -> None:
        self._G, self._tested = G, tested
        self._basis = np.vstack([tested, G.design.moving])
        by_class = len(outcome) == 1 and outcome[0].n_classes > 2 and len(G.design.adjusted) == 1
        self._codes = joint_codes(outcome, G.design.size) if by_class else None
        self.width = 1 if by_class else len(self._basis)
        (explained,), (left,) = self._parts(np.arange(G.design.size)[None])
        self.observed, self.r2 = float(self._ratio(explained, left)), float(explained / G.trace)

    def permuted(self, orders: Orders) -> Matrix:
        explained, left = self._parts(orders)
        # What ties with the observed statistic must reach it, however it was rounded.
        return self._ratio(explained + self._G.rounding, left - self._G.rounding)

    def _parts(self, orders: Orders) -> tuple[Matrix, Matrix]:
        if self._codes is not None:
            explained = self._G.within_classes(self._codes, orders)
            return explained, self._G.residual_trace - explained
        forms = self._G.permuted_forms(self._basis, orders)
        return forms[:, : len(self._tested)].sum(axis=1), self._G.residual_trace - forms.sum(axis=1)

    def _ratio(self, explained: Matrix, left: Matrix) -> Matrix:
        count, design = len(self._tested), self._G.design
        freedom = design.size - len(design.adjusted) - count
        with np.errstate(divide="ignore"):
            return np.asarray(
                explained / count / (np.where(left > self._G.rounding, left, 0) / freedom)
            )


class Dependence:
    """HSIC: the inner product of G with the outcome's own matrix, both less the covariates.

    The two matrices lack the same directions, which raises their product, and a permutation would
    undo that. So their mean eigenvalues are set aside, and only the rest is permuted.
    """

    width = 1

    def __init__(self, G: Centered, theirs: Matrix) -> None:
        design = self._design = G.design
        ours = without(design.adjusted, G.whole(5, "the test", "use fewer samples"))
        self._norms = float(np.linalg.norm(ours) * np.linalg.norm(theirs))
        self.observed = float(np.vdot(ours, theirs))
        self.r2 = self.observed / self._norms
        self._aside = float(np.trace(ours) * np.trace(theirs)) / design.freedom
        even = without(design.adjusted, np.eye(design.size)) / design.freedom
        ours -= np.trace(ours) * even
        self._ours, self._theirs = ours, theirs - np.trace(theirs) * even

    def permuted(self, orders: Orders) -> Matrix:
        rest = np.array(core.permuted_products(self._ours, self._theirs, orders, execution()))
        return np.asarray(self._aside + rest * self._design.dilution + 1e-12 * self._norms)


class DependenceOnFeatures:
    """The same, for an outcome whose matrix is ``features.T @ features``."""

    def __init__(self, G: Centered, features: Matrix) -> None:
        self._norms = G.residual_norm() * float(np.linalg.norm(features @ features.T))
        self.observed = float(G.forms(features).sum())
        self.r2 = self.observed / self._norms
        mean = float(np.vdot(features, features)) / G.design.freedom
        self._G, self._aside = G, mean * G.residual_trace
        self._rows = np.vstack([features, np.sqrt(mean) * G.design.moving])
        self.width = len(self._rows)

    def permuted(self, orders: Orders) -> Matrix:
        G = self._G
        rest = G.permuted_forms(self._rows, orders, G.residual_trace / G.design.freedom).sum(axis=1)
        return np.asarray(self._aside + rest * G.design.dilution + 1e-12 * self._norms)
