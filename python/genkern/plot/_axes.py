"""The only place that imports matplotlib."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from genkern._base import checks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Keeps a user's text from being read as a formula."""


def require_matplotlib(ax: "Axes | None") -> None:
    """Called before the work, so that no time is spent on a picture that cannot be drawn."""
    try:
        from matplotlib.axes import Axes
    except ImportError as error:
        raise ImportError(
            'genkern.plot needs matplotlib, from the extra "plot"; run pip install matplotlib'
        ) from error
    if ax is not None:
        checks.instance("ax", ax, Axes, "one matplotlib Axes")


def axes(ax: "Axes | None") -> "Axes":
    """Called after the work, so that bad input leaves no empty figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def legend(ax: "Axes", handles: Sequence[Any], labels: Sequence[Any]) -> None:
    """Beside the axes, where it hides no point and its markers pass for none."""
    options: dict[str, Any] = {"bbox_to_anchor": (1, 1), "ncols": -(-len(labels) // 20)}
    # Set afterwards, as matplotlib leaves out a label that starts with an underscore.
    box = ax.legend(handles, ["label"] * len(labels), loc="upper left", **options)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=str(label), **PLAIN)
