"""The features of the k-mer kernels, as a sparse matrix."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from genkern._base.parameters import Versioned
from genkern._input.alphabet import Alphabet, learn_alphabet, symbols_of
from genkern._input.columns import RemembersColumns, check_row_order, check_series
from genkern._input.derived import as_csr, in_columns
from genkern._input.estimators import sparse_output
from genkern._input.ragged import execution
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._sequence.kmers import FEWER_FEATURES, OnWords, warn_of_biology


class KmerCounts(Versioned, OnWords, RemembersColumns, TransformerMixin, BaseEstimator):
    """Count the words of one length, or k-mers, in each string.

    The result is a sparse matrix with a column for each word of the training strings, for linear
    models and for kernels on histograms. Its inner products are ``KmerKernel(normalize=False)``. To
    keep them so, with `both_strands` a word that is its own reverse complement counts √2 times.

    Parameters
    ----------
    length : int
        The letters in a word. A word must fit in 62 bits: 31 letters of DNA, or 20 with gaps, and
        12 of a protein.
    mismatches : int, default=0
        Each word also counts for all those that differ from it in at most so many places.
    gaps : int, default=0
        Each word counts for all the ways to ignore so many of its places, which its name shows as
        dots. It excludes `mismatches`.
    alphabet : "dna", "rna", "protein", or a string or list of letters, optional
        The named ones ignore case, and leave out every word that holds an ambiguity code. By
        default the letters are the distinct characters or tokens of the training strings.
    both_strands : bool, default=False
        A word and its reverse complement share the column of the one that sorts first. The alphabet
        is then "dna" by default.
    handle_unknown : {"error", "ignore"}, default="error"
        "ignore" leaves out the words that hold a symbol outside a given alphabet. Words that were
        not seen in `fit` have no column in any case.

    Attributes
    ----------
    alphabet_ : name or list of letters
        As given, or as learnt.

    See Also
    --------
    KmerKernel : The inner products of these counts, without a limit on the length.

    Examples
    --------
    >>> import genkern as gk
    >>> counts = gk.KmerCounts(3, gaps=1).fit(["GATT"])
    >>> counts.get_feature_names_out().tolist()
    ['AT.', 'A.T', 'GA.', 'G.T', '.AT', '.TT']
    >>> counts.transform(["GATGAT"]).toarray()
    array([[1., 0., 2., 2., 2., 0.]])
    """

    def __init__(
        self,
        length: int,
        mismatches: int = 0,
        gaps: int = 0,
        alphabet: Any = None,
        both_strands: bool = False,
        *,
        handle_unknown: str = "error",
    ) -> None:
        self.length = length
        self.mismatches = mismatches
        self.gaps = gaps
        self.alphabet = alphabet
        self.both_strands = both_strands
        self.handle_unknown = handle_unknown

    def fit(self, X: Any, y: Any = None) -> "KmerCounts":
        """Learn which words occur.

        Parameters
        ----------
        X : list of strings, sequences or token lists
            The training strings.
        y : None
            Ignored.

        Returns
        -------
        self : KmerCounts
        """
        self._learn(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn which words occur, and count them.

        Parameters
        ----------
        X : list of strings, sequences or token lists
            The training strings.
        y : None
            Ignored.

        Returns
        -------
        counts : sparse array of shape (n_strings, n_words)
        """
        counts = self._learn(X, y)
        return sparse_output(self, in_columns(counts, self._features))

    def transform(self, X: Any) -> Any:
        """Count the words that were seen in `fit`.

        Parameters
        ----------
        X : list of strings, sequences or token lists
            The strings to count in.

        Returns
        -------
        counts : sparse array of shape (n_strings, n_words)
        """
        check_is_fitted(self)
        if self._fitted_with != self._settings():
            raise ValueError("the parameters have changed since fit; fit again")
        samples = Samples(X)
        self._check_columns(samples.columns if samples.is_table else None)
        counts = self._count(samples, self.alphabet_)[0]
        return sparse_output(self, in_columns(counts, self._features))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The word of each column. Tokens longer than a character are separated by spaces.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str
        """
        check_is_fitted(self)
        letters = [str(letter) for letter in Alphabet.of(self.alphabet_).letters]
        gap = next((mark for mark in ".·□" if mark not in letters), "<gap>")
        marks = np.array(letters + [gap] * (2**self._bits - len(letters)), object)
        shifts = self._bits * np.arange(self._fitted_with[0])[::-1]
        words = marks[self._features[:, None] >> shifts & (2**self._bits - 1)]
        separator = "" if all(len(letter) == 1 for letter in letters) else " "
        return np.array([separator.join(word) for word in words], object)

    def _settings(self) -> tuple[Any, ...]:
        return self.length, self.mismatches, self.gaps, self.both_strands, self.alphabet is None

    def _learn(self, X: Any, y: Any) -> Any:
        check_row_order(y, "y", X)
        self._check_words()
        samples, alphabet = Samples(X), self._stated_alphabet()
        if alphabet is None:
            warn_of_biology(alphabet := learn_alphabet(samples))
        counts, bits = self._count(samples, alphabet)
        if counts.nnz == 0:
            raise ValueError(f"X has no word of {self.length} letters; lower length")
        self.alphabet_, self._bits, self._fitted_with = alphabet, bits, self._settings()
        self._column_names = samples.columns if samples.is_table else None
        self._features: NDArray[np.int64] = np.unique(counts.indices).astype(np.int64)
        return counts

    def _count(self, samples: Samples, letters: Any) -> tuple[Any, int]:
        """With a column for each number that a word may have, and the bits of a letter."""
        check_series(samples, samples, "KmerCounts")
        alphabet, policy = Alphabet.of(letters), self.handle_unknown
        if self._stated_alphabet() is None:
            symbols: list[Hashable] = symbols_of(samples)
            if set(symbols) - set(letters):
                warn_of_biology([*letters, *symbols])
            # A new letter may lie in a gap of a known word.
            alphabet = Alphabet.literal(letters, symbols if self.gaps else None)
            policy = policy if self.mismatches else "ignore"
        words = self._words(samples, alphabet, policy)
        require_memory(56 * words.nonzeros, "counting the words", FEWER_FEATURES)
        return as_csr(core.kmer_features(words, execution())), words.digit_bits

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags
