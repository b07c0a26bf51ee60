"""Gives the Python engine and compiled code turns at one question, until either has the answer.

Neither is always the quicker. Compiled code takes half a second to make, and then visits states a
hundred times as fast. The Python engine has shortcuts, with which it may visit far fewer. So Python
goes first, for as long as compiling would take, or longer if a shortcut helps it. Each later turn
is longer. Python starts afresh each time, and compiled code goes on from where it was.
"""

import math
from collections.abc import Callable, Collection, Iterator
from importlib.util import find_spec
from typing import TypeVar

from oddsmith.errors import TooLargeError
from oddsmith.solver.paths.budget import COMPILING, Budget
from oddsmith.solver.paths.signals import Overrun, Unexplored
from oddsmith.solver.shortcuts.catalog import Shortcuts

T = TypeVar("T")

_ESSENTIAL = ("labels", "face_down", "partial_reads", "card_classes", "bulk")
"""Without one of these, a game that takes it has far too many states for any engine."""
_WITHIN_A_TURN = ("repeats", "folds", "rewards")
"""Compiled code has its own ways to do what these do."""
_EXTRA = {"tallies": 7}
"""Python's extra turns at first, where not 1. Compiled code has each state again for each count."""
# The length of compiled code's turn against Python's, if that took no other shortcut or if it did.
_LONG_TURN, _SHORT_TURN = 16, 2.5


def sooner(
    in_python: Callable[[], T],
    natively: Callable[[], Iterator[T | None]],
    budget: Budget,
    shortcuts: Shortcuts,
    *,
    turn: int | None = None,
    matched: Callable[[], Collection[str]] = tuple,
) -> T:
    """The first answer. `natively` charges the budget, and gives None until it has one.

    `turn` is Python's first, and `matched` gives any more shortcuts that compiled code can match.
    """
    slices: Iterator[T | None] | None = None
    turn = COMPILING if turn is None else turn
    first_ends = budget.work + turn

    def unmatched() -> set[str]:
        return {name for name, _, _ in shortcuts.taken} - {*_WITHIN_A_TURN, *matched()}

    def may_switch() -> bool:
        if reason := _obstacle(budget, unmatched(), is_compiled=slices is not None):
            shortcuts.bar(reason, "native")
        return shortcuts.allows("native")

    def more_work() -> float:
        """How much longer Python may go on, once its turn is over."""
        extra = max((_EXTRA.get(name, 1) for name in unmatched()), default=0) * COMPILING
        if not slices and budget.work < first_ends + extra:
            return first_ends + extra - budget.work
        return 0 if may_switch() else math.inf

    while True:
        budget.begin_turn(turn, more_work)
        try:
            return in_python()
        except TooLargeError as error:
            if not may_switch():
                raise
            complaint, can_go_on = error.args, budget.gave_way
        finally:
            budget.begin_turn()
        shrinks = bool(unmatched())
        length = max(turn, COMPILING) * (_SHORT_TURN if shrinks else _LONG_TURN)
        until = budget.work + COMPILING * (not slices) + length
        try:
            for answer in (slices := slices or natively()):
                if answer is not None:
                    return answer
                if can_go_on and budget.work > until:
                    break
        except (Unexplored, Overrun, TooLargeError) as why:
            shortcuts.bar(str(why), "native")
            can_go_on = can_go_on and budget.work < budget.max_work
        if not can_go_on:
            raise TooLargeError(*complaint)
        budget.states, turn = 0, 4 * turn


def _obstacle(budget: Budget, unmatched: set[str], *, is_compiled: bool) -> str:
    """Why compiled code should not be tried, if there is a reason."""
    if essential := [name for name in _ESSENTIAL if name in unmatched]:
        return f"it lacks the shortcut {essential[0]}"
    if budget.is_spent or budget.max_work - budget.work < 1.5 * COMPILING * (not is_compiled):
        return "too little of the budget was left"
    return "" if find_spec("llvmlite") else "llvmlite is not installed"
