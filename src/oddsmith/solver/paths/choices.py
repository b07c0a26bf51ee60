"""A game with choices as flat arrays: what an exploration gives, and best play takes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from oddsmith.model.outcomes import BadOutcome, as_outcome
from oddsmith.model.rng.decisions import View

CHANCE, END = 2, 3
"""The owners of the nodes at which neither player 0 nor player 1 moves."""


@dataclass(frozen=True, eq=False)
class ChoiceGraph:
    """Node 0 is the start. The edges of node `v` are `starts[v]` up to `starts[v + 1]`.

    A decision has one edge for each option, in their order. The arrays are NumPy's, and those of
    numbers hold floats, or else `Fraction`s as objects.
    """

    starts: Any
    targets: Any
    chances: Any
    """Above 0 at a chance node, and unused at a decision."""
    rewards: Any
    """What each edge adds to the outcome, or None."""
    owners: Any
    values: Any
    """The outcome at each end, as a number."""
    views: Any
    """The number of each decision's view, and -1 at other nodes."""
    view_count: int
    view: Callable[[int], View]
    find: Callable[[View], int]
    """The number of a view, or -1."""
    outcome: Callable[[int], Any]
    """What the game returns at an end, apart from the rewards on the way."""
    variables: Callable[[int], Mapping[str, Any]] | None = None
    """The live variables at a decision, in any form that can be compared, if they are known."""
    notes: tuple[str, ...] = ()

    @property
    def in_fractions(self) -> bool:
        return bool(self.chances.dtype == object)

    @property
    def one(self) -> Any:
        return Fraction(1) if self.in_fractions else 1.0

    @cached_property
    def players(self) -> tuple[int, ...]:
        """Those who have a decision."""
        return tuple(player for player in (0, 1) if (self.owners == player).any())

    @cached_property
    def extremes(self) -> tuple[Any, Any]:
        """The least and the greatest of the outcomes and rewards."""
        parts = [part for part in (self.values, self.rewards) if part is not None]
        return min(part.min() for part in parts), max(part.max() for part in parts)

    @cached_property
    def view_owners(self) -> Any:
        """The player who is shown each view, or -1 if no node has it."""
        owners, deciding = np.full(self.view_count, -1), self.owners < CHANCE
        owners[self.views[deciding]] = self.owners[deciding]
        return owners

    def edges_of(self, nodes: Any) -> Any:
        """The edges of some nodes, one node after another."""
        sizes = self.starts[nodes + 1] - self.starts[nodes]
        return np.repeat(self.starts[nodes + 1] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())

    def by_view(self, numbers: Any) -> Any:
        """The sum for each view of a number for each node."""
        sums, deciding = np.zeros(self.view_count, numbers.dtype), self.owners < CHANCE
        np.add.at(sums, self.views[deciding], numbers[deciding])
        return sums

    def following(self, table: Any, player: int) -> "ChoiceGraph":
        """The game that is left when a player takes, at each view, the option at a given place."""
        bound = self.owners == player
        kept, nodes = np.repeat(~bound, np.diff(self.starts)), np.flatnonzero(bound)
        taken = self.starts[nodes] + table[self.views[nodes]]
        kept[taken], chances = True, self.chances.copy()
        chances[taken] = self.one
        return replace(
            self,
            starts=np.concatenate([[0], np.cumsum(np.where(bound, 1, np.diff(self.starts)))]),
            targets=self.targets[kept],
            chances=chances[kept],
            rewards=None if self.rewards is None else self.rewards[kept],
            owners=np.where(bound, CHANCE, self.owners),
            views=np.where(bound, -1, self.views),
        )

    def at_random(self) -> "ChoiceGraph":
        """The game in which each option is as likely as another."""
        sizes, deciding = np.diff(self.starts), self.owners < CHANCE
        even = self.one / np.repeat(sizes, sizes).astype(self.chances.dtype)
        chances = np.where(np.repeat(deciding, sizes), even, self.chances)
        return replace(self, chances=chances, owners=np.where(deciding, CHANCE, self.owners))


def as_number(value: Any) -> Any:
    """What a game returned, if its mean can be taken."""
    outcome: Any = value if type(value) is float else as_outcome(value)
    if not isinstance(outcome, Real | Decimal) or outcome != outcome or abs(outcome) == math.inf:
        raise BadOutcome(
            f"a game returned {outcome!r}, and best play needs a finite number, or True or False. "
            "Return what player 0 wants to make large, such as `winner == 0`."
        )
    return outcome
