"""Series that are compared by stretching time."""

import math
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from genkern._base import Call, Divergence, Guarantee, Values, checks
from genkern._base.pairwise import BOUNDS, Bounds, self_values, tunable
from genkern._base.prepared import LogOnPrepared, OnPrepared, Prepared, base_quantity
from genkern._base.traits import Tunable
from genkern._input.ragged import read_series, shared_channels, warn_of_layout
from genkern._input.samples import Samples
from genkern._runtime.callers import warn
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth, NoMedianError, WithBandwidth

_MEDIAN_FRAMES = 1000


class OnAlignments(OnPrepared):
    _on_sequences = True
    band: int | None

    def _band(self) -> int | None:
        return None if self.band is None else checks.integer("band", self.band, low=1)

    def _context(self, call: Call) -> int:
        channels = shared_channels(call.x, call.y)
        if self.band is not None and call.x is not call.y and call.y.kept and len(call.y):
            ours, theirs = (read_series(side, channels).lengths for side in (call.x, call.y))
            apart = np.abs(ours[:, None] - np.unique(theirs)).min(axis=1) >= self.band
            if apart.any():
                warn(
                    f"sample {apart.argmax()} of {call.x.name} has {ours[apart.argmax()]} steps, "
                    f"so band={self.band} lets it align with no training series; widen band"
                )
        return channels

    def _prepare(self, samples: Samples, call: Call, channels: int) -> Prepared:
        frames = read_series(samples, channels)
        warn_of_layout(samples, frames)
        return Prepared(frames.native, frames.float32)


class GlobalAlignmentKernel(WithBandwidth, OnAlignments, LogOnPrepared):
    """Compares two series by all the ways to stretch one onto the other.

    Each pair of aligned frames weighs ``g / (2 - g)``, with ``g = exp(-d**2 / (2 sigma**2))`` at
    the distance ``d``, and the kernel adds up the weights of all alignments. It is positive
    definite, which no kernel made from the best alignment alone is known to be (Cuturi, Vert,
    Birkenes and Matsui 2007; Cuturi 2011).

    A series is an array with a row for each step and a column for each channel, or a flat one.
    Lengths may differ, and frames of NaN at the end are padding. The channels should have similar
    scales, which `SeriesScaler` gives them.

    Parameters
    ----------
    sigma : float or "median", default="median"
        The distance between frames at which they stop looking alike. "median" is learnt in `fit`,
        as the median distance between training frames times the root of the median length.
    band : int, optional
        Align only steps that are less than this apart, and multiply ``g`` by ``1 - offset / band``.
        The time falls in proportion. Series whose lengths differ by `band` or more give 0.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``. Raw values overflow at about 400 steps, but `log` stays
        finite.
    sigma_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `sigma` may be tuned.

    See Also
    --------
    divergence.TimeWarping : The cost of the best alignment, for nearest neighbours.
    AutoregressiveKernel : Compares how two series move, rather than their shapes.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.GlobalAlignmentKernel(1.0)([[0, 1, 2]], [[0, 1, 1, 2], [2, 1, 0]]).round(2)
    array([[0.76, 0.01]])
    """

    _bandwidth_name = "sigma"
    _scales_log = False

    def __init__(
        self,
        sigma: Bandwidth = "median",
        band: int | None = None,
        *,
        normalize: bool = True,
        sigma_bounds: Bounds = BOUNDS,
    ) -> None:
        self.sigma = sigma
        self.band = band
        self.normalize = normalize
        self.sigma_bounds = sigma_bounds

    def _guarantee(self) -> Guarantee:
        self._is_open()
        self._band()
        return super()._guarantee()

    def _tunables(self) -> list[Tunable]:
        return [tunable(self, "sigma", rate_exponent=-2)]

    def _fitted(self, call: Call, y: Any) -> "GlobalAlignmentKernel":
        return self._replace(sigma=_median_sigma(call.x) if self._is_open() else self.sigma)

    def _pair_up(self, x: Any, y: Any, call: Call, channels: int) -> core.Pairs:
        return core.log_global_alignment(x, y, call.native(), self._bandwidth(), self._band())


def _median_sigma(samples: Samples) -> float:
    series = read_series(samples)
    frames = series.values
    if len(frames) > _MEDIAN_FRAMES:  # even steps could fall in with a period of the series
        frames = np.random.default_rng(0).choice(frames, _MEDIAN_FRAMES, replace=False)
    distances = pdist(frames)
    if not distances.any():  # rare events may have escaped the draw
        distances = np.linalg.norm(series.values - series.values[:1], axis=1)
    if not distances.any():
        raise NoMedianError("no two training frames differ, so there is no median; give sigma")
    median = np.median(distances) or np.median(distances[distances > 0])
    return float(median) * math.sqrt(max(1.0, float(np.median(series.lengths))))


class TimeWarping(OnAlignments, Divergence):
    """Dynamic time warping: the least cost of stretching one series onto another.

    The cost is the sum of the squared distances between aligned frames (Sakoe and Chiba 1978), so
    ``TimeWarping() ** 0.5`` is the distance that tslearn and dtaidistance give. It is no metric,
    and not negative definite.

    A series is an array with a row for each step and a column for each channel, or a flat one.
    Lengths may differ, and frames of NaN at the end are padding.

    Parameters
    ----------
    gamma : float, default=0
        If positive, a soft minimum ``s = -gamma log(sum(exp(-cost / gamma)))`` over all alignments
        replaces the least (Cuturi and Blondel 2017). The value is then ``s(x, y) - s(x, x) / 2 -
        s(y, y) / 2``, which is 0 for equal series (Blondel, Mensch and Vert 2021).
    band : int, optional
        Align only steps that are less than this apart; a Sakoe-Chiba radius of r is ``band=r + 1``.
        The time falls in proportion. Series whose lengths differ by `band` or more are infinitely
        far apart.

    See Also
    --------
    GlobalAlignmentKernel : The positive definite relative, which classifies better.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.TimeWarping()([[0, 1, 2]], [[0, 0, 1, 2, 2], [0, 1, 4]])
    array([[0., 4.]])
    """

    def __init__(self, gamma: float = 0, band: int | None = None) -> None:
        self.gamma = gamma
        self.band = band

    def _guarantee(self) -> Guarantee:
        return core.time_warping_guarantee(checks.real("gamma", self.gamma, low=0), self._band())

    def _pairs(self, call: Call) -> Values:
        cost = base_quantity(self, call)
        values = cost(call)
        if not self.gamma:
            return values
        own = self_values(call, cost, (self, "costs"))
        doubled = core.squared_distance(values.pairs, *own, call.native())
        return Values(doubled, values.float32) * -0.5

    def _pair_up(self, x: Any, y: Any, call: Call, channels: int) -> core.Pairs:
        return core.warping_cost(x, y, call.native(), self.gamma, self._band())
