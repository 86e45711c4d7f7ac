"""Functions of samples that are not rows: each set is prepared once, and the core pairs them up."""

from abc import abstractmethod
from typing import Any, NamedTuple

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import POSITIVE_VALUED, Guarantee
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import Pairwise
from genkern._base.values import Values
from genkern._input.columns import require_one_column_order
from genkern._input.samples import Samples, digest
from genkern._runtime.native import core
from genkern.algebra._normalized import log_normalized


class Prepared(NamedTuple):
    native: Any
    float32: bool = False


class OnPrepared(Pairwise):
    def _context(self, call: Call) -> Any:
        """What the preparation of both arguments must agree on, such as their dimension."""
        return None

    @abstractmethod
    def _prepare(self, samples: Samples, call: Call, context: Any, /) -> Prepared: ...

    @abstractmethod
    def _pair_up(self, x: Any, y: Any, call: Call, context: Any, /) -> core.Pairs: ...

    def _identity(self) -> str:
        """Of the parameters that the base quantity depends on."""
        kept = {name: value for name, value in vars(self).items() if name not in ("normalize", "t")}
        return f"{type(self).__name__} {digest(kept)}"

    def _base_values(self, call: Call, settings: tuple[str, Any] | None = None) -> Values:
        if not self._takes_rows():
            require_one_column_order(call.x.data, call.y.data, "this kernel")
        identity, context = settings or (self._identity(), self._context(call))

        def prepared(samples: Samples) -> Prepared:
            return samples.derived(
                (identity, context), lambda: self._prepare(samples, call, context)
            )

        def make() -> Values:
            x, y = prepared(call.x), prepared(call.y)
            return Values(self._pair_up(x.native, y.native, call, context), x.float32 and y.float32)

        def key() -> object:
            return identity, context, call.x.digest(), call.y.digest()

        return call.base(make, key, symmetric=self._guarantee().symmetric)

    def _takes_rows(self) -> bool:
        return False


class LogOnPrepared(OnPrepared, LogKernel):
    """The logarithm of the raw kernel is the base quantity times `_log_scale`."""

    normalize: bool

    def _guarantee(self) -> Guarantee:
        checks.flag("normalize", self.normalize)
        return POSITIVE_VALUED

    def _log_scale(self) -> float:
        return 1

    def _log_pairs(self, call: Call) -> Values:
        settings = self._identity(), self._context(call)

        def raw(part: Call) -> Values:
            return self._base_values(part, settings) * self._log_scale()

        return log_normalized(self, raw, call) if self.normalize else raw(call)
