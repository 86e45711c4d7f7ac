"""Parts of each sample: columns of a table, an item of each record, or the rows of a matrix."""

from numbers import Integral
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from genkern._input.containers import (
    Kind,
    Names,
    is_frame,
    is_indexed,
    is_labelled_row,
    kind_of,
    take_columns,
)
from genkern._input.samples import Samples
from genkern._input.tables import as_table


def field_of(samples: Samples, field: Any, rows: bool) -> Samples:
    """With `rows`, a column of numbers or vectors gives a row for each."""
    column = Samples(_column(samples, field) if len(samples) else [], f"{samples.name}[{field!r}]")
    if not rows or len(column.shape) > 1:
        return column
    cells = [cell if np.iterable(cell) else [cell] for cell in column.items()]
    return Samples(cells, column.name)


def goes_by_position(samples: Samples, field: Any) -> bool:
    """Whether the field counts the columns of a table, rather than naming them."""
    keys = field if isinstance(field, list) else [field]
    if isinstance(field, slice):
        return not isinstance(field.start or field.stop, str)
    labels = samples.columns or ()
    if series := samples.labelled_rows():
        labels = series[0].index
    return _counts(keys, labels)


def _counts(keys: list[Any], labels: Any) -> bool:
    """Whole numbers are labels wherever some of the labels are whole numbers."""
    numbers = all(isinstance(key, Integral) for key in keys)
    return numbers and not any(isinstance(label, Integral) for label in labels)


def _column(samples: Samples, field: Any) -> Any:
    data, name = samples.data, samples.name
    if kind_of(data) is Kind.ARRAY and data.dtype.names:
        data = [dict(zip(data.dtype.names, record, strict=True)) for record in data]
        return [_item(record, field, i, name) for i, record in enumerate(data)]
    if len(samples.shape) != 2:
        return [_item(record, field, i, name) for i, record in enumerate(samples.items())]
    try:
        if is_frame(data):
            return _of_frame(samples, field)
        if sparse.issparse(data):
            return samples.table().values[:, [field] if isinstance(field, Integral) else field]
        return np.asarray(data)[:, field] if isinstance(data, np.matrix) else data[:, field]
    except (KeyError, IndexError, TypeError, ValueError) as error:
        remedy = f"its columns are {list(samples.columns or ())!r:.80}"
        if not is_frame(data):
            remedy = "if an estimator dropped its names, use positions or GramTransformer"
        raise ValueError(f"{name} has no field {field!r}; {remedy}") from error


def _of_frame(samples: Samples, field: Any) -> Any:
    frame, labels = samples.data, samples.columns or ()
    several = isinstance(field, list | slice | range | np.ndarray)
    if isinstance(field, slice):
        start, stop = field.start, field.stop
        if not goes_by_position(samples, field):  # a slice of names includes its end
            start = None if start is None else labels.index(start)
            stop = None if stop is None else labels.index(stop) + 1
        return take_columns(frame, list(range(len(labels))[start : stop : field.step]))
    keys = list(field) if several else [field]
    if _counts(keys, labels):
        picked = take_columns(frame, np.arange(len(labels))[keys].tolist())
    elif is_indexed(frame):
        return frame[field]
    else:
        picked = take_columns(frame, [labels.index(key) for key in keys])
    return picked if several else nw.from_native(picked)[:, 0].to_native()


def _item(record: Any, field: Any, index: int, name: str) -> Any:
    keys = field if isinstance(field, list) else [field]
    try:
        if is_labelled_row(record):
            return record.iloc[field] if _counts(keys, record.index) else record[field]
        return [record[key] for key in field] if isinstance(field, list) else record[field]
    except (KeyError, IndexError, TypeError) as error:
        raise ValueError(f"sample {index} of {name} has no field {field!r}; add it") from error


def side_by_side(samples: Samples, n_leaves: int) -> tuple[Samples, Names]:
    """Samples that have a row for each leaf as single rows, and the labels of a leaf's bins."""
    # Kept as None for samples that are rows already, which must not refer to themselves.
    flat = samples.derived(("flat", n_leaves), lambda: _side_by_side(samples, n_leaves))
    return flat or (samples, None)


def _side_by_side(samples: Samples, n_leaves: int) -> tuple[Samples, Names] | None:
    name = samples.name
    if len(samples.shape) == 2:
        return None
    if not (items := samples.items()):
        return (Samples([], name), None) if len(samples.shape) == 3 else None
    first = items[0]
    nested = kind_of(first) is Kind.LIST and first and np.iterable(first[0])
    if not (nested or len(getattr(first, "shape", ())) == 2):
        return None
    tables = [as_table(item, f"sample {i} of {name}") for i, item in enumerate(items)]
    width = tables[0].values.shape[1]
    for table in tables:
        if table.values.shape != (n_leaves, width):
            raise ValueError(
                f"{table.name} has shape {table.values.shape}; give it a row of {width} bins for "
                f"each of the hierarchy's {n_leaves} leaves"
            )
    rows = [table.aligned_with(tables[0]).values.reshape((1, -1)) for table in tables]
    if any(map(sparse.issparse, rows)):
        return Samples(sparse.vstack(list(map(sparse.csr_array, rows))), name), tables[0].columns
    return Samples(np.vstack(rows), name), tables[0].columns
