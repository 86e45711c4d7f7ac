"""Features from the kernel's values against a few landmarks."""

import threading
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import Any

import numpy as np
from scipy import linalg
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.random import sample_without_replacement
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from genkern._base import Call, Kernel, checks, results
from genkern._base.definiteness import Definiteness
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import evaluate, learnt_from
from genkern._estimators.base import WithReference, prepared
from genkern._features.landmarks import Indices, pivoted_cholesky
from genkern._input.containers import take_rows
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.config import config_context
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar

CANDIDATES = "the subset drawn from X"
_PROBES = 300


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")  # finding the libraries is slow


def _serial_blas() -> Any:
    """Else the eigenvectors, and so the features, would depend on LAPACK's number of threads."""
    # The limit belongs to the whole process, so only its main thread may move it.
    is_main = threading.current_thread() is threading.main_thread()
    return _blas().limit(limits=1) if is_main else nullcontext()


class Nystroem(WithReference):
    """Features whose inner products approximate a kernel on samples of any type.

    With ``C`` the kernel's values against the landmarks and ``W`` those among them, the products
    are ``C pinv(W) C.T`` (Williams and Seeger 2001). Directions that are lost in rounding, as with
    repeated samples, give columns of zeros. A conditionally positive kernel is centred on the
    landmarks' mean, which changes no distance.

    Parameters
    ----------
    kernel : Kernel
    n_components : int, default=100
        The number of landmarks and of features; at most the number of training samples is used.
    landmarks : {"uniform", "cholesky"}, default="uniform"
        Randomly pivoted Cholesky favours samples that the landmarks so far do not explain, so it
        finds small clusters and skips duplicates.
    n_candidates : int or None, default=20000
        `fit` looks at this many samples, drawn uniformly, and at least `n_components`; None means
        all. It learns what the kernel left open from them, and chooses the landmarks among them.
    indefinite : {"clip", "flip"}, default="clip"
        Negative eigenvalues of ``W`` are dropped with a warning, or are kept by their magnitude.
        Then ``(Z * signs_) @ Z.T`` approximates the kernel.
    random_state : int, RandomState or None

    Attributes
    ----------
    kernel_ : Kernel
        A copy with nothing left open.
    components_ : samples
        The landmarks.
    component_indices_ : ndarray of shape (n_components,)
        Their places in the training set.
    signs_ : ndarray of shape (n_components,)
        The sign of each feature's eigenvalue, or 0 for a column of zeros.
    error_ : float
        The relative Frobenius error of the training Gram matrix, estimated on 300 samples.

    See Also
    --------
    RandomFeatures : Approximate features that need no landmarks.
    AdditiveFeatureMap : Sparse features for an additive kernel.
    HilbertEmbedding : Exact coordinates, from the whole matrix.

    Examples
    --------
    >>> import genkern as gk
    >>> shared = gk.FunctionKernel(lambda a, b: len(set(a) & set(b)), "positive")
    >>> Z = gk.Nystroem(shared, 3, random_state=0).fit_transform(["ab", "bc", "abc"])
    >>> (Z @ Z.T).round(6)
    array([[2., 1., 2.],
           [1., 2., 2.],
           [2., 2., 3.]])
    """

    def __init__(
        self,
        kernel: Kernel,
        n_components: int = 100,
        *,
        landmarks: str = "uniform",
        n_candidates: int | None = 20_000,
        indefinite: str = "clip",
        random_state: Any = None,
    ) -> None:
        self.kernel = kernel
        self.n_components = n_components
        self.landmarks = landmarks
        self.n_candidates = n_candidates
        self.indefinite = indefinite
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> "Nystroem":
        """Choose the landmarks, and estimate the error."""
        self._fit_in_memory(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> FloatArray:
        """The features of the training samples, which are prepared once."""
        samples = self._fit_in_memory(X, y)
        if self._subsampled:
            return self.transform(X)
        return self._features(Call(samples, self._reference))

    def _fit_in_memory(self, X: Any, y: Any) -> Samples:
        samples = self._training_samples(X, require_kernel(self.kernel))

        def take(indices: Indices) -> Samples:
            if len(indices) == len(samples):
                return samples
            return samples.subset(indices, CANDIDATES)

        try:
            self._fit(len(samples), take, y)
        except (ValueError, TypeError) as error:
            if CANDIDATES in str(error):  # fail again on the whole, to name the user's own row
                whole = Call(samples, samples, matched=True)
                clone(self.kernel)._fitted(whole, y)._pairs(whole)
            raise
        return samples

    def transform(self, X: Any) -> FloatArray:
        """An array of shape (n_samples, n_components)."""
        check_is_fitted(self)
        try:
            return self._features(self._call(X, self.kernel_))
        except ValueError as error:
            if not self._subsampled or self.kernel_._traits().rows:
                raise
            hint = "fit read only some samples, so n_candidates=None may also help"
            raise ValueError(f"{error}; {hint}") from error

    def _fit(self, size: int, take: Callable[[Indices], Samples], y: Any) -> None:
        """`take` fetches samples by their sorted indices, from wherever they are."""
        count = min(checks.integer("n_components", self.n_components, low=1), size)
        method = checks.option("landmarks", self.landmarks, ("uniform", "cholesky"))
        flip = checks.option("indefinite", self.indefinite, ("clip", "flip")) == "flip"
        wanted = size if self.n_candidates is None else self.n_candidates
        n_candidates = min(max(checks.integer("n_candidates", wanted, low=1), count), size)
        require_memory(48 * count**2, f"work on {count:,} landmarks", "lower n_components")
        if y is not None and not hasattr(y, "__len__"):
            y = np.asarray(y)
        if y is not None and len(y) != size:
            raise ValueError(f"y has {len(y)} entries for {size} samples; give one for each")
        self._subsampled = n_candidates < size
        random = check_random_state(self.random_state)
        drawn = np.sort(sample_without_replacement(size, n_candidates, random_state=random))
        pool = take(drawn)
        pool.kept = True
        if y is not None and n_candidates < size:
            y = take_rows(y, drawn)
        kernel: Kernel = learnt_from(clone(self.kernel), pool, y)
        pool = prepared(kernel, pool)
        with (
            _serial_blas(),
            progress_bar(count, "landmarks") as advance,
            config_context(progress=False),
        ):
            if method == "cholesky":
                chosen = pivoted_cholesky(kernel, pool, count, random, advance)
            else:
                chosen = random.permutation(n_candidates)[:count]
            self.kernel_ = kernel
            self.component_indices_ = drawn[chosen]
            self.components_ = pool.subset(chosen).copy().data
            self._reference = prepared(kernel, Samples(self.components_))
            self._n_features_out = count
            self._decompose(flip)
            probes = pool.subset(random.permutation(n_candidates)[:_PROBES])
            self.error_ = self._error(probes, size)
            if advance:
                advance(count, count)

    def _matrix(self, x: Samples, y: Samples) -> FloatArray:
        """Without a warning of empty rows, whose places here would mean nothing to the user."""
        call = Call(x, y)
        values, symmetric = self.kernel_._pairs(call), self.kernel_._guarantee().symmetric
        return results.compute(call, values, symmetric=symmetric, allow_infinite=False)

    def _decompose(self, flip: bool) -> None:
        raw = self._matrix(self._reference, self._reference)
        matrix = symmetric_matrix(raw, "the kernel's matrix of the landmarks")
        count, largest = len(matrix), np.abs(matrix).max()
        self._means = None
        if self.kernel_.definiteness is Definiteness.CONDITIONALLY_POSITIVE:
            self._means = matrix.mean(axis=0)
            matrix = matrix - self._means - self._means[:, None] + self._means.mean()
        values, vectors = linalg.eigh(matrix)
        values, vectors = values[::-1], vectors[:, ::-1]
        # The rounding of the entries, then that of the decomposition.
        norm = np.abs(values).max()
        noise = float(np.finfo(raw.dtype).eps) * (norm + 10 * np.sqrt(count) * largest)
        noise += count * float(np.finfo(np.float64).eps) * norm
        if self.kernel_.definiteness is not Definiteness.UNKNOWN:
            noise = max(noise, -values[-1])  # by proof, a negative eigenvalue is rounding
        elif values[-1] < -10 * noise and not flip:
            warnings.warn(
                f"{self.kernel_!r} is indefinite on the landmarks: eigenvalues down to "
                f"{values[-1]:.3g} are dropped, beside a largest of {values[0]:.3g}; see error_, "
                "or keep them with indefinite='flip'",
                stacklevel=4,
            )
        kept = (np.abs(values) if flip else values) > noise
        self.signs_ = np.where(kept, np.sign(values), 0.0)
        if self._means is not None:
            vectors = vectors - vectors.mean(axis=0)  # so that a row's own offset drops out
        scales = kept / np.sqrt(np.where(kept, np.abs(values), 1))
        self._projection = np.ascontiguousarray(vectors * scales)

    def _error(self, probes: Samples, size: int) -> float:
        exact = self._matrix(probes, probes).astype(np.float64)
        against = self._matrix(probes, self._reference)
        if self._means is not None:
            own = against.mean(axis=1, dtype=np.float64)
            exact += self._means.mean() - own - own[:, None]
        features = self._project(against).astype(np.float64)
        missed = exact - (features * self.signs_) @ features.T
        # A small sample has more than its share of diagonal entries.
        weights = np.full(exact.shape, (size - 1) / max(len(exact) - 1, 1))
        np.fill_diagonal(weights, 1)
        scale = max(np.abs(exact).max(), np.abs(missed).max()) or 1
        errors, total = ((weights * (part / scale) ** 2).sum() for part in (missed, exact))
        return float(np.sqrt(errors / total)) if total else float(errors > 0)

    def _features(self, call: Call) -> FloatArray:
        return self._project(evaluate(self.kernel_, call))

    def _project(self, values: FloatArray) -> FloatArray:
        """In place, so that the result is the only large array."""
        if self._means is not None:
            values -= self._means
        with progress_bar(len(values), "rows") as advance:
            native = core.watched(Call.of(values).native(), advance)
            core.project(values, self._projection, values, native)
        return values
