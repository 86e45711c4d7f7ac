"""networkx graphs and adjacency matrices, as flat arrays."""

import copy
from collections.abc import Callable, Hashable, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, field
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from genkern._input.columns import square
from genkern._input.containers import (
    Kind,
    columns_of,
    index_of,
    is_frame,
    is_graph,
    is_indexed,
    kind_of,
    normalized,
    to_numpy,
)
from genkern._input.samples import Samples
from genkern._input.tables import as_table
from genkern._input.tokens import Numbering
from genkern._input.trees import doubt_about_weights
from genkern._runtime.callers import warn

DEFAULT_LABEL = "label"
DEFAULT_WEIGHT = "weight"
MISSING = object()


@dataclass
class Labels:
    """The labels of all the nodes, or of all the edges, of a set of graphs."""

    values: list[Any] = field(default_factory=list)
    offsets: list[int] = field(default_factory=lambda: [0])
    names: list[Sequence[Any]] = field(default_factory=list)
    """For each graph, what its nodes or edges are called."""

    def add(self, names: Sequence[Any], values: Sequence[Any]) -> None:
        self.values += values
        self.offsets.append(len(self.values))
        self.names.append(names)

    def place(self, index: int) -> tuple[int, Any]:
        """The graph of an item, and its name there."""
        graph = int(np.searchsorted(self.offsets, index, side="right")) - 1
        return graph, self.names[graph][index - self.offsets[graph]]

    def absent(self) -> bool:
        return all(value is MISSING for value in self.values)


class GraphSet:
    def __init__(self, samples: Samples, node_label: Any, edge_label: Any, weight: Any) -> None:
        self.name = samples.name
        self.nodes, self.edges = Labels(), Labels()
        self.ends: list[tuple[int, int]] = []
        self.weights: list[Any] = []
        self.directed: list[bool] = []
        self._attributes = node_label, edge_label, weight
        data = samples.data
        if is_graph(data) or (len(samples.shape) == 2 and getattr(data, "dtype", 0) != np.object_):
            raise TypeError(f"{self.name} is one graph, not a list of graphs; write [graph]")
        for index, graph in enumerate(samples.items()):
            if is_graph(graph):
                self._add_networkx(graph)
            else:
                self._add_matrix(graph, f"graph {index} of {self.name}")
        for index, value in enumerate(self.weights):
            if value is MISSING:
                self.refuse("edge", index, f"has no attribute {weight!r}; add it or set weight")
            if not (isinstance(value, float | Real | np.bool_) and 0 <= float(value) < np.inf):
                self.refuse("edge", index, f"has weight {value!r}; make it finite and nonnegative")

    def of(self, kind: str) -> Labels:
        return self.nodes if kind == "node" else self.edges

    def refuse(self, kind: str, index: int, problem: str) -> None:
        graph, name = self.of(kind).place(index)
        raise ValueError(f"{kind} {name!r} of graph {graph} of {self.name} {problem}")

    def numbered(self, kind: str, key: Callable[[Any], Hashable], numbers: Numbering) -> list[int]:
        """Each label's number. `key` raises ValueError with the remedy for a bad label."""
        result = []
        for index, value in enumerate(self.of(kind).values):
            if value is MISSING:
                attribute = self._attributes[kind == "edge"]
                remedy = f"add it, or set {kind}_label to another attribute or to None"
                self.refuse(kind, index, f"has no attribute {attribute!r}; {remedy}")
            try:
                result.append(numbers[key(value)])
            except ValueError as remedy_for_value:
                self.refuse(kind, index, f"has the label {value!r:.40}; {remedy_for_value}")
        return result

    def _add_networkx(self, graph: Any) -> None:
        node_label, edge_label, weight = self._attributes
        graph = copy.copy(graph)  # networkx would store its views in the caller's graph
        nodes, edges = list(graph.nodes(data=True)), list(graph.edges(data=True))
        number = {name: index for index, (name, _) in enumerate(nodes)}
        self.nodes.add(list(number), [_read(data, node_label) for _, data in nodes])
        self.edges.add([edge[:2] for edge in edges], [_read(e[2], edge_label) for e in edges])
        self.ends += [(number[u], number[v]) for u, v, _ in edges]
        otherwise = 1.0 if weight == DEFAULT_WEIGHT else MISSING
        self.weights += [1.0 if weight is None else e[2].get(weight, otherwise) for e in edges]
        self.directed.append(graph.is_directed())

    def _add_matrix(self, graph: Any, name: str) -> None:
        labelled = isinstance(graph, tuple | list) and 1 <= len(graph) <= 3 and _is_matrix(graph[0])
        parts: tuple[Any, ...] = (*graph, None, None) if labelled else (graph, None, None)
        adjacency, nodes, edges = parts[:3]
        if not _is_matrix(adjacency):
            raise TypeError(
                f"{name} is {graph!r:.40}; give a networkx graph, an adjacency matrix, or "
                "(adjacency, node_labels, edge_labels)"
            )
        if is_indexed(adjacency) and set(adjacency.index) == set(adjacency.columns):
            names = list(adjacency.index)
            adjacency = adjacency[names]
            nodes, edges = _by_name(nodes, edges, names)
        matrix = sparse.coo_array(as_table(adjacency, name).values)
        matrix.eliminate_zeros()
        size = matrix.shape[0]
        if matrix.shape != (size, size):
            raise ValueError(f"{name} has shape {matrix.shape}; an adjacency matrix is square")
        if nodes is not None and _length(nodes) != size:
            raise ValueError(f"{name} has {size} nodes; give it a list of as many node labels")
        node_label, edge_label, weight = self._attributes
        ends = list(zip(matrix.row.tolist(), matrix.col.tolist(), strict=True))
        if node_label is None or nodes is None:
            nodes = [_read({}, node_label)] * size
        elif kind_of(nodes) is Kind.SPARSE:
            nodes = nodes.toarray()
        elif kind_of(nodes) in (Kind.FRAME, Kind.SERIES, Kind.TENSOR):
            nodes = to_numpy(nodes, f"the node labels of {name}")
        elif isinstance(nodes, Mapping):
            nodes = [nodes.get(node, MISSING) for node in range(size)]
        if edge_label is None or edges is None:
            edges = [_read({}, edge_label)] * len(ends)
        else:
            edges = _edge_labels(edges, ends, size, name)
        self.nodes.add(range(size), list(nodes))
        self.edges.add(ends, edges)
        self.ends += ends
        self.weights += [1.0] * len(ends) if weight is None else matrix.data.tolist()
        self.directed.append(True)  # the core notices a symmetric matrix


def _by_name(nodes: Any, edges: Any, names: list[Any]) -> tuple[Any, Any]:
    """Labels that are keyed by the names of an adjacency table's nodes, in the order of those."""
    number = {name: index for index, name in enumerate(names)}
    if is_indexed(nodes) and set(nodes.index) == set(names):
        nodes = nodes.loc[names]
    elif isinstance(nodes, Mapping) and nodes.keys() <= number.keys():
        nodes = {number[name]: label for name, label in nodes.items()}
    if (
        is_frame(edges)
        and is_indexed(edges)
        and set(edges.index) == set(edges.columns) == set(names)
    ):
        edges = edges.loc[names, names]
    elif isinstance(edges, Mapping) and all(u in number and v in number for u, v in edges):
        edges = {(number[u], number[v]): label for (u, v), label in edges.items()}
    return nodes, edges


def _read(attributes: Mapping[Any, Any], label: Any) -> Any:
    return 0 if label is None else attributes.get(label, MISSING)


def _length(labels: Any) -> int | None:
    if isinstance(labels, Set):
        return None  # it has no order
    if hasattr(labels, "shape"):
        return next(iter(labels.shape), None)
    return len(labels) if isinstance(labels, Sized) else None


def _is_matrix(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and isinstance(value[0], list | tuple | np.ndarray)
    return len(getattr(value, "shape", ())) == 2


def _edge_labels(labels: Any, ends: list[tuple[int, int]], size: int, name: str) -> list[Any]:
    if isinstance(labels, Mapping):
        return [labels.get((u, v), labels.get((v, u), MISSING)) for u, v in ends]
    table = labels.todok() if hasattr(labels, "todok") else _objects(labels, name)
    if table.shape[:2] != (size, size):
        raise ValueError(
            f"{name} has {size} nodes, but edge labels of shape {table.shape}; give a matrix like "
            "the adjacency, or a dict from pairs of nodes"
        )
    return [table[end] for end in ends]


def _objects(labels: Any, name: str) -> Any:
    return np.asarray(labels if kind_of(labels) is Kind.LIST else to_numpy(labels, name), object)


def entries_of(frame: Any, name: str) -> dict[tuple[Any, Any], Any]:
    """By the labels of row and column. Rows without labels have those of the columns."""
    columns, index = columns_of(frame) or (), index_of(frame)
    rows = columns if index is None else index.tolist()
    if len(rows) != len(frame):
        raise ValueError(f"{name} has shape {frame.shape}; give it a row for each column")
    return dict(zip(product(rows, columns), to_numpy(frame, name).ravel().tolist(), strict=True))


def adjacency_of(graph: Any, weight: str | None) -> Any:
    """One graph's matrix of weights, in the order of its nodes."""
    if not is_graph(graph):
        return square(normalized(graph), like_rows=True)
    import networkx

    edges = [data for _, _, data in graph.edges(data=True)]
    if weight == DEFAULT_WEIGHT and (doubt := doubt_about_weights(edges, "graph", "weight")):
        warn(f"{doubt}, or pass weight=None")
    elif weight not in (None, DEFAULT_WEIGHT) and not all(weight in edge for edge in edges):
        warn(f"some edges of graph have no {weight!r}, and count as 1; give every edge one")
    return networkx.to_scipy_sparse_array(graph, weight=weight)
