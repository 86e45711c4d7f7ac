"""The Fisher geometry of a parametric model.

`model` is a `ParametricModel`, or a fitted exponential family from `gk.models`, whose coordinates
are then its natural parameters.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import integrate, linalg

from genkern._base import checks
from genkern.geometry._model import ParametricModel, as_point, jacobian
from genkern.models._base import Matrix, require_fitted
from genkern.models._family import ExponentialFamily


def _parametric(model: Any) -> ParametricModel:
    if isinstance(model, ParametricModel):
        return model
    checks.instance("model", model, ExponentialFamily, "a ParametricModel or an exponential family")
    member = require_fitted(model).with_natural_parameters
    return ParametricModel(
        lambda theta, x: member(theta).score_samples(x),
        sampler=lambda theta, n, rng: member(theta).sample(n, random_state=rng.integers(2**32)),
        n_draws=1000,
    )


def _inverse(information: Matrix, rtol: float = 1e-9) -> Matrix:
    """A pseudo-inverse that does not depend on the parameters' units."""
    roots = np.sqrt(np.where(information.diagonal() > 0, information.diagonal(), 1))
    units = np.outer(roots, roots)
    return np.asarray(linalg.pinvh(information / units, rtol=rtol) / units)


def information(model: Any, theta: Any) -> Matrix:
    """The Fisher information ``G``: the expected outer product of the score at `theta`.

    Parameters
    ----------
    model : fitted exponential family or ParametricModel
        The family of distributions.
    theta : array of shape (k,)
        The parameters; for an exponential family, the natural ones.

    Returns
    -------
    G : ndarray of shape (k, k)
        Symmetric and positive semidefinite.

    See Also
    --------
    genkern.geometry.natural_gradient : A gradient in the Fisher metric.
    genkern.geometry.pullback_metric : The metric in other coordinates.
    genkern.geometry.ParametricModel : A family of densities of your own.

    Examples
    --------
    >>> import genkern as gk
    >>> from scipy.stats import norm
    >>> normal = gk.geometry.ParametricModel(lambda t, x: norm.logpdf(x, *t), interval=(-30, 30))
    >>> gk.geometry.information(normal, [0.0, 2.0]).diagonal().round(6)
    array([0.25, 0.5 ])
    """
    point, family = as_point(theta), _parametric(model)
    if isinstance(model, ExponentialFamily):
        return model.with_natural_parameters(point)._natural_information()
    x, weights = family._nodes(point)
    scores = family._scores(point, x) * np.sqrt(weights)[:, None]
    return scores.T @ scores


def natural_gradient(model: Any, theta: Any, gradient: Any) -> Matrix:
    """``inv(G) @ gradient``, the steepest direction in the Fisher metric.

    Parameters
    ----------
    model : fitted exponential family or ParametricModel
        The family of distributions.
    theta : array of shape (k,)
        The parameters; for an exponential family, the natural ones.
    gradient : array of shape (k,)
        The ordinary gradient with respect to `theta`.

    Returns
    -------
    direction : ndarray of shape (k,)
        By a pseudo-inverse if ``G`` is singular.

    See Also
    --------
    genkern.geometry.information : The Fisher metric at a point.

    Examples
    --------
    >>> import genkern as gk
    >>> model = gk.models.Poisson.from_parameters([1.0])
    >>> gk.geometry.natural_gradient(model, [1.0], [1.0]).round(3)
    array([0.368])
    """
    metric, slope = information(model, theta), as_point(gradient, "gradient")
    if len(slope) != len(metric):
        raise ValueError(f"gradient has {len(slope)} entries, but theta has {len(metric)}")
    direction = _inverse(metric, 1e-14 if isinstance(model, ExponentialFamily) else 1e-9) @ slope
    if (
        np.abs(metric @ direction - slope) > 1e-4 * (np.abs(metric) @ np.abs(direction)) + 1e-300
    ).any():
        warnings.warn(
            "G is singular, and the gradient's part in its null space is dropped", stacklevel=2
        )
    return direction


def pullback_metric(model: Any, mapping: Callable[[Any], Any], phi: Any) -> Matrix:
    """``J.T @ G @ J``: the metric in coordinates `phi`, where ``theta = mapping(phi)``.

    Parameters
    ----------
    model : fitted exponential family or ParametricModel
        The family of distributions.
    mapping : function
        From the new coordinates to `theta`.
    phi : array of shape (m,)
        The point, in the new coordinates.

    Returns
    -------
    metric : ndarray of shape (m, m)
        With ``J`` from central differences.

    See Also
    --------
    genkern.geometry.information : The Fisher metric at a point.
    genkern.geometry.curve_length : The length of a path of parameters.

    Examples
    --------
    >>> import genkern as gk
    >>> model = gk.models.Poisson.from_parameters([1.0])
    >>> gk.geometry.pullback_metric(model, lambda phi: 3 * phi, [0.0]).round(3)
    array([[9.]])
    """
    point = as_point(phi, "phi")
    slopes = jacobian(lambda at: as_point(mapping(at), "mapping(phi)"), point)
    return slopes.T @ information(model, mapping(point)) @ slopes


def curve_length(
    model: Any, curve: Callable[[float], Any], start: float = 0.0, stop: float = 1.0
) -> float:
    """The Fisher length of ``theta = curve(t)``, which is evaluated only between the two times.

    Parameters
    ----------
    model : fitted exponential family or ParametricModel
        The family of distributions.
    curve : function
        From a time to the parameters.
    start : float, default=0.0
        The first time.
    stop : float, default=1.0
        The last time.

    Returns
    -------
    length : float
        In the units of `divergence.FisherRao`.

    See Also
    --------
    genkern.geometry.information : The Fisher metric at a point.

    Examples
    --------
    >>> import genkern as gk
    >>> model = gk.models.Poisson.from_parameters([1.0])
    >>> round(gk.geometry.curve_length(model, lambda t: [t]), 4)
    1.2974
    """
    ends = checks.real("start", start), checks.real("stop", stop)
    low, high = min(ends), max(ends)

    def speed(t: float) -> float:
        step = min((high - low) / 1000, (t - low) / 4, (high - t) / 4)
        velocity = jacobian(
            lambda offset: as_point(curve(t + offset[0]), "curve(t)"), np.zeros(1), step
        )[:, 0]
        return float(np.sqrt(max(float(velocity @ information(model, curve(t)) @ velocity), 0)))

    return float(integrate.quad(speed, low, high, epsrel=1e-7)[0]) if high > low else 0.0


def embedding_curvature(model: Any, theta: Any, x: Any = None) -> Any:
    """How far a model bends away from an exponential family at `theta`.

    With `x`, an array of shape (n, k, k): at each observation, the log-density's Hessian less its
    mean and its regression on the score (Amari and Nagaoka 2000). Without, the expected square of
    that in the Fisher metric, which for one parameter is Efron's (1975) squared curvature.

    Parameters
    ----------
    model : fitted exponential family or ParametricModel
        The family of distributions.
    theta : array of shape (k,)
        The parameters; for an exponential family, the natural ones.
    x : array, optional
        The observations at which the tensor is wanted.

    Returns
    -------
    curvature : float, or ndarray of shape (n, k, k)
        The second if `x` is given.

    See Also
    --------
    genkern.geometry.information : The Fisher metric at a point.
    genkern.geometry.ParametricModel : A family of densities of your own.

    Examples
    --------
    >>> import genkern as gk
    >>> model = gk.models.Poisson.from_parameters([1.0])
    >>> abs(gk.geometry.embedding_curvature(model, [0.0])) < 1e-6
    True
    """
    point, family = as_point(theta), _parametric(model)
    nodes, weights = family._nodes(point)
    scores, hessians = family._scores(point, nodes), family._hessians(point, nodes)
    # Centring the scores changes nothing in expectation, and removes the noise of a finite sample.
    mean_score, mean_hessian = weights @ scores, np.tensordot(weights, hessians, 1)
    centered = scores - mean_score
    inverse = _inverse(centered.T @ (centered * weights[:, None]))
    slopes = np.einsum("mk,n,nk,nij->mij", inverse, weights, centered, hessians, optimize=True)
    if x is not None:
        scores, hessians = (
            family._scores(point, np.asarray(x)),
            family._hessians(point, np.asarray(x)),
        )
    alpha = hessians - mean_hessian - np.tensordot(scores - mean_score, slopes, 1)
    if x is not None:
        return alpha
    return float(np.einsum("n,nij,nji->", weights, inverse @ alpha, inverse @ alpha))
