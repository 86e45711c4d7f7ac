"""Kernels that are a power of the determinant of two samples' pooled second moments."""

from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, Kernel, Values, checks
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import BOUNDS, Bounds, learnt_from
from genkern._base.prepared import LogOnPrepared, Prepared
from genkern._input.point_sets import read_sets, shared_dimension
from genkern._input.ragged import offsets_of
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth, WithBandwidth
from genkern.models._base import Matrix

UNPROVED = 0.1
"""A bandwidth for which nothing is proved, and which so stands for one that is yet to be learnt."""


def check_base(base: Any) -> None:
    if base is not None and not require_kernel(base, "base")._guarantee().positive:
        raise ValueError(f"base must be positive definite, but {base!r} is not known to be")


class KernelizedSets:
    """Sets of points, with the Gram matrix within each."""

    def __init__(
        self, base: Kernel, points: Matrix, lengths: Any, scales: Matrix, call: Call
    ) -> None:
        self.base, self.points = base, Samples(points, "the points", kept=True)
        require_memory(
            4 * int(np.square(lengths).sum()), "the sets' own matrices", "subsample them"
        )
        own = self._between(self, call)
        self.sets = core.scaled_sets(
            own, offsets_of(lengths).tolist(), scales.tolist(), call.native()
        )

    def _between(self, other: "KernelizedSets", call: Call) -> core.Pairs:
        # A call of its own, as the matrix between all the points must never be stored.
        return other.base._pairs(Call(self.points, other.points)).pairs

    def log_determinant(self, other: "KernelizedSets", call: Call, *, centered: bool) -> core.Pairs:
        points = self._between(other, call)
        return core.pooled_log_determinant(points, self.sets, other.sets, call.native(), centered)


class OnDimension(WithBandwidth, LogOnPrepared):
    base: Kernel | None

    def _context(self, call: Call) -> Any:
        return shared_dimension(call.x, call.y) or 1

    def _log_pairs(self, call: Call) -> Values:
        bandwidth = self._bandwidth()
        return super()._log_pairs(call) * bandwidth


class InverseGeneralizedVarianceKernel(OnDimension):
    """``det(I + C / eta)**-beta``, with ``C`` the covariance of two point sets' equal mixture.

    Positive definite if ``2 beta`` is a whole number (Cuturi, Fukumizu and Vert 2005). Without a
    base kernel it also is for ``beta >= d / 2``, which `definiteness` cannot know before the data.

    Parameters
    ----------
    eta : float, default=1.0
        0 gives the plain form ``det(C)**-beta``, for which each set needs a regular covariance.
    beta : float or "median", default=0.5
        The bandwidth. A learnt or tuned one is seldom half a whole number, and `definiteness` is
        then unknown.
    base : positive definite Kernel, optional
        Takes the covariance in this kernel's feature space, for sets of at most 2,000 points.
    normalize : bool, default=True
    beta_bounds : pair of floats or "fixed"
        The range in which `beta` may be tuned.

    See Also
    --------
    MeanEmbeddingKernel : The mean of a kernel between two sets.
    DistributionProductKernel : The overlap of two fitted distributions.

    Examples
    --------
    >>> import genkern as gk
    >>> igv = gk.InverseGeneralizedVarianceKernel(eta=1, beta=1, normalize=False)
    >>> igv([[0.0]], [[2.0]])
    array([[0.5]])
    """

    _bandwidth_name = "beta"
    _after_base = ("normalize", "beta")

    def __init__(
        self,
        eta: float = 1.0,
        beta: Bandwidth = 0.5,
        base: Kernel | None = None,
        *,
        normalize: bool = True,
        beta_bounds: Bounds = BOUNDS,
    ) -> None:
        self.eta = eta
        self.beta = beta
        self.base = base
        self.normalize = normalize
        self.beta_bounds = beta_bounds

    def _guarantee(self) -> Guarantee:
        super()._guarantee()
        check_base(self.base)
        if checks.real("eta", self.eta, low=0) == 0 and self.base is not None:
            raise ValueError("eta must be positive with a base kernel, got 0")
        return core.generalized_variance_guarantee(
            UNPROVED if self._is_open() else self._bandwidth()
        )

    def _fitted_parts(self, call: Call, y: Any) -> "InverseGeneralizedVarianceKernel":
        if self.base is None:
            return self._replace()
        points = Samples(read_sets(call.x).frames.values, "the points")
        return self._replace(base=learnt_from(self.base, points))

    def _prepare(self, samples: Samples, call: Call, d: int) -> Prepared:
        sets = read_sets(samples, d)
        frames = sets.frames
        if self.base is not None:
            scales = np.sqrt(sets.shares() / (2 * self.eta))
            kernelized = KernelizedSets(self.base, frames.values, frames.lengths, scales, call)
            return Prepared(kernelized, frames.float32)
        require_memory(32 * len(sets) * d**2, "the covariances", "use base=LinearKernel()")
        options = d, self.eta, samples.name, call.native()
        return Prepared(
            core.variance_records(frames.native, sets.weights, *options), frames.float32
        )

    def _pair_up(self, x: Any, y: Any, call: Call, d: int) -> core.Pairs:
        if self.base is not None:
            return core.affine(x.log_determinant(y, call, centered=True), -1, 0)
        return core.affine(core.log_generalized_variance(x, y, call.native(), d, self.eta), -1, 0)
