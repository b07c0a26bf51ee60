"""A solved graph, and what can be read from it: advice, visits, outcomes and hidden variables."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from oddsmith.dist import Dist, solved
from oddsmith.model.rng.decisions import View
from oddsmith.solver.choices.exploring import sampled_decisions
from oddsmith.solver.paths.choices import CHANCE, END, ChoiceGraph
from oddsmith.strategy.positions import Advice
from oddsmith.strategy.question import Question
from oddsmith.strategy.solution import Solution
from oddsmith.strategy.solving import solve
from oddsmith.strategy.tables import Options, slack_of
from oddsmith.strategy.values import Flow, flow_of, plain

_SAMPLE = 40
_RETRACED = 30_000  # states


class WholeGraph(Solution):
    """Best play on a whole graph."""

    def __init__(self, graph: ChoiceGraph, question: Question) -> None:
        self.graph, self.question = graph, question
        self._solved = found = solve(graph, question)
        self.table, self.played = found.table, found.played
        self.value = plain(found.played[0].worth[0])
        self.value_if_seen = plain(found.seen[0].worth[0])
        self.slack = slack_of(graph)
        if abs(self.value - self.value_if_seen) <= 10 * self.slack(self.value):
            self.value_if_seen = self.value
        self.players, self.notes, self.size = graph.players, graph.notes, graph.view_count
        self.gathers = graph.rewards is not None
        ends = np.flatnonzero(graph.owners == END)[:_SAMPLE].tolist()
        self.is_chance = not self.gathers and {type(graph.outcome(end)) for end in ends} == {bool}

    @cached_property
    def flow(self) -> Flow:
        return flow_of(self.graph, self.table)

    def choose(self, view: View) -> int:
        number = self.graph.find(view)
        return int(self.table[number]) if number >= 0 else -1

    def views(self, most: int) -> list[View]:
        return [self.graph.view(number) for number in self._likeliest(most)]

    def views_seeing(self, seeing: tuple[Hashable, ...]) -> list[View]:
        return [self.graph.view(number) for number in self._by_seeing.get(seeing, ())]

    def advice(self, views: Iterable[View]) -> list[Advice]:
        firsts, rows = self._options.firsts, []
        for view in views:
            number = self.graph.find(view)
            worth = self._worth[firsts[number] : firsts[number + 1]].tolist()
            place, visits = int(self.table[number]), plain(self._visits[number])
            rows.append(self.advised(view, worth, place, visits))
        return rows

    def outcomes(self) -> Dist | None:
        graph, flow, chances = self.graph, self.flow, Counter[Hashable]()
        if graph.rewards is not None:
            return None
        for end in np.flatnonzero((graph.owners == END) & flow.reached).tolist():
            chances[graph.outcome(end)] += min(plain(flow.visits[end]), 1)
        return solved(+chances, never_ends=flow.never_ends, notes=graph.notes)

    def hidden(self) -> tuple[str, ...]:
        graph, seen = self.graph, self._solved.seen
        nodes = np.flatnonzero(graph.owners < CHANCE)
        if len(nodes) == graph.view_count:
            return ()
        options = Options(graph, seen, self.question.sign)
        shared = np.flatnonzero(options.varies())
        groups: dict[Any, list[tuple[Mapping[str, Any], Any]]] = {}
        if graph.variables:
            for view in shared[:: len(shared) // _SAMPLE + 1].tolist():
                alike = nodes[graph.views[nodes] == view][: 10 * _SAMPLE].tolist()
                groups[view] = [(graph.variables(node), options.worth_at(node)) for node in alike]
        elif len(shared):  # compiled code has no names, so the first states are explored again
            for at, (shown, found) in enumerate(sampled_decisions(self.question.model, _RETRACED)):
                groups.setdefault(graph.find(shown), []).append((found, np.array([at])))
            groups = {view: groups[view] for view in shared.tolist() if view in groups}
        names, least = set[str](), self.slack(self.value)
        for states in islice(groups.values(), _SAMPLE):
            for variables, worth in states[:: len(states) // 5 + 1]:
                differences = [
                    [name for name in variables if variables[name] != other.get(name)]
                    for other, theirs in states
                    if max(abs(theirs - worth)) > least
                ]
                names.update(*sorted(filter(None, differences), key=len)[:1])
        return tuple(sorted(names))

    def _likeliest(self, most: int) -> list[int]:
        return list(np.argsort(-self._visits.astype(float), kind="stable")[:most].tolist())

    @cached_property
    def _by_seeing(self) -> dict[tuple[Hashable, ...], list[int]]:
        found: dict[tuple[Hashable, ...], list[int]] = {}
        for number in range(self.size):
            found.setdefault(self.graph.view(number).seeing, []).append(number)
        return found

    @cached_property
    def _visits(self) -> Any:
        return self.graph.by_view(self.flow.visits)

    @cached_property
    def _options(self) -> Options:
        return Options(self.graph, self.played, self.question.sign)

    @cached_property
    def _worth(self) -> Any:
        """Each option's mean worth over the states of its view, which are weighed by their visits.

        Where best play never comes, the visits are those of a player who chooses at random.
        """
        graph = self.graph
        deciding = graph.owners < CHANCE
        shared = deciding & (graph.by_view(deciding.astype(int)) > 1)[graph.views]
        weights = np.where(shared, self.flow.visits, graph.one)
        if (unseen := shared & (self._visits == 0)[graph.views]).any():
            weights = np.where(unseen, flow_of(graph.at_random(), None).visits, weights)
        return self._options.mean_worth(weights)
