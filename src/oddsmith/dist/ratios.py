"""Works on many large Fractions without paying for a greatest common divisor each time."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

_SMALL_FACTORS = math.lcm(*range(1, 128)) ** 2
_FEW_BITS = 400
_recent = lru_cache(maxsize=512)(Fraction)  # the rows of a chain repeat a few chances


@Rational.register
class _Reduced:
    """`Fraction` takes the terms of any rational as they are."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


def in_lowest_terms(top: int, bottom: int) -> Fraction:
    """The Fraction of two numbers that are known to have no common factor."""
    if bottom.bit_length() < _FEW_BITS:
        return _recent(top, bottom)
    reduced: Any = _Reduced(top, bottom)
    return Fraction(reduced)


def like(zero: Any, fraction: Any) -> Any:
    """The fraction as one of Python's or one of FLINT's, whichever `zero` is."""
    if (kind := type(zero)) is type(fraction):
        return fraction
    make = in_lowest_terms if kind is Fraction else kind
    return make(int(fraction.numerator), int(fraction.denominator))


def over(tops: Iterable[int], denominator: int) -> Iterator[Fraction]:
    """Each number over the denominator, which for dice is made of a few small primes.

    >>> list(over([2, 3, 12], 6**200)) == [Fraction(top, 6**200) for top in (2, 3, 12)]
    True
    """
    primes = math.gcd(denominator, _SMALL_FACTORS)
    if (bits := denominator.bit_length()) < _FEW_BITS or pow(primes, bits, denominator):
        yield from (Fraction(top, denominator) for top in tops)
        return
    for top in tops:
        bottom, common = denominator, primes
        while (common := math.gcd(common, top, bottom)) > 1:
            top, bottom, common = top // common, bottom // common, common**2
        yield in_lowest_terms(top, bottom)


def added(terms: Iterable[Any]) -> Any:
    """The sum of some Fractions, of which many have the same denominator, and of other numbers."""
    tops: dict[int, int] = {}
    others = []
    for term in terms:
        if type(term) is Fraction:
            tops[term.denominator] = tops.get(term.denominator, 0) + term.numerator
        else:
            others.append(term)
    bottom = math.lcm(*tops)
    return sum(others, Fraction(sum(top * (bottom // d) for d, top in tops.items()), bottom))


def as_whole(chances: Iterable[Any]) -> tuple[list[int], int]:
    """Fractions as whole numbers over their least common denominator.

    >>> as_whole([Fraction(1, 2), Fraction(1, 3)])
    ([3, 2], 6)
    """
    ratios = [(int(chance.numerator), int(chance.denominator)) for chance in chances]
    denominator = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (denominator // bottom) for top, bottom in ratios], denominator
