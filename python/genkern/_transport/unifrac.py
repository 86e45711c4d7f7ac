"""The UniFrac distances."""

from functools import partial
from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, Traits, Values, checks
from genkern._base.caching import remembered
from genkern._base.rows import all_float32, checked_rows, n_columns, rows_identity
from genkern._input.columns import are_names
from genkern._input.containers import Names
from genkern._input.identity import Same
from genkern._input.tables import matched_columns
from genkern._input.trees import is_named_tree, read_tree
from genkern._runtime.native import core
from genkern._transport.costs import require_bin_order
from genkern._transport.on_tree import OnTree

_KINDS = "weighted", "unweighted", "normalized", "generalized"


class UniFrac(OnTree):
    """How differently two communities cover a phylogenetic tree.

    Let a branch have the length b, and let p and q be the shares of the two samples below it. The
    sums are over the branches that either sample reaches, up to the root as the tree gives it. An
    empty sample reaches none. These are distances: square them for `association_test` and
    `plot.embedding` to get what PERMANOVA and principal coordinates give.

    Parameters
    ----------
    tree : tree of scikit-bio, Biopython or networkx, or array of parents
        The columns of a DataFrame name its tips, in any order, and it may have more. With an array,
        which has -1 for the root, column k is node k.
    kind : {"weighted", "unweighted", "normalized", "generalized"}
        "weighted" is ``sum(b |p - q|)``, and "normalized" is that over ``sum(b (p + q))`` (Lozupone
        et al. 2007). "unweighted" is the share of the length that only one sample reaches (Lozupone
        and Knight 2005). These three are negative definite. "generalized" is the mean of
        ``|p - q| / (p + q)`` under the weights ``b (p + q)**alpha`` (Chen et al. 2012).
    alpha : float, default=0.5
        For "generalized", from 0 to 1. A lower value gives rare lineages more say.
    lengths : array of shape (n_nodes,) or attribute name, optional
        With an array of parents, of the branch above each node; by default 1, and 0 for the root.
        Otherwise the attribute that holds them, if it is not the usual one.
    taxa : list, optional
        The tip of each column, for arrays and sparse matrices, whose columns have no names.

    See Also
    --------
    Transport : The weighted kind, also on a line or under any cost.
    BrayCurtis : Needs no tree.

    Examples
    --------
    >>> import genkern as gk
    >>> from skbio import TreeNode
    >>> tree = TreeNode.read(["((a:1,b:2):3,(c:4,d:5):6);"])
    >>> gk.divergence.UniFrac(tree, "weighted", taxa=list("abcd"))([[3, 1, 0, 0]], [[0, 1, 1, 2]])
    array([[11.]])
    """

    def __init__(
        self, tree: Any, kind: str, alpha: float = 0.5, *, lengths: Any = None, taxa: Any = None
    ) -> None:
        self.tree = tree
        self.kind = kind
        self.alpha = alpha
        self.lengths = lengths
        self.taxa = taxa

    def _settings(self) -> tuple[core.UniFracKind, float]:
        kind = getattr(core.UniFracKind, checks.option("kind", self.kind, _KINDS))
        return kind, checks.real("alpha", self.alpha, low=0, high=1)

    def _guarantee(self) -> Guarantee:
        return core.unifrac_guarantee(*self._settings())

    def _traits(self) -> Traits:
        metric = str(self.kind).lower() in ("weighted", "unweighted")
        return Traits(rows=True, signed=False, metric=metric)

    def _tips(self, call: Call) -> Names:
        """What the columns of both arguments are called."""
        columns = call.y.table().columns or call.x.table().columns
        if self.taxa is None:
            return columns
        if isinstance(self.taxa, str) or not is_named_tree(self.tree):
            raise TypeError("taxa must be a list of names, and goes with a tree that has names")
        taxa = tuple(self.taxa)
        if columns and are_names(columns):
            matched_columns(list(map(str, columns)), list(map(str, taxa)), "the samples and taxa")
            return columns
        if len(taxa) != n_columns(call):
            raise ValueError(f"taxa has {len(taxa)} names, for {n_columns(call)} columns")
        return taxa

    def _pairs(self, call: Call) -> Values:
        kind, alpha = self._settings()
        if call.x.table().values.shape == (0, 0) == call.y.table().values.shape:
            return Values(core.stored(np.empty((0, int(call.matched)))), all_float32(call))
        if not is_named_tree(self.tree):
            require_bin_order(call)
        tips, width = self._tips(call), n_columns(call)

        def read() -> tuple[core.Phylogeny, Any]:
            tree = read_tree(self.tree, self.lengths)
            parents, lengths = tree.with_bins(tips, width, call.y.index)
            if self.lengths is None and not is_named_tree(self.tree):
                lengths = lengths[:0]
            return core.phylogeny(parents, lengths, width), (parents, lengths)

        key = "phylogeny", Same(self.tree), Same(self.lengths), tips
        phylogeny, arrays = call.y.derived(key, read)

        def make() -> Values:
            rows = checked_rows(call, core.Domain.measure)
            for side, own in zip((call.x, call.y), rows, strict=True):
                if empty := side.derived("no mass", partial(_without_mass, own)):
                    call.empty_rows[side.name] = empty
            pairs = core.unifrac(*rows, call.native(), phylogeny, kind, alpha)
            return Values(pairs, all_float32(call))

        return remembered(call, make, lambda: (kind.name, alpha, arrays, rows_identity(call)))


def _without_mass(rows: core.Rows) -> list[int]:
    return [row for row, mass in enumerate(rows.masses) if mass == 0]
