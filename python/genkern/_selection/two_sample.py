"""The maximum mean discrepancy test (Gretton et al. 2012)."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from genkern._base import Divergence, Kernel, Pairwise, checks
from genkern._base.kernel import require_kernel
from genkern._input.point_sets import holds_numbers
from genkern._input.pooling import pooled
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.callers import warn
from genkern._selection.streamed import Streamed
from genkern._spectral.eigen import Matrix

_POOL = "X followed by Y"


@dataclass(frozen=True, eq=False)
class TwoSampleResult:
    """The result of `two_sample_test`.

    Attributes
    ----------
    statistic : float
        The unbiased estimate of the squared maximum mean discrepancy, which can be negative.
    pvalue : float
        At least ``1 / (n_permutations + 1)``.
    null_distribution : ndarray of shape (n_permutations,)

    See Also
    --------
    two_sample_test : Tests whether two sets of samples differ.

    Examples
    --------
    >>> import genkern as gk
    >>> result = gk.two_sample_test(gk.GaussianKernel(), [0, 1, 2], [7, 8, 9], random_state=0)
    >>> round(result.statistic, 3), result.null_distribution.shape
    (0.899, (9999,))
    """

    statistic: float
    pvalue: float
    null_distribution: Matrix = field(repr=False)


def two_sample_test(
    kernel: Kernel | Divergence,
    X: Any,
    Y: Any,
    *,
    n_permutations: int = 9999,
    random_state: Any = None,
) -> TwoSampleResult:
    """Test whether two sets of independent samples come from one distribution.

    The statistic is the mean kernel value within `X`, plus that within `Y`, minus twice that
    between them. The p-value is the share of random regroupings, the observed one included, that
    reach it. What the kernel left open is learnt from the pooled samples, without their groups.
    Past a few thousand samples the matrix is never held.

    Parameters
    ----------
    kernel : Kernel or Divergence
        A divergence ``psi`` stands for the kernel ``-psi``, which gives the energy distance.
    X, Y : samples
        At least two each. For a kernel on real vectors, they may be plain numbers.
    n_permutations : int, default=9999
        At most 10**7.
    random_state : int or RandomState, optional

    Returns
    -------
    result : TwoSampleResult
        It has the `statistic` and the `pvalue`.

    See Also
    --------
    association_test : Tests an outcome, with covariates and strata.
    TwoSampleResult : What `two_sample_test` returns.

    Examples
    --------
    >>> import genkern as gk
    >>> X, Y = [[9, i] for i in range(8)], [[i, 9] for i in range(8)]
    >>> gk.two_sample_test(gk.JensenShannonKernel("median"), X, Y, random_state=0).pvalue < 0.01
    True
    """
    function = -kernel if isinstance(kernel, Divergence) else require_kernel(kernel)
    checks.integer("n_permutations", n_permutations, low=1, high=10**7)
    rng = check_random_state(random_state)
    x, y = as_side(X, "X", function), as_side(Y, "Y", function)
    for side in (x, y):
        if len(side) < 2:
            raise ValueError(f"the test needs two samples or more in {side.name}, got {len(side)}")
    pool = pooled([x, y], _POOL, rows=function._traits().rows)
    matrix = Streamed.of(function, pool)
    values, share = _contrast(len(x), len(y))
    in_x = np.arange(len(pool)) < len(x)

    def regrouped(count: int) -> Matrix:
        return np.array([np.where(rng.permutation(in_x), *values) for _ in range(count)])

    first = matrix.forms(np.array([np.where(in_x, *values), np.ones(len(pool))]))
    if matrix.diagonal.any() and not (first.largest or matrix.offset):
        warn(
            "the kernel is 0 between all different samples, so the test can find nothing; "
            "widen it, for instance with a bandwidth of 'median'"
        )
    observed = float(first.values[0] + share * first.values[1])
    null = np.concatenate(
        [matrix.forms(regrouped(n)).values for n in matrix.batches(n_permutations)]
    )
    null += share * first.values[1]
    # Regroupings that tie with the observed one must count, however they were rounded.
    reached = np.count_nonzero(null >= observed - 1e-12 * first.largest)
    return TwoSampleResult(observed, (1 + int(reached)) / (1 + int(n_permutations)), null)


def _contrast(m: int, n: int) -> tuple[tuple[float, float], float]:
    """Values u for the samples of X and of Y, and a number c, for which the statistic weighs each
    pair of different samples by ``u[i] u[j] + c``."""
    within_x, within_y, between = 1 / (m * (m - 1)), 1 / (n * (n - 1)), 1 / (m * n)
    share = (m + n - 1) * between**2 / ((m - 1) * (n - 1)) / (within_x + within_y + 2 * between)
    return (math.sqrt(within_x - share), -math.sqrt(within_y - share)), share


def as_side(data: Any, name: str, kernel: Pairwise) -> Samples:
    # For a histogram kernel, a list of numbers is more likely one histogram, and stays an error.
    samples, traits = Samples(data, name), kernel._traits()
    if traits.rows and traits.signed and holds_numbers(samples):
        return Samples(as_floats(data, name)[:, None], name)
    return samples
