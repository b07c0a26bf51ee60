"""Holds an exact answer against a short plain run of the user's function.

Each outcome is tested, and so is each run of outcomes from the first, which shows a fault that is
spread thinly over many. Play goes on until a fault of ten points, either way, is ruled out for each
of those events: that is, until the games are 1,000 times as likely under the answer as under the
fault. However often that is looked at, a real fault gets so far once in 1,000 times at most (Wald).

Then the answer is judged. A share `q` of `n` games, where it says `p`, has a chance of at most
exp(-n·KL(q‖p)) (Chernoff). The audit fails if that, times the number of tests, is below 1e-9.
"""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from oddsmith.dist.questions import in_order
from oddsmith.model.reading import Model
from oddsmith.solver.explore.games import Odds
from oddsmith.solver.plain_play import USUAL_DRAWS, PlainPlay, plain_play

_LEVEL = 1e-9
_FAULT = 0.1
_MISSED = 1e-3
_LEAST, _MOST = 1e-300, 1 - 1e-12  # chances whose logs can be taken
_LOOKS = [round(250 * 2 ** (step / 4)) for step in range(17)]  # up to 4,000 games


@dataclass(frozen=True)
class Audit:
    """What `games` plain games showed: a `problem` with the answer, an `error`, or neither."""

    games: int
    problem: str = ""
    error: Exception | None = None


def audit(
    model: Model, odds: Odds, state: tuple[Any, ...] = (), draws: int = 0, usual: int = USUAL_DRAWS
) -> Audit:
    """Test `odds`, with `draws` more than `usual` at most."""
    events = _Events(odds)
    with plain_play(model, state, draws=draws, usual=usual, endless=bool(odds.never_ends)) as play:
        for games in _LOOKS:
            goes_on = play.reach(games)
            if play.error or not play.games:
                return Audit(play.games, error=play.error)
            if impossible := events.count(play):
                return Audit(play.games, impossible)
            if not (goes_on and events.are_in_doubt(play.games)):
                break
        return Audit(play.games, events.problem(play))


def raised_in_play(model: Model) -> Audit:
    """Look for a game that raises."""
    with plain_play(model) as play:
        play.reach(_LOOKS[-1])
    return Audit(play.games, error=play.error)


class _Events:
    """The events that are tested, by number: each outcome, and then each run of outcomes."""

    def __init__(self, odds: Odds) -> None:
        self._outcomes, self._missing = in_order(odds.outcomes), float(odds.missing)
        chances = list(map(float, self._outcomes.values()))
        self._chances = [*chances, *accumulate(chances)]
        self._counts: list[int] = []
        self._faults: list[tuple[int, float]] | None = None
        """Those that are not ruled out yet: an event, and the chance that it would truly have."""

    def count(self, play: PlainPlay) -> str:
        """Count the games of each event, and say if one had an outcome that should not be."""
        seen = dict(play.outcomes)
        if strangers := seen.keys() - self._outcomes.keys():
            # The instances of a class that each game defines anew are equal only in their text.
            by_text = {repr(outcome): outcome for outcome in self._outcomes}
            for outcome in strangers:
                if (twin := by_text.get(repr(outcome), outcome)) in self._outcomes:
                    seen[twin] = seen.get(twin, 0) + seen.pop(outcome)
                elif play.games * self._missing < 10 * _LEVEL:
                    return f"plain play gave {outcome!r}, which the solving found impossible"
        counts = [seen.get(outcome, 0) for outcome in self._outcomes]
        self._counts = [*counts, *accumulate(counts)]
        return ""

    def are_in_doubt(self, games: int) -> bool:
        """Whether the games so far leave room for a large fault."""
        chances, counts, enough = self._chances, self._counts, -math.log(_MISSED)
        if self._faults is None:
            self._faults = [
                (event, true)
                for event in self._notable()
                for true in (chances[event] - _FAULT, chances[event] + _FAULT)
                if 0 < true < 1
            ]
        self._faults = [
            (event, true)
            for event, true in self._faults
            if _evidence(counts[event], games, chances[event], true) < enough
        ]
        return bool(self._faults)

    def problem(self, play: PlainPlay) -> str:
        """What the games show to be wrong, if anything."""
        n, size = play.games, len(self._outcomes)
        limit = math.log(4 * (size + 1) * len(_LOOKS) / _LEVEL)
        for event in self._notable():
            p, least = self._chances[event], self._counts[event]
            most, at_most = least + play.unfinished, p + self._missing
            if (least > n * at_most and _evidence(least, n, least / n, at_most) > limit) or (
                most < n * p and _evidence(most, n, most / n, p) > limit
            ):
                words = "outcomes up to " if event >= size else ""
                told = f"{words}{list(self._outcomes)[event % size]!r} in {least / n:.1%}"
                return f"plain play gave {told} of {n:,} games, where the solving found {p:.1%}"
        return ""

    def _notable(self) -> list[int]:
        """The events of the outcomes that came up or should have."""
        size, chances, counts = len(self._outcomes), self._chances, self._counts
        single = [event for event in range(size) if counts[event] or chances[event] > 1e-3]
        return single + [size + event for event in single]


def _evidence(heads: int, tosses: int, p: float, other: float) -> float:
    """The log of how much likelier those tosses are if heads have chance `p` than `other`."""
    if not (_LEAST < p < _MOST and _LEAST < other < _MOST):
        p, other = min(max(p, _LEAST), _MOST), min(max(other, _LEAST), _MOST)
    return heads * math.log(p / other) + (tosses - heads) * math.log((1 - p) / (1 - other))
