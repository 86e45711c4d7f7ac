"""The base class of kernels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

import numpy as np
from sklearn.gaussian_process import kernels as gp

from genkern._base import results
from genkern._base.call import Call
from genkern._base.degenerate import warn_if_degenerate
from genkern._base.pairwise import Pairwise, evaluate, one_pair, self_values, users_call
from genkern._base.stores import MemoryStore
from genkern._base.traits import Traits
from genkern._base.values import Values
from genkern._input.tables import FloatArray
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core

if TYPE_CHECKING:
    from genkern._base.divergence import Divergence

_Pairwise = TypeVar("_Pairwise", bound=Pairwise)


def checked(expression: _Pairwise) -> _Pairwise:
    """Operators fail at once, unlike constructors, which scikit-learn wants silent."""
    expression._guarantee()
    return expression


# scikit-learn calls a subclass of its Gaussian process kernel once a matrix, not once a pair.
class Kernel(Pairwise, gp.Kernel):
    """A function that is large for similar samples.

    Kernels combine with ``+``, ``*`` and ``**``. For a kernel of your own, derive from
    `CustomKernel`, or wrap a function in `FunctionKernel`.

    See Also
    --------
    divergence.Divergence : A function that is small for similar samples.
    CustomKernel : The base class for a kernel of your own.
    FunctionKernel : A function of your own as a kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> (2 * k + k**2)([[1]], [[1], [3]])
    array([[ 3., 15.]])
    """

    @overload
    def __call__(
        self, X: Any, Y: Any = None, eval_gradient: Literal[False] = False, *, out: Any = None
    ) -> FloatArray: ...

    @overload
    def __call__(
        self, X: Any, Y: Any = None, *, eval_gradient: Literal[True], out: Any = None
    ) -> tuple[FloatArray, FloatArray]: ...

    def __call__(
        self, X: Any, Y: Any = None, eval_gradient: bool = False, *, out: Any = None
    ) -> FloatArray | tuple[FloatArray, FloatArray]:
        """The Gram matrix between the samples of `X` and those of `Y`, or of `X` itself.

        `out` is an array of the result's shape and dtype to write into. With `eval_gradient`, the
        gradient with respect to `theta`, of shape ``(len(X), len(Y), n_dims)``, is returned too.
        """
        one_pair(self, X, Y)  # refuses, since no kernel is a metric
        call = users_call(self, X, Y)
        if not eval_gradient:
            matrix = evaluate(self, call, out)
            warn_if_degenerate(self, call, matrix)
            return matrix
        # Every derivative needs the base quantities again.
        call = replace(call, store=MemoryStore(2**30, one_call=True))
        matrix = evaluate(self, call, out)
        names = [parameter.name for parameter in self.hyperparameters if not parameter.fixed]
        require_memory(len(names) * matrix.nbytes, "the gradient", "use fewer samples")
        gradient = np.empty((len(names), *matrix.shape), matrix.dtype)
        symmetric = self._guarantee().symmetric
        for name, layer in zip(names, gradient, strict=True):
            derivative = self._derivative(name, call).like(matrix)
            results.compute(call, derivative, symmetric=symmetric, allow_infinite=False, out=layer)
        return matrix, np.moveaxis(gradient, 0, -1)

    def log(self, X: Any, Y: Any = None, *, out: Any = None) -> FloatArray:
        """The logarithms of the values; finite even where an exponential form would underflow."""
        return evaluate(
            self, users_call(self, X, Y), out, pairs=self._log_pairs, allow_infinite=True
        )

    def _log_pairs(self, call: Call) -> Values:
        return self._pairs(call).log()

    def _log_derivative(self, name: str, call: Call) -> Values:
        """Of the logarithm. A kernel that prefers logs overrides this, to avoid 0/0."""
        return self._derivative(name, call) * (self._pairs(call) ** -1).finite()

    def _induced_pairs(self, call: Call) -> Values:
        """k(x, x) + k(y, y) - 2 k(x, y). Overridden where a form without cancellation is known."""
        return _induced(call, self._pairs, (self, "values"))

    @property
    def hyperparameters(self) -> list[gp.Hyperparameter]:
        """What a Gaussian process may tune."""
        found = []
        for one in self._tunables():
            value = attrgetter(one.own_name.replace("__", "."))(one.owner)
            if one.has_gradient:
                # A log scale has no room for 0 or less.
                bounds = "fixed" if isinstance(value, str) or value <= 0 else one.bounds
                found.append(gp.Hyperparameter(one.name, "numeric", bounds))
        return found

    @property
    def requires_vector_input(self) -> bool:
        return self._traits().rows

    def is_stationary(self) -> bool:
        return self._traits().stationary

    def exp(self) -> "Kernel":
        """``exp(k)``; infinitely divisible if ``k`` is at least conditionally positive definite."""
        from genkern.algebra import KernelExp

        return KernelExp(self)

    def polynomial(self, coefficients: Sequence[float]) -> "Kernel":
        """``c[0] + c[1] k + c[2] k**2 + ...`` for nonnegative coefficients."""
        from genkern.algebra import KernelPolynomial

        return checked(KernelPolynomial(self, coefficients))

    def squared_distance(self) -> "Divergence":
        """The divergence ``k(x, x) + k(y, y) - 2 k(x, y)``."""
        from genkern.algebra import SquaredDistance

        return SquaredDistance(self)

    def negative_log(self) -> "Divergence":
        """The divergence ``-log k``; negative definite if ``k`` is infinitely divisible."""
        from genkern.algebra import NegativeLog

        return NegativeLog(self)

    def __add__(self, other: Any) -> Any:
        from genkern.algebra import KernelSum, ShiftedKernel

        if isinstance(other, Kernel):
            return KernelSum(self, other)
        if isinstance(other, Real):
            return checked(ShiftedKernel(self, float(other)))
        return gp.Sum(self, other) if isinstance(other, gp.Kernel) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        from genkern.algebra import KernelProduct, ScaledKernel

        if isinstance(other, Kernel):
            return KernelProduct(self, other)
        if isinstance(other, Real):
            return checked(ScaledKernel(self, float(other)))
        return gp.Product(self, other) if isinstance(other, gp.Kernel) else NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Any:
        return self * (1 / divisor) if isinstance(divisor, Real) else NotImplemented

    def __pow__(self, exponent: float) -> "Kernel":
        from genkern.algebra import KernelPower

        return checked(KernelPower(self, exponent))


class LogKernel(Kernel):
    """A kernel that is computed as the exponential of its logarithm."""

    def _pairs(self, call: Call) -> Values:
        return self._log_pairs(call).exp()

    def _log_derivative(self, name: str, call: Call) -> Values:
        raise NotImplementedError(f"{type(self).__name__} has no gradient for {name}")

    def _derivative(self, name: str, call: Call) -> Values:
        return derivative_from_logs(self, name, call)

    def _traits(self) -> Traits:
        return super()._traits().mapped(logs=True)


def prefers_logs(kernel: Kernel) -> bool:
    """Whether `_log_pairs` avoids an underflow or overflow that `_pairs` could meet."""
    return kernel._traits().logs and kernel._guarantee().nonnegative


def derivative_from_logs(kernel: Kernel, name: str, call: Call) -> Values:
    return kernel._log_derivative(name, call).finite() * kernel._pairs(call)


def part_log_derivative(function: Pairwise, name: str, call: Call) -> Values:
    part, _, rest = name.partition("__")
    return require_kernel(function._parts()[part])._log_derivative(rest, call)


def _induced(call: Call, pairs: Callable[[Call], Values], key: object = None) -> Values:
    values, diagonals = pairs(call), self_values(call, pairs, key)
    return Values(core.squared_distance(values.pairs, *diagonals, call.native()), values.float32)


def induced_derivative(kernel: Kernel, name: str, call: Call) -> Values:
    return _induced(call, lambda part: kernel._derivative(name, part))


def require_kernel(value: Any, name: str = "kernel") -> Kernel:
    if isinstance(value, Kernel):
        return value
    remedy = (
        "Exponential(divergence)" if isinstance(value, Pairwise) else "FunctionKernel(function)"
    )
    raise TypeError(f"{name} must be a genkern kernel, such as {remedy}, got {value!r}")
