"""The optimal transport distance."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import Call, Guarantee, Traits, Values
from genkern._base.caching import remembered
from genkern._base.definiteness import HILBERTIAN, Definiteness, Diagonal, guarantee
from genkern._base.rows import all_float32, n_columns, on_rows, rows_identity
from genkern._histogram.base import OnCounts
from genkern._input.trees import is_named_tree, read_tree
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._transport import general_cost
from genkern._transport.costs import cost_matrix, finite_array, require_bin_order
from genkern._transport.on_tree import OnTree


class Transport(OnCounts, OnTree):
    """The least cost of moving one histogram onto another: the earth mover's distance.

    Negative definite on a line and on a tree, where it is weighted UniFrac without normalisation.
    Under a general cost it is not. Give at most one of `positions`, `tree` and `cost`.

    Parameters
    ----------
    positions : array of shape (n_bins,), optional
        Of the bins on a line, in any order; by default 0, 1, 2, ...
    tree : tree of scikit-bio, Biopython or networkx, or array of shape (n_nodes,), optional
        The columns of a DataFrame name the tips of a phylogeny, or any nodes of a networkx tree.
        They may come in any order, and the tree may have more. Without names, the columns are a
        networkx tree's nodes 0, 1, ... An array holds the parent of each node, and -1 for the
        root; the columns are then its first nodes.
    lengths : array of shape (n_nodes,) or attribute name, optional
        With an array of parents, of the edge above each node, by default 1. Otherwise the name of
        an attribute: by default a phylogeny's branch lengths, or networkx's "weight" or else 1.
    cost : array of shape (n_bins, n_bins), optional
        Of moving a unit from one bin to another. It needs POT.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, all rows must have the same mass.

    See Also
    --------
    genkern.divergence.UniFrac : Distances between communities on a tree.
    genkern.NorthWestKernel : A cheap sum over a few transport plans.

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

    def _guarantee(self) -> Guarantee:
        self._domain()
        given = [name for name in ("positions", "tree", "cost") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"{' and '.join(given)} are alternatives; give only one")
        if self.tree is not None:
            tree = read_tree(self.tree, self.lengths)
            core.check_tree(tree.parents.tolist(), tree.lengths.tolist())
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
        if not is_named_tree(self.tree):
            require_bin_order(call, cost=self.cost, positions=self.positions)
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
        tree: list[Any] = [[], []]
        if self.tree is not None:
            arrays = read_tree(self.tree, self.lengths).with_bins(
                y.columns or x.columns, width, call.y.index
            )
            tree = [array.tolist() for array in arrays]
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
