"""`best`: checks the question, and solves it until the answer stands."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from numbers import Real
from typing import Any, Literal

from oddsmith.errors import InputError, ModelError, TooLargeError
from oddsmith.model.reading import read_model
from oddsmith.solver.attempts import QUICK_WORK
from oddsmith.solver.choices.exploring import explore
from oddsmith.solver.choices.nodes import as_fraction
from oddsmith.solver.entry import check_limits
from oddsmith.solver.explore.stopping import Crashed
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import Overrun, flying
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts
from oddsmith.strategy.auditing import problem_with
from oddsmith.strategy.question import Question
from oddsmith.strategy.result import Best
from oddsmith.strategy.solution import Solution
from oddsmith.strategy.solving import may_go_on_for_ever
from oddsmith.strategy.turns.shape import Unfit
from oddsmith.strategy.whole import WholeGraph

_SIGNS = {"max": 1, "min": -1}
_FEW_STATES = 50_000, 1_000_000  # in Python, and in compiled code


def best(
    model: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    goal: Literal["max", "min"] = "max",
    never_ends: float | None = None,
    fractions: bool = False,
    max_states: int | None = None,
    timeout: float | None = None,
) -> Best:
    """The best strategy for a model that calls `rng.decide`, and what it is worth.

    Player 0 wants the mean outcome large, and any player 1 wants it small; `goal="min"` swaps
    them. Endless play is no outcome, unless `never_ends` says what it is worth. Past `max_states`
    or `timeout` seconds it raises `TooLargeError`.

    >>> def reroll(rng):
    ...     die = rng.randint(1, 6)
    ...     if rng.decide(["keep", "reroll"], seeing=die) == "reroll":
    ...         die = rng.randint(1, 6)
    ...     return die
    >>> play = best(reroll, fractions=True)
    >>> play.value, play.advise(3).best
    (Fraction(17, 4), 'reroll')
    """
    check_limits(max_states, timeout)
    if not isinstance(goal, str) or goal not in _SIGNS:
        raise InputError(f'goal must be "max" or "min", not {goal!r}.')
    endless: Any = never_ends
    if endless is not None:
        if not isinstance(endless, Real) or not math.isfinite(endless):
            raise InputError(f"never_ends must be a finite number, not {never_ends!r}.")
        endless = as_fraction(endless) if fractions else float(endless)
    budget = Budget(max_states, timeout)
    return Best(
        _trusted(Question(read_model(model, params), _SIGNS[goal], endless, fractions, budget))
    )


def _trusted(question: Question) -> Solution:
    """An error, or an answer that plain play belies, may be the doing of a shortcut."""
    budget = question.budget
    doubt: ModelError | None = None
    for off in ((), [name for name in CONDITIONS if name != "rewards"], CONDITIONS):
        try:
            solution = _solution(question, Shortcuts(off))
        except Crashed as crash:
            doubt = crash
        except TooLargeError:
            if doubt is None:
                raise
            break
        else:
            if not (problem := problem_with(solution)):
                return solution
            start = f"{question.model.place}: no best play can be trusted"
            doubt = ModelError(f"{start}, since {problem}. Please report this model.")
        budget.max_work = budget.work + max(QUICK_WORK, 2 * budget.work)
    assert doubt
    raise doubt from doubt.__cause__


def _solution(question: Question, shortcuts: Shortcuts) -> Solution:
    """A game of turns is solved as such only if it is large, since a whole graph answers more."""
    budget = question.budget
    most: Any = budget.max_states, budget.given_states
    cards = _cards(question) if shortcuts.allows("order") else None
    if cards and not isinstance(cards, Unfit):
        from oddsmith.strategy.turns.solution import ByTurns

        try:
            with suppress(TooLargeError):
                budget.max_states, budget.given_states = map(min, most, _FEW_STATES)
                return _whole(question, Shortcuts(shortcuts.off))
        finally:
            budget.max_states, budget.given_states = most
        try:
            with _solving(question):
                return ByTurns(cards, question)
        except Unfit as reason:
            cards = reason
    try:
        return _whole(question, shortcuts)
    except TooLargeError as error:
        unfit = f"\nNor can it be solved turn by turn, since {cards}." if cards else ""
        raise TooLargeError(f"{error}{unfit}") from None


def _cards(question: Question) -> Any:
    if question.fractions or not find_spec("llvmlite"):
        return None
    from oddsmith.strategy.turns.cards import cards_of

    return cards_of(question)


def _whole(question: Question, shortcuts: Shortcuts) -> Solution:
    graph = explore(question.model, question.fractions, question.budget, shortcuts)
    with _solving(question):
        gathers = question.never_ends is not None and graph.rewards is not None
        if not (gathers and may_go_on_for_ever(graph, question)):
            return WholeGraph(graph, question)
    shortcuts.bar("an endless game would keep its rewards", "rewards")
    return _whole(question, shortcuts)


@contextmanager
def _solving(question: Question) -> Iterator[None]:
    question.budget.states = 0  # compiled code may have stored more than Python is allowed
    try:
        with question.budget.enforced():
            yield
    except Overrun as overrun:
        flying.clear()
        raise TooLargeError(
            f"{question.model.place}: {str(overrun) or question.budget.alarm}. Make the game "
            "smaller, or try a strategy of your own with simulate()."
        ) from None
