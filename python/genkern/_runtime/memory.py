"""Refuses a job that cannot fit, before the operating system ends the process for it."""

import math
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_PROCESS = Path("/proc/self")
_TOO_SMALL_TO_ASK = 2**26
# The C library reserves 64 MB for a thread's heap, and usually 8 MB for its stack.
_ADDRESSES_OF_A_THREAD = 2**27


def _unused_addresses() -> float:
    """Under ``ulimit -v``, which batch schedulers set."""
    if sys.platform == "linux":
        import resource

        cap, _ = resource.getrlimit(resource.RLIMIT_AS)
        if cap != resource.RLIM_INFINITY:
            return max(0, cap - int(psutil.Process().memory_info().vms))
    return math.inf


def threads_that_fit(wanted: int) -> int:
    """OpenMP ends the process if it cannot start a thread."""
    if wanted == 1:
        return 1
    return int(min(wanted, 1 + _unused_addresses() / _ADDRESSES_OF_A_THREAD))


def _control_groups() -> Iterator[Path]:
    """The folders of this process's cgroup and its ancestors, in version 1 and version 2."""
    groups, mounts = ((_PROCESS / name).read_text("latin-1") for name in ("cgroup", "mountinfo"))
    for controller, system in ("memory", "cgroup .*memory"), ("", "cgroup2"):
        for group in re.findall(rf"^\d+:(?:\S*,)?{controller}(?:,\S*?)?:(/.*)", groups, re.M):
            # A container mounts only the part of the tree that is below `root`.
            for root, top in re.findall(rf"^(?:\S+ ){{3}}(\S+) (\S+) .*- {system}", mounts, re.M):
                levels = [Path(group), *Path(group).parents]
                yield from (top / g.relative_to(root) for g in levels if g.is_relative_to(root))


def _rooms_in_control_groups() -> list[int]:
    """Each limit, less what all the processes under it hold. Cached files give way."""
    rooms = []
    with suppress(OSError):  # a system without cgroups
        for folder in _control_groups():
            for name, held in ("max", "anon|shmem"), ("limit_in_bytes", "total_rss|total_shmem"):
                with suppress(OSError, ValueError):  # no limit here
                    limit = int((folder / f"memory.{name}").read_text())
                    used = [psutil.Process().memory_info().rss]
                    if (stat := folder / "memory.stat").exists():
                        used = re.findall(rf"^(?:{held}) (\d+)", stat.read_text(), re.M)
                    rooms.append(max(0, limit - sum(map(int, used))))
    return rooms


def available_bytes() -> int:
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    return int(min(free, _unused_addresses(), *_rooms_in_control_groups()))


def _amount(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:.0f} MB"


def require_memory(n_bytes: float, purpose: str, remedy: str) -> None:
    if n_bytes > _TOO_SMALL_TO_ASK and n_bytes > (available := available_bytes()):
        raise MemoryError(
            f"{purpose} needs {_amount(n_bytes)}, but {_amount(available)} is available; {remedy}"
        )
