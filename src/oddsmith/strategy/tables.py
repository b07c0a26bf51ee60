"""Looks for one option for each view that is best in all the states where that view comes up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from oddsmith.solver.paths.choices import CHANCE, ChoiceGraph
from oddsmith.strategy.values import Values

_TIE = 1e-12
_STEPS = 300_000
_TRIAL = 5_000  # the steps that trying a whole table counts as

Path = list[tuple[int, int]]
"""The views on the way to a node, each with the place of the option that was taken."""


class Options:
    """Every option at every decision of a solved graph, as arrays.

    An entry is one edge. A slot is one option of one view, shared by all the nodes of that view.
    """

    def __init__(self, graph: ChoiceGraph, values: tuple[Values, Values], sign: int) -> None:
        self.graph = graph
        nodes = np.flatnonzero(graph.owners < CHANCE)
        sizes = graph.starts[nodes + 1] - graph.starts[nodes]
        self.nodes = at = np.repeat(nodes, sizes)
        self.edges = graph.edges_of(nodes)
        places = self.edges - graph.starts[at]
        widths = np.zeros(graph.view_count, np.int64)
        widths[graph.views[nodes]] = sizes
        self.firsts = np.concatenate([[0], np.cumsum(widths)])
        self.slots = self.firsts[graph.views[at]] + places
        second, after = graph.owners[at] == 1, graph.targets[self.edges]
        self.worth = np.where(second, values[1].worth[after], values[0].worth[after])
        if graph.rewards is not None:
            self.worth = self.worth + graph.rewards[self.edges]
        held = np.where(second, values[1].worth[at], values[0].worth[at])
        self.picked = self.edges == np.where(second, values[1].picks[at], values[0].picks[at])
        with np.errstate(invalid="ignore"):
            costs = (held - self.worth) * np.where(second, -sign, sign)
            good = (self.worth == held) | (costs <= slack_of(graph)(held))
        self.costs = np.where(good, 0, costs)
        """What each entry loses against the best one at its node."""
        self.faults = np.bincount(self.slots, ~good, self.firsts[-1])
        """For each slot, at how many nodes it is not best."""

    def likeliest(self) -> tuple[Any, bool]:
        """For each view the option that is best most often, and whether each is always best."""
        picked = np.bincount(self.slots, self.picked, self.firsts[-1])
        views = np.repeat(np.arange(self.graph.view_count), np.diff(self.firsts))
        ranked = np.lexsort((-picked, self.faults, views))
        shown = np.diff(self.firsts) > 0
        table = np.zeros(self.graph.view_count, np.int64)
        best = ranked[self.firsts[:-1][shown]]
        table[shown] = best - self.firsts[:-1][shown]
        return table, not self.faults[best].any()

    def most_disputed(self) -> int:
        """A node of the view that is furthest from having one best option."""
        least = np.minimum.reduceat(self.faults, self.firsts[:-1])
        return int(np.argmax(self.graph.views == np.argmax(least)))

    def varies(self) -> Any:
        """For each view, whether some option's worth differs among its nodes."""
        one = np.zeros(self.firsts[-1], self.worth.dtype)
        one[self.slots] = self.worth
        with np.errstate(invalid="ignore"):
            differs = abs(self.worth - one[self.slots]) > slack_of(self.graph)(self.worth)
        return np.bincount(self.graph.views[self.nodes], differs, self.graph.view_count) > 0

    def worth_at(self, node: int) -> Any:
        low, high = np.searchsorted(self.nodes, [node, node + 1])
        return np.nan_to_num(self.worth[low:high].astype(float), posinf=1e300, neginf=-1e300)

    def mean_worth(self, weights: Any) -> Any:
        """The worth of each slot, over nodes that have those weights."""
        weights = weights[self.nodes]
        totals, sums = np.zeros((2, self.firsts[-1]), self.worth.dtype)
        np.add.at(totals, self.slots, weights)
        weights = np.where(totals[self.slots] == 0, 1, weights)  # too rare for a float
        totals[:], counted = 0, weights > 0
        np.add.at(totals, self.slots, weights)
        np.add.at(sums, self.slots[counted], weights[counted] * self.worth[counted])
        return sums / totals


def agreed(graph: ChoiceGraph, values: tuple[Values, Values]) -> Any:
    """The table of the picks, if all the nodes of each view have the same one; else None."""
    nodes = np.flatnonzero(graph.owners < CHANCE)
    picks = values[0].picks[nodes]
    if values[0] is not values[1]:
        picks = np.where(graph.owners[nodes] == 1, values[1].picks[nodes], picks)
    places, views = picks - graph.starts[nodes], graph.views[nodes]
    table = np.zeros(graph.view_count, np.int64)
    table[views] = places
    return table if len(nodes) == graph.view_count or (table[views] == places).all() else None


def slack_of(graph: ChoiceGraph) -> Callable[[Any], Any]:
    """From a value, or an array of them, to the largest difference that may be rounding."""
    if graph.in_fractions:
        return lambda value: 0
    low, high = graph.extremes
    return partial(slack, floor=max(0, min(high, -low, 100)) / 100)


def slack(value: Any, floor: float) -> Any:
    """`floor` is the size of the gains and losses that may have cancelled."""
    if isinstance(value, np.ndarray):
        return _TIE * (np.nan_to_num(abs(value), posinf=0) + floor)
    return _TIE * (abs(value) + floor) if abs(value) < np.inf else 0.0


@dataclass
class _Guess:
    view: int
    left: list[int]
    at: int
    size: int
    culprits: set[int] = field(default_factory=set)


class TableSearch:
    """Tries options view by view, in the states that they lead to, for one player.

    Where a view's option is not best in some state, it goes back to the last guess that had a part
    in reaching that state (conflict-directed backjumping).
    """

    def __init__(self, options: Options, player: int) -> None:
        self._graph, self._player, self._faults = options.graph, player, options.faults
        self._firsts = options.firsts
        self._good = np.zeros(len(options.graph.targets), bool)
        self._good[options.edges[options.costs == 0]] = True
        self._chosen: dict[int, int] = {}
        self._first_at: dict[int, int] = {}
        self._order, self._parents = [0], {0: -1}
        self._guesses: list[_Guess] = []
        self.clash: list[tuple[int, Path, list[int]]] = []
        """Two nodes of one view, each with its path and its best options."""

    def run(self, start: Any, accept: Callable[[Any], bool]) -> Any:
        """A change of the table `start` that is accepted, or None."""
        graph, at, steps = self._graph, 0, _STEPS + 3 * len(self._graph.owners)
        while at >= 0 and (steps := steps - 1) > 0:
            if at == len(self._order):
                table = start.copy()
                table[list(self._chosen)] = list(self._chosen.values())
                if accept(table):
                    return table
                steps -= _TRIAL + len(graph.owners)
                at = self._go_back(set(self._chosen))
                continue
            node = self._order[at]
            low, high = graph.starts[node : node + 2].tolist()
            if graph.owners[node] == self._player:
                view = int(graph.views[node])
                if view not in self._chosen:
                    self._guess(view, node, at, int(start[view]))
                low += self._chosen[view]
                high = low + 1
                if not self._good[low]:
                    self._note(self._first_at[view], node)
                    at = self._go_back({view, *dict(self._path(node))})
                    continue
            for target in graph.targets[low:high].tolist():
                if target not in self._parents:
                    self._parents[target] = node
                    self._order.append(target)
            at += 1
        return None

    def _guess(self, view: int, node: int, at: int, first: int) -> None:
        faults = self._faults[self._firsts[view] : self._firsts[view + 1]]
        left = sorted(self._best_at(node), key=lambda place: (place != first, faults[place]))
        self._chosen[view], self._first_at[view] = left.pop(0), node
        self._guesses.append(_Guess(view, left, at, len(self._order)))

    def _go_back(self, culprits: set[int]) -> int:
        """Change the last guess that is to blame, and give the place to go on from; or else -1."""
        while self._guesses:
            guess = self._guesses[-1]
            if guess.view in culprits:
                guess.culprits |= culprits - {guess.view}
                if guess.left:
                    self._chosen[guess.view] = guess.left.pop(0)
                    while len(self._order) > guess.size:
                        del self._parents[self._order.pop()]
                    return guess.at
                culprits = guess.culprits | {*dict(self._path(self._order[guess.at]))}
            del self._chosen[self._guesses.pop().view]
        return -1

    def _best_at(self, node: int) -> list[int]:
        low, high = self._graph.starts[node : node + 2]
        return list(map(int, np.flatnonzero(self._good[low:high])))

    def _path(self, node: int) -> Path:
        path, graph = [], self._graph
        while (node := self._parents[node]) >= 0:
            if graph.owners[node] == self._player:
                path.append((int(graph.views[node]), self._chosen[graph.views[node]]))
        return path[::-1]

    def _note(self, *nodes: int) -> None:
        """Keep the first clash, unless a later one has no best option in common."""
        if not self.clash or set(self.clash[0][2]) & set(self.clash[1][2]):
            self.clash = [(node, self._path(node), self._best_at(node)) for node in nodes]
