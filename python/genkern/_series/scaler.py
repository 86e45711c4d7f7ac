"""Standardises series of unequal length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.columns import RemembersColumns, check_row_order
from genkern._input.containers import Names
from genkern._input.ragged import read_series, warn_of_layout
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.native import core
from genkern.models._base import Matrix


class SeriesScaler(
    Versioned, RemembersColumns, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None
):  # type: ignore[call-arg]
    """Give each channel of a set of series the mean 0 and the variance 1.

    This is `StandardScaler` for series of any length. NaN is left out of the statistics and stays
    NaN, and a constant channel becomes 0.

    Parameters
    ----------
    per_series : bool, default=False
        By default the mean and the deviation of a channel are those of all the training frames.
        With True each series is standardised by itself, so that only its shape is left.

    Attributes
    ----------
    mean_ : ndarray of shape (n_channels,)
        The mean of the training frames.
    scale_ : ndarray of shape (n_channels,)
        Their standard deviation, or 1 for a constant channel.

    See Also
    --------
    GlobalAlignmentKernel : Needs channels of similar scales.

    Examples
    --------
    >>> import genkern as gk
    >>> short, long = gk.SeriesScaler(per_series=True).fit_transform([[1, 3], [0, 0, 8, 8]])
    >>> short.ravel(), long.ravel()
    (array([-1.,  1.]), array([-1., -1.,  1.,  1.]))
    """

    def __init__(self, per_series: bool = False) -> None:
        self.per_series = per_series

    def fit(self, X: Any, y: Any = None) -> "SeriesScaler":
        """Learn the mean and the deviation of each channel.

        Parameters
        ----------
        X : list of series, or array
            Each series has a row for each step, or is flat.
        y : None
            Ignored.

        Returns
        -------
        self : SeriesScaler
        """
        checks.flag("per_series", self.per_series)
        check_row_order(y, "y", X)
        samples = Samples(X)
        warn_of_layout(samples, series := read_series(samples, missing=core.Missing.skip))
        frames = series.values
        if (unseen := np.isnan(frames).all(axis=0)).any():
            raise ValueError(f"channel {unseen.argmax()} of X has no values; drop it, or give some")
        self._column_names = _channel_names(samples)
        self.mean_, self.scale_ = _moments(frames)
        return self

    def transform(self, X: Any) -> list[FloatArray]:
        """Standardise each series.

        Parameters
        ----------
        X : list of series, or array
            With the channels of `fit`.

        Returns
        -------
        series : list of ndarray of shape (n_steps, n_channels)
        """
        check_is_fitted(self)
        samples, scaled = Samples(X), []
        self._check_columns(_channel_names(samples))
        series = read_series(samples, len(self.mean_), core.Missing.skip)
        warn_of_layout(samples, series)
        for frames in series.split(series.values):
            mean, scale = _moments(frames) if self.per_series else (self.mean_, self.scale_)
            scaled.append(((frames - mean) / scale).astype("f4" if series.float32 else "f8"))
        return scaled

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """One name, since each sample stays one series.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str
        """
        check_is_fitted(self)
        return np.array(["series"], object)

    def set_output(self, *, transform: Any = None) -> "SeriesScaler":
        """Accepted so that a pipeline can be configured; the result stays a list of arrays.

        Parameters
        ----------
        transform : str, optional
            Ignored.

        Returns
        -------
        self : SeriesScaler
        """
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        tags.input_tags.two_d_array = False
        return tags


def _channel_names(samples: Samples) -> Names:
    """The columns of one table are steps, not channels."""
    return None if samples.is_table else samples.columns


def _moments(frames: Matrix) -> tuple[Matrix, Matrix]:
    """Measured from a value of each channel, so that a constant one has exactly no deviation."""
    seen = ~np.isnan(frames)
    count = np.maximum(seen.sum(axis=0), 1)
    origin = np.where(seen.any(axis=0), np.fmax.reduce(frames, axis=0, initial=-np.inf), 0)
    offsets = np.where(seen, frames - origin, 0)
    mean = offsets.sum(axis=0) / count
    reach = np.maximum(-offsets.min(axis=0, initial=0), np.finfo(float).tiny)
    deviation = reach * np.sqrt((((offsets - mean) * seen / reach) ** 2).sum(axis=0) / count)
    return origin + mean, np.where(deviation > 0, deviation, 1)
