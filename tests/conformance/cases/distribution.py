"""Kernels between fitted distributions and between point sets."""

import numpy as np

import genkern as gk
from conformance.case import BINS, BOTH, Case, counts, grid
from conformance.cases.sequence import dna_model, strings, to_float32
from genkern import models as gm


def each(draw):
    return lambda rng, n: [draw(rng, i) for i in range(n)]


def covariance(rng):
    factor = rng.standard_normal((2, 4))
    return factor @ factor.T / 4 + 0.2 * np.eye(2)


def gaussian(rng, i):
    variances = [covariance(rng), rng.uniform(0.5, 2, 2), 1.5][i % 3]
    return gm.Gaussian.from_parameters(rng.standard_normal(2), variances)


def components(rng, i):
    k = 1 + i % 3
    variances = [covariance(rng) for _ in range(k)] if i % 2 else rng.uniform(0.5, 2, (k, 2))
    return k, rng.standard_normal((k, 2)), variances


def mixture(rng, i):
    k, *rest = components(rng, i)
    return gm.GaussianMixture.from_parameters(rng.dirichlet([2] * k), *rest)


def gaussian_hmm(rng, i):
    k, *rest = components(rng, i)
    return gm.GaussianHMM.from_parameters(rng.dirichlet([2] * k), rng.dirichlet([2] * k, k), *rest)


def categorical_hmm(rng, i):
    return dna_model(rng.integers(1000), 1 + i % 3, left_to_right=i % 2)


def autoregression(rng, i):
    coefficients = 0.3 * rng.standard_normal((1 + i % 2, 2, 2))
    return gm.VectorAutoregression.from_parameters(
        rng.standard_normal(2), coefficients, covariance(rng)
    )


def proportions(rng, i):
    return np.roll(np.append(rng.dirichlet([2, 2]), 0), i) if i % 4 == 1 else rng.dirichlet([2] * 3)


FAMILIES = {
    "Gaussian": gaussian,
    "diagonal": lambda rng, i: gaussian(rng, 1),
    "Bernoulli": lambda rng, i: gm.Bernoulli.from_parameters(proportions(rng, i)[:2]),
    "Categorical": lambda rng, i: gm.Categorical.from_parameters(proportions(rng, i)),
    "Multinomial": lambda rng, i: gm.Multinomial.from_parameters(proportions(rng, i), 4),
    "Poisson": lambda rng, i: gm.Poisson.from_parameters(rng.uniform(0.5, 9) * (i != 1)),
    "Geometric": lambda rng, i: gm.Geometric.from_parameters(rng.uniform(0.2, 0.9)),
    "Gamma": lambda rng, i: gm.Gamma.from_parameters(*rng.uniform(1, 4, 2)),
    "Dirichlet": lambda rng, i: gm.Dirichlet.from_parameters(rng.uniform(1, 5, 2)),
}
ON_FAMILIES = [
    *grid(gk.DistributionProductKernel, rho=(0.5, 0.3, 2)),
    *grid(gk.divergence.DistributionKullbackLeibler, symmetric=BOTH),
]


def cloud(least):
    def draw(rng, i):
        points = rng.integers(-12, 12, (least + i % 4, 2)) / 8
        return gk.PointSet(points, rng.integers(1, 3, len(points))) if i % 2 else points

    return each(draw)


def narrow_cloud(sample):
    if isinstance(sample, gk.PointSet):
        return gk.PointSet(to_float32(sample.points), sample.weights)
    return to_float32(sample)


def draw_model(rng):
    return dna_model(rng.integers(1000))


NORMAL = gm.NormalPrior([0.1, -0.3], 1.5, 0.8)
WISHART = gm.NormalInverseWishartPrior([0.1, -0.3], 2.0, 3.5, [[1, 0.2], [0.2, 2]])
BY_BIN = gm.DirichletPrior(np.arange(1, BINS + 1) / 4)
IGV = gk.InverseGeneralizedVarianceKernel
ON_SETS = {
    0: [
        *grid(gk.MutualInformationKernel, prior=[NORMAL], tempering=(None, 2.0), normalize=[False]),
        gk.MutualInformationKernel(WISHART, normalize=False),
        gk.PosteriorProductKernel(NORMAL, 0.7),
    ],
    1: [
        *grid(IGV, eta=[0.5], beta=(0.5, 0.7), normalize=BOTH),
        *grid(IGV, eta=[0.1], beta=[1], base=[gk.GaussianKernel()], normalize=BOTH),
    ],
    6: [IGV(0, normalize=False)],
}
ON_COUNTS = [
    *grid(
        gk.MutualInformationKernel, prior=(None, BY_BIN), tempering=(None, 2.0), normalize=[False]
    ),
    gk.MutualInformationKernel(gm.DirichletPrior(0.1)),
    *grid(gk.PosteriorProductKernel, prior=(None, BY_BIN), rho=(0.5, 2)),
]

CASES = [
    *(Case(f, each(draw), name=name) for f in ON_FAMILIES for name, draw in FAMILIES.items()),
    Case(gk.DistributionKullbackLeiblerKernel(0.3), each(gaussian)),
    Case(gk.DistributionProductKernel(1), each(mixture)),
    Case(gk.DistributionProductKernel(1, length=3), each(categorical_hmm)),
    Case(gk.DistributionProductKernel(0.7, length=3), each(autoregression)),
    Case(gk.LatentProductKernel(), each(mixture)),
    *(
        Case(gk.LatentProductKernel(length=2), each(d), name=d.__name__)
        for d in (gaussian_hmm, categorical_hmm)
    ),
    *(
        Case(f, cloud(least), narrow=narrow_cloud)
        for least, kernels in ON_SETS.items()
        for f in kernels
    ),
    *(Case(f, counts) for f in ON_COUNTS),
    Case(gk.MutualInformationKernel(draw_model, tempering=2.0, n_draws=3), strings),
]
