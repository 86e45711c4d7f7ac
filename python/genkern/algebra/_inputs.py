"""Kernels and divergences on a function or on a field of each sample."""

from typing import Any, TypeVar

from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, Divergence, Guarantee, Kernel, Traits
from genkern._input.columns import check_series, in_order_of, require_one_order
from genkern._input.fields import field_of, goes_by_position
from genkern._input.identity import Same, identify
from genkern._input.samples import Samples
from genkern.algebra._wrappers import KernelWrapper, Wrapper

_Self = TypeVar("_Self", bound="_Mapped")


class _OnInput(Wrapper):
    def _traits(self) -> Traits:
        inner = super()._traits()
        return Traits(any_mass=inner.any_mass, metric=inner.metric).around(inner)


class _Mapped(_OnInput):
    def __init__(self, kernel: Kernel | Divergence, transform: Any) -> None:
        self.kernel = kernel
        self.transform = transform

    def _inner(self, call: Call) -> Call:
        key = "mapped", Same(self.transform)
        # The transform may drop the labels, and with them all trace of a difference.
        check_series(call.x, call.y, "transform")
        call = call.between(in_order_of(call.x, call.y.columns), call.y)
        return call.mapped(lambda side: side.derived(key, lambda: self._apply(side)))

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

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        ready = self
        if _needs_fit(self.transform):
            ready = self._replace(transform=clone(self.transform).fit(call.x.data, y))
        return Wrapper._fitted(ready, call, y)


class MappedDivergence(_Mapped, Divergence):
    """``Mapped`` of a divergence, which is the parameter `kernel`.

    Parameters
    ----------
    kernel : Divergence
        The divergence on the transformed samples.
    transform : function or transformer
        It gets a whole set of samples.

    See Also
    --------
    genkern.Mapped : Applies a function to transformed samples.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> gk.Mapped(psi, lambda X: [[2 * x] for (x,) in X])([[1]], [[1], [3]])
    array([[ 0., 16.]])
    """


class Mapped(_Mapped, KernelWrapper):
    """``kernel(f(X), f(Y))``, with the definiteness of `kernel`.

    Parameters
    ----------
    kernel : Kernel or Divergence
        With a divergence the result is a divergence too, of the type `algebra.MappedDivergence`.
    transform : callable or scikit-learn transformer
        Takes a whole set of samples and treats each on its own. `GramTransformer` fits a
        transformer on the training fold, unless it is fitted already.

    See Also
    --------
    OnField : Applies a function to one field of each record.

    Examples
    --------
    >>> import numpy as np
    >>> import genkern as gk
    >>> gk.Mapped(gk.LinearKernel(), np.sqrt)([[4.0]], [[9.0]])
    array([[6.]])
    """

    _twin = MappedDivergence


class _OnField(_OnInput):
    def __init__(self, kernel: Kernel | Divergence, field: Any) -> None:
        self.kernel = kernel
        self.field = field

    def _inner(self, call: Call) -> Call:
        if goes_by_position(call.x, self.field) or goes_by_position(call.y, self.field):
            require_one_order(call.x, call.y, f"the field {self.field!r}")
        rows = self.kernel._traits().rows
        key = "field", identify(self.field, data=True), rows
        return call.mapped(lambda side: side.derived(key, lambda: field_of(side, self.field, rows)))

    def _content(self) -> dict[str, Any]:
        return super()._content() | {"field": identify(self.field)}  # a tuple is one key


class DivergenceOnField(_OnField, Divergence):
    """``OnField`` of a divergence, which is the parameter `kernel`.

    Parameters
    ----------
    kernel : Divergence
        The divergence on that field.
    field : key, position, list or slice
        The part of each record to compare.

    See Also
    --------
    genkern.OnField : Applies a function to one field of each record.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> gk.OnField(psi, "size")([{"size": [1]}], [{"size": [3]}])
    array([[4.]])
    """


class OnField(_OnField, KernelWrapper):
    """`kernel` on one field of each record, with the definiteness of `kernel`.

    Parameters
    ----------
    kernel : Kernel or Divergence
        With a divergence the result is a divergence too, of the type `algebra.DivergenceOnField`.
    field : key, position, or list or slice of them
        A column of a DataFrame, a matrix or a structured array, or an item of each dict or tuple
        in a list. A list or slice picks several columns as one row. In a frame, whole numbers are
        positions, unless some of its columns are named by whole numbers.

    See Also
    --------
    Mapped : Applies a function to transformed samples.
    MultipleKernelClassifier : Learns a sum of kernels, for classes.

    Examples
    --------
    >>> import genkern as gk
    >>> records = [{"age": 2.0, "colours": [1, 0]}, {"age": 3.0, "colours": [1, 1]}]
    >>> gk.OnField(gk.LinearKernel(), "age")(records)
    array([[4., 6.],
           [6., 9.]])
    """

    _twin = DivergenceOnField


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
