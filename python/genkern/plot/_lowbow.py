"""Pictures of a document's curve."""

from typing import TYPE_CHECKING, Any

import numpy as np

from genkern._base import checks
from genkern._histogram.divergences import FisherRao
from genkern._lowbow.curves import LowbowCurves
from genkern._spectral.eigen import Matrix, centered_spectrum
from genkern._transport.costs import finite_array
from genkern.models._base import is_fitted
from genkern.plot._axes import axes, require_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _read(curves: LowbowCurves, document: Any, marks: Any) -> tuple[LowbowCurves, Matrix, Matrix]:
    """Fitted curves, locations close enough to follow the window, and the marks."""
    checks.instance("curves", curves, LowbowCurves, "a LowbowCurves")
    if not is_fitted(curves):
        curves = LowbowCurves(**curves.get_params(deep=False)).fit([document])
    if curves.curve(document, [0.5]).nnz == 0:
        raise ValueError("the document has no word of the vocabulary, so it has no curve")
    marks = finite_array("marks", np.atleast_1d(marks), 1) if np.size(marks) else np.empty(0)
    if ((marks < 0) | (marks > 1)).any():
        raise ValueError("marks must be from 0 to 1; divide positions by the number of words")
    return curves, np.linspace(0, 1, int(np.clip(8 / curves.sigma, 200, 1000))), marks


def lowbow_path(
    curves: LowbowCurves, document: Any, *, marks: Any = (), ax: "Axes | None" = None
) -> "Axes":
    """A document's curve in the plane that best keeps its Fisher-Rao distances.

    `curves` is fitted to the document, unless it is fitted already. `marks` are locations from 0 to
    1, such as the starts of chapters, and are numbered from 1.

    Parameters
    ----------
    curves : LowbowCurves
        It says how the document becomes a curve.
    document : str or list of tokens
        One document.
    marks : list of float, default=()
        Locations from 0 to 1, such as the starts of chapters.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.plot.lowbow_speed : Draws the speed along that curve.
    genkern.LowbowCurves : The curves of documents themselves.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> text = "sea ship " * 20 + "field corn " * 30
    >>> ax = gk.plot.lowbow_path(gk.LowbowCurves(sigma=0.1), text, ax=ax)
    """
    require_matplotlib(ax)
    curves, locations, marks = _read(curves, document, marks)
    points = curves.curve(document, locations)
    if curves.smoothing:
        points = _with_background(points, curves.background_)
    squared = np.asarray(FisherRao()(points) ** 2, np.float64)
    values, vectors, _ = centered_spectrum(squared / -2, np.float64)
    x, y = (vectors[:, :2] * np.sqrt(np.maximum(values[:2], 0))).T

    ax = axes(ax)
    ax.plot(x, y, color="0.7", linewidth=1, zorder=1)
    dots = ax.scatter(x, y, c=locations, s=9, linewidths=0)
    ax.figure.colorbar(dots, ax=ax, label="location in the document")
    for number, mark in enumerate(marks, start=1):
        at = float(np.interp(mark, locations, x)), float(np.interp(mark, locations, y))
        ax.plot(*at, "o", color="C3", markersize=5)
        ax.annotate(str(number), at, (4, 4), textcoords="offset points")
    ax.set(xlabel="coordinate 1", ylabel="coordinate 2")
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def _with_background(points: Any, background: float) -> Matrix:
    """Words that the document lacks never move, so one bin stands for them all."""
    used = np.unique(points.indices)
    absent = np.full(points.shape[0], background * (points.shape[1] - len(used)))
    return np.column_stack([points[:, used].toarray() + background, absent])


def lowbow_speed(
    curves: LowbowCurves, document: Any, *, marks: Any = (), ax: "Axes | None" = None
) -> "Axes":
    """The speed along a document's curve, which peaks where its words change.

    The parameters are those of `lowbow_path`; `marks` become vertical lines.

    Parameters
    ----------
    curves : LowbowCurves
        It says how the document becomes a curve.
    document : str or list of tokens
        One document.
    marks : list of float, default=()
        Locations from 0 to 1, such as the starts of chapters.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.plot.lowbow_path : Draws the curve of a document.
    genkern.LowbowCurves : The curves of documents themselves.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> text = "sea ship " * 20 + "field corn " * 30
    >>> ax = gk.plot.lowbow_speed(gk.LowbowCurves(sigma=0.1), text, marks=[0.4], ax=ax)
    """
    require_matplotlib(ax)
    curves, locations, marks = _read(curves, document, marks)
    speed = curves.speed(document, locations)

    ax = axes(ax)
    ax.plot(locations, speed)
    for mark in marks:
        ax.axvline(mark, color="C3", linewidth=0.8, linestyle=":", zorder=1)
    ax.set(xlim=(0, 1), xlabel="location in the document", ylabel="speed in the Fisher metric")
    ax.set_ylim(bottom=0)
    return ax
