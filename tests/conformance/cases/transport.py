"""Transport, and the sums over its plans."""

from functools import partial

import numpy as np

import genkern as gk
from conformance.case import BINS, BOTH, Case, counts, grid
from genkern import divergence as gd


def whole_counts(rng, n, masses=(0, 3, 4, 4, 4)):
    return np.array([rng.multinomial(rng.choice(masses), [0.25] * 4) for _ in range(n)], float)


CORNERS = [[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]]
ORDERS = [[0, 1, 2, 3], [2, 0, 3, 1], [3, 2, 1, 0]]
PARENTS = [11, 11, 12, 12, 12, 13, 5, 5, 13, 14, 14, 13, 14, -1, 13]
KINDS = "normalized", "weighted", "unweighted", "generalized"
SCATTERED = np.random.default_rng(0).permutation(BINS) ** 1.5

PLAN_SUMS = [
    *grid(gk.TableVolumeKernel, normalize=BOTH),
    gk.GeneratingFunctionKernel(CORNERS, 0.7),
    gk.GeneratingFunctionKernel(normalize=False),
    gk.PermanentKernel(t=0.7),
    gk.PermanentKernel(CORNERS, normalize=False),
    gk.NorthWestKernel(CORNERS, 0.7, ORDERS),
    gk.NorthWestKernel(orders=ORDERS, unit_mass=False, normalize=False),
]


CASES = [
    Case(gd.Transport(), counts, any_width=True),
    Case(gd.Transport(SCATTERED), counts),
    Case(gd.Transport(unit_mass=False), partial(whole_counts, masses=[5])),
    Case(gd.Transport(tree=PARENTS, lengths=np.arange(15) / 4), counts),
    *(
        Case(gd.UniFrac(PARENTS, kind, lengths=np.arange(15) / 4), counts, name=kind)
        for kind in KINDS
    ),
    Case(gd.UniFrac(PARENTS, "generalized", 0.2), counts),
    Case(gd.Transport(cost=CORNERS), whole_counts, slow=True),
    Case(gd.Transport(cost=np.triu(CORNERS) + 1), whole_counts, slow=True),
    *(Case(f, whole_counts, slow=index % 2 > 0) for index, f in enumerate(PLAN_SUMS)),
]
