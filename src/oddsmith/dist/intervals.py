"""Confidence intervals, and how many trials a precision takes."""

import math
from functools import cache
from statistics import NormalDist

from oddsmith.errors import InputError

LEVEL = 0.95


@cache
def critical(level: float = LEVEL, freedom: int | None = None) -> float:
    """How many standard errors reach from the middle of an interval to its end.

    `freedom` is Student's degrees of freedom, where the error itself rests on few values.
    """
    if not 0 < level < 1:
        raise InputError(f"level={level!r}: a level lies between 0 and 1, such as 0.95.")
    z = NormalDist().inv_cdf((1 + level) / 2)
    if freedom is None:
        return z
    if freedom < 1:
        return math.inf
    if freedom >= 200:  # the series is good to five digits here
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    while low < (angle := (low + high) / 2) < high:
        low, high = (angle, high) if _student(angle, freedom) < level else (low, angle)
    return math.sqrt(freedom) * math.tan(angle)


def _student(angle: float, freedom: int) -> float:
    """The chance that |t| < sqrt(freedom) * tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.

    >>> round(critical(0.95, 1), 3), round(critical(0.95, 4), 3), round(critical(0.99, 29), 3)
    (12.706, 2.776, 2.756)
    """
    odd = freedom % 2
    total, term = 0.0, math.cos(angle) ** odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


def wilson(share: float, trials: float, z: float = critical()) -> tuple[float, float]:
    """Wilson's interval for a probability. It has width even where `share` is 0 or 1."""
    if not trials or math.isinf(z):
        return 0.0, 1.0
    pull = z * z / trials
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return (
        max(0.0, middle - half) if share > 0 else 0.0,
        min(1.0, middle + half) if share < 1 else 1.0,
    )


def trials_needed(trials: int, half_width: float, precision: float) -> int:
    """The trials that narrow an interval to `precision`, if `trials` gave `half_width`."""
    return math.ceil(trials * (half_width / precision) ** 2)
