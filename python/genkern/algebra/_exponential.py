"""Kernels of the form exp(-rate * divergence)."""

import math
from abc import abstractmethod
from typing import ClassVar

from genkern._base import Call, Divergence, Guarantee, Traits, Values, checks
from genkern._base.definiteness import Diagonal
from genkern._base.divergence import require_divergence
from genkern._base.pairwise import BOUNDS, Bounds, tunable, tunables
from genkern._base.traits import Tunable
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth, WithBandwidth


class ExponentialForm(WithBandwidth):
    """The rate is `_rate_scale * bandwidth ** _rate_exponent`."""

    _rate_scale: ClassVar[float] = 1
    _rate_exponent: ClassVar[int] = 1

    @abstractmethod
    def _divergence(self) -> Divergence: ...

    def _median_divergence(self) -> Divergence:
        return self._divergence()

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


class Exponential(ExponentialForm):
    """``exp(-t psi(x, y))``; infinitely divisible if ``psi`` is negative definite.

    Parameters
    ----------
    divergence : Divergence
    t : float or "median", default=1.0
        Positive. `GramTransformer` turns "median" into one over the median training divergence.
    t_bounds : pair of floats or "fixed"
        The range in which a Gaussian process may tune `t`.

    See Also
    --------
    Reciprocal : A kernel from a divergence, with heavy tails.
    Centered : A positive definite kernel from a divergence, around a point.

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
