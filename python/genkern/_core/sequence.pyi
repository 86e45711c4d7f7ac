from enum import Enum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from genkern._core.algebra import Guarantee
from genkern._core.driver import Pairs, Request

_Array: TypeAlias = NDArray[Any]
_Matrix: TypeAlias = NDArray[np.float64]

class Missing(Enum):
    error = 0
    padding = 1
    skip = 2

class Sequences:
    @staticmethod
    def symbols(
        values: _Array, offsets: _Array, letters: int, ambiguous: list[list[int]], name: str, /
    ) -> Sequences: ...
    @staticmethod
    def frames(
        samples: list[_Array], dimension: int, name: str, missing: Missing, /
    ) -> Sequences: ...
    all_frames: _Matrix
    offsets: NDArray[np.int64]

class Kmers:
    nonzeros: float
    digit_bits: int

class Hmm:
    parameter_count: int

class EmittedSet: ...
class MarginalizedCounts: ...
class ContextTries: ...
class LogFeatures: ...

def categorical_hmm(
    start: _Array, transition: _Array, emission: _Array, ambiguous: list[list[int]], /
) -> Hmm: ...
def gaussian_hmm(
    start: _Array, transition: _Array, means: _Array, variances: _Array, full: bool, /
) -> Hmm: ...
def hmm_parameters(model: Hmm, /) -> list[_Matrix]: ...
def hmm_log_likelihoods(model: Hmm, x: Sequences, request: Request, /) -> list[float]: ...
def hmm_posteriors(model: Hmm, x: Sequences, request: Request, /) -> _Matrix: ...
def baum_welch_step(
    model: Hmm, x: Sequences, pseudocount: float, floors: list[float], request: Request, /
) -> tuple[Hmm, float]: ...
def hmm_sample(model: Hmm, lengths: list[int], seed: int, request: Request, /) -> _Matrix: ...
def emit(model: Hmm, x: Sequences, for_normalizing: bool, request: Request, /) -> EmittedSet: ...
def log_marginalization(x: EmittedSet, y: EmittedSet, request: Request, /) -> Pairs: ...
def marginalized_counts(
    model: Hmm, x: Sequences, order: int, request: Request, /
) -> MarginalizedCounts: ...
def marginalized_count_products(
    x: MarginalizedCounts, y: MarginalizedCounts, request: Request, /
) -> Pairs: ...
def context_tries(
    x: Sequences,
    depth: int,
    epsilon: float,
    sigma: float,
    concentrations: _Array,
    weights: _Array,
    request: Request,
    /,
) -> ContextTries: ...
def log_context_tree(x: ContextTries, y: ContextTries, request: Request, /) -> Pairs: ...
def log_features(logs: _Array, request: Request, /) -> LogFeatures: ...
def log_inner_product(x: LogFeatures, y: LogFeatures, request: Request, /) -> Pairs: ...
def segment(
    x: Sequences, max_cuts: int, min_length: int, min_gain: float, request: Request, /
) -> list[tuple[int, float]]: ...
def hmm_decode(model: Hmm, x: Sequences, request: Request, /) -> tuple[_Array, list[float]]: ...
def kmers(
    x: Sequences, length: int, mismatches: int, gaps: int, both_strands: bool, /
) -> Kmers: ...
def prefers_features(x: Kmers, y: Kmers, request: Request, /) -> bool: ...
def kmer_products(x: Kmers, y: Kmers, request: Request, by_features: bool, /) -> Pairs: ...
def kmer_features(x: Kmers, request: Request, /) -> tuple[Any, tuple[int, int]]: ...
def log_local_alignment(
    x: Sequences,
    y: Sequences,
    request: Request,
    scores: _Array,
    gap_open: float,
    gap_extend: float,
    beta: float,
    /,
) -> Pairs: ...
def local_alignment_guarantee(
    scores: _Array, ambiguous: list[list[int]], beta: float, is_sum: bool, /
) -> Guarantee: ...
