"""A kernel on histograms of three bins."""

from typing import TYPE_CHECKING, Any

import numpy as np

from genkern._base import Divergence, Kernel, Pairwise, checks
from genkern._spectral.eigen import Matrix
from genkern.geometry._simplex import _histograms, geodesic
from genkern.plot._axes import PLAIN, axes, require_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
_STEPS = 90


def simplex(
    kernel: Kernel | Divergence,
    center: Any = (1, 1, 1),
    *,
    geodesics_to: Any = None,
    labels: Any = ("bin 1", "bin 2", "bin 3"),
    ax: "Axes | None" = None,
) -> "Axes":
    """The contours of ``kernel(p, center)`` over the histograms ``p`` of three bins.

    Parameters
    ----------
    kernel : Kernel or Divergence
    center : three counts
    geodesics_to : rows of three counts, optional
        Fisher-Rao geodesics are drawn from `center` to these; by default to the corners and the
        middles of the edges. Give ``[]`` for none.
    labels : three names
        Of the left, right and top corners.
    ax : Axes, optional

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.geometry.geodesic : The shortest path between two histograms.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> ax = gk.plot.simplex(gk.GeodesicKernel(), [6, 3, 1], ax=ax)
    """
    require_matplotlib(ax)
    checks.instance("kernel", kernel, Pairwise, "a genkern kernel or divergence")
    start = _three_bins(center, "center")
    if len(start) != 1:
        raise ValueError(f"center must be one histogram, got {len(start)}")
    ends = np.vstack([np.eye(3), 1 - np.eye(3)]) if geodesics_to is None else geodesics_to
    ends = _three_bins(ends, "geodesics_to", center) if np.size(ends) else []
    if isinstance(labels, str) or len(labels) != 3:
        raise ValueError(f"labels must name the three bins, got {labels!r}")
    steps = range(_STEPS + 1)
    grid = np.array([(i, j, _STEPS - i - j) for i in steps for j in steps[: _STEPS + 1 - i]])
    grid = grid / _STEPS
    values = kernel(grid, start)[:, 0]
    finite = np.isfinite(values)  # Kullback-Leibler is infinite on the edges
    if finite.sum() <= _STEPS + 1:
        raise ValueError("it is infinite inside the simplex; move center off the edge, or smooth")

    ax = axes(ax)
    x, y = (grid[finite] @ _CORNERS).T
    filled = ax.tricontourf(x, y, values[finite], levels=12)
    label = "kernel value" if isinstance(kernel, Kernel) else "divergence"
    ax.figure.colorbar(filled, cax=ax.inset_axes((1.03, 0.1, 0.04, 0.8)), label=label)
    ax.fill(*_CORNERS.T, fill=False, edgecolor="black", linewidth=0.8)
    for end in ends:
        path = geodesic(start[0], end, np.linspace(0, 1, 60))
        ax.plot(*(path @ _CORNERS).T, color="white", linewidth=1)
    ax.plot(*(start @ _CORNERS).T, "o", color="C3", markeredgecolor="white")
    places = [("left", "top", -5), ("right", "top", -5), ("center", "bottom", 4)]
    for name, corner, (ha, va, rise) in zip(labels, _CORNERS, places, strict=True):
        ax.annotate(
            str(name), tuple(corner), (0, rise), textcoords="offset points", ha=ha, va=va, **PLAIN
        )
    ax.set(aspect="equal", xlim=(-0.02, 1.02), ylim=(-0.08, 0.95))
    ax.set_axis_off()
    return ax


def _three_bins(counts: Any, name: str, like: Any = None) -> Matrix:
    rows = np.atleast_2d(_histograms(counts, name, like))
    if rows.shape[1:] != (3,):
        raise ValueError(f"{name} must have three bins, but has shape {np.shape(counts)}")
    return rows
