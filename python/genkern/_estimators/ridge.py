"""Kernel ridge regression with exact leave-one-out errors."""

from typing import Any

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._estimators.gram_transformer import GramTransformer
from genkern._estimators.on_gram import OnGram
from genkern._input.columns import check_row_order
from genkern._input.containers import to_numpy
from genkern._input.estimators import precomputed
from genkern._input.matrices import symmetric_matrix
from genkern._selection.matrices import as_kernel, feature_variance
from genkern._selection.ridge_path import RidgePath
from genkern._spectral.eigen import EIGH_COPIES, Matrix


class KernelRidgeCV(MultiOutputMixin, RegressorMixin, OnGram):
    """Kernel ridge regression, with the penalty of least leave-one-out squared error.

    The residuals are exact, and one eigendecomposition serves every penalty. What the kernel left
    open is learnt once, from all the training samples.

    Parameters
    ----------
    kernel : Kernel, Divergence or "precomputed"
        A divergence stands for ``Exponential(divergence, "median")``.
    alphas : positive floats, optional
        By default 19 penalties from 1e-6 to 1e3 times the variance in the feature space.
    fit_intercept : bool, default=False
        Add an unpenalised constant, which also admits conditionally positive definite kernels.
        Without it, the model is scikit-learn's ``KernelRidge``.

    Attributes
    ----------
    alpha_ : float
    alphas_, loo_errors_ : ndarray of shape (n_alphas,)
        The penalties and their mean squared errors; infinite where the system is singular.
    loo_residuals_ : ndarray of the shape of y
        At `alpha_`, each target minus its prediction from the other samples.
    dual_coef_ : ndarray of the shape of y
    intercept_ : float or ndarray
    kernel_ : Kernel or "precomputed"

    See Also
    --------
    KernelRegressor : Tunes the bandwidths too, gives error bars, and takes any number of samples.

    Examples
    --------
    >>> import genkern as gk
    >>> ridge = gk.KernelRidgeCV(gk.LinearKernel(), alphas=[0.001, 10])
    >>> ridge.fit([[1], [2], [3]], [2, 4, 6]).alpha_
    0.001
    """

    def __init__(self, kernel: Any, alphas: Any = None, *, fit_intercept: bool = False) -> None:
        self.kernel = kernel
        self.alphas = alphas
        self.fit_intercept = fit_intercept

    def _functions(self) -> list[Any]:
        return [self.kernel]

    def _is_precomputed(self) -> bool:
        return isinstance(self.kernel, str) and self.kernel == "precomputed"

    def fit(self, X: Any, y: Any) -> "KernelRidgeCV":
        """`y` has a number, or a row of them, for each sample."""
        intercept = checks.flag("fit_intercept", self.fit_intercept)
        given = None if self.alphas is None else positive_grid("alphas", self.alphas)
        if y is None:
            raise ValueError("KernelRidgeCV requires y to be passed, but the target y is None")
        check_row_order(y, "y", X)
        y = check_array(to_numpy(y, "y"), ensure_2d=False, dtype=np.float64, input_name="y")
        matrix = self._training_matrix(X, y)
        if len(y) != len(matrix):
            raise ValueError(f"X has {len(matrix)} samples and y has {len(y)}; they must agree")
        if len(y) < 2:
            raise ValueError("leaving one out needs two samples or more, got 1 sample")
        default = np.geomspace(1e-6, 1e3, 19) * (feature_variance(matrix) or 1)
        alphas = default if given is None else given
        targets = y.reshape(len(y), -1)
        if not (1e-100 <= (largest := np.abs(y).max()) <= 1e100 or largest == 0):
            raise ValueError(f"y reaches {largest:.3g}, so its squares leave float64; rescale it")
        path = RidgePath(matrix, np.ones(len(y)), intercept=intercept)
        residuals = path.held_out(targets, alphas)[0]
        errors = np.mean(residuals**2, axis=(1, 2))
        errors[np.isnan(errors)] = np.inf
        best = int(errors.argmin())
        if np.isinf(errors[best]):
            raise ValueError("the system is singular at every penalty; give larger alphas")
        self.alphas_, self.loo_errors_, self.alpha_ = alphas, errors, float(alphas[best])
        self.loo_residuals_ = residuals[best].reshape(y.shape).copy()
        dual, offsets = path.solve(targets, self.alpha_)
        self.dual_coef_ = dual.reshape(y.shape)
        self.intercept_ = offsets.reshape(y.shape[1:])[()] if intercept else 0.0
        return self

    def _training_matrix(self, X: Any, y: Matrix) -> Matrix:
        if self._is_precomputed():
            self.kernel_, values = self.kernel, precomputed(self, X, reset=True)
        else:
            gram = GramTransformer(as_kernel(self.kernel, "kernel"))
            values = gram._fit_to_matrix(X, y)
            self.kernel_ = self._keep(gram)
        return symmetric_matrix(values, "the training matrix", copies=EIGH_COPIES + 1)

    def predict(self, X: Any) -> Matrix:
        """With "precomputed", `X` holds the values against the training samples."""
        check_is_fitted(self, "dual_coef_")
        rows = precomputed(self, X, reset=False) if self._is_precomputed() else self._rows(X)
        return np.asarray(rows @ self.dual_coef_ + self.intercept_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._is_precomputed()
        return tags


def positive_grid(name: str, values: Any) -> Matrix:
    grid = [checks.positive(name, value) for value in np.ravel(values).tolist()]
    if not grid:
        raise ValueError(f"{name} is empty; give at least one positive number")
    return np.array(grid)
