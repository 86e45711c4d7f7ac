"""Families of positive numbers and of proportions."""

from typing import Any

import numpy as np
from scipy import special, stats

from genkern._input.point_sets import Sets
from genkern._runtime.native import core
from genkern.models._base import Matrix
from genkern.models._family import CumulantFamily, require_support, row_sums, vector

_NO_SPREAD = "its observations are all equal, as with 1 sample"


def _trigamma(values: Any) -> Matrix:
    return np.asarray(special.polygamma(1, values))


class Gamma(CumulantFamily):
    """Independent positive numbers, with the attributes `shape_` and `rate_`.

    ``theta`` is every ``shape - 1`` and then every ``-rate``, for ``f(x) = (log(x), x)``.

    See Also
    --------
    genkern.models.Gaussian : For real vectors.
    genkern.models.Dirichlet : For rows of proportions.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Gamma().fit([[1.0], [2.0], [4.0]]).shape_.round(2)
    array([3.4])
    """

    _family = core.Family.gamma

    @classmethod
    def from_parameters(cls, shape: Any, rate: Any) -> "Gamma":
        model = cls()
        model._take_labels(shape=shape, rate=rate)
        both = np.broadcast_arrays(
            vector(shape, "shape", 0, above=True), vector(rate, "rate", 0, above=True)
        )
        model.shape_, model.rate_ = map(np.array, both)
        return model

    def with_natural_parameters(self, theta: Any) -> "Gamma":
        first, second = np.split(self._natural(theta), 2)
        return self.from_parameters(first + 1, -second)

    @property
    def _dimension(self) -> int:
        return len(self.shape_)

    def natural_parameters(self) -> Matrix:
        return np.concatenate([self.shape_ - 1, -self.rate_])

    def mean_parameters(self) -> Matrix:
        return np.concatenate(
            [special.digamma(self.shape_) - np.log(self.rate_), self.shape_ / self.rate_]
        )

    def entropy(self) -> float:
        return float(np.sum(stats.gamma.entropy(self.shape_, scale=1 / self.rate_)))

    def fisher_information(self, diagonal: bool = False) -> Matrix:
        """Of one observation, in the natural parameters."""
        variances = np.concatenate([_trigamma(self.shape_), self.shape_ / self.rate_**2])
        if diagonal:
            return variances
        mixed = np.diag(1 / self.rate_, self._dimension)
        return np.diag(variances) + mixed + mixed.T

    def _check_support(self, sets: Sets) -> None:
        require_support(sets, sets.frames.values > 0, "positive")

    def _statistics(self, points: Matrix) -> Matrix:
        return np.hstack([np.log(points), points])

    def _from_moments(self, moments: Matrix) -> None:
        mean_log, mean = np.split(moments, 2)
        gap = np.log(mean) - mean_log
        if (gap < 1e-12).any():
            raise ValueError(_NO_SPREAD)
        # Newton's method on 1 / shape, in which the equation is nearly linear (Minka 2002).
        shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(8):
            excess = np.log(shape) - special.digamma(shape) - gap
            slope = shape**2 * _trigamma(shape) - shape
            shape = np.where(shape > 1e5, shape, 1 / (1 / shape - excess / slope))
        self.shape_: Matrix = shape
        self.rate_: Matrix = shape / mean

    def _log_densities(self, points: Matrix) -> Matrix:
        return row_sums(stats.gamma.logpdf(points, self.shape_, scale=1 / self.rate_))

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        draws = rng.gamma(self.shape_, 1 / self.rate_, (n_samples, self._dimension))
        return np.maximum(draws, np.finfo(np.float64).tiny)


class Dirichlet(CumulantFamily):
    """Rows of positive proportions, with the attribute `concentration_`.

    ``theta = concentration - 1`` and ``f(x) = log(x)``.

    See Also
    --------
    genkern.models.DirichletPrior : A prior for rows of counts.
    genkern.models.Multinomial : For rows of counts with a given total.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Dirichlet().fit([[0.2, 0.8], [0.3, 0.7], [0.4, 0.6]]).concentration_.round(1)
    array([ 9.2, 21.5])
    """

    _family = core.Family.dirichlet

    @classmethod
    def from_parameters(cls, concentration: Any) -> "Dirichlet":
        model = cls()
        model._take_labels(concentration=concentration)
        model.concentration_ = vector(concentration, "concentration", 0, above=True)
        return model

    def with_natural_parameters(self, theta: Any) -> "Dirichlet":
        return self.from_parameters(self._natural(theta) + 1)

    @property
    def _dimension(self) -> int:
        return len(self.concentration_)

    def natural_parameters(self) -> Matrix:
        return self.concentration_ - 1

    def mean_parameters(self) -> Matrix:
        return _mean_logs(self.concentration_)

    def entropy(self) -> float:
        return self.cumulant() - float(self.natural_parameters() @ self.mean_parameters())

    def fisher_information(self, diagonal: bool = False) -> Matrix:
        """Of one observation, in the natural parameters."""
        own = _trigamma(self.concentration_)
        return np.asarray(
            (own if diagonal else np.diag(own)) - _trigamma(self.concentration_.sum())
        )

    def _check_support(self, sets: Sets) -> None:
        values = sets.frames.values
        valid = (values > 0).all(axis=1) & (np.abs(values.sum(axis=1) - 1) < 1e-5)
        require_support(sets, valid, "positive proportions that sum to 1")

    def _statistics(self, points: Matrix) -> Matrix:
        return np.log(points / row_sums(points)[:, None])

    def _from_moments(self, moments: Matrix) -> None:
        gap = -special.logsumexp(moments)
        if gap < 1e-12:
            raise ValueError(_NO_SPREAD)
        alpha = special.softmax(moments) * (len(moments) - 1) / (2 * gap) + 1 / (1 - moments)
        for _ in range(200):
            # The Hessian is diagonal plus a constant, so Newton's step takes linear time.
            gradient, own = moments - _mean_logs(alpha), _trigamma(alpha)
            if (np.abs(gradient) <= 1e-14 * (1 + np.abs(moments) + np.log1p(alpha))).all():
                break
            common = (gradient / own).sum() / (1 / _trigamma(alpha.sum()) - (1 / own).sum())
            step = (gradient + common) / own
            alpha = alpha + step / max(1, 2 * np.max(-step / alpha))
        self.concentration_: Matrix = alpha

    def _log_densities(self, points: Matrix) -> Matrix:
        return self._statistics(points) @ self.natural_parameters() - self.cumulant()

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return np.maximum(rng.dirichlet(self.concentration_, n_samples), np.finfo(np.float64).tiny)


def _mean_logs(concentration: Matrix) -> Matrix:
    return np.asarray(special.digamma(concentration) - special.digamma(concentration.sum()))
