from typing import Any, TypeAlias

from numpy.typing import NDArray

from genkern._core.algebra import Guarantee
from genkern._core.driver import Pairs, Request

_Array: TypeAlias = NDArray[Any]

_Factor: TypeAlias = tuple[list[list[float]], list[list[float]], float]
_Labels: TypeAlias = tuple[list[_Factor], list[Any]]

class Graphs:
    def __init__(
        self,
        nodes: _Array,
        node_offsets: list[int],
        edges: _Array,
        weights: _Array,
        edge_offsets: list[int],
        directed: list[bool],
        /,
    ) -> None: ...

class GraphKernel:
    def __init__(
        self,
        stop_probability: float,
        nodes: _Labels,
        edges: _Labels,
        morgan_steps: int,
        normalize: bool,
        tol: float,
        max_iter: int,
        keep_size: bool,
        /,
    ) -> None: ...
    def guarantee(self) -> Guarantee: ...
    def pairs(self, x: Graphs, y: Graphs, request: Request, /) -> Pairs: ...

def subtree_counts(x: Graphs, n_iter: int, request: Request, /) -> tuple[Any, tuple[int, int]]: ...
def subtree_labels(x: Graphs, n_iter: int, request: Request, /) -> _Array: ...
