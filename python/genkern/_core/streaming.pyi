from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._core.driver import Pairs, Request

_Found = tuple[NDArray[np.floating[Any]], NDArray[np.int64]]

def tiled(
    rows: int, cols: int, side: int, tile: Callable[[int, int, int, int], NDArray[Any]], /
) -> Pairs: ...
def nearest(
    pairs: Pairs,
    float32: bool,
    symmetric: bool,
    allow_infinite: bool,
    skip_self: bool,
    count: int,
    column_count: int,
    request: Request,
    /,
) -> tuple[_Found, _Found]: ...
def gram_product(
    pairs: Pairs,
    vectors: NDArray[Any],
    symmetric: bool,
    allow_infinite: bool,
    transposed: bool,
    request: Request,
    /,
) -> NDArray[np.float64]: ...
def fill_condensed(
    pairs: Pairs, out: NDArray[Any], allow_infinite: bool, request: Request, /
) -> None: ...

form_padding: int

def quadratic_forms(
    pairs: Pairs,
    offset: float,
    vectors: NDArray[Any],
    class_weights: list[float],
    request: Request,
    /,
) -> tuple[NDArray[np.float64], float, float]: ...
def permuted_products(
    a: NDArray[Any], b: NDArray[Any], orders: NDArray[Any], request: Request, /
) -> list[float]: ...
