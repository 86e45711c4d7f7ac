"""Calls whose samples are numeric rows."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from genkern._base.caching import remembered
from genkern._base.call import Call
from genkern._base.values import Values
from genkern._input.identity import Identity, identify
from genkern._input.logits import warn_of_probabilities
from genkern._input.samples import Samples
from genkern._input.tables import Table, warn_of_column
from genkern._runtime.native import core

Engine = Callable[..., core.Pairs]


class EmptyRowWarning(UserWarning):
    """Some rows sum to zero, and are read as a point mass on one extra bin.

    See Also
    --------
    divergence.JensenShannon : Symmetric, finite and negative definite.

    Examples
    --------
    >>> import genkern as gk
    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", gk.EmptyRowWarning)
    ...     D = gk.divergence.TotalVariation()([[0, 0]], [[0, 0], [1, 2]])
    >>> D
    array([[0., 2.]])
    """


class ImplicitRows(Samples):
    """Rows in a compact form, on which some engines can run without writing them out."""

    width: int

    def shortcut(
        self, call: Call, engine: Engine, domain: core.Domain, *args: Any, **options: Any
    ) -> Values | None:
        """What `on_rows` would give, if there is a way that spares the rows."""
        raise NotImplementedError


def n_columns(call: Call) -> int:
    if isinstance(call.x, ImplicitRows):
        return call.x.width
    return int(max(side.table().values.shape[1] for side in (call.x, call.y)))


def all_float32(call: Call) -> bool:
    """Whether both arguments are float32 rows; an empty list has no say."""
    tables = [side.table() for side in (call.x, call.y)]
    sized = [table for table in tables if table.values.shape != (0, 0)]
    return all(table.float32 for table in sized or tables)


def checked_rows(
    call: Call, domain: core.Domain, smoothing: float = 0, request: core.Request | None = None
) -> tuple[core.Rows, core.Rows]:
    """Both arguments, with the same columns."""
    native = request or call.native()

    def read(table: Table, kept: bool = False) -> core.Rows:
        reader = core.keep_rows if kept else core.read_rows
        rows = reader(table.native(), domain, smoothing, table.name, native)
        if table.values.shape[1] == 1 and domain in (core.Domain.histogram, core.Domain.logits):
            warn_of_column(table)
        if domain == core.Domain.logits:
            warn_of_probabilities(table)
        return rows

    def read_side(samples: Samples, table: Table) -> core.Rows:
        # Reading the table as it came comes first, so that an error names the user's column.
        rows = samples.derived((domain, smoothing), lambda: read(samples.table(), samples.kept))
        if empty := rows.empty_rows:
            call.empty_rows[samples.name] = empty
        return rows if table is samples.table() else read(table)

    if call.x is call.y:
        rows = read_side(call.x, call.x.table())
        return rows, rows
    x = call.x.table().aligned_with(call.y.table())
    return read_side(call.x, x), read_side(call.y, call.y.table().aligned_with(x))


def rows_identity(call: Call) -> list[Identity]:
    """Of both arguments as numeric rows, whatever held them."""

    def of(side: Samples) -> Identity:
        table = side.table()
        return side.derived("rows", lambda: identify((table.values, table.columns), data=True))

    return [of(call.x), of(call.y)]


def on_rows(
    call: Call,
    engine: Engine,
    domain: core.Domain,
    *args: Any,
    smoothing: float = 0,
    symmetric: bool = True,
) -> Values:
    """The base quantity that ``engine(x, y, request, *args)`` gives."""
    if isinstance(call.x, ImplicitRows) and isinstance(call.y, ImplicitRows):
        found = call.x.shortcut(
            call, engine, domain, *args, smoothing=smoothing, symmetric=symmetric
        )
        if found is not None:
            return found

    def make() -> Values:
        request = call.native()
        rows = checked_rows(call, domain, smoothing, request)
        if call.x.table().values.shape == (0, 0) == call.y.table().values.shape:
            # Two empty lists have no width that a parameter could be held to.
            return Values(core.stored(np.empty((0, int(call.matched)))), all_float32(call))
        return Values(engine(*rows, request, *args), all_float32(call))

    def key() -> object:
        return engine.__name__, domain.name, args, smoothing, rows_identity(call)

    return remembered(call, make, key, symmetric=symmetric)


def warn_of_empty_rows(call: Call, stacklevel: int) -> None:
    if call.empty_rows:
        found = " and ".join(
            f"{name} has {len(rows)} empty row{'s' * (len(rows) > 1)} (first: row {rows[0]})"
            for name, rows in call.empty_rows.items()
        )
        message = f"{found}; empty rows count as equal to each other and disjoint from the rest"
        warnings.warn(message, EmptyRowWarning, stacklevel=stacklevel + 1)
