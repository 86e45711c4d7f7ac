"""Running the driver: from lazy values to the array that the user gets."""

import math
from typing import Any

import numpy as np

from genkern._base.call import Call
from genkern._base.values import Values
from genkern._input.tables import FloatArray
from genkern._runtime.callers import caller_can_pass
from genkern._runtime.config import shows_progress
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar


def compute(
    call: Call, values: Values, *, symmetric: bool, allow_infinite: bool, out: Any = None
) -> FloatArray:
    result = output(call, values.pairs.shape, values.dtype, out)
    symmetric = symmetric and call.x is call.y and not call.matched
    if call.matched or not shows_progress():
        core.fill(values.pairs, result, symmetric, allow_infinite, call.native(), None)
        return result
    with progress_bar(result.size) as advance:
        core.fill(values.pairs, result, symmetric, allow_infinite, call.native(), advance)
    return result


def output(call: Call, shape: tuple[int, ...], dtype: np.dtype[Any], out: Any) -> FloatArray:
    """A new array for a result, or `out` once it is checked."""
    if out is None:
        if (n_bytes := math.prod(shape) * dtype.itemsize) > 2**20:
            sizes = " x ".join(f"{size:,}" for size in shape)
            purpose = f"a {sizes} {'matrix' if len(shape) == 2 else 'vector'} of {dtype}"
            remedy = "use fewer samples, or the features of Nystroem with a linear model"
            if caller_can_pass("out"):
                remedy = "pass a np.memmap as out, or use gram_blocks or save_gram"
            require_memory(n_bytes, purpose, remedy)
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, got {type(out).__name__}")
    if out.shape != shape or out.dtype != dtype:
        raise ValueError(
            f"out must have shape {shape} and dtype {dtype}, not {out.shape} and {out.dtype}"
        )
    if not out.flags.writeable:
        raise ValueError("out is read-only; pass a writeable array")
    for side in (call.x, call.y):
        if isinstance(side.data, np.ndarray) and np.shares_memory(out, side.data):
            raise ValueError(f"out overlaps {side.name}; pass a separate array")
    return out
