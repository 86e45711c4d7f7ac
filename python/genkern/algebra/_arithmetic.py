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
    """``first + second``

    Parameters
    ----------
    first : Kernel
        One operand.
    second : Kernel
        The other, on the same samples.

    See Also
    --------
    genkern.algebra.KernelProduct : Large only where both kernels are.
    genkern.MultipleKernelClassifier : Learns a sum of kernels, for classes.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> (k + gk.GaussianKernel())([[1]], [[1], [3]]).round(3)
    array([[2.   , 3.135]])
    """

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
    """``factor * kernel``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.
    factor : float
        What every value is multiplied by.
    factor_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `factor` may be tuned.

    See Also
    --------
    genkern.algebra.ShiftedKernel : A kernel plus a constant.
    genkern.algebra.ScaledDivergence : A multiple of a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> (2 * k)([[1]], [[1], [3]])
    array([[2., 6.]])
    """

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
    """``kernel + constant``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.
    constant : float
        What is added to every value.
    constant_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `constant` may be tuned.

    See Also
    --------
    genkern.algebra.ScaledKernel : A multiple of a kernel.
    genkern.algebra.ShiftedDivergence : A divergence plus a constant.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> (k + 1)([[1]], [[1], [3]])
    array([[2., 4.]])
    """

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
    """``kernel ** exponent``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.
    exponent : float
        The power.

    See Also
    --------
    genkern.algebra.KernelPolynomial : A polynomial of a kernel.
    genkern.algebra.KernelProduct : Large only where both kernels are.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> (k**2)([[1]], [[1], [3]])
    array([[1., 9.]])
    """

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
    """``first + second``

    Parameters
    ----------
    first : Divergence
        One term.
    second : Divergence
        The other, on the same samples.

    See Also
    --------
    genkern.algebra.KernelSum : Large where either kernel is.
    genkern.algebra.ScaledDivergence : A multiple of a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> (psi + psi**0.5)([[1]], [[1], [3]])
    array([[0., 6.]])
    """

    def __init__(self, first: Divergence, second: Divergence) -> None:
        self.first = first
        self.second = second

    def _guarantee(self) -> Guarantee:
        first = require_divergence(self.first, "first")._guarantee()
        return first.sum(require_divergence(self.second, "second")._guarantee())


class ScaledDivergence(OfDivergence, _Scaled):
    """``factor * divergence``

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.
    factor : float
        What every value is multiplied by.

    See Also
    --------
    genkern.algebra.ShiftedDivergence : A divergence plus a constant.
    genkern.algebra.ScaledKernel : A multiple of a kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> (3 * psi)([[1]], [[1], [3]])
    array([[ 0., 12.]])
    """

    def __init__(self, divergence: Divergence, factor: float) -> None:
        self.divergence = divergence
        self.factor = factor


class ShiftedDivergence(OfDivergence, _Shifted):
    """``divergence + constant``

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.
    constant : float
        What is added to every value.

    See Also
    --------
    genkern.algebra.ScaledDivergence : A multiple of a divergence.
    genkern.algebra.ShiftedKernel : A kernel plus a constant.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> (psi + 1)([[1]], [[1], [3]])
    array([[1., 5.]])
    """

    def __init__(self, divergence: Divergence, constant: float) -> None:
        self.divergence = divergence
        self.constant = constant


class DivergencePower(OfDivergence, _Power):
    """``divergence ** exponent``

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.
    exponent : float
        The power.

    See Also
    --------
    genkern.algebra.HilbertianMetric : The distance that a divergence defines.
    genkern.algebra.DivergenceLog1p : Flattens large values by a logarithm.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> (psi**0.5)([[1]], [[1], [3]])
    array([[0., 2.]])
    """

    def __init__(self, divergence: Divergence, exponent: float) -> None:
        self.divergence = divergence
        self.exponent = exponent

    def _traits(self) -> Traits:
        traits, proved = self._base._traits(), self._base._guarantee()
        # A negative definite divergence that is 0 on equal samples is a squared Hilbertian metric.
        squared = proved.negative and proved.diagonal == Diagonal.zero
        return traits.mapped(metric=self.exponent <= (1 if traits.metric else 0.5 * squared))
