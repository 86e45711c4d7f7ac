"""A matrix of values that the core has prepared but not yet computed."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base.call import Call
from genkern._runtime.native import core


@dataclass(frozen=True, slots=True)
class Values:
    """Arithmetic on it is entry by entry, and runs on each tile as the driver produces it."""

    pairs: core.Pairs
    float32: bool

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(np.float32 if self.float32 else np.float64)

    def __add__(self, other: "Values | float") -> "Values":
        if isinstance(other, Values):
            return Values(core.add(self.pairs, other.pairs), self.float32 and other.float32)
        return self.affine(1, other)

    def __mul__(self, other: "Values | float") -> "Values":
        if isinstance(other, Values):
            return Values(core.multiply(self.pairs, other.pairs), self.float32 and other.float32)
        return self.affine(other, 0)

    def __pow__(self, exponent: float) -> "Values":
        return Values(core.power(self.pairs, exponent), self.float32)

    def listed(self, call: Call) -> list[float]:
        return core.values(self.pairs, call.native())

    def like(self, matrix: NDArray[Any]) -> "Values":
        return Values(self.pairs, matrix.dtype == np.float32)

    def log_add(self, other: "Values") -> "Values":
        return Values(core.log_add(self.pairs, other.pairs), self.float32 and other.float32)

    def polynomial(self, coefficients: list[float]) -> "Values":
        return Values(core.polynomial(self.pairs, coefficients), self.float32)

    def finite(self) -> "Values":
        """For factors of a derivative whose other factor is 0 where this one is infinite."""
        return Values(core.finite(self.pairs), self.float32)

    def widened(self, call: Call) -> "Values":
        """The same, computed slowly in numbers that neither underflow nor overflow on the way."""
        return Values(core.widened(self.pairs, call.native()), self.float32)

    def affine(self, scale: float, offset: float) -> "Values":
        return Values(core.affine(self.pairs, scale, offset), self.float32)

    def exp(self, scale: float = 1) -> "Values":
        return Values(core.exp(self.pairs, scale), self.float32)

    def expm1(self, scale: float = 1) -> "Values":
        return Values(core.expm1(self.pairs, scale), self.float32)

    def log(self) -> "Values":
        return Values(core.log(self.pairs), self.float32)

    def log1p(self) -> "Values":
        return Values(core.log1p(self.pairs), self.float32)

    def clamp(self, low: float = -math.inf, high: float = math.inf) -> "Values":
        return Values(core.clamp(self.pairs, low, high), self.float32)


def outer_sum(call: Call, first: list[float], second: list[float]) -> Values:
    # Float32, so that it leaves the dtype to the values that it is combined with.
    return Values(core.outer_sum(first, second, call.native()), float32=True)
