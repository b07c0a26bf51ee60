"""Takes all the games in one call of a function from its entry to its end, cut by cut."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from oddsmith.solver.explore.growth import Growth
from oddsmith.solver.explore.program import Program
from oddsmith.solver.lowering.segments.call_sites import MISSING, NEVER_ENDS, Endings
from oddsmith.solver.lowering.segments.cuts import LOSSES, RESULTS, Point, Region
from oddsmith.solver.paths.graph import Expand, Graph, Numbering, Row
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import Overrun, flying
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.bulk import run_in_bulk
from oddsmith.solver.shortcuts.tallies import NotATally, Tally
from oddsmith.solver.states.sizes import copying, making
from oddsmith.solver.states.thawing import Key

_BATCH = 64
# A `for` loop is followed to its end, however unlikely, unless it has cost this many states.
_LONG_LOOP = 50_000
_SAMPLE, _SAMPLE_WORK = 20_000, 50_000
_FAIR_SAMPLE = 256
_CUT = LOSSES, MISSING


class Run:
    """One call. `games[i]` holds the probability of each key that waits at the cut with index i."""

    def __init__(self, program: Program, chooser: Chooser, inspect: Callable[[], None]) -> None:
        self.program, self.chooser, self.inspect = program, chooser, inspect
        self.games: list[dict[Any, Weight]] = [{} for _ in range(len(program.points) + 2)]
        self._in_hand: list[Any] = []
        self._growths: dict[int, Growth] = {}

    def finish(self, *keys: Key) -> Endings:
        """The results of the calls that start with those keys."""
        games, points, budget = self.games, self.program.points, self.chooser.budget
        games[self.program.entry.index] = dict.fromkeys(keys, self.chooser.numbers.one)
        begun = budget.states
        try:
            while True:
                for point in points:
                    if games[point.index]:
                        break
                else:
                    return games[RESULTS], games[LOSSES]
                batch, games[point.index] = games[point.index], {}
                if point.region:
                    self._chain(point, point.region, batch)
                elif point.node.kind != "head" or not self._is_spent(batch, begun):
                    self._in_hand = [(point.index, batch)]
                    if len(batch) > 1 and point.node.kind == "head":
                        growth = self._growths.setdefault(point.index, Growth(point, budget))
                        growth.turn(batch)
                    self.sweep(point, run_in_bulk(self, point, batch))
                self.inspect()
        except Overrun as overrun:
            self._accuse(overrun)
            raise

    def _is_spent(self, batch: dict[Key, Weight], begun: int) -> bool:
        """Cut a long loop whose games have nearly all ended."""
        if self.chooser.budget.states - begun < _LONG_LOOP:
            return False
        left = sum(batch.values())
        if float(left) > self.chooser.assumptions.tolerance:
            return False
        self._add(LOSSES, MISSING, left)
        return True

    def sweep(self, point: Point, batch: dict[Key, Weight]) -> None:
        """Take games from a cut to the next cuts."""
        segment, budget, games = self.program.segment(point), self.chooser.budget, self.games
        self._note(point, len(batch))
        items, done, before = iter(batch.items()), 0, budget.work - budget.reused
        while some := list(islice(items, _BATCH)):
            first, last = some[0][0], some[-1][0]
            if point.replayed:
                extra = copying(last)
                for key, weight in some:
                    for (index, after), chance in self._paths(segment, key, extra):
                        self._add(index, after, weight * chance)
            else:
                segment(some, games)
            if flying:
                raise flying[0]
            large = 0 if first is last else len(some) * making(last, first)
            budget.spend(len(some), large, sum(map(len, games)))
            done += len(some)
            if _FAIR_SAMPLE <= done < len(batch):
                budget.foresee((budget.work - budget.reused - before) * (len(batch) / done - 1))

    def _chain(self, head: Point, region: Region, batch: dict[Key, Weight]) -> None:
        points = self.program.by_index
        expanders: list[Expand | None] = [None] * len(self.games)
        slots = {
            i: p.variables.index(region.tally)
            for i, p in points.items()
            if region.tally in p.variables
        }
        tally = Tally(self.chooser, slots)
        for index, point in points.items():
            if point.region is region:
                expand = self._expander(point)
                expanders[index] = tally.expander(index, expand) if slots else expand
        graph = Graph(self.chooser, expanders)
        self._in_hand = list(enumerate(graph.numbers))
        start: Row = {}
        starts: dict[int, Row] = {}
        try:
            for key, weight in batch.items():
                value, base = tally.split(head.index, key)
                state = graph.numbers[head.index][base]
                start[state] = start.get(state, 0) + weight
                starts.setdefault(value, {})[state] = weight
            fate = graph.solve(start, patient=not region.unbounded)
            if flying:
                raise flying[0]
            for index, key, weight in tally.spread(graph, fate, starts) if slots else ():
                self._add(index, key, weight)
        except NotATally:
            flying.clear()
            self.program.unit.failed.withdraw(f"tally {region.tally}", head.node.line)
        self._note(head, len(graph.states))
        region.unbounded |= graph.was_cut
        for state, weight in fate.ends.items():
            if graph.is_inside(state):
                self._add(LOSSES, MISSING, weight)
            elif not slots:
                self._add(*graph.states[state], weight)
        self._add(LOSSES, MISSING, tally.missing)
        self._add(LOSSES, NEVER_ENDS, fate.never_ends)

    def _expander(self, point: Point) -> Expand:
        def replayed(key: Key, row: Row, numbers: list[Numbering]) -> None:
            segment = self.program.segment(point)
            for (index, after), chance in self._paths(segment, key, copying(key)):
                state = numbers[index][after]
                row[state] = row.get(state, 0) + chance

        return replayed if point.replayed else self.program.segment(point)

    def _paths(self, segment: Any, key: Key, extra: int) -> Iterator[tuple[Any, Weight]]:
        lines = self.program.unit.hidden_draw_lines
        return self.chooser.paths(partial(segment, key), _CUT, lines, extra)

    def _note(self, point: Point, states: int) -> None:
        self.chooser.assumptions.shortcuts.states[self.program.file, point.node.line] += states

    def _add(self, index: int, key: Any, weight: Weight) -> None:
        if weight:
            games = self.games[index]
            games[key] = games.get(key, 0) + weight

    def _accuse(self, overrun: Overrun) -> None:
        """Add the variable that has taken the most values, and where, to an overrun."""
        for index, keys in (*self._in_hand, *enumerate(self.games)):
            if index > LOSSES and keys:
                point = self.program.by_index[index]
                most = _SAMPLE_WORK // (1 + copying(next(iter(keys))))
                sample = list(islice(keys, max(2, min(most, _SAMPLE))))
                counts = [
                    len({key[slot] for key in sample}) for slot in range(len(point.variables))
                ]
                most = max(range(len(counts)), key=lambda slot: (counts[slot], slot))
                variable = self.program.describe(point.variables[most])
                overrun.suspects.append(
                    (counts[most], variable, point.node.line, self.program.file)
                )
