"""Kernels of the form exp(-rate * divergence)."""

import math
from abc import abstractmethod
from typing import Any, ClassVar, TypeVar

import numpy as np

from genkern._base import Call, Divergence, Guarantee, Traits, Values, checks, results
from genkern._base.definiteness import Diagonal
from genkern._base.divergence import require_divergence
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import BOUNDS, Bounds, tunable, tunables, unlearnt
from genkern._base.traits import Tunable
from genkern._input.tables import FloatArray
from genkern._runtime.native import core

_Self = TypeVar("_Self", bound="ExponentialForm")

Bandwidth = float | str
_MEDIAN_SAMPLES = 5000


class ExponentialForm(LogKernel):
    """The rate is `_rate_scale * bandwidth ** _rate_exponent`."""

    _bandwidth_name: ClassVar[str] = "t"
    _rate_scale: ClassVar[float] = 1
    _rate_exponent: ClassVar[int] = 1

    @abstractmethod
    def _divergence(self) -> Divergence: ...

    def _median_divergence(self) -> Divergence:
        return self._divergence()

    def _is_open(self) -> bool:
        value = getattr(self, self._bandwidth_name)
        if isinstance(value, str):
            if value != "median":
                raise ValueError(
                    f"{self._bandwidth_name} must be a positive number or 'median', got {value!r}"
                )
            return True
        checks.positive(self._bandwidth_name, value)
        return False

    def _bandwidth(self) -> float:
        if self._is_open():
            raise unlearnt(f"{self._bandwidth_name}='median'", "give a number")
        return float(getattr(self, self._bandwidth_name))

    def _rate(self) -> float:
        bandwidth = self._bandwidth()
        if abs(self._rate_exponent * math.log10(bandwidth)) > 300:
            raise ValueError(f"{self._bandwidth_name}={bandwidth} is too extreme; rescale the data")
        return self._rate_scale * bandwidth**self._rate_exponent

    def _guarantee(self) -> Guarantee:
        self._is_open()
        return self._divergence()._guarantee().exponential()

    def _log_pairs(self, call: Call) -> Values:
        rate = self._rate()
        return self._divergence()._pairs(call) * -rate

    def _induced_pairs(self, call: Call) -> Values:
        if self._guarantee().diagonal != Diagonal.one:
            return super()._induced_pairs(call)
        return self._log_pairs(call).expm1() * -2

    def _log_derivative(self, name: str, call: Call) -> Values:
        if name == self._bandwidth_name:
            change = self._divergence()._pairs(call) * self._rate_exponent
        else:
            change = self._divergence()._derivative(name.removeprefix("divergence__"), call)
        return change * -self._rate()

    def _traits(self) -> Traits:
        return self._divergence()._traits().mapped(logs=True)

    def _tunables(self) -> list[Tunable]:
        bandwidth = tunable(
            self,
            self._bandwidth_name,
            rate_exponent=self._rate_exponent,
            rate_scale=self._rate_scale,
            median_of=self._median_divergence(),
        )
        return [bandwidth, *tunables(self)]

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        fitted = super()._fitted(call, y)
        if not self._is_open():
            return fitted
        median = median_value(fitted._median_divergence(), call)
        return fitted._replace(**{self._bandwidth_name: fitted._tunables()[0].at_median(median)})


class HeatForm(ExponentialForm):
    """exp(-squared distance / (4 t)), times (4 pi t)^(-dimension / 2) unless normalised."""

    _rate_scale = 0.25
    _rate_exponent = -1
    normalize: bool

    @abstractmethod
    def _dimension(self, call: Call) -> int: ...

    def _guarantee(self) -> Guarantee:
        super()._guarantee()
        normalize = checks.flag("normalize", self.normalize)
        return core.heat_guarantee(self._divergence()._guarantee(), normalize)

    def _log_pairs(self, call: Call) -> Values:
        logs = super()._log_pairs(call)
        if self.normalize:
            return logs
        return logs + -0.5 * self._dimension(call) * math.log(4 * math.pi * self._bandwidth())

    def _log_derivative(self, name: str, call: Call) -> Values:
        change = super()._log_derivative(name, call)
        return change if self.normalize else change + -0.5 * self._dimension(call)

    def _traits(self) -> Traits:
        return super()._traits()._replace(ignores_unused_bins=bool(self.normalize))


def median_value(divergence: Divergence, call: Call) -> float:
    """The median over pairs of different samples, or over the positive ones if that is 0."""
    samples = call.x
    size = len(samples)
    if size < 2:
        raise ValueError(
            f"the median needs two samples or more, got {size} sample{'s' * (size != 1)}"
        )
    if size > _MEDIAN_SAMPLES:
        samples = samples.subset(np.linspace(0, size - 1, _MEDIAN_SAMPLES).astype(np.intp))
    call = call.between(samples, samples, matched=False)
    symmetric = divergence._guarantee().symmetric
    matrix = results.compute(
        call, divergence._pairs(call), symmetric=symmetric, allow_infinite=True
    )
    return off_diagonal_median(matrix)


def off_diagonal_median(matrix: FloatArray) -> float:
    values = matrix[~np.eye(len(matrix), dtype=bool) & np.isfinite(matrix)]
    if not (values > 0).any():
        raise ValueError(
            "no two training samples have a finite, positive divergence, so it has no median; "
            "give a number, or smooth the data"
        )
    median = float(np.median(values))
    return median if median > 0 else float(np.median(values[values > 0]))


class Exponential(ExponentialForm):
    """``exp(-t psi(x, y))``; infinitely divisible if ``psi`` is negative definite.

    Parameters
    ----------
    divergence : Divergence
    t : float or "median", default=1.0
        Positive. `GramTransformer` turns "median" into one over the median training divergence.
    t_bounds : pair of floats or "fixed"
        The range in which a Gaussian process may tune `t`.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.Exponential(gk.divergence.JensenShannon() ** 0.5, t=2.0).definiteness
    Definiteness.INFINITELY_DIVISIBLE
    """

    def __init__(
        self, divergence: Divergence, t: Bandwidth = 1.0, *, t_bounds: Bounds = BOUNDS
    ) -> None:
        self.divergence = divergence
        self.t = t
        self.t_bounds = t_bounds

    def _divergence(self) -> Divergence:
        return require_divergence(self.divergence)
