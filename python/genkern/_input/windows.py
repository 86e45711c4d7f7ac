"""Series that were cut from a longer one, whose index tells where and names no columns."""

from collections.abc import Iterable
from datetime import date, time, timedelta
from numbers import Real
from typing import Any

from genkern._runtime.callers import warn


def are_windows(indexes: Iterable[tuple[Any, ...]], owner: str, rows: str) -> bool:
    """Whether Series of one length have dates, or share no number. `rows` is code for them."""
    distinct = set(indexes)
    labels = set().union(*distinct)
    if len(set(map(len, distinct))) > 1 or all(set(one) == labels for one in distinct):
        return False
    types = set(map(type, labels))
    dates = all(issubclass(t, date | time | timedelta) or hasattr(t, "to_timestamp") for t in types)
    disjoint = len(labels) == sum(len(set(one)) for one in distinct)
    if dates and disjoint:
        return True
    if not (dates or (disjoint and all(issubclass(t, Real) for t in types))):
        return False
    warn(  # value_counts looks the same
        f"the Series of {owner} differ in their labels, and go by position; pass np.array({rows}) "
        f"if that is meant, or pd.DataFrame({rows}).fillna(0) if the labels are what was counted"
    )
    return True
