from functools import cache

import numpy as np
from mpmath import exp, fprod, fsum, inf, log, mpf

import genkern as gk
from reference.distribution import gram
from reference.registry import defines, normalizing
from reference.sequence import normalized


def autoregressive(f, x, y):
    steps = [(s, t) for s in (x, y) for t in range(f.order, len(s))]
    scales = np.array([(2 * (len(s) - f.order)) ** -0.5 for s, _ in steps])
    base = f.base or gk.LinearKernel()
    lags = gram(base, [s[t - f.order : t].ravel() for s, t in steps]) * np.outer(scales, scales)
    responses = gram(base, [s[t] for s, t in steps]) * np.outer(scales, scales)
    first, second = (np.linalg.det(np.eye(len(steps)) + m) for m in (lags, lags + responses))
    return (first ** (1 - f.alpha) * second**f.alpha) ** -f.t


defines(gk.AutoregressiveKernel)(lambda f, x, y: normalized(autoregressive, f, x, y))


def alignments(n, m, band=None):
    """Every monotone path of cells from (0, 0) to (n - 1, m - 1)."""
    if min(n, m) < 1 or (band and abs(n - m) >= band):
        return []
    earlier = (
        [[]]
        if n == m == 1
        else [path for a, b in [(1, 0), (0, 1), (1, 1)] for path in alignments(n - a, m - b, band)]
    )
    return [[*path, (n - 1, m - 1)] for path in earlier]


def squared_distances(x, y):
    x, y = (np.reshape(s, (len(s), -1)) for s in (x, y))
    return [
        [fsum((mpf(float(u)) - float(v)) ** 2 for u, v in zip(a, b, strict=True)) for b in y]
        for a in x
    ]


@defines(gk.GlobalAlignmentKernel)
@normalizing
def global_alignment(f, x, y):
    costs = squared_distances(x, y)

    @cache
    def weight(i, j):
        g = exp(-costs[i][j] / (2 * mpf(f.sigma) ** 2)) * (1 - mpf(abs(i - j)) / (f.band or inf))
        return g / (2 - g)

    return fsum(
        fprod(weight(*cell) for cell in path) for path in alignments(len(x), len(y), f.band)
    )


@defines(gk.divergence.TimeWarping)
def time_warping(f, x, y):
    def least(x, y):
        costs = squared_distances(x, y)
        totals = [fsum(costs[i][j] for i, j in path) for path in alignments(len(x), len(y), f.band)]
        if f.gamma == 0:
            return min(totals, default=inf)
        return -f.gamma * log(fsum(exp(-total / f.gamma) for total in totals))

    return least(x, y) - (least(x, x) + least(y, y)) / 2
