from enum import Enum
from typing import Any, TypeAlias

from numpy.typing import NDArray

from genkern._core.driver import Request

_Array: TypeAlias = NDArray[Any]

Csr: TypeAlias = tuple[tuple[_Array, _Array, _Array], tuple[int, int]]

class Domain(Enum):
    vector = 0
    measure = 1
    histogram = 2
    logits = 3

class Matrix:
    @staticmethod
    def dense(values: NDArray[Any], /) -> Matrix: ...
    @staticmethod
    def sparse(
        values: NDArray[Any],
        columns: NDArray[Any],
        offsets: NDArray[Any],
        n_columns: int,
        name: str,
        /,
    ) -> Matrix: ...

class Rows:
    masses: list[float]
    empty_rows: list[int]

def keep_rows(
    matrix: Matrix, domain: Domain, smoothing: float, name: str, request: Request, /
) -> Rows: ...
def read_rows(
    matrix: Matrix, domain: Domain, smoothing: float, name: str, request: Request, /
) -> Rows: ...
