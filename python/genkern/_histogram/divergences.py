"""Divergences between rows of counts.

With ``unit_mass=True`` each row is rescaled to sum to 1; with False, rows are compared as measures.
"""

from collections.abc import Callable
from typing import ClassVar

from genkern._base import Call, Divergence, Guarantee, Traits, Values, checks
from genkern._base.definiteness import HILBERTIAN
from genkern._base.rows import on_rows
from genkern._base.traits import COUNTS
from genkern._histogram.base import OnCounts
from genkern._runtime.native import core


class _Hilbertian(OnCounts, Divergence):
    _engine: ClassVar[Callable[..., core.Pairs]]
    _is_metric: ClassVar[bool] = False

    def __init__(self, *, unit_mass: bool = True) -> None:
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        return HILBERTIAN

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, type(self)._engine, self._domain())

    def _traits(self) -> Traits:
        return COUNTS._replace(metric=self._is_metric)


class JensenShannon(_Hilbertian):
    """``h((p + q) / 2) - (h(p) + h(q)) / 2``, with ``h`` the entropy in nats. Negative definite.

    This is the divergence, at most ``log 2`` on histograms; `metric` gives its root.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as measures.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.JensenShannon()([[1, 3]], [[2, 6], [4, 0]]).round(4)
    array([[0.    , 0.3804]])
    """

    _engine = core.engines.jensen_shannon


class ChiSquared(_Hilbertian):
    """``sum((p - q)**2 / (p + q))``, with 0/0 = 0. Negative definite."""

    _engine = core.engines.chi_squared


class TotalVariation(_Hilbertian):
    """``sum(abs(p - q))``, with no factor 1/2. Negative definite."""

    _engine = core.engines.total_variation
    _is_metric = True


class SquaredHellinger(_Hilbertian):
    """``sum((sqrt(p) - sqrt(q))**2)``, with no factor 1/2. Negative definite."""

    _engine = core.engines.squared_hellinger


class RootL1(_Hilbertian):
    """``sum(abs(sqrt(p) - sqrt(q)))``. Negative definite."""

    _engine = core.engines.root_l1
    _is_metric = True


class FisherRao(_Hilbertian):
    """``2 arccos(sum(sqrt(p q)))``, the geodesic distance on the simplex. Negative definite.

    With ``unit_mass=False`` it is the geodesic distance among measures, ``2 |sqrt(p) - sqrt(q)|``.
    Those paths may leave the simplex, so it is the shorter one even between histograms.
    """

    _engine = core.engines.fisher_rao
    _is_metric = True


class MidpointEntropy(_Hilbertian):
    """``h((p + q) / 2)``"""

    _engine = core.engines.midpoint_entropy

    def _guarantee(self) -> Guarantee:
        return core.midpoint_entropy_guarantee(checks.flag("unit_mass", self.unit_mass))


class KullbackLeibler(OnCounts, Divergence):
    """``sum(p log(p / q))``, with ``p`` from X and ``q`` from Y. Not negative definite.

    It is infinite where ``q`` has an empty bin and ``p`` has not, and can be negative on measures.

    Parameters
    ----------
    symmetric : bool, default=False
        Add the divergence in the other direction.
    smoothing : float, default=0.0
        A pseudocount added to every bin before rescaling. Sparse input stays sparse, and an empty
        row becomes uniform.
    unit_mass : bool, default=True
        Rescale each row to sum to 1.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.KullbackLeibler(smoothing=1)([[1, 1]], [[2, 0]]).round(4)
    array([[0.1438]])
    """

    def __init__(
        self, symmetric: bool = False, smoothing: float = 0.0, *, unit_mass: bool = True
    ) -> None:
        self.symmetric = symmetric
        self.smoothing = smoothing
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        symmetric = checks.flag("symmetric", self.symmetric)
        smoothing = checks.real("smoothing", self.smoothing, low=0)
        unit_mass = checks.flag("unit_mass", self.unit_mass)
        return core.kullback_leibler_guarantee(symmetric, smoothing, unit_mass)

    def _pairs(self, call: Call) -> Values:
        symmetric = bool(self.symmetric)
        return on_rows(
            call,
            core.kullback_leibler,
            self._domain(),
            symmetric,
            smoothing=float(self.smoothing),
            symmetric=symmetric,
        )

    def _traits(self) -> Traits:
        return COUNTS._replace(ignores_unused_bins=not self.smoothing)
