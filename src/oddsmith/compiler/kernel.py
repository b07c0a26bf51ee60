"""Runs a compiled model on a stream, and gives the interpreter the trials that come back."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.compiler.layout.arena import WINDOW
from oddsmith.compiler.layout.image import Image, Misfit
from oddsmith.compiler.layout.outcomes import read_outcome
from oddsmith.compiler.library import outcome_table
from oddsmith.compiler.llvm.code import Port, Status
from oddsmith.compiler.llvm.native import machine_code
from oddsmith.compiler.program import FUEL, Program
from oddsmith.model.rng.stream import EndlessGame, StreamRng
from oddsmith.model.signals import Rejected

_ARENA_WORDS = 8 << 20  # only the part that a game touches takes up memory
_SLICE_SECONDS = 0.05  # Python sees Ctrl-C only between calls of machine code
_PATIENCE = 32
_WORST_SHARE = 8  # when one trial in so many comes back, the interpreter alone is quicker


@dataclass(frozen=True)
class Tally:
    """What some trials came to. Outcomes that are floats are listed in order, not counted."""

    counts: dict[Hashable, int]
    floats: NDArray[np.float64]
    unfinished: int
    rejected: int
    handed_back: int
    why: str | None
    """The place and the reason of the first trial that was handed back."""
    state: Any


@dataclass
class _Run:
    rng: StreamRng
    interpret: Callable[..., Hashable]
    state: tuple[Any, ...]
    counts: Counter[Hashable] = field(default_factory=Counter)
    floats: list[Any] = field(default_factory=list)
    unfinished: int = 0
    rejected: int = 0
    handed_back: int = 0
    why: str | None = None


class Kernel:
    """A compiled model, with memory of its own: use it from one thread at a time."""

    def __init__(self, program: Program) -> None:
        self.played = 0
        """The trials that the latest call has finished."""
        self._program, self._native = program, machine_code(program.text)
        self._image = Image(program.constants)
        self._arena = np.empty(_ARENA_WORDS + WINDOW, np.int64)
        self._table = np.zeros(outcome_table.SIZE, np.int64)
        self._ports = ports = np.zeros(Port.SIZE, np.uint64)
        self._address = ports.ctypes.data
        self._slice = 1
        roots = [word for obj, typ in program.roots for word in self._image.encode(obj, typ)]
        ports[Port.ROOTS] = self._image.store(roots)
        ports[Port.ARENA] = ports[Port.TOP] = self._arena.ctypes.data
        ports[Port.END] = self._arena.ctypes.data + 8 * _ARENA_WORDS
        ports[Port.OUTCOMES] = self._table.ctypes.data
        ports[Port.FUEL] = FUEL
        self._play = self._native.entry("play")
        self.is_ready = self._native.entry("prepare")(self._address) == Status.DONE

    def play(self, rng: StreamRng, trials: int, interpret: Callable[[], Hashable]) -> Tally:
        """Play trials. `interpret` plays one in the interpreter, drawing from the same `rng`."""
        return self._run(_Run(rng, interpret, ()), trials)

    def walk(
        self, rng: StreamRng, steps: int, state: Any, interpret: Callable[[Any], Hashable]
    ) -> Tally:
        """Take steps of a chain from `state`, and count the state after each."""
        return self._run(_Run(rng, interpret, (state,)), steps)

    def _run(self, run: _Run, trials: int) -> Tally:
        self.played = 0
        try:
            while self.played < trials:
                if run.handed_back > _PATIENCE + self.played // _WORST_SHARE:
                    self._interpret(run, trials - self.played)
                else:
                    self._run_slice(run, min(self._slice, trials - self.played))
        finally:
            self._drain(run)
        floats = np.concatenate([np.empty(0), *run.floats])
        state = run.state[0] if run.state else None
        return Tally(
            dict(run.counts), floats, run.unfinished, run.rejected, run.handed_back, run.why, state
        )

    def _run_slice(self, run: _Run, trials: int) -> None:
        ports, rng, image = self._ports, run.rng, self._image.temporary()
        try:
            for state in run.state:
                ports[Port.STATE] = image.store(image.encode(state, self._program.outcome))
        except Misfit:
            run.why = run.why or "a state of the chain is of a type that was not foreseen"
            self._interpret(run, 1)
            return
        ports[:4] = rng.state
        ports[Port.LIMIT], ports[Port.TRIALS] = rng.limit, trials
        ports[Port.DEPTH] = ports[Port.REJECTED] = 0
        began = perf_counter()
        status = self._play(self._address)
        seconds, done = perf_counter() - began, trials - int(ports[Port.TRIALS])
        self._slice = max(
            1, min(8 * max(done, self._slice), int(done * _SLICE_SECONDS / (seconds + 1e-9)))
        )
        self.played += done
        run.rejected += int(ports[Port.REJECTED])
        if run.state and done:
            run.state = (self._last_state(),)
        is_between_trials = status in (Status.DONE, Status.FULL)
        rng.state = (
            ports[:4] if is_between_trials else ports[Port.START : Port.START + 4]
        ).tolist()
        if status == Status.FULL:
            self._drain(run)
        elif status == Status.ENDLESS and not run.state:
            rng.skip_to(rng.deadline(int(ports[Port.START + Port.COUNTER])))
            run.unfinished += 1
            self.played += 1
        elif not is_between_trials:
            run.why = run.why or self._program.reasons.get(status)
            self._interpret(run, 1)

    def _interpret(self, run: _Run, trials: int) -> None:
        self._drain_floats(run)
        floats = []
        for _ in range(trials):
            run.rng.game = object()
            run.handed_back += 1
            try:
                outcome = run.interpret(*run.state)
            except (EndlessGame, Rejected) as signal:
                if run.state:
                    raise
                run.unfinished += isinstance(signal, EndlessGame)
                run.rejected += isinstance(signal, Rejected)
            else:
                run.state = run.state and (outcome,)
                if type(outcome) is float and not run.state:
                    floats.append(outcome)
                else:
                    run.counts[outcome] += 1
            self.played += 1
        run.floats += [floats] if floats else []

    def _read(self, words: list[int]) -> Hashable:
        return read_outcome(iter(words), self._program.outcome, self._image.objects)

    def _last_state(self) -> Hashable:
        table, last = self._table, int(self._table[outcome_table.LAST])
        if table[outcome_table.LAST_IS_NUMBER]:
            return last
        return self._read(table[last + 2 : last + 2 + table[last + 1]].tolist())

    def _drain_floats(self, run: _Run) -> None:
        table = self._table
        if used := table[outcome_table.FLOATS_USED]:
            run.floats.append(
                table[outcome_table.FLOATS : outcome_table.FLOATS + used].view(np.float64).copy()
            )
            table[outcome_table.FLOATS_USED] = 0

    def _drain(self, run: _Run) -> None:
        """Move what the outcome table holds into the run."""
        self._drain_floats(run)
        table = self._table
        for place in np.flatnonzero(table[outcome_table.FALSES : outcome_table.SLOTS]).tolist():
            at = place + outcome_table.FALSES
            outcome = (
                at - outcome_table.COUNTS + outcome_table.LOWEST
                if at >= outcome_table.COUNTS
                else bool(place)
            )
            run.counts[outcome] += int(table[at])
        log, at = (
            table[outcome_table.LOG : outcome_table.LOG + table[outcome_table.LOG_USED]].tolist(),
            0,
        )
        while at < len(log):
            end = at + 2 + log[at + 1]
            run.counts[self._read(log[at + 2 : end])] += log[at]
            at = end
        table[: outcome_table.DRAFT if log else outcome_table.SLOTS] = 0
