"""What a uniform number meets keeps its own operators and its own kind of result."""

from fractions import Fraction

import numpy as np
import pytest

import oddsmith as odds
from oddsmith.solver import OnlySimulable


class Greatest(float):
    def __gt__(self, other):
        return True


class GreatestFraction(Fraction):
    def __gt__(self, other):
        return True


class Absorbing(float):
    def __radd__(self, other):
        return 7

    __rfloordiv__ = __radd__


class Curious:
    def __gt__(self, other):
        return type(other) is float


MASKED = np.ma.array([0.5, 0.5], mask=[0, 1])


@pytest.mark.parametrize(
    "model",
    [
        lambda rng: rng.random() < Greatest(0.5),
        lambda rng: rng.random() < GreatestFraction(1, 2),
        lambda rng: rng.random() + Absorbing(0.5) > 1,
        lambda rng: rng.random() // Absorbing(0.5),
        lambda rng: rng.random() < Curious(),
        lambda: int((np.random.random(2) < MASKED).sum()),
        lambda: int((np.random.random() < MASKED).sum()),
    ],
)
def test_an_operand_with_its_own_rules_is_refused(model):
    with pytest.raises(OnlySimulable, match="continuous draw"):
        odds.exact(model, audit=False)


def test_a_comparison_with_a_series_has_its_labels():
    chances = pytest.importorskip("pandas", "3").Series([0.5, 0.25], index=[1, 0])

    def model():
        hits = np.random.random(2) < chances
        return bool(hits[0]), bool(hits[np.random.randint(1, 2)])

    found = odds.exact(model, audit=False)
    assert (found[True, False], found[False, True]) == pytest.approx((1 / 8, 3 / 8))
