"""Dicts and default dicts. They keep Python's order: that of arrival."""

import collections
from collections.abc import ItemsView, KeysView, ValuesView
from dataclasses import dataclass
from typing import Any

from oddsmith.compiler.library.callables import checked_function
from oddsmith.compiler.library.containers.hash_tables import (
    FIRST_SLOTS,
    HashTable,
    place_in,
    vacate,
)
from oddsmith.compiler.library.containers.lists import take_out
from oddsmith.compiler.library.intrinsics import (
    MISSING,
    Span,
    at,
    blank,
    changing,
    copy_into,
    give_up,
    put,
    reserve,
    resize,
    same,
    throw,
)
from oddsmith.compiler.library.registry import by_value, methods_of, replaces, splits


def _places(table: Any) -> Any:
    size, removals = len(table), table._removals
    for place in Span(0, size):
        yield place
        if len(table) != size or table._removals != removals:
            give_up("a dict changed in a loop over it")


@dataclass(frozen=True)
class View:
    _table: Any

    def __len__(self) -> Any:
        return len(self._table)


@by_value
@methods_of(KeysView)
class Keys(View):
    def _column(self) -> Any:
        return self._table._keys

    def __iter__(self) -> Any:
        for place in _places(self._table):
            yield at(self._table._keys, place)

    def __contains__(self, key: Any) -> Any:
        return key in self._table


@by_value
@methods_of(ValuesView)
class Values(View):
    def _column(self) -> Any:
        return self._table._values

    def __iter__(self) -> Any:
        for place in _places(self._table):
            yield at(self._table._values, place)


@by_value
@methods_of(ItemsView)
class Items(View):
    def __iter__(self) -> Any:
        for place in _places(self._table):
            yield at(self._table._keys, place), at(self._table._values, place)


def put_pairs(table: Any, pairs: Any) -> None:
    for key, value in pairs:
        table._put(key, value)


def put_all(table: Any, source: Any) -> None:
    put_pairs(table, source.items() if isinstance(source, dict) else source)


def copy_all(table: Any, source: Any) -> None:
    table._copy_keys(source)
    copy_into(table._values, 0, source._values, 0, len(source))
    resize(table._values, len(source))


def _filled(table: Any, source: Any, more: Any) -> Any:
    if isinstance(source, dict):
        copy_all(table, source)
    else:
        put_pairs(table, source)
    put_pairs(table, more.items())
    return table


@methods_of(dict)
class Dict(HashTable):
    def __init__(self) -> None:
        HashTable.__init__(self)
        self._values = blank(list, FIRST_SLOTS)
        self._removals = 0

    def _column(self) -> Any:
        return self._keys

    def _reserve(self, capacity: Any) -> None:
        resize(self._values, len(self._keys))
        reserve(self._keys, capacity)
        reserve(self._values, capacity)

    def _put(self, key: Any, value: Any) -> None:
        put(self._values, self._claim(key), value)
        resize(self._values, len(self._keys))

    def _missing(self, key: Any) -> Any:
        throw(KeyError)

    def __getitem__(self, key: Any) -> Any:
        place = self._find(key)
        return self._missing(key) if place < 0 else at(self._values, place)

    def __setitem__(self, key: Any, value: Any) -> None:
        changing(self)
        if self._is_short(key) and (place := self._find(key)) >= 0:
            put(self._values, place, value)
        else:
            self._put(key, value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __iter__(self) -> Any:
        return Keys(self).__iter__()

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return len(self) == len(other) and all(
            key in other and same(value, other.get(key, value)) for key, value in self.items()
        )

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        merged = self.copy()
        put_all(merged, other)
        return merged

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)

    def get(self, key: Any, default: Any = None, /) -> Any:
        place = self._find(key)
        return default if place < 0 else at(self._values, place)

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        place = self._find(key)
        if place >= 0:
            return at(self._values, place)
        self[key] = default
        return default

    def pop(self, key: Any, default: Any = MISSING, /) -> Any:
        changing(self)
        slots, slot = self._slots, self._slot(key)
        place = place_in(slots, slot)
        if place < 0:
            return throw(KeyError) if default is MISSING else default
        vacate(slots, slot)
        for other in Span(0, len(slots)):
            put(slots, other, at(slots, other) - (place_in(slots, other) > place))
        self._removals += 1
        take_out(self._keys, place)
        value = take_out(self._values, place)
        self._reserve(len(slots))
        return value

    def popitem(self) -> Any:
        key = self._keys[-1] if self else throw(KeyError)
        return key, self.pop(key)

    def update(self, source: Any = (), /, **more: Any) -> None:
        changing(self)
        put_all(self, source)
        put_pairs(self, more.items())

    def clear(self) -> None:
        changing(self)
        self._clear_keys()
        self._removals += 1
        resize(self._values, 0)

    def copy(self: Any) -> Any:
        return type(self)(self)

    @staticmethod
    def fromkeys(keys: Any, value: Any = None, /) -> Any:
        table = Dict()
        for key in keys:
            table._put(key, value)
        return table


@replaces(dict)
@splits
def make_dict(source: Any = (), /, **more: Any) -> Any:
    return _filled(Dict(), source, more)


@methods_of(collections.defaultdict)
class DefaultDict(Dict):
    _factory: Any

    def _missing(self, key: Any) -> Any:
        return give_up() if self._factory is None else self.setdefault(key, self._factory())

    def copy(self) -> Any:
        return make_default_dict(self._factory, self)


@replaces(collections.defaultdict)
def make_default_dict(factory: Any = None, source: Any = (), /, **more: Any) -> Any:
    table = DefaultDict()
    table._factory = None if factory is None else checked_function(factory)
    return _filled(table, source, more)
