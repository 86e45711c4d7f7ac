"""Random walks on labelled graphs."""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, Kernel, Pairwise, Traits, Values, checks
from genkern._base.caching import remembered
from genkern._base.definiteness import Definiteness, guarantee
from genkern._base.pairwise import BOUNDS, Bounds, tunable
from genkern._base.traits import OBJECTS, Tunable
from genkern._graph.label_kernels import LabelKernel
from genkern._input.graph_conventions import warn_of_conventions
from genkern._input.graphs import (
    DEFAULT_LABEL,
    DEFAULT_WEIGHT,
    GraphSet,
    check_attributes,
    read_graphs,
)
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._runtime import config
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core


class MarginalizedGraphKernel(Kernel):
    """The expected product of label kernels along independent random walks on two graphs.

    A walk starts at a uniform node, then stops, or follows an edge with a chance in proportion to
    its weight; it must stop where no edge leads on. Walks of different lengths give 0. Positive
    definite if the label kernels are (Kashima, Tsuda and Inokuchi 2003).

    A sample is an RDKit molecule, a networkx graph of any kind, an adjacency matrix, or a tuple
    ``(adjacency, node_labels)`` or ``(adjacency, node_labels, edge_labels)``.

    Parameters
    ----------
    stop_probability : float, default=0.1
        Left at its default, it is searched by `KernelClassifier`, `KernelRegressor` and
        `compare_kernels`.
    node_label, edge_label : name, list of names, function or None, default="label"
        The attribute or attributes that make a label, or a function of a node's attributes or of
        an RDKit atom or bond. None ignores labels. Only the default may be absent, and then from
        every graph. For molecules it is a bond's type, and an atom's element; under "delta" also
        its charge, aromaticity, hydrogens and ring membership.
    node_kernel, edge_kernel : "delta", table, Kernel, function, or a list of them, default="delta"
        How alike two labels are, from 0 to 1. "delta" asks for equality. A table is a dict from
        pairs of labels, a DataFrame, or a matrix for the labels 0, 1, ...; pairs that it lacks are
        1 if equal and else 0. With several attributes, a list or a dict by their names gives each
        its own kernel, and those are multiplied.
    weight : hashable or None, default="weight"
        The attribute that holds an edge's weight; the default is 1 where absent. None ignores
        weights.
    topology : {"degree", "morgan"}, optional
        Nodes match only if their out-degrees, or their Morgan indices, are equal too (Mahe et al.
        2004).
    morgan_steps : int, default=2
        The Morgan index of a node counts the walks of this length from it.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``.
    tol : float, default=1e-10
        A bound on the relative error of every value.
    max_iter : int, default=10000
        A pair that has not reached `tol` by then raises a ValueError.
    stop_probability_bounds : pair of floats or "fixed"
        The range in which `stop_probability` may be tuned.
    keep_size : bool, default=False
        By default the value is a mean over the walks' first nodes, so that a ring of six equal
        nodes and a ring of twenty look the same. True sums over them, and `normalize` then gives
        ``k / (k(x, x) + k(y, y) - k)``, which keeps the difference.

    See Also
    --------
    WeisfeilerLehmanKernel : Far faster, and the first choice where labels are discrete.

    Examples
    --------
    >>> import genkern as gk
    >>> bond = [[0, 1], [1, 0]]
    >>> k = gk.MarginalizedGraphKernel(0.5, normalize=False)
    >>> k([(bond, "CO")], [(bond, "CO"), (bond, "CN")]).round(4)
    array([[0.1667, 0.0625]])
    """

    def __init__(
        self,
        stop_probability: float = 0.1,
        node_label: Any = DEFAULT_LABEL,
        edge_label: Any = DEFAULT_LABEL,
        *,
        node_kernel: Any = "delta",
        edge_kernel: Any = "delta",
        weight: Any = DEFAULT_WEIGHT,
        topology: str | None = None,
        morgan_steps: int = 2,
        normalize: bool = True,
        tol: float = 1e-10,
        max_iter: int = 10_000,
        stop_probability_bounds: Bounds = BOUNDS,
        keep_size: bool = False,
    ) -> None:
        self.stop_probability = stop_probability
        self.node_label = node_label
        self.edge_label = edge_label
        self.node_kernel = node_kernel
        self.edge_kernel = edge_kernel
        self.weight = weight
        self.topology = topology
        self.morgan_steps = morgan_steps
        self.normalize = normalize
        self.tol = tol
        self.max_iter = max_iter
        self.stop_probability_bounds = stop_probability_bounds
        self.keep_size = keep_size

    def _parts(self) -> dict[str, Pairwise]:
        return {}  # a kernel on labels never sees the samples

    def _traits(self) -> Traits:
        return OBJECTS

    def _tunables(self) -> list[Tunable]:
        return [tunable(self, "stop_probability", has_gradient=False, grid=(0.03, 0.1, 0.3, 0.6))]

    def _label_kernels(self) -> tuple[LabelKernel, LabelKernel]:
        nodes = LabelKernel("node_kernel", self.node_kernel, self.node_label)
        return nodes, LabelKernel("edge_kernel", self.edge_kernel, self.edge_label)

    def _steps(self) -> int:
        steps = checks.integer("morgan_steps", self.morgan_steps, low=1, high=32)
        if self.topology is None:
            return 0
        topology = checks.option("topology", self.topology, ("degree", "morgan"))
        return 1 if topology == "degree" else steps

    def _settings(self, nodes: LabelKernel, edges: LabelKernel) -> tuple[Any, ...]:
        return (
            checks.real("stop_probability", self.stop_probability, low=1e-12, high=1),
            nodes.native(),
            edges.native(),
            self._steps(),
            checks.flag("normalize", self.normalize),
            checks.positive("tol", self.tol, high=0.1),
            checks.integer("max_iter", self.max_iter, low=1),
            checks.flag("keep_size", self.keep_size),
        )

    def _guarantee(self) -> Guarantee:
        check_attributes(self.node_label, self.edge_label)
        checks.instance("weight", self.weight, Hashable, "the name of one attribute")
        on_labels = self._label_kernels()
        proved = core.GraphKernel(*self._settings(*on_labels)).guarantee()
        unproved = any(kernel.unproved for kernel in on_labels)
        return guarantee(Definiteness.UNKNOWN, nonnegative=True) if unproved else proved

    def _read(self, samples: Samples) -> GraphSet:
        attributes = self.node_label, self.edge_label, self.weight
        return read_graphs(samples, *attributes, by_element=not isinstance(self.node_kernel, str))

    def _numbered(
        self, kind: str, call: Call, identity: str
    ) -> tuple[LabelKernel, list[list[int]] | None]:
        """The label kernel, and the numbers of each side's labels if there are any."""
        sides = [self._read(side) for side in dict.fromkeys((call.x, call.y))]
        attribute, given = getattr(self, f"{kind}_label"), getattr(self, f"{kind}_kernel")
        optional = attribute == DEFAULT_LABEL and isinstance(given, str)
        # Graphs without any labels get a warning of their own.
        absent = (
            side.of(kind).absent() if side.nodes.absent() else side.lacks_labels(kind)
            for side in sides
        )
        if attribute is None or (optional and all(absent)):
            return LabelKernel(f"{kind}_kernel", "delta"), None

        def of_reference() -> tuple[LabelKernel, list[int]]:
            kernel = LabelKernel(f"{kind}_kernel", given, attribute)
            return kernel, sides[-1].numbered(kind, kernel.key, kernel.numbers)

        # Y's labels come first, so that their numbers serve every query.
        known, reference = call.y.derived((kind, identity), of_reference)
        kernel = known.copy()
        others = (side.numbered(kind, kernel.key, kernel.numbers) for side in sides[:-1])
        return kernel, [*others, reference]

    def _fitted(self, call: Call, y: Any) -> "MarginalizedGraphKernel":
        learnt = {}
        for kind in ("node", "edge"):
            given, attribute = getattr(self, f"{kind}_kernel"), getattr(self, f"{kind}_label")
            if not isinstance(given, str):
                kernel = self._numbered(kind, call, identify(self))[0]
                learnt[f"{kind}_kernel"] = kernel.fitted(given, attribute)
        return self._replace(**learnt)

    def _pairs(self, call: Call) -> Values:
        sides = [self._read(side) for side in dict.fromkeys((call.x, call.y))]
        exact = (k for k in ("node", "edge") if isinstance(getattr(self, f"{k}_kernel"), str))
        warn_of_conventions(sides[0].conventions, sides[-1].conventions, exact)
        identity = identify(self)
        on_nodes, nodes = self._numbered("node", call, identity)
        on_edges, edges = self._numbered("edge", call, identity)
        if not (nodes or edges or self._steps() or call.matched) and sides[0].ends:
            warnings.warn(
                "the graphs have no labels, so only the lengths of their walks are compared; "
                "set node_label, or use degree labels with topology='degree'",
                stacklevel=4,
            )

        def build(index: int) -> tuple[tuple[Any, ...], core.Graphs]:
            parts = sides[index].arrays(nodes[index] if nodes else 0, edges[index] if edges else 0)
            return parts, core.Graphs(*parts)

        reference = call.y.derived((identity, bool(nodes), bool(edges)), lambda: build(-1))
        arrays, graphs = zip(*map(build, range(len(sides) - 1)), reference, strict=True)
        settings = self._settings(on_nodes, on_edges)

        def make() -> Values:
            sizes = [int(np.diff(side.nodes.offsets).max(initial=0)) for side in sides]
            squared = self.normalize or call.matched
            n_bytes = 56 * (max(sizes) ** 2 if squared else sizes[0] * sizes[-1])
            threads = min(config.thread_count(), max(1, len(call.x) * len(call.y)))
            purpose = f"comparing graphs of {max(sizes):,} nodes"
            require_memory(threads * n_bytes, purpose, "use fewer threads or smaller graphs")
            pairs = core.GraphKernel(*settings).pairs(graphs[0], graphs[-1], call.native())
            return Values(pairs, float32=False)

        return remembered(call, make, lambda: ("graphs", settings, arrays))
