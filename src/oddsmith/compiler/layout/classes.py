"""Which of the user's classes compile, and what their instances hold."""

from __future__ import annotations

import abc
import dataclasses
import enum
import random
import typing
from types import FunctionType
from typing import Any

from oddsmith.compiler import library
from oddsmith.compiler.layout.values import Value, known
from oddsmith.compiler.refusals import Mismatch
from oddsmith.model.code.source import is_generated, is_users

HARMLESS_BASES = (object, abc.ABC, typing.Generic, typing.Protocol)
_HOOKS = ("__getattr__", "__getattribute__", "__new__", "__del__", "__delattr__", "__setattr__")


def is_plain(cls: type) -> bool:
    """Whether this is a user's class whose instances are nothing but their attributes."""
    if issubclass(cls, enum.Enum):
        return _is_plain_enum(cls)
    if cls is object or not (type(cls) is type or issubclass(type(cls), abc.ABCMeta)):
        return False
    return all(
        is_users(base) and all(is_generated(vars(base)[h]) for h in _HOOKS if h in vars(base))
        for base in cls.__mro__
        if base not in HARMLESS_BASES
    )


def _is_plain_enum(cls: Any) -> bool:
    """An IntEnum or StrEnum is worked on as its value, so it must have no operators of its own."""
    own = {
        name
        for base in filter(is_users, cls.__mro__)
        for name, method in vars(base).items()
        if name.startswith("__") and isinstance(method, FunctionType) and is_users(method)
    }
    if cls._member_type_ in (int, str):
        return not issubclass(cls, enum.Flag) and own <= {"__init__", "__str__", "__repr__"}
    return not issubclass(cls, enum.Flag) and cls._member_type_ is object


def is_users_generator(obj: object) -> bool:
    return isinstance(obj, random.Random) and type(obj) is not random.Random and is_users(type(obj))


def equals_only_itself(cls: Any) -> bool:
    return cls.__eq__ is object.__eq__


def is_frozen(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) and is_generated(cls.__setattr__)


def can_make(cls: type) -> bool:
    if issubclass(cls, tuple):
        maker = next(base for base in cls.__mro__ if "__new__" in vars(base))
        return "_fields" in vars(maker)  # a named tuple with no `__new__` of the user's
    return library.is_ours(cls) or (is_plain(cls) and not getattr(cls, "__abstractmethods__", ()))


def attributes_of(obj: object) -> dict[str, Any]:
    """The attributes that an existing instance holds."""
    found = dict(getattr(obj, "__dict__", {}))
    for base in type(obj).__mro__:
        slots = vars(base).get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(obj, name):
                found[name] = getattr(obj, name)
    if isinstance(obj, enum.Enum):
        del found["__objclass__"]
    return found


def bases_after(cls: Value, instance: Value) -> tuple[type, ...]:
    """Where `super(cls, instance)` looks."""
    bases: tuple[type, ...] = getattr(instance.type.cls, "__mro__", ())
    if known(cls) not in bases:
        raise Mismatch("super() in this place", "Name the base class")
    return bases[bases.index(known(cls)) + 1 :]
