"""Tables of scores for pairs of letters, however they are held."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from genkern._input.alphabet import Alphabet
from genkern._input.columns import square
from genkern._input.containers import columns_of, index_of, is_frame
from genkern._input.tables import as_floats
from genkern.models._base import Matrix

_MOST_LETTERS = 1024


def read_substitution(substitution: Any, alphabet: Any) -> tuple[Alphabet, Matrix]:
    """An empty matrix stands for the core's own BLOSUM62."""
    if isinstance(substitution, str):
        proteins = alphabet is None or (isinstance(alphabet, str) and alphabet.lower() == "protein")
        if substitution.upper() == "BLOSUM62" and proteins:
            return Alphabet.of("protein"), np.empty((0, 0))
        substitution = _from_biopython(substitution)
    letters, scores = _labelled(substitution)
    if scores.ndim != 2 or scores.shape[0] != scores.shape[1] or scores.size == 0:
        raise ValueError(f"substitution must be a square table, got shape {scores.shape}")
    if len(scores) > _MOST_LETTERS:
        raise ValueError(f"substitution has {len(scores)} letters, but {_MOST_LETTERS} is the most")
    if alphabet is None:
        if letters is None:
            raise ValueError("substitution has no letters; give them in alphabet, in its order")
        return _ignoring_case(Alphabet.of(letters)), scores
    wanted = _ignoring_case(Alphabet.of(alphabet))
    if letters is None:
        if len(wanted.letters) != len(scores):
            raise ValueError(
                f"substitution has {len(scores)} rows, but alphabet {len(wanted.letters)} letters"
            )
        return wanted, scores
    # A letter's own row comes last, and so wins over that of an alias, such as U for C.
    ranked = sorted(enumerate(letters), key=lambda item: item[1] in wanted.letters)
    rows = {wanted.codes.get(letter): row for row, letter in ranked}
    if lacking := [letter for code, letter in enumerate(wanted.letters) if code not in rows]:
        raise ValueError(f"substitution has no scores for {lacking!r:.60}, which alphabet has")
    order = [rows[code] for code in range(len(wanted.letters))]
    return wanted, scores[np.ix_(order, order)]


def read_letters(substitution: Any) -> list[Any]:
    """Those that the table itself has, whatever alphabet goes with it."""
    if isinstance(substitution, str) and substitution.upper() == "BLOSUM62":
        return list(Alphabet.of("protein").letters)
    table = _from_biopython(substitution) if isinstance(substitution, str) else substitution
    return _labelled(table)[0] or []


def _from_biopython(name: str) -> Any:
    try:
        from Bio.Align import substitution_matrices
    except ImportError as error:
        raise ImportError(f"substitution={name!r} needs Biopython; install it") from error
    load: Any = substitution_matrices.load
    if name.upper() not in load():
        raise ValueError(f"substitution must be a table or one of {load()}, got {name!r}")
    return load(name.upper())


def _labelled(table: Any) -> tuple[list[Any] | None, Matrix]:
    letters: Any = getattr(table, "alphabet", None)  # of Biopython's or scikit-bio's matrix
    if isinstance(table, Mapping):
        letters, table = _from_mapping(table)
    elif is_frame(table):
        table = square(table)
        letters, rows = columns_of(table), index_of(table)
        if rows is not None and tuple(rows) not in (letters, tuple(range(len(rows)))):
            raise ValueError("substitution must have the same letters on its rows and columns")
        letters = None if letters == tuple(range(len(letters))) else letters
    elif letters is not None:
        table = np.array(getattr(table, "scores", table))
    scores = np.asarray(as_floats(table, "substitution"), np.float64)
    return None if letters is None else list(letters), scores


def _from_mapping(table: Mapping[Any, Any]) -> tuple[list[Any], list[list[Any]]]:
    """Its keys are pairs of letters, in one order or both; or letters, with a mapping each."""
    if all(isinstance(row, Mapping) for row in table.values()):
        table = {(a, b): score for a, row in table.items() for b, score in row.items()}
    if not all(isinstance(key, tuple | str) and len(key) == 2 for key in table):
        raise ValueError("the keys of substitution must be pairs of letters, such as ('A', 'C')")
    scores = {(b, a): score for (a, b), score in table.items()}
    scores |= {(a, b): score for (a, b), score in table.items()}
    letters = sorted({a for a, _ in scores}, key=repr)
    try:
        return letters, [[scores[a, b] for b in letters] for a in letters]
    except KeyError as error:
        raise ValueError(f"substitution has no score for {error}; add it") from None


def _ignoring_case(alphabet: Alphabet) -> Alphabet:
    """Unless the other case is a letter too."""
    texts = {key: code for key, code in alphabet.codes.items() if isinstance(key, str)}
    swapped: dict[Any, int] = {key.swapcase(): code for key, code in texts.items()}
    return replace(alphabet, codes={**swapped, **alphabet.codes})
