"""Sets. Their order here is not Python's, so nothing that could see it compiles."""

from typing import Any

from oddsmith.compiler.library.containers.hash_tables import NOT_SMALL, HashTable, place_in, vacate
from oddsmith.compiler.library.intrinsics import (
    Unordered,
    Unrolled,
    at,
    changing,
    give_up,
    hash_of,
    put,
    resize,
    throw,
    wrapped,
)
from oddsmith.compiler.library.registry import methods_of, replaces, splits

SETS: Any = (set, frozenset)


def _filled(table: Any, source: Any) -> Any:
    if isinstance(source, SETS):
        table._copy_keys(source)
    else:
        for item in Unordered(source):
            table._claim(item)
    return table


@replaces(set)
@splits
def make_set(source: Any = (), /) -> Any:
    return _filled(Set(), source)


@replaces(frozenset)
@splits
def make_frozen_set(source: Any = (), /) -> Any:
    return _filled(FrozenSet(), source)


@splits
def _as_set(source: Any) -> Any:
    return source if isinstance(source, SETS) else set(source)


def _between_sets(name: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        return getattr(self, name)(other) if isinstance(other, SETS) else NotImplemented

    return method


def _in_place(name: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        getattr(self, name)(other)
        return self

    return method


@methods_of(frozenset)
class FrozenSet(HashTable):
    __or__, __and__ = map(_between_sets, ("union", "intersection"))
    __sub__, __xor__ = map(_between_sets, ("difference", "symmetric_difference"))
    __le__, __ge__ = map(_between_sets, ("issubset", "issuperset"))

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, SETS):
            return NotImplemented
        return len(self) == len(other) and self.issubset(other)

    def __lt__(self, other: Any) -> Any:
        return self <= other and len(self) < len(other)

    def __gt__(self, other: Any) -> Any:
        return self >= other and len(self) > len(other)

    def __hash__(self) -> Any:
        code = 0
        for item in self._keys:
            code = wrapped("add", code, wrapped("mul", hash_of(item), hash_of(item) | 1021))
        return code

    def _those(self, items: Any, other: Any, wanted: Any) -> Any:
        kept = Set() if isinstance(self, set) else FrozenSet()
        for item in items:
            if (item in other) == wanted:
                kept._claim(item)
        return kept

    def copy(self: Any) -> Any:
        return type(self)(self)

    def union(self, *others: Any) -> Any:
        result = self.copy()
        for other in Unrolled(others):
            for item in Unordered(other):
                result._claim(item)
        return result

    def intersection(self, other: Any, /) -> Any:
        """Of equal items, such as 1 and 1.0, CPython keeps the other's unless that is larger."""
        theirs = _as_set(other)
        if isinstance(other, SETS) and len(theirs) > len(self):
            return self._those(self._keys, theirs, True)
        return self._those(theirs._keys, self, True)

    def difference(self, other: Any, /) -> Any:
        return self._those(self._keys, _as_set(other), False)

    def symmetric_difference(self, other: Any, /) -> Any:
        theirs = _as_set(other)
        return self.difference(theirs).union(theirs.difference(self))

    def issubset(self, other: Any, /) -> Any:
        theirs = _as_set(other)
        return all(item in theirs for item in self._keys)

    def issuperset(self, other: Any, /) -> Any:
        return all(item in self for item in _as_set(other)._keys)

    def isdisjoint(self, other: Any, /) -> Any:
        return not any(item in self for item in Unordered(other))


@methods_of(set)
class Set(FrozenSet):
    __hash__ = None  # type: ignore[assignment]
    __ior__, __iand__, __isub__ = map(
        _in_place, ("update", "intersection_update", "difference_update")
    )
    __ixor__ = _in_place("symmetric_difference_update")

    def symmetric_difference_update(self, other: Any, /) -> None:
        self._become(self.symmetric_difference(other))

    def _become(self, changed: Any) -> None:
        self.clear()
        self.update(changed)

    def add(self, item: Any, /) -> None:
        changing(self)
        self._claim(item)

    def update(self, other: Any, /) -> None:
        changing(self)
        for item in Unordered(other):
            self._claim(item)

    def _drop(self, item: Any) -> Any:
        changing(self)
        keys, slots, slot = self._keys, self._slots, self._slot(item)
        place, last = place_in(slots, slot), len(keys) - 1
        if place < 0:
            return False
        moved = self._slot(at(keys, last))
        put(slots, moved, at(slots, moved) - (last - place))
        put(keys, place, at(keys, last))
        resize(keys, last)
        vacate(slots, slot)
        self._small = self._small ^ wrapped("shl", 1, item) if self._is_small(item) else NOT_SMALL
        return True

    def discard(self, item: Any, /) -> None:
        self._drop(item)

    def remove(self, item: Any, /) -> None:
        if not self._drop(item):
            throw(KeyError)

    def difference_update(self, other: Any, /) -> None:
        for item in list(Unordered(other)):
            self._drop(item)

    def intersection_update(self, other: Any, /) -> None:
        self._become(self.intersection(other))

    def pop(self) -> Any:
        if len(self) != 1:
            give_up("pop() shows the order of a set; use min() and remove()")
        self.clear()
        return at(self._keys, 0)

    def clear(self) -> None:
        changing(self)
        self._clear_keys()
