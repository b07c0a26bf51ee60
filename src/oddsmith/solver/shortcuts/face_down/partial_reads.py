"""Shows a lazy deck to code that reads only part of it: not its order, suits or even names."""

from collections.abc import Callable
from typing import Any

from oddsmith.solver.facts.plain_values import interchangeable, sortable
from oddsmith.solver.facts.reads import Reads, only_shape, reads_order, shows_set_size, within
from oddsmith.solver.paths.counting import places_by_value
from oddsmith.solver.paths.options import Options
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import HiddenDraw, flying
from oddsmith.solver.shortcuts.face_down.card_classes import face
from oddsmith.solver.shortcuts.face_down.decks import LazyDeck, is_deck
from oddsmith.solver.shortcuts.face_down.piles import Pile


def partial_read(
    cards: Any, reads: Reads, line: int, aspect: Callable[[Any], Any] | None = None
) -> Any:
    """Cards that code which `reads` only that much of `aspect(card)` cannot tell from `cards`.

    An `aspect` returns a tuple: empty for a card that is passed over, else with the one value.
    """
    if is_deck(cards):
        cards = cards._read_as(None if aspect else reads)
    if type(cards) is not LazyDeck:
        return cards
    known, hidden = cards._divided()
    if not hidden:
        return cards
    chooser = next(iter(hidden)).chooser
    chosen = list(known)
    # The first entry in the script saves sorting the cards into classes again on every path.
    classes = chooser.choose(_classes, chooser, known, list(hidden), reads, aspect)
    if classes is None:
        return cards
    for (pile, places), (groups, named, apart) in zip(hidden.items(), classes, strict=True):
        pile.check()
        by_shape = reads and only_shape(reads) and len(hidden) == 1 and not known and not named
        coarser = by_shape or any(len(group) > 1 for group in groups)
        if (
            not coarser
            or line in chooser.assumptions.cards.looked_at_again
            or pile.holds_only(len(places))
        ):
            chosen += pile.turn_up_together(places)
            continue
        copies = [sum(pile.copies[kind] for kind in group) for group in groups]
        taken = chooser.choose(pile.shaped_hands if by_shape else pile.hands, copies, len(places))
        pile.forgotten = line
        for group, count in zip(groups, taken, strict=True):
            kinds = [kind for kind in group if pile.copies[kind]] if apart else group[:1] * count
            chosen += [face(pile.cards[kind]) for kind in kinds[:count]]
    return chosen


def _classes(
    chooser: Chooser, known: list[Any], piles: list[Pile], reads: Reads, aspect: Any
) -> Options:
    """For each pile, its kinds of card grouped by aspect; or None if that is not safe."""
    script, chooser.script = chooser.script, None
    try:
        look = aspect or (lambda card: (card,))
        seen = [[look(face(card)) for card in pile.cards] for pile in piles]
        values = [value for looks in (*seen, map(look, known)) for part in looks for value in part]
    except (Exception, HiddenDraw):  # perhaps only for a card that is not in this hand
        flying.clear()
        return [(None, chooser.numbers.one)]
    finally:
        chooser.script = script
    if not interchangeable(values) or reads_order(reads, values):
        return [(None, chooser.numbers.one)]
    alike = sortable(values)  # else sorting them raises, or not, by which they are
    sized = shows_set_size(reads, values)
    single = all(type(pile) is Pile and max(pile.copies, default=0) <= 1 for pile in piles)
    apart = sized and single and len(set(values)) == len(values)  # unlike examples keep the size
    if alike and (apart or not sized) and (wanted := within(reads)) is not None:
        seen = [[tuple(v in wanted and (v,) for v in look) for look in looks] for looks in seen]
    classes = [(list(places_by_value(x).values()), () in x or not alike, apart) for x in seen]
    return [(classes, chooser.numbers.one)]
