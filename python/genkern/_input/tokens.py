"""Texts and lists of tokens, as numbers."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.containers import Kind, kind_of, text_of, to_numpy
from genkern._input.estimators import sparse_output
from genkern._input.samples import Samples

Analyzer = Callable[[Any], Iterable[Hashable]]
Vocabulary = dict[Hashable, int]


def as_analyzer(analyzer: Any) -> Analyzer:
    if isinstance(analyzer, str):
        if checks.option("analyzer", analyzer, ("word", "char")) == "char":
            return _characters
        analyzer = CountVectorizer()
    if hasattr(analyzer, "build_analyzer"):
        defaults = {"vocabulary": None, "max_features": None, "min_df": 1, "max_df": 1.0}
        for name, default in defaults.items():
            value = getattr(analyzer, name, default)
            if value is not None if default is None else value != default:
                raise ValueError(
                    f"only the vectoriser's tokens are used, so its {name} would be ignored; fit "
                    "it, and pass its build_analyzer() as analyzer and its "
                    "get_feature_names_out() as vocabulary"
                )
        analyzer = analyzer.build_analyzer()
    if not callable(analyzer):
        raise TypeError(
            f"analyzer must be 'word', 'char', a function or a CountVectorizer, got {analyzer!r}"
        )
    result: Analyzer = analyzer
    return result


def _characters(text: Any) -> list[str]:
    return list(text_of(text))


def as_vocabulary(words: Any) -> Vocabulary:
    if isinstance(words, Mapping):
        if set(words.values()) != set(range(len(words))):
            raise ValueError("vocabulary must number its words from 0, once each")
        words = sorted(words, key=words.__getitem__)
    if not isinstance(words, Iterable):
        raise TypeError(f"vocabulary must be a list of words or a mapping, got {words!r}")
    listed = in_order(words) if isinstance(words, Set) else list(words)
    vocabulary = {word: index for index, word in enumerate(listed)}
    if not listed or len(vocabulary) != len(listed):
        raise ValueError("vocabulary is empty or repeats a word; list each word once")
    return vocabulary


def in_order(words: Iterable[Any]) -> list[Any]:
    with suppress(TypeError):
        return sorted(words)
    return sorted(words, key=repr)


@dataclass(frozen=True)
class Tokens:
    """Document i is codes[offsets[i]:offsets[i + 1]], as positions in `words`."""

    words: list[Any]
    codes: NDArray[np.int64]
    offsets: NDArray[np.int64]
    from_bytes: bool = False

    @classmethod
    def read(cls, samples: Samples, analyzer: Any) -> "Tokens":
        name, analyze = samples.name, as_analyzer(analyzer)
        if samples.is_table:
            raise TypeError(
                f"{name} is a table; pass a list or one column of texts or of lists of tokens"
            )
        # The letters of a biological sequence are no words, unless the user's analyzer says so.
        spell = _characters if analyzer == "word" else analyze
        items = samples.items()
        documents = [
            _tokens(document, analyze, spell, f"document {index} of {name}")
            for index, document in enumerate(items)
        ]
        from_bytes = analyze is _characters and any(isinstance(item, bytes) for item in items)
        offsets = np.cumsum([0, *map(len, documents)])
        numbers = Numbering()
        with suppress(TypeError):
            numbered = map(numbers.__getitem__, chain.from_iterable(documents))
            codes = np.fromiter(numbered, np.int64, offsets[-1])
            if all(map(_is_token, numbers)):
                return cls(list(numbers), codes, offsets, from_bytes)
        index, token = next(
            (index, token)
            for index, document in enumerate(documents)
            for token in document
            if not _is_token(token)
        )
        raise TypeError(
            f"document {index} of {name} has the token {token!r:.40}; use strings, integers or "
            "tuples of them"
        )

    def numbered(self, vocabulary: Vocabulary) -> NDArray[np.int64]:
        """Each token's place in the vocabulary, or -1."""
        if self.from_bytes:  # a vocabulary may give bytes by their numbers
            vocabulary = {chr(b): vocabulary[b] for b in range(256) if b in vocabulary} | vocabulary
        places = map(vocabulary.get, self.words, repeat(-1))
        return np.fromiter(places, np.int64, len(self.words))[self.codes]

    def offsets_among(self, kept: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.concatenate([[0], np.cumsum(kept)])[self.offsets]

    def positions(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Of each token in its document, and that document's length."""
        lengths = np.diff(self.offsets)
        starts = np.repeat(self.offsets[:-1], lengths)
        return np.arange(len(self.codes)) - starts, np.repeat(lengths, lengths)


class Numbering(dict[Hashable, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Hashable) -> int:
        number = self[key] = len(self)
        return number


def _is_token(token: Any) -> bool:
    if type(token) is str:
        return True
    try:
        hash(token)
    except TypeError:
        return False
    return token is not None and not isinstance(token, float | np.floating)


def _tokens(document: Any, analyze: Analyzer, spell: Analyzer, name: str) -> Sequence[Any]:
    if isinstance(document, str | bytes):
        document = analyze(document)
    elif kind_of(document) is Kind.TEXT:
        document = spell(text_of(document))
    if isinstance(document, list):
        return document
    if isinstance(document, Set | Mapping) or not (
        isinstance(document, Iterable) or hasattr(document, "__len__")
    ):
        raise TypeError(
            f"{name} is {document!r:.40}; give a string or a list of tokens, or '' for none"
        )
    return list(to_numpy(document, name).tolist() if hasattr(document, "__array__") else document)


class OnTokens(Versioned, TransformerMixin, BaseEstimator):
    """A transformer of documents that learns only their vocabulary."""

    analyzer: Any
    vocabulary: Any

    def _learn(self, tokens: Tokens) -> None:
        if self.vocabulary is None and not tokens.words:
            raise ValueError("X has no tokens, so there is no vocabulary; check the analyzer")
        self.vocabulary_ = as_vocabulary(
            in_order(tokens.words) if self.vocabulary is None else self.vocabulary
        )

    def _vocabulary(self) -> Vocabulary:
        if self.vocabulary is not None:
            return as_vocabulary(self.vocabulary)
        check_is_fitted(self)
        return self.vocabulary_

    def _check(self) -> None:
        """Checks the parameters."""

    def _transform(self, tokens: Tokens) -> Any:
        raise NotImplementedError

    def _read(self, X: Any) -> Tokens:
        self._check()
        return Tokens.read(Samples(X), self.analyzer)

    def fit(self, X: Any, y: Any = None) -> Any:
        """Learn the vocabulary, unless one was given."""
        self._learn(self._read(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit` and `transform`, reading the documents once."""
        tokens = self._read(X)
        self._learn(tokens)
        return sparse_output(self, self._transform(tokens))

    def transform(self, X: Any) -> Any:
        """A sparse matrix with a row for each document, and its histograms side by side."""
        return sparse_output(self, self._histograms(X))

    def _histograms(self, X: Any) -> Any:
        return self._transform(self._read(X))

    def _places(self) -> Iterable[str]:
        """A name for each of the histograms in a row."""
        raise NotImplementedError

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """``<place>_<token>`` for each column, where the place is a segment, context or point."""
        self._check()
        words = list(self._vocabulary())
        return np.array([f"{place}_{word}" for place in self._places() for word in words], object)

    def __sklearn_is_fitted__(self) -> bool:
        return self.vocabulary is not None or hasattr(self, "vocabulary_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        return tags
