"""Base quantities, from the call's store if it has one."""

from collections.abc import Callable

from genkern._base import results
from genkern._base.call import Call
from genkern._base.stores import Entry
from genkern._base.values import Values
from genkern._input.identity import identify
from genkern._runtime import config
from genkern._runtime.native import core, instruction_set


def remembered(
    call: Call, make: Callable[[], Values], key: Callable[[], object], *, symmetric: bool = True
) -> Values:
    """`key()` holds all that the values depend on, the samples too."""
    if call.store is None or call.streamed:
        return make()
    build = config.__version__, instruction_set
    identity = identify((build, call.matched, call.x is call.y, key()))
    if not (identity.certain or call.store.one_call):
        return make()
    made: list[Values] = []

    def compute(limit: int | None) -> Entry | None:
        earlier = dict(call.empty_rows)
        call.empty_rows.clear()
        made.append(values := make())
        empty = [call.empty_rows.get(side.name, []) for side in (call.x, call.y)]
        call.empty_rows.update(earlier)
        rows, cols = values.pairs.shape
        if limit is not None and 8 * rows * cols > limit:
            return None
        wide = Values(values.pairs, float32=False)
        matrix = results.compute(call, wide, symmetric=symmetric, allow_infinite=True)
        return matrix, values.float32, empty

    entry = call.store.fetch(identity, compute)
    if entry is None:
        return made[0] if made else make()
    for side, empty in zip((call.x, call.y), entry[2], strict=True):
        if empty:
            call.empty_rows[side.name] = empty
    return Values(core.stored(entry[0]), entry[1])
