"""Kashima, Tsuda and Inokuchi (2003), Marginalized kernels between labeled graphs, table 3."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import genkern as gk
from benchmarks.graph_data import molecules, with_hydrogens
from benchmarks.reproduce.report import Report, Row

STOP_PROBABILITIES = np.arange(1, 10) / 10
EPOCHS = 10


def left_out_votes(matrix: NDArray[Any], y: NDArray[Any], order: NDArray[Any]) -> NDArray[Any]:
    """For each sample, the vote of a voted perceptron that saw the others in this order.

    Freund and Schapire (1999). The labels are 1 and -1, and all folds advance together.
    """
    scores, votes = np.zeros_like(matrix), np.zeros(len(y))  # scores[fold, sample]
    for i in order:
        learning = np.arange(len(y)) != i
        scores[learning & (y[i] * scores[:, i] <= 0)] += y[i] * matrix[i]
        votes += learning * np.sign(scores.diagonal())
    return votes


def errors(graphs: list[Any], y: NDArray[Any], runs: int, *, normalize: bool) -> NDArray[Any]:
    """A row for each stop probability, and a column for each order of presentation."""
    orders = [np.tile(np.random.default_rng(s).permutation(len(y)), EPOCHS) for s in range(runs)]
    kernels = (gk.MarginalizedGraphKernel(q, normalize=normalize) for q in STOP_PROBABILITIES)
    matrices = (kernel(graphs) for kernel in kernels)
    votes = np.array([[left_out_votes(K, y, order) for order in orders] for K in matrices])
    return np.asarray(100 * (y * votes <= 0).mean(axis=2))


def run(runs: int = 10) -> Report:
    skeletons, y = molecules("MUTAG")
    graphs = [with_hydrogens(graph) for graph in skeletons]
    rows = []
    for name, normalize in (("raw", False), ("normalised", True)):
        found = errors(graphs, y, runs, normalize=normalize)
        means = found.mean(axis=1)
        for end, i, paper in (("best", means.argmin(), 14.9), ("worst", means.argmax(), 21.3)):
            rows.append(Row(f"{name}, {end}: stop {STOP_PROBABILITIES[i]}", found[i], paper))
    return Report(
        f"MUTAG with hydrogens: voted perceptron, {EPOCHS} epochs, leave-one-out, {runs} orders of "
        "presentation.\nAs in the paper, best and worst go by the left-out error.",
        rows,
    )
