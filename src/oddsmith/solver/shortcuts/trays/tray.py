"""A list of independent draws that is counted, summed, sorted and joined without being drawn.

Whatever else is done to a `Tray` first deals it: it becomes a `LazyDeck` with the same odds.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import comb
from typing import Any

from oddsmith.solver.facts.plain_values import interchangeable
from oddsmith.solver.facts.reads import Reads, reads_order
from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.shortcuts.face_down.decks import Dealing, LazyDeck, Seal
from oddsmith.solver.shortcuts.trays.contents import FEW_KINDS, Contents, is_inert
from oddsmith.solver.shortcuts.trays.tables import Tables
from oddsmith.solver.states.freezing import Freezer, Memo, number, numbered
from oddsmith.solver.states.thawing import Frozen, Objects, thaw

FEW_PARTS = 3
_FEW_BEST = 1000


def contents_of(tables: Tables, items: Any) -> Contents | None:
    """The contents of a tray, or of a real list of items that never change."""
    if type(items) is Tray:
        return items._undrawn  # type: ignore[no-any-return]
    forms = tables.forms(items) if type(items) is list else None
    return None if forms is None else Contents.of(tables, forms)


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
        if type(at) is slice and all(end is None for end in ends):
            return self.copy()
        if not held.is_sorted() or {*map(type, ends)} - {int, type(None)}:
            self._deal()
            return self[at]
        size = len(self)
        if type(at) is not slice:
            place = list(range(size))[at]  # raises as a list does
            return held.at(range(place, place + 1))[0]
        places = range(size)[at]
        depth = min(places.stop, size - places.start) if places.step == 1 and places else 0
        if depth and comb(len(held.kinds()) + depth, depth) > _FEW_BEST:
            return Kept(self.copy(), places)
        return held.at(places)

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
        return bool(self._undrawn.has(lambda item: item == card))

    def __repr__(self) -> str:
        return repr([*self._undrawn.kinds().values()] if Showing.now else list(self))

    def count(self, value: Any, /) -> int:
        if not self._undrawn.are_inert(value):
            return super().count(value)
        return int(self._undrawn.total(operator.add, lambda item: int(item == value)))

    def append(self, value: Any, /) -> None:
        self.extend([value])

    def extend(self, values: Iterable[Any], /) -> None:
        if joined := self._together(self, values):
            self._hold(joined)
        else:
            self._deal()
            self.extend(values)

    def remove(self, value: Any, /) -> None:
        held: Contents = self._undrawn
        if held.origin or not (held.are_inert(value) and interchangeable(held.kinds().values())):
            return super().remove(value)
        forms = [form for form, x in held.kinds().items() if x == value] if value in self else []
        return self._hold(held.without(forms[0])) if forms else list[Any]().remove(value)

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        if key is None and type(reverse) is bool and self._undrawn.are_ranked():
            self._hold(self._undrawn.in_order(reverse=reverse))
        else:
            super().sort(key=key, reverse=reverse)

    def copy(self) -> "Tray":
        return Tray(self._undrawn)

    __copy__ = copy

    def _joined(self, first: Any, second: Any) -> LazyDeck:
        joined = self._together(first, second)
        return Tray(joined) if joined else super()._joined(first, second)

    def _together(self, first: Any, second: Any) -> Contents | None:
        start, end = (contents_of(self._undrawn.tables, side) for side in (first, second))
        joined = start and end and start.then(end)
        if joined and len(joined.parts) > FEW_PARTS:
            joined.tables.notice()  # so that this line has like parts merged
        return joined

    def _hold(self, contents: Contents) -> None:
        self._break_seal()
        self._undrawn = contents

    def _read_as(self, reads: Reads | None) -> Any:
        held: Contents = self._undrawn
        kinds = list(held.kinds().values())
        blind = reads is not None and interchangeable(kinds) and not reads_order(reads, kinds)
        if blind and not held.origin and (len(kinds) <= FEW_KINDS or held.order != "as drawn"):
            return held.bag()
        self._deal()
        return self

    def _deal(self) -> None:
        """Become a `LazyDeck`."""
        places = self._undrawn.dealt()
        vars(object)["__class__"].__set__(self, LazyDeck)
        self._places, self._undrawn = places, None

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        held = self._undrawn
        parts = tuple([(freezer.freeze(table, memo), at) for table, at in held.parts])
        return _thaw_tray, replace(held, parts=()), parts, freezer.freeze(self._seal, memo)


def _thaw_tray(form: Frozen, objects: Objects) -> Tray:
    _, empty, parts, seal = form
    objects.append(tray := Tray(empty))
    thawed = tuple([(thaw(table, objects), at) for table, at in parts])
    tray._undrawn = Contents(empty.tables, thawed, empty.order, empty.origin)
    tray._seal = thaw(seal, objects)
    return tray


class Kept(LazyDeck):
    """A slice of a sorted tray, which can be summed without being drawn."""

    __slots__ = ()

    def __init__(self, tray: Tray, places: range) -> None:
        self._chooser, self._seal, self._undrawn = tray._chooser, None, (tray, places)

    def __getattr__(self, word: str) -> Any:
        if word == "_places":
            tray, places = self._undrawn
            tray._undrawn.tables.notice()
            items = tray._undrawn.at(places)
            vars(object)["__class__"].__set__(self, LazyDeck)
            self._places, self._undrawn = [(None, item) for item in items], None
        return object.__getattribute__(self, word)

    def __len__(self) -> int:
        return len(self._undrawn[1])

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        tray, places = self._undrawn
        return numbered(self, (_thaw_with_tray, Kept, freezer.freeze(tray, memo), places), memo)


class Counts:
    """Stands for a `Counter` of a tray, where the code is known only to look items up in it."""

    def __init__(self, tray: Tray) -> None:
        self._tray = tray

    def __getitem__(self, item: Any) -> int:
        if not is_inert(item):
            self._tray._undrawn.tables.give_up("it is counted by a key that is not plain")
        return self._tray.count(item)

    def get(self, item: Any, default: Any = None, /) -> Any:
        """The count of an item that is there."""
        return self[item] or default

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        return _thaw_with_tray, Counts, freezer.freeze(self._tray, memo)


def _thaw_with_tray(form: Frozen, objects: Objects) -> Any:
    _, kind, tray, *more = form
    return kind(thaw(tray, objects), *more)


Tray.__name__ = Kept.__name__ = "list"  # as the messages of errors give it
