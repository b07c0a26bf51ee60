"""Uses of a shuffled list, or a list of rolls, that only a real list allows."""

import contextlib
import copy
import heapq
import json
from dataclasses import dataclass

import numpy as np


def a_shuffle_of_equal_lists(rng):
    mine = [0]
    piles = [mine, [0], [0]]
    rng.shuffle(piles)
    piles[0].append(1)
    return len(mine)


def a_shuffled_deck_is_a_list(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    match deck:
        case [1, *rest]:
            return type(deck) is list, tuple(rest)
    return ",".join(map(str, deck)), np.array(deck).argmax()


def a_shuffled_deck_in_the_hands_of_c(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    heapq.heappush(deck, 2)
    return tuple([0] + deck)  # noqa: RUF005


def a_shuffle_while_iterating(rng):
    deck, seen = [1, 2, 3], []
    for card in deck:
        seen.append(card)
        if len(seen) == 1:
            rng.shuffle(deck)
    return tuple(seen)


def a_shuffle_of_a_deck_held_elsewhere(rng):
    table = {"deck": [1, 2, 3]}
    deck = table["deck"]
    rng.shuffle(deck)
    deck.pop()
    return tuple(table["deck"])


def a_deck_doubled_in_place(rng):
    deck = table = [1, 1, 1, 2, 2, 3]
    rng.shuffle(deck)
    deck *= 2
    return len(table), table[0]


def a_deck_among_other_lists(rng):
    deck = [1, 1, 1, 2, 2, 3]
    rng.shuffle(deck)
    return deck < [1, 2], deck[:1] > [1], len(2 * deck), deck[:2] in [[1, 1]], json.dumps(deck[:1])


def a_deck_has_the_type_of_a_list(rng):
    deck = [1, 1, 1, 2, 2, 3]
    rng.shuffle(deck)
    return type(deck) is list, type(deck).__name__, deck[0]


def a_deck_shrinks_while_read_backwards(rng):
    deck = [1, 1, 1, 2, 2, 3]
    rng.shuffle(deck)
    seen = []
    for card in reversed(deck):
        seen.append(card)
        if card == 1:
            deck.remove(card)
    return tuple(seen)


def a_deck_is_emptied_while_read_backwards(rng):
    deck = [1, 1, 1, 2, 2, 3]
    rng.shuffle(deck)
    for card in reversed(deck):  # noqa: B007
        deck.clear()
    return card


def a_deck_is_empty_while_it_is_sorted(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    deck.sort(key=lambda card: card * len(deck))
    return tuple(deck)


def a_deck_is_compared_with_an_array(rng):
    coats = list(range(5))
    rng.shuffle(coats)
    return bool(np.any(coats == np.arange(5)))


def an_iterator_made_before_the_shuffle(rng):
    deck = [1, 1, 1, 2, 2, 3]
    cards = iter(deck)
    next(cards)
    rng.shuffle(deck)
    return next(cards), len(list(cards))


def a_method_taken_before_the_shuffle(rng):
    deck = [1, 1, 1, 2, 2, 3]
    take = deck.pop
    rng.shuffle(deck)
    return take(), len(deck)


def rolls_are_made_before_the_weights_change(rng):
    weights = [1, 1]
    rolls = rng.choices([0, 1], weights, k=3)
    weights[0] = 0
    copied = rolls[:]
    return rolls[0], copied[0], (rolls * 2)[3], rolls == copied


def rolls_are_compared_with_an_array(rng):
    code = np.array([2, 0, 1, 0])
    guess = rng.choices(range(3), k=4)
    return int(np.sum(guess == code))


def pop_takes_no_keyword(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    return deck.pop(index=0)


def insert_takes_no_keyword(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    deck.insert(index=0, value=9)
    return deck[1]


def index_takes_no_none(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    return deck.index(1, None)


def hands_are_compared_under_a_handler(rng):
    deck = list(range(5))
    rng.shuffle(deck)
    try:
        return "north" if deck[:2] < deck[2:4] else "south"
    except Exception:
        return "misdeal"


def hands_are_compared_with_errors_suppressed(rng):
    deck = list(range(5))
    rng.shuffle(deck)
    with contextlib.suppress(TypeError):
        return deck[:2] < deck[2:4]
    return "misdeal"


def a_hand_is_multiplied_by_an_array(rng):
    deck = list(range(5))
    rng.shuffle(deck)
    return int(sum(deck[:2] * np.array([10, 1])))


def a_hand_is_written_as_json_with_a_fallback(rng):
    deck = list(range(5))
    rng.shuffle(deck)
    return json.dumps(deck[:2], default=str)


@dataclass(frozen=True)
class Secret:
    rank: int

    def __deepcopy__(self, memo):
        return Secret(0)


def a_deck_is_copied_as_its_cards_say(rng):
    deck = [Secret(rank) for rank in range(5)]
    rng.shuffle(deck)
    return copy.deepcopy(deck)[0].rank


def a_deck_has_only_the_methods_of_a_list(rng):
    deck = list(range(5))
    rng.shuffle(deck)
    return deck.unordered()


class _Wild:
    __hash__ = None

    def __eq__(self, other):
        return other.wild


def a_search_stops_before_a_card_that_fails(rng):
    deck = [1, 1, 1, 2, _Wild()]
    rng.shuffle(deck)
    try:
        return 1 in deck
    except AttributeError:
        return "void"


def a_sort_fails_before_it_moves_a_card(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    try:
        deck.sort(reverse="yes")
    except TypeError:
        return deck[0]
    return -deck[0]


def a_slice_has_its_bounds_before_its_items(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    deck[-2:] = (deck.pop(0) for _ in range(2))
    return len(deck)


def a_slice_is_given_no_items(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    try:
        deck[:1] = 5
    except TypeError as error:
        return str(error)


def a_method_is_taken_from_the_class_of_a_deck(rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    try:
        return deck.__class__.pop(deck)
    except TypeError:
        return "void"


class Replacing(list):
    def __radd__(self, cards):
        return [9]


def a_subclass_of_list_takes_over_an_addition_in_place(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    deck += Replacing([7])
    return len(deck)


def a_card_that_was_passed_cannot_be_copied(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    deck = [(letter for letter in "a")] + [0] * 9 + deck
    card = deck[5]
    copy.deepcopy(deck)
    return card
