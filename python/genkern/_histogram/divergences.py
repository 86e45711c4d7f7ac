"""Divergences between rows of counts.

With ``unit_mass=True`` each row is rescaled to sum to 1; with False, rows are compared as measures.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from genkern._base import Call, Divergence, Guarantee, Traits, Values, checks
from genkern._base.definiteness import HILBERTIAN
from genkern._base.rows import Engine, on_rows
from genkern._base.traits import COUNTS, LOGITS
from genkern._histogram.base import OnCounts
from genkern._input.logits import remedies_for_logits
from genkern._input.samples import Samples
from genkern._runtime.native import core


class _OnCountsOrLogits(OnCounts, Divergence):
    logits: bool = False

    def _domain(self) -> core.Domain:
        domain = super()._domain()
        if not checks.flag("logits", self.logits):
            return domain
        if not self.unit_mass:
            raise ValueError("logits stand for their softmax, which sums to 1; leave unit_mass out")
        return core.Domain.logits

    def _on_rows(self, call: Call, engine: Engine, *args: Any, **options: Any) -> Values:
        if not self.logits:
            return on_rows(call, engine, self._domain(), *args, **options)
        with remedies_for_logits():
            return on_rows(call.mapped(Samples.as_logits), engine, self._domain(), *args, **options)

    def _traits(self) -> Traits:
        return LOGITS if self.logits else COUNTS


class _Hilbertian(_OnCountsOrLogits):
    _engine: ClassVar[Callable[..., core.Pairs]]
    _is_metric: ClassVar[bool] = False

    def __init__(self, *, unit_mass: bool = True, logits: bool = False) -> None:
        self.unit_mass = unit_mass
        self.logits = logits

    def _guarantee(self) -> Guarantee:
        self._domain()
        return HILBERTIAN

    def _pairs(self, call: Call) -> Values:
        engine = type(self)._engine
        return self._on_rows(
            call, getattr(core.engines, f"{engine.__name__}_of_logits") if self.logits else engine
        )

    def _traits(self) -> Traits:
        return super()._traits()._replace(metric=self._is_metric)


class JensenShannon(_Hilbertian):
    """``h((p + q) / 2) - (h(p) + h(q)) / 2``, with ``h`` the entropy in nats. Negative definite.

    This is the divergence, at most ``log 2`` on histograms; `metric` gives its root.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as measures.
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared. Minus infinity
        masks a bin. Half precision is computed in float32.

    See Also
    --------
    genkern.JensenShannonKernel : The first choice for counts.
    genkern.divergence.KullbackLeibler : Directed, and infinite where a bin is missing.
    genkern.generalized_jensen_shannon : The divergence among many rows at once.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.JensenShannon()([[1, 3]], [[2, 6], [4, 0]]).round(4)
    array([[0.    , 0.3804]])
    """

    _engine = core.engines.jensen_shannon


class ChiSquared(_Hilbertian):
    """``sum((p - q)**2 / (p + q))``, with 0/0 = 0. Negative definite.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared.

    See Also
    --------
    genkern.ChiSquaredKernel : The exponential of the chi-squared divergence.
    genkern.divergence.JensenShannon : Symmetric, finite and negative definite.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.ChiSquared()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0.  , 0.75]])
    """

    _engine = core.engines.chi_squared


class TotalVariation(_Hilbertian):
    """``sum(abs(p - q))``, with no factor 1/2. Negative definite.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared.

    See Also
    --------
    genkern.divergence.BrayCurtis : The share of the counts that differ.
    genkern.divergence.RootL1 : The sum of the differences of square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.TotalVariation()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0., 1.]])
    """

    _engine = core.engines.total_variation
    _is_metric = True


class SquaredHellinger(_Hilbertian):
    """``sum((sqrt(p) - sqrt(q))**2)``, with no factor 1/2. Negative definite.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared.

    See Also
    --------
    genkern.BhattacharyyaKernel : The inner product of square roots.
    genkern.divergence.FisherRao : The geodesic distance between histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.SquaredHellinger()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0.   , 0.634]])
    """

    _engine = core.engines.squared_hellinger


class RootL1(_Hilbertian):
    """``sum(abs(sqrt(p) - sqrt(q)))``. Negative definite.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared.

    See Also
    --------
    genkern.divergence.TotalVariation : The sum of the absolute differences.
    genkern.divergence.SquaredHellinger : The squared distance between square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.RootL1()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0.   , 1.073]])
    """

    _engine = core.engines.root_l1
    _is_metric = True


class FisherRao(_Hilbertian):
    """``2 arccos(sum(sqrt(p q)))``, the geodesic distance on the simplex. Negative definite.

    With ``unit_mass=False`` it is the geodesic distance among measures, ``2 |sqrt(p) - sqrt(q)|``.
    Those paths may leave the simplex, so it is the shorter one even between histograms.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared.

    See Also
    --------
    genkern.GeodesicKernel : Decays with the angle between square roots.
    genkern.divergence.SquaredHellinger : The squared distance between square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.FisherRao()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0.   , 1.638]])
    """

    _engine = core.engines.fisher_rao
    _is_metric = True


class MidpointEntropy(_Hilbertian):
    """``h((p + q) / 2)``"""

    _engine = core.engines.midpoint_entropy

    def __init__(self, *, unit_mass: bool = True) -> None:
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        return core.midpoint_entropy_guarantee(checks.flag("unit_mass", self.unit_mass))


class KullbackLeibler(_OnCountsOrLogits):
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
    logits : bool, default=False
        The rows are logits or log-probabilities, and their softmaxes are compared. Minus infinity
        masks a bin. Half precision is computed in float32. A value is then infinite only where
        ``q`` is masked and ``p`` is not.

    See Also
    --------
    genkern.divergence.JensenShannon : Symmetric, finite and negative definite.
    genkern.KullbackLeiblerKernel : The exponential of the symmetric Kullback-Leibler divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.KullbackLeibler(smoothing=1)([[1, 1]], [[2, 0]]).round(4)
    array([[0.1438]])
    >>> gk.divergence.KullbackLeibler(logits=True)([[0, 0]], [[0, -2000]]).round(4)
    array([[999.3069]])
    """

    def __init__(
        self,
        symmetric: bool = False,
        smoothing: float = 0.0,
        *,
        unit_mass: bool = True,
        logits: bool = False,
    ) -> None:
        self.symmetric = symmetric
        self.smoothing = smoothing
        self.unit_mass = unit_mass
        self.logits = logits

    def _guarantee(self) -> Guarantee:
        symmetric = checks.flag("symmetric", self.symmetric)
        smoothing = checks.real("smoothing", self.smoothing, low=0)
        if self._domain() == core.Domain.logits and smoothing:
            raise ValueError("smoothing is a pseudocount, and logits have no counts; leave it out")
        return core.kullback_leibler_guarantee(symmetric, smoothing, bool(self.unit_mass))

    def _pairs(self, call: Call) -> Values:
        symmetric = bool(self.symmetric)
        options = {"smoothing": float(self.smoothing), "symmetric": symmetric}
        return self._on_rows(call, core.kullback_leibler, symmetric, **options)

    def _traits(self) -> Traits:
        return LOGITS if self.logits else COUNTS._replace(ignores_unused_bins=not self.smoothing)
