"""A kernel or a divergence that remembers its base quantities."""

import os
from dataclasses import replace
from numbers import Integral
from typing import Any

import joblib

from genkern._base import Call, Divergence, Guarantee, Kernel, checks
from genkern._base.stores import DiskStore, MemoryStore, Store
from genkern.algebra._wrappers import KernelWrapper, Wrapper


class _Cached(Wrapper):
    def __init__(self, kernel: Kernel | Divergence, memory: Any = 2**30) -> None:
        self.kernel = kernel
        self.memory = memory
        # Made here, so that clones taken before the first call share it.
        self._in_memory = MemoryStore(0)

    def clear(self) -> None:
        """Empty the cache, for every kernel that shares it.

        On disk, only what is in the subfolder ``genkern-cache`` is deleted. A cache in memory is
        emptied in this process alone.
        """
        self._in_memory.clear()  # which may date from before `memory` became a directory
        self._store().clear()

    def _store(self) -> Store:
        memory = self.memory
        if isinstance(memory, str | os.PathLike | joblib.Memory):
            return DiskStore(memory)
        if isinstance(memory, float) and memory.is_integer():
            memory = int(memory)
        checks.instance("memory", memory, Integral, "bytes, a directory or a joblib.Memory")
        self._in_memory.limit = checks.integer("memory", memory, low=0)
        return self._in_memory

    def _guarantee(self) -> Guarantee:
        self._store()
        return super()._guarantee()

    def _inner(self, call: Call) -> Call:
        return replace(call, store=self._store())


class CachedDivergence(_Cached, Divergence):
    """``Cached`` of a divergence, which is the parameter `kernel`.

    Parameters
    ----------
    kernel : Divergence
        The divergence whose matrices are remembered.
    memory : int, path or joblib.Memory, default=2**30
        The most bytes to keep in memory, or a place on disk.

    See Also
    --------
    genkern.Cached : Remembers a function's base matrices.

    Examples
    --------
    >>> import genkern as gk
    >>> psi = gk.divergence.SquaredEuclidean()
    >>> gk.Cached(psi)([[1]], [[1], [3]])
    array([[0., 4.]])
    """


class Cached(_Cached, KernelWrapper):
    """`kernel`, with the matrices of its base divergences and inner products remembered.

    A new bandwidth, or a new estimator on the same samples, then costs only the scalar map. Keys
    are the content of the samples, their dtype, the parameters of the base quantity and the
    library's version. Clones share the cache, and every call returns a new array. Values that
    come from your own code are stored only if it has a key: see `FunctionKernel`.

    Parameters
    ----------
    kernel : Kernel or Divergence
        With a divergence the result is a divergence too, of the type `algebra.CachedDivergence`.
    memory : int, path or joblib.Memory, default=2**30
        A number is a limit in bytes on a cache in memory, in each process. A directory is shared
        between processes and runs. Only its subfolder ``genkern-cache`` is written to, and that
        grows until you call `clear`.

    See Also
    --------
    ReferenceSet : Keeps samples prepared for many queries.
    save_gram : Writes the matrix to a file.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.Cached(gk.ChiSquaredKernel())
    >>> X = [[1, 0], [1, 1]]
    >>> first = k(X)
    >>> k.set_params(kernel__t=3.0)(X).round(3)  # the divergences are not computed again
    array([[1.   , 0.135],
           [0.135, 1.   ]])
    """

    _twin = CachedDivergence
