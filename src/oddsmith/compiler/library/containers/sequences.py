"""What lists, tuples, strings and ranges have in common."""

from collections.abc import KeysView, ValuesView
from dataclasses import dataclass
from operator import ge, gt, index, le, lt
from typing import Any

import numpy as np

from oddsmith.compiler.library.intrinsics import (
    Span,
    Unordered,
    Unrolled,
    at,
    blank,
    copy_into,
    first_match,
    foreseen_length,
    frozen,
    give_up,
    hash_of,
    holds_words,
    is_exploring,
    mismatch,
    pick,
    pinned,
    put,
    refuse,
    replaced,
    reserve,
    resize,
    same,
    text,
    throw,
    wrapped,
)
from oddsmith.compiler.library.registry import by_value, methods_of, replaces, splits

HASH_FACTOR = 1_000_003
INDEXED: Any = (list, tuple, str, np.ndarray)
"""The types whose items `at` can read."""
COLUMNS: Any = (dict, KeysView, ValuesView)
"""The types whose items are all in one list, their `_column()`."""


@by_value
@methods_of(slice)
@dataclass(frozen=True)
class Slice:
    start: Any
    stop: Any
    step: Any


def push(items: Any, item: Any) -> None:
    size = len(items)
    reserve(items, size + 1)
    put(items, size, item)
    resize(items, size + 1)


def _push_indexed(items: Any, more: Any) -> None:
    size, count = len(items), len(more)
    reserve(items, size + count)
    copy_into(items, size, more, 0, count)
    resize(items, size + count)


def push_all(items: Any, more: Any) -> None:
    if isinstance(more, INDEXED):
        _push_indexed(items, more)
    elif isinstance(more, range) and not is_exploring():
        first, turns = len(items), (len(more) >> 2) + 1
        reserve(items, first + 4 * turns)
        places = pinned(items)
        for turn in Span(0, turns):  # four at a time, so that a short range takes one turn
            for part in Span(0, 4):
                i = wrapped("add nsw", wrapped("shl nsw", turn, 2), part)
                number = wrapped("add", more.start, wrapped("mul", i, more.step))
                put(places, wrapped("add nsw", first, i), number)
        resize(items, first + len(more))
    elif isinstance(more, COLUMNS):
        _push_indexed(items, more._column())
    else:
        for item in more:
            push(items, item)


@replaces(list)
@splits
def make_list(source: Any = (), /) -> Any:
    if isinstance(source, (INDEXED, COLUMNS)):
        column = source._column() if isinstance(source, COLUMNS) else source
        size = len(column)
        copied = blank(list, size + 2, size)
        copy_into(copied, 0, column, 0, size)
        return copied
    if isinstance(source, range):
        size = len(source)
        counted = blank(list, size + 2, size)
        places = pinned(counted)
        for i in Span(0, size):
            put(places, i, wrapped("add", source.start, wrapped("mul", i, source.step)))
        return counted
    length = foreseen_length(source)
    if length is not None:
        filled = blank(list, length + 2, length)
        empty, done = pinned(filled), 0
        for item in source:
            put(empty, done, item)
            done = wrapped("add nsw", done, 1)
        return filled
    items = blank(list, 32)
    for item in source:
        push(items, item)
    return items


@replaces(tuple)
@splits
def make_tuple(source: Any = (), /) -> Any:
    return source if type(source) is tuple else frozen(list(source))


@splits
def indexed(source: Any) -> Any:
    """The items of anything, in something that `at` can read and that must not be changed."""
    return source if isinstance(source, INDEXED) else list(source)


def like(model: Any, items: Any) -> Any:
    """A new list as the same type of sequence as `model`."""
    if isinstance(model, str):
        return text(items)
    return frozen(items) if isinstance(model, tuple) else items


@splits
def unpacked(source: Any, count: Any, exactly: Any) -> Any:
    if isinstance(source, set | frozenset) and not (exactly and count == 1):
        refuse("this can see the order of a set", "Use sorted() on the set")
    items = list(Unordered(source)) if isinstance(source, set | frozenset) else indexed(source)
    if len(items) != count if exactly else len(items) < count:
        give_up()
    return items


def place_among(items: Any, wanted: Any, count: Any) -> Any:
    """The first place of a word among so many, which may run past the end, or else `count`."""
    found = count
    for i in Span(0, count):
        place = wrapped("sub nsw", count - 1, i)
        found = pick(at(items, place) == wanted, place, found)
    return found


def place_of_word(items: Any, wanted: Any, start: Any) -> Any:
    """The first place of a word, or one past the end. It is found with no guess at each item."""
    words = pinned(items)
    if start == 0 and len(items) <= 8:
        return place_among(words, wanted, 8)
    place = wrapped("add nsw", start, 4)
    for i in Span(start, place):
        if at(words, i) == wanted:
            return i
    if place >= len(items):
        return place
    while (offset := first_match(items, place, wanted)) == 8 and place + 8 < len(items):
        place = wrapped("add nsw", place, 8)
    return wrapped("add nsw", place, offset)


def is_among(wanted: Any, items: Any) -> Any:
    if holds_words(items, wanted):
        return place_of_word(items, wanted, 0) < len(items)
    for item in Unrolled(items):  # noqa: SIM110  (any() would cost compile time at every `in`)
        if same(item, wanted):
            return True
    return False


def _clamped(bound: Any, size: Any, low: Any) -> Any:
    place = index(bound)
    return max(place + size, low) if place < 0 else min(place, size + low)


def slice_of(cut: Any, size: Any) -> Any:
    """The first index of a slice, its step, and the number of items in it."""
    step = 1 if cut.step is None else index(cut.step)
    if step > 0:
        start = 0 if cut.start is None else _clamped(cut.start, size, 0)
        stop = size if cut.stop is None else _clamped(cut.stop, size, 0)
        return start, step, max(stop - start, 0) if step == 1 else len(range(start, stop, step))
    start = size - 1 if cut.start is None else _clamped(cut.start, size, -1)
    stop = -1 if cut.stop is None else _clamped(cut.stop, size, -1)
    return start, step, len(range(start, stop, step))


def sliced(source: Any, cut: Any, cls: Any = list) -> Any:
    start, step, count = slice_of(cut, len(source))
    items = blank(cls, count + 2, count)
    if step == 1 and cls is list:
        copy_into(items, 0, source, start, count)
        return items
    new, old = pinned(items), pinned(source)
    for i in Span(0, count):
        put(new, i, at(old, wrapped("add nsw", start, wrapped("mul nsw", i, step))))
    return items


def _are_alike(first: Any, second: Any) -> Any:
    if isinstance(first, tuple):
        return isinstance(second, tuple)
    return type(first) is type(second)


def _ordered_by(compare: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        if not _are_alike(self, other):
            return NotImplemented
        for i in Span(0, min(len(self), len(other))):
            if not same(at(self, i), at(other, i)):
                return compare(at(self, i), at(other, i))
        return compare(len(self), len(other))

    return method


class Searchable:
    def __eq__(self: Any, other: Any) -> Any:
        if not _are_alike(self, other):
            return NotImplemented
        size = len(other)
        if len(self) != size:
            return False
        if 0 < size <= 8 and holds_words(self, at(other, 0)):
            alike = 0
            for i in Span(0, size):
                alike = wrapped("add", alike, same(at(self, i), at(other, i)))
            return alike == size
        return all(same(at(self, i), at(other, i)) for i in Span(0, size))

    def count(self: Any, wanted: Any, /) -> Any:
        found, items = 0, pinned(self)
        for i in Span(0, len(self)):
            found = wrapped("add nsw", found, same(at(items, i), wanted))
        return found

    def index(self: Any, wanted: Any, start: Any = 0, /) -> Any:
        first = _clamped(start, len(self), 0)
        if holds_words(self, wanted):
            place = place_of_word(self, wanted, first)
            return place if place < len(self) else throw(ValueError)
        for i in Span(first, len(self)):
            if same(at(self, i), wanted):
                return i
        return throw(ValueError)


class Sequence(Searchable):
    __lt__, __le__ = _ordered_by(lt), _ordered_by(le)
    __gt__, __ge__ = _ordered_by(gt), _ordered_by(ge)

    def __getitem__(self: Any, cut: Any) -> Any:
        if not isinstance(cut, slice):
            mismatch("an index that is not a whole number")
        return like(self, sliced(self, cut))

    def __add__(self: Any, other: Any) -> Any:
        if not _are_alike(self, other):
            return NotImplemented
        size, more = len(self), len(other)
        items = blank(list, size + more + 2, size + more)
        copy_into(items, 0, self, 0, size)
        copy_into(items, size, other, 0, more)
        return like(self, items)

    def __mul__(self: Any, times: Any) -> Any:
        if not isinstance(times, int | np.int64):
            return NotImplemented
        size, copies = len(self), max(index(times), 0)
        items = blank(list, size * copies + 2, size * copies)
        if size == 1:
            only, places = at(self, 0), pinned(items)
            for i in Span(0, copies):
                put(places, i, only)
        elif size:
            for i in Span(0, copies):
                copy_into(items, i * size, self, 0, size)
        return like(self, items)

    __rmul__ = __mul__


@methods_of(tuple)
class Tuple(Sequence):
    def __hash__(self: Any) -> Any:
        code = 0
        for item in Unrolled(self):
            code = wrapped("add", wrapped("mul", code, HASH_FACTOR), hash_of(item))
        return code

    def _replace(self: Any, /, **changes: Any) -> Any:
        return replaced(self, **changes)


@methods_of(range)
class Range:
    def __len__(self: Any) -> Any:
        if self.step == 1:
            return max(self.stop - self.start, 0)
        if self.step > 0:
            return max((self.stop - self.start + self.step - 1) // self.step, 0)
        return max((self.start - self.stop - self.step - 1) // -self.step, 0)

    def __getitem__(self: Any, place: Any) -> Any:
        if isinstance(place, slice):
            start, step, count = slice_of(place, len(self))
            first, stride = self.start + start * self.step, step * self.step
            return range(first, first + count * stride, stride)
        size = len(self)
        offset = index(place) + (size if place < 0 else 0)
        if not 0 <= offset < size:
            give_up()
        return self.start + offset * self.step

    def __contains__(self: Any, wanted: Any) -> Any:
        if not isinstance(wanted, int | np.int64):
            return is_among(wanted, self)
        inside = (
            self.start <= wanted < self.stop if self.step > 0 else self.stop < wanted <= self.start
        )
        return inside and (wanted - self.start) % self.step == 0
