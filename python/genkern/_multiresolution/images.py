"""Nested histograms of the colours or visual words of images."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.containers import to_numpy
from genkern._input.estimators import sparse_output
from genkern._input.samples import Samples
from genkern._multiresolution.hierarchy import count_cells, count_leaves, part_of, regular


class ImageHistograms(Versioned, TransformerMixin, BaseEstimator):
    """Count the colours or visual words in each cell of a quadtree or a grid.

    An image has shape (height, width) or (height, width, channels), and any size; a pixel belongs
    to the cell that holds its centre. The result is sparse, with the histograms of the cells side
    by side. Nothing is learnt, so `fit` is optional.

    Parameters
    ----------
    depth : int, default=2
        How many times a region is split.
    split : int or (rows, columns), default=2
        The parts of each split: 2 gives a quadtree, and ``depth=1`` a flat grid.
    levels : int, default=4
        Equal steps for each channel, which give ``levels**channels`` colours.
    value_range : (low, high), optional
        By default 0 to 1 for floats and flags, 0 to 65535 for uint16, and 0 to 255 for other
        integers.
    n_words : int, optional
        If given, an image is a map of visual words from 0 to ``n_words - 1``; -1 is left out.

    Attributes
    ----------
    hierarchy_ : nested lists
        The tree for `MultiresolutionKernel`.

    See Also
    --------
    MultiresolutionKernel : Compares nested histograms.
    SegmentHistograms : Nested histograms of the parts of a text.

    Examples
    --------
    >>> import genkern as gk
    >>> halves = gk.ImageHistograms(depth=1, split=(1, 2), levels=2)
    >>> halves.transform([[[0, 255], [0, 0]]]).toarray()
    array([[2., 0., 1., 1.]])
    """

    def __init__(
        self,
        depth: int = 2,
        split: int | tuple[int, int] = 2,
        *,
        levels: int = 4,
        value_range: tuple[float, float] | None = None,
        n_words: int | None = None,
    ) -> None:
        self.depth = depth
        self.split = split
        self.levels = levels
        self.value_range = value_range
        self.n_words = n_words

    def _split(self) -> tuple[int, int]:
        parts = self.split if isinstance(self.split, tuple | list) else (self.split,) * 2
        if len(parts) != 2:
            raise ValueError(f"split must be a number or (rows, columns), got {self.split!r}")
        rows, columns = (checks.integer("split", part, low=1) for part in parts)
        return rows, columns

    @property
    def hierarchy_(self) -> Any:
        rows, columns = self._split()
        return regular(rows * columns, self.depth)

    def fit(self, X: Any, y: Any = None) -> "ImageHistograms":
        """Check the parameters, and note the number of bins for `get_feature_names_out`."""
        self._histograms([])
        if X is not None and len(images := self._images(X)):
            first = images.subset(np.arange(1)).items()[0]
            self._n_bins = self._words(_as_image(first, 0), 0)[1]
        return self

    def transform(self, X: Any) -> Any:
        """A sparse matrix of shape (n_images, n_cells * n_bins)."""
        return sparse_output(self, self._histograms(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """``cell<i>_bin<j>`` for each column. The number of colours is that of `fit`."""
        if not (n_bins := self.n_words or getattr(self, "_n_bins", None)):
            raise NotFittedError("the number of colours depends on the images; call fit first")
        rows, columns = self._split()
        cells = range(count_leaves(rows * columns, self.depth))
        return np.array([f"cell{i}_bin{j}" for i in cells for j in range(n_bins)], object)

    def _images(self, X: Any) -> Samples:
        shape = (images := Samples(X)).shape
        if len(shape) == 3 and shape[2] == 3 and min(shape[:2]) > 8:
            raise ValueError(
                f"X has shape {shape}, as one colour image has; write [X], or list(X) if grey"
            )
        return images

    def _histograms(self, X: Any) -> Any:
        rows, columns = self._split()
        n_leaves = count_leaves(rows * columns, self.depth)
        checks.integer("levels", self.levels, low=1, high=2**16)
        if self.n_words is not None:
            checks.integer("n_words", self.n_words, low=1, high=2**40)
        cells, widths = [np.empty(0, np.int64)], []
        leaves: dict[tuple[int, ...], NDArray[np.int64]] = {}
        for index, image in enumerate(self._images(X).items()):
            words, n_bins = self._words(_as_image(image, index), index)
            widths.append(n_bins)
            if n_bins != widths[0]:
                raise ValueError(
                    f"images 0 and {index} have different numbers of channels; "
                    "convert all to grey or all to colour"
                )
            if words.shape not in leaves:
                leaves[words.shape] = self._leaf_of_each_pixel(*words.shape)
            cells.append((leaves[words.shape] * n_bins + words)[words >= 0])
        offsets = np.cumsum([len(part) for part in cells])
        return count_cells(np.concatenate(cells), offsets, n_leaves * max(widths, default=0))

    def _leaf_of_each_pixel(self, height: int, width: int) -> NDArray[np.int64]:
        rows, columns = self._split()
        leaf = np.zeros((height, width), np.int64)
        for level in range(1, self.depth + 1):
            down = part_of(np.arange(height), height, rows**level) % rows
            across = part_of(np.arange(width), width, columns**level) % columns
            leaf = (leaf * rows + down[:, None]) * columns + across
        return leaf

    def _words(self, image: NDArray[Any], index: int) -> tuple[NDArray[np.int64], int]:
        """The bin of each pixel, and the number of bins."""
        if self.n_words is not None:
            if image.shape[2] != 1:
                raise ValueError(f"image {index} has {image.shape[2]} channels; a word map has one")
            known = (image >= -1) & (image < self.n_words) & (image == np.round(image))
            _require(known, image, index, f"use whole numbers from -1 to {self.n_words - 1}")
            return image[..., 0].astype(np.int64), int(self.n_words)
        levels, channels = int(self.levels), image.shape[2]
        if levels**channels > 2**40:
            raise ValueError(
                f"image {index} has {channels} channels, too many for {levels} levels each; "
                "put the channels last, lower levels, or pass visual words"
            )
        low, high = self._range(image.dtype)
        values = image.astype(float)
        remedy = f"rescale it to between {low:g} and {high:g}, or set value_range"
        _require((values >= low) & (values <= high), image, index, remedy)
        span = high - low + (image.dtype.kind in "iu")  # so that each level gets as many integers
        steps = np.minimum(((values - low) * levels / span).astype(np.int64), levels - 1)
        return steps @ levels ** np.arange(channels - 1, -1, -1), levels**channels

    def _range(self, dtype: np.dtype[Any]) -> tuple[float, float]:
        if self.value_range is None:
            return 0, 1 if dtype.kind in "bf" else 65535 if dtype.str[1:] == "u2" else 255
        if np.shape(self.value_range) == (2,):
            low, high = (checks.real("value_range", end) for end in self.value_range)
            if low < high:
                return low, high
        raise ValueError(f"value_range must be (low, high), got {self.value_range!r}")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags


def _as_image(image: Any, index: int) -> NDArray[Any]:
    pixels = to_numpy(image, f"image {index}")
    if pixels.dtype.kind not in "biuf":
        raise TypeError(f"image {index} must hold real numbers, not {pixels.dtype}; convert it")
    if pixels.ndim not in (2, 3) or pixels.shape[2:] == (0,):
        raise ValueError(
            f"image {index} has shape {pixels.shape}; reshape it to (height, width) or "
            "(height, width, channels), and pass a list of images"
        )
    return np.atleast_3d(pixels)


def _require(valid: NDArray[np.bool_], image: NDArray[Any], index: int, remedy: str) -> None:
    if not valid.all():
        row, column, channel = np.argwhere(~valid)[0]
        raise ValueError(
            f"image {index} has {image[row, column, channel]} at row {row}, column {column}; "
            + remedy
        )
