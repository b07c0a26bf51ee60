"""Things that can be called and are not plain functions, and the keywords of a call."""

import functools
import operator
import time
from collections import abc
from dataclasses import dataclass
from types import MethodType
from typing import Any, ClassVar

from oddsmith.compiler.library.intrinsics import MISSING, Unrolled, each, give_up, mismatch
from oddsmith.compiler.library.registry import by_value, methods_of, replaces


@by_value
@methods_of(MethodType)
@dataclass(frozen=True)
class Bound:
    _function: Any
    _receiver: Any


@dataclass(frozen=True)
class Keywords:
    """The `**kwargs` of a function. Each list of names has a subclass, so the names stay known."""

    stands_for = dict
    _names: ClassVar[tuple[str, ...]] = ()
    _removals: ClassVar[int] = 0

    _given: Any

    def _column(self) -> Any:
        return self._names

    def __len__(self) -> Any:
        return len(self._names)

    def __iter__(self) -> Any:
        yield from self._names

    def __contains__(self, name: Any) -> Any:
        return name in self._names

    def __getitem__(self, name: Any) -> Any:
        return self._given[self._names.index(name)] if name in self else give_up()

    def get(self, name: Any, default: Any = None) -> Any:
        return self._given[self._names.index(name)] if name in self else default

    def items(self) -> Any:
        return zip(self._names, self._given, strict=True) if self._names else ()


def as_dict(keywords: Any) -> Any:
    return dict(keywords.items())


def arguments_in(table: Any, wanted: Any) -> Any:
    """What `**table` gives to some parameters, each a pair of its name and its default."""
    if not isinstance(table, dict):
        mismatch("`**` on anything but a dict")
    found = 0
    for name, _ in Unrolled(wanted):
        found += name in table
    if found != len(table):
        give_up()
    return each(lambda pair: _argument(table, *pair), wanted)


def _argument(table: Any, name: Any, default: Any) -> Any:
    if name in table:
        return table[name]
    return give_up("an argument is left out") if default is MISSING else default


@functools.cache
def keywords_named(names: tuple[str, ...]) -> type[Keywords]:
    return by_value(type("Keywords", (Keywords,), {"_names": names, "__module__": __name__}))


@by_value
@dataclass(frozen=True)
class Partial:
    _function: Any
    _args: Any
    _keywords: Any

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*self._args, *args, **self._keywords, **kwargs)


def checked_function(function: Any) -> Any:
    is_one = isinstance(function, abc.Callable)  # type: ignore[arg-type]
    return function if is_one else mismatch("this in place of a function")


@replaces(functools.partial)
def make_partial(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    return Partial(checked_function(function), args, kwargs)


@by_value
@dataclass(frozen=True)
class ItemGetter:
    _keys: Any

    def __call__(self, source: Any) -> Any:
        found = each(lambda key: source[key], self._keys)
        return found[0] if len(self._keys) == 1 else found


@replaces(operator.itemgetter)
def make_item_getter(*keys: Any) -> Any:
    return ItemGetter(keys)


@replaces(time.sleep)
def sleep(seconds: Any, /) -> None:
    """A pause is for a person who is watching, so the interpreter leaves it out too."""


@replaces(operator.attrgetter)
def make_attribute_getter(name: Any, /) -> Any:
    if not isinstance(name, str):
        mismatch("attrgetter() of anything but a string")
    return lambda source: getattr(source, name)
