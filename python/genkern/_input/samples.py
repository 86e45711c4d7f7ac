"""One argument of a call: a set of samples of any type."""

import copy
from collections.abc import Callable, Hashable, Mapping, Set, Sized
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from genkern._input import containers
from genkern._input.containers import Kind, Names, kind_of
from genkern._input.identity import Identity, identify
from genkern._input.tables import Table, as_table, cells_of, is_float32

_T = TypeVar("_T")


class Samples:
    """What is derived from the samples is derived once, however many kernels ask.

    `data` stays in the caller's container, which is what the caller's own functions and models
    expect, and so it keeps its labels wherever it is copied, cut or sent.

    `kept` samples outlive the call, as a reference set does. Their data must not change, and the
    key of whatever is derived from them must hold every parameter on which it depends.
    """

    earlier: "Samples | None" = None
    """The same data at an earlier stage of a fit, with which derived things are shared."""

    def __init__(self, data: Any, name: str = "X", *, kept: bool = False) -> None:
        self.data = containers.normalized(data)
        self.name = name
        self.kept = kept
        self._derived: dict[Hashable, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_derived": {}}  # native objects, and keys that hold addresses

    def derived(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if key not in self._derived:
            made = make() if self.earlier is None else self.earlier.derived(key, make)
            # Samples that are derived from kept ones live as long.
            for part in (made if isinstance(made, list | tuple) else [made]) if self.kept else ():
                if isinstance(part, Samples):
                    part.kept = True
            self._derived.setdefault(key, made)
        result: _T = self._derived[key]
        return result

    def table(self) -> Table:
        known: Table | None = self._derived.get("table")  # a small call asks ten times
        return known or self.derived("table", lambda: as_table(self.data, self.name))

    def __len__(self) -> int:
        data, name, kind = self.data, self.name, kind_of(self.data)
        if kind is Kind.TEXT:
            what = "string" if isinstance(data, str | bytes) else "sequence"
            shown = repr(data) if what == "string" and len(data) <= 20 else name
            raise TypeError(f"{name} is one {what}, not a list of samples; write [{shown}]")
        if kind is Kind.SPARSE or isinstance(data, Table):
            return self.shape[0]
        if isinstance(data, Mapping | Set) or not isinstance(data, Sized) or _is_scalar(data):
            containers.refuse_known_layout(data, name)
            remedy = f"list({name})" if np.iterable(data) else f"[{name}] for one sample"
            if isinstance(data, Mapping):
                remedy = f"list({name}.values()), or pd.DataFrame({name}) if it holds columns"
            raise TypeError(
                f"{name} must be a list, an array or a DataFrame of samples, "
                f"got {type(data).__name__}; pass {remedy}"
            )
        return len(data)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the container: a list has one dimension, whatever it holds."""
        data = self.data.values if isinstance(self.data, Table) else self.data
        return tuple(getattr(data, "shape", ())) or (len(self),)

    @property
    def is_table(self) -> bool:
        """Whether it is a frame or a sparse matrix, which can only hold rows."""
        return kind_of(self.data) in (Kind.FRAME, Kind.SPARSE) or isinstance(self.data, Table)

    @property
    def columns(self) -> Names:
        """The labels of a frame's columns, or of those of the first sample if that is a frame."""
        if isinstance(self.data, Table):
            return self.data.columns
        frame = self.data
        if cells := self.cells():
            frame = getattr(cells[0], "points", cells[0])
        return containers.columns_of(frame) if containers.is_frame(frame) else None

    @property
    def index(self) -> Any:
        """The labels of the samples, as a pandas Index; or None."""
        return containers.index_of(self.data)

    def labelled_rows(self) -> list[Any]:
        """The samples that are pandas Series, whose labels are columns if they are read as rows."""
        cells = self.cells()
        if not any(map(containers.is_labelled_row, containers.one_of_each_type(cells))):
            return []
        return list(filter(containers.is_labelled_row, cells))

    def cells(self) -> Any:
        """The samples, if they are objects in a list or a column; otherwise an empty list."""
        return self.derived("cells", lambda: (cells_of(self.data),))[0]

    @property
    def float32(self) -> bool:
        """Whether the samples are float32, as one matrix or as a list of arrays."""
        if isinstance(self.data, Table):
            return self.data.float32
        arrays = [getattr(cell, "points", cell) for cell in self.cells()] or [self.data]
        return self.derived("float32", lambda: all(map(is_float32, arrays)))

    def items(self) -> list[Any]:
        """The samples one by one."""
        data, size, kind = self.data, len(self), kind_of(self.data)
        if kind is Kind.SPARSE or isinstance(data, Table):
            rows = self.table().values
            return list(rows) if isinstance(rows, np.ndarray) else [rows[[i]] for i in range(size)]
        if kind is Kind.OTHER:
            containers.refuse_known_layout(data, self.name)
        if kind is Kind.FRAME or isinstance(data, np.matrix):
            return list(containers.to_numpy(data, self.name))
        return list(np.asarray(data) if kind is Kind.SERIES and self.index is None else data)

    def arrays(self) -> list[Any]:
        """`items`, with the rows of a sparse matrix as those of a dense one."""
        return list(self.table().dense()) if kind_of(self.data) is Kind.SPARSE else self.items()

    def subset(self, indices: NDArray[np.integer[Any]], name: str | None = None) -> "Samples":
        data, name = self.data, name or self.name
        if isinstance(data, Table):
            return Samples(Table(data.values[indices], name, data.columns), name)
        rows = self.table().values if kind_of(data) is Kind.SPARSE else data
        return Samples(containers.take_rows(rows, indices), name)

    def copy(self) -> "Samples":
        """Samples that later changes to the caller's data cannot reach."""
        len(self)  # refuses what is no collection before it is copied
        return Samples(copy.deepcopy(containers.detached(self.data)), self.name)

    def as_histogram(self) -> "Samples":
        """A Series of numbers with labels, as ``value_counts`` gives, is one row."""
        data = self.data
        if not containers.is_labelled_row(data) or self.cells():
            return self
        counted = type(data.index).__name__ == "RangeIndex"  # more likely a column of a frame
        return self if counted else Samples([data], self.name)

    def as_logits(self) -> "Samples":
        """Rows in which half precision is float32."""

        def read() -> "Samples":
            return Samples(as_table(self.data, self.name, halves=True), self.name)

        rows = self.derived("logits", read)
        rows.name = self.name
        return rows

    def widened(self) -> "Samples":
        """Arrays of float32 as float64."""
        if kind_of(self.data) is not Kind.ARRAY or not self.float32:
            return self
        if self.cells():
            return Samples([Samples(cell).widened().data for cell in self.cells()], self.name)
        return Samples(self.data.astype(np.float64), self.name)

    def identity(self) -> Identity:
        return self.derived("identity", lambda: identify(self.data, data=True))

    _content = identity


def _is_scalar(data: Any) -> bool:
    return getattr(data, "ndim", None) == 0
