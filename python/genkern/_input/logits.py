"""What is said of rows of logits, where the advice for counts would mislead."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from genkern._input.tables import Table
from genkern._runtime.callers import warn

# A missing logit is minus infinity, and a softmax runs over the last axis alone.
_REMEDIES = {
    "fillna(0)": "fillna(-np.inf)",
    "with 0 for a count": "with minus infinity for a logit",
    "as np.ma.filled does": "as np.ma.filled(..., -np.inf) does",
    "(len(X), -1)) makes a row of each sample": "(-1, X.shape[-1])) makes a row of each position",
    "(len(Y), -1)) makes a row of each sample": "(-1, Y.shape[-1])) makes a row of each position",
}


@contextmanager
def remedies_for_logits() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        for usual, right in _REMEDIES.items():
            if usual in str(error):
                raise type(error)(str(error).replace(usual, right)) from None
        raise


def warn_of_probabilities(table: Table) -> None:
    """The softmax of probabilities is nearly uniform, and would pass unnoticed."""
    first = table.values[:16]
    if not isinstance(first, np.ndarray) or not first.size or first.min() < 0 or first.max() > 1:
        return
    # A pair of 0 and 1 is as likely to be meant as logits.
    if (first.shape[1] > 2 or (first % 1).any()) and np.allclose(first.sum(axis=1), 1, atol=0.01):
        warn(
            f"the rows of {table.name} are nonnegative and sum to 1, like probabilities, but "
            "logits=True takes their softmax; pass their logarithms, or leave logits out"
        )
