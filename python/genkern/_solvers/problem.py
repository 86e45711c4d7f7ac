"""What each solver is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genkern._base import Kernel
from genkern._input.samples import Samples
from genkern._selection.ridge_path import Indices
from genkern._solvers.sources import Source
from genkern._spectral.eigen import Matrix

_FEWEST_PROBES = 3
Loss = Callable[[Matrix], float]


@dataclass(frozen=True)
class Problem:
    """Minimise the weighted squared errors plus `alpha` times the function's squared norm."""

    kernel: Kernel
    source: Source
    targets: Callable[[Indices], Matrix]
    """A row for each of these samples."""
    weights: Matrix
    groups: Indices | None
    alpha: float
    variance: float
    """In the kernel's feature space, which sets the scale of `alpha`."""
    loss_on: Callable[[Indices], Loss] | None
    """If `alpha` may move: the loss of held-out predictions for these samples."""
    tuned: Indices
    """The samples that tuned the kernel."""

    @property
    def everyone(self) -> Indices:
        return np.arange(len(self.weights))

    def spare(self, random: np.random.RandomState) -> tuple[Indices, NDArray[np.bool_]]:
        """Some of the tuning samples, to be predicted by a second fit, and a mask of all that this
        fit leaves out: about a quarter of the samples at most, in whole groups.
        """
        present, room = self.weights > 0, np.count_nonzero(self.weights) // 4
        order = random.permutation(self.tuned)[: len(self.tuned) // 2]
        left_out = np.zeros(len(present), bool)
        if self.groups is None:
            left_out[order[:room]] = True
        else:
            groups = np.array(list(dict.fromkeys(self.groups[order].tolist())))
            sizes = np.bincount(self.groups[present])[groups]
            left_out = np.isin(self.groups, groups[: max(1, np.sum(sizes.cumsum() <= room))])
        probes = self.tuned[left_out[self.tuned]]
        enough = len(probes) >= _FEWEST_PROBES
        return probes if enough else probes[:0], left_out & enough


@dataclass(frozen=True)
class Solution:
    samples: Samples
    dual: Matrix
    """A row for each of those samples."""
    intercept: Matrix
    alpha: float
    probes: Indices
    held_out: Matrix
    """A prediction for each probe that its own target had no part in. There may be none."""
    n_products: int = 0
    residual: float = 0.0


class IndefiniteError(Exception):
    """This solver needs a positive definite system."""
