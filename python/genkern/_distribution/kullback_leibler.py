"""Kullback-Leibler between members of an exponential family, and kernels on their parameters."""

from typing import Any

import numpy as np

from genkern._base import Call, Divergence, Guarantee, Values, checks
from genkern._base.pairwise import BOUNDS, Bounds
from genkern._base.prepared import OnPrepared, Prepared, base_quantity
from genkern._distribution.reading import (
    Kind,
    common_kind,
    distributions,
    gaussian_parts,
    parameters_of,
    read_models,
)
from genkern._input.samples import Samples
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth
from genkern.algebra._exponential import ExponentialForm
from genkern.models import Gaussian, VectorAutoregression
from genkern.models._base import Matrix
from genkern.models._family import ExponentialFamily


class DistributionKullbackLeibler(OnPrepared, Divergence):
    """``KL(p, q)`` between fitted members of one exponential family, with ``p`` from X.

    It is not negative definite.

    Parameters
    ----------
    symmetric : bool, default=False
        Add the divergence in the other direction.

    See Also
    --------
    genkern.DistributionKullbackLeiblerKernel : A kernel from the divergence between fitted models.
    genkern.divergence.KullbackLeibler : Directed, and infinite where a bin is missing.

    Examples
    --------
    >>> import genkern as gk
    >>> models = [gk.models.Poisson.from_parameters([rate]) for rate in (1, 2)]
    >>> gk.divergence.DistributionKullbackLeibler()(models).round(3)
    array([[0.   , 0.307],
           [0.386, 0.   ]])
    """

    def __init__(self, symmetric: bool = False) -> None:
        self.symmetric = symmetric

    def _guarantee(self) -> Guarantee:
        return core.distribution_divergence_guarantee(checks.flag("symmetric", self.symmetric))

    def _context(self, call: Call) -> Kind:
        kind = common_kind(call) or Kind(Gaussian, 1)
        if not issubclass(kind.family, ExponentialFamily):
            raise ValueError(
                f"Kullback-Leibler has no closed form between {kind.family.__name__} models; "
                "use a probability product kernel"
            )
        return kind

    def _prepare(self, samples: Samples, call: Call, kind: Kind) -> Prepared:
        return Prepared(distributions(samples, call, kind, precisions=True))

    def _pair_up(self, x: Any, y: Any, call: Call, kind: Kind) -> core.Pairs:
        return core.distribution_divergence(x, y, call.native(), bool(self.symmetric))

    def _pairs(self, call: Call) -> Values:
        return base_quantity(self, call)(call)


class DistributionKullbackLeiblerKernel(ExponentialForm):
    """``exp(-t (KL(p, q) + KL(q, p)))`` between fitted members of one exponential family.

    Not positive definite (Moreno, Ho and Vasconcelos 2003).

    Parameters
    ----------
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    divergence.DistributionKullbackLeibler : The divergence between fitted models.
    DistributionProductKernel : The overlap of two fitted distributions.

    Examples
    --------
    >>> import genkern as gk
    >>> models = [gk.models.Poisson.from_parameters([rate]) for rate in (1, 2)]
    >>> gk.DistributionKullbackLeiblerKernel()(models).round(3)
    array([[1. , 0.5],
           [0.5, 1. ]])
    """

    def __init__(self, t: Bandwidth = 1.0, *, t_bounds: Bounds = BOUNDS) -> None:
        self.t = t
        self.t_bounds = t_bounds

    def _divergence(self) -> Divergence:
        return DistributionKullbackLeibler(symmetric=True)


def parameter_vectors(models: Any) -> Matrix:
    """A row of fitted parameters for each model, so that `Mapped` can put any kernel on them.

    The row holds the model's attributes in the order of `from_parameters`, and of a covariance
    matrix its lower triangle. Mixtures and HMMs are refused: their states have no order.

    Parameters
    ----------
    models : list of fitted models
        All of one family and size.

    Returns
    -------
    rows : ndarray of shape (n_models, n_parameters)
        In the order of the models.

    See Also
    --------
    FitDistributions : Fits a model to each sample.
    Mapped : Applies a function to transformed samples.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.parameter_vectors([gk.models.Gaussian.from_parameters([1, 2], [[4, 1], [1, 9]])])
    array([[1., 2., 4., 1., 9.]])
    """
    call = Call.of(models)
    kind = common_kind(call)
    if kind is None:
        return np.empty((0, 0))
    if kind.family is Gaussian:
        means, variances = gaussian_parts(call.x, kind, None)
        return np.hstack([means, _packed(variances)])
    if not issubclass(kind.family, ExponentialFamily | VectorAutoregression):
        raise ValueError(
            f"the parameters of a {kind.family.__name__} are defined only up to relabelling; "
            "use LatentProductKernel"
        )
    rows = [
        np.concatenate([np.ravel(part) for part in _parameters(m)]) for m in read_models(call.x)
    ]
    if len({len(row) for row in rows}) > 1:
        raise ValueError("the autoregressions differ in order; fit all alike")
    return np.array(rows)


def _parameters(model: Any) -> list[Any]:
    if isinstance(model, VectorAutoregression):
        return [model.intercept_, model.coefficients_, _packed(model.covariance_[None])]
    return parameters_of(model)


def _packed(variances: Matrix) -> Matrix:
    """Each matrix of a stack as its lower triangle; diagonals stay as they are."""
    return (
        variances if variances.ndim == 2 else variances[:, np.tri(variances.shape[1], dtype=bool)]
    )
