"""Ground costs, and rows compared under them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import Call
from genkern._input.columns import require_one_order, square
from genkern._input.containers import columns_of, normalized
from genkern._input.tables import as_floats


def require_bin_order(call: Call, **parameters: Any) -> None:
    """Bins have their places by position, or by the labels of a parameter."""
    given = {name: value for name, value in parameters.items() if value is not None}
    labels = (columns_of(normalized(value)) for value in given.values())
    require_one_order(call.x, call.y, next(iter(given), "transport"), *labels, rows=True)


def finite_array(name: str, value: Any, ndim: int) -> NDArray[np.float64]:
    array = as_floats(value, name).astype(float)
    if array.ndim != ndim or array.size == 0:
        kind = "list of numbers" if ndim == 1 else "matrix"
        raise ValueError(f"{name} must be a nonempty {kind}, but has shape {array.shape}")
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name} has {array[tuple(where)]} at {where}; make it finite")
    return array


def cost_matrix(value: Any) -> NDArray[np.float64]:
    """A square matrix, made exactly symmetric if it is so within rounding."""
    cost = finite_array("cost", square(normalized(value)), 2)
    if cost.shape[0] != cost.shape[1]:
        raise ValueError(f"cost must be square, a row for each bin, but has shape {cost.shape}")
    gaps, sizes = np.abs(cost - cost.T), np.abs(cost)
    if not 0 < gaps.max() <= 1e-12 * sizes.max():
        return cost
    # A few huge costs, or one that is repeated, must not make the others pass for rounding.
    distinct = np.unique(sizes)
    nearly = (gaps <= 1e-9 * np.maximum(sizes, distinct[(len(distinct) - 1) // 2])).all()
    return np.asarray(cost / 2 + cost.T / 2) if nearly else cost
