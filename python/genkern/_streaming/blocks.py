"""A matrix a block of rows at a time, and its condensed form."""

from collections.abc import Iterator
from typing import Any

from genkern._base import Call, Divergence, Kernel, results
from genkern._input.tables import FloatArray
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar
from genkern._streaming.lazy import LazyMatrix, require_function


def gram_blocks(
    function: Kernel | Divergence, X: Any, Y: Any = None, *, memory: int = 2**28
) -> Iterator[tuple[slice, FloatArray]]:
    """Iterate over ``(rows, function(X, Y)[rows])`` without holding the whole matrix.

    The samples are checked and prepared once, by this call; do not change them while iterating.

    Parameters
    ----------
    function : Kernel or Divergence
    X, Y : samples
        `Y` defaults to `X`.
    memory : int, default=2**28
        The most bytes in one block. Each block is a new array.

    Returns
    -------
    blocks : iterator of (slice, ndarray)
        The rows of `X` that a block covers, and its values.

    See Also
    --------
    gram_operator : Products with the matrix, without storing it.
    save_gram : Writes the matrix to a file.

    Examples
    --------
    >>> import genkern as gk
    >>> for rows, block in gk.gram_blocks(gk.LinearKernel(), [[1], [2], [3]], memory=48):
    ...     print(rows.start, block.tolist())
    0 [[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]]
    2 [[3.0, 6.0, 9.0]]
    """
    matrix = LazyMatrix(function, Call.of(X, Y))
    strips = matrix.strips(matrix.strip_height(memory))
    return ((slice(begin, end), matrix.rows(begin, end, advance)) for begin, end, advance in strips)


def condensed(function: Kernel | Divergence, X: Any, *, out: Any = None) -> FloatArray:
    """The values of the pairs (0, 1), (0, 2), ..., (1, 2), ..., as SciPy's ``linkage`` takes them.

    Parameters
    ----------
    function : Kernel or Divergence
        Symmetric.
    X : samples
    out : contiguous array of ``n (n - 1) / 2`` values, optional
        It may be a ``np.memmap``.

    Returns
    -------
    values : ndarray of shape (n (n - 1) / 2,)
        It is `out`, if that was given.

    See Also
    --------
    gram_blocks : The matrix, a block of rows at a time.
    save_gram : Writes the matrix to a file.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.condensed(gk.divergence.SquaredEuclidean(), [[0], [1], [3]])
    array([1., 9., 4.])
    """
    if not require_function(function)._guarantee().symmetric:
        raise ValueError(
            f"{function!r} is not known to be symmetric, so one triangle does not describe it; "
            "use its symmetric form, or declare its definiteness"
        )
    matrix = LazyMatrix(function, Call.of(X))
    size = matrix.shape[0]
    result = results.output(matrix.call, (size * (size - 1) // 2,), matrix.dtype, out)
    with progress_bar(matrix.size) as advance:
        core.fill_condensed(matrix.pairs, result, matrix.unbounded, matrix.native(advance))
    return result
