"""Generative models. Each has `fit`, `score_samples`, `sample` and `from_parameters`."""

from genkern._runtime.exports import publish
from genkern.models._autoregression import VectorAutoregression
from genkern.models._categorical_hmm import CategoricalHMM
from genkern.models._counts import Bernoulli, Geometric, Poisson
from genkern.models._family import ExponentialFamily
from genkern.models._gaussian import Gaussian
from genkern.models._gaussian_hmm import GaussianHMM
from genkern.models._hmm import ConvergenceReport
from genkern.models._mixture import GaussianMixture
from genkern.models._multinomial import Categorical, Multinomial
from genkern.models._positive import Dirichlet, Gamma
from genkern.models._priors import DirichletPrior, NormalInverseWishartPrior, NormalPrior

__all__ = [
    "Bernoulli",
    "Categorical",
    "CategoricalHMM",
    "ConvergenceReport",
    "Dirichlet",
    "DirichletPrior",
    "ExponentialFamily",
    "Gamma",
    "Gaussian",
    "GaussianHMM",
    "GaussianMixture",
    "Geometric",
    "Multinomial",
    "NormalInverseWishartPrior",
    "NormalPrior",
    "Poisson",
    "VectorAutoregression",
]

publish(globals())
