"""Samples of unequal length, laid end to end for the core."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base.call import Call
from genkern._input.containers import Kind, columns_of, is_frame, is_indexed, kind_of, shape_of
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, as_floats
from genkern._runtime.callers import warn
from genkern._runtime.native import core

_rows_are_series = ContextVar("rows_are_series", default=False)


@dataclass(frozen=True)
class Ragged:
    native: core.Sequences
    values: NDArray[Any]
    offsets: NDArray[np.int64]
    float32: bool = False

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def split(self, rows: NDArray[Any]) -> list[NDArray[Any]]:
        return split(rows, self.offsets)


def offsets_of(lengths: Any) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def split(rows: NDArray[Any], offsets: NDArray[np.int64]) -> list[NDArray[Any]]:
    return np.split(rows, offsets[1:-1]) if len(offsets) > 1 else []


def as_samples(X: Any) -> Samples:
    return X if isinstance(X, Samples) else Samples(X)


def execution() -> core.Request:
    """Threads and interrupts, for work on one set of samples."""
    return Call.of(None).native()


def read_frames(
    samples: Samples, dimension: int | None = None, missing: core.Missing = core.Missing.error
) -> Ragged:
    """Each sample is an array with a row for each frame or point; one dimension is one column."""
    key = "frames", dimension, missing
    return samples.derived(key, lambda: _read_frames(samples, dimension, missing))


def read_series(
    samples: Samples, dimension: int | None = None, missing: core.Missing = core.Missing.padding
) -> Ragged:
    """`read_frames` for recordings, which other libraries lay out in other ways."""
    shape, name = samples.shape, samples.name
    if len(shape) == 3 and shape[2] >= 5 * shape[1]:
        warn(
            f"{name} has shape {shape}, which is read as series of {shape[1]} steps and "
            f"{shape[2]} channels; pass np.swapaxes({name}, 1, 2) if time is its last axis, as in "
            f"aeon, or list({name}) if it is meant so"
        )
    return read_frames(samples, dimension, missing)


def warn_of_layout(samples: Samples, series: Ragged) -> None:
    """Of series so short that they are more likely the frames or channels of longer ones, and
    of rows that are out of order."""
    shape, name, channels = samples.shape, samples.name, series.values.shape[1]
    timed = (x.index for x in (samples.items() if len(shape) == 1 else ()) if is_indexed(x))
    if any(index.dtype.kind in "mM" and not index.is_monotonic_increasing for index in timed):
        warn(f"a series of {name} is not in the order of its time index; call sort_index() on it")
    if len(shape) == 1 and channels >= 20 * series.lengths.max(initial=0) > 0:
        warn(
            f"the series of {name} are read as {series.lengths.max()} steps of {channels} "
            f"channels; pass [x.T for x in {name}] if time is their last axis, as in aeon"
        )
    elif len(shape) == 2 and shape[1] <= 12 and shape[0] >= max(20, 5 * shape[1]):
        warn(
            f"{name} has shape {shape}, which is read as {shape[0]} series of {shape[1]} steps; "
            f"write [{name}] for one recording with a row for each step, or "
            f"list(np.asarray({name})) if each row is one series"
        )


def shared_channels(x: Samples, y: Samples) -> int:
    """Those of the first frame of Y, or else of X."""
    found = (read_frames(samples, None, core.Missing.padding).values for samples in (y, x))
    return next((frames.shape[1] for frames in found if len(frames)), 1)


@contextmanager
def with_targets(y: Any, X: Any) -> Iterator[None]:
    """A target for each row says that rows are series, in any model and any subset of them."""
    each = isinstance(y, Sized) and getattr(y, "ndim", 1) > 0 and len(y) == len(as_samples(X))
    token = _rows_are_series.set(each or _rows_are_series.get())
    try:
        yield
    finally:
        _rows_are_series.reset(token)


def check_not_one_recording(
    samples: Samples, dimension: int | None = None, *, refuse_frame: bool = True
) -> None:
    """For a model of series. hmmlearn takes one table with a row for each step, and we a list."""
    shape, name = _shape_as_table(samples), samples.name
    if len(shape) != 2 or dimension not in (None, shape[1]):
        return
    if shape[0] <= shape[1] or _rows_are_series.get():
        return
    kind = kind_of(samples.data)
    array = {Kind.ARRAY: name, Kind.SPARSE: f"{name}.toarray()"}.get(kind, f"np.asarray({name})")
    remedy = (
        f"write [{name if kind is Kind.FRAME else array}] for one recording with a row for each "
        f"step, or list({array}) if each row is one series"
    )
    if refuse_frame and kind is Kind.FRAME:
        raise ValueError(f"{name} is one table, where a list of series is expected; {remedy}")
    reading = f"{shape[0]} series of {shape[1]} steps"
    warn(f"{name} has shape {shape}, which is read as {reading}; {remedy}")


def _shape_as_table(samples: Samples) -> tuple[int, ...]:
    """Lists of numbers are the usual way to write series, so they count only if they are many."""
    rows = samples.data
    if kind_of(rows) is Kind.LIST and rows and all(kind_of(row) is Kind.LIST for row in rows):
        width = len(rows[0])
        tall = 0 < 5 * width <= len(rows) and all(len(row) == width for row in rows)
        if tall and np.isscalar(rows[0][0]):
            return len(rows), width
    return samples.shape


def _read_frames(samples: Samples, dimension: int | None, missing: core.Missing) -> Ragged:
    items = samples.arrays()
    arrays = [_frames(item, f"sample {i} of {samples.name}") for i, item in enumerate(items)]
    filled = [(i, array) for i, array in enumerate(arrays) if len(array)]
    width = dimension or (filled[0][1].shape[1] if filled else 1)
    for i, array in filled:
        if array.shape[1] != width:
            hint = (
                f"; write [{samples.name}] for one sample" if len(shape_of(items[i])) == 1 else ""
            )
            if len({len(one) for _, one in filled}) == 1 < len(filled) and not hint:
                hint = f"; pass [x.T for x in {samples.name}] if time is their last axis"
            raise ValueError(
                f"sample {i} of {samples.name} has dimension {array.shape[1]}, where {width} is "
                f"expected; give every sample a row for each point and the same columns{hint}"
            )
    names = {columns_of(item) for item in items if is_frame(item)}
    if len(names) > 1:
        raise ValueError(
            f"the samples of {samples.name} differ in the names or order of their columns; "
            "select the same columns from each, in the same order"
        )
    blocks = [array if len(array) else np.empty((0, width)) for array in arrays]
    native = core.Sequences.frames(blocks, width, samples.name, missing)
    float32 = all(array.dtype == np.float32 for _, array in filled) and bool(filled)
    return Ragged(native, native.all_frames, native.offsets, float32)


def _frames(item: Any, name: str) -> FloatArray:
    array = as_floats(item, name)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{name} has shape {array.shape}, but must have a row for each point; "
            "pass a list of such arrays"
        )
    return array[:, None] if array.ndim == 1 else array
