"""Imports the compiled core that suits this CPU."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from genkern._cpu import instruction_sets

__all__ = ["core", "instruction_set", "usable_instruction_sets"]

usable_instruction_sets = instruction_sets()
instruction_set = os.environ.get("GENKERN_ISA", "").lower() or usable_instruction_sets[-1]
if instruction_set not in usable_instruction_sets:
    raise ImportError(
        f"GENKERN_ISA is {instruction_set!r}, but this build can run only "
        f"{usable_instruction_sets} on this CPU; choose one of those, or unset it"
    )

if TYPE_CHECKING:
    from genkern import _core as core
else:
    core = import_module(f"genkern._core_{instruction_set.replace('-', '_')}")
