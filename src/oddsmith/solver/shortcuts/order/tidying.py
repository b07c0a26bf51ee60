"""Keeps a collection whose order is never read in one standard order."""

from collections import Counter, defaultdict
from typing import Any

from oddsmith.solver.facts.plain_values import are_alike, interchangeable, label
from oddsmith.solver.facts.reads import GROWN, MAPPED, Reads, conditions, reads_order
from oddsmith.solver.shortcuts.face_down.card_classes import class_of


def tidy(collection: Any, reads: Reads) -> None:
    """Put a collection into a standard order if `reads` cannot tell, so that states merge."""
    if type(collection) not in (list, set, dict, Counter, defaultdict):
        return
    if isinstance(collection, dict) and not all(type(n) is int for n in collection.values()):
        return
    if isinstance(collection, list) and (classes := {*filter(None, map(class_of, collection))}):
        known = [card for card in collection if not class_of(card)]
        cards = [*known, *(card for each in classes for card in each.cards)]
        compared = reads - conditions(reads) - MAPPED - GROWN  # objects may then tie
        if interchangeable(cards if compared else known) and not reads_order(reads, cards):
            collection.sort(key=_label)
        return
    if not (interchangeable(collection) and are_alike(collection)) or reads_order(
        reads, collection
    ):
        return
    try:
        ordered = sorted(collection)
    except TypeError:
        ordered = sorted(collection, key=label)
    if isinstance(collection, list):
        collection[:] = ordered
    elif isinstance(collection, set):
        collection.clear()
        collection.update(ordered)
    else:
        for key in ordered:
            collection[key] = collection.pop(key)


def _label(card: Any) -> str:
    return label(stood_for.contents[0] if (stood_for := class_of(card)) else card)
