from collections.abc import Sequence
from enum import Enum
from typing import Any, TypeAlias

from numpy.typing import NDArray

from genkern._core.algebra import Guarantee
from genkern._core.driver import Pairs, Request
from genkern._core.rows import Rows

_Array: TypeAlias = NDArray[Any]

def transport(
    x: Rows,
    y: Rows,
    request: Request,
    positions: Sequence[float],
    parents: Sequence[int],
    lengths: Sequence[float],
    /,
) -> Pairs: ...
def check_masses(x: Rows, y: Rows, /) -> None: ...
def check_tree(parents: Sequence[int], lengths: Sequence[float], /) -> None: ...
def table_guarantee(cost: _Array, t: float, whole: bool, /) -> Guarantee: ...
def log_table_sum(
    x: Rows,
    y: Rows,
    request: Request,
    cost: _Array,
    t: float,
    permanent: bool,
    normalize: bool,
    max_steps: float,
    /,
) -> Pairs: ...
def log_north_west(
    x: Rows,
    y: Rows,
    request: Request,
    cost: _Array,
    t: float,
    orders: list[list[int]],
    normalize: bool,
    /,
) -> Pairs: ...

class UniFracKind(Enum):
    weighted = 0
    unweighted = 1
    normalized = 2
    generalized = 3

class Phylogeny: ...

def phylogeny(parents: NDArray[Any], lengths: NDArray[Any], columns: int, /) -> Phylogeny: ...
def unifrac(
    x: Rows, y: Rows, request: Request, tree: Phylogeny, kind: UniFracKind, alpha: float, /
) -> Pairs: ...
def unifrac_guarantee(kind: UniFracKind, alpha: float, /) -> Guarantee: ...
