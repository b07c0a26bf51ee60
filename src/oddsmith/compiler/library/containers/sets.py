"""Sets. Their order here is not Python's, so nothing that could see it compiles.

Most sets in games hold only faces, ranks or cards. While its items are all whole numbers below 63,
a set has a bit for each and no index, which is made when first it meets anything else.
"""

from typing import Any

from oddsmith.compiler.library.containers.hash_tables import (
    FIRST_SLOTS,
    HashTable,
    empty_slots,
    enter_all,
    is_crowded,
    place_in,
    vacate,
)
from oddsmith.compiler.library.containers.sequences import place_of_word
from oddsmith.compiler.library.intrinsics import (
    Unordered,
    Unrolled,
    at,
    blank,
    changing,
    give_up,
    hash_of,
    holds_words,
    is_exploring,
    put,
    resize,
    throw,
    wrapped,
)
from oddsmith.compiler.library.registry import methods_of, replaces, splits

SETS: Any = (set, frozenset)
INDEXED = -1
"""In place of the bits, once there is an index."""
_BITS = 63


def _filled(table: Any, source: Any) -> Any:
    if isinstance(source, SETS) and source._bits == INDEXED:
        table._bits = INDEXED
        table._copy_keys(source)
    else:
        for item in Unordered(source):
            table._add(item)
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

    def __init__(self) -> None:
        self._keys, self._bits = blank(list, FIRST_SLOTS if is_exploring() else _BITS + 1), 0
        self._slots = blank(list, 0)
        if is_exploring():
            self._index()

    def _has_bit(self, item: Any) -> Any:
        if type(item) is not int or not holds_words(self._keys, item):
            return False
        return 0 <= item < _BITS and self._bits != INDEXED

    def _index(self) -> None:
        if self._bits != INDEXED:
            self._bits = INDEXED
            self._slots = empty_slots(FIRST_SLOTS << 2 * is_crowded(len(self), FIRST_SLOTS))
            if holds_words(self._keys, 0):  # else it has none yet
                self._reserve(len(self._slots))
                enter_all(self)

    def _add(self, item: Any) -> None:
        keys, size = self._keys, len(self._keys)
        put(keys, size, item)
        if self._has_bit(item):
            resize(keys, wrapped("add nsw", size, wrapped("lshr", ~self._bits, item) & 1))
            self._bits |= wrapped("shl", 1, item)
        else:
            self._index()
            self._claim(item)

    def __contains__(self, item: Any) -> Any:
        if self._has_bit(item):
            return wrapped("lshr", self._bits, item) & 1 == 1
        self._index()
        return self._find(item) >= 0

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
                kept._add(item)
        return kept

    def copy(self: Any) -> Any:
        return type(self)(self)

    def union(self, *others: Any) -> Any:
        result = self.copy()
        for other in Unrolled(others):
            for item in Unordered(other):
                result._add(item)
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
        self._add(item)

    def update(self, other: Any, /) -> None:
        changing(self)
        for item in Unordered(other):
            self._add(item)

    def _drop(self, item: Any) -> Any:
        changing(self)
        if self._has_bit(item):
            return self._drop_bit(item)
        self._index()
        keys, slots, slot = self._keys, self._slots, self._slot(item)
        place, last = place_in(slots, slot), len(keys) - 1
        if place < 0:
            return False
        moved = self._slot(at(keys, last))
        put(slots, moved, at(slots, moved) - (last - place))
        put(keys, place, at(keys, last))
        resize(keys, last)
        vacate(slots, slot)
        return True

    def _drop_bit(self, item: Any) -> Any:
        if not wrapped("lshr", self._bits, item) & 1:
            return False
        keys, last = self._keys, len(self._keys) - 1
        put(keys, place_of_word(keys, item, 0), at(keys, last))
        resize(keys, last)
        self._bits ^= wrapped("shl", 1, item)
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
        if self._bits == INDEXED:
            self._clear_keys()
        else:
            self._bits = 0
            resize(self._keys, 0)
