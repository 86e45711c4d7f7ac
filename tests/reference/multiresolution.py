from itertools import product

import numpy as np
from mpmath import fprod, fsum, mpf
from sklearn.base import clone

import genkern as gk
from reference.registry import defines, value


def leaves_of(tree):
    return [tree] if isinstance(tree, int) else [leaf for part in tree for leaf in leaves_of(part)]


def partitions(tree, epsilons):
    """Every partition into nodes, as its prior and its blocks of leaves."""
    if isinstance(tree, int):
        return [(1, [[tree]])]
    epsilon = next(epsilons, None)
    epsilon = mpf(1) / len(tree) if epsilon is None else mpf(epsilon)
    found = [(1 - epsilon, [leaves_of(tree)])]
    for parts in product(*[partitions(child, epsilons) for child in tree]):
        blocks = [block for _, part in parts for block in part]
        found.append((epsilon * fprod(prior for prior, _ in parts), blocks))
    return found


@defines(gk.MultiresolutionKernel)
def multiresolution(f, x, y):
    n_leaves = len(leaves_of(f.hierarchy))
    base = clone(f.base)
    base.set_params(**{name: False for name in base.get_params() if name.endswith("unit_mass")})

    def measure(row, block):
        leaves = np.reshape(row, (n_leaves, -1))
        if not f.unit_mass:
            return leaves[block].sum(axis=0)
        if not leaves.any():
            return np.append(0 * leaves[0], len(block) / n_leaves)
        return np.append(leaves[block].sum(axis=0) / leaves.sum(), 0)

    epsilons = f.epsilon if isinstance(f.epsilon, list) else [f.epsilon] * 100
    return fsum(
        prior * fprod(value(base, measure(x, block), measure(y, block)) for block in blocks)
        for prior, blocks in partitions(f.hierarchy, iter(epsilons))
    )
