"""Rows that the core derives from other samples."""

from typing import Any

from scipy import sparse

from genkern._input.samples import Samples
from genkern._input.tables import Table


def as_csr(parts: tuple[Any, tuple[int, int]]) -> Any:
    return sparse.csr_array(parts[0], shape=parts[1])


def trusted(matrix: Any, name: str) -> Samples:
    """Samples from a matrix that the core made, and that needs no cleaning."""
    samples = Samples(matrix, name)
    samples.derived("table", lambda: Table(matrix, name))
    return samples
