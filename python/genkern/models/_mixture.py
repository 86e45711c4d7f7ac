"""Gaussian mixtures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import mixture
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._input.point_sets import Sets, observed_columns, read_observations
from genkern._input.ragged import as_samples
from genkern._input.samples import Samples
from genkern.models._base import Matrix, Model
from genkern.models._family import vector
from genkern.models._gaussian import RIDGE_REMEDY, Gaussian, draw, is_singular, mixture_scores
from genkern.models._gaussian_hmm import column_variances, component_labels, component_parameters

_RESAMPLED_POINTS = 10_000


class GaussianMixture(Model):
    """A mixture of Gaussians, fitted by scikit-learn. Samples are as for `Gaussian`.

    Parameters
    ----------
    n_components : int, default=1
    covariance_type : {"diag", "full", "spherical", "tied"}, default="diag"
        A constraint on `fit`. Scores treat a spherical mixture as diagonal, and a tied one as full.
    variance_floor : float, default=1e-6
        Added to each variance, as a share of the data's in that column.
    max_iter, n_init, tol, random_state
        As in ``sklearn.mixture.GaussianMixture``.

    Attributes
    ----------
    weights_ : ndarray of shape (n_components,)
    means_ : ndarray of shape (n_components, d)
    variances_ : ndarray of shape (n_components, d), or (n_components, d, d)

    See Also
    --------
    genkern.models.Gaussian : For real vectors.
    genkern.FisherVectors : Those pulls as features.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.GaussianMixture(2).fit([[0.0], [0.2], [4.0], [4.4]]).weights_.round(2)
    array([0.5, 0.5])
    """

    _takes_rows = True

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "diag",
        *,
        variance_floor: float = 1e-6,
        max_iter: int = 100,
        n_init: int = 1,
        tol: float = 1e-3,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.variance_floor = variance_floor
        self.max_iter = max_iter
        self.n_init = n_init
        self.tol = tol
        self.random_state = random_state

    @classmethod
    def from_parameters(cls, weights: Any, means: Any, variances: Any) -> "GaussianMixture":
        """`variances` has the shape of `means`, or a covariance matrix for each component."""
        shares, (centres, spreads) = (
            vector(weights, "weights", 0, 1),
            component_parameters(means, variances),
        )
        if len(shares) != len(centres) or abs(shares.sum() - 1) > 1e-5:
            raise ValueError(f"weights must be {len(centres)} numbers that sum to 1, got {shares}")
        for k, spread in enumerate(spreads):
            if is_singular(spread, given=True):
                raise ValueError(
                    f"the covariance of component {k} is singular or not positive, "
                    f"{RIDGE_REMEDY}, or raise reg_covar in scikit-learn"
                )
            if not np.allclose(spread, spread.T, 0, 1e-6 * spread.max()):
                raise ValueError(
                    f"the variances of component {k} are not symmetric positive definite"
                )
        model = cls(len(shares), "full" if spreads.ndim == 3 else "diag")
        model._take_labels(**component_labels(means, variances))
        model.weights_, model.means_, model.variances_ = shares / shares.sum(), centres, spreads
        return model

    def fit(self, X: Any, y: Any = None) -> "GaussianMixture":
        """Run scikit-learn's EM on all the points together.

        It takes no weights, so whole weights become copies, up to a million. Other weights are
        rounded to shares of 10,000 points or more, which can drop a very light point.
        """
        samples = as_samples(X)
        sets = read_observations(samples)
        points, weights = sets.frames.values, sets.weights
        self._column_names = observed_columns(samples)
        if not weights.any():
            raise ValueError("X has 0 samples with an observation; give at least one")
        n_components = checks.integer("n_components", self.n_components, low=1)
        if (count := np.count_nonzero(weights)) < n_components:
            raise ValueError(
                f"{count} sample points are too few for n_components={n_components}; lower it"
            )
        if np.ptp(weights) > 0 and not (weights % 1).any() and 1 < weights.sum() <= 10**6:
            points = np.repeat(points, weights.astype(int), axis=0)
        elif np.ptp(weights) > 0 or len(points) == 1:
            size = max(_RESAMPLED_POINTS, len(points))
            points = points[
                np.searchsorted(np.cumsum(weights), (np.arange(size) + 0.5) / size * weights.sum())
            ]
        # scikit-learn expands squares, which cancels far from the origin.
        centre, scale = points.mean(axis=0), np.sqrt(column_variances(points))
        if self.covariance_type == "spherical":
            scale[:] = np.sqrt(np.mean(scale**2))
        options = {
            name: getattr(self, name) for name in ("max_iter", "n_init", "tol", "random_state")
        }
        floor = checks.positive("variance_floor", self.variance_floor)
        theirs = mixture.GaussianMixture(
            n_components, covariance_type=self.covariance_type, reg_covar=floor, **options
        )
        theirs.fit((points - centre) / scale)
        variances = variances_of(theirs)
        self.weights_: Matrix = theirs.weights_
        self.means_: Matrix = theirs.means_ * scale + centre
        self.variances_: Matrix = variances * (
            np.outer(scale, scale) if variances.ndim == 3 else scale**2
        )
        return self

    def _sets(self, X: Any) -> Sets:
        check_is_fitted(self)
        samples, d = as_samples(X), self.means_.shape[1]
        self._check_columns(observed_columns(samples, d))
        return read_observations(samples, d)

    def _lengths(self, samples: Samples) -> NDArray[Any]:
        return self._sets(samples).masses()

    def _scored(self, X: Any, *, scores: bool) -> Matrix:
        sets = self._sets(X)
        return mixture_scores(self.weights_, self.means_, self.variances_, sets, scores=scores)

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each sample."""
        return self._scored(X, scores=False)[:, 0]

    def fisher_scores(self, X: Any) -> Matrix:
        """The gradient in the weights' logits, all the means, and then all the components' standard
        deviations or covariances' lower triangles.
        """
        return self._scored(X, scores=True)[:, 1:]

    def fisher_information(self, diagonal: bool = False) -> Matrix | None:
        """The diagonal approximation of Sanchez et al. (2013). The whole has no closed form."""
        if not diagonal:
            return None
        d = self.means_.shape[1]
        if self.variances_.ndim == 2:
            own = np.hstack([1 / self.variances_, 2 / self.variances_])
        else:
            components = map(Gaussian.from_parameters, self.means_, self.variances_)
            own = np.array(
                [component.fisher_information(diagonal=True) for component in components]
            )
        own *= self.weights_[:, None]
        return np.asarray(np.r_[self.weights_, own[:, :d].ravel(), own[:, d:].ravel()])

    def sample(self, n_samples: int = 1, *, random_state: Any = None) -> Matrix:
        """Draw points, a row for each."""
        check_is_fitted(self)
        rng = check_random_state(random_state)
        sizes = rng.multinomial(checks.integer("n_samples", n_samples, low=0), self.weights_)
        parts = zip(self.means_, self.variances_, sizes, strict=True)
        return np.asarray(rng.permutation(np.vstack([draw(*part, rng) for part in parts])))


def variances_of(theirs: Any) -> Matrix:
    """A scikit-learn mixture's covariances, as a diagonal or a matrix for each component."""
    (k, d), covariances = theirs.means_.shape, np.asarray(theirs.covariances_, np.float64)
    if theirs.covariance_type == "spherical":
        return np.repeat(covariances[:, None], d, axis=1)
    return (
        np.repeat(covariances[None], k, axis=0) if theirs.covariance_type == "tied" else covariances
    )
