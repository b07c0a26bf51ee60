"""Polynomials whose coefficient of x**k is the chance of a total of k.

Adding two rolls multiplies their polynomials. There are three ways to store one, with the same
methods, so that an algorithm is written once:

    Sparse     a dict            small problems, and totals that lie far apart
    Dense      a NumPy array     floats
    Rational   FLINT's fmpq_poly fractions

Floats are multiplied term by term, never by FFT. Every term is positive, so nothing cancels and
a chance of 1e-300 has as many right digits as one of 0.1; an FFT gives noise below 1e-16.
"""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from oddsmith.dist.ratios import as_whole, over

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

# A float or a Fraction, the same throughout one call, which the type checker cannot follow.
Chance = Any
Chances = Mapping[int, Chance]

# Up to this many multiplications take a few milliseconds in plain Python. To load NumPy or FLINT
# takes a hundred, and in a browser, seconds.
_FEW_STEPS = 60_000
_LIFT = 2.0**500


class Polynomial(Protocol):
    @classmethod
    def of(cls, chances: Chances) -> Self: ...

    def times(self, other: Self) -> Self: ...

    def plus(self, other: Self, weight: Chance, shift: int) -> Self:
        """This polynomial plus weight * x**shift * other."""

    def powers(self, weights: Sequence[Chance]) -> Self:
        """The sum of weights[k] * self**k, for one weight or more."""

    def totals(self, start: int, step: int) -> dict[int, Chance]:
        """The chance of each total `start + step * power`, rising, but for floats too small."""


P = TypeVar("P", bound=Polynomial)


def is_exact(*rolls: Mapping[Any, Chance]) -> bool:
    """Whether no chance is a float."""
    kinds = {kind for roll in rolls for kind in set(map(type, roll.values()))}
    return not any(issubclass(kind, float) for kind in kinds)


def storage(*, exact: bool, steps: float, filled: float) -> type[Polynomial]:
    """The best storage for about `steps` multiplications, given the share of powers in use."""
    if filled < 1 / 64 or steps < _FEW_STEPS:
        return Sparse
    return Rational if exact else Dense


def common_step(*rolls: Iterable[int]) -> int:
    """The largest step that separates the totals within every roll: 10 for 10, 20, 50."""
    step = 0
    for roll in rolls:
        first, *others = roll
        step = math.gcd(step, *(total - first for total in others))
    return step or 1


def _horner(polynomial: P, weights: Sequence[Chance]) -> P:
    total = polynomial.of({})
    for weight in reversed(weights):
        total = total.times(polynomial).plus(polynomial.of({0: weight}), 1, 0)
    return total


def _product(a: Iterable[tuple[int, Chance]], b: list[tuple[int, Chance]]) -> dict[int, Chance]:
    product: dict[int, Chance] = {}
    for i, p in a:
        for j, q in b:
            product[i + j] = product.get(i + j, 0) + p * q
    return product


@dataclass(slots=True)
class Sparse:
    chances: Chances

    @classmethod
    def of(cls, chances: Chances) -> Sparse:
        return cls(chances)

    def times(self, other: Sparse) -> Sparse:
        a, b = self.chances, other.chances
        if min(len(a), len(b)) < 2 or not is_exact(a, b):
            return Sparse(_product(a.items(), list(b.items())))
        (left, below), (right, times) = as_whole(a.values()), as_whole(b.values())
        ways = _product(zip(a, left, strict=True), list(zip(b, right, strict=True)))
        return Sparse(dict(zip(ways, over(ways.values(), below * times), strict=True)))

    def plus(self, other: Sparse, weight: Chance, shift: int) -> Sparse:
        total = dict(self.chances)
        for power, chance in other.chances.items():
            total[power + shift] = total.get(power + shift, 0) + weight * chance
        return Sparse(total)

    def powers(self, weights: Sequence[Chance]) -> Sparse:
        return _horner(self, weights)

    def totals(self, start: int, step: int) -> dict[int, Chance]:
        return {
            start + step * power: chance
            for power, chance in sorted(self.chances.items())
            if (chance >= sys.float_info.min if isinstance(chance, float) else chance)
        }


@dataclass(slots=True)
class Dense:
    start: int
    chances: NDArray[float64]

    @classmethod
    def of(cls, chances: Chances) -> Dense:
        import numpy as np

        start = min(chances, default=0)
        array = np.zeros(max(chances, default=-1) - start + 1)
        array[[power - start for power in chances]] = list(chances.values())
        return cls(start, array)

    def times(self, other: Dense) -> Dense:
        import numpy as np

        a, b, start = self.chances, other.chances, self.start + other.start
        if not (len(a) and len(b)):
            return Dense.of({})
        if len(a) * len(b) < 200_000:
            return Dense(start, np.convolve(a, b))
        # Lifting keeps the products out of the subnormal range, where a CPU is 50 times slower.
        product = _squared(a * _LIFT) if a is b else np.convolve(a * _LIFT, b * _LIFT)
        product *= _LIFT**-2
        (used,) = product.nonzero()
        if not len(used):
            return Dense.of({})
        return Dense(start + int(used[0]), product[used[0] : used[-1] + 1])

    def plus(self, other: Dense, weight: Chance, shift: int) -> Dense:
        import numpy as np

        a, b, b_start = self.chances, other.chances, other.start + shift
        if not len(a):
            return Dense(b_start, weight * b)
        start = min(self.start, b_start)
        i, j = self.start - start, b_start - start
        total = np.zeros(max(i + len(a), j + len(b)))
        total[i : i + len(a)] = a
        total[j : j + len(b)] += weight * b
        return Dense(start, total)

    def powers(self, weights: Sequence[Chance]) -> Dense:
        return _horner(self, weights)

    def totals(self, start: int, step: int) -> dict[int, Chance]:
        totals = itertools.count(start + step * self.start, step)
        trusted = (self.chances >= sys.float_info.min).tolist()
        return dict(itertools.compress(zip(totals, self.chances.tolist(), strict=False), trusted))


def _squared(terms: Any) -> Any:
    """(a + b)² is a² + 2ab + b², which saves up to half of the multiplications."""
    import numpy as np

    if (half := len(terms) // 2) < 400:
        return np.convolve(terms, terms)
    low, high = terms[:half], terms[half:]
    square = np.concatenate([_squared(low), [0], _squared(high)])
    square[half : half + len(terms) - 1] += np.convolve(2 * low, high)
    return square


@dataclass(slots=True)
class Rational:
    start: int
    chances: Any

    @classmethod
    def of(cls, chances: Chances) -> Rational:
        from flint import fmpq_poly

        start = min(chances, default=0)
        ways, denominator = as_whole(chances.values())
        numerators = [0] * (max(chances, default=-1) - start + 1)
        for power, count in zip(chances, ways, strict=True):
            numerators[power - start] = count
        return cls(start, fmpq_poly(numerators, denominator))

    def times(self, other: Rational) -> Rational:
        return Rational(self.start + other.start, self.chances * other.chances)

    def plus(self, other: Rational, weight: Chance, shift: int) -> Rational:
        from flint import fmpq

        scaled = other.chances * fmpq(weight.numerator, weight.denominator)
        gap = other.start + shift - self.start
        if not self.chances:
            return Rational(other.start + shift, scaled)
        if gap >= 0:
            return Rational(self.start, self.chances + scaled.left_shift(gap))
        return Rational(self.start + gap, self.chances.left_shift(-gap) + scaled)

    def powers(self, weights: Sequence[Chance]) -> Rational:
        from flint import fmpq_poly

        if self.start >= 0:
            return Rational(0, fmpq_poly(*as_whole(weights))(self.chances.left_shift(self.start)))
        return _horner(self, weights)

    def totals(self, start: int, step: int) -> dict[int, Chance]:
        totals = itertools.count(start + step * self.start, step)
        ways = list(map(int, self.chances.numer().coeffs()))
        chances = over(filter(None, ways), int(self.chances.denom()))
        return dict(zip(itertools.compress(totals, ways), chances, strict=True))
