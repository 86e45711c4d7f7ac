"""Samples that are sets of points, which may be weighted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._input.columns import check_row_order
from genkern._input.containers import Names, shape_of
from genkern._input.ragged import Ragged, read_frames
from genkern._input.samples import Samples
from genkern._input.tables import as_floats

Matrix = NDArray[np.float64]


@dataclass(eq=False)
class PointSet:
    """One sample of weighted points. An unweighted one is just an array with a row for each.

    Parameters
    ----------
    points : array of shape (n_points, d), or (n_points,) on the line
        For `MeanEmbeddingKernel`, a list of any samples that its base takes.
    weights : array of shape (n_points,)
        Nonnegative. A weight of 2 counts like two copies of the point.

    See Also
    --------
    MeanEmbeddingKernel : The mean of a kernel between two sets.
    FitDistributions : Fits a model to each sample.

    Examples
    --------
    >>> import genkern as gk
    >>> mostly_one = gk.PointSet([[1.0], [5.0]], [3, 1])
    >>> gk.MeanEmbeddingKernel(gk.LinearKernel())([mostly_one])
    array([[4.]])
    """

    points: Any
    weights: Any


@dataclass(frozen=True)
class Sets:
    frames: Ragged
    weights: Matrix
    name: str

    def __len__(self) -> int:
        return len(self.frames.offsets) - 1

    @property
    def dimension(self) -> int:
        return int(self.frames.values.shape[1])

    def each(self) -> list[tuple[Matrix, Matrix]]:
        """The points and the weights of each set."""
        parts = self.frames.split(self.frames.values), self.frames.split(self.weights)
        return list(zip(*parts, strict=True))

    def sums(self, values: Any) -> Any:
        """The weighted sum over each set of a value, or a row of them, for each point."""
        size = len(self.weights)
        pooling = sparse.csr_array(
            (self.weights, np.arange(size), self.frames.offsets), (len(self), size), copy=True
        )
        pooling.eliminate_zeros()
        return pooling @ values

    def masses(self, *, required: bool = False) -> Matrix:
        masses: Matrix = self.sums(np.ones(len(self.weights)))
        if required and not masses.all():
            raise ValueError(f"sample {np.argmin(masses)} of {self.name} is empty; drop it")
        return masses

    def shares(self) -> Matrix:
        """Weights that sum to 1 in each set."""
        return self.weights / np.repeat(self.masses(required=True), self.frames.lengths)


def moments(points: Matrix, weights: Matrix, *, full: bool = True) -> tuple[float, Matrix, Matrix]:
    """The mass, the mean, and the scatter matrix or its diagonal. All are 0 for an empty set."""
    mass = float(weights.sum())
    origin = points[weights.argmax()] if mass else np.zeros(points.shape[1])
    shift = weights @ (points - origin) / (mass or 1)
    residuals = (points - origin - shift) * np.sqrt(weights)[:, None]
    return mass, origin + shift, residuals.T @ residuals if full else (residuals**2).sum(axis=0)


def read_sets(samples: Samples, dimension: int | None = None) -> Sets:
    """Each sample is an array with a row for each point, or a `PointSet`."""

    def read() -> Sets:
        items = samples.arrays()
        points = [item.points if isinstance(item, PointSet) else item for item in items]
        frames = read_frames(Samples(points, samples.name), dimension)
        weights = np.ones(len(frames.values))
        for i, (item, own) in enumerate(zip(items, frames.split(weights), strict=True)):
            if isinstance(item, PointSet):
                given = as_floats(item.weights, f"the weights of sample {i} of {samples.name}")
                if (
                    given.shape != own.shape
                    or not ((given >= 0) & (given <= np.float64(1e100))).all()
                ):
                    raise ValueError(
                        f"sample {i} of {samples.name} must have {len(own)} finite, nonnegative "
                        "weights, one for each point"
                    )
                check_row_order(item.weights, "weights", item.points, "points")
                own[:] = given
        return Sets(frames, weights, samples.name)

    return samples.derived(("sets", dimension), read)


def holds_sets(samples: Samples, dimension: int | None = None) -> bool:
    """False if each sample is one observation: a row of a matrix, or a number."""
    if len(samples) == 0:
        return False
    if len(samples.shape) == 2:
        return dimension == 1 and samples.shape[1] != 1
    if not samples.cells():
        return len(samples.shape) > 2
    shapes = {None if isinstance(item, PointSet) else shape_of(item) for item in samples.cells()}
    if len(shapes) > 1 or not isinstance(shape := shapes.pop(), tuple):
        return True
    return len(shape) > 1 or (dimension == 1 and shape not in ((), (1,)))


def read_observations(samples: Samples, dimension: int | None = None) -> Sets:
    """Samples that are sets, or else single observations, as sets."""
    if holds_sets(samples, dimension):
        return read_sets(samples, dimension)
    flat = holds_numbers(samples)
    if flat and dimension not in (None, 1):
        raise ValueError(
            f"{samples.name} has one dimension; write [{samples.name}] for one observation"
        )
    table = as_floats(samples.data, samples.name)[:, None] if flat else samples.table().dense()
    return read_sets(Samples(table[:, None, :], samples.name), dimension)


def holds_numbers(samples: Samples) -> bool:
    flat = len(samples) > 0 and len(samples.shape) == 1
    return flat and not (samples.cells() and shape_of(samples.cells()[0]))


def observed_columns(samples: Samples, dimension: int | None = None) -> Names:
    """The labels of the dimensions, as `read_observations` takes them."""
    if samples.labelled_rows() and not holds_sets(samples, dimension):
        return samples.table().columns
    return samples.columns


def shared_dimension(x: Samples, y: Samples) -> int | None:
    """That of the first point of Y, or else of X."""
    for samples in (y, x):
        if len((sets := read_sets(samples)).weights):
            return sets.dimension
    return None
