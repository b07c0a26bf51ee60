"""Takes games in columns round a loop, until each has left it or has run out of faces.

The cursor of a `zip` is kept as one column for each pool in it, so that the pairs of their
branches are made by NumPy and never listed in Python.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from oddsmith.solver.facts.unit import KEPT
from oddsmith.solver.lowering.segments.cuts import Point
from oddsmith.solver.lowering.segments.flow import Node
from oddsmith.solver.paths.pools import Pools
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.bulk.arithmetic import Arithmetic
from oddsmith.solver.shortcuts.bulk.branches import Branches, branched
from oddsmith.solver.shortcuts.bulk.games import Games, NotPlain, alike, from_keys, stacked
from oddsmith.solver.shortcuts.bulk.merging import Merger
from oddsmith.solver.shortcuts.bulk.shape import Loop
from oddsmith.solver.shortcuts.bulk.weights import Chances, Ways
from oddsmith.solver.states.thawing import Key

if TYPE_CHECKING:
    from oddsmith.solver.explore.running import Run

_UNMERGED_ROWS = 15_000
_ROWS_TO_A_BRANCH = {False: 16, True: 3}  # what costs as much in Python, in floats and fractions
_MOST_KINDS = 30
_SPARE_BYTES = 2**23


class Rounds:
    """One pass of one batch through a loop."""

    def __init__(self, run: "Run", head: Point, loop: Loop) -> None:
        self.run, self.head, self.loop = run, head, loop
        runtime = run.program.unit.context.runtime
        self.pools: Pools = runtime["_o_pools"]
        self.truths = [runtime["_o_freeze"](truth, {}) for truth in (False, True)]
        self.weights = (Ways if run.chooser.numbers.exact else Chances)(self.pools)
        self.merger = Merger()
        self.cursors: list[str] = []
        self.names: list[list[str | None]] = []
        self.zipped = False
        self.leaving: dict[Node, list[Games]] = defaultdict(list)

    def finish(self, batch: dict[Key, Weight]) -> dict[Key, Weight]:
        """Play the games on, and return those that are then at the head of the loop."""
        # Once it has freed a block so large, glibc stops handing each column back to the system.
        np.empty(_SPARE_BYTES, np.uint8)
        waiting = {key: weight for key, weight in batch.items() if not key[self.loop.slot]}
        try:
            playing = self._in_columns({k: w for k, w in batch.items() if k[self.loop.slot]})
        except NotPlain:
            self.loop.given_up = True
            return batch
        while playing and not self.loop.given_up:
            self.run.chooser.budget.spend(sum(map(len, playing)))
            after = [part for games in playing for part in self._round(games)]
            playing = []
            for games in self.merger.together(after):
                more = reduce(np.logical_and, [games.variables[word] for word in self.cursors])
                going, done = games.split(more != 0)
                playing += filter(len, [going])
                self._leave(self.head.node, [done])
        self._leave(self.head.node, playing)
        return self._back_to_python(waiting)

    def _in_columns(self, batch: dict[Key, Weight]) -> list[Games]:
        pools, target, slot = self.pools, self.loop.target, self.loop.slot
        weighed = self.weights.entering(batch, slot)
        found = from_keys(weighed, self.head.variables, self.truths, self.weights.column)
        if len(found) > _MOST_KINDS:
            raise NotPlain
        zipped = pools.zipped(next(iter(batch))[slot])
        self.zipped, targets = bool(zipped), [target]
        if zipped:
            if not (isinstance(target, ast.Tuple) and len(target.elts) == len(zipped)):
                raise NotPlain
            targets = target.elts
        self.names = list(map(self._names, targets))
        self.cursors = [f"{self.loop.cursor} {i}" for i in range(len(targets))]
        for games in found:
            whole = games.filled(self.loop.cursor)
            del games.variables[self.loop.cursor]
            parts = np.array([pools.zipped(c) for c in whole.tolist()]).T if zipped else [whole]
            games.variables.update(zip(self.cursors, parts, strict=True))
        return found

    def _names(self, target: ast.expr) -> list[str | None]:
        """The variable that each part of an item goes to, if it is read."""
        names: list[Any] = target.elts if isinstance(target, ast.Tuple) else []
        if not all(type(n) is ast.Name and n.id in self.run.program.unit.locals for n in names):
            raise NotPlain
        return [name.id if name.id in self.loop.first.live else None for name in names]

    def _round(self, games: Games) -> list[Games]:
        """The games at the head again after one more face."""
        try:
            each = zip(self.cursors, self.names, strict=True)
            pools = [Branches(self.weights, games, cursor, names) for cursor, names in each]
        except NotPlain:
            self.loop.given_up = True
            return [games]
        back: list[Games] = []
        chooser, distinct = self.run.chooser, 0
        for some in branched(games, pools):
            back += map(self.merger.merged, self._body(some))
            if sum(map(len, back)) > 2 * distinct + _UNMERGED_ROWS:
                back = self.merger.together(back)
                distinct = sum(map(len, back))
            work = 1 + len(some) // _ROWS_TO_A_BRANCH[chooser.numbers.exact]
            chooser.budget.spend(0, work, distinct)
        return back

    def _body(self, games: Games) -> list[Games]:
        at: dict[Node, list[Games]] = defaultdict(list, {self.loop.first: [games]})
        while inside := self.loop.body.intersection(at):
            node = max(inside, key=lambda node: node.number)
            for part in self._live(node, at.pop(node)):
                for following, moved in self._step(node, part):
                    at[following].append(moved)
        back = at.pop(self.head.node, [])
        for node, parts in at.items():
            self._leave(node, map(self.merger.merged, self._live(node, parts)))
        return self._live(self.head.node, back)

    def _step(self, node: Node, games: Games) -> list[tuple[Any, Games]]:
        arithmetic = Arithmetic(self.run.program.unit, games.variables)
        try:
            if node.kind == "do":
                return [(node.next, Games(arithmetic.run([node.code]), games.weights))]
            yes, no = games.split(arithmetic.truth(node.code))
        except NotPlain:
            self.loop.given_up = True
            self._leave(node, [games])
            return []
        return [(node.next, yes), (node.other, no)]

    def _live(self, node: Node, parts: Iterable[Games]) -> list[Games]:
        """The games at a node, with only the columns that they still need."""
        words = [KEPT, *sorted(node.live - {KEPT, self.loop.cursor})]
        if self.loop.cursor in node.live or self.weights.needs_cursors:
            words += self.cursors
        return list(map(stacked, alike(games.only(words) for games in parts if len(games))))

    def _leave(self, node: Node, parts: Iterable[Games]) -> None:
        for games in filter(len, parts):
            left = self.weights.leaving(games, self.cursors)
            if self.weights.needs_cursors and self.loop.cursor not in node.live:
                left = self.merger.merged(left.only(node.live | {KEPT}))
            self.leaving[node].append(left)

    def _back_to_python(self, waiting: dict[Key, Weight]) -> dict[Key, Weight]:
        cuts = {point.node: point for point in self.run.program.by_index.values()}
        for node, parts in self.leaving.items():
            point = cuts.get(node) or self.loop.resuming_at(self.run.program, node)
            batch = self.run.games[point.index] if node in cuts else {}
            batch = waiting if point is self.head else batch
            for games in self.merger.together(parts):
                keys = self._whole_cursor(games).keys(point.variables, self.truths)
                for key, weight in zip(
                    keys, self.weights.probabilities(games.weights), strict=True
                ):
                    batch[key] = batch[key] + weight if key in batch else weight
            if node not in cuts:
                self.run.sweep(point, batch)
        return waiting

    def _whole_cursor(self, games: Games) -> Games:
        if self.cursors[0] in games.variables:
            parts = list(map(games.filled, self.cursors))
            if self.zipped:
                rows = zip(*(part.tolist() for part in parts), strict=True)
                parts = [np.array(list(map(self.pools.together, rows)))]
            games.variables[self.loop.cursor] = parts[0]
        return games
