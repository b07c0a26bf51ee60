"""Lists whose order is unknown or unread. They are kept sorted, so that explored games merge."""

from typing import Any

from oddsmith.compiler.library.intrinsics import (
    Span,
    are_plain,
    at,
    is_uniform,
    next_below,
    refuse,
    throw,
)


def stack(deck: Any) -> None:
    """Stands for a shuffle, if the deck is then read only by `take`."""
    if not are_plain(deck):
        refuse("a deck of objects, floats or unlike cards is not explored in compiled code", "")
    deck.sort()


def take(deck: Any) -> Any:
    """Remove any one card. Equal cards are one branch, since the draw is only compared."""
    last = len(deck) - 1
    if last < 0:
        throw(IndexError)
    point = next_below(last + 1)
    for i in Span(0, last):
        if at(deck, i) != at(deck, i + 1) and point <= i:
            return deck.pop(i)
    return deck.pop()


def tidy(items: Any) -> None:
    """Sort a list of whole numbers, and leave any other."""
    if is_uniform(items) and type(at(items, 0)) is int:
        items.sort()
