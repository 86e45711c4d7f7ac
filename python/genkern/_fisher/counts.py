"""Fisher vectors of counts, as a sparse part minus a multiple of one dense vector."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from genkern._fisher.features import FisherMap
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern.models._base import Matrix, require_fitted
from genkern.models._multinomial import OverCategories


def has_sparse_form(features: FisherMap) -> bool:
    closed = isinstance(features.information, str) and features.ridge == 0
    return closed and isinstance(features.model, OverCategories) and features.form == "score"


def sparse_parts(features: FisherMap, samples: Samples) -> tuple[Any, Matrix, Matrix]:
    """Z, n and v, for which the whitened scores are ``Z - outer(n, v)``.

    A category of probability zero carries no information, and its counts are left out.
    """
    p = require_fitted(features.model).p_
    variances = {"identity": np.ones(len(p)), "diagonal": p * (1 - p), "full": p}[
        features.information
    ]
    scales = (variances > 0) / np.sqrt(np.where(variances > 0, variances, 1))
    counts = features.model._fitted_counts(samples)
    if features.per_length:
        counts.data /= np.repeat(features.lengths(samples), np.diff(counts.indptr))
    if features.normalize:  # first to size 1, where squares neither underflow nor overflow
        counts = normalize(counts, "max") if counts.shape[0] else counts
    totals = (
        counts @ (p > 0).astype(float) if features.information == "full" else counts.sum(axis=1)
    )
    counts.data *= scales[counts.indices]
    return counts, totals, p * scales


def count_vectors(features: FisherMap, samples: Samples, *, center: bool = True) -> Any:
    """Dense Fisher vectors or, uncentred, their sparse part. Neither needs the full information."""
    rows, totals, dense = sparse_parts(features, samples)
    if center:
        require_memory(
            32 * rows.shape[0] * rows.shape[1],
            "dense Fisher vectors",
            "use FisherVectors with center=False",
        )
        expected = np.outer(totals, dense)
        scores = rows.toarray() - expected
        scores[np.abs(scores) < 1e-14 * expected] = 0  # rounding, which must not be normalised
        return features.finished(scores)
    rows.data **= features.power
    return normalize(rows) if features.normalize and rows.shape[0] else rows


def signed_features(features: FisherMap, samples: Samples) -> tuple[Any, Any]:
    """Sparse A and B, for which ``A(x) @ B(y)`` is the inner product of the Fisher vectors.

    Two more columns take out the sparse part's component along v, and put the true one in.
    """
    rows, totals, dense = sparse_parts(features, samples)
    norm = np.linalg.norm(dense)
    along = rows @ dense / (norm or 1)
    true = along - totals * norm
    scales = np.ones(len(totals))
    if features.normalize:
        whole = rows.multiply(rows).sum(axis=1)
        squares = whole - along**2 + true**2
        real = squares > 1e-13 * whole  # below that it is the rounding of a zero vector
        scales = real / np.sqrt(np.where(real, squares, 1))
    rows.data *= np.repeat(scales, np.diff(rows.indptr))
    extras = (np.column_stack([sign * along, true]) * scales[:, None] for sign in (1, -1))
    first, second = (
        sparse.hstack([rows, sparse.csr_array(extra)], format="csr") for extra in extras
    )
    return first, second
