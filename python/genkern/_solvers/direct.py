"""Solvers that hold the whole matrix, and predict each sample or group from all the others."""

from contextlib import suppress

import numpy as np
from scipy import linalg

from genkern._base import Call
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.progress import progress_bar
from genkern._selection.bandwidths import WORTHWHILE
from genkern._selection.ridge_path import PENALTIES, RidgePath, by_size, center
from genkern._solvers.problem import IndefiniteError, Problem, Solution
from genkern._solvers.sources import values_between
from genkern._spectral.eigen import EIGH_COPIES, Matrix


def _matrix(problem: Problem, copies: int) -> tuple[Samples, Matrix]:
    size = len(problem.weights)
    require_memory(
        8 * copies * size**2, f"a direct solve for {size:,} samples", "set solver='auto'"
    )
    samples = problem.source.take(problem.everyone)
    return samples, values_between(problem.kernel, Call(samples, samples))


def by_cholesky(problem: Problem) -> Solution:
    """The penalty moves from that of the tuning samples for as long as it pays."""
    samples, matrix = _matrix(problem, 2)
    weights, y = problem.weights, problem.targets(problem.everyone)
    means, roots = center(matrix, weights, problem.variance), np.sqrt(weights)[:, None]
    mean, work = np.average(y, axis=0, weights=weights), np.empty_like(matrix, order="F")

    def at(alpha: float) -> Solution:
        work[:] = matrix.T
        work[np.diag_indices_from(work)] += alpha
        lower, failed = linalg.lapack.dpotrf(work, lower=True, overwrite_a=True)
        if failed:
            raise IndefiniteError
        solved = linalg.cho_solve((lower, True), roots * (y - mean), check_finite=False)
        # Held-out residuals need the inverse's diagonal blocks, less what the lift adds to them.
        inverse = linalg.lapack.dtrtri(lower, lower=True, overwrite_c=True)[0].T
        lifted = roots / np.sqrt(weights.sum() * (problem.variance * weights.sum() + alpha))
        residuals = solved / (np.einsum("ij,ij->i", inverse, inverse)[:, None] - lifted**2)
        for members in (group for same_size in by_size(problem.groups) for group in same_size):
            rows = inverse[members]
            block = rows @ rows.T - lifted[members] * lifted[members].T
            residuals[members] = np.linalg.solve(block, solved[members])
        dual = roots * solved
        return Solution(
            samples, dual, mean - means @ dual, alpha, problem.everyone, y - residuals / roots
        )

    best = at(problem.alpha)
    if problem.loss_on is None:
        return best
    loss, limits = problem.loss_on(problem.everyone), problem.variance * weights.mean() * PENALTIES
    least, n_tried = loss(best.held_out), 0
    with progress_bar(None, "penalties") as advance, suppress(IndefiniteError):
        for step in (3, 1 / 3):
            while limits.min() <= step * best.alpha <= limits.max():
                before, other = least, at(step * best.alpha)
                if (value := loss(other.held_out)) < least:
                    best, least = other, value
                if advance:
                    advance(n_tried := n_tried + 1, 0)
                if value >= (1 - WORTHWHILE) * before:
                    break
            if best.alpha != problem.alpha:
                break
    return best


def by_eigenvalues(problem: Problem, *, flip: bool) -> Solution:
    """Far slower, but it can repair negative eigenvalues."""
    samples, matrix = _matrix(problem, EIGH_COPIES)
    matrix /= problem.variance
    path, y = (
        RidgePath(matrix, problem.weights).repaired(flip=flip),
        problem.targets(problem.everyone),
    )
    alphas = (
        PENALTIES * problem.weights.mean()
        if problem.loss_on
        else np.array([problem.alpha / problem.variance])
    )
    alphas = np.maximum(alphas, 10 * path.rounding)
    predictions = y - path.held_out(y, alphas, problem.groups)[0]
    best = (
        int(np.argmin(list(map(problem.loss_on(problem.everyone), predictions))))
        if problem.loss_on
        else 0
    )
    dual, intercept = path.solve(y, alphas[best])
    alpha = float(alphas[best] * problem.variance) if problem.loss_on else problem.alpha
    return Solution(
        samples, dual / problem.variance, intercept, alpha, problem.everyone, predictions[best]
    )
