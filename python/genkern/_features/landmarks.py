"""Randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber 2022).

Each landmark is drawn in proportion to what those before it leave unexplained. Pivots are proposed
a batch at a time and thinned by rejection (Epperly, Tropp and Webber 2024), which gives the same
distribution with matrix products in place of a pass over the factor for each pivot.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from genkern._base import Call, Kernel, results
from genkern._base.definiteness import Definiteness
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._streaming.lazy import Advance

Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
_BATCH = 64


class _Gram:
    """Entries of the matrix. A conditionally positive kernel is centred on one sample."""

    def __init__(self, kernel: Kernel, samples: Samples, random: np.random.RandomState) -> None:
        self.kernel, self.samples = kernel, samples
        diagonal = self._values(Call(samples, samples, matched=True))[:, 0]
        self.noise = 100 * float(np.finfo(diagonal.dtype).eps)
        self.origin: list[int] = []
        self.shift = np.zeros(len(diagonal))
        if kernel.definiteness is Definiteness.CONDITIONALLY_POSITIVE:
            self.origin = [int(random.randint(len(diagonal)))]
            self.shift = self.rows(np.array(self.origin))[0] - diagonal[self.origin[0]] / 2
        self.diagonal = diagonal - 2 * self.shift

    def _values(self, call: Call) -> NDArray[Any]:
        symmetric = self.kernel._guarantee().symmetric
        values = self.kernel._pairs(call)
        return results.compute(call, values, symmetric=symmetric, allow_infinite=False)

    def rows(self, chosen: Indices) -> Doubles:
        values = self._values(Call(self.samples.subset(chosen), self.samples, streamed=True))
        return np.asarray(values - self.shift[chosen, None] - self.shift)

    def among(self, chosen: Indices) -> Doubles:
        few = self.samples.subset(chosen)
        values = self._values(Call(few, few, streamed=True))
        return np.asarray(values - self.shift[chosen, None] - self.shift[chosen])


def pivoted_cholesky(
    kernel: Kernel, samples: Samples, count: int, random: np.random.RandomState, advance: Advance
) -> Indices:
    """`count` distinct indices. Once nothing is left to explain, the rest are uniform."""
    size = len(samples)
    require_memory(8 * size * (count + 4 * _BATCH), "choosing landmarks", "lower n_candidates")
    gram = _Gram(kernel, samples, random)
    floor = gram.noise * np.abs(gram.diagonal)
    residual = gram.diagonal.copy()
    factor = np.empty((count, size))
    chosen, rank = list(gram.origin), 0
    while len(chosen) < count:
        residual[chosen] = 0
        residual[~(residual > floor)] = 0
        if not residual.any():
            break
        weights = residual / residual.max()
        proposed = random.choice(size, min(_BATCH, count), p=weights / weights.sum())
        known = factor[:rank, proposed]
        block = gram.among(proposed) - known.T @ known
        needed = np.maximum(
            random.uniform(size=len(proposed)) * residual[proposed], floor[proposed]
        )
        accepted, lower = _thin(block, proposed, needed, count - len(chosen))
        # The first proposal fails only if rounding made its residual look larger than it is.
        residual[proposed[0]] = 0
        if len(pivots := proposed[accepted]):
            rows = gram.rows(pivots) - factor[:rank, pivots].T @ factor[:rank]
            rows = linalg.solve_triangular(lower, rows, lower=True)
            factor[rank : rank + len(rows)] = rows
            residual -= np.einsum("ij,ij->j", rows, rows)
            chosen += pivots.tolist()
            rank += len(rows)
        if advance:
            advance(len(chosen), count)
    others = random.permutation(np.setdiff1d(np.arange(size), chosen))
    return np.array([*chosen, *others[: count - len(chosen)]], np.intp)


def _thin(
    block: Doubles, proposed: Indices, needed: Doubles, most: int
) -> tuple[list[int], Doubles]:
    """The proposals whose residual is still above `needed` in turn, and their Cholesky factor."""
    accepted: list[int] = []
    lower = np.zeros_like(block)
    for k in range(len(block)):
        if (
            len(accepted) < most
            and block[k, k] > needed[k]
            and proposed[k] not in proposed[accepted]
        ):
            column = lower[k:, k] = block[k:, k] / np.sqrt(block[k, k])
            block[k:, k:] -= np.outer(column, column)
            accepted.append(k)
    return accepted, lower[np.ix_(accepted, accepted)]
