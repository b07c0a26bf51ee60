"""Python's `sum`, one step at a time, with the rounding that this version of Python has."""

import math
import sys
from dataclasses import dataclass
from typing import Any

COMPENSATES = sys.version_info >= (3, 12)
_LARGEST: int = 2 ** (31 if sys.platform == "win32" else 63) - 1  # a long in C


@dataclass(frozen=True)
class _FloatSum:
    """A sum of floats with the rounding error that `sum` keeps track of from Python 3.12."""

    total: float
    error: float

    def __add__(self, whole: int) -> Any:
        if sys.version_info >= (3, 14):
            return add(self, float(whole))
        return _FloatSum(self.total + whole, self.error) if _is_long(whole) else total(self) + whole


@dataclass(frozen=True)
class _PlainSum:
    """A whole sum that has met an unusual term, after which `sum` keeps track of no error."""

    total: int

    def __add__(self, item: Any) -> Any:
        plain = self.total + item
        return _PlainSum(plain) if type(plain) is int else plain


def add(running: Any, item: Any) -> Any:
    """One step of `sum`."""
    if type(running) is not _FloatSum:
        plain = running + item
        if not (COMPENSATES and type(running) is int):
            return plain
        if type(plain) is int:
            usual = type(item) in (int, bool) and _is_long(item) and _is_long(plain)
            return plain if usual else _PlainSum(plain)
        return _FloatSum(plain, 0.0) if type(plain) is float else plain
    if type(item) is not float:
        return running + int.__int__(item) if issubclass(type(item), int) else total(running) + item
    large, small = sorted((running.total, item), key=abs, reverse=True)
    plain = large + small
    return _FloatSum(plain, running.error + ((large - plain) + small))


def total(running: Any) -> Any:
    """The end of `sum`."""
    if type(running) is not _FloatSum:
        return running.total if type(running) is _PlainSum else running
    return running.total + running.error if math.isfinite(running.error) else running.total


def _is_long(whole: int) -> bool:
    return -_LARGEST - 1 <= whole <= _LARGEST
