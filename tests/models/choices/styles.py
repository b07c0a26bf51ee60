"""Games in ten styles of writing, each beside a solver that knows that game alone."""

import enum
import random
from dataclasses import dataclass, field
from fractions import Fraction as F
from functools import cache
from itertools import product


def secretary(rng, n=5):
    ranks = list(range(n))
    rng.shuffle(ranks)
    for i, rank in enumerate(ranks):
        leads = all(rank > earlier for earlier in ranks[:i])
        if i == n - 1 or rng.decide(("hire", "pass"), seeing=(i, leads)) == "hire":
            return rank == n - 1


def secretary_value(n=5):
    return max(F(r, n) * sum(F(1, i) for i in range(r, n)) for r in range(1, n))


@dataclass
class Seat:
    number: int
    cards: list = field(default_factory=list)

    def wants_card(self, rng, rival):
        view = sorted(self.cards), sorted(rival.cards)
        return rng.decide([True, False], seeing=view, player=self.number)


class Nine:
    """Each in turn draws open cards from one small deck. Nearest to 9 wins, and ties go second."""

    def __init__(self, rng):
        self.rng, self.seats = rng, [Seat(0), Seat(1)]
        self.deck = [1, 2, 3, 4, 5, 6]
        rng.shuffle(self.deck)

    def play(self):
        for seat, rival in (self.seats, self.seats[::-1]):
            while self.deck and seat.wants_card(self.rng, rival):
                seat.cards.append(self.deck.pop())
                if sum(seat.cards) > 9:
                    return seat.number == 1
        return sum(self.seats[0].cards) > sum(self.seats[1].cards)


def nine(rng):
    return Nine(rng).play()


def nine_value():
    def second(deck, first, own):
        if own > 9:
            return 1
        draws = [second(deck - {card}, first, own + card) for card in deck]
        return min([int(first > own), *([F(sum(draws), len(deck))] if deck else [])])

    def first(deck, own):
        if own > 9:
            return 0
        drawn = F(sum(first(deck - {card}, own + card) for card in deck), len(deck))
        return max(second(deck, own, 0), drawn)

    return first(frozenset(range(1, 7)), 0)


def higher_or_lower(rng, top=7):
    deck = rng.sample(range(top), top)
    card, right = deck.pop(), 0
    gone = {card}
    while deck:
        call = rng.decide({"higher", "lower"}, seeing={"card": card, "gone": gone})
        card, last = deck.pop(), card
        gone.add(card)
        right += (card > last) == (call == "higher")
    return right


def higher_or_lower_value(top=7):
    # With k cards left, the last card's rank among them all is uniform.
    return sum(F(max(r, k - r), k * (k + 1)) for k in range(1, top) for r in range(k + 1))


def house(rng, weeks=6, upkeep=2):
    offer = rng.choices([80, 90, 100, 120], weights=[4, 3, 2, 1])[0]
    match "sell" if weeks == 1 else rng.decide(["sell", "wait"], seeing=(weeks, offer)):
        case "sell":
            return offer
        case _:
            return house(rng, weeks - 1, upkeep) - upkeep


def house_value(weeks=6):
    later = house_value(weeks - 1) - 2 if weeks > 1 else 0
    return sum(F(w, 10) * max(x, later) for x, w in zip([80, 90, 100, 120], [4, 3, 2, 1]))


LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def shaky_noughts(rng):
    """Noughts and crosses from a set opening, where one move in six lands on any free square."""
    board = list("X...O....")
    for turn in range(7):
        free = [i for i, mark in enumerate(board) if mark == "."]
        square = rng.decide(free, seeing="".join(board), player=turn % 2)
        if rng.randint(1, 6) == 1:
            square = rng.choice(free)
        board[square] = mark = "XO"[turn % 2]
        if any(all(board[i] == mark for i in line) for line in LINES):
            return 1 if mark == "X" else -1
    return 0


@cache
def shaky_noughts_value(board="X...O....", mark="X"):
    for line in LINES:
        if (three := "".join(board[i] for i in line)) in ("XXX", "OOO"):
            return 1 if three == "XXX" else -1
    other = "O" if mark == "X" else "X"
    free = [i for i in range(9) if board[i] == "."]
    after = [shaky_noughts_value(board[:i] + mark + board[i + 1 :], other) for i in free]
    if not after:
        return 0
    return F(5, 6) * (max if mark == "X" else min)(after) + F(sum(after), 6 * len(after))


class Move(enum.Enum):
    JAB = 1
    SWING = 2
    DRINK = 3


def troll(rng):
    hp = {"hero": 8, "troll": 12}
    potions = 1
    while True:
        moves = [m for m in Move if potions or m is not Move.DRINK]
        move = rng.decide(moves, seeing=(hp["hero"], hp["troll"], potions))
        if move is Move.DRINK:
            potions -= 1
            hp["hero"] = min(8, hp["hero"] + 6)
        elif move is Move.JAB and random.random() < 0.9:
            hp["troll"] -= 2
        elif move is Move.SWING and random.random() < 0.4:
            hp["troll"] -= 5
        if hp["troll"] <= 0:
            return True
        if random.randint(1, 20) > 10:
            hp["hero"] -= 3
            if hp["hero"] <= 0:
                return False


@cache
def troll_value(hero=8, foe=12, potions=1):
    def answered(hero, foe, potions):
        if foe <= 0:
            return 1
        return F(troll_value(hero, foe, potions) + troll_value(hero - 3, foe, potions), 2)

    if hero <= 0:
        return 0
    values = [answered(min(8, hero + 6), foe, 0)] if potions else []
    for p, harm in ((F(9, 10), 2), (F(2, 5), 5)):
        moved = p * answered(hero, foe - harm, potions)
        moved += (1 - p) / 2 * troll_value(hero - 3, foe, potions)
        values.append(moved / (1 - (1 - p) / 2))
    return max(values)


def two_machines(rng, pulls=5):
    pays = [rng.choice([1, 3]) for _ in range(2)]
    record = [[0, 0], [0, 0]]
    won = 0
    for _ in range(pulls):
        arm = rng.decide([0, 1], seeing=record)
        hit = rng.randrange(4) < pays[arm]
        record[arm][hit] += 1
        won += hit
    return won


@cache
def two_machines_value(left=5, leads=(0, 0)):
    def pull(arm):
        good = 1 / (1 + F(3) ** -leads[arm])
        p = F(1, 4) + good / 2
        up, down = (tuple(x + by * (i == arm) for i, x in enumerate(leads)) for by in (1, -1))
        return p * (1 + two_machines_value(left - 1, up)) + (1 - p) * two_machines_value(
            left - 1, down
        )

    return max(pull(0), pull(1)) if left else 0


SERVES = {"flat": (0.6, 0.75), "kick": (0.9, 0.55)}


class Fault(Exception):
    pass


def serve(rng, attempt):
    lands, wins = SERVES[rng.decide(SERVES, seeing=attempt)]
    if rng.random() >= lands:
        raise Fault
    return rng.random() < wins


def service_game(rng):
    lead = 0
    while abs(lead) < 2:
        for attempt in ("first", "second"):
            try:
                lead += 1 if serve(rng, attempt) else -1
                break
            except Fault:
                print("Fault!")
        else:
            lead -= 1
    return lead > 0


def service_game_value():
    serves = [(F(3, 5), F(3, 4)), (F(9, 10), F(11, 20))]
    p = max(a * b + (1 - a) * c * d for (a, b), (c, d) in product(serves, repeat=2))
    return p**2 / (p**2 + (1 - p) ** 2)


def bakery(rng, days=4):
    stock = 0

    def day(number):
        nonlocal stock
        baked = rng.decide(range(5 - stock), seeing=(number, stock))
        sold = min(stock + baked, rng.randint(0, 2) + rng.randint(0, 2))
        stock += baked - sold
        return 2.5 * sold - baked - 0.25 * stock

    return sum(day(number) for number in range(days))


@cache
def bakery_value(days=4, stock=0):
    def profit(baked, demand):
        left = max(0, stock + baked - demand)
        return F(5, 2) * (stock + baked - left) - baked - F(left, 4) + bakery_value(days - 1, left)

    demands = [a + b for a, b in product(range(3), repeat=2)]
    return max(sum(profit(n, d) for d in demands) / 9 for n in range(5 - stock)) if days else 0


def guess_the_number(rng, top=20):
    secret = rng.randint(1, top)
    low, high, tries = 1, top, 1
    while (guess := rng.decide(range(low, high + 1), seeing=(low, high))) != secret:
        low, high = (guess + 1, high) if guess < secret else (low, guess - 1)
        tries = tries + 1
    return tries


def guess_the_number_value(top=20):
    return F(sum(n.bit_length() for n in range(1, top + 1)), top)


GAMES = [
    (secretary, "max", secretary_value),
    (nine, "max", nine_value),
    (higher_or_lower, "max", higher_or_lower_value),
    (house, "max", house_value),
    (shaky_noughts, "max", shaky_noughts_value),
    (troll, "max", troll_value),
    (two_machines, "max", two_machines_value),
    (service_game, "max", service_game_value),
    (bakery, "max", bakery_value),
    (guess_the_number, "min", guess_the_number_value),
]
