from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

compiler: str
eigen: str
openmp: bool

class Request:
    def __init__(self, threads: int, interruptible: bool, matched: bool, /) -> None: ...

class Pairs:
    shape: tuple[int, int]

def default_threads() -> int: ...
def usable_threads(wanted: int, /) -> int: ...
def fill(
    pairs: Pairs,
    out: NDArray[Any],
    symmetric: bool,
    allow_infinite: bool,
    request: Request,
    progress: Callable[[int, int], None] | None,
    /,
) -> None: ...
def fill_strip(
    pairs: Pairs,
    begin: int,
    end: int,
    out: NDArray[Any],
    symmetric: bool,
    allow_infinite: bool,
    request: Request,
    /,
) -> None: ...
def watched(request: Request, progress: Callable[[int, int], None] | None, /) -> Request: ...
