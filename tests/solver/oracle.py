"""The slowest honest way to get a model's odds: play every path, one after another.

Nothing here is shared with the package, and nothing is merged, cached or skipped.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

RAISED = ("the model raised",)
NEVER = ("the game never ends",)
QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_LONGEST = 5000


class TooManyPaths(Exception):
    """The model has more paths than it is worth waiting for."""


class Discarded(BaseException):
    """This game does not count."""


class _Endless(BaseException):
    """This game has drawn so often that it may never end."""


class Replay:
    """A generator that follows a script of choices, and takes the first choice where it ends."""

    def __init__(self, script, cuts):
        self.script = script
        self.cuts = cuts
        self.widths = []
        self.ways = self.out_of = 1

    def _pick(self, weights):
        possible = [i for i, weight in enumerate(weights) if weight]
        if not possible:
            raise IndexError("nothing to choose from")
        if len(self.widths) == _LONGEST:
            raise _Endless
        if len(self.widths) == len(self.script):
            self.script.append(0)
        chosen = possible[self.script[len(self.widths)]]
        self.widths.append(len(possible))
        self.ways *= weights[chosen]
        self.out_of *= sum(weights)
        return chosen

    def random(self):
        # The middle of the span between two cuts stands for all of it, so a model may only ask
        # on which side of a cut the number lies.
        spans = _spans(self.cuts)
        return self.choices(list(spans), spans.values())[0]

    def uniform(self, low, high):
        return low + (high - low) * self.random()

    def choice(self, items):
        return items[self._pick([1] * len(items))]

    def randrange(self, *bounds):
        if not range(*bounds):
            raise ValueError("empty range")
        return self.choice(range(*bounds))

    def randint(self, low, high):
        return self.randrange(low, high + 1)

    def getrandbits(self, bits):
        return self.randrange(2**bits)

    def choices(self, items, weights=None, *, k=1):
        weights = [1] * len(items) if weights is None else list(map(exactly, weights))
        if weights and not any(weights):
            raise ValueError("total of weights must be greater than zero")
        return [items[self._pick(weights)] for _ in range(k)]

    def sample(self, items, k, *, counts=None):
        if not isinstance(items, Sequence):
            raise TypeError("the population must be a sequence")
        counts = counts or [1] * len(items)
        left = [item for item, count in zip(items, counts, strict=True) for _ in range(count)]
        if not 0 <= k <= len(left):
            raise ValueError("sample larger than population")
        return [left.pop(self.randrange(len(left))) for _ in range(k)]

    def shuffle(self, items):
        # Swap by swap, as in the standard library, which a subclass of list can tell.
        for place in range(len(items) - 1, 0, -1):
            other = self.randint(0, place)
            items[place], items[other] = items[other], items[place]

    def require(self, condition):
        if not condition:
            raise Discarded

    def draw(self, dist):
        return list(dist)[self._pick(list(map(exactly, dist.values())))]

    def pool(self, n, die, *, reverse=False):
        if isinstance(die, int):
            die = dict.fromkeys(range(1, die + 1), Fraction(1, die))
        rolled = [self.draw(die) for _ in range(n)]
        return iter([(face, rolled.count(face)) for face in sorted(die, reverse=reverse)])

    def deal(self, deck, *sizes, reverse=False):
        cards = list(Counter(deck).elements()) if isinstance(deck, Mapping) else list(deck)
        dealt = self.sample(cards, sum(sizes))
        hands = [[dealt.pop() for _ in range(size)] for size in sizes]
        kinds = sorted(set(deck), reverse=reverse)
        return iter([(card, *(hand.count(card) for hand in hands)) for card in kinds])


def exactly(chance):
    """A chance as it was meant: 1 - 0.9 is a tenth, and 1e-15 is not nothing."""
    if not isinstance(chance, float):
        return chance
    near = Fraction(chance).limit_denominator(1000)
    return near if 0 < near < 1 and abs(near - chance) < 2**-52 else Fraction(chance)


@cache
def _spans(cuts):
    return {(low + high) / 2: exactly(high) - exactly(low) for low, high in pairwise(cuts)}


def every_path(play, limit=2000, *, cuts=QUARTERS, errors=None):
    """Each outcome of `play(rng)` with its probability, among the games that count.

    The name of each kind of error that a game raises is added to the set `errors`.
    """
    ways = defaultdict(int)
    script = []
    for _ in range(limit):
        rng = Replay(script, cuts)
        try:
            outcome = play(rng)
        except Discarded:
            pass
        except _Endless:
            raise TooManyPaths from None
        except Exception as error:
            if errors is not None:
                errors.add(type(error).__name__)
            ways[RAISED, rng.out_of] += rng.ways
        else:
            ways[outcome, rng.out_of] += rng.ways
        while script and script[-1] + 1 == rng.widths[len(script) - 1]:
            script.pop()
        if not script:
            odds = defaultdict(Fraction)
            for (outcome, out_of), count in ways.items():
                odds[outcome] += Fraction(count) / out_of
            total = sum(odds.values())
            return {outcome: p / total for outcome, p in odds.items()}
        script[-1] += 1
    raise TooManyPaths


def endings(moves, start):
    """Where a game ends, by removing its states one at a time.

    `moves(state)` maps each next state to its probability, and is None once the game is over.
    """
    entry = object()
    rows, waiting, seen = {entry: {start: Fraction(1)}}, [start], {start}
    while waiting:
        state = waiting.pop()
        if (row := moves(state)) is not None:
            rows[state] = {target: p for target, p in row.items() if p}
            fresh = [target for target in rows[state] if target not in seen]
            waiting += fresh
            seen.update(fresh)
    for state in list(rows)[:0:-1]:
        row = rows.pop(state)
        stay = row.pop(state, 0)
        row = {target: p / (1 - stay) for target, p in row.items()} or {NEVER: 1}
        for other in rows.values():
            if state in other:
                enter = other.pop(state)
                for target, p in row.items():
                    other[target] = other.get(target, 0) + enter * p
    return rows[entry]
