"""Notices two sets of graphs that are written differently, and so would seem to share nothing."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from genkern._input.molecule_forms import warn_of_mixed_forms
from genkern._runtime.callers import warn

Conventions = dict[str, frozenset[str]]
"""The sorts of the "node" labels and of the "edge" labels, and the forms of each "molecule"."""

_SORTS: dict[str, Any] = {
    "text": str,
    "numbers": Real | np.bool_,
    "tuples": tuple | list | np.ndarray,
}


def sorts_of(labels: Iterable[Any]) -> frozenset[str]:
    """A label of any other type, or a missing one, may be like any sort."""
    sorts: set[str] = set()
    for found in set(map(type, labels)):
        sorts.update([sort for sort, base in _SORTS.items() if issubclass(found, base)] or _SORTS)
    return frozenset(sorts)


def warn_of_conventions(
    x: Conventions, y: Conventions, by_equality: Iterable[str] = ("node", "edge")
) -> None:
    """`by_equality` has the kinds of label that match only if they are equal."""
    warn_of_mixed_forms(x["molecule"] | y["molecule"])
    for kind in by_equality:
        if x[kind] and y[kind] and x[kind].isdisjoint(y[kind]):
            ones, others = (" and ".join(sorted(side[kind])) for side in (x, y))
            warn(
                f"the {kind} labels are {ones} in one set of graphs and {others} in the other, so "
                "none can match; write both alike"
            )
