"""Races. Tokens do not meet, so every seat's chance follows from one token's time to finish."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from oddsmith import markov
from oddsmith.boards.play import Step, Token
from oddsmith.boards.schema import RuleError
from oddsmith.boards.traffic import explored
from oddsmith.chain.waiting_time import WaitingTime
from oddsmith.dist import Dist, Probability, solved
from oddsmith.errors import TooLargeError

_TOLERANCE = 1e-14


@dataclass(frozen=True)
class Race:
    """How a race goes. It ends as soon as one token finishes."""

    length: Dist
    """The number of rounds, in each of which every seat has a turn."""
    winner: Dist
    """The winning seat, numbered from 1."""
    mean_turns: Probability | None
    """The mean number of turns of all seats together. None if the race may never end."""
    visits: Mapping[int, float]
    """The turns that the first seat's token, playing alone, can expect to end on each field."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Course:
    """One token's way to the finish."""

    time: Dist
    visits: Mapping[int, float]
    stuck: Sequence[int]
    """The fields on which it can be caught for ever."""


def course(turn: Step, start: Token, finish: int, fractions: bool) -> Course:
    """Raises `RuleError` if the finish cannot be reached at all."""
    tokens, chain = explored(turn, start, fractions, finish)
    fate = markov.absorb(chain, 0, fractions=fractions)
    if all(token[0] != finish for token in tokens):
        furthest = max(token[0] for token in tokens)
        raise RuleError(
            "race",
            f"the finish, field {finish}, cannot be reached from {start[0]}: no turn ends beyond "
            f"field {furthest}. Change the jumps ahead of it, the dice, or overshoot.",
        )
    visits = dict.fromkeys(range(finish + 1), 0.0)
    for state, count in (*fate.visits.items(), *fate.ends.items()):
        visits[tokens[state][0]] += float(count)
    visits[start[0]] = max(0.0, visits[start[0]] - 1)  # standing there at first ends no turn
    stuck = sorted({tokens[state][0] for members, _ in fate.traps for state in members})
    visits.update(dict.fromkeys(stuck, math.inf))
    time = WaitingTime(chain, chain.size, fate, fractions, _TOLERANCE)
    return Course(time, {field: visits[field] for field in range(1, finish + 1)}, stuck)


def contest(courses: Sequence[Course]) -> Race:
    """The race between one token on each course, the first moving first."""
    notes = []
    if stuck := sorted({field for course in courses for field in course.stuck}):
        listed = ", ".join(map(str, stuck[:10])) + (" ..." if len(stuck) > 10 else "")
        notes.append(
            f"A token can be stuck for ever: the finish cannot be reached from field {listed}. "
            "Change the jumps there, the dice, or race.overshoot."
        )
    if len(courses) > 1:
        for time in (course.time for course in courses if not is_listable(course.time)):
            raise TooLargeError(
                f"One token takes {time.mean():,.6g} turns on average, which is too long to work "
                "out each seat's chance. Ask for one player, or shorten the race."
            )
        length, winner, turns = _several([course.time for course in courses])
    else:
        length = courses[0].time
        finishes = length.prob(lambda _: True) + length.missing if stuck else 1 - length.never_ends
        winner = solved({1: finishes}, never_ends=length.never_ends)
        turns = None if stuck else length.mean()
    return Race(length, winner, turns, courses[0].visits, tuple(notes))


def is_listable(length: Dist) -> bool:
    """Whether the chance of every length can be had, and not only the mean."""
    try:
        return len(length) > 0
    except TooLargeError:
        return False


def _several(times: Sequence[Dist]) -> tuple[Dist, Dist, float | None]:
    last = max(max(time) for time in times)
    # still[seat][r] is the chance of not having finished after r rounds, summed from the far end.
    tails = {
        id(time): list(
            accumulate(
                (time[r] for r in range(last, 0, -1)), initial=time.missing + time.never_ends
            )
        )[::-1]
        for time in {id(time): time for time in times}.values()
    }
    still = [tails[id(time)] for time in times]
    never = math.prod(time.never_ends for time in times)
    rounds, wins, turns, missing = {}, [0.0] * len(times), 0.0, 0.0
    for r in range(1, last + 1):
        later = list(accumulate((s[r - 1] for s in still[:0:-1]), lambda a, b: a * b, initial=1.0))
        rounds[r] = 0.0
        earlier = 1.0
        for seat, time in enumerate(times):
            p = earlier * time[r] * later[-1 - seat]
            rounds[r] += p
            wins[seat] += p
            turns += p * ((r - 1) * len(times) + seat + 1)
            earlier *= still[seat][r]
        missing = max(0.0, earlier - never)
        if missing <= _TOLERANCE * (1 - never):
            break
    return (
        solved(rounds, missing=missing, never_ends=never),
        solved(dict(enumerate(wins, start=1)), missing=missing, never_ends=never),
        None if never else turns,
    )
