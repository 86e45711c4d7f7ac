"""Labels and numeric targets, as users hold them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from genkern._base import checks
from genkern._input.containers import to_numpy
from genkern._input.tables import as_floats
from genkern._spectral.eigen import Matrix

_MANY_CLASSES = 20


def per_sample(values: Any, size: int, name: str = "y") -> NDArray[Any]:
    """One entry for each sample, with none missing."""
    if values is None:
        raise ValueError(f"this requires {name} to be passed, but the target {name} is None")
    array = to_numpy(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = column_or_1d(array, warn=True)
    if array.shape != (size,):
        raise ValueError(
            f"{name} must have one entry for each of the {size} samples, "
            f"but has shape {array.shape}"
        )
    if array.dtype.kind in "biuf" and np.isfinite(array).all():
        return array
    # NumPy would turn a NaN in a list of strings into the label "nan".
    entries = (
        np.asarray(values if isinstance(values, list | tuple) else array, object).ravel().tolist()
    )
    if (i := first_missing(entries)) is not None:
        raise ValueError(f"{name} has {entries[i]} for sample {i}; drop the sample or fill it")
    if array.dtype.kind == "O":
        texts = sum(isinstance(entry, str) for entry in entries)
        if 0 < texts < size:
            raise ValueError(f"{name} mixes strings with other values; convert it to one type")
        return np.array(entries) if not texts and all(map(np.isscalar, entries)) else array
    return array


def first_missing(entries: list[Any]) -> int | None:
    return next((index for index, entry in enumerate(entries) if _is_missing(entry)), None)


def _is_missing(entry: Any) -> bool:
    try:
        return bool(entry is None or entry != entry or entry in (np.inf, -np.inf))
    except TypeError:  # pandas' NA has no truth value
        return True


def categories(values: Any) -> Any:
    """Those of a pandas categorical, in their order; otherwise None."""
    return getattr(getattr(values, "dtype", None), "categories", None)


def read_target(values: Any, size: int, task: str = "auto") -> tuple[NDArray[Any], bool]:
    """The target, and whether it holds quantities."""
    task = checks.option("task", task, ("auto", "classification", "regression"))
    y = per_sample(values, size)
    if task != "auto":
        return y, task == "regression"
    return y, categories(values) is None and _holds_quantities(y)


def _holds_quantities(y: NDArray[Any]) -> bool:
    """Numbers are quantities if some are not whole, or if too many differ to be classes."""
    if y.dtype.kind not in "iuf":
        return False
    distinct = len(np.unique(y))
    many = distinct > max(_MANY_CLASSES, len(y) / 4) or distinct == len(y) > 2
    return many or bool((y % 1 != 0).any())


def quantities(y: Any) -> Matrix:
    return np.asarray(as_floats(y, "y"), np.float64)


def class_codes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each sample's position among them."""
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has {len(classes)} class; at least two are needed")
    return classes, codes


def labels_for_solvers(y: NDArray[Any]) -> NDArray[Any]:
    """The labels, or their codes if scikit-learn takes no such classes, as with intervals."""
    classes, codes = class_codes(y)
    usable = all(
        isinstance(label, str | int) or (isinstance(label, float) and label.is_integer())
        for label in classes.tolist()
    )
    return y if usable and y.dtype.kind not in "mM" else codes


def centered_targets(y: NDArray[Any], regression: bool) -> Matrix:
    """T such that ``T @ T.T`` is the centred ideal Gram matrix."""
    if regression:
        columns = quantities(y)[:, None]
        columns = columns - columns[0]  # so that a constant gives exact zeros
    else:
        classes, codes = np.unique(y, return_inverse=True)
        columns = np.eye(len(classes))[codes]
    return np.asarray(columns - columns.mean(axis=0))
