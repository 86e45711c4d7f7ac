"""Turns strings, token lists and integer arrays into the core's symbols."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import checks
from genkern._input.containers import Kind, kind_of, normalized, text_of, to_numpy
from genkern._input.ragged import Ragged, offsets_of
from genkern._input.samples import Samples
from genkern._runtime.native import core

_BASES = "R=AG Y=CT S=CG W=AT K=GT M=AC B=CGT D=AGT H=ACT V=ACG N=ACGT"
_AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
# Letters, then IUPAC codes for one or more of them.
_NAMED = {
    "dna": ("ACGT", f"U=T {_BASES}"),
    "rna": ("ACGU", f"T=U {_BASES.replace('T', 'U')}"),
    "protein": (_AMINO_ACIDS, f"U=C O=K B=DN Z=EQ J=IL X={_AMINO_ACIDS}"),
}


@dataclass(frozen=True)
class Alphabet:
    letters: tuple[Hashable, ...]
    codes: Mapping[Hashable, int]
    ambiguous: list[list[int]]
    """The letters of each code past the letters' own. The last, for unknown symbols, has all."""

    @classmethod
    def of(cls, alphabet: Any) -> "Alphabet":
        aliases = ""
        named = isinstance(alphabet, str) and alphabet.lower() in _NAMED
        if named:
            alphabet, aliases = _NAMED[alphabet.lower()]
        if isinstance(alphabet, Integral):
            raise TypeError(f"alphabet must list its letters; write range({alphabet})")
        if isinstance(alphabet, set | frozenset):
            alphabet = _in_order(alphabet)
        letters = tuple(_tokens(alphabet, "alphabet"))
        codes: dict[Hashable, int] = {letter: code for code, letter in enumerate(letters)}
        if not letters or len(codes) < len(letters):
            raise ValueError(f"alphabet must list distinct letters, got {alphabet!r:.60}")
        # Integers that are no letters themselves are positions in the alphabet.
        if all(isinstance(letter, str) for letter in letters):
            codes |= {code: code for code in range(len(letters))}
        ambiguous: list[list[int]] = []
        for alias in aliases.split():
            members = [codes[letter] for letter in alias[2:]]
            codes[alias[0]] = members[0] if len(members) == 1 else len(letters) + len(ambiguous)
            ambiguous += [members] * (len(members) > 1)
        if named:
            codes |= {key.lower(): code for key, code in codes.items() if isinstance(key, str)}
        return cls(letters, codes, [*ambiguous, list(range(len(letters)))])

    @classmethod
    def literal(cls, letters: Iterable[Hashable], others: Iterable[Hashable] | None) -> "Alphabet":
        """Without aliases. With `others`, one more letter stands for those that are no letters."""
        codes = {letter: code for code, letter in enumerate(letters)}
        listed = tuple(codes) if others is None else (*codes, None)
        codes = dict.fromkeys(others or (), len(codes)) | codes
        return cls(listed, codes, [list(range(len(listed)))])

    def __str__(self) -> str:
        """Only a long alphabet is cut, and visibly, so that no letter seems absent."""
        shown = [f"{letter!r:.20}" for letter in self.letters[:26]]
        return f"({', '.join(shown)}{', ...' if len(self.letters) > len(shown) else ''})"

    @property
    def any_letter(self) -> int:
        return len(self.letters) + len(self.ambiguous) - 1

    def read(self, samples: Samples, handle_unknown: str, *, skip_missing: bool = False) -> Ragged:
        policy = checks.option("handle_unknown", handle_unknown, ("error", "ignore"))
        symbols_of(samples, skip_missing=skip_missing)
        seen, where, offsets = _distinct(samples)
        known = [self.any_letter if s is None else self.codes.get(s, -1) for s in seen]
        codes = np.array(known, np.int32)[where]
        if policy == "error" and (codes < 0).any():
            first = int(np.argmax(codes < 0))
            sample = int(np.searchsorted(offsets, first, side="right")) - 1
            raise ValueError(
                f"sample {sample} of {samples.name} has {seen[where[first]]!r} at position "
                f"{first - offsets[sample]}, which is not in the alphabet {self}; "
                "add it, or pass handle_unknown='ignore' to treat it as any letter"
            )
        codes[codes < 0] = self.any_letter
        native = core.Sequences.symbols(
            codes, offsets, len(self.letters), self.ambiguous, samples.name
        )
        return Ragged(native, codes, offsets)

    def write(self, codes: NDArray[np.intp]) -> Any:
        """A string, an integer array or a list of tokens, as suits the letters."""
        if all(isinstance(letter, int) for letter in self.letters):
            return np.array(self.letters)[codes]
        tokens: list[Any] = [self.letters[code] for code in codes]
        characters = all(isinstance(letter, str) and len(letter) == 1 for letter in self.letters)
        return "".join(tokens) if characters else tokens


def symbols_of(samples: Samples, *, skip_missing: bool = False) -> list[Hashable]:
    seen = _distinct(samples)[0]
    if None in seen and not skip_missing:
        raise ValueError(
            f"{samples.name} has None or NaN for a symbol; drop missing values, or give an HMM "
            "missing='skip'"
        )
    return [symbol for symbol in seen if symbol is not None]


def learn_alphabet(samples: Samples, *, skip_missing: bool = False) -> list[Hashable]:
    seen = symbols_of(samples, skip_missing=skip_missing)
    if not seen:
        raise ValueError(f"{samples.name} has no symbols to learn an alphabet from; give one")
    return _in_order(seen)


def _in_order(symbols: Iterable[Any]) -> list[Hashable]:
    try:
        return sorted(symbols)
    except TypeError:  # of mixed types
        return sorted(symbols, key=repr)


def _tokens(item: Any, name: str) -> Any:
    """A string, an integer array or a list."""
    item = normalized(getattr(item, "seq", item))  # Biopython's SeqRecord
    if kind_of(item) is Kind.TEXT:
        return text_of(item)
    if isinstance(item, Mapping | set) or not isinstance(item, Iterable):
        raise TypeError(
            f"{name} must be a string or a list of symbols, got {item!r:.40}; drop missing "
            "values, and wrap a single sequence in a list"
        )
    if not hasattr(item, "__array__") and not hasattr(item, "shape"):
        return list(item)
    array = to_numpy(item, name)
    if array.ndim == 0 or array.size != len(array):
        raise ValueError(
            f"{name} has shape {array.shape}, but must be a list of symbols; pass a list of "
            "strings, or of arrays with one dimension"
        )
    array = array.reshape(-1)  # hmmlearn keeps symbols in a column
    return array.astype(str).tolist() if array.dtype.kind == "S" else array.tolist()


def _distinct(samples: Samples) -> tuple[list[Hashable], NDArray[np.intp], NDArray[np.int64]]:
    """The distinct symbols, the index among them of every symbol in turn, and the offsets."""

    def find() -> tuple[list[Hashable], NDArray[np.intp], NDArray[np.int64]]:
        items, name = samples.items(), samples.name
        if samples.shape[1:] == (1,) and items and isinstance(items[0][0], str):
            raise ValueError(f"{name} is a table with one column; pass that column itself")
        if items and all(
            type(i) is np.ndarray and i.dtype.kind == "i" and i.ndim == 1 for i in items
        ):
            seen, where = _distinct_integers(np.concatenate(items))
        else:
            items = [_tokens(item, f"sample {i} of {name}") for i, item in enumerate(items)]
            if all(isinstance(item, str) for item in items):
                text = "".join(items).encode("utf-32-le", "surrogatepass")
                points, where = _distinct_integers(np.frombuffer(text, "<i4"))
                seen = [chr(point) for point in points]
            else:
                seen, where = _distinct_tokens(items, name)
        return seen, where, offsets_of([len(item) for item in items])

    return samples.derived("symbols", find)


def _distinct_integers(values: NDArray[np.integer[Any]]) -> tuple[list[Any], NDArray[np.intp]]:
    if len(values) == 0 or values.min() < 0 or values.max() > 2**21:
        seen, where = np.unique(values, return_inverse=True)
        return seen.tolist(), where
    present = np.bincount(values) > 0  # counting is far faster than sorting
    return np.flatnonzero(present).tolist(), (np.cumsum(present) - 1)[values]


def _distinct_tokens(items: list[Any], name: str) -> tuple[list[Any], NDArray[np.intp]]:
    index: dict[Hashable, int] = {}
    try:
        where = [index.setdefault(token, len(index)) for token in chain.from_iterable(items)]
    except TypeError as error:
        raise TypeError(
            f"{name} has a symbol that is not hashable ({error}); flatten it"
        ) from error
    return [_symbol(token, name) for token in index], np.array(where, np.intp)


def _symbol(token: Any, name: str) -> Hashable:
    """None for every kind of missing value."""
    symbol: Hashable = token.item() if isinstance(token, np.generic) else token
    if type(symbol).__name__ == "NAType" or (isinstance(symbol, float) and math.isnan(symbol)):
        return None
    if isinstance(symbol, float) and not symbol.is_integer():
        raise ValueError(
            f"{name} has the symbol {symbol}; compare or model real numbers as series, with "
            "GlobalAlignmentKernel or GaussianHMM"
        )
    return symbol
