"""The base classes of users' own kernels and divergences."""

import math
from collections.abc import Mapping
from functools import partial
from inspect import signature
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone

from genkern._base import Call, Divergence, Guarantee, Kernel, Pairwise, Traits, Values, checks
from genkern._base.definiteness import Definiteness
from genkern._base.pairwise import Bounds, unlearnt
from genkern._base.rows import checked_rows, n_columns
from genkern._base.traits import Tunable
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._input.tables import Table
from genkern._runtime.native import core
from genkern.algebra._in_python import InPython, declared_guarantee

_Self = TypeVar("_Self", bound="_Custom")
_TAKES = {
    "objects": Traits(whole_matrix=True),
    "vectors": Traits(rows=True, whole_matrix=True),
    "counts": Traits(rows=True, signed=False, whole_matrix=True),
}
# In the parameter's logarithm; it balances the errors of rounding and of curvature.
_STEP, _FLOAT32_STEP = 1e-5, 5e-3


class _Custom(Pairwise):
    declared: Definiteness | str = Definiteness.UNKNOWN
    takes: str = "objects"
    tunable: Mapping[str, Bounds] = {}
    cache_key: Any = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        taken = {*dir(Kernel), "pair", "matrix", "fit", "gradient"}
        for name in sorted(taken & set(signature(cls.__init__).parameters)):
            raise TypeError(
                f"{cls.__name__} has a parameter {name}, a name that kernels use; rename it"
            )
        if "definiteness" in vars(cls):
            raise TypeError(f"{cls.__name__} sets definiteness; name that attribute declared")

    def set_params(self: _Self, **parameters: Any) -> _Self:
        """Change parameters. The next estimator that takes the kernel then fits it again."""
        if parameters and hasattr(self, "fit") and _is_fitted(self):
            self._stale = True
        changed: _Self = super().set_params(**parameters)
        return changed

    def _content(self) -> dict[str, Any]:
        # Exactly as given, since the user's code may tell 1 from 1.0.
        return {name: identify(value) for name, value in sorted(vars(self).items())}

    def _guarantee(self) -> Guarantee:
        if not (hasattr(self, "pair") or hasattr(self, "matrix")):
            raise TypeError(f"{type(self).__name__} must define pair(a, b) or matrix(X, Y)")
        return declared_guarantee(self, self.declared)

    def _traits(self) -> Traits:
        return _TAKES[checks.option("takes", self.takes, _TAKES)]

    def _tunables(self) -> list[Tunable]:
        checks.instance("tunable", self.tunable, Mapping, "a dict from names to bounds")
        for name in sorted(self.tunable.keys() - self.get_params().keys()):
            raise ValueError(f"tunable names {name!r}, which is no parameter of __init__")
        found = []
        for name, given in self.tunable.items():
            bounds = checks.bounds(f"tunable[{name!r}]", given)
            grid = (
                () if bounds == "fixed" else tuple(np.geomspace(bounds[0], bounds[1], 7).tolist())
            )
            found.append(Tunable(self, name, bounds, grid=grid))
        return found

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        if _is_fitted(self) and not hasattr(self, "_stale"):
            return clone(self)  # type: ignore[no-any-return]
        fitted = type(self)(**clone(self).get_params(deep=False))
        fitted.fit(_as_taken(fitted, call).x.data, y)
        fitted._fit_columns = call.x.table().columns if self._traits().rows else None
        return fitted

    def _pairs(self, call: Call) -> Values:
        if hasattr(self, "matrix"):
            return _run(self, "matrix", self.matrix, call)
        return _run(self, "pair", self.pair, call)

    def _derivative(self, name: str, call: Call) -> Values:
        value = float(attrgetter(name.replace("__", "."))(self))
        if hasattr(self, "gradient"):
            return _run(self, f"gradient({name!r})", partial(self.gradient, name), call) * value
        size = _FLOAT32_STEP if call.x.float32 or call.y.float32 else _STEP
        ahead, behind = (
            clone(self).set_params(**{name: value * math.exp(step)})._pairs(call)
            for step in (size, -size)
        )
        difference: Values = ahead + behind * -1
        return difference * (0.5 / size)


def _is_fitted(function: _Custom) -> bool:
    if not hasattr(function, "fit") or hasattr(function, "_fit_columns"):
        return True
    # The user may have called fit. An attribute that __init__ sets is no sign of that.
    new = vars(type(function)(**function.get_params(deep=False)))
    learnt = (name for name, value in vars(function).items() if value is not None)
    return any(name.endswith("_") and new.get(name) is None for name in learnt)


def _as_taken(function: _Custom, call: Call) -> Call:
    traits = function._traits()
    if not traits.rows:
        return call
    checked_rows(call, core.Domain.vector if traits.signed else core.Domain.measure)
    x, y = call.x.table(), call.y.table()
    names = getattr(function, "_fit_columns", None) or y.columns or x.columns
    layout = Table(np.empty((0, n_columns(call))), "the training samples", names)
    tables = {side: side.table().aligned_with(layout) for side in (call.x, call.y)}
    if (widths := [table.values.shape[1] for table in tables.values()])[0] != widths[-1]:
        raise ValueError(f"X has {widths[0]} columns and Y has {widths[1]}; give both the same")

    def read_only(side: Samples) -> Samples:
        rows = tables[side].dense().view()
        rows.flags.writeable = False
        return Samples(rows, side.name)

    return call.mapped(read_only)


def _run(function: _Custom, name: str, method: Any, call: Call) -> Values:
    if not _is_fitted(function):
        raise unlearnt(f"part of {type(function).__name__}", "its kernel_ where a kernel is wanted")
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
        Learns from the training samples, into attributes whose names end in an underscore.
        `GramTransformer` and genkern's other estimators call it on a copy; before that the kernel
        raises `NotFittedError`.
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

    See Also
    --------
    genkern.CustomKernel : The base class for a kernel of your own.
    genkern.divergence.FunctionDivergence : A function of your own as a divergence.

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
