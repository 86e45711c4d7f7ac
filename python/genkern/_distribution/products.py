"""Probability product kernels between fitted distributions."""

from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, checks
from genkern._base.prepared import LogOnPrepared, Prepared
from genkern._distribution.reading import Kind, common_kind, distributions, read_models
from genkern._input.ragged import offsets_of
from genkern._input.samples import Samples
from genkern._runtime.native import core
from genkern.models import CategoricalHMM, GaussianHMM, GaussianMixture, VectorAutoregression

_LATENT = (GaussianMixture, GaussianHMM, CategoricalHMM)


class _Product(LogOnPrepared):
    rho: float
    length: int | None

    def _guarantee(self) -> Guarantee:
        checks.positive("rho", self.rho)
        if self.length is not None:
            checks.integer("length", self.length, low=1)
        return super()._guarantee()

    def _context(self, call: Call) -> Kind:
        kind = common_kind(call) or Kind(GaussianMixture, 1)
        over_time = kind.family in (GaussianHMM, CategoricalHMM, VectorAutoregression)
        if over_time and self.length is None:
            raise ValueError(
                f"{kind.family.__name__} models are compared over some steps; give length"
            )
        return kind

    def _prepare(self, samples: Samples, call: Call, kind: Kind) -> Prepared:
        parts = distributions(samples, call, kind, self.length)
        powers, models = core.powers_of(parts, self.rho, call.native()), read_models(samples)
        if kind.family not in _LATENT:
            return Prepared(powers)
        starts = [getattr(m, "start_", getattr(m, "weights_", np.ones(1))) for m in models]
        transitions = [m.transition_ for m in models if hasattr(m, "transition_")]
        offsets = offsets_of([len(start) for start in starts]).tolist()
        flat = [float(weight) for start in starts for weight in start]
        return Prepared((powers, core.latent_models(offsets, flat, transitions, self.rho)))

    def _pair_up(self, x: Any, y: Any, call: Call, kind: Kind) -> core.Pairs:
        if kind.family not in _LATENT:
            return core.log_product(x, y, call.native())
        states = core.log_product(x[0], y[0], call.between(call.x, call.y, matched=False).native())
        steps = 1 if kind.family is GaussianMixture else self.length or 1
        return core.log_latent_product(states, x[1], y[1], call.native(), steps)


class DistributionProductKernel(_Product):
    """The integral of ``(p q)**rho`` between fitted distributions. Positive definite.

    Samples are models from `gk.models`, all of one family, or fitted scikit-learn mixtures or
    hmmlearn models (Jebara, Kondor and Howard 2004).

    Parameters
    ----------
    rho : float, default=0.5
        1/2 is the Bhattacharyya kernel, and 1 the expected likelihood kernel. Mixtures and HMMs
        have a closed form only at 1; see `LatentProductKernel`.
    length : int, optional
        The number of steps over which HMMs and autoregressions are compared.
    normalize : bool, default=False

    See Also
    --------
    LatentProductKernel : The overlap of two mixtures or HMMs, state by state.
    FitDistributions : Fits a model to each sample.
    ProbabilityProductKernel : The inner product of any power of the rows.

    Examples
    --------
    >>> import genkern as gk
    >>> normals = [gk.models.Gaussian.from_parameters(*pair) for pair in [(0, 1), (1, 4)]]
    >>> gk.DistributionProductKernel()(normals).round(4)
    array([[1.    , 0.8508],
           [0.8508, 1.    ]])
    """

    def __init__(
        self, rho: float = 0.5, *, length: int | None = None, normalize: bool = False
    ) -> None:
        self.rho = rho
        self.length = length
        self.normalize = normalize

    def _context(self, call: Call) -> Kind:
        kind = super()._context(call)
        if kind.family in _LATENT and self.rho != 1 and (len(call.x) or len(call.y)):
            raise ValueError(
                f"between {kind.family.__name__} models the integral has a closed form only at "
                "rho=1; use that, or LatentProductKernel"
            )
        return kind


class LatentProductKernel(_Product):
    """The probability product of two mixtures or HMMs, with each hidden state's term raised to rho.

    That is the integral of ``sum_h p(x, h)**rho * sum_h q(x, h)**rho``. It is positive definite,
    but it equals `DistributionProductKernel`, whose parameters it has, only at ``rho=1``.

    Parameters
    ----------
    rho : float, default=0.5
        The power of each state's term, above 0.
    length : int, optional
        The number of steps over which HMMs and autoregressions are compared.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``.

    See Also
    --------
    DistributionProductKernel : The overlap of two fitted distributions.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[[0.0], [0.2], [4.0], [4.4]], [[0.0], [0.4], [9.0], [9.2]]]
    >>> mixtures = [gk.models.GaussianMixture(2).fit(points) for points in X]
    >>> gk.LatentProductKernel()(mixtures).round(2)
    array([[1.  , 0.43],
           [0.43, 1.  ]])
    """

    def __init__(
        self, rho: float = 0.5, *, length: int | None = None, normalize: bool = True
    ) -> None:
        self.rho = rho
        self.length = length
        self.normalize = normalize
