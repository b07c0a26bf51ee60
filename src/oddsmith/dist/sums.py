"""Sums of independent whole-number rolls, on plain mappings from total to chance.

Fractions give fractions. Floats are right in relative terms down to 1e-300, and chances too small
for a float are left out. Chances need not add up to 1: a cut tail stays cut.
"""

import math
from fractions import Fraction

from oddsmith.dist.polynomials import (
    Chance,
    Chances,
    Polynomial,
    Sparse,
    common_step,
    is_exact,
    storage,
)
from oddsmith.errors import TooLargeError

# Each is about ten seconds of work.
_MOST_SPARSE_STEPS = 5e7
_MOST_FLOAT_STEPS = 3e10
_MOST_FRACTION_BITS = 6e8
# A bell curve falls below the smallest float 38 standard deviations either side of its mean.
_DEVIATIONS_IN_A_FLOAT = 76


def add(a: Chances, b: Chances) -> dict[int, Chance]:
    """The sum of two rolls.

    >>> add({0: 0.5, 1: 0.5}, {10: 0.25, 11: 0.75})
    {10: 0.125, 11: 0.5, 12: 0.375}
    """
    if not (a and b):
        return {}
    exact, step = is_exact(a, b), common_step(a, b)
    left, right = _powers(a, step, exact), _powers(b, step, exact)
    steps, cells = len(a) * len(b), (max(left) + 1) * (max(right) + 1)
    kind = storage(exact=exact, steps=steps, filled=steps / cells)
    if kind is Sparse:
        _afford(steps * (20 if exact else 1), _MOST_SPARSE_STEPS, exact)
    elif exact:
        _afford((max(left) + max(right)) * (_bits(a) + _bits(b)), _MOST_FRACTION_BITS, exact)
    else:
        _afford(cells, _MOST_FLOAT_STEPS, exact)
    return kind.of(left).times(kind.of(right)).totals(min(a) + min(b), step)


def repeat(a: Chances, n: int) -> dict[int, Chance]:
    """The sum of `n` separate rolls of `a`.

    >>> repeat({1: Fraction(1, 2), 2: Fraction(1, 2)}, 2)
    {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}
    """
    exact = is_exact(a)
    if n == 0:
        return {0: Fraction(1) if exact else 1.0}
    if not a:
        return {}
    step = common_step(a)
    die = _powers(a, step, exact)
    width = n * max(die) + 1
    totals = min(width, _multisets(len(a), n, width))
    steps = totals**2 // 3 if n > 1 else 0
    kind = storage(exact=exact, steps=steps, filled=totals / width)
    if kind is Sparse:
        steps = min(steps, _multisets(len(a), (n + 1) // 2, width) ** 2)
        _afford(steps * (20 if exact else 1), _MOST_SPARSE_STEPS, exact)
    elif exact:
        _afford(width * n * _bits(a), _MOST_FRACTION_BITS, exact)
    else:
        bell = _DEVIATIONS_IN_A_FLOAT * _deviation(die) * math.sqrt(n) + max(die)
        _afford(min(width**2 // 3, bell**2), _MOST_FLOAT_STEPS, exact)
    return _power(kind.of(die), n).totals(n * min(a), step)


def _power(die: Polynomial, n: int) -> Polynomial:
    total = die
    for bit in f"{n:b}"[1:]:
        total = total.times(total)
        if bit == "1":
            total = total.times(die)
    return total


def _powers(roll: Chances, step: int, exact: bool) -> dict[int, Chance]:
    """The roll with its totals renumbered 0, 1, 2 and so on, in units of `step`."""
    least = min(roll)
    return {(total - least) // step: p if exact else float(p) for total, p in roll.items()}


def _multisets(faces: int, n: int, enough: int) -> int:
    """The ways that `n` dice can fall, order aside, or any number past `enough`."""
    ways = 1
    for i in range(1, min(faces - 1, n) + 1):
        ways = ways * (faces + n - i) // i
        if ways > enough:
            break
    return ways


def _bits(roll: Chances) -> int:
    return math.lcm(*{chance.denominator for chance in roll.values()}).bit_length()


def _deviation(roll: Chances) -> float:
    mean = sum(total * p for total, p in roll.items())
    return math.sqrt(sum((total - mean) ** 2 * p for total, p in roll.items()))


def _afford(work: float, most: float, exact: bool) -> None:
    if work > most:
        fix = "Use floats, or fewer or smaller dice." if exact else "Use fewer or smaller dice."
        raise TooLargeError(f"This sum has too many possible totals to work out. {fix}")
