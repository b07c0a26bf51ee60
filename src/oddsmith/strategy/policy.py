"""Best play as a strategy, which the engines can follow."""

from collections.abc import Hashable
from pickle import PicklingError
from typing import Any

from oddsmith.errors import InputError
from oddsmith.model.rng.decisions import Table, View, view_at
from oddsmith.model.signals import Refusal
from oddsmith.strategy.solution import Solution

UNKNOWN = "the strategy was worked out for a game in which this position never comes up"
_MOST_LISTED = 5_000_000


class Policy(Table):
    """A function `(options, *seeing) -> option`. An engine also tells it the line that asks."""

    def __init__(self, solution: "Solution | _Listed") -> None:
        self._solution = solution

    def __call__(self, options: Any, *seeing: Any) -> Any:
        try:
            return self.choose(view_at("", 0, options, seeing))
        except Refusal as refusal:
            raise InputError(str(refusal)) from None

    def choose(self, view: View) -> Hashable:
        solution = self._solution
        if (place := solution.choose(view)) >= 0:
            return view.options[place]
        # The same rules may stand on other lines, in a file that was edited or a cell run again.
        alike = [v for v in solution.views_seeing(view.seeing) if {*v.options} == {*view.options}]
        alike = [v for v in alike if v.player == view.player or not view.line]
        choices = {other.options[solution.choose(other)] for other in alike}
        if len(choices) == 1:
            return choices.pop()
        if choices:
            raise Refusal(
                f"seeing {view.seeing!r}, the best option hangs on the line or the player. "
                "Ask advise(), with line= or player=."
            )
        raise Refusal(
            f"{UNKNOWN}: seeing {view.seeing!r}, with the options {view.options!r}. "
            "Call best() with the same rules and parameters."
        )

    def moves(self, most: int) -> dict[View, Hashable]:
        return {view: self.choose(view) for view in self._solution.views(most)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (_Listed(self._solution),)

    def __repr__(self) -> str:
        return f"<strategy for {self._solution.size:,} positions>"


class _Listed:
    """A table without its graph, which can go to another process or into a file."""

    def __init__(self, solution: "Solution | _Listed") -> None:
        self.size: int = solution.size
        if self.size > _MOST_LISTED or len(views := solution.views(self.size)) < self.size:
            raise PicklingError(f"a strategy for {self.size:,} positions is too large to copy")
        self._places: dict[View, int] = {view: solution.choose(view) for view in views}
        self._by_seeing: dict[tuple[Hashable, ...], list[View]] = {}

    def choose(self, view: View) -> int:
        return self._places.get(view, -1)

    def views(self, most: int) -> list[View]:
        return list(self._places)[:most]

    def views_seeing(self, seeing: tuple[Hashable, ...]) -> list[View]:
        for view in () if self._by_seeing else self._places:
            self._by_seeing.setdefault(view.seeing, []).append(view)
        return self._by_seeing.get(seeing, [])
