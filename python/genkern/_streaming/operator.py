"""A Gram matrix for SciPy's iterative solvers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator

from genkern._base import Call, Divergence, Kernel, checks
from genkern._input.containers import Kind, kind_of
from genkern._input.tables import as_floats
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar
from genkern._streaming.lazy import LazyMatrix


def gram_operator(
    function: Kernel | Divergence, X: Any, Y: Any = None, *, ridge: float = 0.0
) -> "LinearOperator[Any]":
    """``function(X, Y) + ridge I`` as a SciPy ``LinearOperator`` that never holds the matrix.

    The samples are prepared once; do not change them while the operator is in use. Each product
    computes the entries again, one triangle if they are symmetric, and sums in float64. Several
    vectors in one product share that work.

    Parameters
    ----------
    function : Kernel or Divergence
    X, Y : samples
        `Y` defaults to `X`.
    ridge : float, default=0.0
        Added to the diagonal of a square matrix.

    Returns
    -------
    operator : LinearOperator
        With a row for each sample of `X`, and a column for each of `Y`.

    See Also
    --------
    gram_blocks : The matrix, a block of rows at a time.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.gram_operator(gk.LinearKernel(), [[1], [2]], ridge=0.5) @ [1, 1]
    array([3.5, 6.5])
    """
    ridge = checks.real("ridge", ridge)
    matrix = LazyMatrix(function, Call.of(X, Y))
    if ridge and matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"ridge needs a square matrix, not {matrix.shape}; leave it at 0")
    return _Operator(matrix, ridge, transposed=False)


class _Operator(LinearOperator):
    def __init__(self, matrix: LazyMatrix, ridge: float, *, transposed: bool) -> None:
        rows, cols = matrix.shape
        shape = (cols, rows) if transposed else (rows, cols)
        super().__init__(matrix.dtype, shape)  # type: ignore[call-arg]  # the stubs lack it
        self._matrix, self._ridge, self._transposed = matrix, ridge, transposed

    def _adjoint(self) -> "_Operator":
        return _Operator(self._matrix, self._ridge, transposed=not self._transposed)

    _transpose = _adjoint

    def __reduce__(self) -> Any:
        raise TypeError("an operator cannot be pickled; send the function and the samples instead")

    def _matmat(self, X: Any) -> NDArray[Any]:
        if kind_of(X) is Kind.SPARSE:
            X = X.toarray()
        if np.iscomplexobj(X):
            real, imaginary = np.hsplit(self._matmat(np.hstack([X.real, X.imag])), 2)
            return np.asarray(real + 1j * imaginary)
        matrix, vectors = self._matrix, as_floats(X, "the vector")
        if not np.isfinite(vectors).all():
            where = np.argwhere(~np.isfinite(vectors))[0]
            raise ValueError(
                f"the vector has {vectors[tuple(where)]} at row {where[0]}; it must be finite"
            )
        require_memory(
            24 * sum(matrix.shape) * vectors.shape[1], "the product", "use fewer vectors"
        )
        with progress_bar(matrix.size) as advance:
            product = core.gram_product(
                matrix.pairs,
                vectors.T,
                matrix.symmetric,
                matrix.unbounded,
                self._transposed,
                matrix.native(advance),
            ).T
        with np.errstate(over="ignore", invalid="ignore"):
            if self._ridge:
                product += self._ridge * vectors.astype(np.float64)
            result = product.astype(np.result_type(matrix.dtype, vectors.dtype), copy=False)
        if not np.isfinite(result).all():
            row = np.argwhere(~np.isfinite(result))[0, 0]
            raise ValueError(
                f"row {row} of the product is not finite: it overflows, or the matrix has an "
                "infinite entry; rescale or smooth the data"
            )
        return result
