"""Delta, table and Gaussian kernels on the labels of nodes and edges."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from genkern._base import checks
from genkern._input.containers import is_frame
from genkern._input.graphs import entries_of
from genkern._input.tokens import Numbering
from genkern._runtime.memory import require_memory
from genkern._transport.costs import finite_array
from genkern._vector.euclidean import GaussianKernel


class LabelKernel:
    """A parameter, and the labels that it has met. Those of its table come first."""

    def __init__(self, name: str, kernel: Any) -> None:
        self.numbers = Numbering()
        self._table: list[list[float]] = []
        self._sigma: float | None = None
        if isinstance(kernel, GaussianKernel):
            self._sigma = checks.positive(f"sigma of {name}", kernel.sigma)
        elif is_frame(kernel):
            self._fill(name, entries_of(kernel, name))
        elif isinstance(kernel, Mapping):
            self._fill(name, kernel)
        elif isinstance(kernel, list | np.ndarray):
            self._fill(name, dict(np.ndenumerate(finite_array(name, kernel, 2))))
        elif not (isinstance(kernel, str) and kernel == "delta"):
            raise (ValueError if isinstance(kernel, str) else TypeError)(
                f"{name} must be 'delta', a GaussianKernel, a square table, or a dict from pairs "
                f"of labels to values, got {kernel!r:.60}"
            )

    def _fill(self, name: str, entries: Mapping[Any, Any]) -> None:
        values: dict[tuple[int, int], float] = {}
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
        if self._sigma is not None:
            return self._point(label)
        if isinstance(label, str | int):
            return label
        is_vector = isinstance(label, list | np.ndarray)
        key: Hashable = tuple(np.ravel(label).tolist()) if is_vector else label
        with suppress(TypeError):
            hash(key)
            if all(part == part for part in (key if isinstance(key, tuple) else [key])):
                return key
        raise ValueError("use a hashable value that is not NaN")

    def _point(self, label: Any) -> tuple[float, ...]:
        point = np.ravel(np.asarray(label, object))
        numeric = all(hasattr(v, "__float__") and not isinstance(v, str | complex) for v in point)
        if not (numeric and point.size and np.isfinite(point.astype(float)).all()):
            raise ValueError("a Gaussian kernel needs a finite number or a vector of them")
        first: Any = next(iter(self.numbers), point)
        if len(first) != len(point):
            raise ValueError(f"give it {len(first)} numbers, like the first label")
        return tuple(point.astype(float).tolist())

    def native(self) -> tuple[list[list[float]], list[list[float]], float]:
        if self._sigma is None:
            return self._table, [], 1.0
        points: list[Any] = list(self.numbers)
        return [], points, self._sigma
