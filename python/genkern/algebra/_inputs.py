"""Kernels on a function or on a field of each sample."""

from abc import abstractmethod
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from genkern._base.call import Call
from genkern._base.definiteness import Guarantee
from genkern._base.kernel import Kernel
from genkern._base.values import Values
from genkern._input.samples import Samples
from genkern.algebra._arithmetic import OfKernel

_Self = TypeVar("_Self", bound="Wrapper")


class Wrapper(OfKernel):
    """The same kernel under a changed call."""

    @abstractmethod
    def _inner(self, call: Call) -> Call: ...

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee()

    def _pairs(self, call: Call) -> Values:
        return self.kernel._pairs(self._inner(call))

    def _log_pairs(self, call: Call) -> Values:
        return self.kernel._log_pairs(self._inner(call))

    def _prefers_logs(self) -> bool:
        return self.kernel._prefers_logs()

    def _induced_pairs(self, call: Call) -> Values:
        return self.kernel._induced_pairs(self._inner(call))

    def _derivative(self, name: str, call: Call) -> Values:
        return self._part_derivative(name, self._inner(call))

    def _log_derivative(self, name: str, call: Call) -> Values:
        return self._part_log_derivative(name, self._inner(call))

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        return self._replace(kernel=self.kernel._fitted(self._inner(call), y))


class _OnInput(Wrapper):
    @abstractmethod
    def _apply(self, samples: Samples) -> Samples: ...

    def _view(self, samples: Samples) -> Samples:
        # The kernel is kept beside its result, so that its id cannot be reused.
        return samples.derived(("view", id(self)), lambda: (self._apply(samples), self))[0]

    def _inner(self, call: Call) -> Call:
        return call.mapped(self._view)

    def _takes_rows(self) -> bool:
        return False

    def _takes_signed(self) -> bool:
        return True

    def _is_stationary(self) -> bool:
        return False


class Mapped(_OnInput):
    """``kernel(f(X), f(Y))``, with the definiteness of `kernel`.

    Parameters
    ----------
    kernel : Kernel
    transform : callable or scikit-learn transformer
        Takes a whole set of samples and treats each on its own. `GramTransformer` fits a
        transformer on the training fold, unless it is fitted already.

    Examples
    --------
    >>> import numpy as np
    >>> import genkern as gk
    >>> gk.Mapped(gk.LinearKernel(), np.sqrt)([[4.0]], [[9.0]])
    array([[6.]])
    """

    def __init__(self, kernel: Kernel, transform: Any) -> None:
        self.kernel = kernel
        self.transform = transform

    def _guarantee(self) -> Guarantee:
        if not (callable(self.transform) or hasattr(self.transform, "transform")):
            raise TypeError(
                f"transform must be a function or a transformer, got {self.transform!r}"
            )
        return super()._guarantee()

    def _apply(self, samples: Samples) -> Samples:
        if _needs_fit(self.transform):
            raise NotFittedError(
                f"{self.transform!r} is not fitted; use GramTransformer(kernel).fit(X), or fit it"
            )
        size = len(samples)
        function = getattr(self.transform, "transform", self.transform)
        mapped = Samples(function(samples.data), f"transform({samples.name})")
        if len(mapped) != size:
            raise ValueError(
                f"transform returned {len(mapped)} samples for {size}; it must take a whole set "
                "of samples, and return one for each"
            )
        return mapped

    def _fitted(self, call: Call, y: Any) -> "Mapped":
        ready = self
        if _needs_fit(self.transform):
            ready = self._replace(transform=clone(self.transform).fit(call.x.data, y))
        return Wrapper._fitted(ready, call, y)


class OnField(_OnInput):
    """`kernel` on one field of each record, with the definiteness of `kernel`.

    Parameters
    ----------
    kernel : Kernel
    field : key, position, or list or slice of them
        A column of a DataFrame, a matrix or a structured array, or an item of each dict or tuple
        in a list. A list or slice picks several columns as one row.

    Examples
    --------
    >>> import genkern as gk
    >>> records = [{"age": 2.0, "colours": [1, 0]}, {"age": 3.0, "colours": [1, 1]}]
    >>> gk.OnField(gk.LinearKernel(), "age")(records)
    array([[4., 6.],
           [6., 9.]])
    """

    def __init__(self, kernel: Kernel, field: Any) -> None:
        self.kernel = kernel
        self.field = field

    def _apply(self, samples: Samples) -> Samples:
        column = self._column(samples) if len(samples) else []
        if self.kernel._takes_rows() and getattr(column, "ndim", 1) == 1 and len(column):
            column = _stack(list(column))
        return Samples(column, f"{samples.name}[{self.field!r}]")

    def _column(self, samples: Samples) -> Any:
        data, field = samples.data, self.field
        if isinstance(data, np.ndarray) and data.dtype.names:
            data = [dict(zip(data.dtype.names, record, strict=True)) for record in data]
        if getattr(data, "ndim", 1) != 2:
            return [self._item(record, i, samples.name) for i, record in enumerate(data)]
        try:
            if sparse.issparse(data):
                return samples.table().values[:, [field] if isinstance(field, Integral) else field]
            if hasattr(data, "columns") and not isinstance(field, slice):
                return data[field]
            return _safe_indexing(data, field, axis=1)
        except (KeyError, IndexError, ValueError) as error:
            remedy = "check its columns"
            if not hasattr(data, "columns"):
                remedy = "if an estimator dropped its names, use positions or GramTransformer"
            raise ValueError(f"{samples.name} has no field {field!r}; {remedy}") from error

    def _item(self, record: Any, index: int, name: str) -> Any:
        try:
            if isinstance(self.field, list):
                return [record[key] for key in self.field]
            return record[self.field]
        except (KeyError, IndexError, TypeError) as error:
            raise ValueError(
                f"sample {index} of {name} has no field {self.field!r}; add it"
            ) from error


def _needs_fit(transform: Any) -> bool:
    if isinstance(transform, Pipeline):  # scikit-learn would ask only its last step
        return any(_needs_fit(step) for _, step in transform.steps)
    if not hasattr(transform, "fit"):
        return False
    try:
        check_is_fitted(transform)
    except NotFittedError:
        return True
    return False


def _stack(cells: list[Any]) -> Any:
    """Each cell as a row: a number, a vector or a sparse row."""
    if all(map(sparse.issparse, cells)):
        return sparse.vstack([cell.reshape((1, -1)) for cell in cells])
    return [[cell] if np.ndim(cell) == 0 else cell for cell in cells]
