"""What a tray holds, as columns of tables, and the questions that can be asked of it."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby
from typing import Any, Literal, TypeAlias

from oddsmith.dist.keep import keep_among
from oddsmith.solver.facts.plain_values import interchangeable
from oddsmith.solver.paths.options import Options
from oddsmith.solver.shortcuts.catalog import Place as Line
from oddsmith.solver.shortcuts.face_down.piles import Die, Pile, Place
from oddsmith.solver.shortcuts.trays.tables import Best, Join, Table, Tables
from oddsmith.solver.states.thawing import Frozen, thaw

Part: TypeAlias = tuple[Table, int]
"""The items in one column of a table, row by row."""
Order: TypeAlias = Literal["as drawn", "rising", "falling", "lost"]
FEW_KINDS = 12
_ATOMS = (int, bool, str, float, type(None))
_MOST_ITEMS = 1 << 32


@dataclass(frozen=True, slots=True)
class Contents:
    """The items of a list. Methods that say "draw" take one branch, and the tables remember it."""

    tables: Tables
    parts: tuple[Part, ...]
    order: Order = "as drawn"
    origin: tuple[Line, float] | None = None
    """For rolls that are better listed than dealt, their line and their number."""

    @staticmethod
    def of(tables: Tables, forms: Iterable[Frozen]) -> "Contents":
        """Items that are known."""
        one = tables.chooser.numbers.one
        runs = [tables.of_one_column([((x,), one)], len(list(run))) for x, run in groupby(forms)]
        return Contents(tables, tuple((table, 0) for table in runs))

    def kinds(self) -> dict[Frozen, Any]:
        """The items that it may have, by their forms."""
        return {x: thaw(x, []) for table, at in self.parts for x in table.rows.kinds[at]}

    def are_inert(self, *others: Any) -> bool:
        """Whether testing or comparing the items for equality can neither fail nor act."""
        return all(map(is_inert, (*self.kinds().values(), *others)))

    def are_ranked(self) -> bool:
        """Whether any two items can be put in order, and are the same if they tie."""
        return set(map(type, self.kinds().values())) in ({int}, {str}, set())

    def is_sorted(self) -> bool:
        return self.order in ("rising", "falling")

    def is_single(self) -> bool:
        """Whether no row gives it more than one item."""
        return all(len(row.cells[at]) < 2 for table, at in self.parts for row in table.rows.chances)

    def in_order(self, *, reverse: bool) -> "Contents":
        """The same items, sorted."""
        return replace(self, order="falling" if reverse else "rising")

    def then(self, other: "Contents") -> "Contents":
        """These items, and then those."""
        if not (self.parts and other.parts):
            return self if self.parts else other
        order: Order = "as drawn" if self.order == other.order == "as drawn" else "lost"
        return Contents(self.tables, self.parts + other.parts, order, self.origin or other.origin)

    def moved(self, table: Table, pieces: list[Table], columns: Sequence[int]) -> "Contents":
        """The same items, once the rows of a table are in `pieces`, with only those columns."""
        parts, order = list[Part](), self.order
        for each, at in self.parts:
            new = [(each, at)]
            if each is table:
                place = columns.index(at)
                new = [(piece, place) for piece in pieces if piece.rows.kinds[place]]
            order = "lost" if len(new) > 1 and order == "as drawn" else order
            parts += new
        return replace(self, parts=tuple(parts), order=order)

    def total(self, join: Join, value: Callable[[Any], Any]) -> Any:
        """Draw the total of a value of each item."""
        columns: dict[Table, tuple[int, ...]] = {}
        for table, at in self.parts:
            columns[table] = (*columns.get(table, ()), at)
        return self.tables.total(columns, join, {x: value(v) for x, v in self.kinds().items()})

    def size(self) -> int:
        """Draw the number of items."""
        return int(self.total(operator.add, lambda _: 1))

    def has(self, test: Callable[[Any], Any]) -> bool:
        """Draw whether any item passes a test."""
        return bool(self.total(operator.or_, lambda item: int(bool(test(item)))))

    def best(self, size: int, *, reverse: bool) -> list[Any]:
        """Draw the first items in sorted order."""
        if size == 1 and len(kinds := self.kinds()) <= FEW_KINDS:  # this leaves the least to keep
            ranked = sorted(kinds.values(), reverse=reverse)
            return next(([item] for item in ranked if self.has(item.__eq__)), [])
        return list(self.total(Best(size, reverse), lambda item: (item,)))

    def at(self, places: range) -> list[Any]:
        """Draw the items at some places of a sorted list."""
        size, falling = self.size(), self.order == "falling"
        front, back = max(places, default=-1) + 1, size - min(places, default=size)
        if front <= back:
            items = self.best(front, reverse=falling)
        else:
            items = [None] * (size - back) + self.best(back, reverse=not falling)[::-1]
        return [items[place] for place in places]

    def sum_at(self, places: range) -> int:
        """Draw the sum of the whole numbers at some neighbouring places of a sorted list."""
        tables, numbers = self.tables, self.tables.chooser.numbers
        rows = [row.cells[at] for table, at in self.parts for row in table.rows.chances]
        plain = len(dict(self.parts)) == len(self.parts) and set(map(len, rows)) == {1}
        if not (plain and tables.may_forget) or any(t.answers or t.spent for t, _ in self.parts):
            return sum(self.at(places))

        def sums() -> Options:
            dice = []
            for table, at in self.parts:
                chances = tables.narrowed(table.rows, [at]).chances.items()
                dice.append(({r.cells[0][0]: numbers.public(p) for r, p in chances}, table.size))
            ends = [places.start, self.size() - places.stop]
            lowest, highest = ends if self.order == "rising" else ends[::-1]
            with tables.chooser.budget.calculating():
                found = keep_among(dice, drop_lowest=lowest, drop_highest=highest)
            return [(total, numbers.of(chance)) for total, chance in found.items()]

        total: int = tables.pick(sums)
        for table, _ in self.parts:
            table.spent = "summed"
        return total

    def bag(self) -> list[Any]:
        """Draw the items, in an order that says nothing about their places."""
        kinds = self.kinds()
        values = {form: _MOST_ITEMS**at for at, form in enumerate(kinds)}
        packed = sum(self.tables.total({t: (at,)}, operator.add, values) for t, at in self.parts)
        return [x for form, x in kinds.items() for _ in range(packed // values[form] % _MOST_ITEMS)]

    def without(self, form: Frozen) -> "Contents":
        """Draw what is left when an item that is there is taken out. The old tables are spent."""
        tables, order = self.tables, self.order if self.is_sorted() else "lost"
        if not self.is_single() or len(dict(self.parts)) < len(self.parts):
            forms = list(tables.forms(self.bag()) or ())
            forms.remove(form)
            return replace(Contents.of(tables, forms), order=order)
        pieces = [x for table, at in self.parts for x in tables.pieces(table, [at], (form,))]
        for table, _ in self.parts:
            table.spent = "dealt"
        next(piece for piece in pieces if form in piece.rows.kinds[0]).size -= 1
        return Contents(tables, tuple((piece, 0) for piece in pieces if piece.size), order)

    def dealt(self) -> list[Place]:
        """Draw enough for the items to be put in their places, face down where they can be."""
        tables = self.tables
        tables.notice()  # this line may yet be taken item by item
        if self.origin:
            tables.list_instead(*self.origin)
        if self.order == "lost":
            tables.give_up("its order is read after all")
        if self.is_sorted():
            return [(None, x) for x in sorted(self.bag(), reverse=self.order == "falling")]
        return [place for part in self.parts for place in _places(tables, *part)]


def _places(tables: Tables, table: Table, at: int) -> list[Place]:
    """A column of single items, face down. Every order of the rows is as likely as another."""
    alone = Contents(tables, ((table, at),))
    size, kinds = alone.size(), alone.kinds()
    if len(kinds) <= 1:
        return [(None, item) for item in kinds.values() for _ in range(size)]
    tables.check(table)
    present = {row: chance for row, chance in table.rows.chances.items() if row.cells[at]}
    if len({row.marks for row in present}) == 1:  # no answer has told one item from another
        chances = [sum(p for row, p in present.items() if row.cells[at] == (x,)) for x in kinds]
        pile: Pile = Die(tables.chooser, tuple(kinds.values()), chances)
    else:
        drawn = tables.forms(alone.bag()) or ()
        pile = Pile(tables.chooser, tuple(kinds.values()), map(drawn.count, kinds))
    table.spent = "dealt"
    return pile.places(size)


def is_inert(item: Any) -> bool:
    """Whether testing a value, or comparing it with another such, can neither fail nor act."""
    if type(item) is tuple:
        return all(map(is_inert, item))
    if issubclass(type(item), Enum):
        return interchangeable([item])
    return type(item) in _ATOMS and item == item
