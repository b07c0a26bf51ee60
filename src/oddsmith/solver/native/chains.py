"""Explores a chain, whose every state is read back as a value and may be one to stop at."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from oddsmith.compiler.llvm.cuts import DESCRIBE, VALUE, Kind
from oddsmith.compiler.routines import prepared
from oddsmith.markov import Sparse
from oddsmith.model.reading import Model
from oddsmith.solver.native.exploration import SLICE, Exploration
from oddsmith.solver.native.graph import ENDED, FULL, Graph, catch_up, expand_one
from oddsmith.solver.native.machine import HEAD, MAX_KEY, Machine, run
from oddsmith.solver.native.rows import EFFORT, Memo
from oddsmith.solver.native.tables import unpack
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import Unexplored

_LIMIT, _DRAFTED, _FILLED = range(3)
_NO_STATE = -9
_AT_ONCE = 1 << 16  # words of drafts


class _Drafts(NamedTuple):
    words: Any
    """For each state that was met since the last look: its cut, its size and its draft."""
    marks: Any


class ChainExploration(Exploration):
    """State 0 of the graph only leads to the start, so here each number is one less."""

    def __init__(self, model: Model, start: Any) -> None:
        super().__init__(model, Budget(), start)
        self.graph = self.graph._replace(views=self.graph.views[:0])
        self._drafts = _Drafts(np.zeros(_AT_ONCE + MAX_KEY, np.int64), np.array([0, 1, 0]))
        self._prepare()

    def take(self, until: int, stopping: Sequence[int] = ()) -> Iterator[list[Any]]:
        """Find the moves of the states below `until`, but for some. Yields the states it meets."""
        marks, words = self._drafts.marks, self._drafts.words
        marks[_LIMIT] = until + 1
        for state in stopping:
            self.graph.owners[state + 1] = ENDED
        while self.done < min(until + 1, self.states) or marks[_DRAFTED] < self.states:
            result = self._slice()
            if result == _NO_STATE:
                raise Unexplored("a step of it can fail a require()")
            if result:
                self._recover(result)
                self._prepare()
            drafts, met, at = words[: marks[_FILLED]].tolist(), [], 0
            while at < len(drafts):
                met.append(self.step.read(drafts[at + HEAD : at + drafts[at + 1]], drafts[at]))
                at += drafts[at + 1]
            yield met

    def moves(self) -> Sparse:
        """The rows that are done. They last only until more are taken."""
        graph, first, end = self.graph, self.graph.starts[1], self.graph.starts[self.done]
        starts = graph.starts[1 : self.done + 1].astype(np.int64) - first
        return Sparse(starts, graph.targets[first:end] - 1, graph.chances[first:end])

    def _prepare(self) -> None:
        self._slice = prepared(_advance, self._machine, self._memo, self.graph, self._drafts)


def _advance(machine: Machine, memo: Memo, graph: Graph, drafts: _Drafts) -> int:
    """Draft each state as it is met, and expand those below the limit. Below 0: why not."""
    states, marks, effort = graph.states, drafts.marks, memo.counts[EFFORT] + SLICE
    marks[_FILLED] = 0
    while marks[_FILLED] < _AT_ONCE and memo.counts[EFFORT] < effort:
        is_new = marks[_DRAFTED] < states.count[0]
        state = marks[_DRAFTED] if is_new else graph.done[0]
        if not is_new and state >= min(marks[_LIMIT], states.count[0]):
            break
        start, end = states.offsets[state], states.offsets[state + 1]
        size, last = unpack(states.items, start, end, machine.base, graph.held), graph.starts[state]
        if is_new:
            last = _draft(machine, graph, drafts, size)
        elif graph.owners[state] != ENDED:
            last = expand_one(machine, memo, graph, state, size)
            if last >= 0 and catch_up(graph):
                last = FULL
        if last < 0:
            return int(last)
        if not is_new:
            graph.starts[state + 1], graph.done[0] = last, state + 1
    return 0


def _draft(machine: Machine, graph: Graph, drafts: _Drafts, size: int) -> int:
    if machine.kinds[graph.held[0]] != Kind.STEP:
        return _NO_STATE
    machine.ports[VALUE] = DESCRIBE
    size, at = run(machine, graph.held, 0, size), drafts.marks[_FILLED]
    if size < 0:
        return size
    machine.key[0], machine.key[1] = graph.held[0], size
    for i in range(size):
        drafts.words[at + i] = machine.key[i]
    drafts.marks[_FILLED], drafts.marks[_DRAFTED] = at + size, drafts.marks[_DRAFTED] + 1
    return 0
