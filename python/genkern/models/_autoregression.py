"""Vector autoregression."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._input.columns import square
from genkern._input.ragged import (
    as_samples,
    check_not_one_recording,
    read_frames,
    read_series,
    with_targets,
)
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import Matrix, Model, parameter
from genkern.models._gaussian import Gaussian, is_singular


def lagged(series: Matrix, order: int) -> Matrix:
    """For each step after the first `order`: the steps before it, latest first, and then itself."""
    steps = len(series) - order
    return np.hstack([series[order - lag :][:steps] for lag in (*range(1, order + 1), 0)])


def read_lagged(samples: Samples, order: int, dimension: int | None = None) -> list[Matrix]:
    frames = read_series(samples, dimension)
    if (frames.lengths <= order).any():
        short = int(np.argmax(frames.lengths <= order))
        raise ValueError(
            f"sample {short} of {samples.name} has {frames.lengths[short]} steps, but must be "
            f"longer than the order, {order}; lower the order or drop it"
        )
    require_memory(24 * frames.values.size * (order + 1), "the lagged series", "lower the order")
    return [lagged(series, order) for series in frames.split(frames.values)]


class VectorAutoregression(Model):
    """``x[t] = intercept + sum(coefficients[j] @ x[t - 1 - j]) + noise``, by least squares.

    X is a list of series, and each series is an array or a DataFrame with a row for each step.

    Parameters
    ----------
    order : int, default=1
    ridge : float, default=0.0
        Penalises the coefficients, and is added to each noise variance.

    Attributes
    ----------
    intercept_ : ndarray of shape (d,)
    coefficients_ : ndarray of shape (order, d, d)
    covariance_ : ndarray of shape (d, d)

    See Also
    --------
    genkern.AutoregressiveKernel : Compares how series move.
    genkern.models.GaussianHMM : For sequences of real frames, with hidden states.

    Examples
    --------
    >>> import genkern as gk
    >>> series = [[8.0], [4.1], [1.9], [1.1], [0.4], [0.3]]
    >>> gk.models.VectorAutoregression().fit([series]).coefficients_.round(1)
    array([[[0.5]]])
    """

    def __init__(self, order: int = 1, *, ridge: float = 0.0) -> None:
        self.order = order
        self.ridge = ridge

    @classmethod
    def from_parameters(
        cls, intercept: Any, coefficients: Any, covariance: Any
    ) -> "VectorAutoregression":
        """For a scalar series, numbers and a flat list of coefficients will do."""
        noise = Gaussian.from_parameters(intercept, np.atleast_2d(square(covariance)))
        d, flat = len(noise.mean_), parameter(np.ravel(square(coefficients)), "coefficients", 1)
        if d > 1 and np.shape(coefficients)[-2:] != (d, d):
            raise ValueError(
                f"coefficients must be {d} x {d} matrices, got shape {np.shape(coefficients)}"
            )
        model = cls(len(flat) // d**2)
        model._take_labels(intercept=intercept, coefficients=coefficients, covariance=covariance)
        model.intercept_, model.coefficients_, model.covariance_ = (
            noise.mean_,
            flat.reshape(-1, d, d),
            noise.variances_,
        )
        return model

    def fit(self, X: Any, y: Any = None) -> "VectorAutoregression":
        """Fit one model to all the series."""
        order, ridge = (
            checks.integer("order", self.order, low=1),
            checks.real("ridge", self.ridge, low=0),
        )
        samples = as_samples(X)
        with with_targets(y, samples):
            check_not_one_recording(samples)
        if not (parts := read_lagged(samples, order)):
            raise ValueError("X has 0 samples; give at least one series")
        self._column_names = samples.columns
        rows = np.vstack(parts)
        d, centre = rows.shape[1] // (order + 1), rows.mean(axis=0)
        past, present = np.hsplit(rows - centre, [order * d])
        penalty = np.sqrt(ridge) * np.eye(order * d)
        weights = np.linalg.lstsq(
            np.vstack([past, penalty]), np.pad(present, ((0, order * d), (0, 0))), rcond=None
        )[0]
        residuals = present - past @ weights
        covariance = residuals.T @ residuals / len(rows) + ridge * np.eye(d)
        if is_singular(covariance) or (covariance.diagonal() < 1e-24 * present.var(axis=0)).any():
            raise ValueError(
                "the noise covariance is singular, as in a short series; give it a ridge"
            )
        self.intercept_: Matrix = centre[-d:] - centre[:-d] @ weights
        self.coefficients_: Matrix = weights.reshape(order, d, d).transpose(0, 2, 1).copy()
        self.covariance_: Matrix = covariance
        return self

    def _noise(self) -> Gaussian:
        check_is_fitted(self)
        return Gaussian()._with(self.intercept_, self.covariance_)

    def _lengths(self, samples: Samples) -> NDArray[Any]:
        frames = read_frames(samples, len(self.intercept_), core.Missing.padding)
        return frames.lengths - len(self.coefficients_)

    def _lagged(self, X: Any) -> list[Matrix]:
        check_is_fitted(self)
        samples, (order, d, _) = as_samples(X), self.coefficients_.shape
        check_not_one_recording(samples, d)
        self._check_columns(samples.columns)
        return read_lagged(samples, order, d)

    def _filter(self) -> Matrix:
        """Takes from each lagged row what the steps before it predict, but for the intercept."""
        return np.vstack([*-self.coefficients_.transpose(0, 2, 1), np.eye(len(self.intercept_))])

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each series, given its first `order` steps."""
        noise, filtering = self._noise(), self._filter()
        return noise.score_samples([rows @ filtering for rows in self._lagged(X)])

    def fisher_scores(self, X: Any) -> Matrix:
        """The gradient of each series' log-likelihood.

        Parameters
        ----------
        X : list of series
            Each has a row for each step.

        Returns
        -------
        scores : ndarray of shape (n_series, n_parameters)
            The columns follow `intercept_`, then `coefficients_` flattened, and then the lower
            triangle of `covariance_`, row by row.
        """
        series, filtering, (order, d, _) = self._lagged(X), self._filter(), self.coefficients_.shape
        precision, lower = linalg.inv(self.covariance_), np.tril_indices(d)
        width = d + order * d * d + len(lower[0])
        require_memory(8 * len(series) * width, "the scores", "lower the order")
        scores = np.empty((len(series), width))
        for score, rows in zip(scores, series, strict=True):
            pulls = (rows @ filtering - self.intercept_) @ precision
            slopes = (pulls.T @ rows[:, :-d]).reshape(d, order, d).swapaxes(0, 1)
            # An entry off the diagonal stands for its mirror image too.
            spread = (pulls.T @ pulls - len(rows) * precision) * (1 - np.eye(d) / 2)
            score[:] = np.concatenate([pulls.sum(axis=0), slopes.ravel(), spread[lower]])
        return scores

    def _law(self, length: int) -> tuple[Matrix, Matrix]:
        """The mean and the covariance of so many steps from a past of zeros, flattened."""
        size = length * len(self.intercept_)
        require_memory(40 * size**2, "the law of the series", "lower length")
        terms = (np.kron(np.eye(length, k=-1 - j), a) for j, a in enumerate(self.coefficients_))
        response = linalg.solve_triangular(np.eye(size) - sum(terms), np.eye(size), lower=True)
        covariance = response @ np.kron(np.eye(length), self.covariance_) @ response.T
        return response @ np.tile(self.intercept_, length), covariance

    def _draws(self, lengths: NDArray[Any], random_state: Any) -> list[Matrix]:
        """Series with so many steps after their first `order`."""
        steps = np.asarray(lengths) + len(self.coefficients_)
        drawn = self.sample(len(steps), length=int(steps.max()), random_state=random_state)
        return [series[:length] for series, length in zip(drawn, steps, strict=True)]

    def sample(self, n_samples: int = 1, *, length: int, random_state: Any = None) -> list[Matrix]:
        """Draw series that start from a past of zeros."""
        size = (
            checks.integer("length", length, low=0),
            checks.integer("n_samples", n_samples, low=0),
        )
        noise = self._noise().sample(
            size[0] * size[1], random_state=check_random_state(random_state)
        )
        steps = noise.reshape(*size, len(self.intercept_))
        for t in range(length):
            for j, coefficients in enumerate(self.coefficients_[:t]):
                steps[t] += steps[t - 1 - j] @ coefficients.T
        return list(steps.transpose(1, 0, 2).copy())
