"""Samples cut into partitions, each of which is one key in a Dask graph."""

# Dask annotates only part of its interface.
# mypy: allow-untyped-calls

import sys
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import dask.array
import dask.bag
import numpy as np
from dask.base import compute, is_dask_collection
from dask.delayed import Delayed, delayed
from dask.sizeof import sizeof

from genkern._base import checks
from genkern._features.landmarks import Indices
from genkern._input.pooling import pooled
from genkern._input.samples import Samples


class Partition(Samples):
    """Prepared once on each worker that needs it. Only the data travels."""

    def __sizeof__(self) -> int:
        return int(sizeof(self.data))  # the scheduler weighs transfers by this


@dataclass(frozen=True)
class Partitions:
    parts: list[Any]
    """A delayed Partition each. None is empty."""
    sizes: tuple[int, ...]
    example: Any
    """A set of one sample, which shows the dtype and the columns."""

    @property
    def starts(self) -> list[int]:
        return [0, *accumulate(self.sizes)]

    def take(self, indices: Indices) -> Any:
        """The samples at sorted indices, fetched into this process."""
        starts = self.starts
        groups = np.split(indices, np.searchsorted(indices, starts[1:-1]))
        pieces = [
            delayed(_subset)(part, group - start)
            for part, group, start in zip(self.parts, groups, starts, strict=False)
            if len(group)
        ]
        return pooled([Samples(piece) for piece in compute(*pieces)], "X").data


def partitioned(data: Any, name: str, partition_size: int) -> Partitions:
    size = checks.integer("partition_size", partition_size, low=1)
    sizes: Any = None
    if isinstance(data, dask.array.Array):
        rows = data.rechunk(dict.fromkeys(range(1, data.ndim), -1))
        pieces, sizes = list(rows.to_delayed().ravel()), rows.chunks[0]
    elif isinstance(data, dask.bag.Bag):
        pieces = [delayed(list)(piece) for piece in data.to_delayed()]
    elif isinstance(data, Delayed):
        pieces = [data]
    elif is_dask_collection(data) and hasattr(data, "to_delayed"):
        pieces = list(data.to_delayed())
    elif isinstance(data, list | tuple) and data and _is_promised(data[0]):
        pieces = [delayed(piece) for piece in data]
    else:
        return _split(Samples(data, name), size)
    parts = [
        delayed(Partition)(piece, f"partition {k} of {name}", kept=True)
        for k, piece in enumerate(pieces)
    ]
    if sizes is None or np.isnan(sizes).any():
        described = compute(*map(delayed(_describe), parts))
        sizes, firsts = [size for size, _ in described], [first for _, first in described]
    else:
        firsts = [delayed(_describe)(parts[k]).compute()[1] for k in np.flatnonzero(sizes)[:1]]
    _require_samples(sum(sizes), name)
    firsts = [first for first in firsts if first is not None]
    # The result is float32 only if every partition is.
    example = next((f for f in firsts if not Samples(f).float32), firsts[0])
    filled = [k for k, size in enumerate(sizes) if size]
    return Partitions([parts[k] for k in filled], tuple(int(sizes[k]) for k in filled), example)


def _is_promised(piece: Any) -> bool:
    """Whether it is delayed or a future. There are no futures unless distributed is imported."""
    return isinstance(piece, (Delayed, getattr(sys.modules.get("distributed"), "Future", Delayed)))


def _split(samples: Samples, size: int) -> Partitions:
    total = len(samples)
    _require_samples(total, samples.name)
    groups = np.array_split(np.arange(total), -(-total // size))
    parts = [
        Partition(_subset(samples, group), f"{samples.name}[{group[0]}:{group[-1] + 1}]", kept=True)
        for group in groups
    ]
    keys = [delayed(part, traverse=False) for part in parts]
    return Partitions(keys, tuple(map(len, groups)), _subset(samples, np.arange(1)))


def _require_samples(count: int, name: str) -> None:
    if count == 0:
        raise ValueError(f"{name} has 0 samples; pass at least one")


def _subset(samples: Samples, indices: Indices) -> Any:
    return samples.subset(indices).data


def _describe(samples: Samples) -> tuple[int, Any]:
    return len(samples), _subset(samples, np.arange(1)) if len(samples) else None
