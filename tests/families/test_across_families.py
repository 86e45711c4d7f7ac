"""What holds across the families."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer

import genkern as gk
from genkern._input.graphs import GraphSet
from genkern._lowbow import kernel as lowbow
from genkern.divergence import Transport


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (
            lambda: gk.MultiresolutionKernel(gk.Exponential(Transport()), [0, 1]).definiteness,
            "differ in mass",
        ),
        (
            lambda: gk.LowbowCurves(analyzer=CountVectorizer(max_features=2)).fit(["a dog"]),
            "max_features",
        ),
        (
            lambda: gk.ImageHistograms().transform(np.zeros((32, 32, 3), np.uint8)),
            "one colour image",
        ),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises(ValueError, match=message):
        action()


def test_a_reference_set_reads_its_documents_and_graphs_once(monkeypatch):
    built = []
    for module, name in [(lowbow, "curves_of"), (GraphSet, "arrays")]:
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, f=original: built.append(1) or f(*a))
    edge = [[0, 1], [1, 0]]
    for kernel, Y, queries in [
        (gk.LowbowKernel(), ["the dog bit", "the man"], [["a new dog"], ["two more new words"]]),
        (
            gk.MarginalizedGraphKernel(),
            [(edge, "CO"), (edge, "CC")],
            [[(edge, "NC")], [(edge, "SC")]],
        ),
    ]:
        reference = gk.ReferenceSet(kernel, Y)
        for X in queries:
            expected = kernel(X, Y)
            built.clear()
            assert_allclose(reference(X), expected, rtol=1e-12)
            assert len(built) == 1
