"""Holds a solution against the user's untouched function, played with its table."""

from oddsmith.dist import Dist
from oddsmith.errors import ModelError, TooLargeError
from oddsmith.model.failures import explain
from oddsmith.model.reading import Model
from oddsmith.solver.attempts import Attempts
from oddsmith.solver.audit import audit
from oddsmith.solver.explore.games import Odds
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.plain_play import plain_play
from oddsmith.solver.shortcuts.catalog import Shortcuts
from oddsmith.strategy.policy import UNKNOWN, Policy
from oddsmith.strategy.solution import Solution

_TOLERANCE = 1e-12
_SMALL = 100_000  # positions
_GAMES, _DRAWS = 200, 3_000
_WORK = 300_000


def outcomes_of(solution: Solution, budget: Budget | None = None) -> Dist:
    """The distribution under best play."""
    if (found := solution.outcomes()) is not None:
        return found
    options = solution.question.fractions, _TOLERANCE, budget or Budget(), budget is None
    return Attempts(_played(solution), *options).answer(Shortcuts())


def problem_with(solution: Solution) -> str:
    """What plain play shows to be wrong, or "".

    Every position that it meets must be in the table. In a small game, its outcomes must also
    agree with their distribution, whose mean must be the value.
    """
    model, endless = _played(solution), solution.question.never_ends is not None
    try:
        if solution.size <= _SMALL and (dist := _quick_outcomes(solution)) is not None:
            found = audit(model, Odds(dict(dist), dist.missing, dist.never_ends), usual=10 * _DRAWS)
            error, problem = found.error, found.problem or _fault_in_mean(solution, dist)
        else:
            with plain_play(model, usual=_DRAWS, endless=endless) as play:
                play.reach(_GAMES)
            error, problem = play.error, ""
    except ModelError as refusal:
        if UNKNOWN not in str(refusal):
            raise
        return "plain play came to a position that the solving did not"
    if error:
        raise explain(error, model) from error
    return problem


def _played(solution: Solution) -> Model:
    return solution.question.model.played_by(Policy(solution))


def _quick_outcomes(solution: Solution) -> Dist | None:
    try:
        return outcomes_of(solution, Budget(max_work=_WORK))
    except TooLargeError:
        return None


def _fault_in_mean(solution: Solution, dist: Dist) -> str:
    terms = [float(outcome) * float(p) for outcome, p in dist.items()]
    terms.append(float(dist.never_ends * (solution.question.never_ends or 0)))
    mean, size = sum(terms), sum(map(abs, terms))
    # A tail that was cut may hold any part of the mean.
    if dist.missing or abs(mean - solution.value) <= 1e-7 * size + 1e-12:
        return ""
    return f"the strategy gets {mean:.9g}, where the solving found {float(solution.value):.9g}"
