"""A user's own function as a kernel or a divergence."""

import hashlib
import marshal
from collections.abc import Callable
from typing import Any, ClassVar

import cloudpickle
import numpy as np

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import Definiteness, Guarantee, guarantee
from genkern._base.divergence import Divergence
from genkern._base.kernel import Kernel
from genkern._base.pairwise import Pairwise
from genkern._base.stores import MemoryStore
from genkern._base.values import Values
from genkern._input.columns import require_one_column_order
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray, as_floats
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core


def fingerprint(function: Callable[..., Any]) -> str:
    """A function from a module pickles as its name alone, so what it is made of is added."""
    code = getattr(function, "__code__", None)
    scope = getattr(function, "__globals__", {})
    constants = [scope[name] for name in code.co_names if name in scope] if code else []
    defaults = [getattr(function, name, None) for name in ("__defaults__", "__kwdefaults__")]
    parts = cloudpickle.dumps((function, constants, defaults)) + marshal.dumps(code, 2)
    return hashlib.sha256(parts).hexdigest()


class _Function(Pairwise):
    _allowed: ClassVar[tuple[Definiteness, ...]]

    def __init__(
        self,
        function: Callable[[Any, Any], Any],
        declared: Definiteness | str = Definiteness.UNKNOWN,
        *,
        vectorized: bool = False,
    ) -> None:
        self.function = function
        self.declared = declared
        self.vectorized = vectorized

    def _guarantee(self) -> Guarantee:
        if not callable(self.function):
            raise TypeError(f"function must be callable, got {self.function!r}")
        checks.flag("vectorized", self.vectorized)
        name = self.declared.value if isinstance(self.declared, Definiteness) else self.declared
        claim = Definiteness(checks.option("declared", name, [d.value for d in self._allowed]))
        return guarantee(
            claim,
            symmetric=claim is not Definiteness.UNKNOWN,
            nonnegative=claim is Definiteness.INFINITELY_DIVISIBLE,
        )

    def _builds_matrix(self) -> bool:
        return True

    def _takes_rows(self) -> bool:
        return False

    def _pairs(self, call: Call) -> Values:
        require_one_column_order(call.x.data, call.y.data, "a function")

        def make() -> Values:
            matrix = self._matched(call) if call.matched else self._all(call)
            if not np.isfinite(matrix).all():
                i, j = np.argwhere(~np.isfinite(matrix))[0]
                raise ValueError(
                    f"function returned {matrix[i, j]} for samples {i} and "
                    f"{i if call.matched else j}; it must return finite numbers"
                )
            sides = call.x, call.y
            float32 = all(getattr(side.data, "dtype", None) == np.float32 for side in sides)
            return Values(core.stored(matrix), float32)

        def key() -> object:
            if isinstance(call.store, MemoryStore) and call.store.one_call:
                function = str(id(self))
            else:
                function = fingerprint(self.function)
            return function, self.declared, self.vectorized, call.x.digest(), call.y.digest()

        return call.base(make, key, symmetric=False)

    def _all(self, call: Call) -> FloatArray:
        shape = len(call.x), len(call.y)
        require_memory(16 * shape[0] * shape[1], "the matrix", "compute a block of rows at a time")
        if self.vectorized:
            return self._block(call.x, call.y)
        x, y = call.x.items(), call.y.items()
        mirrored = call.x is call.y and self._guarantee().symmetric
        matrix = np.empty(shape)
        for i, sample in enumerate(x):
            first = i if mirrored else 0
            matrix[i, first:] = [self._one(sample, other) for other in y[first:]]
            if mirrored:
                matrix[i:, i] = matrix[i, i:]
        return matrix

    def _matched(self, call: Call) -> FloatArray:
        x, y = call.x, call.y
        if self.vectorized:
            blocks = np.split(np.arange(len(x)), range(256, len(x), 256))
            values = np.concatenate(
                [self._block(x.subset(b), y.subset(b)).diagonal() for b in blocks]
            )
        else:
            values = np.array([self._one(a, b) for a, b in zip(x.items(), y.items(), strict=True)])
        return values.reshape(-1, 1)

    def _one(self, a: Any, b: Any) -> float:
        value = self.function(a, b)
        if np.size(value) != 1 or np.asarray(value).dtype.kind not in "biuf":
            raise TypeError(
                f"function must return one real number for two samples, got {value!r:.60}; "
                "pass vectorized=True if it returns a matrix"
            )
        return float(np.asarray(value).item())

    def _block(self, x: Samples, y: Samples) -> FloatArray:
        shape = len(x), len(y)
        if 0 in shape:
            return np.empty(shape)
        result = self.function(x.data, y.data)
        matrix = as_floats(
            result.toarray() if hasattr(result, "toarray") else result, "the result of function"
        )
        if matrix.shape != shape:
            raise ValueError(f"function must return shape {shape}, but returned {matrix.shape}")
        return matrix


class FunctionKernel(_Function, Kernel):
    """Your own function as a kernel.

    Parameters
    ----------
    function : callable
        Takes two samples and returns a number. It must depend on nothing else.
    declared : Definiteness or its value, default=Definiteness.UNKNOWN
        What you have proved. It is trusted, and any claim implies symmetry; `check_definiteness`
        can refute it.
    vectorized : bool, default=False
        Whether `function` takes two sets of samples and returns their matrix instead.

    Examples
    --------
    >>> import genkern as gk
    >>> shared = gk.FunctionKernel(lambda a, b: len(set(a) & set(b)), "positive")
    >>> shared(["abc"], ["bcd", "xyz"])
    array([[2., 0.]])
    """

    _allowed = tuple(claim for claim in Definiteness if claim is not Definiteness.NEGATIVE)


class FunctionDivergence(_Function, Divergence):
    """Your own function as a divergence, with the parameters of `FunctionKernel`.

    `declared` is ``Definiteness.NEGATIVE`` or ``Definiteness.UNKNOWN``.
    """

    _allowed = (Definiteness.NEGATIVE, Definiteness.UNKNOWN)
