from mpmath import fsum, mpf

import genkern as gk
from reference.registry import defines, normalizing, value


def weighted(members):
    points, weights = (
        vars(members).values()
        if isinstance(members, gk.PointSet)
        else (members, [1] * len(members))
    )
    return [
        (point, mpf(float(w)) / fsum(map(float, weights)))
        for point, w in zip(points, weights, strict=True)
    ]


@defines(gk.MeanEmbeddingKernel)
@normalizing
def mean_embedding(f, x, y):
    return fsum(a * b * value(f.base, u, v) for u, a in weighted(x) for v, b in weighted(y))
