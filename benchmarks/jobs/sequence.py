"""Hidden Markov models and the kernels between sequences."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from scipy.special import gammaln
from sklearn.feature_extraction.text import CountVectorizer

import genkern as gk
from benchmarks import sequence_data
from benchmarks.ceilings import Work, shared_bins
from benchmarks.harness import Contender, Job, sampled_triangle


def random_model(n_letters: int, alphabet: Any = None, **options: Any) -> gk.models.CategoricalHMM:
    rng = np.random.default_rng(0)
    start, *transition = rng.dirichlet(np.ones(16), 17)
    emission = rng.dirichlet(np.ones(n_letters), 16)
    return gk.models.CategoricalHMM.from_parameters(
        start, transition, emission, alphabet, **options
    )


def _emission_counts(model: Any, X: Any) -> Any:
    """Forward-backward on all sequences at once, in extended precision."""
    transition, emission = model.transition_.astype(np.longdouble), model.emission_.T[X.T]
    forward, predicted = [], model.start_.astype(np.longdouble)
    for likelihoods in emission:
        forward.append(predicted * likelihoods)
        predicted = forward[-1] @ transition
    counts, backward = (
        np.zeros((len(X), 20, 16), np.longdouble),
        np.ones((len(X), 16), np.longdouble),
    )
    for t in reversed(range(X.shape[1])):
        counts[range(len(X)), X[:, t]] += (
            forward[t] * backward / predicted.sum(axis=1, keepdims=True)
        )
        backward = (emission[t] * backward) @ transition.T
    return counts.transpose(0, 2, 1)


def hmm_job(*, scores: bool) -> Job:
    X, model = np.random.default_rng(1).integers(20, size=(2000, 300)), random_model(20)
    counts = _emission_counts(model, X)

    def our_step() -> Any:
        return random_model(20, pseudocount=0, max_iter=1, tol=0).fit(X).emission_

    def their_step() -> Any:
        peer = import_module("hmmlearn.hmm").CategoricalHMM(
            16, n_iter=1, init_params="", implementation="scaling"
        )
        peer.startprob_, peer.transmat_ = model.start_, model.transition_
        peer.emissionprob_ = model.emission_
        return peer.fit(X.reshape(-1, 1), [300] * 2000).emissionprob_

    if scores:
        exact = (counts - model.emission_ * counts.sum(axis=2, keepdims=True)).reshape(2000, -1)
        ours = Contender("genkern", lambda: model.fisher_scores(X)[:, -320:])
    else:
        exact = counts.sum(axis=0) / counts.sum(axis=(0, 2))[:, None]
        ours = Contender("genkern", our_step)
    peer = Contender(
        "hmmlearn, one step", their_step, ("hmmlearn",), target=15, comparable=not scores
    )
    # The forward pass, the backward pass and the transition counts are a product each.
    return Job([ours, peer], lambda i, j: exact[i, j], work=Work(flops=3 * 2 * 16**2 * X.size))


def marginalization() -> Job:
    X, model = sequence_data.splice()[0], random_model(4, "dna")
    codes = {"A": "A", "C": "C", "G": "G", "T": "T", "N": "ACGT", "D": "AGT", "R": "AG", "S": "CG"}
    table = {c: model.emission_[:, ["ACGT".index(a) for a in codes[c]]].sum(axis=1) for c in codes}
    emitted = np.array([[table[symbol] for symbol in x] for x in X]).transpose(1, 0, 2).copy()

    def block(rows: slice, cols: slice, dtype: Any = np.float64) -> Any:
        # Sixty steps cannot underflow, so the peer is spared all rescaling.
        forward = model.start_.astype(dtype) * emitted[0, rows, None] * emitted[0, None, cols]
        for step in emitted[1:]:
            forward = (forward.reshape(-1, 16) @ model.transition_).reshape(forward.shape)
            forward *= step[rows, None]
            forward *= step[None, cols]
        return forward.sum(axis=2)

    def numpy() -> Any:
        """Every tenth row of one triangle, in batches that stay in cache."""
        return sampled_triangle(lambda i: block(slice(i, i + 1), slice(i, None))[0], len(X))

    kernel = gk.MarginalizationKernel(model, normalize=False)
    ours = Contender("genkern", partial(kernel, X), gain_target=1.8)
    return Job(
        [ours, Contender("NumPy, batched, 1/10 of the rows", numpy, target=4, scale=10)],
        lambda i, j: block(slice(i, i + 1), slice(j, j + 1), np.longdouble)[0, 0],
        work=Work(flops=len(X) * (len(X) + 1) * 59 * 16**2),
    )


def context_tree() -> Job:
    X = [x for x in sequence_data.scop()[0] if "X" not in x][:2000]

    def log_value(windows: list[tuple[str, float]], depth: int = 0) -> Any:
        """By the plain recursion over the pooled windows, in float64."""
        counts: dict[str, float] = defaultdict(float)
        children = defaultdict(list)
        for window, weight in windows:
            counts[window[-1]] += weight
            children[window[3 - depth]].append((window, weight))
        values = np.array(list(counts.values()))
        leaf = (
            (gammaln(0.5 + values) - gammaln(0.5)).sum() + gammaln(10) - gammaln(10 + values.sum())
        )
        if depth == 4:
            return leaf
        return np.logaddexp(leaf, sum(log_value(c, depth + 1) for c in children.values())) - np.log(
            2
        )

    def reference(i: int, j: int) -> Any:
        pooled = [
            (x[t - 4 : t + 1], 1 / (len(x) - 4)) for x in (X[i], X[j]) for t in range(4, len(x))
        ]
        return np.exp(log_value(pooled))

    kernel = gk.ContextTreeKernel(4, alphabet="protein", normalize=False)
    ours = Contender("genkern", partial(kernel, X), gain_target=1.8)
    # A context that two sequences share, alone or with its next letter, takes a log-gamma.
    shared = [
        shared_bins(CountVectorizer(analyzer="char", ngram_range=(1, longest)).fit_transform(X))
        for longest in (4, 5)
    ]
    return Job([ours], reference, work=Work(divisions=sum(shared)))


JOBS: dict[str, Callable[[], Job]] = {
    "HMM, Fisher scores": partial(hmm_job, scores=True),
    "HMM, one Baum-Welch step": partial(hmm_job, scores=False),
    "HMM marginalization, splice": marginalization,
    "context tree, 2,001,000 pairs of proteins": context_tree,
}
