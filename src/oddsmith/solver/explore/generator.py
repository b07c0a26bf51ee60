"""The `rng` that a model is handed while it is being solved."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from oddsmith.model.rng import arguments
from oddsmith.model.rng.generator import Rng
from oddsmith.solver.paths.counting import splits
from oddsmith.solver.paths.options import TAIL, Options
from oddsmith.solver.paths.pools import Pools, Reveal
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import Inexact
from oddsmith.solver.paths.uniform import LazyUniform, Span, only_compared
from oddsmith.solver.shortcuts.face_down.decks import LazyDeck
from oddsmith.solver.shortcuts.face_down.shuffling import shuffled
from oddsmith.solver.shortcuts.trays.tables import Tables
from oddsmith.solver.states.freezing import Freezer, Memo

T = TypeVar("T")


class BranchingRng(Rng):
    """Answers each draw with every possible value in turn, by way of a `Chooser`."""

    _needs_floats = ""  # the reason, if no interval may reach the model's code

    def _attach(self, chooser: Chooser, freezer: Freezer) -> None:
        self._chooser, self._freezer = chooser, freezer
        self._pools, self._tables = Pools(chooser), Tables(chooser, freezer)
        freezer.share(chooser)
        freezer.share(self._pools)

    def random(self) -> float:
        if self._needs_floats and not only_compared.now:
            raise Inexact(f"{self._needs_floats}, and may need the value of a continuous draw")
        one = self._chooser.numbers.one
        uniform: Any = LazyUniform(self._chooser, Span(one * 0, one), one, one * 0)
        return uniform  # type: ignore[no-any-return]

    def draw(self, dist: Mapping[T, Any]) -> T:
        self._miss_tail(dist, 1)
        return super().draw(dist)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        if type(x) is LazyDeck:
            x[:] = shuffled(self._chooser, self._freezer, x._unordered(), len(x))
        else:
            super().shuffle(x)

    def pool(
        self, n: int, die: int | Mapping[Any, Any], *, reverse: bool = False
    ) -> Iterator[tuple[Any, int]]:
        faces, weights = arguments.checked_die(n, die, reverse)
        key = self._key(faces)
        self._miss_tail(die, n)
        if key is None:
            return super().pool(n, die, reverse=reverse)
        of = self._chooser.numbers.of
        shares = [of(1)] * len(faces) if weights is None else list(map(of, weights))
        return Reveal(self._pools, self._pools.pool(key, faces, shares, int(n)))

    def deal(
        self, deck: Iterable[Hashable] | Mapping[Any, int], *sizes: int, reverse: bool = False
    ) -> Iterator[tuple[Any, ...]]:
        kinds = arguments.checked_deck(deck, sizes, reverse)
        cards, copies = kinds.cards, kinds.copies
        key = self._key(cards)
        if key is None:
            return self._dealt(kinds, list(sizes))
        return Reveal(self._pools, self._pools.deal(key, cards, copies, list(map(int, sizes))))

    def _miss_tail(self, dist: Any, draws: int) -> None:
        """Cut the paths on which a draw falls in the part of a `Dist` that is missing."""
        if missing := getattr(dist, "missing", 0) + getattr(dist, "never_ends", 0):
            if self._chooser.numbers.exact:
                lost = 1 - (1 - self._chooser.numbers.of(Fraction(missing))) ** draws
            else:
                lost = -math.expm1(draws * math.log1p(-missing))
            self._chooser.choose(list, [(None, 1 - lost), (TAIL, lost)])

    def _key(self, faces: list[Any]) -> Hashable | None:
        """The faces as a key, unless one is mutable and so cannot be shared between games."""
        memo: Memo = {}
        key = self._freezer.items(faces, memo)
        return None if memo else key

    def _below(self, n: int) -> int:
        return self._pick(self._chooser.options.even, n) if n > 1 else 0

    def _weighted(self, weights: Sequence[Any]) -> int:
        return self._pick(self._chooser.options.weighted, weights)

    def _binomial(self, n: int, p: float) -> int:
        hit = self._chooser.numbers.of(p)
        return self._pick(self._chooser.options.binomial, n, hit, 1 - hit)

    def _poisson(self, mean: float) -> int:
        return self._pick(self._chooser.options.poisson, float(mean))

    def _geometric(self, p: float) -> int:
        return self._pick(self._chooser.options.geometric, self._chooser.numbers.of(p))

    def _hypergeometric(self, good: int, bad: int, draws: int) -> int:
        return self._pick(self._urn, int(good), int(bad), int(draws))

    def _continuous(self, name: str) -> None:
        raise Inexact(f"{name}() is a continuous draw")

    def _interval_array(self, drawn: list[Any], shape: tuple[int, ...]) -> Any:
        from oddsmith.solver.paths.uniform_arrays import UniformArray

        return UniformArray(drawn, shape)

    def _unlisted(self, name: str) -> None:
        raise Inexact(f"this call of NumPy's {name}() can only be simulated")

    def _urn(self, good: int, bad: int, draws: int) -> Options:
        total, ratio = math.comb(good + bad, draws), self._chooser.numbers.ratio
        return [(taken[0], ratio(ways, total)) for taken, ways in splits([good, bad], draws)]

    def _pick(self, options: Any, *args: Any) -> int:
        picked: int = self._chooser.choose(options, *args)
        return picked
