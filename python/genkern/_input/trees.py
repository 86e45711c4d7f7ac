"""Trees of scikit-bio, Biopython or networkx, and arrays of parents, as flat arrays.

Nothing here recurses, and all of it takes time in proportion to the number of nodes.
"""

from collections import Counter
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._input.columns import STRIPPED, given_labels, may_be_stripped, require_columns
from genkern._input.containers import Names, is_graph
from genkern._input.tables import as_floats
from genkern._runtime.callers import warn


@dataclass(frozen=True, eq=False)
class Tree:
    """Pickles name this class and its fields."""

    parents: NDArray[np.int64]
    """-1 for the root."""
    lengths: NDArray[np.float64]
    """Of the edge above each node. Only UniFrac counts the root's."""
    names: list[Any] | None = None
    """Of the nodes that a column may name, and None for the others."""
    tips_only: bool = False
    """A phylogeny, whose columns must have names. Other trees also take them by number."""
    doubt: str | None = None
    """A warning about how it was read."""
    labels: Names = None
    """Those that an array of parents or of lengths came with."""

    def __repr__(self) -> str:
        return f"<tree of {len(self.parents):,} nodes>"

    def with_bins(
        self, columns: Names, width: int, rows: Any = None
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The parents and lengths, renumbered so that the columns are the first nodes.

        `rows` are the labels of the samples, if they have any.
        """
        if self.doubt:
            warn(self.doubt)
        if self.names is None:
            self._check_first_nodes(columns, width)
            return self.parents, self.lengths
        try:
            bins = self.nodes_of(columns if columns or not width else self._numbers(width))
        except ValueError as error:
            if columns and self.tips_only and rows is not None and self._has_all(rows):
                raise ValueError(
                    "the rows of the table name tips of tree, and its columns do not; transpose "
                    "it, so that each sample is a row"
                ) from error
            raise
        rest = np.ones(len(self.parents), bool)
        rest[bins] = False
        order = np.concatenate([bins, np.flatnonzero(rest)])
        number = np.full(len(order) + 1, -1)  # the last entry serves the root's parent
        number[order] = np.arange(len(order))
        return number[self.parents[order]], self.lengths[order]

    def _has_all(self, labels: Any) -> bool:
        counting = list(labels) == list(range(len(labels)))
        return not counting and set(map(str, labels)) <= set(map(str, self.names or ()))

    def nodes_of(self, columns: Names) -> NDArray[np.intp]:
        """The node that each column names. A number matches its digits as text, either way."""
        exact = {name: node for node, name in enumerate(self.names or ()) if name is not None}
        nodes = [exact.get(column) for column in columns or ()]
        if None in nodes:
            spelt = {str(name): node for name, node in exact.items()}
            for i, column in enumerate(columns or ()):
                nodes[i] = spelt.get(str(column)) if nodes[i] is None else nodes[i]
                if nodes[i] is None:
                    raise ValueError(self._no_node(column, spelt))
        if len(set(nodes)) != len(nodes):
            twice = (columns or ())[nodes.index(Counter(nodes).most_common(1)[0][0])]
            raise ValueError(f"two columns name one node of tree, {twice!r}; add them up")
        return np.array(nodes, np.intp)

    def _no_node(self, column: Any, names: dict[str, int]) -> str:
        remedy = "drop the column, or use a tree that has it"
        if str(column).replace("_", " ") in names:
            remedy = "read the tree with convert_underscores=False, so that its names keep them"
        elif isinstance(column, Real) and (spelt := _spelt_otherwise(column, names)):
            remedy = f"it has the text {spelt!r}, so read the names of the columns as text too"
        return (
            f"tree has no {'tip' if self.tips_only else 'node'} for the column {column!r}; {remedy}"
        )

    def _numbers(self, width: int) -> Names:
        """What columns without names stand for."""
        stripped = may_be_stripped()
        if self.tips_only or not set(range(width)) <= set(self.names or ()):
            remedy = (
                STRIPPED
                if stripped
                else "pass a DataFrame whose columns name the nodes, or give UniFrac taxa"
            )
            raise ValueError(f"the samples have no column names to match with tree; {remedy}")
        if stripped:
            warn(
                f"the columns have no names, and are taken for the nodes 0, 1, ...; {STRIPPED}; "
                "if your samples are plain arrays, give tree as an array of parents"
            )
        return tuple(range(width))

    def _check_first_nodes(self, columns: Names, width: int) -> None:
        if columns and self.labels:
            require_columns(columns, self.labels[:width], "the first nodes of tree are")
            return
        is_tip = np.ones(len(self.parents) + 1, bool)
        is_tip[self.parents] = False
        numbered = columns and all(isinstance(column, Integral) for column in columns)
        if is_tip[width:-1].any() or (numbered and columns != tuple(range(width))):
            warn(
                f"tree is an array of parents, so the {width} columns are taken for its first "
                "nodes, whatever their labels and although some tips may have been filtered out; "
                "give a column for every tip, in the order of the nodes, or a tree with names"
            )


def _spelt_otherwise(number: Any, names: dict[str, int]) -> str | None:
    """A name such as "007", which a reader of tables turns into the number 7."""
    return next((name for name in names if name.isdecimal() and int(name) == number), None)


def is_named_tree(tree: Any) -> bool:
    return isinstance(tree, Tree) or is_graph(tree) or is_phylogeny(tree)


def is_phylogeny(tree: Any) -> bool:
    """Whether it is a tree or a clade of Biopython, or a node of scikit-bio."""
    return hasattr(type(tree), "get_terminals") or hasattr(type(tree), "tips")


def read_tree(tree: Any, lengths: Any = None) -> Tree:
    """`lengths` goes with an array of parents, or names an attribute of another tree."""
    if isinstance(tree, Tree):
        if lengths is not None:
            raise ValueError("a copy keeps only one length for each branch; set tree again too")
        return tree
    if not is_named_tree(tree):
        return _from_parents(tree, lengths)
    if not isinstance(lengths, str | None):
        raise TypeError(f"lengths must be the name of an attribute of the edges, got {lengths!r}")
    return _from_networkx(tree, lengths) if is_graph(tree) else _from_phylogeny(tree, lengths)


def _from_parents(tree: Any, lengths: Any) -> Tree:
    """The core checks that they form a tree."""
    if isinstance(tree, str):
        raise TypeError("tree is text; read it first, as skbio.TreeNode.read or Bio.Phylo.read do")
    parents = as_floats(tree, "tree")
    whole = (parents == np.round(parents)) & (np.abs(parents) <= 2**53)
    if parents.ndim != 1 or not (len(parents) and whole.all()):
        raise ValueError("tree must hold the number of each node's parent, and -1 for the root")
    require_columns(
        given_labels(lengths), given_labels(tree), "for lengths and tree the labels are"
    )
    edges = np.ones(len(parents)) if lengths is None else as_floats(lengths, "lengths")
    if edges.ndim != 1 or not (len(edges) and np.isfinite(edges).all()):
        raise ValueError("lengths must be a list of finite numbers, one for each node of tree")
    labels = given_labels(tree) or given_labels(lengths)
    return Tree(parents.astype(np.int64), edges.astype(np.float64), labels=labels)


def _from_phylogeny(tree: Any, attribute: str | None) -> Tree:
    biopython = hasattr(tree, "get_terminals")
    below = "clades" if biopython else "children"
    attribute = attribute or ("branch_length" if biopython else "length")
    nodes, parents, names = [tree.root if biopython else tree], [-1], []
    for number, node in enumerate(nodes):  # which grows meanwhile
        children = getattr(node, below)
        nodes += children
        parents += [number] * len(children)
        # Inner nodes often carry a support value as their name, which no column should match.
        names.append(None if children else node.name)
    counts = Counter(name for name in names if name is not None)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"tree has several tips named {repeated[0]!r}; rename or remove them")
    lengths = [getattr(node, attribute, None) for node in nodes]
    if _first_bad_length(lengths[:1]) is not None:  # the root needs none
        lengths[0] = 0.0
    if (bad := _first_bad_length(lengths)) is not None:
        tip = nodes[bad]
        while getattr(tip, below):
            tip = getattr(tip, below)[0]
        place = "the tip" if tip is nodes[bad] else "a clade with the tip"
        raise _length_error(
            f"the branch of tree above {place} {tip.name!r}", attribute, lengths[bad]
        )
    return Tree(np.array(parents, np.int64), np.array(lengths, np.float64), names, tips_only=True)


def _from_networkx(tree: Any, attribute: str | None) -> Tree:
    import networkx

    if len(tree) == 0 or tree.is_multigraph() or not networkx.is_tree(tree):
        raise ValueError("tree must be a connected graph without cycles or parallel edges")
    names = list(tree)
    sources = [node for node in names if not tree.pred[node]] if tree.is_directed() else names
    number = {name: index for index, name in enumerate(names)}
    parents, data = [-1] * len(names), [{attribute or "weight": 0.0}] * len(names)
    edges = tree.to_undirected(as_view=True)
    for parent, child in networkx.bfs_edges(edges, sources[0]):
        parents[number[child]], data[number[child]] = number[parent], edges[parent][child]
    lengths = [one.get(attribute) if attribute else one.get("weight", 1) for one in data]
    if (bad := _first_bad_length(lengths)) is not None:
        edge = f"the edge {(names[parents[bad]], names[bad])!r} of tree"
        raise _length_error(edge, attribute or "weight", lengths[bad])
    own = [one for one, parent in zip(data, parents, strict=True) if parent >= 0]
    doubt = None if attribute else doubt_about_weights(own, "tree", "lengths")
    return Tree(np.array(parents, np.int64), np.array(lengths, np.float64), names, doubt=doubt)


def doubt_about_weights(edges: list[dict[Any, Any]], name: str, option: str) -> str | None:
    """Edges without a "weight" count as 1, which is seldom meant if they seem to have another."""
    missing = sum("weight" not in edge for edge in edges)
    if 0 < missing < len(edges):
        return (
            f"{missing} of the {len(edges)} edges of {name} have no 'weight', and count as 1; "
            "give every edge a weight"
        )
    others = (key for edge in edges for key, value in edge.items() if isinstance(value, Real))
    if missing and (other := next(others, None)) is not None:
        return (
            f"the edges of {name} have {other!r} but no 'weight', and count as 1; pass "
            f"{option}={other!r}, or give every edge a weight"
        )
    return None


def _first_bad_length(lengths: list[Any]) -> int | None:
    for node, length in enumerate(lengths):
        if not (
            (type(length) is float or isinstance(length, Real)) and 0 <= float(length) < np.inf
        ):
            return node
    return None


def _length_error(edge: str, attribute: str, length: Any) -> Exception:
    kind = ValueError if length is None or isinstance(length, Real) else TypeError
    found = f"no {attribute!r}" if length is None else f"the {attribute!r} {length!r}"
    return kind(f"{edge} has {found}; give it a finite, nonnegative number")
