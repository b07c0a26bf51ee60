from fractions import Fraction

import pytest

import oddsmith as odds
from oddsmith.solver import OnlySimulable


def test_a_stored_draw_is_split_by_each_comparison():
    def loot(rng):
        roll = rng.random() * 100
        if roll < 5:
            return "rare"
        return "common" if rng.randint(0, 1) or roll >= 55 else "junk"

    assert dict(odds.exact(loot, fractions=True)) == {
        "rare": Fraction(1, 20),
        "junk": Fraction(1, 4),
        "common": Fraction(7, 10),
    }


def test_thresholds_that_differ_by_rounding_leave_no_sliver():
    def spin(rng):
        u, edge = rng.random(), 0.0
        for sector in range(10):
            edge += 0.1
            if u < edge:
                return sector
        return "fell through"

    assert dict(odds.exact(spin)) == pytest.approx(dict.fromkeys(range(10), 0.1))


def test_whole_parts_and_one_comparison_of_two_draws():
    assert odds.exact(lambda rng: int(rng.uniform(0, 2.5)), fractions=True)[2] == Fraction(1, 5)
    assert odds.exact(lambda rng: rng.random() < 2 * rng.random())[True] == 0.75


@pytest.mark.parametrize(
    "model",
    [
        lambda rng: rng.random(),
        lambda rng: rng.random() + rng.random() < 1,
        lambda rng: rng.random() < rng.random() < rng.random(),
        lambda rng: rng.gauss(0, 1) > 0,
    ],
)
def test_a_value_that_is_needed_goes_to_simulation(model):
    with pytest.raises(OnlySimulable, match=r"test_uniform.py:\d+: .*simulate"):
        odds.exact(model)


def test_rescaling_the_rest_of_a_uniform_number_leaves_no_sliver():
    def loot(rng):
        u = rng.random()
        if u < 0.54:
            return "none"
        if u < 0.56:
            return "ab"[int((u - 0.54) * 100)]
        return "rare"

    assert dict(odds.exact(loot, audit=False)) == pytest.approx(
        {"none": 0.54, "a": 0.01, "b": 0.01, "rare": 0.44}
    )


def test_the_last_sliver_of_a_uniform_number_is_below_one():
    def top(rng):
        u = rng.random()
        return u < 1 - 2**-50, u < 1

    assert set(odds.exact(top, audit=False)) == {(True, True), (False, True)}
