"""Explicit features for the additive histogram kernels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from genkern._base import Call, checks
from genkern._base.rows import checked_rows, warn_of_empty_rows
from genkern._estimators.base import OnSamples
from genkern._histogram.base import domain_for
from genkern._histogram.divergences import TotalVariation
from genkern._input.estimators import sparse_output
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar

_KINDS = ("js", "chi2", "intersection", "hellinger")


def check_order(order: Any) -> int:
    return checks.integer("order", order, low=0, high=core.largest_map_order)


def bin_features(
    samples: Samples, kind: str, order: int, step: float, unit_mass: bool
) -> tuple[Any, Call]:
    """An array for dense rows and a CSR array for sparse ones, and what was noticed on the way."""
    call = Call(samples, samples)
    rows, _ = checked_rows(call, domain_for(unit_mass))
    features = core.BinFeatures(rows, getattr(core.MapKind, kind), order, step)
    table = samples.table().values
    shape, dtype = (table.shape[0], features.width), table.dtype
    remedy = "lower order, or transform a block of rows at a time"
    with progress_bar(shape[0], "rows") as advance:
        native = core.watched(call.native(), advance)
        if not sparse.issparse(table):
            require_memory(shape[0] * shape[1] * dtype.itemsize, "the feature matrix", remedy)
            dense = np.empty(shape, dtype)
            features.write_dense(dense, native)
            return dense, call
        # scikit-learn's linear models refuse 64-bit indices.
        index = np.dtype(np.int32 if max(features.stored, *shape) < 2**31 else np.int64)
        n_bytes = features.stored * (dtype.itemsize + index.itemsize)
        require_memory(n_bytes, "the feature matrix", remedy)
        values, columns = np.empty(features.stored, dtype), np.empty(features.stored, index)
        offsets = np.empty(shape[0] + 1, index)
        features.write_sparse(values, columns, offsets, native)
    return sparse.csr_array((values, columns, offsets), shape=shape), call


class AdditiveFeatureMap(OnSamples):
    """Features whose inner products approximate `AdditiveKernel` (Vedaldi and Zisserman 2012).

    A bin with the value ``p`` gives ``2 order + 1`` adjacent features: ``sqrt(p)`` times weighted
    cosines and sines of ``j step log(p)``. Empty bins give zeros, so sparse rows stay sparse. With
    `unit_mass`, one last feature is 1 for empty rows.

    Parameters
    ----------
    kind : {"js", "chi2", "intersection", "hellinger"}, default="js"
        "hellinger" is the one feature ``sqrt(p)``, which gives `BhattacharyyaKernel` exactly.
    order : int, default=3
        From 0 to 100.
    step : float, optional
        Between frequencies. By default, the one with the least `error_`.
    unit_mass : bool, default=True
        Rescale each row to sum to 1.

    Attributes
    ----------
    step_ : float
    error_ : float
        The largest error of one bin's term, relative to the larger of its two values. Between
        histograms the kernel's error is at most twice this.

    See Also
    --------
    AdditiveKernel : Sums over the bins, with nothing to tune.
    Nystroem : Approximate features for any kernel, from landmarks.

    Examples
    --------
    >>> import genkern as gk
    >>> Z = gk.AdditiveFeatureMap("chi2").fit_transform([[1, 1], [3, 1]])
    >>> Z.shape, round(float(Z[0] @ Z[1]), 1)
    ((2, 15), 0.9)
    """

    def __init__(
        self, kind: str = "js", order: int = 3, *, step: float | None = None, unit_mass: bool = True
    ) -> None:
        self.kind = kind
        self.order = order
        self.step = step
        self.unit_mass = unit_mass

    def _function(self) -> Any:
        return TotalVariation(unit_mass=self.unit_mass)  # any function of counts reads them alike

    def fit(self, X: Any, y: Any = None) -> "AdditiveFeatureMap":
        """Check the parameters and `X`. Nothing is learnt but the number of columns."""
        kind, order = checks.option("kind", self.kind, _KINDS), check_order(self.order)
        native = getattr(core.MapKind, kind)
        step = core.best_map_step(native, order) if self.step is None else self.step
        step = checks.positive("step", step, high=1e6)
        samples = self._training_samples(X, self._function())
        checked_rows(Call(samples, samples), domain_for(self.unit_mass))
        self.step_, self.error_ = step, core.map_error(native, order, step)
        self._settings = kind, 0 if kind == "hellinger" else order, step, bool(self.unit_mass)
        return self

    def transform(self, X: Any) -> Any:
        """An array for dense input, and CSR for sparse input."""
        check_is_fitted(self)
        samples = self._validated(X, self._function(), reset=False)
        features, call = bin_features(samples, *self._settings)
        warn_of_empty_rows(call, stacklevel=3)
        legacy = isinstance(X, sparse.spmatrix)
        return sparse_output(self, sparse.csr_matrix(features) if legacy else features)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """``<column>_sqrt``, ``<column>_cos1``, ``<column>_sin1``, ..., and ``empty_row``."""
        check_is_fitted(self)
        _, order, _, unit_mass = self._settings
        waves = ["sqrt", *(f"{wave}{j + 1}" for j in range(order) for wave in ("cos", "sin"))]
        columns = _check_feature_names_in(self, input_features)
        names = [f"{column}_{wave}" for column in columns for wave in waves]
        return np.array(names + ["empty_row"] * unit_mass, dtype=object)
