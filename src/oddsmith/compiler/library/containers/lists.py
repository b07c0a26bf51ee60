"""The methods that change a list or a deque."""

import collections
from operator import index
from typing import Any

from oddsmith.compiler.library.containers.sequences import (
    Searchable,
    Sequence,
    push,
    push_all,
    slice_of,
)
from oddsmith.compiler.library.intrinsics import (
    Span,
    at,
    blank,
    changing,
    copy_into,
    drop_first,
    give_up,
    is_generator,
    limit_of,
    mismatch,
    pinned,
    put,
    refuse,
    reserve,
    resize,
    set_limit,
    throw,
    uncaught,
)
from oddsmith.compiler.library.registry import methods_of, replaces

_NEAR_FRONT, _SHORT = 4, 12


def take_out(items: Any, place: Any) -> Any:
    item, last = at(items, place), len(items) - 1
    if last > _SHORT and place < _NEAR_FRONT:
        places, carried = pinned(items), at(items, 0)
        for later in Span(1, place + 1):
            displaced = at(places, later)
            put(places, later, carried)
            carried = displaced
        drop_first(items)
    else:
        copy_into(items, place, items, place + 1, last - place)
        resize(items, last)
    return item


def _position(items: Any, place: Any) -> Any:
    offset = index(place) + (len(items) if place < 0 else 0)
    if not 0 <= offset < len(items):
        throw(IndexError)
    return offset


class Changeable(Searchable):
    def append(self: Any, item: Any, /) -> None:
        changing(self)
        push(self, item)

    def extend(self: Any, more: Any, /) -> None:
        changing(self)
        push_all(self, more)

    def __iadd__(self: Any, more: Any) -> Any:
        self.extend(more)
        return self

    def insert(self: Any, place: Any, item: Any, /) -> None:
        changing(self)
        size = len(self)
        offset = max(index(place) + size, 0) if place < 0 else min(index(place), size)
        reserve(self, size + 1)
        resize(self, size + 1)
        put(self, size, item)
        for moved in Span(0, size - offset):
            put(self, size - moved, at(self, size - moved - 1))
        put(self, offset, item)

    def pop(self: Any, place: Any = -1, /) -> Any:
        changing(self)
        if place != -1:
            return take_out(self, _position(self, place))
        last = len(self) - 1
        if last < 0:
            throw(IndexError)
        resize(self, last)
        return at(self, last)

    def remove(self: Any, item: Any, /) -> None:
        changing(self)
        take_out(self, self.index(item))

    def clear(self: Any) -> None:
        changing(self)
        resize(self, 0)

    def reverse(self: Any) -> None:
        changing(self)
        last = len(self) - 1
        for i in Span(0, len(self) // 2):
            item = at(self, i)
            put(self, i, at(self, last - i))
            put(self, last - i, item)


@methods_of(list)
class List(Changeable, Sequence):
    def copy(self: Any) -> Any:
        return list(self)

    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        changing(self)
        items = list(self)
        resize(self, 0)  # as in CPython, a key that looks at the list finds it empty
        ordered = uncaught(lambda: sorted(items, key=key, reverse=reverse))
        if self:
            give_up()
        push_all(self, ordered)

    def __imul__(self: Any, times: Any) -> Any:
        self[:] = self * times
        return self

    def __setitem__(self: Any, cut: Any, source: Any) -> None:
        if not isinstance(cut, slice):
            mismatch("an index that is not a whole number")
        changing(self)
        items = list(source)
        start, step, count = slice_of(cut, len(self))
        if step == 1:
            tail = self[start + count :]
            resize(self, start)
            push_all(self, items)
            push_all(self, tail)
        else:
            if count != len(items):
                give_up()
            for i in Span(0, count):
                put(self, start + i * step, at(items, i))

    def __delitem__(self: Any, place: Any) -> None:
        if not isinstance(place, slice):
            self.pop(place)
        elif place.step is None:
            changing(self)
            start, _, count = slice_of(place, len(self))
            copy_into(self, start, self, start + count, len(self) - start - count)
            resize(self, len(self) - count)
        else:
            refuse("deleting a slice with a step does not compile", "Use a comprehension")


@methods_of(collections.deque)
class Deque(Changeable):
    @property
    def maxlen(self: Any) -> Any:
        return None if limit_of(self) < 0 else limit_of(self)

    def append(self: Any, item: Any, /) -> None:
        Changeable.append(self, item)
        if 0 <= limit_of(self) < len(self):
            drop_first(self)

    def appendleft(self: Any, item: Any, /) -> None:
        Changeable.insert(self, 0, item)
        if 0 <= limit_of(self) < len(self):
            resize(self, len(self) - 1)

    def insert(self: Any, place: Any, item: Any, /) -> None:
        if len(self) == limit_of(self):
            give_up()
        Changeable.insert(self, place, item)

    def extend(self: Any, more: Any, /) -> None:
        for item in more if is_generator(more) else list(more):
            self.append(item)

    def extendleft(self: Any, more: Any, /) -> None:
        for item in list(more):
            self.appendleft(item)

    def popleft(self: Any) -> Any:
        return self.pop(0)

    def rotate(self: Any, steps: Any = 1, /) -> None:
        for _ in Span(0, -index(steps) % len(self) if self else 0):
            self.append(self.pop(0))

    def copy(self: Any) -> Any:
        return make_deque(self, self.maxlen)

    def __delitem__(self: Any, place: Any) -> None:
        self.pop(place)


@replaces(collections.deque)
def make_deque(iterable: Any = (), maxlen: Any = None) -> Any:
    items = blank(collections.deque, 64)
    set_limit(items, -1 if maxlen is None else give_up() if maxlen < 0 else index(maxlen))
    items.extend(iterable)
    return items
