"""What is known of each sample: matched to the samples by label, and turned into columns."""

from collections.abc import Mapping
from datetime import date, datetime
from numbers import Real
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from genkern._input.containers import (
    Kind,
    columns_of,
    index_of,
    is_frame,
    is_indexed,
    kind_of,
    normalized,
    to_numpy,
)
from genkern._input.targets import categories, first_missing
from genkern._input.text_classes import warn_of_doubtful_classes
from genkern._runtime.callers import warn

_MANY_CLASSES = 20


def positions_by_label(own: Any, wanted: Any, name: str) -> NDArray[np.intp] | None:
    """Where each of the labels `wanted` is in the index `own`; None if no row has to move."""
    if own is None or wanted is None or own.equals(wanted):
        return None
    for spell in (lambda label: label), str:  # a number matches its digits as text
        place = {spell(label): position for position, label in enumerate(own)}
        lacking = [label for label in wanted if spell(label) not in place]
        if not lacking and len(place) == len(own) and wanted.is_unique:
            if wanted.tolist() == list(range(len(wanted))):
                warn(
                    f"the samples are merely numbered from 0, and rows of {name} are moved or "
                    f"dropped to match that; give both real labels, or pass {name}.to_numpy()"
                )
            return np.array([place[spell(label)] for label in wanted], np.intp)
    problem = (
        f"has no row for the sample {lacking[0]!r}" if lacking else "or the samples repeat a label"
    )
    raise ValueError(
        f"{name} is matched to the samples by its index, but {problem}; give both the same "
        f"labels, as set_index does, or pass {name}.to_numpy() to go by position"
    )


def in_order(values: Any, labels: Any, name: str) -> Any:
    """The rows with these labels, if both have labels. It may have more."""
    values = normalized(values)
    positions = positions_by_label(index_of(values), labels, name)
    return values if positions is None else values.take(positions)


class Variable(NamedTuple):
    values: NDArray[Any]
    """Numbers, or the position of each sample's class."""
    n_classes: int = 0

    def columns(self) -> NDArray[np.float64]:
        if self.n_classes:
            return np.asarray(self.values[:, None] == np.arange(1, self.n_classes), np.float64)
        offsets = self.values - np.median(self.values)
        return np.asarray(offsets / (np.abs(offsets).max() or 1))[:, None]


def read_variables(
    values: Any, name: str, size: int, labels: Any, *, classes: bool = False
) -> list[Variable]:
    """One for each column. With `classes` even fractional numbers are names."""
    if values is None:
        return []
    if isinstance(values, str):
        raise TypeError(f"{name} is one string; pass the column itself, such as table[{values!r}]")
    if isinstance(values, Mapping) or (isinstance(values, list) and any(map(is_indexed, values))):
        raise TypeError(f"{name} is a collection of columns; put them in one DataFrame")
    values = in_order(values, labels, name)
    if is_frame(values):
        frame = values if is_indexed(values) else nw.from_native(values)
        named = [
            (f"column {column!r} of {name}", frame.iloc[:, k] if frame is values else frame[:, k])
            for k, column in enumerate(columns_of(values) or ())
        ]
    elif kind_of(values) is Kind.SERIES or categories(values) is not None:
        named = [(name, values)]
    else:
        array = np.array(values, object) if kind_of(values) is Kind.LIST else to_numpy(values, name)
        named = [(name, array)]
        if array.ndim == 2:
            named = [(f"column {k} of {name}", column) for k, column in enumerate(array.T)]
    return [_variable(column, title, size, labels, classes) for title, column in named]


def _variable(column: Any, name: str, size: int, labels: Any, classes: bool) -> Variable:
    array = np.asarray(column)
    if array.shape != (size,):
        raise ValueError(
            f"{name} must have one entry for each of the {size} samples, "
            f"but has shape {array.shape}"
        )
    entries = [None if isinstance(one, str) and not one.strip() else one for one in array.tolist()]
    if (missing := first_missing(entries)) is not None:
        sample = missing if labels is None else labels.tolist()[missing]
        raise ValueError(
            f"{name} has {array.tolist()[missing]!r} for sample {sample!r}; "
            "drop the sample or fill it"
        )
    if array.dtype.kind == "O":
        texts = sum(isinstance(entry, str) for entry in entries)
        if 0 < texts < size:
            raise ValueError(f"{name} mixes strings with other values; convert it to one type")
        array = np.array(entries) if all(isinstance(entry, Real) for entry in entries) else array
    if isinstance(entries[0], date) and array.dtype.kind == "O" and categories(column) is None:
        array = np.array(
            [day.timestamp() if isinstance(day, datetime) else day.toordinal() for day in array],
            float,
        )
    if array.dtype.kind in "mM" and not classes:
        array = array.astype(np.int64).astype(np.float64)
    numeric = array.dtype.kind in "iuf" and categories(column) is None
    distinct, codes = np.unique(array, return_inverse=True)
    if classes or not numeric or len(distinct) <= 2 or _are_codes(distinct, size, name):
        if len(distinct) == size > 2 and not classes:
            raise ValueError(
                f"{name} has another class for every sample; convert it to numbers if it holds "
                "a quantity as text, or leave it out"
            )
        if categories(column) is None and isinstance(entries[0], str):
            warn_of_doubtful_classes(
                list(map(str, distinct)), size, name, may_be_quantity=not classes
            )
        return Variable(codes, len(distinct))
    return Variable(array.astype(np.float64))


def _are_codes(distinct: NDArray[Any], size: int, name: str) -> bool:
    """Whole numbers that count up from 0 or 1, and repeat, number classes."""
    if distinct.dtype.kind == "f" or 2 * len(distinct) > size:
        return False
    if distinct[0] in (0, 1) and distinct[-1] - distinct[0] + 1 == len(distinct) <= _MANY_CLASSES:
        return True
    if len(distinct) <= min(_MANY_CLASSES, size / 5) or distinct[-1] - distinct[0] + 1 == len(
        distinct
    ):
        warn(
            f"{name} has {len(distinct)} different whole numbers, and is read as a quantity; "
            "convert it to float if it is one, or to str if the numbers name classes"
        )
    return False
