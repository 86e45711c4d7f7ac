"""Grows one size of each family's job tenfold, and compares its time and memory with its cost."""

import argparse
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import genkern as gk
from benchmarks.harness import with_peak_memory
from genkern import divergence as gd
from genkern import models as gm

FACTOR = 10
SLACK = 2.5
"""For caches that the larger job outgrows, and for logarithms."""
LEAST_BYTES = 2**21
"""A smaller peak is lost among the allocator's own pages."""

Run = Callable[[], Any]


@dataclass
class Growth:
    job: str
    grown: str
    usual: int
    time_power: int
    memory_power: int
    make: Callable[[int], Run]


def _rng() -> np.random.Generator:
    return np.random.default_rng(0)


def dense(size: int, bins: int = 64) -> Any:
    return _rng().standard_exponential((size, bins))


def scattered(size: int, bins: int = 20_000, filled: int = 50) -> Any:
    columns = _rng().integers(bins, size=size * filled)
    places = np.repeat(np.arange(size), filled), columns
    return sparse.csr_array((np.ones(len(columns)), places), shape=(size, bins))


def with_a_full_row(bins: int) -> Any:
    return sparse.vstack([scattered(1500, bins), sparse.csr_array(dense(1, bins))], format="csr")


def symbols(size: int, length: int, letters: int = 4) -> list[Any]:
    return list(_rng().integers(letters, size=(size, length)))


def frames(size: int, length: int, dimension: int = 3) -> list[Any]:
    return list(_rng().standard_normal((size, length, dimension)))


def gaussians(size: int, dimension: int = 4) -> list[Any]:
    means = _rng().standard_normal((size, dimension))
    return [gm.Gaussian.from_parameters(mean, np.eye(dimension) + 0.1) for mean in means]


def hmm(states: int = 8, letters: int = 4) -> Any:
    start, *rows = _rng().dirichlet(np.ones(states), states + 1)
    emissions = _rng().dirichlet(np.ones(letters), states)
    return gm.CategoricalHMM.from_parameters(start, rows, emissions)


def rings(size: int, nodes: int) -> list[Any]:
    ring = sparse.csr_array(sparse.diags([1.0] * 4, [1, -1, nodes - 1, 1 - nodes], (nodes, nodes)))
    return [(ring, labels.tolist()) for labels in symbols(size, nodes)]


def whole_counts(size: int, mass: int = 6, bins: int = 4) -> Any:
    return _rng().multinomial(mass, np.full(bins, 1 / bins), size)


def binary_tree(nodes: int) -> list[int]:
    return [(node - 1) // 2 for node in range(nodes)]


def _baum_welch(letters: int = 4, size: int = 100, states: int = 8) -> Run:
    model = gm.CategoricalHMM(states, max_iter=3, tol=0, alphabet=list(range(letters)))
    return partial(model.fit, symbols(size, 1000, letters))


def _cached_calls(count: int) -> Run:
    sets = dense(2 * count, 4).reshape(count, 2, 4)
    return lambda: deque(map(gk.Cached(KERNEL), sets), maxlen=0)


def _segmentation(length: int) -> Run:
    """Runs of 20 equal tokens, each of another token."""
    return partial(gk.jensen_shannon_segmentation, np.arange(length) // 20, min_gain=1.0)


JS, KERNEL, IGV = gd.JensenShannon(), gk.JensenShannonKernel(), gk.InverseGeneralizedVarianceKernel
CONTEXTS = gk.ContextTreeKernel(4, alphabet=[0, 1, 2, 3])
ALIGNED, GAPPED = gk.GlobalAlignmentKernel(9.0), gk.KmerKernel(10, gaps=4, both_strands=True)
SUBTREES, MEANS = gk.WeisfeilerLehmanKernel(), gk.MeanEmbeddingKernel(gk.GaussianKernel())
QUADTREE = gk.MultiresolutionKernel(KERNEL, np.arange(16).reshape(4, 4).tolist())
KERNELIZED = IGV(0.1, base=gk.GaussianKernel())
PRODUCT, GRAPHS = gk.DistributionProductKernel(), gk.MarginalizedGraphKernel()


def _on(function: Any, data: Callable[[int], Any]) -> Callable[[int], Run]:
    return lambda size: partial(function, data(size))


# fmt: off
_ROWS: list[tuple[str, str, int, int, int, Callable[[int], Run]]] = [
    ("dense histograms", "samples", 500, 2, 2, _on(KERNEL, dense)),
    ("dense histograms", "bins", 1000, 1, 1, _on(KERNEL, partial(dense, 200))),
    ("sparse histograms", "samples", 500, 2, 2, _on(KERNEL, scattered)),
    ("sparse histograms", "columns", 10**8, 0, 0, _on(KERNEL, partial(scattered, 2000))),
    ("sparse histograms", "nonzeros a row", 200, 1, 1,
     _on(KERNEL, lambda n: scattered(500, 100 * n, n))),
    ("sparse histograms, one full row", "columns", 20_000, 1, 1, _on(JS, with_a_full_row)),
    ("sparse Kullback-Leibler, one full row", "columns", 20_000, 1, 1,
     _on(gd.KullbackLeibler(), with_a_full_row)),
    ("vectors", "samples", 500, 2, 2, _on(gk.GaussianKernel(9), dense)),
    ("vectors", "dimension", 1000, 1, 1, _on(gk.GaussianKernel(99), partial(dense, 300))),
    ("Gaussians", "samples", 200, 2, 2, _on(PRODUCT, gaussians)),
    ("Gaussians", "dimension", 16, 3, 2, _on(PRODUCT, partial(gaussians, 40))),
    ("point sets", "points", 1000, 1, 1, _on(IGV(0.1), partial(frames, 100))),
    ("kernelised point sets", "samples", 30, 2, 2, _on(KERNELIZED, lambda n: frames(n, 20))),
    ("kernelised point sets", "points", 30, 3, 2, _on(KERNELIZED, partial(frames, 8))),
    ("autoregressive", "length", 500, 1, 1, _on(gk.AutoregressiveKernel(), partial(frames, 50))),
    ("global alignment", "length", 100, 2, 1, _on(ALIGNED, partial(frames, 8))),
    ("global alignment", "samples", 20, 2, 2, _on(ALIGNED, lambda n: frames(n, 50))),
    ("time warping", "length", 200, 2, 1, _on(gd.TimeWarping(), partial(frames, 16))),
    ("time warping in a band", "length", 2000, 1, 1,
     _on(gd.TimeWarping(band=20), partial(frames, 16))),
    ("local alignment", "length", 200, 2, 1,
     _on(gk.LocalAlignmentKernel(normalize=False), lambda n: symbols(16, n, 20))),
    ("k-mers", "samples", 200, 2, 2, _on(GAPPED, lambda n: symbols(n, 100))),
    ("k-mers", "length", 100_000, 1, 1, _on(gk.KmerKernel(8), partial(symbols, 4))),
    ("Baum-Welch", "sequences", 100, 1, 1, lambda n: _baum_welch(size=n)),
    ("Baum-Welch", "states", 16, 2, 2, lambda n: _baum_welch(size=20, states=n)),
    ("Baum-Welch", "letters", 2000, 1, 1, _baum_welch),
    ("Fisher", "length", 1000, 1, 1, _on(gk.FisherKernel(hmm()), partial(symbols, 100))),
    ("marginalization", "samples", 40, 2, 2,
     _on(gk.MarginalizationKernel(hmm()), lambda n: symbols(n, 100))),
    ("marginalization", "length", 500, 1, 1,
     _on(gk.MarginalizationKernel(hmm()), partial(symbols, 40))),
    ("marginalized counts", "length", 500, 1, 1,
     _on(gk.MarginalizedCountKernel(hmm(), 2), partial(symbols, 100))),
    ("context tree", "samples", 30, 2, 2, _on(CONTEXTS, lambda n: symbols(n, 200))),
    ("context tree", "length", 1000, 1, 1, _on(CONTEXTS, partial(symbols, 30))),
    ("segmentation", "length and letters", 40_000, 1, 1, _segmentation),
    ("multiresolution", "samples", 200, 2, 2, _on(QUADTREE, lambda n: dense(n, 128))),
    ("multiresolution", "leaves", 100, 1, 1,
     lambda n: partial(gk.MultiresolutionKernel(KERNEL, list(range(n))), dense(50, 4 * n))),
    ("lowbow", "samples", 50, 2, 2, _on(gd.Lowbow(), lambda n: symbols(n, 100, 1000))),
    ("lowbow", "length", 1000, 1, 1, _on(gd.Lowbow(), lambda n: symbols(20, n, n))),
    ("graphs", "samples", 15, 2, 2, _on(GRAPHS, lambda n: rings(n, 18))),
    ("graphs", "nodes", 30, 2, 2, _on(GRAPHS, partial(rings, 3))),
    ("Weisfeiler-Lehman", "samples", 200, 2, 2, _on(SUBTREES, lambda n: rings(n, 18))),
    ("Weisfeiler-Lehman", "nodes", 2000, 1, 1, _on(SUBTREES, partial(rings, 3))),
    ("mean embedding", "points", 50, 2, 1, _on(MEANS, partial(frames, 30))),
    ("mean embedding", "samples", 50, 2, 2, _on(MEANS, lambda n: frames(n, 20))),
    ("UniFrac", "samples", 200, 2, 2,
     _on(gd.UniFrac(binary_tree(20_000), "unweighted"), scattered)),
    ("UniFrac", "nodes", 20_000, 1, 1,
     lambda n: partial(gd.UniFrac(binary_tree(n), "weighted"), scattered(200, n))),
    ("Aitchison", "columns", 10**8, 0, 0, _on(gd.Aitchison(), partial(scattered, 2000))),
    ("association test", "samples", 1000, 2, 1,
     lambda n: partial(gk.association_test, JS, dense(n, 16), np.arange(n) % 2, n_permutations=99)),
    ("transport on a line", "samples", 500, 2, 2, _on(gd.Transport(), dense)),
    ("transport on a line", "bins", 1000, 1, 1, _on(gd.Transport(), partial(dense, 200))),
    ("transport on a tree", "nodes", 5000, 1, 1,
     lambda n: partial(gd.Transport(tree=binary_tree(n)), scattered(200, n))),
    ("tables", "samples", 50, 2, 2, _on(gk.GeneratingFunctionKernel(), whole_counts)),
    ("north-west", "bins", 100, 1, 1, _on(gk.NorthWestKernel(orders=4), partial(dense, 30))),
    ("neighbours", "samples", 1000, 2, 1,
     _on(partial(gk.nearest_neighbors, JS), lambda n: dense(n, 16))),
    ("operator", "samples", 1000, 2, 1,
     _on(lambda X: gk.gram_operator(KERNEL, X) @ X[:, 0], lambda n: dense(n, 16))),
    ("blocks", "samples", 700, 2, 1,
     _on(lambda X: deque(gk.gram_blocks(KERNEL, X, memory=2**21), 0), lambda n: dense(n, 16))),
    ("Nystroem", "samples", 5000, 1, 1, _on(gk.Nystroem(KERNEL).fit_transform, dense)),
    ("random features", "samples", 5000, 1, 1,
     _on(gk.RandomFeatures(gk.GaussianKernel(), 100).fit_transform, dense)),
    ("additive map", "samples", 3000, 1, 1, _on(gk.AdditiveFeatureMap().fit_transform, dense)),
    ("cache", "entries", 400, 1, 1, _cached_calls),
]
# fmt: on
GROWTHS = [Growth(*row) for row in _ROWS]


def cost(run: Run) -> tuple[float, int]:
    """The least processor time of three runs, and the peak memory beyond the input."""
    peak = with_peak_memory(run)[1] or 0
    times = []
    for _ in range(3):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times), peak


def table_row(growth: Growth) -> tuple[str, bool]:
    """And whether the job kept to its cost."""
    usual, large = (growth.make(growth.usual * factor) for factor in (1, FACTOR))
    usual()  # imports, and fills the caches of the process
    (seconds, peak), (later, higher) = cost(usual), cost(large)
    slower, larger = later / seconds, max(higher, LEAST_BYTES) / max(peak, LEAST_BYTES)
    stated = FACTOR**growth.time_power, FACTOR**growth.memory_power
    kept = slower <= SLACK * stated[0] and larger <= SLACK * stated[1]
    cells = [
        growth.job,
        f"{growth.usual:,} {growth.grown}",
        f"{seconds * 1e3:,.1f} → {later * 1e3:,.0f}",
        f"{slower:,.1f} ({stated[0]:,})",
        f"{peak / 1e6:,.0f} → {higher / 1e6:,.0f}",
        f"{larger:,.1f} ({stated[1]:,})",
        "" if kept else "exceeded",
    ]
    return "| " + " | ".join(cells) + " |", kept


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the jobs whose name contains one")
    words = [word.lower() for word in parser.parse_args().words] or [""]
    chosen = [growth for growth in GROWTHS if any(word in growth.job.lower() for word in words)]
    if not chosen:
        parser.error(f"no such job; the jobs are: {'; '.join(sorted({g.job for g in GROWTHS}))}")
    print("| job | usual size | ms | time grew (stated) | peak MB | memory grew (stated) | |")
    print("|---|---|--:|--:|--:|--:|---|")
    all_kept = True
    with threadpool_limits(1), gk.config_context(n_threads=1):
        for growth in chosen:
            row, kept = table_row(growth)
            print(row, flush=True)
            all_kept &= kept
    sys.exit(0 if all_kept else "some jobs grow faster than their stated cost")


if __name__ == "__main__":
    main()
