"""Functions in the space that a kernel spans."""

import math
from typing import Any

import numpy as np

from genkern._base import Kernel
from genkern._base.kernel import require_kernel
from genkern._input.columns import check_row_order
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, as_floats


class RKHSFunction:
    """``f(x) = sum(coefficients[i] * kernel(X[i], x))``, for a positive definite kernel.

    Parameters
    ----------
    kernel : Kernel
        Positive definite.
    X : samples
        The centres of the terms.
    coefficients : array of shape (n_samples,)
        The weight of each term.

    See Also
    --------
    KernelRidgeCV : Ridge regression with the penalty tuned.

    Examples
    --------
    >>> import genkern as gk
    >>> f = gk.RKHSFunction(gk.LinearKernel(), [[1, 0], [0, 1]], [3, 4])
    >>> f([[1, 1]]), f.norm()
    (array([7.]), 5.0)
    """

    def __init__(self, kernel: Kernel, X: Any, coefficients: Any) -> None:
        if not require_kernel(kernel)._guarantee().positive:
            raise ValueError(
                f"{kernel!r} is not known to be positive definite, so it spans no Hilbert space; "
                "choose a kernel that is"
            )
        self.kernel = kernel
        self.X = X
        self.coefficients = as_floats(coefficients, "coefficients").copy()
        check_row_order(coefficients, "coefficients", X)
        size = len(Samples(X))
        if self.coefficients.shape != (size,) or not np.isfinite(self.coefficients).all():
            raise ValueError(f"coefficients must be {size} finite numbers, one for each sample")

    def __call__(self, X: Any) -> FloatArray:
        """The function's value at each sample."""
        matrix = self.kernel(X, self.X)
        return matrix @ self.coefficients.astype(matrix.dtype)

    def inner(self, other: "RKHSFunction") -> float:
        """The inner product with a function of the same kernel."""
        if not isinstance(other, RKHSFunction) or other.kernel != self.kernel:
            raise ValueError("other must be an RKHSFunction of an equal kernel")
        return float(self.coefficients @ other(self.X))

    def norm(self) -> float:
        """The root of the inner product with itself."""
        return math.sqrt(max(self.inner(self), 0))
