"""Low-dimensional families of multinomials, as transformers."""

import warnings
from abc import ABCMeta, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import svds
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils import check_array, check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.estimators import validated
from genkern._input.ragged import execution
from genkern._input.tables import FloatArray, Table, as_table
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core

_Array = NDArray[np.float64]


class _Subfamily(
    Versioned, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, metaclass=ABCMeta
):
    n_components: int
    components_: _Array

    @abstractmethod
    def _fit(self, counts: Any, k: int) -> None: ...

    @abstractmethod
    def _coordinates(self, counts: Any) -> _Array: ...

    @abstractmethod
    def _histograms(self, coordinates: _Array) -> _Array: ...

    def _counts(self, X: Any, *, reset: bool) -> tuple[Any, Any]:
        """Sparse float64 counts, and the dtype of the result."""
        table = validated(self, X, reset=reset, rows=True).table()
        core.read_rows(table.native(), core.Domain.measure, 0, "X", execution())
        counts = sparse.csr_array(table.values, dtype=np.float64, copy=True)
        counts.eliminate_zeros()
        return counts, table.values.dtype

    def fit(self, X: Any, y: Any = None) -> Any:
        """Fit the family to rows of counts."""
        k = checks.integer("n_components", self.n_components, low=1)
        counts, _ = self._counts(X, reset=True)
        if counts.nnz == 0:
            raise ValueError("X has only zeros; fit needs some counts")
        require_memory(200 * k * sum(counts.shape), "the fit", "lower n_components")
        self._fit(counts, k)
        self._n_features_out = k
        return self

    def transform(self, X: Any) -> FloatArray:
        """The coordinates of the member of the family that suits each row best."""
        check_is_fitted(self)
        counts, dtype = self._counts(X, reset=False)
        return self._coordinates(counts).astype(dtype)

    def inverse_transform(self, X: Any) -> FloatArray:
        """The histogram at each row of coordinates."""
        check_is_fitted(self)
        coordinates = check_array(as_table(X, "X").dense(), input_name="X")
        if coordinates.shape[1] != self._n_features_out:
            raise ValueError(
                f"X has {coordinates.shape[1]} columns; give {self._n_features_out} coordinates"
            )
        n_bytes = 24 * len(coordinates) * self.n_features_in_
        require_memory(n_bytes, "the histograms", "pass a block of rows at a time")
        return self._histograms(coordinates.astype(np.float64)).astype(coordinates.dtype)

    def _warn_of_iterations(self) -> None:
        message = f"{type(self).__name__} did not converge; raise max_iter or tol"
        warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _rescaled(rows: _Array) -> _Array:
    """Rows that sum to 1; an empty one becomes uniform."""
    totals = rows.sum(axis=1, keepdims=True)
    uniform = np.full(rows.shape, 1 / rows.shape[1])
    return np.asarray(np.divide(rows, totals, out=uniform, where=totals > 0))


def _leading_directions(matrix: Any, k: int) -> _Array:
    """The first right singular vectors as rows, each with its largest entry positive."""
    if min(matrix.shape) <= k + 1 or matrix.shape[0] * matrix.shape[1] <= 10**5:
        vectors = np.linalg.svd(matrix.toarray(), full_matrices=False)[2][:k]
    else:
        start = np.random.default_rng(0).random(min(matrix.shape))
        _, values, vectors = svds(matrix, k, v0=start)
        vectors = vectors[np.argsort(-values)]
    signs = np.sign(vectors[np.arange(k), np.abs(vectors).argmax(axis=1)])
    return np.asarray(vectors * signs[:, None])


class AffineSubfamily(_Subfamily):
    """Mixtures of a few topics, ``p = weights @ components_``, by EM (Hall and Hofmann 2000).

    This is probabilistic latent semantic analysis. The coordinates are weights that sum to 1.

    Parameters
    ----------
    n_components : int, default=2
        The number of topics, one more than the family's dimension.
    max_iter : int, default=1000
        Steps of EM, in `fit` and for each row in `transform`.
    tol : float, default=1e-6
        `fit` stops when a step gains less log-likelihood for each count, and `transform` when no
        weight moves by more.
    random_state : int, RandomState or None

    Attributes
    ----------
    components_ : array of shape (n_components, n_features)
    n_iter_ : int

    See Also
    --------
    ExponentialSubfamily : Softmaxes of a few directions.
    SphericalSubfamily : A great subsphere of square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[8, 2, 0], [4, 4, 2], [0, 6, 4]]
    >>> gk.AffineSubfamily(2, random_state=0).fit_transform(X).sum(axis=1).round(6)
    array([1., 1., 1.])
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        max_iter: int = 1000,
        tol: float = 1e-6,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fit(self, counts: Any, k: int) -> None:
        steps = checks.integer("max_iter", self.max_iter, low=1)
        tol = checks.real("tol", self.tol, low=0)
        random = check_random_state(self.random_state)
        counts = counts / counts.sum()
        weights = _rescaled(random.standard_exponential((counts.shape[0], k)))
        topics = _rescaled(random.standard_exponential((k, counts.shape[1])))
        native, ratios, score = Table(counts, "X").native(), counts.copy(), -np.inf
        for self.n_iter_ in range(1, steps + 1):
            fitted = core.topic_probabilities(native, topics.T, weights, execution())
            fitted = np.maximum(fitted, 1e-300)  # only an underflow can be less
            previous, score = score, counts.data @ np.log(fitted)
            ratios.data = counts.data / fitted
            weights, topics = (
                _rescaled(weights * (ratios @ topics.T)),
                _rescaled(topics * (ratios.T @ weights).T),
            )
            for factor in (weights, topics):
                factor[factor < 1e-100] = 0  # subnormal numbers are slow
            if score - previous <= tol:
                break
        else:
            self._warn_of_iterations()
        self.components_ = topics

    def _coordinates(self, counts: Any) -> _Array:
        native = Table(counts, "X").native()
        topics = self.components_.T
        return core.topic_weights(native, topics, self.max_iter, self.tol, execution())

    def _histograms(self, coordinates: _Array) -> _Array:
        if (coordinates < 0).any():
            row, column = np.argwhere(coordinates < 0)[0]
            raise ValueError(
                f"X has {coordinates[row, column]} at row {row}, column {column}; "
                "the weights of topics must be nonnegative"
            )
        return _rescaled(coordinates) @ self.components_


class SphericalSubfamily(_Subfamily):
    """The great subsphere nearest to the square roots of the histograms (Gous 1999).

    Coordinates start from the subsphere's centre, and their length is the Fisher-Rao distance from
    it. `inverse_transform` clips roots that are negative.

    Parameters
    ----------
    n_components : int, default=2
        The dimension, which is less than the numbers of rows and of columns.

    Attributes
    ----------
    center_ : array of shape (n_features,)
        The root of the histogram at the origin.
    components_ : array of shape (n_components, n_features)
        Orthonormal directions from there.

    See Also
    --------
    AffineSubfamily : Mixtures of topics.
    ExponentialSubfamily : Softmaxes of a few directions.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[8, 2, 0], [4, 4, 2], [0, 6, 4]]
    >>> gk.SphericalSubfamily(1).fit_transform(X).shape
    (3, 1)
    """

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def _fit(self, counts: Any, k: int) -> None:
        if k >= min(counts.shape):
            raise ValueError(
                f"n_components={k} must be less than n_samples={counts.shape[0]} and "
                f"n_features={counts.shape[1]}; lower it"
            )
        directions = _leading_directions(normalize(counts, "l1").sqrt(), k + 1)
        self.center_, self.components_ = directions[0], directions[1:]

    def _coordinates(self, counts: Any) -> _Array:
        roots = normalize(counts, "l1").sqrt()
        across = roots @ self.components_.T
        length = np.linalg.norm(across, axis=1)
        distance = 2 * np.arctan2(length, roots @ self.center_)
        return np.asarray(across * (distance / np.where(length > 0, length, 1))[:, None])

    def _histograms(self, coordinates: _Array) -> _Array:
        angle = np.linalg.norm(coordinates, axis=1, keepdims=True) / 2
        across = np.sinc(angle / np.pi) / 2 * coordinates
        roots = np.cos(angle) * self.center_ + across @ self.components_
        return _rescaled(np.maximum(roots, 0) ** 2)


class ExponentialSubfamily(_Subfamily):
    """``p = softmax(intercept_ + z @ components_)``, by penalised maximum likelihood.

    Parameters
    ----------
    n_components : int, default=2
    alpha : float, default=1.0
        A ridge: ``alpha / 2`` times the squares of the coordinates, the components and the
        intercept's departure from the pooled counts is taken from the log-likelihood.
    max_iter : int, default=1000
    tol : float, default=1e-8
        `fit` stops when a step of L-BFGS improves the objective by a smaller fraction.
    random_state : int, RandomState or None

    Attributes
    ----------
    intercept_ : array of shape (n_features,)
    components_ : array of shape (n_components, n_features)
    n_iter_ : int

    See Also
    --------
    AffineSubfamily : Mixtures of topics.
    SphericalSubfamily : A great subsphere of square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [[8, 2, 0], [4, 4, 2], [0, 6, 4]]
    >>> family = gk.ExponentialSubfamily(1, random_state=0).fit(X)
    >>> family.inverse_transform(family.transform(X)).argmax(axis=1)
    array([0, 1, 1])
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        alpha: float = 1.0,
        max_iter: int = 1000,
        tol: float = 1e-8,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fit(self, counts: Any, k: int) -> None:
        alpha = checks.positive("alpha", self.alpha)
        options: Any = {
            "maxiter": checks.integer("max_iter", self.max_iter, low=1),
            "maxfun": 2**30,
            "ftol": checks.real("tol", self.tol, low=0),
            "gtol": 0,
        }
        (n, m), total = counts.shape, counts.sum()
        pooled = counts.sum(axis=0)
        prior = np.log(pooled + total / counts.nnz / 2)
        # Each row of unknowns is scaled by the root of its curvature, so that one step suits all.
        scale = 1 / np.sqrt(np.concatenate([counts.sum(axis=1), pooled]) + alpha)[:, None]

        def objective(flat: _Array) -> tuple[float, _Array]:
            unknowns = flat.reshape(n + m, k + 1) * scale
            z, weights, shift = unknowns[:n, :k], unknowns[n:, :k], unknowns[n:, k]
            loss, gradient = alpha / 2 * (unknowns**2).sum(), alpha * unknowns
            for rows, block in _blocks(counts):
                logs = log_softmax(prior + shift + z[rows] @ weights.T, axis=1)
                loss -= np.vdot(block, logs)
                residual = block.sum(axis=1, keepdims=True) * np.exp(logs) - block
                gradient[rows, :k] += residual @ weights
                gradient[n:, :k] += residual.T @ z[rows]
                gradient[n:, k] += residual.sum(axis=0)
            return loss, (gradient * scale).ravel()

        start = 0.1 * check_random_state(self.random_state).standard_normal((n + m, k + 1))
        start[:, k] = 0
        first = (start / scale).ravel()
        found = minimize(objective, first, jac=True, method="L-BFGS-B", options=options)
        if found.status == 1:
            self._warn_of_iterations()
        unknowns = found.x.reshape(n + m, k + 1) * scale
        self.intercept_ = log_softmax(prior + unknowns[n:, k])
        self.components_, self.n_iter_ = unknowns[n:, :k].T.copy(), max(1, found.nit)

    def _coordinates(self, counts: Any) -> _Array:
        k = len(self.components_)
        return np.vstack([self._newton(block) for _, block in _blocks(counts, k)])

    def _newton(self, counts: _Array) -> _Array:
        """Each row's strictly concave problem, with its own step length."""
        weights, totals = self.components_, counts.sum(axis=1)

        def loss(z: _Array) -> Any:
            logs = log_softmax(self.intercept_ + z @ weights, axis=1)
            return self.alpha / 2 * (z**2).sum(axis=1) - (counts * logs).sum(axis=1)

        z = np.zeros((len(counts), len(weights)))
        for _ in range(200):
            p = self._histograms(z)
            mean = p @ weights.T
            gradient = totals[:, None] * mean - counts @ weights.T + self.alpha * z
            centred = weights - mean[:, :, None]
            spread = (centred * p[:, None]) @ centred.transpose(0, 2, 1)
            hessian = totals[:, None, None] * spread + self.alpha * np.eye(len(weights))
            step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
            if np.abs(step).max() <= 1e-10 * (1 + np.abs(z).max()):
                break
            ceiling = loss(z) * (1 + 1e-12) + 1e-12 * totals
            while (worse := loss(z - step) > ceiling).any():
                step[worse] /= 2
            z -= step
        return z

    def _histograms(self, coordinates: _Array) -> _Array:
        return np.asarray(softmax(self.intercept_ + coordinates @ self.components_, axis=1))


def _blocks(counts: Any, layers: int = 1) -> Iterator[tuple[slice, _Array]]:
    """Dense rows, a few megabytes at a time."""
    for rows in gen_batches(counts.shape[0], max(1, 2**19 // (layers * counts.shape[1]))):
        yield rows, counts[rows].toarray()
