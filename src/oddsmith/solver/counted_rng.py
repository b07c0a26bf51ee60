"""The random numbers of plain play: seeded, limited in number, and quick to draw."""

import random
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat, starmap
from math import floor
from operator import length_hint
from typing import Any, NoReturn, TypeVar

from oddsmith.model.rng import arguments
from oddsmith.model.rng.generator import Rng

T = TypeVar("T")

_ONE_FLOAT = 2**32  # the widest range that is drawn from one float
_BYTE = 256
_SMALL_DECK = 2000


class Unfinished(BaseException):
    """The game has run for as long as it may."""


class CountedRng(Rng):
    """Gives that many `draws`, and then raises `Unfinished` and notes that it `ran_out`."""

    def __init__(self, seed: int, draws: int) -> None:
        self.ran_out = False
        self._source = random.Random.__new__(random.Random)  # its `__init__` may be diverted
        self._source.seed(seed)
        self._allowance = repeat((), draws)
        # Made of built-in iterators, so that a draw is counted without running any Python code.
        self._floats = chain(starmap(self._source.random, self._allowance), iter(self._stop, None))
        self.random = self._floats.__next__  # type: ignore[method-assign]
        self._rolls: list[Iterator[int]] = [iter(())] * _BYTE
        """For each small die, by its highest value, rolls from 0 up that were made in advance."""

    @property
    def left(self) -> int:
        """How many draws may still be made."""
        return length_hint(self._allowance)

    def randint(self, a: int, b: int) -> int:
        if type(a) is int is type(b) and a <= b:
            try:
                return a + next(self._rolls[b - a])
            except (StopIteration, IndexError):
                pass
            return a + self._below(b - a + 1)
        return super().randint(a, b)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None and type(start) is int is type(step) and step == 1 and start > 0:
            return self._below(start)
        return super().randrange(start, stop, step)

    def choice(self, seq: Sequence[T]) -> T:
        return seq[self._below(len(seq))] if type(seq) is list and seq else super().choice(seq)

    def pool(
        self, n: int, die: int | Mapping[Any, Any], *, reverse: bool = False
    ) -> Iterator[tuple[Any, int]]:
        faces, weights = arguments.checked_die(n, die, reverse)
        counts = [0] * len(faces)
        if weights is not None:
            steps = weights.steps
            for uniform in islice(self._floats, n):
                counts[bisect(steps, uniform)] += 1
        else:
            for roll in self._several(len(faces), n):
                counts[roll] += 1
        return zip(faces, counts)  # noqa: B905 (a keyword makes `zip` slow to call)

    def _stop(self) -> NoReturn:
        self.ran_out = True
        raise Unfinished

    def _below(self, n: int) -> int:
        if n > _BYTE:
            uniform = next(self._floats)
            return floor(uniform * n) if n < _ONE_FLOAT else self._source.randrange(n)
        while (roll := next(self._rolls[n - 1], None)) is None:
            self._roll_ahead(int(n))
        return roll

    def _several(self, sides: int, n: int) -> Sequence[int]:
        if sides > _BYTE:
            return [self._below(sides) for _ in range(n)]
        rolls = bytearray(islice(self._rolls[sides - 1], n))
        while len(rolls) < n:
            rolls.extend(islice(self._roll_ahead(sides), n - len(rolls)))
        return rolls

    def _roll_ahead(self, sides: int) -> Iterator[int]:
        """Roll a small die once for each of some bytes, but for those that would favour a face."""
        faces = bytes(range(sides)) * (_BYTE // sides)
        spare = bytes(range(len(faces), _BYTE))
        rolls = self._source.randbytes(_BYTE).translate(faces + spare, spare)
        if next(islice(self._allowance, len(rolls), None), None) is None:
            self._stop()
        self._rolls[sides - 1] = iter(rolls)
        return self._rolls[sides - 1]

    def _weighted(self, weights: Sequence[Any]) -> int:
        if type(weights) is arguments.Weights:
            return bisect(weights.steps, next(self._floats))
        return super()._weighted(weights)

    def _dealt(self, deck: arguments.Deck, room: list[int]) -> Iterator[tuple[Any, ...]]:
        if deck.size > _SMALL_DECK:
            return super()._dealt(deck, room)
        pile, hands = deck.pile[:], []
        for size in room:
            held = [0] * len(deck.cards)
            for uniform in islice(self._floats, size):
                held[pile.pop(floor(uniform * len(pile)))] += 1
            hands.append(held)
        return zip(deck.cards, *hands)  # noqa: B905
