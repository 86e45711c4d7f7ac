"""Runs two models on the same splits, and judges the gap."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t as student
from sklearn.base import clone

from benchmarks.harness import with_peak_memory
from benchmarks.reproduce.report import area_shares, standard_error

HEADER = (
    "| data | score | ours | usual tool | its score | gap ± noise | seconds | peak MB |\n"
    "|---|---|--:|---|--:|---|--:|--:|"
)
Scores = NDArray[np.float64]


class Split(NamedTuple):
    known: Any
    y: Any
    new: Any
    truth: Any


def accuracy(model: Any, split: Split) -> Scores:
    return np.asarray(model.predict(split.new) == np.asarray(split.truth), float)


def area(model: Any, split: Split) -> Scores:
    if hasattr(model, "decision_function"):
        return area_shares(split.truth, model.decision_function(split.new))
    return area_shares(split.truth, model.predict_proba(split.new)[:, 1])


def error(model: Any, split: Split) -> Scores:
    """The root mean square, of which less is better."""
    return np.array([np.sqrt(np.mean((model.predict(split.new) - split.truth) ** 2))])


@dataclass(frozen=True)
class Contest:
    splits: Sequence[Split]
    score: Callable[[Any, Split], Scores]
    """Values whose mean is the score: one for each test sample, if it can be taken apart."""
    ours: Any
    usual_name: str
    usual: Any


def _play(model: Any, contest: Contest) -> tuple[Scores, float]:
    """The scores of the splits, or with a single split those of its test samples; and the time."""
    start = time.perf_counter()
    scores = [contest.score(clone(model).fit(s.known, s.y), s) for s in contest.splits]
    units = scores[0] if len(scores) == 1 else np.array([part.mean() for part in scores])
    return units, time.perf_counter() - start


def row(name: str, contest: Contest) -> str:
    plays = [with_peak_memory(partial(_play, m, contest)) for m in (contest.ours, contest.usual)]
    ((ours, our_time), our_peak), ((theirs, their_time), their_peak) = plays
    gaps = ours - theirs
    gap, noise = gaps.mean(), student.ppf(0.975, len(gaps) - 1) * standard_error(gaps)
    word = (
        "tie" if abs(gap) <= noise else "win" if (gap < 0) == (contest.score is error) else "loss"
    )
    peaks = " : ".join(
        "" if peak is None else f"{peak / 1e6:,.0f}" for peak in (our_peak, their_peak)
    )
    return (
        f"| {name} | {contest.score.__name__} | {ours.mean():.3f} | {contest.usual_name} "
        f"| {theirs.mean():.3f} | {word} ({gap:+.3f} ± {noise:.3f}) "
        f"| {our_time:.1f} : {their_time:.1f} | {peaks} |"
    )
