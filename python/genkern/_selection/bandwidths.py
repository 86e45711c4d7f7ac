"""The one tuner: a kernel's bandwidths around the median heuristic, and its other settings."""

import math
import threading
from collections.abc import Callable, Sequence
from itertools import groupby, product
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from genkern._base import Call, Kernel, Pairwise, Values, results
from genkern._base.pairwise import BOUNDS, snapshot
from genkern._base.parameters import defaults
from genkern._base.rows import warn_of_empty_rows
from genkern._base.stores import MemoryStore
from genkern._base.traits import Tunable
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.memory import available_bytes
from genkern._selection.matrices import fitted_on
from genkern.algebra._bandwidth import off_diagonal_median

Settings = dict[str, Any]
_FURTHEST = 4**6
WORTHWHILE = 0.01
"""The share by which a step must lower the loss, for the next to be tried."""


def _is_default(one: Tunable) -> bool:
    value, default = (
        getattr(one.owner, one.own_name, ()),
        defaults(type(one.owner)).get(one.own_name),
    )
    if isinstance(value, Pairwise):  # a default of None has been spelt out
        return bool(value == one.grid[0])
    return np.ndim(value) == 0 and value in (default, "median")


class BandwidthSearch:
    """Gives one kernel's matrices on all the samples, as it is learnt from some of them.

    An entry depends only on its two samples and the parameters, so a fold can take its rows and
    columns from the whole matrix. Folds that learn the same base quantity then share it.
    """

    def __init__(self, kernel: Kernel) -> None:
        kernel = clone(snapshot(kernel))  # which spells out a default base, so that it can be set
        free = [one for one in kernel._tunables() if one.bounds != "fixed"]
        self.bandwidths = [one for one in free if one.rate_exponent]
        self.others = [one for one in free if one.grid and _is_default(one)]
        self.chosen_by_user: Settings = {
            b.name: getattr(b.owner, b.own_name) for b in self.bandwidths if not _is_default(b)
        }
        self._open = kernel.set_params(**{b.name: "median" for b in self.bandwidths})
        self.store = MemoryStore(available_bytes() // 4, one_call=True)
        self._has_run, self._lock = False, threading.Lock()

    def learn(self, samples: Samples, train: NDArray[np.intp], y: NDArray[Any]) -> Kernel:
        """The kernel at the median bandwidths of the training samples."""
        kernel: Kernel = self._open
        outer = self.bandwidths[0] if self.bandwidths else None
        if outer is None or outer.prefix or outer.median_of is None:
            return fitted_on(kernel, samples.subset(train), y[train])
        # The outermost median, too, comes from the shared matrix.
        kernel = fitted_on(kernel._replace(**{outer.name: 1.0}), samples.subset(train), y[train])
        outer = next(one for one in kernel._tunables() if one.name == self.bandwidths[0].name)
        assert outer.median_of is not None
        values = self.matrix(outer.median_of, samples)[np.ix_(train, train)]
        return kernel._replace(**{outer.name: outer.at_median(off_diagonal_median(values))})

    def with_bandwidths(self, value: float | str, kernel: Kernel | None = None) -> Kernel:
        return with_settings(kernel or self._open, {b.name: value for b in self.bandwidths})

    def doublings(self, settings: Settings, kernel: Kernel) -> float:
        """How far the rates of decay are from those of `kernel`, or from the user's if nearer."""
        given = kernel.get_params()
        return sum(
            abs(b.rate_exponent) * min(abs(math.log2(settings[b.name] / c)) for c in centres if c)
            for b in self.bandwidths
            for centres in [(given[b.name], self.chosen_by_user.get(b.name))]
        )

    def matrix(self, function: Pairwise, samples: Samples) -> FloatArray:
        fresh = Samples(samples.data)  # what is derived from it would pile up over the folds
        call, proved = Call(fresh, fresh, store=self.store), function._guarantee()
        with self._lock:  # so that folds on other threads find the base quantity in the store
            values = function._pairs(call)
            if not self._has_run:  # one warning is enough for all the folds and bandwidths
                self._has_run = True
                warn_of_empty_rows(call, stacklevel=2)
        return results.compute(
            call, values, symmetric=proved.symmetric, allow_infinite=proved.unbounded
        )

    def best(
        self,
        kernel: Kernel,
        loss: Callable[[Kernel, Settings], float],
        factors: Sequence[float],
        *,
        climb: bool = False,
    ) -> Settings:
        """The settings of least loss, of which the first that was tried wins a tie.

        `kernel` is at its medians, and `factors` multiply all its rates of decay at once. With
        `climb` the search also tries the user's values, goes on past the factors while the loss
        falls, moves each of several bandwidths by itself, and keeps within the user's bounds.
        """
        given = kernel.get_params()
        medians = {b.name: float(given[b.name]) for b in self.bandwidths}
        medians |= {one.name: given[one.name] for one in self.others if given[one.name] is not None}
        losses: dict[tuple[tuple[str, float], ...], float] = {}

        def improves(settings: Settings) -> bool:
            if climb:
                settings = settings | {
                    b.name: _within(b, settings[b.name]) for b in self.bandwidths
                }
            key = tuple(settings.items())
            if key in losses:
                return False
            before = min(losses.values(), default=math.inf)
            losses[key] = loss(with_settings(kernel, settings), settings)
            return losses[key] < (1 - WORTHWHILE) * before

        def best() -> Settings:
            return dict(min(losses, key=losses.__getitem__))

        def walk(moved: list[Tunable], step: float) -> bool:
            """Whether a step in this direction helped at all."""
            start = best()
            while _near(ahead := _sharpened(best(), moved, step), medians, moved) and improves(
                ahead
            ):
                pass
            return best() != start

        centre = medians
        if climb and len(self.bandwidths) > 1:
            improves(medians)
            for one in self.bandwidths:
                walk([one], 1 / 4) or walk([one], 4)
            centre = best()
        for factor in factors if self.bandwidths else [1.0]:
            improves(_sharpened(centre, self.bandwidths, factor))
        if climb and self.bandwidths:
            if chosen := {name: float(v) for name, v in self.chosen_by_user.items() if v > 0}:
                improves(medians | chosen)
            walk(self.bandwidths, 1 / 4) or walk(self.bandwidths, 4)
            # Next to a value that is nearly as good, there is nothing to find.
            least, second = sorted([*losses.values(), math.inf])[:2]
            if second > (1 + WORTHWHILE) * least:
                walk(self.bandwidths, 1 / 2) or walk(self.bandwidths, 2)
        # The settings of one kernel depend on each other, so all their combinations are tried.
        for _, together in groupby(self.others, key=attrgetter("prefix")):
            start = best()
            for choice in product(*(_choices(one, given[one.name]) for one in together)):
                improves(start | {name: value for name, value in choice if value is not None})
        return best()


def _choices(one: Tunable, given: Any) -> list[tuple[str, Any]]:
    values = [given, *(value for value in one.grid if value == _within(one, value))]
    return [(one.name, value) for value in values]


def with_settings(kernel: Kernel, settings: dict[str, Any]) -> Kernel:
    changed: Kernel = snapshot(kernel).set_params(**settings)
    return changed


def wide(function: Pairwise) -> Callable[[Call], Values]:
    """Its values in float64, in which a wide kernel keeps the digits that tell samples apart."""
    return lambda call: Values(function._pairs(call).pairs, float32=False)


def _sharpened(settings: Settings, bandwidths: list[Tunable], factor: float) -> Settings:
    # Rounded, so that two ways to one value give one key.
    return settings | {
        b.name: float(f"{settings[b.name] * factor ** (1 / b.rate_exponent):.13g}")
        for b in bandwidths
    }


def _near(settings: Settings, medians: Settings, bandwidths: list[Tunable]) -> bool:
    ratios = ((settings[b.name] / medians[b.name]) ** b.rate_exponent for b in bandwidths)
    return all(0.99 / _FURTHEST < ratio < 1.01 * _FURTHEST for ratio in ratios)


def _within(one: Tunable, value: float) -> float:
    """The default bounds are a Gaussian process's, and say nothing of the data's scale."""
    if isinstance(one.bounds, str) or one.bounds == BOUNDS:
        return value
    return min(max(value, one.bounds[0]), one.bounds[1])
