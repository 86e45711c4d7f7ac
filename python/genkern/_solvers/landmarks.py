"""A few training samples, and the orthonormal directions that they span."""

import numpy as np
from scipy import linalg

from genkern._base import Call, Kernel
from genkern._features.landmarks import pivoted_cholesky
from genkern._input.samples import Samples
from genkern._runtime.config import config_context
from genkern._runtime.progress import progress_bar
from genkern._selection.ridge_path import center
from genkern._solvers.sources import SUBSET, Source, values_between
from genkern._spectral.eigen import Matrix

# Normal equations square the condition number, so weaker directions would be only rounding.
_WEAKEST = 1e-8


class Landmarks:
    """``(kernel(x, samples) - means) @ projection`` are the features of x, around their centre.

    The columns of `projection` sum to 0, and a negative squared norm counts by its magnitude.
    """

    def __init__(
        self,
        kernel: Kernel,
        source: Source,
        weights: Matrix,
        count: int,
        random: np.random.RandomState,
    ) -> None:
        present = np.flatnonzero(weights)
        drawn = random.choice(present, min(len(present), 4 * count), replace=False)
        pool = Samples(source.take(np.sort(drawn)).data, SUBSET, kept=True)
        count = min(count, len(pool))
        with progress_bar(count, "landmarks") as advance, config_context(progress=False):
            chosen = pivoted_cholesky(kernel, pool, count, random, advance)
            self.kernel = kernel
            self.samples = Samples(pool.subset(np.sort(chosen)).data, "the landmarks", kept=True)
            matrix = values_between(kernel, Call(self.samples, self.samples))
        self.means = center(matrix, np.ones(count), 0)
        values, vectors = linalg.eigh(matrix.T, overwrite_a=True, driver="evd")
        values = np.abs(values)
        kept = values > max(_WEAKEST * values.max(), 1e-13 * count * np.abs(self.means).max())
        vectors = vectors[:, kept]
        self.projection: Matrix = (vectors - vectors.mean(axis=0)) / np.sqrt(values[kept])
        self.rank = int(kept.sum())
