"""Parameters as scikit-learn expects them: nested access, cloning, equality and pickling."""

import copy
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

_Self = TypeVar("_Self", bound="Parameters")
_PICKLE_FORMAT = 1


class Versioned:
    """Its pickles carry our own format number, in place of scikit-learn's version."""

    def __getstate__(self) -> dict[str, Any]:
        return {"_format": _PICKLE_FORMAT, **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["_format"] > _PICKLE_FORMAT:
            raise ValueError(f"this {type(self).__name__} needs a later genkern; upgrade it")
        self.__dict__.update({name: value for name, value in state.items() if name != "_format"})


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
        result = copy.copy(self)
        result.__dict__.update(parameters)
        return result

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Parameters)
            and type(self) is type(other)
            and _same(self.get_params(deep=False), other.get_params(deep=False))
        )


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, Parameters) or isinstance(b, Parameters):
        return bool(a == b)
    if isinstance(a, BaseEstimator):
        return type(a) is type(b) and _same(vars(a), vars(b))
    if isinstance(a, dict):
        return isinstance(b, dict) and a.keys() == b.keys() and all(_same(a[k], b[k]) for k in a)
    if sparse.issparse(a) or sparse.issparse(b):
        return sparse.issparse(a) == sparse.issparse(b) and _same(sparse.find(a), sparse.find(b))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return bool(np.array_equal(a, b))
