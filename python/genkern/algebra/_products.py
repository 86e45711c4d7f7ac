"""Products of kernels, and the power series that they lead to."""

from collections.abc import Sequence

import numpy as np

from genkern._base import Call, Guarantee, Kernel, Traits, Values, checks
from genkern._base.kernel import (
    LogKernel,
    derivative_from_logs,
    part_log_derivative,
    prefers_logs,
    require_kernel,
)
from genkern._base.pairwise import joint_traits, part_derivative
from genkern.algebra._arithmetic import OfKernel


class KernelProduct(Kernel):
    """``first * second``

    Parameters
    ----------
    first : Kernel
        One operand.
    second : Kernel
        The other, on the same samples.

    See Also
    --------
    genkern.algebra.KernelSum : Large where either kernel is.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> (k * gk.GaussianKernel())([[1]], [[1], [3]]).round(3)
    array([[1.   , 0.406]])
    """

    def __init__(self, first: Kernel, second: Kernel) -> None:
        self.first = first
        self.second = second

    def _guarantee(self) -> Guarantee:
        first, second = require_kernel(self.first, "first"), require_kernel(self.second, "second")
        return first._guarantee().product(second._guarantee())

    def _pairs(self, call: Call) -> Values:
        if prefers_logs(self.first) and prefers_logs(self.second):
            return self._log_pairs(call).exp()
        return self.first._pairs(call) * self.second._pairs(call)

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return (self.first._pairs(call) * self.second._pairs(call)).log()
        return self.first._log_pairs(call) + self.second._log_pairs(call)

    def _log_derivative(self, name: str, call: Call) -> Values:
        return part_log_derivative(self, name, call)

    def _derivative(self, name: str, call: Call) -> Values:
        if prefers_logs(self.first) and prefers_logs(self.second):
            return derivative_from_logs(self, name, call)
        other = self.second if name.startswith("first__") else self.first
        return part_derivative(self, name, call) * other._pairs(call)

    def _traits(self) -> Traits:
        return joint_traits(self).mapped(logs=True)


class KernelExp(OfKernel, LogKernel):
    """``kernel.exp()``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.

    See Also
    --------
    genkern.Exponential : The usual kernel from a divergence.
    genkern.algebra.KernelPolynomial : A polynomial of a kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> k.exp()([[1]], [[1], [3]]).round(3)
    array([[ 2.718, 20.086]])
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().exp()

    def _log_pairs(self, call: Call) -> Values:
        return self.kernel._pairs(call)

    def _log_derivative(self, name: str, call: Call) -> Values:
        return part_derivative(self, name, call)


class KernelPolynomial(OfKernel):
    """``kernel.polynomial(coefficients)``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.
    coefficients : list of float
        Those of the powers 0, 1, 2 and so on.

    See Also
    --------
    genkern.algebra.KernelPower : A power of a kernel.
    genkern.PolynomialKernel : A power of the inner product.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> k.polynomial([1, 0, 2])([[1]], [[1], [3]])
    array([[ 3., 19.]])
    """

    def __init__(self, kernel: Kernel, coefficients: Sequence[float]) -> None:
        self.kernel = kernel
        self.coefficients = coefficients

    def _checked_coefficients(self) -> list[float]:
        if np.ndim(self.coefficients) != 1 or len(self.coefficients) == 0:
            raise ValueError(f"coefficients must be a nonempty list, got {self.coefficients!r}")
        return [checks.real("each coefficient", c, low=0) for c in self.coefficients]

    def _guarantee(self) -> Guarantee:
        self._checked_coefficients()
        return self._base._guarantee().polynomial()

    def _pairs(self, call: Call) -> Values:
        return self.kernel._pairs(call).polynomial(self._checked_coefficients())

    def _derivative(self, name: str, call: Call) -> Values:
        slopes = [k * c for k, c in enumerate(self._checked_coefficients())][1:] or [0.0]
        return self.kernel._pairs(call).polynomial(slopes) * part_derivative(self, name, call)
