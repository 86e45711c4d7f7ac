"""Divergences: functions that are small for similar samples."""

from genkern._base import Divergence
from genkern._distribution.kullback_leibler import DistributionKullbackLeibler
from genkern._histogram.divergences import (
    ChiSquared,
    FisherRao,
    JensenShannon,
    KullbackLeibler,
    RootL1,
    SquaredHellinger,
    TotalVariation,
)
from genkern._lowbow.kernel import Lowbow
from genkern._runtime.exports import publish
from genkern._transport.distance import Transport
from genkern._vector.euclidean import SquaredEuclidean
from genkern.algebra._custom import CustomDivergence
from genkern.algebra._function import FunctionDivergence

__all__ = [
    "ChiSquared",
    "CustomDivergence",
    "DistributionKullbackLeibler",
    "Divergence",
    "FisherRao",
    "FunctionDivergence",
    "JensenShannon",
    "KullbackLeibler",
    "Lowbow",
    "RootL1",
    "SquaredEuclidean",
    "SquaredHellinger",
    "TotalVariation",
    "Transport",
]

publish(globals())
