"""Plays games or a chain's steps on one thread, with a kernel if it has one."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

from oddsmith.errors import ModelError
from oddsmith.model.capture.binding import Watch, capture
from oddsmith.model.failures import explain, located
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import Model
from oddsmith.model.rng.stream import DRAW_LIMIT, EndlessGame, StreamRng
from oddsmith.model.shared.scratch import can_change
from oddsmith.model.signals import Rejected
from oddsmith.sampler.counting import Count
from oddsmith.sampler.interrupts import uninterrupted
from oddsmith.sampler.stopwatch import stopwatch, thread_time
from oddsmith.sampler.watchdog import stopping_stuck_games

_READY = frozenset({int, bool, str, type(None)})
_SLICE_SECONDS = 0.05
_QUICK_CHECK = 0.001
_RETRIES = 1_000_000


def stream_state(seed: int, unit: int) -> list[int]:
    """Where the random stream of one chunk begins: at that child of the seed's `SeedSequence`."""
    bits = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(unit,)))
    return list(map(int, bits.state["state"]["state"]))


class Player:
    """Use it inside `session()`: `begin` a chunk's stream, then play `games` or `steps` of it.

    It plays in short slices, and calls `after_slice` with the size of each.
    """

    def __init__(self, model: Model, kernel: Any = None) -> None:
        self.model = model
        self.kernel = kernel
        self.after_slice: Callable[[int], None] = lambda played: None
        self._requires = "require" in model.reach.mentioned
        self.shares_state = can_change(model.reach)
        self._watch: Watch | None = None
        self._check_due = 0.0
        self._slice = 1
        self._interpreting = False

    @contextmanager
    def session(self) -> Iterator[None]:
        """Capture the model once the interpreter is needed, and check and release it at the end."""
        self.rng = StreamRng(0)
        self.rng._samples = True
        self._play: Callable[..., Any] | None = None
        self._watch = None
        with ExitStack() as self._held:
            yield

    def begin(self, seed: int, unit: int, first_game: int = 0) -> None:
        """Go to the start of a chunk, whose first game has that number in the run."""
        self.rng.state = stream_state(seed, unit)
        self._seed, self._game = seed, first_game

    def games(self, n: int, count: Count) -> None:
        """Play `n` games, and add them to `count`."""
        for size in self._slices(n):
            try:
                part = self._compiled_games(size) if self.kernel else self._interpreted_games(size)
                if part.floats and np.isnan(part.floats[0]).any():
                    as_outcome(math.nan)  # raises, and says why
            except (Exception, SystemExit) as error:
                raise self._failure(error) from error
            self._game += size
            with uninterrupted():
                count.add(part)

    def steps(self, n: int, state: Any, count: Count) -> Any:
        """Take `n` steps from `state`, add the state after each to `count`, and give the last."""
        for size in self._slices(n):
            if self.kernel:
                tally = self.kernel.walk(self.rng, size, state, self._step)
                state, part = tally.state, _from_kernel(tally, size)
            else:
                state, part = self._interpreted_steps(size, state)
            with uninterrupted():
                count.add(part)
        return state

    def _slices(self, n: int) -> Iterator[int]:
        while n:
            size = min(n, self._slice)
            began = time.perf_counter()
            yield size
            fitting = size * _SLICE_SECONDS / (time.perf_counter() - began + 1e-9)
            self._slice = max(1, min(int(fitting), max(self._slice, 8 * size)))
            self._look_for_carried_state()
            self.after_slice(size)
            n -= size

    def _look_for_carried_state(self) -> None:
        """After every slice, unless the model has so much data that this would slow it down."""
        began = thread_time()
        if self._watch and self.shares_state and began >= self._check_due:
            elapsed = stopwatch()
            self._watch.snapshot.check()
            seconds = elapsed()
            self._check_due = began + 20 * seconds if seconds > _QUICK_CHECK else 0.0

    def _captured(self) -> Callable[..., Any]:
        if self._play is None:
            self._watch = self._held.enter_context(capture(self.model, self.rng))
            self._held.enter_context(stopping_stuck_games(self._position))
            play = self.model.bind(self.rng)
            if self.shares_state:
                play = self._watch.snapshot.guarded(play)
            self._play = partial(_heeding_require, play, self.rng) if self._requires else play
        return self._play

    def _position(self) -> object:
        return (self.rng.game, self.rng.position) if self._interpreting else None

    def _interpreted_games(self, n: int) -> Count:
        play, rng, ready = self._captured(), self.rng, _READY | {float}
        count = Count(played=n)
        outcomes: list[Any] = []
        keep = outcomes.append
        self._interpreting = True
        for rng.game in range(self._game, self._game + n):
            try:
                outcome = play()
                keep(outcome if type(outcome) in ready else as_outcome(outcome))
            except Rejected:
                count.rejected += 1
            except EndlessGame:
                count.unfinished += 1
        self._interpreting = False
        kinds = set(map(type, outcomes))
        if kinds == {float}:
            count.floats.append(np.array(outcomes))
        elif float in kinds:
            count.floats.append(np.array([x for x in outcomes if type(x) is float]))
            count.outcomes.update(x for x in outcomes if type(x) is not float)
        else:
            count.outcomes.update(outcomes)
        return count

    def _compiled_games(self, n: int) -> Count:
        tally = self.kernel.play(self.rng, n, self._one_game)
        count = _from_kernel(tally, n)
        count.unfinished, count.rejected = tally.unfinished, tally.rejected
        if len(tally.floats):
            count.floats.append(np.array(tally.floats))
        return count

    def _one_game(self, *state: Any) -> Any:
        play = self._captured()
        self._interpreting = True
        try:
            return as_outcome(play(*state))
        finally:
            self._interpreting = False

    def _interpreted_steps(self, n: int, state: Any) -> tuple[Any, Count]:
        play, rng, ready = self._captured(), self.rng, _READY
        states: list[Any] = []
        keep = states.append
        self._interpreting = True
        for rng.game in range(self._game, self._game + n):
            try:
                following = play(state)
                state = following if type(following) in ready else as_outcome(following)
            except Rejected:
                state = self._step(state)
                self._interpreting = True
            except (Exception, SystemExit, EndlessGame) as error:
                raise self._step_failure(error, state) from error
            keep(state)
        self._interpreting = False
        self._game += n
        return state, Count(Counter(states), played=n)

    def _step(self, state: Any) -> Any:
        """One step, taken again for as long as `require` rejects it."""
        for _ in range(_RETRIES):
            try:
                return self._one_game(state)
            except Rejected:
                continue
            except (Exception, SystemExit, EndlessGame) as error:
                raise self._step_failure(error, state) from error
        raise ModelError(f"{self.model.place}: no step from {state!r} meets its require().")

    def _failure(self, error: BaseException) -> ModelError:
        before = self._game + self.kernel.played if self.kernel else self.rng.game
        assert isinstance(before, int)
        seed, game = self._seed, before + 1
        hint = (
            f"To replay that game: trace(model, params, seed={seed}, game={game}), "
            f"or --trace --seed {seed} --game {game}."
        )
        return explain(error, self.model, hint)

    def _step_failure(self, error: BaseException, state: Any) -> ModelError:
        if isinstance(error, EndlessGame):
            message = f"the step from {state!r} drew {DRAW_LIMIT:,} numbers and did not end."
            return ModelError(located(error, message, self.model.place))
        return explain(
            error, self.model, f"The step began at {state!r}; the seed was {self._seed}."
        )


def _heeding_require(play: Callable[..., Any], rng: StreamRng, *state: Any) -> Any:
    rng._rejected = False
    outcome = play(*state)
    if rng._rejected:
        raise Rejected
    return outcome


def _from_kernel(tally: Any, n: int) -> Count:
    counts = Counter(tally.counts)
    return Count(counts, played=n, compiled=n, handed_back=tally.handed_back, why=tally.why)
