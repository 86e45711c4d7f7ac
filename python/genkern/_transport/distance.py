"""The optimal transport distance."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import checks
from genkern._base.caching import remembered
from genkern._base.call import Call
from genkern._base.definiteness import HILBERTIAN, Definiteness, Diagonal, Guarantee, guarantee
from genkern._base.divergence import Divergence
from genkern._base.rows import all_float32, n_columns, on_rows, rows_identity
from genkern._base.traits import Traits
from genkern._base.values import Values
from genkern._histogram.base import OnCounts
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._transport import general_cost
from genkern._transport.costs import cost_matrix, finite_array, require_one_order


class Transport(OnCounts, Divergence):
    """The least cost of moving one histogram onto another: the earth mover's distance.

    Negative definite on a line and on a tree, where it is weighted UniFrac without normalisation.
    Under a general cost it is not. Give at most one of `positions`, `tree` and `cost`.

    Parameters
    ----------
    positions : array of shape (n_bins,), optional
        Of the bins on a line, in any order; by default 0, 1, 2, ...
    tree : array of shape (n_nodes,) or networkx tree, optional
        The parent of each node, and -1 for the root; the bins are the first nodes. In a networkx
        tree the bins are the nodes that a DataFrame's columns name, or else the nodes 0, 1, ...
    lengths : array of shape (n_nodes,) or attribute name, optional
        Of the edge above each node, by default 1. For a networkx tree, an attribute of the edges,
        by default "weight" or else 1.
    cost : array of shape (n_bins, n_bins), optional
        Of moving a unit from one bin to another. It needs POT.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, all rows must have the same mass.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.Transport([0, 1, 5])([[1, 0, 0]], [[0, 1, 1]])
    array([[3.]])
    """

    def __init__(
        self,
        positions: Any = None,
        *,
        tree: Any = None,
        lengths: Any = None,
        cost: Any = None,
        unit_mass: bool = True,
    ) -> None:
        self.positions = positions
        self.tree = tree
        self.lengths = lengths
        self.cost = cost
        self.unit_mass = unit_mass

    def _cost(self) -> NDArray[np.float64]:
        cost = cost_matrix(self.cost)
        if (cost < 0).any():
            where = np.argwhere(cost < 0)[0].tolist()
            raise ValueError(f"cost has {cost[tuple(where)]} at {where}; make it nonnegative")
        return cost

    def _positions(self) -> list[float]:
        if np.ndim(self.positions) == 2:
            raise ValueError("positions must lie on a line; for points in space pass a cost matrix")
        return [] if self.positions is None else _listed("positions", self.positions)

    def _tree(self, bins: Any = ()) -> tuple[list[int], list[float]]:
        if self.tree is None:
            return [], []
        if hasattr(self.tree, "is_directed"):
            return _from_networkx(self.tree, self.lengths, list(bins))
        parents = finite_array("tree", self.tree, 1)
        if (parents != np.round(parents)).any() or np.abs(parents).max() > 2**53:
            raise ValueError("tree must hold the number of each node's parent, and -1 for the root")
        lengths = [] if self.lengths is None else _listed("lengths", self.lengths)
        return parents.astype(np.int64).tolist(), lengths

    def _guarantee(self) -> Guarantee:
        self._domain()
        given = [name for name in ("positions", "tree", "cost") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"{' and '.join(given)} are alternatives; give only one")
        if self.tree is not None:
            core.check_tree(*self._tree())
        elif self.lengths is not None:
            raise ValueError("lengths belongs to a tree; give tree too, or use positions")
        if self.cost is None:
            self._positions()
            return HILBERTIAN
        cost = self._cost()
        return guarantee(
            Definiteness.UNKNOWN,
            symmetric=bool((cost == cost.T).all()),
            nonnegative=True,
            diagonal=Diagonal.unknown if cost.diagonal().any() else Diagonal.zero,
        )

    def _traits(self) -> Traits:
        general = self.cost is not None
        return Traits(
            rows=True, signed=False, any_mass=False, metric=not general, whole_matrix=general
        )

    def _pairs(self, call: Call) -> Values:
        if not hasattr(self.tree, "is_directed"):
            require_one_order(call, self.cost, self.positions)
        if self.cost is not None:
            return self._under_cost(call)
        x, y = call.x.table(), call.y.table()
        width = n_columns(call)
        n_bytes = 100 * width
        if self.tree is None and not call.matched:
            # Cumulative sums are dense, and are skipped only if the rows are very sparse.
            n_rows, stored = len(call.x) + len(call.y), x.values.size + y.values.size
            ordered = (positions := self._positions()) == sorted(positions)
            n_bytes += 16 * (min(n_rows * width, 100 * stored) if ordered else n_rows * width)
        require_memory(n_bytes, f"transport among {width:,} bins", "drop the empty bins")
        tree = self._tree(y.columns or x.columns or range(width))
        return on_rows(call, core.transport, self._domain(), self._positions(), *tree)

    def _under_cost(self, call: Call) -> Values:
        cost, symmetric = self._cost(), self._guarantee().symmetric

        def make() -> Values:
            matrix = general_cost.distances(call, cost, self._domain(), symmetric)
            return Values(core.stored(matrix), all_float32(call))

        def key() -> object:
            return "general cost", self._domain().name, cost, rows_identity(call)

        return remembered(call, make, key, symmetric=symmetric)


def _listed(name: str, values: Any) -> list[float]:
    return list(finite_array(name, values, 1).tolist())


def _from_networkx(tree: Any, attribute: Any, bins: list[Any]) -> tuple[list[int], list[float]]:
    import networkx

    if len(tree) == 0 or tree.is_multigraph() or not networkx.is_tree(tree):
        raise ValueError("tree must be a connected graph without cycles or parallel edges")
    checks.instance("lengths", attribute or "", str, "the name of an attribute of the edges")
    for name in bins:
        if name not in tree:
            raise ValueError(f"tree has no node for the column {name!r}; add it or drop the column")
    if len(set(bins)) != len(bins):
        raise ValueError("two columns name one node of tree; add them up")
    number = {name: index for index, name in enumerate(dict.fromkeys([*bins, *tree]))}
    parents, lengths = [-1] * len(number), [0.0] * len(number)
    edges = tree.to_undirected(as_view=True)
    for parent, child in networkx.bfs_edges(edges, next(iter(tree))):
        data = edges[parent][child]
        length = data.get("weight", 1) if attribute is None else data.get(attribute)
        name = f"{attribute or 'weight'!r} of the edge {(parent, child)!r} of tree"
        parents[number[child]] = number[parent]
        lengths[number[child]] = checks.real(name, length, low=0)
    return parents, lengths
