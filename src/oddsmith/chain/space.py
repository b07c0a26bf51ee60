"""Finds the states of a chain and numbers them, nearest first."""

import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import compress
from typing import Any

from oddsmith.errors import TooLargeError
from oddsmith.markov import Sparse
from oddsmith.model.reading import Model
from oddsmith.progress import announce
from oddsmith.solver import transitions

MAX_STATES = 500_000
_STAGES = (10_000, 150_000)
_BYTES_A_STATE = 3000  # on average, with its moves; what `max_states` allows in memory
_BYTES_A_MOVE = 80
_SAMPLE = 256  # states between two looks at the memory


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
        self.states = [start]
        self._moves = Sparse([0], [], [])
        self._numbers = {start: 0}
        self._model, self._fractions, self._stops = model, fractions, stops
        self._max_states = max_states or MAX_STATES
        self._bytes_left = max(self._max_states, MAX_STATES) * _BYTES_A_STATE

    @property
    def known(self) -> int:
        """How many states have their moves."""
        return self._moves.size

    def chain(self) -> Sparse:
        """The moves so far. States that have none yet are absorbing."""
        starts, targets, chances = self._moves
        padded = starts + starts[-1:] * (len(self.states) - self.known)
        return Sparse.of(Sparse(padded, targets, chances), fractions=self._fractions)

    @property
    def complete(self) -> bool:
        """Whether every state that can be reached has its row."""
        return self.known == len(self.states)

    def grow(self, size: int = sys.maxsize, *, steps: int = sys.maxsize) -> bool:
        """Find the moves of the first `size` states, looking no more than `steps` further ahead.

        False if a budget ran out before that.
        """
        if self.complete:
            return True
        with transitions(self._model, fractions=self._fractions) as rows_of:
            for _ in range(steps):
                if self.complete or self.known >= size:
                    break
                if not self._add_rows(rows_of, min(size, len(self.states))):
                    return False
        return True

    def _add_rows(self, rows_of: Callable[[Any], Iterator[Mapping[Any, Any]]], size: int) -> bool:
        states, numbers, stops = self.states, self._numbers, self._stops
        starts, targets, chances = self._moves
        waiting = states[self.known : min(size, self._max_states)]
        going = [stops is None or not stops(state) for state in waiting]
        found = rows_of(list(compress(waiting, going)))
        for state, goes in zip(waiting, going, strict=True):
            if self._bytes_left < 0:
                return False
            if goes:
                for successor, p in next(found).items():
                    number = numbers.get(successor)
                    if number is None:
                        number = numbers[successor] = len(states)
                        states.append(successor)
                    if p:
                        targets.append(number)
                        chances.append(p)
            starts.append(len(targets))
            self._bytes_left -= (starts[-1] - starts[-2]) * _BYTES_A_MOVE
            if not self.known % _SAMPLE:
                self._bytes_left -= 4 * _SAMPLE * _size_of(state)  # the engine keeps copies
                announce("states", self.known)
            if len(states) > 4 * self._max_states:
                return False
        return self.known >= size

    def stages(self, tolerance: float, at_first: float) -> Iterator[float]:
        """Grow in ever larger stages. After each, yield the chance that may be cut off there.

        What lies beyond a cut is unknown, so the first and smallest may drop only `at_first`.
        With a tolerance of 0 nothing may be cut. Raises once the budget is spent.
        """
        for size in _STAGES if tolerance else ():
            if size >= self._max_states or not self.grow(size):
                break
            yield min(at_first, tolerance) if size == _STAGES[0] else tolerance
        self.grow()
        if self.complete or tolerance:
            yield tolerance
        raise self.too_large()

    def too_large(self) -> TooLargeError:
        """The error for states that do not run out."""
        latest = self.states[-1]
        shown = repr(latest)[:60] if _size_of(latest) < 1000 else "a very large one"
        return TooLargeError(
            f"{self._model.place}: {self._model.name}() reaches over {self.known:,} states, "
            f"and more keep coming (the latest is {shown}). Keep counters and history out of the "
            "state, or cap them with min(). If the states do run out, raise max_states."
        )


def _size_of(state: Any) -> int:
    """About how many bytes a state takes. Small numbers are shared, so only their digits count."""
    parts = state if isinstance(state, tuple | frozenset) else ()
    return sys.getsizeof(state) + sum(
        part.bit_length() // 8 if type(part) is int else sys.getsizeof(part) for part in parts
    )
