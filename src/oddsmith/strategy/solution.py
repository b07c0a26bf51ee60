"""What can be read from a solved game, however it was solved."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from oddsmith.dist import Dist
from oddsmith.model.rng.decisions import View
from oddsmith.strategy.positions import Advice
from oddsmith.strategy.question import Question


class Solution:
    question: Question
    value: Any
    value_if_seen: Any
    players: tuple[int, ...]
    size: int
    """The number of views."""
    gathers: bool
    """Whether part of the outcome is a running total."""
    slack: Callable[[Any], Any]
    """From a value to the largest difference that may be rounding."""
    is_chance = False
    """Whether the outcome is True or False, so that its mean is a chance."""
    notes: tuple[str, ...] = ()

    def choose(self, view: View) -> int:
        """The place of the best option, or -1 if the game has no such view."""
        raise NotImplementedError

    def views(self, most: int) -> list[View]:
        """The likeliest views."""
        raise NotImplementedError

    def views_seeing(self, seeing: tuple[Hashable, ...]) -> list[View]:
        raise NotImplementedError

    def advice(self, views: Iterable[View]) -> list[Advice]:
        """What each option is worth at each of some views."""
        raise NotImplementedError

    def outcomes(self) -> Dist | None:
        """The distribution under best play, or None if that takes solving the model again."""
        raise NotImplementedError

    def hidden(self) -> tuple[str, ...]:
        """The variables that tell apart states which look the same and are not worth the same."""
        return ()

    def advised(self, view: View, worth: list[Any], place: int, visits: Any) -> Advice:
        """The advice at a view, from its options' worth. The one at `place` wins a tie."""
        top = max(worth) if self.question.sign_of(view.player) > 0 else min(worth)
        least = self.slack(top)
        losses = [abs(top - each) if each != top else 0 for each in worth]
        costs = [loss if loss > least else 0 * least for loss in losses]
        best = view.options[costs.index(0) if costs[place] else place]
        values, lost = (dict(zip(view.options, part, strict=True)) for part in (worth, costs))
        decision = self.question.decision_at(view)
        return Advice(best, values, lost, visits, view, decision, self.is_chance, self.gathers)
