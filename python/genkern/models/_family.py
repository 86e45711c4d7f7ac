"""The interface of the exponential families."""

from abc import ABCMeta, abstractmethod
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._input.point_sets import Sets, observed_columns, read_observations
from genkern._input.ragged import as_samples
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import Matrix, Model, parameter

_Self = TypeVar("_Self", bound="ExponentialFamily")


class ExponentialFamily(Model, metaclass=ABCMeta):
    """``p(x) = h(x) exp(theta @ f(x) - K(theta))``.

    A sample is one observation (a row, or a number), or a set of independent ones (an array with a
    row for each, or a `PointSet`), whose log-likelihoods and scores add up.

    See Also
    --------
    genkern.models.Gaussian : For real vectors.
    genkern.models.Multinomial : For rows of counts with a given total.
    genkern.geometry.information : The Fisher metric at a point.

    Examples
    --------
    >>> import genkern as gk
    >>> model = gk.models.Poisson.from_parameters([1.0])
    >>> model.natural_parameters(), model.mean_parameters()
    (array([0.]), array([1.]))
    """

    _takes_rows: ClassVar[bool] = True

    @property
    @abstractmethod
    def _dimension(self) -> int: ...

    @abstractmethod
    def natural_parameters(self) -> Matrix:
        """``theta``"""

    @abstractmethod
    def mean_parameters(self) -> Matrix:
        """The expectation of ``f(x)``, which is the gradient of the cumulant."""

    @abstractmethod
    def cumulant(self) -> float:
        """``K(theta)``"""

    @abstractmethod
    def entropy(self) -> float:
        """In nats."""

    @abstractmethod
    def fisher_scores(self, X: Any) -> Matrix:
        """The gradient of each sample's log-likelihood."""

    @abstractmethod
    def fisher_information(self, diagonal: bool = False) -> Matrix:
        """Of one observation, in the parameters of `fisher_scores`."""

    @abstractmethod
    def with_natural_parameters(self: _Self, theta: Any) -> _Self:
        """The member of this family, of the same dimension, that has these."""

    @abstractmethod
    def _summary(self, points: Matrix, weights: Matrix) -> Any:
        """What the estimate needs of one set."""

    @abstractmethod
    def _estimate(self: _Self, summary: Any, pooled: Any = None, shrinkage: float = 0) -> _Self:
        """Sets the parameters, as if `shrinkage` more observations came from the pool."""

    @abstractmethod
    def _pool(self, summaries: list[Any]) -> Any: ...

    @abstractmethod
    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any: ...

    def __getattr__(self, name: str) -> Any:
        if name in ("p_", "rate_", "shape_", "concentration_", "mean_", "variances_"):
            # It is an AttributeError too, so hasattr still works.
            raise NotFittedError(f"this {type(self).__name__} has no {name}; fit it first")
        # Looking again keeps the error of a property that needs the fit.
        return object.__getattribute__(self, name)

    def _natural_information(self) -> Matrix:
        """The covariance of ``f(x)``."""
        return self.fisher_information()

    def _check_support(self, sets: Sets) -> None:
        return None

    def _training_sets(self, samples: Samples) -> Sets:
        sets = read_observations(samples)
        self._column_names = observed_columns(samples)
        self._check_support(sets)
        return sets

    def _sets(self, X: Any) -> Sets:
        check_is_fitted(self)
        samples = as_samples(X)
        self._check_columns(observed_columns(samples, self._dimension))
        sets = read_observations(samples, self._dimension)
        self._check_support(sets)
        return sets

    def _lengths(self, samples: Samples) -> NDArray[Any]:
        return self._sets(samples).masses()

    def _natural(self, theta: Any) -> Matrix:
        values = parameter(np.atleast_1d(theta), "theta", 1)
        if len(values) != (count := len(self.natural_parameters())):
            raise ValueError(f"theta must have {count} entries, got {len(values)}")
        return values

    def fit(self: _Self, X: Any, y: Any = None) -> _Self:
        """Maximum likelihood, on all the observations together."""
        sets = self._training_sets(as_samples(X))
        if not sets.weights.any():
            raise ValueError("X has 0 samples with an observation; give at least one")
        return self._estimate(self._summary(sets.frames.values, sets.weights))

    def sample(self, n_samples: int = 1, *, random_state: Any = None) -> Any:
        """Draw observations, a row for each."""
        check_is_fitted(self)
        checks.integer("n_samples", n_samples, low=0)
        require_memory(24 * n_samples * self._dimension, "the draws", "draw fewer")
        return self._draw(n_samples, check_random_state(random_state))


class CumulantFamily(ExponentialFamily):
    """A family that is defined by its sufficient statistics, and whose cumulant the core has."""

    _family: ClassVar[core.Family]

    @abstractmethod
    def _statistics(self, points: Matrix) -> Any:
        """A row for each point, whose mean `_from_moments` turns into parameters."""

    @abstractmethod
    def _from_moments(self, moments: Matrix) -> None: ...

    @abstractmethod
    def _log_densities(self, points: Matrix) -> Matrix: ...

    def cumulant(self) -> float:
        """``K(theta)``"""
        return core.cumulant(self._family, self.natural_parameters().tolist())

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each sample."""
        sets = self._sets(X)
        return np.asarray(sets.sums(self._log_densities(sets.frames.values)))

    def fisher_scores(self, X: Any) -> Matrix:
        """``f(x)`` minus its expectation: the gradient in the natural parameters."""
        sets = self._sets(X)
        return np.asarray(sets.sums(self._statistics(sets.frames.values) - self.mean_parameters()))

    def _summary(self, points: Matrix, weights: Matrix) -> tuple[float, Matrix]:
        return float(weights.sum()), weights @ self._statistics(points)

    def _pool(self, summaries: list[tuple[float, Matrix]]) -> Matrix:
        masses, totals = zip(*summaries, strict=True)
        return np.asarray(np.sum(totals, axis=0) / sum(masses))

    def _estimate(
        self: "_Family", summary: Any, pooled: Any = None, shrinkage: float = 0
    ) -> "_Family":
        mass, totals = summary
        if mass + shrinkage == 0:
            raise ValueError("it is empty; drop it")
        self._from_moments(
            (totals + shrinkage * pooled if shrinkage else totals) / (mass + shrinkage)
        )
        return self


_Family = TypeVar("_Family", bound=CumulantFamily)


def require_support(sets: Sets, allowed: NDArray[np.bool_], support: str) -> None:
    """`allowed` has an entry for each value, or for each point."""
    if not allowed.all():
        place = tuple(np.argwhere(~allowed)[0])
        sample = np.searchsorted(sets.frames.offsets, place[0], side="right") - 1
        raise ValueError(
            f"sample {sample} of {sets.name} has {sets.frames.values[place]}, but observations "
            f"must be {support}; clean it, or choose another family"
        )


def vector(
    values: Any, name: str, low: float, high: float = np.inf, *, above: bool = False
) -> Matrix:
    """A parameter with an entry for each dimension."""
    array = parameter(np.atleast_1d(as_floats(values, name)), name, 1)
    if (array <= low if above else array < low).any() or (array > high).any():
        limit = "" if high == np.inf else f" and at most {high}"
        raise ValueError(
            f"{name} must be {'above' if above else 'at least'} {low}{limit}, got {array}"
        )
    return array


def row_sums(values: Any) -> Matrix:
    """Log densities of independent columns add up."""
    return np.asarray(np.sum(values, axis=1))
