"""The Weisfeiler-Lehman features, as a sparse matrix."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._graph.hashed import hashed_graphs, labelled_kinds
from genkern._graph.weisfeiler_lehman import MOST_ROUNDS, require_room_for_labels
from genkern._input.columns import check_row_order
from genkern._input.derived import as_csr, in_columns
from genkern._input.estimators import sparse_output
from genkern._input.graph_conventions import warn_of_conventions
from genkern._input.graphs import DEFAULT_LABEL, GraphSet, check_attributes
from genkern._input.ragged import execution, split
from genkern._input.samples import Samples
from genkern._runtime.native import core


class WeisfeilerLehmanCounts(Versioned, TransformerMixin, BaseEstimator):
    """Count the neighbourhoods of the nodes of each graph.

    The result is a sparse matrix with a column for each label that `WeisfeilerLehmanKernel` gives a
    node of the training graphs, in any round. For molecules they are like Morgan's circular
    fingerprints, unfolded. Labels that training did not see have no column.

    Parameters
    ----------
    n_iter : int, default=3
        The rounds, from 0 to 1000.
    node_label, edge_label : name, list of names, function or None, default="label"
        What makes a label, as in `WeisfeilerLehmanKernel`.

    Attributes
    ----------
    rounds_ : ndarray of shape (n_features,)
        The round of each column, which is the radius of its neighbourhood.

    See Also
    --------
    WeisfeilerLehmanKernel : Compares these counts, the unseen labels included.

    Examples
    --------
    >>> import genkern as gk
    >>> ethanol = [[0, 1, 0], [1, 0, 1], [0, 1, 0]], "CCO"
    >>> counts = gk.WeisfeilerLehmanCounts(0).fit([ethanol])
    >>> carbon = counts.transform([ethanol]).argmax()
    >>> counts.nodes_with([ethanol], carbon)
    [[0, 1]]
    """

    def __init__(
        self, n_iter: int = 3, *, node_label: Any = DEFAULT_LABEL, edge_label: Any = DEFAULT_LABEL
    ) -> None:
        self.n_iter = n_iter
        self.node_label = node_label
        self.edge_label = edge_label

    def fit(self, X: Any, y: Any = None) -> "WeisfeilerLehmanCounts":
        """Learn which labels occur.

        Parameters
        ----------
        X : list of graphs or molecules
            The training graphs.
        y : None
            Ignored.

        Returns
        -------
        self : WeisfeilerLehmanCounts
        """
        self._learn(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn which labels occur, and count them.

        Parameters
        ----------
        X : list of graphs or molecules
            The training graphs.
        y : None
            Ignored.

        Returns
        -------
        counts : sparse array of shape (n_graphs, n_features)
        """
        return self._counted(self._learn(X, y))

    def transform(self, X: Any) -> Any:
        """Count the labels that were seen in `fit`.

        Parameters
        ----------
        X : list of graphs or molecules
            The graphs to count in.

        Returns
        -------
        counts : sparse array of shape (n_graphs, n_features)
        """
        return self._counted(self._read(X)[1])

    def nodes_with(self, X: Any, feature: int | str) -> list[list[Any]]:
        """Trace a feature back to the nodes at the centre of its neighbourhood.

        Parameters
        ----------
        X : list of graphs or molecules
            The graphs to look in.
        feature : int or str
            A column's position or name.

        Returns
        -------
        nodes : list of lists
            For each graph, its own names of those nodes; for a molecule, the indices of the atoms.
        """
        graphs, native = self._read(X)
        if isinstance(feature, str):
            if feature not in (names := self.get_feature_names_out().tolist()):
                raise ValueError(f"no feature is called {feature!r}; see get_feature_names_out")
            feature = names.index(feature)
        column = checks.integer("feature", feature, low=0, high=len(self._features) - 1)
        labels = core.subtree_labels(native, int(self.rounds_[column]), execution())[-1]
        found = split(labels == self._features[column], np.array(graphs.nodes.offsets))
        return [
            [names[k] for k in np.flatnonzero(flags).tolist()]
            for names, flags in zip(graphs.nodes.names, found, strict=True)
        ]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each column's round, the label of its central node, and its hash.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str
        """
        check_is_fitted(self)
        parts = zip(self.rounds_.tolist(), self._centres, self._features.tolist(), strict=True)
        return np.array([f"round{r} {centre} {code:016x}" for r, centre, code in parts], object)

    def _attributes(self) -> list[Any]:
        return [
            copy(label) if isinstance(label, list) else label
            for label in (self.node_label, self.edge_label)
        ]

    def _graphs(self, X: Any) -> GraphSet:
        graphs = GraphSet(Samples(X), self.node_label, self.edge_label, None)
        require_room_for_labels(len(graphs.nodes.values), self.n_iter)
        return graphs

    def _learn(self, X: Any, y: Any) -> core.Graphs:
        check_row_order(y, "y", X)
        checks.integer("n_iter", self.n_iter, low=0, high=MOST_ROUNDS)
        check_attributes(self.node_label, self.edge_label)
        graphs = self._graphs(X)
        if not graphs.nodes.values:
            raise ValueError("X has no nodes; fit needs at least one")
        warn_of_conventions(graphs.conventions, graphs.conventions)
        labelled = labelled_kinds([graphs], self.node_label, self.edge_label)
        native = hashed_graphs(graphs, labelled)
        labels = core.subtree_labels(native, self.n_iter, execution())
        self._features, first = np.unique(labels, return_index=True)
        self.rounds_, nodes = np.divmod(first, labels.shape[1])
        self._centres = [str(graphs.nodes.values[k]) if labelled[0] else "" for k in nodes.tolist()]
        self._labelled, self._fitted_attributes = labelled, self._attributes()
        self._conventions = graphs.conventions
        return native

    def _read(self, X: Any) -> tuple[GraphSet, core.Graphs]:
        check_is_fitted(self)
        if (self.n_iter, *self._attributes()) != (self.rounds_.max(), *self._fitted_attributes):
            raise ValueError("n_iter or a label has changed since fit; fit again")
        graphs = self._graphs(X)
        warn_of_conventions(graphs.conventions, self._conventions)
        own = labelled_kinds([graphs], self.node_label, self.edge_label)
        for kind, now, then in zip(("node", "edge"), own, self._labelled, strict=True):
            if now and not then:
                raise ValueError(
                    f"X has {kind} labels, but the graphs of fit had none; fit on the like"
                )
        return graphs, hashed_graphs(graphs, self._labelled)

    def _counted(self, native: core.Graphs) -> Any:
        counts = as_csr(core.subtree_counts(native, self.n_iter, execution()))
        return sparse_output(self, in_columns(counts, self._features))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
