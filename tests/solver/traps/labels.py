"""Collections whose labels seem to be alike, and are not."""

from collections import Counter, defaultdict
from enum import Enum

import numpy as np


def labels_from_a_list_that_shrinks(rng):
    faces = [0, 1, 2]
    seen = set()
    for _ in range(3):
        seen.add(rng.choice(faces))
        del faces[0]
    return len(seen)


def drop_first(faces):
    faces.pop(0)


def labels_from_a_list_that_a_helper_shrinks(rng):
    faces = [0, 1, 2]
    seen = set()
    for _ in range(3):
        seen.add(rng.choice(faces))
        drop_first(faces)
    return len(seen)


def labels_from_a_range_that_grows(rng):
    seen = set()
    for n in range(2, 5):
        seen.add(rng.randrange(n - 2, n))
    return len(seen)


def labels_from_a_range_that_a_loop_sets(rng):
    seen = set()
    for low in range(3):
        high = low + 1
        seen.add(rng.randint(low, high))
    return len(seen)


def kinds_caught(rng, river, sea):
    caught = set()
    for _ in range(3):
        caught.add(rng.choice(river + sea))
        river.pop(0)
    return len(caught)


def labels_from_two_lists_of_which_one_shrinks(rng):
    return kinds_caught(rng, [1, 2, 3], [4])


def labels_from_a_numpy_choice():
    rng = np.random.default_rng()
    seen = set()
    for _ in range(3):
        pocket = rng.choice(4)
        if pocket in seen:
            return True
        seen.add(pocket)
    return False


def labels_from_a_numpy_randint():
    rng = np.random.RandomState()
    counts = [0] * 4
    for _ in range(4):
        counts[rng.randint(0, 3)] += 1
    return max(counts)


def labels_kept_in_two_collections(rng):
    mine, yours = set(), set()
    for _ in range(2):
        mine.add(rng.randrange(3))
        yours.add(rng.randrange(3))
    return len(mine), len(mine & yours)


def collected(rng, faces=3):
    seen = set()
    for _ in range(2):
        seen.add(rng.randrange(faces))
    return seen


def labels_return_to_a_caller_that_reads_them(rng):
    first = collected(rng)
    return len(collected(rng)), 2 in first


def labels_counted_through_an_alias(rng):
    rolls = []
    same = rolls
    for _ in range(4):
        rolls.append(rng.randrange(3))
    return max(Counter(same).values())


def labels_only_counted(rng):
    seen = set()
    for _ in range(3):
        seen.add(rng.randrange(4))
    return len(seen)


def bins_read_while_they_fill(rng):
    bins = [0] * 3
    total = 0
    for load in bins:
        bins[rng.randrange(3)] += 1
        total += load
    return total


def counts_are_divided_as_they_grow(rng):
    counts = defaultdict(int)
    for _ in range(4):
        face = rng.randint(1, 3)
        counts[face] += 1
        counts[face] /= 3
    return sum(counts.values())


LOOT = [("sword", 1), ("shield", 2), ("potion", 3)]


def a_dict_is_updated_with_drawn_pairs(rng):
    bag = {}
    for _ in range(2):
        bag.update(rng.choices(LOOT, k=1))
    return len(bag)


showing = 0


def points_showing(stake):
    return stake * showing


def a_helper_reads_the_label_from_a_global(rng):
    global showing
    seen, total = set(), 0
    for _ in range(3):
        showing = rng.randint(1, 3)
        if showing not in seen:
            total += points_showing(2)
        seen.add(showing)
    return total


def the_last_label_is_left_in_a_nonlocal(rng):
    face = 0

    def roll_until_a_repeat():
        nonlocal face
        seen = set()
        for _ in range(3):
            face = rng.randint(1, 3)
            if face in seen:
                break
            seen.add(face)

    roll_until_a_repeat()
    return face


def ranked(bins):
    bins.sort()
    return bins


def bins_are_read_through_an_alias_sorted_earlier(rng):
    bins = [0] * 3
    board = ranked(bins)
    for _ in range(2):
        bins[rng.randrange(3)] += 1
    return board[0]


def a_label_is_drawn_before_the_test_of_its_loop(rng):
    seen = []
    day = rng.randint(1, 4)
    while day not in seen:
        seen.append(day)
        day = rng.randint(1, 4)
    seen.append(day)
    return len(seen), seen.count(day)


def the_first_label_is_from_fewer(rng):
    seen = set()
    day = rng.randint(3, 4)
    while day not in seen:
        seen.add(day)
        day = rng.randint(1, 3)
    return len(seen)


def a_label_is_drawn_in_the_test_of_its_loop(rng):
    seen, fresh = set(), 0
    while (day := rng.randrange(4)) not in seen:
        seen |= {day}
        if len(seen) == 2:
            continue
        fresh += 1
    return fresh


def labels_are_scanned_and_then_read_again(rng):
    days = [rng.randint(1, 3) for _ in range(3)]
    seen = set()
    for day in days:
        if day in seen:
            return days[0]
        seen.add(day)
    return 0


def a_bin_has_no_label(rng):
    bins = [0] * 4
    for _ in range(3):
        face = rng.randint(1, 3)
        bins[face] += 1
    return min(bins), bins.count(0)


def a_key_error_names_its_label(rng):
    stock = {}
    try:
        for turn in range(3):
            item = rng.randint(1, 3)
            if turn:
                stock[item] += 1
            else:
                stock[item] = 1
    except KeyError as error:
        return error.args[0]
    return 0


def rank(bins):
    bins.sort(reverse=True)


def a_helper_sorts_the_bins(rng):
    bins = [0] * 3
    for _ in range(3):
        place = rng.randrange(3)
        rank(bins)
        bins[place] += 1
    return max(bins)


def the_bins_move_up_under_another_name(rng):
    bins = [0] * 5
    row = bins
    for _ in range(3):
        bins[rng.randint(1, 3)] += 1
        row.remove(0)
        row.append(0)
    return max(bins)


class Suit(Enum):
    RED = 1
    BLACK = 2


PARTLY_ORDERED = ((1, Suit.RED), (2, Suit.RED), (2, Suit.BLACK))


def only_some_labels_can_be_sorted(rng):
    seen = set()
    for _ in range(2):
        seen.add(rng.choice(PARTLY_ORDERED))
    return len(sorted(seen))


def a_draw_that_is_skipped_has_bad_bounds(rng):
    seen = set()
    k = rng.randint(0, 1)
    try:
        for _ in range(2):
            _ = k and seen.add(rng.randint(1, 3 // k))
    except ZeroDivisionError:
        return -1
    return len(seen)


def a_collection_is_made_in_only_some_games(rng):
    collects = rng.randint(0, 1)
    if collects:
        seen = set()
    try:
        for _ in range(2):
            day = rng.randint(1, 3)
            if collects:
                seen.add(day)
    except NameError:
        return -1
    return len(seen) if collects else 0


def _roll_for(rng, player):
    return rng.randint(1, 3)


def a_helper_ignores_an_argument_with_no_value(rng):
    if rng.randint(1, 2) == 1:
        player = "first"
    seen = set()
    for _ in range(3):
        seen.add(_roll_for(rng, player))
    return len(seen)


def a_label_outlives_its_bins(rng):
    for size in (3, 2):
        bins = [0] * size
        if size == 2:
            bins[day] += 1  # noqa: F821
        day = rng.randrange(3)  # noqa: F841
    return max(bins)


def a_whole_sample_is_joined_as_one_item(rng):
    hands = []
    for _ in range(2):
        hands += [rng.sample(range(3), 2)]
    return len(hands)


def a_kept_generator_reads_a_label_after_its_block(rng):
    bins = [0] * 3
    if rng.randint(1, 2) == 1:
        day = rng.randrange(3)
        bins[day] += 1
        counts = (bins[day] for _ in range(1))
    else:
        return -1
    return next(counts)
