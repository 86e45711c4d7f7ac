"""The types of the expressions that operators and methods build.

Write ``k1 + k2`` rather than ``KernelSum(k1, k2)``. The names matter in a repr or a pickle, and
the parameters in a nested name such as ``first__t``.
"""

from genkern._runtime.exports import publish
from genkern.algebra._arithmetic import (
    DivergencePower,
    DivergenceSum,
    KernelPower,
    KernelSum,
    ScaledDivergence,
    ScaledKernel,
    ShiftedDivergence,
    ShiftedKernel,
)
from genkern.algebra._cached import CachedDivergence
from genkern.algebra._inputs import DivergenceOnField, MappedDivergence
from genkern.algebra._products import KernelExp, KernelPolynomial, KernelProduct
from genkern.algebra._to_divergence import (
    DivergenceLog1p,
    HilbertianMetric,
    NegativeLog,
    SquaredDistance,
)
from genkern.algebra._to_kernel import NegatedDivergence

__all__ = [
    "CachedDivergence",
    "DivergenceLog1p",
    "DivergenceOnField",
    "DivergencePower",
    "DivergenceSum",
    "HilbertianMetric",
    "KernelExp",
    "KernelPolynomial",
    "KernelPower",
    "KernelProduct",
    "KernelSum",
    "MappedDivergence",
    "NegatedDivergence",
    "NegativeLog",
    "ScaledDivergence",
    "ScaledKernel",
    "ShiftedDivergence",
    "ShiftedKernel",
    "SquaredDistance",
]

publish(globals())
