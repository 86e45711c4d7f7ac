from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from genkern._core.driver import Request
from genkern._core.sequence import Hmm, Sequences

_Array: TypeAlias = NDArray[Any]
_Matrix: TypeAlias = NDArray[np.float64]

def hmm_fisher_scores(model: Hmm, x: Sequences, request: Request, /) -> _Matrix: ...
def mixture_scores(
    weights: _Array,
    means: _Array,
    variances: _Array,
    full: bool,
    sets: Sequences,
    counts: list[float],
    scores: bool,
    request: Request,
    /,
) -> _Matrix: ...
