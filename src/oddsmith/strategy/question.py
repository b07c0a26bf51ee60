"""What `best` was asked."""

from dataclasses import dataclass, field
from typing import Any

from oddsmith.model.reading import Model
from oddsmith.model.rng.decisions import View
from oddsmith.solver.paths.budget import Budget
from oddsmith.strategy.positions import Decision, read_decision


@dataclass(frozen=True)
class Question:
    model: Model
    sign: int
    """1 if player 0 wants the outcome large, and else -1."""
    never_ends: Any
    """What endless play is worth, or None if it is no outcome."""
    fractions: bool
    budget: Budget
    _decisions: dict[tuple[str, int, int], Decision] = field(default_factory=dict)

    def sign_of(self, player: int) -> int:
        return -self.sign if player else self.sign

    def decision_at(self, view: View) -> Decision:
        """The decision at which a view comes up."""
        if view[:3] not in self._decisions:
            self._decisions[view[:3]] = read_decision(*view[:3])
        return self._decisions[view[:3]]

    def named(self, view: View) -> dict[str, Any]:
        """What a view shows, by name."""
        return self.decision_at(view).named(view.seeing)

    def described(self, view: View) -> str:
        return (
            ", ".join(f"{name}={value!r}" for name, value in self.named(view).items()) or "nothing"
        )
