import math
import random
from fractions import Fraction

import pytest

from oddsmith.dist.ratios import added, over


@pytest.mark.parametrize("denominator", [1, 36, 6**300, 100**90 * 7, 6**200 * 1009**3, 2**999])
def test_fractions_come_in_lowest_terms(denominator):
    pick = random.Random(1)
    tops = [
        pick.randrange(denominator) * 2 ** pick.randrange(400) * 3 ** pick.randrange(40) * 1009
        for _ in range(50)
    ] + [0, 1, denominator]
    for top, found in zip(tops, over(tops, denominator), strict=True):
        common = math.gcd(top, denominator)
        assert type(found) is Fraction
        assert found.as_integer_ratio() == (top // common, denominator // common)


def test_a_sum_is_what_sum_gives():
    terms = [Fraction(k, 36) for k in range(-5, 40)]
    for more in ([], [3], [0.5]):
        found, expected = added(terms + more), sum(terms + more)
        assert (found, type(found)) == (expected, type(expected))
    assert added([]) == 0
