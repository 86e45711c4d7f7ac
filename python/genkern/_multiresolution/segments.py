"""Nested histograms of the tokens of sequences, by position or by context."""

from itertools import product
from typing import Any

import numpy as np

from genkern._base import checks
from genkern._input.tokens import OnTokens, Tokens
from genkern._multiresolution.hierarchy import count_cells, count_leaves, part_of, regular


class SegmentHistograms(OnTokens):
    """Count the tokens in each segment of a text or a sequence, cut again and again.

    Parameters
    ----------
    depth : int, default=2
        How many times a segment is cut.
    split : int, default=2
        The equal parts of each cut.
    analyzer : "word", "char", function or CountVectorizer, default="word"
        Turns a string into tokens. A list of tokens is taken as it is.
    vocabulary : list or mapping, optional
        By default the sorted training tokens. Other tokens keep their place but are not counted.

    Attributes
    ----------
    vocabulary_ : dict
    hierarchy_ : nested lists
        The tree for `MultiresolutionKernel`.

    See Also
    --------
    MultiresolutionKernel : Compares nested histograms.
    divergence.Lowbow : A divergence along the curves of two documents.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.SegmentHistograms(depth=1, analyzer="char").fit_transform(["aaab"]).toarray()
    array([[2., 0., 1., 1.]])
    """

    def __init__(
        self, depth: int = 2, split: int = 2, *, analyzer: Any = "word", vocabulary: Any = None
    ) -> None:
        self.depth = depth
        self.split = split
        self.analyzer = analyzer
        self.vocabulary = vocabulary

    def _check(self) -> None:
        count_leaves(checks.integer("split", self.split, low=1), self.depth)

    @property
    def hierarchy_(self) -> Any:
        self._check()
        self._vocabulary()
        return regular(int(self.split), self.depth)

    def _places(self) -> list[str]:
        return [f"segment{leaf}" for leaf in range(count_leaves(int(self.split), self.depth))]

    def _transform(self, tokens: Tokens) -> Any:
        vocabulary = self._vocabulary()
        n_leaves = count_leaves(int(self.split), self.depth)
        words = tokens.numbered(vocabulary)
        cells = part_of(*tokens.positions(), n_leaves) * len(vocabulary) + words
        kept = words >= 0
        return count_cells(cells[kept], tokens.offsets_among(kept), n_leaves * len(vocabulary))


class ContextHistograms(OnTokens):
    """Count the symbols that follow each context in a string.

    The root splits by the previous symbol, its children by the one before, and so on. Counting
    starts after the first `depth` symbols.

    Parameters
    ----------
    depth : int, default=2
        The length of a context.
    analyzer : "word", "char", function or CountVectorizer, default="char"
        Turns a string into symbols. A list of symbols is taken as it is.
    vocabulary : string, list or mapping, optional
        The symbols; by default the sorted training ones. A window with any other is not counted.

    Attributes
    ----------
    vocabulary_ : dict
    hierarchy_ : nested lists
        The tree for `MultiresolutionKernel`.

    See Also
    --------
    MultiresolutionKernel : Compares nested histograms.
    ContextTreeKernel : Compares strings by variable-order Markov models.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.ContextHistograms(depth=1).fit_transform(["abab"]).toarray()
    array([[0., 2., 1., 0.]])
    """

    def __init__(self, depth: int = 2, *, analyzer: Any = "char", vocabulary: Any = None) -> None:
        self.depth = depth
        self.analyzer = analyzer
        self.vocabulary = vocabulary

    def _check(self) -> None:
        count_leaves(1, self.depth)

    @property
    def hierarchy_(self) -> Any:
        return regular(len(self._vocabulary()), self.depth)

    def _places(self) -> list[str]:
        symbols = list(map(str, self._vocabulary()))
        count_leaves(len(symbols), self.depth)
        return [
            " ".join(latest_first[::-1]) for latest_first in product(symbols, repeat=self.depth)
        ]

    def _transform(self, tokens: Tokens) -> Any:
        vocabulary = self._vocabulary()
        size = len(vocabulary)
        n_leaves = count_leaves(size, self.depth)
        symbols = tokens.numbered(vocabulary)
        kept = (symbols >= 0) & (tokens.positions()[0] >= self.depth)
        context = np.zeros_like(symbols)
        for lag in range(1, self.depth + 1):
            earlier = np.roll(symbols, lag)
            kept &= earlier >= 0
            context = context * size + earlier
        cells = context * size + symbols
        return count_cells(cells[kept], tokens.offsets_among(kept), n_leaves * size)
