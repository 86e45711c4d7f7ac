"""Turns arrays, sparse matrices and data frames into the two layouts that the core reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._input.containers import (
    Kind,
    Names,
    columns_of,
    is_frame,
    is_indexed,
    is_labelled_row,
    kind_of,
    normalized,
    one_of_each_type,
    positions_of,
    refuse_known_layout,
    take_rows,
    to_numpy,
)
from genkern._input.windows import are_windows
from genkern._runtime.callers import warn
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core

FloatArray = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Table:
    """Float32 or float64 rows: a C-ordered array, or a CSR array with sorted, distinct indices."""

    values: Any
    name: str
    columns: Names = None
    from_series: bool = False

    @property
    def float32(self) -> bool:
        return bool(self.values.dtype == np.float32)

    def dense(self) -> FloatArray:
        rows: FloatArray = self.values
        if not isinstance(rows, np.ndarray):
            purpose = f"a dense copy of {self.name}"
            require_memory(8 * rows.shape[0] * rows.shape[1], purpose, "make it smaller")
            rows = rows.toarray()
        return rows

    def native(self) -> core.Matrix:
        rows = self.values
        if isinstance(rows, np.ndarray):
            return core.Matrix.dense(rows)
        return core.Matrix.sparse(rows.data, rows.indices, rows.indptr, rows.shape[1], self.name)

    def is_window_beside(self, other: "Table") -> bool:
        """Whether both are Series, from different stretches of a longer one."""
        if not (self.from_series and other.from_series and self.columns and other.columns):
            return False
        first, second = sorted((self.name, other.name))
        indexes = self.columns, other.columns
        return self.columns != other.columns and are_windows(
            indexes, f"{first} and {second}", f"[*{first}, *{second}]"
        )

    def aligned_with(self, other: "Table") -> "Table":
        """This table, with named columns in the other's order and no samples in its width."""
        if self.values.shape == (0, 0):
            return Table(np.empty((0, other.values.shape[1]), other.values.dtype), self.name)
        if self.columns is None or other.columns is None or self.columns == other.columns:
            return self
        if self.is_window_beside(other):
            return self
        positions = matched_columns(self.columns, other.columns, f"{self.name} and {other.name}")
        return Table(
            as_table(self.values[:, positions], self.name).values, self.name, other.columns
        )


def matched_columns(columns: Sequence[Any], wanted: Sequence[Any], both: str) -> list[int]:
    """Where each of `wanted` is among `columns`."""
    if (positions := positions_of(wanted, columns)) is not None:
        return positions
    if unshared := set(columns) ^ set(wanted):
        remedy = "with 0 for a count that one lacks"
        if set(columns).isdisjoint(wanted):
            remedy = "or pass an array to go by position"
        raise ValueError(
            f"{both} have different columns, such as {min(unshared, key=repr)!r}; give both the "
            f"same columns, {remedy}"
        )
    raise ValueError(
        f"{both} have repeated column names in different orders, so they cannot be aligned; "
        "make the names unique"
    )


def warn_of_column(table: Table) -> None:
    """For histograms of one bin, which are all alike. OpenCV gives a histogram as a column."""
    if isinstance(table.values, np.ndarray) and (table.values != table.values[:1]).any():
        remedy = f"pass np.transpose({table.name}) if the column is one histogram"
        if table.name.endswith("]"):  # a field of the samples
            remedy = "give OnField a list of all the histogram's columns"
        warn(
            f"{table.name} has one column, so each row is a histogram of one bin and all are "
            f"alike; {remedy}"
        )


def as_table(data: Any, name: str, *, halves: bool = False) -> Table:
    """With `halves`, dense half precision becomes float32 rather than float64."""
    if isinstance(data, Table):
        return data
    data, columns = normalized(data), None
    if kind_of(data) is not Kind.ARRAY or data.ndim == 1:
        data, columns = _rows_and_labels(data)
    if kind_of(data) is Kind.SPARSE:
        return Table(_clean_sparse(data, name), name, columns)
    values = as_floats(data, name, halves=halves)
    if values.shape == (0,):
        values = values.reshape(0, 0)
    if values.ndim != 2:
        refuse_known_layout(data, name)
        _require_matrix(values.shape, name)
    return Table(values, name, columns, columns is not None and not is_frame(data))


def _rows_and_labels(data: Any) -> tuple[Any, Names]:
    if is_frame(data):
        dtypes = set(data.dtypes) if is_indexed(data) else ()
        if dtypes and all(getattr(dtype, "fill_value", None) == 0 for dtype in dtypes):
            return data.sparse.to_coo(), columns_of(data)
        return data, columns_of(data)
    if not (cells := cells_of(data)):
        return data, None
    types = one_of_each_type(cells)
    if all(map(sparse.issparse, types)) and {row.shape[:-1] for row in cells} <= {(), (1,)}:
        return sparse.vstack([_clean_sparse(row.reshape((1, -1)), "a row") for row in cells]), None
    if any(map(is_labelled_row, types)):
        first, *others = filter(is_labelled_row, cells)
        shared = all(
            row.index.equals(first.index) or set(row.index) == set(first.index) for row in others
        )
        return cells, columns_of(first) if shared else None
    return cells if all(map(np.iterable, types)) else data, None


def cells_of(data: Any) -> Sequence[Any]:
    """The objects in a list or in one column of objects. Other containers have none."""
    kind = kind_of(data)
    if kind is Kind.LIST:
        cells: Sequence[Any] = data
        return cells
    if kind is Kind.SERIES or (kind is Kind.ARRAY and data.ndim == 1):
        column = np.asarray(data)
        return list(column) if column.dtype == object or column.ndim > 1 else []
    return []


def as_floats(data: Any, name: str, *, halves: bool = False) -> FloatArray:
    """A dense, C-ordered array of any shape: float32 if it was, else float64."""
    kind = kind_of(data)
    if kind is Kind.TEXT:
        raise TypeError(f"{name} is a string, but numbers are expected; vectorise it first")
    if kind is Kind.SPARSE:
        rows = data if data.ndim == 2 else data.reshape((1, -1))
        return as_table(rows, name).dense().reshape(data.shape)
    values = data if type(data) is np.ndarray else to_numpy(data, name)
    if values.dtype.kind == "O":
        refuse_known_layout(data, name)
        _require_numbers(values, name)
    else:
        _require_real(values.dtype, name)
    dtype = np.float32 if halves and values.dtype.char == "e" else _float_type(values.dtype)
    if values.dtype != dtype or not values.flags.c_contiguous:
        n_bytes = values.size * np.dtype(dtype).itemsize
        require_memory(n_bytes, f"a copy of {name} as floats", "pass fewer samples at a time")
    floats: FloatArray = np.asarray(values, dtype, order="C")
    return floats if floats.flags.aligned else floats.copy()


def is_float32(data: Any) -> bool:
    """Whether one array, frame or tensor is, or all in a list of them."""
    if kind_of(data) is Kind.LIST:
        return bool(data) and all(np.iterable(item) and is_float32(item) for item in data)
    if is_frame(data):
        data = take_rows(data, np.arange(min(len(data), 1)))
    if kind_of(data) in (Kind.FRAME, Kind.SERIES, Kind.TENSOR):
        data = to_numpy(data, "X")
    dtype = getattr(data, "dtype", None)
    return isinstance(dtype, np.dtype) and _float_type(dtype) is np.float32


def _float_type(dtype: np.dtype[Any]) -> Any:
    return np.float32 if dtype.kind == "f" and dtype.itemsize == 4 else np.float64


def _require_matrix(shape: tuple[int, ...], name: str) -> None:
    if len(shape) == 2:
        return
    remedy = f"np.reshape({name}, (len({name}), -1)) makes a row of each sample"
    if len(shape) == 1:
        remedy = (
            f"write [{name}] for one sample, as an array's reshape(1, -1) does, or "
            f"np.array({name})[:, None] for one number a sample"
        )
    raise ValueError(
        f"{name} must have two dimensions, a row for each sample, but has shape {shape}; "
        + (remedy if shape else "pass a list of rows")
    )


def _require_real(dtype: np.dtype[Any], name: str) -> None:
    if dtype.kind == "c":
        raise ValueError(f"{name} is complex; pass its real part or its absolute value")
    if dtype.kind not in "biuf":
        remedy = "vectorise text first" if dtype.kind in "SUT" else "convert it to floats"
        remedy = f"pd.DataFrame({name}) makes columns of its fields" if dtype.names else remedy
        raise TypeError(f"{name} must hold numbers, but has dtype {dtype}; {remedy}")


def _require_numbers(values: NDArray[Any], name: str) -> None:
    def is_number(kind: type) -> bool:
        return hasattr(kind, "__float__") and not issubclass(kind, str | complex | np.ndarray)

    if all(map(is_number, set(map(type, values.flat)))):
        return
    where, value = next(item for item in np.ndenumerate(values) if not is_number(type(item[1])))
    if values.ndim == 0:
        remedy = f"pd.DataFrame({name})" if isinstance(value, Mapping) else f"list({name})"
        raise TypeError(
            f"{name} must hold numbers in a list, an array or a DataFrame, got "
            + (f"{type(value).__name__}; pass {remedy}" if np.iterable(value) else f"{value!r:.40}")
        )
    place = f"row {where[0]}, column {where[1]}" if len(where) == 2 else f"position {where}"
    raise TypeError(
        f"{name} has {value!r:.40} at {place}, where the argument must be a real number; "
        "drop, fill or vectorise it"
    )


def _clean_sparse(matrix: Any, name: str) -> Any:
    _require_matrix(matrix.shape, name)
    _require_real(matrix.dtype, name)
    require_memory(32 * matrix.shape[0], f"indexing the rows of {name}", "pass fewer at a time")
    try:
        rows = _checked_copy(matrix)
    except (ValueError, IndexError, OverflowError) as error:
        raise ValueError(f"{name} is a corrupt sparse matrix ({error}); rebuild it") from error
    # Repeated entries add up: as floats, which cannot wrap around, unless they are flags.
    if rows.dtype != bool:
        rows.data = rows.data.astype(_float_type(rows.dtype), copy=False)
    rows = sparse.csr_array(rows)
    rows.sum_duplicates()
    return rows.astype(_float_type(rows.dtype), copy=False)


def _checked_copy(matrix: Any) -> Any:
    """SciPy converts without checking indices, and repairs in place, so it gets a checked copy."""
    if matrix.format == "lil":
        if len(matrix.rows) != matrix.shape[0] or any(
            len(indices) != len(data)
            for indices, data in zip(matrix.rows, matrix.data, strict=True)
        ):
            raise ValueError("its rows and data differ in length")
        matrix = matrix.tocsr()
    if matrix.format not in ("csr", "csc", "bsr"):
        # These constructors check their indices.
        return matrix.copy().tocoo()
    if (np.diff(matrix.indptr) < 0).any():
        raise ValueError("indptr decreases")
    copy = type(matrix)((matrix.data, matrix.indices, matrix.indptr), matrix.shape, copy=True)
    copy.check_format(full_check=True)
    return copy
