"""The numbers that probabilities are kept in: floats, or FLINT's fractions."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any, NoReturn, TypeAlias

from oddsmith.dist.ratios import in_lowest_terms
from oddsmith.model.signals import Refusal

Weight: TypeAlias = Any

SMALLEST = 1e-290
"""Beside a smaller chance than this, a float may have lost others that are nearly as large."""
_ROUNDING = Fraction(1, 10**14)
_LAST_BITS = Fraction(1, 2**51)
_SHORT_DENOMINATOR, _LARGEST_DENOMINATOR = 10**4, 10**6


class Floats:
    """Probabilities as floats."""

    exact = False
    one: Weight = 1.0

    def ratio(self, top: int, bottom: int) -> Weight:
        """The quotient of two whole numbers, however large."""
        return top / bottom

    def of(self, number: Any) -> Weight:
        """A number that the model supplied."""
        return float(number)

    def public(self, weight: Weight) -> Any:
        """`weight` as a float or a `Fraction`."""
        return weight

    def shares(self, weights: Iterable[Any]) -> list[Weight]:
        """The model's weights, scaled to add up to one."""
        listed = [self.of(weight) for weight in weights]
        total = sum(listed) if self.exact else math.fsum(listed)
        return [weight / total for weight in listed]


class Fractions(Floats):
    """Probabilities as fractions. FLINT's are about ten times as fast as Python's."""

    exact = True

    def __init__(self, *, literal: bool = False) -> None:
        from flint import fmpq

        self._make = fmpq
        self._literal = literal
        self.one = fmpq(1)

    def ratio(self, top: int, bottom: int) -> Weight:
        return self._make(top, bottom)

    def of(self, number: Any) -> Weight:
        if isinstance(number, self._make):
            return number
        if isinstance(number, Rational):
            return self._make(int(number.numerator), int(number.denominator))
        if self._literal or isinstance(number, Decimal):
            return self._make(*number.as_integer_ratio())
        return self.of(simplest(float(number)))

    def public(self, weight: Weight) -> Any:
        return in_lowest_terms(int(weight.numerator), int(weight.denominator))


def simplest(number: float) -> Fraction:
    """The simplest fraction within rounding error of `number`.

    >>> simplest(1 - 0.55), simplest(1 / 3)
    (Fraction(9, 20), Fraction(1, 3))
    """
    given = Fraction(number)
    near = given.limit_denominator(_LARGEST_DENOMINATOR)
    # A tiny chance, or the want of one, is not an error of rounding.
    lost = given != near and (near.denominator == 1 and abs(near - given) > _LAST_BITS * abs(near))
    # Fractions with long denominators lie so close together that one may be near by accident.
    slack = _ROUNDING if near.denominator <= _SHORT_DENOMINATOR else _LAST_BITS
    if lost or abs(near - given) > slack * max(Fraction(1), abs(given)):
        refuse_as_fraction(number)
    return near


def refuse_as_fraction(number: float) -> NoReturn:
    """Refuse a float that stands for no simple fraction."""
    raise Refusal(
        f"{number!r} is not close to any fraction with a denominator up to a million. "
        "Write it as a Fraction, or leave out fractions=True."
    )
