"""Kernels between series of frames."""

import genkern as gk
from conformance.case import BOTH, Case, grid
from conformance.cases.distribution import each
from conformance.cases.sequence import to_float32


def mixed_lengths(rng, n):
    """At order 2, those of up to 7 steps take the dual form and the others the primal one."""
    return [rng.integers(-12, 12, ((3, 8, 5, 7, 12)[i % 5], 8)) / 8 for i in range(n)]


ON_SERIES = [
    *grid(gk.AutoregressiveKernel, order=[2], t=[2], alpha=[0.25], dual=BOTH, normalize=[False]),
    gk.AutoregressiveKernel(),
    *grid(gk.GlobalAlignmentKernel, sigma=[2.0], band=(None, 3), normalize=BOTH),
    *grid(gk.divergence.TimeWarping, gamma=(0, 0.5), band=(None, 3)),
    gk.AutoregressiveKernel(2, base=gk.GaussianKernel(2.0)),
]


CASES = [
    Case(f, each(lambda rng, i: rng.integers(-12, 12, (3 + i % 4, 2)) / 8), narrow=to_float32)
    for f in ON_SERIES
]
