"""Finds a table on views, and proves that no player could do better.

1. Solve as if the whole state were seen. A table that gets that much is best.
2. Else solve for what a player can know, remembering all that was shown. Again a table must get it.
3. Two players need a pair of tables, neither of which can be beaten by a rival who knows it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from oddsmith.solver.paths.choices import CHANCE, ChoiceGraph
from oddsmith.solver.paths.signals import Overrun
from oddsmith.strategy import refusals
from oddsmith.strategy.beliefs import beliefs_of
from oddsmith.strategy.question import Question
from oddsmith.strategy.tables import Options, TableSearch, agreed, slack_of
from oddsmith.strategy.values import FREE, Unbounded, Values, endless_for, plain, values_of

Pair: TypeAlias = tuple[Values, Values]
"""The worth of the nodes to each player, if endless play counts against that player."""

_ROUNDS = 8


@dataclass(frozen=True)
class Solved:
    """The place of the option for each view, and the nodes' worth under it and with all seen."""

    table: Any
    played: Pair
    seen: Pair


def solve(graph: ChoiceGraph, question: Question) -> Solved:
    """Best play on a graph, or an error that says why there is none."""
    try:
        return _Solver(graph, question).solved()
    except Unbounded as loop:
        raise refusals.unbounded(question, loop.graph, loop.node) from None


class _Solver:
    def __init__(self, graph: ChoiceGraph, question: Question) -> None:
        self._graph, self._question = graph, question
        self._players = graph.players or (0,)

    def solved(self) -> Solved:
        graph, seen = self._graph, self._pair(self._graph)
        bound = self._value(seen)
        if (table := agreed(graph, seen)) is not None:
            return Solved(table, seen, seen)
        options = Options(graph, seen, self._question.sign)
        table, flawless = options.likeliest()
        if not flawless or not all(self._gets(table, p, bound) for p in self._players):
            search = self._alone if len(self._players) == 1 else self._together
            table = search(options, seen, table)
        return Solved(table, self._pair(graph, table), seen)

    def _values(self, graph: ChoiceGraph, leader: int, table: Any = None) -> Values:
        asked = self._question
        return values_of(graph, asked.sign, leader, asked.never_ends, asked.budget, table)

    def _pair(self, graph: ChoiceGraph, table: Any = None) -> Pair:
        first = self._values(graph, self._players[0], table)
        return first, self._values(graph, 1, table) if first.may_stay else first

    def _value(self, pair: Pair) -> Any:
        low, high = (plain(values.worth[0]) for values in pair)
        if abs(low) == np.inf or not self._same(low, high):
            raise refusals.endless(self._question, self._graph, low, high)
        return low

    def _same(self, a: Any, b: Any) -> bool:
        return bool(a == b or abs(a - b) <= 10 * slack_of(self._graph)(a))

    def _gets(self, table: Any, player: int, value: Any) -> bool:
        """Whether a player's part of a table gets the value, even if the rival sees all."""
        own = np.where(self._graph.view_owners == player, table, FREE)
        return self._same(self._values(self._graph, player, own).worth[0], value)

    def _known(self, graph: ChoiceGraph, values: Values, leader: int) -> ChoiceGraph:
        asked = self._question
        endless = endless_for(asked.sign, leader, asked.never_ends)
        return beliefs_of(graph, values.worth, endless, asked.budget)

    def _search(
        self, options: Options, player: int, start: Any, value: Any, refuse: Callable[[Any], Any]
    ) -> Any:
        if self._gets(start, player, value):
            return start
        search = TableSearch(options, player)
        table = search.run(start, lambda table: self._gets(table, player, value))
        if table is None:
            raise refuse(search.clash)
        return table

    def _alone(self, options: Options, seen: Pair, table: Any) -> Any:
        (player,), asked = self._players, self._question
        try:
            known = self._known(self._graph, seen[0], player)
        except Overrun as overrun:
            stop = overrun
            return self._search(options, player, table, self._value(seen), lambda _: stop)
        pair = self._pair(known)
        value, options = self._value(pair), Options(known, pair, asked.sign)
        table = np.where(known.view_owners == player, options.likeliest()[0], table)
        return self._search(
            options, player, table, value, lambda clash: refusals.forgetful(asked, known, clash)
        )

    def _together(self, options: Options, seen: Pair, table: Any) -> Any:
        graph, asked, value = self._graph, self._question, self._value(seen)
        try:
            for player in (0, 1):
                table = self._search(options, player, table, value, lambda _: LookupError())
        except LookupError:
            # What neither player is shown may be all that is hidden. If not, this is a first guess.
            known = self._known(graph, seen[0], 0)
            shared = Options(known, self._pair(known), asked.sign).likeliest()[0]
            table = np.where(known.view_owners >= 0, shared, table)
        else:
            return table
        for turn in range(_ROUNDS):
            replies = [self._reply(table, player) for player in (0, 1)]
            if self._same(replies[0][0], replies[1][0]):
                return table
            table = replies[1 - turn % 2][1]
        raise refusals.bluffing(asked, graph, options.most_disputed())

    def _reply(self, table: Any, player: int) -> tuple[Any, Any]:
        """The most that a player can get against the rival's table, and a table to aim for it."""
        rival, left = 1 - player, self._graph.following(table, 1 - player)
        known = self._known(left, self._values(left, rival), rival)
        values = self._values(known, rival)
        own = Options(known, (values, values), self._question.sign).likeliest()[0]
        return values.worth[0], np.where(known.view_owners == player, own, table)


def may_go_on_for_ever(graph: ChoiceGraph, question: Question) -> bool:
    """Whether some choices give endless play a chance."""
    together = replace(
        graph,
        chances=graph.chances.astype(float),
        rewards=None,
        owners=np.where(graph.owners < CHANCE, 0, graph.owners),
        values=np.zeros(len(graph.owners)),
    )
    return bool(values_of(together, 1, 0, 1.0, question.budget).worth[0] > 0)
