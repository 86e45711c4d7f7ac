"""Fisher kernels of each kind of model."""

import numpy as np

import genkern as gk
from conformance.case import BINS, Case, counts, grid
from conformance.cases.sequence import (
    BANDED,
    DIAGONAL,
    DNA,
    FULL,
    OTHER,
    series,
    strings,
    to_float32,
)
from genkern import models as gm

MIXTURE = gm.GaussianMixture.from_parameters([0.3, 0.7], FULL.means_, FULL.variances_)

DIAGONAL_MIXTURE = gm.GaussianMixture.from_parameters([0.3, 0.7], FULL.means_, [[1, 0.5], [2, 1]])

MULTINOMIAL = gm.Multinomial.from_parameters(np.arange(1, BINS + 1) / 66)
ON_STRINGS = [
    gk.FisherKernel(BANDED),
    gk.FisherKernel(DNA, np.eye(14) + 0.1, sigma=2.0),
    gk.FisherKernel(DNA, np.arange(1, 15), per_length=True, power=1.5, normalize=True),
    *grid(gk.FisherKernel, model=[[DNA, OTHER]], form=("likelihood_ratio", "top"), prior=[[1, 3]]),
]
ON_COUNTS = [
    gk.FisherKernel(MULTINOMIAL),
    gk.FisherKernel(MULTINOMIAL, normalize=True, sigma=2.0),
]


CASES = [
    *(Case(f, strings) for f in ON_STRINGS),
    *(Case(f, counts) for f in ON_COUNTS),
    *(
        Case(gk.FisherKernel(m), series, narrow=to_float32)
        for m in (DIAGONAL, FULL, MIXTURE, DIAGONAL_MIXTURE)
    ),
]
