"""Questions that a stand-in must answer as the real value does."""

import copy
import functools
import math
import types

import numpy as np


def _pair(rng):
    yield rng.randint(1, 2)
    yield 5


def a_generator_is_a_generator(rng):
    rolls = _pair(rng)
    return isinstance(rolls, types.GeneratorType), next(rolls)


def a_generator_has_its_type(rng):
    rolls = _pair(rng)
    return type(rolls).__name__, next(rolls)


def _through(inner):
    yield from inner


def closing_a_generator_closes_the_one_inside(rng):
    inner = _pair(rng)
    outer = _through(inner)
    first = next(outer)
    outer.close()
    return first, next(inner, None)


def a_numpy_float_times_a_hand(rng):
    hand = rng.sample(range(4), 3)
    return len(np.float64(1) * hand)


def a_numpy_whole_number_times_a_hand(rng):
    hand = rng.sample(range(4), 3)
    return len(np.int64(2) * hand)


def _gen(rng):
    yield rng.randint(0, 1)
    return 5


def a_generator_cannot_be_copied(rng):
    g = _gen(rng)
    return next(copy.copy(g))


def _selfish(box, rng):
    yield rng.randint(0, 1)
    yield next(box[0], 7)


def a_generator_advances_itself(rng):
    box = []
    box.append(_selfish(box, rng))
    return tuple(box[0])


def a_deck_grows_while_it_is_sorted(rng):
    deck = rng.sample(range(3), 3)
    deck.sort(key=lambda c: deck.append(c) or c)
    return tuple(deck)


def a_uniform_becomes_one_of_numpys(rng):
    u = np.float64(2) * rng.random()
    return isinstance(u, np.float64)


def a_uniform_takes_no_attribute(rng):
    u = rng.random()
    u.mark = 1
    return u < 0.5


def a_large_card_is_rounded_down(rng):
    hand = rng.sample([2**60 + 1, 2**60 + 2, 2**60 + 3], 2)
    return math.floor(hand[0]) % 4, math.ceil(hand[1]) % 2


def a_card_cannot_be_called(rng):
    hand = rng.sample(range(3), 2)
    unused = functools.partial(hand[0])
    return 1


class _Wrapper:
    def __init__(self, held):
        self.held = held

    def __eq__(self, other):
        return self.held.__eq__(other)

    def __lt__(self, other):
        return self.held.__lt__(other)

    def __copy__(self):
        return _Wrapper(self.held.__copy__())


class _Wild:
    def __eq__(self, other):
        return isinstance(other, _Wrapper)


def a_cards_own_method_declines_a_float(rng):
    return _Wrapper(rng.sample(range(9), 3)[0]) < 2.5


def a_decks_own_method_leaves_it_to_the_other_side(rng):
    return _Wrapper(rng.sample(range(9), 3)) == _Wild()


def a_deck_has_no_method_for_copying(rng):
    return len(copy.copy(_Wrapper(rng.sample(range(9), 3))).held)


def a_number_has_no_method_for_its_length(rng):
    hand = rng.sample(range(9), 3)
    return bool(hand[0].__len__)


def a_deck_is_made_again_in_place(rng):
    deck = rng.sample(range(9), 3)
    try:
        deck.__init__([1, 2])
    except TypeError:
        return -1
    return len(deck)
