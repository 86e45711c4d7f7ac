"""One kernel or divergence, with the samples on which to try it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

BINS = 11
BOTH = (True, False)


def counts(rng, n, bins=BINS):
    """Eighths, which both dtypes hold exactly. Some rows are full, one is empty, two are equal."""
    rows = rng.integers(1, 9, (n, bins)) / 8
    rows[1::2] *= rng.random(rows[1::2].shape) < 0.6
    rows[3:4] = 0
    rows[5:6] = rows[1:2]
    return rows


def vectors(rng, n, bins=BINS):
    return counts(rng, n, bins) * rng.choice([-1, 1], bins)[None] * rng.choice([-1, 1], (n, 1))


def logits(rng, n, bins=BINS):
    """With the same two bins masked in every third row, so that some divergences stay finite."""
    rows = 4 * vectors(rng, n, bins)
    rows[::3, 1:3] = -np.inf
    return rows


def grid(kind, /, **options):
    return [
        kind(**dict(zip(options, values, strict=True))) for values in product(*options.values())
    ]


@dataclass
class Case:
    function: object
    samples: Callable
    """samples(rng, n): a float64 matrix, or a list of objects."""
    any_width: bool = False
    """Whether `samples` also takes a number of bins."""
    slow: bool = False
    """Whether to spare it the large matrices."""
    narrow: Callable | None = None
    """For a list of objects that can be float32: turns one into that, exactly."""
    name: str = ""
    """Tells apart the cases of one function."""

    @property
    def on_rows(self):
        return isinstance(self.samples(np.random.default_rng(0), 2), np.ndarray)

    @property
    def layouts(self):
        if self.samples is logits:
            return (np.asarray,)
        return (np.asarray, sparse.csr_array) if self.on_rows else (list,)

    @property
    def dtypes(self):
        return (np.float64, np.float32) if self.on_rows or self.narrow else (np.float64,)

    def cast(self, X, dtype):
        if self.on_rows:
            return X.astype(dtype)
        return X if dtype is np.float64 else [self.narrow(sample) for sample in X]

    def __str__(self):
        return self.name + "".join(repr(self.function).split())[:90].split("at0x")[0]


def take(X, indices):
    return [X[i] for i in indices] if isinstance(X, list) else X[indices]
