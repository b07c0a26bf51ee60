"""Values that have a second name which a copy, or a look at the code, would miss."""

import functools
import operator
import sys
from dataclasses import dataclass

import numpy as np


@dataclass(unsafe_hash=True)
class Pawn:
    at: int


def a_key_changes_inside_its_set(rng):
    pawn = Pawn(0)
    board = {pawn}
    pawn.at = rng.randint(0, 1)
    rng.randint(0, 1)
    return pawn in board


class Box:
    def __init__(self):
        self.n = 0


def the_attributes_of_an_object_are_held(rng):
    box = Box()
    inside = vars(box)
    inside["n"] = rng.randint(1, 2)
    return box.n


@dataclass(frozen=True)
class Stone:
    n: int


def a_frozen_object_is_changed_through_its_attributes(rng):
    stone = Stone(0)
    roll = rng.randint(1, 2)
    stone.__dict__["n"] += roll
    return stone.n


class Hero:
    def __init__(self):
        self.level = 1

    @functools.cache
    def power(self):
        return self.level


def a_cache_knows_an_object_by_identity(rng):
    hero = Hero()
    first = hero.power()
    hero.level += rng.randint(1, 2)
    return hero.power() - first


def numpy_writes_into_its_last_argument(rng):
    last = np.zeros(1, int)
    hits = sum(len(np.clip([card], 0, 9, last)) for card in rng.sample([1, 2, 3], 3))
    return hits, int(last[0])


this = sys.modules[__name__]


BONUS = 1


def a_global_is_changed_through_its_module_and_put_back(rng):
    old = this.BONUS
    hand = rng.sample([1, 2, 3], 3)
    this.BONUS = 0.1
    total = sum(card * BONUS for card in hand)
    this.BONUS = old
    return total


POINTS = {1: 1, 2: 2, 3: 3}


def a_table_is_changed_for_a_moment(rng):
    hand = rng.sample([1, 2, 3], 3)
    table = POINTS
    table.update({1: 0.1, 2: 0.2, 3: 0.3})
    total = sum(POINTS[card] for card in hand)
    table.update({1: 1, 2: 2, 3: 3})
    return total


def _points(card):
    return POINTS[card]


def a_helpers_table_is_changed_for_a_moment(rng):
    hand = rng.sample([1, 2, 3], 3)
    POINTS.update({1: 0.1, 2: 0.2, 3: 0.3})
    total = sum(_points(card) for card in hand)
    POINTS.update({1: 1, 2: 2, 3: 3})
    return total


def a_getter_holds_a_list(rng):
    key = [0]
    get = operator.itemgetter(key)
    key[0] = rng.randint(0, 1)
    return int(get(np.array([5, 6]))[0])


PACK = [1, 2, 3]


SHELF = np.empty(1, object)


SHELF[0] = PACK


def a_shared_deck_is_inside_an_array(rng):
    rng.shuffle(PACK)
    return SHELF[0][0] == PACK[0]


class Doubling(dict):
    def __setitem__(self, k, v):
        super().__setitem__(k, 2 * v)


DOUBLED = Doubling(a=0)


def a_shared_dict_has_its_own_store(rng):
    DOUBLED["a"] = rng.randint(1, 2)
    rng.randint(0, 1)
    out = DOUBLED["a"]
    DOUBLED["a"] = 0
    return out


@functools.cache
def _shown(n):
    return str(n)


def a_cache_counts_its_hits(rng):
    _shown.cache_clear()
    _shown(rng.randint(0, 1))
    _shown(rng.randint(0, 1))
    return _shown.cache_info().hits
