"""Collects a game's nodes, in the order of their numbers, into the arrays of a `ChoiceGraph`."""

from array import array
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from oddsmith.model.rng.decisions import View
from oddsmith.solver.paths.choices import CHANCE, END, ChoiceGraph
from oddsmith.solver.paths.weights import Floats, Weight

Arrival = int | tuple[int, Any]
"""A node, or a node and the reward on the way to it."""


class Nodes:
    """The nodes so far."""

    def __init__(self, numbers: Floats) -> None:
        self._numbers = numbers
        self.starts, self.targets = array("q", [0]), array("i")
        self.owners, self.views = array("b"), array("i")
        self.chances: Any = [] if numbers.exact else array("d")
        self._rewards: dict[int, Any] = {}
        self._outcomes: dict[int, Any] = {}
        self.shown: list[View] = []
        self._view_numbers: dict[View, int] = {}

    def number_of(self, view: View) -> int:
        """The number of a view, which may be a new one."""
        number = self._view_numbers.setdefault(view, len(self.shown))
        if number == len(self.shown):
            self.shown.append(view)
        return number

    def chance(self, row: Mapping[Arrival, Weight]) -> None:
        """Add a node at which chance moves."""
        self._add(CHANCE, -1, list(row), row.values())

    def decision(self, view: int, arrivals: list[Arrival]) -> None:
        """Add a node at which a player moves."""
        self._add(self.shown[view].player, view, arrivals, [self._numbers.one] * len(arrivals))

    def end(self, outcome: Hashable) -> None:
        """Add a node at which the game is over."""
        self._outcomes[len(self.owners)] = outcome
        self._add(END, -1, [], ())

    def graph(self, variables: Callable[[int], Mapping[str, Any]], *notes: str) -> ChoiceGraph:
        """All the nodes."""
        exact, numbers = self._numbers.exact, self._view_numbers
        kind, convert = (object, as_fraction) if exact else (float, float)

        def spread(sparse: dict[int, Any], size: int) -> Any:
            dense = np.full(size, convert(0), kind)
            dense[list(sparse)] = list(map(convert, sparse.values()))
            return dense

        chances = list(map(self._numbers.public, self.chances)) if exact else self.chances
        return ChoiceGraph(
            np.asarray(self.starts, np.int64),
            np.asarray(self.targets, np.int32),
            np.asarray(chances, kind),
            spread(self._rewards, len(self.targets)) if self._rewards else None,
            np.asarray(self.owners, np.int8),
            spread(self._outcomes, len(self.owners)),
            np.asarray(self.views, np.int32),
            len(self.shown),
            self.shown.__getitem__,
            lambda view: numbers.get(view, -1),
            self._outcomes.__getitem__,
            variables,
            notes,
        )

    def _add(self, owner: int, view: int, arrivals: list[Any], chances: Any) -> None:
        if tuple in map(type, arrivals):
            for at, arrival in enumerate(arrivals):
                if type(arrival) is tuple:
                    arrivals[at], self._rewards[len(self.targets) + at] = arrival
        self.targets.extend(arrivals)
        self.chances.extend(chances)
        self.starts.append(len(self.targets))
        self.owners.append(owner)
        self.views.append(view)


def as_fraction(number: Any) -> Fraction:
    """A number that the model gave. A float is the decimal that it is printed as.

    >>> as_fraction(0.1), as_fraction(1 / 3), as_fraction(True)
    (Fraction(1, 10), Fraction(1, 3), Fraction(1, 1))
    """
    if not isinstance(number, float):
        return Fraction(number)
    near = Fraction(number).limit_denominator(10**6)
    return near if float(near) == number else Fraction(repr(number))
