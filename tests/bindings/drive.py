"""Makes the malformed calls. It runs in a process of its own, which a fault ends."""

import faulthandler
import random
import warnings
from collections import defaultdict
from contextlib import suppress

import numpy as np

from bindings.calls import binding, valid_calls
from bindings.malformed import OF_ANOTHER_TYPE, spoiled
from genkern._runtime.native import core

# pybind11 raises RuntimeError for None in a list, and a spoiled callback divides by zero.
REFUSALS = (ValueError, TypeError, MemoryError, RuntimeError, ZeroDivisionError)
KEPT_OF_A_TYPE = 30
SECONDS_OF_A_HANG = 120


class Driver:
    """Whatever a binding accepts is passed on to the others, so a late fault shows too."""

    def __init__(self, seed, log):
        self.random = random.Random(seed)
        self.log = log
        self.calls = valid_calls()
        self.handles = defaultdict(list)
        self.accepted, self.refused = set(), set()
        self.consumers = defaultdict(list)
        for name, arguments in self.calls:
            for kind in {type(argument) for argument in arguments}:
                self.consumers[kind].append((name, arguments))
            self.attempt(name, arguments, depth=0)

    def spoil_each_argument(self):
        for name, arguments in self.calls:
            faulthandler.dump_traceback_later(SECONDS_OF_A_HANG, exit=True)
            for at, argument in enumerate(arguments):
                for other in [*spoiled(argument, self.handles), *OF_ANOTHER_TYPE]:
                    self.attempt(name, [*arguments[:at], other, *arguments[at + 1 :]])

    def spoil_at_random(self, count):
        for name, arguments in self.random.choices(self.calls, k=count):
            # One object in two places is spoiled alike, which gets past checks that they agree.
            others = {
                id(argument): self.random.choice(spoiled(argument, self.handles))
                for argument in arguments
                if self.random.random() < 0.4
            }
            self.attempt(name, [others.get(id(argument), argument) for argument in arguments])

    def attempt(self, name, arguments, depth=2):
        self.log.seek(0)
        self.log.write(f"{name}{[_brief(argument) for argument in arguments]}"[:999].ljust(999))
        self.log.flush()
        try:
            result = binding(name)(*arguments)
        except REFUSALS:
            self.refused.add(name)
            return
        self.accepted.add(name)
        if isinstance(result, core.Pairs):
            _evaluate(result)
        if type(result).__module__ == core.__name__ and not hasattr(result, "__members__"):
            self.pass_on(result, depth)

    def pass_on(self, handle, depth):
        if isinstance(handle, core.Pairs) and max(handle.shape) > 1000 and min(handle.shape):
            return  # valid, and only slow
        kept = self.handles[type(handle)]
        if len(kept) < KEPT_OF_A_TYPE:
            kept.append(handle)
        else:
            kept[self.random.randrange(KEPT_OF_A_TYPE)] = handle
        if depth and not isinstance(handle, core.Pairs | core.Request | core.Guarantee):
            users = self.consumers[type(handle)]
            for name, arguments in users if depth > 1 else self.random.choices(users, k=3):
                swapped = [handle if type(a) is type(handle) else a for a in arguments]
                self.attempt(name, swapped, depth - 1)


def _brief(argument):
    if isinstance(argument, np.ndarray):
        return argument.shape, argument.dtype.str, argument.flat[:9].tolist()
    return [_brief(item) for item in argument] if isinstance(argument, list) else argument


def _evaluate(pairs):
    if max(pairs.shape) <= 1000 or min(pairs.shape) == 0:
        with suppress(*REFUSALS):
            values = core.values(pairs, core.Request(1, False, False))
            assert len(values) == pairs.shape[0] * pairs.shape[1]
            assert not np.isnan(values).any()


def drive(seed, log_path, count):
    """Prints the bindings that never accepted a call, or never refused one."""
    warnings.simplefilter("ignore")  # of NumPy's casts
    faulthandler.enable()
    faulthandler.dump_traceback_later(SECONDS_OF_A_HANG, exit=True)
    with open(log_path, "w") as log:
        driver = Driver(seed, log)
        driver.spoil_each_argument()
        driver.spoil_at_random(count)
    names = {name for name, arguments in driver.calls if arguments}
    print(*sorted(names - (driver.accepted & driver.refused)))
