"""Families over a fixed set of categories."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special, stats
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, checks
from genkern._base.rows import checked_rows
from genkern._input.columns import require_letters
from genkern._input.containers import Names, columns_of, refuse_known_layout
from genkern._input.point_sets import holds_sets, observed_columns, read_observations, read_sets
from genkern._input.ragged import as_samples
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import Matrix
from genkern.models._family import CumulantFamily, require_support, vector

_Self = TypeVar("_Self", bound="OverCategories")


class OverCategories(CumulantFamily):
    """Every sample comes down to a row of counts, which is kept sparse."""

    _family = core.Family.multinomial
    pseudocount: float
    p_: Matrix

    def _counts(self, samples: Samples, n_categories: int | None) -> Any:
        """A float64 CSR array."""
        raise NotImplementedError

    @property
    def _trials(self) -> int:
        return 1

    @property
    def _dimension(self) -> int:
        return len(self.p_)

    def _columns_of(self, samples: Samples) -> Names:
        return observed_columns(samples) if self._takes_rows else samples.columns

    def _fitted_counts(self, X: Any) -> Any:
        check_is_fitted(self)
        samples = as_samples(X)
        self._check_columns(self._columns_of(samples))
        counts = self._counts(samples, len(self.p_))
        if counts.shape[1] != len(self.p_) and counts.shape[0]:
            raise ValueError(
                f"{samples.name} has {counts.shape[1]} columns, not {len(self.p_)}; give it one "
                "for each category"
            )
        return counts if counts.shape[0] else sparse.csr_array((0, len(self.p_)))

    def _with_p(self: _Self, p: Any) -> _Self:
        values = vector(p, "p", 0, 1)
        if abs(values.sum() - 1) > 1e-5:
            raise ValueError(f"p must sum to 1, but sums to {values.sum()}")
        self.p_ = values / values.sum()
        return self

    def with_natural_parameters(self: _Self, theta: Any) -> _Self:
        twin: _Self = clone(self)
        return twin._with_p(special.softmax(np.append(self._natural(theta), 0)))

    def natural_parameters(self) -> Matrix:
        """``log(p / p[-1])``, without the last category."""
        if self.p_[-1] == 0:
            raise ValueError(
                "the last category has probability 0, so theta is undefined; fit with a pseudocount"
            )
        return np.asarray(special.xlogy(1, self.p_[:-1] / self.p_[-1]))

    def mean_parameters(self) -> Matrix:
        return self._trials * self.p_[:-1]

    def cumulant(self) -> float:
        return float(-special.xlogy(self._trials, self.p_[-1]))

    def entropy(self) -> float:
        n, counts = self._trials, np.arange(self._trials + 1)
        expected = np.sum(stats.binom.pmf(counts[:, None], n, self.p_), axis=1) @ special.gammaln(
            counts + 1
        )
        return float(n * special.entr(self.p_).sum() - special.gammaln(n + 1) + expected)

    def _natural_information(self) -> Matrix:
        return self._trials * self.fisher_information()[:-1, :-1]

    def _statistics(self, points: Matrix) -> Matrix:
        return points

    def _from_moments(self, moments: Matrix) -> None:
        self.p_ = moments / moments.sum()

    def _estimate(self: _Self, summary: Any, pooled: Any = None, shrinkage: float = 0) -> _Self:
        counts = summary[1] + checks.real("pseudocount", self.pseudocount, low=0)
        return super()._estimate((counts.sum(), counts), pooled, shrinkage)

    def _log_densities(self, points: Matrix) -> Matrix:
        return np.asarray(points @ special.xlogy(1, self.p_))

    def _lengths(self, samples: Samples) -> NDArray[Any]:
        return np.asarray(self._fitted_counts(samples).sum(axis=1))

    def fit(self: _Self, X: Any, y: Any = None) -> _Self:
        """Maximum likelihood on all the counts together, after adding `pseudocount` to each."""
        samples = as_samples(X)
        totals = self._counts(samples, None).sum(axis=0)
        self._column_names = self._columns_of(samples)
        if len(totals) == 0 or totals.sum() + self.pseudocount == 0:
            raise ValueError("X has 0 samples with a count; give at least one")
        return self._estimate((totals.sum(), totals))

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each sample."""
        return self._log_densities(self._fitted_counts(X))

    def fisher_scores(self, X: Any) -> Matrix:
        """``counts - total * p``: the gradient in the softmax logits of all the categories."""
        counts = self._fitted_counts(X)
        require_memory(
            32 * counts.shape[0] * counts.shape[1],
            "the dense scores",
            "use FisherVectors with center=False",
        )
        return np.asarray(counts.toarray() - np.outer(counts.sum(axis=1), self.p_))

    def fisher_information(self, diagonal: bool = False) -> Matrix:
        """Of one trial, in the softmax logits; it is singular."""
        if diagonal:
            return self.p_ * (1 - self.p_)
        require_memory(48 * len(self.p_) ** 2, "the full information", "ask for its diagonal")
        return np.diag(self.p_) - np.outer(self.p_, self.p_)


class Multinomial(OverCategories):
    """Rows of counts, dense or sparse, with the attribute `p_`.

    Parameters
    ----------
    n_trials : int, default=1
        For draws, natural parameters and kernels between distributions. A row that is scored has
        its own number of trials.
    pseudocount : float, default=0.0
        Added to each category in `fit`.

    See Also
    --------
    genkern.models.Categorical : For single labels.
    genkern.models.Poisson : For independent counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Multinomial(pseudocount=1).fit([[3, 0], [4, 1]]).p_
    array([0.8, 0.2])
    """

    def __init__(self, n_trials: int = 1, *, pseudocount: float = 0.0) -> None:
        self.n_trials = n_trials
        self.pseudocount = pseudocount

    @classmethod
    def from_parameters(cls, p: Any, n_trials: int = 1) -> "Multinomial":
        model = cls(checks.integer("n_trials", n_trials, low=1))
        model._take_labels(p=p)
        return model._with_p(p)

    @property
    def _trials(self) -> int:
        return checks.integer("n_trials", self.n_trials, low=1)

    def _counts(self, samples: Samples, n_categories: int | None) -> Any:
        if holds_sets(samples):
            if n_categories != 2:  # else the pairs may well be counts of two categories
                refuse_known_layout(samples.data, samples.name)
            sets = read_sets(samples, n_categories)
            require_support(sets, sets.frames.values >= 0, "nonnegative")
            return sparse.csr_array(sets.sums(sets.frames.values))
        checked_rows(Call(samples, samples), core.Domain.measure)  # names a bad count
        counts = sparse.csr_array(samples.table().values, dtype=np.float64, copy=True)
        counts.eliminate_zeros()
        return counts

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each row, with its multinomial coefficient."""
        counts = self._fitted_counts(X)
        factorials = counts.copy()
        factorials.data = special.gammaln(counts.data + 1)
        coefficients = special.gammaln(counts.sum(axis=1) + 1) - factorials.sum(axis=1)
        return np.asarray(self._log_densities(counts) + coefficients)

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return rng.multinomial(self._trials, self.p_, n_samples)


class Categorical(OverCategories):
    """Labels 0, 1, 2, ..., with the attribute `p_`. A sample is one label or a list of them.

    Parameters
    ----------
    n_categories : int, optional
        By default one more than the largest label in `fit`.
    pseudocount : float, default=0.0
        Added to each category in `fit`.

    See Also
    --------
    genkern.models.Multinomial : For rows of counts with a given total.
    genkern.models.Bernoulli : For flags.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.Categorical().fit([0, 1, 1, 2]).p_
    array([0.25, 0.5 , 0.25])
    """

    _takes_rows = False

    def __init__(self, n_categories: int | None = None, *, pseudocount: float = 0.0) -> None:
        self.n_categories = n_categories
        self.pseudocount = pseudocount

    @classmethod
    def from_parameters(cls, p: Any) -> "Categorical":
        if all(isinstance(label, int) for label in columns_of(p) or ()):
            require_letters(p, "p", range(np.size(p)))
        return cls(np.size(p))._with_p(p)

    def _shared_by_classes(self, samples: Samples) -> "Categorical":
        return Categorical(self._counts(samples, None).shape[1], pseudocount=self.pseudocount)

    def _counts(self, samples: Samples, n_categories: int | None) -> Any:
        if n_categories is None and self.n_categories is not None:
            n_categories = checks.integer("n_categories", self.n_categories, low=1, high=2**28)
        sets = read_observations(samples, 1)
        labels, limit = sets.frames.values[:, 0], n_categories or 2**28
        valid = (labels >= 0) & (labels < limit) & (labels == np.floor(labels))
        require_support(sets, valid, f"whole numbers from 0 to {limit - 1}")
        shape = len(labels), n_categories or int(labels.max(initial=0)) + 1
        flags = sparse.csr_array(
            (np.ones(len(labels)), (np.arange(len(labels)), labels.astype(np.intp))), shape
        )
        return sets.sums(flags)

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return rng.choice(len(self.p_), n_samples, p=self.p_)
