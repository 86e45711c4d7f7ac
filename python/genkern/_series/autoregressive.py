"""The autoregressive kernel."""

from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, Kernel, checks
from genkern._base.pairwise import BOUNDS, Bounds, learnt_from
from genkern._base.prepared import Prepared
from genkern._distribution.determinants import UNPROVED, KernelizedSets, OnDimension, check_base
from genkern._input.containers import is_frame
from genkern._input.ragged import check_not_one_recording, read_frames, read_series, shared_channels
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth
from genkern.algebra._inputs import OnField
from genkern.models._autoregression import read_lagged


class AutoregressiveKernel(OnDimension):
    """``exp(-t phi)``: two series' likelihood, averaged over vector autoregressions.

    ``phi = (1 - alpha) logdet(I + X.T X) + alpha logdet(I + Z.T Z)``, where ``X`` has the lags of
    both series and ``Z`` also the responses, each row scaled by ``(2 (length - order))**-0.5``
    (Cuturi and Doucet 2011). Positive definite if ``2 t alpha`` and ``2 t (1 - alpha)`` are whole
    numbers from 0. `t` must suit the scale of the series: learn it, or standardise them.

    Parameters
    ----------
    order : int, default=1
        Every series must be longer than this.
    t : float or "median", default=1.0
        The bandwidth. A learnt or tuned one seldom makes those numbers whole, and `definiteness` is
        then unknown.
    alpha : float, default=0.5
    base : positive definite Kernel, optional
        Replaces the inner product between lags, and between responses.
    dual : bool, optional
        Work with matrices as large as the series are long, rather than as they are wide. By
        default each series takes the form that is cheaper for its own length. A base kernel needs
        the dual form.
    normalize : bool, default=True
    t_bounds : pair of floats or "fixed"
        The range in which `t` may be tuned.

    See Also
    --------
    GlobalAlignmentKernel : Compares the shapes of series.
    models.VectorAutoregression : For series that depend linearly on their past.

    Examples
    --------
    >>> import genkern as gk
    >>> slow, also_slow, fast = [0, 1, 2, 1, 0, -1], [1, 2, 1, 0, -1, -2], [1, -1, 1, -1, 1, -1]
    >>> gk.AutoregressiveKernel()([slow], [also_slow, fast]).round(3)
    array([[0.996, 0.899]])
    """

    _after_base = ("normalize", "t")
    _on_sequences = True

    def __init__(
        self,
        order: int = 1,
        t: Bandwidth = 1.0,
        alpha: float = 0.5,
        *,
        base: Kernel | None = None,
        dual: bool | None = None,
        normalize: bool = True,
        t_bounds: Bounds = BOUNDS,
    ) -> None:
        self.order = order
        self.t = t
        self.alpha = alpha
        self.base = base
        self.dual = dual
        self.normalize = normalize
        self.t_bounds = t_bounds

    def _guarantee(self) -> Guarantee:
        super()._guarantee()
        check_base(self.base)
        checks.integer("order", self.order, low=1)
        if self.dual is not None and not checks.flag("dual", self.dual) and self.base is not None:
            raise ValueError("a base kernel needs the dual form; leave dual out")
        alpha = checks.real("alpha", self.alpha, low=0)
        return core.autoregressive_guarantee(
            UNPROVED if self._is_open() else self._bandwidth(), alpha
        )

    def _context(self, call: Call) -> int:
        return shared_channels(call.x, call.y)

    def _fitted_parts(self, call: Call, y: Any) -> "AutoregressiveKernel":
        if self.base is None:
            return self._replace()
        lags = np.vstack(read_lagged(call.x, self.order))[:, : -self._context(call)]
        points = Samples(lags, "the lags")
        return self._replace(base=learnt_from(self.base, points))

    def _prepare(self, samples: Samples, call: Call, d: int) -> Prepared:
        frames, size = read_frames(samples, d, core.Missing.padding), (self.order + 1) * d
        if is_frame(samples.data):  # estimators pass many short series as an array
            check_not_one_recording(samples, refuse_frame=False)
        if self.base is None:
            read_series(samples, d)  # warns of a layout that looks transposed
            steps = np.maximum(frames.lengths - self.order, 0)
            rows = np.where(self.dual is False, size, np.minimum(size, 4.0 * steps))[steps > 0]
            remedy = "leave dual out" if self.dual is False else "lower the order"
            require_memory(16 * size * int(rows.sum()), "the second moments", remedy)
            options = self.order, d, self.dual, samples.name, call.native()
            return Prepared(core.lagged_series(frames.native, *options), frames.float32)
        rows = np.vstack([np.empty((0, size)), *read_lagged(samples, self.order, d)])
        lengths = frames.lengths - self.order
        scales = np.repeat(1 / np.sqrt(2 * lengths), lengths)
        on_lags = OnField(self.base, slice(0, size - d))
        kernels = on_lags, on_lags + OnField(self.base, slice(size - d, size))
        return Prepared(
            [KernelizedSets(k, rows, lengths, scales, call) for k in kernels], frames.float32
        )

    def _pair_up(self, x: Any, y: Any, call: Call, d: int) -> core.Pairs:
        if self.base is None:
            return core.affine(core.autoregressive_exponent(x, y, call.native(), self.alpha), -1, 0)
        lags, both = (a.log_determinant(b, call, centered=False) for a, b in zip(x, y, strict=True))
        return core.add(core.affine(lags, self.alpha - 1, 0), core.affine(both, -self.alpha, 0))
