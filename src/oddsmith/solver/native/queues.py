"""Keys that wait to be numbered, so that a large table's memory is fetched for many at once.

A slot of such a table is rarely in the processor's cache. Waiting for each in turn would take as
long as all the rest of an exploration.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.solver.native.tables import NO_ROOM, Table, code_of, enter, pack

_KEYS = 256
_RUN = 6  # slots, within which most searches end
_COUNT, _NUMBERED, _FETCHED = range(3)


class Queue(NamedTuple):
    """Key `n` is packed in `items[offsets[n]:offsets[n + 1]]`."""

    items: Any
    offsets: Any
    codes: Any
    places: Any
    """Where the number of each is to be written."""
    marks: Any


def new_queue(longest: int) -> Queue:
    """For keys of up to so many bytes."""
    offsets, codes, places = np.zeros((3, _KEYS + 1), np.int64)
    return Queue(np.zeros(2 * longest, np.uint8), offsets, codes, places, np.zeros(3, np.int64))


def is_full(queue: Queue) -> Any:
    count = queue.marks[_COUNT]
    return count == _KEYS or 2 * queue.offsets[count] > len(queue.items)


def put(queue: Queue, words: Any, size: int, arena: int, place: int) -> None:
    """Add a key to a queue that is not full."""
    count = queue.marks[_COUNT]
    queue.offsets[count + 1] = pack(words, size, arena, queue.items, queue.offsets[count])
    queue.codes[count], queue.places[count] = code_of(words, size), place
    queue.marks[_COUNT] = count + 1


def number_all(queue: Queue, table: Table, numbers: Any) -> int:
    """Empty the queue into a table, or as much of it as there is room for."""
    marks, slots, mask, fetched = queue.marks, table.slots, len(table.slots) - 1, 0
    for at in range(marks[_NUMBERED], marks[_COUNT]):
        fetched ^= slots[queue.codes[at] & mask] ^ slots[queue.codes[at] + _RUN & mask]
    marks[_FETCHED] = fetched  # or the loop would be dropped as useless
    for at in range(marks[_NUMBERED], marks[_COUNT]):
        first = queue.offsets[at]
        number = enter(table, queue.items, first, queue.offsets[at + 1] - first, queue.codes[at])
        if number < 0:
            marks[_NUMBERED] = at
            return NO_ROOM
        numbers[queue.places[at]] = number
    marks[_COUNT] = marks[_NUMBERED] = 0
    return 0
