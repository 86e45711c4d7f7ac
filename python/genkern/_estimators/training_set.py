"""The samples that a self-tuning estimator is fitted on, and the subset that tunes it."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import Call, Kernel
from genkern._base.pairwise import learnt_from
from genkern._base.rows import warn_of_empty_rows
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._input.targets import per_sample
from genkern._selection.ridge_path import Indices
from genkern._solvers.sources import SUBSET, Source
from genkern._spectral.eigen import Matrix

_MOST_STRAY_COPIES = 4


def is_partitioned(data: Any) -> bool:
    """Whether it is a Dask collection, or a list of delayed partitions or of futures."""
    first = data[0] if isinstance(data, list | tuple) and data else data
    future = getattr(sys.modules.get("distributed"), "Future", ())
    return hasattr(type(first), "__dask_graph__") or isinstance(first, future)


def in_memory(values: Any) -> Any:
    """Of what comes with each sample, such as a label."""
    return values.compute() if hasattr(type(values), "__dask_graph__") else values


def read_weights(values: Any, size: int) -> Matrix:
    if values is None:
        return np.ones(size)
    if np.isscalar(values):
        values = np.full(size, values)
    weights = np.array(as_floats(per_sample(values, size, "sample_weight"), "sample_weight"), float)
    if (weights < 0).any():
        where = weights.argmin()
        raise ValueError(
            f"sample_weight has {weights[where]} for sample {where}; none may be negative"
        )
    if not weights.any():
        raise ValueError("sample_weight is zero for every sample; at least one must be positive")
    return weights


def _keys(samples: Samples, rows: bool) -> list[Hashable]:
    """Equal only for equal samples."""
    if not rows:
        found = (identify(item, data=True) for item in samples.items())
        return [key if key.certain else object() for key in found]
    table = samples.table().values
    if isinstance(table, np.ndarray):
        return [row.tobytes() for row in table + 0.0]
    table = table.copy()
    table.eliminate_zeros()
    ends = table.indptr[1:-1]
    parts = zip(np.split(table.indices, ends), np.split(table.data, ends), strict=True)
    return [(columns.tobytes(), values.tobytes()) for columns, values in parts]


@dataclass(frozen=True)
class Labelled:
    """What goes with some samples."""

    y: NDArray[Any]
    weights: Matrix
    groups: Indices | None


@dataclass(frozen=True)
class TrainingSet:
    source: Source
    y: NDArray[Any]
    """As numbers."""
    labels: Any
    """The same, as a kernel's `fit` takes it."""
    weights: Matrix
    groups: Indices | None

    @cached_property
    def size(self) -> int:
        """Without the samples of no weight."""
        return int(np.count_nonzero(self.weights))

    def labelled(self, indices: Indices, factors: Matrix | float = 1) -> Labelled:
        groups = None if self.groups is None else self.groups[indices]
        return Labelled(self.y[indices], self.weights[indices] * factors, groups)

    def draw(
        self, count: int, random: np.random.RandomState, strata: Indices | None = None
    ) -> tuple[Indices, Matrix]:
        """About `count` sorted indices, in which a rare stratum has more than its share, and a
        factor for each that makes up for that.
        """
        present = np.flatnonzero(self.weights)
        if len(present) <= count:
            return present, np.ones(len(present))
        order = random.permutation(present)
        if strata is None:
            return np.sort(order[:count]), np.ones(count)
        sizes = np.bincount(strata[present])
        shares = sizes * count / len(present)
        fewest = np.clip(count // (2 * len(sizes)), 2, 10)
        quotas = np.minimum(sizes, np.maximum(shares.round().astype(int), fewest))
        members = np.split(order[np.argsort(strata[order], kind="stable")], np.cumsum(sizes)[:-1])
        chosen = np.sort(np.concatenate([own[:n] for own, n in zip(members, quotas, strict=True)]))
        return chosen, shares[strata[chosen]] / quotas[strata[chosen]]

    def learnt(self, kernel: Kernel, samples: Samples, known: Indices) -> Kernel:
        """From the samples at `known`, each of which it reads, so that a bad one is named now."""
        call, whole = Call(samples, samples, matched=True), len(known) == self.source.size
        try:
            kernel = learnt_from(kernel, samples, self.labels[known])
            kernel._pairs(call)
        except (ValueError, TypeError) as error:
            if SUBSET in str(error):  # fail again on each part, to name the user's own row
                list(self.source.map(_read, kernel, self.labels.__getitem__))
            raise
        if not whole:
            call.empty_rows.update(X=known[call.empty_rows.pop(samples.name, [])].tolist())
        if any(call.empty_rows.values()):
            warn_of_empty_rows(call, stacklevel=4)
        return kernel

    def without_copies(self, samples: Samples, known: Indices, *, rows: bool) -> "TrainingSet":
        """The samples at `known`, with what look like stray copies merged into one weight.

        A held-out sample must not be predicted from such a copy. But where samples repeat often,
        or with other targets, new ones will repeat them too, and they are left as they are.
        """
        given = self.labelled(known)
        marks = np.column_stack([given.y] + ([] if given.groups is None else [given.groups])) + 0.0
        first: dict[Hashable, int] = {}
        owners = np.array([first.setdefault(key, k) for k, key in enumerate(_keys(samples, rows))])
        disagree = np.bincount(owners, (marks != marks[owners]).any(axis=1)) > 0
        stray = (np.bincount(owners) <= _MOST_STRAY_COPIES) & ~disagree & (len(first) > 1)
        totals = np.bincount(np.where(stray[owners], owners, np.arange(len(owners))), given.weights)
        places = np.flatnonzero(totals)
        kept = self.labelled(known[places])
        source = Source(Source(samples).take(places))
        return TrainingSet(
            source, kept.y, self.labels[known[places]], totals[places].astype(float), kept.groups
        )


def _read(kernel: Kernel, part: Samples, labels: Any) -> None:
    learnt_from(kernel, part, labels)._pairs(Call(part, part, matched=True))
