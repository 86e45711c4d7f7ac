"""Notices shares where a measure on counts would silently take them for very few counts."""

from typing import Any, NamedTuple

import numpy as np

from genkern._base import Call
from genkern._base.rows import ImplicitRows
from genkern._input.samples import Samples
from genkern._runtime.callers import warn


class _Totals(NamedTuple):
    """Of the rows that are not empty."""

    median: float
    shares_of: int | None
    """1 or 100, if the rows are fractions that all sum to it."""


def warn_of_swamped_shares(call: Call) -> bool:
    for side in call.y, call.x:
        if _totals(side).shares_of == 1:
            warn(
                f"the rows of {side.name} sum to 1, so pseudocount=1 swamps them; pass counts, "
                "or a pseudocount below the least positive share"
            )
            return True
    return False


def warn_of_shares_against_counts(call: Call) -> None:
    if call.x is call.y:
        return
    x, y = _totals(call.x), _totals(call.y)
    for one, other in (x, y), (y, x):
        if one.shares_of and other.median > 10 * one.shares_of:
            warn(
                f"one set of samples has shares that sum to {one.shares_of}, and the other has "
                f"totals of about {other.median:.3g}, but they are compared as they are; "
                "give both as counts, or both as shares"
            )


def _totals(samples: Samples) -> _Totals:
    return samples.derived("totals of counts", lambda: _read_totals(samples))


def _read_totals(samples: Samples) -> _Totals:
    if isinstance(samples, ImplicitRows):
        return _Totals(0, None)
    rows: Any = samples.table().values
    with np.errstate(over="ignore"):
        sums = np.ravel(rows.sum(axis=1)).astype(np.float64)
    if not (filled := np.sort(sums[sums > 0])).size:
        return _Totals(0, None)
    median = float(filled[len(filled) // 2])
    for whole in 1, 100:
        if 0.999 * whole <= filled[0] and filled[-1] <= 1.001 * whole:
            some = rows[:100] if isinstance(rows, np.ndarray) else rows.data[:100_000]
            return _Totals(median, whole if (some % 1).any() else None)
    return _Totals(median, None)
