"""Rules that tell cards apart in ways that a stand-in could miss."""

import copy
import dataclasses
import functools
import operator
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

import numpy as np


@dataclass(unsafe_hash=True)
class Token:
    rank: int
    owner: str = field(compare=False, default="")


def equal_cards_with_a_hidden_field(rng):
    deck = [Token(1, "a"), Token(1, "b"), Token(2, "c")]
    rng.shuffle(deck)
    return sorted(deck, key=lambda token: token.rank)[0].owner


class Suit(Enum):
    HEARTS = "h"
    SPADES = "s"


class Card(NamedTuple):
    rank: int
    suit: Suit
    bonus: int | None = None
    wild: bool = False


CARDS = [Card(1, Suit.HEARTS), Card(2, Suit.SPADES, 5), Card(3, Suit.SPADES, None, True)]


def top(rng, cards):
    deck = list(cards)
    rng.shuffle(deck)
    return deck.pop()


def a_suit_by_identity(rng):
    return top(rng, CARDS).suit is Suit.HEARTS


def an_enum_card_by_identity(rng):
    return top(rng, Suit) is Suit.HEARTS


def a_field_that_is_none(rng):
    return top(rng, CARDS).bonus is None


def a_field_that_is_true(rng):
    return top(rng, CARDS).wild is True


class Chip:
    """A chip on the table."""

    def __init__(self, value):
        self.value = value

    def value(self):
        return self.value


CHIPS = [Chip(value) for value in range(13)]


def a_field_hides_a_method(rng):
    return rng.sample(CHIPS, 2)[0].value == 1


def a_card_that_is_none(rng):
    return top(rng, [None, 1, 2]) is None


def a_card_matched_as_a_sequence(rng):
    match top(rng, [(1, "h"), (2, "s"), (3, "s")]):
        case (_, "h"):
            return "heart"
        case (rank, _):
            return rank
    return "no card"


def a_card_matched_by_class(rng):
    match top(rng, CARDS):
        case Card(bonus=None, wild=False):
            return "plain"
        case Card(int(rank), Suit.SPADES):
            return rank


def a_card_in_a_format(rng):
    try:
        return "%d of %s" % top(rng, [(1, "h"), (2, "s")])  # noqa: UP031
    except TypeError:
        return "raised"


def a_card_in_the_hands_of_c(rng):
    card = top(rng, ["a", "b", "c"])
    return card in "ab", "abc".find(card), "-".join([card]), ord(card), "b".startswith(card)


def a_card_in_an_array(rng):
    return np.array([top(rng, [1, 2, 3])]).dtype.kind


def a_card_dispatches_on_its_type(rng):
    @functools.singledispatch
    def worth(card):
        return "other"

    worth.register(int, lambda card: "number")
    card = top(rng, [1, 2, "K", "Q"])
    return worth(card), isinstance(card, str), callable(card), hasattr(card, "upper")


@dataclasses.dataclass
class Tile:
    number: int

    def turn(self):
        self.number += 1


def a_card_is_changed_after_the_deal(rng):
    deck = [Tile(1), Tile(2), Tile(2)]
    rng.shuffle(deck)
    deck[0].turn()
    spare = copy.copy(deck[1])
    spare.number = 9
    return sum(tile.number for tile in deck), dataclasses.astuple(deck[0]), vars(deck[1])["number"]


class Trump:
    """A card that takes a trick."""

    def __init__(self, rank):
        self.rank = rank

    def beats(self, other):
        return isinstance(other, type(self)) and self.rank > other.rank

    def kind(self):
        return type(self).__name__


TRUMPS = [Trump(rank) for rank in range(13)]


def a_card_names_its_class(rng):
    return rng.sample(TRUMPS, 2)[0].kind()


def a_card_has_its_own_docstring(rng):
    deck = [Chip(value) for value in range(4)]
    rng.shuffle(deck)
    return deck.pop().__doc__


def a_number_card_in_the_hands_of_c(rng):
    card = top(rng, [1, 2, 3])
    return card in range(2), Fraction(card), 2**card, 1 << card, ~card, int(np.array([card]).sum())


def a_number_card_has_no_length(rng):
    return hasattr(top(rng, [1, 2, "K", "Q"]), "__len__")


class Plain:
    def __init__(self, rank):
        self.rank = rank


def plain_cards_are_found_by_identity(rng):
    deck = [Plain(1), Plain(1), Plain(2)]
    rng.shuffle(deck)
    last = deck[-1]
    return deck.index(last), deck.count(last), len(set(deck)), last in deck[:2]


class Pip:
    """A number card."""

    def __init__(self, rank):
        self.rank = rank

    def __eq__(self, other):
        return isinstance(other, type(self)) and self.rank == other.rank


PIPS = [Pip(rank) for rank in range(13)]


def equality_asks_for_the_type_of_a_card(rng):
    hand = rng.sample(PIPS, 2)
    return hand[0] == Pip(5)


def a_method_asks_for_the_type_of_a_card(rng):
    hand = rng.sample(TRUMPS, 2)
    return hand[0].beats(Trump(5))


def identity_by_way_of_operator(rng):
    deck = [(rank, suit) for rank in range(2) for suit in (None, "h")]
    rng.shuffle(deck)
    return operator.is_(deck[0][1], None)


class Recruit:
    def __init__(self, role, level):
        self._class = role
        self._values = level, level + 10


def the_private_fields_of_a_card_are_its_own(rng):
    deck = [Recruit(role, level) for role in ("mage", "thief") for level in range(2)]
    rng.shuffle(deck)
    return deck[0]._class == "mage", len(deck[0]._values)


class Creature:
    def __init__(self, rank):
        self.rank = rank
        self.bonus = 0

    def __add__(self, bonus):
        return Creature(self.rank + bonus)

    def __iadd__(self, bonus):
        self.bonus += bonus
        return self


def a_card_is_added_to_in_place(rng):
    deck = [Creature(rank) for rank in range(4)]
    rng.shuffle(deck)
    card = deck[0]
    card += 1
    return deck[0].bonus


CREATURES = [Creature(rank) for rank in (0, 0, 1, 1)]


def a_shared_card_is_changed_after_the_shuffle(rng):
    for card in CREATURES:
        card.bonus = 0
    deck = list(CREATURES)
    rng.shuffle(deck)
    CREATURES[0].bonus = 1
    bonus = deck[0].bonus
    CREATURES[0].bonus = 0
    return bonus


def a_card_has_no_place_in_a_format(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    card = deck.pop()
    print("You drew " % card)  # noqa: F507, UP031
    return card > 2


class Numbered:
    def __init__(self, rank):
        self.rank = rank

    def __eq__(self, other):
        return self.rank == other.rank if isinstance(other, Numbered) else NotImplemented

    def __radd__(self, other):
        return 1


class MatchesAll(Numbered):
    def __eq__(self, other):
        return True


class Contrary:
    def __eq__(self, other):
        return True

    def __ne__(self, other):
        return True


class RaisedInPlace:
    def __init__(self, rank):
        self.rank = rank

    def __pow__(self, other):
        return 1

    def __ipow__(self, other):
        return 2


class PlainPip(tuple):
    __slots__ = ()

    def __lt__(self, other):
        return False


class TrumpPip(PlainPip):
    __slots__ = ()

    def __gt__(self, other):
        return True


def a_subclass_is_asked_before_a_card(rng):
    deck = [Numbered(rank) for rank in range(4)]
    rng.shuffle(deck)
    return deck[0] == MatchesAll(9)


def a_card_is_asked_before_its_base_class(rng):
    return PlainPip([9]) < rng.sample([TrumpPip([rank]) for rank in range(4)], 2)[0]


def a_card_leaves_inequality_to_the_other(rng):
    deck = [Numbered(rank) for rank in range(4)]
    rng.shuffle(deck)
    return deck[0] != Contrary()


def a_card_is_not_added_backwards_to_its_like(rng):
    deck = [Numbered(rank) for rank in range(4)]
    rng.shuffle(deck)
    return Numbered(9) + deck[0]


def a_card_is_raised_in_place(rng):
    deck = [RaisedInPlace(rank) for rank in range(4)]
    rng.shuffle(deck)
    card = deck[0]
    card **= 2
    return card


class Blanked(tuple):
    __slots__ = ()

    def __getitem__(self, at):
        return 0


def a_card_is_unpacked_without_its_own_lookup(rng):
    _, suit = rng.sample([Blanked([rank, 1]) for rank in range(4)], 2)[0]
    return suit


plays = 0


class Spell(str, Enum):  # noqa: UP042
    FIRE, ICE, WIND = "fiw"

    def cast(self):
        global plays
        plays += 1


def a_method_of_a_card_runs_once(rng):
    global plays
    plays = 0
    deck = list(Spell)
    rng.shuffle(deck)
    deck[0].cast()
    return plays


class Mover:
    def __init__(self, rank):
        self.rank = rank

    def __lshift__(self, other):
        return "left"


class Moved:
    def __rlshift__(self, other):
        return "right"


def a_card_is_shifted_by_its_own_method(rng):
    deck = [Mover(rank) for rank in range(3)]
    rng.shuffle(deck)
    return deck[0] << Moved()


class Step(int, Enum):
    FIRST, SECOND, THIRD = range(3)

    def __iadd__(self, steps):
        return Step((self + steps) % 3)


def a_member_of_an_enum_adds_in_place(rng):
    deck = list(Step)
    rng.shuffle(deck)
    card = deck[0]
    card += 1
    return card == 0


def a_card_is_lost_in_a_sum_of_floats(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    return sum([deck[0], 1e17, 1.0, -1e17])
