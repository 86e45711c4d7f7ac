"""A kernel's bandwidths, moved around the median heuristic."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from genkern._base import Call, Kernel, Pairwise
from genkern._base.pairwise import evaluate, snapshot
from genkern._base.parameters import defaults
from genkern._base.rows import EmptyRowWarning
from genkern._base.stores import MemoryStore
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.memory import available_bytes
from genkern._selection.matrices import fitted_on
from genkern.algebra._exponential import off_diagonal_median


class BandwidthSearch:
    """Gives one kernel's matrices on all the samples, as it is learnt from some of them.

    An entry depends only on its two samples and the parameters, so a fold can take its rows and
    columns from the whole matrix. Folds that learn the same base quantity then share it.
    """

    def __init__(self, kernel: Kernel) -> None:
        kernel = clone(snapshot(kernel))  # which spells out a default base, so that it can be set
        self.bandwidths = [b for b in kernel._tunables() if b.rate_exponent and b.bounds != "fixed"]
        self.chosen_by_user = [
            b.name
            for b in self.bandwidths
            if getattr(b.owner, b.own_name) not in (defaults(type(b.owner))[b.own_name], "median")
        ]
        self._open = kernel.set_params(**{b.name: "median" for b in self.bandwidths})
        self._store = MemoryStore(available_bytes() // 4, one_call=True)
        self._has_run = False

    def learn(self, samples: Samples, train: NDArray[np.intp], y: NDArray[Any]) -> Kernel:
        """The kernel at the median bandwidths of the training samples."""
        kernel: Kernel = self._open
        if not self.bandwidths or self.bandwidths[0].prefix:
            return fitted_on(kernel, samples.subset(train), y[train])
        # The outermost median, too, comes from the shared matrix.
        name = self.bandwidths[0].name
        kernel = fitted_on(kernel._replace(**{name: 1.0}), samples.subset(train), y[train])
        outer = kernel._tunables()[0]
        assert outer.median_of is not None
        values = self.matrix(outer.median_of, samples)[np.ix_(train, train)]
        return kernel._replace(**{name: outer.at_median(off_diagonal_median(values))})

    def scaled(self, kernel: Kernel, factor: float) -> tuple[Kernel, dict[str, float]]:
        """The kernel that decays `factor` times as fast, and its bandwidths."""
        medians = kernel.get_params()
        values = {
            b.name: float(medians[b.name] * factor ** (1 / b.rate_exponent))
            for b in self.bandwidths
        }
        return snapshot(kernel).set_params(**values), values

    def matrix(self, function: Pairwise, samples: Samples) -> FloatArray:
        fresh = Samples(samples.data)  # what is derived from it would pile up over the folds
        with warnings.catch_warnings():
            if self._has_run:  # one warning is enough for all the folds and bandwidths
                warnings.simplefilter("ignore", EmptyRowWarning)
            self._has_run = True
            return evaluate(function, Call(fresh, fresh, store=self._store))
