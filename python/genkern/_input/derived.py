"""Rows that the core derives from other samples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._input.samples import Samples
from genkern._input.tables import Table


def as_csr(parts: tuple[Any, tuple[int, int]]) -> Any:
    return sparse.csr_array(parts[0], shape=parts[1])


def in_columns(matrix: Any, wanted: NDArray[np.int64]) -> Any:
    """Those columns, in rising order, of a matrix that is too wide for SciPy to index."""
    places = np.minimum(np.searchsorted(wanted, matrix.indices), len(wanted) - 1)
    kept = wanted[places] == matrix.indices
    offsets = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr]
    parts = matrix.data[kept], places[kept], offsets
    return sparse.csr_array(parts, shape=(matrix.shape[0], len(wanted)))


def trusted(matrix: Any, name: str) -> Samples:
    """Samples from a matrix that the core made, and that needs no cleaning."""
    samples = Samples(matrix, name)
    samples.derived("table", lambda: Table(matrix, name))
    return samples
