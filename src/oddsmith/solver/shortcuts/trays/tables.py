"""Independent rows of which only some totals are known, and the odds of the next total.

Twenty dice, the same dice with the ones rerolled, and the hits among those are three columns of
one table. Each of its twenty rows is one of these, independently of the others:

    first   rerolled   hits    chance
    (1,)    (1,)       ()      1/36
    (1,)    (5,)       (5,)    1/36
    (4,)    (4,)       (4,)    1/6       and so on

No row is ever drawn. A count or a sum is drawn from its odds given the earlier answers, so games
differ only in the numbers that they have read.
"""

import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple, NoReturn, TypeAlias

from oddsmith.solver.paths.options import TAIL, Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import HiddenDraw, Restart
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.states.freezing import Freezer, Memo, number
from oddsmith.solver.states.thawing import Frozen, Objects

Cell: TypeAlias = tuple[Frozen, ...]
"""The items that one row gives to a list, which may be none or several."""
Join: TypeAlias = Callable[[Any, Any], Any]
"""How two totals make one. It is commutative and associative."""
_MOST_QUESTIONS, _MOST_COLUMNS, _MOST_ROWS, _MOST_TOTALS = 14, 24, 20_000, 120_000


class Row(NamedTuple):
    """One thing that a row may be."""

    cells: tuple[Cell, ...]
    marks: tuple[Any, ...] = ()
    """What it gives to the total of each question."""


class Best(NamedTuple):
    """The join that keeps the first `size` items of a sorted list."""

    size: int
    reverse: bool

    def __call__(self, a: tuple[Any, ...], b: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(sorted(a + b, reverse=self.reverse)[: self.size])


def nothing(join: Join) -> Any:
    """The total of no items."""
    return () if type(join) is Best else 0


@dataclass(frozen=True, eq=False)
class Rows:
    """The chance of each kind of row. Equal ones are the same object."""

    chances: dict[Row, Weight]
    joins: tuple[Join, ...]
    number: int

    @cached_property
    def kinds(self) -> list[dict[Frozen, None]]:
        """The items that each column may have."""
        columns = zip(*(row.cells for row in self.chances), strict=True)
        return [dict.fromkeys(item for cell in cells for item in cell) for cells in columns]


class Table:
    """`size` independent rows, given the `answers` so far."""

    __slots__ = ("answers", "carried", "rows", "size", "spent")

    def __init__(self, rows: Rows, size: int) -> None:
        self.rows, self.size = rows, size
        self.answers: tuple[Any, ...] = ()
        self.carried = False
        """Whether it has kept answers from before its last new list."""
        self.spent = False
        """Whether a column was dealt in its order, after which the others cannot be followed."""

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        return _thaw_table, self.rows, self.size, self.answers, self.carried, self.spent


def _thaw_table(form: Frozen, objects: Objects) -> Table:
    table = Table(form[1], form[2])
    table.answers, table.carried, table.spent = form[3:]
    objects.append(table)
    return table


class Tables:
    """Makes the tables of one solving, and answers questions about them."""

    def __init__(self, chooser: Chooser, freezer: Freezer) -> None:
        self.chooser, self.freezer = chooser, freezer
        self._ranks: dict[Frozen, int] = {}
        self._rows: dict[Hashable, Rows] = {}
        self._asking: dict[Hashable, tuple[Rows, int | None, Any]] = {}
        self._totals: dict[Hashable, list[dict[tuple[Any, ...], Weight]]] = {}
        self._odds: dict[tuple[Rows, int], dict[tuple[Any, ...], Options]] = {}

    def forms(self, items: Iterable[Any]) -> Cell | None:
        """The items as a cell holds them, unless a game could change one."""
        forms = self.freezer.items(items, {})
        return None if tuple in map(type, forms) else forms

    def joined(self, first: Cell, second: Cell) -> Cell:
        """The items of two cells, in a standard order."""
        ranks = self._ranks
        return tuple(sorted(first + second, key=lambda item: ranks.setdefault(item, len(ranks))))

    def rows(self, weights: Iterable[tuple[Row, Weight]], joins: tuple[Join, ...] = ()) -> Rows:
        """Rows with chances in those proportions."""
        merged: dict[Row, Weight] = {}
        for row, weight in weights:
            merged[row] = merged[row] + weight if row in merged else weight
            if len(merged) > _MOST_ROWS or len(row.cells) > _MOST_COLUMNS:
                self.give_up("its items depend on too long a history")
        self.chooser.budget.spend(0, 20 * len(merged))
        shares = self.chooser.numbers.shares(merged.values())
        # Floats that differ only by their rounding would keep a loop's states from coming round.
        texts = map(str if self.chooser.numbers.exact else "{:.14e}".format, shares)
        key = frozenset(zip(merged, texts, strict=True)), joins
        made = Rows(dict(zip(merged, shares, strict=True)), joins, len(self._rows))
        return self._rows.setdefault(key, made)

    def of_one_column(self, cells: Iterable[tuple[Cell, Weight]], size: int) -> Table:
        """A new table."""
        return Table(self.rows((Row((cell,)), weight) for cell, weight in cells), size)

    def total(
        self, table: Table, columns: tuple[int, ...], join: Join, values: dict[Frozen, Any]
    ) -> Any:
        """Draw the total of the `values` of the items in some columns."""
        key = table.rows, columns, join, tuple(values.items())
        if key not in self._asking:
            marks = [
                reduce(join, [values[x] for at in columns for x in row.cells[at]], nothing(join))
                for row in table.rows.chances
            ]
            self._asking[key] = self._question(table.rows, join, marks)
        return self._answer(table, join, *self._asking[key])

    def census(self, table: Table, groups: list[int]) -> list[int]:
        """Draw how many rows are in each group, given the group of each kind of row."""
        base, join = table.size + 1, operator.add
        key = table.rows, base, tuple(groups)
        if key not in self._asking:
            self._asking[key] = self._question(table.rows, join, [base**at for at in groups])
        packed = self._answer(table, join, *self._asking[key])
        return [packed // base**at % base for at in range(max(groups) + 1)]

    def pick(self, options: Options) -> Any:
        """Draw one of the options, and have a line that does so for the first time looked at."""
        try:
            return self.chooser.choose(lambda: options)
        except HiddenDraw as hidden:
            hidden.from_tray = True
            raise

    def give_up(self, reason: str) -> NoReturn:
        """Start again without trays."""
        self.chooser.assumptions.shortcuts.bar(f"a list must be drawn, as {reason}", "trays")
        self.start_again()

    def start_again(self) -> NoReturn:
        """Forget which lines have met trays, as they may not meet them again."""
        for failed in self.chooser.assumptions.failed.values():
            failed.drawing -= failed.trays
            failed.trays.clear()
            failed.filling.clear()
        raise Restart

    def _question(self, rows: Rows, join: Join, marks: list[Any]) -> tuple[Rows, int | None, Any]:
        """The rows with a question, and its place; or no place, and the mark that all rows have."""
        if len(set(marks)) == 1:
            return rows, None, marks[0]
        for at, earlier in enumerate(rows.joins):
            if earlier == join and marks == [row.marks[at] for row in rows.chances]:
                return rows, at, None
        marked = (
            (Row(row.cells, (*row.marks, mark)), chance)
            for (row, chance), mark in zip(rows.chances.items(), marks, strict=True)
        )
        return self.rows(marked, (*rows.joins, join)), len(rows.joins), None

    def _answer(self, table: Table, join: Join, rows: Rows, at: int | None, mark: Any) -> Any:
        if at is None:
            return mark * table.size if join is operator.add else reduce(join, [mark] * table.size)
        if at < len(table.answers):
            return table.answers[at]
        if table.spent or at >= _MOST_QUESTIONS:
            self.give_up("it is read in its order too" if table.spent else "so much of it is read")
        # A float may have lost answers that are too unlikely for it.
        options = self._given(rows, table.size).get(table.answers, [(TAIL, 1.0)])
        if len(options) == 1 and options[0][0] is not TAIL:
            return options[0][0]
        answer = self.pick(options)
        table.rows, table.answers = rows, (*table.answers, answer)
        return answer

    def _given(self, rows: Rows, size: int) -> dict[tuple[Any, ...], Options]:
        """The odds of the last question, for each set of answers to the others."""
        if (rows, size) not in self._odds:
            groups: dict[tuple[Any, ...], dict[Any, Weight]] = {}
            for totals, weight in self._joint(rows, size).items():
                if weight:
                    groups.setdefault(totals[:-1], {})[totals[-1]] = weight
            shares = self.chooser.numbers.shares
            self._odds[rows, size] = {
                earlier: list(zip(odds, shares(odds.values()), strict=True))
                for earlier, odds in groups.items()
            }
        return self._odds[rows, size]

    def _joint(self, rows: Rows, size: int) -> dict[tuple[Any, ...], Weight]:
        """The chance of each set of answers."""
        steps: dict[tuple[Any, ...], Weight] = {}
        for row, chance in rows.chances.items():
            steps[row.marks] = steps.get(row.marks, 0) + chance
        joins, call = rows.joins, operator.call
        start = {tuple(map(nothing, joins)): self.chooser.numbers.one}
        layers = self._totals.setdefault((joins, tuple(steps.items())), [start])
        while len(layers) <= size:
            if len(layers[-1]) > _MOST_TOTALS:
                self.give_up("so much of it is read")
            self.chooser.budget.spend(0, 2 * len(layers[-1]) * len(steps))
            after: dict[tuple[Any, ...], Weight] = {}
            for marks, chance in steps.items():
                for totals, weight in layers[-1].items():
                    key = tuple(map(call, joins, totals, marks))
                    after[key] = after.get(key, 0) + weight * chance
            layers.append(after)
        return layers[size]
