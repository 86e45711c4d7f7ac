"""Saigo, Vert, Ueda and Akutsu (2004), remote homology on SCOP 1.53."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

import genkern as gk
from benchmarks.reproduce.report import Report, Row
from benchmarks.sequence_data import scop153


def missed_area(matrix: NDArray[Any], roles: NDArray[Any]) -> float:
    train, test = np.flatnonzero((roles == 1) | (roles == 2)), np.flatnonzero(roles >= 3)
    known = matrix[np.ix_(train, train)]
    svm = SVC(kernel="precomputed", class_weight="balanced").fit(known, roles[train] == 1)
    scores = svm.decision_function(matrix[np.ix_(test, train)])
    return float(100 - 100 * roc_auc_score(roles[test] == 3, scores))


def run(runs: int = 1) -> Report:
    """The 54 tasks are fixed, so `runs` changes nothing."""
    proteins, tasks = scop153()

    def areas(kernel: gk.Kernel, *, shift: bool) -> NDArray[np.float64]:
        matrix = kernel(proteins)
        if shift:  # once for all tasks, which uses no labels
            matrix[np.diag_indices_from(matrix)] -= min(0, np.linalg.eigvalsh(matrix)[0])
        return np.array([missed_area(matrix, roles) for roles in tasks])

    mismatch = gk.KmerKernel(5, mismatches=1, alphabet="protein")
    baseline = Row("mismatch (5, 1) (baseline)", areas(mismatch, shift=False), 13)
    return Report(
        "SCOP 1.53: 100 less the area under the ROC curve in percent, over 54 tasks. An SVM with "
        "C = 1\nand balanced classes. Nothing is tuned.",
        [
            baseline,
            Row("local alignment", areas(gk.LocalAlignmentKernel(), shift=True), 7.5, baseline),
        ],
    )
