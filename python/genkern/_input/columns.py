"""Column names, for code that reads columns by position and so must not let them move."""

from typing import Any

Names = tuple[Any, ...] | None


def column_names(data: Any) -> Names:
    """Of a DataFrame, or of the first in a list of them."""
    if not hasattr(data, "columns") and isinstance(data, list | tuple) and data:
        data = getattr(data[0], "points", data[0])
    return tuple(data.columns) if hasattr(data, "columns") else None


def require_one_column_order(x: Any, y: Any, reader: str) -> None:
    first, second = column_names(x), column_names(y)
    if first and second and first != second:
        raise ValueError(
            f"X and Y differ in the names or order of their columns, and {reader} goes by "
            "position; pass X[Y.columns]"
        )


class RemembersColumns:
    _column_names: Names = None

    def _remember_columns(self, data: Any) -> None:
        self._column_names = column_names(data)

    def _check_columns(self, data: Any) -> None:
        names = column_names(data)
        if names and self._column_names and names != self._column_names:
            raise ValueError(
                f"the columns are {names!r:.80}, but in fit they were {self._column_names!r:.80}; "
                "select the same ones in the same order"
            )
