"""Weighted kernel ridge regression with an intercept, as one linear system for each fit."""

import numpy as np


def ridge(K, y, weights, alpha):
    ones = np.ones((len(K), 1))
    system = np.block([[K + np.diag(alpha / weights), ones], [ones.T, 0]])
    solved = np.linalg.solve(system, np.concatenate([y, 0 * y[:1]]))
    return solved[:-1], solved[-1]


def held_out(K, y, weights, alpha, groups=None):
    groups = np.arange(len(K)) if groups is None else groups
    predictions = np.empty_like(y)
    for group in np.unique(groups):
        rest = groups != group
        dual, intercept = ridge(K[np.ix_(rest, rest)], y[rest], weights[rest], alpha)
        predictions[~rest] = K[np.ix_(~rest, rest)] @ dual + intercept
    return predictions
