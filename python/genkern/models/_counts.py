"""Families of independent counts."""

import math
from typing import Any

import numpy as np
from scipy import special, stats

from genkern._input.point_sets import Sets
from genkern._runtime.native import core
from genkern.models._base import Matrix
from genkern.models._family import CumulantFamily, require_support, row_sums, vector


class _Independent(CumulantFamily):
    """Each column is its own sufficient statistic."""

    def _variances(self) -> Matrix:
        raise NotImplementedError

    @property
    def _dimension(self) -> int:
        return len(self.mean_parameters())

    def _check_support(self, sets: Sets) -> None:
        values = sets.frames.values
        require_support(sets, (values >= 0) & (values == np.floor(values)), "whole numbers from 0")

    def _statistics(self, points: Matrix) -> Matrix:
        return points

    def fisher_information(self, diagonal: bool = False) -> Matrix:
        """Of one observation, in the natural parameters."""
        return self._variances() if diagonal else np.diag(self._variances())


class Bernoulli(_Independent):
    """Independent flags. ``theta = logit(p)`` and ``f(x) = x``; the attribute is `p_`.

    See Also
    --------
    genkern.models.Categorical : For single labels.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Bernoulli().fit([[1, 0], [1, 1], [0, 0], [1, 0]]).p_
    array([0.75, 0.25])
    """

    _family = core.Family.bernoulli

    @classmethod
    def from_parameters(cls, p: Any) -> "Bernoulli":
        """`p` is the probability of a 1, for each column."""
        model = cls()
        model._take_labels(p=p)
        model.p_ = vector(p, "p", 0, 1)
        return model

    def with_natural_parameters(self, theta: Any) -> "Bernoulli":
        return self.from_parameters(special.expit(self._natural(theta)))

    def natural_parameters(self) -> Matrix:
        return special.logit(self.p_)

    def mean_parameters(self) -> Matrix:
        return self.p_

    def cumulant(self) -> float:
        return float(-special.log1p(-self.p_).sum())

    def entropy(self) -> float:
        return float((special.entr(self.p_) + special.entr(1 - self.p_)).sum())

    def _check_support(self, sets: Sets) -> None:
        require_support(sets, np.isin(sets.frames.values, (0, 1)), "0 or 1")

    def _from_moments(self, moments: Matrix) -> None:
        self.p_: Matrix = np.minimum(moments, 1)

    def _variances(self) -> Matrix:
        return self.p_ * (1 - self.p_)

    def _log_densities(self, points: Matrix) -> Matrix:
        return row_sums(special.xlogy(points, self.p_) + special.xlog1py(1 - points, -self.p_))

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return rng.binomial(1, self.p_, (n_samples, self._dimension))


class Poisson(_Independent):
    """Independent counts. ``theta = log(rate)`` and ``f(x) = x``; the attribute is `rate_`.

    See Also
    --------
    genkern.models.Multinomial : For rows of counts with a given total.
    genkern.models.Geometric : For waiting times in whole steps.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Poisson().fit([1, 2, 6]).rate_
    array([3.])
    """

    _family = core.Family.poisson

    @classmethod
    def from_parameters(cls, rate: Any) -> "Poisson":
        model = cls()
        model._take_labels(rate=rate)
        model.rate_ = vector(rate, "rate", 0)
        return model

    def with_natural_parameters(self, theta: Any) -> "Poisson":
        return self.from_parameters(np.exp(self._natural(theta)))

    def natural_parameters(self) -> Matrix:
        return special.xlogy(1, self.rate_)

    def mean_parameters(self) -> Matrix:
        return self.rate_

    def entropy(self) -> float:
        return float(sum(map(_poisson_entropy, self.rate_)))

    def _from_moments(self, moments: Matrix) -> None:
        self.rate_: Matrix = moments

    def _variances(self) -> Matrix:
        return self.rate_

    def _log_densities(self, points: Matrix) -> Matrix:
        return row_sums(stats.poisson.logpmf(points, self.rate_))

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return rng.poisson(self.rate_, (n_samples, self._dimension))


def _poisson_entropy(rate: float) -> float:
    """SciPy's own sum gives up above a few thousand."""
    if rate > 2000:
        return float(
            np.log(2 * np.pi * math.e * rate) / 2
            - np.polyval([19 / 360, 1 / 24, 1 / 12, 0], 1 / rate)
        )
    return float(special.entr(stats.poisson.pmf(np.arange(2600), rate)).sum())


class Geometric(_Independent):
    """Independent numbers of failures before a success, from 0.

    ``theta = log(1 - p)`` and ``f(x) = x``; the attribute is `p_`, the chance of success.

    See Also
    --------
    genkern.models.Poisson : For independent counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Geometric().fit([[0], [2], [7]]).p_
    array([0.25])
    """

    _family = core.Family.geometric

    @classmethod
    def from_parameters(cls, p: Any) -> "Geometric":
        model = cls()
        model._take_labels(p=p)
        model.p_ = vector(p, "p", 0, 1, above=True)
        return model

    def with_natural_parameters(self, theta: Any) -> "Geometric":
        return self.from_parameters(-np.expm1(self._natural(theta)))

    def natural_parameters(self) -> Matrix:
        return special.log1p(-self.p_)

    def mean_parameters(self) -> Matrix:
        return (1 - self.p_) / self.p_

    def entropy(self) -> float:
        return float(
            ((special.entr(self.p_) - special.xlog1py(1 - self.p_, -self.p_)) / self.p_).sum()
        )

    def _from_moments(self, moments: Matrix) -> None:
        self.p_: Matrix = 1 / (1 + moments)

    def _variances(self) -> Matrix:
        return (1 - self.p_) / self.p_**2

    def _log_densities(self, points: Matrix) -> Matrix:
        return row_sums(special.xlog1py(points, -self.p_) + np.log(self.p_))

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return rng.geometric(self.p_, (n_samples, self._dimension)) - 1
