"""What kernels and divergences share: the hooks that a class fills, and the code that runs them."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.gaussian_process import kernels as gp

from genkern._base import checks, results
from genkern._base.call import Call
from genkern._base.definiteness import Definiteness, Guarantee
from genkern._base.parameters import Parameters
from genkern._base.rows import warn_of_empty_rows
from genkern._base.traits import Traits, Tunable
from genkern._base.values import Values
from genkern._input.containers import is_labelled_row
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.callers import called_by
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar

_Self = TypeVar("_Self", bound="Pairwise")

Bounds = tuple[float, float] | str
BOUNDS = (1e-5, 1e5)


class Pairwise(Parameters, metaclass=ABCMeta):
    """A function of two samples. docs/architecture.md lists the hooks."""

    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to our operators

    @abstractmethod
    def _guarantee(self) -> Guarantee:
        """Checks the parameters, and says what they guarantee. Runs before every evaluation."""

    @abstractmethod
    def _pairs(self, call: Call) -> Values: ...

    def _parts(self) -> dict[str, "Pairwise"]:
        return {name: part for name, part in vars(self).items() if isinstance(part, Pairwise)}

    def _traits(self) -> Traits:
        """By default, those of a scalar function of the parts."""
        return joint_traits(self).mapped()

    def _tunables(self) -> list[Tunable]:
        return tunables(self)

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        """A copy in which whatever was left open is learnt from the samples `call.x`."""
        parts = self._parts()
        return self._replace(**{name: part._fitted(call, y) for name, part in parts.items()})

    def _derivative(self, name: str, call: Call) -> Values:
        """With respect to the logarithm of the tunable with this nested name."""
        raise NotImplementedError(f"{type(self).__name__} has no gradient for {name}")

    @property
    def definiteness(self) -> Definiteness:
        """What is proved for the present parameters."""
        return Definiteness[self._guarantee().definiteness.name]

    def diag(self, X: Any) -> FloatArray:
        """The value of each sample against itself, without the rest of the matrix."""
        return evaluate(self, users_call(self, X, matched=True))[:, 0]

    def paired(self, X: Any, Y: Any) -> FloatArray:
        """The value of ``X[i]`` against ``Y[i]`` for each ``i``, without the rest of the matrix."""
        call = users_call(self, X, Y, matched=True)
        x = call.x
        if Y is None:
            raise TypeError("Y must be samples, got None; diag pairs each sample with itself")
        if len(x) != len(call.y):
            raise ValueError(
                f"X has {len(x)} samples and Y has {len(call.y)}; paired needs as many of each"
            )
        unbounded = self._guarantee().unbounded
        values = self._pairs(call)
        warn_of_empty_rows(call, stacklevel=2)
        column = results.output(call, values.pairs.shape, values.dtype, None)
        with progress_bar(len(x)) as advance:
            core.fill(values.pairs, column, False, unbounded, call.native(), advance)
        return column[:, 0]


def users_call(function: Pairwise, X: Any, Y: Any = None, *, matched: bool = False) -> Call:
    call = Call.of(X, Y, matched=matched)
    if is_labelled_row(X) or is_labelled_row(Y):
        function._guarantee()
        if (traits := function._traits()).rows and not traits.signed:
            return call.mapped(Samples.as_histogram)
    # A Gaussian process adds 1e-10 to the diagonal, which float32 would lose.
    if type(X) is np.ndarray and X.dtype.char in "fO" and called_by("sklearn.gaussian_process"):
        return call.mapped(Samples.widened)
    return call


def evaluate(
    function: Pairwise,
    call: Call,
    out: Any = None,
    *,
    pairs: Callable[[Call], Values] | None = None,
    allow_infinite: bool = False,
) -> FloatArray:
    """The matrix of `function`, or of `pairs`, which shares its parameters and its symmetry."""
    proved = function._guarantee()
    values = (pairs or function._pairs)(call)
    warn_of_empty_rows(call, stacklevel=3)
    allow_infinite = allow_infinite or proved.unbounded
    return results.compute(
        call, values, symmetric=proved.symmetric, allow_infinite=allow_infinite, out=out
    )


def one_pair(function: Pairwise, X: Any, Y: Any) -> Call | None:
    """If this is how scikit-learn calls a ``metric=``, the call between those two samples."""
    if type(X) is type(Y) is np.ndarray:
        if not (X.ndim == Y.ndim == 1 and X.size and {X.dtype.kind, Y.dtype.kind} <= set("biuf")):
            return None
        X, Y = X[None], Y[None]
    elif not (all(map(sparse.issparse, (X, Y))) and X.shape[:-1] == Y.shape[:-1] == (1,)):
        return None
    function._guarantee()
    traits = function._traits()
    # Only a kernel gets whole sets of samples from scikit-learn.
    as_metric = called_by("sklearn") and not isinstance(function, gp.Kernel)
    if not (as_metric or (traits.rows and not sparse.issparse(X))):
        return None
    if traits.metric:
        return Call.of(X, Y)
    # Its trees prune by the triangle inequality, and it mirrors one half of every matrix.
    raise ValueError(
        "X and Y must have two dimensions, a row for each sample; write [X] and [Y] for one sample "
        f"each. {function!r} is no metric, so give scikit-learn metric='precomputed' with its "
        "matrix, or the metric() of a negative definite divergence"
    )


def self_values(
    call: Call, pairs: Callable[[Call], Values], key: object = None
) -> tuple[list[float], list[float]]:
    """The diagonals for both arguments. Kept samples remember them under the content of `key`."""

    def compute(samples: Samples) -> list[float]:
        own = call.between(samples, samples, matched=True)
        return pairs(own).listed(own)

    def diagonal(samples: Samples) -> list[float]:
        if key is None or not samples.kept or not (identity := identify(key)).certain:
            return compute(samples)
        return samples.derived(("self values", identity), lambda: compute(samples))

    first = diagonal(call.x)
    return first, first if call.x is call.y else diagonal(call.y)


def joint_traits(function: Pairwise) -> Traits:
    traits = [part._traits() for part in function._parts().values()]
    return reduce(Traits.__and__, traits) if traits else Traits()


def tunable(owner: Pairwise, name: str, **bandwidth: Any) -> Tunable:
    """The parameter `name`, within the bounds that `<name>_bounds` gives."""
    bounds = checks.bounds(f"{name}_bounds", getattr(owner, f"{name}_bounds"))
    return Tunable(owner, name, bounds, **bandwidth)


def tunables(function: Pairwise, *names: str) -> list[Tunable]:
    """Its own parameters with these names, then the tunables of its parts."""
    return [tunable(function, name) for name in names] + [
        one._replace(prefix=f"{name}__{one.prefix}")
        for name, part in sorted(function._parts().items())
        for one in part._tunables()
    ]


def part_derivative(function: Pairwise, name: str, call: Call) -> Values:
    part, _, rest = name.partition("__")
    return function._parts()[part]._derivative(rest, call)


def snapshot(function: _Self) -> _Self:
    """A copy that `set_params` on the original cannot reach, sharing its arrays and models."""
    return function._replace(**{name: snapshot(part) for name, part in function._parts().items()})


def learnt_from(function: _Self, samples: Samples, y: Any = None) -> _Self:
    return function._fitted(Call(samples, samples, matched=True), y)


def unlearnt(what: str, alternative: str) -> NotFittedError:
    return NotFittedError(
        f"{what} is learnt from training samples; "
        f"use GramTransformer(kernel).fit(X), or {alternative}"
    )
