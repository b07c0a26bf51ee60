"""Repeats each game once for each count that the next face may have."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from oddsmith.solver.shortcuts.bulk.games import LARGEST, Games, NotPlain, distinct, of_numbers
from oddsmith.solver.shortcuts.bulk.weights import Chances

_ROWS_AT_ONCE = 40_000  # which keeps the columns in the processor's cache
_LARGEST_SQUARE = 4_000_000


class Branches:
    """The branches from each cursor in a column: their items, next cursors and weights.

    `names` are the variables that the parts of an item go to; None for a part that is not read.
    """

    def __init__(
        self, weights: Chances, games: Games, cursor: str, names: Sequence[str | None]
    ) -> None:
        self._cursor = cursor
        cursors, self._places = distinct(games.filled(cursor))
        self._counts, items, after, shares = _rolled(weights, cursors) or _listed(weights, cursors)
        if len(items) != len(names):
            raise NotPlain
        columns = {name: _whole(item) for name, item in zip(names, items, strict=True) if name}
        self._branches = Games(columns | {cursor: after}, shares)
        self._starts = self._counts.cumsum() - self._counts

    def taken(self, games: Games) -> Iterator[Games]:
        """Each game once for each of its branches, a limited number of rows at a time."""
        place = self._places(games.filled(self._cursor))
        counts = self._counts.take(place)
        ends = counts.cumsum()
        offsets = self._starts.take(place) - (ends - counts)
        lasting = games.only(w for w in games.variables if w not in self._branches.variables)
        start = done = 0
        while start < len(games):
            stop = max(start + 1, int(ends.searchsorted(done + _ROWS_AT_ONCE, "right")))
            before = lasting.repeated(start, stop, counts[start:stop])
            taken = offsets[start:stop].repeat(counts[start:stop])
            branch = self._branches.rows(taken + np.arange(done, done + len(taken)))
            yield Games(before.variables | branch.variables, before.weights * branch.weights)
            start, done = stop, done + len(taken)


def branched(games: Games, pools: Sequence[Branches]) -> Iterator[Games]:
    """The games after a branch from each of the pools that are zipped."""
    for some in pools[0].taken(games):
        yield from branched(some, pools[1:]) if pools[1:] else [some]


def _rolled(weights: Chances, cursors: list[int]) -> tuple[Any, ...] | None:
    """Where all the cursors are at one face of one pool, their branches as one calculation."""
    roll = weights.pools.next_roll(cursors)
    if roll is None or len(cursors) * max(roll.dice) > _LARGEST_SQUARE:
        return None
    dice = np.array(roll.dice)
    counts = dice + 1
    ends = counts.cumsum()
    weights.pools.chooser.budget.spend(0, int(ends[-1]) // 4)
    left = (ends - 1).repeat(counts) - np.arange(ends[-1])
    shares = weights.binomial(dice, roll.hit, roll.miss)
    hits, after = dice.repeat(counts) - left, np.array(roll.cursors_after()).take(left)
    if not shares.all():  # too small for a float
        possible = shares != 0
        counts = np.add.reduceat(possible, ends - counts, dtype=np.int64)
        hits, after, shares = hits[possible], after[possible], shares[possible]
    return counts, [(roll.face,), hits], after, shares


def _listed(weights: Chances, cursors: list[int]) -> tuple[Any, ...]:
    options = list(map(weights.pools.advance, cursors))
    items, after = zip(*(move for listed in options for move, _ in listed), strict=True)
    if len(set(map(len, items))) > 1:
        raise NotPlain
    shares = weights.column([share for at in cursors for share in weights.of_branches(at)])
    counts = np.array(list(map(len, options)))
    return counts, list(zip(*items, strict=True)), np.array(after), shares


def _whole(values: Any) -> Any:
    """A column of one part of each item, or one number if the part is always the same."""
    if type(values) is np.ndarray:
        return values
    if set(map(type, values)) != {int} or max(map(abs, values)) > LARGEST:
        raise NotPlain
    return of_numbers(values)
