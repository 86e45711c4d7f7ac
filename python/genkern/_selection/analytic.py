"""P-values of an association test without permutations."""

import math

import numpy as np
from scipy import integrate, linalg, optimize, special, stats

from genkern._selection.design import Design, basis_beyond
from genkern._selection.permuted import without
from genkern._spectral.eigen import Matrix


def clipped(matrix: Matrix) -> Matrix:
    values, vectors = linalg.eigh(matrix, driver="evd")
    return np.asarray((vectors * np.maximum(values, 0)) @ vectors.T)


def for_quantity(G: Matrix, design: Design, residuals: Matrix) -> float:
    """Exact if the quantity has normal errors (Chen et al. 2016)."""
    ratio = float(residuals @ G @ residuals / (residuals @ residuals))
    values = linalg.eigvalsh(without(design.adjusted, G))[len(design.adjusted) :]
    return chance_of_positive(np.asarray(values - ratio, np.float64), abs(ratio))


def for_two_classes(G: Matrix, design: Design, flags: Matrix) -> float:
    """From logistic regression on the covariates (Zhao et al. 2015; Chen et al. 2016)."""
    chances = _logistic_fit(design.adjusted.T * math.sqrt(design.size), flags)
    residuals, roots = flags - chances, np.sqrt(chances * (1 - chances))
    ratio = float(residuals @ G @ residuals / design.size)
    basis = basis_beyond(design.adjusted[:0], roots[:, None] * design.adjusted.T)
    values = linalg.eigvalsh(without(basis, G * roots * roots[:, None]))[len(basis) :]
    return chance_of_positive(np.asarray(values - ratio, np.float64), abs(ratio))


def for_matrix(G: Matrix, design: Design, theirs: Matrix) -> float:
    """A gamma curve with the first three moments that the inner product of two matrices has when
    the residuals are rotated at random, but with the variance that it has when they are permuted
    (Kazi-Aoual et al. 1995), which is larger if some samples stand out in both."""
    ours, m = without(design.adjusted, G), design.size - len(design.adjusted)
    if m < 3:
        raise ValueError("method='analytic' needs 3 more samples than covariates; permute instead")
    identity = without(design.adjusted, np.eye(design.size))
    first, second = (matrix - np.trace(matrix) / m * identity for matrix in (ours, theirs))
    squares = [np.vdot(matrix, matrix) for matrix in (first, second)]
    if min(squares[0] / np.vdot(ours, ours), squares[1] / np.vdot(theirs, theirs)) < 1e-24:
        return 1.0  # every rotation gives the same
    first, second = first / math.sqrt(squares[0]), second / math.sqrt(squares[1])
    variance = 2 / ((m - 1) * (m + 2))
    cubes = np.vdot(first @ first, first) * np.vdot(second @ second, second)
    third = 8 * m * cubes / ((m - 2) * (m - 1) * (m + 2) * (m + 4))
    # A negative skew would end the curve, and give a p-value of 0 beyond.
    skew = max(third / variance**1.5, 0)
    usual = variance * (1 - 1 / m) * np.sum(np.diag(identity) ** 2)
    excess = math.prod(np.sum(np.diag(matrix) ** 2) - usual for matrix in (first, second))
    permuted = variance + excess * (m + 1) * (m + 2) / (m * (m - 1) * (m - 2))
    deviation = math.sqrt(permuted if permuted > 1e-6 * variance else variance)
    return float(stats.pearson3.sf(np.vdot(first, second) / deviation, skew))


def chance_of_positive(weights: Matrix, scale: float) -> float:
    """That a weighted sum of independent chi-squared variables is at least 0 (Imhof 1961).

    The integral runs through the saddle point, where it keeps the digits of a tiny chance.
    """
    if weights.min() >= -1e-12 * scale:
        return 1.0
    if weights.max() <= 1e-12 * scale:
        return 0.0
    if weights.sum() > 0:
        return 1 - chance_of_positive(-weights, scale)
    doubled = weights / weights.max()

    def log_integrand(s: complex) -> complex:
        return complex(-0.5 * np.log(1 - s * doubled).sum() - np.log(s))

    def slope(s: float) -> float:
        return float(0.5 * np.sum(doubled / (1 - s * doubled)) - 1 / s)

    saddle = optimize.brentq(slope, 1e-300, 1 - 1e-15, xtol=1e-300, rtol=1e-6, maxiter=2000)
    width = (0.5 * np.sum((doubled / (1 - saddle * doubled)) ** 2) + saddle**-2) ** -0.5
    peak = log_integrand(saddle).real

    def along(u: float) -> float:  # the height is width * sinh(u), as the tail may fall slowly
        value = log_integrand(complex(saddle, width * math.sinh(u))) - peak
        return float(np.exp(value).real * math.cosh(u))

    area = integrate.quad(along, 0, 40, points=(1, 2, 4, 8), limit=500, epsabs=1e-11)[0]
    return float(min(1, area * width / math.pi * math.exp(peak)))


def cauchy_combination(pvalues: Matrix) -> float:
    """Valid in the tail however the tests depend on each other (Liu and Xie 2020)."""
    inside = np.clip(pvalues, 1e-300, 1 - 1e-15)
    return float(stats.cauchy.sf(np.mean(1 / np.tan(np.pi * inside))))


def _logistic_fit(columns: Matrix, flags: Matrix) -> Matrix:
    """The fitted chances, by Newton's method."""
    logits = np.zeros(len(flags))
    for _ in range(50):
        chances = special.expit(logits)
        information = (columns.T * (chances * (1 - chances))) @ columns
        step = columns @ linalg.lstsq(information, columns.T @ (flags - chances))[0]
        if np.abs(step).max() < 1e-10 and np.abs(logits).max() < 25:
            return np.asarray(chances)
        logits += step
    raise ValueError(
        "the covariates separate the two classes of y, at least for some samples, so "
        "method='analytic' cannot fit them; use method='permutation', or fewer covariates"
    )
