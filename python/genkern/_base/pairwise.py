"""What kernels and divergences share."""

from abc import ABCMeta, abstractmethod
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from sklearn.gaussian_process.kernels import Hyperparameter

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import Definiteness, Guarantee
from genkern._base.parameters import Parameters
from genkern._base.values import Values
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.native import core
from genkern._runtime.progress import progress_bar

_Self = TypeVar("_Self", bound="Pairwise")

Bounds = tuple[float, float] | str
BOUNDS = (1e-5, 1e5)


class Pairwise(Parameters, metaclass=ABCMeta):
    """A function of two samples. A subclass gives `_guarantee` and `_pairs`."""

    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to our operators

    @abstractmethod
    def _guarantee(self) -> Guarantee:
        """Checks the parameters, and says what they guarantee. Runs before every evaluation."""

    @abstractmethod
    def _pairs(self, call: Call) -> Values: ...

    @property
    def definiteness(self) -> Definiteness:
        """What is proved for the present parameters."""
        return Definiteness[self._guarantee().definiteness.name]

    def diag(self, X: Any) -> FloatArray:
        """The value of each sample against itself, without the rest of the matrix."""
        return self._evaluate(self._pairs, Call.of(X, matched=True))[:, 0]

    def paired(self, X: Any, Y: Any) -> FloatArray:
        """The value of ``X[i]`` against ``Y[i]`` for each ``i``, without the rest of the matrix."""
        x = Samples(X, "X")
        call = Call(x, x if Y is X else Samples(Y, "Y"), matched=True)
        if len(x) != len(call.y):
            raise ValueError(
                f"X has {len(x)} samples and Y has {len(call.y)}; paired needs as many of each"
            )
        unbounded = self._guarantee().unbounded
        values = self._pairs(call)
        call.warn_of_empty_rows(stacklevel=2)
        column = call.output(values.pairs.shape, values.dtype, None)
        with progress_bar(len(x)) as advance:
            core.fill(values.pairs, column, False, unbounded, call.native(), advance)
        return column[:, 0]

    def _evaluate(
        self,
        pairs: Callable[[Call], Values],
        call: Call,
        out: Any = None,
        *,
        allow_infinite: bool = False,
    ) -> FloatArray:
        proved = self._guarantee()
        values = pairs(call)
        call.warn_of_empty_rows(stacklevel=3)
        allow_infinite = allow_infinite or proved.unbounded
        return call.compute(
            values, symmetric=proved.symmetric, allow_infinite=allow_infinite, out=out
        )

    def _self_values(
        self,
        call: Call,
        pairs: Callable[[Call], Values] | None = None,
        *,
        key: str | None = None,
    ) -> tuple[list[float], list[float]]:
        """The diagonals for both arguments.

        Kept samples remember them if `pairs` is a method of this object, or if `key` names a
        function that depends on nothing but this object's parameters.
        """

        method = pairs or self._pairs
        if key is None and getattr(method, "__self__", None) is self:
            key = method.__name__

        def compute(samples: Samples) -> list[float]:
            own = call.between(samples, samples, matched=True)
            return own.listed(method(own))

        def diagonal(samples: Samples) -> list[float]:
            if not samples.kept or key is None:
                return compute(samples)
            # Found by equality, because many kernels build their parts anew for each call.
            known: deque[tuple[Pairwise, list[float]]] = samples.derived(
                ("self values", key), lambda: deque(maxlen=16)
            )
            for function, values in tuple(known):
                if function == self:
                    return values
            values = compute(samples)
            known.append((self._snapshot(), values))
            return values

        first = diagonal(call.x)
        return first, first if call.x is call.y else diagonal(call.y)

    def _parts(self) -> dict[str, "Pairwise"]:
        return {name: part for name, part in vars(self).items() if isinstance(part, Pairwise)}

    def _snapshot(self: _Self) -> _Self:
        """A copy that `set_params` on the original cannot reach, sharing its arrays and models."""
        return self._replace(**{name: part._snapshot() for name, part in self._parts().items()})

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        """A copy in which whatever was left open is learnt from the samples `call.x`."""
        parts = self._parts()
        return self._replace(**{name: part._fitted(call, y) for name, part in parts.items()})

    def _fitted_on(self: _Self, samples: Samples, y: Any = None) -> _Self:
        return self._fitted(Call(samples, samples, matched=True), y)

    def _builds_matrix(self) -> bool:
        """Whether `_pairs` computes every entry at once, so large jobs must ask tile by tile."""
        return any(part._builds_matrix() for part in self._parts().values())

    def _takes_rows(self) -> bool:
        """Whether the samples are the rows of a numeric matrix."""
        return all(part._takes_rows() for part in self._parts().values())

    def _takes_signed(self) -> bool:
        return all(part._takes_signed() for part in self._parts().values())

    def _is_stationary(self) -> bool:
        parts = self._parts().values()
        return bool(parts) and all(part._is_stationary() for part in parts)

    def _hyperparameters(self, prefix: str = "") -> list[Hyperparameter]:
        """Each parameter that has a `_bounds` parameter beside it, then those of the parts."""
        found = []
        for key in sorted(vars(self)):
            if key.endswith("_bounds"):
                name = key.removesuffix("_bounds")
                value = getattr(self, name)
                # Tuning is on a log scale, which has no room for 0 or less.
                tunable = not isinstance(value, str) and value > 0
                bounds = checks.bounds(key, getattr(self, key)) if tunable else "fixed"
                found.append(Hyperparameter(prefix + name, "numeric", bounds))
        for name, part in sorted(self._parts().items()):
            found += part._hyperparameters(f"{prefix}{name}__")
        return found

    def _derivative(self, name: str, call: Call) -> Values:
        """With respect to the logarithm of the hyperparameter with this nested name."""
        raise NotImplementedError(f"{type(self).__name__} has no gradient for {name}")

    def _part_derivative(self, name: str, call: Call) -> Values:
        part, _, rest = name.partition("__")
        return self._parts()[part]._derivative(rest, call)
