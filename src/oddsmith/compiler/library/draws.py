"""The methods of `rng` and of the `random` module: draw for draw, those of `StreamRng`."""

import bisect
import collections
import itertools
import math
from dataclasses import dataclass
from operator import index
from typing import Any

import numpy as np

from oddsmith.compiler.library import decisions
from oddsmith.compiler.library.containers.sequences import INDEXED
from oddsmith.compiler.library.intrinsics import (
    Span,
    Unordered,
    Unrolled,
    at,
    blank,
    changing,
    each,
    give_up,
    is_exploring,
    mismatch,
    next_below,
    next_float,
    pinned,
    put,
    reject,
    throw,
    weighted_outcomes,
    wrapped,
)
from oddsmith.compiler.library.registry import by_value, methods_of, splits
from oddsmith.model.rng import variates
from oddsmith.model.rng.arguments import RANGES_TAKE_FLOATS
from oddsmith.model.rng.generator import Rng
from oddsmith.model.rng.stream import ONE_FLOAT, SMALL_POOL

_FEW = 16
LEAST_SHARE = 1e-5
"""Exploring takes a weight to be the gap between two running totals, which loses a smaller one."""


def below(count: Any) -> Any:
    if count <= 0:
        give_up()
    return next_below(count) if is_exploring() or count <= ONE_FLOAT else _below_large(count)


def _below_large(count: Any) -> Any:
    high = 1 << ((count - 1).bit_length() - 32)
    while True:
        value = next_below(high) << 32 | next_below(ONE_FLOAT)
        if value < count:
            return value


def one_of(items: Any) -> Any:
    if not isinstance(items, INDEXED):
        return items[below(len(items))]
    if not len(items):
        throw(IndexError)
    return at(items, next_below(len(items)))


def running_totals(weights: Any, size: Any) -> Any:
    steps = blank(list, size, size)
    place, total = 0, 0.0
    for weight in weights:
        total += float(weight)
        # Whole weights add up in floats just as they do in integers, until they are very large.
        if place == size or weight < 0 or (total > 2.0**53 and not isinstance(weight, float)):
            give_up()
        if isinstance(weight, np.bool_):
            give_up("NumPy's booleans do not add up as numbers")
        if is_exploring() and 0 < weight < total * LEAST_SHARE:
            give_up("a very small weight is not explored in compiled code")
        put(steps, place, total)
        place += 1
    if place < size or not 0 < total < math.inf:
        give_up()
    return steps


def weighted(steps: Any) -> Any:
    last = len(steps) - 1
    point, passed = next_float() * at(steps, last), 0
    if last > _FEW:
        return bisect.bisect(steps, point, 0, last)
    for i in Span(0, last):
        passed = wrapped("add", passed, at(steps, i) <= point)
    return passed


def shuffle_items(sequence: Any) -> None:
    size, items = len(sequence), pinned(sequence)
    for done in Span(0, size - 1):
        left = wrapped("sub", size, done)
        place, last = next_below(left), wrapped("sub", left, 1)
        item = at(items, last)
        put(items, last, at(items, place))
        put(items, place, item)


def sampled(population: Any, k: Any) -> Any:
    size = len(population)
    if not 0 <= k <= size:
        give_up()
    drawn = blank(list, k + 2, k)
    if isinstance(population, range) and size > SMALL_POOL + 10 * k:
        moved: Any = {}
        for i in Span(0, k):
            place = below(size - i)
            put(drawn, i, population[moved.get(place, place)])
            moved[place] = moved.get(size - i - 1, size - i - 1)
        return drawn
    pool, hand = pinned(list(population)), pinned(drawn)
    for i in Span(0, k):
        left = wrapped("sub", size, i)
        place = next_below(left)
        put(hand, i, at(pool, place))
        put(pool, place, at(pool, wrapped("sub", left, 1)))
    return drawn


def hypergeometric(good: Any, bad: Any, draws: Any) -> Any:
    found = 0
    for done in Span(0, draws):
        wanted, left = good - found, good + bad - done
        if wanted == left or (wanted and below(left) < wanted):
            found += 1
    return found


@splits
def _whole(number: Any) -> Any:
    if RANGES_TAKE_FLOATS and isinstance(number, float) and number.is_integer():
        return int(number)
    return give_up() if isinstance(number, float) else index(number)


def _count(number: Any) -> Any:
    return give_up() if number < 0 else index(number)


def _in_order(items: Any, reverse: Any) -> Any:
    ordered = sorted(items)
    return ordered[::-1] if reverse else ordered


def _dealt(cards: Any, copies_of: Any, sizes: Any) -> Any:
    room, undealt = list(sizes), sum(copies_of.values())
    for card in cards:
        copies = copies_of[card]
        places, undealt, hand = undealt, undealt - copies, 0

        def held(size: Any) -> Any:
            nonlocal places, copies, hand
            places -= room[hand]
            count = hypergeometric(room[hand], places, copies)
            room[hand] -= count
            copies, hand = copies - count, hand + 1
            return count

        yield (card, *each(held, sizes))


@by_value
@methods_of(Rng)
@dataclass(frozen=True)
class Draws:
    def Random(self, x: Any = None) -> Any:
        self.seed(x)
        return self

    def seed(self, a: Any = None) -> None:
        if a is not None:
            give_up("it sets a seed")

    def require(self, condition: Any) -> None:
        if not condition:
            reject()

    def decide(self, options: Any, *, seeing: Any, player: Any = 0) -> Any:
        return decisions.followed(options, seeing, player)

    def draw(self, dist: Any) -> Any:
        outcomes, steps = _outcomes(dist)
        return at(outcomes, weighted(steps))

    def deal(self, deck: Any, *sizes: Any, reverse: Any = False) -> Any:
        copies_of = collections.Counter(deck if isinstance(deck, dict) else list(Unordered(deck)))
        wanted = sum(_count(size) for size in Unrolled(sizes))
        if not sizes or wanted > sum(_count(copies) for copies in copies_of.values()):
            give_up()
        return _dealt(_in_order(copies_of, reverse), copies_of, each(index, sizes))

    def pool(self, n: Any, die: Any, *, reverse: Any = False) -> Any:
        if isinstance(die, int | np.int64):
            sides = give_up() if die < 1 else index(die)
            counts = [0] * sides
            for _ in range(_count(n)):
                counts[below(sides)] += 1
            return zip(
                range(sides, 0, -1) if reverse else range(1, sides + 1), counts, strict=False
            )
        faces, steps = _faces(die, reverse)
        tally = [0] * len(faces)
        for _ in range(_count(n)):
            tally[weighted(steps)] += 1
        return zip(faces, tally, strict=False)

    def random(self) -> Any:
        return next_float()

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> Any:
        if stop is None:
            return below(_whole(start)) if step == 1 else give_up()
        first, stride = _whole(start), _whole(step)
        count = _whole(stop) - first if stride == 1 else len(range(first, _whole(stop), stride))
        return wrapped("add nsw", first, wrapped("mul nsw", stride, below(count)))

    def randint(self, a: Any, b: Any) -> Any:
        low = _whole(a)
        return wrapped("add nsw", low, below(_whole(b) - low + 1))

    def getrandbits(self, k: Any) -> Any:
        return below(1 << index(k))

    def choice(self, seq: Any) -> Any:
        return one_of(seq)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1
    ) -> Any:
        count = max(index(k), 0)
        drawn = blank(list, count + 2, count)
        if weights is None and cum_weights is None:
            for i in Span(0, count):
                put(drawn, i, one_of(population))
            return drawn
        if weights is not None and cum_weights is not None:
            give_up()
        size = len(population)
        steps = _as_steps(cum_weights, size) if weights is None else running_totals(weights, size)
        for i in Span(0, count):
            put(drawn, i, population[weighted(steps)])
        return drawn

    def sample(self, population: Any, k: Any, *, counts: Any = None) -> Any:
        if not isinstance(population, list | tuple | range | str | collections.deque):
            mismatch("sampling from anything but a sequence", "Use sorted() or list() on it")
        if counts is None:
            return sampled(population, index(k))
        pairs = zip(population, list(counts), strict=True)
        return sampled([item for item, n in pairs for _ in range(_count(n))], index(k))

    def shuffle(self, x: Any) -> None:
        if isinstance(x, np.ndarray):
            x._about_to_change()  # type: ignore[attr-defined]
        elif isinstance(x, list | collections.deque):
            changing(x)
        else:
            mismatch("shuffling anything but a list", "Use list() on it")
        shuffle_items(x)

    def binomialvariate(self, n: Any = 1, p: Any = 0.5) -> Any:
        if not 0 <= p <= 1:
            give_up()
        if not is_exploring():
            return variates.binomial(self, _count(n), p)
        hits = 0
        for _ in range(_count(n)):
            hits += next_float() < p
        return hits

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * next_float()

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        return variates.triangular(self, low, high, (low + high) / 2 if mode is None else mode)

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        return variates.normal(self, mu, sigma)

    normalvariate = gauss

    def lognormvariate(self, mu: Any, sigma: Any) -> Any:
        return math.exp(self.gauss(mu, sigma))

    def expovariate(self, lambd: Any = 1.0) -> Any:
        return variates.exponential(self, lambd)

    def gammavariate(self, alpha: Any, beta: Any) -> Any:
        return variates.gamma(self, alpha, beta) if alpha > 0 and beta > 0 else give_up()

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        return variates.beta(self, alpha, beta) if alpha > 0 and beta > 0 else give_up()

    def paretovariate(self, alpha: Any) -> Any:
        return variates.pareto(self, alpha)

    def weibullvariate(self, alpha: Any, beta: Any) -> Any:
        return variates.weibull(self, alpha, beta)

    def vonmisesvariate(self, mu: Any, kappa: Any) -> Any:
        return variates.von_mises(self, mu, kappa)


def _as_steps(totals: Any, size: Any) -> Any:
    steps = [float(total) for total in totals]
    if is_exploring() and any(a < b < a + a * LEAST_SHARE for a, b in itertools.pairwise(steps)):
        give_up("a very small weight is not explored in compiled code")
    rising = all(low <= high for low, high in itertools.pairwise(steps))
    return (
        steps
        if len(steps) == size and rising and steps[0] >= 0 < steps[-1] < 2.0**53
        else give_up()
    )


@splits
def _outcomes(dist: Any) -> Any:
    if isinstance(dist, dict):
        return list(dist), running_totals(dist.values(), len(dist))
    return weighted_outcomes(dist, None)


@splits
def _faces(die: Any, reverse: Any) -> Any:
    if isinstance(die, dict):
        faces = _in_order(die, reverse)
        return faces, running_totals([die[face] for face in faces], len(faces))
    return weighted_outcomes(die, True) if reverse else weighted_outcomes(die, False)
