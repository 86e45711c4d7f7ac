"""Carries samples of any type into estimators that take precomputed matrices."""

from typing import Any

from genkern._base import Call, Divergence, Kernel
from genkern._base.degenerate import warn_if_degenerate
from genkern._estimators.base import AgainstTrainingSet
from genkern._input.tables import FloatArray


class GramTransformer(AgainstTrainingSet):
    """Turn each sample into its kernel values against the training samples.

    Put it before an estimator with ``kernel="precomputed"``, or, with a divergence, one with
    ``metric="precomputed"``. `fit` learns whatever the kernel left open, such as ``t="median"``, a
    covariance or a vectoriser, from the training samples alone. They are prepared once, so that
    transforming one sample at a time costs little more than its pairs.

    Parameters
    ----------
    kernel : Kernel or Divergence

    Attributes
    ----------
    kernel_ : Kernel or Divergence
        A copy with nothing left open, which can be called directly.
    X_fit_ : samples
        A copy of the training samples.

    See Also
    --------
    KernelClassifier : A classifier that tunes its kernel.
    Nystroem : Approximate features for any kernel, from landmarks.

    Examples
    --------
    >>> import genkern as gk
    >>> gram = gk.GramTransformer(gk.ChiSquaredKernel(t="median")).fit([[1, 0], [0, 1]])
    >>> gram.kernel_
    ChiSquaredKernel(t=0.5)
    >>> gram.transform([[1, 0]]).round(3)
    array([[1.   , 0.368]])
    """

    def __init__(self, kernel: Kernel | Divergence) -> None:
        self.kernel = kernel

    def fit(self, X: Any, y: Any = None) -> "GramTransformer":
        """Keep the training samples, and learn what the kernel left open."""
        self._keep_training_set(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> FloatArray:
        """The square training matrix, of which one triangle is computed."""
        matrix = self._fit_to_matrix(X, y)
        if isinstance(self.kernel_, Kernel):
            warn_if_degenerate(self.kernel_, Call(self._reference, self._reference), matrix)
        return matrix

    def transform(self, X: Any) -> FloatArray:
        """A matrix of shape (n_samples, n_training_samples)."""
        return self._against_training_set(X)
