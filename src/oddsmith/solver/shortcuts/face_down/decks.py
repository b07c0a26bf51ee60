"""A shuffled deck whose cards are drawn only when they are looked at.

Each place in a `LazyDeck` holds a known card or a face-down one. Face-down cards belong to a
`Pile`, which knows how many copies of each card are still unseen. Slicing, moving and counting
places draws nothing, and no face-down card ever reaches the model: reading a place turns it up.
"""

import dis
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from contextlib import suppress
from itertools import chain, repeat
from typing import Any, NoReturn

from oddsmith.model.shared.reach import ATOMS, is_array
from oddsmith.solver.facts.plain_values import interchangeable, sortable
from oddsmith.solver.facts.reads import Reads
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.paths.signals import Restart
from oddsmith.solver.shortcuts.face_down.card_classes import (
    AnyCard,
    face,
    is_constant_card,
    kind_of,
)
from oddsmith.solver.shortcuts.face_down.piles import Die, Pile, Place, frozen_run, settled
from oddsmith.solver.states.freezing import Freezer, Memo, number
from oddsmith.solver.states.thawing import Frozen, Objects, thaw

_LONG, _LOOK_BACKS = 10, (1, 6)
_SCANNING = -10  # less the look-back, it stands for a line in `Pile.forgotten`
_ADDITION, _IN_PLACE = (bytes([dis.opmap["BINARY_OP"], operation]) for operation in (0, 13))
_ALONE = (int, float, bool, str, tuple, type(None))


class Seal:
    """Tells the iterators over a deck, which work on copies, that it has been changed."""

    broken = False


class _Odd(Pile):
    """Forgotten cards, not all of which were plain."""


class LazyDeck(MutableSequence[Any]):
    """A list with face-down places. It passes for a `list` wherever that can be arranged."""

    __slots__ = ("_chooser", "_places", "_seal", "_undrawn")  # the last is for a `Tray`
    _undrawn: Any

    def __init__(self, chooser: Chooser, places: list[Place]) -> None:
        self._chooser, self._places = chooser, places
        self._seal: Seal | None = None

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return list

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, at: Any) -> Any:
        self._forget_behind(at.start if type(at) is slice else at)
        if isinstance(at, slice):
            return LazyDeck(self._chooser, self._places[at])
        return _turned_up(self._places[at])

    def __setitem__(self, at: Any, value: Any) -> None:
        if not isinstance(at, slice):
            self._places[at] = None, value
        elif _is_list(value):
            self._places[at] = _places_of(value)
        else:  # a list takes the items only once it has its bounds, and has its own words for none
            try:
                items = zip(repeat(None), value)
            except TypeError:
                items = value
            self._places[at] = items
        self._break_seal()

    def __delitem__(self, at: Any) -> None:
        del self._changing()[at]

    def __iter__(self) -> Iterator[Any]:
        self._seal = self._seal or Seal()
        return Dealing(self.copy(), self._seal)

    def __contains__(self, card: object) -> bool:
        if _is_plain(card):
            with suppress(Exception):  # a search may stop before the card that fails
                return self.count(card) > 0
        return any(_same(x, card) for x in self)

    def __reversed__(self) -> Iterator[Any]:
        self._seal = self._seal or Seal()
        return Dealing(LazyDeck(self._chooser, self._places[::-1]), self._seal)

    def __add__(self, other: Any) -> Any:
        if not _is_list(other):
            return self._as_list(operator.add, other)
        return self._joined(self, other)

    def __radd__(self, other: Any) -> Any:
        # `known += deck` comes here too, and must go on to extend `known` in place.
        caller = sys._getframe(1)
        instruction = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if instruction == _IN_PLACE:
            return NotImplemented
        if not isinstance(other, list):
            return other + list(self)
        if instruction != _ADDITION or not _is_list(other):
            abandon_decks(self._chooser, "a library function, or a subclass, adds it to a list")
        return self._joined(other, self)

    def __iadd__(self, other: Any) -> Any:
        if hasattr(other, "__radd__") and not is_deck(other):
            abandon_decks(self._chooser, f"a {type(other).__name__} is added to it")
        self.extend(other)
        return self

    def __mul__(self, times: Any) -> Any:
        if type(times) is not int:
            return self._as_list(operator.mul, times)
        return LazyDeck(self._chooser, self._places * times)

    def __rmul__(self, times: Any) -> Any:
        return self * times if type(times) is int else times * list(self)

    def __imul__(self, times: Any) -> Any:
        if type(times) is not int:
            abandon_decks(self._chooser, f"it is multiplied by a {type(times).__name__}")
        self[:] = self * times
        return self

    def __eq__(self, other: Any) -> Any:
        if _is_list(other):
            if len(other) != len(self):
                return False
            return all(a is b or a == b for a, b in zip(self, other, strict=True))
        is_key = is_array(other) and other.shape == (len(self),) and other.dtype.kind == "i"
        if is_key and (matches := self._matches(other.tolist())) is not None:
            return sys.modules["numpy"].array(matches, bool)
        return self._as_list(operator.eq, other)

    def __ne__(self, other: Any) -> Any:
        if _is_list(other) or is_array(other):
            return (self == other) ^ True
        return self._as_list(operator.ne, other)

    def __lt__(self, other: Any) -> Any:
        return self._compared(operator.lt, other)

    def __le__(self, other: Any) -> Any:
        return self._compared(operator.le, other)

    def __gt__(self, other: Any) -> Any:
        return self._compared(operator.gt, other)

    def __ge__(self, other: Any) -> Any:
        return self._compared(operator.ge, other)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        # A NumPy scalar comes here for its `*` too, with which it repeats a real list.
        if ufunc.__name__ == "multiply" and not any(map(is_array, inputs)):
            abandon_decks(self._chooser, "one of NumPy's numbers is multiplied by it")
        if any(map(is_deck, (*options.values(), *options.get("out", ())))):
            abandon_decks(self._chooser, "it is an option of a NumPy function")
        real = [list(part) if is_deck(part) else part for part in inputs]
        return getattr(ufunc, method)(*real, **options)

    def __repr__(self) -> str:
        if not Showing.now:
            return repr(list(self))
        known, hidden = self._divided()
        _recall(hidden)
        return repr([*known, *(face(card) for pile in hidden for card in pile.cards)])

    def __deepcopy__(self, memo: object) -> "LazyDeck":
        piles = {pile for pile, _ in map(settled, self._places) if pile}
        _recall(piles)
        known = [card for pile, card in map(settled, self._places) if not pile]
        if not all(map(is_constant_card, chain(known, *(pile.cards for pile in piles)))):
            abandon_decks(self._chooser, "its cards are copied")
        return self.copy()

    def insert(self, index: int, value: Any, /) -> None:
        self._changing().insert(index, (None, value))

    def append(self, value: Any, /) -> None:
        self._changing().append((None, value))

    def pop(self, index: int = -1, /) -> Any:
        index = operator.index(index)
        if not -len(self) <= index < len(self):
            self._places.pop(index)  # raises as a list does
        card = _turned_up(self._places[index])
        del self[index]
        return card

    def extend(self, values: Iterable[Any], /) -> None:
        if _is_list(values) or type(values) is tuple:
            self._changing().extend(_places_of(values))
        else:
            for value in values:
                self.append(value)

    def clear(self) -> None:
        del self[:]

    def reverse(self) -> None:
        self._changing().reverse()

    def copy(self) -> "LazyDeck":
        return LazyDeck(self._chooser, self._places[:])

    def index(self, value: Any, start: int = 0, stop: int = sys.maxsize, /) -> int:
        for at in range(len(self))[operator.index(start) : operator.index(stop)]:
            if _same(_turned_up(self._places[at]), value):
                return at
        return list[Any]().index(value)

    def remove(self, value: Any, /) -> None:
        for at, place in enumerate(self._places):
            if _same(_turned_up(place), value):
                return self.__delitem__(at)
        return list[Any]().remove(value)

    def count(self, value: Any, /) -> int:
        if not _is_plain(value):
            return list(self).count(value)
        known, hidden = self._divided()
        return known.count(value) + sum(pile.count(at, value) for pile, at in hidden.items())

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        list[Any]().sort(reverse=reverse)  # a bad option fails before any card is moved
        cards = self._unordered()
        cards = cards if key is None and interchangeable(cards) and sortable(cards) else list(self)
        self.clear()  # as a list is, while it is sorted
        self._seal = seal = Seal()
        try:
            cards.sort(key=key, reverse=reverse)
        finally:
            changed, self[:] = seal.broken, cards
        if changed:
            abandon_decks(self._chooser, "it changes while it is sorted")

    __copy__ = copy

    def _divided(self) -> tuple[list[Any], dict[Pile, list[int]]]:
        """The known cards, and the face-down places of each pile."""
        known: list[Any] = []
        hidden: dict[Pile, list[int]] = {}
        for pile, card in map(settled, self._places):
            (known if pile is None else hidden.setdefault(pile, [])).append(card)
        if any(len(set(places)) < len(places) for places in hidden.values()):
            return list(self), {}  # it holds one face-down card twice
        return known, hidden

    def _unordered(self) -> list[Any]:
        """The cards, in an order that says nothing about their places."""
        cards, hidden = self._divided()
        for pile, places in hidden.items():
            cards += pile.turn_up_together(places)
        return cards

    def _as_list(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        """An operation with something that may have its own ideas about lists."""
        unread = type(other) in _ALONE and operation is not operator.mul
        return operation([] if unread else list(self), other)

    def _compared(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        if not _is_list(other):
            return self._as_list(operation, other)
        for a, b in zip(self, other, strict=False):
            if not _same(a, b):
                return operation(a, b)
        return operation(len(self), len(other))

    def _matches(self, key: list[int]) -> list[bool] | None:
        """Whether each of some rolls yet to be made equals its entry in `key`, and no more."""
        known, hidden = self._divided()
        dice = [pile for pile in hidden if type(pile) is Die]
        faces = chain(known, *(die.cards for die in dice))
        if len(dice) < len(hidden) or not all(type(face) is int for face in faces):
            return None
        pairs = zip(map(settled, self._places), key, strict=True)
        return [
            die.shows(at, face) if type(die) is Die else at == face for (die, at), face in pairs
        ]

    def _forget_behind(self, at: Any) -> None:
        """Guess that a list which is read from left to right will not be read further back."""
        failed = self._chooser.assumptions.cards.looked_at_again
        reach = next((reach for reach in _LOOK_BACKS if _SCANNING - reach not in failed), None)
        if reach is None or type(at) is not int or not reach < at < len(self) or len(self) < _LONG:
            return
        if settled(self._places[at - reach - 1])[0] is None:
            gone = (_Odd if self._are_odd(at - reach) else Pile)(self._chooser, (), ())
            gone.forgotten = _SCANNING - reach
            self._places[: at - reach] = gone.places(at - reach)

    def _are_odd(self, count: int) -> bool:
        """Whether the first cards may fail to be shown or copied where those face down do not."""
        passed = list(map(settled, self._places[:count]))
        kinds = {kind_of(card) for pile, card in passed if not pile and not _is_bare(card)}
        for pile, _ in map(settled, reversed(self._places) if kinds else ()):
            if pile:
                kinds.difference_update(map(kind_of, pile.cards))
                break
        return bool(kinds) or any(type(pile) is _Odd for pile, _ in passed)

    def _joined(self, first: Any, second: Any) -> "LazyDeck":
        return LazyDeck(self._chooser, _places_of(first) + _places_of(second))

    def _read_as(self, reads: Reads | None) -> Any:
        """A plain deck or a real list, for code that reads no more than that, if it is known."""
        return self

    def _changing(self) -> list[Place]:
        self._break_seal()
        return self._places

    def _break_seal(self) -> None:
        if self._seal:
            self._seal.broken, self._seal = True, None

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        number(self, memo)
        runs: list[list[Any]] = []
        last, stop = None, -1
        for place in self._places:
            pile, card = place
            if pile is not None and pile.fates:
                pile, card = settled(place)
            if pile is None:
                runs.append([None, card, 0])
            elif pile is last and card == stop:
                stop = runs[-1][2] = card + 1
            else:
                stop = card + 1
                runs.append([pile, card, stop])
            last = pile
        frozen = tuple([frozen_run(freezer, memo, *run) for run in runs])
        return _thaw_deck, self._chooser, frozen, freezer.freeze(self._seal, memo)


LazyDeck.__name__ = "list"  # as the messages of errors give it


class Dealing:
    """An iterator that forgets the cards it has passed, so that games which differ there merge."""

    def __init__(self, rest: LazyDeck, seal: Seal) -> None:
        self._rest, self._seal = rest, seal

    def __iter__(self) -> "Dealing":
        return self

    def __setstate__(self, position: int) -> None:
        abandon_decks(self._rest._chooser, "it is shuffled while a loop goes through it")

    def __length_hint__(self) -> int:
        return len(self._rest)

    def __next__(self) -> Any:
        if self._seal.broken:
            abandon_decks(self._rest._chooser, "it changes while a loop goes through it")
        if not self._rest:
            raise StopIteration
        return self._rest.pop(0)


def abandon_decks(chooser: Chooser, reason: str) -> NoReturn:
    """Start again with real lists, as the model does something that a `LazyDeck` cannot follow."""
    chooser.assumptions.shortcuts.bar(f"a real list is needed, as {reason}", "face_down", "trays")
    raise Restart


def is_deck(value: Any) -> bool:
    """Whether a value is a `LazyDeck`, or a `Tray` that can become one."""
    return LazyDeck in type(value).__mro__


def _recall(piles: Iterable[Pile]) -> None:
    """Start again if cards were forgotten that may fail to be shown or copied."""
    for pile in piles:
        if type(pile) is _Odd:
            pile.check()


def _is_list(value: Any) -> bool:
    return type(value) is list or is_deck(value)


def _is_bare(card: Any) -> bool:
    if type(card) is AnyCard:
        return _is_bare(card._o_values)
    return all(map(_is_bare, card)) if type(card) is tuple else type(card) in ATOMS


def _same(a: Any, b: Any) -> bool:
    return a is b or bool(a == b)


def _is_plain(value: Any) -> bool:
    """Whether `==` with this value has no effects, and holds wherever `is` does."""
    return type(value) is AnyCard or (is_constant_card(value) and value == value)


def _turned_up(place: Place) -> Any:
    pile, card = settled(place)
    return card if pile is None else pile.turn_up(card)


def _places_of(cards: Any) -> list[Place]:
    return cards._places[:] if is_deck(cards) else list(zip(repeat(None), cards))


def _thaw_deck(form: Frozen, objects: Objects) -> LazyDeck:
    deck = LazyDeck(form[1], [])
    objects.append(deck)
    for pile, start, stop in form[2]:
        if pile is None:
            deck._places.append((None, thaw(start, objects)))
        else:
            deck._places += zip(repeat(thaw(pile, objects)), range(start, stop))
    deck._seal = thaw(form[3], objects)
    return deck
