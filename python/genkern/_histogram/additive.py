"""Histogram kernels that are a sum over the shared bins."""

import math

from genkern._base import Call, Guarantee, Kernel, Values, checks
from genkern._base.definiteness import POSITIVE_VALUED
from genkern._base.rows import on_rows
from genkern._histogram.base import OnCounts
from genkern._runtime.native import core

# Each kind's engine, and the divergence and factor that give its induced squared distance.
_KINDS = {
    "js": (core.engines.additive_jensen_shannon, core.engines.jensen_shannon, 2 / math.log(2)),
    "chi2": (core.engines.additive_chi_squared, core.engines.chi_squared, 1.0),
    "intersection": (core.engines.intersection, core.engines.total_variation, 1.0),
}


class AdditiveKernel(OnCounts, Kernel):
    """A sum over the bins, scaled so that ``k(p, p) = sum(p)``. Positive definite.

    Parameters
    ----------
    kind : {"js", "chi2", "intersection"}, default="js"
        Each bin adds ``(p log2((p + q) / p) + q log2((p + q) / q)) / 2``, ``2 p q / (p + q)`` or
        ``min(p, q)`` (Vedaldi and Zisserman 2012).
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as measures.

    See Also
    --------
    AdditiveFeatureMap : Sparse features for an additive kernel.
    JensenShannonKernel : The first choice for counts.
    MinMaxKernel : The Tanimoto similarity of counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.AdditiveKernel("intersection")([[1, 1]], [[3, 1]])
    array([[0.75]])
    """

    def __init__(self, kind: str = "js", *, unit_mass: bool = True) -> None:
        self.kind = kind
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        checks.option("kind", self.kind, _KINDS)
        return POSITIVE_VALUED

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, _KINDS[self.kind.lower()][0], self._domain())

    def _induced_pairs(self, call: Call) -> Values:
        _, divergence, factor = _KINDS[self.kind.lower()]
        return on_rows(call, divergence, self._domain()) * factor


class JensenTsallisKernel(OnCounts, Kernel):
    """``sum((p + q)**a - p**a - q**a) / (2**a (a - 1))``, with ``a`` the order.

    Positive definite for ``a <= 2`` (Martins et al. 2009).

    Parameters
    ----------
    order : float, default=1.0
        From 0 to 10. Order 0 counts the shared bins, 1 gives ``log 2 - JS`` and 2 gives
        ``p @ q / 2``.
    weighted : bool, default=False
        Put ``sum(p) + sum(q)`` in place of the 2; positive definite for ``a <= 1``. The masses are
        the weights, so rows are not rescaled, whatever `unit_mass` says.
    unit_mass : bool, default=True
        Rescale each row to sum to 1.

    See Also
    --------
    AdditiveKernel : Sums over the bins, with nothing to tune.
    JensenShannonKernel : The first choice for counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.JensenTsallisKernel(2)([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0.312, 0.125]])
    """

    def __init__(
        self, order: float = 1.0, *, weighted: bool = False, unit_mass: bool = True
    ) -> None:
        self.order = order
        self.weighted = weighted
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        order = checks.real("order", self.order, low=0, high=10)
        return core.jensen_tsallis_guarantee(order, checks.flag("weighted", self.weighted))

    def _pairs(self, call: Call) -> Values:
        order = float(self.order)
        if self.weighted:
            return on_rows(call, core.weighted_jensen_tsallis, core.Domain.measure, order)
        return on_rows(call, core.jensen_tsallis, self._domain(), order)
