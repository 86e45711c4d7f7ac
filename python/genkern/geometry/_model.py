"""A family of densities, with the expectations and derivatives that geometry needs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import integrate

from genkern._base import checks
from genkern._base.parameters import Parameters
from genkern.models._base import Matrix, parameter


def as_point(theta: Any, name: str = "theta") -> Matrix:
    return parameter(np.atleast_1d(theta), name, 1)


def jacobian(function: Callable[[Matrix], Any], theta: Matrix, step: float = 1e-3) -> Matrix:
    """Central differences of fourth order, on a new last axis. Steps shrink with a parameter."""
    columns = []
    for shift in np.diag(step * np.where(theta == 0, 1, np.clip(np.abs(theta), 0.01, 1))):
        near, far = (
            np.asarray(function(theta + k * shift)) - np.asarray(function(theta - k * shift))
            for k in (1, 2)
        )
        columns.append((8 * near - far) / (12 * shift.sum()))
    result = np.stack(columns, axis=-1)
    if not np.isfinite(result).all():
        raise ValueError(
            f"the derivative at {theta} is not finite; move off the boundary, or lower step"
        )
    return result


class ParametricModel(Parameters):
    """Your own family of densities. Give one of `support`, `interval` and `sampler`.

    Parameters
    ----------
    log_density : callable
        ``log_density(theta, x)`` gives a value for each observation in the array `x`, where
        `theta` is a vector. It is differentiated numerically.
    support : array, optional
        Every observation of a discrete model, to sum over.
    interval : pair of floats, optional
        The range of a density on the line, to integrate over. Its ends may be infinite.
    sampler : callable, optional
        ``sampler(theta, n, rng)`` draws `n` observations, to average over.
    n_draws : int, default=100000
    random_state : int, default=0
    step : float, default=1e-3
        Of the differences, relative to a parameter whose size is between 0.01 and 1.

    See Also
    --------
    genkern.geometry.information : The Fisher metric at a point.

    Examples
    --------
    >>> import genkern as gk
    >>> import math
    >>> def coin(theta, x):
    ...     return x * math.log(theta[0]) + (1 - x) * math.log(1 - theta[0])
    >>> model = gk.geometry.ParametricModel(coin, support=[0, 1])
    >>> gk.geometry.information(model, [0.5]).round(4)
    array([[4.]])
    """

    def __init__(
        self,
        log_density: Callable[[Any, Any], Any],
        *,
        support: Any = None,
        interval: tuple[float, float] | None = None,
        sampler: Callable[[Any, int, np.random.Generator], Any] | None = None,
        n_draws: int = 100_000,
        random_state: int = 0,
        step: float = 1e-3,
    ) -> None:
        self.log_density = log_density
        self.support = support
        self.interval = interval
        self.sampler = sampler
        self.n_draws = n_draws
        self.random_state = random_state
        self.step = step

    def _logs(self, theta: Matrix, x: Any) -> Matrix:
        values = np.asarray(self.log_density(theta, x), np.float64)
        if values.size != len(x) or np.isnan(values).any():
            raise ValueError(
                f"log_density must give one number for each observation, and did not at {theta}"
            )
        return values.ravel()

    def _scores(self, theta: Matrix, x: Any) -> Matrix:
        return jacobian(lambda at: self._logs(at, x), theta, checks.positive("step", self.step))

    def _hessians(self, theta: Matrix, x: Any) -> Matrix:
        return jacobian(lambda at: self._scores(at, x), theta, self.step)

    def _nodes(self, theta: Matrix) -> tuple[Any, Matrix]:
        """Observations, and weights with which a sum over them is an expectation."""
        if sum(given is not None for given in (self.support, self.interval, self.sampler)) != 1:
            raise ValueError("give exactly one of support, interval and sampler")
        if self.sampler is not None:
            n = checks.integer("n_draws", self.n_draws, low=1)
            return self.sampler(theta, n, np.random.default_rng(self.random_state)), np.full(
                n, 1 / n
            )
        x, sizes = (
            (np.asarray(self.support), 1.0)
            if self.interval is None
            else self._quadrature(theta, *self.interval)
        )
        weights = sizes * np.exp(self._logs(theta, x))
        if not abs(weights.sum() - 1) < 1e-6:
            raise ValueError(
                f"the density's total is {weights.sum():.6g}, not 1; normalise it, or give a "
                "support or interval that fits it closely"
            )
        kept = weights > 1e-40
        return x[kept], weights[kept]

    def _quadrature(self, theta: Matrix, low: float, high: float) -> tuple[Matrix, Matrix]:
        """Gauss-Legendre nodes on the pieces that SciPy finds it needs for the density."""

        def density(angle: float) -> float:  # the tangent maps a finite range onto the line
            return float(np.exp(self._logs(theta, np.tan([angle]))[0]) / np.cos(angle) ** 2)

        # A scan finds a narrow peak that the adaptive rule would step over.
        ends = math.atan(low), math.atan(high)
        scan = np.linspace(ends[0], ends[1], 200_001)[1:-1]
        peak = int(self._logs(theta, np.tan(scan)).argmax())
        offsets = np.outer(4 ** np.arange(9), [-1, 1]).ravel()
        points = scan[np.unique(np.clip(peak + offsets, 0, len(scan) - 1))].tolist()
        pieces = integrate.quad_vec(density, *ends, epsrel=1e-12, points=points, full_output=True)[
            2
        ].intervals
        nodes, sizes = np.polynomial.legendre.leggauss(64)
        halves = np.diff(pieces) / 2
        angles = (pieces.mean(axis=1, keepdims=True) + halves * nodes).ravel()
        return np.tan(angles), (halves * sizes).ravel() / np.cos(angles) ** 2
