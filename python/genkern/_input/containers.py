"""The kinds of container that hold samples, and the few things that are asked of each."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.stable.v2 import dependencies
from numpy.typing import NDArray
from scipy import sparse

from genkern._input.windows import are_windows

Names = tuple[Any, ...] | None
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


class Kind(Enum):
    ARRAY = auto()
    LIST = auto()
    SPARSE = auto()
    FRAME = auto()
    SERIES = auto()
    TENSOR = auto()
    TEXT = auto()
    """One string, or one sequence of Biopython or scikit-bio."""
    OTHER = auto()


_kinds: dict[type, Kind] = {np.ndarray: Kind.ARRAY, list: Kind.LIST, str: Kind.TEXT}


def kind_of(data: Any) -> Kind:
    """Found once for each type, since asking narwhals takes as long as a small matrix does."""
    kind = _kinds.get(type(data))
    return kind or _kinds.setdefault(type(data), _find_kind(data))


def _find_kind(data: Any) -> Kind:
    members = set(dir(type(data)))
    if isinstance(data, np.ndarray):
        return Kind.ARRAY
    if isinstance(data, list | tuple):
        return Kind.LIST
    if sparse.issparse(data):
        return Kind.SPARSE
    if dependencies.is_into_dataframe(data):
        return Kind.FRAME
    if dependencies.is_into_series(data):
        return Kind.SERIES
    if isinstance(data, str | bytes | bytearray) or members & {"reverse_complement", "iter_kmers"}:
        return Kind.TEXT
    return Kind.TENSOR if members >= {"__array__", "detach"} else Kind.OTHER


def normalized(data: Any) -> Any:
    """The caller's own object, unless it only stands for a frame or an array."""
    kind = kind_of(data)
    if kind is Kind.TENSOR:
        return data.detach()  # one that tracks gradients can be neither read nor copied
    if kind is Kind.FRAME and not is_indexed(data):
        return _without_stored_index(data)
    if kind is not Kind.OTHER:
        return data
    if hasattr(type(data), "to_data_frame") and hasattr(data, "ids"):  # scikit-bio's matrices
        return data.to_data_frame()
    if hasattr(type(data), "__dask_graph__") and hasattr(type(data), "iloc"):
        return data.compute()  # narwhals wants a plugin for Dask's frames
    if dependencies.is_into_lazyframe(data):
        return normalized(nw.from_native(data).collect().to_native())
    if hasattr(type(data), "__arrow_c_stream__"):
        return normalized(nw.from_arrow(data, backend="pyarrow").to_native())
    return np.asarray(data) if hasattr(type(data), "__arrow_c_array__") else data


def _without_stored_index(data: Any) -> Any:
    """Arrow and Parquet keep the index of a pandas frame as columns."""
    frame = nw.from_native(data)
    metadata = getattr(data.schema, "pandas_metadata", None) or {}
    stored = metadata.get("index_columns", ())
    index = [c for c in frame.columns if c in stored or _UNNAMED_INDEX.fullmatch(c)]
    return frame.drop(index).to_native() if 0 < len(index) < len(frame.columns) else data


def detached(data: Any) -> Any:
    """With no tensor that tracks gradients, in nested lists either."""
    if type(data) in (list, tuple) and not _is_plain(data):
        return type(data)(map(detached, data))
    return normalized(data) if kind_of(data) is Kind.TENSOR else data


def is_frame(data: Any) -> bool:
    return kind_of(data) is Kind.FRAME


def is_indexed(data: Any) -> bool:
    """Whether it is a frame or a series whose rows have labels, as in pandas."""
    return kind_of(data) in (Kind.FRAME, Kind.SERIES) and hasattr(type(data), "iloc")


def partitioned_index(data: Any) -> Any:
    """The index of a Dask frame or series, as a pandas series; empty for other partitions."""
    return data.index.compute().to_series() if hasattr(type(data), "loc") else []


def is_labelled_row(data: Any) -> bool:
    return kind_of(data) is Kind.SERIES and is_indexed(data)


def is_graph(data: Any) -> bool:
    """Whether it is one of networkx."""
    return hasattr(type(data), "is_directed") and hasattr(type(data), "is_multigraph")


def one_of_each_type(items: Sequence[Any]) -> list[Any]:
    return list(dict(zip(map(type, items), items, strict=True)).values())


def shape_of(item: Any) -> tuple[int, ...]:
    item = normalized(item) if is_frame(item) else item
    return tuple(item.shape if hasattr(item, "shape") else to_numpy(item, "a sample").shape)


def columns_of(data: Any) -> Names:
    """The labels along the last axis: a frame's columns, or the index of a series."""
    if is_indexed(data):  # pandas allows repeated names, which narwhals refuses
        return tuple(data.axes[-1].tolist())
    return tuple(nw.from_native(normalized(data)).columns) if is_frame(data) else None


def index_of(data: Any) -> Any:
    """The labels of the rows, as a pandas Index; or None."""
    return data.index if is_indexed(data) else None


def take_rows(data: Any, indices: NDArray[np.integer[Any]]) -> Any:
    kind, indices = kind_of(data), np.array(indices, np.int64)  # tensors refuse reversed views
    if is_indexed(data):
        return data.take(indices)
    if kind in (Kind.FRAME, Kind.SERIES):
        return nw.from_native(data, allow_series=True)[indices].to_native()
    if kind is Kind.OTHER and hasattr(data, "__array__") and not hasattr(data, "shape"):
        return np.asarray(data)[indices]
    return data[indices] if hasattr(data, "shape") else [data[i] for i in indices]


def take_columns(frame: Any, positions: list[int]) -> Any:
    if is_indexed(frame):
        return frame.take(positions, axis=1)
    return nw.from_native(frame)[:, positions].to_native()


def positions_of(wanted: Sequence[Any], labels: Sequence[Any]) -> list[int] | None:
    """Where each of `wanted` is among `labels`, if one is a reordering of the other."""
    position = {label: index for index, label in enumerate(labels)}
    if len(position) == len(labels) == len(wanted) and position.keys() == set(wanted):
        return [position[label] for label in wanted]
    return None


def text_of(item: Any) -> str:
    """A sample of the kind TEXT as a string, with a character for each byte."""
    if isinstance(item, bytes | bytearray):
        return item.decode("latin-1")
    return str(getattr(item, "seq", item))  # Biopython's SeqRecord


def to_numpy(data: Any, name: str) -> NDArray[Any]:
    """An array of any shape and dtype. Labelled rows of a list take the order of the first."""
    data = normalized(data)
    kind = kind_of(data)
    if kind is Kind.LIST:
        return _stacked(data, name)
    if kind is Kind.TENSOR:
        return _from_tensor(data, name)
    if kind is Kind.OTHER:
        refuse_known_layout(data, name)
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        where = tuple(np.argwhere(np.ma.getmaskarray(data))[0].tolist())
        raise ValueError(f"{name} has a masked value at {where}; fill it, as np.ma.filled does")
    if kind is Kind.FRAME and not is_indexed(data):
        frame = nw.from_native(data)
        if frame.shape[1] > 1 and any(dtype.is_temporal() for dtype in frame.schema.dtypes()):
            # Objects, as pandas gives; polars would turn the dates into numbers.
            return np.array(frame.rows(), object).reshape(frame.shape)
    values = np.asarray(data)
    if values.dtype == object and kind is Kind.FRAME and is_indexed(data):
        # pandas makes objects of nullable numbers.
        values = nw.from_native(data.set_axis(range(values.shape[1]), axis=1)).to_numpy()
    if values.dtype.kind == "V" and np.can_cast(values.dtype, np.float32):  # JAX's bfloat16
        return values.astype(np.float32)
    return values


def _from_tensor(tensor: Any, name: str) -> NDArray[Any]:
    try:
        try:
            return np.asarray(tensor)
        except TypeError:  # NumPy has no bfloat16
            return np.asarray(tensor.float())
    except (TypeError, RuntimeError) as error:
        raise TypeError(f"{name} is a tensor that NumPy cannot read: {error}") from error


def _stacked(rows: Sequence[Any], name: str) -> NDArray[Any]:
    if not _is_plain(rows):
        rows = [
            row if kind_of(row) is Kind.TEXT else to_numpy(row, f"row {i} of {name}")
            for i, row in enumerate(_aligned(rows, name))
        ]
    try:
        return np.asarray(rows)
    except ValueError as error:
        refuse_known_layout(rows, name)
        raise ValueError(_ragged_message(rows, name)) from error


def _is_plain(items: Sequence[Any]) -> bool:
    """Whether NumPy reads them without loss. Of nested lists it looks into one."""
    return all(
        _is_plain(item)
        if kind_of(item) is Kind.LIST
        else type(item) is np.ndarray or kind_of(item) in (Kind.TEXT, Kind.OTHER)
        for item in one_of_each_type(items)
    )


def _aligned(rows: Sequence[Any], name: str) -> Sequence[Any]:
    labelled = [i for i, row in enumerate(rows) if is_labelled_row(row)]
    rows, first = list(rows), rows[labelled[0]].index if labelled else None
    for i in labelled:
        if first is not None and not rows[i].index.equals(first):
            positions = positions_of(first.tolist(), rows[i].index.tolist())
            indexes = (columns_of(rows[j]) or () for j in labelled)
            if positions is None and are_windows(indexes, name, name):
                return rows
            if positions is None or len(labelled) < len(rows):
                raise ValueError(
                    f"rows {labelled[0]} and {i} of {name} are Series with different labels; "
                    f"pass pd.DataFrame({name}).fillna(0) if the labels are what was counted, or "
                    f"np.array({name}) to go by position, as for windows of a time series"
                )
            rows[i] = rows[i].take(positions)
    return rows


def _ragged_message(rows: Sequence[Any], name: str) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            return (
                f"{name} is ragged: row {index} has {length} values and row 0 has {lengths[0]}; "
                "give every row the same columns"
            )
    return f"{name} holds nested sequences; stack its rows into one array of numbers"


def is_corpus(data: Any) -> bool:
    """Whether it lists documents as gensim does, by pairs of a word's number and its weight."""
    if kind_of(data) is not Kind.LIST or not all(type(row) is list for row in data):
        return False
    return any(data) and all(
        type(pair) is tuple and len(pair) == 2 and isinstance(pair[0], int | np.integer)
        for row in data
        for pair in row
    )


CORPUS_REMEDY = "gensim.matutils.corpus2csc({}, num_terms).T gives a row for each document"


def refuse_known_layout(data: Any, name: str) -> None:
    """Names the call that converts another library's table."""
    if hasattr(type(data), "matrix_data"):
        raise TypeError(
            f"{name} is a biom table, whose samples are columns; pass "
            f"{name}.to_dataframe(dense=True).T, or {name}.matrix_data.T to keep it sparse"
        )
    if hasattr(type(data), "obs_names"):
        raise TypeError(f"{name} is an AnnData; pass {name}.to_df(), or {name}.X to keep it sparse")
    if type(data).__name__.endswith("GroupBy"):
        raise TypeError(
            f"{name} is a grouped table; pass [part[columns] for _, part in {name}] for a sample "
            "from each group, with the columns that hold measurements"
        )
    if is_corpus(data):
        raise ValueError(f"{name} lists pairs of (id, weight); {CORPUS_REMEDY.format(name)}")
    if kind_of(data) is Kind.LIST and data and isinstance(data[0], Mapping):
        raise TypeError(
            f"{name} is a list of dicts, where rows of numbers are expected; pass "
            f"pd.DataFrame({name}).fillna(0), or use scikit-learn's DictVectorizer"
        )
