from collections import Counter
from fractions import Fraction
from math import perm

import numpy as np
import pytest

import oddsmith as odds
from oddsmith.solver.shortcuts.labels.finding import merge_labels
from tests.solver.rig import after, agrees, text


def test_the_birthday_problem_has_a_state_a_person():
    def shared(rng):
        seen = []
        for _ in range(23):
            day = rng.randint(1, 365)
            if day in seen:
                return True
            seen.append(day)
        return False

    found = odds.exact(shared, fractions=True)
    assert found[False] == Fraction(perm(365, 23), 365**23)
    assert found.states < 100


def test_forty_coupons():
    def packs(rng, kinds=40):
        album, bought = set(), 0
        while len(album) < kinds:
            album.add(rng.randrange(kinds))
            bought += 1
        return bought

    found = odds.exact(packs, max_states=50_000)
    assert found.mean() == pytest.approx(sum(40 / k for k in range(1, 41)))


def fullest_bin(rng):
    bins = [0] * 4
    for _ in range(5):
        bins[rng.randrange(4)] += 1
    return max(bins), bins.count(0)


def commonest(rng):
    counts = Counter()
    for _ in range(5):
        face = rng.choice("abc")
        counts[face] += 1
    return max(counts.values())


def names_a_label(rng):
    seen = set()
    for _ in range(3):
        seen.add(rng.randint(1, 4))
    return 1 in seen


def uses_the_draw(rng):
    seen = set()
    total = 0
    for _ in range(3):
        face = rng.randint(1, 4)
        if face not in seen:
            total += face
        seen.add(face)
    return total


def unequal_chances(rng):
    seen = set()
    for _ in range(3):
        seen.add(rng.choice([1, 2, 2, 2]))
    return len(seen)


def some_of_the_bins(rng):
    bins = [0] * 4
    for _ in range(4):
        bins[rng.randrange(3)] += 1
    return max(bins)


@pytest.mark.parametrize("model", [fullest_bin, commonest])
def test_labels_that_are_never_read_are_renamed(model):
    assert "relabel" in text(after(model, merge_labels))
    agrees(model)


@pytest.mark.parametrize("model", [names_a_label, uses_the_draw, unequal_chances, some_of_the_bins])
def test_labels_that_matter_are_left_alone(model):
    agrees(model)


def birthday(rng, days=365):
    return rng.randint(1, days)


def drawn_before_the_test(rng):
    seen = []
    day = rng.randint(1, 365)
    while day not in seen:
        seen.append(day)
        day = rng.randint(1, 365)
    return len(seen) < 23


def drawn_in_the_test(rng):
    seen = set()
    while (day := birthday(rng)) not in seen:
        seen |= {day}
    return len(seen) < 23


def drawn_first_and_scanned_later(rng):
    days = [birthday(rng) for _ in range(23)]
    seen = set()
    for day in days:
        if day in seen:
            return True
        seen.add(day)
    return False


def until_two_are_alike(rng):
    days = []
    while len(set(days)) == len(days):
        days.append(birthday(rng))
    return len(days) <= 23


@pytest.mark.parametrize(
    "model",
    [drawn_before_the_test, drawn_in_the_test, drawn_first_and_scanned_later, until_two_are_alike],
)
def test_a_shared_birthday_in_other_spellings(model):
    assert odds.exact(model)[False] == pytest.approx(perm(365, 23) / 365**23)


def test_there_may_be_more_labels_than_len_can_count():
    def keys(rng):
        seen = set()
        for _ in range(2):
            seen.add(rng.randrange(2**64))
        return len(seen)

    assert odds.exact(keys, fractions=True)[1] == Fraction(1, 2**64)


def test_labels_too_large_for_numpy_raise():
    def hashes():
        seen = set()
        for _ in range(3):
            seen.add(np.random.randint(0, 2**64))
        return len(seen)

    with pytest.raises(odds.ModelError, match="out of bounds"):
        odds.exact(hashes, audit=False)


def _birthday(rng, person):
    return rng.randint(1, 365)


def test_a_helper_may_ignore_an_argument():
    def shared(rng):
        seen = set()
        for person in range(23):
            seen.add(_birthday(rng, person))
        return len(seen) < 23

    found = odds.exact(shared, fractions=True, max_states=1000)
    assert found[False] == Fraction(perm(365, 23), 365**23)


def test_a_set_that_gains_and_loses_labels_is_a_chain():
    def switches(rng):
        lit, turns = set(), 0
        while len(lit) < 3:
            turns += 1
            lamp = rng.randint(1, 3)
            if lamp in lit:
                lit.discard(lamp)
            else:
                lit.add(lamp)
        return turns

    found = odds.exact(switches, max_states=1000)
    assert found.mean() == pytest.approx(10)  # from corner to corner of a cube
