"""The Fisher information, and whitening by it."""

from collections.abc import Sized
from itertools import product
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError

from genkern._input.alphabet import Alphabet
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.memory import require_memory
from genkern.models._autoregression import VectorAutoregression
from genkern.models._base import Matrix, ask, parameter
from genkern.models._categorical_hmm import CategoricalHMM
from genkern.models._hmm import HiddenMarkovModel

ON_SEQUENCES = HiddenMarkovModel, VectorAutoregression


def scores(model: Any, samples: Samples) -> Matrix:
    rows = ask(model, "fisher_scores", samples)
    if rows.ndim != 2:
        raise ValueError(f"fisher_scores must return a row for each sample, got shape {rows.shape}")
    if not (bounded := largest_magnitudes(rows) <= 1e150).all():
        raise ValueError(
            f"the Fisher score of sample {np.argmin(bounded)} of "
            f"{samples.name} is not finite or overflows; drop or clip its outliers"
        )
    return rows


def largest_magnitudes(rows: Matrix) -> Matrix:
    """Of each row, without a temporary of their size."""
    return np.asarray(np.maximum(rows.max(axis=1, initial=0), -rows.min(axis=1, initial=0)))


def second_moments(rows: Matrix, *, diagonal: bool, weights: Matrix | None = None) -> Matrix:
    rows = rows * np.sqrt(1 / len(rows) if weights is None else weights[:, None])
    if diagonal:
        return np.asarray(np.einsum("ij,ij->j", rows, rows))
    require_memory(40 * rows.shape[1] ** 2, "the full information", "use information='diagonal'")
    return rows.T @ rows


def closed_form(model: Any, *, diagonal: bool) -> Matrix | None:
    method = getattr(model, "fisher_information", None)
    information = method(diagonal=diagonal) if method else None
    return None if information is None else np.asarray(information, np.float64)


def from_draws(
    model: Any, n_draws: int, lengths: Any, random_state: Any, *, diagonal: bool, per_length: bool
) -> Matrix:
    """`lengths` are those to draw sequences at, in turn."""
    weights = None
    if not isinstance(model, ON_SEQUENCES):
        if not hasattr(model, "sample"):
            raise TypeError(f"{model!r} has no method sample, which n_draws needs")
        draws = model.sample(n_draws, random_state=random_state)
    elif lengths is None:
        raise NotFittedError(
            "this model's information depends on the length of its sequences; "
            "give length, or use GramTransformer(kernel).fit(X)"
        )
    elif (draws := _every_sequence(model, lengths, n_draws)) is not None:
        weights = np.exp(model.score_samples(draws))
        draws, weights = (
            [d for d, w in zip(draws, weights, strict=True) if w > 0],
            weights[weights > 0],
        )
    else:
        spread = np.sort(lengths)[np.linspace(0, len(lengths), n_draws, endpoint=False).astype(int)]
        draws = model._draws(spread, random_state)
    rows = scores(model, samples := Samples(draws, "the draws"))
    if per_length and isinstance(model, ON_SEQUENCES):
        rows /= np.maximum(model._lengths(samples), 1)[:, None]
    elif per_length and not getattr(model, "_takes_rows", False):
        rows /= np.array([max(len(draw), 1) if isinstance(draw, Sized) else 1 for draw in draws])[
            :, None
        ]
    return second_moments(rows, diagonal=diagonal, weights=weights)


def _every_sequence(model: Any, lengths: Any, most: int) -> list[Any] | None:
    """All sequences of the one length, if they are no more than the draws would be."""
    if not isinstance(model, CategoricalHMM) or len(set(lengths)) > 1:
        return None
    letters, length = Alphabet.of(model.alphabet_).letters, int(lengths[0])
    if length > 64 or len(letters) ** length > most:
        return None
    return [list(sequence) for sequence in product(letters, repeat=length)]


def whitener(information: Any, ridge: float) -> Matrix:
    """A vector or matrix W for which `scores * W` or `scores @ W` has unit information."""
    values = as_floats(information, "information")
    full = values.ndim != 1
    matrix = (
        symmetric_matrix(values, "information", copies=5)
        if full
        else parameter(values, "information", 1)
    )
    variances = matrix.diagonal() if full else matrix
    if (variances < 0).any():
        raise ValueError("information must be positive semidefinite, but has a negative diagonal")
    # Far below the rest is rounding, in a direction that carries no information.
    informative = variances > 1e-28 * variances.max()
    scales: Matrix = informative / np.sqrt(np.where(informative, variances, 1))
    if not full:
        return scales / float(np.sqrt(1 + ridge))
    # With a unit diagonal, what counts as singular does not depend on the parameters' units.
    eigenvalues, vectors = np.linalg.eigh(matrix * scales * scales[:, None])
    rounding = 100 * len(matrix) * np.finfo(values.dtype).eps * max(eigenvalues[-1], 0)
    if eigenvalues[0] < -rounding:
        raise ValueError("information must be positive semidefinite, but has a negative eigenvalue")
    eigenvalues = np.where(eigenvalues > rounding, eigenvalues, 0) + ridge
    gains = (eigenvalues > 0) / np.sqrt(np.where(eigenvalues > 0, eigenvalues, 1))
    return np.asarray(scales[:, None] * (vectors * gains) @ vectors.T)
