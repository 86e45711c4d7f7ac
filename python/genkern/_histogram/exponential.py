"""Histogram kernels that are a function of one divergence."""

from genkern._base import Call, Divergence, Guarantee, Kernel, Values, checks
from genkern._base.pairwise import BOUNDS, Bounds
from genkern._base.rows import n_columns
from genkern._histogram import divergences
from genkern._histogram.base import OnCounts
from genkern.algebra._arithmetic import ScaledDivergence
from genkern.algebra._bandwidth import Bandwidth
from genkern.algebra._exponential import ExponentialForm, HeatForm


class _Plain(ExponentialForm, OnCounts):
    def __init__(
        self, t: Bandwidth = 1.0, *, unit_mass: bool = True, t_bounds: Bounds = BOUNDS
    ) -> None:
        self.t = t
        self.unit_mass = unit_mass
        self.t_bounds = t_bounds


class _Normalizable(ExponentialForm, OnCounts):
    def __init__(
        self,
        t: Bandwidth = 1.0,
        *,
        unit_mass: bool = True,
        normalize: bool = True,
        t_bounds: Bounds = BOUNDS,
    ) -> None:
        self.t = t
        self.unit_mass = unit_mass
        self.normalize = normalize
        self.t_bounds = t_bounds


class JensenShannonKernel(_Normalizable):
    """``exp(-t JS(p, q))`` for ``t > 0``. Infinitely divisible (Cuturi and Vert 2005a).

    Parameters
    ----------
    t : float or "median", default=1.0
        `GramTransformer` turns "median" into one over the median training divergence.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as measures.
    normalize : bool, default=True
        With False, the semigroup kernel ``exp(-t h((p + q) / 2))``, whose normalisation this is.
    t_bounds : pair of floats or "fixed"
        The range in which a Gaussian process may tune `t`.

    See Also
    --------
    divergence.JensenShannon : Symmetric, finite and negative definite.
    AdditiveKernel : Sums over the bins, with nothing to tune.
    ChiSquaredKernel : The exponential of the chi-squared divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.JensenShannonKernel()([[1, 0], [0, 5]]).round(4)
    array([[1. , 0.5],
           [0.5, 1. ]])
    """

    def _divergence(self) -> Divergence:
        if checks.flag("normalize", self.normalize):
            return self._median_divergence()
        return divergences.MidpointEntropy(unit_mass=self.unit_mass)

    def _median_divergence(self) -> Divergence:
        return divergences.JensenShannon(unit_mass=self.unit_mass)


class ChiSquaredKernel(_Plain):
    """``exp(-t sum((p - q)**2 / (p + q)))`` for ``t > 0``. Infinitely divisible.

    With ``unit_mass=False`` it equals scikit-learn's ``chi2_kernel(gamma=t)``.

    Parameters
    ----------
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    divergence.ChiSquared : Close to Jensen-Shannon, and needs no logarithm.
    JensenShannonKernel : The first choice for counts.
    AdditiveKernel : Sums over the bins, with nothing to tune.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.ChiSquaredKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.472]])
    """

    def _divergence(self) -> Divergence:
        return divergences.ChiSquared(unit_mass=self.unit_mass)


class GeodesicKernel(_Plain):
    """``exp(-t A)`` for ``t > 0``, with ``A = arccos(sum(sqrt(p q)))``, half of `FisherRao`.

    Infinitely divisible (Zhang, Chen and Lee 2005).

    Parameters
    ----------
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    divergence.FisherRao : The geodesic distance between histograms.
    HeatKernel : Decays with the squared angle between square roots.
    NegativeGeodesicKernel : The negated Fisher-Rao distance, with nothing to tune.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.GeodesicKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.441]])
    """

    _rate_scale = 0.5

    def _divergence(self) -> Divergence:
        return divergences.FisherRao(unit_mass=self.unit_mass)


class NegativeGeodesicKernel(OnCounts, Kernel):
    """``-2 arccos(sum(sqrt(p q)))``, the negated `FisherRao` distance.

    Conditionally positive definite (Zhang, Chen and Lee 2005), which is enough for an SVM.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.

    See Also
    --------
    GeodesicKernel : Decays with the angle between square roots.
    divergence.FisherRao : The geodesic distance between histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.NegativeGeodesicKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[ 0.   , -1.638]])
    """

    def __init__(self, *, unit_mass: bool = True) -> None:
        self.unit_mass = unit_mass

    def _expression(self) -> Kernel:
        return -divergences.FisherRao(unit_mass=self.unit_mass)

    def _guarantee(self) -> Guarantee:
        return self._expression()._guarantee()

    def _pairs(self, call: Call) -> Values:
        return self._expression()._pairs(call)


class HeatKernel(_Normalizable, HeatForm):
    """``exp(-A**2 / t)`` for ``t > 0``, with ``A = arccos(sum(sqrt(p q)))``.

    The leading term of diffusion on the simplex (Lafferty and Lebanon 2005). It is not positive
    definite. With ``unit_mass=False``, ``A**2`` is `SquaredHellinger` and the kernel is infinitely
    divisible. ``normalize=False`` adds the factor ``(4 pi t)**(-(bins - 1) / 2)``, which soon
    underflows: see `log`.

    Parameters
    ----------
    t : float or "median", default=1.0
        The time of diffusion, above 0. A larger one gives a wider kernel.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    normalize : bool, default=True
        Leave out the factor in front.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    GeodesicKernel : Decays with the angle between square roots.
    EuclideanHeatKernel : The Gaussian as a density, with a time for its width.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.HeatKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.511]])
    """

    def _divergence(self) -> Divergence:
        if checks.flag("unit_mass", self.unit_mass):
            return divergences.FisherRao() ** 2
        return ScaledDivergence(divergences.SquaredHellinger(unit_mass=False), 4)

    def _dimension(self, call: Call) -> int:
        return n_columns(call) - bool(self.unit_mass)


class KullbackLeiblerKernel(ExponentialForm, OnCounts):
    """``exp(-t (KL(p, q) + KL(q, p)))`` for ``t > 0`` (Moreno, Ho and Vasconcelos 2003).

    Not positive definite. Without `smoothing`, a pseudocount for every bin, it is 0 between rows
    whose empty bins differ.

    Parameters
    ----------
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    smoothing : float, default=0.0
        A pseudocount that is added to every bin, at least 0.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    divergence.KullbackLeibler : Directed, and infinite where a bin is missing.
    JensenShannonKernel : The first choice for counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.KullbackLeiblerKernel(smoothing=1)([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.599]])
    """

    def __init__(
        self,
        t: Bandwidth = 1.0,
        smoothing: float = 0.0,
        *,
        unit_mass: bool = True,
        t_bounds: Bounds = BOUNDS,
    ) -> None:
        self.t = t
        self.smoothing = smoothing
        self.unit_mass = unit_mass
        self.t_bounds = t_bounds

    def _divergence(self) -> Divergence:
        return divergences.KullbackLeibler(True, self.smoothing, unit_mass=self.unit_mass)
