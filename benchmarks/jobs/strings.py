"""Local alignment and k-mers."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from math import comb
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import genkern as gk
from benchmarks.ceilings import Work
from benchmarks.harness import Contender, Job, by_width, in_threads, with_numba_threads
from benchmarks.sequence_data import ctcf, scop153


def _alignment_sum(x: str, y: str) -> Any:
    """log K / beta in extended precision, whose exponents do not run out."""
    table = import_module("Bio.Align.substitution_matrices").load("BLOSUM62")
    rows, cols = ([table.alphabet.index(a) for a in s] for s in (x, y))
    weights = np.exp(np.array(table, np.longdouble)[np.ix_(rows, cols)] / 2)
    opened, extended = np.exp(np.array([-5.5, -0.5], np.longdouble))
    match, down, across = np.zeros((3, len(y) + 1), np.longdouble)
    total, decay = 0, extended ** np.arange(len(y))
    for row in weights:
        before, down = 1 + match + down + across, opened * match + extended * down
        match = np.r_[0, row * before[:-1]]
        across = np.r_[0, np.cumsum(opened * (match + down)[:-1] / decay) * decay]
        total += match.sum()
    return 2 * np.log1p(total)


def _cells(X: list[str], Y: list[str]) -> int:
    return sum(map(len, X)) * sum(map(len, Y))


def local_alignment() -> Job:
    proteins = [protein.upper() for protein in scop153()[0] if "X" not in protein.upper()]
    X, Y = proteins[0::14], proteins[7::14]

    def smith_waterman(method: str) -> Contender:
        def row(x: str) -> list[int]:
            peer = import_module("parasail")
            profile, align = peer.profile_create_16(x, peer.blosum62), getattr(peer, method)
            return [align(profile, y, 11, 1).score for y in Y]

        run, target = partial(in_threads, row, X), by_width(1, 0.6)
        return Contender(f"parasail, {method}", run, ("parasail",), target=target, comparable=False)

    ours = Contender("genkern", partial(gk.LocalAlignmentKernel(normalize=False), X, Y))
    peers = map(smith_waterman, ("sw_striped_profile_16", "sw_scan_profile_16"))
    return Job(
        [ours, *peers], lambda i, j: _alignment_sum(X[i], Y[j]), work=Work(flops=10 * _cells(X, Y))
    )


def all_of_scop() -> Job:
    X = scop153()[0]
    ours = Contender("genkern", partial(gk.LocalAlignmentKernel(), X), time_target=40)
    return Job([ours], threads=(2,), work=Work(flops=5 * _cells(X, X)))


def gapped_kmers() -> Job:
    X, Y = (
        [s.upper() for s in ctcf(split)[0] if "N" not in s.upper()][:1000]
        for split in ("train", "test")
    )
    codes = np.array([["ACGT".index(base) for base in string] for string in X + Y])
    weights = np.array([comb(matches, 6) for matches in range(11)])

    @cache
    def raw(i: int, j: int) -> int:
        ours, theirs = (sliding_window_view(codes[k], 10) for k in (i, j))
        both = np.vstack([theirs, 3 - theirs[:, ::-1]])
        return int(weights[(ours[:, None] == both).sum(axis=2)].sum())

    def reference(i: int, j: int) -> Any:
        return raw(i, len(X) + j) / np.sqrt(np.longdouble(raw(i, i) * raw(len(X) + j, len(X) + j)))

    one_hot = np.eye(4)[codes].swapaxes(1, 2).copy()

    def gkmsvm(rows: int) -> Any:
        kernel = import_module("gkmsvm.kernels").DirectGkmKernel(10, 6)
        gram = import_module("gkmsvm.gram").compute_gram
        return with_numba_threads(partial(gram, kernel, one_hot[:rows], one_hot[len(X) :]))

    peer = Contender(
        "gkmsvm-lite, 1/5 of the rows",
        partial(gkmsvm, len(X) // 5),
        ("gkmsvm",),
        target=by_width(15, 8),
        scale=5,
        warm_up=partial(gkmsvm, 2),
    )
    ours = Contender("genkern", partial(gk.KmerKernel(10, gaps=4, both_strands=True), X, Y))
    # Fourteen operations on bytes, of which eight take the room of one double.
    return Job([ours, peer], reference, work=Work(flops=2 * _cells(X, Y) * 14 / 8))


JOBS: dict[str, Callable[[], Job]] = {
    "local alignment, 300 x 300 proteins": local_alignment,
    "local alignment, all of SCOP 1.53": all_of_scop,
    "gapped k-mers, 1,000 x 1,000 strings": gapped_kmers,
}
