"""The base classes of users' own kernels and divergences."""

import math
from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from sklearn.base import clone

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import Definiteness, Guarantee
from genkern._base.divergence import Divergence
from genkern._base.kernel import Kernel
from genkern._base.pairwise import Bounds, Pairwise, unlearnt
from genkern._base.rows import checked_rows
from genkern._base.traits import Traits, Tunable
from genkern._base.values import Values
from genkern._input.samples import Samples
from genkern._runtime.native import core
from genkern.algebra._in_python import InPython, declared_guarantee
from genkern.models._base import is_fitted

_Self = TypeVar("_Self", bound="_Custom")
_TAKES = {
    "objects": Traits(whole_matrix=True),
    "vectors": Traits(rows=True, whole_matrix=True),
    "counts": Traits(rows=True, signed=False, whole_matrix=True),
}
# In the parameter's logarithm; it balances the errors of rounding and of curvature.
_STEP = 1e-5


class _Custom(Pairwise):
    declared: Definiteness | str = Definiteness.UNKNOWN
    takes: str = "objects"
    tunable: Mapping[str, Bounds] = {}
    cache_key: Any = None

    def _guarantee(self) -> Guarantee:
        if not (hasattr(self, "pair") or hasattr(self, "matrix")):
            raise TypeError(f"{type(self).__name__} must define pair(a, b) or matrix(X, Y)")
        return declared_guarantee(self, self.declared)

    def _parts(self) -> dict[str, Pairwise]:
        return {}  # only the user knows which samples a kernel among the parameters gets

    def _traits(self) -> Traits:
        return _TAKES[checks.option("takes", self.takes, _TAKES)]

    def _tunables(self) -> list[Tunable]:
        checks.instance("tunable", self.tunable, Mapping, "a dict from names to bounds")
        return [
            Tunable(self, name, checks.bounds(f"tunable[{name!r}]", bounds))
            for name, bounds in self.tunable.items()
        ]

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        fitted: _Self = clone(self)
        if not is_fitted(fitted):
            fitted.fit(_as_taken(self, call).x.data, y)
            if not is_fitted(fitted):
                raise TypeError(
                    f"{type(self).__name__}.fit must store what it learns in attributes whose "
                    "names end in an underscore"
                )
        return fitted

    def _pairs(self, call: Call) -> Values:
        if hasattr(self, "matrix"):
            return _run(self, "matrix", self.matrix, call)
        return _run(self, "pair", self.pair, call)

    def _derivative(self, name: str, call: Call) -> Values:
        value = float(attrgetter(name.replace("__", "."))(self))
        if hasattr(self, "gradient"):
            return _run(self, f"gradient({name!r})", partial(self.gradient, name), call) * value
        ahead, behind = (
            clone(self).set_params(**{name: value * math.exp(step)})._pairs(call)
            for step in (_STEP, -_STEP)
        )
        difference: Values = ahead + behind * -1
        return difference * (0.5 / _STEP)


def _as_taken(function: _Custom, call: Call) -> Call:
    traits = function._traits()
    if not traits.rows:
        return call
    checked_rows(call, core.Domain.vector if traits.signed else core.Domain.measure)
    x = call.x.table().aligned_with(call.y.table())
    tables = {call.x: x, call.y: call.y.table().aligned_with(x)}
    if (widths := [table.values.shape[1] for table in tables.values()])[0] != widths[-1]:
        raise ValueError(f"X has {widths[0]} columns and Y has {widths[1]}; give both the same")

    def read_only(side: Samples) -> Samples:
        rows = tables[side].dense().view()
        rows.flags.writeable = False
        return Samples(rows, side.name)

    return call.mapped(read_only)


def _run(function: _Custom, name: str, method: Any, call: Call) -> Values:
    if not is_fitted(function):
        raise unlearnt(f"part of {type(function).__name__}", "call its fit")
    remedy = "name the method matrix if it takes whole sets of samples"
    vectorized, symmetric = hasattr(function, "matrix"), function._guarantee().symmetric
    runner = InPython(f"{type(function).__name__}.{name}", method, vectorized, symmetric, remedy)
    return runner.values(_as_taken(function, call), (function, name))


class CustomKernel(_Custom, Kernel):
    """The base class for a kernel of your own, which then works wherever a built-in one does.

    As in scikit-learn, ``__init__`` stores each parameter unchanged under its own name, so that a
    search can reach it. Define one of the first two methods, and the others if you need them:

    ``pair(self, a, b)``
        The value between two samples.
    ``matrix(self, X, Y)``
        The array of values between two sets of samples. It is preferred if both are defined.
    ``fit(self, X, y=None)``
        Learns from the training samples, into attributes whose names end in an underscore. The
        estimators call it on a copy; before that the kernel raises `NotFittedError`.
    ``gradient(self, name, X, Y)``
        The derivative of `matrix` with respect to the parameter `name`; without `matrix`, it takes
        two samples and gives that of `pair`. By default it is a central difference.

    `check_kernel` tests the result.

    Attributes
    ----------
    declared : Definiteness or its value, default=Definiteness.UNKNOWN
        What you have proved. It is trusted, and any claim implies symmetry.
    takes : {"objects", "vectors", "counts"}, default="objects"
        With "objects" the methods get the samples as they were given. With the other two they get
        dense, read-only arrays of finite floats whose columns are matched by name, whatever held
        them; "counts" also refuses negative values.
    tunable : dict, default={}
        From the name of each positive parameter that a Gaussian process may tune to its bounds.
    cache_key : str, optional
        Stands for the code of the class: change it when that changes. Without it, `Cached` stores
        nothing of the kernel and `save_gram` does not resume.

    See Also
    --------
    FunctionKernel : Wraps a function without parameters.
    divergence.CustomDivergence : The same for a divergence.

    Examples
    --------
    >>> import genkern as gk
    >>> class SharedLetters(gk.CustomKernel):
    ...     declared = "positive"
    ...     tunable = {"growth": (1.0, 10.0)}
    ...
    ...     def __init__(self, growth=2.0):
    ...         self.growth = growth
    ...
    ...     def pair(self, a, b):
    ...         return self.growth ** len(set(a) & set(b))
    >>> SharedLetters()(["abc"], ["bcd", "xyz"])
    array([[4., 1.]])
    """


class CustomDivergence(_Custom, Divergence):
    """The base class for a divergence of your own, with the methods of `CustomKernel`.

    `declared` is ``Definiteness.NEGATIVE`` or ``Definiteness.UNKNOWN``.

    Examples
    --------
    >>> import genkern as gk
    >>> class LengthGap(gk.divergence.CustomDivergence):
    ...     declared = "negative"
    ...
    ...     def pair(self, a, b):
    ...         return abs(len(a) - len(b))
    >>> gk.Exponential(LengthGap()).definiteness
    Definiteness.INFINITELY_DIVISIBLE
    """
