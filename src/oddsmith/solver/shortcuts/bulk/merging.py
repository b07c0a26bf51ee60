"""Adds up the rows that have become equal.

A row's values are the digits of its label. Every row writes its own number into a table, at its
label, and then reads that place back. So equal rows all read the number of one of them.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from oddsmith.solver.shortcuts.bulk.games import Games, alike, stacked, varies

_LARGEST_TABLE = 2**22


class Merger:
    """Keeps its table from one merge to the next, since only the places just written are read."""

    def __init__(self) -> None:
        self._table = np.empty(0, np.intp)

    def merged(self, games: Games) -> Games:
        """The same games, with equal ones as one."""
        labels, size = _labels(games)
        if size > len(self._table):
            self._table = np.empty(2 * size, np.intp)
        numbers = np.arange(len(games))
        self._table[labels] = numbers
        leaders = self._table.take(labels)
        weights = np.zeros(len(games), games.weights.dtype)
        np.add.at(weights, leaders, games.weights)
        return Games(games.variables, weights).rows((leaders == numbers).nonzero()[0])

    def together(self, parts: Iterable[Games]) -> list[Games]:
        """Sets of games, each merged already, in as few sets as their types allow."""
        return [self.merged(stacked(group)) if group[1:] else group[0] for group in alike(parts)]


def _labels(games: Games) -> tuple[Any, int]:
    """A number for each row that only its equals share, and a bound on those numbers."""
    labels, size = np.zeros(len(games), np.int64), 1
    for column in filter(varies, games.variables.values()):
        low = int(np.minimum.reduce(column))
        if (span := int(np.maximum.reduce(column)) - low + 1) > 1:
            if size * span >= 2**62:
                labels, size = _ranked(labels)
            labels *= span
            labels += column - low if low else column
            size *= span
    return _ranked(labels) if size > _LARGEST_TABLE else (labels, size)


def _ranked(labels: Any) -> tuple[Any, int]:
    distinct, ranks = np.unique(labels, return_inverse=True)
    return ranks, len(distinct)
