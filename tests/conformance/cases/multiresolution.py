"""Histograms that are nested in a tree of regions."""

from functools import partial

import genkern as gk
from conformance.case import Case, counts

TREE = [[3, 1], [2, [0, 4]]]


NESTED = [
    gk.MultiresolutionKernel(gk.JensenShannonKernel(2.0), TREE),
    gk.MultiresolutionKernel(gk.ChiSquaredKernel(0.7), TREE, [0.2, 1, 0.6, 0], unit_mass=False),
    gk.MultiresolutionKernel(gk.AdditiveKernel() + gk.GeodesicKernel(), TREE, 0.3),
]


CASES = [Case(f, partial(counts, bins=15)) for f in NESTED]
