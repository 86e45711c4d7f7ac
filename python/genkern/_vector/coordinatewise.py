"""Kernels that are a product over the coordinates."""

import math

from genkern._base import Call, Guarantee, Traits, Values, checks
from genkern._base.definiteness import DIVISIBLE, POSITIVE_VALUED
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import BOUNDS, Bounds, tunables
from genkern._base.rows import n_columns, on_rows
from genkern._base.traits import COUNTS, Tunable
from genkern._runtime.native import core


class AllSubsetsKernel(LogKernel):
    """``prod(1 + weight exp(-t (x - y)**2))`` for ``weight, t >= 0``. Positive definite.

    It sums a Gaussian kernel over every subset of the coordinates, with ``weight**size`` for each.
    Values grow exponentially with the dimension: wrap it in `Normalized`.
    """

    def __init__(self, weight: float = 1.0, t: float = 1.0) -> None:
        self.weight = weight
        self.t = t

    def _guarantee(self) -> Guarantee:
        checks.real("weight", self.weight, low=0)
        checks.real("t", self.t, low=0)
        return POSITIVE_VALUED

    def _log_pairs(self, call: Call) -> Values:
        parameters = float(self.weight), float(self.t)
        deficit = on_rows(call, core.all_subsets_deficit, core.Domain.vector, *parameters)
        return deficit.affine(-1, n_columns(call) * math.log1p(self.weight))

    def _traits(self) -> Traits:
        return Traits(rows=True, stationary=True, logs=True)


class _Semigroup(LogKernel):
    """Its logarithm is proportional to its one hyperparameter."""

    def _log_derivative(self, name: str, call: Call) -> Values:
        return self._log_pairs(call)

    def _traits(self) -> Traits:
        return COUNTS._replace(logs=True)


class GammaKernel(_Semigroup):
    """``prod((1 + (x + y) / rate)**-shape)`` on nonnegative rows, for ``shape, rate > 0``.

    The Laplace transform of a gamma distribution at ``x + y``. Infinitely divisible.
    """

    def __init__(
        self, shape: float = 1.0, rate: float = 1.0, *, shape_bounds: Bounds = BOUNDS
    ) -> None:
        self.shape = shape
        self.rate = rate
        self.shape_bounds = shape_bounds

    def _guarantee(self) -> Guarantee:
        checks.positive("shape", self.shape)
        checks.positive("rate", self.rate)
        return DIVISIBLE

    def _log_pairs(self, call: Call) -> Values:
        return (
            on_rows(call, core.gamma_exponent, core.Domain.measure, float(self.rate)) * -self.shape
        )

    def _tunables(self) -> list[Tunable]:
        return tunables(self, "shape")


class LevyKernel(_Semigroup):
    """``exp(-t sum(sqrt(x + y)))`` on nonnegative rows, for ``t > 0``.

    The Laplace transform of a Levy distribution at ``x + y``. Infinitely divisible.
    """

    def __init__(self, t: float = 1.0, *, t_bounds: Bounds = BOUNDS) -> None:
        self.t = t
        self.t_bounds = t_bounds

    def _guarantee(self) -> Guarantee:
        checks.positive("t", self.t)
        return DIVISIBLE

    def _log_pairs(self, call: Call) -> Values:
        return on_rows(call, core.levy_exponent, core.Domain.measure) * -self.t

    def _tunables(self) -> list[Tunable]:
        return tunables(self, "t")
