"""A regressor that tunes itself."""

from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.metrics import r2_score

from genkern._base import Call, Divergence, Kernel
from genkern._base.parameters import Versioned
from genkern._estimators.base import samples_for
from genkern._estimators.self_tuning import SelfTuning
from genkern._estimators.training_set import Labelled
from genkern._estimators.tuning import Trial
from genkern._input.containers import to_numpy
from genkern._input.samples import Samples
from genkern._input.targets import per_sample, quantities
from genkern._selection.ridge_path import Indices
from genkern._solvers.problem import Loss, Solution
from genkern._solvers.sources import strips, values_between
from genkern._spectral.eigen import Matrix
from genkern._streaming.reference import ReferenceSet

_COVERAGE = 0.9


class _Spread(Versioned):
    """The deviation that a Gaussian process on the tuning samples gives a new observation, scaled
    so that its intervals hold their share of the whole model's held-out residuals.
    """

    def __init__(self, trial: Trial, places: Indices, residuals: Matrix) -> None:
        path, self.variance = trial.path, trial.variance or 1.0
        alpha = max(trial.alpha / self.variance, 10 * path.rounding)
        self.library = ReferenceSet(trial.kernel, trial.samples.data)
        self.shares, self.means = path.weights / path.weights.sum(), path.means
        gains = (path.signs > 0) * path.inverses(np.array([alpha]))[0]
        self.whitener = path.roots * path.vectors * np.sqrt(gains)
        # A new observation has the mean weight, and the intercept is uncertain too.
        noise = alpha / path.weights.mean()
        self.noise = noise + alpha / path.weights.sum()
        expected = np.maximum(trial.held_out_variances - alpha / path.weights, 0) + noise
        ratios = np.abs(residuals) / np.sqrt(expected)[places, None]
        level = min(1, _COVERAGE * (1 + 1 / len(ratios)))
        self.scales = np.quantile(ratios, level, axis=0) / NormalDist().inv_cdf((1 + _COVERAGE) / 2)

    def __call__(self, kernel: Kernel, samples: Samples) -> Matrix:
        rest = values_between(kernel, Call(samples, samples, matched=True))[:, 0] / self.variance
        for rows, block in strips(kernel, samples, self.library._samples):
            block /= self.variance
            rest[rows] += self.shares @ self.means - 2 * block @ self.shares
            rest[rows] -= np.square((block - self.means) @ self.whitener).sum(axis=1)
        return np.asarray(np.sqrt(np.maximum(rest, 0) + self.noise)[:, None] * self.scales)


class KernelRegressor(MultiOutputMixin, RegressorMixin, SelfTuning):
    """Predict quantities from samples of any type with any kernel, which it tunes by itself.

    It is kernel ridge regression with an intercept. Bandwidths and the penalty are those of least
    exact leave-one-out error, and the same residuals calibrate the error bars. An indefinite
    matrix is repaired.

    Parameters
    ----------
    kernel : Kernel or Divergence
        A divergence stands for its `Exponential`, in both directions if it has `symmetric`. Each
        bandwidth is searched, within its bounds if you set them, unless those are "fixed".
    alpha : float, optional
        The ridge penalty, as in ``KernelRidge`` and for the kernel as it is given. By default it is
        tuned.
    solver : {"auto", "direct", "cg", "nystroem"}, default="auto"
        "auto" takes the first that suits. "direct" holds two matrices, for up to 20,000 samples if
        those fit in half the free memory. "cg" is exact by conjugate gradients, for up to 100,000.
        "nystroem" is approximate, and reads the samples once.
    n_landmarks : int, default=1000
        For "nystroem".
    tol : float, default=1e-3
        For "cg": the residual of the linear system, relative to the targets less their mean.
    max_iter : int, default=200
        For "cg": the most products with the matrix.
    random_state : int, RandomState or None, default=0
        Draws the landmarks, and the 1,000 to 2,000 samples that tune a larger set's kernel.

    Attributes
    ----------
    best_params_ : dict
        What was chosen, by the names that `set_params` takes. For a divergence, the names are
        those of its `Exponential`.
    best_score_ : float
        The R² of predictions for held-out training samples. Since they
        also chose the settings, it is slightly optimistic.
    kernel_ : Kernel
        A copy with nothing left open, at the chosen settings.
    alpha_ : float
        The penalty.
    solver_ : {"direct", "cg", "nystroem"}
    repair_ : {"clip", "flip"} or None
        Whether negative eigenvalues were set to 0 or to their magnitudes, if any were found.
    exact_ : bool
        False for "nystroem".
    n_iter_, residual_ : int and float
        The products and the residual of "cg"; otherwise 1 and 0.
    X_fit_ : samples
        Those that a prediction compares with: the training samples, or the landmarks.
    dual_coef_, intercept_ : ndarray
        A prediction is ``kernel_(X, X_fit_) @ dual_coef_ + intercept_``.

    See Also
    --------
    KernelClassifier : The same for classes.
    KernelRidgeCV : Tunes the penalty alone, also for a precomputed matrix.

    Examples
    --------
    >>> import numpy as np
    >>> import genkern as gk
    >>> X = np.linspace(0, 3, 30)[:, None]
    >>> model = gk.KernelRegressor(gk.GaussianKernel()).fit(X, np.sin(X[:, 0]))
    >>> mean, std = model.predict([[1.0], [9.0]], return_std=True)
    >>> round(float(mean[0]), 3), bool(std[1] > 10 * std[0])
    (0.841, True)
    """

    def __init__(
        self,
        kernel: Kernel | Divergence,
        *,
        alpha: float | None = None,
        solver: str = "auto",
        n_landmarks: int = 1000,
        tol: float = 1e-3,
        max_iter: int = 200,
        random_state: Any = 0,
    ) -> None:
        self.kernel = kernel
        self.alpha = alpha
        self.solver = solver
        self.n_landmarks = n_landmarks
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
    ) -> "KernelRegressor":
        """Learn what the kernel left open, tune it, and fit all the samples.

        Parameters
        ----------
        X : samples, or a Dask collection of them
        y : array of shape (n_samples,) or (n_samples, n_targets)
            A constant one is predicted as it is, with a deviation of 0.
        sample_weight : array of shape (n_samples,), optional
            A weight of 2 counts a sample twice, and one of 0 leaves it out. During tuning a
            sample is held out with all its weight.
        groups : labels, optional
            Samples of one group, such as one patient's, are held out together during tuning.
        """
        self._fit(X, y, sample_weight, groups)
        return self

    def _read_target(self, y: Any, weights: Matrix) -> tuple[NDArray[Any], Matrix, Any]:
        """Each column is standardised, so that all count alike and no square overflows."""
        table = None if y is None else to_numpy(y, "y")
        self._flat = table is None or table.ndim != 2
        columns = [y] if table is None or self._flat else list(table.T)
        if not columns:
            raise ValueError("y has no columns; give a number for each sample")
        given = np.column_stack([quantities(per_sample(c, len(weights))) for c in columns])
        kept = given[weights > 0]
        self._centre = kept.min(axis=0) / 2 + kept.max(axis=0) / 2
        reach = np.abs(kept - self._centre).max(axis=0)
        reach[reach == 0] = 1
        unit = (kept - self._centre) / reach
        mean = np.average(unit, axis=0, weights=weights[weights > 0])
        deviation = np.sqrt(np.average((unit - mean) ** 2, axis=0, weights=weights[weights > 0]))
        self._unit = reach * np.where(deviation > 0, deviation, 1)
        standard = np.where(weights[:, None] > 0, given - self._centre, 0) / self._unit
        return standard, weights, given[:, 0] if self._flat else given

    def _columns(self, y: NDArray[Any]) -> Matrix:
        return y

    def _loss_on(self, labelled: Labelled) -> Loss:
        return lambda held_out: float(
            labelled.weights @ np.square(held_out - labelled.y).sum(axis=1)
        )

    def _finish(self, solution: Solution, probed: Labelled, trial: Trial, tuned: Indices) -> None:
        _, of_probes, of_trial = np.intersect1d(solution.probes, tuned, return_indices=True)
        self._spread = _Spread(trial, of_trial, (probed.y - solution.held_out)[of_probes])
        self.best_score_ = float(
            r2_score(probed.y, solution.held_out, sample_weight=probed.weights)
        )
        self.dual_coef_ = self._shaped(solution.dual * self._unit)
        self.intercept_ = self._shaped(solution.intercept * self._unit + self._centre)

    def _shaped(self, columns: Matrix) -> Any:
        return columns[..., 0][()] if self._flat else columns

    def _deviations(self, X: Any) -> Matrix:
        return self._spread(self.kernel_, samples_for(self, X, self.kernel_, reset=False))

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The prediction for each sample, in the shape that `y` had.

        With `return_std`, also the standard deviation of a new observation around it, noise
        included. It grows away from the training samples, and is scaled so that 1.645 deviations
        on either side held 90% of the held-out targets.
        """
        # Deviations already tell of samples that are far from the training set.
        scores = self._over(X, "_scores", warn_of_strangers=not return_std)
        means = self._shaped(scores * self._unit + self._centre)
        if not return_std:
            return means
        return means, self._shaped(self._over(X, "_deviations") * self._unit)
