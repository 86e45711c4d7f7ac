"""Checks on the square matrices that users bring."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._input.columns import square
from genkern._input.containers import normalized
from genkern._input.tables import as_table
from genkern._runtime.memory import require_memory


def symmetric_matrix(data: Any, name: str, *, copies: int = 3) -> NDArray[np.float64]:
    """A dense float64 copy, exactly symmetric. `copies` of it must fit in memory."""
    table = as_table(square(normalized(data)), name)
    size, n_columns = table.values.shape
    if size != n_columns or size == 0:
        raise ValueError(
            f"{name} must be a nonempty square matrix, but has shape {size, n_columns}"
        )
    require_memory(8 * copies * size**2, f"work on {size:,} x {size:,} values", "use fewer samples")
    rows = table.dense()
    matrix = np.asarray(rows, np.float64)
    if not np.isfinite(matrix).all():
        i, j = np.argwhere(~np.isfinite(matrix))[0]
        raise ValueError(f"{name} has {matrix[i, j]} at row {i}, column {j}; it must be finite")
    gaps = np.abs(matrix - matrix.T)
    if gaps.max() > np.sqrt(np.finfo(rows.dtype).eps) * np.abs(matrix).max():
        i, j = np.unravel_index(gaps.argmax(), gaps.shape)
        raise ValueError(
            f"{name} is not symmetric: entries ({i}, {j}) and ({j}, {i}) are {matrix[i, j]:.6g} "
            f"and {matrix[j, i]:.6g}; average a matrix with its transpose, or use the symmetric "
            "form of a kernel or divergence, such as KullbackLeibler(symmetric=True)"
        )
    return (matrix + matrix.T) / 2
