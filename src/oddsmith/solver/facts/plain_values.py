"""Tells, as a game runs, which values may be reordered or exchanged for equal ones."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields
from enum import Enum
from fractions import Fraction
from functools import cached_property
from types import FunctionType
from typing import Any

from oddsmith.model.code.source import is_generated, is_users
from oddsmith.model.shared.reach import ATOMS, is_special_method

_HARMLESS = (
    "__new__",
    "__init__",
    "__repr__",
    "__str__",
    "__format__",
    "__getnewargs__",
    "__replace__",
)


_EXACT = frozenset({int, str, bool, bytes, Fraction})
_by_identity = ContextVar("by_identity", default=False)


@contextmanager
def seen_by_identity(is_used: bool) -> Iterator[None]:
    """Say, for the block, whether the model can tell equal tuples apart with `is`."""
    token = _by_identity.set(is_used)
    try:
        yield
    finally:
        _by_identity.reset(token)


def interchangeable(values: Iterable[Any]) -> bool:
    """Whether equal values among these are interchangeable, and their sum is the same in any order.

    >>> [interchangeable(items) for items in ([(1, "a"), (2, "b")], [1, True], [0.1, 0.2])]
    [True, False, False]
    """
    listed = list(values)
    kinds = set(map(type, listed))
    if len(kinds) != 1:
        return kinds <= {int, str, type(None)}
    (kind,) = kinds
    numpy = sys.modules.get("numpy")
    if kind in _EXACT or (numpy and kind in (numpy.int64, numpy.str_)):
        return True
    if has_operators(kind):
        return False
    if issubclass(kind, Enum):
        return kind._member_type_ in (object, int, str)  # type: ignore[attr-defined]
    if kind is float:
        return all(0 < abs(value) < 1e9 and (value * 1024).is_integer() for value in listed)
    if issubclass(kind, tuple) and not kind.__dictoffset__:
        return (
            len(Counter(map(len, listed))) == 1
            and all(map(interchangeable, zip(*listed, strict=True)))
            and not (_by_identity.get() and len(set(listed)) < len(set(map(id, listed))))
        )
    return False


def has_operators(kind: type) -> bool:
    """Whether the user's code may run when an instance is compared, added or tested."""
    return any(
        word not in _HARMLESS and is_special_method(word, member)
        for base in filter(is_users, kind.__mro__)
        for word, member in vars(base).items()
    )


def label(value: Any) -> str:
    """Text by which to put `interchangeable` values in an order, made without the user's code."""
    if isinstance(value, Enum):
        return str(value._name_)
    return repr(list(map(label, value)) if isinstance(value, tuple) else value)


def sortable(values: Iterable[Any]) -> bool:
    """Whether any two of these can be compared."""
    try:
        sorted(values)
    except TypeError:
        return False
    return True


def is_record(kind: type) -> bool:
    """Whether the instances are tuples or frozen dataclasses, which can be given nothing more.

    Not if they have their own `==`: a search tries `is` first, and so could tell two of them apart.
    """
    equals: Any = kind.__eq__
    if issubclass(kind, tuple | frozenset):
        return not kind.__dictoffset__ and equals in (tuple.__eq__, frozenset.__eq__)
    if not (type(equals) is FunctionType and is_generated(equals)):
        return False
    settings = vars(kind).get("__dataclass_params__")
    members = [member for base in kind.__mro__ for member in vars(base).values()]
    caches = any(isinstance(member, cached_property) for member in members)
    return bool(settings and settings.frozen and settings.eq and not caches)


def never_changes(value: Any) -> bool:
    """Whether a value is as good as a copy of it, at any time.

    >>> never_changes((1, "a")), never_changes((1, []))
    (True, False)
    """
    kind = type(value)
    if kind in ATOMS or issubclass(kind, Enum):
        return True
    if not is_record(kind):
        return False
    if issubclass(kind, tuple | frozenset):
        return all(map(never_changes, value))
    return all(never_changes(getattr(value, field.name, None)) for field in fields(value))


def are_alike(values: Iterable[Any]) -> bool:
    """Whether values have one type, as do the parts of tuples, so a test fails for all or none."""
    kinds = set(map(type, listed := list(values)))
    if len(kinds) == 1 and issubclass(kinds.pop(), tuple):
        return all(map(are_alike, zip(*listed, strict=False)))
    return len(kinds) < 2


def class_member(kind: type, word: str) -> Any:
    """What a class or one of its bases has under a name, as it is stored; else None."""
    return next((vars(base)[word] for base in kind.__mro__ if word in vars(base)), None)
