"""Training samples that are read a part at a time, here or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

import numpy as np

from genkern._base import Call, Kernel, results
from genkern._input.samples import Samples
from genkern._runtime.config import config_context
from genkern._runtime.native import core
from genkern._selection.bandwidths import wide
from genkern._selection.ridge_path import Indices
from genkern._spectral.eigen import Matrix
from genkern._streaming.lazy import LazyMatrix

_T = TypeVar("_T")
_STRIP_VALUES = 2**22
_PART = 4096
SUBSET = "the subset drawn from X"


def values_between(kernel: Kernel, call: Call) -> Matrix:
    """Without a warning of empty rows, whose places in a subset would mean nothing."""
    symmetric = kernel._guarantee().symmetric
    matrix = results.compute(call, wide(kernel)(call), symmetric=symmetric, allow_infinite=False)
    return np.asarray(matrix, np.float64)


def strips(kernel: Kernel, x: Samples, y: Samples) -> Iterator[tuple[slice, Matrix]]:
    """The matrix, some rows at a time. Only those rows of `x` are prepared at once."""
    size, height = len(x), max(16, _STRIP_VALUES // len(y))
    for begin in range(0, size, height):
        end = min(begin + height, size)
        part = x if height >= size else x.subset(np.arange(begin, end), f"{x.name}[{begin}:{end}]")
        with config_context(progress=False):
            block = values_between(kernel, Call(part, y, streamed=True))
        yield slice(begin, end), block


def times(matrix: LazyMatrix, vectors: Matrix, advance: Any = None) -> Matrix:
    native = matrix.native(advance)
    return core.gram_product(matrix.pairs, vectors.T, matrix.symmetric, False, False, native).T


class Source:
    """Samples in this process."""

    def __init__(self, samples: Samples) -> None:
        self._samples = samples
        self.size = len(samples)

    def take(self, indices: Indices) -> Samples:
        """The samples at sorted indices."""
        if len(indices) == self.size:
            return self._samples
        return self._samples.subset(indices, SUBSET)

    def map(
        self, function: Callable[..., _T], shared: Any, columns: Callable[[Indices], Any]
    ) -> Iterable[tuple[Indices, _T]]:
        """``function(shared, part, columns(indices))`` for consecutive parts, with the indices."""
        for begin in range(0, self.size, _PART):
            indices = np.arange(begin, min(begin + _PART, self.size))
            name = f"X[{begin}:{indices[-1] + 1}]" if self.size > len(indices) else "X"
            yield indices, function(shared, self._samples.subset(indices, name), columns(indices))

    def multiplier(self, kernel: Kernel) -> Callable[[Matrix], Matrix]:
        """Multiplies vectors by the Gram matrix."""
        return partial(times, LazyMatrix(kernel, Call(self._samples, self._samples)))
