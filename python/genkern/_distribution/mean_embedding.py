"""The mean of a kernel between two sets."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from genkern._base import Call, Guarantee, Kernel, Pairwise, Traits, Values, checks, results
from genkern._base.caching import remembered
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import self_values
from genkern._base.traits import OBJECTS
from genkern._base.values import outer_sum
from genkern._input.columns import check_row_order
from genkern._input.identity import identify
from genkern._input.point_sets import PointSet, holds_numbers
from genkern._input.pooling import pooled
from genkern._input.ragged import offsets_of
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.config import config_context
from genkern._runtime.native import core
from genkern._streaming.lazy import tiled
from genkern.algebra._normalized import cosines

_Make = Callable[[Call], Values]


class _Pool(NamedTuple):
    members: Samples
    shares: core.SetShares


class MeanEmbeddingKernel(Kernel):
    """Compares two sets by the mean of a kernel between their members.

    That is the inner product of the sets' means in the kernel's feature space (Smola, Gretton, Song
    and Schölkopf 2007), and is positive definite if `base` is. Its `squared_distance` is the biased
    maximum mean discrepancy, and exactly 0 for equal sets. The matrix between all the members is
    never held.

    A sample is whatever `base` takes as a list of samples: an array with a row for each point, or a
    list of strings, series or molecules. ``PointSet(members, weights)`` gives them weights, which
    are rescaled to sum to 1. An empty set has no mean, and is refused.

    Parameters
    ----------
    base : Kernel
        Between members. What it left open is learnt from the members of all the training sets.
    normalize : bool, default=False
        Divide by ``sqrt(k(x, x) k(y, y))``.

    See Also
    --------
    GaussianOver : Makes it nonlinear in the embeddings.
    FisherVectors : For large sets, at a cost that is linear in their size.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.MeanEmbeddingKernel(gk.LinearKernel())([[[0], [2]], gk.PointSet([[1], [5]], [3, 1])])
    array([[1., 2.],
           [2., 4.]])
    """

    def __init__(self, base: Kernel, *, normalize: bool = False) -> None:
        self.base = base
        self.normalize = normalize

    def _guarantee(self) -> Guarantee:
        mean = core.set_mean_guarantee(require_kernel(self.base, "base")._guarantee())
        return mean.normalized() if checks.flag("normalize", self.normalize) else mean

    def _traits(self) -> Traits:
        return OBJECTS

    def _pool(self, samples: Samples) -> _Pool:
        traits = self.base._traits()
        key = "members", traits.rows, traits.signed
        return samples.derived(key, lambda: _pooled_sets(samples, traits))

    def _fitted(self, call: Call, y: Any) -> "MeanEmbeddingKernel":
        members = self._pool(call.x).members
        return self._replace(base=self.base._fitted(Call(members, members, matched=True), None))

    def _means(self, function: Pairwise, make: _Make, what: str) -> _Make:
        """Of the values that `make` gives between members."""

        def compute(call: Call) -> Values:
            x, y = self._pool(call.x), self._pool(call.y)
            inner = Call(x.members, y.members, streamed=True)
            in_python = function._traits().whole_matrix
            values = tiled(function, inner, make) if in_python else make(inner)
            means = Values(
                core.set_means(values.pairs, x.shares, y.shares, call.native()), values.float32
            )
            if not in_python:
                return means
            with config_context(n_threads=1):  # a user's function stays on the caller's thread
                wide, symmetric = replace(means, float32=False), function._guarantee().symmetric
                matrix = results.compute(call, wide, symmetric=symmetric, allow_infinite=True)
            return Values(core.stored(matrix), means.float32)

        def means(call: Call) -> Values:
            def key() -> object:
                return what, identify(function), call.x.identity(), call.y.identity()

            symmetric = function._guarantee().symmetric
            return remembered(call, lambda: compute(call), key, symmetric=symmetric)

        return means

    def _pairs(self, call: Call) -> Values:
        raw = self._means(self.base, self.base._pairs, "means")
        return cosines(self, raw, call) if self.normalize else raw(call)

    def _induced_pairs(self, call: Call) -> Values:
        if self.normalize:
            return super()._induced_pairs(call)
        apart = self.base.squared_distance()
        means = self._means(apart, apart._pairs, "means")
        between, within = means(call), self_values(call, means, (self, "spreads"))
        return Values(core.set_distances(between.pairs, *within, call.native()), between.float32)

    def _derivative(self, name: str, call: Call) -> Values:
        inner = name.removeprefix("base__")
        change = self._means(self.base, lambda part: self.base._derivative(inner, part), name)
        if not self.normalize:
            return change(call)
        raw = self._means(self.base, self.base._pairs, "means")
        norms = self_values(call, raw)
        rates = [
            (np.array(d) / np.array(k)).tolist()
            for d, k in zip(self_values(call, change), norms, strict=True)
        ]
        values = change(call)
        relative = Values(core.normalized(values.pairs, *norms, call.native()), values.float32)
        return relative + self._pairs(call) * outer_sum(call, *rates) * -0.5


def _pooled_sets(samples: Samples, traits: Traits) -> _Pool:
    if len(samples.shape) == 2 and traits.rows:
        raise ValueError(
            f"{samples.name} is one table, where a list of sets is expected; write "
            f"[{samples.name}] for one set, or list(np.asarray({samples.name})) if each row is a "
            "set of numbers"
        )
    parts, weights = [], []
    for index, item in enumerate(samples.items()):
        name, weighted = f"sample {index} of {samples.name}", isinstance(item, PointSet)
        data = item.points if weighted else item
        if isinstance(data, Mapping) and not sparse.issparse(data):
            raise TypeError(f"{name} is a dict; give its weights as PointSet(members, weights)")
        part = Samples(sorted(data, key=repr) if isinstance(data, set | frozenset) else data, name)
        if traits.rows and traits.signed and holds_numbers(part):
            part = Samples(as_floats(part.data, name)[:, None], name)
        own = as_floats(item.weights, f"the weights of {name}") if weighted else np.ones(len(part))
        if own.shape != (len(part),):
            raise ValueError(f"{name} must have {len(part)} weights, one for each member")
        if weighted:
            check_row_order(item.weights, "weights", item.points, "points")
        parts.append(part)
        weights.append(own)
    offsets, joined = offsets_of(list(map(len, parts))), np.concatenate([[], *weights])
    shares = core.set_shares(offsets.tolist(), joined.tolist(), samples.name)
    name = f"the members of {samples.name} (counted across its sets)"
    return _Pool(pooled(parts, name, rows=traits.rows) if parts else Samples([], name), shares)
