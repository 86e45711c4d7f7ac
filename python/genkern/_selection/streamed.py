"""A symmetric matrix for the permutation tests, which is held only if it is small."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from genkern._base import Call, Divergence, Pairwise
from genkern._base.pairwise import evaluate
from genkern._input.matrices import symmetric_matrix
from genkern._input.ragged import execution
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar
from genkern._selection.bandwidths import wide
from genkern._selection.matrices import fitted_on
from genkern._spectral.eigen import Matrix
from genkern._streaming.lazy import LazyMatrix

HELD_SAMPLES = 6000
_BATCH_VALUES = 2**25
_HELD_BATCH_VALUES = 2**21
_PROBES = 128


class Forms(NamedTuple):
    """Of the entries off the diagonal, each less the offset."""

    values: Matrix
    squares: float
    largest: float


class Streamed:
    """Each use is one pass over a triangle. Before it, `offset` is taken from every entry, so that
    a nearly constant matrix keeps its digits."""

    def __init__(
        self,
        pairs: core.Pairs,
        diagonal: Matrix,
        request: Callable[[Any], core.Request],
        *,
        apart: bool,
        held: bool,
    ) -> None:
        self.pairs, self.diagonal, self._request, self._held = pairs, diagonal, request, held
        self.apart = apart
        """Whether the entries are squared distances rather than inner products."""
        self.size = len(diagonal)
        row = np.empty((1, self.size))
        core.fill_strip(pairs, 0, 1, row, False, True, request(None))
        others = row[0, 1:]
        self.offset = float(np.median(others)) if np.isfinite(others).all() else 0.0

    @classmethod
    def of(cls, function: Pairwise, samples: Samples) -> "Streamed":
        """What `function` left open is learnt from the samples."""
        function, size = fitted_on(function, samples), len(samples)
        apart, call = isinstance(function, Divergence), Call(samples, samples)
        symmetric = function._guarantee().symmetric
        if size <= HELD_SAMPLES:
            matrix: Any = evaluate(function, call, pairs=wide(function))
            rounded = matrix.astype(np.float32) if samples.float32 and not symmetric else matrix
            checked = matrix if symmetric else symmetric_matrix(rounded, "the matrix")
            return cls.stored(checked, apart=apart)
        if not symmetric:
            few = samples.subset(np.linspace(0, size - 1, _PROBES).astype(np.intp))
            symmetric_matrix(evaluate(function, Call(few, few)), "the matrix")
        lazy = LazyMatrix(function, call)
        diagonal: Any = evaluate(
            function, Call(samples, samples, matched=True), pairs=wide(function)
        )
        return cls(lazy.pairs, diagonal[:, 0], lazy.native, apart=apart, held=False)

    @classmethod
    def given(cls, values: Any, name: str) -> "Streamed":
        """A user's matrix. A large one, which may be mapped from a file, is never copied."""
        if values.ndim != 2 or not HELD_SAMPLES < values.shape[0] == values.shape[1]:
            matrix = symmetric_matrix(values, name)
            return cls.stored(matrix, apart=_looks_apart(matrix.diagonal(), matrix))

        def tile(top: int, bottom: int, left: int, right: int) -> Matrix:
            block = np.asarray(values[top:bottom, left:right], np.float64)
            mirrored = values[left:right, top:bottom].T
            if not np.allclose(block, mirrored, rtol=1e-4, atol=1e-8 * np.abs(block).max()):
                raise ValueError(
                    f"{name} has NaN, or is not symmetric, near entry ({top}, {left}); fill it, "
                    "or average it with its transpose"
                )
            return block

        diagonal = np.array(values.diagonal(), np.float64)
        apart = _looks_apart(diagonal, values[:_PROBES])
        pairs = core.tiled(len(values), len(values), 512, tile)
        return cls(pairs, diagonal, _watched, apart=apart, held=False)

    @classmethod
    def stored(cls, matrix: Matrix, *, apart: bool) -> "Streamed":
        return cls(core.stored(matrix), matrix.diagonal().copy(), _watched, apart=apart, held=True)

    def batches(self, count: int, each: int = 1) -> list[int]:
        """Sizes that add up to `count`, for items of `each` vectors that should share a pass."""
        most = max(1, (_HELD_BATCH_VALUES if self._held else _BATCH_VALUES) // (each * self.size))
        return [len(part) for part in np.array_split(np.empty((count, 0)), -(-count // most))]

    def forms(self, vectors: Matrix, class_weights: Sequence[float] = ()) -> Forms:
        """For each row v, the sum of ``v[i] v[j]`` times the entry, over all ``i != j``.

        With `class_weights` a row has each sample's class, whose pairs have that class's weight.
        """
        if spare := -self.size % core.form_padding:
            vectors = np.pad(vectors, ((0, 0), (0, spare)))
        with progress_bar(self.size**2) if not self._held else nullcontext() as advance:
            request = self._request(advance)
            found = core.quadratic_forms(
                self.pairs, self.offset, vectors, list(class_weights), request
            )
        return Forms(*found)

    def times(self, vectors: Matrix) -> Matrix:
        """Each row times the whole matrix less the offset."""
        shifted = core.affine(self.pairs, 1, -self.offset)
        return core.gram_product(shifted, vectors, True, False, False, self._request(None))

    def whole(self, copies: int, purpose: str, remedy: str) -> Matrix:
        """The whole matrix less the offset, of which so many copies must fit in memory."""
        require_memory(8 * copies * self.size**2, purpose, remedy)
        matrix = np.empty((self.size, self.size))
        core.fill(self.pairs, matrix, True, False, self._request(None), None)
        matrix -= self.offset
        return matrix


def _watched(advance: Any) -> core.Request:
    return core.watched(execution(), advance)


def _looks_apart(diagonal: Matrix, rows: Any) -> bool:
    # A distance that was found from inner products is 0 only up to rounding.
    rounding = 1e-6 * np.abs(rows).max()
    return bool(np.abs(diagonal).max() <= rounding and rows.min() >= -rounding)
