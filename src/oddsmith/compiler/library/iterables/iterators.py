"""Iterators. Those that a game may keep and step with `next` are objects; the rest, generators."""

import collections
import itertools
from collections import abc
from operator import add, index
from typing import Any

import numpy as np

from oddsmith.compiler.library.containers.mutation_checks import WATCHED, check_version, version_of
from oddsmith.compiler.library.containers.sequences import INDEXED, push
from oddsmith.compiler.library.intrinsics import (
    MISSING,
    Unrolled,
    at,
    changing,
    each,
    give_up,
    is_exploring,
    is_generator,
    is_instance,
    not_yet,
    pure,
    refuse,
    same,
    throw,
    tick,
)
from oddsmith.compiler.library.registry import methods_of, replaces, splits

_BY_INDEX: Any = (*INDEXED, range, collections.deque)
_NUMBERS: Any = (int, float, np.int64)


@methods_of(abc.Iterator)
class Iterator:
    """Has `_more()`, which says whether there is an item, and `_take()`, which gives it."""


class Walk(Iterator):
    def __init__(self, items: Any, start: Any, step: Any) -> None:
        self._items, self._place, self._step = items, start, step
        self._version = version_of(items)

    def _more(self) -> Any:
        if isinstance(self._items, WATCHED):
            check_version(version_of(self._items), self._version)
        if not 0 <= self._place < len(self._items):
            self._place = -1
        return self._place >= 0

    def _take(self) -> Any:
        changing(self)
        self._place += self._step
        return _read(self._items, self._place - self._step)


@replaces(itertools.count)
class Count(Iterator):
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        if isinstance(start, bool) or not (
            isinstance(start, _NUMBERS) and isinstance(step, _NUMBERS)
        ):
            refuse("count() of anything but numbers does not compile", "Use a while loop")
        self._next, self._step = start, step

    def _more(self) -> Any:
        return True

    def _take(self) -> Any:
        changing(self)
        number = self._next
        self._next = number + self._step
        return number


@replaces(itertools.cycle)
class Cycle(Iterator):
    def __init__(self, items: Any, /) -> None:
        self._first, self._place = Walk(_column(items), 0, 1), 0
        self._seen: Any = []

    def _more(self) -> Any:
        return len(self._seen) > 0 or self._first._more()

    def _take(self) -> Any:
        changing(self)
        if self._first._more():
            push(self._seen, self._first._take())
            return self._seen[-1]
        item = at(self._seen, self._place)
        self._place = 0 if self._place + 1 == len(self._seen) else self._place + 1
        return item


def drain(iterator: Any) -> Any:
    while iterator._more():
        tick()
        yield iterator._take()


def _is_stepped(source: Any) -> Any:
    return isinstance(source, abc.Iterator) and not is_generator(source)


def _every(source: Any) -> Any:
    yield from source


def _calls(function: Any, sentinel: Any) -> Any:
    while not same(item := function(), sentinel):
        tick()
        yield item


@replaces(iter)
@splits
def iterator_of(source: Any, sentinel: Any = MISSING, /) -> Any:
    if sentinel is not MISSING:
        return _calls(source, sentinel)
    if isinstance(source, abc.Iterator):
        return source
    return Walk(source, 0, 1) if isinstance(source, _BY_INDEX) else _every(source)


@replaces(reversed)
@splits
def backwards(source: Any, /) -> Any:
    if is_exploring() and isinstance(source, dict | abc.MappingView):  # it may change meanwhile
        refuse("reversed() over a dict is not explored in compiled code", "")
    items = _column(source)
    return Walk(items, len(items) - 1, -1)


@replaces(next)
@splits
def next_item(iterator: Any, default: Any = MISSING, /) -> Any:
    if not isinstance(iterator, abc.Iterator):
        give_up()
    for item in iterator:
        return item
    return throw(StopIteration) if default is MISSING else default


@replaces(enumerate)
def numbered(iterable: Any, start: Any = 0) -> Any:
    number = index(start)
    for item in iterable:
        yield number, item
        number += 1


@splits
def _column(source: Any) -> Any:
    """Something that can be read by index or by step, alongside a loop over something else."""
    if is_generator(source):
        refuse("a generator in this place does not compile", "Wrap it in list()")
    if is_instance(source):
        refuse("an object's own __iter__ in this place does not compile", "Wrap it in list()")
    if isinstance(source, (_BY_INDEX, abc.ItemsView)) or _is_stepped(source):
        return source
    if isinstance(source, abc.ValuesView):
        return source._column()  # type: ignore[attr-defined]
    return list(source)


@splits
def _has(column: Any, place: Any) -> Any:
    return column._more() if _is_stepped(column) else place < len(column)


def _pair_at(view: Any, place: Any) -> Any:
    return at(view._table._keys, place), at(view._table._values, place)


@splits
def _read(column: Any, place: Any) -> Any:
    if _is_stepped(column):
        return column._take()
    if isinstance(column, abc.ItemsView):
        return _pair_at(column, place)
    return column[place] if isinstance(column, range) else at(column, place)


@replaces(zip)
def zipped(first: Any, /, *others: Any, strict: Any = False) -> Any:
    columns, place = each(_column, others), 0
    for column in Unrolled(columns[:-1]):
        if _is_stepped(column):
            refuse("an iterator in the middle of zip() does not compile", "Wrap it in list()")
    versions = each(version_of, others)
    for item in first:
        check_version(each(version_of, others), versions)
        for column in Unrolled(columns):
            if not _has(column, place):
                if strict:
                    give_up()
                return
        yield (item, *each(lambda one: _read(one, place), columns))  # noqa: B023
        place += 1
    if strict:
        for column in Unrolled(columns):
            if _has(column, place):
                give_up()


def transposed(rows: Any, /, *, strict: Any = False) -> Any:
    lines = list(rows)
    for line in lines:
        if not isinstance(line, _BY_INDEX):
            refuse("zip(*rows) of anything but sequences does not compile", "Use lists")
        if strict and len(line) != len(lines[0]):
            give_up()
    place = 0
    while lines and all(place < len(line) for line in lines):
        yield tuple([line[place] for line in lines])
        place += 1


@replaces(itertools.zip_longest)
def zipped_to_longest(*sources: Any, fillvalue: Any = None) -> Any:
    columns, place = each(_column, sources), 0
    versions = each(version_of, sources)
    while any(_has(column, place) for column in Unrolled(columns)):
        tick()
        yield each(lambda one: _read(one, place) if _has(one, place) else fillvalue, columns)  # noqa: B023
        check_version(each(version_of, sources), versions)
        place += 1


@replaces(itertools.compress)
def compressed(data: Any, selectors: Any) -> Any:
    return (item for item, keep in zip(data, selectors, strict=False) if keep)


@replaces(map)
def mapped(function: Any, first: Any, /, *others: Any) -> Any:
    for items in zip(first, *others, strict=False):
        yield function(*items)


@replaces(itertools.starmap)
def star_mapped(function: Any, source: Any, /) -> Any:
    for items in source:
        yield function(*items)


@replaces(filter)
def filtered(keep: Any, source: Any, /) -> Any:
    for item in source:
        if item if keep is None else keep(item):
            yield item


@replaces(itertools.takewhile)
def taken_while(keep: Any, source: Any, /) -> Any:
    for item in source:
        if not keep(item):
            return
        yield item


@replaces(itertools.dropwhile)
def dropped_while(drop: Any, source: Any, /) -> Any:
    started = False
    for item in source:
        if started or not drop(item):
            started = True
            yield item


@replaces(itertools.chain)
def chained(*sources: Any) -> Any:
    for source in Unrolled(sources):
        yield from source


@methods_of(itertools.chain)
class Chain:
    @staticmethod
    def from_iterable(sources: Any, /) -> Any:
        for source in sources:
            yield from source


@replaces(itertools.repeat)
def repeated(object: Any, times: Any = MISSING) -> Any:
    for _ in itertools.count() if times is MISSING else range(times):
        yield object


@replaces(itertools.islice)
def part_of(source: Any, first: Any, second: Any = MISSING, /) -> Any:
    start = 0 if second is MISSING or first is None else index(first)
    stop, place = first if second is MISSING else second, 0
    if start < 0 or (stop is not None and stop < start):
        give_up()
    if stop != 0:
        for item in source:
            if place >= start:
                yield item
            place += 1
            if place == stop:
                return


@replaces(itertools.accumulate)
def accumulated(iterable: Any, func: Any = add, *, initial: Any = None) -> Any:
    started, result = False, not_yet()
    for item in iterable if initial is None else itertools.chain((initial,), iterable):
        result = func(result, item) if started else item
        started = True
        yield result


@replaces(itertools.pairwise)
def in_pairs(source: Any, /) -> Any:
    started, previous = False, not_yet()
    for item in source:
        if started:
            yield previous, item
        started, previous = True, item


@replaces(itertools.groupby)
def grouped(iterable: Any, key: Any = None) -> Any:
    items, start = list(_column(iterable)), 0
    keys = items if key is None else [pure(key, item) for item in items]
    while start < len(items):
        shared, stop = at(keys, start), start + 1
        while stop < len(items) and same(shared, at(keys, stop)):
            stop += 1
        group = Walk(items[start:stop], 0, 1)
        yield shared, group
        group._place, start = -1, stop
        if isinstance(iterable, list) and iterable != items:
            give_up("a list changed while it was grouped")
