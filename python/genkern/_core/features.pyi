from enum import Enum
from typing import Any, TypeAlias

from numpy.typing import NDArray

from genkern._core.driver import Request
from genkern._core.rows import Matrix, Rows

_Array: TypeAlias = NDArray[Any]

largest_map_order: int

class MapKind(Enum):
    js = 0
    chi2 = 1
    intersection = 2
    hellinger = 3
    linear = 4

class BinFeatures:
    width: int
    stored: int
    def __init__(self, rows: Rows, kind: MapKind, order: int, step: float, /) -> None: ...
    def write_dense(self, out: NDArray[Any], request: Request, /) -> None: ...
    def write_sparse(
        self,
        values: NDArray[Any],
        columns: NDArray[Any],
        offsets: NDArray[Any],
        request: Request,
        /,
    ) -> None: ...

def map_error(kind: MapKind, order: int, step: float, /) -> float: ...
def best_map_step(kind: MapKind, order: int, /) -> float: ...
def project(
    rows: NDArray[Any], matrix: NDArray[Any], out: NDArray[Any], request: Request, /
) -> None: ...
def topic_probabilities(
    counts: Matrix, topics: _Array, weights: _Array, request: Request, /
) -> _Array: ...
def topic_weights(
    counts: Matrix, topics: _Array, steps: int, tolerance: float, request: Request, /
) -> _Array: ...
