"""Morris et al. (2020), TUDataset: NCI1."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

import genkern as gk
from benchmarks.graph_data import molecules
from benchmarks.reproduce.report import Report, Row


def run(runs: int = 1) -> Report:
    """The spread is over the ten folds, so `runs` changes nothing."""
    graphs, y = molecules("NCI1")
    folds = StratifiedKFold(10, shuffle=True, random_state=0)

    def errors(base: gk.Kernel | None) -> NDArray[np.float64]:
        matrix, svm = gk.WeisfeilerLehmanKernel(5, base)(graphs), SVC(kernel="precomputed", C=10)
        return np.asarray(100 - 100 * cross_val_score(svm, matrix, y, cv=folds))

    baseline = Row("Weisfeiler-Lehman (baseline)", errors(None), 15.8)
    minima = gk.AdditiveKernel("intersection", unit_mass=False)
    return Report(
        "NCI1: 10 folds, 5 rounds, normalised, an SVM with C = 10. Nothing is tuned.",
        [baseline, Row("optimal assignment", errors(minima), 15.0, baseline)],
    )
