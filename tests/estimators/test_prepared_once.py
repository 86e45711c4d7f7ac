"""A fit and its training matrix share what they derive from the samples."""

import gc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone

import genkern as gk
from genkern.models import CategoricalHMM

MODEL = CategoricalHMM.from_parameters(
    [0.3, 0.7], [[0.8, 0.2], [0.4, 0.6]], [[0.9, 0.1], [0.3, 0.7]]
)
X = MODEL.sample(40, length=12, random_state=0)
Y = np.arange(40) % 2
FISHER = gk.FisherKernel(MODEL, "diagonal", power=0.5)


@pytest.fixture
def scored(monkeypatch):
    """The number of samples and a weak reference to the result, for each computation of scores."""
    calls = []

    def counted(self, X, method=CategoricalHMM.fisher_scores):
        scores = np.array(method(self, X))
        calls.append((len(scores), weakref.ref(scores)))
        return scores

    monkeypatch.setattr(CategoricalHMM, "fisher_scores", counted)
    return calls


@pytest.mark.parametrize(
    "transformer",
    [
        gk.GramTransformer(FISHER),
        gk.GramTransformer(gk.FisherKernel(CategoricalHMM(tol=0.1), "full", sigma="median")),
        gk.GramTransformer(gk.Normalized(FISHER) * 2),
        gk.HilbertEmbedding(FISHER, 3),
        gk.NeighborsTransformer(FISHER.squared_distance(), 39),
        gk.FisherVectors(MODEL, "diagonal"),
    ],
    ids=lambda transformer: type(transformer).__name__,
)
def test_fit_transform_scores_the_samples_once(transformer, scored):
    fitted = clone(transformer)
    found = fitted.fit_transform(X, Y)
    assert [size for size, _ in scored].count(40) == 1
    expected = clone(transformer).fit(X, Y).transform(X)
    if sparse.issparse(found):
        found, expected = found.toarray(), expected.toarray()
    assert_allclose(found, expected, atol=1e-9)


def test_nystroem_scores_only_its_landmarks_and_probes_again(scored):
    many = MODEL.sample(400, length=12, random_state=0)
    features = gk.Nystroem(FISHER, 5, random_state=0)
    found = features.fit_transform(many)
    assert sorted(size for size, _ in scored) == [5, 300, 400]
    assert_allclose(found, features.transform(many), atol=1e-9)


@pytest.mark.parametrize(
    "predictor",
    [gk.KernelRidgeCV(FISHER), gk.MultipleKernelClassifier([FISHER], method="pnorm")],
    ids=lambda predictor: type(predictor).__name__,
)
def test_a_predictor_scores_the_samples_once_and_keeps_only_their_vectors(predictor, scored):
    fitted = clone(predictor).fit(X, Y)
    fitted.predict(X[:3])
    assert [size for size, _ in scored] == [40, 3]
    gc.collect()
    assert scored[0][1]() is None


def test_a_transform_runs_once_and_is_dropped_with_its_kernel(rng):
    results = []

    def constant(rows):
        results.append(weakref.ref(mapped := np.ones_like(rows)))
        return mapped

    kernels = [gk.LinearKernel(), gk.Mapped(gk.LinearKernel(), constant)]
    fitted = gk.MultipleKernelClassifier(kernels).fit(rng.random((40, 3)), Y)
    gc.collect()
    assert fitted.weights_[1] == 0
    assert [result() for result in results] == [None]
