"""Games with no longest form: loops, counters, recursion and rare conditions."""

from fractions import Fraction
from math import comb

import pytest

import oddsmith as odds


def throws_to_six(rng):
    throws = 1
    while rng.randint(1, 6) < 6:
        throws += 1
    return throws


@pytest.mark.parametrize("fractions", [False, True])
@pytest.mark.parametrize("tolerance", [1e-4, 1e-12, 1e-30])
def test_a_counter_is_cut_at_the_tolerance(fractions, tolerance):
    found = odds.exact(throws_to_six, fractions=fractions, tolerance=tolerance)
    assert 0 < found.missing <= tolerance
    assert found[9] == pytest.approx(Fraction(5**8, 6**9))
    assert found.missing == pytest.approx((5 / 6) ** max(found), rel=1e-9, abs=0)


def test_a_finite_loop_has_nothing_missing_however_rare_its_end():
    def streak(rng):
        run = 0
        while run < 300 and rng.randint(0, 1):
            run += 1
        return run

    found = odds.exact(streak)
    assert (found[300], found.missing) == (2.0**-300, 0)


def test_a_score_that_goes_both_ways():
    def drift(rng):
        lead = 0
        while rng.randint(0, 1):
            lead += rng.choice([-1, 1])
        return lead

    assert odds.exact(drift)[0] == pytest.approx(3**-0.5)


def test_a_game_that_may_never_end():
    def stalemate(rng):
        stuck = rng.randint(1, 4) == 1
        while stuck or rng.randint(0, 1):
            pass
        return "over"

    found = odds.exact(stalemate, fractions=True)
    assert (found["over"], found.never_ends) == (Fraction(3, 4), Fraction(1, 4))


def types_a_page(rng):
    return all(rng.randrange(26) == 0 for _ in range(300))


def monkey(rng):
    while not types_a_page(rng):
        pass
    return "over"


def monkey_by_recursion(rng):
    return "over" if types_a_page(rng) else monkey_by_recursion(rng)


def monkey_or_stalemate(rng):
    stuck = rng.randint(1, 4) == 1
    while stuck or sum(rng.randint(1, 6) for _ in range(450)) > 450:
        pass
    return "over"


@pytest.mark.parametrize(
    ("model", "ends"), [(monkey, 1), (monkey_by_recursion, 1), (monkey_or_stalemate, 0.75)]
)
def test_a_way_out_that_is_too_unlikely_for_a_float_is_still_a_way_out(model, ends):
    found = odds.exact(model)
    assert (found["over"], found.never_ends) == pytest.approx((ends, 1 - ends))


def test_a_loop_keeps_all_its_ways_out_where_floats_hold_only_some():
    def nearly_all_ones(rng):
        while (total := sum(rng.randint(1, 6) for _ in range(397))) > 398:
            pass
        return total

    assert odds.exact(nearly_all_ones, timeout=20)[397] == pytest.approx(1 / 398)


def test_st_petersburg_has_no_mean():
    def pot(rng):
        prize = 2
        while rng.random() < 0.5:
            prize *= 2
        return prize

    with pytest.raises(odds.OddsmithError):
        odds.exact(pot).mean()


def serve(rng):
    return "server" if rng.random() < 0.4 else receive(rng)


def receive(rng):
    if rng.random() < 0.5:
        return "receiver"
    return serve(rng)


def test_calls_that_end_in_each_other_are_a_chain():
    found = odds.exact(serve, fractions=True)
    assert (found["server"], found.missing) == (Fraction(4, 7), 0)


def family(rng):
    return 1 + (family(rng) + family(rng) if rng.randint(1, 8) == 1 else 0)


def test_a_recursion_that_branches():
    found = odds.exact(family)
    assert found[5] == pytest.approx(2 * (1 / 8) ** 2 * (7 / 8) ** 3)
    assert found.mean() == pytest.approx(4 / 3)


def heads(rng, n=400):
    return n and rng.randint(0, 1) + heads(rng, n - 1)


def test_a_deep_recursion_is_followed_to_its_end():
    assert odds.exact(heads)[0] == 2.0**-400


def test_the_tolerance_applies_after_a_rare_condition():
    def long_wait(rng):
        throws = throws_to_six(rng)
        rng.require(throws > 400)
        return throws - 400

    found = odds.exact(long_wait)
    assert found[1] == pytest.approx(1 / 6, rel=1e-10)
    assert found.missing <= 1e-12


def test_a_condition_too_rare_for_a_float():
    def biased(rng):
        sides = rng.choice([1000, 1001])
        for _ in range(150):
            rng.require(rng.random() < 1 / sides)
        return sides

    assert odds.exact(biased)[1000] == pytest.approx(1 / (1 + (1000 / 1001) ** 150))


def test_a_condition_that_no_game_meets():
    with pytest.raises(odds.ModelError, match="no game"):
        odds.exact(lambda rng: rng.require(rng.randint(1, 6) > 6))


def test_a_rejection_loop():
    def both_boys(rng):
        while True:
            boys = sum(rng.randint(0, 1) for _ in range(6))
            if boys:
                return boys

    assert odds.exact(both_boys, fractions=True)[2] == Fraction(comb(6, 2), 63)
