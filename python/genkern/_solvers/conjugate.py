"""Conjugate gradients on a matrix that is never stored, after a pivoted Cholesky preconditioner."""

import warnings

import numpy as np
from scipy import linalg
from sklearn.exceptions import ConvergenceWarning

from genkern._base import Call, Kernel
from genkern._base.definiteness import Definiteness
from genkern._input.samples import Samples
from genkern._runtime.memory import available_bytes
from genkern._runtime.progress import progress_bar
from genkern._solvers.landmarks import Landmarks
from genkern._solvers.problem import IndefiniteError, Problem, Solution
from genkern._solvers.sources import strips, values_between
from genkern._spectral.eigen import Matrix

_MOST_PIVOTS = 3000
_FACTOR_BYTES = 1.2e9
_ROWS_AT_ONCE = 2048


def _factor_rows(landmarks: Landmarks, part: Samples, _: None) -> tuple[Matrix, Matrix]:
    """The features of some samples, and the squared norm that those leave unexplained."""
    kernel: Kernel = landmarks.kernel
    features = np.empty((len(part), landmarks.rank))
    rest = values_between(kernel, Call(part, part, matched=True))[:, 0] + landmarks.means.mean()
    for rows, block in strips(kernel, part, landmarks.samples):
        rest[rows] -= 2 * block.mean(axis=1)
        features[rows] = (block - landmarks.means) @ landmarks.projection
    return features, np.maximum(rest - np.einsum("ij,ij->i", features, features), 0)


class _Preconditioner:
    """Solves the system of one set of weights, for a matrix of low rank plus a diagonal."""

    def __init__(self, features: Matrix, rest: Matrix, weights: Matrix, alpha: float) -> None:
        self.features, self.gains = features, (weights / (weights * rest + alpha))[:, None]
        inner = np.eye(features.shape[1])
        for begin in range(0, len(features), _ROWS_AT_ONCE):
            rows = slice(begin, begin + _ROWS_AT_ONCE)
            scaled = features[rows] * np.sqrt(self.gains[rows])
            inner += scaled.T @ scaled
        self.factor = linalg.cho_factor(inner.T, overwrite_a=True, check_finite=False)
        self.of_ones = self._unconstrained(np.ones_like(self.gains))

    def _unconstrained(self, vectors: Matrix) -> Matrix:
        inner = linalg.cho_solve(
            self.factor, self.features.T @ (self.gains * vectors), check_finite=False
        )
        return np.asarray(self.gains * (vectors - self.features @ inner))

    def __call__(self, vectors: Matrix) -> Matrix:
        """Each column of the result sums to 0, as the intercept asks of the coefficients."""
        free = self._unconstrained(vectors)
        return np.asarray(free - self.of_ones * (free.sum(axis=0) / self.of_ones.sum()))


def by_conjugate_gradients(
    problem: Problem, tol: float, max_iter: int, random: np.random.RandomState
) -> Solution:
    """A second system leaves the probes out. It shares each product, and so costs little."""
    y = problem.targets(problem.everyone)
    probes, left_out = problem.spare(random)
    systems = [problem.weights, problem.weights * ~left_out][: 1 + (len(probes) > 0)]
    multiply = problem.source.multiplier(problem.kernel)
    preconditioners = _preconditioners(problem, systems, random)
    weights = np.repeat(np.column_stack(systems), y.shape[1], axis=1)
    noise = np.divide(problem.alpha, weights, np.zeros_like(weights), where=weights > 0)
    targets = np.tile(y, len(systems))

    def less_mean(columns: Matrix) -> Matrix:
        return np.asarray(columns - np.average(columns, axis=0, weights=weights))

    def norms(columns: Matrix) -> Matrix:
        return np.asarray(np.sqrt((weights * columns**2).sum(axis=0)))

    def ratios(above: Matrix, below: Matrix) -> Matrix:
        return np.asarray(np.divide(above, below, np.zeros_like(above), where=below > 0))

    residual = less_mean(targets)
    scale = norms(residual)
    dual, fitted, direction = np.zeros((3, *targets.shape))
    before, n_products = np.zeros(len(scale)), 0
    with progress_bar(max_iter, "products") as advance:
        while (
            error := float(ratios(norms(residual), scale).max())
        ) > tol and n_products < max_iter:
            parts = zip(preconditioners, np.hsplit(residual, len(systems)), strict=True)
            step = np.hstack([solve(part) for solve, part in parts])
            energy = (residual * step).sum(axis=0)
            direction, before = step + ratios(energy, before) * direction, energy
            product = multiply(direction)
            change = product + noise * direction
            curvature = (direction * change).sum(axis=0)
            if (curvature < 0).any() and problem.kernel.definiteness is Definiteness.UNKNOWN:
                raise IndefiniteError
            length = ratios(energy, curvature)
            dual += length * direction
            fitted += length * product
            residual = less_mean(residual - length * change)
            n_products += 1
            if advance:
                advance(n_products, max_iter)
    if error > tol:
        warnings.warn(
            f"conjugate gradients reached a residual of {error:.2g} in {max_iter} products, and "
            f"not tol={tol:g}; raise max_iter or alpha",
            ConvergenceWarning,
            stacklevel=5,
        )
    intercept = np.average(targets - fitted, axis=0, weights=weights)
    own = slice(0, y.shape[1])
    held_out = (fitted + intercept)[probes, -y.shape[1] :]
    samples = problem.source.take(problem.everyone)
    return Solution(
        samples,
        dual[:, own],
        intercept[own],
        problem.alpha,
        probes,
        held_out,
        n_products,
        error,
    )


def _preconditioners(
    problem: Problem, systems: list[Matrix], random: np.random.RandomState
) -> list[_Preconditioner]:
    size = len(problem.weights)
    room = min(_FACTOR_BYTES, available_bytes() / 3) / (8 * size)
    count = int(max(2, min(_MOST_PIVOTS, size // 4, room)))
    landmarks = Landmarks(problem.kernel, problem.source, problem.weights, count, random)
    features, rest = np.empty((size, landmarks.rank)), np.empty(size)
    with progress_bar(size, "rows") as advance:
        for rows, found in problem.source.map(_factor_rows, landmarks, lambda _: None):
            features[rows], rest[rows] = found
            if advance:
                advance(rows[-1] + 1, size)
    return [_Preconditioner(features, rest, weights, problem.alpha) for weights in systems]
