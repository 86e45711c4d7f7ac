"""The splits of a nested cross-validation."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import model_selection

from genkern._base import checks

Indices = NDArray[np.intp]
Split = tuple[Indices, Indices]


class Fold(NamedTuple):
    train: Indices
    test: Indices
    inner: list[Split]
    """Positions within `train`."""


def nested_folds(
    cv: Any, inner_cv: Any, y: NDArray[Any], groups: NDArray[Any] | None, regression: bool
) -> list[Fold]:
    """With `inner_cv` None, nothing is tuned and there are no inner splits."""
    folds = []
    for train, test in _splits("cv", cv, y, groups, regression):
        inner = []
        if inner_cv is not None:
            members = None if groups is None else groups[train]
            inner = _splits("inner_cv", inner_cv, y[train], members, regression)
        folds.append(Fold(train, test, inner))
    return folds


def _splitter(name: str, cv: Any, y: NDArray[Any], groups: Any, regression: bool) -> Any:
    if not isinstance(cv, Integral):
        return model_selection.check_cv(cv, y, classifier=not regression)
    count = checks.integer(name, cv, low=2)
    options = {}
    if name == "inner_cv":
        # What an outer fold leaves may be too little for all the inner ones.
        room = len(y) // 2 if regression else np.unique(y, return_counts=True)[1].min()
        count = max(2, min(count, room, count if groups is None else len(np.unique(groups))))
        options = {"shuffle": True, "random_state": 0}
    if groups is not None:
        grouped = model_selection.GroupKFold if regression else model_selection.StratifiedGroupKFold
        return grouped(count)
    plain = model_selection.KFold if regression else model_selection.StratifiedKFold
    return plain(count, **options)


def _splits(name: str, cv: Any, y: NDArray[Any], groups: Any, regression: bool) -> list[Split]:
    positions = np.arange(len(y))
    splitter = _splitter(name, 5 if cv is None else cv, y, groups, regression)
    part = "the samples" if name == "cv" else "an outer training fold"
    try:
        splits = [(positions[a], positions[b]) for a, b in splitter.split(positions, y, groups)]
    except ValueError as error:
        raise ValueError(f"{name} cannot split {part}: {error}") from error
    if not splits:
        raise ValueError(f"{name} gave no splits; a generator of them can be used only once")
    for train, test in splits:
        if len(train) == 0 or len(test) == 0 or np.isin(test, train).any():
            raise ValueError(f"{name} cannot split {part} into two nonempty, disjoint parts")
        if groups is not None and (shared := np.intersect1d(groups[train], groups[test]).tolist()):
            raise ValueError(
                f"{name} puts group {shared[0]!r} on both sides of a split; "
                "give a number of folds, or a splitter such as GroupKFold"
            )
        if not regression and len(np.unique(y[train])) < 2:
            raise ValueError(
                f"{name} leaves only one class to train on; the others have too few samples or "
                "groups for these folds"
            )
    return splits
