"""Centred alignment (Cortes, Mohri and Rostamizadeh 2012)."""

from typing import Any

import numpy as np
from scipy import linalg, optimize

from genkern._base import Divergence
from genkern._input.containers import shape_of
from genkern._input.matrices import symmetric_matrix
from genkern._input.targets import centered_targets, read_target
from genkern._selection.matrices import matrix_and_target
from genkern._spectral.eigen import Matrix, centered


def centered_alignment(kernel: Any, X: Any = None, y: Any = None, *, task: str = "auto") -> float:
    """The cosine between the centred Gram matrix and the centred ideal one, from -1 to 1.

    Call it as ``centered_alignment(kernel, X, y)`` or ``centered_alignment(K, y)``. The ideal
    matrix is 1 within a class and 0 between classes, or ``y y^T`` for quantities. The result is 0
    if either matrix is constant.

    Parameters
    ----------
    kernel : Kernel, Divergence or symmetric matrix
        A divergence ``psi`` stands for the kernel ``-psi``. A matrix is taken as it is.
    X : samples
    y : labels, quantities, or a second Gram matrix
    task : {"auto", "classification", "regression"}
        How to read `y`, as in `compare_kernels`.

    Returns
    -------
    alignment : float
        From -1 to 1; more is better.

    See Also
    --------
    compare_kernels : Scores kernels by nested cross-validation.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[1, 0], [2, 0], [0, 1], [0, 3]]
    >>> round(gk.centered_alignment(gk.JensenShannonKernel(), X, ["a", "a", "b", "b"]), 6)
    1.0
    """
    values, y = matrix_and_target(kernel, X, y)
    matrix = symmetric_matrix(values, "the matrix")
    if isinstance(kernel, Divergence):
        matrix = -matrix
    if y is not None and shape_of(y) == matrix.shape:
        return _cosine(np.vdot(_direction(matrix), _direction(symmetric_matrix(y, "y"))))
    return alignment(matrix, centered_targets(*read_target(y, len(matrix), task)))


def _direction(matrix: Matrix) -> Matrix:
    """The centred matrix at unit norm, or zeros if only rounding is left of it."""
    matrix = centered(matrix / (np.abs(matrix).max() or 1))
    norm = linalg.norm(matrix)
    return np.asarray(matrix / norm) if norm > 1e-15 * len(matrix) else np.zeros_like(matrix)


def _cosine(value: Any) -> float:
    return float(np.clip(value, -1, 1))


def alignment(matrix: Matrix, targets: Matrix) -> float:
    if not targets.any():
        return 0.0
    targets = targets / np.abs(targets).max()
    agreement = np.vdot(targets, _direction(matrix) @ targets)
    return _cosine(agreement / linalg.norm(targets.T @ targets))


def best_aligned_weights(matrices: list[Matrix], targets: Matrix) -> Matrix:
    """The nonnegative sum of centred `matrices` that is nearest to the ideal one."""
    products = np.array([[np.vdot(a, b) for b in matrices] for a in matrices])
    agreements = np.array([np.vdot(targets, matrix @ targets) for matrix in matrices])
    # A root of the products turns n^2 equations into one for each kernel.
    values, vectors = linalg.eigh(products)
    kept = values > 1e-12 * values[-1]
    roots, basis = np.sqrt(values[kept]), vectors[:, kept].T
    return np.asarray(optimize.nnls(roots[:, None] * basis, basis @ agreements / roots)[0])
