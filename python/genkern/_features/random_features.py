"""Random features, whose inner products are unbiased for a kernel."""

import math
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, Kernel, checks
from genkern._base.kernel import require_kernel
from genkern._base.rows import n_columns, warn_of_empty_rows
from genkern._estimators.base import OnSamples
from genkern._features.additive_map import bin_features, check_order
from genkern._features.spectra import Doubles, bochner, laplace_rates
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.config import config_context
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar
from genkern._vector.coordinatewise import GammaKernel, LevyKernel

_STRIP_VALUES = 2**21


class RandomFeatures(OnSamples):
    """Random features for a kernel on rows, with an error that falls as ``n_components**-0.5``.

    - Cosines and sines of random projections (Rahimi and Recht 2007) serve `GaussianKernel`,
      `LaplaceKernel`, `EuclideanHeatKernel`, and ``Exponential(psi ** a)`` for ``a <= 1`` and
      ``psi`` `SquaredEuclidean`, `SquaredHellinger`, `TotalVariation` or `RootL1`.
    - The same after `AdditiveFeatureMap` (Vempati et al. 2010) serve `JensenShannonKernel`,
      `ChiSquaredKernel`, and ``Exponential(psi ** a)`` of those two divergences.
    - ``exp(-r @ x)`` for random rates ``r`` (Yang et al. 2014) serves `GammaKernel` and
      `LevyKernel`.

    Parameters
    ----------
    kernel : Kernel
    n_components : int, default=100
    order : int, default=3
        That of the `AdditiveFeatureMap`, where there is one. Its error is the only bias.
    random_state : int, RandomState or None

    Attributes
    ----------
    kernel_ : Kernel
        A copy with nothing left open.

    See Also
    --------
    Nystroem : Approximate features for any kernel, from landmarks.
    AdditiveFeatureMap : Sparse features for an additive kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> features = gk.RandomFeatures(gk.JensenShannonKernel(), 20000, random_state=0)
    >>> Z = features.fit_transform([[1, 0], [0, 5]])
    >>> (Z @ Z.T).round(1)
    array([[1. , 0.5],
           [0.5, 1. ]])
    """

    def __init__(
        self, kernel: Kernel, n_components: int = 100, *, order: int = 3, random_state: Any = None
    ) -> None:
        self.kernel = kernel
        self.n_components = n_components
        self.order = order
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> "RandomFeatures":
        """Learn what the kernel left open, and draw the projections."""
        count = checks.integer("n_components", self.n_components, low=1)
        order = check_order(self.order)
        samples = self._training_samples(X, require_kernel(self.kernel))
        call = Call(samples, samples, matched=True)
        kernel: Kernel = clone(self.kernel)._fitted(call, y)
        random = check_random_state(self.random_state)
        self._bin_map: tuple[str, int, float, bool] | None = None
        self._periodic = not isinstance(kernel, GammaKernel | LevyKernel)
        if isinstance(kernel, GammaKernel | LevyKernel):
            kernel._pairs(call)
            self._weights = laplace_rates(kernel, _fitting(n_columns(call), count), random)
            self._amplitude = math.sqrt(1 / count)
        else:
            spectrum = bochner(kernel)
            kernel._pairs(call)
            first = samples.subset(np.arange(1))
            if spectrum.bin_map is not None:
                step = core.best_map_step(getattr(core.MapKind, spectrum.bin_map), order)
                self._bin_map = spectrum.bin_map, order, step, spectrum.unit_mass
            width = self._inputs(first).shape[1]
            self._weights = spectrum.draw(_fitting(width, (count + 1) // 2), random)
            own = Call(first, first, matched=True)
            self._amplitude = math.sqrt(2 * kernel._pairs(own).listed(own)[0] / count)
        self.kernel_ = kernel
        self._n_features_out = count
        return self

    def transform(self, X: Any) -> FloatArray:
        """A dense array of shape (n_samples, n_components)."""
        check_is_fitted(self)
        samples = self._validated(X, self.kernel_, reset=False)
        call = Call(samples, samples, matched=True)
        dtype = self.kernel_._pairs(call).dtype  # refuses what the kernel would
        warn_of_empty_rows(call, stacklevel=3)
        rows, count = samples.table().values, self._n_features_out
        size = len(samples)
        require_memory(size * count * dtype.itemsize, "the feature matrix", "lower n_components")
        features = np.empty((size, count), dtype)
        width = len(self._weights) if isinstance(rows, np.ndarray) else 0
        height = max(1, _STRIP_VALUES // max(count, width))
        with progress_bar(size, "rows") as advance:
            for begin in range(0, size, height):
                strip = Samples(rows[begin : begin + height].astype(np.float64))
                with np.errstate(over="ignore", invalid="ignore"):
                    waves = self._waves(self._projections(strip)) * self._amplitude
                if not (np.abs(waves) <= np.finfo(dtype).max).all():
                    raise ValueError(f"the features overflow {dtype}; rescale X or the kernel")
                features[begin : begin + height] = waves
                if advance:
                    advance(begin + len(waves), size)
        return features

    def _inputs(self, samples: Samples) -> Any:
        if self._bin_map is None:
            return samples.table().values
        with config_context(progress=False):
            return bin_features(samples, *self._bin_map)[0]

    def _projections(self, samples: Samples) -> Doubles:
        inputs = self._inputs(samples)
        if not isinstance(inputs, np.ndarray):
            return np.asarray(inputs @ self._weights)
        projections = np.empty((len(inputs), self._weights.shape[1]))
        core.project(inputs, self._weights, projections, Call(samples, samples).native())
        return projections

    def _waves(self, projections: Doubles) -> Doubles:
        if not self._periodic:
            return np.exp(-projections)
        cosines, sines = np.cos(projections), np.sin(projections)
        if self._n_features_out % 2:
            # One wave alone is unbiased at this phase, as the frequencies are symmetric about 0.
            cosines[:, -1] = (cosines[:, -1] + sines[:, -1]) / math.sqrt(2)
            sines = sines[:, :-1]
        return np.hstack([cosines, sines])


def _fitting(width: int, count: int) -> tuple[int, int]:
    purpose = f"a projection of {width:,} columns on {count:,} directions"
    require_memory(16 * width * count, purpose, "lower n_components, or use Nystroem")
    return width, count
