"""What two threads of this machine can do, and how near a job comes to it."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from scipy import sparse

from genkern._runtime.native import instruction_set


@dataclass
class Work:
    """The least that a job's method must do."""

    flops: float = 0
    divisions: float = 0
    read: float = 0
    written: float = 0
    """Bytes of new memory."""
    dtype: str = "float64"
    logarithms: float = 0
    """Of Jensen-Shannon's kind: a division each, or under AVX-512 ten steps of multiply and add."""

    def amounts(self) -> dict[str, float]:
        tabled = instruction_set == "x86-64-v4"
        return {
            f"{self.dtype} matrix product": self.flops + 20 * self.logarithms * tabled,
            f"{self.dtype} division": self.divisions + self.logarithms * (not tabled),
            "memory read": self.read,
            "memory write": self.written,
        }


def shared_bins(rows: Any) -> float:
    """Over one triangle of the pairs of rows."""
    counts = np.bincount(sparse.csr_array(rows).indices).astype(float)
    return float(counts @ (counts + 1) / 2)


def nearest_ceiling(work: Work, seconds: float, rates: dict[str, float]) -> tuple[str, float]:
    """The rate that binds the job most, and the share of it that the job reaches."""
    shares = {name: amount / seconds / rates[name] for name, amount in work.amounts().items()}
    return max(shares.items(), key=lambda item: item[1])


def _best_rate(amount: float, run: Callable[[], Any]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return amount / min(times)


def _on_two_threads(function: Callable[[Any], Any], parts: Any) -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(function, parts))


def _product_rate(dtype: str) -> float:
    square = np.ones((2000, 2000), dtype)
    return _best_rate(2 * 2000**3, lambda: square @ square)


def _division_rate(dtype: str) -> float:
    """One row is divided again and again, so that it stays in cache."""
    repeats, width = 20_000, 8192

    def divide(rows: Any) -> None:
        out = as_strided(rows[2], (repeats, width), (0, rows.itemsize))
        np.divide(rows[0], rows[1], out=out)

    operands = np.random.default_rng(0).uniform(1, 2, (2, 3, width)).astype(dtype)
    return _best_rate(2 * repeats * width, lambda: _on_two_threads(divide, operands))


def measure_rates() -> dict[str, float]:
    """In operations or bytes a second."""
    halves = np.ones((2, 2**25))
    rates = {
        "memory read": _best_rate(halves.nbytes, lambda: _on_two_threads(np.max, halves)),
        "memory write": _best_rate(
            halves.nbytes, lambda: _on_two_threads(lambda h: h.fill(1), np.empty_like(halves))
        ),
    }
    for dtype in ("float64", "float32"):
        rates[f"{dtype} matrix product"] = _product_rate(dtype)
        rates[f"{dtype} division"] = _division_rate(dtype)
    return rates
