"""Ridge regression among the functions of some landmarks, from sums over one pass."""

from typing import Any

import numpy as np
from scipy import linalg

from genkern._base import Kernel
from genkern._input.samples import Samples
from genkern._runtime.progress import progress_bar
from genkern._selection.ridge_path import PENALTIES, Indices
from genkern._solvers.landmarks import Landmarks
from genkern._solvers.problem import Problem, Solution
from genkern._solvers.sources import strips
from genkern._spectral.eigen import Matrix

_Shared = tuple[Kernel, Samples, Matrix]


def _moments(shared: _Shared, part: Samples, columns: tuple[Matrix, Matrix, Any]) -> Matrix:
    """The weighted products among the kernel's values, a constant 1 and the targets: for the
    samples that the second fit keeps, and for those that it leaves out.
    """
    (kernel, landmarks, means), (weights, y, left_out) = shared, columns
    count = len(means)
    sums = np.zeros((2, count + 1 + y.shape[1], count + 1 + y.shape[1]))
    for rows, block in strips(kernel, part, landmarks):
        table = np.empty((len(block), sums.shape[1]))
        np.subtract(block, means, out=table[:, :count])
        table[:, :count] -= table[:, :count].mean(axis=1, keepdims=True)
        table[:, count], table[:, count + 1 :] = 1, y[rows]
        if (weights[rows] != 1).any():
            table *= np.sqrt(weights[rows, None])
        apart = table[left_out[rows]]
        table[left_out[rows]] = 0
        sums[0] += table.T @ table
        sums[1] += apart.T @ apart
    return sums


def _solutions(sums: Matrix, landmarks: Landmarks, alphas: Matrix) -> tuple[Matrix, Matrix]:
    """For each penalty, the coefficients of the landmarks and the intercepts."""
    count, basis = len(landmarks.means), landmarks.projection
    means = sums[count] / sums[count, count]
    spread = sums - np.outer(sums[count], means)
    values, vectors = linalg.eigh(basis.T @ spread[:count, :count] @ basis, driver="evd")
    directions = basis @ vectors
    gains = 1 / (np.maximum(values, 0) + alphas[:, None])
    duals = directions @ (gains[:, :, None] * (directions.T @ spread[:count, count + 1 :]))
    return duals, means[count + 1 :] - (means[:count] + landmarks.means) @ duals


def by_nystroem(problem: Problem, count: int, random: np.random.RandomState) -> Solution:
    """A second fit, from the same sums, predicts some samples and so chooses the penalty."""
    probes, left_out = problem.spare(random)
    landmarks = Landmarks(problem.kernel, problem.source, problem.weights, count, random)
    shared = problem.kernel, landmarks.samples, landmarks.means

    def columns(indices: Indices) -> tuple[Matrix, Matrix, Any]:
        return problem.weights[indices], problem.targets(indices), left_out[indices]

    sums: Matrix = np.zeros(())
    with progress_bar(problem.source.size, "rows") as advance:
        for rows, part in problem.source.map(_moments, shared, columns):
            sums = sums + part
            if advance:
                advance(rows[-1] + 1, problem.source.size)
    alphas, best, held_out = np.array([problem.alpha]), 0, problem.targets(probes)
    if len(probes):
        if problem.loss_on:  # the tuning samples' own comes first, and so wins a tie
            alphas = np.r_[alphas, problem.variance * problem.weights[probes].mean() * PENALTIES]
        duals, intercepts = _solutions(sums[0], landmarks, alphas)
        blocks = strips(problem.kernel, problem.source.take(probes), landmarks.samples)
        predictions = np.vstack([block for _, block in blocks]) @ duals + intercepts[:, None]
        if problem.loss_on:
            best = int(np.argmin(list(map(problem.loss_on(probes), predictions))))
        held_out = predictions[best]
    (dual,), (intercept,) = _solutions(sums[0] + sums[1], landmarks, alphas[[best]])
    return Solution(landmarks.samples, dual, intercept, float(alphas[best]), probes, held_out)
