"""Smoothed histograms that stay sparse under the kernels that have a sparse form for them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr

from genkern._base.call import Call
from genkern._base.values import Values
from genkern._input.derived import trusted
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core


class SmoothedSamples(Samples):
    """The rows (p + c) / (1 + c m), which are made dense only if `data` is asked for."""

    def __init__(self, points: Any, smoothing: float, source: Samples) -> None:
        self.n_words = points.shape[1]
        if (empty := np.diff(points.indptr) == 0).any():
            uniform = sparse.csr_array(np.full((1, self.n_words), 1 / self.n_words))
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
            24 * len(self) * self.n_words,
            "this base has no sparse form under smoothing, and a dense point of every curve",
            "use a smaller vocabulary, or a geodesic, Jensen-Shannon or chi-squared base",
        )
        return (self.raw.data.toarray() + self.smoothing) / (1 + self.smoothing * self.n_words)


# Each is offset + scale * engine, with the smoothing as the engine's argument.
_SPARSE_FORMS: dict[tuple[Any, ...], tuple[Callable[..., core.Pairs], float, float]] = {
    ("jensen_shannon",): (core.smoothed_jensen_shannon, 1, 0),
    ("chi_squared",): (core.smoothed_chi_squared, 1, 0),
    ("root_l1",): (core.smoothed_root_l1, 1, 0),
    ("squared_hellinger",): (core.smoothed_squared_hellinger, 1, 0),
    ("affinity_deficit",): (core.smoothed_squared_hellinger, 0.5, 0),
    ("additive_jensen_shannon",): (core.smoothed_jensen_shannon, -1 / math.log(2), 1),
    ("additive_chi_squared",): (core.smoothed_chi_squared, -0.5, 1),
}


@dataclass(frozen=True)
class SmoothedCall(Call):
    @property
    def n_columns(self) -> int:
        return self.x.n_words if isinstance(self.x, SmoothedSamples) else super().n_columns

    def on_rows(
        self,
        engine: Callable[..., core.Pairs],
        domain: core.Domain,
        *args: float,
        smoothing: float = 0,
        symmetric: bool = True,
    ) -> Values:
        if isinstance(self.x, SmoothedSamples) and isinstance(self.y, SmoothedSamples):
            raw = Call(self.x.raw, self.y.raw, self.matched, self.store)
            c = self.x.smoothing
            total = 1 + c * self.x.n_words
            if engine is core.kullback_leibler:
                mass = 1 if domain == core.Domain.histogram else 1 + smoothing * self.x.n_words
                both, rescaled = c + smoothing * total, core.Domain.histogram
                whole = raw.on_rows(engine, rescaled, *args, smoothing=both, symmetric=symmetric)
                return whole * mass
            if (
                values := _sparse_form(raw, (engine.__name__, *args), domain, c, total)
            ) is not None:
                return values
        return super().on_rows(engine, domain, *args, smoothing=smoothing, symmetric=symmetric)


def _sparse_form(
    raw: Call, key: tuple[Any, ...], domain: core.Domain, c: float, total: float
) -> Values | None:
    measure = core.Domain.measure
    if key in _SPARSE_FORMS:
        engine, scale, offset = _SPARSE_FORMS[key]
        return raw.on_rows(engine, measure, c).affine(scale, offset).clamp(low=0)
    match key[0]:
        case "fisher_rao" if domain == measure:
            return raw.on_rows(core.smoothed_squared_hellinger, measure, c) ** 0.5 * 2
        case "fisher_rao":
            return raw.on_rows(core.smoothed_fisher_rao, measure, c)
        case "log_affinity":
            return (raw.on_rows(core.smoothed_squared_hellinger, measure, c) * -0.5).log1p()
        case "total_variation":
            return raw.on_rows(core.total_variation, measure) * (1 / total)
        case "intersection":
            return raw.on_rows(core.intersection, measure).affine(1 / total, 1 - 1 / total)
        case "midpoint_entropy":
            first, second = (_entropies(side.data, c, total) for side in (raw.x, raw.y))
            divergence = raw.on_rows(core.smoothed_jensen_shannon, measure, c)
            return divergence + raw.outer_sum(first, second) * 0.5
        case "power_product":
            return _power_product(raw, key[1], c, total)
        case "squared_euclidean":
            return raw.on_rows(core.squared_euclidean, domain) * total**-2
    return None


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
    half = raw.n_columns * floor / 2
    own = ((floor * (s.data.sum(axis=1) + half)).tolist() for s in (shifted.x, shifted.y))
    return shifted.on_rows(core.power_product, core.Domain.measure, 1.0) + raw.outer_sum(*own)
