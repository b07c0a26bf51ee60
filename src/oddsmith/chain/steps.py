"""Two ways to find a chain's moves: the Python engine, and machine code."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from oddsmith.markov import Sparse
from oddsmith.model.reading import Model
from oddsmith.solver import transitions
from oddsmith.solver.paths.budget import MOST_STATES, Budget
from oddsmith.solver.paths.signals import Unexplored

Take = Callable[[int, list[int]], Iterator[None]]
"""Finds the moves of the states below a number, but for those listed, and pauses now and then."""

_WORK_A_MOVE = 10
_SAMPLE = 256  # states between two looks at their size


class Steps:
    """The states found so far, nearest first, and the moves of the first `known` of them."""

    most_states = 500_000
    _copies, _bytes_a_move = 4, 80  # the engine keeps copies of each state

    def __init__(self, model: Model, start: Any, fractions: bool) -> None:
        self.states, self.known, self.bytes = [start], 0, 0
        self.depth, self.level_end = 0, 1
        """The states below `level_end` are those within `depth` steps of the start."""
        self._budget = Budget()
        self._model, self._fractions = model, fractions
        self._numbers, self._moves, self._sized = {start: 0}, Sparse([0], [], []), 0

    @property
    def work(self) -> int:
        """What the Python engine has spent, in the units of a `Budget`."""
        return self._budget.work + _WORK_A_MOVE * len(self._moves.targets)

    @contextmanager
    def taking(self) -> Iterator[Take]:
        """Gives the function that finds more moves."""
        states, numbers, (starts, targets, chances) = self.states, self._numbers, self._moves

        def take(until: int, stopping: list[int]) -> Iterator[None]:
            waiting, stops = range(self.known, min(until, len(states))), set(stopping)
            found = rows_of([states[number] for number in waiting if number not in stops])
            for number in waiting:
                for successor, p in () if number in stops else next(found).items():
                    if (target := numbers.setdefault(successor, len(states))) == len(states):
                        states.append(successor)
                    if p:
                        targets.append(target)
                        chances.append(p)
                starts.append(len(targets))
                self._count(number + 1, starts[-1] - starts[-2])
                yield

        with transitions(self._model, fractions=self._fractions, budget=self._budget) as rows_of:
            yield take

    def chain(self) -> Sparse:
        """The moves so far. States that have none yet are absorbing."""
        starts, targets, chances = self._moves
        padded = starts + starts[-1:] * (len(self.states) - self.known)
        return Sparse.of(Sparse(padded, targets, chances), fractions=self._fractions)

    def _count(self, known: int, moves: int) -> None:
        self.known = known
        self.bytes += moves * self._bytes_a_move
        while self._sized + _SAMPLE <= known:
            self._sized += _SAMPLE
            self.bytes += _SAMPLE * self._copies * size_of(self.states[self._sized - 1])


class NativeSteps(Steps):
    """The same in machine code. Whatever that hands back raises `Unexplored`."""

    most_states = MOST_STATES
    _copies, _bytes_a_move = 3, 24

    def __init__(self, model: Model, start: Any) -> None:
        from oddsmith.solver.native.chains import ChainExploration

        super().__init__(model, start, fractions=False)
        self._exploration = ChainExploration(model, start)
        self._twins: dict[int, int] = {}
        """States that machine code tells apart from an earlier one, to which they are equal."""
        for _ in self._exploration.take(0):
            pass

    @contextmanager
    def taking(self) -> Iterator[Take]:
        """Gives the function that finds more moves, and checks some of those in the end."""
        first = self.known
        yield self._take
        self._check({first, (first + self.known) // 2, self.known - 1})

    def chain(self) -> Sparse:
        """The moves so far. States that have none yet are absorbing."""
        import numpy as np

        starts, targets, chances = self._exploration.moves()
        if self._twins:
            numbers = np.arange(len(self.states), dtype=np.int32)
            numbers[list(self._twins)] = list(self._twins.values())
            targets = numbers[targets]
        padded = np.pad(starts, (0, len(self.states) - self.known), "edge")
        return Sparse(padded, targets, chances.copy())

    def _take(self, until: int, stopping: list[int]) -> Iterator[None]:
        exploration, numbers = self._exploration, self._numbers
        moves = exploration.graph.starts[exploration.done]
        for met in exploration.take(until, stopping):
            for number, state in enumerate(met, len(self.states)):
                if numbers.setdefault(state, number) != number:
                    self._twins[number] = numbers[state]
            self.states += met
            before, moves = moves, exploration.graph.starts[exploration.done]
            self._count(exploration.done - 1, int(moves - before))
            yield

    def _check(self, sample: set[int]) -> None:
        """Hold the moves of some states against the Python engine's."""
        moves = self._exploration.moves()
        numbers = [number for number in sample if 0 <= number < self.known and moves.width(number)]
        states = [self.states[number] for number in numbers]
        with transitions(self._model) as rows_of:
            for number, state, row in zip(numbers, states, rows_of(states), strict=True):
                found = dict.fromkeys(row, 0.0)
                for target, p in moves.row(number):
                    found[self.states[target]] = found.get(self.states[target], 0) + p
                if not all(math.isclose(p, row.get(s, 0), abs_tol=1e-15) for s, p in found.items()):
                    raise Unexplored(f"its step from {state!r} differs from the Python engine's")


def size_of(state: Any) -> int:
    """About how many bytes a state takes. Small numbers are shared, so only their digits count."""
    parts = state if isinstance(state, tuple | frozenset) else ()
    return sys.getsizeof(state) + sum(
        part.bit_length() // 8 if type(part) is int else sys.getsizeof(part) for part in parts
    )
