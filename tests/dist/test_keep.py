import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith.dist.keep import keep, keep_among
from oddsmith.errors import TooLargeError
from tests.dist.test_sums import die


def naive_keep(dice, low, high, score):
    total = Counter()
    for roll in product(*(d.items() for d, n in dice for _ in range(n))):
        faces = sorted(face for face, _ in roll)[low : max(0, len(roll) - high)]
        total[sum(map(score, faces))] += math.prod(p for _, p in roll)
    return dict(total)


dice = st.dictionaries(
    st.integers(-4, 9), st.integers(1, 5).map(lambda w: Fraction(w, 20)), min_size=1, max_size=4
)
pools = st.tuples(st.tuples(dice, st.integers(0, 5))) | st.lists(
    st.tuples(dice, st.integers(0, 2)), min_size=2, max_size=3
)
scores = st.sampled_from([int, lambda face: (face > 4) - (face == 1), lambda face: face**11])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(pools, st.integers(0, 3), st.integers(0, 3), scores)
def test_agrees_with_sorting_every_roll(pool, low, high, score):
    expected = naive_keep(pool, low, high, score)
    options = {"drop_lowest": low, "drop_highest": high, "score": score}
    assert keep_among(pool, **options) == expected
    floats = [({face: float(p) for face, p in d.items()}, n) for d, n in pool]
    assert keep_among(floats, **options) == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.parametrize(("low", "high"), [(20, 0), (0, 25), (12, 9)])
def test_large_pools_have_the_mean_of_their_order_statistics(low, high):
    n, sides = 40, 12
    mean = sum(
        Fraction(math.comb(n, below) * face**below * (sides - face) ** (n - below), sides**n)
        for rank in range(low, n - high)
        for face in range(sides)
        for below in range(rank + 1)
    )
    exact = keep(die(sides, Fraction(1)), n, drop_lowest=low, drop_highest=high)
    assert sum(total * p for total, p in exact.items()) == mean
    floats = keep(die(sides), n, drop_lowest=low, drop_highest=high)
    assert floats == pytest.approx(exact, rel=1e-12, abs=0)


@pytest.mark.parametrize("ends", [(3, 0), (0, 3), (1, 2)])
@pytest.mark.parametrize("score", [int, lambda face: (face > 4) - (face == 1), lambda x: x % 4])
@pytest.mark.parametrize("rarest", [0, -math.inf])
def test_the_ways_for_large_pools_agree_on_small_ones(ends, score, rarest, monkeypatch):
    monkeypatch.setattr("oddsmith.dist.polynomials._FEW_STEPS", 0)
    monkeypatch.setattr("oddsmith.dist.keep._RAREST_IN_FLOATS", rarest)
    loaded = {1: Fraction(1, 2), 2: Fraction(1, 6), 7: Fraction(1, 3)}
    expected = naive_keep([(loaded, 6)], *ends, score)
    options = {"drop_lowest": ends[0], "drop_highest": ends[1], "score": score}
    assert keep(loaded, 6, **options) == expected
    floats = keep({face: float(p) for face, p in loaded.items()}, 6, **options)
    assert floats == pytest.approx(expected, rel=1e-13, abs=0)


def test_thousands_of_dice_keep_their_tails():
    best = keep(die(6), 3000, drop_lowest=2999)
    assert best[5] == pytest.approx(float(Fraction(5**3000 - 4**3000, 6**3000)), rel=1e-11, abs=0)


def test_hopeless_pools_are_refused():
    with pytest.raises(TooLargeError, match="Keeping 5,000 of 10,000"):
        keep(die(1000), 10_000, drop_lowest=5000)
