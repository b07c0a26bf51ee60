"""A running total is counted apart only where it adds as a plain number does."""

import numpy as np
import pytest

import oddsmith as odds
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


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("game", "value"),
    [
        (a_byte_is_returned_with_it, LAST),
        (a_byte_is_added_last, LAST),
        (a_huge_float_swallows_it, 0),
    ],
)
def test_the_value_is_pythons_own_without_the_audit(game, value, monkeypatch):
    monkeypatch.setattr(entry, "problem_with", lambda solution: "")
    assert odds.best(game).value == value
