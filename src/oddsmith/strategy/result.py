"""The answer of `best`."""

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import Any

from oddsmith.dist import Dist
from oddsmith.dist.displayed import Displayed
from oddsmith.errors import InputError, ModelError, TooLargeError
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.rng.decisions import View
from oddsmith.strategy.auditing import outcomes_of
from oddsmith.strategy.grading import graded
from oddsmith.strategy.policy import Policy
from oddsmith.strategy.positions import Advice, Grade, StrategyTable
from oddsmith.strategy.solution import Solution
from oddsmith.strategy.whole import WholeGraph

POSITIONS = 100_000
_EXAMPLES = 2_000


class Best(Displayed):
    """Best play in one game."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._players, self._is_chance = solution.players, solution.is_chance

    @property
    def goal(self) -> str:
        """What player 0 wants of the outcome: "max" or "min"."""
        return "max" if self._solution.question.sign > 0 else "min"

    @property
    def value(self) -> Any:
        """The mean outcome under best play: for True or False, the chance of True."""
        return self._solution.value

    @cached_property
    def dist(self) -> Dist:
        """The odds of each outcome under best play."""
        return outcomes_of(self._solution)

    @cached_property
    def strategy(self) -> Callable[..., Any]:
        """A function `(options, *seeing) -> option`, to give to `simulate` and the others."""
        return Policy(self._solution)

    @cached_property
    def hidden(self) -> tuple[str, ...]:
        """The variables that bear on the outcome, and that `seeing` does not give away."""
        return self._solution.hidden()

    @property
    def value_if_seen(self) -> Any:
        """The value if nothing were hidden."""
        return self._solution.value_if_seen

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before the value is trusted."""
        notes = list(self._solution.notes)
        if not self._solution.players:
            notes.append("No game comes to a decision, so there is nothing to choose.")
        if self.value_if_seen != self.value:
            seen = float(self.value_if_seen)
            worth = f"{seen:.4%}" if self._solution.is_chance else f"{seen:.6g}"
            names = ", ".join(self.hidden) or "part of the state"
            notes.append(
                f"Hidden from the player{'s' * (len(self._solution.players) - 1)}: {names}. In "
                f"sight, that would make the value {worth}. If it is no secret, add it to seeing=."
            )
        return tuple(notes)

    def table(self, positions: int = POSITIONS) -> StrategyTable:
        """The best option in each position, or in that many of the likeliest."""
        if not isinstance(positions, int) or positions < 1:
            raise InputError(f"positions must be a whole number from 1 up, not {positions!r}.")
        rows = self._solution.advice(self._solution.views(positions))
        left_out = self._solution.size - len(rows)
        return StrategyTable(rows, left_out, bool(left_out) and len(rows) == positions)

    def advise(self, /, *seeing: Any, **named: Any) -> Advice:
        """The best option in one position, and what each of the others costs.

        Give what the player sees, in the order of `seeing=` or by name. Where that leaves a doubt,
        add `line=`, `player=` or `options=`.
        """
        found = list(dict.fromkeys(self._views(seeing, named)))
        if not found:
            asked = [*map(repr, seeing), *(f"{name}={value!r}" for name, value in named.items())]
            examples = {v.line: self._solution.question.described(v) for v in self._examples}
            raise InputError(
                f"No decision is made seeing {', '.join(asked) or 'nothing'}. "
                f"A position looks like this: {'; or '.join(examples.values()) or 'there is none'}."
            )
        rows = self._solution.advice(found)
        for word in ("line", "player", "options"):
            if len(values := list(dict.fromkeys(getattr(view, word) for view in found))) > 1:
                listed = " or ".join(f"{word}={value!r}" for value in values[:4])
                raise InputError(f"That fits {len(found):,} positions. Add {listed}.")
        return rows[0]

    def grade(self, strategy: Callable[..., Any], player: int | None = None) -> Grade:
        """The exact value of a function `(options, *seeing) -> option`, and its worst mistakes.

        In a game for two it plays for `player`, 0 by default, against the best strategy.
        """
        solution = self._solution
        players = solution.players or (0,)
        if not callable(strategy):
            raise InputError(f"grade() takes a function (options, *seeing), not {strategy!r}.")
        if player not in (None, *players):
            raise InputError(f"player={player!r} makes no decision in this game.")
        if not isinstance(solution, WholeGraph):
            raise TooLargeError(
                f"{solution.question.model.place}: this game is too large for an exact grade. "
                "Use simulate() with your strategy."
            )
        model = solution.question.model.played_by(strategy)
        return graded(solution, model, players[0] if player is None else player)

    @cached_property
    def _examples(self) -> list[View]:
        """A likely view of each decision."""
        views = reversed(self._solution.views(_EXAMPLES))
        return list({(*view[:3], len(view.seeing)): view for view in views}.values())[::-1]

    def _views(self, seeing: tuple[Any, ...], named: dict[str, Any]) -> Iterator[View]:
        """The views that fit, for each set of columns that the keywords may name."""
        names_at = self._solution.question.named
        for names in dict.fromkeys([*(tuple(names_at(view)) for view in self._examples), ()]):
            rest = dict(named)
            given = [*seeing, *(rest.pop(key) for key in _keys(names[len(seeing) :], named))]
            for view in self._seeing(given) if rest.keys() <= {"line", "player", "options"} else ():
                is_named = len(given) == len(seeing) or tuple(names_at(view)) == names
                if is_named and all(_is_like(getattr(view, k), v) for k, v in rest.items()):
                    yield view

    def _seeing(self, given: list[Any]) -> list[View]:
        """The views that show those values: as they are if any does, or else sorted or as sets."""
        spread = [given, given[0]] if len(given) == 1 and type(given[0]) is tuple else [given]
        for values in spread:
            for seeing in product(*map(_forms, values)):
                if views := self._solution.views_seeing(seeing):
                    return views
        return []

    def __repr__(self) -> str:
        return f"Best(value={self.value!r})"


def _keys(names: tuple[str, ...], named: dict[str, Any]) -> Iterator[str]:
    """The keyword that stands for each column: its text, or else its one variable."""
    for name in names:
        words = [name]
        with suppress(SyntaxError):
            nodes = list(ast.walk(ast.parse(name)))
            called = [node.func for node in nodes if isinstance(node, ast.Call)]
            words += [n.attr for n in nodes if isinstance(n, ast.Attribute) and n not in called]
            words += [n.id for n in nodes if isinstance(n, ast.Name) and n not in called]
        if word := next((word for word in words if word in named), None):
            named = {key: value for key, value in named.items() if key != word}
            yield word


def _forms(value: Any) -> list[Hashable]:
    try:
        forms = [as_outcome(value)]
    except ModelError:
        return []
    if isinstance(forms[0], tuple | frozenset):
        forms.append(frozenset(forms[0]))
        with suppress(TypeError):
            forms.insert(1, tuple(sorted(forms[0])))
    return forms


def _is_like(held: Any, given: Any) -> bool:
    return {*held} == {*given} if isinstance(held, tuple) else bool(held == given)
