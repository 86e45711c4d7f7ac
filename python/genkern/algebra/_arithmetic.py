"""Sums, scaling, constants and powers, which work alike for kernels and divergences."""

import math

from genkern._base import Call, Divergence, Guarantee, Kernel, Pairwise, Traits, Values, checks
from genkern._base.definiteness import Diagonal
from genkern._base.divergence import require_divergence
from genkern._base.kernel import (
    derivative_from_logs,
    part_log_derivative,
    prefers_logs,
    require_kernel,
)
from genkern._base.pairwise import BOUNDS, Bounds, joint_traits, part_derivative, tunables
from genkern._base.traits import Tunable


class OfKernel(Kernel):
    """A kernel made from one other kernel."""

    kernel: Kernel

    @property
    def _base(self) -> Kernel:
        return require_kernel(self.kernel)


class OfDivergence(Divergence):
    divergence: Divergence

    @property
    def _base(self) -> Divergence:
        return require_divergence(self.divergence)


class _Unary(Pairwise):
    @property
    def _base(self) -> Pairwise:
        raise NotImplementedError


class _Sum(Pairwise):
    first: Pairwise
    second: Pairwise

    def _pairs(self, call: Call) -> Values:
        return self.first._pairs(call) + self.second._pairs(call)

    def _derivative(self, name: str, call: Call) -> Values:
        return part_derivative(self, name, call)

    def _traits(self) -> Traits:
        return joint_traits(self)


class _Scaled(_Unary):
    factor: float

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().scaled(checks.real("factor", self.factor, low=0))

    def _pairs(self, call: Call) -> Values:
        return self._base._pairs(call) * self.factor

    def _derivative(self, name: str, call: Call) -> Values:
        if name == "factor":
            return self._pairs(call)
        return part_derivative(self, name, call) * self.factor

    def _traits(self) -> Traits:
        traits = self._base._traits()
        return traits if self.factor else traits.mapped()


class _Shifted(_Unary):
    constant: float

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().shifted(checks.real("constant", self.constant))

    def _pairs(self, call: Call) -> Values:
        return self._base._pairs(call) + self.constant

    def _derivative(self, name: str, call: Call) -> Values:
        if name == "constant":
            return self._base._pairs(call).affine(0, self.constant)
        return part_derivative(self, name, call)


class _Power(_Unary):
    exponent: float

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().power(checks.positive("exponent", self.exponent))

    def _pairs(self, call: Call) -> Values:
        return self._base._pairs(call) ** self.exponent

    def _derivative(self, name: str, call: Call) -> Values:
        slope = (self._base._pairs(call) ** (self.exponent - 1)).finite() * self.exponent
        return slope * part_derivative(self, name, call)


class KernelSum(_Sum, Kernel):
    """``first + second``"""

    first: Kernel
    second: Kernel

    def __init__(self, first: Kernel, second: Kernel) -> None:
        self.first = first
        self.second = second

    def _guarantee(self) -> Guarantee:
        first, second = require_kernel(self.first, "first"), require_kernel(self.second, "second")
        return first._guarantee().sum(second._guarantee())

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_pairs(call)
        return self.first._log_pairs(call).log_add(self.second._log_pairs(call))

    def _log_derivative(self, name: str, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_derivative(name, call)
        part = self.first if name.startswith("first__") else self.second
        share = (part._log_pairs(call) + self._log_pairs(call).finite() * -1).exp()
        return part_log_derivative(self, name, call).finite() * share

    def _induced_pairs(self, call: Call) -> Values:
        return self.first._induced_pairs(call) + self.second._induced_pairs(call)


class ScaledKernel(OfKernel, _Scaled):
    """``factor * kernel``"""

    def __init__(self, kernel: Kernel, factor: float, *, factor_bounds: Bounds = BOUNDS) -> None:
        self.kernel = kernel
        self.factor = factor
        self.factor_bounds = factor_bounds

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_pairs(call)
        return self.kernel._log_pairs(call) + math.log(self.factor)

    def _log_derivative(self, name: str, call: Call) -> Values:
        if name == "factor":
            return self.kernel._pairs(call).affine(0, 1)
        return part_log_derivative(self, name, call)

    def _induced_pairs(self, call: Call) -> Values:
        return self.kernel._induced_pairs(call) * self.factor

    def _tunables(self) -> list[Tunable]:
        return tunables(self, "factor")


class ShiftedKernel(OfKernel, _Shifted):
    """``kernel + constant``"""

    def __init__(
        self, kernel: Kernel, constant: float, *, constant_bounds: Bounds = BOUNDS
    ) -> None:
        self.kernel = kernel
        self.constant = constant
        self.constant_bounds = constant_bounds

    def _induced_pairs(self, call: Call) -> Values:
        return self.kernel._induced_pairs(call)

    def _tunables(self) -> list[Tunable]:
        return tunables(self, "constant")


class KernelPower(OfKernel, _Power):
    """``kernel ** exponent``"""

    def __init__(self, kernel: Kernel, exponent: float) -> None:
        self.kernel = kernel
        self.exponent = exponent

    def _pairs(self, call: Call) -> Values:
        if prefers_logs(self.kernel):
            return self._log_pairs(call).exp()
        return super()._pairs(call)

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_pairs(call)
        return self.kernel._log_pairs(call) * self.exponent

    def _log_derivative(self, name: str, call: Call) -> Values:
        return part_log_derivative(self, name, call) * self.exponent

    def _derivative(self, name: str, call: Call) -> Values:
        if prefers_logs(self.kernel):
            return derivative_from_logs(self, name, call)
        return super()._derivative(name, call)

    def _traits(self) -> Traits:
        return self._base._traits().mapped(logs=True)


class DivergenceSum(_Sum, Divergence):
    """``first + second``"""

    def __init__(self, first: Divergence, second: Divergence) -> None:
        self.first = first
        self.second = second

    def _guarantee(self) -> Guarantee:
        first = require_divergence(self.first, "first")._guarantee()
        return first.sum(require_divergence(self.second, "second")._guarantee())


class ScaledDivergence(OfDivergence, _Scaled):
    """``factor * divergence``"""

    def __init__(self, divergence: Divergence, factor: float) -> None:
        self.divergence = divergence
        self.factor = factor


class ShiftedDivergence(OfDivergence, _Shifted):
    """``divergence + constant``"""

    def __init__(self, divergence: Divergence, constant: float) -> None:
        self.divergence = divergence
        self.constant = constant


class DivergencePower(OfDivergence, _Power):
    """``divergence ** exponent``"""

    def __init__(self, divergence: Divergence, exponent: float) -> None:
        self.divergence = divergence
        self.exponent = exponent

    def _traits(self) -> Traits:
        traits, proved = self._base._traits(), self._base._guarantee()
        # A negative definite divergence that is 0 on equal samples is a squared Hilbertian metric.
        squared = proved.negative and proved.diagonal == Diagonal.zero
        return traits.mapped(metric=self.exponent <= (1 if traits.metric else 0.5 * squared))
