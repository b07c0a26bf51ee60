"""What using a library's object may do: a function's call, or the methods of any other value."""

import io
import random
import sys
from collections import namedtuple
from contextvars import ContextVar
from functools import cached_property, partial
from queue import Queue
from types import (
    BuiltinMethodType,
    FunctionType,
    GenericAlias,
    MethodType,
    ModuleType,
)
from typing import Any

from oddsmith.model.code.effects import Effect, effects_of, known, method_effects
from oddsmith.model.code.source import is_users
from oddsmith.model.rng.recognition import draw_method, generator_kind
from oddsmith.model.shared.contents import CONTAINERS
from oddsmith.model.shared.library_use import LibraryUse
from oddsmith.model.shared.reach import has_attributes

_HARMLESS = Effect.ANY_SEQUENCE | Effect.ANY_VALUE


_FIELD = type(vars(namedtuple("Pair", "first"))["first"])
_HOLDERS = (partial, MethodType, staticmethod, classmethod, property, cached_property, GenericAlias)


def effects_of_use(use: LibraryUse) -> Effect:
    """What using an object may do: a function's call, or the methods of any other value."""
    value, entry = use.value, known(use.value)
    if entry:
        if value is type and use.followed_by == "self":
            return Effect.ANY_SEQUENCE  # `self` may stand for a card, but not for a list
        hashing = use.function and use.function.__name__ == "__hash__"
        return _HARMLESS if hashing and entry.name in ("id", "hash") else entry.effects
    if generator_kind(value) or draw_method(value):
        return Effect.ANY_SEQUENCE if is_numpys(value) else _HARMLESS
    if isinstance(value, _HOLDERS) or _is_ours(value) or _is_method_of_random(value):
        return _HARMLESS  # what they hold is looked at in its turn
    if _fills_text(value):
        return _HARMLESS | Effect.REFLECTS
    if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType | None):
        return effects_of_use(LibraryUse(_kind_of(value.__self__), use.spelling))
    if hasattr(value, "cache_info") and is_users(getattr(value, "__wrapped__", None)):
        return _HARMLESS
    if getattr(value, "__objclass__", None) is str or type(value) is _FIELD:
        return _HARMLESS
    if isinstance(value, type | ModuleType | FunctionType) or callable(value) > bool(
        known(type(value))
    ):
        return effects_of(value)
    if type(value).__module__ == "builtins" and not isinstance(value, memoryview):
        return _HARMLESS
    return effects_of(type(value))


def is_unwatched(value: Any) -> bool:
    """Whether this is a changing object of the standard library's that `reach` cannot look into."""
    kind = type(value)
    if (
        callable(value)
        or isinstance(value, (ModuleType, Queue, random.Random, *CONTAINERS))
        or has_attributes(value)
    ):
        return False
    if isinstance(value, io.IOBase):
        return value.closed is False and value.readable()
    hashing: object = kind.__hash__
    by_value = hashing not in (None, object.__hash__) and kind is not ContextVar
    return kind.__module__.partition(".")[0] in sys.stdlib_module_names and not by_value


def _fills_text(value: Any) -> bool:
    """Whether this is `str.format` or the like, whose fields may name attributes."""
    bound = isinstance(value, BuiltinMethodType) and isinstance(value.__self__, str)
    of_text = bound or getattr(value, "__objclass__", None) is str
    return of_text and Effect.REFLECTS in method_effects(value.__name__, str)


def _kind_of(owner: Any) -> type:
    return owner if isinstance(owner, type) else type(owner)


def _is_ours(value: Any) -> bool:
    """Whether this is a `Dist` or the like, whose code goes by special methods."""
    home = getattr(value, "__module__", None)
    return isinstance(home, str) and home.startswith("oddsmith.")


def _is_method_of_random(value: Any) -> bool:
    return isinstance(value, FunctionType) and vars(random.Random).get(value.__name__) is value


def is_numpys(value: Any) -> bool:
    kind = generator_kind(value) or (draw_method(value) or [None])[0]
    homes = type(value).__module__, getattr(value, "__module__", "")
    return kind in ("numpy", "generator") or any(str(home).startswith("numpy") for home in homes)
