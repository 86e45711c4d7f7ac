"""Ground costs, and rows compared under them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base.call import Call
from genkern._input.tables import as_floats


def require_one_order(call: Call, *parameters: Any) -> None:
    """Where a parameter refers to columns by position, aligning by name would favour one side."""
    x, y = call.x.table(), call.y.table()
    if x.aligned_with(y).columns != x.columns:
        raise ValueError(
            f"{x.name} and {y.name} have their columns in different orders, and here the order "
            "matters; reindex one with the other's columns"
        )
    columns = y.columns or x.columns
    for parameter in (one for one in parameters if hasattr(one, "loc")):
        labels = tuple(getattr(parameter, "columns", parameter.index))
        if columns and labels not in (columns, tuple(range(len(labels)))):
            raise ValueError(
                f"the samples have the columns {columns!r:.60}, but the cost or positions are "
                f"labelled {labels!r:.60}; reindex the samples with those labels"
            )


def finite_array(name: str, value: Any, ndim: int) -> NDArray[np.float64]:
    array = as_floats(value.toarray() if hasattr(value, "toarray") else value, name).astype(float)
    if array.ndim != ndim or array.size == 0:
        kind = "list of numbers" if ndim == 1 else "matrix"
        raise ValueError(f"{name} must be a nonempty {kind}, but has shape {array.shape}")
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name} has {array[tuple(where)]} at {where}; make it finite")
    return array


def cost_matrix(value: Any) -> NDArray[np.float64]:
    """A square matrix, made exactly symmetric if it is so within rounding."""
    if hasattr(value, "columns") and set(value.index) == set(value.columns):
        value = value.loc[list(value.columns)]
    cost = finite_array("cost", value, 2)
    if cost.shape[0] != cost.shape[1]:
        raise ValueError(f"cost must be square, a row for each bin, but has shape {cost.shape}")
    nearly = np.abs(cost - cost.T).max() <= 1e-12 * np.abs(cost).max()
    return np.asarray(cost / 2 + cost.T / 2) if nearly else cost
