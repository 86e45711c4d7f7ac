"""Coordinates in the Hilbert space of a kernel or a divergence."""

import warnings
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from genkern._base import Divergence, Kernel, checks
from genkern._estimators.base import AgainstTrainingSet
from genkern._input.matrices import symmetric_matrix
from genkern._input.tables import FloatArray
from genkern._spectral.eigen import EIGH_COPIES, centered_spectrum, spectrum


class HilbertEmbedding(AgainstTrainingSet):
    """Coordinates whose inner products are a kernel, or whose squared distances are a divergence.

    New samples are projected onto the span of the training samples. A kernel is not centred, unlike
    in kernel PCA; a divergence is embedded around the training mean. Directions with a negative
    eigenvalue are dropped, with a warning.

    Parameters
    ----------
    kernel : Kernel or Divergence
    n_components : int, optional
        The leading coordinates to keep; by default, all with a positive eigenvalue. Coordinates
        past those are 0.

    Attributes
    ----------
    eigenvalues_ : ndarray of shape (n_components,)
        The empirical Mercer eigenvalues: those of the Gram matrix over the number of samples.
    kernel_ : Kernel or Divergence
        With whatever it left open learnt.

    See Also
    --------
    Nystroem : Approximate features for any kernel, from landmarks.
    plot.embedding : Draws the samples in two dimensions.

    Examples
    --------
    >>> import genkern as gk
    >>> embedding = gk.HilbertEmbedding(gk.divergence.SquaredEuclidean()).fit([[0], [1], [5]])
    >>> embedding.transform([[2], [4]]).round(6) + 0
    array([[0.],
           [2.]])
    """

    def __init__(self, kernel: Kernel | Divergence, n_components: int | None = None) -> None:
        self.kernel = kernel
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> "HilbertEmbedding":
        """Decompose the matrix of the training samples."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> FloatArray:
        """The coordinates of the training samples."""
        return self._fit(X, y)

    def transform(self, X: Any) -> FloatArray:
        """The coordinates of any samples."""
        rows = self._against_training_set(X)
        inner = rows if self._means is None else (rows - self._means) / -2
        return (inner @ self._projection).astype(rows.dtype, copy=False)

    def eigenfunctions(self, X: Any) -> FloatArray:
        """The empirical Mercer eigenfunctions at `X`, orthonormal over the training samples."""
        check_is_fitted(self)
        coordinates = np.asarray(self.transform(X))
        roots = np.sqrt(np.where(self.eigenvalues_ > 0, self.eigenvalues_, 1))
        return (coordinates / roots).astype(coordinates.dtype)

    def _fit(self, X: Any, y: Any) -> FloatArray:
        if self.n_components is not None:
            checks.integer("n_components", self.n_components, low=1)
        raw = self._fit_to_matrix(X, y)
        matrix = symmetric_matrix(raw, "the training matrix", copies=EIGH_COPIES)
        if isinstance(self.kernel_, Divergence):
            self._means = matrix.mean(axis=0)
            values, vectors, tolerance = centered_spectrum(matrix / -2, raw.dtype)
        else:
            self._means = None
            values, vectors, tolerance = spectrum(matrix, raw.dtype)
        if values[-1] < -tolerance:
            warnings.warn(
                f"{self.kernel_!r} does not embed exactly: the eigenvalue {values[-1]:.3g} is "
                f"dropped, beside a largest of {values[0]:.3g}",
                stacklevel=3,
            )
        rank = int((values > tolerance).sum())
        self._n_features_out = self.n_components or max(rank, 1)
        kept = min(rank, self._n_features_out)
        padding = (0, self._n_features_out - kept)
        vectors, roots = vectors[:, :kept], np.sqrt(values[:kept])
        if self._means is not None:
            vectors = vectors - vectors.mean(axis=0)  # so that a row's own offset drops out
        self.eigenvalues_ = np.pad(values[:kept] / len(values), padding)
        self._projection = np.pad(vectors / roots, ((0, 0), padding))
        return np.pad(vectors * roots, ((0, 0), padding)).astype(raw.dtype)
