"""What each node of a graph is worth under best play, and how often play comes to it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import find_spec
from typing import Any

import numpy as np

from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.choices import CHANCE, ChoiceGraph
from oddsmith.solver.paths.signals import Overrun
from oddsmith.strategy.routines.components import Game, Order, Search, put_in_order
from oddsmith.strategy.routines.elimination import NO_ROOM, Rows, pass_on, pass_through
from oddsmith.strategy.routines.improvement import (
    MAY_STAY,
    STATUS,
    UNSETTLED,
    settle,
    settle_nodes,
)
from oddsmith.strategy.routines.staying import Aims

FREE = -1
"""In a table, a view whose option is left to be chosen."""
_SLACK = 2e-14
_COMPILE_FROM = 40_000  # edges
_MOST_ENTRIES = 60_000_000
_AT_A_TIME = 200_000  # nodes, between two looks at the clock


class Unbounded(Exception):
    """A loop through `node` gains on every round."""

    def __init__(self, graph: ChoiceGraph, node: int) -> None:
        self.graph, self.node = graph, node


@dataclass(frozen=True)
class Values:
    """The worth of each node, and the edge that is best at each decision."""

    worth: Any
    picks: Any
    may_stay: bool
    """Whether two players could go round for ever."""


@dataclass(frozen=True)
class Flow:
    """Where play goes under a table."""

    visits: Any
    """How often a game comes to each node, on average."""
    reached: Any
    never_ends: Any


def values_of(
    graph: ChoiceGraph, sign: int, leader: int, endless: Any, budget: Budget, table: Any = None
) -> Values:
    """Solve a graph, in which `table` may fix the place of the option for some views.

    `sign` is 1 if player 0 wants the outcome large. If `endless` is None, the leader must end it.
    """
    run = Run(graph, table, len(graph.owners))
    game, order, size = run.game, run.order, len(graph.owners)
    worth, picks = run.given(graph.values.copy()), run.given(np.zeros(size, np.int32))
    found = run.given(np.zeros(2, np.int64))
    if not run.widest:
        run.routine(settle_nodes)(game, order, sign, picks, worth, 0, size)
    else:
        mixed = endless is not None or graph.extremes[0] < 0 < graph.extremes[1]
        endless, rivals = endless_for(sign, leader, endless), int(1 - leader in graph.players)
        aims = Aims(sign, leader, rivals, endless, 0 if graph.in_fractions else _SLACK, int(mixed))
        rows, done = run.rows(), 0
        while done < size:
            budget.spend(0)
            last = min(size, done + _AT_A_TIME)
            done = run.routine(settle)(game, order, aims, rows, picks, worth, found, done, last)
            if found[STATUS] == NO_ROOM:
                rows = run.rows()
            elif found[STATUS] == UNSETTLED:
                raise Overrun("the best choices do not settle in floats (try fractions=True)")
            elif found[STATUS] >= 0:
                raise Unbounded(graph, int(found[STATUS]))
    return Values(np.asarray(worth, graph.values.dtype), np.asarray(picks), bool(found[MAY_STAY]))


def endless_for(sign: int, leader: int, never_ends: Any) -> Any:
    """What endless play is worth: as given, or else the worst for the leader."""
    return -math.inf * (-sign if leader else sign) if never_ends is None else never_ends


def flow_of(graph: ChoiceGraph, table: Any) -> Flow:
    """Follow the game from its start, under a table that fixes every view."""
    run = Run(graph, table, 1)
    game, order, last = run.game, run.order, run.placed
    visits, lost = run.numbers(len(graph.owners)), run.numbers(1)
    visits[0] = game.one
    if not run.widest:
        run.routine(pass_on)(game, order, visits, last)
    while run.widest and last:
        spare = run.numbers(len(graph.owners))
        last = run.routine(pass_through)(game, order, run.rows(), visits, spare, last, lost)
    reached = np.zeros(len(graph.owners), bool)
    reached[order.nodes[: run.placed]] = True
    return Flow(np.asarray(visits, graph.values.dtype), reached, plain(lost[0]))


def plain(number: Any) -> Any:
    """One of NumPy's numbers as Python's."""
    return number.item() if isinstance(number, np.generic) else number


class Run:
    """A graph in order, in the form that the routines take: vectors if compiled, else lists."""

    def __init__(
        self, graph: ChoiceGraph, table: Any, roots: int, *, compiles: bool = False
    ) -> None:
        large = compiles or (len(graph.targets) >= _COMPILE_FROM and not graph.in_fractions)
        self._compiles = large and find_spec("llvmlite") is not None
        self._kind, self._room = graph.values.dtype, 0
        firsts, lasts = graph.starts[:-1], graph.starts[1:]
        if table is not None:
            nodes = np.flatnonzero(graph.owners < CHANCE)
            nodes = nodes[table[graph.views[nodes]] != FREE]
            firsts, lasts = firsts.copy(), lasts.copy()
            firsts[nodes] += table[graph.views[nodes]]
            lasts[nodes] = firsts[nodes] + 1
        rewards = graph.chances[:0] if graph.rewards is None else graph.rewards
        arrays = firsts, lasts, graph.targets, graph.chances, rewards, graph.owners
        self._zero = Fraction(0) if graph.in_fractions else 0.0
        self.game = Game._make([*map(self.given, arrays), self._zero, self._zero + 1])
        size = len(graph.owners)
        self.order = Order(*(self._counters(size) for _ in Order._fields))
        search = Search(*(self._counters(size) for _ in Search._fields))
        self.placed = self.routine(put_in_order)(self.game, self.order, search, roots)
        self.widest = int(np.max(self.order.spans))

    def given(self, array: Any) -> Any:
        return array if self._compiles else array.tolist()

    def routine(self, function: Any) -> Any:
        if not self._compiles:
            return function
        from oddsmith.compiler.routines import compiled

        return compiled(function)

    def numbers(self, size: int) -> Any:
        return np.zeros(size) if self._compiles else [self._zero] * size

    def rows(self) -> Rows:
        """Room to solve the largest component, and more each time that it is asked for."""
        size = self.widest + 1
        self._room = 4 * (self._room or size + 16)
        if self._room > _MOST_ENTRIES * (1 if self._compiles else 0.25):
            raise Overrun(f"{self.widest:,} of its states all lead to one another, too tightly")
        weights = ("weights", "leaks", "totals", "sums")
        sizes = dict.fromkeys(Rows._fields, size) | {"columns": self._room, "weights": self._room}
        return Rows(*((self.numbers if k in weights else self._counters)(sizes[k]) for k in sizes))

    def _counters(self, size: int) -> Any:
        return np.zeros(size, np.int32) if self._compiles else [0] * size
