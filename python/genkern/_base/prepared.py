"""Functions of samples that are not rows: each set is prepared once, and the core pairs them up."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from genkern._base import checks
from genkern._base.caching import remembered
from genkern._base.call import Call
from genkern._base.definiteness import POSITIVE_VALUED, Guarantee
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import Pairwise
from genkern._base.traits import OBJECTS, Traits
from genkern._base.values import Values
from genkern._input.columns import require_one_order
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._runtime.native import core
from genkern.algebra._normalized import log_normalized


class Prepared(NamedTuple):
    native: Any
    float32: bool = False


class OnPrepared(Pairwise):
    _after_base: ClassVar[tuple[str, ...]] = ()
    """The parameters on which the base quantity does not depend."""
    _on_sequences: ClassVar[bool] = False
    """Whether a row of a table is a sequence, so that two tables may differ in width."""

    def _traits(self) -> Traits:
        return OBJECTS.around(super()._traits())

    def _context(self, call: Call) -> Any:
        """What the preparation of both arguments must agree on, such as their dimension."""
        return None

    @abstractmethod
    def _prepare(self, samples: Samples, call: Call, context: Any, /) -> Prepared: ...

    @abstractmethod
    def _pair_up(self, x: Any, y: Any, call: Call, context: Any, /) -> core.Pairs: ...


def base_quantity(function: OnPrepared, call: Call) -> Callable[[Call], Values]:
    """For `call`, and for the calls between its arguments and themselves."""
    if not function._traits().rows:
        require_one_order(call.x, call.y, "this kernel", in_sequence=function._on_sequences)
    identity = identify(function._replace(**dict.fromkeys(function._after_base)))
    context, symmetric = function._context(call), function._guarantee().symmetric

    def prepared(samples: Samples, call: Call) -> Prepared:
        return samples.derived(
            (identity, context), lambda: function._prepare(samples, call, context)
        )

    def pairs(call: Call) -> Values:
        def make() -> Values:
            x, y = prepared(call.x, call), prepared(call.y, call)
            paired = function._pair_up(x.native, y.native, call, context)
            return Values(paired, x.float32 and y.float32)

        def key() -> object:
            return identity, identify(context, data=True), call.x.identity(), call.y.identity()

        return remembered(call, make, key, symmetric=symmetric)

    return pairs


class LogOnPrepared(OnPrepared, LogKernel):
    """The logarithm of the raw kernel is the base quantity."""

    _after_base: ClassVar[tuple[str, ...]] = ("normalize",)
    normalize: bool

    def _guarantee(self) -> Guarantee:
        checks.flag("normalize", self.normalize)
        return POSITIVE_VALUED

    def _log_pairs(self, call: Call) -> Values:
        raw = base_quantity(self, call)
        return log_normalized(self, raw, call) if self.normalize else raw(call)
