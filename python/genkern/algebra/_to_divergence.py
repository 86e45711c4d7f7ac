"""Divergences from a kernel or from another divergence."""

from genkern._base import Call, Divergence, Guarantee, Kernel, Traits, Values
from genkern._base.definiteness import HILBERTIAN, Diagonal
from genkern._base.kernel import induced_derivative, require_kernel
from genkern._base.pairwise import part_derivative
from genkern.algebra._arithmetic import OfDivergence, ScaledDivergence


class _FromKernel(Divergence):
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def _clamped(self, values: Values) -> Values:
        return values.clamp(low=0) if self._guarantee().nonnegative else values


class SquaredDistance(_FromKernel):
    """``kernel.squared_distance()``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.

    See Also
    --------
    genkern.GaussianOver : A Gaussian in another kernel's feature space.
    genkern.algebra.NegativeLog : A divergence from an infinitely divisible kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> k.squared_distance()([[1]], [[1], [3]])
    array([[0., 4.]])
    """

    def _guarantee(self) -> Guarantee:
        return require_kernel(self.kernel)._guarantee().squared_distance()

    def _pairs(self, call: Call) -> Values:
        return self._clamped(self.kernel._induced_pairs(call))

    def _derivative(self, name: str, call: Call) -> Values:
        return induced_derivative(self.kernel, name.removeprefix("kernel__"), call)


class NegativeLog(_FromKernel):
    """``kernel.negative_log()``

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.

    See Also
    --------
    genkern.Exponential : The usual kernel from a divergence.
    genkern.algebra.SquaredDistance : The squared distance in a kernel's feature space.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.GaussianKernel().negative_log()([[1]], [[1], [3]])
    array([[0., 2.]])
    """

    def _guarantee(self) -> Guarantee:
        return require_kernel(self.kernel)._guarantee().negative_log()

    def _pairs(self, call: Call) -> Values:
        return self._clamped(self.kernel._log_pairs(call) * -1)

    def _derivative(self, name: str, call: Call) -> Values:
        return self.kernel._log_derivative(name.removeprefix("kernel__"), call).finite() * -1


class DivergenceLog1p(OfDivergence):
    """``divergence.log1p()``

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.

    See Also
    --------
    genkern.algebra.DivergencePower : A power of a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> psi.log1p()([[1]], [[1], [3]]).round(3)
    array([[0.   , 1.609]])
    """

    def __init__(self, divergence: Divergence) -> None:
        self.divergence = divergence

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().log1p()

    def _pairs(self, call: Call) -> Values:
        return self.divergence._pairs(call).log1p()

    def _derivative(self, name: str, call: Call) -> Values:
        return part_derivative(self, name, call) * (self.divergence._pairs(call) + 1) ** -1


class HilbertianMetric(OfDivergence):
    """``divergence.metric()``

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.

    See Also
    --------
    genkern.algebra.DivergencePower : A power of a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> psi.metric()([[1]], [[1], [3]])
    array([[0., 2.]])
    """

    def __init__(self, divergence: Divergence) -> None:
        self.divergence = divergence

    def _guarantee(self) -> Guarantee:
        if not self._base._guarantee().negative:
            raise ValueError(
                f"{self.divergence!r} is not known to be negative definite, so it has no "
                "Hilbertian metric; use divergence ** 0.5 for its plain root"
            )
        return HILBERTIAN

    def _expression(self) -> Divergence:
        if self.divergence._guarantee().diagonal == Diagonal.zero:
            return self.divergence**0.5
        return ScaledDivergence((-self.divergence).squared_distance(), 0.5) ** 0.5

    def _pairs(self, call: Call) -> Values:
        return self._expression()._pairs(call)

    def _derivative(self, name: str, call: Call) -> Values:
        change = induced_derivative(-self.divergence, name, call)
        return change * (self._pairs(call) ** -1).finite() * 0.25

    def _traits(self) -> Traits:
        return self._base._traits().mapped(metric=True)
