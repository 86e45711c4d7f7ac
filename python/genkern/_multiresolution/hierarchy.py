"""Trees over the regions of an object, written as nested lists of leaf numbers."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._base import checks
from genkern._input.tables import as_floats
from genkern._runtime.native import core

MOST_LEAVES = 2**16


@dataclass(frozen=True)
class Hierarchy:
    """Leaf l is node l. The other nodes follow, in the order in which their brackets open."""

    parents: list[int]
    n_children: list[int]
    written: list[int]
    """All the nodes, in the order in which they are written."""

    @classmethod
    def parse(cls, nested: Any) -> "Hierarchy":
        leaves: list[int] = []
        found: list[tuple[int, int | None]] = []  # inner node k is -1 - k until leaves are counted
        n_children: list[int] = []

        def visit(item: Any, parent: int | None, depth: int) -> None:
            if depth > core.deepest_hierarchy or len(leaves) >= MOST_LEAVES:
                raise ValueError(
                    f"hierarchy is past the limit of {core.deepest_hierarchy} levels or "
                    f"{MOST_LEAVES:,} leaves; merge some regions"
                )
            if isinstance(item, Integral) and not isinstance(item, bool):
                leaves.append(int(item))
                found.append((int(item), parent))
                return
            if not isinstance(item, list | tuple | range | np.ndarray):
                raise TypeError(
                    "hierarchy must be nested lists of leaf numbers, such as [[0, 1], [2, 3]], or "
                    f"a transformer such as ImageHistograms(), but holds {item!r:.40}"
                )
            if len(item) == 0:
                raise ValueError("hierarchy holds an empty list; give every node a leaf")
            n_children.append(len(item))
            node = -len(n_children)
            found.append((node, parent))
            for child in item:
                visit(child, node, depth + 1)

        visit(nested, None, 0)
        if missing := set(range(len(leaves))) - set(leaves):
            raise ValueError(
                f"hierarchy has {len(leaves)} leaves, but none is number {min(missing)}; "
                "number them from 0, once each, and nest them as in [[0, 1], [2, 3]]"
            )

        def number(node: int) -> int:
            return node if node >= 0 else len(leaves) - 1 - node

        parents = [-1] * len(found)
        for node, parent in found:
            parents[number(node)] = -1 if parent is None else number(parent)
        return cls(parents, [0] * len(leaves) + n_children, [number(node) for node, _ in found])

    def splits(self, epsilon: Any) -> list[float]:
        """The branching probability of every node."""
        if epsilon is None:
            return [1 / max(1, count) for count in self.n_children]
        if not isinstance(epsilon, list | tuple | np.ndarray):
            return [checks.real("epsilon", epsilon, low=0, high=1)] * len(self.parents)
        values = [
            checks.real("epsilon", value, low=0, high=1)
            for value in as_floats(epsilon, "epsilon").tolist()
        ]
        n_leaves = self.n_children.count(0)
        if len(values) == len(self.parents) - n_leaves:
            return [0.0] * n_leaves + values
        if len(values) != len(self.parents):
            raise ValueError(
                f"epsilon has {len(values)} values; give one, or one for each of the hierarchy's "
                f"{len(self.parents) - n_leaves} lists or of its {len(self.parents)} nodes"
            )
        return [value for _, value in sorted(zip(self.written, values, strict=True))]


def count_leaves(branches: int, depth: Any) -> int:
    levels = checks.integer("depth", depth, low=0, high=16)
    if branches**levels > MOST_LEAVES:
        raise ValueError(
            f"{branches:,} branches to depth {levels} give more than the limit of "
            f"{MOST_LEAVES:,} leaves; lower depth"
        )
    return int(branches**levels)


def regular(branches: int, depth: int) -> Any:
    """The tree in which every node has as many children, and the leaves are in order."""
    return np.arange(count_leaves(branches, depth)).reshape((branches,) * depth).tolist()


def part_of(position: Any, length: Any, parts: int) -> NDArray[np.int64]:
    """Which of so many equal parts holds the centre of an item."""
    return np.asarray((2 * position + 1) * parts // (2 * length), np.int64)


def count_cells(cells: NDArray[np.int64], offsets: Any, n_columns: int) -> Any:
    """Row i counts cells[offsets[i]:offsets[i + 1]]."""
    shape = len(offsets) - 1, n_columns
    counts = sparse.csr_array((np.ones(len(cells)), cells, np.array(offsets)), shape=shape)
    counts.sum_duplicates()
    return counts
