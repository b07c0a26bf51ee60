"""The results of the generator's own methods, listed without re-running them.

Whatever is not recognised here, bad arguments included, is left to be re-run path by path.
"""

import inspect
from collections.abc import Callable, Sequence
from math import perm
from numbers import Integral, Real
from typing import Any

from oddsmith.model.rng import arguments
from oddsmith.model.rng.recognition import draw_method, stand_in
from oddsmith.solver.explore import runtime
from oddsmith.solver.explore.generator import BranchingRng
from oddsmith.solver.facts.plain_values import interchangeable
from oddsmith.solver.facts.reads import Reads, only_shape, reads_order, within
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.lowering.segments.call_sites import Site
from oddsmith.solver.paths.counting import count_splits, places_by_value
from oddsmith.solver.paths.options import TAIL, Options
from oddsmith.solver.shortcuts.face_down.card_classes import content, in_classes
from oddsmith.solver.shortcuts.face_down.decks import LazyDeck, is_deck
from oddsmith.solver.shortcuts.face_down.partial_reads import partial_read
from oddsmith.solver.shortcuts.face_down.rolls import left_face_down
from oddsmith.solver.shortcuts.face_down.shuffling import shuffled
from oddsmith.solver.shortcuts.repeats import repeated
from oddsmith.solver.shortcuts.trays.filling import unrolled

_SEQUENCES = (list, tuple, str, range)
# Up to this many results are listed; more are left face down until the rules look.
_FEW_ORDERS, _FEW_HANDS = 130, 400
_FEWEST_FOR_CLASSES = 9
_NO_LINE = -2
_NUMPY_ARRAYS = frozenset({"randint", "integers", "choice", "binomial"})


class BuiltinDraws:
    """Lists results for one generator."""

    def __init__(self, rng: BranchingRng, survey: Survey) -> None:
        self.survey = survey
        self.rng, self.chooser, self.freezer = rng, rng._chooser, rng._freezer
        self.shortcuts = self.chooser.assumptions.shortcuts

    def results(self, site: Site, function: Any, args: Any, keywords: Any) -> Options | None:
        """Each value that a call which changes nothing may give, with its probability."""
        kind, word = draw_method(function) or ("", "")
        try:
            if function is runtime.chance:
                return self._chances(site, *args)
            if kind == "random" and (listing := getattr(self, f"_list_{word}", None)):
                options: Options | None = listing(site, *args, **keywords)
                return options
            if kind and kind != "random" and word in _NUMPY_ARRAYS:
                return self._array(site, getattr(stand_in(kind, self.rng), word), args, keywords)
        except (TypeError, ValueError, IndexError):
            return None
        return None

    def deck_for(self, site: Site, function: Any, args: Any, alone: bool) -> LazyDeck | None:
        """If the call shuffles a list that has many orders, the deck that takes the list's place.

        `alone` says that the game holds the cards only by way of that list.
        """
        if (draw_method(function) or ("", ""))[1] != "shuffle" or len(args) != 1:
            return None
        cards = args[0]
        if type(cards) is not list or self.freezer.is_shared(cards):
            return None
        if not self.shortcuts.allows("face_down") or perm(len(cards)) <= _FEW_ORDERS:
            return None
        return shuffled(
            self.chooser, self.freezer, self._in_classes(site, cards, alone), len(cards)
        )

    def _list_randint(self, site: Site, a: int, b: int) -> Options | None:
        return self._list_randrange(site, a, b + 1)

    def _list_randrange(self, site: Site, *args: Any, **keywords: Any) -> Options | None:
        if any(isinstance(value, float) for value in (*args, *keywords.values())):
            return None  # only the function itself knows whether it takes one
        first, step, count = arguments.checked_range(*args, **keywords)
        return [(first + step * at, chance) for at, chance in self.chooser.options.even(count)]

    def _list_choice(self, site: Site, seq: Sequence[Any]) -> Options | None:
        if type(seq) not in _SEQUENCES or not seq:
            return None
        return [(seq[at], chance) for at, chance in self.chooser.options.even(len(seq))]

    def _list_draw(self, site: Site, dist: Any) -> Options | None:
        if getattr(dist, "missing", 0) or getattr(dist, "never_ends", 0):
            return None
        outcomes, weights = arguments.checked_dist(dist)
        return list(zip(outcomes, self.chooser.numbers.shares(weights), strict=True))

    def _list_choices(
        self,
        site: Site,
        population: Any,
        weights: Any = None,
        *,
        cum_weights: Any = None,
        k: int = 1,
    ) -> Options | None:
        given = [part for part in (weights, cum_weights) if part is not None]
        if type(population) not in _SEQUENCES or any(hasattr(part, "__next__") for part in given):
            return None
        if k < 2 or not interchangeable(population) or not population or any(map(is_deck, given)):
            return None
        size = len(population)
        checked = arguments.weights_of_choices(size, weights, cum_weights) if given else [1] * size
        places = places_by_value(population)
        shares = self.chooser.numbers.shares(
            sum(self.chooser.numbers.of(checked[at]) for at in group) for group in places.values()
        )
        die = [((face,), share) for face, share in zip(places, shares, strict=True) if share]
        if in_tray := unrolled(self.rng._tables, die, k, site):
            return [(in_tray.face_down(), self.chooser.numbers.one)]
        if unmade := left_face_down(self.chooser, die, k, site.reads):
            self.shortcuts.count("face_down", site.file, site.line)
            return [(unmade.face_down(), self.chooser.numbers.one)]
        rolls = self._repeated(site, die, k, site.reads)
        return rolls and [(list(items), chance) for items, chance in rolls]

    def _list_sample(
        self, site: Site, population: Any, k: int, *, counts: Any = None
    ) -> Options | None:
        if type(population) not in _SEQUENCES or hasattr(counts, "__next__"):
            return None
        cards = arguments.checked_population(population, k, counts)
        self.chooser.budget.afford(len(cards))
        deck = shuffled(self.chooser, self.freezer, cards, k)
        if not k:
            return None
        (pile,) = deck._divided()[1]
        blind = interchangeable(pile.cards) and not reads_order(site.reads, pile.cards)
        if blind:
            self.shortcuts.count("order", site.file, site.line)
        if blind and within(site.reads) is not None:
            return self._replayed(lambda: list(partial_read(_fresh(pile, k), site.reads, _NO_LINE)))
        if blind:
            many = count_splits(pile.copies, k) > _FEW_HANDS or only_shape(site.reads)
        else:
            many = len(pile.cards) ** min(k, 64) > _FEW_ORDERS
        if self.shortcuts.allows("face_down") and many and k > 1:
            deck = shuffled(self.chooser, self.freezer, self._in_classes(site, cards, False), k)
            return [(deck, self.chooser.numbers.one)]
        look: Callable[[LazyDeck], list[Any]] = LazyDeck._unordered if blind else list
        return self._replayed(lambda: look(_fresh(pile, k)))

    def _array(self, site: Site, method: Any, args: Any, keywords: Any) -> Options | None:
        """A NumPy array of independent draws whose order is not read."""
        bound = inspect.signature(method).bind(*args, **keywords)
        given = bound.arguments
        size = given.get("size")
        scalars = [given.get(word, 0) for word in ("low", "high", "n")]
        scalars.append(0 if "a" in given else given.get("p", 0))
        if not isinstance(size, Integral) or int(size) < 2:
            return None
        if not given.get("replace", True):
            plain = given.get("p") is None and not reads_order(site.array_reads)
            return self._handfuls(site, given["a"], int(size)) if plain else None
        if reads_order(site.array_reads) or any(hasattr(part, "__len__") for part in scalars):
            return None
        given["size"] = 1
        return self._arrays(site, lambda: method(*bound.args, **bound.kwargs), int(size))

    def _handfuls(self, site: Site, population: Any, size: int) -> Options | None:
        import numpy as np

        items = np.asarray(population) if np.ndim(population) else np.arange(population)
        if items.ndim > 1 or size > len(items) or not interchangeable(items.tolist()):
            return None
        if items.dtype.kind == "f" or reads_order(site.array_reads, items.tolist()):
            return None
        (pile,) = shuffled(self.chooser, self.freezer, items.tolist(), size)._divided()[1]
        hands = self._replayed(lambda: _fresh(pile, size)._unordered())
        return [(np.array(hand, items.dtype), chance) for hand, chance in hands]

    def _chances(
        self, site: Site, uniform: Any, compare: Any, bound: Any, *size: Any
    ) -> Options | None:
        plain = isinstance(bound, Real) and len(size) == 1 and isinstance(size[0], Integral)
        if not plain or size[0] < 2 or reads_order(site.array_reads) or not draw_method(uniform):
            return None
        return self._arrays(site, lambda: runtime.chance(uniform, compare, bound, 1), int(size[0]))

    def _arrays(self, site: Site, one: Callable[[], Any], size: int) -> Options | None:
        import numpy as np

        singles = self._replayed(one)
        if any(single.shape != (1,) or single.dtype.hasobject for single, _ in singles):
            return None
        die: dict[Any, Any] = {}
        for single, chance in singles:
            die[single.item(),] = die.get((single.item(),), 0) + chance
        if singles[0][0].dtype.kind == "f" and singles[0][0].dtype != float:
            return None  # its sums round sooner than `interchangeable` allows for
        rolls = self._repeated(site, list(die.items()), size, site.array_reads)
        return rolls and [(np.array(items, singles[0][0].dtype), chance) for items, chance in rolls]

    def _repeated(self, site: Site, die: Options, n: int, reads: Reads) -> Options | None:
        rolls = repeated(self.chooser, die, n, reads) if self.shortcuts.allows("repeats") else None
        if rolls:
            self.shortcuts.count("repeats", site.file, site.line)
        return rolls

    def _in_classes(self, site: Site, cards: Sequence[Any], alone: bool) -> Sequence[Any]:
        """The entries of a pile that is left face down."""
        self.shortcuts.count("face_down", site.file, site.line)
        attributes = {word for card in cards for word in getattr(card, "__dict__", ())}
        if any(map(self.freezer.is_shared, cards)):  # the game has another way to those
            alone = (alone or all(map(self.freezer.is_shared, cards))) and attributes.isdisjoint(
                self.survey.changed_attributes
            )
        if len(set(map(content, cards))) < _FEWEST_FOR_CLASSES:
            return cards
        entries = in_classes(self.chooser.assumptions, cards, alone=alone)
        if entries:
            self.shortcuts.count("card_classes", site.file, site.line)
        return entries or cards

    def _replayed(self, run: Callable[[], Any]) -> Options:
        found = list(self.chooser.paths(run, TAIL))
        if any(value is TAIL for value, _ in found):
            raise ValueError("a path was cut, which only the general way accounts for")
        return found


def _fresh(pile: Any, size: int) -> LazyDeck:
    return LazyDeck(pile.chooser, type(pile)(pile.chooser, pile.cards, pile.copies).places(size))
