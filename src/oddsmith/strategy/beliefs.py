"""The game as one player knows it: a graph whose decisions are beliefs about the state.

A belief gives the chance of each state, given all that was shown and chosen so far. An option moves
those chances on to the next decisions, where they are sorted by view and become the next beliefs.
Equal beliefs are one node. Where no decision is left, the state's own worth ends the game.
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from oddsmith.markov import absorb
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.choices import CHANCE, END, ChoiceGraph
from oddsmith.solver.paths.signals import Overrun
from oddsmith.strategy.values import values_of

Weights = dict[int, Any]
_MOST_STEPS = 100
_SPARE_BELIEFS = 50_000


def beliefs_of(graph: ChoiceGraph, worth: Any, endless: Any, budget: Budget) -> ChoiceGraph:
    """`worth` is that of the graph's nodes, and `endless` that of a game that never ends."""
    return _Beliefs(graph, worth, endless, budget).graph()


class _Beliefs:
    def __init__(self, graph: ChoiceGraph, worth: Any, endless: Any, budget: Budget) -> None:
        self._graph, self._endless, self._budget = graph, endless, budget
        self._zero = graph.one * 0
        view: Any = np.ndarray.tolist if graph.in_fractions else memoryview
        self._worth, self._chances = view(worth), view(graph.chances)
        self._rewards = None if graph.rewards is None else view(graph.rewards)
        self._starts, self._targets = memoryview(graph.starts), memoryview(graph.targets)
        self._views, self._ahead = (
            memoryview(graph.views),
            memoryview(_before_choices(graph, budget)),
        )
        self._numbers: dict[Hashable, int] = {}
        self._waiting: list[tuple[int, Weights]] = []
        self._nodes: list[tuple[int, int, Any, list[tuple[int, Any, Any]]]] = []
        """The owner, the view, the value, and each edge's target, chance and reward."""

    def graph(self) -> ChoiceGraph:
        graph, one = self._graph, self._zero + 1
        self._chance({0: one}, self._zero)
        most = _SPARE_BELIEFS + 4 * int((graph.owners < CHANCE).sum())
        while self._waiting:
            self._budget.spend(0)
            if len(self._numbers) > most:
                raise Overrun(f"what the player may believe takes over {most:,} forms")
            number, belief = self._waiting.pop()
            first = next(iter(belief))
            for place in range(self._starts[first + 1] - self._starts[first]):
                after: Weights = {}
                reward = self._zero
                for node, weight in belief.items():
                    edge = self._starts[node] + place
                    after[self._targets[edge]] = after.get(self._targets[edge], 0) + weight
                    if self._rewards:
                        reward += weight * self._rewards[edge]
                self._nodes[number][3].append((self._chance(after, reward), one, self._zero))
        owners, views, values, rows = zip(*self._nodes, strict=True)
        targets, chances, rewards = zip(*(edge for row in rows for edge in row), strict=True)
        kind = graph.values.dtype
        return replace(
            graph,
            starts=np.cumsum([0, *map(len, rows)]),
            targets=np.array(targets, np.int32),
            chances=np.array(chances, kind),
            rewards=None if graph.rewards is None else np.array(rewards, kind),
            owners=np.array(owners, np.int8),
            values=np.array(values, kind),
            views=np.array(views, np.int32),
        )

    def _add(self, owner: int, view: int, value: Any) -> int:
        self._nodes.append((owner, view, value, []))
        return len(self._nodes) - 1

    def _chance(self, start: Weights, reward: Any) -> int:
        """Add the node that leads from those weights to the next beliefs, or to an end."""
        number = self._add(CHANCE, -1, self._zero)
        stops, gained, lost = self._run_on(start)
        reward += gained
        over, total = lost, lost * self._endless if lost else self._zero
        by_view: dict[int, Weights] = {}
        for node, weight in stops.items():
            if weight and self._views[node] >= 0:
                by_view.setdefault(self._views[node], {})[node] = weight
            elif weight:
                over, total = over + weight, total + weight * self._worth[node]
        row = self._nodes[number][3]
        for view, weights in by_view.items():
            share = sum(weights.values())
            belief = {node: weights[node] / share for node in sorted(weights)}
            row.append((self._decision(view, belief), share, reward))
        if over:
            row.append((self._add(END, -1, total / over), over, reward))
        return number

    def _decision(self, view: int, belief: Weights) -> int:
        exact = self._graph.in_fractions
        key = (*belief, *(weight if exact else f"{weight:.11e}" for weight in belief.values()))
        if key not in self._numbers:
            owner = self._graph.owners[next(iter(belief))]
            self._numbers[key] = self._add(owner, view, self._zero)
            self._waiting.append((self._numbers[key], belief))
        return self._numbers[key]

    def _run_on(self, start: Weights) -> tuple[Weights, Any, Any]:
        """Where chance stops moving the weights, the mean reward, and what never stops."""
        starts, targets, chances, views = self._starts, self._targets, self._chances, self._views
        ahead, rewards, moving, gained = self._ahead, self._rewards, start, self._zero
        stops: Weights = {}
        for _ in range(_MOST_STEPS):
            after: Weights = {}
            for node, weight in moving.items():
                if views[node] >= 0 or not ahead[node]:
                    stops[node] = stops.get(node, 0) + weight
                    continue
                for edge in range(starts[node], starts[node + 1]):
                    target, share = targets[edge], weight * chances[edge]
                    after[target] = after.get(target, 0) + share
                    if rewards:
                        gained += share * rewards[edge]
            if not (moving := after):
                return stops, gained, self._zero
        return self._absorbed(start)

    def _absorbed(self, start: Weights) -> tuple[Weights, Any, Any]:
        """The same, where chance may go round."""
        nodes = list(start)
        numbers = {node: at for at, node in enumerate(nodes)}
        rows: list[Weights] = []
        means = []
        for node in nodes:
            row: Weights = {}
            moves = self._views[node] < 0 and self._ahead[node]
            edges = range(self._starts[node], self._starts[node + 1]) if moves else range(0)
            for edge in edges:
                at = numbers.setdefault(self._targets[edge], len(nodes))
                if at == len(nodes):
                    nodes.append(self._targets[edge])
                row[at] = row.get(at, 0) + self._chances[edge]
            rows.append(row)
            paid = self._rewards
            means.append(sum(self._chances[edge] * paid[edge] for edge in edges) if paid else 0)
        entering = {numbers[node]: weight for node, weight in start.items()}
        fate = absorb(rows, entering, fractions=self._graph.in_fractions)
        gained = sum(count * means[at] for at, count in fate.visits.items())
        return {nodes[at]: weight for at, weight in fate.ends.items()}, gained, fate.never_ends


def _before_choices(graph: ChoiceGraph, budget: Budget) -> Any:
    """Whether each node is a decision or may lead to one: whether one who steers chance can."""
    deciding = graph.owners < CHANCE
    sizes = np.diff(graph.starts)
    kept = np.repeat(~deciding, sizes)
    steered = replace(
        graph,
        starts=np.concatenate([[0], np.cumsum(sizes * ~deciding)]),
        targets=graph.targets[kept],
        chances=np.zeros(0),
        rewards=None,
        owners=np.where(graph.owners == CHANCE, 0, END).astype(np.int8),
        values=deciding.astype(float),
    )
    return values_of(steered, 1, 0, 0.0, budget).worth > 0
