"""The sum of the dice that are left when the highest and the lowest are dropped.

Like dice that lose only one end are split by the face of the last die kept:

    4d6, keep 3:    6 5 [3] | 2       j dice beat the threshold, and the rest of the kept equal it

Given the threshold and j, the dice above it are independent, so their sum is a power of one
polynomial, and Horner's rule covers every j with one multiplication each.

Anything else (the middle dice, or unlike dice) goes down the faces, and tracks how many dice of
each kind have not shown yet.

Both only ever add positive terms, so floats stay right in relative terms. Where a roll may be
too rare for a float, as with a thousand dice, binomial weights are worked out as Decimals.
"""

import decimal
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, product
from typing import Any

from oddsmith.dist.polynomials import (
    Chance,
    Dense,
    Polynomial,
    Rational,
    common_step,
    is_exact,
    storage,
)
from oddsmith.dist.sums import add, repeat
from oddsmith.errors import TooLargeError

Die = Mapping[Any, Chance]
Score = Callable[[Any], int]

_WIDE = decimal.Context(prec=28, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_RAREST_IN_FLOATS = math.log(1e-250)
_FEW_KEPT, _FEW_CELLS = 100, 1_000_000  # within these, matrices are quicker than Horner's rule
_MOST_SECONDS = 20


def keep(
    die: Die, n: int, *, drop_lowest: int = 0, drop_highest: int = 0, score: Score | None = None
) -> dict[int, Chance]:
    """The sum of `n` dice without the lowest and highest few; `score` says what a face adds.

    >>> keep({1: 0.5, 2: 0.5}, 2, drop_lowest=1)
    {1: 0.25, 2: 0.75}
    """
    return keep_among([(die, n)], drop_lowest=drop_lowest, drop_highest=drop_highest, score=score)


def keep_among(
    dice: Sequence[tuple[Die, int]],
    *,
    drop_lowest: int = 0,
    drop_highest: int = 0,
    score: Score | None = None,
    calls: int = 1,
) -> dict[int, Chance]:
    """As `keep`, for several kinds of dice, each given with how many are rolled.

    A caller that will make many such `calls` says so, and they share one budget of work.

    >>> keep_among([({1: 0.5, 4: 0.5}, 1), ({2: 0.5, 3: 0.5}, 1)], drop_lowest=1)
    {2: 0.25, 3: 0.25, 4: 0.5}
    """
    exact = is_exact(*(die for die, _ in dice))
    dice = _like_together(dice)
    if not all(die for die, _ in dice):
        return {}
    scores = {face: score(face) if score else face for die, _ in dice for face in die}
    kept = sum(n for _, n in dice) - drop_lowest - drop_highest
    if kept <= 0:
        return _plain_sum(dice, dict.fromkeys(scores, 0), exact)
    if not (drop_lowest or drop_highest):
        return _plain_sum(dice, scores, exact)

    # Keeping the lowest is keeping the highest with the faces in the other order.
    faces = sorted(scores, reverse=drop_lowest >= drop_highest)
    skipped = min(drop_lowest, drop_highest)
    least, step = min(scores.values()), common_step(scores.values())
    powers = [(scores[face] - least) // step for face in faces]
    one_end = len(dice) == 1 and not skipped
    kind = _affordable_storage(dice, powers, kept, skipped, one_end, exact, calls)
    wide, narrow = _numbers(dice, kind, exact)
    cells = kept**2 * max(powers)
    if one_end and kind is Dense and wide is float and kept <= _FEW_KEPT and cells < _FEW_CELLS:
        from oddsmith.dist.keep_arrays import best_of

        ((die, n),) = dice
        best = best_of(n, kept, powers, [float(die[face]) for face in faces])
        return best.totals(kept * least, step)
    with decimal.localcontext(_WIDE):
        chances = [[wide(die.get(face, 0)) for face in faces] for die, _ in dice]
        pool = _Pool(powers, chances, [n for _, n in dice], kind, narrow)
        total = _by_threshold(pool, kept) if one_end else _by_face(pool, skipped, kept)
    return total.totals(kept * least, step)


@dataclass(frozen=True)
class _Pool:
    powers: list[int]  # what each face adds, the best face first
    chances: list[list[Chance]]  # of each face, for each kind of die
    counts: list[int]
    kind: type[Polynomial]
    narrow: Callable[[Chance], Chance]  # from a weight to a coefficient


def _numbers(dice: Sequence[tuple[Die, int]], kind: type[Polynomial], exact: bool) -> Any:
    """What makes a weight of a chance, and what makes a coefficient of a weight."""
    if kind is Rational:
        from flint import fmpq

        return (lambda p: fmpq(p.numerator, p.denominator)), fmpq
    if exact:
        return Fraction, Fraction
    if sum(n * math.log(float(min(die.values())) or 1e-320) for die, n in dice) > _RAREST_IN_FLOATS:
        return float, float
    return (lambda p: +decimal.Decimal(float(p))), float


def _like_together(dice: Sequence[tuple[Die, int]]) -> list[tuple[Die, int]]:
    """Each distinct die once, since the work multiplies with every kind."""
    counts: Counter[frozenset[tuple[Any, Chance]]] = Counter()
    for die, n in dice:
        counts[frozenset((face, p) for face, p in die.items() if p)] += n
    return [(dict(faces), n) for faces, n in counts.items() if n]


def _plain_sum(
    dice: Sequence[tuple[Die, int]], scores: Mapping[Any, int], exact: bool
) -> dict[int, Chance]:
    total: dict[int, Chance] = {0: Fraction(1) if exact else 1.0}
    for die, n in dice:
        scored: dict[int, Chance] = {}
        for face, chance in die.items():
            scored[scores[face]] = scored.get(scores[face], 0) + chance
        total = add(total, repeat(scored, n))
    return total


def _by_threshold(pool: _Pool, kept: int) -> Polynomial:
    (chances,), (n,), kind = pool.chances, pool.counts, pool.kind
    one = kind.of({0: pool.narrow(1)})
    total = better = kind.of({})
    above = 0 * chances[0]
    for power, at, below in zip(pool.powers, chances, _tails(chances)[1:], strict=True):
        counts = _binomial(n, above, at + below, kept if above else 1)
        reached = _reaches(kept, n - kept, at / (at + below), below / (at + below))
        excess = kind.of({}).plus(better, pool.narrow(1 / above), -power) if above else better
        weights = list(map(pool.narrow, map(operator.mul, counts, reached)))
        total = total.plus(excess.powers(weights), pool.narrow(1), kept * power)
        better = better.plus(one, pool.narrow(at), power)
        above += at
    return total


def _reaches(kept: int, spare: int, p: Chance, q: Chance) -> list[Chance]:
    """For each j below `kept`: the chance of `kept - j` hits before `spare + 1` misses."""
    if not q:
        return [1] * kept
    enough = sum(_binomial(kept + spare, q, p, spare + 1))
    exactly = [q ** (spare + 1)]
    for hits in range(1, kept):
        exactly.append(exactly[-1] * p * (spare + hits) / hits)
    return list(accumulate(reversed(exactly[1:]), initial=enough))


def _by_face(pool: _Pool, skipped: int, kept: int) -> Polynomial:
    kind, n, end = pool.kind, sum(pool.counts), skipped + kept
    tails = [_tails(chances) for chances in pool.chances]
    mass = math.prod(tail[0] ** count for tail, count in zip(tails, pool.counts, strict=True))
    total = nothing = kind.of({})
    waiting = {tuple(pool.counts): kind.of({0: pool.narrow(mass)})}
    for i, power in enumerate(pool.powers):
        shares = [
            (chances[i] / tail[i], tail[i + 1] / tail[i]) if chances[i] else (0, 1)
            for chances, tail in zip(pool.chances, tails, strict=True)
        ]
        following: dict[tuple[int, ...], Polynomial] = {}
        for left, sums in waiting.items():
            placed, finishing = n - sum(left), 0
            for still_left, weight in _showings(left, shares):
                if (now := n - sum(still_left)) >= end:
                    finishing += weight
                    continue
                added = power * max(0, now - max(placed, skipped))
                so_far = following.get(still_left, nothing)
                following[still_left] = so_far.plus(sums, pool.narrow(weight), added)
            if finishing:
                added = power * (end - max(placed, skipped))
                total = total.plus(sums, pool.narrow(finishing), added)
        waiting = following
    return total


def _showings(
    left: tuple[int, ...], shares: list[tuple[Chance, Chance]]
) -> Iterable[tuple[tuple[int, ...], Chance]]:
    """How many dice of each kind may be left after this face, and the chance of that."""
    ways = [
        [(n - shown, weight) for shown, weight in enumerate(_binomial(n, p, q, n + 1)) if weight]
        for n, (p, q) in zip(left, shares, strict=True)
    ]
    for way in product(*ways):
        yield tuple(n for n, _ in way), math.prod(weight for _, weight in way)


def _binomial(n: int, p: Chance, q: Chance, terms: int) -> list[Chance]:
    """The first terms of (q + p)**n."""
    if not p:
        return [q**n]
    if not q:
        return ([0] * n + [p**n])[:terms]
    weights, odds = [q**n], p / q
    for i in range(1, terms):
        weights.append(weights[-1] * odds * (n - i + 1) / i)
    return weights


def _tails(chances: list[Chance]) -> list[Chance]:
    """The chance of each face or a worse one, and then zero."""
    return list(accumulate(reversed(chances), initial=0 * chances[0]))[::-1]


def _affordable_storage(
    dice: Sequence[tuple[Die, int]],
    powers: list[int],
    kept: int,
    skipped: int,
    one_end: bool,
    exact: bool,
    calls: int,
) -> type[Polynomial]:
    """Where to keep the polynomials. Refuses first, from rough costs in nanoseconds."""
    faces, span, n = len(powers), max(powers) + 1, sum(n for _, n in dice)
    totals = min(kept * span, math.comb(len(set(powers)) + min(kept, 64) - 1, min(kept, 64)))
    if one_end:
        weights, operations = faces * (n + 2 * kept), faces * kept
        each = totals * ((span if kept > 1 else 0) + 50) / 24
        by_hand = totals * (1 + min(span, totals) * max(0, kept - 2) / kept) / 4
    else:
        weights, operations = _steps_by_face(dice, skipped + kept)
        each, by_hand = totals, totals * (4 if exact else 0.4)
    kind = storage(exact=exact, steps=operations * by_hand, filled=totals / (kept * span))
    slowdown = 4 + n / 10 if exact else 1
    sparse = 300 if totals < kept * span / 64 else 1
    work = (weights * 700 + operations * (4000 + min(each, 1e30) * sparse)) / 1e9 * slowdown
    if work * calls > _MOST_SECONDS:
        raise TooLargeError(
            f"Keeping {kept:,} of {n:,} dice with {faces:,} faces is too much work. "
            f"Use {'floats, or ' if exact else ''}fewer or smaller dice."
        )
    return kind


def _steps_by_face(dice: Sequence[tuple[Die, int]], end: int) -> tuple[int, int]:
    """About how many weights `_by_face` works out, and how many polynomials it adds."""
    ranges = [(min(die), max(die), min(n, end) + 1) for die, n in dice]
    weights = additions = 0
    for face in {face for die, _ in dice for face in die}:
        # A kind that has not begun, or has run out of faces, has only one possible count.
        reach = [counts for low, high, counts in ranges if low <= face <= high]
        states = min(math.prod(reach), math.comb(len(reach) + end - 1, len(reach)))
        showings = math.prod(n + 1 for die, n in dice if face in die)
        weights += states * showings
        additions += states * min(showings, states // 2 + 1)
    return weights, additions
