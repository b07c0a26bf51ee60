"""A list of independent draws that is counted, summed and joined without being drawn.

Whatever else is done to a `Tray` first deals it: it becomes a `LazyDeck` with the same odds.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import reduce
from itertools import groupby
from typing import Any, Literal, TypeAlias

from oddsmith.solver.facts.plain_values import interchangeable
from oddsmith.solver.facts.reads import Reads, reads_order
from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.shortcuts.catalog import Place as Line
from oddsmith.solver.shortcuts.face_down.decks import Dealing, LazyDeck, Seal
from oddsmith.solver.shortcuts.face_down.piles import Die, Pile, Place
from oddsmith.solver.shortcuts.trays.tables import Best, Join, Table, Tables, nothing
from oddsmith.solver.states.freezing import Freezer, Memo, number
from oddsmith.solver.states.thawing import Frozen, Objects, thaw

Part: TypeAlias = tuple[Table, int]
"""The items in one column of a table, row by row."""
Order: TypeAlias = Literal["as drawn", "rising", "falling", "lost"]
_ATOMS = (int, bool, str, float, type(None))
_MOST_ITEMS = 1 << 32
_FEW_KINDS = 12


@dataclass(frozen=True, slots=True)
class Contents:
    """What a tray holds."""

    tables: Tables
    parts: tuple[Part, ...]
    order: Order = "as drawn"
    origin: Line | None = None
    """For rolls that are better listed than dealt, their line."""

    def kinds(self) -> dict[Frozen, Any]:
        """The items that it may have, by their forms."""
        return {x: thaw(x, []) for table, at in self.parts for x in table.rows.kinds[at]}

    def total(self, join: Join, value: Callable[[Any], Any]) -> Any:
        """Draw the total of a value of each item."""
        columns: dict[Table, tuple[int, ...]] = {}
        for table, at in self.parts:
            columns[table] = (*columns.get(table, ()), at)
        values = {form: value(item) for form, item in self.kinds().items()}
        totals = [self.tables.total(table, at, join, values) for table, at in columns.items()]
        return reduce(join, totals, nothing(join))

    def size(self) -> int:
        """Draw the number of items."""
        return int(self.total(operator.add, lambda _: 1))

    def best(self, size: int, *, reverse: bool) -> list[Any]:
        """Draw the first items in sorted order."""
        return list(self.total(Best(size, reverse), lambda item: (item,)))

    def bag(self) -> list[Any]:
        """Draw the items, in an order that says nothing about their places."""
        kinds = self.kinds()
        values = {form: _MOST_ITEMS**at for at, form in enumerate(kinds)}
        packed = sum(self.tables.total(t, (at,), operator.add, values) for t, at in self.parts)
        return [x for form, x in kinds.items() for _ in range(packed // values[form] % _MOST_ITEMS)]

    def are_inert(self, *others: Any) -> bool:
        """Whether testing or comparing the items for equality can neither fail nor act."""
        return all(map(_is_inert, (*self.kinds().values(), *others)))

    def are_ranked(self) -> bool:
        """Whether any two items can be put in order, and are the same if they tie."""
        return set(map(type, self.kinds().values())) in ({int}, {str}, set())

    def in_order(self, *, reverse: bool) -> "Contents":
        """The same items, sorted."""
        return replace(self, order="falling" if reverse else "rising")

    def then(self, other: "Contents") -> "Contents":
        """These items, and then those."""
        if not (self.parts and other.parts):
            return self if self.parts else other
        order: Order = "as drawn" if self.order == other.order == "as drawn" else "lost"
        return Contents(self.tables, self.parts + other.parts, order, self.origin or other.origin)


def contents_of(tables: Tables, items: Any) -> Contents | None:
    """The contents of a tray, or of a real list of items that never change."""
    if type(items) is Tray:
        return items._undrawn  # type: ignore[no-any-return]
    forms = tables.forms(items) if type(items) is list else None
    if forms is None:
        return None
    one = tables.chooser.numbers.one
    runs = [tables.of_one_column([((x,), one)], len(list(run))) for x, run in groupby(forms)]
    return Contents(tables, tuple((table, 0) for table in runs))


class Tray(LazyDeck):
    """It has no places until a method of `LazyDeck` asks for them."""

    __slots__ = ()

    def __init__(self, contents: Contents) -> None:
        self._chooser, self._seal, self._undrawn = contents.tables.chooser, None, contents

    def __getattr__(self, word: str) -> Any:
        if word == "_places":
            self._deal()
        return object.__getattribute__(self, word)

    def __len__(self) -> int:
        return int(self._undrawn.size())

    def __getitem__(self, at: Any) -> Any:
        held: Contents = self._undrawn
        ends = (at.start, at.stop, at.step) if type(at) is slice else (at,)
        if all(end is None for end in ends) and at is not None:
            return self.copy()
        if held.order not in ("rising", "falling") or {*map(type, ends)} - {int, type(None)}:
            self._deal()
            return self[at]
        size, falling = len(self), held.order == "falling"
        found = [*range(size)][at]  # raises as a list does
        places = found if type(at) is slice else [found]
        front, back = max(places, default=-1) + 1, size - min(places, default=size)
        if front <= back:
            return (held.best(front, reverse=falling) + [None] * (size - front))[at]
        return ([None] * (size - back) + held.best(back, reverse=not falling)[::-1])[at]

    def __setitem__(self, at: Any, value: Any) -> None:
        whole = type(at) is slice and at.start is at.stop is at.step is None
        if whole and (contents := contents_of(self._undrawn.tables, value)):
            self._hold(contents)
        else:
            super().__setitem__(at, value)

    def __iter__(self) -> Iterator[Any]:
        # A copy is dealt, so that games do not differ by the items that a loop has passed.
        self._seal = self._seal or Seal()
        (copy := self.copy())._deal()
        return Dealing(copy, self._seal)

    def __contains__(self, card: object) -> bool:
        if not self._undrawn.are_inert(card):
            return super().__contains__(card)
        return bool(self._undrawn.total(operator.or_, lambda item: int(item == card)))

    def __repr__(self) -> str:
        return repr([*self._undrawn.kinds().values()] if Showing.now else list(self))

    def count(self, value: Any, /) -> int:
        if not self._undrawn.are_inert(value):
            return super().count(value)
        return int(self._undrawn.total(operator.add, lambda item: int(item == value)))

    def append(self, value: Any, /) -> None:
        self.extend([value])

    def extend(self, values: Iterable[Any], /) -> None:
        if more := contents_of(self._undrawn.tables, values):
            self._hold(self._undrawn.then(more))
        else:
            self._deal()
            self.extend(values)

    def remove(self, value: Any, /) -> None:
        held: Contents = self._undrawn
        if held.origin or not (held.are_inert(value) and interchangeable(held.kinds().values())):
            return super().remove(value)
        (items := held.bag()).remove(value)
        return self._hold(replace(contents_of(held.tables, items) or held, order="lost"))

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        if key is None and type(reverse) is bool and self._undrawn.are_ranked():
            self._hold(self._undrawn.in_order(reverse=reverse))
        else:
            super().sort(key=key, reverse=reverse)

    def copy(self) -> "Tray":
        return Tray(self._undrawn)

    __copy__ = copy

    def _joined(self, first: Any, second: Any) -> LazyDeck:
        start, end = (contents_of(self._undrawn.tables, side) for side in (first, second))
        return Tray(start.then(end)) if start and end else super()._joined(first, second)

    def _hold(self, contents: Contents) -> None:
        self._break_seal()
        self._undrawn = contents

    def _read_as(self, reads: Reads | None) -> Any:
        held: Contents = self._undrawn
        kinds = list(held.kinds().values())
        blind = reads is not None and interchangeable(kinds) and not reads_order(reads, kinds)
        if blind and not held.origin and len(kinds) <= _FEW_KINDS:
            return held.bag()
        self._deal()
        return self

    def _deal(self) -> None:
        """Become a `LazyDeck`."""
        held: Contents = self._undrawn
        tables, chooser = held.tables, self._chooser
        tables.pick([(None, chooser.numbers.one)])  # this line may yet be taken item by item
        if held.origin:
            chooser.assumptions.cards.better_listed.add(held.origin)
            tables.start_again()
        if held.order == "lost":
            tables.give_up("it is read in its order too")
        if held.order == "as drawn":
            places = [place for part in held.parts for place in _places(tables, *part)]
        else:
            places = [(None, x) for x in sorted(held.bag(), reverse=held.order == "falling")]
        vars(object)["__class__"].__set__(self, LazyDeck)
        self._places, self._undrawn = places, None

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        held = self._undrawn
        parts = tuple([(freezer.freeze(table, memo), at) for table, at in held.parts])
        seal = freezer.freeze(self._seal, memo)
        return _thaw_tray, held.tables, parts, held.order, held.origin, seal


Tray.__name__ = "list"  # as the messages of errors give it


def _thaw_tray(form: Frozen, objects: Objects) -> Tray:
    _, tables, parts, order, origin, seal = form
    tray = Tray(Contents(tables, ()))
    objects.append(tray)
    thawed = tuple([(thaw(table, objects), at) for table, at in parts])
    tray._undrawn, tray._seal = Contents(tables, thawed, order, origin), thaw(seal, objects)
    return tray


def _places(tables: Tables, table: Table, at: int) -> list[Place]:
    """A column of single items, face down. Every order of the rows is as likely as another."""
    alone = Contents(tables, ((table, at),))
    size, kinds = alone.size(), alone.kinds()
    if len(kinds) <= 1:
        return [(None, item) for item in kinds.values()] * size  # type: ignore[no-any-return]
    if table.spent:
        tables.give_up("two lists that are made from it are read in their order")
    present = {row: chance for row, chance in table.rows.chances.items() if row.cells[at]}
    if len({row.marks for row in present}) == 1:  # no answer has told one item from another
        chances = [sum(p for row, p in present.items() if row.cells[at] == (x,)) for x in kinds]
        pile: Pile = Die(tables.chooser, tuple(kinds.values()), chances)
    else:
        drawn = tables.forms(alone.bag()) or ()
        pile = Pile(tables.chooser, tuple(kinds.values()), map(drawn.count, kinds))
    table.spent = True
    return pile.places(size)


def _is_inert(item: Any) -> bool:
    if type(item) is tuple:
        return all(map(_is_inert, item))
    if issubclass(type(item), Enum):
        return interchangeable([item])
    return type(item) in _ATOMS and item == item


class Counts:
    """Stands for a `Counter` of a tray, where the code is known only to look items up in it."""

    def __init__(self, tray: Tray) -> None:
        self._tray = tray

    def __getitem__(self, item: Any) -> int:
        if not _is_inert(item):
            self._tray._undrawn.tables.give_up("it is counted by a key that is not plain")
        return self._tray.count(item)

    def get(self, item: Any, default: Any = None, /) -> Any:
        """The count of an item that is there."""
        return self[item] or default

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        return _thaw_counts, freezer.freeze(self._tray, memo)


def _thaw_counts(form: Frozen, objects: Objects) -> Counts:
    return Counts(thaw(form[1], objects))
