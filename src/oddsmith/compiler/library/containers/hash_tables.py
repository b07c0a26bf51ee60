"""The hash table under dicts and sets: a list of keys, in order of arrival, and an index to it.

A slot of the index is 0 if free, and else holds 31 bits of a key's hash above the key's place plus
one. So the index can be grown and mended by code that knows nothing of the keys' type.
"""

from typing import Any

from oddsmith.compiler.library.containers.sequences import place_among
from oddsmith.compiler.library.intrinsics import (
    Span,
    at,
    bits_of,
    blank,
    copy_into,
    hash_of,
    holds_words,
    pick,
    pinned,
    put,
    reserve,
    resize,
    same,
    truncated,
    wrapped,
    zero,
)
from oddsmith.compiler.library.registry import called

FIRST_SLOTS = 32
_SHORT = 4
_PLACE = 2**32 - 1


def slots_for(size: int) -> int:
    """The size of the index of a table that will never grow."""
    return max(FIRST_SLOTS, 1 << (2 * size).bit_length())


def hash_float(number: Any) -> Any:
    if -9e18 < number < 9e18 and truncated(number) == number:
        return truncated(number)
    return wrapped("lshr", wrapped("mul", bits_of(number), 0x2545F4914F6CDD1D), 20)


def _code(key: Any) -> Any:
    """Small numbers keep their value, and so never collide; larger ones are scattered."""
    code = hash_of(key)
    scattered = wrapped("lshr", wrapped("mul", code >> 5, 0x2545F4914F6CDD1D), 33)
    return wrapped("add", code, scattered) & 0x7FFFFFFF


def entry_for(code: Any, place: Any) -> Any:
    return wrapped("add", wrapped("shl", code, 32), wrapped("add", place, 1))


def empty_slots(size: Any) -> Any:
    slots = blank(list, size, size)
    zero(slots, size)
    return slots


def _enter(slots: Any, entry: Any) -> None:
    mask = len(slots) - 1
    slot = (entry >> 32) & mask
    while at(slots, slot):
        slot = (slot + 1) & mask
    put(slots, slot, entry)


@called
def _doubled(slots: Any) -> Any:
    larger = empty_slots(2 * len(slots))
    for entry in slots:
        if entry:
            _enter(larger, entry)
    return larger


@called
def vacate(slots: Any, slot: Any) -> None:
    """Free a slot, and enter again the entries after it, which may have been pushed past it."""
    mask = len(slots) - 1
    put(slots, slot, 0)
    later = (slot + 1) & mask
    while entry := at(slots, later):
        put(slots, later, 0)
        _enter(slots, entry)
        later = (later + 1) & mask


def place_in(slots: Any, slot: Any) -> Any:
    """The place in the keys that a slot points to, or -1."""
    return wrapped("sub nsw", at(slots, slot) & _PLACE, 1)


def is_crowded(size: Any, slots: Any) -> Any:
    return size > slots >> 1


def claim(keys: Any, size: Any, slots: Any, width: Any, key: Any) -> Any:
    """The place of a key, and the number of keys once it is among them.

    Whether it is new is a toss-up that a branch would often guess wrong. So the key is put after
    the last one in any case, and a free slot is taken to point there.
    """
    code, mask = _code(key), wrapped("sub", width, 1)
    put(keys, size, key)
    slot = code & mask
    while True:
        found = place_in(slots, slot)
        place = pick(found < 0, size, found)
        if same(at(keys, place), key):
            put(slots, slot, entry_for(code, place))
            return place, wrapped("add", size, found < 0)
        slot = wrapped("add", slot, 1) & mask


class HashTable:
    """The keys always have room for as many items as there are slots."""

    def __init__(self) -> None:
        self._keys = blank(list, FIRST_SLOTS + 1)
        self._slots = empty_slots(FIRST_SLOTS)

    def __len__(self) -> Any:
        return len(self._keys)

    def __contains__(self, key: Any) -> Any:
        return self._find(key) >= 0

    def _slot(self, key: Any) -> Any:
        """The slot that points to a key, or else a free one."""
        slots, mask = self._slots, wrapped("sub", len(self._slots), 1)
        slot = _code(key) & mask
        while (place := place_in(slots, slot)) >= 0 and not same(at(self._keys, place), key):
            slot = wrapped("add", slot, 1) & mask
        return slot

    def _is_short(self, key: Any) -> Any:
        """Whether to look at every key, which for a few words is quicker than hashing."""
        return holds_words(self._keys, key) and len(self._keys) <= _SHORT

    def _find(self, key: Any) -> Any:
        if self._is_short(key):
            place = place_among(pinned(self._keys), key, _SHORT)
            return pick(place < len(self._keys), place, -1)
        return place_in(self._slots, self._slot(key))

    def _claim(self, key: Any) -> Any:
        """The place of a key, which is added if it is new."""
        keys, slots = self._keys, self._slots
        place, size = claim(pinned(keys), len(keys), pinned(slots), len(slots), key)
        self._settle(size)
        return place

    def _settle(self, size: Any) -> None:
        resize(self._keys, size)
        if is_crowded(size, len(self._slots)):
            self._slots = _doubled(self._slots)
            self._reserve(len(self._slots))

    def _reserve(self, capacity: Any) -> None:
        reserve(self._keys, capacity)

    def _copy_keys(self, other: Any) -> None:
        size, slots = len(other._keys), len(other._slots)
        self._slots = blank(list, slots, slots)
        copy_into(self._slots, 0, other._slots, 0, slots)
        self._reserve(slots)
        copy_into(self._keys, 0, other._keys, 0, size)
        resize(self._keys, size)

    def _clear_keys(self) -> None:
        resize(self._keys, 0)
        zero(self._slots, len(self._slots))


def index_all(tables: Any) -> None:
    """Fill in the indexes of constant tables, whose hashes only compiled code can work out."""
    for table in tables:
        enter_all(table)


def enter_all(table: Any) -> None:
    for place in Span(0, len(table._keys)):
        _enter(table._slots, entry_for(_code(at(table._keys, place)), place))
