"""The warning that a bandwidth has made a Gram matrix useless."""

import numpy as np

from genkern._base.call import Call
from genkern._base.pairwise import BOUNDS, Pairwise, snapshot
from genkern._base.traits import Tunable
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.callers import called_by, warn

_FEWEST_SAMPLES = 5
_PROBES = 64
_NEGLIGIBLE = 1e-7


def warn_if_degenerate(
    kernel: Pairwise, call: Call, matrix: FloatArray, *, tuned: bool = False
) -> None:
    """For a set of samples with itself. What was `tuned` freely is as good as it can be."""
    if call.x is not call.y or len(matrix) < _FEWEST_SAMPLES:
        return
    # Nearly every matrix is cleared by three of its entries.
    own, others = abs(matrix.item(0, 0)), (abs(matrix.item(0, k)) for k in (1, -1))
    if all(
        _NEGLIGIBLE * own < other and abs(other - own) > 4 * _NEGLIGIBLE * own for other in others
    ):
        return
    bandwidths = [
        one
        for one in kernel._tunables()
        if one.rate_exponent and not (tuned and one.bounds == BOUNDS)
    ]
    # A Gaussian process passes through such values on its way to better ones.
    if not bandwidths or called_by("sklearn.gaussian_process"):
        return
    chosen = np.linspace(0, len(matrix) - 1, min(len(matrix), _PROBES)).astype(np.intp)
    rows, roots = matrix[chosen].astype(float), np.sqrt(np.abs(matrix.diagonal(), dtype=float))
    if not roots.all():
        return
    cosines = np.abs(rows) / roots[chosen, None] / roots
    copies = cosines > 1 - 1e-6
    if np.ptp(rows) <= max(_NEGLIGIBLE, 2 * np.finfo(matrix.dtype).eps) * np.abs(rows).max():
        if _responds(kernel, bandwidths, call.x.subset(chosen), 1e15):
            _warn("constant, so all samples look alike", bandwidths, sharper=True)
    elif (
        copies.mean() < 0.3
        and cosines[~copies].max() <= _NEGLIGIBLE
        and (cosines[~copies].any() or _responds(kernel, bandwidths, call.x.subset(chosen), 1e-15))
    ):
        _warn("the identity, so no sample looks like any other", bandwidths, sharper=False)


def _responds(kernel: Pairwise, bandwidths: list[Tunable], few: Samples, factor: float) -> bool:
    """No bandwidth helps samples that are all the same, or all infinitely far apart."""
    among, given = Call(few, few), kernel.get_params()
    moved = {one.name: given[one.name] * factor ** (1 / one.rate_exponent) for one in bandwidths}
    try:
        before, after = (
            np.array(function._pairs(among).listed(among))
            for function in (kernel, snapshot(kernel).set_params(**moved))
        )
    except ValueError:  # it overflows
        return True
    return bool(
        np.ptp(after) > 0 if factor > 1 else np.count_nonzero(after) > np.count_nonzero(before)
    )


def _warn(state: str, bandwidths: list[Tunable], *, sharper: bool) -> None:
    moves = (
        f"{'raise' if (one.rate_exponent > 0) == sharper else 'lower'} {one.name}"
        for one in bandwidths
    )
    warn(
        f"the Gram matrix is numerically {state}; {' or '.join(moves)}, or leave it free for "
        "KernelClassifier or KernelRegressor to tune, or set it to 'median' in GramTransformer"
    )
