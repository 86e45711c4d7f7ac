"""Conjugate priors."""

from typing import Any

import numpy as np

from genkern._base import checks
from genkern._base.parameters import Parameters
from genkern._input.containers import Names, columns_of
from genkern.models._base import Matrix
from genkern.models._family import vector
from genkern.models._gaussian import Gaussian


def _for_dimension(values: Matrix, name: str, d: int) -> Matrix:
    if len(values) not in (1, d):
        raise ValueError(
            f"the prior's {name} has {len(values)} entries, but the data has {d} columns"
        )
    return values


class DirichletPrior(Parameters):
    """For rows of counts. `concentration` is one positive number, or one for each column.

    Parameters
    ----------
    concentration : float or array of shape (n_bins,), default=1.0
        The pseudocount of each bin, above 0.

    See Also
    --------
    genkern.models.Multinomial : For rows of counts with a given total.
    genkern.MutualInformationKernel : The likelihood of both samples under a prior.

    Examples
    --------
    >>> import genkern as gk
    >>> fit = gk.FitDistributions(gk.models.DirichletPrior(1), "predictive")
    >>> fit.fit_transform([[3, 0]])[0].p_
    array([0.8, 0.2])
    """

    def __init__(self, concentration: Any = 1.0) -> None:
        self.concentration = concentration

    def _labels(self) -> list[Names]:
        return [columns_of(self.concentration)]

    def _concentration(self, n_columns: int) -> Matrix:
        values = vector(self.concentration, "concentration", 0, above=True)
        return _for_dimension(values, "concentration", n_columns)


class NormalPrior(Parameters):
    """For sets of points from ``N(m, noise_variance I)``, with ``m ~ N(mean, variance I)``.

    Parameters
    ----------
    mean : float or array of shape (d,), default=0.0
        Where the mean is expected to be.
    variance : float, default=1.0
        Of the prior on the mean, above 0.
    noise_variance : float, default=1.0
        Of the points around their mean, above 0.

    See Also
    --------
    genkern.models.NormalInverseWishartPrior : A prior on a mean and a covariance.
    genkern.MutualInformationKernel : The likelihood of both samples under a prior.

    Examples
    --------
    >>> import genkern as gk
    >>> fit = gk.FitDistributions(gk.models.NormalPrior(), "map")
    >>> fit.fit_transform([[[2.0, 4.0]]])[0].mean_
    array([1., 2.])
    """

    def __init__(self, mean: Any = 0.0, variance: float = 1.0, noise_variance: float = 1.0) -> None:
        self.mean = mean
        self.variance = variance
        self.noise_variance = noise_variance

    def _labels(self) -> list[Names]:
        return [columns_of(self.mean)]

    def _own_dimension(self) -> int:
        """For samples that are all empty."""
        return int(np.size(self.mean))

    def _checked(self, d: int) -> tuple[Matrix, float, float]:
        return (
            _for_dimension(vector(self.mean, "mean", -np.inf), "mean", d),
            checks.positive("variance", self.variance),
            checks.positive("noise_variance", self.noise_variance),
        )

    def _posterior(self, mass: float, mean: Matrix) -> tuple[Matrix, float]:
        """The mean and the variance of ``m``."""
        centre, variance, noise = self._checked(len(mean))
        remaining = 1 / (1 / variance + mass / noise)
        return centre + remaining * mass / noise * (mean - centre), remaining


class NormalInverseWishartPrior(Parameters):
    """For sets of points from ``N(m, V)``, with ``V ~ InverseWishart(nu, scale)`` and
    ``m ~ N(mean, V / kappa)``.

    `nu` must exceed ``d - 1``, and is ``d + 2`` by default. `scale` is a number, a diagonal or a
    positive definite matrix.

    Parameters
    ----------
    mean : float or array of shape (d,), default=0.0
        Where the mean is expected to be.
    kappa : float, default=1.0
        The number of observations that `mean` is worth, above 0.
    nu : float, optional
        The degrees of freedom. More of them hold the covariance closer to the prior's.
    scale : float or array, default=1.0
        The scale matrix of the covariance's prior.

    See Also
    --------
    genkern.models.NormalPrior : A prior on a mean alone.
    genkern.MutualInformationKernel : The likelihood of both samples under a prior.

    Examples
    --------
    >>> import genkern as gk
    >>> fit = gk.FitDistributions(gk.models.NormalInverseWishartPrior(), "map")
    >>> fit.fit_transform([[[2.0, 4.0]]])[0].mean_
    array([1., 2.])
    """

    def __init__(
        self, mean: Any = 0.0, kappa: float = 1.0, nu: float | None = None, scale: Any = 1.0
    ) -> None:
        self.mean = mean
        self.kappa = kappa
        self.nu = nu
        self.scale = scale

    def _labels(self) -> list[Names]:
        return [columns_of(self.mean), columns_of(self.scale)]

    def _own_dimension(self) -> int:
        return max(int(np.size(self.mean)), len(np.atleast_1d(self.scale)))

    def _checked(self, d: int) -> tuple[Matrix, float, float, Matrix]:
        centre = _for_dimension(vector(self.mean, "mean", -np.inf), "mean", d)
        nu = d + 2.0 if self.nu is None else checks.positive("nu", self.nu)
        if nu <= d - 1:
            raise ValueError(f"nu must exceed {d - 1} in {d} dimensions, got {nu}")
        try:
            scale = Gaussian.from_parameters(np.zeros(d), self.scale).variances_
        except ValueError as error:
            raise ValueError(
                f"scale must be positive definite in {d} dimensions, got {self.scale!r}"
            ) from error
        return (
            centre,
            checks.positive("kappa", self.kappa),
            nu,
            scale if scale.ndim == 2 else np.diag(scale),
        )
