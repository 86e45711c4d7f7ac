"""The result of a comparison."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from numbers import Real
from typing import Any, overload

import numpy as np


@dataclass(frozen=True)
class ComparisonRow:
    """One kernel or estimator in a `Comparison`.

    Attributes
    ----------
    name : str
    score, spread : float
        The mean and the sample standard deviation of `scores`; the spread of one fold is NaN.
    seconds : float
        For all the folds, tuning included.
    alignment, min_eigenvalue : float
        Of the training matrices at the chosen bandwidths: the mean centred alignment, and the
        least eigenvalue on at most 2,000 evenly spaced samples. NaN for an estimator.
    scores : tuple of float
        On each outer test fold.
    chosen : tuple of dict
        In each outer fold, the kernel's settings by their `set_params` names, and "C" or "alpha".

    See Also
    --------
    Comparison : The table that `compare_kernels` returns.

    Examples
    --------
    >>> import genkern as gk
    >>> X, y = [[9, i] for i in range(6)] + [[i, 9] for i in range(6)], [0] * 6 + [1] * 6
    >>> table = gk.compare_kernels({"chi": gk.ChiSquaredKernel()}, X, y, cv=3)
    >>> table[0].score, sorted(table[0].parameters)
    (1.0, ['C', 't'])
    """

    name: str
    score: float
    spread: float
    seconds: float
    alignment: float
    min_eigenvalue: float
    scores: tuple[float, ...]
    chosen: tuple[dict[str, float], ...]

    @property
    def parameters(self) -> dict[str, float]:
        """The most typical entry of `chosen`: the nearest to the others, on a log scale."""
        # Separate medians could pair a bandwidth with the penalty for a kernel of another scale.
        # A setting may be 0, or absent where its default won; both count as a tenth.
        names = dict.fromkeys(name for choice in self.chosen for name in choice)
        values = [[choice.get(name) or 0.1 for name in names] for choice in self.chosen]
        kinds: dict[Any, int] = {}  # a setting may be a kernel
        logs = np.log(
            [
                [v if isinstance(v, Real) else kinds.setdefault(v, 2 ** len(kinds)) for v in row]
                for row in values
            ]
        )
        distances = [np.abs(logs - own).sum() for own in logs]
        return dict(self.chosen[int(np.argmin(distances))])


class Comparison(Sequence[ComparisonRow]):
    """The rows of `compare_kernels`, best first. Index it by position or by name.

    Parameters
    ----------
    rows : list of ComparisonRow
        One for each kernel or estimator.

    Attributes
    ----------
    scoring : str
        The name of the score, of which more is better.

    See Also
    --------
    compare_kernels : Scores kernels by nested cross-validation.
    ComparisonRow : One row of that table.
    plot.comparison : Draws a comparison of kernels.

    Examples
    --------
    >>> import genkern as gk
    >>> X, y = [[9, i] for i in range(6)] + [[i, 9] for i in range(6)], [0] * 6 + [1] * 6
    >>> table = gk.compare_kernels({"chi": gk.ChiSquaredKernel()}, X, y, cv=3)
    >>> table[0].name, table["chi"].score
    ('chi', 1.0)
    """

    def __init__(self, rows: Iterable[ComparisonRow], scoring: str) -> None:
        self._rows = tuple(sorted(rows, key=lambda row: -row.score))
        self.scoring = scoring

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, key: int | str) -> ComparisonRow: ...

    @overload
    def __getitem__(self, key: slice) -> "Comparison": ...

    def __getitem__(self, key: int | str | slice) -> "ComparisonRow | Comparison":
        if isinstance(key, str):
            rows = {row.name: row for row in self._rows}
            if key not in rows:
                raise KeyError(f"no row is named {key!r}; the names are {list(rows)}")
            return rows[key]
        if isinstance(key, slice):
            return Comparison(self._rows[key], self.scoring)
        return self._rows[key]

    def __contains__(self, key: object) -> bool:
        return any(key in (row.name, row) for row in self._rows)

    def to_frame(self) -> Any:
        """A pandas DataFrame, indexed by name."""
        import pandas as pd

        columns = [field.name for field in fields(ComparisonRow)]
        return pd.DataFrame(map(asdict, self._rows), columns=columns).set_index("name")

    def __repr__(self) -> str:
        head = ["", self.scoring, "spread", "seconds", "alignment", "min eigenvalue", "parameters"]
        lines = [head, *map(_cells, self._rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), parameters]
            ).rstrip()
            for name, *figures, parameters in lines
        )


def _cells(row: ComparisonRow) -> list[str]:
    figures = zip(astuple(row)[1:6], ("#.4g", "#.2g", ".2f", ".3f", ".2g"), strict=True)
    return [
        " ".join(row.name.split()),
        *("-" if np.isnan(value) else format(value, style) for value, style in figures),
        ", ".join(f"{name}={value:.3g}" for name, value in row.parameters.items()),
    ]
