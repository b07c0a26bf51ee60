"""The weights of games in columns, and of the branches that they take.

Floats are plain probabilities. Fractions would cost a greatest common divisor at every step, so
they are kept as whole numbers that count ways:

    probability = weight * (the ways in which the rest of the dice can fall) / denominator

A branch then multiplies a weight by the ways to take it, and the denominator never changes.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np

from oddsmith.dist.ratios import as_whole
from oddsmith.solver.paths.pools import Pools
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.bulk.games import Games, distinct


class Chances:
    """Weights for floats."""

    needs_cursors = False
    """Whether a weight has a meaning only beside its game's cursors."""

    def __init__(self, pools: Pools) -> None:
        self.pools = pools

    def entering(self, batch: dict[Any, Weight], slot: int) -> dict[Any, Any]:
        """The weights of games whose keys have the loop's cursor at `slot`."""
        return batch

    def column(self, weights: Sequence[Any]) -> Any:
        """An array of weights."""
        return np.array(weights, float)

    def of_branches(self, cursor: int) -> list[Any]:
        """The weight of each branch from a cursor."""
        return [chance for _, chance in self.pools.advance(cursor)]

    def binomial(self, dice: Any, hit: Weight, miss: Weight) -> Any:
        """For each number of `dice` in turn, the weights of none to all of them hitting."""
        hits = np.arange(dice.max() + 1)
        after = dice[:, None] - hits
        rises = np.maximum(after, 0) * (min(hit / miss, 1e300) / (hits + 1))  # to one hit more
        # Working outwards from the likeliest count, no float overflows.
        terms = (1 / np.maximum(rises, 1))[:, ::-1].cumprod(1)[:, ::-1]
        terms[:, 1:] *= np.minimum(rises[:, :-1], 1).cumprod(1)
        return (terms / terms.sum(1, keepdims=True))[after >= 0]

    def leaving(self, games: Games, cursors: Sequence[str]) -> Games:
        """The games, with weights that no longer hang on their cursors."""
        return games

    def probabilities(self, weights: Any) -> list[Weight]:
        """The probabilities of games that have left."""
        listed: list[Weight] = weights.tolist()
        return listed


class Ways(Chances):
    """Weights for fractions."""

    needs_cursors = True
    _denominator = 1

    def entering(self, batch: dict[Any, Weight], slot: int) -> dict[Any, Any]:
        shares = [weight / self.pools.ways(key[slot]) for key, weight in batch.items()]
        weights, self._denominator = as_whole(shares)
        return dict(zip(batch, weights, strict=True))

    def column(self, weights: Sequence[Any]) -> Any:
        return np.array(weights, object)

    def of_branches(self, cursor: int) -> list[Any]:
        ways = self.pools.ways
        return [
            int(chance * ways(cursor)) // ways(after)
            for (_, after), chance in self.pools.advance(cursor)
        ]

    def binomial(self, dice: Any, hit: Weight, miss: Weight) -> Any:
        rows = [_combinations(n) for n in dice.tolist()]
        if hit != 1:
            powers = self.column([int(hit) ** k for k in range(dice.max() + 1)])
            rows = [row * powers[: len(row)] for row in rows]
        return np.concatenate(rows)

    def leaving(self, games: Games, cursors: Sequence[str]) -> Games:
        weights = games.weights
        for word in cursors:
            values, places = distinct(column := games.filled(word))
            weights = weights * self.column([*map(self.pools.ways, values)]).take(places(column))
        return Games(games.variables, weights)

    def probabilities(self, weights: Any) -> list[Weight]:
        ratio = self.pools.chooser.numbers.ratio
        return [ratio(weight, self._denominator) for weight in weights.tolist()]


@lru_cache(maxsize=256)
def _combinations(n: int) -> Any:
    return np.array([comb(n, k) for k in range(n + 1)], object)
