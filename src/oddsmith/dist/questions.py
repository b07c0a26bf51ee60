"""The questions that an exact result and an estimate answer alike."""

import operator
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, Self, TypeVar

from oddsmith.dist.displayed import Displayed
from oddsmith.dist.record import Record, as_record
from oddsmith.errors import InputError

P = TypeVar("P")
Condition = Callable[[Any], object]

LARGEST = 1e150
"""Past this, an outcome's square overflows a float."""

# Sums of floats land a few roundings off, and the median of one die must not hinge on that.
_ROUNDING = 1e-13


def sorted_if_possible(items: Collection[Any]) -> list[Any]:
    """The items sorted, or in the order given where they have none."""
    try:
        return sorted(items)
    except TypeError:
        return list(items)


def in_order(weights: Mapping[Any, P]) -> dict[Any, P]:
    """The outcomes that have any weight, sorted where they sort."""
    outcomes = sorted_if_possible(weights)
    if all(map(operator.is_, outcomes, weights)) and all(weights.values()):
        return dict(weights)
    return {x: weight for x in outcomes if (weight := weights[x])}


def as_key(value: object) -> Any:
    """A value as a result stores it: a list or a dict frozen, a NumPy scalar as Python's."""
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list) or type(value) is tuple:
        return tuple(map(as_key, value))
    if isinstance(value, dict):
        return as_record(value, as_key)
    try:
        hash(value)
    except TypeError:
        raise InputError(
            f"An outcome must be hashable, and {value!r} is not. Use a number, a string or a tuple."
        ) from None
    return value


def looked_up(outcome: Any) -> Any:
    """The key to look `outcome` up by."""
    return as_key(outcome) if isinstance(outcome, dict) else outcome


def as_test(condition: object) -> Condition:
    """A function as it is; any other value stands for "equals this outcome"."""
    if callable(condition):
        return condition
    if isinstance(condition, Result):
        raise InputError("A condition is a function of the outcome, such as lambda x: x > 7.")
    if isinstance(condition, set | range):
        return condition.__contains__
    wanted = as_key(condition)
    return lambda outcome: outcome == wanted


def part_of(outcome: Any, i: int | str) -> Any:
    """One part of an outcome, by position or by name."""
    if isinstance(outcome, Record):
        return outcome.get(i, outcome._absent)
    try:
        return getattr(outcome, i) if isinstance(i, str) else outcome[i]
    except (AttributeError, IndexError, TypeError):
        raise InputError(
            f"The outcome {outcome!r} has no part {i!r}. marginal() takes a position "
            "(from 0) or a field name of a tuple outcome."
        ) from None


class Result(Displayed, Mapping[Any, P]):
    """An immutable mapping from outcome to probability."""

    _weights: dict[Any, Any]
    """Probabilities or counts, in order and without zeros."""

    @property
    @abstractmethod
    def _total(self) -> float:
        """The weight of all games, with those that gave no outcome."""

    @abstractmethod
    def _share(self, outcomes: Iterable[Any]) -> P:
        """The probability of these outcomes, all of which are in the mapping."""

    @abstractmethod
    def map(self, f: Callable[[Any], Any]) -> Self:
        """The result for `f(outcome)`."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __contains__(self, outcome: object) -> bool:
        return looked_up(outcome) in self._weights

    def get(self, outcome: Any, default: Any = None) -> Any:
        """The probability of `outcome`, or `default` if it is not in the mapping."""
        return self[outcome] if outcome in self else default  # noqa: SIM401  (this is `get`)

    def prob(self, condition: Condition | object) -> P:
        """The probability that `condition(outcome)` holds.

        >>> from oddsmith.dist import Dist
        >>> Dist(range(1, 5)).prob(lambda face: face % 2 == 0)
        0.5
        """
        return self._share(filter(as_test(condition), self._weights))

    def at_least(self, x: Any) -> P:
        """The probability of `x` or more."""
        return self._compared("at_least", x, lambda outcome: outcome >= x)

    def at_most(self, x: Any) -> P:
        """The probability of `x` or less."""
        return self._compared("at_most", x, lambda outcome: outcome <= x)

    def mode(self) -> Any:
        """The likeliest outcome; the first of them if several tie."""
        if not self._weights:
            raise InputError("No game gave an outcome, so there is no mode.")
        most = max(self._weights.values())
        least = most * (1 - _ROUNDING) if isinstance(most, float) else most
        return next(outcome for outcome, weight in self._weights.items() if weight >= least)

    def quantile(self, q: float) -> Any:
        """The least outcome that a share `q` of the games do not exceed.

        Games without an outcome (cut off, or never ending) count as exceeding every outcome.

        >>> from oddsmith.dist import Dist
        >>> Dist(range(1, 7)).quantile(0.5)
        3
        """
        if not 0 <= q <= 1:
            raise InputError(f"q={q!r}: a quantile is a share from 0 to 1, such as 0.9.")
        try:
            outcomes = sorted(self._weights)
        except TypeError:
            raise InputError("These outcomes have no order. map() them to numbers first.") from None
        total = self._total
        known = sum(self._weights.values())
        if q == 1 and outcomes and known >= total * (1 - _ROUNDING):
            return outcomes[-1]
        below = 0
        for outcome in outcomes:
            below += self._weights[outcome]
            if below >= q * total * (1 - _ROUNDING):
                return outcome
        raise InputError(
            f"Only {float(known / total):.12g} of the games gave an outcome, so the {q} quantile "
            "is not known. Ask for a lower one."
        )

    def median(self) -> Any:
        """The least outcome that half of the games do not exceed."""
        return self.quantile(0.5)

    def interval(self, level: float = 0.95) -> tuple[Any, Any]:
        """The central range of outcomes that holds at least a share `level` of the games."""
        if not 0 < level <= 1:
            raise InputError(f"level={level!r}: a level is a share up to 1, such as 0.95.")
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def marginal(self, i: int | str) -> Self:
        """The result for one part of a tuple, a dict or a dataclass, by position or by name.

        >>> from oddsmith.dist import Dist
        >>> Dist([(1, "a"), (2, "a")]).marginal(0)
        Dist({1: 0.5, 2: 0.5})
        """
        records = [outcome for outcome in self if isinstance(outcome, Record)]
        if records and not any(i in record for record in records):
            names = ", ".join(map(repr, records[0]))
            raise InputError(f"The outcomes have no part {i!r}. Their parts include {names}.")
        return self.map(lambda outcome: part_of(outcome, i))

    def _compared(self, question: str, x: object, test: Condition) -> P:
        try:
            return self.prob(test)
        except TypeError:
            raise InputError(
                f"{question}({x!r}): some outcomes cannot be compared with that. "
                "Use prob() with a condition of your own."
            ) from None

    def _require_numbers(self, question: str) -> None:
        for outcome in self._weights:
            if type(outcome) is not int and not isinstance(outcome, Real):
                raise InputError(
                    f"{question}() needs numbers, and one outcome is {outcome!r}. "
                    "Turn the outcomes into numbers with map() or marginal()."
                )

    def _listing(self) -> str:
        """The mapping as a dict display, with the middle of a long one left out."""
        outcomes = list(self)
        shown = outcomes if len(outcomes) <= 24 else [*outcomes[:8], ..., *outcomes[-4:]]
        return "{" + ", ".join("..." if x is ... else f"{x!r}: {self[x]!r}" for x in shown) + "}"
