"""Transport under any cost, by POT's network simplex."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._base import Call
from genkern._base.rows import checked_rows
from genkern._input.tables import Table
from genkern._runtime import config
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._transport.refinement import RESOLVED, least_cost

_Pile = tuple[NDArray[Any], NDArray[np.float64], NDArray[np.float64], float]
"""A row's nonzero bins, their values, their shares of its mass, and the mass that is moved."""


def _solver() -> Any:
    try:
        emd = import_module("ot").emd
    except ImportError as error:
        raise ImportError(
            "Transport(cost=...) needs POT; run pip install POT, or use positions or a tree"
        ) from error
    return partial(emd, numItermax=2**31 - 1, log=True, center_dual=False, check_marginals=False)


def _piles(table: Table, unit_mass: bool, bins: int) -> list[_Pile]:
    rows = sparse.csr_array(table.values, dtype=np.float64, copy=True)
    if rows.shape[1] != bins and rows.shape != (0, 0):
        raise ValueError(
            f"cost is {bins} x {bins} and {table.name} has {rows.shape[1]} columns; "
            "give it a row and a column for each"
        )
    rows.eliminate_zeros()
    piles = []
    for start, end in zip(rows.indptr[:-1], rows.indptr[1:], strict=True):
        values = rows.data[start:end]
        mass = values.sum()
        piles.append((rows.indices[start:end], values, values / mass, 1 if unit_mass else mass))
    return piles


def distances(
    call: Call, cost: NDArray[np.float64], domain: core.Domain, symmetric: bool
) -> NDArray[np.float64]:
    emd = _solver()
    core.check_masses(*checked_rows(call, domain))
    unit_mass = domain == core.Domain.histogram
    table = call.x.table().aligned_with(call.y.table())
    xs = _piles(table, unit_mass, len(cost))
    ys = xs if call.x is call.y else _piles(call.y.table(), unit_mass, len(cost))
    shape = len(xs), 1 if call.matched else len(ys)
    require_memory(16 * shape[0] * shape[1], "the matrix", "compute a block of rows at a time")
    result = np.zeros(shape)
    mirrored = symmetric and xs is ys and not call.matched
    largest = cost.max()
    scaled = cost / (largest or 1)  # the solver's tolerances are absolute
    stopped = threading.Event()

    def between(i: int, j: int) -> float:
        def solve(*problem: Any) -> Any:
            plan, report = emd(*problem)
            if report["warning"]:
                raise ValueError(f"POT found no optimum for rows {i} and {j}: {report['warning']}")
            return plan, report

        (rows, x, p, mass), (columns, y, q, _) = xs[i], ys[j]
        if not (len(p) and len(q)):
            return 0 if len(p) == len(q) else largest
        routes = np.ix_(rows, columns)
        if (share := solve(p, q, scaled[routes])[1]["cost"]) >= RESOLVED:
            return float(share * largest * mass)
        return least_cost(solve, x, y, cost[routes], mass)

    def fill(first: int, step: int) -> None:
        try:
            for entry in range(first, result.size, step):
                i, j = divmod(entry, shape[1])
                if stopped.is_set():
                    return
                if not (mirrored and j < i):
                    result[i, j] = between(i, i if call.matched else j)
        except BaseException:
            stopped.set()
            raise

    # Even one thread is not the caller's, which stays free to notice Ctrl-C.
    threads = config.thread_count()
    pool = ThreadPoolExecutor(threads)
    try:
        for task in [pool.submit(fill, first, threads) for first in range(threads)]:
            task.result()
    finally:
        stopped.set()
        pool.shutdown(wait=False)
    return result + np.triu(result, 1).T if mirrored else result
