"""Takes a game's stored states in the order in which they were met, and writes their edges."""

from typing import Any, NamedTuple

from oddsmith.compiler.llvm.code import Port
from oddsmith.compiler.llvm.cuts import DESCRIBE, EARNED, END, SPAN, STATE, VALUE, Kind
from oddsmith.solver.native.machine import FUEL, Machine, run
from oddsmith.solver.native.queues import Queue, is_full, number_all, put
from oddsmith.solver.native.rows import (
    DEADLINE,
    EFFORT,
    NEW_ANCHOR,
    OLD,
    Memo,
    find_row,
    set_shifts,
    shifted,
)
from oddsmith.solver.native.tables import Table, unpack

FULL = -4
CHANCE, ENDED = 2, 3
"""The owners of the states at which neither player 0 nor player 1 moves."""
_LONGEST_TURN = 1 << 28
_SHORT_KEY = 32  # words; a longer one costs more to store than to find
_FEW_FACES = 8


class Graph(NamedTuple):
    """The edges of state `n` are `starts[n]` up to `starts[n + 1]`, if it is below `done[0]`."""

    states: Table
    starts: Any
    targets: Any
    chances: Any
    rewards: Any
    """Empty, if the game earns none."""
    owners: Any
    shown: Table
    """The distinct drafts of what is seen, each after the number of its cut."""
    views: Any
    """For each state its number in `shown`, or -1. Empty, if no cut shows anything."""
    done: Any
    """Then the edges that there must be room for, and the effort at which to stop."""
    met: Queue
    """The targets that have no number yet."""
    seen: Queue
    """The same for views."""
    held: Any
    is_direct: Any
    """Whether a cut has so far led by one draw to a few anchors, and so needs no memo. Two of
    its edges may then have one target, which only best play allows."""


def expand(machine: Machine, memo: Memo, graph: Graph) -> int:
    """Go on until all states are done or the memo has counted enough effort. Below 0: why not."""
    states = graph.states
    while True:
        state, is_late = graph.done[0], memo.counts[EFFORT] >= graph.done[2]
        if is_late or state == states.count[0]:
            result = catch_up(graph)
            if result or is_late or state == states.count[0]:
                return result
        start, end = states.offsets[state], states.offsets[state + 1]
        size = unpack(states.items, start, end, machine.base, graph.held)
        last = expand_one(machine, memo, graph, state, size)
        if last < 0:
            return last
        graph.starts[state + 1], graph.done[0] = last, state + 1
        memo.counts[EFFORT] += 40


def catch_up(graph: Graph) -> int:
    """Number all the targets and views that wait."""
    if number_all(graph.met, graph.states, graph.targets) < 0:
        return FULL
    return FULL if number_all(graph.seen, graph.shown, graph.views) < 0 else 0


def expand_one(machine: Machine, memo: Memo, graph: Graph, state: int, size: int) -> int:
    """Write the edges of the state that is held, and give the place after them."""
    cut, at = graph.held[0], graph.starts[state]
    kind = machine.kinds[cut]
    graph.owners[state] = ENDED if cut == END else CHANCE
    if len(graph.views):
        graph.views[state] = -1
        if kind >= Kind.DECISION:
            result = _describe(machine, graph, state, size)
            if result < 0:
                return result
    if kind == Kind.DECISION:
        graph.owners[state] = graph.held[1] & 1
        for option in range(graph.held[1] >> 1):
            machine.ports[VALUE] = option
            after = run(machine, graph.held, 0, size)
            at = _add_edge(machine, graph, at, after, 1.0, machine.reals[STATE + EARNED])
            if at < 0:
                break
            memo.counts[EFFORT] += 60 + 2 * size
    elif cut != END:
        if graph.is_direct[cut]:
            return _add_faces(machine, memo, graph, at, size)
        for i in range(size):
            machine.key[i] = graph.held[i]
        memo.counts[OLD] = memo.keys.count[0]
        memo.counts[DEADLINE] = memo.counts[EFFORT] + _LONGEST_TURN
        node = find_row(machine, memo, size, 0)
        return node if node < 0 else _add_row(machine, memo, graph, at, node)
    return int(at)


def _describe(machine: Machine, graph: Graph, state: int, size: int) -> int:
    machine.ports[VALUE] = DESCRIBE
    size = run(machine, graph.held, 0, size)
    if size < 0:
        return size
    machine.key[0] = graph.held[0]
    if is_full(graph.seen) and catch_up(graph):
        return FULL
    put(graph.seen, machine.key, size, machine.base, state)
    return 0


def _add_faces(machine: Machine, memo: Memo, graph: Graph, at: int, size: int) -> int:
    """Write an edge for each face of the next draw, or else leave the cut to the memo."""
    ports, held, cut, earned = machine.ports, graph.held, graph.held[0], 0.0
    if machine.kinds[cut] == Kind.NOTHING:
        size, earned = run(machine, held, 0, size), machine.reals[STATE + EARNED]
        if size < 0 or memo.is_anchor[machine.key[0]]:
            return _add_edge(machine, graph, at, size, 1.0, earned)
        for i in range(size):
            held[i] = machine.key[i]
    value, most = 0, at + _FEW_FACES * (machine.kinds[held[0]] == Kind.WHOLE)
    while 0 <= at < most and value < held[1]:
        ports[VALUE], ports[SPAN] = value, held[1] - value
        after, reward = run(machine, held, 0, size), earned + machine.reals[STATE + EARNED]
        if after >= 0 and not memo.is_anchor[machine.key[0]]:
            break
        at = _add_edge(machine, graph, at, after, ports[SPAN] / held[1], reward)
        value += ports[SPAN]
        memo.counts[EFFORT] += 60 + 2 * size + (FUEL - ports[Port.FUEL] << 1)
    if at < 0 or 0 < value == held[1]:
        return at
    graph.is_direct[cut] = 0
    return NEW_ANCHOR


def _add_row(machine: Machine, memo: Memo, graph: Graph, at: int, node: int) -> int:
    rows = memo.rows
    set_shifts(machine, memo, node, 0, 1)
    for i in range(memo.starts[node], memo.starts[node] + memo.sizes[node]):
        chance = rows.chances[i]
        if chance and at >= 0:  # a product of chances can be too small for a float
            size = shifted(machine, memo, rows.targets[i])
            at = _add_edge(machine, graph, at, size, chance, rows.gains[i] / chance)
            memo.counts[EFFORT] += 20 + 6 * max(0, size - _SHORT_KEY)
    set_shifts(machine, memo, node, 0, 0)
    return at


def _add_edge(
    machine: Machine, graph: Graph, at: int, size: int, chance: float, reward: float
) -> int:
    """Write an edge to the machine's key, and give the place after it."""
    if size < 0:
        return size
    if at == len(graph.targets) or (is_full(graph.met) and catch_up(graph)):
        graph.done[1] = at
        return FULL
    put(graph.met, machine.key, size, machine.base, at)
    graph.chances[at] = chance
    if len(graph.rewards):
        graph.rewards[at] = reward
    return at + 1
