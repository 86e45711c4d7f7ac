import numpy as np
from mpmath import exp
from scipy.special import softmax

import genkern as gk
from genkern import models as gm
from reference.registry import defines
from reference.sequence import as_matrices, probability


def parameterized(model):
    """A model's parameter vector, and its probability function of that vector and a sample."""
    n = len(model.start_)
    rows = [model.start_, *model.transition_]
    if isinstance(model, gk.models.CategoricalHMM):
        tail, emission = [], lambda v: softmax(v.reshape(n, -1), axis=1)
        rows += list(model.emission_)
    else:
        d, full = model.means_.shape[1], model.variances_.ndim == 3
        lower = np.tril_indices(d)
        spreads = [v[lower] if full else np.sqrt(v) for v in model.variances_]
        tail = [*model.means_, *spreads]

        def emission(v):
            if not full:
                return v[: n * d].reshape(n, d), as_matrices(v[n * d :].reshape(n, d) ** 2)
            matrices = np.zeros((n, d, d), v.dtype)
            matrices[:, lower[0], lower[1]] = matrices[:, lower[1], lower[0]] = v[n * d :].reshape(
                n, -1
            )
            return v[: n * d].reshape(n, d), matrices

    def density(v, x):
        chain = softmax(v[:n]), softmax(v[n : n + n * n].reshape(n, n), axis=1)
        return probability(model, x, *chain, emission(v[n + n * n :]))

    return np.concatenate([*(np.log(np.maximum(row, 1e-300)) for row in rows), *tail]), density


def score(model, x):
    """By a finite difference along the imaginary axis, which does not cancel."""
    theta, density = PARAMETERIZATIONS.get(type(model), parameterized)(model)
    steps = 1e-30j * np.eye(len(theta))
    return np.array([np.log(density(theta + step, x) + 0j).imag * 1e30 for step in steps])


PARAMETERIZATIONS = {}


def fisher_vector(f, x):
    models = f.model if isinstance(f.model, list) else [f.model]
    v = np.concatenate([score(model, x) for model in models])
    if not isinstance(f.information, str):
        matrix = np.asarray(f.information)
        v = (
            v / np.sqrt(matrix)
            if matrix.ndim == 1
            else np.linalg.solve(np.linalg.cholesky(matrix), v)
        )
    if f.form == "top":
        first, second = (w * probability(m, x) for w, m in zip(f.prior, models, strict=True))
        v = np.r_[np.log(first / second), v]
    v = v / (max(len(x), 1) if f.per_length else 1)
    v = np.sign(v) * np.abs(v) ** f.power
    return v / np.linalg.norm(v) if f.normalize and np.abs(v).max() > 1e-14 else v


@defines(gk.FisherKernel)
def fisher(f, x, y):
    u, v = fisher_vector(f, x), fisher_vector(f, y)
    return u @ v if f.sigma is None else exp(-((u - v) ** 2).sum() / f.sigma**2)


def mixture_parameterized(model):
    """A mixture is an HMM whose every row of transitions is its weights."""
    k = len(model.weights_)
    hmm = gm.GaussianHMM.from_parameters(
        model.weights_, [model.weights_] * k, model.means_, model.variances_
    )
    theta, density = parameterized(hmm)
    return np.delete(theta, np.s_[k : k + k * k]), lambda v, x: density(
        np.r_[np.tile(v[:k], k + 1), v[k:]], x
    )


PARAMETERIZATIONS[gm.GaussianMixture] = mixture_parameterized
PARAMETERIZATIONS[gm.Multinomial] = lambda model: (
    np.log(model.p_),
    lambda logits, counts: np.prod(softmax(logits) ** counts),
)
