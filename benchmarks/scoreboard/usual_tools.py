"""What each field uses, as scikit-learn estimators."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from benchmarks.harness import in_threads


def tuned_svm() -> GridSearchCV:
    return GridSearchCV(SVC(), {"C": [1, 10, 100]}, cv=3)


def gradient_histograms(images: Any) -> NDArray[Any]:
    hog = import_module("skimage.feature").hog
    return np.array([hog(image, cells_per_block=(2, 2), channel_axis=-1) for image in images])


def channels_first(series: Any, length: int) -> NDArray[Any]:
    """Padded with zeros to one length, which MiniROCKET needs."""
    return np.array([np.pad(x, ((0, length - len(x)), (0, 0))).T for x in series])


class BagOfPoints(BaseEstimator):  # type: ignore[misc]
    """The square roots of each set's shares in 100 clusters."""

    def fit(self, X: Any, y: Any = None) -> "BagOfPoints":
        self.clusters_ = KMeans(100, random_state=0).fit(np.vstack(X))
        return self

    def transform(self, X: Any) -> NDArray[Any]:
        return np.sqrt([np.bincount(self.clusters_.predict(x), minlength=100) / len(x) for x in X])


class GkmSvm(BaseEstimator):  # type: ignore[misc]
    """Words of 10 bases with 6 informative ones, and an SVM with C = 1 (Ghandi et al. 2014)."""

    def _matrix(self, X: Any) -> Any:
        kernel = import_module("gkmsvm.kernels").DirectGkmKernel(10, 6)
        return import_module("gkmsvm.gram").compute_gram(kernel, *X)

    def _one_hot(self, X: Any) -> NDArray[Any]:
        return np.array([[[base == a for base in x.upper()] for a in "ACGT"] for x in X], float)

    def fit(self, X: Any, y: Any) -> "GkmSvm":
        self.known_ = self._one_hot(X)
        self.svm_ = SVC(kernel="precomputed").fit(self._matrix([self.known_]), y)
        return self

    def decision_function(self, X: Any) -> Any:
        return self.svm_.decision_function(self._matrix([self._one_hot(X), self.known_]))


class BestHit(BaseEstimator):  # type: ignore[misc]
    """The best Smith-Waterman hit among the positive samples, as a search by BLAST ranks them."""

    def fit(self, X: Any, y: Any) -> "BestHit":
        self.positives_ = [x.upper() for x, positive in zip(X, y, strict=True) if positive]
        return self

    def decision_function(self, X: Any) -> Any:
        peer = import_module("parasail")

        def least_log_expectation(x: str) -> float:
            profile = peer.profile_create_16(x.upper(), peer.blosum62)
            # 0.267 is Karlin and Altschul's lambda for BLOSUM62 with these gaps.
            return float(
                min(
                    np.log(len(x) * len(y))
                    - 0.267 * peer.sw_striped_profile_16(profile, y, 12, 1).score
                    for y in self.positives_
                )
            )

        return -np.array(in_threads(least_log_expectation, X))


class TanimotoProcess(BaseEstimator):  # type: ignore[misc]
    """A Gaussian process on unfolded Morgan counts of radius 2, at the noise of most evidence."""

    def _counts(self, X: Any) -> list[dict[int, int]]:
        morgan = import_module("rdkit.Chem.rdFingerprintGenerator").GetMorganGenerator(radius=2)
        return [morgan.GetSparseCountFingerprint(x).GetNonzeroElements() for x in X]

    def _against_known(self, X: Any) -> Any:
        counts = self._counts(X)
        rows = self.columns_.transform(counts)
        known_sums, sums = self.known_.sum(axis=1), np.array([sum(c.values()) for c in counts])
        shared = (
            rows.sum(axis=1)[:, None] + known_sums - cdist(rows, self.known_, "cityblock")
        ) / 2
        return shared / (sums[:, None] + known_sums - shared)

    def fit(self, X: Any, y: Any) -> "TanimotoProcess":
        self.columns_ = DictVectorizer(sparse=False)
        self.known_, self.mean_ = self.columns_.fit_transform(self._counts(X)), np.mean(y)
        values, vectors = linalg.eigh(self._against_known(X))
        parts = vectors.T @ (y - self.mean_)

        def surprise(log_noise: float) -> float:
            """Minus twice the log evidence, at the best amplitude."""
            variances = values + np.exp(log_noise)
            return float(len(y) * np.log(np.mean(parts**2 / variances)) + np.log(variances).sum())

        noise = np.exp(optimize.minimize_scalar(surprise, bounds=(-12, 3)).x)
        self.weights_ = vectors @ (parts / (values + noise))
        return self

    def predict(self, X: Any) -> Any:
        return self.mean_ + self._against_known(X) @ self.weights_
