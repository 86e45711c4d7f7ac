"""The least cost between two rows, whatever the range of their masses and of the costs.

The solver resolves about 1e-15 of the largest cost and of the whole mass. Where that is too
coarse, it is given the leading digits of the problem again and again, and the rest is kept in
integers of any length.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Solve = Callable[[Any, Any, Any], tuple[NDArray[np.float64], dict[str, Any]]]
_Integers = NDArray[Any]

RESOLVED = 1e-6
"""The solver's result is trusted down to this share of the largest cost that it was given."""
_MASS_BITS = 44
"""The solver adds whole masses of this many bits without rounding."""


def least_cost(
    solve: Solve, p: NDArray[Any], q: NDArray[Any], cost: NDArray[Any], mass: float
) -> float:
    """Of moving `mass` from the shares of the positive `p` to those of `q`."""
    largest = float(cost.max())
    if largest == 0 or (np.array_equal(p, q) and not cost.diagonal().any()):
        return 0
    share = float(solve(p / p.sum(), q / q.sum(), cost / largest)[1]["cost"])
    if share >= RESOLVED:
        return share * largest * mass
    whole, unit = _integers(cost)
    exact = _by_digits(solve, _integers(p)[0], _integers(q)[0], whole) * unit * Fraction(mass)
    return float(exact) if exact < 2**1023 else math.inf


def _integers(values: NDArray[Any]) -> tuple[_Integers, Fraction]:
    """The values as multiples of one unit."""
    fractions, exponents = np.frexp(values)
    least = int(exponents.min())
    whole = np.ldexp(fractions, 53).astype(np.int64).astype(object) << (exponents - least)
    common = math.gcd(*whole.flat)
    return whole // common, common * Fraction(2) ** (least - 53)


def _by_digits(solve: Solve, p: _Integers, q: _Integers, cost: _Integers) -> Fraction:
    """A change of the masses moves no flow of a best plan by more, so the rest can be settled."""
    p, q = p * q.sum(), q * p.sum()
    total, spent, largest = p.sum(), 0, cost.max()
    while p.sum() * largest > spent >> 50:
        shift = max(0, p.sum().bit_length() - _MASS_BITS)
        first, second = -(-p >> shift), -(-q >> shift)
        excess = first.sum() - second.sum()
        (second if excess > 0 else first)[0] += abs(excess)
        slack = 4 * (len(p) + len(q)) if shift else 0
        plan = np.maximum(_best_plan(solve, first, second, cost) - slack, 0).astype(object) << shift
        spent += (plan * cost).sum()
        p, q = p - plan.sum(axis=1), q - plan.sum(axis=0)
    return Fraction(spent, total)


def _best_plan(solve: Solve, p: _Integers, q: _Integers, cost: _Integers) -> NDArray[np.int64]:
    """Taking off the solver's potentials changes no plan's rank, and leaves the next digits.

    If the plan is then within `gap` of the best on each route, no best plan takes a route that
    costs `reach` gaps, so that dearer ones can be capped.
    """
    reach = 4 * (len(p) + len(q))
    unit = 4 * reach  # room for rounding the potentials
    first, second = (np.ldexp(side.astype(float), -_MASS_BITS) for side in (p, q))
    cost = cost * unit
    while True:
        largest = cost.max()
        flows, report = solve(first, second, (cost / largest).astype(float))
        plan: NDArray[np.int64] = np.rint(np.ldexp(flows, _MASS_BITS)).astype(np.int64)
        u, v = (np.array([int(Fraction(x) * largest) for x in report[k]], object) for k in "uv")
        cost = cost - u[:, None] - v
        gap = max(-cost.min(), cost[plan > 0].max())
        if gap * reach < unit:
            return plan
        if 2 * reach * gap > largest:
            raise ValueError("POT cannot resolve these costs; lower the largest of them")
        cost = np.minimum(cost, reach * gap) + gap
