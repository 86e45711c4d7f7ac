"""What a Dask worker runs."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np

from genkern._base import Call
from genkern._base.pairwise import evaluate
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.config import config_context
from genkern._streaming.lazy import LazyMatrix
from genkern._streaming.neighbors import Neighbors, search


@dataclass(frozen=True, eq=False)
class Work:
    """A function or a fitted transformer, sent once, with the threads that one task may use."""

    subject: Any
    n_threads: int
    dtype: np.dtype[Any]

    def limited(self) -> AbstractContextManager[None]:
        return config_context(n_threads=self.n_threads, progress=False)


def block(work: Work, x: Samples, y: Samples | None = None) -> FloatArray:
    call = Call(x, x if y is None else y)
    with work.limited():
        values: FloatArray = evaluate(work.subject, call)
    return values.astype(work.dtype, copy=False)


def features(work: Work, x: Samples) -> FloatArray:
    with work.limited():
        try:
            result = work.subject.transform(x.data)
        except ValueError as error:
            raise ValueError(f"in {x.name}: {error}") from error
    return np.asarray(result, work.dtype)


def neighbors_within(work: Work, x: Samples, start: int, count: int, skip_self: bool) -> Neighbors:
    count = min(count, len(x) - skip_self)
    if count == 0:
        return np.empty((len(x), 0), work.dtype), np.empty((len(x), 0), np.int64)
    with work.limited():
        found, _ = search(LazyMatrix(work.subject, Call(x, x)), count, skip_self=skip_self)
    return found[0], found[1] + start


def neighbors_between(
    work: Work, x: Samples, y: Samples, x_start: int, y_start: int, count: int, both: bool
) -> tuple[Neighbors, Neighbors]:
    """Those of x among y and, if `both`, those of y among x from the same values."""
    with work.limited():
        matrix = LazyMatrix(work.subject, Call(x, y))
        of_x, of_y = search(matrix, min(count, len(y)), min(count, len(x)) * both)
    return (of_x[0], of_x[1] + y_start), (of_y[0], of_y[1] + x_start)


def merged(work: Work, count: int, *candidates: Neighbors) -> Neighbors:
    """Candidates come in the order of their partitions, so a stable sort breaks ties by index."""
    values = np.hstack([found[0] for found in candidates]).astype(work.dtype, copy=False)
    indices = np.hstack([found[1] for found in candidates])
    order = np.argsort(values, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(values, order, 1), np.take_along_axis(indices, order, 1)
