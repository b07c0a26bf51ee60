"""One game's exploration: gives the compiled loops their memory, and runs them slice by slice."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.cuts import Kind
from oddsmith.compiler.refusals import NotCompilable
from oddsmith.compiler.routines import prepared
from oddsmith.compiler.steps import compile_step
from oddsmith.model.capture.binding import ONE_AT_A_TIME
from oddsmith.model.reading import Model
from oddsmith.solver.native import machine, rows
from oddsmith.solver.native.graph import FULL, Graph, expand
from oddsmith.solver.native.machine import HEAD, MAX_KEY, new_machine
from oddsmith.solver.native.queues import new_queue
from oddsmith.solver.native.tables import (
    BYTES_A_WORD,
    NO_ROOM,
    Table,
    extend,
    new_table,
    pack,
    unpack,
    with_room,
)
from oddsmith.solver.paths.budget import COMPILING, MOST_BYTES, Budget
from oddsmith.solver.paths.signals import Overrun, Unexplored
from oddsmith.solver.shortcuts.catalog import Shortcuts

_FIRST_KEYS, _MOST_KEYS = 1 << 12, 1 << 20
_MOST_BYTES = BYTES_A_WORD * MAX_KEY
SLICE = 20_000_000
_EFFORT_A_UNIT = 150
_GRAPH_SHARE = 0.8  # of the memory; solving the graph takes the rest
_SAMPLE = 1000
_REASONS = {
    machine.TOO_WIDE: "its state is too large to copy at each draw",
    machine.FLOAT_USED: "it does more with a random float than compare it, there and then",
    machine.TOO_HIGH: "a whole number is too large for a machine word",
}


class Exploration:
    """The graph of a game, or of a chain from its first state, as far as it has been built."""

    def __init__(
        self,
        model: Model,
        budget: Budget,
        start: Any = None,
        totals: Mapping[str, int] | None = None,
    ) -> None:
        self._model, self._budget = model, budget
        budget.charge(COMPILING)
        try:
            with ONE_AT_A_TIME:
                self.step = compile_step(model, start, totals)
        except NotCompilable as refusal:
            raise Unexplored(str(refusal).rstrip(" .")) from None
        except Exception as error:  # a fault of the compiler's must not cost the user an answer
            raise Unexplored(f"the compiler failed: {error!r}") from None
        self._machine = new_machine(self.step)
        kinds, self.base = self._machine.kinds, self._machine.base
        self._is_anchor = ((kinds != Kind.WHOLE) & (kinds != Kind.UNIFORM)).astype(np.int64)
        self._is_chain = bool(model.state_name)
        self._memo = self._new_memo(_FIRST_KEYS)
        self._cleared_at = 0
        self._expand: Callable[[], int] | None = None
        """The compiled call, until a vector is replaced."""
        self.graph = self._new_graph(earns=bool(totals), shows=kinds.max() >= Kind.DECISION)
        if self._machine.failure[0]:
            raise self._failure()

    @property
    def states(self) -> int:
        """Those that have been met."""
        return int(self.graph.states.count[0])

    @property
    def done(self) -> int:
        """The states that have their edges, which are the first ones."""
        return int(self.graph.done[0])

    def advance(self) -> int:
        """Expand few enough states that Ctrl-C is soon seen, and give the number that wait."""
        budget, effort, result = self._budget, 0, FULL
        while result:
            counts = self._memo.counts
            before = int(counts[rows.EFFORT])
            self.graph.done[2] = before + SLICE - effort
            self._expand = self._expand or prepared(expand, self._machine, self._memo, self.graph)
            result = self._expand()
            effort += int(counts[rows.EFFORT]) - before
            self._recover(result)
        budget.states = self.states
        if self.states > budget.given_states:
            raise Overrun(f"the game has over {budget.given_states:,} states")
        budget.charge(effort // _EFFORT_A_UNIT)
        return self.states - self.done

    def _recover(self, result: int) -> None:
        """Remove what made the compiled loops stop, or raise."""
        if result == FULL:
            self._grow()
        elif result == NO_ROOM:
            self._renew_memo()
        elif result == rows.NEW_ANCHOR and not self._is_chain:
            rows.clear(self._memo)
        elif result == rows.NEW_ANCHOR:
            raise Unexplored("one step of it can go round a loop of draws")
        elif result:
            raise self._failure()

    def record(self, shortcuts: Shortcuts) -> None:
        """Put what was done here in place of the Python engine's record."""
        shortcuts.start_again()
        code, states = self._model.function.__code__, self.graph.states
        shortcuts.count("native", code.co_filename, code.co_firstlineno)
        every = self.states // _SAMPLE + 1
        for state in range(0, self.states, every):
            if stop := self.step.stops.get(self._words(states, state)[0]):
                shortcuts.states[stop.cut.place] += every

    def read(self, table: Table, number: int) -> tuple[int, Any]:
        """The cut and the value of an end among the states, or of a draft among those shown."""
        words = self._words(table, number)
        if words[1] == machine.REJECTED:
            return machine.REJECTED, None
        return words[0], self.step.read(words[HEAD:], words[0])

    def finish(self) -> None:
        """Free the memory that only further exploring would need."""
        del self._memo, self._expand
        self.graph = self.graph._replace(states=self.graph.states._replace(slots=np.zeros(0)))

    def forget_states(self) -> None:
        """Free the states' keys too, once no end is left to read."""
        self.graph = self.graph._replace(states=new_table(1, 0, np.uint8))

    def _words(self, table: Table, number: int) -> list[int]:
        packed = table.items[table.offsets[number] : table.offsets[number + 1]].tobytes()
        words = [0] * len(packed)
        return words[: unpack(packed, 0, len(packed), self._machine.base, words)]

    def _new_memo(self, keys: int) -> rows.Memo:
        return rows.new_memo(self._machine, keys, self._is_anchor, not self._is_chain)

    def _renew_memo(self) -> None:
        """Forget the memo. A larger one is slower, and so is taken only where it will help."""
        memo, served = self._memo, self.done - self._cleared_at
        keys, self._cleared_at = len(memo.sizes), self.done
        if keys < _MOST_KEYS and (served < 16 or memo.counts[rows.OLD_HITS] > keys // 64):
            self._memo, self._expand = self._new_memo(4 * keys), None
        elif not served:
            raise Unexplored("one turn of it has too many paths")
        else:
            rows.clear(memo)

    def _new_graph(self, *, earns: bool, shows: bool) -> Graph:
        states, shown = (new_table(_FIRST_KEYS, _MOST_BYTES, np.uint8) for _ in range(2))
        first = [cuts.START, 1, *[0] * len(self.step.stops[cuts.START].webs)]
        states.offsets[1], states.count[0] = pack(first, len(first), 0, states.items, 0), 1
        size, kinds = len(states.offsets), self._machine.kinds
        return Graph(
            *(states, np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size)),
            rewards=np.zeros(size * earns),
            owners=np.zeros(size, np.int8),
            shown=shown,
            views=np.zeros(size * shows, np.int32),
            done=np.zeros(3, np.int64),
            met=new_queue(_MOST_BYTES),
            seen=new_queue(_MOST_BYTES),
            held=np.zeros_like(self._machine.key),
            is_direct=np.full(len(kinds), int(Kind.DECISION in kinds)),
        )

    def _grow(self) -> None:
        graph, self._expand = self.graph, None
        vectors = (*graph, *graph.states, *graph.shown)
        if sum(getattr(vector, "nbytes", 0) for vector in vectors) > _GRAPH_SHARE * MOST_BYTES:
            raise Overrun("the game's states need about 2 GB or more")
        states, shown = (with_room(table, _MOST_BYTES) for table in (graph.states, graph.shown))
        self.graph = graph._replace(states=states, shown=shown)
        for vector in filter(len, (graph.starts, graph.owners, graph.views)):
            vector.resize(len(states.offsets), refcheck=False)
        for vector in filter(len, (graph.targets, graph.chances, graph.rewards)):
            extend(vector, int(graph.done[1]) + 1)

    def _failure(self) -> Unexplored:
        status = int(self._machine.failure[0])
        return Unexplored((_REASONS | self.step.reasons).get(status, "it raises an exception"))
