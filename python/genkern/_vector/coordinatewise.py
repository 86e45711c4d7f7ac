"""Kernels that are a product over the coordinates."""

import math
from typing import Any

from genkern._base import Call, Guarantee, Traits, Values, checks
from genkern._base.definiteness import DIVISIBLE, POSITIVE_VALUED
from genkern._base.pairwise import BOUNDS, Bounds
from genkern._base.rows import n_columns, on_rows
from genkern._base.traits import COUNTS
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth, WithBandwidth


class AllSubsetsKernel(WithBandwidth):
    """``prod(1 + weight exp(-t (x - y)**2))`` for ``weight, t >= 0``. Positive definite.

    It sums a Gaussian kernel over every subset of the coordinates, with ``weight**size`` for each.
    Values grow exponentially with the dimension: wrap it in `Normalized`.

    Parameters
    ----------
    weight : float, default=1.0
        The factor for each column in a subset, at least 0.
    t : float or "median", default=1.0
        The rate of decay in each column, at least 0.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    GaussianKernel : The usual kernel on real vectors.
    Normalized : Scales a kernel to 1 on the diagonal.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.AllSubsetsKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[4.   , 1.393]])
    """

    _scales_log = False

    def __init__(
        self, weight: float = 1.0, t: Bandwidth = 1.0, *, t_bounds: Bounds = BOUNDS
    ) -> None:
        self.weight = weight
        self.t = t
        self.t_bounds = t_bounds

    def _check_bandwidth(self, value: Any) -> None:
        checks.real("t", value, low=0)

    def _guarantee(self) -> Guarantee:
        checks.real("weight", self.weight, low=0)
        self._is_open()
        return POSITIVE_VALUED

    def _log_pairs(self, call: Call) -> Values:
        parameters = float(self.weight), self._bandwidth()
        deficit = on_rows(call, core.all_subsets_deficit, core.Domain.vector, *parameters)
        return deficit.affine(-1, n_columns(call) * math.log1p(self.weight))

    def _traits(self) -> Traits:
        return Traits(rows=True, stationary=True, logs=True)


class _Semigroup(WithBandwidth):
    def _traits(self) -> Traits:
        return COUNTS._replace(logs=True)


class GammaKernel(_Semigroup):
    """``prod((1 + (x + y) / rate)**-shape)`` on nonnegative rows, for ``shape, rate > 0``.

    The Laplace transform of a gamma distribution at ``x + y``. Infinitely divisible. `shape` is
    its bandwidth: it may be "median", and `shape_bounds` is the range in which it may be tuned.

    Parameters
    ----------
    shape : float or "median", default=1.0
        Above 0. A larger one gives a narrower kernel.
    rate : float, default=1.0
        The scale against which the sums are measured, above 0.
    shape_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `shape` may be tuned.

    See Also
    --------
    LevyKernel : A kernel on sums of nonnegative rows.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.GammaKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[0.333, 0.083]])
    """

    _bandwidth_name = "shape"

    def __init__(
        self, shape: Bandwidth = 1.0, rate: float = 1.0, *, shape_bounds: Bounds = BOUNDS
    ) -> None:
        self.shape = shape
        self.rate = rate
        self.shape_bounds = shape_bounds

    def _guarantee(self) -> Guarantee:
        self._is_open()
        checks.positive("rate", self.rate)
        return DIVISIBLE

    def _log_pairs(self, call: Call) -> Values:
        return (
            on_rows(call, core.gamma_exponent, core.Domain.measure, float(self.rate))
            * -self._bandwidth()
        )


class LevyKernel(_Semigroup):
    """``exp(-t sum(sqrt(x + y)))`` on nonnegative rows, for ``t > 0``.

    The Laplace transform of a Levy distribution at ``x + y``. Infinitely divisible.

    Parameters
    ----------
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    GammaKernel : A kernel on sums of nonnegative rows, with heavy tails.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.LevyKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[0.243, 0.043]])
    """

    def __init__(self, t: Bandwidth = 1.0, *, t_bounds: Bounds = BOUNDS) -> None:
        self.t = t
        self.t_bounds = t_bounds

    def _guarantee(self) -> Guarantee:
        self._is_open()
        return DIVISIBLE

    def _log_pairs(self, call: Call) -> Values:
        return on_rows(call, core.levy_exponent, core.Domain.measure) * -self._bandwidth()
