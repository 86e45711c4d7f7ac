"""Samples as scikit-learn's conventions want an estimator to check them, and its sparse output."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils._set_output import _get_output_config
from sklearn.utils.validation import validate_data

from genkern._input.columns import in_order_of
from genkern._input.containers import Kind, is_frame, kind_of, to_numpy
from genkern._input.point_sets import holds_sets
from genkern._input.samples import Samples
from genkern._input.tables import as_floats, as_table, matched_columns


def validated(estimator: Any, X: Any, *, reset: bool, rows: bool, finite: bool = False) -> Samples:
    """Sets or checks the estimator's columns. `rows` says that samples are rows of numbers.

    scikit-learn refuses a frame whose names differ from those of `fit`, but only if they are
    strings. Other labels are put in the order of `fit` here.
    """
    samples = Samples(X)
    stacked = rows and bool(samples.labelled_rows() and samples.table().columns)
    if stacked:
        samples = _as_frame(samples)
    columns = samples.columns if is_frame(samples.data) else None
    if reset:
        estimator._column_names = columns
    elif columns and (stacked or not _scikit_learn_compares(estimator, columns)):
        known = getattr(estimator, "_column_names", None)
        if known and known != columns:
            matched_columns(columns, known, "X and the samples of fit")
            samples = in_order_of(samples, known)
    if columns is not None:
        validate_data(estimator, samples.data, reset=reset, skip_check_array=True)
        if rows and 0 in samples.shape:
            raise ValueError(f"X has shape {samples.shape}; give it at least one row and column")
    # Lists of sequences have no number of features, whatever the first one's length.
    if columns is not None or not rows:
        return samples
    options = {"accept_sparse": "csr", "ensure_all_finite": finite}
    numbers, dtypes = _numbers(samples), (np.float64, np.float32)
    return Samples(validate_data(estimator, numbers, reset=reset, dtype=dtypes, **options))


def _scikit_learn_compares(estimator: Any, columns: tuple[Any, ...]) -> bool:
    return hasattr(estimator, "feature_names_in_") and any(isinstance(c, str) for c in columns)


def _as_frame(samples: Samples) -> Samples:
    import pandas as pd  # the samples are its objects, so it is installed

    table = samples.table()
    return Samples(pd.DataFrame(table.values, columns=list(table.columns or ())), samples.name)


def _numbers(samples: Samples) -> Any:
    """Refuses what scikit-learn lets through, and leaves it the errors that it prescribes."""
    data = samples.data
    if kind_of(data) is Kind.ARRAY and data.dtype.kind in "cO" and data.ndim == 2:
        return to_numpy(data, "X")
    if kind_of(data) in (Kind.ARRAY, Kind.OTHER) and not samples.cells():
        values = to_numpy(data, "X")
        return (
            values
            if values.ndim == 1 and values.dtype.kind in "biuf"
            else as_table(values, "X").values
        )
    return samples.table().values


def precomputed(estimator: Any, X: Any, *, reset: bool) -> Any:
    """A dense, finite matrix of values against the training samples."""
    rows = validated(estimator, X, reset=reset, rows=True, finite=True).table().dense()
    if not np.isfinite(rows).all():
        i, j = np.argwhere(~np.isfinite(rows))[0]
        raise ValueError(f"X has {rows[i, j]} at row {i}, column {j}; it must be finite")
    return rows


def observations(estimator: Any, model: Any, X: Any, *, reset: bool) -> Samples:
    """For an estimator around `model`: only a matrix of single observations has features."""
    rows = getattr(model, "_takes_rows", False) and _is_matrix(Samples(X))
    return validated(estimator, X, reset=reset, rows=rows, finite=True)


def _is_matrix(samples: Samples) -> bool:
    """As opposed to a list of sets."""
    if kind_of(samples.data) is Kind.OTHER and not hasattr(samples.data, "__len__"):
        return True
    if len(samples.shape) != 1:
        return len(samples.shape) == 2
    if kind_of(samples.data) is Kind.LIST and not (samples.data and np.iterable(samples.data[0])):
        return False  # plain numbers are observations of one dimension
    return not holds_sets(samples)


def sparse_output(transformer: Any, matrix: Any) -> Any:
    """For a transformer that has no other way to fill a frame, if `set_output` asks for one."""
    if (
        sparse.issparse(matrix)
        and _get_output_config("transform", transformer)["dense"] != "default"
    ):
        return as_floats(matrix, "the features")
    return with_short_indices(matrix)


def with_short_indices(matrix: Any) -> Any:
    """Those of 32 bits, where they suffice: scikit-learn's linear models refuse longer ones."""
    if kind_of(matrix) is Kind.SPARSE and max(matrix.nnz, *matrix.shape) < 2**31:
        matrix.indices = matrix.indices.astype(np.int32, copy=False)
        matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix
