"""One argument of a call: a set of samples of any type."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sized
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing

from genkern._input.identity import Identity, identify
from genkern._input.tables import Table, as_table

_T = TypeVar("_T")


class Samples:
    """What is derived from the samples is derived once, however many kernels ask.

    `kept` samples outlive the call, as a reference set does. Their data must not change, and the
    key of whatever is derived from them must hold every parameter on which it depends.
    """

    def __init__(self, data: Any, name: str = "X", *, kept: bool = False) -> None:
        self.data = data
        self.name = name
        self.kept = kept
        self._derived: dict[Hashable, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_derived": {}}  # native objects, and keys that hold addresses

    def derived(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if key not in self._derived:
            made = make()
            # Samples that are derived from kept ones live as long.
            for part in (made if isinstance(made, list | tuple) else [made]) if self.kept else ():
                if isinstance(part, Samples):
                    part.kept = True
            self._derived.setdefault(key, made)
        result: _T = self._derived[key]
        return result

    def table(self) -> Table:
        return self.derived("table", lambda: as_table(self.data, self.name))

    def __len__(self) -> int:
        data, name = self.data, self.name
        if hasattr(data, "reverse_complement"):  # Biopython's Seq and SeqRecord
            raise TypeError(f"{name} is one sequence, not a list of samples; write [{name}]")
        if isinstance(data, str | bytes):
            shown = repr(data if len(data) <= 20 else data[:20])
            raise TypeError(f"{name} is one string, not a list of samples; write [{shown}]")
        if isinstance(data, Mapping | set) or not isinstance(data, Sized):
            raise TypeError(
                f"{name} must be a list, an array or a DataFrame of samples, "
                f"got {type(data).__name__}; convert it"
            )
        return int(np.shape(self.data)[0]) if sparse.issparse(data) else len(data)

    def items(self) -> list[Any]:
        """The samples one by one."""
        size = len(self)
        if sparse.issparse(self.data):
            return [self.table().values[[i]] for i in range(size)]
        rows: Iterable[Any] = np.asarray(self.data) if hasattr(self.data, "columns") else self.data
        return list(rows)

    def subset(self, indices: NDArray[np.integer[Any]]) -> "Samples":
        data = self.table().values if sparse.issparse(self.data) else self.data
        return Samples(_safe_indexing(data, indices), self.name)

    def identity(self) -> Identity:
        return self.derived("identity", lambda: identify(self.data, data=True))

    _content = identity
