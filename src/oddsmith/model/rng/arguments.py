"""Checks the arguments of a draw, raising the kind of error that `random.Random` raises."""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf
from operator import index
from typing import Any, TypeVar

from oddsmith.dist import Dist

T = TypeVar("T")

RANGES_TAKE_FLOATS = sys.version_info < (3, 12)
"""Whether `random.randint(1, 6.0)` is allowed. A model that takes `rng` may always do so."""

# Far below any error bar, and above the default tolerance of an exact result.
_NEGLIGIBLE = 1e-9
_ROUNDING = 2**-48  # a weight such as 1 - 0.9 - 0.1 falls below zero, and is meant to be none
_MOST_KEPT, _LARGEST_KEPT = 64, 1000
_checked_dists: dict[int, tuple[Any, list[Any], "Weights"]] = {}
_checked_decks: dict[Hashable, tuple[Any, "Deck"]] = {}


class Weights(list[Any]):
    """Checked weights that will be drawn by many times, and must not be changed."""

    @cached_property
    def cumulative(self) -> list[Any]:
        return list(accumulate(self))

    @cached_property
    def steps(self) -> list[float]:
        """Where each choice ends and the next begins, from 0 to 1."""
        *ends, total = self.cumulative
        return [float(end / total) for end in ends]

    @cached_property
    def orders(self) -> dict[bool, tuple[list[Any], "Weights"]]:
        """For the weights of a die, its faces and weights as a pool has them, by `reverse`."""
        return {}


@dataclass(frozen=True)
class Deck:
    """Each distinct card, in the order that `deal` yields them, and its copies. It is shared."""

    cards: list[Any]
    copies: list[int]
    size: int

    @cached_property
    def pile(self) -> list[int]:
        """For every copy, the place of its card in `cards`."""
        return [place for place, count in enumerate(self.copies) for _ in range(count)]


def whole(value: Any) -> int:
    """`value` as an int. A float such as 6.0 passes, as it does in Python 3.11."""
    if isinstance(value, float):
        if not value.is_integer():
            raise ValueError(f"a range needs whole numbers, not {value}")
        return int(value)
    return index(value)


def checked_range(start: Any, stop: Any = None, step: Any = 1) -> tuple[int, int, int]:
    """The first value, the step and the number of values that `randrange` chooses from."""
    if stop is None:
        if step != 1:
            raise TypeError("randrange() needs a stop when it is given a step")
        start, stop = 0, start
    start, stop, step = whole(start), whole(stop), whole(step)
    if step == 0:
        raise ValueError("the step of a range cannot be zero")
    count = -((start - stop) // step)
    if count <= 0:
        raise ValueError(f"cannot draw from the empty range({start}, {stop})")
    return start, step, count


def checked_weights(size: int, weights: Any = None, cum_weights: Any = None) -> list[Any]:
    """One weight for each of `size` choices: none negative, and not all zero."""
    if weights is not None and cum_weights is not None:
        raise TypeError("give weights or cum_weights, not both")
    if isinstance(weights, int):
        raise TypeError(f"the number of choices must be named: k={weights}")
    if cum_weights is not None:
        weights = [high - low for low, high in pairwise([0, *cum_weights])]
    listed: list[Any] = weights.tolist() if hasattr(weights, "tolist") else list(weights)
    if len(listed) != size:
        raise ValueError(f"there are {len(listed)} weights for {size} choices")
    if not listed:
        raise IndexError("cannot choose from an empty sequence")
    if isinstance(least := min(listed), float) and 0 < -least <= _ROUNDING * max(listed):
        listed = [max(weight, 0) for weight in listed]
    if min(listed) < 0:
        raise ValueError(f"weights cannot be negative, and one is {min(listed)}")
    total = sum(listed)
    if total == 0:
        raise ValueError("the weights are all zero; at least one must be above zero")
    if not total < inf:
        raise ValueError("weights must be finite numbers")
    return listed


def weights_of_choices(size: int, weights: Any, cum_weights: Any) -> list[Any]:
    """The same for `choices`, which adds NumPy's booleans and small integers as NumPy does."""
    if cum_weights is None and hasattr(weights, "__iter__"):
        given = list(weights)
        if all(hasattr(each, "dtype") and each.dtype.kind in "biu" for each in given):
            return checked_weights(size, None, [int(total) for total in accumulate(given)])
        weights = weights if hasattr(weights, "tolist") else given
    return checked_weights(size, weights, cum_weights)


def checked_population(
    population: Sequence[T], k: int, counts: Iterable[int] | None = None
) -> Sequence[T]:
    """What `sample` draws from, with `counts` spelt out, once it is known to hold `k` items."""
    if not isinstance(population, Sequence):
        kind = type(population).__name__
        raise TypeError(f"can only sample from a sequence, not a {kind}; use sorted() or list()")
    if counts is not None:
        copies = [_checked_count(count, "a count") for count in counts]
        if len(copies) != len(population):
            raise ValueError(f"there are {len(copies)} counts for {len(population)} items")
        population = [item for item, n in zip(population, copies, strict=True) for _ in range(n)]
    if not 0 <= index(k) <= len(population):
        raise ValueError(f"cannot sample {k} of {len(population)} items")
    return population


def checked_deck(
    deck: Iterable[Hashable] | Mapping[Any, int], sizes: Sequence[int], reverse: bool = False
) -> Deck:
    """The deck, once it is known to hold hands of those sizes."""
    checked = _remembered(deck, bool(reverse))
    if not sizes:
        raise TypeError("deal() needs the size of at least one hand, as in deal(deck, 5)")
    wanted = 0
    for size in sizes:
        wanted += _checked_count(size, "the size of a hand")
    if wanted > checked.size:
        raise ValueError(f"cannot deal {wanted} cards from a deck of {checked.size}")
    return checked


def _remembered(deck: Any, reverse: bool) -> Deck:
    """A deck of the very numbers and strings of a recent one is not counted and sorted again."""
    kind = type(deck)
    if kind is range or kind is str:
        parts, key = (), deck
    elif kind is list or kind is tuple or kind is dict:
        parts = (*deck, *deck.values()) if kind is dict else tuple(deck)
        key = kind is dict, *map(id, parts)
    else:
        return _counted(deck, reverse)
    if known := _checked_decks.get((key, reverse)):
        return known[1]
    counted = _counted(deck, reverse)
    if counted.size <= _LARGEST_KEPT and {int, str}.issuperset(map(type, parts)):
        if len(_checked_decks) >= _MOST_KEPT:
            _checked_decks.clear()
        _checked_decks[key, reverse] = parts, counted  # which keeps the ids from being reused
    return counted


def _counted(deck: Any, reverse: bool) -> Deck:
    copies = deck if isinstance(deck, Mapping) else Counter(deck)
    cards = _in_order(copies, reverse)
    counts = [copies[card] for card in cards]
    if set(map(type, counts)) != {int} or min(counts) < 0:
        counts = [_checked_count(copies[c], f"the number of copies of {c!r}") for c in cards]
    return Deck(cards, counts, sum(counts))


def checked_dist(dist: Mapping[T, Any]) -> tuple[list[T], Weights]:
    """The outcomes of a distribution and their weights, in lists that are shared."""
    if known := _checked_dists.get(id(dist)):
        return known[1:]
    if not isinstance(dist, Mapping):
        raise TypeError(f"can only draw from a Dist, such as dice('2d6'), not from {dist!r}")
    for part in ("never_ends", "missing"):
        if (share := getattr(dist, part, 0)) > _NEGLIGIBLE:
            raise ValueError(f"cannot draw from a Dist whose {part} is {float(share):.3g}")
    checked = list(dist), Weights(checked_weights(len(dist), dist.values()))
    if isinstance(dist, Dist):  # it cannot change, and keeping it keeps its id from being reused
        if len(_checked_dists) >= _MOST_KEPT:
            _checked_dists.clear()
        _checked_dists[id(dist)] = dist, *checked
    return checked


def checked_die(
    n: int, die: int | Mapping[Any, Any], reverse: bool = False
) -> tuple[list[Any], Weights | None]:
    """A die's faces in the order that `pool` yields them, and their weights (None if fair).

    The lists may be shared.
    """
    _checked_count(n, "the number of dice")
    if type(die) is not int and isinstance(die, Mapping):
        outcomes, weights = checked_dist(die)
        if (reverse := bool(reverse)) not in weights.orders:
            faces, by_face = _in_order(outcomes, reverse), dict(zip(outcomes, weights, strict=True))
            weights.orders[reverse] = faces, Weights(by_face[face] for face in faces)
        return weights.orders[reverse]
    if index(die) < 1:
        raise ValueError(f"a die needs at least one side, not {die}")
    return list(range(die, 0, -1) if reverse else range(1, die + 1)), None


def check_positive(name: str, *values: float) -> None:
    """Raise unless all the parameters of a continuous draw are above zero."""
    for value in values:
        if not value > 0:
            raise ValueError(f"{name}() needs parameters above zero, not {value}")


def _checked_count(value: Any, what: str) -> int:
    if (count := index(value)) < 0:
        raise ValueError(f"{what} cannot be negative, and it is {count}")
    return count


def _in_order(items: Iterable[Any], reverse: bool) -> list[Any]:
    try:
        ordered = sorted(items)
    except TypeError:
        ordered = list(items)
    return ordered[::-1] if reverse else ordered
