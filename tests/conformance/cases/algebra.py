"""The algebra, over histogram and vector kernels."""

import numpy as np
from scipy import sparse

import genkern as gk
from conformance.case import BINS, Case, counts, vectors
from genkern import divergence as gd


def shared_bins(x, y):
    x, y = (row.toarray() if sparse.issparse(row) else row for row in (x, y))
    return float(((x > 0) & (y > 0)).sum())


def mass_gaps(X, Y):
    return np.abs(np.subtract.outer(*(np.ravel(rows.sum(axis=1)) for rows in (X, Y))))


def doubled(X):
    return 2 * X


JS, TV, KL = gd.JensenShannon(), gd.TotalVariation(), gd.KullbackLeibler(smoothing=0.5)
CHI2, AFFINITY = gk.ChiSquaredKernel(0.7), gk.BhattacharyyaKernel(unit_mass=False)

ON_COUNTS = [
    CHI2 + AFFINITY,
    CHI2 * AFFINITY,
    CHI2 * gk.JensenShannonKernel(),
    2.5 * CHI2,
    CHI2 + 0.5,
    AFFINITY**3,
    CHI2**0.3,
    CHI2.exp(),
    CHI2.polynomial([1, 0, 0.5]),
    JS + TV,
    JS + KL,
    2.5 * JS,
    JS + 0.5,
    JS**0.3,
    TV.log1p(),
    -TV,
    JS.metric(),
    (JS + 0.5).metric(),
    (CHI2 * AFFINITY).squared_distance(),
    *(gk.AdditiveKernel(kind).squared_distance() for kind in ("js", "chi2", "intersection")),
    (2 * CHI2 + AFFINITY + 1).squared_distance(),
    CHI2.negative_log(),
    gk.Exponential(JS**0.5, t=2.0),
    gk.Exponential(KL),
    gk.Exponential((CHI2.squared_distance() + CHI2.negative_log() + 1).log1p().metric() * 2),
    gk.Reciprocal(JS, 0.5, 1.5),
    gk.Reciprocal(CHI2.squared_distance() ** 0.7),
    gk.Centered(CHI2.squared_distance() + 1, np.arange(BINS) / 8),
    gk.Normalized(AFFINITY + 0.5 * gk.JensenShannonKernel(normalize=False)),
    gk.Normalized(gk.PolynomialKernel()),
    gk.GaussianOver(CHI2 * AFFINITY, 2.0),
    gk.Cached(CHI2),
    gk.Cached(gk.Exponential(KL)),
    gk.Mapped(gk.ChiSquaredKernel(unit_mass=False), doubled),
    gk.OnField(CHI2, slice(2, 7)),
    gk.Cached(JS),
    gk.Mapped(gd.TotalVariation(unit_mass=False), doubled),
    gk.OnField(JS, slice(2, 7)),
    gk.Exponential(gk.Cached(CHI2.squared_distance())),
    gk.FunctionKernel(shared_bins, "positive"),
    gd.FunctionDivergence(mass_gaps, "negative", vectorized=True),
]
ON_VECTORS = [
    gk.Normalized(gk.LinearKernel()),
    gk.Normalized(gk.AllSubsetsKernel()),
    gk.GaussianOver(gk.GaussianKernel(2.0), 0.7),
    gk.GaussianOver(gk.LinearKernel(), 2.0),
]

CASES = [
    Case(
        function,
        samples,
        any_width=not isinstance(function, gk.Centered | gk.OnField | gk.algebra.DivergenceOnField),
        slow=isinstance(function, gk.FunctionKernel),
    )
    for functions, samples in [(ON_COUNTS, counts), (ON_VECTORS, vectors)]
    for function in functions
]
