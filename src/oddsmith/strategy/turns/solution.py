"""Reads choices and advice off the cards' values, by solving one turn again.

The values are those of a player who sees all. So it is first shown that each view gives away the
card, and the place in the turn.
"""

import ast
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache, partial
from typing import Any, NoReturn

import numpy as np

from oddsmith.errors import TooLargeError
from oddsmith.model.capture.binding import capture
from oddsmith.model.code import scopes
from oddsmith.model.failures import explain
from oddsmith.model.rng.decisions import View
from oddsmith.model.signals import Refusal
from oddsmith.strategy.grading import NoDraws
from oddsmith.strategy.positions import Advice
from oddsmith.strategy.question import Question
from oddsmith.strategy.solution import Solution
from oddsmith.strategy.tables import slack
from oddsmith.strategy.turns.cards import Cards
from oddsmith.strategy.turns.shape import Shown, Unfit
from oddsmith.strategy.values import flow_of

_NOTE = (
    "This game is too large to list, so its table holds the first turn. Advice and the strategy "
    "cover every position."
)


class ByTurns(Solution):
    """Best play in a game of turns."""

    players, notes = (0,), (_NOTE,)

    def __init__(self, cards: Cards, question: Question) -> None:
        self._cards, self.question, self._shown = cards, question, cards.shape.shown
        cards.explore_opening()
        last = cards.shape.last
        self._last = self._shown[last.value.lineno] if last else None
        with capture(question.model, NoDraws()) as watch:
            try:
                self._ends = self._index_ends()
                self.value = self.value_if_seen = cards.settle()
                self._lookups = self._index_cards()
            except Unfit:
                watch.snapshot.restore()
                raise
            except Refusal as refusal:
                if NoDraws.REFUSAL not in str(refusal):
                    raise
                Refusal.latest = None
                raise Unfit("its draws are not all in one part of a turn") from None
            except Exception as error:
                raise explain(error, question.model) from error
        self.size = len(cards.table) * (len(cards.nodes) + len(self._ends))
        self.gathers, self.slack = cards.gathers, partial(slack, floor=0.01)
        self.is_chance = not self.gathers and cards.returned == {bool}
        self._opening = lru_cache(64)(cards.opening_for)

    def choose(self, view: View) -> int:
        worth = self._worth(view)
        return worth.index(max(worth) if self.question.sign > 0 else min(worth)) if worth else -1

    def views(self, most: int) -> list[View]:
        return sorted(self._first_turn, key=lambda view: -self._first_turn[view])[:most]

    def views_seeing(self, seeing: tuple[Hashable, ...]) -> list[View]:
        found = []
        for line, shown in self._shown.items():
            if len(seeing) == len(shown.members) and (card := self._card(shown, seeing)) >= 0:
                own = shown.part(seeing, card=False)
                offers = [v.options for v in self._cards.nodes if (v.line, v.seeing) == (line, own)]
                if shown is self._last and own in self._ends:
                    offers = [self._cards.closing_for(card, self._ends[own])[0]]
                found += [View(self._cards.file, line, 0, o, seeing) for o in offers if o]
        return found

    def advice(self, views: Iterable[View]) -> list[Advice]:
        visits = self._first_turn
        return [self.advised(v, self._worth(v), self.choose(v), visits.get(v)) for v in views]

    def outcomes(self) -> NoReturn:
        raise TooLargeError(
            f"{self.question.model.place}: this game is too large for the exact odds of each "
            "outcome. Use simulate() with the strategy."
        )

    def _worth(self, view: View) -> list[float]:
        """Of each option, or nothing if there is no such view."""
        shown, cards = self._shown.get(view.line), self._cards
        if not shown or len(view.seeing) != len(shown.members) or view.file != cards.file:
            return []
        card, own = self._card(shown, view.seeing), shown.part(view.seeing, card=False)
        if card >= 0 and shown is self._last and own in self._ends:
            options, values = cards.closing_for(card, self._ends[own])
            return values if options == view.options else []
        if card < 0 or (node := cards.nodes.get(view._replace(seeing=own))) is None:
            return []
        low, high = cards.graph.starts[node : node + 2]
        return list(self._opening(card)[0][cards.graph.targets[low:high]].tolist())

    def _card(self, shown: Shown, seeing: tuple[Hashable, ...]) -> int:
        numbers, cards = self._lookups[shown.call.lineno][:2]
        pairs = zip(numbers, shown.part(seeing, card=True), strict=True)
        return int(cards.get(tuple([known.get(value) for known, value in pairs]), -1))

    def _index_ends(self) -> dict[Any, int]:
        """Each end of the opening, by what the closing's decision shows of it."""
        cards = self._cards
        if not self._last:
            return {}
        show = cards.shown(self._last.part(self._last.members, card=False), cards.shape.rolled)
        ends = {show(*roll): end for end, roll in enumerate(cards.rolls)}
        if len(ends) < len(cards.rolls):
            raise Unfit("its last decision does not show all that was drawn")
        return ends

    def _index_cards(self) -> dict[int, Any]:
        """For each line, a number for each value of each member, and the card for those numbers."""
        found, by_text = {}, {}
        for line, shown in self._shown.items():
            members = shown.part(shown.members, card=True)
            if (text := tuple(map(ast.dump, members))) not in by_text:
                columns = list(map(self._column, members))
                rows = zip(*(column for _, column in columns), strict=True)
                cards = {row: card for card, row in enumerate(rows)}
                if len(cards) < len(self._cards.table):
                    raise Unfit(f"line {line} does not show all that a turn carries")
                by_text[text] = [numbers for numbers, _ in columns], cards
            found[line] = by_text[text]
        return found

    def _column(self, member: ast.expr) -> tuple[dict[Any, int], list[int]]:
        cards, numbers = self._cards, dict[Any, int]()
        read = [word for word in cards.shape.card if word in scopes.reads(member)]
        show, table = (
            cards.shown((member,), read),
            cards.table[:, list(map(cards.shape.card.index, read))],
        )
        rows, places = np.unique(table, axis=0, return_inverse=True)
        seen = [show(*row)[0] for row in rows.tolist()]
        own = np.array([numbers.setdefault(value, len(numbers)) for value in seen])
        return numbers, own[places.ravel()].tolist()

    @cached_property
    def _first_turn(self) -> dict[View, float]:
        """How often a game comes to each view of its first card."""
        cards, graph, found = self._cards, self._cards.graph, {}
        table, picks = np.zeros(graph.view_count, np.int64), self._opening(0)[1]
        nodes = list(cards.nodes.values())
        table[graph.views[nodes]] = picks[nodes] - graph.starts[nodes]
        visits = flow_of(graph, table).visits.tolist()
        first = cards.table[0].tolist()
        seen = {
            line: cards.shown(shown.part(shown.members, card=True), cards.shape.card)(*first)
            for line, shown in self._shown.items()
        }
        for view, node in cards.nodes.items():
            seeing = self._shown[view.line].joined(seen[view.line], view.seeing)
            found[view._replace(seeing=seeing)] = visits[node]
        for own, end in self._ends.items():
            assert self._last
            line, options = self._last.call.lineno, cards.closing_for(0, end)[0]
            if options:
                view = View(cards.file, line, 0, options, self._last.joined(seen[line], own))
                found[view] = visits[cards.ends[end]]
        return found
