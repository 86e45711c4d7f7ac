"""The autoregressive kernel."""

from typing import Any

import numpy as np

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import POSITIVE_VALUED, Guarantee
from genkern._base.kernel import Kernel
from genkern._base.pairwise import learnt_from
from genkern._base.prepared import Prepared
from genkern._base.values import Values
from genkern._distribution.determinants import (
    UNPROVED,
    KernelizedSets,
    OnDimension,
    check_base,
    is_whole,
)
from genkern._distribution.reading import packed
from genkern._input.ragged import read_frames
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._vector.euclidean import LinearKernel
from genkern.algebra._inputs import OnField
from genkern.models._autoregression import read_lagged


class AutoregressiveKernel(OnDimension):
    """``exp(-t phi)``: two series' likelihood, averaged over vector autoregressions.

    ``phi = (1 - alpha) logdet(I + X.T X) + alpha logdet(I + Z.T Z)``, where ``X`` has the lags of
    both series and ``Z`` also the responses, each row scaled by ``(2 (length - order))**-0.5``
    (Cuturi and Doucet 2011). Positive definite if ``2 t alpha`` and ``2 t (1 - alpha)`` are whole
    numbers from 0. Standardise the series first.

    Parameters
    ----------
    order : int, default=1
        Every series must be longer than this.
    t : float, default=1.0
    alpha : float, default=0.5
    base : positive definite Kernel, optional
        Replaces the inner product between lags, and between responses.
    dual : bool, optional
        Work with matrices as large as the series are long, rather than as they are wide. By
        default, whichever is smaller. A base kernel needs the dual form.
    normalize : bool, default=True
    """

    _after_base = ("normalize", "t")

    def __init__(
        self,
        order: int = 1,
        t: float = 1.0,
        alpha: float = 0.5,
        *,
        base: Kernel | None = None,
        dual: bool | None = None,
        normalize: bool = True,
    ) -> None:
        self.order = order
        self.t = t
        self.alpha = alpha
        self.base = base
        self.dual = dual
        self.normalize = normalize

    def _guarantee(self) -> Guarantee:
        super()._guarantee()
        check_base(self.base)
        checks.integer("order", self.order, low=1)
        if self.dual is not None and not checks.flag("dual", self.dual) and self.base is not None:
            raise ValueError("a base kernel needs the dual form; leave dual out")
        t, alpha = checks.positive("t", self.t), checks.real("alpha", self.alpha, low=0)
        whole = is_whole(2 * t * alpha) and is_whole(2 * t * (1 - alpha)) and t > 0.25
        return POSITIVE_VALUED if whole else UNPROVED

    def _context(self, call: Call) -> tuple[int, bool]:
        d = super()._context(call)
        longest = max(read_frames(side, d).lengths.max(initial=0) for side in (call.x, call.y))
        wide = (
            2 * (longest - self.order) < (self.order + 1) * d and longest <= core.largest_pooled_set
        )
        return d, self.base is not None or bool(wide if self.dual is None else self.dual)

    def _fitted(self, call: Call, y: Any) -> "AutoregressiveKernel":
        if self.base is None:
            return self._replace()
        lags = np.vstack(read_lagged(call.x, self.order))[:, : -read_frames(call.x).values.shape[1]]
        points = Samples(lags, "the lags")
        return self._replace(base=learnt_from(self.base, points))

    def _prepare(self, samples: Samples, call: Call, context: tuple[int, bool]) -> Prepared:
        d, dual = context
        series, size = read_lagged(samples, self.order, d), (self.order + 1) * d
        float32 = read_frames(samples, d).float32
        if not dual:
            require_memory(24 * len(series) * size**2, "the second moments", "use dual=True")
            shares = [rows.T @ rows / (2 * len(rows)) + np.eye(size) / 2 for rows in series]
            return Prepared(core.records(packed(np.reshape(shares, (-1, size, size)))), float32)
        rows, lengths = (
            np.vstack([np.empty((0, size)), *series]),
            np.array([len(one) for one in series], int),
        )
        scales = np.repeat(1 / np.sqrt(2 * lengths), lengths)
        base = LinearKernel() if self.base is None else self.base
        on_lags = OnField(base, slice(0, size - d))
        kernels = on_lags, on_lags + OnField(base, slice(size - d, size))
        return Prepared([KernelizedSets(k, rows, lengths, scales, call) for k in kernels], float32)

    def _pair_up(self, x: Any, y: Any, call: Call, context: tuple[int, bool]) -> core.Pairs:
        d, dual = context
        if not dual:
            phi = core.autoregressive_exponent(x, y, call.native(), self.order * d, d, self.alpha)
            return core.affine(phi, -1, 0)
        lags, both = (a.log_determinant(b, call, centered=False) for a, b in zip(x, y, strict=True))
        return core.add(core.affine(lags, self.alpha - 1, 0), core.affine(both, -self.alpha, 0))

    def _log_pairs(self, call: Call) -> Values:
        return super()._log_pairs(call) * self.t
