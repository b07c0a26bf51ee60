"""Single values of NumPy's distributions, drawn from an `Rng`.

NumPy has already accepted the arguments. They are converted here as NumPy converts them, except
that a `Fraction` stays one, for answers in fractions.
"""

import math
from fractions import Fraction
from typing import Any

from oddsmith.model.rng.generator import Rng

_LARGEST = 2**63 - 1
_ROUNDING = 2**-48


def random(rng: Rng) -> float:
    return rng.random()


def integer(rng: Rng, low: Any, high: Any) -> int:
    return rng.randrange(int(low), int(high))


def integer_up_to(rng: Rng, low: Any, high: Any) -> int:
    return rng.randrange(int(low), int(high) + 1)


def uniform(rng: Rng, low: Any, high: Any) -> float:
    return rng.uniform(_number(low), _number(high))


def normal(rng: Rng, loc: Any, scale: Any) -> float:
    return rng.gauss(float(loc), float(scale))


def exponential(rng: Rng, scale: Any) -> float:
    return float(scale) * rng.expovariate(1.0)


def gamma(rng: Rng, shape: Any, scale: Any) -> float:
    shape, scale = float(shape), float(scale)
    if 0 < shape < math.inf and scale > 0:
        return rng.gammavariate(shape, scale)
    return float(shape * scale)  # zero, infinity or nan, as in NumPy


def beta(rng: Rng, a: Any, b: Any) -> float:
    a, b = float(a), float(b)
    if a < math.inf and b < math.inf:
        return rng.betavariate(a, b)
    return 0.0 if a < b else math.nan


def binomial(rng: Rng, n: Any, p: Any) -> int:
    return rng.binomialvariate(int(n), _number(p))


def poisson(rng: Rng, mean: Any) -> int:
    return rng._poisson(float(mean))


def geometric(rng: Rng, p: Any) -> int:
    return min(rng._geometric(_number(p)), _LARGEST)


def hypergeometric(rng: Rng, good: Any, bad: Any, draws: Any) -> int:
    return rng._hypergeometric(int(good), int(bad), int(draws))


def multinomial(rng: Rng, n: int, pvals: list[Any]) -> list[int]:
    """The last probability is whatever the others leave."""
    chances = list(map(_number, pvals[:-1]))
    left = 1 - sum(chances)
    is_rounding = not pvals[-1] and left < _ROUNDING  # as after 0.7, 0.2 and 0.1
    chances.append(0.0 if is_rounding else max(0.0, left))
    counts = [0] * len(chances)
    for _ in range(n):
        counts[rng._weighted(chances)] += 1
    return counts


def hand(rng: Rng, colours: list[int], draws: int) -> list[int]:
    """How many of each colour are among `draws` items taken without replacement."""
    others, counts = sum(colours), []
    for copies in colours:
        others -= copies
        counts.append(rng._hypergeometric(copies, others, draws))
        draws -= counts[-1]
    return counts


def places(
    rng: Rng, n: int, count: int, replace: bool, p: list[Any] | None, shuffle: bool
) -> list[int]:
    """Which of `n` items `choice` takes, in its order."""
    if not count:
        return []
    if p is None:
        if replace:
            return [rng._below(n) for _ in range(count)]
        return rng.sample(range(n), count) if shuffle else _unshuffled(rng, n, count)
    weights, taken = list(map(_number, p)), []
    for _ in range(count):
        taken.append(rng._weighted(weights))
        if not replace:
            weights = [0 if place == taken[-1] else weight for place, weight in enumerate(weights)]
    return taken


def _unshuffled(rng: Rng, n: int, count: int) -> list[int]:
    """Floyd's method, which NumPy uses up to 500 items. All sets are as likely, but not orders."""
    taken: dict[int, None] = {}
    for last in range(n - count, n):
        place = rng._below(last + 1)
        taken[last if place in taken else place] = None
    return list(taken)


def _number(value: Any) -> Any:
    return value if type(value) is Fraction else float(value)
