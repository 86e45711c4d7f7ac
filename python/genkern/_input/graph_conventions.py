"""Notices two sets of graphs that are written differently, and so would seem to share nothing."""

from collections.abc import Iterable
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from genkern._input.molecule_forms import warn_of_mixed_forms
from genkern._runtime.callers import warn

Conventions = dict[str, frozenset[str]]
"""The sorts of the "node" labels and of the "edge" labels, and the forms of each "molecule"."""

_SORTS: dict[str, Any] = {
    "text": str,
    "bytes": bytes,
    "numbers": Real | np.bool_,
}


def sorts_of(labels: list[Any]) -> frozenset[str]:
    """Empty if they are not known, as for a missing label or one of any other type."""
    types, prefix = set(map(type, labels)), ""
    if types and types <= {tuple, list}:
        types, prefix = set(map(type, chain.from_iterable(labels))), "tuples of "
    found = [[sort for sort, base in _SORTS.items() if issubclass(one, base)] for one in types]
    return frozenset(prefix + sorts[0] for sorts in found) if all(found) else frozenset()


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
