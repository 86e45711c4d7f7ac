"""The arguments of one call, as they travel down an expression."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from genkern._base.stores import Store
from genkern._input.samples import Samples
from genkern._runtime import config
from genkern._runtime.native import core


@dataclass(frozen=True, slots=True)
class Call:
    x: Samples
    y: Samples
    matched: bool = False
    """False: every x against every y. True: one column, with x[i] against y[i]."""
    store: Store | None = None
    empty_rows: dict[str, list[int]] = field(default_factory=dict)
    """Filled on the way down, so that one warning can name them all."""
    streamed: bool = False
    """Whether the whole matrix must never be held, not even by a cache."""

    @classmethod
    def of(cls, X: Any, Y: Any = None, *, matched: bool = False) -> "Call":
        x = Samples(X, "X")
        return cls(x, x if Y is None or Y is X else Samples(Y, "Y"), matched)

    def between(self, x: Samples, y: Samples, *, matched: bool | None = None) -> "Call":
        return replace(self, x=x, y=y, matched=self.matched if matched is None else matched)

    def mapped(self, function: Callable[[Samples], Samples]) -> "Call":
        x = function(self.x)
        return self.between(x, x if self.x is self.y else function(self.y))

    def native(self) -> core.Request:
        """What the core needs of the call: its threads, and whether it is matched."""
        # Python delivers signals to the main thread only.
        interruptible = threading.current_thread() is threading.main_thread()
        return core.Request(config.thread_count(), interruptible, self.matched)
