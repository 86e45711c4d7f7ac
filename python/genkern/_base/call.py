"""The arguments of one call, as they travel down an expression."""

import math
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from genkern._base.stores import Entry, Store
from genkern._base.values import Values
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, Table
from genkern._runtime import config
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core, instruction_set
from genkern._runtime.progress import progress_bar


class EmptyRowWarning(UserWarning):
    """Some rows sum to zero, and are read as a point mass on one extra bin."""


@dataclass(frozen=True, slots=True)
class Call:
    x: Samples
    y: Samples
    matched: bool = False
    """False: every x against every y. True: one column, with x[i] against y[i]."""
    store: Store | None = None
    empty_rows: dict[str, list[int]] = field(default_factory=dict)
    streamed: bool = False
    """Whether the whole matrix must never be held, not even by a cache."""

    @classmethod
    def of(cls, X: Any, Y: Any = None, *, matched: bool = False) -> "Call":
        x = Samples(X, "X")
        return cls(x, x if Y is None or Y is X else Samples(Y, "Y"), matched)

    def between(self, x: Samples, y: Samples, *, matched: bool | None = None) -> "Call":
        return replace(self, x=x, y=y, matched=self.matched if matched is None else matched)

    def mapped(self, function: Callable[[Samples], Samples]) -> "Call":
        x = function(self.x)
        return self.between(x, x if self.x is self.y else function(self.y))

    @property
    def n_columns(self) -> int:
        return int(max(side.table().values.shape[1] for side in (self.x, self.y)))

    @property
    def float32(self) -> bool:
        """Whether both arguments are float32 rows; an empty list has no say."""
        tables = [side.table() for side in (self.x, self.y)]
        sized = [table for table in tables if table.values.shape != (0, 0)]
        return all(table.float32 for table in sized or tables)

    def native(self) -> core.Request:
        # Python delivers signals to the main thread only.
        interruptible = threading.current_thread() is threading.main_thread()
        return core.Request(config.thread_count(), interruptible, self.matched)

    def rows(self, domain: core.Domain, smoothing: float = 0) -> tuple[core.Rows, core.Rows]:
        """Both arguments as checked rows with the same columns."""
        native = self.native()

        def read(table: Table, kept: bool = False) -> core.Rows:
            reader = core.keep_rows if kept else core.read_rows
            return reader(table.native(), domain, smoothing, table.name, native)

        def read_side(samples: Samples, table: Table) -> core.Rows:
            # Reading the table as it came comes first, so that an error names the user's column.
            rows = samples.derived((domain, smoothing), lambda: read(samples.table(), samples.kept))
            if empty := rows.empty_rows:
                self.empty_rows[samples.name] = empty
            return rows if table is samples.table() else read(table)

        if self.x is self.y:
            rows = read_side(self.x, self.x.table())
            return rows, rows
        x = self.x.table().aligned_with(self.y.table())
        return read_side(self.x, x), read_side(self.y, self.y.table().aligned_with(x))

    def on_rows(
        self,
        engine: Callable[..., core.Pairs],
        domain: core.Domain,
        *args: float,
        smoothing: float = 0,
        symmetric: bool = True,
    ) -> Values:
        """The base quantity that `engine(x, y, request, *args)` gives for numeric rows."""

        def make() -> Values:
            pairs = engine(*self.rows(domain, smoothing), self.native(), *args)
            return Values(pairs, self.float32)

        def key() -> object:
            digests = self.x.table_digest(), self.y.table_digest()
            return engine.__name__, domain.name, args, smoothing, digests

        return self.base(make, key, symmetric=symmetric)

    def base(
        self, make: Callable[[], Values], key: Callable[[], object], *, symmetric: bool = True
    ) -> Values:
        """A base quantity, from the cache if there is one. The repr of `key()` identifies it."""
        if self.store is None or self.streamed:
            return make()
        made: list[Values] = []

        def compute(limit: int | None) -> Entry | None:
            earlier = dict(self.empty_rows)
            self.empty_rows.clear()
            made.append(values := make())
            empty = [self.empty_rows.get(side.name, []) for side in (self.x, self.y)]
            self.empty_rows.update(earlier)
            rows, cols = values.pairs.shape
            if limit is not None and 8 * rows * cols > limit:
                return None
            wide = Values(values.pairs, float32=False)
            return (
                self.compute(wide, symmetric=symmetric, allow_infinite=True),
                values.float32,
                empty,
            )

        identity = (config.__version__, instruction_set, self.matched, self.x is self.y, key())
        entry = self.store.fetch(repr(identity), compute)
        if entry is None:
            return made[0] if made else make()
        for side, empty in zip((self.x, self.y), entry[2], strict=True):
            if empty:
                self.empty_rows[side.name] = empty
        return Values(core.stored(entry[0]), entry[1])

    def listed(self, values: Values) -> list[float]:
        return core.values(values.pairs, self.native())

    def outer_sum(self, first: list[float], second: list[float]) -> Values:
        # Float32, so that it leaves the dtype to the values that it is combined with.
        return Values(core.outer_sum(first, second, self.native()), float32=True)

    def squared_distance(self, values: Values, first: list[float], second: list[float]) -> Values:
        return Values(
            core.squared_distance(values.pairs, first, second, self.native()), values.float32
        )

    def warn_of_empty_rows(self, stacklevel: int) -> None:
        if self.empty_rows:
            found = " and ".join(
                f"{name} has {len(rows)} empty row{'s' * (len(rows) > 1)} (first: row {rows[0]})"
                for name, rows in self.empty_rows.items()
            )
            message = f"{found}; empty rows count as equal to each other and disjoint from the rest"
            warnings.warn(message, EmptyRowWarning, stacklevel=stacklevel + 1)

    def compute(
        self, values: Values, *, symmetric: bool, allow_infinite: bool, out: Any = None
    ) -> FloatArray:
        result = self.output(values.pairs.shape, values.dtype, out)
        symmetric = symmetric and self.x is self.y and not self.matched
        if self.matched:
            core.fill(values.pairs, result, symmetric, allow_infinite, self.native(), None)
            return result
        with progress_bar(result.size) as advance:
            core.fill(values.pairs, result, symmetric, allow_infinite, self.native(), advance)
        return result

    def output(self, shape: tuple[int, ...], dtype: np.dtype[Any], out: Any) -> FloatArray:
        """A new array for a result, or `out` once it is checked."""
        if out is None:
            sizes = " x ".join(f"{size:,}" for size in shape)
            require_memory(
                math.prod(shape) * dtype.itemsize,
                f"a {sizes} {'matrix' if len(shape) == 2 else 'vector'} of {dtype}",
                "pass a np.memmap as out, or use gram_blocks or save_gram",
            )
            return np.empty(shape, dtype)
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, got {type(out).__name__}")
        if out.shape != shape or out.dtype != dtype:
            raise ValueError(
                f"out must have shape {shape} and dtype {dtype}, not {out.shape} and {out.dtype}"
            )
        if not out.flags.writeable:
            raise ValueError("out is read-only; pass a writeable array")
        for side in (self.x, self.y):
            if isinstance(side.data, np.ndarray) and np.shares_memory(out, side.data):
                raise ValueError(f"out overlaps {side.name}; pass a separate array")
        return out
