"""Runs a user's Python code on the samples of a call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, Kernel, Pairwise, Values, checks
from genkern._base.caching import remembered
from genkern._base.definiteness import Definiteness, guarantee
from genkern._input.columns import require_one_order
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, as_floats
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core


def declared_guarantee(function: Pairwise, declared: Definiteness | str) -> Guarantee:
    allowed = [claim.value for claim in Definiteness if claim is not Definiteness.NEGATIVE]
    allowed = allowed if isinstance(function, Kernel) else ["negative", "unknown"]
    name = declared.value if isinstance(declared, Definiteness) else declared
    claim = Definiteness(checks.option("declared", name, allowed))
    return guarantee(
        claim,
        symmetric=claim is not Definiteness.UNKNOWN,
        nonnegative=claim is Definiteness.INFINITELY_DIVISIBLE,
    )


@dataclass(frozen=True)
class InPython:
    name: str
    """Of the function, for messages."""
    function: Callable[[Any, Any], Any]
    vectorized: bool
    symmetric: bool
    remedy: str
    """For a function of two samples that returns a matrix."""

    def values(self, call: Call, key: object) -> Values:
        """`key` holds all that the function depends on."""
        require_one_order(call.x, call.y, "a function")

        def make() -> Values:
            matrix = self._matched(call) if call.matched else self._all(call)
            if not np.isfinite(matrix).all():
                i, j = np.argwhere(~np.isfinite(matrix))[0]
                raise ValueError(
                    f"{self.name} returned {matrix[i, j]} for samples {i} and "
                    f"{i if call.matched else j}; it must return finite numbers"
                )
            sides = call.x, call.y
            float32 = all(side.float32 for side in sides)
            return Values(core.stored(matrix), float32)

        return remembered(call, make, lambda: (key, call.x, call.y), symmetric=False)

    def _all(self, call: Call) -> FloatArray:
        shape = len(call.x), len(call.y)
        require_memory(16 * shape[0] * shape[1], "the matrix", "compute a block of rows at a time")
        if self.vectorized:
            return self._block(call.x, call.y)
        x, y = call.x.items(), call.y.items()
        mirrored = call.x is call.y and self.symmetric
        matrix = np.empty(shape)
        for i, sample in enumerate(x):
            first = i if mirrored else 0
            matrix[i, first:] = [self._one(sample, other) for other in y[first:]]
            if mirrored:
                matrix[i:, i] = matrix[i, i:]
        return matrix

    def _matched(self, call: Call) -> FloatArray:
        x, y = call.x, call.y
        if self.vectorized:
            blocks = np.split(np.arange(len(x)), range(256, len(x), 256))
            values = np.concatenate(
                [self._block(x.subset(b), y.subset(b)).diagonal() for b in blocks]
            )
        else:
            values = np.array([self._one(a, b) for a, b in zip(x.items(), y.items(), strict=True)])
        return values.reshape(-1, 1)

    def _one(self, a: Any, b: Any) -> float:
        value = self.function(a, b)
        if np.size(value) != 1 or np.asarray(value).dtype.kind not in "biuf":
            raise TypeError(
                f"{self.name} must return one real number for two samples, got {value!r:.60}; "
                + self.remedy
            )
        return float(np.asarray(value).item())

    def _block(self, x: Samples, y: Samples) -> FloatArray:
        shape = len(x), len(y)
        if 0 in shape:
            return np.empty(shape)
        result = self.function(x.data, y.data)
        matrix = as_floats(result, f"the result of {self.name}")
        if matrix.shape != shape:
            raise ValueError(f"{self.name} must return shape {shape}, but returned {matrix.shape}")
        return matrix
