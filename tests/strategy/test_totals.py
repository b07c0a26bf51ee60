"""A running total is counted apart only where it adds as a plain number does."""

from contextlib import suppress

import numpy as np
import pytest

import oddsmith as odds
from oddsmith.solver.choices import exploring
from oddsmith.solver.paths.signals import Unexplored
from oddsmith.strategy import entry

LAST = 262 if np.__version__.startswith("1.") else 6  # a byte wraps round from NumPy 2


def a_byte_is_returned_with_it(rng):
    total = 250
    for turn in range(2):
        total += rng.decide([0, 1], seeing=(turn,))
    return total + np.uint8(10)


def a_byte_is_added_last(rng):
    total = 250
    for turn in range(2):
        total += rng.decide([0, 1], seeing=(turn,))
    total += np.uint8(10)
    return total


def a_huge_float_swallows_it(rng):
    total = 0
    for turn in range(2):
        total += rng.decide([0, 1], seeing=(turn,))
    return total + 1e17 - 1e17


def a_huge_float_comes_and_goes(rng):
    total = 0
    for turn in range(2):
        total += rng.decide([0, 1], seeing=(turn,))
    total += 1e17
    total -= 1e17
    return total


def a_huge_whole_number_does_not_swallow_it(rng):
    total = 10**17
    for turn in range(2):
        total += rng.decide([0, 1], seeing=(turn,))
    return total - 10**17


def two_huge_totals_cancel(rng):
    mine, yours = 10**17, 10**17
    for turn in range(2):
        mine += rng.decide([0, 2], seeing=(turn,))
        yours += 1
    return mine - yours


def a_huge_float_ends_a_game_of_turns(rng):
    free, total = [1, 2], 0
    while free:
        die = rng.randint(1, 2)
        box = rng.decide(free, seeing=(free, die))
        free.remove(box)
        total += box * die
    return total + 1e17 - 1e17


def a_truth_is_returned_with_one_of_numpys(rng):
    total = True
    if rng.decide([0, 1], seeing=()):
        total -= 1
    return total + (np.array([1, 2])[1] > 1)


def numpys_truths_are_added_to_a_truth(rng):
    free, total = [1, 2], False
    while free:
        die = rng.randint(1, 2)
        box = rng.decide(free, seeing=(free, die))
        free.remove(box)
        total += np.array([box, die]).sum() > 1
    return total


def compiled_first(in_python, compiled, *args, **options):
    with suppress(Unexplored):
        return next(filter(None, compiled()))
    return in_python()


@pytest.mark.parametrize("way", ["in Python", "compiled", "by turns"])
@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("game", "value"),
    [
        (a_byte_is_returned_with_it, LAST),
        (a_byte_is_added_last, LAST),
        (a_huge_float_swallows_it, 0),
        (a_huge_float_comes_and_goes, 0),
        (a_huge_whole_number_does_not_swallow_it, 2),
        (two_huge_totals_cancel, 2),
        (a_huge_float_ends_a_game_of_turns, 0),
        (a_truth_is_returned_with_one_of_numpys, 1),
        (numpys_truths_are_added_to_a_truth, 1),
    ],
)
def test_the_value_is_pythons_own_without_the_audit(game, value, way, monkeypatch):
    if way == "compiled":
        monkeypatch.setattr(exploring, "sooner", compiled_first)
    elif way == "by turns":
        monkeypatch.setattr(entry, "_FEW_STATES", (0, 0))
    monkeypatch.setattr(entry, "problem_with", lambda solution: "")
    assert odds.best(game).value == value


def a_hand_is_added_die_by_die(rng):
    total, hand = 0, []
    for _ in range(6):
        hand.append(rng.randint(1, 4))
    if rng.decide([0, 1], seeing=sum(hand)):
        for die in hand:
            total += die
    return total


def test_the_guard_on_a_total_reads_no_order():
    assert odds.best(a_hand_is_added_die_by_die, max_states=2000).value == pytest.approx(15)


def test_a_loop_that_the_rival_can_leave_is_not_said_to_be_unbounded():
    def game(rng):
        total = 0
        while rng.decide([0, 1], seeing=()):
            total += 1
            if rng.decide([0, 1], seeing=(), player=1):
                return total + 2
        return total

    with pytest.raises(odds.ModelError, match="may be unbounded"):
        odds.best(game)


def dealer(rng, shuffles):
    shuffles[0] += 1
    return rng


def test_what_finds_the_shuffler_still_runs_in_compiled_code(monkeypatch):
    def game(rng):
        shuffles = [0]
        deck = [1, 2, 3]
        dealer(rng, shuffles).shuffle(deck)
        card = deck.pop()
        return card * rng.decide([0, 1], seeing=(card,)) + shuffles[0]

    monkeypatch.setattr(exploring, "sooner", compiled_first)
    monkeypatch.setattr(entry, "problem_with", lambda solution: "")
    assert odds.best(game).value == pytest.approx(3)
