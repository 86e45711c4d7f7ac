"""What a kernel or a divergence declares of itself, so that generic code need not guess."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from genkern._base.pairwise import Pairwise


class Traits(NamedTuple):
    """The defaults claim nothing. ``a & b`` holds for an expression of both on the same samples."""

    rows: bool = False
    """The samples must be the rows of a numeric matrix."""
    refuses_rows: bool = False
    """The samples must be something else, such as graphs."""
    signed: bool = True
    """A row may have negative entries."""
    any_mass: bool = True
    """Rows that are not rescaled may have different sums."""
    ignores_unused_bins: bool = False
    """No value depends on the order of the bins, or on one that is empty in both samples."""
    stationary: bool = False
    """Moving both samples alike changes no value."""
    metric: bool = False
    """It is symmetric, 0 on equal samples, and keeps the triangle inequality."""
    logs: bool = False
    """Unless a value can be negative, `_log_pairs` avoids an underflow or overflow of `_pairs`."""
    whole_matrix: bool = False
    """`_pairs` computes every entry at once, in Python, so a large job must ask tile by tile."""
    logits: bool = False
    """The rows are logits: they may hold minus infinity, and half precision means float32."""

    def __and__(self, other: "Traits") -> "Traits":
        return Traits(
            self.rows and other.rows,
            self.refuses_rows or other.refuses_rows,
            self.signed and other.signed,
            self.any_mass and other.any_mass,
            self.ignores_unused_bins and other.ignores_unused_bins,
            self.stationary and other.stationary,
            self.metric and other.metric,
            self.logs or other.logs,
            self.whole_matrix or other.whole_matrix,
            self.logits and other.logits,
        )

    def mapped(self, *, logs: bool = False, metric: bool = False) -> "Traits":
        """Of a scalar function of the values, which must say what it keeps."""
        return self._replace(logs=logs, metric=metric)

    def around(self, inner: "Traits") -> "Traits":
        """Of a function that derives other samples from its own, and gives them to `inner`."""
        return self._replace(logs=self.logs or inner.logs, whole_matrix=inner.whole_matrix)


VECTORS = Traits(rows=True, ignores_unused_bins=True)
COUNTS = VECTORS._replace(signed=False)
LOGITS = Traits(rows=True, logits=True)
OBJECTS = Traits(refuses_rows=True)


class Tunable(NamedTuple):
    """A positive parameter that a search or a Gaussian process may move, on a log scale."""

    owner: "Pairwise"
    own_name: str
    bounds: tuple[float, float] | str
    rate_exponent: int = 0
    """Not 0 for a bandwidth, which takes "median": the rate of decay is `rate_scale` times this
    power of it, and at the median one over the median of `median_of`. Without `median_of`, the
    kernel merely gets sharper as it grows."""
    rate_scale: float = 1
    median_of: "Pairwise | None" = None
    has_gradient: bool = True
    prefix: str = ""
    grid: tuple[Any, ...] = ()
    """For what is no bandwidth: the values that a search tries, if it is left at its default."""

    @property
    def name(self) -> str:
        """As `set_params` takes it."""
        return self.prefix + self.own_name

    def at_median(self, median: float) -> float:
        return float((1 / median / self.rate_scale) ** (1 / self.rate_exponent))
