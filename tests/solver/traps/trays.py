"""Lists of rolls whose items seem to be taken each on its own, and whose order seems unread."""

from collections import Counter
from dataclasses import dataclass, field


def roll(rng, n=3, sides=3):
    return [rng.randint(1, sides) for _ in range(n)]


def ones_are_rerolled_and_both_lists_are_counted(rng):
    first = roll(rng)
    second = [rng.randint(1, 3) if x == 1 else x for x in first]
    return first.count(1), second.count(1), sum(second), 3 in first


def a_list_is_read_in_order_after_its_count(rng):
    rolls = roll(rng, 4)
    return rolls.count(1), rolls[0], rolls[1]


def two_lists_are_read_side_by_side(rng):
    first = roll(rng)
    second = [rng.randint(1, 2) if x == 1 else x for x in first]
    return first[0], second[0]


def an_alias_sees_the_rerolls(rng):
    rolls = roll(rng)
    alias, copy = rolls, rolls[:]
    for i, x in enumerate(rolls):
        if x == 1:
            rolls[i] = rng.randint(1, 3)
    return alias.count(1), copy.count(1)


def a_reroll_looks_at_the_list_under_another_name(rng):
    rolls = roll(rng)
    alias = rolls
    ones = rolls.count(1)
    for i, x in enumerate(rolls):
        if x == 1 and alias.count(1) > 1:
            rolls[i] = 2
    return ones, rolls.count(1)


def the_last_item_outlasts_its_loop(rng):
    hits = 0
    for x in roll(rng):
        hits += x > 1
    return hits, x


def a_reroll_reads_its_neighbour(rng):
    rolls = roll(rng, 4, 2)
    for i in range(len(rolls)):
        rolls[i] = rolls[i] + rolls[i - 1]
    return sum(rolls)


def only_some_places_are_rerolled(rng):
    rolls = roll(rng)
    for i in range(2):
        rolls[i] += 3
    return sum(x > 3 for x in rolls), rolls[2]


def floats_add_up_in_their_order(rng):
    total = 0
    worth = [(0.1, 1e16, -1e16)[x - 1] for x in roll(rng, 4)]
    for x in worth:
        total += x
    return total, sum(worth)


def true_is_not_one(rng):
    rolls = [True if x == 3 else x - 1 for x in roll(rng)]
    return repr(max(rolls)), rolls.count(1)


def a_face_that_is_ruled_out_would_fail(rng):
    rolls = roll(rng)
    return sum(6 // (3 - x) for x in rolls) if sum(rolls) < 5 else -1


def any_stops_before_a_failure(rng):
    rolls = [x - 1 for x in roll(rng)]
    try:
        return any(2 // x == 1 for x in rolls)
    except ZeroDivisionError:
        return "zero"


def a_helper_wears_out_as_it_is_used(rng):
    spare = [3, 2, 1, 1]

    def better(x):
        return max(x, spare.pop(0))

    return sum([better(x) for x in roll(rng)])


def two_rerolls_go_to_the_first_misses(rng):
    rolls, left = roll(rng, 4), 2
    before = rolls[:]
    for i, x in enumerate(rolls):
        if x < 3 and left:
            rolls[i], left = rng.randint(2, 3), left - 1
    return before.count(1), rolls.count(1), left


def the_order_is_read_after_a_loop_with_a_state(rng):
    rolls = roll(rng)
    for i, x in enumerate(rolls):
        if x == 1:
            rolls[i] = 9
            break
    return rolls[0], rolls[2]


def a_list_grows_under_its_loop(rng):
    rolls = roll(rng)
    for x in rolls:
        if x > 1:
            rolls.append(x - 1)
    return rolls.count(1), rolls[-1]


def the_first_equal_item_is_removed(rng):
    rolls = [x for x in roll(rng, 4) if x]
    copy = rolls.copy()
    rolls.remove(max(rolls))
    return sum(rolls), copy.count(3), rolls[0]


def a_kept_sum_and_then_a_count(rng):
    rolls = [x for x in roll(rng, 4) if x]
    return sum(sorted(rolls)[2:]), rolls.count(3)


def a_list_is_joined_to_itself(rng):
    rolls = roll(rng)
    both = rolls + rolls + roll(rng, 2)
    return both.count(1), sum(sorted(both)[-3:])


def a_counter_is_not_changed_with_its_list(rng):
    rolls = [x for x in roll(rng) if x > 1]
    counts = Counter(rolls)
    rolls.append(2)
    return counts[2], counts.get(3, "none"), rolls.count(2)


def each_place_has_a_die_of_its_own(rng):
    rolls = []
    for sides in (2, 3, 3, 2):
        rolls.append(rng.randint(1, sides))
    return rolls.count(3), rolls[0], rolls[1]


def the_items_are_lists(rng):
    pairs = [[x] for x in roll(rng)]
    pairs[0].append(1)
    return sum(len(pair) for pair in pairs)


@dataclass
class Volley:
    dice: list
    hits: int = 0
    kept: list = field(default_factory=list)

    def need(self):
        return 1 + self.hits

    def score(self):
        for x in self.dice:
            if x > self.need():
                self.hits += 1
                self.kept.append(x)

    @property
    def ones(self):
        return sum(x == 1 for x in self.dice)


def a_method_reads_the_total_that_its_caller_adds_to(rng):
    volley = Volley(roll(rng))
    volley.score()
    return volley.hits, sum(volley.kept), volley.ones


def two_totals_are_one(rng):
    first = second = Volley([])
    for x in roll(rng):
        first.hits += x
        second.hits += 1
    return first.hits


class Capped:
    def __init__(self):
        self._hits = 0

    @property
    def hits(self):
        return self._hits

    @hits.setter
    def hits(self, value):
        self._hits = min(value, 4)


def a_total_is_a_property(rng):
    score = Capped()
    for x in roll(rng):
        score.hits += x
        score.hits -= 1
    return score.hits


def sum_is_the_models_own(rng):
    def sum(items):
        return items[0]

    return sum([x + 1 for x in roll(rng)])


class Fighter:
    def __init__(self):
        self.last, self.wounds = None, 0

    def is_fresh(self):
        return self.last is None

    def swap_wounds(self, wounds):
        old, self.wounds = self.wounds, wounds
        return old


def a_method_asks_whether_what_is_carried_is_none(rng):
    fighter, counted = Fighter(), []
    for x in roll(rng):
        if fighter.is_fresh():
            counted.append(x)
        fighter.last = x
    return sum(counted)


def a_total_is_put_aside_and_put_back(rng):
    fighter = Fighter()
    for x in roll(rng):
        old = fighter.swap_wounds(0)
        fighter.wounds += x
        fighter.swap_wounds(old)
    return fighter.wounds


def a_dict_of_totals_is_put_back_whole(rng):
    hero = {"hp": 9}
    for x in roll(rng):
        saved = hero.copy()
        hero["hp"] -= x
        if x == 1:
            hero.update(saved)
    return hero["hp"]


def a_dict_of_totals_is_put_back_under_another_name(rng):
    hero = alias = {"hp": 9}
    for x in roll(rng):
        saved = alias.copy()
        hero["hp"] -= x
        if x == 1:
            alias.update(saved)
    return hero["hp"]


class ShortHand:
    def __init__(self, dice):
        self.dice = dice

    def __iter__(self):
        return iter(self.dice)

    def __len__(self):
        return len(self.dice) - 4


def a_hand_has_a_length_below_zero(rng):
    return sum(sorted(ShortHand(roll(rng))))


def a_sorted_list_is_turned_over_onto_itself(rng):
    faces = [face for x in roll(rng, 2, 4) for face in (x, 5 - x)]
    faces.sort()
    for i in range(len(faces)):
        faces[i] = 5 - faces[i]
    return faces[0]


def a_loop_carries_a_count_through_sorted_pairs(rng):
    faces = [face for x in roll(rng, 2) for face in (x, x)]
    faces.sort()
    place, scores = 0, []
    for face in faces:
        place = place % 3 + 1
        scores.append(place * face)
    return sum(scores)


class _Reset:
    def __init__(self, player):
        player.kept = [9]


class _Keeper:
    def __init__(self):
        self.kept = []

    def after(self, step, rolls):
        step(self)
        return rolls

    def keep(self, step, rolls):
        self.kept.extend([roll for roll in self.after(step, rolls) if roll > 1])
        return sum(self.kept)


def a_list_is_replaced_by_the_making_of_another_object(rng):
    return _Keeper().keep(_Reset, rng.choices([1, 2, 3], k=4))


def a_list_is_replaced_by_making_its_owner_again(rng):
    return _Keeper().keep(_Keeper.__init__, rng.choices([1, 2, 3], k=4))


def a_pattern_binds_a_total(rng):
    score = 0
    for roll in [rng.randint(1, 3) for _ in range(4)]:
        match roll:
            case 3:
                score += 1
            case score:
                pass
    return score


def a_pattern_binds_the_counter(rng):
    rolls, total = [rng.randint(1, 3) for _ in range(4)], 0
    for i in range(len(rolls)):
        match 0:
            case i:
                total += rolls[i]
    return total
