"""Sorting, heaps and bisection. Sorts are stable, so they agree with Python's on every tie."""

import bisect
import heapq
from operator import index
from typing import Any

from oddsmith.compiler.library.containers.sequences import INDEXED
from oddsmith.compiler.library.intrinsics import (
    Span,
    Unordered,
    at,
    blank,
    check_untied,
    give_up,
    has_own_order,
    holds_words,
    mismatch,
    pick,
    pinned,
    put,
    refuse,
    wrapped,
)
from oddsmith.compiler.library.registry import replaces, splits

_FEW = 20


@replaces(sorted)
@splits
def in_order(source: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if not isinstance(reverse, int):
        mismatch("this value of reverse=", "Use bool() on it")
    if key is None:
        check_untied(source)
        items = source if isinstance(source, INDEXED) else list(Unordered(source))
        if holds_words(items, 0) and len(items) <= _FEW:
            return _exchanged(items, reverse)
        return _arranged(items, items, reverse)
    listed = list(source)
    return _arranged(listed, [key(item) for item in listed], reverse)


def _exchanged(numbers: Any, reverse: Any) -> Any:
    """A few whole numbers in order: each is passed along those before it, with no branch."""
    size = len(numbers)
    result = blank(list, size + 2, size)
    places = pinned(result)
    for i in Span(0, size):
        carried = at(numbers, i)
        for j in Span(0, i):
            other = at(places, j)
            ahead = carried > other if reverse else carried < other
            put(places, j, pick(ahead, carried, other))
            carried = pick(ahead, other, carried)
        put(places, i, carried)
    return result


def _arranged(items: Any, ranks: Any, reverse: Any) -> Any:
    size = len(items)
    result = blank(list, size + 2, size)
    if size == 0:
        return result
    if isinstance(at(ranks, 0), set | frozenset):
        refuse("sorting sets does not compile", "Sort by their length, or by sorted(set)")
    if isinstance(at(ranks, 0), int | float) and size <= _FEW:
        numbers = pinned(ranks)
        for i in Span(0, size):
            put(result, _place(numbers, size, i, reverse), at(items, i))
    else:
        order = _indexes(ranks, reverse)
        for i in Span(0, size):
            put(result, size - 1 - i if reverse else i, at(items, at(order, i)))
    return result


def _place(ranks: Any, size: Any, i: Any, reverse: Any) -> Any:
    """How many numbers come before one of a few: more work than a sort, but nothing to guess at."""
    place, mine = 0, at(ranks, i)
    for j in Span(0, size):
        other = at(ranks, j)
        ahead = other > mine if reverse else other < mine
        place = wrapped("add", place, ahead | ((other == mine) & (j < i)))
    return place


def _indexes(ranks: Any, reverse: Any) -> Any:
    """The indexes in order of rank. For `reverse`, ties are turned round, to be turned back."""
    size = len(ranks)
    order = blank(list, size, size)
    for i in Span(0, size):
        put(order, i, size - 1 - i if reverse else i)
    if not has_own_order(at(ranks, 0)):
        return _merged(order, ranks)
    # Such a `<` may draw, or go round as rock, paper and scissors do. The result then depends on
    # which pairs are compared, and only the interpreter compares the ones that Python does.
    if size > 1:
        give_up("it sorts objects by their own __lt__; sort with a key")
    return order


def _merged(order: Any, ranks: Any) -> Any:
    size, width = len(ranks), 1
    spare = blank(list, size, size)
    while width < size:
        left = 0
        while left < size:
            middle, stop = min(left + width, size), min(left + 2 * width, size)
            right = middle
            for out in Span(left, stop):
                if right < stop and (
                    left == middle or at(ranks, at(order, right)) < at(ranks, at(order, left))
                ):
                    put(spare, out, at(order, right))
                    right += 1
                else:
                    put(spare, out, at(order, left))
                    left += 1
            left = stop
        order, spare, width = spare, order, 2 * width
    return order


def _truly_ordered(rank: Any) -> Any:
    if has_own_order(rank):
        refuse("nlargest() and nsmallest() by an object's own `<` do not compile", "Use sorted()")
    return rank


def _first(n: Any, iterable: Any, key: Any, reverse: Any) -> Any:
    if n <= 0:
        give_up("no items are wanted")
    if key is None:
        return _truly_ordered(sorted(iterable, reverse=reverse))[:n]
    return sorted(iterable, key=lambda item: _truly_ordered(key(item)), reverse=reverse)[:n]


@replaces(heapq.nlargest)
def largest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _first(n, iterable, key, True)


@replaces(heapq.nsmallest)
def smallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _first(n, iterable, key, False)


def _check_heap(heap: Any) -> None:
    if not isinstance(heap, list):
        mismatch("a heap that is not a list")


def _rise(heap: Any, top: Any, start: Any) -> None:
    place, item = start, heap[start]
    while place > top and item < heap[(place - 1) // 2]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = item


def _sink(heap: Any, top: Any) -> None:
    """Down to a leaf and back up, as `heapq` does it, so that ties fall the same way."""
    place, item = top, heap[top]
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    heap[place] = item
    _rise(heap, top, place)


@replaces(heapq.heappush)
def push_on_heap(heap: Any, item: Any, /) -> None:
    _check_heap(heap)
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


@replaces(heapq.heapreplace)
def replace_top(heap: Any, item: Any, /) -> Any:
    _check_heap(heap)
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@replaces(heapq.heappop)
def pop_from_heap(heap: Any, /) -> Any:
    _check_heap(heap)
    last = heap.pop()
    return replace_top(heap, last) if heap else last


@replaces(heapq.heapify)
def make_heap(items: Any, /) -> None:
    _check_heap(items)
    for top in range(len(items) // 2 - 1, -1, -1):
        _sink(items, top)


def _bisection(goes_after: Any) -> Any:
    def find(a: Any, x: Any, lo: Any = 0, hi: Any = None) -> Any:
        low, high = index(lo), len(a) if hi is None else index(hi)
        if low < 0 or high < 0:
            give_up()
        while low < high:
            middle = (low + high) // 2
            if goes_after(x, a[middle]):
                low = middle + 1
            else:
                high = middle
        return low

    return find


replaces(bisect.bisect_left)(_bisection(lambda x, item: item < x))
replaces(bisect.bisect_right)(_bisection(lambda x, item: not x < item))


@replaces(bisect.insort)
def insert_in_order(a: Any, x: Any) -> None:
    a.insert(bisect.bisect_right(a, x), x)
