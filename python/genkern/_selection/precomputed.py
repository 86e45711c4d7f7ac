"""A user's matrix as a kernel or a divergence between the numbers of its rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from genkern._base import Call, Divergence, Guarantee, Kernel, Pairwise, Values
from genkern._base.definiteness import Definiteness, guarantee
from genkern._input.columns import square
from genkern._input.containers import Kind, index_of, kind_of, normalized, positions_of
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._runtime.callers import warn
from genkern._runtime.native import core
from genkern._spectral.eigen import Matrix


def is_matrix(entry: Any) -> bool:
    kinds = Kind.ARRAY, Kind.SPARSE, Kind.FRAME, Kind.TENSOR
    return not isinstance(entry, type) and kind_of(normalized(entry)) in kinds


def order_of(X: Any, y: Any, matrices: Iterable[Any]) -> Any:
    """The labels of the samples: those of `X`, or those of the first matrix in the order of `y`."""
    if (own := Samples(X).index) is not None:
        return own
    indexes = (Samples(matrix).index for matrix in matrices)
    first, theirs = next((index for index in indexes if index is not None), None), index_of(y)
    shared = (
        first is not None and theirs is not None and positions_of(theirs.tolist(), first.tolist())
    )
    return theirs if shared else first


class Precomputed(Pairwise):
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix

    @staticmethod
    def of(entry: Any, name: str, samples: Samples, wanted: Any) -> "Precomputed":
        """A labelled matrix is put in the order of the labels `wanted`, unless those are None."""
        entry = square(normalized(entry))
        matrix, own = symmetric_matrix(entry, name), Samples(entry).index
        if len(matrix) != len(samples):
            raise ValueError(
                f"{name} is {len(matrix)} x {len(matrix)}, but there are {len(samples)} samples"
            )
        if own is not None and wanted is not None and not own.equals(wanted):
            order = positions_of(wanted.tolist(), own.tolist())
            if order is None:
                raise ValueError(
                    f"the index of {name} has other labels than that of the samples; "
                    "pass its to_numpy() to match them by position"
                )
            matrix = matrix[np.ix_(order, order)]
        largest = np.abs(matrix).max()
        # A distance that was found from inner products is 0 only up to rounding.
        apart = (
            np.abs(matrix.diagonal()).max() <= 1e-6 * largest and matrix.min() >= -1e-6 * largest
        )
        return (_Distances if apart else _Similarities)(matrix)

    def __sklearn_clone__(self) -> "Precomputed":
        return self._replace()  # the matrix is never written to

    def _guarantee(self) -> Guarantee:
        return guarantee(Definiteness.UNKNOWN, symmetric=True)

    def _pairs(self, call: Call) -> Values:
        x, y = call.x.data[:, 0], call.y.data[:, 0]
        block = self.matrix[x, y][:, None] if call.matched else self.matrix[np.ix_(x, y)]
        return Values(core.stored(block), float32=False)


class _Similarities(Precomputed, Kernel):
    pass


class _Distances(Precomputed, Divergence):
    pass


def warn_of_distances(entry: Any, name: str) -> None:
    """scikit-bio squares these itself, so its users will not have."""
    if type(entry).__name__ == "DistanceMatrix":
        warn(
            f"{name} is a DistanceMatrix, and is taken as squared distances; pass "
            f"{name}.to_data_frame() ** 2 to get scikit-bio's result, or {name}.to_data_frame() if "
            "it is squared already"
        )
