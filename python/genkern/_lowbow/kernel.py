"""A histogram divergence or kernel along the curves of two documents."""

from abc import abstractmethod
from itertools import chain
from typing import Any, TypeVar

from genkern._base import Call, Divergence, Guarantee, Kernel, Pairwise, Traits, Values
from genkern._base.divergence import require_divergence
from genkern._base.kernel import prefers_logs, require_kernel
from genkern._base.pairwise import part_derivative, unlearnt
from genkern._base.traits import OBJECTS
from genkern._histogram.divergences import FisherRao
from genkern._histogram.exponential import GeodesicKernel
from genkern._input.derived import as_csr, trusted
from genkern._input.identity import Same
from genkern._input.samples import Samples
from genkern._input.tokens import Tokens, Vocabulary, as_analyzer, as_vocabulary, in_order
from genkern._lowbow.curves import check_curve, curves_of, midpoints
from genkern._lowbow.smoothed import SmoothedSamples
from genkern._runtime.native import core

_Self = TypeVar("_Self", bound="_AlongCurves")


class _AlongCurves(Pairwise):
    def __init__(
        self,
        base: Any = None,
        sigma: float = 0.2,
        n_points: int = 5,
        *,
        smoothing: float = 0.0,
        analyzer: Any = "word",
        vocabulary: Any = None,
    ) -> None:
        self.base = base
        self.sigma = sigma
        self.n_points = n_points
        self.smoothing = smoothing
        self.analyzer = analyzer
        self.vocabulary = vocabulary

    @abstractmethod
    def _base(self) -> Pairwise: ...

    def _guarantee(self) -> Guarantee:
        check_curve(self.sigma, self.n_points, self.smoothing)
        as_analyzer(self.analyzer)
        proved = self._base()._guarantee()
        if self._base()._traits().logits:
            raise ValueError("a curve's points are histograms, so base cannot have logits=True")
        return core.mean_guarantee(proved)

    def _parts(self) -> dict[str, Pairwise]:
        return {"base": self._base()}

    def _traits(self) -> Traits:
        return OBJECTS.around(self._base()._traits())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Those of a default base too, so that a search or a Gaussian process can set them."""
        implied = self._base().get_params() if deep and self.base is None else {}
        own: dict[str, Any] = super().get_params(deep)
        return own | {f"base__{name}": value for name, value in implied.items()}

    def set_params(self: _Self, **params: Any) -> _Self:
        """Setting a parameter of the default base spells that base out."""
        if params.get("base", self.base) is None and any(
            key.startswith("base__") for key in params
        ):
            params["base"] = self._replace(base=None)._base()
        super().set_params(**params)
        return self

    def _tokens(self, samples: Samples) -> Tokens:
        key = "tokens", Same(self.analyzer)
        return samples.derived(key, lambda: Tokens.read(samples, self.analyzer))

    def _is_open(self) -> bool:
        any_will_do = not self.smoothing and self._base()._traits().ignores_unused_bins
        return self.vocabulary is None and not any_will_do

    def _vocabulary(self, call: Call) -> Vocabulary:
        if self._is_open():
            raise unlearnt(
                "with smoothing, or a base whose values depend on words that neither document has, "
                "the vocabulary",
                "give a vocabulary",
            )
        if self.vocabulary is not None:
            return as_vocabulary(self.vocabulary)
        reference = self._tokens(call.y).words
        words: list[Any] = list(dict.fromkeys(chain(reference, self._tokens(call.x).words)))
        if call.y.kept:  # spare columns, so that its curves fit the next query too
            spare = max(1024, 1 << (len(words) - len(reference)).bit_length())
            words += [object() for _ in range(len(reference) + spare - len(words))]
        return {word: index for index, word in enumerate(words)} or {"": 0}

    def _points(self, call: Call, locations: list[float]) -> list[Call]:
        """The call at each location."""
        vocabulary, smoothing = self._vocabulary(call), float(self.smoothing)

        def points(side: Samples) -> list[Samples]:
            curves = curves_of(self._tokens(side), vocabulary, self.sigma, len(locations))
            rows = [as_csr(curves.at(at, 0, call.native())) for at in locations]
            if smoothing:
                return [SmoothedSamples(part, smoothing, side) for part in rows]
            return [trusted(part, side.name) for part in rows]

        words = len(vocabulary) if self.vocabulary is None else tuple(vocabulary)
        key = "points", Same(self.analyzer), words, self.sigma, tuple(locations), smoothing
        second = call.y.derived(key, lambda: points(call.y))
        first = second if call.x is call.y else points(call.x)
        return [call.between(x, y) for x, y in zip(first, second, strict=True)]

    def _along(self, call: Call) -> list[Call]:
        return self._points(call, midpoints(self.n_points))

    def _pairs(self, call: Call) -> Values:
        return _mean([self._base()._pairs(point) for point in self._along(call)])

    def _derivative(self, name: str, call: Call) -> Values:
        return _mean([part_derivative(self, name, point) for point in self._along(call)])

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        ready = self
        if self._is_open():
            ready = self._replace(vocabulary=in_order(self._tokens(call.x).words))
        if self.base is None:
            return ready
        return ready._replace(base=self.base._fitted(ready._points(call, [0.5])[0], y))


def _mean(parts: list[Values], *, logs: bool = False) -> Values:
    return Values(core.mean_along([part.pairs for part in parts], logs), float32=False)


class Lowbow(_AlongCurves, Divergence):
    """The mean of a histogram divergence along the curves of two documents.

    Negative definite if `base` is (Lebanon, Mao and Dillon 2007). A sample is a string or a list of
    tokens, and its curve is that of `LowbowCurves`.

    Parameters
    ----------
    base : Divergence, optional
        By default `FisherRao`.
    sigma : float, default=0.2
        The deviation of the window, as a fraction of the document.
    n_points : int, default=5
        The mean is over the middles of so many equal steps.
    smoothing : float, default=0.0
        A point ``p`` over ``m`` words becomes ``(p + smoothing) / (1 + smoothing m)``. It needs a
        vocabulary, which `GramTransformer` learns.
    analyzer : "word", "char", function or CountVectorizer, default="word"
        Turns a string into tokens.
    vocabulary : list or mapping, optional
        If given, other tokens are removed from a document.

    See Also
    --------
    genkern.LowbowKernel : A kernel along the curves of two documents.
    genkern.LowbowCurves : The curves of documents themselves.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.Lowbow()(["dog bites man"], ["dog bites man", "man bites dog"]).round(2)
    array([[0.  , 1.66]])
    """

    def _base(self) -> Divergence:
        return FisherRao() if self.base is None else require_divergence(self.base, "base")


class LowbowKernel(_AlongCurves, Kernel):
    """The mean of a histogram kernel along the curves of two documents.

    Positive definite if `base` is. `base` defaults to `GeodesicKernel`, and a bandwidth of "median"
    is learnt at the middle of the curves.

    Parameters
    ----------
    base : Kernel, optional
        A kernel on histograms; by default `GeodesicKernel`.
    sigma : float, default=0.2
        The deviation of the window, as a fraction of the document.
    n_points : int, default=5
        The mean is over the middles of so many equal steps.
    smoothing : float, default=0.0
        A point ``p`` over ``m`` words becomes ``(p + smoothing) / (1 + smoothing m)``. It needs a
        vocabulary, which `GramTransformer` learns.
    analyzer : "word", "char", function or CountVectorizer, default="word"
        Turns a string into tokens.
    vocabulary : list or mapping, optional
        If given, other tokens are removed from a document.

    See Also
    --------
    divergence.Lowbow : A divergence along the curves of two documents.
    LowbowCurves : The curves of documents themselves.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LowbowKernel(gk.BhattacharyyaKernel(), sigma=0.01, n_points=3)
    >>> k(["dog bites man"], ["man bites dog"]).round(3)
    array([[0.333]])
    """

    def _base(self) -> Kernel:
        return GeodesicKernel() if self.base is None else require_kernel(self.base, "base")

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_pairs(call)
        return _mean([self._base()._log_pairs(at) for at in self._along(call)], logs=True)
