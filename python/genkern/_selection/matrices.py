"""Gram matrices in the form that the solvers want."""

from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone

from genkern._base import Divergence, Kernel, Pairwise
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import learnt_from
from genkern._input.columns import check_row_order, square
from genkern._input.containers import normalized
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, as_table
from genkern._spectral.eigen import Matrix
from genkern.algebra._exponential import Exponential

_Pairwise = TypeVar("_Pairwise", bound=Pairwise)


def as_kernel(function: Any, name: str) -> Kernel:
    """A divergence stands for its exponential at the median bandwidth."""
    if isinstance(function, Divergence):
        function = Exponential(function, "median")
    kernel = require_kernel(function, name)
    kernel._guarantee()
    return kernel


def fitted_on(function: _Pairwise, samples: Samples, y: Any = None) -> _Pairwise:
    """A copy with nothing left open."""
    function._guarantee()
    copy: _Pairwise = clone(function)
    return learnt_from(copy, samples, y)


def matrix_and_target(kernel: Any, X: Any, y: Any) -> tuple[FloatArray, Any]:
    """Reads the two call forms ``(kernel, X, y)`` and ``(matrix, y)``."""
    if isinstance(kernel, Kernel | Divergence):
        if X is None:
            raise TypeError("give samples X with a kernel or a divergence")
        check_row_order(y, "y", X)
        return fitted_on(kernel, Samples(X), y)(X), y
    if callable(kernel):
        require_kernel(kernel)
    if X is not None and y is not None:
        raise TypeError("give a kernel with samples X, or a matrix without them")
    matrix, y = square(normalized(kernel), like_rows=True), X if y is None else y
    check_row_order(y, "y", matrix)
    return as_table(matrix, "the matrix").dense(), y


def centered_rows(rows: Matrix, means: Matrix) -> Matrix:
    """Values against training samples, whose own matrix has these column `means`, centred."""
    shifted = rows - means
    return np.asarray(shifted - shifted.mean(axis=1, keepdims=True))


def feature_variance(matrix: Matrix) -> float:
    """The mean of the centred matrix's diagonal, or 0 if rounding or underflow can explain it."""
    variance = float(matrix.diagonal().mean() - matrix.mean())
    return variance if variance > max(1e-14 * np.abs(matrix).max(), 1e-300) else 0.0
