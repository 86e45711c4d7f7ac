"""Kernels between histograms."""

import genkern as gk
from conformance.case import BOTH, Case, counts, grid, logits
from genkern import divergence as gd

HILBERTIAN = (
    gd.JensenShannon,
    gd.ChiSquared,
    gd.TotalVariation,
    gd.SquaredHellinger,
    gd.RootL1,
    gd.FisherRao,
)
ON_LOGITS = [
    *(kind(logits=True) for kind in HILBERTIAN),
    *grid(gd.KullbackLeibler, symmetric=BOTH, logits=[True]),
]
ON_COUNTS = [
    *(f for kind in HILBERTIAN for f in grid(kind, unit_mass=BOTH)),
    *grid(gd.KullbackLeibler, symmetric=BOTH, smoothing=(0.0, 0.25), unit_mass=BOTH),
    *grid(gk.JensenShannonKernel, t=[0.7], unit_mass=BOTH, normalize=BOTH),
    *grid(gk.HeatKernel, t=[0.7], unit_mass=BOTH, normalize=BOTH),
    *grid(gk.KullbackLeiblerKernel, t=[0.7], smoothing=(0.0, 0.25)),
    *grid(gk.ProbabilityProductKernel, rho=(0.3, 1, 2.5), unit_mass=BOTH),
    *grid(gk.MultinomialKernel, n_trials=(3,), unit_mass=BOTH),
    gk.MultinomialKernel(100),
    *grid(gk.MultinomialSumKernel, lengths=("geometric", "poisson"), rate=[0.005], unit_mass=BOTH),
    gk.MultinomialSumKernel("geometric", 0.9, rate_bounds=(0.1, 0.99)),
    gk.MultinomialSumKernel("poisson", 3.0, rate_bounds=(0.1, 10)),
    *grid(gk.AdditiveKernel, kind=("js", "chi2", "intersection"), unit_mass=BOTH),
    *grid(gk.JensenTsallisKernel, order=(0, 0.4, 1, 1 + 1e-9, 1.5, 2, 3), weighted=BOTH),
    gk.JensenTsallisKernel(0.7, unit_mass=False),
    gk.GammaKernel(0.3, 2.0),
    *grid(gd.Aitchison, pseudocount=(1.0, 0.01)),
]


CASES = [Case(f, counts, any_width=True) for f in ON_COUNTS]
CASES += [Case(f, logits, any_width=True) for f in ON_LOGITS]
