"""The kernels for strings and series, with their defaults, on real data."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import genkern as gk
from benchmarks.sequence_data import UCR, ctcf, ucr


def test_binding_sites():
    (X, y), (new, truth) = ctcf("train"), ctcf("test")
    model = gk.KernelClassifier(gk.KmerKernel(10, gaps=4, both_strands=True)).fit(X, y)
    assert roc_auc_score(truth, model.decision_function(new)) >= 0.965


@pytest.mark.slow
def test_ten_sets_of_series():
    model = gk.KernelClassifier(gk.GlobalAlignmentKernel())
    assert (
        np.mean([model.fit(*ucr(name, "train")).score(*ucr(name, "test")) for name in UCR]) >= 0.91
    )
