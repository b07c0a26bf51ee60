"""Adds up the rows that have become equal.

A row's values are the digits of its label. Every row writes its own number into a table, at its
label, so that equal rows find there the number of one of them. Weights are added up by label, or,
where there are more possible labels than rows, by that number.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from oddsmith.solver.shortcuts.bulk.games import Games, alike, stacked, varies

_LARGEST_TABLE = 2**22


class Merger:
    """Keeps its table from one merge to the next, since only the places just written are read."""

    def __init__(self) -> None:
        self._table = self._numbers = np.empty(0, np.intp)

    def merged(self, games: Games) -> Games:
        """The same games, with equal ones as one, and none whose weight is lost to rounding."""
        labels, size = _labels(games)
        if size > len(self._table):
            self._table = np.empty(2 * size, np.intp)
        if (rows := len(games)) > len(self._numbers):
            self._numbers = np.arange(2 * rows)
        self._table[labels] = self._numbers[:rows]
        by_label = size <= rows
        sums = np.zeros(min(size, rows), games.weights.dtype)
        np.add.at(sums, labels if by_label else self._table.take(labels), games.weights)
        used = sums.astype(bool).nonzero()[0]
        leaders = games.rows(self._table.take(used) if by_label else used)
        return Games(leaders.variables, sums.take(used))

    def together(self, parts: Iterable[Games]) -> list[Games]:
        """Sets of games, each merged already, in as few sets as their types allow."""
        return [self.merged(stacked(group)) if group[1:] else group[0] for group in alike(parts)]


def _labels(games: Games) -> tuple[Any, int]:
    """A number for each row that only its equals share, and a bound on those numbers."""
    labels, size, least = np.zeros(len(games), np.int64), 1, 0
    for column in filter(varies, games.variables.values()):
        low = int(np.minimum.reduce(column))
        if (span := int(np.maximum.reduce(column)) - low + 1) > 1:
            if (size + abs(least)) * span >= 2**62:
                (labels, size), least = _ranked(labels), 0
            if size > 1:
                labels *= span
            labels += column
            size, least = size * span, least * span + low
    if least:
        labels -= least
    return _ranked(labels) if size > _LARGEST_TABLE else (labels, size)


def _ranked(labels: Any) -> tuple[Any, int]:
    distinct, ranks = np.unique(labels, return_inverse=True)
    return ranks, len(distinct)
