"""Entropy, and the Jensen-Shannon divergence among many rows."""

from typing import Any

import numpy as np

from genkern._base import Call, checks
from genkern._base.rows import checked_rows, warn_of_empty_rows
from genkern._histogram.base import domain_for
from genkern._input.columns import check_row_order
from genkern._input.point_sets import holds_numbers
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.native import core


def entropy(X: Any, *, unit_mass: bool = True) -> Any:
    """``-sum(p log p)`` for each row, in nats.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of counts
        One dimension is one histogram, and gives one number.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are taken as measures.

    Returns
    -------
    entropies : ndarray of shape (n_rows,), or float
        One for each row.

    See Also
    --------
    generalized_jensen_shannon : The divergence among many rows at once.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.entropy([[1, 1], [4, 0]]).round(4)
    array([0.6931, 0.    ])
    """
    one_row = holds_numbers(Samples(X))
    call = Call.of([X] if one_row else X)
    rows, _ = checked_rows(call, domain_for(unit_mass))
    warn_of_empty_rows(call, stacklevel=2)
    values = np.array(core.entropies(rows, call.native()), call.x.table().values.dtype)
    return values[0] if one_row else values


def generalized_jensen_shannon(X: Any, weights: Any = None, *, unit_mass: bool = True) -> Any:
    """``h(sum(w f)) - sum(w h(f))`` over the rows ``f`` of `X`, in nats.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of counts
    weights : array of shape (n_rows,) or "mass", optional
        Nonnegative, and rescaled to sum to 1; equal by default. "mass" weights each row by its
        total, which gives the mutual information between row and column.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are taken as measures.

    Returns
    -------
    divergence : float
        0 if all the rows are equal.

    See Also
    --------
    divergence.JensenShannon : Symmetric, finite and negative definite.
    entropy : The entropy of each row.

    Examples
    --------
    >>> import genkern as gk
    >>> print(gk.generalized_jensen_shannon([[1, 0, 0], [0, 1, 0], [0, 0, 1]]).round(4))
    1.0986
    """
    call = Call.of(X)
    rows, _ = checked_rows(call, domain_for(unit_mass))
    table = call.x.table().values
    if table.shape[0] == 0:
        raise ValueError("X has no rows; give at least one")
    check_row_order(weights, "weights", X)
    if isinstance(weights, str):
        checks.option("weights", weights, ("mass",))
        weights = rows.masses
    shares = np.ones(table.shape[0]) if weights is None else as_floats(weights, "weights")
    if shares.ndim != 1:
        raise ValueError(f"weights must have one dimension, but has shape {shares.shape}")
    warn_of_empty_rows(call, stacklevel=2)
    return table.dtype.type(core.generalized_jensen_shannon(rows, shares.tolist(), call.native()))
