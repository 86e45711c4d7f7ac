"""Probability product kernels between histograms, and between the multinomials that they define."""

from genkern._base import Call, Guarantee, Kernel, Values, checks
from genkern._base.definiteness import DIVISIBLE, POSITIVE_VALUED
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import Bounds, tunables
from genkern._base.rows import checked_rows, on_rows
from genkern._base.traits import Tunable
from genkern._histogram.base import OnCounts
from genkern._runtime.native import core


class ProbabilityProductKernel(OnCounts, Kernel):
    """``sum((p q)**rho)`` for ``rho > 0``. Positive definite (Jebara, Kondor and Howard 2004).

    Parameters
    ----------
    rho : float, default=0.5
        1/2 is `BhattacharyyaKernel`, and 1 the expected likelihood kernel.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as measures.

    See Also
    --------
    BhattacharyyaKernel : The inner product of square roots.
    DistributionProductKernel : The overlap of two fitted distributions.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.ProbabilityProductKernel(rho=1)([[1, 1]], [[3, 1]])
    array([[0.5]])
    """

    def __init__(self, rho: float = 0.5, *, unit_mass: bool = True) -> None:
        self.rho = rho
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        checks.positive("rho", self.rho)
        return POSITIVE_VALUED

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, core.power_product, self._domain(), float(self.rho))


class BhattacharyyaKernel(OnCounts, Kernel):
    """``B = sum(sqrt(p q))``. Positive definite, though its fractional powers are not.

    Parameters
    ----------
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.

    See Also
    --------
    ProbabilityProductKernel : The inner product of any power of the rows.
    divergence.SquaredHellinger : The squared distance between square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.BhattacharyyaKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.683]])
    """

    def __init__(self, *, unit_mass: bool = True) -> None:
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        return POSITIVE_VALUED

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, core.power_product, self._domain(), 0.5)

    def _induced_pairs(self, call: Call) -> Values:
        return on_rows(call, core.engines.squared_hellinger, self._domain())


class MultinomialKernel(OnCounts, LogKernel):
    """``B**n_trials``, the Bhattacharyya kernel between multinomials. Positive definite.

    `n_trials` is a positive integer, and ``B = sum(sqrt(p q))``.

    Parameters
    ----------
    n_trials : int, default=1
        The number of draws, at least 1.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, rows are compared as they are.

    See Also
    --------
    BhattacharyyaKernel : The inner product of square roots.
    MultinomialSumKernel : A sum of all the Bhattacharyya kernel's powers.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.MultinomialKernel(2)([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.467]])
    """

    def __init__(self, n_trials: int = 1, *, unit_mass: bool = True) -> None:
        self.n_trials = n_trials
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        checks.integer("n_trials", self.n_trials, low=1)
        return POSITIVE_VALUED

    def _log_pairs(self, call: Call) -> Values:
        many = bool(self.n_trials >= core.many_trials)
        return on_rows(call, core.log_affinity, self._domain(), many) * self.n_trials


class MultinomialSumKernel(OnCounts, LogKernel):
    """`MultinomialKernel` summed over every number of trials. Infinitely divisible.

    Parameters
    ----------
    lengths : {"geometric", "poisson"}, default="geometric"
        ``1 / (1 - rate B)`` or ``exp(rate (B - 1))``, with ``B = sum(sqrt(p q))``.
    rate : float, default=0.5
        Positive. For geometric lengths it is below 1, and on measures below one over every mass.
    unit_mass : bool, default=True
        Rescale each row to sum to 1.
    rate_bounds : pair of floats or "fixed", default="fixed"
        The range in which a Gaussian process may tune `rate`.

    See Also
    --------
    MultinomialKernel : A power of the Bhattacharyya kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.MultinomialSumKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[2.   , 1.519]])
    """

    def __init__(
        self,
        lengths: str = "geometric",
        rate: float = 0.5,
        *,
        unit_mass: bool = True,
        rate_bounds: Bounds = "fixed",
    ) -> None:
        self.lengths = lengths
        self.rate = rate
        self.unit_mass = unit_mass
        self.rate_bounds = rate_bounds

    def _is_geometric(self) -> bool:
        return checks.option("lengths", self.lengths, ("geometric", "poisson")) == "geometric"

    def _guarantee(self) -> Guarantee:
        self._domain()
        if (checks.positive("rate", self.rate) >= 1) & self._is_geometric():
            raise ValueError(f"rate must be below 1 for geometric lengths, got {self.rate}")
        return DIVISIBLE

    def _log_pairs(self, call: Call) -> Values:
        deficit = on_rows(call, core.engines.affinity_deficit, self._domain())
        if not self._is_geometric():
            return deficit * -self.rate
        for rows, side in zip(checked_rows(call, self._domain()), (call.x, call.y), strict=True):
            core.check_series(rows, self.rate, side.name)
        return deficit.affine(self.rate, 1 - self.rate).log() * -1

    def _log_derivative(self, name: str, call: Call) -> Values:
        logs = self._log_pairs(call)
        return logs.expm1() if self._is_geometric() else logs

    def _tunables(self) -> list[Tunable]:
        return tunables(self, "rate")
