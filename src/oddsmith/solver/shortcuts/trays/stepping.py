"""Takes a whole tray through a loop that carries something from item to item, such as rerolls left.

The loop is a machine that steps from state to state. Given which steps it took, the rows are
independent again, each with the odds that its step leaves it. So it is enough to count the steps:

    2 rerolls left ──▶ 2 left     a hit, kept
                   └─▶ 1 left     a miss, and a new roll beside it
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from oddsmith.solver.paths.options import TAIL, Options
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.trays.contents import Contents, Part
from oddsmith.solver.shortcuts.trays.mapping import Unsuited
from oddsmith.solver.shortcuts.trays.tables import Cell, Row, Rows, Table, Tables
from oddsmith.solver.shortcuts.trays.tray import Tray, contents_of
from oddsmith.solver.states.thawing import Frozen

_MOST_SOLVED, _MOST_STEPS = 1500, 300_000


class State(NamedTuple):
    """What a loop carries."""

    values: Cell
    stopped: bool = False


class Step(NamedTuple):
    """What a loop does with one item. `after` is None if the step was not followed to its end."""

    after: State | None
    amounts: tuple[int, ...]
    cells: tuple[Cell, ...]
    """What the item becomes, and what is added to each list."""


Moves: TypeAlias = list[tuple[State | None, tuple[int, ...], Rows, Weight]]


@dataclass(eq=False)
class Machine:
    """The steps that a loop may take from each state, on each item."""

    lists: int
    numbers: int
    steps: dict[tuple[State, Frozen], dict[Step, Weight]] = field(default_factory=dict)
    known: dict[Hashable, Any] = field(default_factory=dict)

    def explore(self, held: Contents, start: State, solve: Callable[..., Any]) -> None:
        """Find the steps from each state that the loop can come to before its items run out."""
        seen, states = {start}, [start]
        for _ in range(sum(table.size for table, _ in held.parts)):
            before, states = states, []
            for key in product(before, held.kinds()):
                if key not in self.steps:
                    self.steps[key] = solve(*key)
                reached = (step.after for step in self.steps[key])
                states += dict.fromkeys(x for x in reached if x and not x.stopped and x not in seen)
                seen.update(states)
                if len(self.steps) > _MOST_SOLVED:
                    raise Unsuited


class Stepping:
    """One loop over one tray. `trays` are those that are needed afterwards."""

    def __init__(self, tables: Tables, machine: Machine, trays: list[Tray], *, changes: bool):
        self.tables, self.machine, self.trays, self.changes = tables, machine, trays, changes

    def run(self, held: Contents, state: State) -> tuple[State, list[int], list[Contents]]:
        """The last state, the sum for each number, and the items that each list is to have."""
        tables, sums = self.tables, [0] * self.machine.numbers
        if held.is_sorted():
            held = contents_of(tables, sorted(held.bag(), reverse=held.order == "falling")) or held
        if held.order == "lost" or len(dict(held.parts)) < len(held.parts):
            raise Unsuited
        made: list[list[Part]] = [[] for _ in range(self.machine.lists)]
        in_order = True
        for table, at in held.parts:
            others = (x for tray in self.trays for t, x in tray._undrawn.parts if t is table)
            columns = (at, *dict.fromkeys(others))
            pieces = tuple((x.rows, x.size) for x in tables.pieces(table, columns))
            state, amounts, counts = tables.pick(self._endings, pieces, state)
            sums = list(map(sum, zip(sums, amounts, strict=True)))
            new = [Table(rows, size) for rows, size in counts]
            in_order &= len(new) < 2
            for tray in self.trays:
                tray._undrawn = tray._undrawn.moved(table, new, columns[1:])
            for place, parts in enumerate(made, len(columns) - 1):
                parts += [(each, place) for each in new if each.rows.kinds[place]]
        lists = [Contents(tables, tuple(parts)) for parts in made]
        return (
            state,
            sums,
            [x if in_order and x.is_single() else replace(x, order="lost") for x in lists],
        )

    def _endings(self, pieces: tuple[tuple[Rows, int], ...], start: State) -> Options:
        """Each last state, with the sums and with how many rows there are of each sort."""
        known, key = self.machine.known, (pieces, start)
        if key in known:
            return known[key]  # type: ignore[no-any-return]
        numbers, sizes, work = self.tables.chooser.numbers, tuple(n for _, n in pieces), 0
        games: dict[Any, Weight] = {(sizes, start, (0,) * self.machine.numbers, ()): numbers.one}
        lost = numbers.one * 0
        for left in range(sum(sizes), 0, -1):
            before, games = games, {}
            for (waiting, state, sums, counts), weight in before.items():
                for at, size in enumerate(waiting):
                    rest = (*waiting[:at], size - 1, *waiting[at + 1 :])
                    share = weight * numbers.ratio(size, left)
                    for after, amounts, rows, p in (
                        self._moves(pieces[at][0], state) if size else ()
                    ):
                        if after is None:
                            lost += share * p
                            continue
                        more = tuple(map(sum, zip(sums, amounts, strict=True)))
                        game = rest, after, more, _one_more(counts, rows)
                        games[game] = games.get(game, 0) + share * p
                        work += 1
                if work > _MOST_STEPS:
                    raise Unsuited
            self.tables.chooser.budget.charge(20 * len(games))
        known[key] = [*((game[1:], weight) for game, weight in games.items()), (TAIL, lost)]
        return known[key]  # type: ignore[no-any-return]

    def _moves(self, rows: Rows, state: State) -> Moves:
        """The steps from a state, told apart only by the next state and the amounts."""
        machine = self.machine
        if (rows, state) not in machine.known:
            groups: dict[Any, list[tuple[Row, Weight]]] = {}
            for row, chance in rows.chances.items():
                cell, *kept = row.cells
                idle = Step(state, (0,) * machine.numbers, (cell, *[()] * (machine.lists - 1)))
                steps = machine.steps[state, cell[0]] if cell and not state.stopped else {idle: 1}
                for (after, amounts, (item, *added)), share in steps.items():
                    cells = (*kept, item if self.changes else (), *added)
                    groups.setdefault((after, amounts), []).append((Row(cells), chance * share))
            machine.known[rows, state] = [
                (*key, self.tables.rows(group), sum(weight for _, weight in group))
                for key, group in groups.items()
            ]
        return machine.known[rows, state]  # type: ignore[no-any-return]


def _one_more(counts: tuple[tuple[Rows, int], ...], rows: Rows) -> tuple[tuple[Rows, int], ...]:
    if not any(rows.kinds):
        return counts
    more = Counter(dict(counts))
    more[rows] += 1
    return tuple(sorted(more.items(), key=lambda pair: pair[0].number))
