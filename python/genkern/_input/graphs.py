"""networkx graphs, RDKit molecules and adjacency matrices, as flat arrays."""

import copy
from collections.abc import Callable, Hashable, Mapping, Sequence, Set, Sized
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from numbers import Real
from operator import methodcaller
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse

from genkern._input.containers import (
    Kind,
    columns_of,
    is_frame,
    is_graph,
    is_indexed,
    kind_of,
    to_numpy,
)
from genkern._input.graph_conventions import Conventions, sorts_of
from genkern._input.identity import Same
from genkern._input.molecule_forms import forms_of
from genkern._input.molecules import (
    MISSING,
    USUAL_LABELS,
    Reader,
    attribute_reader,
    is_molecule,
    known_attributes,
    with_handedness,
)
from genkern._input.samples import Samples
from genkern._input.tables import as_table
from genkern._input.tokens import Numbering
from genkern._runtime.callers import warn

DEFAULT_LABEL = "label"
DEFAULT_WEIGHT = "weight"


@dataclass
class Labels:
    """The labels of all the nodes, or of all the edges, of a set of graphs."""

    values: list[Any] = field(default_factory=list)
    offsets: list[int] = field(default_factory=lambda: [0])
    names: list[Sequence[Any]] = field(default_factory=list)
    """For each graph, what its nodes are called."""

    def add(self, values: Sequence[Any], names: Sequence[Any] = ()) -> None:
        self.values += values
        self.offsets.append(len(self.values))
        self.names.append(names)

    def absent(self) -> bool:
        return all(value is MISSING for value in self.values)


def check_attributes(node_label: Any, edge_label: Any) -> None:
    for name, label in ("node_label", node_label), ("edge_label", edge_label):
        names = label if isinstance(label, list) else [label]
        if not (names and all(isinstance(one, Hashable) for one in names)):
            raise TypeError(
                f"{name} must be the name of one attribute, a list of names, or a function, "
                f"got {label!r}"
            )


def label_key(label: Any) -> Hashable:
    """What makes two labels the same. A ValueError holds the remedy for a bad one."""
    if isinstance(label, str | int):
        return label
    if isinstance(label, tuple):
        return tuple(map(label_key, label))
    if isinstance(label, list | np.ndarray):
        return label_key(tuple(np.ravel(np.asarray(label, object)).tolist()))
    with suppress(TypeError):
        hash(label)
        if label == label:
            key: Hashable = label
            return key
    raise ValueError("use a hashable value that is not NaN")


def read_graphs(
    samples: Samples, node_label: Any, edge_label: Any, weight: Any, *, by_element: bool = False
) -> "GraphSet":
    def spelt(label: Any) -> Hashable:
        return (
            ("several", *label)
            if isinstance(label, list)
            else Same(label)
            if callable(label)
            else (label,)
        )

    key = "graphs", spelt(node_label), spelt(edge_label), weight, by_element
    return samples.derived(
        key, lambda: GraphSet(samples, node_label, edge_label, weight, by_element=by_element)
    )


class GraphSet:
    def __init__(
        self,
        samples: Samples,
        node_label: Any,
        edge_label: Any,
        weight: Any,
        *,
        by_element: bool = False,
    ) -> None:
        """With `by_element`, an atom's default label is its element alone."""
        self.name = samples.name
        self.nodes, self.edges = Labels(), Labels()
        self.ends: list[int] = []
        """Two for each edge. Tuples would keep the garbage collector busy."""
        self.weights: list[Any] = []
        self.directed: list[bool] = []
        self._forms: set[str] = set()
        self._attributes = node_label, edge_label, weight
        self._by_element, self._has_molecules = by_element, False
        self._others: dict[str, Any] = {}
        """The attributes of some node and of some edge, to suggest if there are no labels."""
        data = samples.data
        one_matrix = not is_molecule(data) and not is_graph(data) and len(samples.shape) == 2
        if (
            is_graph(data)
            or is_molecule(data)
            or (one_matrix and getattr(data, "dtype", 0) != np.object_)
        ):
            remedy = ", or pass one column if that holds the graphs" * is_frame(data)
            raise TypeError(
                f"{self.name} is one graph, not a list of graphs; write [graph]{remedy}"
            )
        for index, graph in enumerate(samples.items()):
            if is_graph(graph):
                self._add_networkx(graph)
            elif is_molecule(graph):
                self._add_molecule(graph, index)
            else:
                self._add_matrix(graph, f"graph {index} of {self.name}")
        for index, value in enumerate(() if weight is None else self.weights):
            if value is MISSING:
                self.refuse("edge", index, f"has no attribute {weight!r}; add it or set weight")
            if not (isinstance(value, float | Real | np.bool_) and 0 <= float(value) < np.inf):
                self.refuse("edge", index, f"has weight {value!r}; make it finite and nonnegative")

    @cached_property
    def conventions(self) -> Conventions:
        sorts = {kind: sorts_of(self.of(kind).values) for kind in ("node", "edge")}
        return {**sorts, "molecule": frozenset(self._forms)}

    def of(self, kind: str) -> Labels:
        return self.nodes if kind == "node" else self.edges

    def lacks_labels(self, kind: str) -> bool:
        """For the default attribute. It warns if the labels seem to go by another name."""
        absent = self.of(kind).absent()
        others = [key for key in self._others.pop(kind, ()) if key != DEFAULT_WEIGHT]
        if absent and others:
            warn(
                f"the {kind}s of {self.name} have {others!r:.60} but no 'label', so they count as "
                f"alike; set {kind}_label to the attributes that matter, or to None"
            )
        return absent

    def refuse(self, kind: str, index: int, problem: str) -> None:
        graph = int(np.searchsorted(self.of(kind).offsets, index, side="right")) - 1
        names = self.nodes.names[graph]
        if kind == "node":
            name = names[index - self.nodes.offsets[graph]]
        else:
            name = names[self.ends[2 * index]], names[self.ends[2 * index + 1]]
        raise ValueError(f"{kind} {name!r} of graph {graph} of {self.name} {problem}")

    def numbered(self, kind: str, key: Callable[[Any], Hashable], numbers: Numbering) -> list[int]:
        """Each label's number. `key` raises ValueError with the remedy for a bad label."""
        values = self.of(kind).values
        with suppress(TypeError, ValueError):  # most labels are hashable, and few differ
            if MISSING not in (distinct := dict.fromkeys(values)):
                known = {value: numbers[key(value)] for value in distinct}
                return list(map(known.__getitem__, values))
        result = []
        for index, value in enumerate(values):
            if value is MISSING:
                attribute = self._attributes[kind == "edge"]
                remedy = f"add it, or set {kind}_label to another attribute or to None"
                if self._has_molecules:
                    remedy += f"; a molecule has {', '.join(known_attributes(kind))}"
                lack = "lacks one of" if isinstance(attribute, list) else "has no attribute"
                self.refuse(kind, index, f"{lack} {attribute!r}; {remedy}")
            try:
                result.append(numbers[key(value)])
            except ValueError as remedy_for_value:
                self.refuse(kind, index, f"has the label {value!r:.40}; {remedy_for_value}")
        return result

    def arrays(self, node_labels: Any, edge_labels: Any) -> tuple[Any, ...]:
        """What the core's graphs are made from, given the numbers of the labels."""
        nodes = np.empty(self.nodes.offsets[-1], np.int64)
        edges = np.empty((len(self.weights), 3), np.int64)
        nodes[:], edges[:, 2] = node_labels, edge_labels
        edges[:, :2] = np.array(self.ends, np.int64).reshape(-1, 2)
        weights = np.array(self.weights, float)
        return nodes, self.nodes.offsets, edges, weights, self.edges.offsets, self.directed

    def _add_networkx(self, graph: Any) -> None:
        node_label, edge_label, weight = self._attributes
        graph = copy.copy(graph)  # networkx would store its views in the caller's graph
        nodes, on_edges, ends = dict(graph.nodes(data=True)), [], self.ends
        number = {name: index for index, name in enumerate(nodes)}
        for u, v, data in graph.edges(data=True):
            ends += number[u], number[v]
            on_edges.append(data)
        on_nodes = list(nodes.values())
        self.nodes.add(_read_all(on_nodes, node_label), list(nodes))
        self.edges.add(_read_all(on_edges, edge_label))
        otherwise = 1.0 if weight == DEFAULT_WEIGHT else MISSING
        self.weights += (
            [1.0] * len(on_edges)
            if weight is None
            else [e.get(weight, otherwise) for e in on_edges]
        )
        self.directed.append(graph.is_directed())
        for kind, items in ("node", on_nodes), ("edge", on_edges):
            if items and items[0]:
                self._others.setdefault(kind, items[0])

    def _add_molecule(self, molecule: Any, index: int) -> None:
        node_label, edge_label, weight = self._attributes
        if molecule.NeedsUpdatePropertyCache():
            raise ValueError(
                f"molecule {index} of {self.name} is not sanitised, so its hydrogens are unknown; "
                "call Chem.SanitizeMol on it"
            )
        if node_label == DEFAULT_LABEL and self._by_element:
            node_label = "element"
        node_label = _spelt_out(node_label, USUAL_LABELS["node"])
        edge_label = _spelt_out(edge_label, USUAL_LABELS["edge"])
        molecule = with_handedness(molecule, node_label, edge_label)
        atoms = list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))
        bonds = list(map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())))
        ends = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds]
        self.nodes.add(
            _read_all(atoms, node_label, partial(attribute_reader, "node")), range(len(atoms))
        )
        self.edges.add(_read_all(bonds, edge_label, partial(attribute_reader, "edge")))
        self.ends += chain.from_iterable(ends)
        plain = weight in (None, DEFAULT_WEIGHT)
        self.weights += [1.0] * len(ends) if plain else map(attribute_reader("edge", weight), bonds)
        self.directed.append(False)
        self._forms |= forms_of(molecule)
        self._has_molecules = True

    def _add_matrix(self, graph: Any, name: str) -> None:
        labelled = isinstance(graph, tuple | list) and 1 <= len(graph) <= 3 and _is_matrix(graph[0])
        parts: tuple[Any, ...] = (*graph, None, None) if labelled else (graph, None, None)
        adjacency, nodes, edges = parts[:3]
        if graph is None or (isinstance(graph, float) and np.isnan(graph)):
            raise ValueError(
                f"{name} is {graph}, as RDKit gives for a molecule that it could not parse; drop "
                "it, with its target"
            )
        if not _is_matrix(adjacency):
            raise TypeError(
                f"{name} is {graph!r:.40}; give an RDKit molecule, as Chem.MolFromSmiles does, a "
                "networkx graph, an adjacency matrix, or (adjacency, node_labels, edge_labels)"
            )
        if is_indexed(adjacency) and set(adjacency.index) == set(adjacency.columns):
            names = list(adjacency.index)
            adjacency = adjacency[names]
            nodes, edges = _by_name(nodes, edges, names)
        matrix = sparse.coo_array(as_table(adjacency, name).values)
        matrix.eliminate_zeros()
        size = matrix.shape[0]
        if self._attributes[2] is None and np.isnan(matrix.data).any():
            raise ValueError(f"{name} has NaN in its adjacency matrix; write 0 for no edge")
        if not is_indexed(adjacency) and is_indexed(nodes) and set(nodes.index) == set(range(size)):
            nodes = nodes.sort_index()
        if matrix.shape != (size, size):
            raise ValueError(f"{name} has shape {matrix.shape}; an adjacency matrix is square")
        if nodes is not None and _length(nodes) != size:
            raise ValueError(f"{name} has {size} nodes; give it a list of as many node labels")
        node_label, edge_label, weight = self._attributes
        ends = list(zip(matrix.row.tolist(), matrix.col.tolist(), strict=True))
        if node_label is None or nodes is None:
            nodes = [0 if node_label is None else MISSING] * size
        elif is_frame(nodes) and node_label != DEFAULT_LABEL:
            nodes = _from_columns(nodes, node_label, name)
        elif callable(node_label):
            raise TypeError(f"{name} lists its node labels; apply the function to them yourself")
        elif kind_of(nodes) is Kind.SPARSE:
            nodes = nodes.toarray()
        elif kind_of(nodes) in (Kind.FRAME, Kind.SERIES, Kind.TENSOR):
            nodes = to_numpy(nodes, f"the node labels of {name}")
        elif isinstance(nodes, Mapping):
            nodes = [nodes.get(node, MISSING) for node in range(size)]
        if edge_label is None or edges is None:
            edges = [0 if edge_label is None else MISSING] * len(ends)
        else:
            edges = _edge_labels(edges, ends, size, name)
        self.nodes.add(list(nodes), range(size))
        self.edges.add(edges)
        self.ends += chain.from_iterable(ends)
        self.weights += [1.0] * len(ends) if weight is None else matrix.data.tolist()
        self.directed.append(True)  # the core notices a symmetric matrix


def _spelt_out(label: Any, usual: list[str]) -> Any:
    """For a molecule, "label" stands for the usual attributes, also within a list."""
    if isinstance(label, list):
        return [name for one in label for name in (usual if one == DEFAULT_LABEL else [one])]
    return label if label != DEFAULT_LABEL else usual if len(usual) > 1 else usual[0]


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


def _from_columns(frame: Any, label: Any, name: str) -> Any:
    if callable(label) or isinstance(label, list) or label in (columns_of(frame) or ()):
        return _read_all(nw.from_native(frame).rows(named=True), label)
    warn(f"the node labels of {name} have no column {label!r}, so all are used; set node_label")
    return to_numpy(frame, f"the node labels of {name}")


def _from_mapping(name: Any) -> Reader:
    return methodcaller("get", name, MISSING)


def _read_all(
    items: list[Any], label: Any, reader: Callable[[Any], Reader] = _from_mapping
) -> list[Any]:
    """The label of each node or edge. A tuple names one attribute if the first has it."""
    if label is None:
        return [0] * len(items)
    if callable(label):
        return list(map(label, items))
    if isinstance(label, list) or (
        isinstance(label, tuple) and items and reader(label)(items[0]) is MISSING
    ):
        rows = zip(*(map(reader(name), items) for name in label), strict=True)
        return [MISSING if any(part is MISSING for part in row) else row for row in rows]
    return list(map(reader(label), items))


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
