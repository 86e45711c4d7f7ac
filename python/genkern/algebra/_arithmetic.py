"""Sums, scaling, constants and powers, which work alike for kernels and divergences."""

import math

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import Guarantee
from genkern._base.divergence import Divergence, require_divergence
from genkern._base.kernel import Kernel, require_kernel
from genkern._base.pairwise import BOUNDS, Bounds, Pairwise
from genkern._base.values import Values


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
        return self._part_derivative(name, call)


class _Scaled(_Unary):
    factor: float

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().scaled(checks.real("factor", self.factor, low=0))

    def _pairs(self, call: Call) -> Values:
        return self._base._pairs(call) * self.factor

    def _derivative(self, name: str, call: Call) -> Values:
        if name == "factor":
            return self._pairs(call)
        return self._part_derivative(name, call) * self.factor


class _Shifted(_Unary):
    constant: float

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().shifted(checks.real("constant", self.constant))

    def _pairs(self, call: Call) -> Values:
        return self._base._pairs(call) + self.constant

    def _derivative(self, name: str, call: Call) -> Values:
        if name == "constant":
            return self._base._pairs(call).affine(0, self.constant)
        return self._part_derivative(name, call)


class _Power(_Unary):
    exponent: float

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().power(checks.positive("exponent", self.exponent))

    def _pairs(self, call: Call) -> Values:
        return self._base._pairs(call) ** self.exponent

    def _derivative(self, name: str, call: Call) -> Values:
        slope = (self._base._pairs(call) ** (self.exponent - 1)).finite() * self.exponent
        return slope * self._part_derivative(name, call)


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

    def _prefers_logs(self) -> bool:
        parts = self.first, self.second
        return self._guarantee().nonnegative and any(part._prefers_logs() for part in parts)

    def _log_pairs(self, call: Call) -> Values:
        if not self._prefers_logs():
            return super()._log_pairs(call)
        return self.first._log_pairs(call).log_add(self.second._log_pairs(call))

    def _log_derivative(self, name: str, call: Call) -> Values:
        if not self._prefers_logs():
            return super()._log_derivative(name, call)
        part = self.first if name.startswith("first__") else self.second
        share = (part._log_pairs(call) + self._log_pairs(call).finite() * -1).exp()
        return self._part_log_derivative(name, call).finite() * share

    def _induced_pairs(self, call: Call) -> Values:
        return self.first._induced_pairs(call) + self.second._induced_pairs(call)


class ScaledKernel(OfKernel, _Scaled):
    """``factor * kernel``"""

    def __init__(self, kernel: Kernel, factor: float, *, factor_bounds: Bounds = BOUNDS) -> None:
        self.kernel = kernel
        self.factor = factor
        self.factor_bounds = factor_bounds

    def _prefers_logs(self) -> bool:
        return self.factor > 0 and self.kernel._prefers_logs()

    def _log_pairs(self, call: Call) -> Values:
        if not self._prefers_logs():
            return super()._log_pairs(call)
        return self.kernel._log_pairs(call) + math.log(self.factor)

    def _log_derivative(self, name: str, call: Call) -> Values:
        if name == "factor":
            return self.kernel._pairs(call).affine(0, 1)
        return self._part_log_derivative(name, call)

    def _induced_pairs(self, call: Call) -> Values:
        return self.kernel._induced_pairs(call) * self.factor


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


class KernelPower(OfKernel, _Power):
    """``kernel ** exponent``"""

    def __init__(self, kernel: Kernel, exponent: float) -> None:
        self.kernel = kernel
        self.exponent = exponent

    def _prefers_logs(self) -> bool:
        return self.kernel._prefers_logs() or self.kernel._guarantee().nonnegative

    def _pairs(self, call: Call) -> Values:
        if self.kernel._prefers_logs():
            return self._log_pairs(call).exp()
        return super()._pairs(call)

    def _log_pairs(self, call: Call) -> Values:
        if not self._prefers_logs():
            return super()._log_pairs(call)
        return self.kernel._log_pairs(call) * self.exponent

    def _log_derivative(self, name: str, call: Call) -> Values:
        return self._part_log_derivative(name, call) * self.exponent

    def _derivative(self, name: str, call: Call) -> Values:
        if self.kernel._prefers_logs():
            return self._derivative_from_logs(name, call)
        return super()._derivative(name, call)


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
