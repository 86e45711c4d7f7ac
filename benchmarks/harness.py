"""Times the contenders of one job in turns, so that a busy spell slows them alike."""

import ctypes
import gc
import re
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

import genkern as gk
from benchmarks.ceilings import Work, nearest_ceiling
from genkern._runtime.config import thread_count
from genkern._runtime.native import instruction_set

ROUNDS = 15
SECONDS_EACH = 1.0
SECONDS_FOR_ONE_RUN = 3.0
"""Only a run that takes longer is not repeated."""
PROMISED_ERROR = {"float64": 1e-10, "float32": 1e-3}


@dataclass
class Contender:
    name: str
    """It begins with "genkern" unless it is a peer."""
    run: Callable[[], Any]
    """A peer that has a setting for threads gives it `thread_count()`."""
    needs: tuple[str, ...] = ()
    """Modules without which it is left out."""
    convert: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray
    """From its own convention to ours, outside the timing."""
    target: float | None = None
    """The ratio of its time to genkern's that is aimed for."""
    comparable: bool = True
    """False for a yardstick that computes something else."""
    scale: float = 1
    """Its times are multiplied by this, if it runs on a subset. Its name must say so."""
    warm_up: Callable[[], Any] | None = None
    """Lets a peer compile itself before it is timed."""
    memory_target: float | None = None
    """The most bytes beyond the inputs that are aimed for."""
    lead_target: float | None = None
    """The most by which its accuracy may exceed genkern's."""
    time_target: float | None = None
    """The most seconds that are aimed for."""
    gain_target: float | None = None
    """How much faster it should be on two threads than on one."""
    aims: Callable[[Any], dict[str, bool]] | None = None
    """Other targets, and whether its result meets them."""


@dataclass
class Job:
    contenders: list[Contender]
    """genkern comes first."""
    reference: Callable[[int, int], Any] | None = None
    """One entry in extended precision."""
    error: Callable[[Any], float] | None = None
    """The relative error of a result that is not a matrix of such entries."""
    accuracy: Callable[[Any], float] | None = None
    """The share of a result's predictions, or of its neighbours, that are right; or R²."""
    threads: tuple[int, ...] = (1, 2)
    """Targets are held at the first."""
    close: Callable[[], Any] | None = None
    """Stops what the job started."""
    work: Work = field(kw_only=True)


@dataclass
class Measurement:
    job: str
    contender: str
    times: dict[int, list[float]]
    """By the number of threads."""
    peak_bytes: int | None = None
    error: float | None = None
    accuracy: float | None = None
    right_peer: bool = False
    """Whether it is another library, and keeps the error that genkern promises."""
    ratios: dict[int, float] = field(default_factory=dict)
    targets: dict[str, bool] = field(default_factory=dict)
    ceiling: tuple[str, float] | None = None


def in_threads(function: Callable[[Any], Any], parts: Iterable[Any]) -> list[Any]:
    """For a peer that has no threads of its own, but lets go of the interpreter's lock."""
    if thread_count() == 1:
        return list(map(function, parts))
    with ThreadPoolExecutor(thread_count()) as pool, threadpool_limits(1, "blas"):
        return list(pool.map(function, parts))


def by_rows(function: Callable[..., Any], X: Any, *arguments: Any) -> Any:
    """``function(X, *arguments)``, with the rows of `X` shared among the threads."""
    if thread_count() == 1 or len(X) == 1:
        return function(X, *arguments)
    parts = np.array_split(X, thread_count())
    return np.vstack(in_threads(lambda rows: function(rows, *arguments), parts))


def with_numba_threads(run: Callable[[], Any]) -> Any:
    """Numba's own pool of threads is out of threadpoolctl's reach."""
    import_module("numba").set_num_threads(thread_count())
    return run()


def by_width(avx512: float, avx2: float) -> float:
    """A target that depends on the width of the vectors."""
    return avx512 if instruction_set == "x86-64-v4" else avx2


def sampled_triangle(row: Callable[[int], Any], size: int) -> Any:
    """Computes every tenth row of a triangle, from the diagonal on, and gives the first row."""
    return in_threads(row, range(0, size, 10))[0][None]


def _status_bytes(name: str) -> int:
    (kilobytes,) = re.findall(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024


def with_peak_memory(run: Callable[[], Any]) -> tuple[Any, int | None]:
    if sys.platform != "linux":
        return run(), None
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # else pages that were freed earlier would not count
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_bytes("VmRSS")
    return run(), _status_bytes("VmHWM") - before


def _relative_error(
    result: Any, contender: Contender, reference: Callable[[int, int], Any]
) -> float:
    """The largest over 300 seeded entries."""
    matrix = np.asarray(result)
    rng = np.random.default_rng(0)
    rows, cols = (rng.integers(size, size=300) for size in matrix.shape)
    expected = np.array([reference(i, j) for i, j in zip(rows, cols, strict=True)])
    found = contender.convert(matrix[rows, cols].astype(np.longdouble))
    return float(np.max(np.abs(found - expected) / np.where(expected == 0, 1, np.abs(expected))))


def _timed(contender: Contender, times: list[float]) -> Any:
    start = time.perf_counter()
    value = contender.run()
    times.append((time.perf_counter() - start) * contender.scale)
    return value


def _first_run(contender: Contender, job: Job, result: Measurement, times: list[float]) -> None:
    if contender.warm_up:
        contender.warm_up()
    value, peak_bytes = with_peak_memory(lambda: _timed(contender, times))
    result.peak_bytes = peak_bytes if contender.scale == 1 else None
    if contender.comparable and job.reference:
        result.error = _relative_error(value, contender, job.reference)
    if contender.comparable and job.error:
        result.error = job.error(value)
    if job.accuracy:
        result.accuracy = job.accuracy(value)
    result.targets = contender.aims(value) if contender.aims else {}
    right = result.error is not None and result.error <= PROMISED_ERROR[job.work.dtype]
    result.right_peer = right and not contender.name.startswith("genkern")


def _targets(contender: Contender, result: Measurement, ours: Measurement) -> dict[str, bool]:
    threads, aims = next(iter(result.times)), {}
    best = {count: min(times) for count, times in result.times.items()}
    if contender.target is not None:
        aims[f"{contender.target:.3g}"] = result.ratios[threads] >= contender.target
    if contender.memory_target is not None and result.peak_bytes is not None:
        limit = contender.memory_target
        aims[f"{limit / 1e6:,.0f} MB"] = result.peak_bytes <= limit
    if contender.lead_target is not None and result.accuracy and ours.accuracy:
        lead = result.accuracy - ours.accuracy
        aims[f"a lead of at most {contender.lead_target:g}"] = lead <= contender.lead_target
    if contender.time_target is not None:
        aims[f"{contender.time_target * 1e3:,g} ms"] = best[threads] <= contender.time_target
    if contender.gain_target is not None and best.keys() >= {1, 2}:
        gain = best[1] / best[2]
        aims[f"{contender.gain_target:g} from two threads"] = gain >= contender.gain_target
    return aims


def measure(name: str, job: Job, rates: dict[str, float]) -> list[Measurement]:
    contenders = [c for c in job.contenders if all(map(find_spec, c.needs))]
    results = [Measurement(name, c.name, {n: [] for n in job.threads}) for c in contenders]
    try:
        for threads in job.threads:
            with threadpool_limits(threads), gk.config_context(n_threads=threads):
                for _ in range(ROUNDS):
                    for contender, result in zip(contenders, results, strict=True):
                        times = result.times[threads]
                        spent = sum(times) / contender.scale
                        if spent >= (SECONDS_EACH if len(times) > 1 else SECONDS_FOR_ONE_RUN):
                            continue
                        time.sleep(0.15 * (threads > 1))  # the last one's threads spin for a while
                        if times or threads != job.threads[0]:
                            _timed(contender, times)
                        else:
                            _first_run(contender, job, result, times)
    finally:
        if job.close:
            job.close()
    ours = results[0]
    if 2 in ours.times:
        ours.ceiling = nearest_ceiling(job.work, min(ours.times[2]), rates)
    for contender, result in zip(contenders, results, strict=True):
        result.ratios = {n: min(times) / min(ours.times[n]) for n, times in result.times.items()}
        result.targets |= _targets(contender, result, ours)
    return results
