"""Checks on parameters. Each returns the value as a plain Python object."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

_T = TypeVar("_T")


def real(name: str, value: Any, *, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    if type(value) is not float and (not isinstance(value, Real) or isinstance(value, bool)):
        raise TypeError(f"{name} must be a number, got {value!r}")
    number = float(value)
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, got {value}")
    if not low <= number <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise ValueError(f"{name} must be {allowed}, got {value}")
    return number


def positive(name: str, value: Any, *, high: float = math.inf) -> float:
    number = real(name, value)
    if not 0 < number <= high:
        limit = "" if high == math.inf else f" and at most {high:g}"
        raise ValueError(f"{name} must be positive{limit}, got {value}")
    return number


def integer(name: str, value: Any, *, low: int, high: int = 2**53) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if not low <= int(value) <= high:
        allowed = f"at least {low}" if high == 2**53 > int(value) else f"between {low} and {high}"
        raise ValueError(f"{name} must be {allowed}, got {value}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def option(name: str, value: Any, allowed: Collection[str]) -> str:
    if not isinstance(value, str) or value.lower() not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, got {value!r}")
    return value.lower()


def instance(name: str, value: _T, kind: type, description: str) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {description}, got {value!r}")
    return value


def bounds(name: str, value: Any) -> Any:
    if isinstance(value, str) and value == "fixed":
        return value
    if np.size(value) != 2:
        raise ValueError(f"{name} must be a pair of positive numbers or 'fixed', got {value!r}")
    low, high = (positive(name, end) for end in np.ravel(value).tolist())
    return low, real(f"the upper end of {name}", high, low=low)
