"""`Dist`: an exact distribution."""

import math
import operator
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from fractions import Fraction
from numbers import Number, Real
from typing import Any, NoReturn, TypeAlias

from oddsmith.dist import algebra
from oddsmith.dist.questions import Condition, Result, as_key, as_test, in_order, looked_up
from oddsmith.dist.ratios import added
from oddsmith.dist.tail import tail_matters
from oddsmith.errors import InputError, ModelError

Probability: TypeAlias = Any
"""A float, or a Fraction in a result made with `fractions=True`."""

# A mean is too low by about the share that is missing, and a rare `given` can make that large.
_MOST_MISSING = 1e-4
_NEGLIGIBLE = 1e-9


class _NotOneValueError(InputError, TypeError):
    """A distribution was used as if it were one roll."""


def _rolled(operation: algebra.Operation, *, flipped: bool = False) -> Callable[..., "Dist"]:
    """An operator method that treats each operand as a separate roll."""

    def method(self: "Dist", other: object) -> "Dist":
        left, right = self, _as_dist(other)
        if flipped:
            left, right = right, left
        left_ends, right_ends = 1 - left.never_ends, 1 - right.never_ends
        return solved(
            algebra.combine(operation, left._weights, right._weights),
            missing=left.missing * (right_ends - right.missing) + right.missing * left_ends,
            never_ends=left.never_ends + right.never_ends * left_ends,
        )

    return method


class Dist(Result[Probability]):
    """An exact distribution: an immutable mapping from outcome to probability.

    Build one from weights, or from equally likely outcomes. Weights that are `Fraction`s keep
    the result in fractions. Each operand of `+`, `<` and the rest is a separate roll.

    >>> d4 = Dist(range(1, 5))
    >>> (d4 + d4)[5], (3 @ d4).mean(), (d4 > d4)[True], d4[9]
    (0.25, 7.5, 0.375, 0.0)
    >>> Dist({"hit": 3, "miss": 1})
    Dist({'hit': 0.75, 'miss': 0.25})
    """

    _missing: Probability = 0.0
    _never_ends: Probability = 0.0
    _mean: Probability | None = None
    _notes: tuple[str, ...] = ()
    _states: int | None = None
    __array_ufunc__ = None  # makes `numpy.int64(3) + d` come to our operators

    def __init__(self, weights: Mapping[Any, Any] | Iterable[Any]) -> None:
        if isinstance(weights, Dist):
            self._weights = weights._weights
            self._missing, self._never_ends = weights.missing, weights.never_ends
            self._mean, self._notes = weights._mean, weights.notes
            return
        _refuse_estimate(weights)
        if not isinstance(weights, Iterable):
            raise InputError(f"Dist({weights!r}): give outcomes, such as Dist(range(1, 7)).")
        pairs = weights.items() if isinstance(weights, Mapping) else ((x, 1) for x in weights)
        table: Counter[Any] = Counter()
        for outcome, share in _shares(pairs):
            table[as_key(outcome)] += share
        self._weights = in_order(table)

    @property
    def missing(self) -> Probability:
        """The probability in a tail that was cut off at the tolerance."""
        return self._missing

    @property
    def never_ends(self) -> Probability:
        """The probability that the game goes on for ever."""
        return self._never_ends

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know about how this was worked out."""
        return self._notes

    @property
    def states(self) -> int | None:
        """How many states the exact engine visited, if it made this result."""
        return self._states

    @property
    def _total(self) -> float:
        return 1

    @property
    def _in_fractions(self) -> bool:
        return not isinstance(next(iter(self._weights.values()), self.never_ends), float)

    def _sum(self, terms: Iterable[Any]) -> Probability:
        return added(terms) if self._in_fractions else math.fsum(terms)

    def _share(self, outcomes: Iterable[Any]) -> Probability:
        chances = [self._weights[outcome] for outcome in outcomes]
        share = self._sum(chances)
        if self._in_fractions:
            return share
        is_all = len(chances) == len(self) and not (self.missing or self.never_ends)
        return 1.0 if is_all and math.isclose(share, 1) else min(share, 1.0)

    def __getitem__(self, outcome: Any) -> Probability:
        return self._weights.get(looked_up(outcome)) or self._sum(())

    def mean(self) -> Probability:
        """The average outcome. Raises if the game may never end, or if the cut tail matters."""
        if self._mean is not None and not self.never_ends:
            return self._mean
        self._require_moment("mean", power=1)
        return self._sum(x * p for x, p in self._weights.items())

    def std(self) -> float:
        """The standard deviation of the outcome."""
        self._require_moment("std", power=2)
        return math.sqrt(self.variance())

    def variance(self) -> Probability:
        """The square of the standard deviation."""
        self._require_moment("variance", power=2)
        mean = self.mean()
        return self._sum((x - mean) ** 2 * p for x, p in self._weights.items())

    def sample(self, n: int | None = None, *, seed: int | None = None) -> Any:
        """One roll, or a list of `n`. Without a `seed` it draws from the `random` module.

        >>> Dist([4]).sample(), len(Dist(range(1, 7)).sample(10, seed=1))
        (4, 10)
        """
        if lost := self.never_ends or (self.missing if self.missing > _NEGLIGIBLE else 0):
            raise InputError(
                f"A share {float(lost):.2g} of these games has no outcome to sample. For the "
                "games that have one, use Dist(dict(d)).sample()."
            )
        count = 1 if n is None else _count("sample(n)", n)
        choices = random.choices if seed is None else random.Random(seed).choices
        rolls = choices(list(self._weights), list(self._weights.values()), k=count)
        return rolls[0] if n is None else rolls

    def highest(self, keep: int = 1, *, of: int) -> "Dist":
        """The highest of `of` rolls, or the sum of the `keep` highest.

        >>> d4 = Dist(range(1, 5))
        >>> d4.highest(of=2)[4], d4.highest(2, of=3)[2]
        (0.4375, 0.015625)
        """
        return self._kept("highest", keep, of)

    def lowest(self, keep: int = 1, *, of: int) -> "Dist":
        """The lowest of `of` rolls, or the sum of the `keep` lowest."""
        return self._kept("lowest", keep, of)

    def _kept(self, end: str, keep: int, of: int) -> "Dist":
        keep, of = _count(f"{end}(keep)", keep), _count(f"{end}(of)", of)
        if not 1 <= keep <= of:
            raise InputError(f"{end}({keep}, of={of}): keep from one roll up to all of them.")
        return self._of_rolls(algebra.kept(self._weights, keep, of, end == "highest"), of)

    def quantile(self, q: float) -> Any:
        """The least outcome that a share `q` of the games do not exceed.

        Games without an outcome (cut off, or never ending) count as exceeding every outcome.

        >>> Dist(range(1, 7)).quantile(0.5)
        3
        """
        if q == 1 and (self.missing or self.never_ends):
            raise InputError(
                "Some games were cut off or never end, so the greatest outcome is not known. "
                "Ask for a quantile below 1."
            )
        return super().quantile(q)

    def _require_moment(self, question: str, power: int) -> None:
        if self.never_ends:
            raise ModelError(
                f"There is no {question}: the game never ends with probability "
                f"{float(self.never_ends):.6g}. For the games that do, use "
                f"given(lambda outcome: True).{question}()."
            )
        self._require_numbers(question)
        if not self.missing:
            return
        if self.missing > _MOST_MISSING:
            raise ModelError(
                f"The {question} is not known: a share {float(self.missing):.2g} of these games "
                "lies in the tail that was cut. Use a smaller tolerance, or a wider condition."
            )
        scale = max(map(abs, self._weights), default=0) or 1  # huge integers overflow a float
        sizes = ((float(abs(x) / scale) ** power, float(p)) for x, p in self._weights.items())
        if tail_matters(sizes, float(self.missing)):
            raise ModelError(
                f"The {question} does not converge: the rarest outcomes still add to it where "
                f"the tail was cut (missing={float(self.missing):.2g}), so it may be infinite. "
                "Use quantile(), cap the outcome with map(), or try a smaller tolerance."
            )

    def map(self, f: Callable[[Any], Any]) -> "Dist":
        """The distribution of `f(outcome)`. Where `f` returns a `Dist`, that is rolled in turn.

        >>> Dist(range(1, 5)).map(lambda face: face == 4)
        Dist({False: 0.75, True: 0.25})
        """
        return _mixed(((f(x), p) for x, p in self._weights.items()), self.missing, self.never_ends)

    def given(self, condition: Condition | object) -> "Dist":
        """The distribution among the games that end with `condition(outcome)` true.

        Any of the cut tail may meet the condition, so `missing` grows as the condition gets rarer.

        >>> Dist(range(1, 5)).given(lambda face: face > 2)
        Dist({3: 0.5, 4: 0.5})
        """
        kept = {x: self._weights[x] for x in filter(as_test(condition), self._weights)}
        if not kept:
            raise InputError("No outcome meets the condition of given(). Widen the condition.")
        total = self._sum(kept.values()) + self.missing
        return solved({x: p / total for x, p in kept.items()}, missing=self.missing / total)

    @staticmethod
    def mixture(weighted: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> "Dist":
        """Pick one of several `Dist`s by weight, then roll it. Takes (dist, weight) pairs.

        >>> Dist.mixture([(Dist([1, 2]), 1), (Dist([2, 3]), 1)])
        Dist({1: 0.25, 2: 0.5, 3: 0.25})
        """
        if isinstance(weighted, Dist):
            return weighted.map(lambda part: part)
        _refuse_estimate(weighted)
        given = weighted.items() if isinstance(weighted, Mapping) else weighted
        pairs = [(b, a) if isinstance(b, Result) else (a, b) for a, b in given]
        if all(_as_dist(part)._in_fractions for part, _ in pairs):
            pairs = [(part, Fraction(w) if isinstance(w, int) else w) for part, w in pairs]
        return _mixed(_shares(pairs))

    __add__, __radd__ = _rolled(operator.add), _rolled(operator.add, flipped=True)
    __sub__, __rsub__ = _rolled(operator.sub), _rolled(operator.sub, flipped=True)
    __mul__, __rmul__ = _rolled(operator.mul), _rolled(operator.mul, flipped=True)
    __truediv__, __rtruediv__ = _rolled(operator.truediv), _rolled(operator.truediv, flipped=True)
    __floordiv__ = _rolled(operator.floordiv)
    __rfloordiv__ = _rolled(operator.floordiv, flipped=True)
    __mod__, __rmod__ = _rolled(operator.mod), _rolled(operator.mod, flipped=True)
    __pow__, __rpow__ = _rolled(operator.pow), _rolled(operator.pow, flipped=True)
    __lt__, __le__ = _rolled(operator.lt), _rolled(operator.le)
    __gt__, __ge__ = _rolled(operator.gt), _rolled(operator.ge)

    def __neg__(self) -> "Dist":
        return self.map(operator.neg)

    def __abs__(self) -> "Dist":
        return self.map(abs)

    def __matmul__(self, other: object) -> "Dist":
        return self.map(_as_dist(other).__rmatmul__)

    def __rmatmul__(self, times: object) -> "Dist":
        count = as_key(times)
        if not isinstance(count, int) or count < 0:
            raise InputError(f"{times!r} @ dist: the number of rolls is a whole number from 0 up.")
        if count == 0:
            return solved({0: self._sum(()) + 1})
        return self._of_rolls(algebra.repeated(self._weights, count), count)

    def _of_rolls(self, table: algebra.Table, count: int) -> "Dist":
        """`table` as the result of `count` rolls, any of which may be cut off or never end."""
        ends = 1 - self.never_ends
        return solved(
            table,
            missing=ends**count * _at_least_once(self.missing / ends, count) if ends else 0,
            never_ends=_at_least_once(self.never_ends, count),
        )

    def __eq__(self, other: object) -> bool:
        """Whether two distributions are the same; floats need only agree to 12 digits."""
        if isinstance(other, Dist):
            exactly = self._in_fractions and other._in_fractions
            same = operator.eq if exactly else lambda p, q: math.isclose(p, q, rel_tol=1e-12)
            return (
                self._weights.keys() == other._weights.keys()
                and all(same(p, other[x]) for x, p in self._weights.items())
                and same(self.never_ends, other.never_ends)
            )
        if isinstance(other, dict):
            return self._weights == other
        if isinstance(other, Number | str | tuple | Enum):
            raise _NotOneValueError(
                f"A Dist is not one roll, so it cannot equal {other!r}. For that chance write "
                f"d[{other!r}]; for a Dist of True and False, d.map(lambda x: x == {other!r})."
            )
        return NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self._weights))

    def __bool__(self) -> NoReturn:
        raise _NotOneValueError(
            "A Dist is neither true nor false. For a chance write (d > 3)[True] or d.prob(...); "
            "to roll it inside a model, rng.draw(d)."
        )

    def __repr__(self) -> str:
        apart = {"missing": self.missing, "never_ends": self.never_ends}
        extras = "".join(f", {name}={float(p):.6g}" for name, p in apart.items() if p)
        return f"Dist({self._listing()}{extras})"


def solved(
    probabilities: Mapping[Any, Probability],
    *,
    missing: Probability = 0,
    never_ends: Probability = 0,
    mean: Probability | None = None,
    notes: Iterable[str] = (),
    states: int | None = None,
) -> Dist:
    """A `Dist` of probabilities taken as they are. `mean` is one that was solved exactly."""
    dist = Dist.__new__(Dist)
    weights = in_order(probabilities)
    listed = set(map(type, weights.values()))
    kinds = listed | {type(missing or 0), type(never_ends or 0)}
    kind: Any = float if any(issubclass(k, float) for k in kinds) else Fraction
    if listed != {kind}:
        weights = {outcome: kind(p) for outcome, p in weights.items()}
    dist._weights, dist._missing, dist._never_ends = weights, kind(missing), kind(never_ends)
    dist._mean, dist._notes, dist._states = mean, tuple(notes), states
    return dist


def _count(where: str, value: object) -> int:
    count = as_key(value)
    if not isinstance(count, int) or count < 0:
        raise InputError(f"{where}: {value!r} is not a whole number from 0 up.")
    return count


def _refuse_estimate(value: object) -> None:
    if isinstance(value, Result) and not isinstance(value, Dist):
        raise InputError(
            "An Estimate cannot go into a Dist, which would make it look exact. "
            "Put the whole question in one model and simulate that."
        )


def _as_dist(value: object) -> Dist:
    _refuse_estimate(value)
    return value if isinstance(value, Dist) else solved({as_key(value): 1})


def _shares(weighted: Iterable[tuple[Any, Any]]) -> list[tuple[Any, Probability]]:
    """The same pairs with their weights checked, and scaled to add up to one."""
    pairs = list(weighted)
    for item, weight in pairs:
        _refuse_estimate(item)
        if not isinstance(weight, Real) or weight < 0 or not weight < math.inf:
            raise InputError(f"The weight of {item!r} is {weight!r}. Use a number from 0 up.")
    total = sum(weight for _, weight in pairs)
    if not total:
        raise InputError("A Dist needs at least one outcome with a weight above 0.")
    kind = Fraction if isinstance(total, Fraction) else float
    return [(item, kind(weight / total)) for item, weight in pairs]


def _mixed(
    parts: Iterable[tuple[Any, Probability]], missing: Probability = 0, never_ends: Probability = 0
) -> Dist:
    table: dict[Any, Probability] = {}
    for part, share in parts:
        if isinstance(part, Result):
            dist = _as_dist(part)
            missing += share * dist.missing
            never_ends += share * dist.never_ends
            for outcome, p in dist._weights.items():
                table[outcome] = table.get(outcome, 0) + share * p
        else:
            outcome = as_key(part)
            table[outcome] = table.get(outcome, 0) + share
    return solved(table, missing=missing, never_ends=never_ends)


def _at_least_once(p: Probability, times: int) -> Probability:
    if isinstance(p, float) and p < 1:
        return -math.expm1(times * math.log1p(-p)) if p else 0.0
    return 1 - (1 - p) ** times
