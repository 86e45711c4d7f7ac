"""The Fisher geometry of parametric models and of the simplex."""

from genkern._runtime.exports import publish
from genkern.geometry._manifold import (
    curve_length,
    embedding_curvature,
    information,
    natural_gradient,
    pullback_metric,
)
from genkern.geometry._model import ParametricModel
from genkern.geometry._simplex import exp_map, frechet_mean, geodesic, log_map, sphere_map

__all__ = [
    "ParametricModel",
    "curve_length",
    "embedding_curvature",
    "exp_map",
    "frechet_mean",
    "geodesic",
    "information",
    "log_map",
    "natural_gradient",
    "pullback_metric",
    "sphere_map",
]

publish(globals())
