"""Kernels on the labels of nodes and edges, in the form that the core takes."""

import copy
from collections.abc import Hashable, Mapping
from itertools import product
from typing import Any

import numpy as np

from genkern._base import Call, Kernel, Pairwise, checks
from genkern._base.pairwise import evaluate, learnt_from
from genkern._input.containers import columns_of, index_of, is_frame, to_numpy
from genkern._input.graphs import label_key
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._input.tokens import Numbering
from genkern._runtime.callers import warn
from genkern._runtime.memory import require_memory
from genkern._transport.costs import finite_array
from genkern._vector.euclidean import GaussianKernel
from genkern.algebra._function import FunctionKernel

Factor = tuple[list[list[float]], list[list[float]], float]


class LabelKernel:
    """A parameter, and the labels that it has met. Those of its table come first."""

    def __init__(self, name: str, kernel: Any, attributes: Any = None) -> None:
        self.numbers, self.name = Numbering(), name
        self._table: list[list[float]] = []
        self._sigma: float | None = None
        self._function: Kernel | None = None
        self._originals: dict[Hashable, Any] = {}
        self._factors = [LabelKernel(name, one) for one in _each(name, kernel, attributes)]
        if self._factors or (isinstance(kernel, str) and kernel == "delta"):
            return
        if type(kernel) is GaussianKernel and not isinstance(kernel.sigma, str):
            self._sigma = checks.positive(f"sigma of {name}", kernel.sigma)
        elif is_frame(kernel):
            self._fill(_entries_of(kernel, name))
        elif isinstance(kernel, Mapping):
            self._fill(kernel)
        elif isinstance(kernel, list | np.ndarray):
            self._fill(dict(np.ndenumerate(finite_array(name, kernel, 2))))
        elif isinstance(kernel, Kernel) or (callable(kernel) and not isinstance(kernel, Pairwise)):
            self._function = kernel if isinstance(kernel, Kernel) else FunctionKernel(kernel)
            self._function._guarantee()
        else:
            raise (ValueError if isinstance(kernel, str) else TypeError)(
                f"{name} must be 'delta', a genkern kernel, a function of two labels, a square "
                f"table, or a dict from pairs of labels to values, got {kernel!r:.60}"
            )

    def copy(self) -> "LabelKernel":
        """One that can meet more labels, and leave this one as it is."""
        other = copy.copy(self)
        other.numbers, other._originals = Numbering(), dict(self._originals)
        other.numbers.update(self.numbers)
        other._factors = [factor.copy() for factor in self._factors]
        return other

    @property
    def unproved(self) -> bool:
        """Whether it has a function that may not be positive definite. The core checks tables."""
        own = self._function is not None and not self._function._guarantee().positive
        return own or any(factor.unproved for factor in self._factors)

    def _fill(self, entries: Mapping[Any, Any]) -> None:
        values: dict[tuple[int, int], float] = {}
        name = self.name
        for pair, entry in entries.items():
            if not (isinstance(pair, tuple) and len(pair) == 2):
                raise TypeError(f"{name} has the key {pair!r}; use pairs of labels")
            value = checks.real(f"{name}[{pair!r}]", entry, low=0, high=1)
            a, b = sorted(self.numbers[label] for label in pair)
            if abs(values.setdefault((a, b), value) - value) > 1e-12:
                raise ValueError(f"{name} differs at {pair!r} and its reverse; make it symmetric")
        require_memory(48 * len(self.numbers) ** 2, f"the table of {name}", "list fewer labels")
        table = np.eye(len(self.numbers))
        for (a, b), value in values.items():
            table[a, b] = table[b, a] = value
        self._table = table.tolist()

    def key(self, label: Any) -> Hashable:
        """What makes two labels the same. A ValueError holds the remedy for a bad one."""
        if self._factors:
            if not isinstance(label, tuple | list | np.ndarray) or len(label) != len(self._factors):
                raise ValueError(f"give it {len(self._factors)} parts, one for each of {self.name}")
            return tuple(f.numbers[f.key(a)] for f, a in zip(self._factors, label, strict=True))
        if self._sigma is not None or (self._function and self._function._traits().rows):
            return self._point(label)
        key = label_key(label)
        if self._function:
            self._originals.setdefault(key, label)
        return key

    def _point(self, label: Any) -> tuple[float, ...]:
        point = np.ravel(np.asarray(label, object))
        numeric = all(hasattr(v, "__float__") and not isinstance(v, str | complex) for v in point)
        if not (numeric and point.size and np.isfinite(point.astype(float)).all()):
            kind = "a Gaussian kernel" if self._function is None else repr(self._function)
            raise ValueError(f"{kind} needs a finite number or a vector of them")
        first: Any = next(iter(self.numbers), point)
        if len(first) != len(point):
            raise ValueError(f"give it {len(first)} numbers, like the first label")
        return tuple(point.astype(float).tolist())

    def native(self) -> tuple[list[Factor], list[Any]]:
        if not self._factors:
            return [self._factor()], []
        return [factor._factor() for factor in self._factors], list(self.numbers)

    def _factor(self) -> Factor:
        if self._function is not None and self.numbers:
            return self._values(self._function), [], 1.0
        points: list[Any] = list(self.numbers)
        listed, met = points[: len(self._table)], points[len(self._table) :]
        if listed and met and set(map(_sort_of, listed)).isdisjoint(map(_sort_of, met)):
            warn(
                f"{self.name} lists labels like {listed[0]!r}, but the graphs have labels like "
                f"{met[0]!r}, which match only themselves; write the table in those"
            )
        return (self._table, [], 1.0) if self._sigma is None else ([], points, self._sigma)

    def _samples(self) -> Samples:
        labels = [self._originals.get(key, key) for key in self.numbers]
        return Samples(labels, f"the labels under {self.name}")

    def _values(self, function: Kernel) -> list[list[float]]:
        count, samples = len(self.numbers), self._samples()
        remedy = "round the labels, or use a GaussianKernel, which needs no table"
        require_memory(56 * count**2, f"the table of {self.name} among {count:,} labels", remedy)
        table = symmetric_matrix(evaluate(function, Call(samples, samples)), self.name)
        if table.min() < -1e-12 or table.max() > 1 + 1e-12:
            raise ValueError(
                f"{self.name} has values from {table.min():.3g} to {table.max():.3g} on these "
                "labels, but they must lie from 0 to 1; normalise it, or take its exponential"
            )
        return list(np.clip(table, 0, 1).tolist())

    def fitted(self, given: Any, attributes: Any) -> Any:
        """The parameter, with what its kernels left open learnt from the labels that it has met."""
        if self._factors:
            each = zip(self._factors, _each(self.name, given, attributes), strict=True)
            fitted = [factor.fitted(one, None) for factor, one in each]
            return (
                dict(zip(attributes, fitted, strict=True)) if isinstance(given, Mapping) else fitted
            )
        learns = isinstance(given, Kernel) and self._function is not None and self.numbers
        return learnt_from(given, self._samples()) if learns else given


def _each(name: str, kernel: Any, attributes: Any) -> list[Any]:
    """The kernel of each attribute, if there is one for each; otherwise an empty list."""
    several = attributes if isinstance(attributes, list | tuple) else None
    if isinstance(kernel, Mapping) and several and not any(isinstance(k, tuple) for k in kernel):
        if unknown := [key for key in kernel if key not in several]:
            raise ValueError(f"{name} names {unknown[0]!r}, which is not among {several!r}")
        return [kernel.get(attribute, "delta") for attribute in several]
    if not isinstance(kernel, list | tuple) or not any(map(_is_kernel, kernel)):
        return []
    if several and len(several) != len(kernel):
        raise ValueError(f"{name} has {len(kernel)} kernels, for the attributes {several!r}")
    return list(kernel)


def _is_kernel(entry: Any) -> bool:
    """As opposed to a row of a table."""
    return isinstance(entry, str | Mapping) or callable(entry) or np.ndim(entry) == 2


def _sort_of(label: Any) -> tuple[bool, bool]:
    return isinstance(label, str), isinstance(label, tuple)


def _entries_of(frame: Any, name: str) -> dict[tuple[Any, Any], Any]:
    """By the labels of row and column. Rows without labels have those of the columns."""
    columns, index = columns_of(frame) or (), index_of(frame)
    rows = columns if index is None else index.tolist()
    if len(rows) != len(frame):
        raise ValueError(f"{name} has shape {frame.shape}; give it a row for each column")
    return dict(zip(product(rows, columns), to_numpy(frame, name).ravel().tolist(), strict=True))
