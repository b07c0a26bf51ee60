"""Sums and bests whose items cannot be taken one by one and forgotten."""

from enum import IntEnum

import numpy as np


def a_list_of_floats_is_summed_in_order(rng):
    return sum([rng.choice([0.1, 0.7, extra]) for extra in (1, 2, 1e16, 3)])


def a_sum_of_unlike_dice(rng):
    return sum([rng.randint(1, sides) for sides in (2, 3, 4)])


def one_list_is_yielded_again_and_again(rng):
    def step(pair):
        pair[0] += 1
        pair[1] = rng.randint(1, 2)
        return pair

    pair = [0, 0]
    return tuple(sorted(dict(step(pair) for _ in range(2)).items()))


def the_best_so_far_is_changed_later(rng):
    def hit(mine, yours):
        yours[0] += rng.randint(1, 3)
        return mine

    a, b = [0], [2]
    return max((hit(mine, yours) for mine, yours in [(a, b), (b, a)]), key=sum) is a


def a_generator_turns_a_stop_into_an_error(rng):
    bonuses = iter([1, 2])
    try:
        return sum(next(bonuses) + rng.randint(1, 2) for _ in range(3))
    except StopIteration:
        return -1


class Bonus(IntEnum):
    NONE = 0


def a_sum_of_floats_meets_an_enum(rng):
    terms = [0.1, 0.2, 0.3]
    terms.insert(rng.randint(0, 3), Bonus.NONE)
    return sum([rng.choice([term, 0.1]) for term in terms])


def a_key_sees_the_deck_between_the_draws(rng):
    deck = [1, 2, 3, 4]
    return max((deck.pop(rng.randrange(len(deck))) for _ in range(2)), key=lambda c: c * len(deck))


def a_first_value_is_read_before_the_draws_change_it(rng):
    base = np.zeros(2, int)

    def hit():
        base[0] += 1
        return rng.randint(1, 2)

    return tuple(sum((hit() for _ in range(2)), base).tolist())


def options_are_spread_before_the_draws_change_them(rng):
    extra = {"z": 0}

    def hit():
        extra["z"] += 1
        return rng.randint(1, 2)

    return tuple(dict(((key, hit()) for key in "ab"), **extra).items())
