"""The methods that `dataclass`, `total_ordering` and `enum` give to a user's class."""

import dataclasses
import operator
import sys
from dataclasses import dataclass
from typing import Any

from oddsmith.compiler.library.intrinsics import fields_of, give_up, hash_of, replaced
from oddsmith.compiler.library.registry import by_value, replaces


@by_value
@dataclass(frozen=True)
class Super:
    _cls: Any
    _receiver: Any


def _by_fields(compare: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        if type(self) is not type(other):
            return NotImplemented
        return compare(fields_of(self, "compare"), fields_of(other, "compare"))

    return method


class DataclassMethods:
    __eq__ = _by_fields(operator.eq)
    __lt__, __le__, __gt__, __ge__ = map(
        _by_fields, (operator.lt, operator.le, operator.gt, operator.ge)
    )

    def __hash__(self) -> Any:
        return hash_of(fields_of(self, "hash"))


class TotalOrdering:
    """The comparisons that follow from `__lt__`, each under the name that `functools` gives it."""

    def _gt_from_lt(self: Any, other: Any) -> Any:
        return not self < other and self != other

    def _le_from_lt(self: Any, other: Any) -> Any:
        return self < other or self == other

    def _ge_from_lt(self: Any, other: Any) -> Any:
        return not self < other


@replaces(dataclasses.replace)
def replace(instance: Any, /, **changes: Any) -> Any:
    return replaced(instance, **changes)


def member_with_value(cls: Any, value: Any) -> Any:
    for member in cls:
        if member.value == value:
            return member
    return give_up()


def member_named(cls: Any, name: Any) -> Any:
    for member in cls:
        if member.name == name:
            return member
    return give_up()


_MODULUS = sys.hash_info.modulus


def pythons_hash(value: Any) -> Any:
    """The hash of a whole number, or of an object whose own `__hash__` gives one."""
    code = value if type(value) in (int, bool) else value.__hash__()
    if not isinstance(code, int) or code == -1 or not -_MODULUS < code < _MODULUS:
        give_up("a hash is not the number itself")
    return int(code)
