"""Kernels between strings and between series of frames."""

import numpy as np

import genkern as gk
from conformance.case import BOTH, Case, grid
from genkern.models import CategoricalHMM, GaussianHMM


def strings(rng, n):
    """Some are empty, one symbol long or ambiguous."""
    symbols, weights = list("ACGTaNR"), np.array([4, 4, 4, 4, 1, 1, 1]) / 19
    return ["".join(rng.choice(symbols, (i + 4) % 5, p=weights)) for i in range(n)]


def reads(rng, n):
    """Mostly longer than a word."""
    symbols, weights = list("ACGTaN"), np.array([6, 6, 6, 6, 1, 1]) / 26
    return ["".join(rng.choice(symbols, (5 * i + 12) % 22, p=weights)) for i in range(n)]


def peptides(rng, n):
    return ["".join(rng.choice(list("WCHKAYdeBX"), (i + 4) % 6)) for i in range(n)]


def ternary(rng, n):
    return [rng.integers(3, size=(3 * i + 9) % 11).tolist() for i in range(n)]


def series(rng, n):
    return [rng.integers(-12, 12, ((i + 4) % 5, 2)) / 8 for i in range(n)]


def to_float32(frames):
    return frames.astype(np.float32)


def dna_model(seed, n_states=2, left_to_right=False):
    rng = np.random.default_rng(seed)
    start, *rows = rng.dirichlet(np.full(n_states, 3), n_states + 1)
    if left_to_right:
        start, rows = np.eye(n_states)[0], np.triu(np.tril(rows, 1))
        rows /= rows.sum(axis=1, keepdims=True)
    return CategoricalHMM.from_parameters(start, rows, rng.dirichlet([2] * 4, n_states), "dna")


DNA, OTHER, BANDED = dna_model(0), dna_model(1), dna_model(2, 3, left_to_right=True)
CHAIN = [0.6, 0.4], [[0.7, 0.3], [0.2, 0.8]], [[-1, 0], [0.5, 1]]
DIAGONAL = GaussianHMM.from_parameters(*CHAIN, [[1, 0.5], [2, 1]])
FULL = GaussianHMM.from_parameters(*CHAIN, [[[1, 0.3], [0.3, 0.5]], [[2, -0.4], [-0.4, 1]]])

ON_STRINGS = [
    *grid(gk.MarginalizationKernel, model=(DNA, BANDED, dna_model(3, 5)), normalize=BOTH),
    gk.MarginalizationKernel([DNA, BANDED], [1, 3]),
    *grid(gk.MarginalizedCountKernel, model=(DNA, BANDED), order=(1, 2)),
    gk.ContextTreeKernel(2, 0.4, 3.0, "dna"),
]
ON_TERNARY = [
    *grid(
        gk.ContextTreeKernel, depth=(0, 2), epsilon=(0, 0.3, 1), sigma=[20], alphabet=[[0, 1, 2]]
    ),
    gk.ContextTreeKernel(
        2,
        0.3,
        2.0,
        [0, 1, 2],
        concentration=[[0.5] * 3, [2, 1, 3]],
        weights=[0.3, 0.7],
        normalize=False,
    ),
]
ON_SERIES = grid(gk.MarginalizationKernel, model=(DIAGONAL, FULL))
ON_READS = [
    gk.KmerKernel(4, gaps=2, both_strands=True),
    gk.KmerKernel(2, alphabet="dna", normalize=False),
    *grid(gk.KmerKernel, length=[3], mismatches=(1, 2), alphabet=["dna"], both_strands=BOTH),
]
SIMPLE = {(a, b): 2 if a == b else -1 for a in "ACGT" for b in "ACGT"}

CASES = [
    *(Case(function, reads) for function in ON_READS),
    Case(gk.KmerKernel(3, gaps=1), ternary),
    *(
        Case(f, peptides)
        for f in grid(gk.LocalAlignmentKernel, form=("log", "sum"), normalize=BOTH)
    ),
    Case(gk.LocalAlignmentKernel(SIMPLE, 1, 0.5, 0.7, "sum", alphabet="dna"), strings),
    *(Case(function, strings) for function in ON_STRINGS),
    *(Case(function, ternary) for function in ON_TERNARY),
    *(Case(function, series, narrow=to_float32) for function in ON_SERIES),
]
