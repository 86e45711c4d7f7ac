"""Training samples in the partitions of a Dask collection."""

# Dask annotates only part of its interface.
# mypy: allow-untyped-calls

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations_with_replacement, pairwise
from typing import Any, TypeVar

import numpy as np
from dask.base import compute, persist
from dask.delayed import delayed

from genkern._base import Call, Kernel
from genkern._input.samples import Samples
from genkern._runtime.config import config_context
from genkern._selection.ridge_path import Indices
from genkern._solvers.sources import SUBSET, Source, strips, times
from genkern._spectral.eigen import Matrix
from genkern._streaming.lazy import LazyMatrix
from genkern._streaming.partitions import partitioned

_T = TypeVar("_T")
_TASKS_AT_ONCE = 32


def _on_one_thread(function: Callable[..., _T], *arguments: Any) -> _T:
    """Dask runs a task on each core."""
    with config_context(n_threads=1, progress=False):
        return function(*arguments)


def _within(kernel: Kernel, x: Samples, vectors: Matrix) -> list[Matrix]:
    return [times(LazyMatrix(kernel, Call(x, x)), vectors)]


def _between(kernel: Kernel, x: Samples, y: Samples, of_x: Matrix, of_y: Matrix) -> list[Matrix]:
    """What one block and its mirror image add to the product."""
    for_x, for_y = np.empty_like(of_x), np.zeros_like(of_y)
    for rows, block in strips(kernel, x, y):
        for_x[rows] = block @ of_y
        for_y += block.T @ of_x[rows]
    return [for_x, for_y]


class ClusterSource(Source):
    def __init__(self, collection: Any) -> None:
        self._partitions = partitioned(collection, "X", 2500)
        self._ranges = [np.arange(*ends) for ends in pairwise(self._partitions.starts)]
        self.size = self._partitions.starts[-1]

    def take(self, indices: Indices) -> Samples:
        name = "X" if len(indices) == self.size else SUBSET
        return Samples(self._partitions.take(indices), name)

    def map(
        self, function: Callable[..., _T], shared: Any, columns: Callable[[Indices], Any]
    ) -> Iterable[tuple[Indices, _T]]:
        """A batch of tasks at a time, so that their results do not pile up."""
        sent, parts = (
            delayed(shared, traverse=False),
            list(zip(self._ranges, self._partitions.parts, strict=True)),
        )
        for first in range(0, len(parts), _TASKS_AT_ONCE):
            batch = parts[first : first + _TASKS_AT_ONCE]
            tasks = [
                delayed(_on_one_thread)(function, sent, part, columns(rows)) for rows, part in batch
            ]
            yield from zip((rows for rows, _ in batch), compute(*tasks), strict=True)

    def multiplier(self, kernel: Kernel) -> Callable[[Matrix], Matrix]:
        # Every product reads every partition. Dask makes a lost one again from its source.
        self._partitions = replace(self._partitions, parts=list(persist(*self._partitions.parts)))
        parts, ranges = self._partitions.parts, self._ranges
        sent, task = delayed(kernel, traverse=False), delayed(_on_one_thread)
        blocks = [sorted({i, j}) for i, j in combinations_with_replacement(range(len(parts)), 2)]

        def multiply(vectors: Matrix) -> Matrix:
            pieces = [delayed(vectors[rows]) for rows in ranges]
            tasks = [
                task(
                    _between if len(sides) == 2 else _within,
                    sent,
                    *(parts[k] for k in sides),
                    *(pieces[k] for k in sides),
                )
                for sides in blocks
            ]
            product = np.zeros_like(vectors)
            for sides, shares in zip(blocks, compute(*tasks), strict=True):
                for k, share in zip(sides, shares, strict=True):
                    product[ranges[k]] += share
            return product

        return multiply
