import itertools
import re
from contextlib import suppress
from fractions import Fraction
from itertools import (
    chain,
    combinations,
    compress,
    count,
    cycle,
    filterfalse,
    islice,
    permutations,
    product,
    repeat,
    starmap,
)
from math import comb
from operator import itemgetter

import pytest

import oddsmith as odds
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.states.by_type import way_for
from oddsmith.solver.states.freezing import Freezer
from oddsmith.solver.states.iterators import freezable
from oddsmith.solver.states.thawing import thaw_all


def copied(*values):
    return thaw_all(Freezer(way_for).pack(values), [])


@pytest.mark.parametrize(
    "make",
    [
        lambda: cycle("abca"),
        lambda: cycle([]),
        lambda: cycle({1: 2, 3: 4}),
        lambda: count(-2),
        lambda: count(0.5, 2),
        lambda: count(2**64),
        lambda: repeat("a"),
        lambda: repeat("a", 3),
        lambda: chain("ab", [], [1, 2], cycle("xy")),
        lambda: chain("ab", "c"),
        lambda: chain.from_iterable(("ab", "cd")),
        lambda: starmap(pow, [(2, 3), (3, 2)]),
        lambda: filterfalse(None, [0, 1, "", 2, ()]),
        lambda: compress("abcde", cycle([1, 0])),
        lambda: freezable(product, "ab", repeat=2),
        lambda: freezable(islice, cycle("abc"), 7),
    ],
)
def test_an_iterator_goes_on_from_any_position(make):
    expected = list(islice(make(), 30))
    for passed in range(12):
        original = copy = make()
        list(islice(original, passed))
        for _ in range(2):
            (copy,) = copied(copy)
        for iterator in (copy, original):
            assert list(islice(iterator, 10)) == expected[passed : passed + 10]


def to_the_end(iterator):
    """Up to a dozen steps, going on past an end or an error."""
    steps = []
    for _ in range(12):
        try:
            steps.append(repr(next(iterator)))
        except Exception as error:
            steps.append(type(error))
    return steps


ITEMS = [(), [0], [None, None, 1], (1, 1, 0, 2), "aab", range(3), b"ab", {1: 2, 0: 3}]
ITERATORS = """
    iter(xs); reversed(xs); enumerate(xs, 2**63 - 2); zip(xs, 'ab'); zip(xs, 'ab', strict=True)
    map(abs, xs); map(max, xs, 'ab'); filter(None, xs); iter(list(xs).pop, 0); zip()
    accumulate(xs); accumulate(xs, initial=0); accumulate(xs, max, initial=1); pairwise(xs)
    chain(xs, 1, xs); chain.from_iterable(xs); compress(xs, xs); cycle(xs)
    starmap(max, zip(xs, xs)); zip_longest(xs, 'ab', fillvalue=7)
    dropwhile(bool, xs); takewhile(bool, xs); filterfalse(bool, xs)
    islice(xs, 2); islice(xs, 1, None); islice(xs, 1, 4, 2); islice(xs, 3, 1); tee(xs)[0]
    product(xs, 'ab'); product(); permutations(xs, 2); permutations(xs, 0); combinations(xs, 2)
    combinations(xs, 0); combinations(xs, 9); combinations_with_replacement(xs, 2)
    combinations_with_replacement(xs, 0); map(itemgetter(0), groupby(xs))
"""


@pytest.mark.parametrize("text", re.split(r"; |\n +", ITERATORS.strip()))
def test_a_copy_of_an_iterator_is_true_or_is_not_made(text):
    for items, passed in product(ITEMS, range(10)):
        names = {**vars(itertools), "itemgetter": itemgetter, "xs": items}
        original, spare = eval(text, names), eval(text, names)
        for iterator in [original, spare] * passed:
            with suppress(Exception):
                next(iterator)
        with suppress(NeedsReplay):
            (copy,) = copied(*copied(spare))
            assert to_the_end(copy) == to_the_end(original), (items, passed)


@pytest.mark.parametrize("items", ["aaabbc", [None, None, 1, 1], [1, 1.0, 2]])
@pytest.mark.parametrize("key", [None, str])
def test_a_copy_of_groups_stays_in_its_group(items, key):
    def steps(moves, *, copying):
        groups = itertools.groupby(items, key)
        group, seen = iter(()), []
        for outer in moves:
            if outer:
                item, group = next(groups, ("none", group))
            seen.append(repr(item if outer else next(group, "none")))
            with suppress(NeedsReplay):
                groups, group = copied(groups, group) if copying else (groups, group)
        return seen

    for moves in product([True, False], repeat=7):
        assert steps(moves, copying=True) == steps(moves, copying=False), moves


def test_a_first_lap_still_sees_its_list():
    seats = ["a", "b"]
    turns = cycle(seats)
    next(turns)
    seats, turns = copied(seats, turns)
    seats[:] = "xyz"
    assert "".join(islice(turns, 5)) == "yzayz"


@pytest.mark.parametrize(
    ("maker", "arguments"),
    [
        (combinations, ([1, 1, 2, 3], 2)),
        (permutations, (range(8),)),
        (islice, ("abcdef", 4)),
        (islice, ("abcdef", 1, None, 2)),
    ],
)
def test_a_loop_gets_the_same_items(maker, arguments):
    assert list(freezable(maker, *arguments)) == list(maker(*arguments))


def taking_turns(rng):
    lives = {"ann": 1, "bob": 1}
    turns = itertools.cycle(lives)
    while min(lives.values()) > 0:
        who = next(turns)
        lives[who] -= rng.randint(0, 1)
    return who


def test_a_cycle_of_turns_is_a_chain():
    assert odds.exact(taking_turns, fractions=True)["ann"] == Fraction(2, 3)


def round_robin(rng):
    wins = 0
    for _, (home, away) in enumerate(combinations(range(9), 2)):
        wins += rng.choice([home, away]) == home
    return wins


def dealing_round(rng):
    wins = 0
    for seat in islice(cycle("ab"), 36):
        wins += rng.choice("ab") == seat
    return wins


@pytest.mark.parametrize("model", [round_robin, dealing_round])
def test_states_merge_in_a_loop_over_itertools(model):
    assert odds.exact(model, fractions=True)[18] == Fraction(comb(36, 18), 2**36)
