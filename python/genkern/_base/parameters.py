"""Parameters as scikit-learn expects them: nested access, cloning, equality and pickling."""

import copy
from contextlib import suppress
from inspect import signature
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from genkern._input.identity import identify

_Self = TypeVar("_Self", bound="Parameters")
_PICKLE_FORMAT = 1


def defaults(kind: type) -> dict[str, Any]:
    parameters = signature(kind.__init__).parameters.values()  # type: ignore[misc]
    return {p.name: p.default for p in parameters if p.default is not p.empty}


class Versioned:
    """Its pickles carry our own format number, in place of scikit-learn's version."""

    def __getstate__(self) -> dict[str, Any]:
        return {"_format": _PICKLE_FORMAT, **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Seven transformers of 0.1.0 were stored with scikit-learn's version, and no number.
        if state.get("_format", 1) > _PICKLE_FORMAT:
            raise ValueError(f"this {type(self).__name__} needs a later genkern; upgrade it")
        if isinstance(self, BaseEstimator):  # a parameter that is newer than the pickle
            self.__dict__.update(defaults(type(self)))
        self.__dict__.update(state)
        for name in ("_format", "_sklearn_version"):
            self.__dict__.pop(name, None)


class Parameters(Versioned, BaseEstimator):
    def __sklearn_clone__(self: _Self) -> _Self:
        # The default would unfit a model or a vectoriser that is held as a parameter. Parts are
        # copied one by one, so that the two halves of `k + k` can be tuned apart.
        return self._replace(
            **{
                name: value.__sklearn_clone__()
                if isinstance(value, Parameters)
                else copy.deepcopy(value)
                for name, value in vars(self).items()
            }
        )

    def _replace(self: _Self, **parameters: Any) -> _Self:
        result = object.__new__(type(self))
        result.__dict__.update(vars(self), **parameters)
        return result

    def _content(self) -> dict[str, Any]:
        # One by one, so that a value that cannot be read costs only its own certainty.
        return {name: identify(_by_value(value)) for name, value in sorted(vars(self).items())}

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and identify(self) == identify(other)

    def __hash__(self) -> int:
        # Not of the parameters, which set_params may change while a set holds the object.
        return hash(type(self))


def _by_value(value: Any) -> Any:
    """A parameter in a form that does not depend on how its numbers were written."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real):
        return int(value) if value % 1 == 0 else float(value)  # type: ignore[call-overload]
    matrix: Any = value
    if sparse.issparse(value):
        return matrix.shape, [part.astype(float) for part in sparse.find(matrix)]
    if type(value) is dict:
        return {"items": {identify((k, _by_value(v))) for k, v in value.items()}}
    if type(value) in (list, tuple, np.ndarray):
        if isinstance(value, np.ndarray) or (value and isinstance(value[0], Real | list | tuple)):
            with suppress(ValueError):  # ragged
                array = np.asarray(value)
                if array.dtype.kind in "iuf" and np.abs(array).max(initial=0) < 2.0**53:
                    return array.astype(float) + 0.0
        return value.tolist() if isinstance(value, np.ndarray) else list(value)
    return value
