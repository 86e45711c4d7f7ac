"""The maximum mean discrepancy test (Gretton et al. 2012)."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from genkern._base import Call, Divergence, Kernel, checks
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import evaluate
from genkern._input.matrices import symmetric_matrix
from genkern._input.point_sets import holds_numbers
from genkern._input.pooling import pooled
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._selection.matrices import fitted_on
from genkern._spectral.eigen import Matrix, centered

_BATCH = 256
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

    Parameters
    ----------
    kernel : Kernel or Divergence
        A divergence ``psi`` stands for the kernel ``-psi``, which gives the energy distance.
    X, Y : samples
        At least two each. For a kernel on real vectors, they may be plain numbers.
    n_permutations : int, default=9999
        At most 10**7.
    random_state : int or RandomState, optional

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
    x, y = _side(X, "X", function), _side(Y, "Y", function)
    for side in (x, y):
        if len(side) < 2:
            raise ValueError(f"the test needs two samples or more in {side.name}, got {len(side)}")
    pool = pooled([x, y], _POOL, rows=function._traits().rows)
    function = fitted_on(function, pool)
    values = evaluate(function, Call(pool, pool))
    matrix = _between_samples(symmetric_matrix(values, "the pooled matrix"))

    in_x = np.arange(len(pool)) < len(x)
    observed = float(_statistics(matrix, in_x[None])[0])
    batches = np.diff([*range(0, n_permutations, _BATCH), n_permutations])
    null = np.concatenate(
        [
            _statistics(matrix, np.array([rng.permutation(in_x) for _ in range(size)]))
            for size in batches
        ]
    )
    # Regroupings that tie with the observed one must count, however they were rounded.
    reached = np.count_nonzero(null >= observed - 1e-12 * np.abs(matrix).max())
    return TwoSampleResult(observed, (1 + int(reached)) / (1 + int(n_permutations)), null)


def _side(data: Any, name: str, kernel: Kernel) -> Samples:
    # For a histogram kernel, a list of numbers is more likely one histogram, and stays an error.
    samples, traits = Samples(data, name), kernel._traits()
    if traits.rows and traits.signed and holds_numbers(samples):
        return Samples(as_floats(data, name)[:, None], name)
    return samples


def _between_samples(matrix: Matrix) -> Matrix:
    """The matrix centred, which leaves the statistic as it is, and with a zero diagonal."""
    had_diagonal = matrix.diagonal().any()
    np.fill_diagonal(matrix, 0)
    if had_diagonal and not matrix.any():
        warnings.warn(
            "the kernel is 0 between all different samples, so the test can find nothing; "
            "widen it, for instance with a bandwidth of 'median'",
            stacklevel=3,
        )
    # Centred along with them, a narrow kernel's own diagonal would drown the other values.
    np.fill_diagonal(matrix, matrix.sum() / (matrix.size - len(matrix)))
    matrix = centered(matrix)
    np.fill_diagonal(matrix, 0)
    return matrix


def _statistics(matrix: Matrix, in_x: Any) -> Matrix:
    """For each row of flags. `matrix` has a zero diagonal."""
    # Sums over the larger group are found by difference, which would cancel for the smaller one.
    flags = (in_x if in_x[0].mean() <= 0.5 else ~in_x).astype(np.float64)
    m, totals = flags[0].sum(), matrix.sum(axis=0)
    n = len(matrix) - m
    within = np.einsum("ij,ij->i", flags @ matrix, flags)
    between = flags @ totals - within
    rest = totals.sum() - within - 2 * between
    return np.asarray(within / (m * (m - 1)) + rest / (n * (n - 1)) - 2 * between / (m * n))
