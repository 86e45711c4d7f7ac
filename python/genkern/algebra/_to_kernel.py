"""Kernels from a divergence, besides `Exponential`."""

from collections.abc import Callable
from typing import Any

from genkern._base import Call, Divergence, Guarantee, Kernel, Traits, Values, checks
from genkern._base.divergence import require_divergence
from genkern._base.pairwise import BOUNDS, Bounds, joint_traits, part_derivative, tunable, tunables
from genkern._base.traits import Tunable
from genkern._base.values import outer_sum
from genkern._input.columns import given_labels, one_sample, require_one_order, warn_if_stripped
from genkern._input.samples import Samples
from genkern.algebra._bandwidth import Bandwidth, WithBandwidth


class NegatedDivergence(Kernel):
    """``-divergence``

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.

    See Also
    --------
    genkern.Centered : A positive definite kernel from a divergence, around a point.
    genkern.Exponential : The usual kernel from a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> (-psi)([[1]], [[1], [3]])
    array([[ 0., -4.]])
    """

    def __init__(self, divergence: Divergence) -> None:
        self.divergence = divergence

    def _guarantee(self) -> Guarantee:
        return require_divergence(self.divergence)._guarantee().negated()

    def _pairs(self, call: Call) -> Values:
        return self.divergence._pairs(call) * -1

    def _derivative(self, name: str, call: Call) -> Values:
        return part_derivative(self, name, call) * -1


class Reciprocal(WithBandwidth):
    """``(t + psi(x, y)) ** -power`` for positive `t` and `power`.

    Infinitely divisible if ``psi`` is negative definite and never negative. Its tails are heavier
    than those of `Exponential`. `t` may be "median", for the median training divergence.

    Parameters
    ----------
    divergence : Divergence
        The divergence inside.
    t : float or "median", default=1.0
        The offset, above 0. A larger one gives a wider kernel.
    power : float, default=1.0
        Above 0. A larger one gives lighter tails.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.
    power_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `power` may be tuned.

    See Also
    --------
    Exponential : The usual kernel from a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.Reciprocal(gk.divergence.SquaredEuclidean())([[0.0]], [[1.0], [3.0]])
    array([[0.5, 0.1]])
    """

    def __init__(
        self,
        divergence: Divergence,
        t: Bandwidth = 1.0,
        power: float = 1.0,
        *,
        t_bounds: Bounds = BOUNDS,
        power_bounds: Bounds = BOUNDS,
    ) -> None:
        self.divergence = divergence
        self.t = t
        self.power = power
        self.t_bounds = t_bounds
        self.power_bounds = power_bounds

    def _guarantee(self) -> Guarantee:
        self._is_open()
        checks.positive("power", self.power)
        return require_divergence(self.divergence)._guarantee().reciprocal()

    def _shifted(self, call: Call) -> Values:
        return self.divergence._pairs(call) + self._bandwidth()

    def _pairs(self, call: Call) -> Values:
        return self._shifted(call) ** -self.power

    def _log_pairs(self, call: Call) -> Values:
        return self._shifted(call).log() * -self.power

    def _derivative(self, name: str, call: Call) -> Values:
        if name == "power":
            return self._log_pairs(call).finite() * self._pairs(call)
        slope = self._shifted(call) ** (-self.power - 1) * -self.power
        return slope * (
            self._bandwidth() if name == "t" else part_derivative(self, name, call).finite()
        )

    _log_derivative = Kernel._log_derivative

    def _traits(self) -> Traits:
        return joint_traits(self).mapped(logs=True)

    def _tunables(self) -> list[Tunable]:
        own = tunable(self, "t", rate_exponent=-1, median_of=self.divergence)
        return [tunable(self, "power"), own, *tunables(self)]


class Centered(Kernel):
    """``(psi(x, o) + psi(o, y) - psi(x, y) - psi(o, o)) / 2``, with ``o`` the origin.

    Positive definite if ``psi`` is negative definite.

    Parameters
    ----------
    divergence : Divergence
    point : one sample, or a matrix with one row
        The origin.

    See Also
    --------
    Exponential : The usual kernel from a divergence.
    HilbertEmbedding : Exact coordinates, from the whole matrix.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.Centered(gk.divergence.SquaredEuclidean(), [0, 0])([[1, 2]], [[3, 4]])
    array([[11.]])
    """

    def __init__(self, divergence: Divergence, point: Any) -> None:
        self.divergence = divergence
        self.point = point

    def _guarantee(self) -> Guarantee:
        return require_divergence(self.divergence)._guarantee().centered()

    def _origin(self) -> Samples:
        origin = one_sample(self.point, "point", rows=self._traits().rows)
        if len(origin) != 1:
            raise ValueError(f"point must be one sample, but has {len(origin)} rows")
        return origin

    def _centered(self, pairs: Callable[[Call], Values], call: Call) -> Values:
        def between(x: Samples, y: Samples) -> list[float]:
            return pairs(call.between(x, y, matched=False)).listed(call)

        origin = self._origin()
        if origin.columns is None:
            require_one_order(call.x, call.y, "a point without names", rows=self._traits().rows)
        elif given_labels(origin.data):
            warn_if_stripped(call.x, "point")
        legs = outer_sum(call, between(call.x, origin), between(origin, call.y))
        return (legs + pairs(call).affine(-1, -between(origin, origin)[0])) * 0.5

    def _pairs(self, call: Call) -> Values:
        return self._centered(self.divergence._pairs, call)

    def _derivative(self, name: str, call: Call) -> Values:
        return self._centered(lambda part: part_derivative(self, name, part), call)

    def _traits(self) -> Traits:
        return super()._traits()._replace(stationary=False, ignores_unused_bins=False)
