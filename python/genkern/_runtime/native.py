"""Imports the compiled core that suits this CPU."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from genkern._cpu import instruction_sets

__all__ = ["core", "inherits_openmp", "instruction_set", "usable_instruction_sets"]

usable_instruction_sets = instruction_sets()
instruction_set = os.environ.get("GENKERN_ISA", "").lower() or usable_instruction_sets[-1]
if instruction_set not in usable_instruction_sets:
    raise ImportError(
        f"GENKERN_ISA is {instruction_set!r}, but this build can run only "
        f"{usable_instruction_sets} on this CPU; choose one of those, or unset it"
    )


def _openmp_mappings_if_forked() -> int:
    stat, forked_without_exec = Path("/proc/self/stat"), 0x40
    if (
        stat.exists()
        and int(stat.read_bytes().rpartition(b")")[2].split()[6]) & forked_without_exec
    ):
        return Path("/proc/self/maps").read_bytes().count(b"libgomp")
    return 0


_mappings_before = _openmp_mappings_if_forked()
if TYPE_CHECKING:
    from genkern import _core as core
else:
    core = import_module(f"genkern._core_{instruction_set.replace('-', '_')}")

# The core notices forks after this import. After an earlier one, a libgomp that was loaded already
# may be the parent's, and would wait for ever for threads that the child does not have.
inherits_openmp = 0 < _mappings_before == _openmp_mappings_if_forked()
