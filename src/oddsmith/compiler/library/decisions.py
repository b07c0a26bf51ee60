"""`rng.decide` under a strategy, which is shown what the interpreter would show it."""

from collections import deque
from enum import Enum
from typing import Any

import numpy as np

from oddsmith.compiler.library.intrinsics import (
    decision,
    each,
    give_up,
    hash_of,
    is_exploring,
    is_instance,
    is_short_tuple,
    refuse,
    strategy_of,
)
from oddsmith.compiler.library.registry import splits
from oddsmith.model.precision import LARGEST_TERM


def followed(options: Any, seeing: Any, player: Any) -> Any:
    offered = _offered(options)
    hash_of(offered)  # which does not compile unless they can be hashed
    if is_exploring():
        if not offered or not (player == 0 or player == 1):
            give_up()
        return offered[decision(2 * len(offered) + player, (int(player), offered, _shown(seeing)))]
    if player == 0:
        return _asked(strategy_of(0), offered, _shown(seeing))
    return _asked(strategy_of(1), offered, _shown(seeing)) if player == 1 else give_up()


def summable(term: Any) -> Any:
    """`term`, if a running total is not rounded away beside it."""
    if not -LARGEST_TERM <= term <= LARGEST_TERM:
        give_up("a running total meets a value that may round it away")
    return term


def first_total(total: Any) -> Any:
    """The same for a total's first value. To a boolean, one of NumPy's would add by `or`."""
    if isinstance(total, (bool, np.bool_)):
        give_up("a running total starts as a boolean")
    return summable(total)


@splits
def _offered(options: Any) -> Any:
    if type(options) is tuple:
        return options
    return tuple(sorted(options) if isinstance(options, (set, frozenset)) else options)


def _asked(strategy: Any, offered: Any, shown: Any) -> Any:
    if strategy is None or not offered:
        return give_up("it has no strategy for a decision")
    if isinstance(strategy, dict):
        place = strategy.get((offered, shown), -1)
        return offered[place] if place >= 0 else give_up("it comes to a rare position")
    choice = strategy(offered, *shown)
    for option in offered:
        if option == choice:
            return option
    return give_up()


@splits
def _shown(seeing: Any) -> Any:
    if type(seeing) is not tuple:
        return (_frozen(seeing),)
    if not is_short_tuple(seeing):
        refuse("seeing= a tuple of any length does not compile", "Write seeing=(it,)")
    return each(_frozen, seeing)


@splits
def _frozen(value: Any) -> Any:
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, float):
        return float(value) if value == value else give_up()
    if type(value) is tuple and is_short_tuple(value):
        return each(_frozen, value)
    if type(value) is tuple or isinstance(value, (list, deque)):
        return tuple([_frozen(item) for item in value])
    if isinstance(value, (set, frozenset)):
        return frozenset(value)
    if not (isinstance(value, (Enum, tuple)) or is_instance(value)):
        refuse("seeing= such a value does not compile", "Show numbers, strings, lists or tuples")
    hash_of(value)
    return value
