"""The picture of a comparison."""

from typing import TYPE_CHECKING

import numpy as np

from genkern._base import checks
from genkern._selection.comparison import Comparison
from genkern.plot._axes import PLAIN, axes, require_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def comparison(table: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """Each row's mean score and spread over its folds' scores, best on top.

    Estimators given as baselines are grey squares.

    Parameters
    ----------
    table : Comparison
        The result of `compare_kernels`.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.compare_kernels : Scores kernels by nested cross-validation.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X, y = [[9, i] for i in range(6)] + [[i, 9] for i in range(6)], [0] * 6 + [1] * 6
    >>> table = gk.compare_kernels({"chi": gk.ChiSquaredKernel()}, X, y, cv=3)
    >>> ax = gk.plot.comparison(table, ax=ax)
    """
    require_matplotlib(ax)
    checks.instance("table", table, Comparison, "the result of compare_kernels")
    ax = axes(ax)
    for place, row in enumerate(table):
        color, marker = ("0.35", "s") if np.isnan(row.alignment) else ("C0", "o")
        below = np.full(len(row.scores), place + 0.2)
        ax.plot(row.scores, below, "|", color=color, alpha=0.6, markersize=5)
        ax.errorbar(row.score, place, xerr=np.nan_to_num(row.spread), fmt=marker, color=color)
    ax.set_yticks(range(len(table)), [row.name for row in table], **PLAIN)
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.set_xlabel(f"{table.scoring}: mean ± deviation, and each fold", **PLAIN)
    ax.grid(axis="x", color="0.9")
    ax.set_axisbelow(True)
    return ax
