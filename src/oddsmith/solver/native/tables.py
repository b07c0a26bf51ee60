"""A hash table that numbers keys from 0, and a packing of a key's words into few bytes."""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.compiler.llvm.cuts import POINTER
from oddsmith.compiler.routines import compiled

NO_ROOM = -1
BYTES_A_WORD = 9
"""The most that `pack` writes."""
_LOW, _POSITIVE = 2**32 - 1, 2**63 - 1
_MIX = 0x2545F4914F6CDD1D
_LEAST, _LONG, _ADDRESS, _PAIR = -16, 224, 232, 240


class Table(NamedTuple):
    """Key `n` is `items[offsets[n]:offsets[n + 1]]`."""

    slots: Any
    """0 if free, and else 31 bits of a key's hash above its number plus one."""
    offsets: Any
    items: Any
    count: Any
    """A vector of one."""


def new_table(keys: int, items: int, dtype: type) -> Table:
    """With room for `keys` keys, a power of two, that have `items` items in all."""
    slots, offsets = np.zeros(2 * keys, np.int64), np.zeros(keys + 1, np.int32)
    return Table(slots, offsets, np.zeros(items, dtype), np.zeros(1, np.int64))


def intern(table: Table, key: Any, size: int) -> int:
    """The number of the key that is the first `size` items of `key`."""
    return enter(table, key, 0, size, code_of(key, size))


def enter(table: Table, key: Any, first: int, size: int, code: int) -> int:
    """The same from the item `first` on, for a key whose hash is known."""
    slots, items, slot = table.slots, table.items, _slot(table, key, first, size, code)
    if slots[slot]:
        return int(slots[slot] & _LOW) - 1
    number = table.count[0]
    start = table.offsets[number]
    if number + 1 == len(table.offsets) or start + size > len(items):
        return NO_ROOM
    for i in range(size):
        items[start + i] = key[first + i]
    table.offsets[number + 1], table.count[0] = start + size, number + 1
    slots[slot] = code << 32 | number + 1
    return int(number)


def find(table: Table, words: list[int], arena: int) -> int:
    """The number of the key that some words were packed into, or -1. This runs as Python."""
    packed = bytearray(BYTES_A_WORD * len(words))
    size, code = pack(words, len(words), arena, packed, 0), code_of(words, len(words))
    return int(table.slots[_slot(table, packed, 0, size, code)] & _LOW) - 1


def code_of(key: Any, size: int) -> int:
    """A hash of 31 bits."""
    code = size
    for i in range(size):
        code = (code ^ code >> 32 ^ key[i]) * _MIX & _POSITIVE
    return (code ^ code >> 29) * _MIX >> 32 & 0x7FFFFFFF


def _slot(table: Table, key: Any, first: int, size: int, code: int) -> int:
    """The slot that holds a key, or else the free one for it."""
    slots, items, mask = table.slots, table.items, len(table.slots) - 1
    slot = code & mask
    while slots[slot]:
        if slots[slot] >> 32 == code:
            number = (slots[slot] & _LOW) - 1
            start = table.offsets[number]
            differs = table.offsets[number + 1] - start ^ size
            for i in range(0 if differs else size):
                differs |= items[start + i] ^ key[first + i]
            if not differs:
                break
        slot = slot + 1 & mask
    return slot


def with_room(table: Table, size: int) -> Table:
    """The table, grown if it cannot take one more key of `size` items."""
    count = int(table.count[0])
    extend(table.offsets, count + 2)
    extend(table.items, int(table.offsets[count]) + size)
    if len(table.offsets) < 0.7 * len(table.slots):
        return table
    slots = np.zeros(4 * len(table.slots) if count < 2**20 else 2 * len(table.slots), np.int64)
    compiled(_enter_all)(table.slots, slots)
    return table._replace(slots=slots)


def extend(vector: Any, wanted: int) -> None:
    """Lengthen a vector in place if it is short. A large one grows slowly, to waste little."""
    if len(vector) < wanted:
        vector.resize(2 * wanted if wanted < 2**20 else wanted + wanted // 12, refcheck=False)


def _enter_all(old: Any, slots: Any) -> None:
    mask = len(slots) - 1
    for i in range(len(old)):
        if old[i]:
            slot = old[i] >> 32 & mask
            while slots[slot]:
                slot = slot + 1 & mask
            slots[slot] = old[i]


def pack(words: Any, size: int, arena: int, packed: Any, at: int) -> int:
    """Write words as bytes from `at` on, and give their end. An address is its place in `arena`.

    A small number is one byte, and one below 4,096 is two. Any other is a byte for its kind and
    length, and then its own bytes.

    >>> packed, words = bytearray(9), [0, 0, 0, 0]
    >>> used = pack([3, -1, 1000, -70_000], 4, 0, packed, 0)
    >>> used, unpack(packed, 0, used, 0, words), words
    (8, 4, [3, -1, 1000, -70000])
    """
    for i in range(size):
        word, first = words[i], at
        if _LEAST <= word < _LONG + _LEAST:
            packed[at] = word - _LEAST
        elif not word >> 12:
            packed[at], packed[at + 1], at = _PAIR + (word >> 8), word & 255, at + 1
        else:
            kind = _ADDRESS if word >> 48 == POINTER else _LONG
            word -= arena if kind == _ADDRESS else 0
            while not -128 <= word < 128:
                at += 1
                packed[at], word = word & 255, word >> 8
            packed[first] = kind + at - first
            at += 1
            packed[at] = word + 128
        at += 1
    return at


def unpack(packed: Any, at: int, end: int, arena: int, words: Any) -> int:
    """Read back the words that `pack` wrote, and give their count."""
    size = 0
    while at < end:
        kind = packed[at]
        word = kind + _LEAST
        if kind >= _PAIR:
            word, at = kind - _PAIR << 8 | packed[at + 1], at + 1
        elif kind >= _LONG:
            last = at + 1 + (kind & 7)
            word = packed[last] - 128
            for place in range(last - 1, at, -1):
                word = word << 8 | packed[place]
            word, at = word + (arena if kind >= _ADDRESS else 0), last
        words[size], size, at = word, size + 1, at + 1
    return size
