"""Limits on states, work, time and memory, and a watchdog for code that never comes back.

Work is counted, so that a busy machine comes to the same decision as an idle one. What cannot be
counted, such as the model's own arithmetic, is caught by a limit on CPU time.
"""

import gc
import importlib
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, process_time  # the clocks themselves, which a game's patches slow down
from typing import NoReturn

from oddsmith.model.watchdog import watchdog
from oddsmith.progress import announce
from oddsmith.solver.paths.signals import Overrun

MOST_STATES = 3_000_000
MOST_PATHS = 1_000_000
MOST_BYTES = 1_700_000_000
COMPILING = 1_000_000
"""The work of making machine code to explore a game."""
STALL_SECONDS = 8.0
TOO_LONG = "an exact answer would take too long"
_EVERY = 0.1  # seconds between two looks by the watchdog, and between two reports of progress
_STATE = 8  # units of work to visit a state in Python
# On a slow machine, so that the count decides wherever it is fair. A browser has only the wall's
# clock, and would simulate as slowly as it solves, so there the count always decides.
_SECONDS_A_UNIT = math.inf if sys.platform == "emscripten" else 0.8e-6
# Once a share of the work is spent, a forecast is heeded if it comes to so many times the whole.
_MARGINS = {1 / 32: 8, 1 / 8: 1.5}


class Interrupted(Overrun):
    """Raised in the solving thread by the watchdog, which leaves its reason in `Budget.alarm`."""


class Budget:
    """What one question may use.

    A unit of `work` is about one branch on plain numbers in Python, or 0.4 microseconds.
    `spare_seconds` is the CPU time that an attempt may take beyond what its work accounts for.
    """

    def __init__(
        self,
        max_states: int | None = None,
        timeout: float | None = None,
        max_work: int | None = None,
        spare_seconds: float = math.inf,
    ) -> None:
        self.max_states = MOST_STATES if max_states is None else max_states
        self.given_states = max_states or math.inf
        """The user's own limit, which alone binds an engine whose states are small."""
        self.max_work = max_work or math.inf
        self.timeout, self.spare_seconds = timeout, spare_seconds
        self.states = self.paths = self.work = 0
        self.reused = 0
        """The part of the work that went into calls, which are solved once and then looked up."""
        self.alarm = ""
        self.in_model = False  # the engine's own algebra may be long, but always ends
        self._deadline = monotonic() + (math.inf if timeout is None else timeout)
        self._next_look = 0.0
        self._began: tuple[float, float] | None = None
        self.gave_way = False
        """Whether the last turn was cut short only for the sake of another engine."""
        self.begin_turn()

    def begin_turn(self, work: float = math.inf, more: Callable[[], float] = float) -> None:
        """After so much work, ask for `more`. With none, another engine is to have a turn."""
        self._turn_ends, self._more = self.work + work, more
        self.gave_way &= work == math.inf

    @property
    def is_spent(self) -> bool:
        """Whether a limit that binds every engine has been passed."""
        late = monotonic() > self._deadline
        return late or self.work > self.max_work or self.states > self.given_states

    def charge(self, work: int) -> None:
        """Count work of any kind, and raise if that is too much or it is too late."""
        self.work += work
        if self.work > self.max_work:
            self._stop(TOO_LONG)
        if self.work > self._turn_ends:
            more = self._more()
            self._turn_ends, self.gave_way = self.work + (more or math.inf), not more
            if self.gave_way:
                self._stop(TOO_LONG)
        if (now := monotonic()) > self._next_look:
            self._next_look = min(now + _EVERY, self._deadline)
            if late := self._late():
                self._stop(late)
            announce(*max(("states", self.states), ("paths", self.paths), key=lambda n: n[1]))

    def count(self, states: int, waiting: int = 0) -> None:
        """Count states at no charge, and raise if they and those `waiting` are too many."""
        self.states += states
        if self.states + waiting > self.max_states:
            self._stop(f"the game has over {self.max_states:,} states")

    def spend(self, states: int, work: int = 0, waiting: int = 0) -> None:
        """Count states that were visited in Python, and charge for them and for other `work`."""
        self.count(states, waiting)
        self.charge(work + _STATE * states)

    def afford(self, branches: int) -> None:
        """Raise unless one step may have that many branches."""
        if branches > MOST_PATHS:
            raise Overrun(f"one step has over {MOST_PATHS:,} paths")
        self.charge(4 * branches)

    @property
    def forecasts(self) -> bool:
        """Whether enough is spent for a forecast to be worth its risk."""
        return self.work > min(_MARGINS) * self.max_work

    def foresee(self, work: float) -> None:
        """Raise if the work that is likely to come is far more than is allowed."""
        spent, whole = self.work / self.max_work, (self.work + work) / self.max_work
        if any(spent > share and whole > margin for share, margin in _MARGINS.items()):
            self._stop(TOO_LONG)

    def start_again(self) -> None:
        """Allow as much again, for another attempt."""
        self.states = self.paths = self.work = self.reused = 0
        self._began = None

    @contextmanager
    def calculating(self) -> Iterator[None]:
        """Mark a stretch in which none of the model's code runs."""
        before, self.in_model = self.in_model, False
        try:
            yield
        finally:
            self.in_model = before

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Run the block under the watchdog."""
        self._memory_before = 0
        # States are millions of small tuples, which the collector would search again and again.
        thresholds = gc.get_threshold()
        gc.set_threshold(200_000, 50, 100)
        try:
            with watchdog(lambda: self.work if self.in_model else None, self._alarm, _EVERY) as on:
                if on:
                    importlib.import_module("psutil")  # before the model runs, and not beside it
                yield
        finally:
            gc.set_threshold(*thresholds)

    def _stop(self, reason: str) -> NoReturn:
        self._next_look = monotonic() + 1  # to find which variable grew, undisturbed
        raise Overrun(reason)

    def _late(self) -> str:
        """Why it is too late to go on, if it is."""
        now = monotonic()
        if now > self._deadline:
            return f"the timeout of {self.timeout:g} seconds has passed"
        if not self.work:  # what comes before the first draw would slow a simulation even more
            return ""
        cpu = process_time()
        self._began = began = self._began or (cpu, now)
        seconds = min(cpu - began[0], now - began[1])  # the CPU time is that of all threads
        return TOO_LONG if seconds > self.spare_seconds + self.work * _SECONDS_A_UNIT else ""

    def _alarm(self, idle: float) -> type[Overrun] | None:
        self._memory_before = self._memory_before or _memory()
        if (late := self._late()) and monotonic() > self._next_look + _EVERY:
            self.alarm = late
        elif _memory() - self._memory_before > MOST_BYTES:
            self.alarm = "the game's states need about 2 GB or more"
        elif self.timeout is None and idle > STALL_SECONDS:
            self.alarm = f"this ran for {STALL_SECONDS:g} seconds without a draw, and may never end"
        else:
            return None
        return Interrupted


def _memory() -> int:
    """The bytes that the process holds."""
    import psutil

    return int(psutil.Process().memory_info().rss)
