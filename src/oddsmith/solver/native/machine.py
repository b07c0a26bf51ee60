"""Runs one step of a game from its key, and makes a key of the game where it has stopped.

    a key          [cut, count, live words..., objects...]
    an instance    [size << 8, words...]
    a sequence     [width << 8 | log2(capacity) << 2 | flags, length, limit, (words), items...]

The objects are those that the live words lead to, in the order in which a copying collector meets
them, and each address is the one that its object will have once the key is restored. So two games
that differ only in where their objects lie have one key, and objects that are shared stay shared.
At an end the key is `[END, size, the outcome's draft...]`.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.compiler.layout.arena import CAPACITY, HEADER, ITEMS, LIMIT
from oddsmith.compiler.library import outcome_table
from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.code import Port, Status
from oddsmith.compiler.llvm.cuts import END, IS_SEQUENCE, LIVE, PAST_LENGTH, STATE, Kind
from oddsmith.compiler.routines import call_address
from oddsmith.compiler.steps import Step

HEAD = 2
"""The words of a key before the live ones."""
MAX_KEY = HEAD + outcome_table.MAX_WORDS
FAILED = -2
REJECTED = -1
"""The size of the draft of a game that failed a `require`."""
# Why a step failed, beside the statuses with which compiled code hands a game back.
TOO_WIDE, FLOAT_USED, TOO_HIGH = range(-3, 0)

_ARENA_WORDS = 1 << 22
FUEL = 1 << 24
_MOVED = cuts.TAG - 1
_LOW = 2**48 - 1
_TOP, _QUEUED = range(2)


class Machine(NamedTuple):
    """A compiled step, with its memory and what is known of each cut."""

    address: int
    ports: Any
    reals: Any
    """The same words, as floats."""
    arena: Any
    base: int
    """The marked address of the arena."""
    draft: Any
    key: Any
    """Where `run` leaves its key."""
    queue: Any
    """The place and the tag of each object that has been met."""
    marks: Any
    kinds: Any
    firsts: Any
    """The live words of cut `n` are described from `firsts[n]` up to `firsts[n + 1]`."""
    webs: Any
    carried: Any
    failure: Any
    """A vector of one."""


def new_machine(step: Step) -> Machine:
    stops = list(step.stops.values())
    sizes = [0, 0, *(len(stop.webs) for stop in stops)]
    ports, arena = np.zeros(STATE + LIVE + max(sizes), np.int64), np.zeros(_ARENA_WORDS, np.int64)
    draft, base = np.zeros(MAX_KEY, np.int64), cuts.POINTER << 48 | arena.ctypes.data
    ports[[Port.ARENA, Port.TOP, Port.END]] = base, base, base + arena.nbytes
    ports[Port.OUTCOMES] = draft.ctypes.data - 8 * outcome_table.DRAFT
    ports[Port.ROOTS], ports[Port.FUEL] = step.roots, FUEL
    failure = np.array([step.native.entry("prepare")(ports.ctypes.data)])
    arena[: (ports[Port.TOP] - base) // 8] = 0
    return Machine(
        step.native.address("play"),
        *(ports, ports.view(np.float64), arena, base, draft),
        key=np.zeros(MAX_KEY + max(sizes), np.int64),
        queue=np.zeros(_ARENA_WORDS, np.int64),
        marks=np.zeros(2, np.int64),
        kinds=np.array([Kind.NOTHING, *(stop.cut.kind for stop in stops)], np.int64),
        firsts=np.cumsum(sizes),
        webs=np.array([web for stop in stops for web in stop.webs], np.int64),
        carried=np.array([flag for stop in stops for flag in stop.carried], np.int64),
        failure=failure,
    )


def run(machine: Machine, words: Any, start: int, end: int) -> int:
    """Go on from the key `words[start:end]` with the VALUE port set. Gives the next key's size."""
    ports, key = machine.ports, machine.key
    _restore(machine, words, start, end)
    ports[STATE + cuts.EARNED], ports[Port.FUEL] = 0, FUEL
    status = call_address(machine.address, ports)
    if ports[cuts.FAULT]:
        return fail(machine, FLOAT_USED)
    key[0], key[1], size = ports[STATE + cuts.CUT], ports[STATE + cuts.COUNT], HEAD
    if status == Status.REJECTED:
        key[0], key[1] = END, REJECTED
    elif status != Status.DONE:
        return fail(machine, status)
    elif key[0] == END:
        size += key[1]
        for i in range(size - HEAD):
            key[HEAD + i] = machine.draft[i]
    else:
        size = _save(machine)
    for i in range(
        ports[Port.TOP] - machine.base >> 3
    ):  # so that no stale word passes for an address
        machine.arena[i] = 0
    return size


def fail(machine: Machine, why: int) -> int:
    machine.failure[0] = why
    return FAILED


def _restore(machine: Machine, words: Any, at: int, end: int) -> None:
    ports, arena, cut = machine.ports, machine.arena, words[at]
    live, top = machine.firsts[cut + 1] - machine.firsts[cut], 0
    ports[STATE + cuts.CUT] = cut
    for i in range(live):
        ports[STATE + LIVE + i] = words[at + HEAD + i]
    at += HEAD + live
    while at < end:
        head = words[at]
        width, at, top = head >> 8, at + 1, top + 1
        arena[top - 1] = cuts.TAG << 48 | width << 2 | head & 3
        count = room = width
        if head & IS_SEQUENCE:
            capacity = 1 << (head >> 2 & 63)
            arena[top], arena[top + LIMIT] = words[at], words[at + 1]
            arena[top + ITEMS], arena[top + CAPACITY] = machine.base + 8 * (top + HEADER), capacity
            count, room = (
                words[at + 2] if head & PAST_LENGTH else words[at] * width,
                capacity * width,
            )
            at, top = at + 2 + (head & PAST_LENGTH), top + HEADER
        for i in range(count):
            arena[top + i] = words[at + i]
        at, top = at + count, top + room
    ports[Port.TOP] = machine.base + 8 * top


def _save(machine: Machine) -> int:
    key, arena, marks = machine.key, machine.arena, machine.marks
    size, done = HEAD + machine.firsts[key[0] + 1] - machine.firsts[key[0]], 0
    marks[_TOP] = marks[_QUEUED] = 0
    for i in range(size - HEAD):
        key[HEAD + i] = _moved(machine, machine.ports[STATE + LIVE + i])
    while done < marks[_QUEUED]:
        at, tag, done = machine.queue[done], machine.queue[done + 1], done + 2
        count = width = tag >> 2
        key[size] = width << 8 | tag & 3
        if tag & IS_SEQUENCE:
            key[size] |= _order(arena[at + CAPACITY]) << 2
            key[size + 1], key[size + 2] = arena[at], arena[at + LIMIT]
            count, size = arena[at + (CAPACITY if tag & PAST_LENGTH else 0)] * width, size + 2
            at = arena[at + ITEMS] - machine.base >> 3
            if tag & PAST_LENGTH:
                while count and not arena[at + count - 1]:
                    count -= 1
                key[size + 1], size = count, size + 1
        if size + count + HEADER >= MAX_KEY or marks[_TOP] > len(arena) >> 1:
            return fail(machine, TOO_WIDE)
        for i in range(count):
            key[size + 1 + i] = _moved(machine, arena[at + i])
        size += count + 1
    return int(size)


def _moved(machine: Machine, word: int) -> int:
    return _moved_object(machine, word) if word >> 48 == cuts.POINTER else word


def _moved_object(machine: Machine, word: int) -> int:
    """The address that an object will have. A huge number that only looks like one stays."""
    arena, marks, at = machine.arena, machine.marks, word - machine.base >> 3
    if word & 7 or not machine.base < word < machine.ports[Port.TOP]:
        return word
    if arena[at - 1] >> 48 == cuts.TAG:
        tag, queued = arena[at - 1] & _LOW, marks[_QUEUED]
        machine.queue[queued], machine.queue[queued + 1], marks[_QUEUED] = at, tag, queued + 2
        arena[at - 1], room = _MOVED << 48 | marks[_TOP] + 1, tag >> 2
        if tag & IS_SEQUENCE:
            room = HEADER + (room << _order(arena[at + CAPACITY]))
        marks[_TOP] += room + 1
    return machine.base + 8 * int(arena[at - 1] & _LOW) if arena[at - 1] >> 48 == _MOVED else word


def _order(capacity: int) -> int:
    """Capacities are rounded up to a power of two, so that few games differ in them alone."""
    order = 4
    while 1 << order < capacity:
        order += 1
    return order
