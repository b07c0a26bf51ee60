"""Plays the user's untouched function on real random numbers, for a counted while."""

import copy
import math
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic, process_time
from types import FrameType
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.model.capture.binding import capture
from oddsmith.model.code.source import is_users_file
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import Model
from oddsmith.model.signals import Rejected
from oddsmith.solver.counted_rng import CountedRng, Unfinished
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import Overrun, flying

_SEED = 1654
USUAL_DRAWS = 600_000
# A game costs about as much as this many draws, apart from its own.
_GAME = 20
# Where some games never end, each is given this many lines.
_LINES = 5_000
# Only for games that compute much and draw little; the draws end all others sooner.
_SECONDS = 3.0


class PlainPlay:
    """The games so far: `outcomes`, those left `unfinished`, and the `error` that one raised."""

    def __init__(
        self, play: Callable[[], Any], rng: CountedRng, budget: Budget, *, endless: bool
    ) -> None:
        self.outcomes: dict[Hashable, int] = {}
        self.games = self.unfinished = 0
        self.error: Exception | None = None
        self._play, self._rng, self._budget = play, rng, budget
        self._endless = endless
        self._charged: float = 0  # the cost so far, in draws, of all but the draws themselves
        self._begun = monotonic(), process_time()

    def reach(self, games: int) -> bool:
        """Play until that many games have counted, and say whether they have."""
        rng, outcomes, (wall, cpu) = self._rng, self.outcomes, self._begun
        play = self._within_lines if self._endless else self._play
        while self.games < games and rng.left > self._charged and self.error is None:
            self._charged += _GAME
            rng._rejected = False
            self._budget.work += 1
            try:
                outcome = as_outcome(play())
                if rng.ran_out:  # a bare `except:` caught the signal
                    raise Unfinished
                if rng._rejected:
                    continue
                outcomes[outcome] = outcomes.get(outcome, 0) + 1
            except Rejected:
                continue
            except (Unfinished, RecursionError, OverflowError, MemoryError):
                self.unfinished += 1
            except Overrun:
                flying.clear()
                self.unfinished, self._charged = self.unfinished + 1, math.inf
            except Exception as error:
                self.error = error
            self.games += 1
            # The wall's clock is much the quicker to read, and is the first to get there.
            if monotonic() - wall > _SECONDS and process_time() - cpu > _SECONDS:
                self._charged = math.inf
        return self.games >= games and self.error is None

    def _within_lines(self) -> Any:
        """One game, stopped after a number of lines, since it may go round without a draw."""
        left = _LINES

        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal left
            left -= 1
            if left < 0:
                raise Unfinished
            return on_line if event != "call" or is_users_file(frame.f_code.co_filename) else None

        debugger = sys.gettrace()
        sys.settrace(on_line)
        try:
            value = self._play()
        finally:
            sys.settrace(debugger)
            self._charged += _LINES - left
        if left < 0:
            raise Unfinished
        return value


@contextmanager
def plain_play(
    model: Model,
    state: tuple[Any, ...] = (),
    *,
    draws: int = 0,
    usual: int = USUAL_DRAWS,
    endless: bool = False,
) -> Iterator[PlainPlay]:
    """Games of `model`, with `draws` more than `usual`. `endless` says that some may never end."""
    rng, budget = CountedRng(_SEED, usual + draws), Budget()
    budget.in_model = True
    with capture(model, rng) as watch, budget.enforced():
        game = model.bind(rng)
        play = partial(game, *state)
        if (twin := copy.deepcopy(state)) is not state:  # so a step may change it
            play = partial(_on_a_copy, game, twin)
        games = PlainPlay(play, rng, budget, endless=endless)
        yield games
        if games.unfinished or (games.error and not isinstance(games.error, OddsmithError)):
            watch.snapshot.restore()  # a game that was cut short has not tidied up


def _on_a_copy(game: Callable[..., Any], state: tuple[Any, ...]) -> Any:
    return game(*copy.deepcopy(state))
