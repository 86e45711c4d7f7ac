"""The Gaussian kernel after whitening."""

from typing import Any

import numpy as np
from scipy import linalg

from genkern._base import Call, Divergence, Guarantee, Traits, Values, checks
from genkern._base.definiteness import HILBERTIAN
from genkern._base.pairwise import BOUNDS, Bounds, unlearnt
from genkern._base.rows import checked_rows
from genkern._input.columns import given_labels, require_one_order, warn_if_stripped
from genkern._input.containers import columns_of
from genkern._input.identity import identify
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, Table
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._vector.euclidean import SquaredEuclidean
from genkern.algebra._bandwidth import Bandwidth
from genkern.algebra._exponential import ExponentialForm


def _dense(table: Table) -> FloatArray:
    n_rows, n_columns = table.values.shape
    require_memory(24 * n_columns * (n_rows + n_columns), "whitening", "reduce the dimension first")
    return np.asarray(table.dense(), np.float64)


def _median_row(rows: FloatArray) -> FloatArray:
    """Of about 100 rows. Between two middle values it takes the one nearer to 0."""
    some = np.vstack([rows[:: len(rows) // 100 + 1], np.zeros(rows.shape[1])])
    result: FloatArray = np.median(some if len(some) % 2 else some[:-1], axis=0)
    return result


class _SquaredMahalanobis(Divergence):
    def __init__(self, covariance: Any, ridge: float) -> None:
        self.covariance = covariance
        self.ridge = ridge

    def _guarantee(self) -> Guarantee:
        checks.real("ridge", self.ridge, low=0)
        return HILBERTIAN

    def _factor(self) -> FloatArray:
        if self.covariance is None:
            raise unlearnt("covariance=None", "give a matrix")
        covariance = symmetric_matrix(self.covariance, "covariance")
        covariance += self.ridge * np.eye(len(covariance))
        if core.is_singular(covariance, True):
            raise ValueError("covariance is not positive definite; raise ridge")
        return linalg.cholesky(covariance, lower=True)

    def _pairs(self, call: Call) -> Values:
        factor = self._factor()
        checked_rows(call, core.Domain.vector)  # refuses NaN while its position is still the user's
        names = columns_of(self.covariance)
        columns = call.y.table().columns or call.x.table().columns
        if names and columns and not given_labels(self.covariance) and set(names) != set(columns):
            names = None  # they only count the positions
        if names is None:
            require_one_order(call.x, call.y, "a covariance without names", rows=True)
        elif given_labels(self.covariance):
            warn_if_stripped(call.x, "covariance")
        layout = Table(factor, "covariance", names)

        def dense(samples: Samples) -> FloatArray:
            rows = _dense(samples.table().aligned_with(layout))
            if rows.shape[1] != len(factor):
                raise ValueError(
                    f"{samples.name} has {rows.shape[1]} columns, but covariance has {len(factor)}"
                )
            return rows

        def whiten(rows: FloatArray, origin: Any) -> Samples:
            return Samples(linalg.solve_triangular(factor, (rows - origin).T, lower=True).T)

        def reference() -> tuple[Samples, Any]:
            # Whitening far from the origin would round the differences away. Unlike a mean, a
            # median is not dragged off by an outlier.
            rows = dense(call.y)
            origin = _median_row(rows) if len(rows) else 0
            return whiten(rows, origin), origin

        y, origin = call.y.derived(("whitened", identify((factor, layout.columns))), reference)
        x = y if call.x is call.y else whiten(dense(call.x), origin)
        pairs = SquaredEuclidean()._pairs(call.between(x, y)).pairs
        return Values(pairs, call.x.table().float32 and call.y.table().float32)

    def _traits(self) -> Traits:
        return Traits(rows=True, stationary=True)


class MahalanobisKernel(ExponentialForm):
    """``exp(-t (x - y) @ inv(covariance + ridge I) @ (x - y))``. Infinitely divisible.

    Whitened rows are dense, so sparse input takes the memory of dense input.

    Parameters
    ----------
    covariance : symmetric array of shape (d, d), optional
        By default `GramTransformer` learns it, and adds a millionth of each variance (1 for a
        constant column) so that it is never singular.
    t : float or "median", default=1.0
    ridge : float, default=0.0
    t_bounds : pair of floats or "fixed"
        The range in which a Gaussian process may tune `t`.

    See Also
    --------
    GaussianKernel : The usual kernel on real vectors.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.MahalanobisKernel([[4, 0], [0, 1]])([[0, 0]], [[2, 0], [0, 2]]).round(3)
    array([[0.368, 0.018]])
    """

    def __init__(
        self,
        covariance: Any = None,
        t: Bandwidth = 1.0,
        *,
        ridge: float = 0.0,
        t_bounds: Bounds = BOUNDS,
    ) -> None:
        self.covariance = covariance
        self.t = t
        self.ridge = ridge
        self.t_bounds = t_bounds

    def _divergence(self) -> Divergence:
        return _SquaredMahalanobis(self.covariance, self.ridge)

    def _fitted(self, call: Call, y: Any) -> "MahalanobisKernel":
        if self.covariance is not None:
            return super()._fitted(call, y)
        checked_rows(call, core.Domain.vector)
        rows = _dense(call.x.table())
        if len(rows) < 2:
            raise ValueError(f"a covariance needs two samples or more, got {len(rows)} sample")
        covariance = np.atleast_2d(np.cov(rows - rows[0], rowvar=False))
        variances = covariance.diagonal()
        covariance = covariance + np.diag(np.where(variances > 0, 1e-6 * variances, 1.0))
        return self._replace(covariance=covariance)._fitted(call, y)
