"""The Weisfeiler-Lehman kernel."""

from typing import Any

from genkern._base import Call, Guarantee, Kernel, Pairwise, Traits, Values, checks
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import BOUNDS, Bounds, tunable, tunables
from genkern._base.traits import OBJECTS, Tunable
from genkern._graph.hashed import hashed_graphs, labelled_kinds
from genkern._histogram.communities import MinMaxKernel
from genkern._input.derived import as_csr, trusted
from genkern._input.graph_conventions import warn_of_conventions
from genkern._input.graphs import DEFAULT_LABEL, check_attributes, read_graphs
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._vector.euclidean import LinearKernel
from genkern.algebra._normalized import Normalized

MOST_ROUNDS = 1000


def require_room_for_labels(n_nodes: int, n_iter: int) -> None:
    require_memory(48 * n_nodes * (n_iter + 1), "the labels of all rounds", "lower n_iter")


class WeisfeilerLehmanKernel(Kernel):
    """Compares two graphs by the neighbourhoods of their nodes.

    In each round a node's label takes in the labels of its neighbours and of the edges to them, so
    after h rounds it stands for all that lies within h steps. The labels of every round are
    counted, and `base` compares the counts (Shervashidze et al. 2011). A label is a hash of what it
    stands for, so no entry depends on a third graph. Among m different labels, two share a hash
    with a chance of m² / 2⁶³.

    A sample is an RDKit molecule, a networkx graph of any kind, an adjacency matrix, or a tuple
    ``(adjacency, node_labels)`` or ``(adjacency, node_labels, edge_labels)``. Arrows that leave a
    node and arrows that enter it are told apart. Weights are ignored.

    Parameters
    ----------
    n_iter : int, default=3
        The rounds, from 0 to 1000. Left at its default, it is searched by `KernelClassifier`,
        `KernelRegressor` and `compare_kernels`.
    base : Kernel, optional
        A kernel on histograms, whose definiteness this one has. By default it is linear, which
        gives the subtree kernel. ``AdditiveKernel("intersection", unit_mass=False)`` gives the
        optimal assignment kernel (Kriege et al. 2016), and `MinMaxKernel` that of Tanimoto.
        The search of `n_iter` tries `MinMaxKernel` beside a linear base, and keeps any other.
    node_label, edge_label : name, list of names, function or None, default="label"
        The attribute or attributes that make a label, or a function of a node's attributes or of
        an RDKit atom or bond. None ignores labels. For molecules the default is an atom's element,
        charge, aromaticity, hydrogens and ring membership, and a bond's type.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``. That forgets much of a graph's size, so the search of
        `n_iter` also tries False.
    n_iter_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range of that search. "fixed" keeps `n_iter`, `base` and `normalize` as they are.

    See Also
    --------
    WeisfeilerLehmanCounts : The counts themselves, which can be traced to nodes.
    MarginalizedGraphKernel : Slower, but lets different labels be similar.

    Examples
    --------
    >>> import genkern as gk
    >>> path = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    >>> gk.WeisfeilerLehmanKernel(1, normalize=False)([(path, "CCO"), (path, "CCN")])
    array([[8., 5.],
           [5., 8.]])
    """

    def __init__(
        self,
        n_iter: int = 3,
        base: Kernel | None = None,
        *,
        node_label: Any = DEFAULT_LABEL,
        edge_label: Any = DEFAULT_LABEL,
        normalize: bool = True,
        n_iter_bounds: Bounds = BOUNDS,
    ) -> None:
        self.n_iter = n_iter
        self.base = base
        self.node_label = node_label
        self.edge_label = edge_label
        self.normalize = normalize
        self.n_iter_bounds = n_iter_bounds

    def _base(self) -> Kernel:
        return LinearKernel() if self.base is None else require_kernel(self.base, "base")

    def _on_counts(self) -> Kernel:
        return Normalized(self._base()) if self.normalize else self._base()

    def _parts(self) -> dict[str, Pairwise]:
        return {"base": self._base()}

    def _guarantee(self) -> Guarantee:
        checks.integer("n_iter", self.n_iter, low=0, high=MOST_ROUNDS)
        checks.flag("normalize", self.normalize)
        check_attributes(self.node_label, self.edge_label)
        proved = self._on_counts()._guarantee()
        if not self._base()._traits().ignores_unused_bins:
            raise ValueError(
                f"base must be a kernel on counts that ignores unused bins, but {self.base!r} is "
                "not; use Mapped(base, WeisfeilerLehmanCounts()), which fixes the columns in fit"
            )
        return proved

    def _traits(self) -> Traits:
        return OBJECTS.around(self._base()._traits())

    def _tunables(self) -> list[Tunable]:
        rounds = tunable(self, "n_iter", has_gradient=False, grid=(1, 2, 3, 5))
        fixed = rounds.bounds == "fixed" or self._base()._guarantee().diagonal.name == "one"
        scale = Tunable(self, "normalize", "fixed" if fixed else BOUNDS, has_gradient=False)
        base = scale._replace(own_name="base", grid=(LinearKernel(), MinMaxKernel()))
        return [base, scale._replace(grid=(True, False)), rounds, *tunables(self)]

    def _counts(self, call: Call) -> Call:
        labels = self.node_label, self.edge_label
        sides = {side: read_graphs(side, *labels, None) for side in (call.x, call.y)}
        warn_of_conventions(sides[call.x].conventions, sides[call.y].conventions)
        labelled = labelled_kinds(list(sides.values()), *labels)

        def count(side: Samples) -> Samples:
            graphs = sides[side]
            native = side.derived((graphs, labelled), lambda: hashed_graphs(graphs, labelled))
            require_room_for_labels(len(graphs.nodes.values), self.n_iter)
            counts = as_csr(core.subtree_counts(native, self.n_iter, call.native()))
            return trusted(counts, side.name)

        return call.mapped(
            lambda side: side.derived((sides[side], labelled, self.n_iter), lambda: count(side))
        )

    def _fitted(self, call: Call, y: Any) -> "WeisfeilerLehmanKernel":
        base = self.base and self.base._fitted(self._counts(call), y)
        return self._replace(base=base)

    def _pairs(self, call: Call) -> Values:
        return self._on_counts()._pairs(self._counts(call))

    def _log_pairs(self, call: Call) -> Values:
        return self._on_counts()._log_pairs(self._counts(call))

    def _induced_pairs(self, call: Call) -> Values:
        return self._on_counts()._induced_pairs(self._counts(call))

    def _inner_name(self, name: str) -> str:
        return "kernel__" * self.normalize + name.removeprefix("base__")

    def _derivative(self, name: str, call: Call) -> Values:
        return self._on_counts()._derivative(self._inner_name(name), self._counts(call))

    def _log_derivative(self, name: str, call: Call) -> Values:
        return self._on_counts()._log_derivative(self._inner_name(name), self._counts(call))
