"""Makes a face-down deck from a list, and checks that a shared one has kept its cards."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from oddsmith.solver.facts.plain_values import interchangeable, label
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.shortcuts.face_down.card_classes import (
    CardClass,
    class_key,
    class_of,
)
from oddsmith.solver.shortcuts.face_down.decks import LazyDeck
from oddsmith.solver.shortcuts.face_down.piles import Pile
from oddsmith.solver.states.freezing import Freezer
from oddsmith.solver.states.thawing import Frozen


def shuffled(chooser: Chooser, freezer: Freezer, cards: Sequence[Any], size: int) -> LazyDeck:
    """The top `size` cards of a shuffle, all face down. Equal cards are one kind."""
    chooser.budget.charge(2 * len(cards))
    cards = [class_of(card) or card for card in cards]
    forms = [form if type(form) is not tuple else id(card) for card, form in _forms(freezer, cards)]
    kinds = dict(zip(zip(map(type, cards), forms, strict=True), cards, strict=True))
    copies = Counter(zip(map(type, cards), forms, strict=True))
    order = list(kinds)
    if interchangeable(kinds.values()):
        order.sort(key=lambda kind: label(kinds[kind]))
    elif CardClass in map(type, cards):
        order.sort(key=lambda kind: label(getattr(kinds[kind], "contents", kind[0])))
    pile = Pile(chooser, tuple(kinds[kind] for kind in order), (copies[kind] for kind in order))
    return LazyDeck(chooser, pile.places(size))


def same_cards(chooser: Chooser, freezer: Freezer, deck: Any, original: list[Any]) -> bool:
    """Whether a shared deck holds, at the end of a game, the cards that it began with."""
    cards = deck._unordered() if type(deck) is LazyDeck else deck
    if any(map(class_of, cards)):
        key = partial(class_key, chooser.assumptions)
        return Counter(map(key, cards)) == Counter(map(key, original))
    return Counter(freezer.pack(cards)) == Counter(freezer.pack(original))


def _forms(freezer: Freezer, cards: Sequence[Any]) -> Iterable[tuple[Any, Frozen]]:
    return zip(cards, freezer.items(cards, {}), strict=True)
