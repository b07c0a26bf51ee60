"""`rng.pool` and `rng.deal`, revealed one face at a time.

How far a reveal has got is a small whole number, its cursor, so a loop over one keeps plain keys.
Cursor 0 has nothing left.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, product
from math import comb, prod
from operator import sub
from typing import Any, NamedTuple

from oddsmith.dist.ratios import as_whole
from oddsmith.solver.paths.counting import count_splits, splits
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.weights import Weight

_FEW_COUNTS = 300  # up to this many, it is quicker to try every count for every hand


class Reveal:
    """The iterator that a model gets. Each step is a draw."""

    def __init__(self, pools: "Pools", cursor: int) -> None:
        self.pools, self.cursor = pools, cursor

    def __iter__(self) -> "Reveal":
        return self

    def __length_hint__(self) -> int:
        return 0

    def __next__(self) -> Any:
        if not self.cursor:
            raise StopIteration
        item, self.cursor = self.pools.chooser.choose(self.pools.advance, self.cursor)
        return item


class Roll(NamedTuple):
    """The next face of a pool, for several cursors. It has weight `hit`, and later ones `miss`."""

    face: Any
    hit: Weight
    miss: Weight
    dice: list[int]
    """How many dice each cursor has left."""
    cursors_after: Callable[[], list[int]]
    """The cursor at the face that follows, for each number of dice that may then be left."""


class Pools:
    """Numbers the cursors, and works out the steps from each."""

    def __init__(self, chooser: Chooser) -> None:
        self.chooser = chooser
        self._sources: dict[Hashable, int] = {}
        self._faces: list[tuple[Sequence[Any], Sequence[Any], list[Any]]] = []
        self._cursors: dict[tuple[Any, ...], int] = {}
        self._positions: list[tuple[Any, ...]] = [()]
        self._steps: dict[int, Options] = {}
        self._ways = {0: 1}

    def pool(self, key: Hashable, faces: list[Any], weights: list[Weight], n: int) -> int:
        """The cursor before `n` dice. `key` is the same for the same faces."""
        if self.chooser.numbers.exact:  # whole weights, so that the ways can be counted
            weights, _ = as_whole(weights)
        return self._cursor(("pool", self._source((key, *weights), faces, weights), 0, n))

    def deal(self, key: Hashable, cards: list[Any], copies: list[int], sizes: Sequence[int]) -> int:
        """The cursor before hands of those sizes."""
        source = self._source((key, "deal", *copies), cards, copies)
        return self._cursor(("deal", source, 0, tuple(sizes))) if cards else 0

    def together(self, cursors: Sequence[int]) -> int:
        """The cursor of a `zip` of several."""
        return self._cursor(("zip", *cursors)) if all(cursors) else 0

    def zipped(self, cursor: int) -> tuple[int, ...]:
        """The cursors within that of a `zip`; none for any other."""
        position = self._positions[cursor]
        return position[1:] if position[:1] == ("zip",) else ()

    def length(self, cursor: int) -> int:
        """How many items are left in one pool or deal."""
        _, source, at, _ = self._positions[cursor] or (None, None, None, None)
        return 0 if source is None else len(self._faces[source][0]) - at

    def advance(self, cursor: int) -> Options:
        """Each next item with the cursor after it, and its probability."""
        if cursor not in self._steps:
            kind, *position = self._positions[cursor]
            step: Any = {"pool": self._roll, "deal": self._deal, "zip": self._zip}[kind]
            self._steps[cursor] = step(*position)
        return self._steps[cursor]

    def next_roll(self, cursors: Sequence[int]) -> Roll | None:
        """What comes next, if all are at one face of one pool, which each die may show or miss."""
        positions = [self._positions[cursor] for cursor in cursors]
        if positions[0][0] != "pool" or len({position[:3] for position in positions}) > 1:
            return None
        _, source, at, _ = positions[0]
        faces, weights, later = self._faces[source]
        dice = [position[3] for position in positions]

        def after() -> list[int]:
            return [self._cursor(("pool", source, at + 1, n)) for n in range(max(dice) + 1)]

        possible = weights[at] and later[at]
        return Roll(faces[at], weights[at], later[at], dice, after) if possible else None

    def ways(self, cursor: int) -> int:
        """In how many equally likely ways the rest can fall. Only for fractions."""
        if cursor not in self._ways:
            if parts := self.zipped(cursor):
                return prod(map(self.ways, parts))
            kind, source, at, left = self._positions[cursor]
            _, weights, later = self._faces[source]
            rest = weights[at] + later[at]
            if kind == "pool":
                self._ways[cursor] = rest**left
            else:
                self._ways[cursor] = prod(map(comb, accumulate(left, sub, initial=rest), left))
        return self._ways[cursor]

    def _source(self, key: Hashable, faces: Sequence[Any], weights: Sequence[Any]) -> int:
        if key not in self._sources:
            self._sources[key] = len(self._faces)
            later = list(accumulate(reversed(weights), initial=0))[-2::-1]
            self._faces.append((faces, weights, later))
        return self._sources[key]

    def _cursor(self, position: tuple[Any, ...]) -> int:
        cursor = self._cursors.get(position)
        if cursor is None:
            cursor = self._cursors[position] = len(self._positions)
            self._positions.append(position)
        return cursor

    def _roll(self, source: int, at: int, left: int) -> Options:
        faces, weights, later = self._faces[source]
        face = faces[at]
        if at + 1 == len(faces):
            return [(((face, left), 0), self.chooser.numbers.one)]
        hit, miss = map(self.chooser.numbers.of, (weights[at], later[at]))
        return [
            (((face, count), self._cursor(("pool", source, at + 1, left - count))), chance)
            for count, chance in self.chooser.options.binomial(left, hit, miss)
        ]

    def _deal(self, source: int, at: int, rooms: tuple[int, ...]) -> Options:
        cards, copies, later = self._faces[source]
        undealt, card, held = later[at] + copies[at], cards[at], copies[at]
        spare = undealt - sum(rooms)
        counts = [range(min(room, held) + 1) for room in rooms]
        if (most := prod(map(len, counts))) <= _FEW_COUNTS:
            self.chooser.budget.afford(most)
            shares = [
                (taken, ways)
                for taken in product(*counts)
                if (rest := held - sum(taken)) >= 0
                and (ways := prod(map(comb, rooms, taken), start=comb(spare, rest)))
            ]
        else:
            self.chooser.budget.afford(count_splits([*rooms, spare], held))
            shares = [(taken[:-1], ways) for taken, ways in splits([*rooms, spare], held)]
        total, ratio = comb(undealt, held), self.chooser.numbers.ratio
        options, more = [], at + 1 < len(cards)
        for taken, ways in shares:
            cursor = more and self._cursor(("deal", source, at + 1, tuple(map(sub, rooms, taken))))
            options.append((((card, *taken), cursor or 0), ratio(ways, total)))
        return options

    def _zip(self, *cursors: int) -> Options:
        steps = [self.advance(cursor) for cursor in cursors]
        self.chooser.budget.afford(prod(map(len, steps)))
        items = product(*([item for (item, _), _ in step] for step in steps))
        after = product(*([cursor for (_, cursor), _ in step] for step in steps))
        chances = product(*([chance for _, chance in step] for step in steps))
        moves = zip(items, map(self.together, after), strict=True)
        return list(zip(moves, map(prod, chances), strict=True))
