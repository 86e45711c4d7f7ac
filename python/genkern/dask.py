"""Gram matrices, neighbours and features over partitioned samples, as lazy Dask arrays.

Samples may be a Dask array, bag or DataFrame, a list of delayed partitions, or any samples in
memory, which are cut into partitions of at most `partition_size`. Partitions of unknown size are
computed once to count them. Each task uses `n_threads` threads, as Dask runs a task on each core.
"""

# Dask annotates only part of its interface.
# mypy: allow-untyped-calls

import copy
import operator
import warnings
from importlib.util import find_spec
from typing import Any
from uuid import uuid4

from genkern._base.rows import EmptyRowWarning, checked_rows

if find_spec("dask") is None:
    raise ImportError("genkern.dask needs Dask; run pip install 'dask[array]' distributed")

import numpy as np
from dask.array import Array
from dask.base import compute
from dask.delayed import delayed
from dask.highlevelgraph import HighLevelGraph
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, Divergence, Kernel, Pairwise, Traits, checks
from genkern._base.divergence import require_divergence
from genkern._base.kernel import require_kernel
from genkern._features.landmarks import Indices
from genkern._features.nystroem import CANDIDATES, Nystroem
from genkern._input.samples import Samples
from genkern._runtime.config import config_context
from genkern._runtime.native import core
from genkern._streaming import tasks
from genkern._streaming.lazy import require_function
from genkern._streaming.neighbors import check_count, warn_if_infinite
from genkern._streaming.partitions import Partitions, partitioned

__all__ = ["fit", "gram", "nearest_neighbors", "transform"]

_MERGED_AT_ONCE = 16


class _Graph:
    """Tasks that refer to the function and to each partition by key, so that each is sent once."""

    def __init__(self, subject: Any, n_threads: int, dtype: Any, *sides: Partitions) -> None:
        n_threads = checks.integer("n_threads", n_threads, low=1, high=1024)
        self.token = uuid4().hex
        work = delayed(
            tasks.Work(subject, n_threads, dtype), name=f"function-{self.token}", traverse=False
        )
        self.work = work.key
        self.inputs = [work, *(part for side in sides for part in side.parts)]
        self.tasks: dict[Any, Any] = {}

    def key(self, label: str, *place: int) -> tuple[Any, ...]:
        return f"{label}-{self.token}", *place

    def add(self, label: str, place: tuple[int, ...], *task: Any) -> tuple[Any, ...]:
        self.tasks[key := self.key(label, *place)] = task
        return key

    def array(self, label: str, chunks: Any, dtype: Any) -> Array:
        (name,) = self.key(label)
        graph = HighLevelGraph.from_collections(name, self.tasks, dependencies=self.inputs)
        return Array(graph, name, chunks, meta=np.empty((0, 0), dtype))


def _start(
    function: Pairwise, X: Any, Y: Any, partition_size: int, n_threads: int
) -> tuple[_Graph, Partitions, Partitions, Any]:
    function._guarantee()
    x = partitioned(X, "X", partition_size)
    y = x if Y is None or Y is X else partitioned(Y, "Y", partition_size)
    dtype = function._pairs(Call(Samples(x.example, "X"), Samples(y.example, "Y"))).dtype
    return _Graph(clone(function), n_threads, dtype, *([x] if x is y else [x, y])), x, y, dtype


def gram(
    function: Kernel | Divergence,
    X: Any,
    Y: Any = None,
    *,
    partition_size: int = 2500,
    n_threads: int = 1,
) -> Array:
    """``function(X, Y)`` as a lazy array, with a chunk for each pair of partitions.

    Of a symmetric matrix one triangle is computed, and the other chunks are its transposes.

    Parameters
    ----------
    function : Kernel or Divergence
        With nothing left to learn.
    X : Dask collection or samples
        An array, a bag, a DataFrame, a list of delayed partitions, or samples in memory.
    Y : Dask collection or samples, optional
        By default `X`.
    partition_size : int, default=2500
        The samples in each partition, for those that are in memory.
    n_threads : int, default=1
        The threads of each task.

    Returns
    -------
    K : Dask array of shape (len(X), len(Y))
        Not yet computed.

    See Also
    --------
    genkern.gram_blocks : The matrix, a block of rows at a time.

    Examples
    --------
    >>> import genkern as gk
    >>> import dask.array as da
    >>> import genkern.dask
    >>> X = da.from_array([[3, 1], [2, 1], [0, 4], [1, 4]], chunks=(2, -1))
    >>> genkern.dask.gram(gk.ChiSquaredKernel(), X)[0].compute().round(3)
    array([1.   , 0.983, 0.301, 0.545])
    """
    graph, x, y, dtype = _start(require_function(function), X, Y, partition_size, n_threads)
    symmetric = x is y and function._guarantee().symmetric
    for i, left in enumerate(x.parts):
        for j, right in enumerate(y.parts):
            if symmetric and j < i:
                graph.add("gram", (i, j), np.transpose, graph.key("gram", j, i))
            else:
                other = None if left is right else right.key
                graph.add("gram", (i, j), tasks.block, graph.work, left.key, other)
    return graph.array("gram", (x.sizes, y.sizes), dtype)


def nearest_neighbors(
    divergence: Divergence,
    X: Any,
    Y: Any = None,
    n_neighbors: int = 5,
    *,
    partition_size: int = 2500,
    n_threads: int = 1,
) -> tuple[Array, Array]:
    """The values and indices of `genkern.nearest_neighbors`, as two lazy arrays.

    Compute them together, with ``dask.compute(values, indices)``, so that they share the search.

    Parameters
    ----------
    divergence : Divergence
        With nothing left to learn.
    X : Dask collection or samples
        An array, a bag, a DataFrame, a list of delayed partitions, or samples in memory.
    Y : Dask collection or samples, optional
        By default `X`.
    n_neighbors : int, default=5
        How many to find for each sample.
    partition_size : int, default=2500
        The samples in each partition, for those that are in memory.
    n_threads : int, default=1
        The threads of each task.

    Returns
    -------
    values, indices : Dask arrays of shape (len(X), n_neighbors)
        Nearest first.

    See Also
    --------
    genkern.nearest_neighbors : The nearest samples, without storing the matrix.

    Examples
    --------
    >>> import genkern as gk
    >>> import dask.array as da
    >>> import genkern.dask
    >>> X = da.from_array([[3, 1], [2, 1], [0, 4], [1, 4]], chunks=(2, -1))
    >>> chi_squared = gk.divergence.ChiSquared()
    >>> values, indices = genkern.dask.nearest_neighbors(chi_squared, X, n_neighbors=1)
    >>> indices.compute().ravel()
    array([1, 0, 3, 2])
    """
    graph, x, y, dtype = _start(require_divergence(divergence), X, Y, partition_size, n_threads)
    count = check_count(n_neighbors, sum(y.sizes), skip_self=Y is None)
    symmetric = x is y and divergence._guarantee().symmetric
    x_starts, y_starts = x.starts, y.starts

    def candidates(i: int, j: int) -> Any:
        left, right = x.parts[i].key, y.parts[j].key
        if x is y and i == j:
            task = tasks.neighbors_within, graph.work, left, x_starts[i], count, Y is None
            return graph.add("search", (i, j), *task)
        if symmetric and j < i:
            return graph.add("pick", (i, j), operator.getitem, graph.key("search", j, i), 1)
        sides = left, right, x_starts[i], y_starts[j]
        found = graph.add(
            "search", (i, j), tasks.neighbors_between, graph.work, *sides, count, symmetric
        )
        return graph.add("pick", (i, j), operator.getitem, found, 0)

    for i in range(len(x.parts)):
        found = [candidates(i, j) for j in range(len(y.parts))]
        best: list[Any] = []
        for j in range(0, len(found), _MERGED_AT_ONCE):
            group = best + found[j : j + _MERGED_AT_ONCE]
            best = [graph.add("merge", (i, j), tasks.merged, graph.work, count, *group)]
        final = graph.add("check", (i, 0), warn_if_infinite, best[0], 1, x_starts[i])
        graph.add("values", (i, 0), operator.getitem, final, 0)
        graph.add("indices", (i, 0), operator.getitem, final, 1)
    chunks = x.sizes, (count,)
    return graph.array("values", chunks, dtype), graph.array("indices", chunks, np.int64)


def fit(nystroem: Nystroem, X: Any, y: Any = None, *, partition_size: int = 2500) -> Nystroem:
    """Fit a `Nystroem` as on the whole of `X`, fetching only its `n_candidates` samples.

    `y`, if the kernel learns from labels, is in memory.

    Parameters
    ----------
    nystroem : Nystroem
        What to fit.
    X : Dask collection or samples
        An array, a bag, a DataFrame, a list of delayed partitions, or samples in memory.
    y : array of shape (n_samples,), optional
        The labels, if the kernel learns from them.
    partition_size : int, default=2500
        The samples in each partition, for those that are in memory.

    Returns
    -------
    nystroem : Nystroem
        Fitted.

    See Also
    --------
    genkern.Nystroem : Approximate features for any kernel, from landmarks.
    genkern.dask.transform : Computes features on a cluster.

    Examples
    --------
    >>> import genkern as gk
    >>> import dask.array as da
    >>> import genkern.dask
    >>> X = da.from_array([[3, 1], [2, 1], [0, 4], [1, 4]], chunks=(2, -1))
    >>> genkern.dask.fit(gk.Nystroem(gk.ChiSquaredKernel(), 2), X).transform([[1, 1]]).shape
    (1, 2)
    """
    checks.instance("nystroem", nystroem, Nystroem, "a genkern Nystroem")
    kernel = require_kernel(nystroem.kernel)
    x = partitioned(X, "X", partition_size)

    def take(indices: Indices) -> Samples:
        data = nystroem._training_samples(x.take(indices), kernel).data
        return Samples(data, CANDIDATES)

    try:
        nystroem._fit(sum(x.sizes), take, y)
    except ValueError as error:
        if CANDIDATES in str(error) and kernel._traits().rows:  # fail again, naming the user's row
            compute(*(delayed(_check)(kernel._traits(), part) for part in x.parts))
        raise
    return nystroem


def transform(transformer: Any, X: Any, *, partition_size: int = 2500, n_threads: int = 1) -> Array:
    """The dense features of a fitted transformer, such as `Nystroem`, as a lazy array.

    Parameters
    ----------
    transformer : transformer
        Already fitted.
    X : Dask collection or samples
        An array, a bag, a DataFrame, a list of delayed partitions, or samples in memory.
    partition_size : int, default=2500
        The samples in each partition, for those that are in memory.
    n_threads : int, default=1
        The threads of each task.

    Returns
    -------
    features : Dask array of shape (len(X), n_features)
        Not yet computed.

    See Also
    --------
    genkern.dask.fit : Fits landmarks on a cluster.

    Examples
    --------
    >>> import genkern as gk
    >>> import dask.array as da
    >>> import genkern.dask
    >>> X = da.from_array([[3, 1], [2, 1], [0, 4], [1, 4]], chunks=(2, -1))
    >>> features = genkern.dask.fit(gk.Nystroem(gk.ChiSquaredKernel(), 2), X)
    >>> genkern.dask.transform(features, X).compute().shape
    (4, 2)
    """
    check_is_fitted(transformer)
    x = partitioned(X, "X", partition_size)
    with warnings.catch_warnings(), config_context(progress=False):
        warnings.simplefilter("ignore", EmptyRowWarning)  # its own task will say so
        example = transformer.transform(x.example)
    if sparse.issparse(example) or isinstance(example, list):
        kind = "a list" if isinstance(example, list) else "sparse features"
        raise TypeError(
            f"{transformer!r} gives {kind}, which a Dask array does not hold; "
            "map its transform over the partitions instead"
        )
    example = np.asarray(example)
    graph = _Graph(copy.deepcopy(transformer), n_threads, example.dtype, x)
    for i, part in enumerate(x.parts):
        graph.add("features", (i, 0), tasks.features, graph.work, part.key)
    return graph.array("features", (x.sizes, (example.shape[1],)), example.dtype)


def _check(traits: Traits, part: Samples) -> None:
    domain = core.Domain.vector if traits.signed else core.Domain.measure
    checked_rows(Call(part, part), core.Domain.logits if traits.logits else domain)
