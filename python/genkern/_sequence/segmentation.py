"""Change points in the composition of one sequence."""

import math
from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import checks
from genkern._input.alphabet import Alphabet, learn_alphabet
from genkern._input.ragged import execution
from genkern._input.samples import Samples
from genkern._runtime.native import core


def jensen_shannon_segmentation(
    sequence: Any,
    n_segments: int | None = None,
    *,
    alphabet: Any = None,
    handle_unknown: str = "error",
    min_length: int = 1,
    min_gain: float | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Cut a sequence where the letter frequencies on the two sides differ most.

    The cut that gains most is made first, and its parts are cut likewise (Grosse et al. 2002).
    The rule for stopping is that of Li (2001).

    Parameters
    ----------
    sequence : str, bytes, Bio.Seq, token list or integer array
    n_segments : int, optional
        Stop at this many segments.
    alphabet : as in `CategoricalHMM`, optional
        An ambiguity code is shared equally among its letters.
    handle_unknown : {"error", "ignore"}, default="error"
    min_length : int, default=1
        Of a segment.
    min_gain : float, optional
        Stop when a segment's length times its best divergence is no more than this. By default the
        Bayesian information criterion, ``n_letters * log(len(sequence)) / 2``, or with
        `n_segments` no limit.

    Returns
    -------
    cuts : ndarray of int
        The first position of each segment but the first, in order.
    divergences : ndarray of float
        At each cut, the length-weighted Jensen-Shannon divergence of the two parts that it made.

    See Also
    --------
    generalized_jensen_shannon : The divergence among many rows at once.
    LowbowCurves : The curves of documents themselves.

    Examples
    --------
    >>> import genkern as gk
    >>> cuts, divergences = gk.jensen_shannon_segmentation("A" * 20 + "CG" * 10)
    >>> cuts, divergences.round(4)
    (array([20]), array([0.6931]))
    """
    checks.integer("min_length", min_length, low=1)
    if (
        isinstance(sequence, list)
        and len(sequence) == 1
        and isinstance(sequence[0], Sized)
        and len(sequence[0]) > 1
    ):
        raise TypeError("sequence is a list that holds one sequence; pass that sequence itself")
    samples = Samples([sequence], "sequence")
    if alphabet is None:
        alphabet = learn_alphabet(samples) if len(sequence) else [0]
    letters = Alphabet.of(alphabet)
    data = letters.read(samples, handle_unknown)
    length = len(data.values)
    max_cuts = length if n_segments is None else checks.integer("n_segments", n_segments, low=1) - 1
    if min_gain is not None:
        min_gain = checks.real("min_gain", min_gain, low=0)
    else:
        min_gain = len(letters.letters) * math.log(max(length, 1)) / 2 if n_segments is None else -1
    cuts = core.segment(data.native, max_cuts, min_length, min_gain, execution())
    return np.array([at for at, _ in cuts], np.int64), np.array([value for _, value in cuts])
