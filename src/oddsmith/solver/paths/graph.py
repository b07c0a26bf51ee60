"""Explores the states of a loop, and finds where its probability ends up.

The states may never run out. So each time that their number doubles, the chain is solved with the
unexplored ones as dead ends, and exploring stops once those hold less than the tolerance.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

from oddsmith.markov import absorb
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import Overrun, Restart
from oddsmith.solver.paths.weights import SMALLEST, Weight

Row: TypeAlias = dict[int, Weight]
Expand: TypeAlias = Callable[[Any, Row, list["Numbering"]], None]
"""Fills in the row of the state with a key, numbering its successors by their places."""

_FIRST_LOOK = 64
_FAIR_SAMPLE = 1000
# A chain that could be cut is still explored this far, in case it is finite after all.
_GRACE = {False: 1500, True: 20_000}
_WALKS, _LONGEST_WALK = 6, 3000
_UNEXPLORED: Row = {}


@dataclass(frozen=True)
class Fate:
    """The probability that stops at each state without a row, and in traps with no way out."""

    rows: list[Row]
    ends: dict[int, Weight]
    never_ends: Weight
    trapped: list[int]


class Numbering(dict[Hashable, int]):
    """The numbers of the states at one place. Looking up a new key adds it to the graph."""

    def __init__(self, graph: "Graph", place: int, inside: bool) -> None:
        self.place, self.states, self.rows = place, graph.states, graph.rows
        self.waiting = graph.waiting if inside else None

    def __missing__(self, key: Hashable) -> int:
        number = self[key] = len(self.states)
        self.states.append((self.place, key))
        self.rows.append(_UNEXPLORED)
        if self.waiting is not None:
            self.waiting.append(number)
        return number


class Graph:
    """A chain whose states are keys at numbered places. Those with no expander are ways out."""

    def __init__(self, chooser: Chooser, expanders: list[Expand | None]) -> None:
        self.chooser, self.expanders = chooser, expanders
        self.states: list[tuple[int, Any]] = []
        self.rows: list[Row] = []
        self.waiting: deque[int] = deque()
        self.numbers = [Numbering(self, at, bool(way)) for at, way in enumerate(expanders)]
        self.was_cut = False

    def solve(self, start: Row, *, patient: bool = True) -> Fate:
        """Follow `start` until all of it, or all but the tolerance, has left the loop."""
        tolerance, budget = self.chooser.assumptions.tolerance, self.chooser.budget
        shelved: list[int] = []
        limit, frontier = _FIRST_LOOK, 0
        while True:
            known, work = len(self.states), budget.work - budget.reused
            explored = self._explore(limit)
            if not (self.waiting or shelved):
                return settle(self.chooser, self.rows, start)
            limit = 2 * len(self.states)
            shrinking, frontier = len(self.waiting) < frontier, len(self.waiting)
            if self.waiting and self._often_escapes(start):
                if explored > _FAIR_SAMPLE:
                    # Those that wait lead to new states as the last did, and so do theirs.
                    rate = min(2, (len(self.states) - known) / explored)
                    each = (budget.work - budget.reused - work) / explored
                    budget.foresee(each * frontier * (1 + rate + rate**2))
                continue
            fate = settle(self.chooser, self.rows[:], start)
            open_ends = {i: float(fate.ends.get(i, 0)) for i in (*self.waiting, *shelved)}
            if sum(open_ends.values()) <= tolerance:
                break
            least = tolerance / (4 * len(open_ends))
            shelved = [i for i, mass in open_ends.items() if mass < least]
            self.waiting.clear()
            self.waiting.extend(i for i, mass in open_ends.items() if mass >= least)
        if patient or shrinking:
            self.waiting.extend(shelved)
            self._explore(max(_GRACE[self.chooser.numbers.exact] * patient, limit * shrinking))
            if not self.waiting:
                return settle(self.chooser, self.rows, start)
        self.was_cut = True
        return fate

    def is_inside(self, state: int) -> bool:
        """Whether a state is part of the loop, and not a way out of it."""
        return self.expanders[self.states[state][0]] is not None

    def _explore(self, limit: int) -> int:
        """Fill in rows until over `limit` states are known, and say how many."""
        states, rows, waiting, numbers = self.states, self.rows, self.waiting, self.numbers
        expanders: Any = self.expanders
        explored = 0
        while waiting and len(states) <= limit:
            count = min(len(waiting), 64)
            for _ in range(count):
                number = waiting.popleft()
                place, key = states[number]
                rows[number] = {}
                expanders[place](key, rows[number], numbers)
            self.chooser.budget.spend(count, 4 * count, len(waiting))
            explored += count
        return explored

    def _often_escapes(self, start: Row) -> bool:
        """Whether a few trial games reach unexplored states, so that solving now would be waste."""
        noise = 0.5
        for _ in range(_WALKS):
            row = start
            for _ in range(_LONGEST_WALK):
                noise = (noise * 1021 + 0.6180339887498949) % 1
                left = noise * (float(sum(start.values())) if row is start else 1)
                for state, chance in row.items():  # noqa: B007
                    if (left := left - float(chance)) < 0:
                        break
                row = self.rows[state]
                if not row:
                    if self.is_inside(state):
                        return True
                    break
        return False


def settle(chooser: Chooser, rows: list[Row], start: Row) -> Fate:
    """Where `start` ends up. States that lie before any cycle take one pass, in order."""
    numbers = chooser.numbers
    zero = numbers.one * 0
    mass = [zero] * len(rows)
    for state, weight in start.items():
        mass[state] = weight
    entries = Counter(chain.from_iterable(rows))
    feeding = [entries.get(state, 0) for state in range(len(rows))]
    ready = [state for state, count in enumerate(feeding) if not count]
    for state in ready:
        here = mass[state]
        for successor, chance in rows[state].items():
            mass[successor] += here * chance
            feeding[successor] -= 1
            if not feeding[successor]:
                ready.append(successor)
    ends = {state: mass[state] for state in ready if not rows[state] and mass[state]}
    chooser.budget.spend(0, entries.total())
    entering = {state: numbers.public(m) for state, m in enumerate(mass) if feeding[state] and m}
    if not entering:
        return Fate(rows, ends, zero, [])
    with chooser.budget.calculating():
        rest = absorb(rows, entering, fractions=numbers.exact, charge=chooser.budget.charge)
        if not numbers.exact and _leaves_by_tiny_chances(rows, entering, rest.never_ends):
            if chooser.assumptions.needs_fractions:  # best play does not change its numbers
                raise Overrun("a loop is left only by chances too small for floats")
            chooser.assumptions.needs_fractions = True
            raise Restart
    ends |= {state: numbers.of(weight) for state, weight in rest.ends.items()}
    trapped = [state for members, _ in rest.traps for state in members]
    return Fate(rows, ends, numbers.of(rest.never_ends), trapped)


def _leaves_by_tiny_chances(rows: list[Row], start: Row, never_ends: Weight) -> bool:
    """Whether a loop is left only by chances so small that others like them may have been lost."""
    if not any(0 < chance < SMALLEST for row in rows for chance in row.values()):
        return False
    sure = [{state: p for state, p in row.items() if p >= SMALLEST} for row in rows]
    return bool(absorb(sure, start, fractions=False).never_ends > never_ends + 1e-12)


def in_public(chooser: Chooser, rows: list[Row]) -> list[Row]:
    """The rows in the numbers that `oddsmith.markov` takes."""
    if not chooser.numbers.exact:
        return rows
    public = chooser.numbers.public
    return [{state: public(chance) for state, chance in row.items()} for row in rows]
