"""A matrix whose samples are prepared, and whose entries are computed on demand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError

from genkern._base import Call, Pairwise, Values, checks
from genkern._base.pairwise import evaluate, snapshot
from genkern._base.rows import warn_of_empty_rows
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.config import config_context
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar

Advance = Callable[[int, int], None] | None
_TILE = 256


def require_function(value: Any) -> Pairwise:
    function: Pairwise = checks.instance(
        "function", value, Pairwise, "a genkern kernel or divergence"
    )
    return function


def tiled(function: Pairwise, call: Call, make: Callable[[Call], Values] | None = None) -> Values:
    """Asks `make`, or else the function, for one tile at a time, as a matrix of its own."""
    function = snapshot(function)
    pairs = make or function._pairs

    def part(samples: Samples, begin: int, end: int) -> Samples:
        return samples.subset(np.arange(begin, end), f"{samples.name}[{begin}:{end}]")

    def ask(top: int, bottom: int, left: int, right: int) -> Call:
        x = part(call.x, top, bottom)
        same = call.x is call.y and (top, bottom) == (left, right)
        return Call(x, x if same else part(call.y, left, right), streamed=True)

    def wide(tile: Call) -> Values:
        try:
            return Values(pairs(tile).pairs, float32=False)
        except NotFittedError:
            raise
        except ValueError as error:
            raise ValueError(f"between {tile.x.name} and {tile.y.name}: {error}") from error

    def compute(top: int, bottom: int, left: int, right: int) -> FloatArray:
        with config_context(progress=False):
            return evaluate(function, ask(top, bottom, left, right), pairs=wide)

    rows, cols = len(call.x), len(call.y)
    float32 = pairs(ask(0, min(rows, 1), 0, min(cols, 1))).float32
    return Values(core.tiled(rows, cols, _TILE, compute), float32)


class LazyMatrix:
    def __init__(self, function: Pairwise, call: Call, *, own_rows: bool = False) -> None:
        """With `own_rows`, only empty rows of `call.x` are worth a warning."""
        proved = require_function(function)._guarantee()
        self.call = call = replace(call, streamed=True)
        self._calls_python = function._traits().whole_matrix
        values = tiled(function, call) if self._calls_python else function._pairs(call)
        if own_rows:
            call.empty_rows.pop(call.y.name, None)
        warn_of_empty_rows(call, stacklevel=3)
        self.pairs, self.float32, self.dtype = values.pairs, values.float32, values.dtype
        self.shape = values.pairs.shape
        self.size = self.shape[0] * self.shape[1]
        self.symmetric = proved.symmetric and call.x is call.y
        self.unbounded = proved.unbounded

    def native(self, advance: Advance = None) -> core.Request:
        if not self._calls_python:
            return core.watched(self.call.native(), advance)
        with config_context(n_threads=1):  # a user's function stays on the caller's thread
            return core.watched(self.call.native(), advance)

    def strip_height(self, memory: Any) -> int:
        """The number of rows that fit in `memory` bytes."""
        if isinstance(memory, float) and memory.is_integer():
            memory = int(memory)
        memory = checks.integer("memory", memory, low=1)
        row = self.shape[1] * self.dtype.itemsize
        if memory < row:
            raise ValueError(f"memory is {memory:,} bytes, but one row takes {row:,}; raise it")
        height = max(1, min(memory // max(row, 1), self.shape[0]))
        require_memory(height * row, "one block", "lower memory")
        return int(height)

    def rows(self, begin: int, end: int, advance: Advance = None) -> FloatArray:
        block = np.empty((end - begin, self.shape[1]), self.dtype)
        core.fill_strip(self.pairs, begin, end, block, False, self.unbounded, self.native(advance))
        return block

    def strips(self, height: int, *, triangle: bool = False) -> Iterator[tuple[int, int, Advance]]:
        """Ranges of rows, each with its share of one progress bar."""
        n_rows, n_columns = self.shape
        with progress_bar(self.size) as advance:
            for begin in range(0, n_rows, height):
                before = begin * (2 * n_columns - begin if triangle else n_columns)
                yield begin, min(begin + height, n_rows), _shifted(advance, before)


def _shifted(advance: Advance, before: int) -> Advance:
    if advance is None:
        return None
    return lambda done, total: advance(before + done, total)
