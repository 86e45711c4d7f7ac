"""The Gaussian family."""

import math
from typing import Any

import numpy as np
from scipy import linalg

from genkern._base import checks
from genkern._input.matrices import symmetric_matrix
from genkern._input.point_sets import Sets, moments
from genkern._input.ragged import execution
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import Matrix, parameter
from genkern.models._family import ExponentialFamily

_TYPES = ("isotropic", "diag", "full")
RIDGE_REMEDY = "to the precision of its entries; add a ridge, such as 1e-4 of its diagonal"


class Gaussian(ExponentialFamily):
    """A normal distribution.

    ``f(x)`` is ``x``, and then ``x @ x``, ``x**2`` or the flattened ``outer(x, x)``. Scores are in
    the mean, and then the standard deviations or the covariance's lower triangle.

    Parameters
    ----------
    covariance_type : {"isotropic", "diag", "full"}, default="full"
    ridge : float, default=0.0
        Added to each variance in `fit`.

    Attributes
    ----------
    mean_ : ndarray of shape (d,)
    variances_ : ndarray of shape (d,), or (d, d) if full

    See Also
    --------
    genkern.models.GaussianMixture : For real vectors in several clusters.
    genkern.FitDistributions : Fits a model to each sample.

    Examples
    --------
    >>> import genkern as gk
    >>> model = gk.models.Gaussian("diag").fit([[0, 1], [2, 5]])
    >>> model.mean_, model.variances_
    (array([1., 3.]), array([1., 4.]))
    """

    def __init__(self, covariance_type: str = "full", *, ridge: float = 0.0) -> None:
        self.covariance_type = covariance_type
        self.ridge = ridge

    @classmethod
    def from_parameters(cls, mean: Any, variances: Any) -> "Gaussian":
        """`variances` is one number (isotropic), one for each dimension, or a covariance matrix."""
        centre = parameter(np.atleast_1d(mean), "mean", 1)
        ndim = np.ndim(variances)
        spread = (
            symmetric_matrix(variances, "variances")
            if ndim > 1
            else parameter(np.atleast_1d(variances), "variances", 1)
        )
        if ndim and len(spread) != len(centre):
            raise ValueError(f"variances has shape {spread.shape}, for a mean of {len(centre)}")
        if is_singular(spread, given=True):
            raise ValueError(f"variances is singular or not positive, {RIDGE_REMEDY}")
        model = cls(_TYPES[ndim])
        model._take_labels(mean=mean, variances=variances)
        return model._with(centre, spread if ndim else np.repeat(spread, len(centre)))

    def _with(self, mean: Matrix, variances: Matrix) -> "Gaussian":
        if is_singular(variances):
            raise ValueError(
                "the covariance is singular or not positive, as with 1 sample or fewer samples "
                "than dimensions; give the Gaussian a ridge"
            )
        self.mean_: Matrix = mean
        self.variances_: Matrix = variances
        return self

    def _type(self) -> str:
        return checks.option("covariance_type", self.covariance_type, _TYPES)

    @property
    def _dimension(self) -> int:
        return len(self.mean_)

    def _summary(self, points: Matrix, weights: Matrix) -> tuple[float, Matrix, Matrix]:
        return moments(points, weights, full=self._type() == "full")

    def _pool(self, summaries: list[tuple[float, Matrix, Matrix]]) -> tuple[Matrix, Matrix]:
        """The overall mean, and the covariance within the sets."""
        masses, means, scatters = map(np.array, zip(*summaries, strict=True))
        return masses @ means / masses.sum(), scatters.sum(axis=0) / masses.sum()

    def _estimate(self, summary: Any, pooled: Any = None, shrinkage: float = 0) -> "Gaussian":
        mass, mean, scatter = summary
        if mass + shrinkage == 0:
            raise ValueError("it is empty; drop it")
        if shrinkage:
            mean, scatter = mean if mass else pooled[0], scatter + shrinkage * pooled[1]
        variances = scatter / (mass + shrinkage)
        if self._type() == "isotropic":
            variances = np.full(len(mean), variances.mean())
        unit = np.eye(len(mean)) if variances.ndim == 2 else 1
        return self._with(mean, variances + checks.real("ridge", self.ridge, low=0) * unit)

    def _precision(self) -> Matrix:
        return np.asarray(
            linalg.inv(self.variances_) if self.variances_.ndim == 2 else 1 / self.variances_
        )

    def _times_precision(self, values: Matrix) -> Matrix:
        return self._precision() @ values if self.variances_.ndim == 2 else values / self.variances_

    def natural_parameters(self) -> Matrix:
        quadratic = -self._precision().ravel() / 2
        linear = self._times_precision(self.mean_)
        return np.concatenate([linear, quadratic[:1] if self._type() == "isotropic" else quadratic])

    def with_natural_parameters(self, theta: Any) -> "Gaussian":
        d = self._dimension
        linear, quadratic = np.split(self._natural(theta), [d])
        if self._type() == "full":
            covariance = linalg.inv(-quadratic.reshape(d, d) - quadratic.reshape(d, d).T)
            return self.from_parameters(covariance @ linear, covariance)
        variances = -0.5 / quadratic
        return self.from_parameters(
            variances * linear, variances[0] if self._type() == "isotropic" else variances
        )

    def mean_parameters(self) -> Matrix:
        full = self._type() == "full"
        second = self.variances_ + (np.outer(self.mean_, self.mean_) if full else self.mean_**2)
        return np.append(self.mean_, second.sum() if self._type() == "isotropic" else second)

    def cumulant(self) -> float:
        return (
            self.entropy()
            + float(self.mean_ @ self._times_precision(self.mean_) - self._dimension) / 2
        )

    def entropy(self) -> float:
        spread = self.variances_
        volume = np.linalg.slogdet(spread)[1] if spread.ndim == 2 else np.log(spread).sum()
        return float(self._dimension * np.log(2 * np.pi * math.e) + volume) / 2

    def _scored(self, X: Any, *, scores: bool) -> Matrix:
        return mixture_scores(
            np.ones(1), self.mean_[None], self.variances_[None], self._sets(X), scores=scores
        )

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each sample."""
        return self._scored(X, scores=False)[:, 0]

    def fisher_scores(self, X: Any) -> Matrix:
        rows, d = self._scored(X, scores=True)[:, 2:], self._dimension
        return (
            np.column_stack([rows[:, :d], rows[:, d:].sum(axis=1)])
            if self._type() == "isotropic"
            else rows
        )

    def fisher_information(self, diagonal: bool = False) -> Matrix:
        precision = self._precision()
        if self._type() != "full":
            spread = 2 * precision.sum() if self._type() == "isotropic" else 2 * precision
            return (
                np.append(precision, spread) if diagonal else np.diag(np.append(precision, spread))
            )
        a, b = np.tril_indices(self._dimension)
        halves = np.where(a == b, 0.5, 1)
        if diagonal:
            return np.append(
                precision.diagonal(),
                halves**2 * (precision[a, a] * precision[b, b] + precision[a, b] ** 2),
            )
        require_memory(48 * len(a) ** 2, "the full information", "ask for its diagonal")
        pairs = (
            precision[np.ix_(a, a)] * precision[np.ix_(b, b)]
            + precision[np.ix_(a, b)] * precision[np.ix_(b, a)]
        )
        return np.asarray(linalg.block_diag(precision, pairs * np.outer(halves, halves)))

    def _natural_information(self) -> Matrix:
        """By Isserlis' theorem for ``(x, outer(x, x))``, of which the other types take a part."""
        d, mean = self._dimension, self.mean_
        spread = self.variances_ if self._type() == "full" else np.diag(self.variances_)
        a, b = np.indices((d, d)).reshape(2, -1) if self._type() == "full" else (np.arange(d),) * 2
        require_memory(64 * len(a) ** 2, "the information", "lower the dimension")
        mixed = spread[:, a] * mean[b] + spread[:, b] * mean[a]
        second = (
            spread[np.ix_(a, a)] * spread[np.ix_(b, b)]
            + spread[np.ix_(a, b)] * spread[np.ix_(b, a)]
        )
        second += mean[a, None] * mixed[b] + mean[b, None] * mixed[a]
        if self._type() == "isotropic":
            mixed, second = mixed.sum(axis=1, keepdims=True), second.sum(keepdims=True)
        return np.block([[spread, mixed], [mixed.T, second]])

    def _draw(self, n_samples: int, rng: np.random.RandomState) -> Any:
        return draw(self.mean_, self.variances_, n_samples, rng)


def draw(mean: Matrix, variances: Matrix, n_samples: int, rng: np.random.RandomState) -> Matrix:
    noise = rng.standard_normal((n_samples, len(mean)))
    return mean + (
        noise @ linalg.cholesky(variances) if variances.ndim == 2 else noise * np.sqrt(variances)
    )


def is_singular(variances: Matrix, *, given: bool = False) -> bool:
    """Of a diagonal or a matrix. One that the user has `given` may have been rounded to float32."""
    return core.is_singular(variances.reshape(len(variances), -1), given)


def mixture_scores(
    weights: Matrix, means: Matrix, variances: Matrix, sets: Sets, *, scores: bool
) -> Matrix:
    """Each set's log-likelihood, and with `scores` then its gradient."""
    require_memory(16 * len(sets) * variances.size * scores, "the scores", "use fewer components")
    counts = [] if (sets.weights == 1).all() else sets.weights.tolist()
    components = means, variances.reshape(len(means), -1), variances.ndim == 3
    rows = core.mixture_scores(
        weights[None], *components, sets.frames.native, counts, scores, execution()
    )
    if not np.isfinite(rows).all():
        raise ValueError(
            f"sample {np.argmin(np.isfinite(rows).all(axis=1))} of {sets.name} is so far from the "
            "model that its likelihood overflows; clip its outliers"
        )
    return rows
