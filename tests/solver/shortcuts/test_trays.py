"""Pools far too large to list, in several spellings, against their closed forms."""

import random
from collections import Counter
from fractions import Fraction
from math import comb

import pytest

import oddsmith as odds


def binomial(n, p):
    return {k: comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}


def d6():
    return random.randint(1, 6)


def roll(n):
    return [d6() for _ in range(n)]


def by_comprehensions():
    rolls = [d6() if x == 1 else x for x in roll(20)]
    return sum(x >= 3 for x in rolls)


def by_loops():
    rolls = []
    for _ in range(20):
        rolls.append(d6())
    for i in range(len(rolls)):
        if rolls[i] == 1:
            rolls[i] = d6()
    hits = 0
    for x in rolls:
        if x >= 3:
            hits += 1
    return hits


def unless_one(x):
    return d6() if x == 1 else x


def by_map_and_filter():
    rolls = list(map(unless_one, random.choices(range(1, 7), k=20)))
    return len(list(filter(lambda x: x > 2, rolls)))


def by_two_lists():
    rolls = roll(20)
    counts = Counter([x for x in rolls if x != 1] + roll(rolls.count(1)))
    return 20 - counts[1] - counts[2]


class Pool:
    def __init__(self, n):
        self.dice = roll(n)

    def reroll(self, *faces):
        for i, face in enumerate(self.dice):
            if face in faces:
                self.dice[i] = d6()

    def __iter__(self):
        return iter(self.dice)

    @property
    def hits(self):
        return len([face for face in self if face >= 3])


def by_a_class():
    pool = Pool(20)
    pool.reroll(1)
    return pool.hits


def by_zip():
    final = [spare if x == 1 else x for x, spare in zip(roll(20), roll(20), strict=True)]
    return sum(1 for x in final if x >= 3)


@pytest.mark.parametrize(
    "model", [by_comprehensions, by_loops, by_map_and_filter, by_two_lists, by_a_class, by_zip]
)
def test_rerolled_ones_cost_their_counts(model):
    found = odds.exact(model, fractions=True, audit=False)
    assert dict(found) == binomial(20, Fraction(7, 9))
    assert found.states < 10_000


def test_a_pushed_roll_keeps_what_was_learnt_of_the_first():
    def pushed():
        pool = roll(10)
        if 6 not in pool:
            pool = [x if x == 1 else d6() for x in pool]
        return pool.count(6)

    first, second = binomial(10, Fraction(1, 6)), binomial(10, Fraction(4, 5) / 6)
    expected = {k: first[k] * bool(k) + first[0] * second[k] for k in first}
    assert dict(odds.exact(pushed, fractions=True, audit=False)) == expected


def test_a_loop_may_carry_the_rerolls_that_are_left():
    def three_rerolls():
        rolls, left = roll(15), 3
        for i, x in enumerate(rolls):
            if x < 4 and left:
                rolls[i] = d6()
                left -= 1
        return sum(x >= 4 for x in rolls)

    expected = Counter()
    for hits, p in binomial(15, Fraction(1, 2)).items():
        for more, q in binomial(min(3, 15 - hits), Fraction(1, 2)).items():
            expected[hits + more] += p * q
    assert dict(odds.exact(three_rerolls, fractions=True, audit=False)) == expected


def in_waves():
    pool, hits = roll(8), 0
    while pool:
        hits += sum(x >= 5 for x in pool)
        pool = [d6() for x in pool if x == 6]
    return hits


def in_one_growing_list():
    rolls = roll(8)
    for x in rolls:
        if x == 6:
            rolls.append(d6())
    return sum(x >= 5 for x in rolls)


@pytest.mark.parametrize("model", [in_waves, in_one_growing_list])
def test_sixes_explode(model):
    found = odds.exact(model, audit=False)
    assert found.mean() == pytest.approx(8 * 2 / 5, abs=1e-9)
    assert found[0] == pytest.approx((2 / 3) ** 8)
    assert 0 < found.missing < 1e-12


def test_the_best_of_a_rerolled_pool_are_summed_without_being_listed():
    def keep_ten():
        return sum(sorted([d6() if x == 1 else x for x in roll(20)])[-10:])

    found = odds.exact(keep_ten, fractions=True, audit=False)
    assert found[10] == Fraction(1, 36) ** 20
    assert found[60] == sum(p for k, p in binomial(20, Fraction(7, 36)).items() if k >= 10)


def test_a_count_of_a_face_that_is_named_by_a_variable():
    def tickets(lucky=7):
        return [random.randint(1, 40) for _ in range(30)].count(lucky)

    assert dict(odds.exact(tickets, fractions=True, audit=False)) == binomial(30, Fraction(1, 40))


def test_a_list_is_filled_first_and_scanned_later():
    def changes():
        tosses = []
        for _ in range(30):
            tosses.append("up" if random.random() < 0.5 else "down")
        found = 0
        for k in range(1, 30):
            found += tosses[k] != tosses[k - 1]
        return found

    assert dict(odds.exact(changes, fractions=True, audit=False)) == binomial(29, Fraction(1, 2))


def test_a_helper_may_roll_both_a_pool_and_a_pair():
    def both():
        hits = sum(x > 3 for x in roll(30))
        first, second = roll(2)
        return hits if first > second else -1

    found = odds.exact(both, fractions=True, audit=False)
    assert found[30] == Fraction(15, 36) / 2**30
