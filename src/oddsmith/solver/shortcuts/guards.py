"""Checks, as a game runs, the conditions of shortcuts that could not be proved beforehand.

Each takes a `withdraw` function, which notes the failure and has the function solved again.
"""

import sys
from abc import ABC
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Generic, NoReturn, TypeAlias

from oddsmith.model.code.source import is_users
from oddsmith.model.precision import LARGEST_TERM
from oddsmith.solver.paths.uniform import UNIFORMS
from oddsmith.solver.shortcuts.face_down.card_classes import AnyCard, is_constant_card

Withdraw: TypeAlias = Callable[[], NoReturn]


def addable(withdraw: Withdraw, kind: type, value: Any) -> None:
    """Go on only if adding `value` to any number, or to any text, could neither fail nor act."""
    if type(value) is AnyCard:
        for each in value._o_values:
            addable(withdraw, kind, each)
    elif not (type(value) is str if kind is str else _is_number(value)):
        withdraw()


def addable_to(withdraw: Withdraw, owner: Any, word: str, way: str, value: Any) -> None:
    """The same for `owner.word += value`, or `owner.word.append(value)`."""
    held = getattr(owner, word)
    storable(withdraw, owner, word, value)
    if way == "append":
        if type(held) is not list:
            withdraw()
    elif type(held) is str and way == "+":
        addable(withdraw, str, value)
    else:
        addable(withdraw, float, held)
        addable(withdraw, float, value)


def storable(withdraw: Withdraw, owner: Any, word: str, value: Any) -> Any:
    """`value`, if `owner.word = value` would put it in the owner's dict, unread by a base class."""
    kind: Any = type(owner)
    own = all(base in (object, list, ABC, Generic) or is_users(base) for base in kind.__mro__)
    plain = own and kind.__setattr__ is object.__setattr__ and kind.__dictoffset__
    if not plain or hasattr(getattr(kind, word, None), "__set__"):
        withdraw()
    return value


def joinable(withdraw: Withdraw, value: Any) -> Any:
    """`value`, if `record += value` would not hand it the record."""
    numpy = sys.modules.get("numpy")
    kind = value.__class__
    if hasattr(kind, "__radd__") and not (numpy and kind is numpy.str_):
        withdraw()
    return value


def summable(withdraw: Withdraw, value: Any) -> Any:
    """`value`, if a total that is added to it can neither wrap round nor be rounded away."""
    for each in value._o_values if type(value) is AnyCard else [value]:
        numpy = sys.modules.get("numpy")
        plain = _is_number(each) or type(each) is Fraction or (numpy and type(each) is numpy.bool_)
        if not plain or not (type(each) in UNIFORMS or -LARGEST_TERM <= each <= LARGEST_TERM):
            withdraw()
    return value


def settled(withdraw: Withdraw, value: Any) -> Any:
    """`value`, if it will be the same whenever it is looked at."""
    if not (_is_number(value) or type(value) is AnyCard or is_constant_card(value)):
        withdraw()
    return value


def whole(withdraw: Withdraw, value: Any) -> Any:
    """`value`, if a whole number stays one when this is added to it."""
    if type(value) is AnyCard:
        for each in value._o_values:
            whole(withdraw, each)
    elif type(value) not in (int, bool):
        numpy = sys.modules.get("numpy")
        if not (numpy and type(value) in (numpy.int64, numpy.bool_)):
            withdraw()
    return value


def unchanged(withdraw: Withdraw, value: Any, first: Any) -> Any:
    """`value`, if it is what it was at first."""
    if type(value) is not type(first) or value != first:
        withdraw()
    return value


def _is_number(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    plain = type(value) in (bool, float, *UNIFORMS) or (type(value) is int and abs(value) < 1e200)
    return plain or bool(numpy and type(value) in (numpy.int64, numpy.float64))
