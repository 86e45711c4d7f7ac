"""By climbing from every column to the root."""

from mpmath import fsum, mpf

from genkern import divergence as gd
from reference.registry import defines, difference, numbers


def shares_below(parents, row):
    shares = [mpf(0)] * len(parents)
    for node, count in enumerate(numbers(row)):
        while count and node >= 0:
            shares[node] += count / fsum(numbers(row))
            node = parents[node]
    return shares


@defines(gd.UniFrac)
def unifrac(f, x, y):
    lengths = [parent >= 0 for parent in f.tree] if f.lengths is None else f.lengths
    columns = numbers(lengths), shares_below(f.tree, x), shares_below(f.tree, y)
    reached = [(b, p, q) for b, p, q in zip(*columns, strict=True) if p + q]
    if f.kind == "weighted":
        return fsum(b * abs(difference(p, q)) for b, p, q in reached)
    if f.kind == "unweighted":
        parts = [(b, p * q == 0) for b, p, q in reached]
    else:
        alpha = f.alpha if f.kind == "generalized" else 1
        parts = [(b * (p + q) ** alpha, abs(difference(p, q)) / (p + q)) for b, p, q in reached]
    total = fsum(weight for weight, _ in parts)
    return fsum(weight * gap for weight, gap in parts) / total if total else 0
