"""Every public estimator, with samples to fit it on."""

import inspect

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

import genkern as gk
from conformance.cases.graph import graphs
from conformance.cases.lowbow import documents
from conformance.cases.sequence import ternary
from genkern import models as gm


def counts(rng, n):
    return rng.integers(1, 9, (n, 6)).astype(float)


def against_twelve(rng, n):
    """Kernel values against 12 training samples; symmetric if those are the rows."""
    values = rng.random((12, 12))
    return (values + values.T)[:n]


def clouds(rng, n):
    return list(rng.standard_normal((n, 12, 2)))


def images(rng, n):
    return rng.integers(256, size=(n, 8, 8, 3), dtype=np.uint8)


def strings(rng, n):
    return ["".join(rng.choice(list("ACGT"), 20)) for _ in range(n)]


JS = gk.JensenShannonKernel("median")
TRANSFORMERS = [
    (gk.GramTransformer(gk.Cached(JS)), counts),
    (gk.GramTransformer(gk.Mapped(JS, gk.DensityOnNodes(0.7, n_nodes=20))), clouds),
    (gk.GramTransformer(gk.LowbowKernel(smoothing=0.1, n_points=2)), documents),
    (gk.GramTransformer(gk.MultiresolutionKernel(JS, gk.ImageHistograms(depth=1))), images),
    (gk.Nystroem(JS, 5), counts),
    (gk.RandomFeatures(gk.GaussianKernel(), 10), counts),
    (gk.AdditiveFeatureMap(), counts),
    (gk.NeighborsTransformer(gk.divergence.JensenShannon(), n_neighbors=2), counts),
    (gk.HilbertEmbedding(gk.divergence.JensenShannon()), counts),
    (gk.SpectralTransform(), against_twelve),
    (gk.FisherVectors(gm.CategoricalHMM(2, max_iter=2, tol=0)), ternary),
    (gk.FisherVectors(gm.GaussianHMM(2, max_iter=2, tol=0), "diagonal"), clouds),
    (gk.FisherVectors(gm.GaussianMixture(2)), clouds),
    (gk.FitDistributions(gm.Gaussian()), clouds),
    (gk.DensityOnNodes(0.7, n_nodes=20), clouds),
    (gk.ImageHistograms(depth=1), images),
    (gk.SegmentHistograms(), documents),
    (gk.ContextHistograms(), strings),
    (gk.KmerCounts(3, gaps=1), strings),
    (gk.SeriesScaler(), clouds),
    (gk.WeisfeilerLehmanCounts(1), graphs),
    (gk.LowbowCurves(n_points=2), documents),
    (gk.AffineSubfamily(2), counts),
    (gk.SphericalSubfamily(2), counts),
    (gk.ExponentialSubfamily(2), counts),
]
PREDICTORS = [
    gk.GenerativeClassifier(gm.Multinomial()),
    gk.KernelClassifier(JS),
    gk.KernelRegressor(JS),
    gk.KernelRidgeCV(JS),
    gk.MultipleKernelClassifier([JS, gk.LinearKernel()]),
    gk.MultipleKernelRegressor([JS, gk.LinearKernel()]),
]
"""All are fitted on `counts` and `LABELS`."""
LABELS = [0, 1] * 6


def public_estimators():
    classes = (c for name in gk.__all__ if inspect.isclass(c := getattr(gk, name)))
    return {c for c in classes if issubclass(c, BaseEstimator) and hasattr(c, "fit")}


def as_array(features):
    if sparse.issparse(features):
        return features.toarray()
    if isinstance(features, list) and isinstance(features[0], np.ndarray):
        return np.array([series.ravel() for series in features])
    return gk.parameter_vectors(features) if isinstance(features[0], gm.Gaussian) else features


def name_of(value):
    return type(value).__name__ if isinstance(value, BaseEstimator) else value.__name__
