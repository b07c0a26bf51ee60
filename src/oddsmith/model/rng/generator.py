"""`Rng`, the generator that a model draws from.

Every public method checks its arguments and then asks a few primitives, which each engine
supplies: the sampler answers from a random stream, the solver with every possible value in turn.
"""

import math
from bisect import bisect
from collections.abc import Hashable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from itertools import accumulate
from operator import index
from typing import Any, NoReturn, TypeVar

from oddsmith.model.rng import arguments, decisions, variates
from oddsmith.model.signals import Refusal, Rejected, reseeding

T = TypeVar("T")


class Rng:
    """The type of a model's `rng`: the methods of `random.Random`, and five more.

    The engines make the generator and hand it to the model.

    >>> import oddsmith as odds
    >>> def pair_in_three_dice(rng: odds.Rng) -> bool:
    ...     return any(count >= 2 for face, count in rng.pool(3, 6))
    >>> round(odds.simulate(pair_in_three_dice, trials=10_000, seed=1)[True], 1)
    0.4
    """

    # Whether draws come from a random stream, so that NumPy may fill a large array at once.
    _samples = False
    # Set by a failed `require`, for a game whose bare `except:` catches the signal.
    _rejected = False
    _strategies: decisions.Strategies = ()
    # Whether a range may end at 6.0. It may not, for a model that has only `random` from 3.12 on.
    _takes_floats = True

    def draw(self, dist: Mapping[T, Any]) -> T:
        """One outcome of a `Dist`, such as `dice("2d6+3")`."""
        outcomes, weights = arguments.checked_dist(dist)
        return outcomes[self._weighted(weights)]

    def deal(
        self, deck: Iterable[Hashable] | Mapping[Any, int], *sizes: int, reverse: bool = False
    ) -> Iterator[tuple[Any, ...]]:
        """Deal a hand of each size, and yield `(card, copies in each hand…)` for every card.

        `deck` is a sequence of cards, or a mapping of card to copies, and is left unchanged.
        Cards come sorted where they sort, and else in the deck's order.
        """
        return self._dealt(arguments.checked_deck(deck, sizes, reverse), list(sizes))

    def pool(
        self, n: int, die: int | Mapping[Any, Any], *, reverse: bool = False
    ) -> Iterator[tuple[Any, int]]:
        """Roll `n` dice, and yield `(face, count)` for every face, in sorted order.

        `die` is a number of sides or a `Dist`.
        """
        faces, weights = arguments.checked_die(n, die, reverse)
        counts = [0] * len(faces)
        for _ in range(n):
            counts[self._below(len(faces)) if weights is None else self._weighted(weights)] += 1
        return zip(faces, counts, strict=True)

    def decide(self, options: Iterable[T], *, seeing: Any, player: int = 0) -> T:
        """The option that a player takes, knowing this line, the options and `seeing`.

        `seeing=()` shows nothing. The choice is left to `best`, or made by a `strategy=`.
        """
        view = decisions.view_at(*decisions.calling_place(), options, seeing, player)
        return decisions.follow(self._strategies, view)  # type: ignore[return-value]

    def require(self, condition: object) -> None:
        """Count only the games in which `condition` holds."""
        if not condition:
            self._rejected = True
            raise Rejected

    def random(self) -> float:
        """A uniform number from 0 up to 1."""
        raise NotImplementedError("pass the model to exact() or simulate(), which supply its rng")

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """One value of `range(start, stop, step)`."""
        if not self._takes_floats and any(isinstance(end, float) for end in (start, stop, step)):
            raise TypeError("a range to draw from needs integers from Python 3.12 on; use int()")
        first, step, count = arguments.checked_range(start, stop, step)
        return first + step * self._below(count)

    def randint(self, a: int, b: int) -> int:
        """A whole number from `a` to `b`, both included."""
        if b < a and type(a) is int is type(b):
            raise ValueError(f"cannot draw from the empty range from {a} to {b}")
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> int:
        """A whole number of `k` random bits."""
        return self._below(1 << index(k))

    def randbytes(self, n: int) -> bytes:
        """`n` random bytes."""
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def choice(self, seq: Sequence[T]) -> T:
        """One item of a sequence."""
        if not len(seq):
            raise IndexError("cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def choices(
        self,
        population: Sequence[T],
        weights: Iterable[Any] | None = None,
        *,
        cum_weights: Iterable[Any] | None = None,
        k: int = 1,
    ) -> list[T]:
        """`k` items, drawn with replacement."""
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        checked = arguments.weights_of_choices(len(population), weights, cum_weights)
        return [population[self._weighted(checked)] for _ in range(k)]

    def sample(
        self, population: Sequence[T], k: int, *, counts: Iterable[int] | None = None
    ) -> list[T]:
        """`k` items, drawn without replacement."""
        items = arguments.checked_population(population, k, counts)
        moved: dict[int, int] = {}  # the swaps of a shuffle, so that a huge range is never copied
        drawn = []
        for left in range(len(items), len(items) - k, -1):
            place = self._below(left)
            drawn.append(items[moved.get(place, place)])
            moved[place] = moved.get(left - 1, left - 1)
        return drawn

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """Shuffle a list in place."""
        for i in range(len(x) - 1, 0, -1):
            j = self._below(i + 1)
            x[i], x[j] = x[j], x[i]

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        """The successes in `n` tries that each succeed with probability `p`."""
        if index(n) < 0:
            raise ValueError(f"the number of tries cannot be negative, and it is {n}")
        if not 0 <= p <= 1:
            raise ValueError(f"a probability must be from 0 to 1, not {p}")
        return self._binomial(index(n), p)

    def uniform(self, a: float, b: float) -> float:
        """A uniform number between `a` and `b`."""
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        """A number between `low` and `high`, likeliest at `mode` (by default the middle)."""
        self._continuous("triangular")
        return variates.triangular(self, low, high, (low + high) / 2 if mode is None else mode)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal number with mean `mu` and standard deviation `sigma`."""
        self._continuous("gauss")
        return variates.normal(self, mu, sigma)

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """The same as `gauss`."""
        return self.gauss(mu, sigma)

    def lognormvariate(self, mu: float, sigma: float) -> float:
        """A number whose logarithm is normal."""
        return math.exp(self.gauss(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        """The wait for an event that comes at the rate `lambd`."""
        self._continuous("expovariate")
        return variates.exponential(self, lambd)

    def gammavariate(self, alpha: float, beta: float) -> float:
        """A gamma number of shape `alpha` and scale `beta`."""
        arguments.check_positive("gammavariate", alpha, beta)
        self._continuous("gammavariate")
        return variates.gamma(self, alpha, beta)

    def betavariate(self, alpha: float, beta: float) -> float:
        """A beta number, from 0 to 1."""
        arguments.check_positive("betavariate", alpha, beta)
        self._continuous("betavariate")
        return variates.beta(self, alpha, beta)

    def paretovariate(self, alpha: float) -> float:
        """A Pareto number of shape `alpha`, from 1 up."""
        self._continuous("paretovariate")
        return variates.pareto(self, alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        """A Weibull number of scale `alpha` and shape `beta`."""
        self._continuous("weibullvariate")
        return variates.weibull(self, alpha, beta)

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """An angle around `mu`, in radians, that is the more concentrated the larger `kappa` is."""
        self._continuous("vonmisesvariate")
        return variates.von_mises(self, mu, kappa)

    def seed(self, a: object = None, version: int = 2) -> None:
        """Refused with a seed, since every game would be the same. Without one it does nothing."""
        if a is not None:
            raise reseeding(f"seed({a!r})")

    def getstate(self) -> NoReturn:
        """Refused: a game cannot look at the generator's state."""
        raise Refusal("getstate() would let the game see draws to come. Remove it.")

    def setstate(self, state: object) -> NoReturn:
        """Refused, like `seed`."""
        raise reseeding("setstate()")

    def __deepcopy__(self, memo: object) -> "Rng":
        # A copied game (a look-ahead, say) that holds the generator must draw from the same engine.
        return self

    def _below(self, n: int) -> int:
        """One value of `range(n)`, for any `n` from 1 up."""
        raise NotImplementedError("pass the model to exact() or simulate(), which supply its rng")

    def _weighted(self, weights: Sequence[Any]) -> int:
        """An index, with chances in proportion to checked `weights`."""
        if isinstance(weights, arguments.Weights):
            cumulative = weights.cumulative
        else:
            cumulative = list(accumulate(weights))
        return bisect(cumulative, self.random() * float(cumulative[-1]), 0, len(weights) - 1)

    def _binomial(self, n: int, p: float) -> int:
        return variates.binomial(self, n, p)

    def _poisson(self, mean: float) -> int:
        return variates.poisson(self, mean)

    def _geometric(self, p: float) -> int:
        return variates.geometric(self, p)

    def _hypergeometric(self, good: int, bad: int, draws: int) -> int:
        """The good items among `draws` taken without replacement."""
        found = 0
        for left in range(good + bad, good + bad - draws, -1):
            wanted = good - found
            if wanted == left or (wanted and self._below(left) < wanted):
                found += 1
        return found

    def _continuous(self, name: str) -> None:
        """Called before each continuous draw, for an engine that cannot follow one."""

    def _interval_array(self, drawn: list[Any], shape: tuple[int, ...]) -> Any:
        """What stands for a NumPy array, if `random` gives intervals."""
        raise NotImplementedError

    def _unlisted(self, name: str) -> None:
        """Called before each draw that is left to NumPy, which need not be continuous."""
        self._continuous(name)

    def _dealt(self, deck: arguments.Deck, room: list[int]) -> Iterator[tuple[Any, ...]]:
        undealt = deck.size
        for card, copies in zip(deck.cards, deck.copies, strict=True):
            places, undealt = undealt, undealt - copies
            held = []
            for hand, free in enumerate(room):
                places -= free
                held.append(self._hypergeometric(free, places, copies))
                room[hand] -= held[-1]
                copies -= held[-1]
            yield (card, *held)
