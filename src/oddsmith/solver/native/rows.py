"""Follows a game through all its draws, as far as the next states that are worth storing.

Those are the games at an anchor: an end, a decision, or the head of a loop. The games at the draws
between are kept only in a memo, each with its row: the anchors that it leads to, and their chances.

A word that is only carried along or added to is set to 0 first, and added back to the row. So the
dice of a battle are rolled once, and not once for each size of the armies:

    (3 dice v 2, a=0, d=0)  ->  (a=-2, d=0) 0.29, (a=-1, d=-1) 0.34, (a=0, d=-2) 0.37

A draw becomes an anchor too if a game comes back to it, or if rows multiply through it.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.compiler.llvm.code import Port
from oddsmith.compiler.llvm.cuts import BOUND, EARNED, SPAN, STATE, VALUE, Kind
from oddsmith.solver.native.machine import (
    FAILED,
    FLOAT_USED,
    FUEL,
    HEAD,
    TOO_HIGH,
    Machine,
    fail,
    run,
)
from oddsmith.solver.native.tables import NO_ROOM, Table, intern, new_table

NEW_ANCHOR = -3
PENDING, ENTRIES, EFFORT, OLD_HITS, OLD, DEADLINE = range(6)
"""The places in `Memo.counts`. Keys below OLD are from before the state that is being expanded."""

_DEEPEST = 200
_LONG_ROW, _LONGEST_ROW = 32, 512
_SMALL = 2**60
_UNDER_WAY = -1
_SLIVER = 2.0**-50
"""Thresholds of a float that are this close differ only by rounding, and are taken for one."""


class Edges(NamedTuple):
    targets: Any
    chances: Any
    gains: Any
    """Each reward times its chance."""


class Memo(NamedTuple):
    keys: Table
    starts: Any
    sizes: Any
    """Of each key's row in `rows`; 0 if that is not known."""
    rows: Edges
    pending: Edges
    """A stack of the rows that are being gathered."""
    places: Any
    """Where a target is in the row that is being merged."""
    bases: Any
    """For each depth, the words that were set to 0."""
    shifts: Any
    """The same for one depth, by web."""
    is_anchor: Any
    splits_rows: bool
    counts: Any


def new_memo(machine: Machine, keys: int, is_anchor: Any, splits_rows: bool) -> Memo:
    def edges(size: int) -> Edges:
        return Edges(np.empty(size, np.int32), np.empty(size), np.empty(size))

    starts, sizes, places = (np.zeros(keys, np.int32) for _ in range(3))
    return Memo(
        *(
            new_table(keys, 16 * keys, np.int64),
            starts,
            sizes,
            edges(4 * keys),
            edges(keys),
            places,
        ),
        bases=np.zeros((_DEEPEST + 1) * len(machine.ports), np.int64),
        shifts=np.zeros(len(machine.webs) + 1, np.int64),
        is_anchor=is_anchor,
        splits_rows=splits_rows,
        counts=np.zeros(DEADLINE + 1, np.int64),
    )


def clear(memo: Memo) -> None:
    for vector in (memo.keys.slots, memo.keys.count, memo.sizes, memo.shifts, memo.counts):
        vector.fill(0)


def find_row(machine: Machine, memo: Memo, size: int, depth: int) -> int:
    """The number in the memo of the machine's key, with its row known; or else why not."""
    key, cut, bases = machine.key, machine.key[0], depth * len(machine.ports)
    first = machine.firsts[cut]
    for i in range(machine.firsts[cut + 1] - first):
        is_carried = machine.carried[first + i] and -_SMALL < key[HEAD + i] < _SMALL
        memo.bases[bases + i] = key[HEAD + i] if is_carried else 0
        key[HEAD + i] -= memo.bases[bases + i]
    node = intern(memo.keys, key, size)
    if node < 0 or memo.sizes[node] > 0:
        memo.counts[OLD_HITS] += 0 <= node < memo.counts[OLD]
        return node
    if memo.sizes[node] == _UNDER_WAY or depth == _DEEPEST:
        memo.is_anchor[cut] = 1
        return NEW_ANCHOR
    memo.sizes[node] = _UNDER_WAY
    return _gather(machine, memo, node, depth)


def set_shifts(machine: Machine, memo: Memo, node: int, depth: int, factor: int) -> int:
    """Ready `shifted` for a node's row, and tell if it is needed. A factor of 0 undoes that."""
    cut, is_any = memo.keys.items[memo.keys.offsets[node]], 0
    first = machine.firsts[cut]
    for i in range(machine.firsts[cut + 1] - first):
        base = memo.bases[depth * len(machine.ports) + i]
        if base:
            memo.shifts[machine.webs[first + i]], is_any = base * factor, 1
    return is_any


def shifted(machine: Machine, memo: Memo, target: int) -> int:
    """Make the machine's key that of a row's target, with the carried words added back."""
    key, start = machine.key, memo.keys.offsets[target]
    size = memo.keys.offsets[target + 1] - start
    for i in range(size):
        key[i] = memo.keys.items[start + i]
    first = machine.firsts[key[0]]
    for i in range(machine.firsts[key[0] + 1] - first):
        shift = memo.shifts[machine.webs[first + i]]
        if shift and not -_SMALL < key[HEAD + i] < _SMALL:
            return fail(machine, TOO_HIGH)
        key[HEAD + i] += shift
    memo.counts[EFFORT] += 12 + size
    return int(size)


def _gather(machine: Machine, memo: Memo, node: int, depth: int) -> int:
    """Run the step for each value of a node's draw that makes a difference, and keep its row."""
    start, end = memo.keys.offsets[node], memo.keys.offsets[node + 1]
    is_float, count = (
        machine.kinds[memo.keys.items[start]] == Kind.UNIFORM,
        memo.keys.items[start + 1],
    )
    value, low, first, widest, widest_cut = 0, 0.0, memo.counts[PENDING], 1, 0
    while low < 1.0 if is_float else value < count:
        machine.ports[VALUE], machine.ports[SPAN] = value, count - value
        if is_float:
            machine.reals[VALUE], machine.reals[BOUND] = low * (1.0 + _SLIVER), 1.0
        size = run(machine, memo.keys.items, start, end)
        if size < 0:
            return FAILED
        if is_float:
            high = machine.reals[BOUND]
            if 0.0 < 1.0 - high <= _SLIVER:
                # A lone threshold is no sum of shares, and Python's engine forgives only half.
                if not low or 1.0 - high > _SLIVER / 2:
                    return fail(machine, FLOAT_USED)
                high = 1.0
            chance, low = high - low, high
        else:
            chance, value = machine.ports[SPAN] / count, value + machine.ports[SPAN]
        memo.counts[EFFORT] += 20 + end - start + size + (FUEL - machine.ports[Port.FUEL] << 1)
        cut, before = machine.key[0], memo.counts[PENDING]
        result = _follow(machine, memo, size, depth + 1, chance)
        if result < 0 or memo.counts[EFFORT] > memo.counts[DEADLINE]:
            return min(result, NO_ROOM)
        if memo.counts[PENDING] - before > widest:
            widest, widest_cut = memo.counts[PENDING] - before, cut
    gathered = memo.counts[PENDING] - first
    size = _merge(memo, node, first)
    is_wide = size > _LONGEST_ROW or (size > _LONG_ROW and 2 * size > gathered)
    if is_wide and widest_cut and memo.splits_rows:
        memo.is_anchor[widest_cut] = 1
        return NEW_ANCHOR
    return node if size > 0 else NO_ROOM


def _follow(machine: Machine, memo: Memo, size: int, depth: int, chance: float) -> int:
    """Put the anchors that the machine's key leads to on the stack."""
    reward = machine.reals[STATE + EARNED]
    if memo.is_anchor[machine.key[0]]:
        return _push(memo, intern(memo.keys, machine.key, size), chance, chance * reward)
    node = find_row(machine, memo, size, depth)
    if node < 0:
        return node
    rows, is_shifted = memo.rows, set_shifts(machine, memo, node, depth, 1)
    for at in range(memo.starts[node], memo.starts[node] + memo.sizes[node]):
        target = rows.targets[at]
        if is_shifted:
            size = shifted(machine, memo, target)
            if size < 0:
                return FAILED
            target = intern(memo.keys, machine.key, size)
        gain = chance * (rows.gains[at] + rows.chances[at] * reward)
        if _push(memo, target, chance * rows.chances[at], gain) < 0:
            return NO_ROOM
    return set_shifts(machine, memo, node, depth, 0) if is_shifted else 0


def _push(memo: Memo, target: int, chance: float, gain: float) -> int:
    pending, at = memo.pending, memo.counts[PENDING]
    if target < 0 or at == len(pending.targets):
        return NO_ROOM
    pending.targets[at], pending.chances[at], pending.gains[at] = target, chance, gain
    memo.counts[PENDING] = at + 1
    return 0


def _merge(memo: Memo, node: int, first: int) -> int:
    """Make the top of the stack a node's row, with each target once. Gives its size."""
    pending, rows, last = memo.pending, memo.rows, memo.counts[PENDING]
    start = end = memo.counts[ENTRIES]
    if start + last - first > len(rows.targets):
        return NO_ROOM
    for i in range(first, last):
        target = pending.targets[i]
        at = memo.places[target]
        if not (start <= at < end and rows.targets[at] == target):
            at, memo.places[target], end = end, end, end + 1
            rows.targets[at], rows.chances[at], rows.gains[at] = target, 0.0, 0.0
        rows.chances[at] += pending.chances[i]
        rows.gains[at] += pending.gains[i]
    memo.starts[node], memo.sizes[node] = start, end - start
    memo.counts[PENDING], memo.counts[ENTRIES] = first, end
    memo.counts[EFFORT] += 2 * (last - first)
    return int(end - start)
