"""By enumerating every hidden path, reading of an ambiguity code, and tree."""

from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise, product
from math import prod

import numpy as np
from mpmath import fsum, gamma, mpf, sqrt

import genkern as gk
from reference.registry import defines

READINGS = {"N": "ACGT", "R": "AG"}


def letters_of(alphabet):
    return list("ACGT" if alphabet == "dna" else alphabet)


def readings(alphabet, symbol):
    choices = READINGS.get(symbol.upper(), symbol.upper()) if alphabet == "dna" else [symbol]
    return [letters_of(alphabet).index(choice) for choice in choices]


def likelihoods(model, x, emission=None):
    """Of each observation in each state."""
    if isinstance(model, gk.models.CategoricalHMM):
        emission = model.emission_ if emission is None else emission
        return [emission[:, readings(model.alphabet_, symbol)].sum(axis=1) for symbol in x]
    means, covariances = emission or (model.means_, as_matrices(model.variances_))
    return [[normal(f - m, c) for m, c in zip(means, covariances, strict=True)] for f in x]


def as_matrices(variances):
    return variances if variances.ndim == 3 else np.array([np.diag(v) for v in variances])


def normal(residual, covariance):
    exponent = -residual @ np.linalg.solve(covariance, residual) / 2
    return np.exp(exponent) / np.sqrt(np.linalg.det(2 * np.pi * covariance))


def paths(start, transition, length):
    for path in product(range(len(start)), repeat=length):
        steps = [transition[a, b] for a, b in pairwise(path)]
        yield path, prod([start[path[0]], *steps]) if path else 1.0


def along(path, table):
    return prod(row[state] for row, state in zip(table, path, strict=False))


def probability(model, x, start=None, transition=None, emission=None):
    chain = (model.start_, model.transition_) if start is None else (start, transition)
    table = likelihoods(model, x, emission)
    return sum(weight * along(path, table) for path, weight in paths(*chain, len(x)))


def normalized(raw, f, x, y):
    if not f.normalize:
        return raw(f, x, y)
    norm = sqrt(raw(f, x, x) * raw(f, y, y))
    return raw(f, x, y) / norm if norm else mpf(0)


def marginalization(f, x, y):
    if isinstance(f.model, list):
        terms = zip(f.prior, f.model, strict=True)
        return sum(w * probability(m, x) * probability(m, y) for w, m in terms) / sum(f.prior)
    tables = likelihoods(f.model, x), likelihoods(f.model, y)
    every = paths(f.model.start_, f.model.transition_, max(len(x), len(y)))
    return sum(weight * along(path, tables[0]) * along(path, tables[1]) for path, weight in every)


defines(gk.MarginalizationKernel)(lambda f, x, y: normalized(marginalization, f, x, y))


def expected_counts(model, x, order):
    counts, total = Counter(), probability(model, x)
    for letters in product(*(readings(model.alphabet_, symbol) for symbol in x)):
        for path, weight in paths(model.start_, model.transition_, len(x)):
            posterior = weight * along(path, [model.emission_[:, a] for a in letters]) / total
            for t in range(windows := len(x) + 1 - order):
                counts[letters[t : t + order], path[t : t + order]] += posterior / windows
    return counts


@defines(gk.MarginalizedCountKernel)
def marginalized_count(f, x, y):
    first, second = (expected_counts(f.model, sample, f.order) for sample in (x, y))
    return sum(count * second[key] for key, count in first.items())


@cache
def trees(context, depth, n_letters, epsilon):
    """Each complete tree under a context, as its prior probability and its leaves."""
    if len(context) == depth:
        return [(mpf(1), [context])]
    found = [(1 - mpf(epsilon), [context])]
    below = (trees((older, *context), depth, n_letters, epsilon) for older in range(n_letters))
    for parts in product(*below):
        leaves = [leaf for _, part in parts for leaf in part]
        found.append((epsilon * prod(weight for weight, _ in parts), leaves))
    return found


def context_tree(f, x, y):
    n_letters = len(letters_of(f.alphabet))
    counts = defaultdict(lambda: [mpf(0)] * n_letters)
    for sample in (x, y):
        for t in range(f.depth, len(sample)):
            windows = list(product(*(readings(f.alphabet, s) for s in sample[t - f.depth : t + 1])))
            for window, size in product(windows, range(f.depth + 1)):
                weight = mpf(f.sigma) / (len(sample) - f.depth) / len(windows)
                counts[window[f.depth - size : -1]][window[-1]] += weight
    priors = np.atleast_2d(f.concentration) * np.ones(n_letters)

    def beta(values):
        return prod(map(gamma, values)) / gamma(fsum(values))

    @cache
    def leaf(context):
        terms = zip(f.weights or [1], priors.tolist(), strict=True)
        return fsum(
            w * beta([a + c for a, c in zip(p, counts[context], strict=True)]) / beta(p)
            for w, p in terms
        )

    return fsum(
        w * prod(map(leaf, leaves)) for w, leaves in trees((), f.depth, n_letters, f.epsilon)
    )


defines(gk.ContextTreeKernel)(lambda f, x, y: normalized(context_tree, f, x, y))
