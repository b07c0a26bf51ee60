"""Treats cards as alike until the rules tell them apart: suits in blackjack, or all but the aces.

A turned-up card may be a `AnyCard`, which stands for any of several. What is done to it is
done to them all. While the results agree, or nothing depends on them, the game goes on. Once it
would branch on them, the cards are sorted into finer classes and the solving starts again.
"""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, partial
from math import ceil, floor, trunc
from types import FunctionType, MethodType
from typing import Any, NoReturn

from oddsmith.model.code.source import is_generated, is_users
from oddsmith.model.shared.reach import is_special_method
from oddsmith.solver.facts.classes import MAKING
from oddsmith.solver.facts.plain_values import has_operators, never_changes
from oddsmith.solver.paths.assumptions import Assumptions
from oddsmith.solver.paths.showing import Showing
from oddsmith.solver.paths.signals import Restart
from oddsmith.solver.states.freezing import Freezer, Memo, numbered
from oddsmith.solver.states.thawing import Frozen, called

_WALKING = ("__getitem__", "__len__")  # a tuple's iterator asks neither
_SIMPLE = (int, bool, float, str, bytes, type(None))
_TEXTS: dict[str, Any] = {"__str__": str, "__repr__": repr, "__format__": format}
# A stand-in has these for its own ends, and does not pass them on to a card's.
_KEPT_BACK = frozenset({"__getattr__", "__copy__", "__deepcopy__"})
# `is None` and `is True` would not ask a stand-in, and `sum` rounds only real floats its own way.
_REAL_ONLY = (type(None), bool, float)
# The first few classes follow the very test that was made; later ones, all that it looked at.
_FINE_SPLITS, _MOST_SPLITS = 3, 9


@dataclass(frozen=True, eq=False)
class CardClass:
    """A class of cards: an example of each kind in it, and what each kind is known by."""

    assumptions: Assumptions
    cards: tuple[Any, ...]
    contents: tuple[Hashable, ...]

    def split(self, values: Sequence[Any]) -> NoReturn:
        """Start again, with the cards that have different `values` in different classes."""
        assumptions, marks = self.assumptions, list(map(content, values))
        assumptions.cards.splits += 1
        if len(set(marks)) < 2 or assumptions.cards.splits > _MOST_SPLITS:
            assumptions.shortcuts.bar("the rules tell nearly all the cards apart", "card_classes")
        for card, mark in zip(self.contents, marks, strict=True):
            assumptions.cards.classes[card] = assumptions.cards.classes.get(card), mark
        assumptions.cards.last_seen = None
        raise Restart

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        return freezer.share(self)


class AnyCard:
    """One card of a class, or something worked out from it: `_o_values` has it for each kind."""

    __slots__ = ("_o_class", "_o_values")
    __array_ufunc__ = None
    _o_values: tuple[Any, ...]
    _o_class: CardClass

    def __init__(self, card_class: CardClass, values: tuple[Any, ...]) -> None:
        object.__setattr__(self, "_o_class", card_class)
        object.__setattr__(self, "_o_values", values)
        card_class.assumptions.cards.last_seen = card_class, values

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        kind: type = _certain(self, type)
        return kind

    def __getattr__(self, word: str) -> Any:
        member = _own(self, word)
        if isinstance(member, FunctionType):
            return MethodType(member, self)
        if type(member) is property and member.fget:
            return member.fget(self)
        if word.startswith("__") or hasattr(member, "func"):  # a protocol, or a cached property
            _tell_apart(self)
        if isinstance(self._o_values[0], str | tuple) and callable(
            getattr(self._o_values[0], word, 0)
        ):
            return partial(_method, self, word)
        return _mapped(self, operator.attrgetter(word))

    def __iter__(self) -> Iterator[Any]:
        kind = type(self._o_values[0])
        if kind is not tuple and any(is_users(_declared(kind, word)) for word in _WALKING):
            _tell_apart(self)
        if _own(self, "__iter__") or not isinstance(self._o_values[0], str | tuple):
            _tell_apart(self)
        return iter([_mapped(self, operator.itemgetter(at)) for at in range(_certain(self, len))])

    def __copy__(self) -> "AnyCard":
        return self if never_changes(self._o_values[0]) else _tell_apart(self)

    def __deepcopy__(self, memo: object) -> "AnyCard":
        return self.__copy__()

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        whole = self._o_values is self._o_class.cards
        parts = freezer.items([self._o_class] if whole else [self._o_class, self._o_values], memo)
        return numbered(self, (called, face if whole else AnyCard, parts, None), memo)


def face(card: Any) -> Any:
    """What the model is given for an entry of a pile."""
    return AnyCard(card, card.cards) if type(card) is CardClass else card


def class_of(card: Any) -> CardClass | None:
    """The class that a whole card stands for, if it stands for one."""
    whole = type(card) is AnyCard and card._o_values is card._o_class.cards
    return card._o_class if whole else None


def kind_of(card: Any) -> type:
    """The type of a card, or of one that a stand-in or an entry of a pile stands for."""
    if type(card) is AnyCard:
        return type(card._o_values[0])
    return type(card.cards[0] if type(card) is CardClass else card)


def content(card: Any) -> Any:
    """What tells a card from others, across attempts; None if it is not simple enough."""
    kind: Any = type(card)
    if kind in _SIMPLE:
        return kind, repr(card) if kind is float else card
    if issubclass(kind, Enum):
        return None if _has_hooks(kind) else (kind, card)
    if issubclass(kind, tuple) and not kind.__dictoffset__:
        if len(kind.__mro__) > 3 and any(map(has_operators, kind.__bases__)):
            return None  # its methods go before those of a real card of the base class
        parts = list(map(content, card))
    elif kind.__bases__ == (object,) and kind.__dictoffset__:
        if any(hasattr(getattr(kind, word, None), "__get__") for word in vars(card)):
            return None  # an attribute hides a method
        values = vars(card).values()
        parts = [
            *vars(card),
            *(content(value) if never_changes(value) else None for value in values),
        ]
    else:
        return None
    return None if None in parts or _has_hooks(kind) else (kind, *parts)


@lru_cache(maxsize=256)
def _has_hooks(kind: type) -> bool:
    """Whether the user has written a special method that a stand-in would not run."""
    passed_on = (vars(AnyCard).keys() - _KEPT_BACK) | MAKING | {"__new_member__"}
    return any(
        word not in passed_on and is_special_method(word, member)
        for base in filter(is_users, kind.__mro__)
        for word, member in vars(base).items()
        if type(member) is FunctionType and is_users(member) and not is_generated(member)
    )


def in_classes(assumptions: Assumptions, cards: Sequence[Any], *, alone: bool) -> list[Any] | None:
    """The entry of a pile for each card. `alone` says that nothing else holds the same objects."""
    contents = list(map(content, cards))
    kinds = set(map(type, cards))
    if not assumptions.shortcuts.allows("card_classes") or None in contents or len(kinds) > 2:
        return None
    if not kinds.isdisjoint(_REAL_ONLY):
        return None
    if not (alone or all(map(never_changes, cards))):
        return None
    classes: dict[Any, dict[Hashable, Any]] = {}
    for mark, card in zip(contents, cards, strict=True):
        classes.setdefault((type(card), assumptions.cards.classes.get(mark)), {}).setdefault(
            mark, card
        )
    entries: dict[Hashable, Any] = {}
    for members in classes.values():
        examples, marks = tuple(members.values()), tuple(members)
        known = len(members) == 1 and never_changes(examples[0])
        card_class = assumptions.cards.known_classes.setdefault(
            frozenset(marks), CardClass(assumptions, examples, marks)
        )
        entries |= dict.fromkeys(marks, examples[0] if known else card_class)
    return [entries[mark] for mark in contents]


def class_key(assumptions: Assumptions, card: Any) -> Hashable:
    """The class of a real card, or of one that stands for several."""
    card_class = class_of(card)
    return assumptions.cards.classes.get(card_class.contents[0] if card_class else content(card))


def is_constant_card(card: Any) -> bool:
    """Whether a card, or each that it may stand for, is as good as a copy of it."""
    card_class = card if type(card) is CardClass else class_of(card)
    return never_changes(card_class.cards if card_class else card)


def _own(card: AnyCard, word: str) -> Any:
    """The member, written in Python, that the cards' class has under that name."""
    kind = _certain(card, type)
    member = None if issubclass(kind, Enum) else getattr(kind, word, None)
    if isinstance(member, FunctionType) and issubclass(kind, tuple) and not is_users(member):
        return None  # those of a named tuple need a real one
    if isinstance(member, FunctionType) and member is not _declared(kind, word):
        _tell_apart(card)  # a static method
    return (
        member if isinstance(member, FunctionType | property) or hasattr(member, "func") else None
    )


def _declared(kind: type, word: str) -> Any:
    return next((vars(base)[word] for base in kind.__mro__ if word in vars(base)), None)


def _tell_apart(card: AnyCard, *args: object) -> NoReturn:
    card._o_class.split(card._o_values)


def _results(card: AnyCard, operation: Callable[[Any], Any]) -> tuple[tuple[Any, ...], bool]:
    """The result for each kind of card, and whether they are all the same."""
    try:
        results = tuple(map(operation, card._o_values))
    except Exception:  # perhaps for only some of them
        _tell_apart(card)
    if operation is type:
        return results, len(set(results)) == 1
    marks = set(map(content, results))
    if None in marks or not all(map(never_changes, results)):
        _tell_apart(card)
    return results, len(marks) == 1


def _mapped(card: AnyCard, operation: Callable[[Any], Any]) -> Any:
    results, agree = _results(card, operation)
    if not agree and any(type(result) in _REAL_ONLY for result in results):
        card._o_class.split(results)
    return results[0] if agree else AnyCard(card._o_class, results)


def _certain(card: AnyCard, operation: Callable[[Any], Any]) -> Any:
    results, agree = _results(card, operation)
    if not agree:
        fine = card._o_class.assumptions.cards.splits < _FINE_SPLITS and operation is not type
        card._o_class.split(results if fine else card._o_values)
    return results[0]


def _method(card: AnyCard, word: str, *args: Any) -> Any:
    if not all(map(never_changes, args)):
        _tell_apart(card)
    return _mapped(card, operator.methodcaller(word, *args))


def _goes_by_types(card: AnyCard, word: str, other: Any) -> bool:
    """Whether Python would try a subclass's method first, or skip a reflected one."""
    kind = type(card._o_values[0])
    others = set(map(type, other._o_values if type(other) is AnyCard else [other]))
    return any(
        word.startswith("__r") if each is kind else issubclass(each, kind) for each in others
    )


def _special(word: str, apply: Any, how: Callable[..., Any]) -> Callable[..., Any]:
    """A special method that applies a function to each kind of card, unless they have their own."""

    def method(card: AnyCard, *args: Any) -> Any:
        if Showing.now and word in _TEXTS:
            # The ending fails as a format or a template, so that the real text is then made.
            return max(_TEXTS[word](value, *args) for value in card._o_values) + " %?"
        if own := _own(card, word):
            if args and _goes_by_types(card, word, args[0]):
                _tell_apart(card)
            return own(card, *args)
        if word in ("__int__", "__float__") and isinstance(card._o_values[0], str | bytes):
            _tell_apart(card)  # `int` parses text, but `math.sqrt` comes here too and must not
        if word in ("__add__", "__radd__") and type(args[0]) is float:
            _tell_apart(card)  # `sum` keeps track of no rounding error once it has met a stand-in
        if word == "__ne__" and _own(card, "__eq__"):
            equal = card.__eq__(args[0])
            return equal if equal is NotImplemented else not equal
        if not (never_changes(card._o_values[0]) and all(map(never_changes, args))):
            sliced = word == "__getitem__" and type(args[0]) is slice
            if not sliced or not never_changes((args[0].start, args[0].stop, args[0].step)):
                _tell_apart(card)
        return how(card, lambda value: apply(value, *args))

    return method


def _install() -> None:
    table: dict[str, tuple[Any, Callable[..., Any]]] = {}
    for word in ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor", "rshift"):
        apply = getattr(operator, f"__{word}__")
        table[word] = apply, _mapped
        table[f"r{word}"] = partial(lambda apply, a, b: apply(b, a), apply), _mapped
    table |= {word: (getattr(operator, word), _mapped) for word in ("getitem", "neg", "abs")}
    for word in ("eq", "ne", "lt", "le", "gt", "ge", "contains", "index"):
        table[word] = getattr(operator, word), _certain
    table |= {
        kind.__name__: (kind, _certain) for kind in (bool, int, float, len, floor, ceil, trunc)
    }
    for word in ("hash", "str", "repr", "format", "round", "pow", "divmod", "reversed"):
        table[word] = None, _tell_apart
    table |= dict.fromkeys(("lshift", "matmul"), (None, _tell_apart))
    for word, (apply, how) in table.items():
        setattr(AnyCard, f"__{word}__", _special(f"__{word}__", apply, how))
    for word in ("setattr", "delattr", "reduce_ex"):
        setattr(AnyCard, f"__{word}__", _tell_apart)


_install()
