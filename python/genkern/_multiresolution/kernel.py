"""A base kernel at every node of a tree of regions."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from genkern._base import Call, Guarantee, Kernel, Pairwise, Traits, Values
from genkern._base.kernel import prefers_logs, require_kernel
from genkern._base.pairwise import BOUNDS, Bounds, joint_traits, tunable, tunables
from genkern._base.rows import all_float32, checked_rows
from genkern._base.traits import Tunable
from genkern._histogram.base import OnCounts
from genkern._input.columns import require_columns, require_one_order
from genkern._input.derived import as_csr, trusted
from genkern._input.fields import side_by_side
from genkern._input.identity import Same
from genkern._input.samples import Samples
from genkern._multiresolution.hierarchy import Hierarchy
from genkern._multiresolution.images import ImageHistograms
from genkern._multiresolution.segments import ContextHistograms, SegmentHistograms
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core

_Pairwise = TypeVar("_Pairwise", bound=Pairwise)


def _with_unit_mass_off(function: _Pairwise) -> _Pairwise:
    parts: dict[str, Any] = {
        name: _with_unit_mass_off(part) for name, part in function._parts().items()
    }
    if isinstance(function, OnCounts):
        parts["unit_mass"] = False
    return function._replace(**parts)


def _takes_logits(function: Pairwise) -> bool:
    return getattr(function, "logits", False) is True or any(
        map(_takes_logits, function._parts().values())
    )


class MultiresolutionKernel(OnCounts, Kernel):
    """``K = (1 - epsilon) base + epsilon prod(K of the children)``, at the root of a tree.

    That is the mean, over all partitions of an object into nodes of the tree, of the product of
    `base` over the parts (Cuturi and Fukumizu 2006). Positive definite if `base` is. A sample is a
    row that holds the histograms of the leaves side by side, or an array of them.

    Parameters
    ----------
    base : Kernel
        Compares the measures at one node. Their mass is never rescaled, whatever its `unit_mass`
        says. A bandwidth of "median" is learnt at the root.
    hierarchy : nested lists of leaf numbers, or transformer
        Such as ``[[0, 1], [2, [3, 4]]]``. With `ImageHistograms`, `SegmentHistograms` or
        `ContextHistograms`, the samples are the images, texts or strings themselves.
    epsilon : float or sequence of floats, optional
        The probability of splitting a node: 0 gives the global kernel and 1 the product over the
        leaves. A sequence has a value for each list, or for each node, in the order in which they
        are written. By default, one over the node's number of children, and then
        `KernelClassifier`, `KernelRegressor` and `compare_kernels` search other values too.
    unit_mass : bool, default=True
        Rescale each sample so that all its leaves together sum to 1.
    epsilon_bounds : pair of floats or "fixed"
        The range in which `epsilon` may be tuned.

    See Also
    --------
    ImageHistograms : Nested histograms of images.
    SegmentHistograms : Nested histograms of the parts of a text.
    ContextHistograms : Nested histograms of the contexts in strings.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.MultiresolutionKernel(gk.JensenShannonKernel(), [0, 1], epsilon=0.5)
    >>> k([[1, 0, 0, 1]], [[0, 1, 1, 0]])  # the same colours, in swapped halves
    array([[0.75]])
    """

    def __init__(
        self,
        base: Kernel,
        hierarchy: Any,
        epsilon: Any = None,
        *,
        unit_mass: bool = True,
        epsilon_bounds: Bounds = BOUNDS,
    ) -> None:
        self.base = base
        self.hierarchy = hierarchy
        self.epsilon = epsilon
        self.unit_mass = unit_mass
        self.epsilon_bounds = epsilon_bounds

    def _tunables(self) -> list[Tunable]:
        own = tunable(self, "epsilon", has_gradient=False, grid=(0.0, 0.25, 0.5, 0.75, 1.0))
        return [*tunables(self), own]

    def _on_measures(self) -> Kernel:
        return _with_unit_mass_off(require_kernel(self.base, "base"))

    def _traits(self) -> Traits:
        # Besides rows it takes arrays of leaves, and whatever a transformer takes.
        return Traits(signed=False).around(joint_traits(self))

    def _transforms(self) -> bool:
        return isinstance(self.hierarchy, ImageHistograms | SegmentHistograms | ContextHistograms)

    def _is_open(self) -> bool:
        return self._transforms() and not hasattr(self.hierarchy, "hierarchy_")

    def _tree(self) -> Hierarchy:
        if self._is_open():
            raise NotFittedError(
                f"{self.hierarchy!r} is not fitted; use GramTransformer(kernel).fit(X), or fit it"
            )
        return Hierarchy.parse(self.hierarchy.hierarchy_ if self._transforms() else self.hierarchy)

    def _guarantee(self) -> Guarantee:
        self._domain()
        if not self._is_open():
            self._tree().splits(self.epsilon)
        if any(map(_takes_logits, self._parts().values())):
            raise ValueError("the nodes hold measures, so base cannot have logits=True")
        base = self._on_measures()
        proved, traits = base._guarantee(), base._traits()
        if not traits.any_mass:
            raise ValueError(
                f"nodes differ in mass, which {base!r} cannot compare; use another base"
            )
        if traits.refuses_rows:
            raise TypeError(f"base must compare rows of counts, which {base!r} does not")
        return core.branching_guarantee(proved)

    def _leaves(self, samples: Samples, n_leaves: int) -> Samples:
        """A row for each sample."""
        if self._transforms():
            return samples.derived(
                ("leaves", Same(self.hierarchy)),
                lambda: trusted(self.hierarchy._histograms(samples.data), samples.name),
            )
        return side_by_side(samples, n_leaves)[0]

    def _nodes(self, call: Call, tree: Hierarchy) -> tuple[list[Call], bool]:
        """The call at each node, and whether the result is float32."""
        n_leaves = tree.n_children.count(0)
        if not self._transforms():
            bins = [side_by_side(side, n_leaves)[1] for side in (call.x, call.y)]
            require_columns(bins[0], bins[1], f"the leaves of {call.y.name} have")
        call = call.mapped(lambda side: self._leaves(side, n_leaves))
        require_one_order(call.x, call.y, "hierarchy", rows=True)
        x, y = checked_rows(call, self._domain())
        widths = [side.table().values.shape[1] for side in (call.x, call.y)]
        if len(call.x) and len(call.y) and widths[0] != widths[1]:
            raise ValueError(
                f"X has {widths[0]} columns and Y has {widths[1]}; build both with the same bins"
            )
        # A bin that comes and goes with the other samples must not change any value.
        extra_bin = bool(x.empty_rows or y.empty_rows) and self.base._traits().ignores_unused_bins
        float32 = all_float32(call)

        def measures(side: Samples, rows: core.Rows) -> list[Samples]:
            def make() -> list[Samples]:
                n_bytes = 32 * len(side) * len(tree.parents)
                require_memory(n_bytes, "a row for each sample at each node", "use fewer nodes")
                nodes = core.nested_measures(rows, tree.parents, extra_bin, call.native())
                return [trusted(_compact(as_csr(node), side, float32), side.name) for node in nodes]

            return side.derived(("nodes", rows, tuple(tree.parents), extra_bin, float32), make)

        pairs = zip(measures(call.x, x), measures(call.y, y), strict=True)
        return [call.between(*pair) for pair in pairs], float32

    def _branching(
        self,
        call: Call,
        *,
        logs: bool,
        slope: Callable[[Kernel, Call], Values] | None = None,
    ) -> Values:
        base, tree = self._on_measures(), self._tree()
        nodes, float32 = self._nodes(call, tree)
        values = [(base._log_pairs if logs else base._pairs)(node).pairs for node in nodes]
        slopes = [slope(base, node).pairs for node in nodes] if slope else []
        splits = tree.splits(self.epsilon)
        return Values(core.branching(tree.parents, splits, values, slopes, logs), float32)

    def _pairs(self, call: Call) -> Values:
        if prefers_logs(self):
            return self._log_pairs(call).exp()
        return self._branching(call, logs=False)

    def _log_pairs(self, call: Call) -> Values:
        if prefers_logs(self):
            return self._branching(call, logs=True)
        return self._pairs(call).log()

    def _derivative(self, name: str, call: Call) -> Values:
        rest = name.removeprefix("base__")
        return self._branching(call, logs=False, slope=lambda k, at: k._derivative(rest, at))

    def _fitted(self, call: Call, y: Any) -> "MultiresolutionKernel":
        ready = self
        if self._is_open():
            ready = self._replace(hierarchy=clone(self.hierarchy).fit(call.x.data, y))
        tree = ready._tree()
        root = ready._nodes(call, tree)[0][tree.parents.index(-1)]
        return ready._replace(base=ready._on_measures()._fitted(root, y))


def _compact(node: Any, source: Samples, float32: bool) -> Any:
    """Dense where the input was, or where that takes no more memory than the indices."""
    if isinstance(source.table().values, np.ndarray) or 2 * node.nnz >= np.prod(node.shape):
        return node.toarray().astype(np.float32 if float32 else np.float64, copy=False)
    return node
