"""Collections whose order is read where that is easy to overlook."""

import functools
import io
import operator
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

import numpy as np


def a_sum_of_lists_in_order(rng):
    return tuple(sum(rng.sample([[1], [2], [3]], 2), []))  # noqa: RUF017


def the_largest_of_unordered_sets(rng):
    return max(rng.sample([frozenset("a"), frozenset("b"), frozenset("ab")], 2))


def sorting_unordered_sets(rng):
    return tuple(sorted(rng.choices([frozenset("a"), frozenset("b")], k=2)))


def a_builtin_is_shadowed(rng):
    def sorted(cards):
        return cards[:1]

    return tuple(sorted(rng.sample([1, 2, 3], 2)))


WEIGHT = {1: 0.1, 2: 0.2, 3: 0.3}


def floats_looked_up_are_summed_in_order(rng):
    hand = rng.sample([1, 2, 3], 3)
    return sum(WEIGHT[card] for card in hand) > 0.6


def floats_looked_up_are_added_in_a_loop(rng):
    hand = [rng.randint(1, 3) for _ in range(3)]
    total = 0
    for card in hand:
        total += WEIGHT[card]
    return total > 0.6


@dataclass(order=True, frozen=True)
class Runner:
    speed: int
    name: str = field(compare=False)


RUNNERS = [Runner(1, "a"), Runner(1, "b"), Runner(0, "c")]


def ties_go_to_the_first_drawn(rng):
    heat = rng.sample(range(3), 2)
    return max(RUNNERS[i] for i in heat).name


def ties_in_a_list_that_is_built_up(rng):
    heat = []
    for _ in range(2):
        heat.append(rng.randrange(3))
    return max(RUNNERS[i] for i in heat).name


def ties_among_the_values_of_a_dict(rng):
    lanes = {}
    for _ in range(2):
        i = rng.randrange(3)
        lanes[i] = RUNNERS[i]
    return max(lanes.values()).name


class Ranked(Enum):
    def __lt__(self, other):
        return self.value[0] < other.value[0]


class Honour(Ranked):
    KING = 10, "K"
    QUEEN = 10, "Q"


def ties_by_an_inherited_comparison(rng):
    return min(rng.choices(list(Honour), k=2)).name


class Card(NamedTuple):
    rank: int
    suit: str

    def __gt__(self, other):
        return self.rank > other.rank


def ties_by_greater_than_alone(rng):
    return max(rng.sample([Card(1, "x"), Card(1, "y")], 2)).suit


def a_sort_keeps_ties_in_order(rng):
    heat = [rng.randrange(3) for _ in range(2)]
    return sorted([RUNNERS[i] for i in heat])[-1].name


PRIZES = {1: "cup", 2: "hat"}


def any_stops_before_an_error(rng):
    hand = rng.sample([1, 3], 2)
    try:
        return any(PRIZES[card] for card in hand)
    except KeyError:
        return "raised"


COURT = {"J": 10, "Q": 10}


def any_meets_a_missing_key(rng):
    hand = rng.sample(["J", "Q", "joker"], 2)
    return any(COURT[card] == 10 for card in hand)


def any_meets_a_joker(rng):
    hand = rng.sample([5, 6, None], 2)
    return any(card > 3 for card in hand)


def all_meets_a_zero_divisor(rng):
    hand = rng.sample([1, 2, 3], 2)
    return all(6 // (3 - card) > 10 for card in hand)


def a_lookup_numbers_what_it_sees(rng):
    order = defaultdict(lambda: len(order))
    hand = rng.sample([1, 2], 2)
    return sum(card * order[card] for card in hand)


def a_lookup_fills_a_defaultdict_in_order(rng):
    seen = defaultdict(int)
    hand = rng.sample([1, 2], 2)
    return sum(seen[card] for card in hand), next(iter(seen))


def a_closure_made_earlier_reads_the_order(rng):
    def top():
        return hand[0]

    hand = rng.sample([1, 2, 3], 2)
    first = top()
    hand.sort()
    return first


def a_lambda_made_earlier_reads_the_order(rng):
    top = lambda: dice[0]  # noqa: E731
    dice = [rng.randint(1, 3) for _ in range(2)]
    first = top()
    dice = []
    return first


def printing_into_a_buffer(rng):
    out = io.StringIO()
    hand = rng.sample([1, 2], 2)
    print(hand, file=out)
    return out.getvalue()


def rows_of_an_array_keep_their_order(rng):
    hand = rng.sample([(2, 1), (4, 3)], 2)
    return int(np.sort(hand)[0][0])


def rows_sorted_in_place_keep_their_order(rng):
    rows = np.array(rng.choices([(2, 1), (4, 3)], k=2))
    rows.sort()
    return int(rows[0][0])


def without_the_first(function):
    @functools.wraps(function)
    def wrapper(cards):
        return function(cards[1:])

    return wrapper


@without_the_first
def scored(cards):
    return sum(cards)


def a_wrapped_helper_reads_the_order(rng):
    return scored(rng.sample([1, 2, 3], 2))


def a_partial_named_like_a_draw(rng):
    choice = functools.partial(min, key=bool)
    return choice(rng.sample([1, 2], 2))


def a_total_is_cut_short_by_an_error(rng):
    hand = rng.sample([1, 2, "A"], 2)
    total = 0
    try:
        for card in hand:
            total += card
    except TypeError:
        total += 11
    return total


def a_float_is_put_before_whole_numbers(rng):
    rolls = [rng.choice([-1, 1]) for _ in range(2)]
    return sum([0.1] + rolls)  # noqa: RUF005


def the_values_of_a_dict_are_divided(rng):
    scores = {}
    for turn in range(3):
        scores[rng.randint(1, 3)] = turn + 1
    scores[1] = 1
    scores[2] = 2
    scores[3] = 7
    scores[1] /= 10
    scores[2] /= 10
    scores[3] /= 10
    return sum(scores.values())


def true_ties_with_one_in_a_dict(rng):
    marks = {}
    for _ in range(3):
        marks[rng.randint(1, 3)] = 1
    marks[rng.choice([1, 2])] = True
    return repr(max(marks.values()))


def true_ties_with_one_after_a_call(rng):
    hand = rng.choices([1, 2], k=2)
    return repr(max(min(card, card > 0) for card in hand))


MARKS = {1: (True,), 2: (1,), 3: (0,)}


def true_ties_with_one_in_a_table(rng):
    hand = rng.choices([1, 2, 3], k=2)
    return repr(max(MARKS[card][0] for card in hand))


def an_intersection_takes_from_the_smaller_set(rng):
    rolls = [rng.randint(1, 3) for _ in range(3)]
    return str(sorted(set(rolls) & {1.0, 2.0}))


def a_list_is_added_to_an_array(rng):
    handicaps = np.array([3, 1, 0])
    throws = [rng.randint(1, 4) for _ in range(3)]
    return int(max(throws + handicaps))


def an_array_is_moved_on_by_a_list(rng):
    lanes, laps = np.zeros(2, int), 0
    while max(lanes) < 4:
        lanes = lanes + [rng.randint(1, 2) for _ in range(2)]
        laps += 1
    return laps


pot = 0


def raised_by(chip):
    return chip if pot < 3 else 1


def a_helper_reads_the_running_total(rng):
    global pot
    pot = 0
    chips = rng.choices([1, 2, 5], k=3)
    for chip in chips:
        pot += raised_by(chip)
    return pot


def tenths_in_an_array_are_summed_in_order(rng):
    tenths = np.array([rng.randint(1, 3) for _ in range(3)]) / 10
    return float(tenths.sum())


def a_test_of_membership_uses_up_an_iterator(rng):
    throws = [rng.randint(1, 3) for _ in range(2)]
    ladder = iter([1, 2, 3])
    return all(throw in ladder for throw in throws)


class Dealer:
    choice = staticmethod(operator.itemgetter(-1))


DEALER = Dealer()


def a_method_named_like_a_draw(rng):
    offers = [rng.randint(1, 3) for _ in range(3)]
    return DEALER.choice(offers)


def the_middle_of_a_sorted_hand(rng):
    hand = []
    for _ in range(3):
        hand.append(rng.randint(1, 4))
    return sorted(hand)[1]


def weighed(rolls, weights):
    return sum(weights[roll] for roll in rolls)


def floats_passed_to_a_helper_are_summed_in_order(rng):
    return weighed([rng.randint(1, 3) for _ in range(3)], [0, 0.1, 0.2, 0.3])


def floats_are_put_into_a_repeated_list(rng):
    blank = [0]
    weights = blank * 4
    for face in (3, 2, 1):
        weights.insert(1, face / 10)
    rolls = [rng.randint(1, 3) for _ in range(3)]
    return sum(weights[roll] for roll in rolls) > 0.6


def floats_are_put_into_an_inner_row(rng):
    table = [[0, 0, 0, 0]]
    row = table[0]
    for face in (1, 2, 3):
        row[face] = face / 10
    rolls = [rng.randint(1, 3) for _ in range(3)]
    return sum(table[0][roll] for roll in rolls)


def total_of(scores):
    return sum(scores.values())


def floats_are_stored_before_a_helper_sums_them(rng):
    scores = {}
    for _ in range(4):
        scores[rng.randint(1, 3)] = 1
    for face in (1, 2, 3):
        if face in scores:
            scores[face] = face / 10
    return total_of(scores)


def floats_are_stored_by_an_update(rng):
    scores = {}
    for _ in range(3):
        scores[rng.randint(1, 3)] = 1
    scores.update({1: 0.1, 2: 0.2, 3: 0.3})
    return sum(scores.values())


class Gem(Enum):
    OPAL = 1
    RUBY = 2
    JADE = 3

    def __init__(self, size):
        self._carats = size / 10


def floats_are_private_fields_of_an_enum(rng):
    gems = rng.sample(list(Gem), 3)
    return sum(gem._carats for gem in gems)


PARTS = {1: [0.1], 2: [0.2], 3: [0.3]}


def an_inner_sum_binds_the_same_name_to_floats(rng):
    hand = rng.sample([1, 2, 3], 3)
    return sum(sum(item for item in PARTS[item]) for item in hand)


def the_largest_of_sets_made_from_the_cards(rng):
    hand = rng.sample([1, 2, 3], 3)
    return tuple(max({card} for card in hand))


def an_alias_is_sorted_before_the_list_grows(rng):
    hand = []
    shown = hand
    shown.sort()
    for _ in range(3):
        hand.append(rng.randint(1, 3))
    return shown[-1]


def any_skips_an_operand_that_fails(rng):
    hand = rng.sample(["K", "Q"], 2)
    return any(card == "K" or card > 10 for card in hand)


POWER = {"axe": 5, "bow": 4}


def any_meets_a_lookup_that_gives_none(rng):
    kit = rng.sample(["axe", "bow", "cap"], 2)
    return any(POWER.get(item) > 3 for item in kit)


def all_meets_a_field_that_is_none(rng):
    hand = rng.sample([("ace", 1), ("deuce", 2), ("joker", None)], 2)
    return all(points > 3 for _, points in hand)


class Player:
    pass


def a_loop_leaves_its_last_item_in_an_attribute(rng):
    player = Player()
    count = 0
    rolls = [rng.randint(1, 3) for _ in range(2)]
    for player.last in rolls:
        count += 1
    return player.last, count


class AnyEven:
    def __eq__(self, card):
        return card % 2 == 0


def removing_a_wild_card_takes_the_first_match(rng):
    hand = rng.sample([2, 4, 6], 2)
    hand.remove(AnyEven())
    return sum(hand)


def a_numpy_function_writes_to_its_out_argument(rng):
    number = np.array([0])
    digits = [rng.randint(1, 3) for _ in range(2)]
    steps = len([np.add(number * 10, digit, out=number) for digit in digits])
    return int(number[0]), steps


def weights_are_divided_in_place(rng):
    weights = {1: 1, 2: 2, 3: 7}
    for face in (1, 2, 3):
        weights[face] /= 10
    rolls = [rng.randint(1, 3) for _ in range(3)]
    return sum(weights[face] for face in rolls) >= 1


def a_counter_takes_a_keyword_for_one_more_item(rng):
    words = [rng.choice(["default", "a", "b"]) for _ in range(3)]
    return tuple(sorted(Counter(words, default=1).values()))


def an_array_drops_a_last_nul(rng):
    return np.array(rng.choices(["a", "a\0", "b"], k=3)).tolist().count("a")


def an_array_rounds_huge_numbers_together(rng):
    return len(np.unique(rng.choices([2**63, 2**63 + 1, 5, -1], k=3)))


LOW_FRACTIONS = {Fraction(1), Fraction(2)}


def an_intersection_takes_cards_from_the_smaller_set(rng):
    return repr(sorted(set(rng.sample([1, 2, 3, 4, 5], 3)) & LOW_FRACTIONS))


def an_intersection_takes_repeated_cards_from_the_smaller_set(rng):
    return repr(sorted(set(rng.sample([1, 3, 3, 4, 4], 3)) & LOW_FRACTIONS))


def a_mean_of_large_numbers_that_were_text(rng):
    return float(np.mean([int(x) for x in rng.choices(["1", str(2**53), "3"], k=3)]))


def numpys_maximum_has_a_type_for_all_the_items(rng):
    return int(np.max(rng.choices([-1, 5, 2**63 + 1], k=3)))


def a_chained_comparison_gives_two_kinds_of_false(rng):
    top = np.int64(3)
    return repr(max(0 < x < top for x in rng.choices([0, 5], k=2)))


def a_pattern_gives_a_name_to_another_list(rng):
    first, pile = [], []
    match (first, 0):
        case (pile, _):
            pass
    for _ in range(2):
        pile.append(rng.randint(1, 3))
    return first[0]


def a_hand_comes_round_as_another_kind(rng):
    hand = rng.sample(range(1, 5), 2)
    for turn in range(2):
        hand = list(hand) if turn else Counter(hand)
    return hand[0]


def a_float_joins_in_front_in_a_later_round(rng):
    terms = []
    for _ in range(2):
        terms = [1e16] + terms if terms else [rng.randint(1, 3) for _ in range(3)]  # noqa: RUF005
    return sum(terms)


def a_total_gains_floats_in_an_earlier_round(rng):
    total = 0
    for die in ([1e16], [1, 2, 3]):
        rolls = rng.choices(die, k=2)
        for roll in rolls:
            total += roll
    return total


def counts_are_taken_apart_with_a_star(rng):
    counts = Counter([rng.randint(1, 3) for _ in range(4)])
    return sum(face * n / 10 for face, n, *_ in counts.items())


def a_set_keeps_the_first_of_two_falses(rng):
    top = np.int64(3)
    rolls = [rng.randint(0, 3) for _ in range(2)]
    least = min({0 < roll < top for roll in rolls})
    return isinstance(least, bool)


def a_kept_generator_reads_a_list_under_a_later_name(rng):
    rolls = [rng.randint(1, 3) for _ in range(3)]
    firsts = (hand[0] for _ in range(1))  # noqa: F821
    hand = rolls
    first = next(firsts)
    hand = []  # noqa: F841
    return first
