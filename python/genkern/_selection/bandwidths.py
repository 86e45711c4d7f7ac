"""A kernel's bandwidths, moved around the median heuristic."""

import warnings
from collections.abc import Iterator
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from genkern._base.call import Call, EmptyRowWarning
from genkern._base.kernel import Kernel
from genkern._base.pairwise import Pairwise
from genkern._base.stores import MemoryStore
from genkern._fisher.kernel import FisherKernel
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._lowbow.kernel import LowbowKernel
from genkern._runtime.memory import available_bytes
from genkern._selection.matrices import fitted_on
from genkern.algebra._exponential import ExponentialForm, off_diagonal_median


class _Bandwidth(NamedTuple):
    name: str
    """As `set_params` takes it."""
    exponent: int
    """The rate of decay is proportional to this power of it."""
    chosen_by_user: bool


def _bandwidths(function: Pairwise, prefix: str = "") -> Iterator[_Bandwidth]:
    form: Any = function
    if isinstance(function, FisherKernel) and function.sigma is not None:
        form = function._exponential()
    if isinstance(form, ExponentialForm):
        name = form._bandwidth_name
        if not isinstance(getattr(function, f"{name}_bounds"), str):
            default = signature(type(function)).parameters[name].default
            given = getattr(function, name) not in (default, "median")
            yield _Bandwidth(prefix + name, form._rate_exponent, given)
    for name, part in function._parts().items():
        yield from _bandwidths(part, f"{prefix}{name}__")


def _spelled_out(function: Any) -> Any:
    """With the base kernel that a default of None stands for, whose bandwidth can then be set."""
    parts = {name: _spelled_out(part) for name, part in function._parts().items()}
    if isinstance(function, LowbowKernel) and function.base is None:
        parts["base"] = function._base()
    return function._replace(**parts)


class BandwidthSearch:
    """Gives one kernel's matrices on all the samples, as it is learnt from some of them.

    An entry depends only on its two samples and the parameters, so a fold can take its rows and
    columns from the whole matrix. Folds that learn the same base quantity then share it.
    """

    def __init__(self, kernel: Kernel) -> None:
        kernel = clone(_spelled_out(kernel))
        self.bandwidths = list(_bandwidths(kernel))
        self._open = kernel.set_params(**{b.name: "median" for b in self.bandwidths})
        self._store = MemoryStore(available_bytes() // 4)
        self._has_run = False

    def learn(self, samples: Samples, train: NDArray[np.intp], y: NDArray[Any]) -> Kernel:
        """The kernel at the median bandwidths of the training samples."""
        kernel: Kernel = self._open
        if not (isinstance(kernel, ExponentialForm) and kernel._is_open()):
            return fitted_on(kernel, samples.subset(train), y[train])
        # The median, too, comes from the shared matrix.
        name = kernel._bandwidth_name
        kernel = fitted_on(kernel._replace(**{name: 1.0}), samples.subset(train), y[train])
        values = self.matrix(kernel._median_divergence(), samples)
        return kernel._at_median(off_diagonal_median(values[np.ix_(train, train)]))

    def scaled(self, kernel: Kernel, factor: float) -> tuple[Kernel, dict[str, float]]:
        """The kernel that decays `factor` times as fast, and its bandwidths."""
        medians = kernel.get_params()
        values = {
            b.name: float(medians[b.name] * factor ** (1 / b.exponent)) for b in self.bandwidths
        }
        return kernel._snapshot().set_params(**values), values

    def matrix(self, function: Pairwise, samples: Samples) -> FloatArray:
        fresh = Samples(samples.data)  # what is derived from it would pile up over the folds
        with warnings.catch_warnings():
            if self._has_run:  # one warning is enough for all the folds and bandwidths
                warnings.simplefilter("ignore", EmptyRowWarning)
            self._has_run = True
            return function._evaluate(function._pairs, Call(fresh, fresh, store=self._store))
