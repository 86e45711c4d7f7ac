from itertools import pairwise, permutations, product

import networkx as nx
import numpy as np
from mpmath import exp, fsum, mpf
from scipy.optimize import linprog

import genkern as gk
from genkern import divergence as gd
from reference.registry import defines, normalizing, numbers


def ground_cost(f, bins):
    """The cost between every two bins, and that between an empty row and any other."""
    if f.cost is not None:
        return np.asarray(f.cost, float), np.max(f.cost)
    if f.tree is None:
        positions = np.arange(bins) if f.positions is None else np.asarray(f.positions)
        return np.abs(np.subtract.outer(positions, positions)), np.ptp(positions)
    lengths = [1] * len(f.tree) if f.lengths is None else f.lengths
    tree = nx.Graph()
    tree.add_weighted_edges_from((u, v, lengths[u]) for u, v in enumerate(f.tree) if v >= 0)
    return nx.floyd_warshall_numpy(tree, range(len(f.tree)))[:bins, :bins], tree.size("weight")


@defines(gd.Transport)
def transport(f, x, y):
    cost, farthest = ground_cost(f, len(x))
    x, y = np.asarray(x, float), np.asarray(y, float)
    if not (x.any() and y.any()):
        return farthest * (x.any() or y.any())
    if f.unit_mass:
        x, y = x / x.sum(), y / y.sum()
    eye, ones = np.eye(len(x)), np.ones(len(x))
    margins = np.vstack([np.kron(eye, ones), np.kron(ones, eye)])
    return linprog(cost.ravel(), A_eq=margins, b_eq=np.r_[x, y]).fun


def unit_cost(f, a, b):
    return mpf(abs(a - b) if f.cost is None else float(f.cost[a][b]))


def points(row):
    return [bin_ for bin_, count in enumerate(row) for _ in range(int(count))]


def matchings(x, y):
    p, q = points(x), points(y)
    return [list(zip(p, order, strict=True)) for order in permutations(q) if len(p) == len(q)]


def tables(x, y):
    return {tuple(sorted(matching)) for matching in matchings(x, y)}


def total_weight(f, plans):
    return fsum(exp(-f.t * fsum(unit_cost(f, a, b) for a, b in plan)) for plan in plans)


defines(gk.TableVolumeKernel)(normalizing(lambda f, x, y: len(tables(x, y))))
defines(gk.GeneratingFunctionKernel)(normalizing(lambda f, x, y: total_weight(f, tables(x, y))))
defines(gk.PermanentKernel)(normalizing(lambda f, x, y: total_weight(f, matchings(x, y))))


@defines(gk.NorthWestKernel)
@normalizing
def north_west(f, x, y):
    """Laid end to end, two bins share as much mass as their stretches overlap."""
    x, y = numbers(x), numbers(y)
    if f.unit_mass:
        x, y = ([v / (fsum(row) or 1) for v in row] for row in (x, y))
    if abs(fsum(x) - fsum(y)) > 1e-12:
        return 0

    def stretches(row, order):
        ends = [fsum(row[k] for k in order[:n]) for n in range(len(order) + 1)]
        return list(zip(order, pairwise(ends), strict=True))

    def cost(rows, columns):
        return fsum(
            max(0, min(u[1], v[1]) - max(u[0], v[0])) * unit_cost(f, a, b)
            for (a, u), (b, v) in product(stretches(x, rows), stretches(y, columns))
        )

    return fsum(exp(-f.t * cost(*orders)) for orders in product(f.orders, repeat=2))
