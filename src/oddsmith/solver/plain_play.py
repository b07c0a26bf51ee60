"""Plays the user's untouched function on real random numbers, for a counted while."""

import copy
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from oddsmith.errors import OddsmithError
from oddsmith.model.capture.binding import capture
from oddsmith.model.code.source import is_users_file
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import Model
from oddsmith.model.rng.generator import Rng
from oddsmith.model.signals import Rejected
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import Overrun, flying

T = TypeVar("T")

_SEED = 1654
_DRAWS = 600_000
# A game costs about as much as this many draws, apart from its own.
_GAME = 20
# Where some games never end, each is given this many lines.
_LINES = 5_000
# Only for games that compute much and draw little; the draws end all others sooner.
_SECONDS = 3.0


class _Unfinished(BaseException):
    """The game has run for as long as it may."""


class _CountedRng(Rng):
    def __init__(self, draws: int) -> None:
        self.left = draws
        self._source = random.Random.__new__(random.Random)  # its `__init__` may be diverted
        self._source.seed(_SEED)
        self._next = self._source.random

    def random(self) -> float:
        self.left -= 1
        if self.left < 0:
            raise _Unfinished
        return self._next()

    def randint(self, a: int, b: int) -> int:
        if type(a) is int is type(b) and a <= b:
            return a + self._below(b - a + 1)
        return super().randint(a, b)

    def choice(self, seq: Sequence[T]) -> T:
        return seq[self._below(len(seq))] if type(seq) is list and seq else super().choice(seq)

    def _below(self, n: int) -> int:
        uniform = self.random()
        return int(uniform * n) if n < 2**32 else self._source.randrange(n)


class PlainPlay:
    """The games so far: `outcomes`, those left `unfinished`, and the `error` that one raised."""

    def __init__(self, play: Callable[[], Any], rng: _CountedRng, budget: Budget) -> None:
        self.outcomes: Counter[Hashable] = Counter()
        self.games = self.unfinished = 0
        self.error: Exception | None = None
        self._play, self._rng, self._budget = play, rng, budget
        self._deadline = time.process_time() + _SECONDS

    def reach(self, games: int) -> bool:
        """Play until that many games have counted, and say whether they have."""
        rng = self._rng
        while self.games < games and rng.left > 0 and self.error is None:
            rng.left -= _GAME
            rng._rejected = False
            self._budget.work += 1
            try:
                outcome = as_outcome(self._play())
                if rng.left < 0:  # a bare `except:` caught the signal
                    raise _Unfinished
                if rng._rejected:
                    continue
                self.outcomes[outcome] += 1
            except Rejected:
                continue
            except (_Unfinished, RecursionError, OverflowError, MemoryError):
                self.unfinished += 1
            except Overrun:
                flying.clear()
                self.unfinished, rng.left = self.unfinished + 1, 0
            except Exception as error:
                self.error = error
            self.games += 1
            if time.process_time() > self._deadline:
                rng.left = 0
        return self.games >= games and self.error is None


@contextmanager
def plain_play(
    model: Model, state: tuple[Any, ...] = (), *, draws: int = 0, endless: bool = False
) -> Iterator[PlainPlay]:
    """Games of `model`, with `draws` more than usual. `endless` says that some may never end."""
    rng, budget = _CountedRng(_DRAWS + draws), Budget()
    budget.in_model = True
    with capture(model, rng) as watch, budget.enforced():
        game = model.bind(rng)
        play = (lambda: game(*copy.deepcopy(state))) if state else game
        games = PlainPlay((lambda: _within_lines(play, rng)) if endless else play, rng, budget)
        yield games
        if games.unfinished or (games.error and not isinstance(games.error, OddsmithError)):
            watch.snapshot.restore()  # a game that was cut short has not tidied up


def _within_lines(play: Callable[[], Any], rng: _CountedRng) -> Any:
    """One game, stopped after a number of lines, since it may go round without a draw."""
    left = _LINES

    def on_line(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise _Unfinished
        return on_line if event != "call" or is_users_file(frame.f_code.co_filename) else None

    debugger = sys.gettrace()
    sys.settrace(on_line)
    try:
        value = play()
    finally:
        sys.settrace(debugger)
        rng.left -= _LINES - left
    if left < 0:
        raise _Unfinished
    return value
