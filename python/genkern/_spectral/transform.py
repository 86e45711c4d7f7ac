"""Functions of a Gram matrix's eigenvalues."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.estimators import precomputed
from genkern._input.matrices import symmetric_matrix
from genkern._input.tables import FloatArray
from genkern._spectral.eigen import EIGH_COPIES, Matrix, spectrum

_METHODS = ("clip", "flip", "shift", "square", "exp")


class SpectralTransform(
    Versioned, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """Replace each eigenvalue ``v`` of a training Gram matrix, and map test rows to match.

    The result is positive semidefinite. It stands between `GramTransformer` and an estimator with
    ``kernel="precomputed"``. `fit_transform` takes the square training matrix; `transform` takes
    rows of kernel values against the training samples.

    Parameters
    ----------
    method : {"clip", "flip", "shift", "square", "exp"}, default="clip"
        ``max(v, 0)``, ``abs(v)``, ``v - min(smallest, 0) + ridge``, ``v**2`` or ``exp(t v)``. A
        shift changes only each training sample's value against itself, so it leaves test rows
        unchanged. The others map test rows within the span of the nonzero eigenvalues.
    t : float, default=1.0
        The scale of the matrix exponential.
    ridge : float, default=0.0
        A further shift.

    Attributes
    ----------
    eigenvalues_ : ndarray of shape (n_samples,)
        Of the training matrix, in descending order.

    See Also
    --------
    check_definiteness : Tests a claim of definiteness on samples.
    KernelClassifier : A classifier that tunes its kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.SpectralTransform("clip").fit_transform([[1, 2], [2, 1]]).round(3)
    array([[1.5, 1.5],
           [1.5, 1.5]])
    """

    def __init__(self, method: str = "clip", *, t: float = 1.0, ridge: float = 0.0) -> None:
        self.method = method
        self.t = t
        self.ridge = ridge

    def fit(self, X: Any, y: Any = None) -> "SpectralTransform":
        """Decompose the square training matrix."""
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> FloatArray:
        """The transformed training matrix."""
        vectors, replaced, dtype = self._fit(X)
        roots = vectors * np.sqrt(replaced)
        result: FloatArray = (roots @ roots.T).astype(dtype, copy=False)
        return result

    def transform(self, X: Any) -> FloatArray:
        """Map rows of kernel values against the training samples."""
        check_is_fitted(self)
        rows: FloatArray = precomputed(self, X, reset=False)
        if self._row_map is None:
            return rows.copy()
        return (rows @ self._row_map).astype(rows.dtype, copy=False)

    def _fit(self, X: Any) -> tuple[Matrix, Matrix, Any]:
        method = checks.option("method", self.method, _METHODS)
        checks.positive("t", self.t)
        checks.real("ridge", self.ridge, low=0)
        X = precomputed(self, X, reset=True)
        values, vectors, tolerance = spectrum(symmetric_matrix(X, "X", copies=EIGH_COPIES), X.dtype)
        replaced = self._replaced(method, values, X.dtype)
        nonzero = np.abs(values) > tolerance
        kept = vectors[:, nonzero]
        gains = replaced[nonzero] / values[nonzero]
        self._row_map: Matrix | None = None if method == "shift" else (kept * gains) @ kept.T
        self._n_features_out = len(values)
        self.eigenvalues_ = values
        return vectors, replaced, X.dtype

    def _replaced(self, method: str, values: Matrix, dtype: Any) -> Matrix:
        if method == "clip":
            return np.maximum(values, 0)
        if method == "flip":
            return np.abs(values)
        if method == "shift":
            return values - min(float(values[-1]), 0) + self.ridge
        with np.errstate(over="ignore"):
            replaced: Matrix = values**2 if method == "square" else np.exp(self.t * values)
        if replaced.max() > np.finfo(dtype).max / len(values):
            raise ValueError(
                f"method={method!r} overflows on the eigenvalue {values[0]:.6g}; "
                "lower t, or scale the matrix down"
            )
        return replaced

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
