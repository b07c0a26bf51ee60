"""Functions that turn many values into one."""

import collections
import functools
import math
import operator
import statistics
import sys
from typing import Any

import numpy as np

from oddsmith.compiler.library.intrinsics import (
    MISSING,
    Unordered,
    Unrolled,
    check_sums,
    check_untied,
    give_up,
    is_short_tuple,
    mismatch,
    not_yet,
    pick,
    refuse,
    running_sum,
    throw,
)
from oddsmith.compiler.library.registry import replaces

# From Python 3.12, sum() carries the rounding error of floats along; from 3.14, of integers too.
_CARRIED: Any = (float, int, bool) if sys.version_info >= (3, 14) else (float,)
_CARRIES = sys.version_info >= (3, 12)


@replaces(sum)
def total(items: Any, /, start: Any = 0) -> Any:
    result, error = running_sum(0, start) if type(start) is int else start, 0.0
    if isinstance(start, str):
        give_up()
    for item in Unordered(items) if type(start) is int else items:
        if isinstance(items, set | frozenset) and not isinstance(item, int | np.int64):
            refuse("this sum depends on the order of the set", "Use sorted() on the set")
        if _CARRIES and type(result) is float and type(start) is not bool:
            if isinstance(item, np.generic):
                result, error = result + error, 0.0
            elif isinstance(item, _CARRIED):
                a, b = float(result), float(item)
                error += (a - (a + b)) + b if abs(a) >= abs(b) else (b - (a + b)) + a
        result = running_sum(result, item)
    check_sums()
    return result + error if _CARRIES and type(result) is float and error else result


@replaces(math.prod)
def product(items: Any, /, *, start: Any = 1) -> Any:
    result = start
    for item in items:
        result = result * item
    return result


@replaces(any)
def is_any(items: Any, /) -> Any:
    for item in Unordered(items):  # noqa: SIM110  (this is any)
        if item:
            return True
    return False


@replaces(all)
def are_all(items: Any, /) -> Any:
    for item in Unordered(items):  # noqa: SIM110  (this is all)
        if not item:
            return False
    return True


def _extreme(beats: Any) -> Any:
    def find(first: Any, /, *others: Any, key: Any = None, default: Any = MISSING) -> Any:
        if others and default is not MISSING:
            give_up()
        if key is None and len(others) == 1:
            return others[0] if beats(others[0], first) else first
        items = (first, *others) if others else first
        found, best, best_rank = False, not_yet(), not_yet()
        for item in _in_turn(items, key):
            rank = item if key is None else key(item)
            if found:
                wins = bool(beats(rank, best_rank))
                best, best_rank = pick(wins, item, best), pick(wins, rank, best_rank)
            else:
                found, best, best_rank = True, item, rank
        if found:
            return best
        return throw(ValueError) if default is MISSING else default

    return find


def _in_turn(items: Any, key: Any) -> Any:
    if key is not None:
        return items
    check_untied(items)
    return Unrolled(items) if is_short_tuple(items) else Unordered(items)


replaces(min)(_extreme(operator.lt))
replaces(max)(_extreme(operator.gt))


def least_of_several(source: Any, /, *, key: Any = None) -> Any:
    items = list(source)
    return min(items, key=key) if len(items) > 1 else give_up()


def greatest_of_several(source: Any, /, *, key: Any = None) -> Any:
    items = list(source)
    return max(items, key=key) if len(items) > 1 else give_up()


@replaces(functools.reduce)
def reduced(combine: Any, items: Any, initial: Any = MISSING, /) -> Any:
    found, result = initial is not MISSING, not_yet() if initial is MISSING else initial
    for item in items:
        result = combine(result, item) if found else item
        found = True
    return result if found else give_up()


@replaces(statistics.mean)
def mean(data: Any) -> Any:
    count, whole = 0, 0
    for item in data:
        if type(item) not in (int, bool):
            mismatch("statistics.mean() of anything but whole numbers", "Use sum() / len()")
        count, whole = count + 1, whole + item
    return whole / count if whole % count else whole // count


@replaces(statistics.mode)
def mode(data: Any) -> Any:
    return collections.Counter(iter(data)).most_common(1)[0][0]


@replaces(statistics.median)
def median(data: Any) -> Any:
    ranked = sorted(data)
    half = len(ranked) // 2
    return ranked[half] if len(ranked) % 2 else (ranked[half - 1] + ranked[half]) / 2
