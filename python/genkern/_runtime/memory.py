"""Refuses a job that cannot fit, before the operating system ends the process for it."""

import math
import sys
from pathlib import Path

import psutil

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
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


def available_bytes() -> int:
    limits = [Path(name).read_text().strip() for name in _CONTAINER_LIMITS if Path(name).exists()]
    used = psutil.Process().memory_info().rss
    rooms = [int(limit) - used for limit in limits if limit.isdigit()]
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    return int(min(free, _unused_addresses(), *rooms))


def _amount(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:.0f} MB"


def require_memory(n_bytes: float, purpose: str, remedy: str) -> None:
    if n_bytes > _TOO_SMALL_TO_ASK and n_bytes > (available := available_bytes()):
        raise MemoryError(
            f"{purpose} needs {_amount(n_bytes)}, but {_amount(available)} is available; {remedy}"
        )
