"""Holds an exact answer against a short plain run of the user's function.

Each outcome is tested, and so is each run of outcomes from the first, which shows a fault that is
spread thinly over many. A share `q` of `n` games, where the answer says `p`, has a chance of at
most exp(-n·KL(q‖p)) (Chernoff). The audit fails once that, times the number of tests, is below
1e-9. It passes as soon as the games rule out a fault of ten points.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from oddsmith.dist.questions import in_order
from oddsmith.model.reading import Model
from oddsmith.solver.explore.games import Odds
from oddsmith.solver.plain_play import PlainPlay, plain_play

_LEVEL = 1e-9
_FAULT = 0.1
# How rarely a fault of that size may pass for none at one look.
_MISSED = 1e-3
_LOOKS = (250, 500, 1000, 2000, 4000)


@dataclass(frozen=True)
class Audit:
    """What `games` plain games showed: a `problem` with the answer, an `error`, or neither."""

    games: int
    problem: str = ""
    error: Exception | None = None


def audit(model: Model, odds: Odds, state: tuple[Any, ...] = (), draws: int = 0) -> Audit:
    """Test `odds`, with `draws` more than usual at most."""
    chances = {outcome: float(p) for outcome, p in in_order(odds.outcomes).items()}
    with plain_play(model, state, draws=draws, endless=bool(odds.never_ends)) as play:
        for games in _LOOKS:
            goes_on = play.reach(games)
            if play.error or not play.games:
                break
            problem, sure = _look(play, chances, float(odds.missing))
            if problem:
                return Audit(play.games, problem)
            if sure or not goes_on:
                break
    return Audit(play.games, error=play.error)


def raised_in_play(model: Model) -> Audit:
    """Look for a game that raises."""
    with plain_play(model) as play:
        play.reach(_LOOKS[-1])
    return Audit(play.games, error=play.error)


def _look(play: PlainPlay, chances: dict[Hashable, float], missing: float) -> tuple[str, bool]:
    """What is wrong, if anything, and whether a large fault is ruled out."""
    n, counts = play.games, dict(play.outcomes)
    if strangers := counts.keys() - chances.keys():
        # The instances of a class that each game defines anew are equal only in their text.
        by_text = {repr(outcome): outcome for outcome in chances}
        for outcome in strangers:
            if (twin := by_text.get(repr(outcome), outcome)) in chances:
                counts[twin] = counts.get(twin, 0) + counts.pop(outcome)
            elif n * missing < 10 * _LEVEL:
                return f"plain play gave {outcome!r}, which the solving found impossible", False
    limit = math.log(4 * (len(chances) + 1) * len(_LOOKS) / _LEVEL) / n
    sure, enough = True, -math.log(_MISSED) / n
    for words, outcome, count, p in _events(counts, chances):
        low, high = count / n, (count + play.unfinished) / n
        over, under = low > p + missing, high < p
        if (over and _divergence(low, p + missing) > limit) or (
            under and _divergence(high, p) > limit
        ):
            told = f"{words}{outcome!r} in {low:.1%} of {n:,} games"
            return f"plain play gave {told}, where the solving found {p:.1%}", False
        for wrong in (p - _FAULT, p + _FAULT):
            if sure and 0 < wrong < 1:
                sure = _divergence(low, wrong) > enough and abs(low - p) < _FAULT
    return "", sure


def _events(
    counts: dict[Hashable, int], chances: dict[Hashable, float]
) -> Iterator[tuple[str, Hashable, int, float]]:
    """Each event to test, with the games that it had and its probability."""
    seen, below = 0, 0.0
    for outcome, p in chances.items():
        count = counts.get(outcome, 0)
        seen, below = seen + count, below + p
        if count or p > 1e-3:
            yield "", outcome, count, p
            yield "outcomes up to ", outcome, seen, min(below, 1.0)


def _divergence(share: float, p: float) -> float:
    """Kullback and Leibler's, of a coin that has that `share` of heads from one that has `p`."""
    p = min(max(p, 1e-300), 1 - 1e-12)
    heads = share and share * math.log(share / p)
    return heads if share == 1 else heads + (1 - share) * math.log((1 - share) / (1 - p))
