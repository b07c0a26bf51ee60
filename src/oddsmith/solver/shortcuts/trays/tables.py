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
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from math import inf, prod
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias

from oddsmith.solver.paths.options import TAIL, Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import HiddenDraw, Restart
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.catalog import Place
from oddsmith.solver.states.freezing import Freezer, Memo, number
from oddsmith.solver.states.thawing import Frozen, Objects

Cell: TypeAlias = tuple[Frozen, ...]
"""The items that one row gives to a list, which may be none or several."""
Join: TypeAlias = Callable[[Any, Any], Any]
"""How two totals make one. It is commutative and associative."""
_MOST_QUESTIONS, _MOST_COLUMNS, _MOST_ROWS, _MOST_TOTALS = 14, 24, 20_000, 120_000
_FEW_CASES = 1000


class Row(NamedTuple):
    """One thing that a row may be."""

    cells: tuple[Cell, ...]
    marks: tuple[Any, ...] = ()
    """What it gives to the total of each question."""


@dataclass(frozen=True)
class Best:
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
        self.spent: Literal["", "dealt", "summed"] = ""
        """How something was drawn from it that it cannot remember, so that no more can be."""

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        return _thaw_table, self.rows, self.size, self.answers, self.carried, self.spent


def _thaw_table(form: Frozen, objects: Objects) -> Table:
    table = Table(form[1], form[2])
    table.answers, table.carried, table.spent = form[3:]
    objects.append(table)
    return table


class _Question(NamedTuple):
    """A total over the rows of a table."""

    rows: Rows
    """The rows, with their marks for it."""
    at: int | None
    """Its place among the marks; None if all rows have the same `mark`."""
    mark: Any = None
    if_nothing: Rows | None = None
    """The rows that are left, if a total of 0 means that no row has a mark."""


class Tables:
    """Makes the tables of one solving, and answers questions about them."""

    def __init__(self, chooser: Chooser, freezer: Freezer) -> None:
        self.chooser, self.freezer = chooser, freezer
        self.assumed = chooser.assumptions.trays
        self._ranks: dict[Frozen, int] = {}
        self._rows: dict[Hashable, Rows] = {}
        self._questions: dict[Hashable, _Question] = {}
        self._narrowed: dict[Hashable, Rows] = {}
        self._groups: dict[Hashable, tuple[list[Rows], list[int]]] = {}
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
        self.chooser.budget.charge(20 * len(merged))
        shares = self.chooser.numbers.shares(merged.values())
        # Floats that differ only by their rounding would keep a loop's states from coming round.
        texts = map(str if self.chooser.numbers.exact else "{:.14e}".format, shares)
        key = frozenset(zip(merged, texts, strict=True)), joins
        made = Rows(dict(zip(merged, shares, strict=True)), joins, len(self._rows))
        return self._rows.setdefault(key, made)

    def of_one_column(self, cells: Iterable[tuple[Cell, Weight]], size: int) -> Table:
        """A new table."""
        return Table(self.rows((Row((cell,)), weight) for cell, weight in cells), size)

    def narrowed(self, rows: Rows, columns: Sequence[int]) -> Rows:
        """The rows with only some columns."""
        key = rows, *columns
        if key not in self._narrowed:
            self._narrowed[key] = self.rows(only(rows.chances.items(), columns), rows.joins)
        return self._narrowed[key]

    @property
    def may_forget(self) -> bool:
        """Whether a total may be drawn that its tables cannot remember."""
        return not self.assumed.asked_again

    def total(
        self, columns: dict[Table, tuple[int, ...]], join: Join, values: dict[Frozen, Any]
    ) -> Any:
        """Draw the total of the `values` of the items in some columns of some tables."""
        asked = {}
        for table, places in columns.items():
            key = table.rows, places, join, tuple(values.items())
            if key not in self._questions:
                cells = ([x for at in places for x in row.cells[at]] for row in table.rows.chances)
                marks = [reduce(join, map(values.get, cell), nothing(join)) for cell in cells]
                self._questions[key] = self._question(table.rows, join, marks)
            asked[table] = self._questions[key]
        odds = {table: self._options(table, join, question) for table, question in asked.items()}
        sizes = list(map(len, odds.values()))
        if not (self.may_forget and prod(sizes) > max([_FEW_CASES, *sizes])):
            answers = [self._answer(table, asked[table], odds[table]) for table in odds]
            return reduce(join, answers, nothing(join))
        total = self.pick(reduce, partial(_together, join), odds.values())
        for table, options in odds.items():
            table.spent = "summed" if len(options) > 1 else table.spent
        return total

    def groups(self, rows: Rows, apart: Cell | None = None) -> tuple[list[Rows], list[int]]:
        """The sorts of row that answers have told apart, and which of them each row is of.

        Rows whose first cell is `apart` are a sort of their own too.
        """
        if (rows, apart) not in self._groups:
            keys = [(row.marks, row.cells[0] == apart) for row in rows.chances]
            groups: dict[Any, list[tuple[Row, Weight]]] = {}
            for key, (row, chance) in zip(keys, rows.chances.items(), strict=True):
                groups.setdefault(key, []).append((Row(row.cells), chance))
            sort_of = {key: self.rows(group) for key, group in groups.items()}
            sorts = list(dict.fromkeys(sort_of.values()))
            self._groups[rows, apart] = sorts, [sorts.index(sort_of[key]) for key in keys]
        return self._groups[rows, apart]

    def pieces(
        self, table: Table, columns: Sequence[int], apart: Cell | None = None
    ) -> list[Table]:
        """Draw how many rows there are of each sort, and give a table with no answers for each."""
        self.check(table)
        copy = Table(self.narrowed(table.rows, columns), table.size)
        copy.answers, base = table.answers, table.size + 1
        sorts, numbers = self.groups(copy.rows, apart)
        if (key := (copy.rows, base, apart)) not in self._questions:
            marks = [base**at for at in numbers]
            self._questions[key] = self._question(copy.rows, operator.add, marks)
        question = self._questions[key]
        packed = self._answer(copy, question, self._options(copy, operator.add, question))
        sizes = [packed // base**at % base for at in range(len(sorts))]
        return [Table(rows, size) for rows, size in zip(sorts, sizes, strict=True) if size]

    def pick(self, options: Callable[..., Options], *args: Any) -> Any:
        """Draw one of `options(*args)`. A line that does so for the first time is looked at."""
        try:
            return self.chooser.choose(options, *args)
        except HiddenDraw as hidden:
            hidden.from_tray = True
            raise

    def notice(self) -> None:
        """Have the line that is running looked at, as if it drew."""
        self.pick(list, [(None, self.chooser.numbers.one)])

    def check(self, table: Table) -> None:
        """Start again, unless more can be drawn from a table."""
        if table.spent == "summed":
            self.assumed.asked_again = True
            self._start_again()
        if table.spent:
            self.give_up("it is read both in its order and in another way")

    def list_instead(self, line: Place, size: float) -> NoReturn:
        """Start again, with no tray on a line for that many rolls; the second time, for any."""
        self.assumed.listed[line] = inf if line in self.assumed.listed else size
        self._start_again()

    def give_up(self, reason: str) -> NoReturn:
        """Start again without trays."""
        self.chooser.assumptions.shortcuts.bar(f"a list must be drawn, as {reason}", "trays")
        self._start_again()

    def _start_again(self) -> NoReturn:
        """Forget which lines have met trays, as they may not meet them again."""
        for failed in self.chooser.assumptions.failed.values():
            failed.drawing -= failed.trays
            failed.trays.clear()
            failed.filling.clear()
        self.assumed.makers.clear()
        raise Restart

    def _question(self, rows: Rows, join: Join, marks: list[Any]) -> _Question:
        if len(set(marks)) == 1:
            return _Question(rows, None, marks[0])
        for at, earlier in enumerate(rows.joins):
            if earlier == join and marks == [row.marks[at] for row in rows.chances]:
                return _Question(rows, at)
        pairs = list(zip(rows.chances.items(), marks, strict=True))
        marked = ((Row(row.cells, (*row.marks, mark)), chance) for (row, chance), mark in pairs)
        blank = [pair for pair, mark in pairs if not mark]
        counted = blank and type(join) is not Best and min(marks) == 0
        left = self.rows(blank, rows.joins) if counted else None
        return _Question(self.rows(marked, (*rows.joins, join)), len(rows.joins), None, left)

    def _options(self, table: Table, join: Join, question: _Question) -> Options:
        one = self.chooser.numbers.one
        if question.at is None:
            same = [question.mark] * table.size
            return [(sum(same) if join is operator.add else reduce(join, same), one)]
        if question.at < len(table.answers):
            return [(table.answers[question.at], one)]
        self.check(table)
        if question.at >= _MOST_QUESTIONS:
            self.give_up("so much of it is read")
        # A float may have lost answers that are too unlikely for it.
        return self._given(question.rows, table.size).get(table.answers, [(TAIL, one)])

    def _answer(self, table: Table, question: _Question, options: Options) -> Any:
        if len(options) == 1 and options[0][0] is not TAIL:
            return options[0][0]
        answer = self.pick(list, options)
        if question.if_nothing and not answer:
            table.rows = question.if_nothing
        else:
            table.rows, table.answers = question.rows, (*table.answers, answer)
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
            self.chooser.budget.charge(2 * len(layers[-1]) * len(steps))
            after: dict[tuple[Any, ...], Weight] = {}
            for marks, chance in steps.items():
                for totals, weight in layers[-1].items():
                    key = tuple(map(call, joins, totals, marks))
                    after[key] = after.get(key, 0) + weight * chance
            layers.append(after)
        return layers[size]


def only(rows: Iterable[tuple[Row, Weight]], columns: Sequence[int]) -> list[tuple[Row, Weight]]:
    """Rows and their weights, with only some columns."""
    return [(Row(tuple(row.cells[at] for at in columns), row.marks), p) for row, p in rows]


def _together(join: Join, first: Options, second: Options) -> Options:
    """The odds of the total of two independent totals."""
    odds: dict[Any, Weight] = {}
    for a, p in first:
        for b, q in second:
            total = TAIL if a is TAIL or b is TAIL else join(a, b)
            odds[total] = odds.get(total, 0) + p * q
    return list(odds.items())
