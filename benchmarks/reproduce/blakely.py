"""Blakely et al. (2020), FastSK: binding sites of CTCF."""

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

import genkern as gk
from benchmarks.reproduce.report import Report, Row, area_shares
from benchmarks.sequence_data import ctcf


def run(runs: int = 1) -> Report:
    """There is one standard split, so `runs` changes nothing."""
    (train, y), (test, truth) = ctcf("train"), ctcf("test")

    def missed(kernel: gk.Kernel) -> NDArray[np.float64]:
        svm = SVC(kernel="precomputed").fit(kernel(train), y)
        return 100 - 100 * area_shares(truth, svm.decision_function(kernel(test, train)))

    baseline = Row("6-mers (baseline)", missed(gk.KmerKernel(6, alphabet="dna")))
    gapped = missed(gk.KmerKernel(10, gaps=4, both_strands=True))
    return Report(
        "CTCF: 100 less the area under the ROC curve in percent. An SVM with C = 1. Nothing is "
        "tuned.",
        [baseline, Row("gapped k-mers", gapped, 3.0, baseline)],
        single_split=True,
    )
