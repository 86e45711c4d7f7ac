"""Chooses a kernel's settings and a ridge penalty by the held-out loss on a set of samples."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from genkern._base import Call, Kernel, Pairwise
from genkern._base.definiteness import Definiteness
from genkern._estimators.training_set import Labelled
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._runtime.config import config_context
from genkern._runtime.progress import progress_bar
from genkern._selection.bandwidths import BandwidthSearch, Settings
from genkern._selection.matrices import feature_variance
from genkern._selection.ridge_path import PENALTIES, RidgePath
from genkern._solvers.sources import values_between
from genkern._spectral.eigen import EIGH_COPIES, Matrix
from genkern.algebra._bandwidth import NoMedianError

_FEW_SAMPLES = 500
_MOST_DOUBLINGS = 4


@dataclass(frozen=True)
class Trial:
    """One setting of the kernel, at its best penalty."""

    samples: Samples
    kernel: Kernel
    settings: Settings
    loss: float
    alpha: float
    variance: float
    """In the feature space, or 0 if all samples look alike. `path` is of the matrix over it."""
    path: RidgePath
    held_out: Matrix
    held_out_variances: Matrix
    repair: str | None
    """For an indefinite matrix, "clip" or "flip"."""


def symmetrized(function: Pairwise) -> Any:
    """With both directions of each directed divergence that offers them."""
    parts = {name: symmetrized(part) for name, part in function._parts().items()}
    return function._replace(
        **parts, **({"symmetric": True} if "symmetric" in vars(function) else {})
    )


def tune(
    search: BandwidthSearch,
    kernel: Kernel,
    samples: Samples,
    labels: Any,
    targets: Labelled,
    alpha: float | None,
    loss: Callable[[Matrix], float],
    caution: float,
) -> Trial:
    """`kernel` has learnt all but its bandwidths. `loss` takes held-out predictions.

    A setting's loss is raised by `caution` for each doubling of a rate away from its median. On few
    samples the loss is flat and noisy, and the median does better than its lowest point.
    """
    y, weights, groups = targets.y, targets.weights, targets.groups
    call = Call(samples, samples, store=search.store)
    kept: list[Trial] = []

    def attempt(candidate: Kernel, settings: Settings) -> Trial:
        matrix = symmetric_matrix(
            values_between(candidate, call), "the Gram matrix", copies=EIGH_COPIES
        )
        variance = feature_variance(matrix)
        path = RidgePath(matrix / variance if variance else 0 * matrix, weights)
        alphas = (
            PENALTIES * weights.mean() if alpha is None else np.array([alpha / (variance or 1)])
        )
        alphas = np.maximum(alphas, 10 * path.rounding)

        def at_best_penalty(repair: str | None) -> Trial:
            own = path.repaired(flip=repair == "flip")
            residuals, variances = own.held_out(y, alphas, groups)
            losses = [loss(y - residual) for residual in residuals]
            # Without a loss to go by, as with one sample of each class, a mild penalty is kept.
            best = int(np.argmin(losses)) if np.ptp(losses) else len(alphas) // 2
            penalty = float(alphas[best] * (variance or 1)) if alpha is None else alpha
            value = losses[best] if variance else math.inf
            found = own, y - residuals[best], variances[best], repair
            return Trial(samples, candidate, settings, value, penalty, variance, *found)

        # Less than this may be the rounding of float32 samples.
        indefinite = path.least < -1e-5 * math.sqrt(len(y)) * weights.max()
        repairs: list[Any] = (
            ["clip", "flip"]
            if indefinite and candidate.definiteness is Definiteness.UNKNOWN
            else [None]
        )
        return min(map(at_best_penalty, repairs), key=lambda trial: trial.loss)

    def held_out_loss(candidate: Kernel, settings: Settings) -> float:
        try:
            trial = attempt(candidate, settings)
        except ValueError:
            if not kept:
                raise
            return math.inf  # a far setting may overflow, or pass a kernel's limit
        doublings = min(search.doublings(settings, kernel), _MOST_DOUBLINGS)
        trial = replace(trial, loss=trial.loss + caution * doublings)
        if not kept or trial.loss < kept[0].loss:
            kept[:] = [trial]
        if advance:
            advance(next(done), 0)
        return trial.loss

    done = count(1)
    with progress_bar(None, "settings") as advance, config_context(progress=False):
        with suppress(NoMedianError):
            kernel = search.with_bandwidths("median", kernel)._fitted(
                replace(call, matched=True), labels
            )
        factors = [1, 4, 1 / 4, 16, 1 / 16] if len(y) <= _FEW_SAMPLES else [1]
        search.best(kernel, held_out_loss, factors, climb=True)
    return kept[0]
