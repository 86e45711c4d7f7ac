"""The Fisher geometry of the simplex. Functions work on the last axis, and broadcast."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from genkern._input.columns import check_row_order, floats_like
from genkern._input.tables import as_floats
from genkern.models._base import Matrix, prior_over


def _histograms(values: Any, name: str, like: Any = None) -> Matrix:
    """With labelled bins in the order of those of `like`, which is p."""
    array = np.asarray(floats_like(values, name, like, "p"), np.float64)
    if array.ndim == 0 or not (np.isfinite(array) & (array >= 0)).all():
        raise ValueError(f"{name} must hold finite, nonnegative counts along its last axis")
    totals = array.sum(axis=-1, keepdims=True)
    if not totals.all():
        raise ValueError(f"{name} has an empty histogram, which is not on the simplex; drop it")
    return np.asarray(array / totals)


def _pair(p: Any, q: Any) -> tuple[Matrix, Matrix]:
    first, second = _histograms(p, "p"), _histograms(q, "q", p)
    if first.shape[-1] != second.shape[-1]:
        raise ValueError(
            f"p has {first.shape[-1]} bins and q has {second.shape[-1]}; they must agree"
        )
    return first, second


def _sinc(angle: Any) -> Matrix:
    return np.asarray(np.sinc(angle / np.pi))


def _toward(p: Matrix, q: Matrix) -> Matrix:
    """The tangent of the unit sphere at sqrt(p) that reaches sqrt(q)."""
    roots = np.sqrt(p) + np.sqrt(q)
    chord = (q - p) / np.where(roots > 0, roots, 1)
    squared = (chord**2).sum(axis=-1, keepdims=True)
    return np.asarray(
        (chord + squared / 2 * np.sqrt(p)) / _sinc(2 * np.arcsin(np.sqrt(squared) / 2))
    )


def _along(p: Matrix, tangent: Matrix) -> Matrix:
    angle = np.linalg.norm(tangent, axis=-1, keepdims=True)
    roots = np.cos(angle) * np.sqrt(p) + _sinc(angle) * tangent
    if (roots < -1e-9).any() or (angle > np.pi / 2 + 1e-9).any():
        raise ValueError(
            "the geodesic leaves the simplex before it gets there; take a shorter step"
        )
    return np.asarray(roots**2)


def sphere_map(p: Any) -> Matrix:
    """``2 sqrt(p)``, an isometry onto part of the sphere of radius 2. Counts are rescaled.

    Parameters
    ----------
    p : array of shape (..., n_bins)
        Histograms along the last axis. Counts are rescaled.

    Returns
    -------
    points : ndarray of shape (..., n_bins)
        Each has the length 2.

    See Also
    --------
    genkern.divergence.FisherRao : The geodesic distance between histograms.
    genkern.geometry.geodesic : The shortest path between two histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.geometry.sphere_map([9, 16])
    array([1.2, 1.6])
    """
    return 2 * np.sqrt(_histograms(p, "p"))


def geodesic(p: Any, q: Any, s: Any) -> Matrix:
    """The point a share `s` of the way from `p` to `q`; an array of shares gives a row for each.

    Parameters
    ----------
    p : array of shape (..., n_bins)
        Histograms along the last axis. Counts are rescaled.
    q : array of shape (..., n_bins)
        Likewise; it is broadcast against `p`.
    s : float or array
        0 gives `p`, and 1 gives `q`.

    Returns
    -------
    points : ndarray of shape (..., n_bins)
        Each sums to 1.

    See Also
    --------
    genkern.geometry.log_map : The velocity from one histogram to another.
    genkern.geometry.frechet_mean : The centre of many histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.geometry.geodesic([1, 0], [0, 1], [1 / 3, 1 / 2]).round(4)
    array([[0.75, 0.25],
           [0.5 , 0.5 ]])
    """
    first, second = _pair(p, q)
    shares = as_floats(s, "s")
    if not np.isfinite(shares).all():
        raise ValueError(f"s must be finite, got {s}")
    return _along(first, shares[..., None] * _toward(first, second))


def log_map(p: Any, q: Any) -> Matrix:
    """The velocity at `p`, which sums to 0, of the geodesic that reaches `q` at time 1.

    Parameters
    ----------
    p : array of shape (..., n_bins)
        Histograms along the last axis. Counts are rescaled.
    q : array of shape (..., n_bins)
        Likewise; it is broadcast against `p`.

    Returns
    -------
    v : ndarray of shape (..., n_bins)
        `q` may not fill a bin that is empty in `p`.

    See Also
    --------
    genkern.geometry.exp_map : Follows a velocity to a histogram.
    genkern.geometry.geodesic : The shortest path between two histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.geometry.log_map([0.5, 0.5], [0.6, 0.4]).round(3)
    array([ 0.101, -0.101])
    """
    first, second = _pair(p, q)
    if ((first == 0) & (second > 0)).any():
        raise ValueError("q fills an empty bin of p, which no velocity describes; smooth p")
    return np.asarray(2 * np.sqrt(first) * _toward(first, second))


def exp_map(p: Any, v: Any) -> Matrix:
    """Where the geodesic from `p` with velocity `v` is at time 1; the inverse of `log_map`.

    Parameters
    ----------
    p : array of shape (..., n_bins)
        Histograms along the last axis. Counts are rescaled.
    v : array of shape (..., n_bins)
        Velocities, each of which sums to 0.

    Returns
    -------
    q : ndarray of shape (..., n_bins)
        A path that leaves the simplex is an error.

    See Also
    --------
    genkern.geometry.log_map : The velocity from one histogram to another.
    genkern.geometry.geodesic : The shortest path between two histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.geometry.exp_map([0.5, 0.5], [0.1, -0.1]).round(3)
    array([0.599, 0.401])
    """
    start, velocity = _histograms(p, "p"), floats_like(v, "v", p, "p")
    sizes = np.abs(velocity).sum(axis=-1)
    if (
        velocity.shape[-1:] != start.shape[-1:]
        or not (np.abs(velocity.sum(axis=-1)) <= 1e-6 * sizes + 1e-15).all()
        or np.isinf(sizes).any()
    ):
        raise ValueError("v must have a finite entry for each bin of p, and sum to 0")
    if ((start == 0) & (velocity != 0)).any():
        raise ValueError("v moves an empty bin of p, which takes infinite speed; smooth p")
    return _along(start, velocity / (2 * np.sqrt(np.where(start > 0, start, 1))))


def frechet_mean(X: Any, weights: Any = None) -> Matrix:
    """The histogram with the least weighted sum of squared Fisher-Rao distances to the rows.

    Parameters
    ----------
    X : array of shape (n_rows, n_bins)
        The histograms. Counts are rescaled.
    weights : array of shape (n_rows,), optional
        Nonnegative, and equal by default.

    Returns
    -------
    mean : ndarray of shape (n_bins,)
        It sums to 1.

    See Also
    --------
    genkern.geometry.geodesic : The shortest path between two histograms.
    genkern.divergence.FisherRao : The geodesic distance between histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.geometry.frechet_mean([[9, 1], [1, 9]]).round(3)
    array([0.5, 0.5])
    """
    rows = _histograms(X, "X")
    if rows.ndim != 2 or len(rows) == 0:
        raise ValueError(f"X must have a row for each histogram, but has shape {rows.shape}")
    check_row_order(weights, "weights", X)
    shares, roots = prior_over(rows, weights, "weights"), np.sqrt(rows)
    mean = shares @ roots
    for _ in range(1000):
        mean /= np.linalg.norm(mean)
        # At the optimum the mean is parallel to this sum, which never leaves the positive orthant.
        pulled = (shares / _sinc(np.arccos(np.minimum(roots @ mean, 1)))) @ roots
        previous, mean = mean, pulled / np.linalg.norm(pulled)
        if np.abs(mean - previous).max() < 1e-14:
            break
    else:
        warnings.warn(
            "the Frechet mean did not settle in 1000 steps", ConvergenceWarning, stacklevel=2
        )
    return np.asarray(mean**2)
