"""Exact nearest neighbours."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, Divergence, checks
from genkern._base.divergence import require_divergence
from genkern._base.pairwise import users_call
from genkern._estimators.base import WithReference
from genkern._input.tables import FloatArray
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar
from genkern._streaming.lazy import LazyMatrix

Neighbors = tuple[FloatArray, NDArray[np.int64]]


def check_count(n_neighbors: Any, n_samples: int, *, skip_self: bool = False) -> int:
    count = checks.integer("n_neighbors", n_neighbors, low=1)
    if count > n_samples - skip_self:
        raise ValueError(
            f"n_neighbors is {count}, but there are {n_samples} samples to choose from"
            f"{', and none counts as its own neighbour' * skip_self}; lower it"
        )
    return count


def search(
    matrix: LazyMatrix, count: int, column_count: int = 0, *, skip_self: bool = False
) -> tuple[Neighbors, Neighbors]:
    """The neighbours of the rows, and those of the columns."""
    found = matrix.shape[0] * count + matrix.shape[1] * column_count
    require_memory(32 * found, f"a list of {found:,} neighbours", "lower n_neighbors")
    with progress_bar(matrix.size) as advance:
        return core.nearest(
            matrix.pairs,
            matrix.float32,
            matrix.symmetric,
            matrix.unbounded,
            skip_self,
            count,
            column_count,
            matrix.native(advance),
        )


def warn_if_infinite(found: Neighbors, stacklevel: int = 3, first_row: int = 0) -> Neighbors:
    if len(rows := np.flatnonzero(np.isinf(found[0]).any(axis=1))):
        warnings.warn(
            f"{len(rows):,} of {len(found[0]):,} samples (first: sample {first_row + rows[0]}) "
            "have neighbours at an infinite divergence, which go by index and are no nearer than "
            "the rest; use a divergence that stays finite, such as KullbackLeibler(smoothing=0.5) "
            "or JensenShannon(), or widen the band of TimeWarping",
            stacklevel=stacklevel,
        )
    return found


def nearest_neighbors(
    divergence: Divergence, X: Any, Y: Any = None, n_neighbors: int = 5
) -> Neighbors:
    """For each sample ``x`` of `X`, the samples ``y`` with the smallest ``divergence(x, y)``.

    The search is exact, and never holds the matrix. Equal values go by index. So do
    infinite ones, with a warning, since that order means nothing. Under `JensenShannon` and
    `ChiSquared`, lower bounds spare it most pairs, and change nothing in the answer.

    Parameters
    ----------
    divergence : Divergence
        For a kernel, pass ``kernel.squared_distance()``.
    X : samples
    Y : samples, optional
        Without it, neighbours are the other samples of `X`. Pass `X` to let each find itself.
    n_neighbors : int, default=5

    Returns
    -------
    values, indices : arrays of shape (len(X), n_neighbors)
        Nearest first.

    See Also
    --------
    NeighborsTransformer : Neighbours as a graph, for a pipeline.
    ReferenceSet : Keeps samples prepared for many queries.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> gk.nearest_neighbors(psi, [[2]], [[0], [3], [1]], n_neighbors=2)
    (array([[1., 1.]]), array([[1, 2]]))
    """
    matrix = LazyMatrix(divergence, users_call(require_divergence(divergence), X, Y))
    count = check_count(n_neighbors, matrix.shape[1], skip_self=Y is None)
    return warn_if_infinite(search(matrix, count, skip_self=Y is None)[0])


class NeighborsTransformer(WithReference):
    """Turn samples into a sparse graph of their nearest training samples.

    It goes before an estimator with ``metric="precomputed"``, such as ``KNeighborsClassifier``,
    ``TSNE`` or ``DBSCAN``, and follows scikit-learn's ``KNeighborsTransformer``: a training sample
    is its own neighbour, so in "distance" mode each row holds ``n_neighbors + 1`` values, nearest
    first and with zeros stored.

    Parameters
    ----------
    divergence : Divergence
        ``divergence.metric()`` gives true distances.
    n_neighbors : int, default=5
    mode : {"distance", "connectivity"}, default="distance"
        "connectivity" gives `n_neighbors` ones in each row.

    Attributes
    ----------
    divergence_ : Divergence
        A copy, with whatever it left open learnt.
    n_samples_fit_ : int

    See Also
    --------
    nearest_neighbors : The nearest samples, without storing the matrix.

    Examples
    --------
    >>> import genkern as gk
    >>> graph = gk.NeighborsTransformer(gk.divergence.SquaredEuclidean(), n_neighbors=1)
    >>> graph.fit([[0], [1], [5]]).transform([[4]]).toarray()
    array([[0., 9., 1.]])
    """

    def __init__(
        self, divergence: Divergence, n_neighbors: int = 5, *, mode: str = "distance"
    ) -> None:
        self.divergence = divergence
        self.n_neighbors = n_neighbors
        self.mode = mode

    def _function(self) -> Any:
        return self.divergence

    def _has_values(self) -> bool:
        return checks.option("mode", self.mode, ("distance", "connectivity")) == "distance"

    def fit(self, X: Any, y: Any = None) -> "NeighborsTransformer":
        """Keep and prepare the training samples."""
        self._fit(X, y)
        return self

    def _fit(self, X: Any, y: Any) -> Call:
        self._has_values()
        checks.integer("n_neighbors", self.n_neighbors, low=1)
        self.divergence_, call = self._learn(require_divergence(self.divergence), X, y)
        self.n_samples_fit_ = self._n_features_out = len(self._reference)
        return call

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """The square graph of the training samples, from one triangle of their divergences."""
        return self._graph(self._fit(X, y))

    def transform(self, X: Any) -> Any:
        """A CSR matrix of shape (n_samples, `n_samples_fit_`)."""
        check_is_fitted(self)
        return self._graph(self._call(X, self.divergence_))

    def _graph(self, call: Call) -> Any:
        has_values = self._has_values()
        count = (
            check_count(self.n_neighbors, self.n_samples_fit_, skip_self=has_values) + has_values
        )
        matrix = LazyMatrix(self.divergence_, call)
        values, indices = warn_if_infinite(search(matrix, count)[0], stacklevel=5)
        data = values if has_values else np.ones_like(values)
        offsets = np.arange(0, indices.size + 1, count)
        return sparse.csr_matrix((data.ravel(), indices.ravel(), offsets), shape=matrix.shape)
