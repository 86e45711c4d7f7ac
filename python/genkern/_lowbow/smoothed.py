"""Smoothed histograms that stay sparse under the kernels that have a sparse form for them."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr

from genkern._base import Call, Values
from genkern._base.rows import Engine, ImplicitRows, n_columns, on_rows
from genkern._base.values import outer_sum
from genkern._input.derived import trusted
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core


class SmoothedSamples(ImplicitRows):
    """The rows (p + c) / (1 + c m), which are made dense only if `data` is asked for."""

    def __init__(self, points: Any, smoothing: float, source: Samples) -> None:
        self.width = points.shape[1]
        if (empty := np.diff(points.indptr) == 0).any():
            uniform = sparse.csr_array(np.full((1, self.width), 1 / self.width))
            points = points + sparse.csr_array(empty[:, None].astype(float)) @ uniform
            points.sort_indices()
        self.raw = trusted(points, source.name)
        self.smoothing = smoothing
        self.name = source.name
        self.kept = self.raw.kept = source.kept
        self._derived = {}

    def __len__(self) -> int:
        return len(self.raw)

    @cached_property
    def data(self) -> Any:
        require_memory(
            24 * len(self) * self.width,
            "this base has no sparse form under smoothing, and a dense point of every curve",
            "use a smaller vocabulary, or a geodesic, Jensen-Shannon or chi-squared base",
        )
        return (self.raw.data.toarray() + self.smoothing) / (1 + self.smoothing * self.width)

    def shortcut(
        self, call: Call, engine: Engine, domain: core.Domain, *args: Any, **options: Any
    ) -> Values | None:
        assert isinstance(call.y, SmoothedSamples)
        raw, c = call.between(self.raw, call.y.raw), self.smoothing
        total, measure = 1 + c * self.width, core.Domain.measure
        if engine in _AFFINE_FORMS:
            smoothed, scale, offset = _AFFINE_FORMS[engine]
            return on_rows(raw, smoothed, measure, c).affine(scale, offset).clamp(low=0)
        match engine:
            case core.kullback_leibler:
                added = options["smoothing"]
                mass = 1 if domain == core.Domain.histogram else 1 + added * self.width
                options["smoothing"] = c + added * total
                return on_rows(raw, engine, core.Domain.histogram, *args, **options) * mass
            case core.engines.fisher_rao if domain == measure:
                return on_rows(raw, core.smoothed_squared_hellinger, measure, c) ** 0.5 * 2
            case core.engines.fisher_rao:
                return on_rows(raw, core.smoothed_fisher_rao, measure, c)
            case core.log_affinity:
                return (on_rows(raw, core.smoothed_squared_hellinger, measure, c) * -0.5).log1p()
            case core.engines.total_variation:
                return on_rows(raw, engine, measure) * (1 / total)
            case core.engines.intersection:
                return on_rows(raw, engine, measure).affine(1 / total, 1 - 1 / total)
            case core.engines.midpoint_entropy:
                first, second = (_entropies(side.data, c, total) for side in (raw.x, raw.y))
                divergence = on_rows(raw, core.smoothed_jensen_shannon, measure, c)
                return divergence + outer_sum(raw, first, second) * 0.5
            case core.power_product:
                return _power_product(raw, args[0], c, total)
            case core.squared_euclidean:
                return on_rows(raw, engine, domain) * total**-2
        return None


# Each engine is offset + scale * another, which takes the smoothing as its argument.
_AFFINE_FORMS: dict[Engine, tuple[Engine, float, float]] = {
    core.engines.jensen_shannon: (core.smoothed_jensen_shannon, 1, 0),
    core.engines.chi_squared: (core.smoothed_chi_squared, 1, 0),
    core.engines.root_l1: (core.smoothed_root_l1, 1, 0),
    core.engines.squared_hellinger: (core.smoothed_squared_hellinger, 1, 0),
    core.engines.affinity_deficit: (core.smoothed_squared_hellinger, 0.5, 0),
    core.engines.additive_jensen_shannon: (core.smoothed_jensen_shannon, -1 / math.log(2), 1),
    core.engines.additive_chi_squared: (core.smoothed_chi_squared, -0.5, 1),
}


def _entropies(points: Any, c: float, total: float) -> list[float]:
    terms = points.copy()
    terms.data = entr((points.data + c) / total)
    absent = points.shape[1] - np.diff(points.indptr)
    return list((terms.sum(axis=1) + absent * entr(c / total)).tolist())


def _power_product(raw: Call, rho: float, c: float, total: float) -> Values:
    """Each power is that of an absent word, plus a sparse excess."""
    floor = (c / total) ** rho

    def excess(side: Samples) -> Samples:
        rows = side.data.copy()
        with np.errstate(over="ignore"):
            share = -np.expm1(-rho * np.log1p(rows.data / c))
        rows.data = ((rows.data + c) / total) ** rho * share
        return trusted(rows, side.name)

    shifted = raw.mapped(excess)
    half = n_columns(raw) * floor / 2
    own = ((floor * (s.data.sum(axis=1) + half)).tolist() for s in (shifted.x, shifted.y))
    return on_rows(shifted, core.power_product, core.Domain.measure, 1.0) + outer_sum(raw, *own)
