"""Draws that look alike, and that cannot just be counted."""

import numpy as np


class Mace:
    sides = 4


def no_rolls_of_a_die_that_is_missing(rng):
    weapon = rng.choice([None, Mace()])
    n = 2 if weapon else 0
    try:
        return sum(rng.randint(1, weapon.sides) for _ in range(n))
    except AttributeError:
        return -1


def no_cards_from_a_deck_that_is_missing(rng):
    deck, n = None, rng.randint(0, 1)
    try:
        return len([deck.draw() for _ in range(n)])
    except AttributeError:
        return -1


def no_rolls_of_a_die_that_is_not_defined(rng):
    n = rng.randint(0, 1)
    try:
        return sum(rng.randint(1, SIDES) for _ in range(n))
    except NameError:
        return -1


def like_rolls_that_wear_out_the_die(rng):
    faces = [1, 2, 3, 4]

    def roll():
        return faces.pop(rng.randrange(len(faces)))

    return sum(roll() for _ in range(3))


def like_rolls_never_read_a_deleted_bonus(rng):
    bonus = 1
    del bonus
    try:
        return sum(bonus if rng.randint(1, 2) == 3 else 0 for _ in range(2))
    except NameError:
        return -1


def the_best_of_like_rolls(rng):
    return max([rng.randint(1, 4) for _ in range(3)])


def a_sum_of_floats_in_order(rng):
    return sum(rng.choice([0.1, 0.2, 0.3, 1e16]) for _ in range(3))


def a_sum_of_floats_and_whole_numbers(rng):
    return sum(rng.choice([0.1, 0.7, 2]) for _ in range(4))


def a_sum_of_floats_against_a_threshold(rng):
    return sum(rng.choice([0.1, 0.2, 1]) for _ in range(4)) > 1.4


def no_rolls_of_a_die_that_is_unbound(rng):
    n = rng.randint(0, 1)
    if n:
        sides = 3
    try:
        return sum(rng.randint(1, sides) for _ in range(n))
    except NameError:
        return "unbound"


def some_rolls_read_what_is_unbound(rng):
    if rng.randint(0, 1):
        bonus = 1
    try:
        return sum(bonus if rng.random() < 0.25 else 0 for _ in range(2))
    except NameError:
        return "unbound"


PAIRS = {(True, "h"), (False, "h")}


def an_intersection_takes_rolls_from_the_smaller_set(rng):
    return repr(sorted(set(rng.choices([(1, "h"), (2, "h"), (3, "h")], k=3)) & PAIRS))


def numpy_rounds_large_numbers_to_compare_them():
    rolls = np.random.choice([2**53, 2**53 + 1, 2**53 + 4], size=2)
    return int((rolls > 9007199254740992.0).sum())


ONWARD = {1: 4, 2: 5, 3: 6, 4: 1, 5: 1.0, 6: 0}


def rolls_are_mapped_again_in_a_loop(rng):
    rolls = rng.choices([1, 2, 3], k=2)
    for _ in range(2):
        rolls = [ONWARD[roll] for roll in rolls]
    return str(max(rolls))
