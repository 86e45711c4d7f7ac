"""The base class of divergences."""

from numbers import Real
from typing import Any

from genkern._base.kernel import Kernel, checked
from genkern._base.pairwise import Pairwise, evaluate, one_pair, users_call
from genkern._input.tables import FloatArray


class Divergence(Pairwise):
    """A function that is small for similar samples.

    Divergences combine with ``+``, scaling and ``**``; ``-psi`` is a kernel.

    See Also
    --------
    genkern.Kernel : A function that is large for similar samples.
    genkern.Exponential : The usual kernel from a divergence.
    genkern.divergence.CustomDivergence : The base class for a divergence of your own.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> gk.Exponential(psi**0.5)([[1]], [[1], [3]]).round(3)
    array([[1.   , 0.135]])
    """

    def __call__(self, X: Any, Y: Any = None, *, out: Any = None) -> FloatArray:
        """The matrix of values between the samples of `X` and those of `Y`, or of `X` itself.

        `out` is an array of the result's shape and dtype to write into. Two NumPy arrays of one
        dimension are two samples, and give one number if the divergence is a metric: that is how
        scikit-learn calls a ``metric=``.
        """
        if call := one_pair(self, X, Y):
            return evaluate(self, call)[0, 0]  # type: ignore[no-any-return]
        return evaluate(self, users_call(self, X, Y), out)

    def log1p(self) -> "Divergence":
        """``log(1 + psi)``; negative definite if ``psi`` is, and is never negative."""
        from genkern.algebra import DivergenceLog1p

        return DivergenceLog1p(self)

    def metric(self) -> "Divergence":
        """The Hilbertian metric ``sqrt(psi(x, y) - psi(x, x) / 2 - psi(y, y) / 2)``.

        Its matrices suit ``metric="precomputed"``. Only a negative definite divergence has one.
        """
        from genkern.algebra import HilbertianMetric

        return checked(HilbertianMetric(self))

    def __add__(self, other: Any) -> Any:
        from genkern.algebra import DivergenceSum, ShiftedDivergence

        if isinstance(other, Divergence):
            return DivergenceSum(self, other)
        if isinstance(other, Real):
            return checked(ShiftedDivergence(self, float(other)))
        return NotImplemented

    def __mul__(self, factor: Any) -> Any:
        from genkern.algebra import ScaledDivergence

        if isinstance(factor, Real):
            return checked(ScaledDivergence(self, float(factor)))
        return NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Any:
        return self * (1 / divisor) if isinstance(divisor, Real) else NotImplemented

    def __pow__(self, exponent: float) -> "Divergence":
        from genkern.algebra import DivergencePower

        return checked(DivergencePower(self, exponent))

    def __neg__(self) -> Kernel:
        from genkern.algebra import NegatedDivergence

        return NegatedDivergence(self)


def require_divergence(value: Any, name: str = "divergence") -> Divergence:
    if isinstance(value, Divergence):
        return value
    remedy = (
        "kernel.squared_distance()" if isinstance(value, Kernel) else "divergence.JensenShannon()"
    )
    raise TypeError(f"{name} must be a genkern divergence, such as {remedy}, got {value!r}")
