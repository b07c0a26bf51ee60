"""Finds the states of a chain and numbers them, nearest first.

The Python engine begins. Once it has worked for as long as compiling takes, machine code begins
afresh. If that hands the chain back, the Python engine goes on from where it was.
"""

import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

from oddsmith.chain.steps import NativeSteps, Steps, size_of
from oddsmith.errors import TooLargeError
from oddsmith.markov import Sparse
from oddsmith.model.reading import Model
from oddsmith.progress import announce
from oddsmith.solver.paths.budget import COMPILING
from oddsmith.solver.paths.signals import Overrun, Unexplored

_STAGES = (10_000, 150_000, Steps.most_states)
_BYTES_A_STATE = 3000  # on average, with its moves; what `max_states` allows in memory


class Space:
    """The states found so far, and the moves of the first `known` of them.

    A state that `stops` accepts gets an empty row, and what lies beyond it is not looked for.
    """

    def __init__(
        self,
        model: Model,
        start: Any,
        *,
        fractions: bool = False,
        stops: Callable[[Any], object] | None = None,
        max_states: int | None = None,
    ) -> None:
        self._steps = self._in_python = Steps(model, start, fractions)
        self._model, self._stops, self._max_states = model, stops, max_states
        self._most_bytes = max(max_states or 0, Steps.most_states) * _BYTES_A_STATE
        self._obstacle = "it has no fractions" if fractions else ""
        """Why machine code is not used."""

    @property
    def states(self) -> list[Any]:
        """Each state, at its number."""
        return self._steps.states

    @property
    def known(self) -> int:
        """How many states have their moves."""
        return self._steps.known

    @property
    def complete(self) -> bool:
        """Whether every state that can be reached has its row."""
        return self.known == len(self.states)

    def chain(self) -> Sparse:
        """The moves so far. States that have none yet are absorbing."""
        return self._steps.chain()

    def grow(self, size: int = sys.maxsize, *, depth: int | None = None) -> bool:
        """Find the moves of the first `size` states, as far as they are needed for `depth` steps.

        False if a budget ran out before that.
        """
        while not self.complete:
            try:
                if (is_done := self._grow(size, depth)) is not None:
                    return is_done
                if not find_spec("llvmlite"):
                    raise Unexplored("llvmlite is not installed")
                self._steps = NativeSteps(self._model, self.states[0])
            except Unexplored as why:
                self._steps, self._obstacle = self._in_python, str(why)
            except Overrun:
                if self._steps is self._in_python:
                    raise
                return False
        return True

    def _grow(self, size: int, depth: int | None) -> bool | None:
        """None if it is time to compile."""
        steps, stops = self._steps, self._stops
        most = self._max_states or steps.most_states
        may_compile = steps is self._in_python and not self._obstacle
        with steps.taking() as take:
            while steps.known < min(size, len(steps.states)):
                if steps.known >= steps.level_end:
                    steps.depth, steps.level_end = steps.depth + 1, len(steps.states)
                if steps.depth == depth:
                    break
                if steps.known >= most:
                    return False
                until = min(size, most, steps.level_end if stops or depth else most)
                waiting = range(steps.known, until)
                for _ in take(
                    until, [n for n in waiting if stops(steps.states[n])] if stops else []
                ):
                    announce("states", steps.known)
                    if steps.bytes > self._most_bytes or len(steps.states) > 4 * most:
                        return False
                    if may_compile and steps.work > COMPILING and not self.complete:
                        return None
        return True

    def stages(self, tolerance: float, at_first: float) -> Iterator[float]:
        """Grow in ever larger stages. After each, yield the chance that may be cut off there.

        What lies beyond a cut is unknown, so the first and smallest may drop only `at_first`.
        With a tolerance of 0 nothing may be cut. Raises once the budget is spent.
        """
        last = self._max_states or _STAGES[-1]
        for size in [*(size for size in _STAGES if size < last), last] if tolerance else ():
            goes_on = self.grow(size)
            yield min(at_first, tolerance) if size == _STAGES[0] < last and goes_on else tolerance
            if not goes_on:
                break
        if self.grow():
            yield tolerance
        raise self.too_large()

    def too_large(self) -> TooLargeError:
        """The error for states that do not run out."""
        latest = self.states[-1]
        shown = repr(latest)[:60] if size_of(latest) < 1000 else "a very large one"
        slow = f" Machine code goes further, but was not used: {self._obstacle}."
        return TooLargeError(
            f"{self._model.place}: {self._model.name}() reaches over {self.known:,} states, "
            f"and more keep coming (the latest is {shown}). Keep counters and history out of the "
            "state, or cap them with min(). If the states do run out, raise max_states."
            + (slow if self._obstacle and not self._max_states else "")
        )
