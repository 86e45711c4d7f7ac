"""Divergences: functions that are small for similar samples."""

from genkern._base import Divergence
from genkern._distribution.kullback_leibler import DistributionKullbackLeibler
from genkern._histogram.communities import Aitchison, BrayCurtis, Jaccard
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
from genkern._series.warping import TimeWarping
from genkern._transport.distance import Transport
from genkern._transport.unifrac import UniFrac
from genkern._vector.euclidean import SquaredEuclidean
from genkern.algebra._custom import CustomDivergence
from genkern.algebra._function import FunctionDivergence

__all__ = [
    "Aitchison",
    "BrayCurtis",
    "ChiSquared",
    "CustomDivergence",
    "DistributionKullbackLeibler",
    "Divergence",
    "FisherRao",
    "FunctionDivergence",
    "Jaccard",
    "JensenShannon",
    "KullbackLeibler",
    "Lowbow",
    "RootL1",
    "SquaredEuclidean",
    "SquaredHellinger",
    "TimeWarping",
    "TotalVariation",
    "Transport",
    "UniFrac",
]

publish(globals())
