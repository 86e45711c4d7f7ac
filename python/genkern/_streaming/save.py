"""A matrix written to a .npy file a block at a time, so that a stopped run can resume."""

import math
import os
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from genkern._base import Call, Divergence, Kernel
from genkern._input.identity import digest
from genkern._input.tables import FloatArray
from genkern._runtime import config
from genkern._streaming.lazy import LazyMatrix
from genkern._streaming.partial_file import UNIDENTIFIED, PartialFile, sole_writer

_SECONDS_WORTH_KEEPING = 60
_NO_RESUMING = (
    "this work cannot be resumed, and starts anew after each interruption, since the function or "
    "the samples hold code or objects that cannot be identified in another run. Pass key='v1' to "
    "FunctionKernel or FunctionDivergence, set cache_key = 'v1' on any other function or class of "
    "your own, and give samples that can be pickled"
)


def save_gram(
    path: str | os.PathLike[str],
    function: Kernel | Divergence,
    X: Any,
    Y: Any = None,
    *,
    memory: int = 2**28,
) -> FloatArray:
    """Write ``function(X, Y)`` to a ``.npy`` file, and return it as a read-only memory map.

    The work goes to ``<path>.partial``, which replaces `path` only when it is whole. After an
    interrupt, a kill or a crash, the same call resumes from the last finished block, and computes
    again the rows that fail their checksums. Work that runs your own code is resumed only if that
    code has a key: see `FunctionKernel`.

    Parameters
    ----------
    path : str or path
    function : Kernel or Divergence
    X, Y : samples
        `Y` defaults to `X`, and then one triangle of a symmetric function is computed.
    memory : int, default=2**28
        The most bytes that are written between two checkpoints.

    Returns
    -------
    np.memmap of shape (len(X), len(Y))

    Raises
    ------
    ValueError
        If another run is writing `path`, or the partial file holds other work.

    See Also
    --------
    gram_blocks : The matrix, a block of rows at a time.
    condensed : One triangle of a symmetric matrix.

    Examples
    --------
    >>> import tempfile
    >>> import genkern as gk
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     gk.save_gram(f"{folder}/gram.npy", gk.LinearKernel(), [[1], [2]]).tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, got {path!r:.60}; it is the first argument")
    target = Path(path).resolve()  # so that a link is written through, not replaced
    if target.is_dir():
        raise ValueError(f"path {str(target)!r} is a directory; name a file in it")
    matrix = LazyMatrix(function, Call.of(X, Y))
    height = matrix.strip_height(memory)
    if matrix.symmetric:
        height = max(1, height // 2)  # each block is also written as its mirror image
    partial = target.with_name(target.name + ".partial")
    call = matrix.call
    job = digest((config.__version__, function, call.x, None if call.x is call.y else call.y))
    with sole_writer(partial) as file:
        work = PartialFile(file, partial, matrix, bytes.fromhex(job) if job else UNIDENTIFIED)
        warn_at = time.monotonic() + (0 if work.begin() else _SECONDS_WORTH_KEEPING)
        for strip in matrix.strips(height, triangle=matrix.symmetric) if matrix.size else ():
            if job is None and time.monotonic() >= warn_at:
                warnings.warn(_NO_RESUMING, stacklevel=2)
                warn_at = math.inf
            work.complete(*strip)
        work.finish()
        if sys.platform == "win32":
            file.close()  # which cannot rename an open file
        partial.replace(target)
        result: FloatArray = np.load(target, mmap_mode="r")
    return result
