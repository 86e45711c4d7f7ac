"""From the held-out scores of ridge regression to probabilities."""

import numpy as np
from scipy.optimize import brentq, root
from scipy.special import log_softmax, softmax

from genkern._selection.ridge_path import Indices
from genkern._spectral.eigen import Matrix

# Scores are near 0 and 1. A floor under their scale keeps their order if none was held out well.
_SCALES = 1.0, 1e4
_USUAL_SCALE = 4.0


class Calibration:
    """The probabilities are ``softmax(scale * scores + offsets)``.

    A sample has no say if all of its class is held out with it, and one class alone has none.
    Labels are softened by the number
    of samples in their class (Platt 1999), so that classes which separate give a finite scale.
    """

    def __init__(
        self, codes: Indices, n_classes: int, weights: Matrix, groups: Indices | None
    ) -> None:
        units = np.arange(len(codes)) if groups is None else groups
        counts = np.bincount(
            np.unique(np.column_stack([codes, units]), axis=0)[:, 0], minlength=n_classes
        )
        self.judged = (counts > 1) & ((counts > 1).sum() > 1)
        self.usable = self.judged[codes]
        self.weights = (weights / weights.mean())[self.usable]
        self.codes = codes[self.usable]
        doubt = 1 / (np.bincount(codes)[self.codes] + 2)
        self.targets = np.repeat(doubt[:, None] / (n_classes - 1), n_classes, axis=1)
        self.targets[np.arange(len(doubt)), self.codes] = 1 - doubt

    def _loss(self, logits: Matrix) -> float:
        return float(-self.weights @ (self.targets * log_softmax(logits, axis=1)).sum(axis=1))

    def _scale(self, scores: Matrix) -> float:
        def slope(log_scale: float) -> float:
            gaps = softmax(np.exp(log_scale) * scores, axis=1) - self.targets
            return float(self.weights @ np.einsum("ij,ij->i", gaps, scores))

        low, high = np.log(_SCALES)
        if slope(low) >= 0 or slope(high) <= 0:
            return _SCALES[int(slope(low) < 0)]
        return float(np.exp(brentq(slope, low, high, xtol=1e-4)))

    def loss(self, held_out: Matrix) -> float:
        """The log-loss at the best scale."""
        scores = held_out[self.usable]
        return self._loss(self._scale(scores) * scores) if len(scores) else 0.0

    def fit(self, held_out: Matrix) -> tuple[float, Matrix]:
        """The scale and the offsets, each of which has a standard normal prior."""
        scores, free = held_out[self.usable], self.judged.astype(float)
        if not len(scores):
            return _USUAL_SCALE, np.zeros(len(free))
        start = self._scale(scores)

        def slopes(values: Matrix) -> Matrix:
            shares = softmax(start * values[0] * scores + free * values[1:], axis=1)
            gaps = self.weights[:, None] * (shares - self.targets)
            moves = start not in _SCALES
            own = start * (gaps * scores).sum() if moves else values[0] - 1
            return np.asarray(np.r_[own, free * gaps.sum(axis=0) + values[1:]])

        found = root(slopes, np.r_[1, 0 * free], tol=1e-12).x
        return float(np.clip(start * found[0], *_SCALES)), free * found[1:]
