"""`collections.Counter`."""

import collections
from operator import add, itemgetter, sub
from typing import Any

from oddsmith.compiler.library.containers.dicts import Dict, copy_all, put_all
from oddsmith.compiler.library.containers.hash_tables import (
    FIRST_SLOTS,
    claim,
    entry_for,
    is_crowded,
)
from oddsmith.compiler.library.containers.sequences import INDEXED
from oddsmith.compiler.library.intrinsics import (
    Span,
    at,
    changing,
    holds_words,
    pinned,
    put,
    resize,
    wrapped,
    zero,
)
from oddsmith.compiler.library.registry import methods_of, replaces, splits


def _combined_by(combine: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        result = Counter()
        for key, count in self.items():
            if (new := combine(count, other[key])) > 0:
                result._put(key, new)
        for key, count in other.items():
            if key not in self and (new := combine(0, count)) > 0:
                result._put(key, new)
        return result

    return method


def _changed_by(name: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        getattr(self, name)(dict(other.items()))
        return self._keep_positive()

    return method


@methods_of(collections.Counter)
class Counter(Dict):
    __add__, __sub__, __or__, __and__ = map(_combined_by, (add, sub, max, min))
    __iadd__, __isub__ = map(_changed_by, ("update", "subtract"))
    __ior__ = None  # type: ignore[assignment]
    fromkeys = None  # type: ignore[assignment]

    def _missing(self, key: Any) -> Any:
        return 0

    def _add(self, key: Any, count: Any) -> None:
        values = self._values
        put(values, len(self._keys), 0)
        place = self._claim(key)
        put(values, place, at(values, place) + count)
        resize(values, len(self._keys))

    def _count_small(self, source: Any) -> Any:
        """Count a sequence in a new table, if all its items are small. Say whether they are.

        Such a number has the slot of that number. The slots hold the counts meanwhile, so no item
        has to wait to learn where the last one went.
        """
        if not holds_words(source, 0):
            return False
        keys, slots, items = pinned(self._keys), self._slots, pinned(source)
        size = small = 0
        for i in Span(0, len(source)):
            key = at(items, i)
            if not 0 <= key < FIRST_SLOTS:
                zero(slots, FIRST_SLOTS)
                return False
            put(keys, size, key)
            put(slots, key, wrapped("add", at(slots, key), 1))
            size = wrapped("add nsw", size, wrapped("lshr", ~small, key) & 1)
            small |= wrapped("shl", 1, key)
        values = pinned(self._values)
        for place in Span(0, size):
            key = at(keys, place)
            put(values, place, at(slots, key))
            put(slots, key, entry_for(key, place))
        resize(values, size)
        self._settle(size)
        return True

    def _count_each(self, source: Any) -> None:
        """`_add(key, 1)` for the items of a sequence, touching the table only when it must grow."""
        done, total, items = 0, len(source), pinned(source)
        while done < total:
            keys, values, slots = pinned(self._keys), pinned(self._values), pinned(self._slots)
            size, width = len(keys), len(slots)
            while done < total and not is_crowded(size, width):
                put(values, size, 0)
                place, size = claim(keys, size, slots, width, at(items, done))
                put(values, place, at(values, place) + 1)
                done = wrapped("add", done, 1)
            resize(values, size)
            self._settle(size)

    def _add_all(self, source: Any, sign: Any) -> None:
        if isinstance(source, dict):
            for key, count in source.items():
                self._add(key, sign * count)
        elif source is not None:
            for key in source:
                self._add(key, sign)

    def _keep_positive(self) -> Any:
        for key in [key for key, count in self.items() if not count > 0]:
            self.pop(key)
        return self

    def __pos__(self) -> Any:
        return self.copy()._keep_positive()

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return all(self[key] <= other[key] for table in (self, other) for key in table)

    def __ge__(self, other: Any) -> Any:
        return other <= self if isinstance(other, collections.Counter) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, collections.Counter):
            return all(self[key] == other[key] for table in (self, other) for key in table)
        return Dict.__eq__(self, other)

    def update(self, source: Any = None, /, **more: Any) -> None:
        changing(self)
        if isinstance(source, dict) and not self:
            put_all(self, source)
        else:
            self._add_all(source, 1)
        for key, count in more.items():
            self._add(key, count)

    def subtract(self, source: Any = None, /) -> None:
        changing(self)
        self._add_all(source, -1)

    def total(self) -> Any:
        return sum(self._values)

    def elements(self) -> Any:
        for key, count in self.items():
            for _ in range(count):
                yield key

    def most_common(self, n: Any = None) -> Any:
        if n == 1:
            return [max(self.items(), key=itemgetter(1))] if self else []
        ranked = sorted(self.items(), key=itemgetter(1), reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]


@replaces(collections.Counter)
@splits
def make_counter(source: Any = None, /, **more: Any) -> Any:
    table = Counter()
    if isinstance(source, dict):
        copy_all(table, source)
    elif isinstance(source, INDEXED):
        if not table._count_small(source):
            table._count_each(source)
    else:
        table._add_all(source, 1)
    for key, count in more.items():
        table._add(key, count)
    return table
