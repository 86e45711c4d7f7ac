"""Labels of columns, for code that reads columns by position and so must not let them move."""

from collections.abc import Sequence
from numbers import Integral
from operator import eq
from typing import Any

from genkern._input.containers import (
    Kind,
    Names,
    columns_of,
    index_of,
    is_frame,
    is_indexed,
    is_labelled_row,
    kind_of,
    normalized,
    positions_of,
    shape_of,
    take_columns,
)
from genkern._input.samples import Samples
from genkern._input.tables import as_floats, matched_columns
from genkern._runtime.callers import called_by, warn

STRIPPED = (
    "scikit-learn drops a DataFrame's column names; to keep them, give the DataFrame to "
    "GramTransformer(kernel), before an estimator with kernel='precomputed'"
)


def may_be_stripped() -> bool:
    """Whether the caller turns frames into arrays. Support vector machines pass them on."""
    return called_by("sklearn") and not called_by("sklearn.svm")


def given_labels(parameter: Any) -> Names:
    """Those of a Series or of a frame's columns, unless they only count the positions."""
    labels = columns_of(parameter)
    return labels if are_names(labels) else None


def are_names(labels: Names) -> bool:
    return labels is not None and labels != tuple(range(len(labels)))


def require_columns(found: Names, wanted: Names, owner: str, unlabelled: str = "arrays") -> None:
    if found and wanted and found != wanted:
        remedy = "reindex the samples with those, in the same order"
        if set(found).isdisjoint(wanted):
            remedy = f"give both the same labels, or pass {unlabelled} to go by position"
        raise ValueError(
            f"the columns are {list(found)!r:.80}, but {owner} {list(wanted)!r:.80}; {remedy}"
        )


def require_letters(parameter: Any, name: str, letters: Sequence[Any]) -> None:
    """For a parameter with an entry for each letter or category, along its last axis."""
    labels = given_labels(parameter)
    if labels and labels != tuple(letters):
        raise ValueError(
            f"{name} has the labels {list(labels)!r:.80}, but its entries are taken in the order "
            f"{list(letters)!r:.80}; reindex it with those"
        )


def warn_if_stripped(samples: Samples, owner: str) -> None:
    """For the samples under a parameter that has labels."""
    if len(samples) and not (samples.columns or samples.labelled_rows()) and may_be_stripped():
        warn(
            f"{owner} has labels and {samples.name} has none, so they go by position; {STRIPPED}; "
            f"if your samples are plain arrays, make {owner} from plain arrays too"
        )


def warn_if_numbered(columns: Names) -> None:
    """For another library's model without names: scikit-learn remembers only those of text."""
    if columns and isinstance(columns[0], Integral) and are_names(columns):
        warn(
            f"the columns are {list(columns)!r:.80}, but the model keeps no such labels, so they "
            "go by position; fit it on X.rename(columns=str) and pass that to have them checked, "
            "or pass np.asarray(X) in the order of its fit"
        )


def require_one_order(
    x: Samples,
    y: Samples,
    reader: str,
    *parameters: Names,
    rows: bool = False,
    in_sequence: bool = False,
) -> None:
    """Where `reader` goes by position, aligning X with Y by name would favour one of them.

    `parameters` are the labels that the reader's own arrays came with. Without `rows` it is not
    known whether a Series is a row or a sequence, whose index would mean something else.
    """
    first, second = (side.table().columns if rows else side.columns for side in (x, y))
    # In tables whose rows are sequences, one may merely go on for longer.
    longer = in_sequence and x.is_table and y.is_table and all(map(eq, first or (), second or ()))
    if (
        first
        and second
        and first != second
        and not longer
        and not (rows and x.table().is_window_beside(y.table()))
    ):
        matched_columns(first, second, f"{x.name} and {y.name}")
        raise ValueError(
            f"{x.name} and {y.name} have their columns in different orders, and {reader} goes by "
            f"position; select the columns {list(second)!r:.80} from both"
        )
    check_series(x, y, reader, rows=rows)
    for labels in filter(None, parameters):
        columns = second or first
        counting = not are_names(labels)
        if not (counting and columns and positions_of(labels, columns) is None):
            unlabelled = f"np.asarray({reader})" if reader.isidentifier() else "arrays"
            unlabelled += " (cost.data, for a DistanceMatrix)" if reader == "cost" else ""
            require_columns(columns, labels, f"{reader} has the labels", unlabelled)
        if not (columns or counting):
            warn_if_stripped(x, reader)


def check_series(x: Samples, y: Samples, reader: str, *, rows: bool = False) -> None:
    """For lists of Series, whose labels `reader` may not heed."""
    if _series_disagree([*y.labelled_rows(), *x.labelled_rows()], y.columns or x.columns):
        problem = (
            f"the samples are Series whose labels differ in name or order, and {reader} may go by "
            "position; put them in one DataFrame, with its columns in the order that you mean"
        )
        if rows:
            raise ValueError(problem)
        warn(problem)


def _series_disagree(series: list[Any], columns: Names) -> bool:
    """Other dates or numbers are no sign of a mistake: recordings cover different times."""
    if not series:
        return False
    odd = next((one for one in series if not one.index.equals(series[0].index)), None)
    if odd is None and columns is None:
        return False
    first, second = columns_of(series[0]) or (), columns_of(odd) or columns or ()
    named = any(isinstance(label, str) for label in first[:1])
    return first != second and (named or positions_of(first, second) is not None)


def in_order_of(samples: Samples, labels: Names) -> Samples:
    """A frame whose columns are `labels` in another order is reordered; the rest stay."""
    if labels and is_frame(samples.data) and (own := samples.columns or ()) != labels:
        positions = positions_of(labels, own)
        return (
            Samples(take_columns(samples.data, positions), samples.name) if positions else samples
        )
    return samples


def one_sample(point: Any, name: str, *, rows: bool) -> Samples:
    """A sample on its own, or a table that holds it as its row."""
    point = normalized(point)
    if rows and len(shape_of(point)) == 2:
        return Samples(point, name)
    if is_frame(point):
        return Samples(point, name)
    if is_labelled_row(point):
        return Samples(point.to_frame().T, name)
    if kind_of(point) is Kind.SPARSE:
        return Samples(point.reshape((-1, point.shape[-1])), name)
    return Samples([point], name)


def floats_like(values: Any, name: str, other: Any, other_name: str) -> Any:
    """`values` as an array, with its last axis in the order of the other's labels."""
    array = as_floats(values, name)
    own, wanted = _last_labels(values, name), _last_labels(other, other_name)
    if own and wanted and own != wanted:
        return array[..., matched_columns(own, wanted, f"{other_name} and {name}")]
    return array


def _last_labels(values: Any, name: str) -> Names:
    samples = Samples(values, name)
    return samples.table().columns if samples.labelled_rows() else columns_of(samples.data)


def square(matrix: Any, *, like_rows: bool = False) -> Any:
    """A frame that has the same labels on both axes, with the rows in the columns' order."""
    if is_frame(matrix) and is_indexed(matrix):
        axes = [axis.tolist() for axis in matrix.axes]
        moved = int(like_rows)
        if axes[0] != axes[1] and (positions := positions_of(axes[1 - moved], axes[moved])):
            return matrix.take(positions, axis=moved)
    return matrix


def check_row_order(values: Any, name: str, X: Any, owner: str = "X") -> None:
    """Values for each sample go by position, as in scikit-learn, which their index may belie."""
    own, theirs = index_of(values), Samples(X).index
    if own is None or theirs is None or own.equals(theirs):
        return
    if positions_of(theirs.tolist(), own.tolist()):
        whose = "the samples" if owner == "X" else owner
        warn(
            f"the index of {name} has the labels of {whose} in another order, but they are "
            f"matched by position; pass {name}.loc[{owner}.index] to match them by label, or "
            f"{name}.to_numpy() to keep the positions"
        )


class RemembersColumns:
    _column_names: Names = None
    _adopted = False
    """Whether another library fitted it, and may have forgotten the labels."""

    def _check_columns(self, columns: Names) -> None:
        if self._adopted and self._column_names is None:
            warn_if_numbered(columns)
        require_columns(columns, self._column_names, "in fit they were")

    def _take_labels(self, **parameters: Any) -> None:
        """Of the parameters that a model is built from, which must agree."""
        for name, value in parameters.items():
            labels = given_labels(value)
            if labels and self._column_names not in (None, labels):
                raise ValueError(
                    f"{name} has the labels {list(labels)!r:.80}, unlike the other parameters; "
                    "give all the same labels, in the same order"
                )
            self._column_names = labels or self._column_names
