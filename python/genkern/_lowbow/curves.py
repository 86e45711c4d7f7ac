"""The curve of a document, and its geometry."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genkern._base import checks
from genkern._input.derived import as_csr
from genkern._input.ragged import execution
from genkern._input.tokens import OnTokens, Tokens, Vocabulary
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._transport.costs import finite_array


def check_curve(sigma: Any, n_points: Any, smoothing: Any) -> None:
    checks.real("sigma", sigma, low=1e-12, high=1e12)
    checks.integer("n_points", n_points, low=1, high=10**6)
    checks.real("smoothing", smoothing, low=0, high=1e12)


def midpoints(count: int) -> list[float]:
    return [(step + 0.5) / count for step in range(count)]


def curves_of(tokens: Tokens, vocabulary: Vocabulary, sigma: float, n_points: int) -> core.Curves:
    """The curves of the documents without their unknown words."""
    words = tokens.numbered(vocabulary)
    kept = words >= 0
    distinct = np.minimum(np.diff(tokens.offsets), len(tokens.words)).sum()
    require_memory(16 * int(distinct) * n_points, "storing the curves", "use fewer points")
    offsets = tokens.offsets_among(kept)
    return core.Curves(words[kept], offsets, len(vocabulary), float(sigma), execution())


class LowbowCurves(OnTokens):
    """Turn each document into a curve of locally weighted bags of words (Lebanon 2006).

    The point at a location from 0 to 1 is the histogram of the words under a Gaussian window there.
    `transform` puts `n_points` of them side by side. The other methods take one document, and
    `locations` that default to those of `transform`.

    Parameters
    ----------
    sigma : float, default=0.2
        The deviation of the window, as a fraction of the document.
    n_points : int, default=5
        The points are at the middles of so many equal steps.
    smoothing : float, default=0.0
        A point ``p`` over ``m`` words becomes ``(p + smoothing) / (1 + smoothing m)``. Points stay
        sparse, because `background_` is left out of them.
    analyzer : "word", "char", function or CountVectorizer, default="word"
        Turns a string into tokens. A list of tokens is taken as it is.
    vocabulary : list or mapping, optional
        By default the sorted training tokens. Other tokens are removed from a document.

    Attributes
    ----------
    vocabulary_ : dict
    background_ : float
        What smoothing adds to every entry of a point.

    See Also
    --------
    divergence.Lowbow : A divergence along the curves of two documents.
    plot.lowbow_path : Draws the curve of a document.

    Examples
    --------
    >>> import genkern as gk
    >>> text = "cat " * 30 + "dog " * 70
    >>> lowbow = gk.LowbowCurves(sigma=0.1).fit([text])
    >>> lowbow.curve(text, [0.1, 0.9]).toarray().round(2)
    array([[0.97, 0.03],
           [0.  , 1.  ]])
    >>> lowbow.boundaries(text)
    array([30])
    """

    def __init__(
        self,
        sigma: float = 0.2,
        n_points: int = 5,
        *,
        smoothing: float = 0.0,
        analyzer: Any = "word",
        vocabulary: Any = None,
    ) -> None:
        self.sigma = sigma
        self.n_points = n_points
        self.smoothing = smoothing
        self.analyzer = analyzer
        self.vocabulary = vocabulary

    def _check(self) -> None:
        check_curve(self.sigma, self.n_points, self.smoothing)

    @property
    def background_(self) -> float:
        return self.smoothing / (1 + self.smoothing * len(self._vocabulary()))

    def _locations(self, locations: Any) -> list[float]:
        if locations is None:
            return midpoints(self.n_points)
        return list(finite_array("locations", np.atleast_1d(locations), 1).tolist())

    def _points(self, tokens: Tokens, locations: Any, order: int) -> list[Any]:
        vocabulary, locations = self._vocabulary(), self._locations(locations)
        curves = curves_of(tokens, vocabulary, self.sigma, len(locations))
        call = execution()
        points = [as_csr(curves.at(location, order, call)) for location in locations]
        for point in points:
            point.data /= 1 + self.smoothing * len(vocabulary)
            point.eliminate_zeros()
        return points

    def _transform(self, tokens: Tokens) -> Any:
        return sparse.hstack(self._points(tokens, None, 0), format="csr")

    def _places(self) -> list[str]:
        return [f"point{index}" for index in range(self.n_points)]

    def curve(self, document: Any, locations: Any = None) -> Any:
        """The points, as a sparse matrix of shape (n_locations, n_words)."""
        return sparse.vstack(self._points(self._read([document]), locations, 0), format="csr")

    def tangent(self, document: Any, locations: Any = None) -> Any:
        """The derivatives of the points with respect to the location."""
        return sparse.vstack(self._points(self._read([document]), locations, 1), format="csr")

    def _motion(self, tokens: Tokens, locations: Any) -> NDArray[np.float64]:
        curves = curves_of(tokens, self._vocabulary(), self.sigma, 1)
        return np.array(curves.motion(self._locations(locations), self.smoothing, execution()))

    def speed(self, document: Any, locations: Any = None) -> NDArray[np.float64]:
        """The length of each tangent in the Fisher metric."""
        return self._motion(self._read([document]), locations)[:, 0]

    def curvature(self, document: Any, locations: Any = None) -> NDArray[np.float64]:
        """The geodesic curvature in the Fisher metric, or 0 where the curve stands still."""
        return self._motion(self._read([document]), locations)[:, 1]

    def boundaries(self, document: Any, n_boundaries: int | None = None) -> NDArray[np.int64]:
        """The positions of the tokens at which the speed peaks, in order.

        With `n_boundaries`, at most so many of the most prominent peaks.
        """
        from scipy.signal import find_peaks  # slow to import

        if n_boundaries is not None:
            checks.integer("n_boundaries", n_boundaries, low=0)
        tokens = self._read([document])
        known = np.flatnonzero(tokens.numbered(self._vocabulary()) >= 0)
        if len(known) < 2:
            return known[:0]
        # Every gap between words, or 20 of them to each deviation of the window.
        gaps = np.arange(0, len(known) + 1, max(1, int(min(self.sigma, 1) * len(known) / 20)))
        speed = self._motion(tokens, gaps / len(known))[:, 0]
        peaks, found = find_peaks(speed, prominence=1e-9 / self.sigma)  # above the rounding
        best = np.argsort(-found["prominences"], kind="stable")[:n_boundaries]
        return np.asarray(known[gaps[np.sort(peaks[best])]])
