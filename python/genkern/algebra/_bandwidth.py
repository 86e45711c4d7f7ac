"""Kernels with a bandwidth, which a median of the training samples can set."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import numpy as np
from scipy.optimize import brentq

from genkern._base import Call, Divergence, Values, checks, results
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import snapshot, tunable, tunables, unlearnt
from genkern._base.traits import Tunable
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern.algebra._normalized import Normalized

_Self = TypeVar("_Self", bound="WithBandwidth")

Bandwidth = float | str
_MEDIAN_SAMPLES = 5000
_SOLVING_SAMPLES = 200
_STEP = 1e-4


class NoMedianError(ValueError):
    """The samples are all alike to the kernel, or all infinitely far apart."""


class WithBandwidth(LogKernel):
    """By default its logarithm is proportional to its bandwidth."""

    _bandwidth_name: ClassVar[str] = "t"
    _scales_log: ClassVar[bool] = True
    """If False, the kernel only gets sharper as the bandwidth grows."""

    def _is_open(self) -> bool:
        value = getattr(self, self._bandwidth_name)
        if isinstance(value, str):
            if value != "median":
                raise ValueError(
                    f"{self._bandwidth_name} must be a positive number or 'median', got {value!r}"
                )
            return True
        self._check_bandwidth(value)
        return False

    def _check_bandwidth(self, value: Any) -> None:
        checks.positive(self._bandwidth_name, value)

    def _bandwidth(self) -> float:
        if self._is_open():
            raise unlearnt(f"{self._bandwidth_name}='median'", "give a number")
        return float(getattr(self, self._bandwidth_name))

    def _decay(self, bandwidth: float) -> Divergence:
        """Minus the logarithm of the normalised kernel."""
        kernel = self._replace(**{self._bandwidth_name: bandwidth})
        return (kernel if getattr(self, "normalize", False) else Normalized(kernel)).negative_log()

    def _tunables(self) -> list[Tunable]:
        median_of = self._decay(1.0) if self._scales_log else None
        own = tunable(self, self._bandwidth_name, rate_exponent=1, median_of=median_of)
        return [own, *tunables(self)]

    def _fitted_parts(self: _Self, call: Call, y: Any) -> _Self:
        """A copy in which all but the bandwidth is learnt."""
        return super()._fitted(call, y)

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        fitted = self._fitted_parts(call, y)
        if not self._is_open():
            return fitted
        own = next(one for one in fitted._tunables() if one.name == self._bandwidth_name)
        if own.median_of is None:
            value = _solved(fitted._decay, call)
        else:
            value = own.at_median(median_value(own.median_of, call))
        return fitted._replace(**{self._bandwidth_name: value})

    def _log_derivative(self, name: str, call: Call) -> Values:
        if name == self._bandwidth_name and self._scales_log:
            return self._log_pairs(call)
        # What depends on a parameter through a recursion or a factorisation has no closed form.
        value = self.get_params()[name]
        ahead, behind = (
            snapshot(self).set_params(**{name: value * math.exp(step)})._log_pairs(call).finite()
            for step in (_STEP, -_STEP)
        )
        difference: Values = ahead + behind * -1
        return difference * (0.5 / _STEP)


def _at_most(count: int, samples: Samples) -> Samples:
    size = len(samples)
    if size < 2:
        raise ValueError(
            f"the median needs two samples or more, got {size} sample{'s' * (size != 1)}"
        )
    if size <= count:
        return samples
    return samples.subset(np.linspace(0, size - 1, count).astype(np.intp))


def median_value(divergence: Divergence, call: Call) -> float:
    """The median over pairs of different samples, or over the positive ones if that is 0."""
    samples = _at_most(_MEDIAN_SAMPLES, call.x)
    call = call.between(samples, samples, matched=False)
    symmetric = divergence._guarantee().symmetric
    matrix = results.compute(
        call, divergence._pairs(call), symmetric=symmetric, allow_infinite=True
    )
    return off_diagonal_median(matrix)


def off_diagonal_median(matrix: FloatArray) -> float:
    values = matrix[~np.eye(len(matrix), dtype=bool) & np.isfinite(matrix)]
    if not (values > 0).any():
        raise NoMedianError(
            "no two training samples have a finite, positive divergence, so it has no median; "
            "give a number, or smooth the data"
        )
    median = float(np.median(values))
    return median if median > 0 else float(np.median(values[values > 0]))


def _solved(decay: Callable[[float], Divergence], call: Call) -> float:
    """The bandwidth at which the median decay is 1, or half its limit if it never gets there."""
    samples = _at_most(_SOLVING_SAMPLES, call.x)
    few = Call(samples, samples)
    known: dict[float, float] = {}

    def log_median(at: float) -> float:
        if at not in known:
            try:
                known[at] = math.log(median_value(decay(math.exp(at)), few))
            except NoMedianError:
                known[at] = -100.0  # lost in rounding, at this bandwidth at least
        return known[at]

    high = 0.0
    while log_median(high) < 0 and high < 40:
        high += 4
    if log_median(high) == -100:
        median_value(decay(math.exp(high)), few)  # says why
    goal = 0.0 if log_median(high) >= 0 else max(known.values()) - math.log(2)
    high = min(at for at, value in known.items() if value >= goal)
    low = high
    while log_median(low) >= goal and low > -600:
        high, low = low, low - 4
    if log_median(low) >= goal:
        return 1.0
    return math.exp(brentq(lambda at: log_median(at) - goal, low, high, xtol=1e-9))
