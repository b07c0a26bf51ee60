"""A game with choices as flat arrays: what an exploration gives, and best play takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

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
    variables: Callable[[int], Mapping[str, Any]] = lambda node: {}
    """The live variables at a decision, in any form that can be compared."""
    notes: tuple[str, ...] = field(default=())

    @property
    def in_fractions(self) -> bool:
        return bool(self.chances.dtype == object)
