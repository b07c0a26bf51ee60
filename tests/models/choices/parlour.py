"""Ten parlour games, each beside a solver that knows that game alone."""

import math
from collections import Counter, deque
from fractions import Fraction as F
from functools import cache
from itertools import combinations, count, product
from statistics import mean
from typing import NamedTuple

import numpy as np

import oddsmith as odds

PRIZES = (1, 25, 100, 400, 2500)


def deal_or_not(rng):
    """Your own box stays shut. The banker offers 70% of the mean, and you fear risk."""
    boxes = list(PRIZES)
    rng.shuffle(boxes)
    mine, *others = boxes
    while others:
        left = sorted([mine, *others])
        offer = 0.7 * mean(left)
        if len(left) < len(PRIZES) and rng.decide(["deal", "no deal"], seeing=left) == "deal":
            return math.sqrt(offer)
        del others[0]
    return math.sqrt(mine)


def deal_or_not_value(left=PRIZES):
    if len(left) == 1:
        return math.sqrt(left[0])
    on = mean(map(deal_or_not_value, combinations(left, len(left) - 1)))
    return on if left == PRIZES else max(on, math.sqrt(0.7 * mean(left)))


CODES = ["".join(pegs) for pegs in product("RGB", repeat=2)]


def marks(code, guess):
    black = sum(a == b for a, b in zip(code, guess))
    return black, (Counter(code) & Counter(guess)).total() - black


def mastermind(rng):
    code = rng.choice(CODES)
    possible = CODES
    for turn in count(1):
        guess = rng.decide(possible, seeing=())
        if guess == code:
            return turn
        possible = [other for other in possible if marks(other, guess) == marks(code, guess)]


def mastermind_value(codes=tuple(CODES)):
    def after(guess):
        groups = {}
        for code in set(codes) - {guess}:
            exact = sum(code[i] == guess[i] for i in (0, 1))
            crossed = 0 if exact else sum(code[i] == guess[1 - i] for i in (0, 1))
            groups.setdefault((exact, crossed), []).append(code)
        return sum(F(len(part), len(codes)) * mastermind_value(part) for part in groups.values())

    return 1 + min(map(after, codes))


BITES = {"green": 1, "yellow": 2, "red": 3}


def zombies(rng):
    """Take two dice at a time from a cup. Each is a brain or a bite, and two bites lose all."""
    cup = Counter(green=3, yellow=3, red=2)
    tally = Counter()
    while cup.total() and rng.decide(("go", "stop"), seeing=(+cup, tally["bite"])) == "go":
        taken = rng.sample(list(cup.elements()), 2)
        cup.subtract(taken)
        tally.update("bite" if rng.randint(1, 6) <= BITES[die] else "brain" for die in taken)
        if tally["bite"] >= 2:
            return 0
    return tally["brain"]


@cache
def zombies_value(cup=(1, 1, 1, 2, 2, 2, 3, 3), bites=0):
    if bites >= 2:
        return 0
    going = 0
    for i, j in combinations(range(len(cup)), 2):
        a, b, rest = F(cup[i], 6), F(cup[j], 6), cup[:i] + cup[i + 1 : j] + cup[j + 1 :]
        going += (1 - a) * (1 - b) * zombies_value(rest, bites)
        going += (a + b - 2 * a * b) * zombies_value(rest, bites + 1)
    return max(8 - len(cup) - bites, going / math.comb(len(cup), 2) if cup else 0)


class Track(NamedTuple):
    mover: tuple[int, ...] = (0, 0)
    rival: tuple[int, ...] = (0, 0)

    def moved(self, start, steps, home):
        pieces, square = list(self.mover), min(home, start + steps)
        pieces[pieces.index(start)] = square
        rival = [0 if at == square != home else at for at in self.rival]
        return self._replace(mover=tuple(sorted(pieces)), rival=tuple(sorted(rival)))


def ur(rng, home=5):
    """Each races two pieces on the throw of two coins. A piece that is hit starts again."""
    track, turn = Track(), 0
    while True:
        if steps := sum(rng.getrandbits(1) for _ in range(2)):
            start = rng.decide(set(track.mover) - {home}, seeing=(track, steps), player=turn)
            track = track.moved(start, steps, home)
        if track.mover == (home, home):
            return not turn
        track, turn = Track(track.rival, track.mover), turn ^ 1


def ur_value(home=5):
    wins = dict.fromkeys(product(range(home + 1), repeat=4), 0.5)

    def moving(a, b, c, d, steps):
        if (a := min(home, a + steps)) == b == home:
            return 1
        return 1 - wins[c * (c != a or c == home), d * (d != a or d == home), a, b]

    for _, (a, b, c, d) in product(range(100), list(wins)):
        movers = [pair for pair in ((a, b), (b, a)) if pair[0] < home] or [(a, b)]
        one, two = (max(moving(*pair, c, d, steps) for pair in movers) for steps in (1, 2))
        wins[a, b, c, d] = (1 - wins[c, d, a, b]) / 4 + one / 2 + two / 4
    return wins[0, 0, 0, 0]


LAKE = np.array([list(row) for row in ("....", ".O.O", "...O", "O..G")])
HEADINGS = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])


def frozen_lake(rng):
    """Two steps in three slip to one side or the other."""
    at = np.zeros(2, dtype=int)
    while LAKE[tuple(at)] == ".":
        heading = rng.decide(range(4), seeing=at.tolist()) + rng.choice([-1, 0, 1])
        at = np.clip(at + HEADINGS[heading % 4], 0, 3)
    return LAKE[tuple(at)] == "G"


def frozen_lake_value():
    return F(14, 17)  # the published chance for this map


def checkout(rng, need=11):
    """Finish on exactly 0 in few throws, with any of three dice. Going under wastes a throw."""
    kit = {"d4": odds.dice("d4"), "d6": odds.dice("d6"), "2d4": odds.dice("2d4")}
    throws = 0
    while need:
        thrown = rng.draw(kit[rng.decide(kit.keys(), seeing=need)])
        need -= thrown if thrown <= need else 0
        throws += 1
    return throws


@cache
def checkout_value(need=11):
    kit = [range(1, 5), range(1, 7), [*map(sum, product(range(1, 5), repeat=2))]]
    fits = [(len(die), [face for face in die if face <= need]) for die in kit]
    costs = [F(n + sum(checkout_value(need - x) for x in fit), len(fit)) for n, fit in fits if fit]
    return min(costs, default=0)


PACK = frozenset(product("JQK", "shd"))


def payout(hand):
    ranks, suits = (len(set(part)) for part in zip(*hand))
    return 9 if ranks == 1 else 6 if suits == 1 else int(ranks == 2)


def draw_poker(rng):
    hand = set(rng.sample(sorted(PACK), 3))
    holds = [frozenset(cards) for n in range(4) for cards in combinations(sorted(hand), n)]
    held = rng.decide(holds, seeing=hand)
    return payout(held.union(rng.sample(sorted(PACK - hand), 3 - len(held))))


def draw_poker_value():
    def holding(hand, held):
        return mean(F(payout(held + new)) for new in combinations(PACK - {*hand}, 3 - len(held)))

    return mean(
        max(holding(hand, held) for n in range(4) for held in combinations(hand, n))
        for hand in combinations(PACK, 3)
    )


def digits(rng):
    while True:
        yield rng.randrange(10)


def biggest_number(rng):
    """Write each digit in a free column before you see the next."""
    columns = dict.fromkeys([1, 10, 100])
    for digit in digits(rng):
        free = filter(lambda column: columns[column] is None, columns)
        columns[rng.decide(free, seeing=digit)] = digit
        if None not in columns.values():
            return sum(column * written for column, written in columns.items())


def biggest_number_value(free=frozenset({1, 10, 100})):
    later = {column: biggest_number_value(free - {column}) for column in free}
    return mean(F(max((c * digit + later[c] for c in free), default=0)) for digit in range(10))


def crackers(rng, bangs=3, duds=3):
    """Pull the next cracker at yourself or your rival. A dud at yourself earns another go."""
    box = deque([True] * bangs + [False] * duds)
    rng.shuffle(box)
    lives, who = [2, 2], 0
    while all(lives):
        seen = (sum(box), len(box), *lives)
        target = rng.decide([0, 1], seeing=seen, player=who)
        bang = box.popleft()
        lives[target] -= bang
        if bang or target != who:
            who = 1 - who
    return lives[0] > 0


def crackers_value(bangs=3, duds=3, own=2, other=2):
    if not own or not other:
        return int(own > 0)
    p, at_self, at_rival = F(bangs, bangs + duds), 0, 0
    if bangs:
        at_self += p * (1 - crackers_value(bangs - 1, duds, other, own - 1))
        at_rival += p * (1 - crackers_value(bangs - 1, duds, other - 1, own))
    if duds:
        at_self += (1 - p) * crackers_value(bangs, duds - 1, own, other)
        at_rival += (1 - p) * (1 - crackers_value(bangs, duds - 1, other, own))
    return max(at_self, at_rival)


ROOMS = {"hall": (5, F(1, 4)), "study": (3, F(1, 2)), "attic": (2, F(9, 10)), "car": (4, 1)}


def lost_keys(rng, looks=5):
    """They are not in the car. A look in the right room may still miss them."""
    (room,) = rng.choices(list(ROOMS), [weight for weight, _ in ROOMS.values()])
    rng.require(room != "car")
    tried = []
    while len(tried) < looks:
        tried += [rng.decide(ROOMS, seeing=sorted(tried))]
        if tried[-1] == room and rng.random() < ROOMS[room][1]:
            return True
    return False


def lost_keys_value(looks=5):
    indoors = [ROOMS[room] for room in ("hall", "study", "attic")]
    finds = [F(weight, 10) * p * (1 - p) ** n for weight, p in indoors for n in range(looks)]
    return sum(sorted(finds)[-looks:])


GAMES = [
    (deal_or_not, "max", deal_or_not_value),
    (mastermind, "min", mastermind_value),
    (zombies, "max", zombies_value),
    (ur, "max", ur_value),
    (frozen_lake, "max", frozen_lake_value),
    (checkout, "min", checkout_value),
    (draw_poker, "max", draw_poker_value),
    (biggest_number, "max", biggest_number_value),
    (crackers, "max", crackers_value),
    (lost_keys, "max", lost_keys_value),
]
