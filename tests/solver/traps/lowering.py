"""Hidden draws, scopes and orders of evaluation that rewriting must keep."""

import functools
from collections import defaultdict


def flip(rng):
    return rng.randint(0, 1)


def an_operator_that_draws(rng):
    class Noisy:
        def __add__(self, other):
            return other + flip(rng)

        def __lt__(self, other):
            return bool(flip(rng))

        def __len__(self):
            return flip(rng)

    noisy = Noisy()
    return noisy + 1, noisy < 1, bool(noisy)


def a_property_that_draws(rng):
    class Sword:
        @property
        def damage(self):
            return rng.randint(1, 2)

    sword = Sword()
    return sword.damage + sword.damage


def a_sort_key_that_draws(rng):
    return tuple(sorted("abc", key=lambda _: flip(rng)))


def a_factory_that_draws(rng):
    luck = defaultdict(lambda: flip(rng))
    return luck[0] + luck[flip(rng)]


def variables_read_by_name(rng):
    first, second = flip(rng), flip(rng)
    return "{first}{second}".format(**locals())


def variables_read_by_eval(rng):
    first = flip(rng)  # noqa: F841
    return flip(rng) + eval("first")


def arguments_in_order(rng):
    xs = [1, 2, 3]

    def take():
        return xs.pop(flip(rng))

    return tuple({take(): len(xs), **dict(b=take(), a=len(xs))}.items())  # noqa: C408


def a_star_is_unpacked_before_the_next_argument(rng):
    xs = [1]

    def more():
        xs.append(flip(rng))
        return 0

    return (*xs, more(), f"{xs}{more()}")


def a_key_outlives_its_call_in_a_partial(rng):
    target = rng.randint(1, 3)
    nearest = functools.partial(min, key=lambda card: abs(card - target))
    target = rng.randint(1, 3)
    n = rng.randint(1, 2)
    return nearest([1, 2, 3]), n


def a_key_outlives_its_call_in_a_dict(rng):
    trump = rng.randint(1, 3)
    options = dict(key=lambda card: card == trump, reverse=True)  # noqa: C408
    tricks = []
    for _ in range(2):
        tricks.append(sorted([1, 2, 3], **options)[0] + rng.randint(1, 2))
    return tuple(tricks)


def an_annotation_names_nothing(rng):
    def same(card: Missing):  # noqa: F821
        return card

    return same(rng.randint(1, 2))


def an_inner_function_knows_its_name(rng):
    def inner():
        return 1

    alias = inner
    rng.randint(1, 2)
    return alias.__qualname__


def a_dict_is_unpacked_before_the_next_value(rng):
    def hit(hero):
        hero["hp"] -= rng.randint(1, 3)
        return 1

    hero = {"hp": 5}
    before = {**hero, "damage": hit(hero)}
    return before["hp"]


def a_lone_star_is_unpacked_after_the_keywords(rng):
    def take(hand):
        return hand.pop(rng.randrange(len(hand)))

    def shown(*cards, played):
        return cards, played

    hand = [1, 2, 3]
    return shown(*hand, played=take(hand))


def a_helper_returns_part_of_its_argument(rng):
    def pick(rows):
        return rows[flip(rng)]

    rows = [[0], [0]]
    pick(rows).append(1)
    return repr(rows)


def a_helper_requires(rng):
    def roll(least):
        n = rng.randint(0, 2)
        rng.require(n >= least)
        return n

    least = rng.randint(0, 2)
    return least, roll(least)


def last_stop(rng, numbers):
    return numbers.stop + flip(rng)


def a_helper_tells_equal_ranges_apart(rng):
    return sum(last_stop(rng, r) for r in (range(0, 3, 2), range(0, 4, 2)))


def a_local_cache_draws_once(rng):
    @functools.cache
    def luck(player):
        return rng.randint(0, 2)

    return luck(0) + luck(flip(rng))


class Die:
    def roll(self, rng):
        return rng.randint(1, 2)


class PairOfDice(Die):
    def roll(self, rng):
        return sum(super().roll(rng) for _ in range(2))


def super_is_called_in_a_generator_expression(rng):
    return PairOfDice().roll(rng)


class Fuse:
    def __init__(self):
        self.tests = 0

    def __bool__(self):
        self.tests += 1
        return self.tests == 1


def truth_is_tested_once_before_a_draw(rng):
    fuse = Fuse()
    if fuse or rng.randint(1, 3) > 1:
        return "lit"
    return "out"


def _take_one(rng, hand):
    hand.append(rng.randint(1, 2))
    return "card"


def a_template_of_texts_shows_each_value_in_turn(rng):
    hand = []
    return "%-4s%% then %r" % (hand, _take_one(rng, hand))  # noqa: UP031


def a_template_with_a_number_shows_its_values_last(rng):
    hand = []
    return "%d: %s then %s" % (1, hand, _take_one(rng, hand))  # noqa: UP031


def a_template_converts_before_or_after_its_form_is_made(rng):
    hand = []
    return f"{hand!r:>{len(_take_one(rng, hand))}}"


NO_BONUS = None


def a_pair_is_assigned_whole_or_not_at_all(rng):
    score = flip(rng)
    try:
        score, _ = 5, -NO_BONUS
    except TypeError:
        return score
    return None


def a_set_fails_before_its_last_item_is_drawn(rng):
    hand = []
    try:
        return len({*hand, [], len(_take_one(rng, hand))})
    except TypeError:
        return len(hand)


def a_dict_fails_before_its_last_value_is_drawn(rng):
    hand, bonus = [], {}
    try:
        return len({hand: 1, **bonus, "card": _take_one(rng, hand)})
    except TypeError:
        return len(hand)


def keywords_clash_before_the_last_is_drawn(rng):
    hand, bonus = [], {"luck": 1}
    try:
        return len(dict(**bonus, **bonus, card=_take_one(rng, hand)))
    except TypeError:
        return len(hand)


def a_first_target_rebinds_the_value(rng):
    pair, table = (1, 2), {}
    pair, second = table[rng.randint(1, 2)] = pair
    return pair, second, tuple(table.items())


def a_key_sees_what_a_later_option_binds(rng):
    aim = rng.randint(1, 3)
    return tuple(
        sorted([1, 2, 3], key=lambda x: abs(x - aim), reverse=(aim := rng.randint(1, 3)) > 1)
    )
