"""Argument checks. Each returns the value in its working type, or raises a ValueError naming it."""

import math
from collections.abc import Callable, Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def number(name: str, value: Any, valid: Callable[[float], bool], accepted: str) -> float:
    """One finite real number that satisfies `valid`."""
    x = value[()] if isinstance(value, np.ndarray) else value
    if isinstance(x, bool) or not (isinstance(x, Real) and math.isfinite(x) and valid(float(x))):
        raise ValueError(f"{name} must be {accepted}, not {value!r}")
    return float(x)


def positive(name: str, value: Any) -> float:
    return number(name, value, lambda x: x > 0, "a positive, finite number")


def integer(name: str, value: Any, least: int) -> int:
    """A whole number, which may be written as a float such as ``1e4``."""
    number(name, value, lambda x: x >= least and x.is_integer(), f"a whole number >= {least}")
    return int(value)


def choice(name: str, value: Any, options: Collection[Any]) -> None:
    if value not in tuple(options):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")


def finite(name: str, values: ArrayLike) -> Array:
    """An array of finite real numbers, in C order."""
    try:
        array = np.asarray(values).astype(np.float64, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a real number or an array of real numbers") from None
    require(name, array, np.isfinite(array), "finite")
    return array


def require(name: str, values: Array, valid: ArrayLike, accepted: str) -> None:
    if not np.all(valid):
        raise ValueError(f"{name} must be {accepted}, not {values[~np.asarray(valid)].flat[0]}")


def cosine(name: str, values: ArrayLike) -> Array:
    R = finite(name, values)
    require(name, R, np.abs(R) <= 1, "between -1 and 1")
    return R


def times(values: ArrayLike) -> Array:
    t = np.array(finite("t", values), ndmin=1)
    if t.ndim != 1 or t.size == 0:
        raise ValueError(f"t must be a list of one or more times, not an array of shape {t.shape}")
    require("t", t, t >= 0, "zero or positive")
    if np.any(np.diff(t) < 0):
        raise ValueError("t must be sorted in increasing order")
    return t


def store(instance: object, **fields: object) -> None:
    """Put checked values back into a frozen dataclass."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
