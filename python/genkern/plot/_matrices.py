"""Pictures of one matrix."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from genkern._base import Divergence, Kernel
from genkern._input.matrices import symmetric_matrix
from genkern._input.tables import FloatArray
from genkern._input.targets import categories, read_target
from genkern._selection.matrices import matrix_and_target
from genkern._selection.precomputed import warn_of_distances
from genkern._spectral import eigen
from genkern.plot._axes import PLAIN, axes, legend, require_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "os^Dv"
_STYLES = 10 * len(_MARKERS)
_NAMED_CLASSES = 30


def _classes(values: Any, size: int) -> tuple[NDArray[Any], list[str] | None]:
    """Each sample's position among the classes, and their names; or quantities, and None."""
    y, regression = read_target(values, size)
    if regression:
        return y, None
    if (order := categories(values)) is not None:
        used, codes = np.unique(order.get_indexer(y), return_inverse=True)
        return codes, [str(order[index]) for index in used]
    classes, codes = np.unique(y, return_inverse=True)
    return codes, [str(name) for name in classes]


def _is_divergence(function: Any, matrix: FloatArray) -> bool:
    if isinstance(function, Kernel | Divergence):
        return isinstance(function, Divergence)
    return not matrix.diagonal().any() and bool((matrix >= 0).all() and matrix.any())


def gram(kernel: Any, X: Any = None, y: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """The matrix as an image, ordered by class or by a numeric target.

    Call it as ``gram(kernel, X, y)`` or ``gram(K, y)``; `y` is optional. The colours span the
    values off the diagonal, and infinite values are left blank.

    Parameters
    ----------
    kernel : Kernel, Divergence or matrix
        What it left open is learnt from `X` and `y`.
    X : samples, optional
        What the function takes. Leave it out after a matrix.
    y : array of shape (n_samples,), optional
        The class or the quantity of each sample.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.plot.spectrum : Draws the eigenvalues.
    genkern.plot.embedding : Draws the samples in two dimensions.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X = [[8, 2, 0], [4, 4, 2], [0, 6, 4]]
    >>> ax = gk.plot.gram(gk.ChiSquaredKernel(), X, ["a", "a", "b"], ax=ax)
    """
    require_matplotlib(ax)
    matrix, y = matrix_and_target(kernel, X, y)
    size = len(matrix)
    if matrix.shape != (size, size) or size == 0 or np.isnan(matrix).any():
        raise ValueError(
            f"the matrix must be square, nonempty and free of NaN; its shape is {matrix.shape}"
        )
    y, names = (None, None) if y is None else _classes(y, size)
    if y is not None:
        order = np.argsort(y, kind="stable")
        matrix, y = matrix[np.ix_(order, order)], y[order]
    shown = matrix[np.isfinite(matrix) & ~np.eye(size, dtype=bool)]
    low, high = (shown.min(), shown.max()) if shown.size and np.ptp(shown) else (None, None)

    ax = axes(ax)
    image = ax.imshow(matrix, vmin=low, vmax=high)
    label = "divergence" if _is_divergence(kernel, matrix) else "kernel value"
    ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label=label)
    if names is None or len(names) > _NAMED_CLASSES:
        ordering = ", by increasing target" if names is None else ", by class"
        label = "sample" if y is None else "sample" + ordering
        ax.set(xlabel=label, ylabel=label)
        ax.locator_params(integer=True)
        return ax
    _, starts, sizes = np.unique(y, return_index=True, return_counts=True)
    middles = starts + (sizes - 1) / 2
    # About 36 characters fit across a small panel.
    upright = np.diff(middles).min(initial=size) / size < max(map(len, names)) / 36
    ax.set_xticks(middles, names, rotation=90 if upright else 0, **PLAIN)
    ax.set_yticks(middles, names, **PLAIN)
    for edge in starts[1:] - 0.5:
        ax.axhline(edge, color="white", linewidth=0.8)
        ax.axvline(edge, color="white", linewidth=0.8)
    return ax


def spectrum(kernel: Any, X: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """The eigenvalues in descending order, with those that are negative beyond rounding marked.

    Call it as ``spectrum(kernel, X)`` or ``spectrum(K)``. For a divergence ``D`` they are those of
    the centred ``-D / 2``. The scale is logarithmic on both sides of 0.

    Parameters
    ----------
    kernel : Kernel, Divergence or symmetric matrix
        What it left open is learnt from `X`.
    X : samples, optional
        What the function takes. Leave it out after a matrix.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.check_definiteness : Tests a claim of definiteness on samples.
    genkern.SpectralTransform : Repairs a matrix that is not positive definite.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X = [[8, 2, 0], [4, 4, 2], [0, 6, 4]]
    >>> ax = gk.plot.spectrum(gk.ChiSquaredKernel(), X, ax=ax)
    """
    require_matplotlib(ax)
    values, extra = matrix_and_target(kernel, X, None)
    if extra is not None:
        raise TypeError("give a kernel with samples X, or a matrix alone")
    matrix = symmetric_matrix(values, "the matrix", copies=eigen.EIGH_COPIES)
    if _is_divergence(kernel, matrix):
        eigenvalues, _, tolerance = eigen.centered_spectrum(matrix / -2, values.dtype)
    else:
        eigenvalues, _, tolerance = eigen.spectrum(matrix, values.dtype)
    ranks, sizes = np.arange(1, len(matrix) + 1), np.abs(eigenvalues)
    negative = eigenvalues < -tolerance

    ax = axes(ax)
    ax.axhline(0, color="0.7", linewidth=0.8)
    ax.plot(ranks[~negative], eigenvalues[~negative], ".", color="C0", label="none negative")
    if negative.any():
        share = sizes[negative].sum() / sizes.sum()
        label = f"{negative.sum()} negative,\n{100 * share:.2g}% by magnitude"
        ax.plot(ranks[negative], eigenvalues[negative], "v", color="C3", ms=4, label=label)
    ax.legend(handles=ax.lines[-1:], loc="lower left" if negative.any() else "upper right")
    if (significant := sizes[sizes > tolerance]).size:
        floor = min(np.quantile(significant, 0.1), sizes[negative].max(initial=0) or np.inf)
        ax.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(floor)))
        ax.autoscale_view()
    ax.set(xlabel="rank", ylabel="eigenvalue")
    ax.locator_params(axis="x", integer=True)
    return ax


def embedding(kernel: Any, X: Any = None, y: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """The samples on their first two kernel principal components, coloured by `y`.

    Call it as ``embedding(kernel, X, y)`` or ``embedding(K, y)``; `y` is optional. A divergence, or
    a nonnegative matrix with a zero diagonal, is read as squared distances, which gives principal
    coordinates. Each axis names its share of the positive eigenvalues.

    Nothing is squared for you. To get the usual principal coordinates of a distance, such as
    UniFrac or Bray-Curtis, pass ``distance ** 2``; they are then those of scikit-bio's `pcoa`, up
    to the sign of each axis.

    Parameters
    ----------
    kernel : Kernel, Divergence or symmetric matrix
        What it left open is learnt from `X` and `y`.
    X : samples, optional
        What the function takes. Leave it out after a matrix.
    y : array of shape (n_samples,), optional
        The class or the quantity of each sample.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    ax : Axes
        The one that was drawn on.

    See Also
    --------
    genkern.HilbertEmbedding : Exact coordinates, from the whole matrix.
    genkern.association_test : Tests an outcome, with covariates and strata.

    Examples
    --------
    >>> import genkern as gk
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X = [[8, 2, 0], [4, 4, 2], [0, 6, 4]]
    >>> ax = gk.plot.embedding(gk.divergence.BrayCurtis() ** 2, X, ["a", "a", "b"], ax=ax)
    """
    require_matplotlib(ax)
    warn_of_distances(kernel, "kernel")
    values, y = matrix_and_target(kernel, X, y)
    matrix = symmetric_matrix(values, "the matrix", copies=eigen.EIGH_COPIES)
    if len(matrix) < 2:
        raise ValueError("an embedding needs two samples or more, got 1 sample")
    y, names = (None, None) if y is None else _classes(y, len(matrix))
    inner = matrix / -2 if _is_divergence(kernel, matrix) else matrix
    eigenvalues, vectors, tolerance = eigen.centered_spectrum(inner, values.dtype)
    variances = np.where(eigenvalues > tolerance, eigenvalues, 0)
    points = vectors[:, :2] * np.sqrt(variances[:2])
    shares = variances / (variances.sum() or 1)

    ax = axes(ax)
    style: dict[str, Any] = {"s": 18, "alpha": 0.8, "linewidths": 0}
    if y is None:
        ax.scatter(*points.T, **style)
    elif names is None:
        dots = ax.scatter(points[:, 0], points[:, 1], c=y, **style)
        ax.figure.colorbar(dots, ax=ax, label="target")
    else:
        handles = [
            ax.scatter(*points[y % _STYLES == i].T, color=f"C{i % 10}", marker=_marker(i), **style)
            for i in range(min(len(names), _STYLES))
        ]
        if len(names) <= _STYLES:  # beyond, a legend could not tell them apart
            legend(ax, handles, names)
    axis = "principal coordinate" if _is_divergence(kernel, matrix) else "component"
    ax.set(xlabel=f"{axis} 1 ({shares[0]:.1%})", ylabel=f"{axis} 2 ({shares[1]:.1%})")
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def _marker(index: int) -> str:
    """Neighbouring classes differ in shape, and so do those whose colours repeat."""
    return _MARKERS[(index + index // 10) % len(_MARKERS)]
