"""Turns arrays, sparse matrices and data frames into the two layouts that the core reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._runtime.memory import require_memory
from genkern._runtime.native import core

FloatArray = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Table:
    """Float32 or float64 rows: a C-ordered array, or a CSR array with sorted, distinct indices."""

    values: Any
    name: str
    columns: tuple[Any, ...] | None = None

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

    def aligned_with(self, other: "Table") -> "Table":
        """This table, with named columns in the other's order and no samples in its width."""
        if self.values.shape == (0, 0):
            return Table(np.empty((0, other.values.shape[1]), other.values.dtype), self.name)
        if self.columns is None or other.columns is None or self.columns == other.columns:
            return self
        if unshared := set(self.columns) ^ set(other.columns):
            raise ValueError(
                f"{self.name} and {other.name} have different columns, such as "
                f"{min(unshared, key=repr)!r}; reindex both to the same columns"
            )
        position = {column: index for index, column in enumerate(self.columns)}
        if not len(position) == len(self.columns) == len(other.columns):
            raise ValueError(
                f"{self.name} and {other.name} have repeated column names in different orders, "
                "so they cannot be aligned; make the names unique"
            )
        reordered = as_table(self.values[:, [position[c] for c in other.columns]], self.name)
        return Table(reordered.values, self.name, other.columns)


def as_table(data: Any, name: str) -> Table:
    if sparse.issparse(data):
        return Table(_clean_sparse(data, name), name)
    columns = tuple(data.columns) if hasattr(data, "columns") else None
    if columns and all(
        getattr(t, "fill_value", None) == 0 for t in getattr(data, "dtypes", [None])
    ):
        return Table(_clean_sparse(data.sparse.to_coo(), name), name, columns)
    values = as_floats(data, name)
    if values.shape == (0,):
        values = values.reshape(0, 0)
    _require_matrix(values.shape, name)
    return Table(values, name, columns)


def as_floats(data: Any, name: str) -> FloatArray:
    """A C-ordered array of any shape: float32 if it was, else float64."""
    if isinstance(data, str | bytes):
        raise TypeError(f"{name} is a string, but numbers are expected; vectorise it first")
    if np.ma.is_masked(data):
        where = tuple(np.argwhere(np.ma.getmaskarray(data))[0].tolist())
        raise ValueError(f"{name} has a masked value at {where}; fill it first")
    try:
        values = np.asarray(data)
    except ValueError as error:
        raise ValueError(_ragged_message(data, name)) from error
    if values.dtype.kind == "O":
        _require_numbers(values, name)
    else:
        _require_real(values.dtype, name)
    dtype = _float_type(values.dtype)
    if values.dtype != dtype or not values.flags.c_contiguous:
        n_bytes = values.size * np.dtype(dtype).itemsize
        require_memory(n_bytes, f"a copy of {name} as floats", "pass fewer samples at a time")
    floats: FloatArray = np.asarray(values, dtype, order="C")
    return floats if floats.flags.aligned else floats.copy()


def _float_type(dtype: np.dtype[Any]) -> Any:
    return np.float32 if dtype.kind == "f" and dtype.itemsize == 4 else np.float64


def _require_matrix(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2:
        remedy = f"write [{name}] or {name}.reshape(1, -1) for one sample"
        raise ValueError(
            f"{name} must have two dimensions, a row for each sample, but has shape {shape}; "
            + (remedy if len(shape) == 1 else "reshape it")
        )


def _require_real(dtype: np.dtype[Any], name: str) -> None:
    if dtype.kind == "c":
        raise ValueError(f"{name} is complex; pass its real part or its absolute value")
    if dtype.kind not in "biuf":
        remedy = "vectorise text first" if dtype.kind in "SUT" else "convert it"
        raise TypeError(f"{name} must hold numbers, but has dtype {dtype}; {remedy}")


def _require_numbers(values: NDArray[Any], name: str) -> None:
    def is_number(kind: type) -> bool:
        return hasattr(kind, "__float__") and not issubclass(kind, str | complex | np.ndarray)

    if all(map(is_number, set(map(type, values.flat)))):
        return
    where, value = next(item for item in np.ndenumerate(values) if not is_number(type(item[1])))
    if values.ndim == 1 and isinstance(value, list | tuple | np.ndarray):
        raise ValueError(_ragged_message(values, name))
    place = f"row {where[0]}, column {where[1]}" if len(where) == 2 else f"position {where}"
    raise TypeError(
        f"{name} has {value!r:.40} at {place}, where the argument must be a real number; "
        "drop, fill or vectorise it"
    )


def _ragged_message(rows: Any, name: str) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            return (
                f"{name} is ragged: row {index} has {length} values and row 0 has {lengths[0]}; "
                "give every row the same columns"
            )
    return f"{name} holds nested sequences; stack its rows into one array of numbers"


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


def for_scikit_learn(X: Any) -> Any:
    """Refuses what its checks let through: corrupt indices, masked values and digits as text."""
    if sparse.issparse(X):
        return as_table(X, "X").values
    if isinstance(X, list | tuple | np.ndarray):
        first = next(iter(X), None) if isinstance(X, list | tuple) else X
        if np.ma.is_masked(X) or np.asarray(first).dtype.kind in "SU":
            as_floats(X, "X")
    return X
