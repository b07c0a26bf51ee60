"""What `best` was asked."""

from dataclasses import dataclass
from typing import Any

from oddsmith.model.reading import Model
from oddsmith.solver.paths.budget import Budget


@dataclass(frozen=True)
class Question:
    model: Model
    sign: int
    """1 if player 0 wants the outcome large, and else -1."""
    never_ends: Any
    """What endless play is worth, or None if it is no outcome."""
    fractions: bool
    budget: Budget

    def sign_of(self, player: int) -> int:
        return -self.sign if player else self.sign
