"""Bounds the work on a script's rounds by counting it, so that a busy machine answers alike."""

import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from oddsmith.errors import ModelError
from oddsmith.model.capture.binding import capture
from oddsmith.model.code.source import is_users_file
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import read_model
from oddsmith.model.rng.stream import EndlessGame, StreamRng
from oddsmith.model.signals import Rejected
from oddsmith.sampler import simulate
from oddsmith.sampler.options import DEFAULT_TRIALS

# Work is in steps: a line of the script, or a call of any Python function.
_FIRST_ESTIMATE = 16_000_000
_LATER_ESTIMATE = 1_000_000
_ALL_SETTINGS = 100_000_000
_PILOT = 50_000
_PILOT_ROUNDS = 100
_PILOTED = 10
_COMPILED_SPEED = 40
_STATE = 25
_ANSWER = 300_000
_COMPILING = 1_200_000
_LATER_SHARE = 0.2
_PART = 250
"""What it takes to count and to show one number of an outcome that is seldom the same twice."""
_FEWEST_TRIALS = 200


class Effort:
    """The work done for one loop, over all its settings."""

    def __init__(self) -> None:
        self._spent = self._estimates = 0
        self._compiles: bool | None = None
        self._per_trial = 0.0

    @property
    def is_used_up(self) -> bool:
        return self._spent > _ALL_SETTINGS

    @property
    def share(self) -> float:
        """How much of the usual work may go into the try for an exact answer."""
        return _LATER_SHARE if self._spent else 1

    def trials(self, function: Callable[[], Any]) -> int:
        """The usual number of trials, or a smaller round number where each is long."""
        steps, parts = _pilot(function)
        self._spent += _PILOTED * int(steps)
        allowed = _LATER_ESTIMATE if self._estimates else _FIRST_ESTIMATE
        if steps * DEFAULT_TRIALS > allowed and self._compiles is None:
            self._compiles = _compiles(function)
        self._per_trial = steps / (_COMPILED_SPEED if self._compiles else 1) + parts * _PART
        counts = (n * 10**power for power in range(6) for n in (1, 2, 5))
        fitting = [n for n in counts if n <= DEFAULT_TRIALS and n * self._per_trial <= allowed]
        return max([_FEWEST_TRIALS, *fitting])

    def count(self, result: Any) -> None:
        """Add the work that has gone into an answer."""
        trials = getattr(result, "trials", 0)
        self._estimates += bool(trials)
        self._spent += _ANSWER + _COMPILING * bool(trials) + int(trials * self._per_trial)
        self._spent += _STATE * (getattr(result, "states", 0) or 0)


class _Enough(BaseException):
    """The pilot has run for long enough."""


_FAILURES = (_Enough, EndlessGame, Rejected, Exception)


def _pilot(function: Callable[[], Any]) -> tuple[float, float]:
    """The steps of a round, and the size of its outcome if those differ, from a fixed seed."""
    model, rng = read_model(function, {}), StreamRng(0)
    steps = rounds = 0
    outcomes = set()

    def on_event(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps
        steps += event != "return"
        if steps > _PILOT * (1 if rounds else 20):
            raise _Enough
        return on_event if is_users_file(frame.f_code.co_filename) else None

    debugger = sys.gettrace()
    with capture(model, rng) as watch:
        play = model.bind(rng)
        with suppress(*_FAILURES):  # the engines explain what a round raises
            play()  # which fills the caches
        for _ in range(_PILOT_ROUNDS):
            sys.settrace(on_event)
            try:
                outcome = play()
            except _FAILURES:
                break
            finally:
                sys.settrace(debugger)
            rounds += 1
            with suppress(Exception):
                outcomes.add(as_outcome(outcome))
        watch.snapshot.restore()
    rounds = max(1, rounds)
    return steps / rounds, sum(map(_size, outcomes)) / rounds * (len(outcomes) > 0.9 * rounds)


def _size(outcome: Any) -> int:
    return sum(map(_size, outcome)) if isinstance(outcome, tuple) else 1


def _compiles(function: Callable[[], Any]) -> bool:
    try:
        simulate(function, trials=1, seed=0, engine="compiled")
    except ModelError:
        return False
    return True
