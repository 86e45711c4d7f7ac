"""An object of every public class, each with a use whose result a later release must repeat."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from skbio import TreeNode

import genkern as gk
from conformance.catalogue import CASES
from genkern import models


class Exhibit(NamedTuple):
    stored: Any
    member: str
    arguments: tuple | None = None
    """None for an attribute."""

    def result(self):
        value = getattr(self.stored, self.member)
        value = value if self.arguments is None else value(*self.arguments)
        if isinstance(self.stored, gk.FitDistributions):
            value = gk.parameter_vectors(value)
        return np.asarray(value.toarray() if sparse.issparse(value) else value, float)


def _kernels(rng):
    """The first and the last case of each class."""
    first = {type(case.function): case for case in reversed(CASES)}
    last = {type(case.function): case for case in CASES}
    for case in {id(case): case for case in [*first.values(), *last.values()]}.values():
        yield Exhibit(case.function, "__call__", (case.samples(rng, 3),))


def _models(rng):
    counts, shares = rng.integers(4, size=(20, 3)), rng.dirichlet([2, 3, 4], 20)
    series = list(rng.standard_normal((3, 12, 2)))
    for model, X in [
        (models.Bernoulli(), counts % 2),
        (models.Categorical(), counts[:, 0]),
        (models.Multinomial(5), rng.multinomial(5, shares[0], 20)),
        (models.Poisson(), counts),
        (models.Geometric(), counts),
        (models.Gamma(), shares),
        (models.Dirichlet(), shares),
        (models.Gaussian(), series[0]),
        (models.GaussianMixture(2), series[0]),
        (models.CategoricalHMM(2, "dna", tol=0.1), ["ACGTTGCA", "AACCN"]),
        (models.GaussianHMM(2, tol=0.1), series),
        (models.VectorAutoregression(), series),
    ]:
        yield Exhibit(model.fit(X), "score_samples", (X,))
    yield Exhibit(models.GaussianHMM(2, tol=0.1).fit(series).convergence_, "log_likelihoods")
    yield Exhibit(models.DirichletPrior([1, 2]), "concentration")
    yield Exhibit(models.NormalPrior(variance=2), "variance")
    yield Exhibit(models.NormalInverseWishartPrior(kappa=2), "kappa")


def _estimators(rng):
    X, y = rng.integers(1, 9, (12, 4)), np.arange(12) % 3
    sets, texts = list(rng.standard_normal((4, 8, 2))), ["red fox red hen", "blue sea red sky"]
    kernel, divergence = gk.JensenShannonKernel(t="median"), gk.divergence.JensenShannon()
    for transformer, data in [
        (gk.AdditiveFeatureMap(), X),
        (gk.AffineSubfamily(1, tol=1e-3, random_state=0), X),
        (gk.ExponentialSubfamily(1, random_state=0), X),
        (gk.SphericalSubfamily(1), X),
        (gk.GramTransformer(kernel), X),
        (gk.GramTransformer(gk.FisherKernel(models.CategoricalHMM(tol=0.1), "diagonal")), texts),
        (gk.HilbertEmbedding(kernel, 2), X),
        (gk.NeighborsTransformer(divergence, 2), X),
        (gk.Nystroem(kernel, 4, random_state=0), X),
        (gk.RandomFeatures(kernel, 4, random_state=0), X),
        (gk.SpectralTransform("flip"), divergence(X)),
        (gk.ContextHistograms(1), texts),
        (gk.SegmentHistograms(1), texts),
        (gk.LowbowCurves(), texts),
        (gk.KmerCounts(3, gaps=1), texts),
        (gk.SeriesScaler(), sets),
        (gk.WeisfeilerLehmanCounts(2), [(1 - np.eye(3), "CCO"), (1 - np.eye(2), [7, (1, 0.5)])]),
        (gk.ImageHistograms(1, levels=2), rng.integers(256, size=(2, 4, 4), dtype=np.uint8)),
        (gk.DensityOnNodes(1.0, 20), sets),
        (gk.FitDistributions(models.Gaussian()), sets),
        (gk.FisherVectors(models.GaussianMixture(2), "diagonal"), sets),
    ]:
        yield Exhibit(transformer.fit(data), "transform", (data,))
    kernels = [kernel, gk.BhattacharyyaKernel()]
    for predictor, method in [
        (gk.GenerativeClassifier(models.Poisson()), "predict_proba"),
        (gk.KernelClassifier(kernel), "predict_proba"),
        (gk.KernelRegressor(kernel), "predict"),
        (gk.KernelRidgeCV(kernel), "predict"),
        (gk.MultipleKernelClassifier(kernels), "decision_function"),
        (gk.MultipleKernelRegressor(kernels), "predict"),
    ]:
        yield Exhibit(predictor.fit(X, y), method, (X,))
    phylogeny = gk.divergence.Transport(tree=TreeNode.read(["((a:1,b:2):3,(c:4,d:5):6);"]))
    yield Exhibit(phylogeny, "__call__", (pd.DataFrame(X, columns=list("abcd")),))
    yield Exhibit(gk.ReferenceSet(divergence, X), "__call__", (X[:2],))
    yield Exhibit(gk.RKHSFunction(kernels[1], X, y), "__call__", (X[:2],))
    yield Exhibit(gk.PointSet(sets[0], np.arange(8)), "weights")
    yield Exhibit(gk.check_definiteness(kernels[1], X), "eigenvalue")
    yield Exhibit(gk.two_sample_test(kernel, X[:6], X[6:]), "statistic")
    yield Exhibit(gk.association_test(kernel, X, y), "statistic")
    comparison = gk.compare_kernels(kernels, X, y, cv=2)
    yield Exhibit(comparison, "__len__", ())
    yield Exhibit(comparison[0], "scores")


def exhibits():
    rng = np.random.default_rng(0)
    return [*_kernels(rng), *_models(rng), *_estimators(rng)]
