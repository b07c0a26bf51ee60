"""Sums and comparisons of plain values that do hang on their order."""

import heapq
from collections import Counter
from enum import Enum

import numpy as np


def a_float_joins_the_total_in_an_earlier_round(rng):
    total = 0
    for _ in range(2):
        hand = rng.sample([1, 2**53, -(2**53)], 3)
        for card in hand:
            total += card
        total += 0.5
    return total


class Suit(Enum):
    RED = 1
    BLACK = 2


def the_least_meets_a_tie_that_cannot_be_broken(rng):
    return min(rng.sample([(1, Suit.RED), (2, Suit.RED), (2, Suit.BLACK)], 3))[0]


def the_smallest_few_meet_a_tie_that_cannot_be_broken(rng):
    return heapq.nsmallest(1, rng.sample([(1, 0), (2, None), (2, 1)], 3))[0]


def numpy_hands_back_a_view_that_has_a_name(rng):
    counts = Counter(rng.choices("ab", k=3)).values()
    return tuple(np.sum(counts))


def a_label_is_added_with_a_constant(rng):
    seen = set()
    for _ in range(3):
        seen.update(rng.sample("abcd", 1), "d")
    return len(seen)


def floats_are_intersected_with_whole_numbers(rng):
    return str(sorted(set(rng.choices([1.0, 5.0, 6.0, 7.0], k=3)) & {1, 2}))


def a_failed_sum_names_its_first_culprit(rng):
    hand = rng.sample([1, "a", None], 3)
    try:
        return sum(hand)
    except TypeError as e:
        return str(e)


def a_failed_sort_names_its_first_culprits(rng):
    hand = rng.sample([1, "a", None], 3)
    try:
        return sorted(hand)
    except TypeError as e:
        return str(e)


def numpy_averages_large_numbers_as_floats(rng):
    return float(np.mean(rng.sample([1, 2**60, -(2**60)], 3)))


def an_update_puts_floats_among_the_counts(rng):
    counts = Counter(rng.sample("abc", 3))
    counts.update({"a": 2.0**53, "b": -(2.0**53)})
    return sum(counts.values()), max(n for _, n in counts.items())


def twin_tuples_are_rolled_and_told_apart(rng):
    rooms = [tuple(pair) for pair in [[1, 2]] * 3]
    return sum(room is rooms[0] for room in rng.choices(rooms, k=3))


def the_least_of_twin_tuples_is_the_first(rng):
    rooms = [tuple(pair) for pair in ([1, 2], [1, 2], [1, 2], [2, 2])]
    home, rooms = rooms[0], rooms * 2
    return min(rng.sample(rooms, 3)) is home


def one_threshold_of_several_is_numpys(rng):
    need = [1, np.int64(1), 1]
    best = max(roll >= need[roll] for roll in rng.choices([1, 2], k=2))
    return int(best + best)


def a_truth_of_numpys_is_added_to(rng):
    top = np.int64(2)
    return isinstance(max((1 < roll < top) + 1 for roll in rng.choices([1, 2], k=2)), int)
