"""Kernels between vectors."""

import numpy as np

import genkern as gk
from conformance.case import BINS, BOTH, Case, grid, vectors
from genkern import divergence as gd

COVARIANCE = (np.eye(BINS) + 0.25).tolist()
ON_VECTORS = [
    gd.SquaredEuclidean(),
    gk.LinearKernel(),
    gk.PolynomialKernel(3, 0.5),
    gk.GaussianKernel(2.0),
    *grid(gk.LaplaceKernel, t=[0.3], exponent=(1, 1.5, 2)),
    *grid(gk.EuclideanHeatKernel, t=[0.7], normalize=BOTH),
    gk.MahalanobisKernel(COVARIANCE, 0.3, ridge=0.5),
    gk.AllSubsetsKernel(0.5, 0.8),
]

CASES = [Case(f, vectors, any_width=not isinstance(f, gk.MahalanobisKernel)) for f in ON_VECTORS]
