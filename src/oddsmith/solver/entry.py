"""The ways in: a whole model's `Dist`, and the rows of a chain."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from numbers import Real
from typing import Any

from oddsmith.dist import Dist
from oddsmith.errors import InputError, ModelError
from oddsmith.model.reading import Model, read_model
from oddsmith.model.rng.decisions import Strategy
from oddsmith.solver.attempts import QUICK_WORK, Attempts
from oddsmith.solver.audit import audit
from oddsmith.solver.explore.games import Games, Odds
from oddsmith.solver.paths.budget import MOST_STATES, Budget
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts

SPARE_SECONDS = 2.0
_STEP_TOLERANCE = 1e-17
_WORK_TOGETHER = 5000  # steps are played in batches of about this much work
_AUDITED_ROWS = frozenset(10**power for power in range(9))


def exact(
    model: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    strategy: Strategy | None = None,
    fractions: bool = False,
    tolerance: float = 1e-12,
    max_states: int | None = None,
    timeout: float | None = None,
    shortcuts: bool = True,
    audit: bool = True,
) -> Dist:
    """The exact odds of each outcome of `model`, a function that plays one game.

    `params` gives values to its parameters. A game with no longest form is followed until less
    than `tolerance` is left, which the result reports as `missing`. Past `max_states`, `timeout`
    seconds or about 2 GB it raises `TooLargeError`. It never gives an estimate.
    `shortcuts=False` only merges equal states. `audit=False` skips the closing check of the answer
    against a short plain run. `strategy` makes the choices of `rng.decide`.

    >>> def duel(rng, aim=0.4):
    ...     while True:
    ...         if rng.random() < aim:
    ...             return "first"
    ...         if rng.randint(1, 6) > 3:
    ...             return "second"
    >>> exact(duel, {"aim": 0.5}, fractions=True)["first"]
    Fraction(2, 3)
    """
    check_limits(max_states, timeout, tolerance)
    budget = Budget(max_states, timeout)
    read = read_model(model, params, strategy=strategy)
    return _solved(read, fractions, tolerance, budget, shortcuts, audit)


def exact_within_budget(
    model: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    strategy: Strategy | None = None,
    fractions: bool = False,
    tolerance: float = 1e-12,
    max_states: int | None = None,
    timeout: float | None = None,
    shortcuts: bool = True,
    audit: bool = True,
    share: float = 1,
) -> Dist:
    """`exact`, giving up after a `share` of a few seconds' work unless `max_states` is given."""
    check_limits(max_states, timeout, tolerance)
    if max_states:
        budget = Budget(max_states, timeout)
    else:
        seconds = timeout or share * SPARE_SECONDS
        budget = Budget(None, timeout, int(share * QUICK_WORK), seconds)
    read = read_model(model, params, strategy=strategy)
    return _solved(read, fractions, tolerance, budget, shortcuts, audit)


@contextmanager
def transitions(
    model: Model, *, fractions: bool = False, budget: Budget | None = None
) -> Iterator[Callable[[Sequence[Any]], Iterator[dict[Hashable, Any]]]]:
    """Gives the function from some states to the probability of each next one, for each in turn."""
    budget = budget or Budget()
    with Games.solving(model, fractions, _STEP_TOLERANCE, budget, Shortcuts()) as games:
        numbers, together = count(1), 1

        def rows(states: Sequence[Any]) -> Iterator[dict[Hashable, Any]]:
            nonlocal together
            done = 0
            while some := states[done : done + together]:
                budget.max_states, before = budget.states + MOST_STATES * len(some), budget.work
                found = games.quick_rows(some)
                affordable = _WORK_TOGETHER * len(some) // (1 + budget.work - before)
                together = max(1, min(2 * together, affordable)) if found else 1
                if found or len(some) == 1:
                    yield from map(checked, some, found or [{}])
                    done += len(some)

        def checked(state: Any, found: dict[Hashable, Any]) -> dict[Hashable, Any]:
            audited = next(numbers) in _AUDITED_ROWS
            if found and not audited:
                return found
            odds = Odds(found, 0, 0) if found else games.odds(state)
            if audited and (problem := audit(model, odds, (state,)).problem):
                raise ModelError(
                    f"{model.place}: no exact step from {state!r} can be trusted, since {problem}."
                )
            if odds.never_ends:
                raise ModelError(f"{model.place}: a step from {state!r} may never end.")
            if odds.missing:
                return {after: p / (1 - odds.missing) for after, p in odds.outcomes.items()}
            return odds.outcomes

        yield rows


def _solved(
    model: Model, fractions: bool, tolerance: float, budget: Budget, shortcuts: bool, audited: bool
) -> Dist:
    attempts = Attempts(model, fractions, float(tolerance), budget, audited)
    return attempts.answer(Shortcuts(() if shortcuts else CONDITIONS))


def check_limits(max_states: Any, timeout: Any, tolerance: Any = 1e-12) -> None:
    """Refuse limits that make no sense."""
    if not (isinstance(tolerance, Real) and 0 < float(tolerance) < 1):
        raise InputError(f"tolerance must be above 0 and below 1, not {tolerance!r}.")
    if max_states is not None and not (isinstance(max_states, Real) and float(max_states) >= 1):
        raise InputError(f"max_states must be a number from 1 up, not {max_states!r}.")
    if timeout is not None and not (isinstance(timeout, Real) and float(timeout) > 0):
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
