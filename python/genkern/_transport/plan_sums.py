"""Positive definite relatives of transport: sums over the tables with two given margins."""

from abc import abstractmethod
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from genkern._base import Call, Guarantee, Traits, Values, checks
from genkern._base.kernel import LogKernel
from genkern._base.pairwise import BOUNDS, Bounds
from genkern._base.rows import n_columns, on_rows
from genkern._base.traits import COUNTS
from genkern._histogram.base import OnCounts
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern._transport.costs import cost_matrix, finite_array, require_bin_order
from genkern.algebra._bandwidth import Bandwidth, WithBandwidth


def _symmetric_cost(value: Any) -> NDArray[np.float64]:
    if value is None:
        return np.empty((0, 0))
    cost = cost_matrix(value)
    if (cost != cost.T).any():
        a, b = np.argwhere(cost != cost.T)[0]
        raise ValueError(
            f"cost has {cost[a, b]} at [{a}, {b}] and {cost[b, a]} at [{b}, {a}]; make it symmetric"
        )
    return cost


class _PlanSum(LogKernel):
    _permanent: ClassVar[bool] = False
    normalize: bool
    max_steps: float

    @abstractmethod
    def _weights(self) -> tuple[NDArray[np.float64], float]: ...

    def _guarantee(self) -> Guarantee:
        checks.flag("normalize", self.normalize)
        checks.positive("max_steps", self.max_steps)
        return self._proved()

    def _proved(self) -> Guarantee:
        return core.table_guarantee(*self._weights(), True)

    def _log_pairs(self, call: Call) -> Values:
        require_bin_order(call, cost=getattr(self, "cost", None))
        options = self._permanent, bool(self.normalize), float(self.max_steps)
        return on_rows(call, core.log_table_sum, core.Domain.measure, *self._weights(), *options)

    def _traits(self) -> Traits:
        return Traits(rows=True, signed=False, logs=True)


class _CostedPlanSum(WithBandwidth, _PlanSum):
    _scales_log = False

    def __init__(
        self,
        cost: Any = None,
        t: Bandwidth = 1.0,
        *,
        normalize: bool = True,
        max_steps: float = 1e10,
        t_bounds: Bounds = BOUNDS,
    ) -> None:
        self.cost = cost
        self.t = t
        self.normalize = normalize
        self.max_steps = max_steps
        self.t_bounds = t_bounds

    def _weights(self) -> tuple[NDArray[np.float64], float]:
        return _symmetric_cost(self.cost), self._bandwidth()

    def _proved(self) -> Guarantee:
        if not self._is_open():
            return super()._proved()
        # It holds at every t just if the cost is negative definite, as for a single table.
        return core.table_guarantee(_symmetric_cost(self.cost), 1.0, False)


class GeneratingFunctionKernel(_CostedPlanSum):
    """The sum of ``exp(-t <F, cost>)`` over the integer tables ``F`` with the two rows as margins.

    It is 0 between different totals, and positive definite if ``exp(-t cost)`` is positive
    semidefinite (Cuturi 2012). The time is exponential in the number of bins.

    Parameters
    ----------
    cost : array of shape (n_bins, n_bins), optional
        Symmetric; by default ``abs(a - b)`` between bins ``a`` and ``b``.
    t : float or "median", default=1.0
    normalize : bool, default=True
    max_steps : float, default=1e10
        A matrix that would take more multiplications is refused before it starts.
    t_bounds : pair of floats or "fixed"
        The range in which `t` may be tuned.

    See Also
    --------
    PermanentKernel : A sum over all matchings of the counted points.
    NorthWestKernel : A cheap sum over a few transport plans.
    divergence.Transport : The cost of moving mass between bins.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.GeneratingFunctionKernel(normalize=False)([[1, 1]]).round(4)  # 1 + exp(-2)
    array([[1.1353]])
    """


class PermanentKernel(_CostedPlanSum):
    """The permanent of ``exp(-t cost)`` between the points that two rows count (Cuturi 2007).

    Its parameters, limits and definiteness are those of `GeneratingFunctionKernel`.

    Parameters
    ----------
    cost : array of shape (n_bins, n_bins), optional
        Symmetric; by default the distance between the bins' positions.
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``.
    max_steps : float, default=1e10
        A matrix that would take more steps is refused before it starts.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    GeneratingFunctionKernel : A sum over all transport plans, by their cost.
    TableVolumeKernel : The number of transport plans.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.PermanentKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[1.   , 0.068]])
    """

    _permanent = True


class TableVolumeKernel(_PlanSum):
    """The number of integer tables with the two rows as margins. Positive definite (Cuturi 2007).

    Its parameters and limits are those of `GeneratingFunctionKernel`.

    Parameters
    ----------
    normalize : bool, default=True
        Divide by ``sqrt(k(x, x) k(y, y))``.
    max_steps : float, default=1e10
        A matrix that would take more steps is refused before it starts.

    See Also
    --------
    GeneratingFunctionKernel : A sum over all transport plans, by their cost.
    PermanentKernel : A sum over all matchings of the counted points.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.TableVolumeKernel(normalize=False)([[3, 1, 2]], [[2, 2, 2]]).round()
    array([[15.]])
    """

    def __init__(self, *, normalize: bool = True, max_steps: float = 1e10) -> None:
        self.normalize = normalize
        self.max_steps = max_steps

    def _weights(self) -> tuple[NDArray[np.float64], float]:
        return _symmetric_cost(None), 0.0

    def _traits(self) -> Traits:
        return COUNTS._replace(logs=True)


class NorthWestKernel(OnCounts, WithBandwidth):
    """The sum of ``exp(-t <F, cost>)`` over north-west corner tables ``F`` (Cuturi 2012).

    Each ordered pair of `orders` gives one table, filled greedily with its rows in the first order
    and its columns in the second. Positive definite if `cost` is negative definite. A pair costs
    ``len(orders)**2`` passes over its nonzero bins.

    Parameters
    ----------
    cost : array of shape (n_bins, n_bins), optional
        Symmetric; by default ``abs(a - b)`` between bins ``a`` and ``b``.
    t : float or "median", default=1.0
    orders : int or array of shape (n_orders, n_bins), default=8
        Permutations of the bins. A number gives their own order and then random ones.
    random_state : int, default=0
        Only a seed will do, as every call must use the same orders.
    unit_mass : bool, default=True
        Rescale each row to sum to 1. With False, the kernel is 0 between different masses.
    normalize : bool, default=True
    t_bounds : pair of floats or "fixed"
        The range in which `t` may be tuned.

    See Also
    --------
    GeneratingFunctionKernel : A sum over all transport plans, by their cost.
    divergence.Transport : The cost of moving mass between bins.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.NorthWestKernel(orders=1)([[1, 0, 0]], [[0, 0, 1]]).round(4)  # exp(-2)
    array([[0.1353]])
    """

    _scales_log = False

    def __init__(
        self,
        cost: Any = None,
        t: Bandwidth = 1.0,
        orders: Any = 8,
        *,
        random_state: int = 0,
        unit_mass: bool = True,
        normalize: bool = True,
        t_bounds: Bounds = BOUNDS,
    ) -> None:
        self.cost = cost
        self.t = t
        self.orders = orders
        self.random_state = random_state
        self.unit_mass = unit_mass
        self.normalize = normalize
        self.t_bounds = t_bounds

    def _orders(self, bins: int) -> list[list[int]]:
        seed = checks.integer("random_state", self.random_state, low=0, high=2**32 - 1)
        if isinstance(self.orders, Integral):
            count = checks.integer("orders", self.orders, low=1, high=10**4)
            require_memory(64 * count * bins, "listing the orders", "drop the empty bins")
            random = np.random.RandomState(seed)  # its stream is the same in every NumPy
            return [
                list(range(bins)),
                *(random.permutation(bins).tolist() for _ in range(count - 1)),
            ]
        orders = finite_array("orders", self.orders, 2)
        wrong = (np.sort(orders, axis=1) != np.arange(orders.shape[1])).any(axis=1)
        if wrong.any():
            raise ValueError(f"order {wrong.argmax()} must list each column once, from 0")
        return list(orders.astype(np.int64).tolist())

    def _guarantee(self) -> Guarantee:
        self._domain()
        self._orders(0)
        checks.flag("normalize", self.normalize)
        t = 1.0 if self._is_open() else self._bandwidth()
        return core.table_guarantee(_symmetric_cost(self.cost), t, False)

    def _log_pairs(self, call: Call) -> Values:
        require_bin_order(call, cost=self.cost)
        orders = self._orders(n_columns(call))
        stored = call.x.table().values.size + call.y.table().values.size
        require_memory(32 * len(orders) * stored, "ordering the bins", "use fewer orders")
        options = _symmetric_cost(self.cost), self._bandwidth(), orders, bool(self.normalize)
        return on_rows(call, core.log_north_west, self._domain(), *options)

    def _traits(self) -> Traits:
        return Traits(rows=True, signed=False, logs=True)
