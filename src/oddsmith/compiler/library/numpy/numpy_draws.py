"""The functions of `numpy.random` and of a `Generator`: draw for draw, the interpreter's.

Only arguments that NumPy is sure to accept are handled here. With any others the trial goes back to
the interpreter, where NumPy itself judges them.
"""

import math
from dataclasses import dataclass
from operator import index
from typing import Any

import numpy as np

from oddsmith.compiler.library import draws
from oddsmith.compiler.library.intrinsics import (
    as_numpy,
    at,
    give_up,
    is_known,
    mismatch,
    next_float,
    refuse,
)
from oddsmith.compiler.library.numpy.array_functions import shaped
from oddsmith.compiler.library.numpy.arrays import array_of, as_array
from oddsmith.compiler.library.registry import by_value, methods_of
from oddsmith.model.rng import variates
from oddsmith.model.rng.numpy_random import BULK, LegacyNumpy, NumpyGenerator

_RNG = draws.Draws()
_LARGE = f"NumPy itself draws arrays of {BULK} or more, so they do not compile"
_MOST_IN_URN = 10**9
_LARGEST_MEAN = 1e9


def _few(count: Any) -> Any:
    if count >= BULK:
        if is_known(count):
            refuse(_LARGE, "Leave it so, or draw one value at a time in a loop")
        give_up(_LARGE)
    return give_up() if count < 0 else count


def _length(size: Any) -> Any:
    return give_up() if isinstance(size, bool) or size < 0 else index(size)


def _count(size: Any) -> Any:
    if not isinstance(size, tuple):
        return _few(_length(size))
    return _few(_length(size[0]) * (_length(size[1]) if len(size) > 1 else 1))


def _each(draw: Any, size: Any, *given: Any) -> Any:
    for argument in given:
        if not isinstance(argument, int | float | np.generic):
            mismatch("drawing with an array of parameters", "Draw for each in a loop")
    if size is None:
        return draw(*given)
    if not _count(size):
        give_up("an array is empty")
    return shaped(lambda _: draw(*given), size)


def _not_negative(number: Any) -> Any:
    """NumPy goes by the sign, and so objects to -0.0."""
    real = float(number)
    return real if real < math.inf and math.copysign(1.0, real) > 0 else give_up()


def _whole(number: Any) -> Any:
    if isinstance(number, int | np.int64) or (type(number) is float and number.is_integer()):
        return int(number)
    return give_up("a count is not a whole number")


def _integers(low: Any, high: Any, size: Any, dtype: Any, beyond: Any) -> Any:
    if dtype is not int and dtype is not np.int64:
        refuse("this dtype does not compile", "Leave it out")
    first, stop = (0, low) if high is None else (low, high)
    drawn = _each(lambda a, b: _RNG.randrange(int(a), int(b) + beyond), size, first, stop)
    return as_numpy(drawn) if size is None and dtype is not int else drawn


def _uniform(low: Any, high: Any) -> Any:
    _not_negative(float(high) - float(low))
    return _RNG.uniform(float(low), float(high))


def _gamma(shape: Any, scale: Any) -> Any:
    if min(_not_negative(shape), _not_negative(scale)) == 0:
        return 0.0
    return _RNG.gammavariate(float(shape), float(scale))


def _poisson(mean: Any) -> Any:
    return variates.poisson(_RNG, float(mean)) if 0 <= mean < _LARGEST_MEAN else give_up()


def _urn(good: Any, bad: Any, count: Any) -> Any:
    if min(good, bad) < 0 or not 0 < count <= good + bad < _MOST_IN_URN:
        give_up()
    return draws.hypergeometric(_whole(good), _whole(bad), _whole(count))


def _steps(chances: Any, size: Any) -> Any:
    if not isinstance(chances, list | tuple | np.ndarray):
        mismatch("probabilities that are not a list or an array", "Use list() on them")
    steps = draws.running_totals(chances, size)
    if abs(steps[-1] - 1) > 1e-8:  # NumPy allows 1.5e-8
        give_up()
    return steps


def _places(n: Any, count: Any, replace: Any, p: Any) -> Any:
    if p is None:
        return [draws.below(n) for _ in range(count)] if replace else draws.sampled(range(n), count)
    steps = _steps(p, n)
    if replace:
        return [draws.weighted(steps) for _ in range(count)]
    left, places = [float(chance) for chance in p], []
    for _ in range(count):
        places.append(draws.weighted(draws.running_totals(left, n)))
        left[places[-1]] = 0.0
    return places


@dataclass(frozen=True)
class _Shared:
    def random(self, size: Any = None) -> Any:
        return _each(next_float, size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return _each(_uniform, size, low, high)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return _each(lambda mu, sd: _RNG.gauss(float(mu), _not_negative(sd)), size, loc, scale)

    def standard_normal(self, size: Any = None) -> Any:
        return self.normal(0.0, 1.0, size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return _each(lambda mean: _not_negative(mean) * _RNG.expovariate(1.0), size, scale)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return _each(_gamma, size, shape, scale)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return _each(lambda x, y: _RNG.betavariate(_not_negative(x), _not_negative(y)), size, a, b)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return _each(lambda tries, q: _RNG.binomialvariate(_whole(tries), float(q)), size, n, p)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return _each(_poisson, size, lam)

    def geometric(self, p: Any, size: Any = None) -> Any:
        return _each(lambda q: variates.geometric(_RNG, q) if 0 < q <= 1 else give_up(), size, p)

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
        return _each(_urn, size, ngood, nbad, nsample)

    def multinomial(self, n: Any, pvals: Any) -> Any:
        chances = [float(chance) for chance in pvals]
        rest = sum(chances[:-1])
        if not isinstance(pvals, list | tuple | np.ndarray) or max(rest - 1e-13, max(chances)) > 1:
            give_up()
        draws.running_totals(chances, len(chances))
        chances[-1] = 0.0 if chances[-1] == 0 and 1 - rest < 2**-48 else max(0.0, 1 - rest)
        steps, counts = draws.running_totals(chances, len(chances)), np.zeros(len(chances), int)
        for _ in range(_few(_whole(n))):
            counts[draws.weighted(steps)] += 1
        return counts

    def choice(self, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        is_count = isinstance(a, int | np.int64)
        items = a if is_count else as_array(a)
        n = index(a) if is_count else len(items)
        if n <= 0:
            give_up()
        if size is None:
            place = draws.below(n) if p is None else draws.weighted(_steps(p, n))
            return place if is_count else at(items, place)
        places = _places(n, _count(size), replace, p)
        return shaped(lambda i: at(places, i) if is_count else at(items, at(places, i)), size)

    def shuffle(self, x: Any) -> None:
        if isinstance(x, np.ndarray):
            _few(len(x))
        _RNG.shuffle(x)

    def permutation(self, x: Any) -> Any:
        items = np.arange(x) if isinstance(x, int | np.int64) else array_of(x)
        _few(len(items))
        draws.shuffle_items(items)
        return items


@by_value
@methods_of(NumpyGenerator)
class Generator(_Shared):
    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: Any = False,
    ) -> Any:
        return _integers(low, high, size, dtype, 1 if endpoint else 0)


@by_value
@methods_of(LegacyNumpy)
class Legacy(_Shared):
    def default_rng(self, seed: Any = None) -> Any:
        _RNG.seed(seed)
        return Generator()

    def RandomState(self, seed: Any = None) -> Any:
        _RNG.seed(seed)
        return self

    def seed(self, seed: Any = None) -> None:
        _RNG.seed(seed)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return _integers(low, high, size, dtype, 0)

    random_sample = sample = ranf = _Shared.random

    def rand(self, *shape: Any) -> Any:
        return self.random(shape if shape else None)

    def randn(self, *shape: Any) -> Any:
        return self.standard_normal(shape if shape else None)
