from itertools import pairwise

from mpmath import erfc, fsum, mpf, sqrt

import genkern as gk
from genkern import divergence as gd
from reference.registry import defines, value


def curve_point(document, words, location, sigma, smoothing=0):
    if not document:
        return [mpf(bool(smoothing)) / len(words)] * len(words)
    n = len(document)
    edges = [erfc((mpf(location) - mpf(i) / n) / sigma / sqrt(2)) for i in range(n + 1)]
    weights = [b - a for a, b in pairwise(edges)]
    point = [fsum(w for w, t in zip(weights, document, strict=True) if t == v) for v in words]
    c = mpf(smoothing)
    return [(p / fsum(weights) + c) / (1 + c * len(words)) for p in point]


@defines(gd.Lowbow)
@defines(gk.LowbowKernel)
def lowbow(f, x, y):
    base = f.base or (gd.FisherRao() if isinstance(f, gd.Lowbow) else gk.GeodesicKernel())
    words = list(f.vocabulary or {*x, *y}) or [None]
    x, y = ([token for token in document if token in words] for document in (x, y))

    def at(location):
        return value(base, *(curve_point(d, words, location, f.sigma, f.smoothing) for d in (x, y)))

    return fsum(at((mpf(step) + 0.5) / f.n_points) for step in range(f.n_points)) / f.n_points
