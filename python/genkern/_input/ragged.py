"""Samples of unequal length, laid end to end for the core."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base.call import Call
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, as_floats
from genkern._runtime.native import core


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


def read_frames(samples: Samples, dimension: int | None = None) -> Ragged:
    """Each sample is an array with a row for each frame or point; one dimension is one column."""
    return samples.derived(("frames", dimension), lambda: _read_frames(samples, dimension))


def _read_frames(samples: Samples, dimension: int | None) -> Ragged:
    items = samples.items()
    arrays = [_frames(item, f"sample {i} of {samples.name}") for i, item in enumerate(items)]
    filled = [(i, array) for i, array in enumerate(arrays) if len(array)]
    width = dimension or (filled[0][1].shape[1] if filled else 1)
    for i, array in filled:
        if array.shape[1] != width:
            hint = f"; write [{samples.name}] for one sample" if np.ndim(items[i]) == 1 else ""
            raise ValueError(
                f"sample {i} of {samples.name} has dimension {array.shape[1]}, where {width} is "
                f"expected; give every sample a row for each point and the same columns{hint}"
            )
    names = {tuple(item.columns) for item in items if hasattr(item, "columns")}
    if len(names) > 1:
        raise ValueError(
            f"the samples of {samples.name} differ in the names or order of their columns; "
            "select the same columns from each"
        )
    offsets = offsets_of([len(array) for array in arrays])
    blocks = [array if len(array) else np.empty((0, width)) for array in arrays]
    native = core.Sequences.frames(blocks, width, samples.name)
    float32 = all(array.dtype == np.float32 for _, array in filled) and bool(filled)
    return Ragged(native, native.all_frames, offsets, float32)


def _frames(item: Any, name: str) -> FloatArray:
    array = as_floats(item.toarray() if hasattr(item, "toarray") else item, name)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{name} has shape {array.shape}, but must have a row for each point; "
            "pass a list of such arrays"
        )
    return array[:, None] if array.ndim == 1 else array
