"""Graphs whose labels are hashes of their values, and so mean the same in every call."""

import hashlib
import math
from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np

from genkern._input.graphs import DEFAULT_LABEL, GraphSet, label_key
from genkern._input.tokens import Numbering
from genkern._runtime.callers import warn
from genkern._runtime.native import core


def labelled_kinds(sides: list[GraphSet], node_label: Any, edge_label: Any) -> tuple[bool, ...]:
    """Whether nodes, and edges, have labels. Only the default may be absent, from all graphs."""
    return tuple(
        label is not None
        and not (label == DEFAULT_LABEL and all(side.lacks_labels(kind) for side in sides))
        for kind, label in (("node", node_label), ("edge", edge_label))
    )


def hashed_graphs(graphs: GraphSet, labelled: tuple[bool, ...]) -> core.Graphs:
    nodes, edges = (
        _hashes(graphs, kind) if used else 0
        for kind, used in zip(("node", "edge"), labelled, strict=True)
    )
    return core.Graphs(*graphs.arrays(nodes, edges))


def _hashes(graphs: GraphSet, kind: str) -> Any:
    numbers = Numbering()
    places = graphs.numbered(kind, label_key, numbers)
    if len(numbers) > max(20, len(places) / 2) and all(map(_has_fraction, list(numbers)[:5])):
        warn(
            f"most {kind}s of {graphs.name} have a real number of their own as their label, and "
            "labels match only if they are equal; round them, or use MarginalizedGraphKernel"
        )
    digests = (hashlib.blake2b(_spelling(key).encode(), digest_size=8).digest() for key in numbers)
    hashes = [int.from_bytes(digest, "little") >> 2 for digest in digests]
    return np.array(hashes, np.int64)[np.array(places, np.intp)]


def _has_fraction(key: Any) -> bool:
    parts = key if isinstance(key, tuple) else [key]
    return any(isinstance(part, Real) and part % 1 != 0 for part in parts)


def _spelling(key: Hashable) -> str:
    """The same for equal labels, in any process. Stored counts depend on it."""
    value: Any = key.item() if isinstance(key, np.generic) else key
    if isinstance(value, tuple):
        return f"({','.join(map(_spelling, value))})"
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(_spelling, value)))}}}"
    if isinstance(value, Real):
        return str(math.trunc(value)) if value % 1 == 0 else repr(float(value))
    if isinstance(value, str):
        return ascii(str.__str__(value))
    if " at 0x" in repr(value):
        raise TypeError(f"the label {value!r} is known by its address; use text, numbers or tuples")
    return ascii(value)
