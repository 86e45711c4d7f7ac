"""What is proved about a kernel or a divergence. The closure rules are the core's."""

from enum import Enum

from genkern._runtime.native import core

Guarantee = core.Guarantee
Diagonal = core.Diagonal


class Definiteness(Enum):
    """The strongest property that holds for every set of valid samples.

    See Also
    --------
    check_definiteness : Tests a claim of definiteness on samples.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.JensenShannonKernel().definiteness is gk.Definiteness.INFINITELY_DIVISIBLE
    True
    """

    INFINITELY_DIVISIBLE = "infinitely_divisible"
    """Every positive power, taken entry by entry, is positive semidefinite."""
    POSITIVE = "positive"
    """Every Gram matrix is positive semidefinite."""
    CONDITIONALLY_POSITIVE = "conditionally_positive"
    """``c @ K @ c >= 0`` whenever ``sum(c) == 0``; enough for an SVM and for kernel PCA."""
    NEGATIVE = "negative"
    """``c @ D @ c <= 0`` whenever ``sum(c) == 0``."""
    UNKNOWN = "unknown"
    """No guarantee."""

    def __repr__(self) -> str:
        return str(self)


def guarantee(
    definiteness: Definiteness,
    *,
    symmetric: bool = True,
    nonnegative: bool = False,
    diagonal: Diagonal = Diagonal.unknown,
    unbounded: bool = False,
) -> Guarantee:
    claim = getattr(core.Definiteness, definiteness.name)
    return Guarantee(claim, symmetric, nonnegative, diagonal, unbounded)


HILBERTIAN = guarantee(Definiteness.NEGATIVE, nonnegative=True, diagonal=Diagonal.zero)
POSITIVE = guarantee(Definiteness.POSITIVE)
POSITIVE_VALUED = guarantee(Definiteness.POSITIVE, nonnegative=True)
DIVISIBLE = guarantee(Definiteness.INFINITELY_DIVISIBLE, nonnegative=True)
