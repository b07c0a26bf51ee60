"""Generated games against a search over all strategies."""

import math
import random
import re
import runpy
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

import oddsmith as odds
from oddsmith.solver.choices import exploring
from oddsmith.solver.paths.signals import Unexplored
from tests.strategy.search import method, verdict


def written(seed):
    """A short game with secrets, a deck, a helper that decides, and perhaps a second player."""
    r = random.Random(seed)
    players, names, decisions = r.choice([1, 1, 2]), ["a", "b"], 0

    def number():
        x, y = r.choice(names), r.choice(names)
        return r.choice(
            [x, f"{x} == {y}", f"{x} > {y}", f"({x} + {y}) % 2", f"{x} - {y}", "len(deck)"]
        )

    def choice():
        nonlocal decisions
        decisions += 1
        shown = r.sample([*names, "a % 2", "sorted(hand)", "len(deck)"], r.choice([0, 1, 1, 2, 4]))
        if r.random() < 0.1:
            shown.append(r.choice(["deck[-1]", "sorted(deck)", "hand", "total"]))
        seeing = f"({''.join(f'{part}, ' for part in shown)})"
        options = r.choice(["[0, 1]", "(1, 2)", "range(3)", "{a, 1}", "sorted({b, 0})"])
        if r.random() < 0.2:
            return f"ask(rng, {options}, {seeing}, {r.randrange(players)})"
        return f"rng.decide({options}, seeing={seeing}, player={r.randrange(players)})"

    def statement():
        target = r.choice(names)
        if decisions < 3 and r.random() < 0.4:
            return r.choice(
                [
                    f"{target} = {{}}",
                    f"if {{}} == {target}: total += {number()}",
                    "total -= {} * (a - 1)",
                ]
            ).format(choice())
        return r.choice(
            [
                f"{target} = rng.randint(0, 2)",
                f"{target} = int(rng.random() < 0.25)",
                f"{target} = deck.pop() if deck[1:] else 0",
                f"hand.append(deck.pop(0) if deck[1:] else {target})",
                f"{target} = sum(hand) % 3",
                f"total += {number()}",
                f"if {number()}: {target} = rng.choice([0, 2])",
                f"if {target} == 2: return {r.choice(['total + ', ''])}({number()})",
            ]
        )

    body = [statement() for _ in range(r.randint(3, 6))]
    if r.random() < 0.3:
        at = r.randrange(len(body))
        body[at : at + 1] = ["for _ in range(2):", f"    {body[at]}"]
    lines = [
        f"deck, hand = {r.choice([[0, 1, 2], [0, 0, 1, 2], [0, 1, 1, 1, 2, 2]])}, []",
        "rng.shuffle(deck)",
        "a, b, total = rng.randint(0, 1), 0, 0",
        *body,
        f"b = {choice()}",
        f"return total + (b == {r.choice(['a', 'deck[-1]', 'rng.randint(0, 2)'])}) * ({number()})",
    ]
    helper = (
        "def ask(rng, options, seen, who):\n    return rng.decide(options, seeing=seen, player=who)"
    )
    return helper + "\n\ndef game(rng):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    "seeds", [range(30), pytest.param(range(30, 1500), marks=pytest.mark.slow)]
)
def test_games_with_secrets(seeds, tmp_path):
    verdicts = [verdict(written(n), tmp_path / f"game_{n}.py", fractions=n % 2 == 0) for n in seeds]
    assert verdicts.count("solved") > len(seeds) / 2
    assert verdicts.count("missed") <= len(seeds) / 100


def only_dealt(source):
    """The same game with no look into its deck, which compiled code then keeps sorted."""
    source = re.sub(r"deck, hand = (.*), \[\]", r"hand = []; deck = \1", source)
    return (
        source.replace("deck[1:]", "len(deck) > 1")
        .replace("deck[-1],", "a,")
        .replace("deck[-1]", "deck.pop()")
    )


@pytest.fixture
def compiling(monkeypatch):
    def natively(in_python, compiled, *args, **options):
        with suppress(Unexplored):
            return next(filter(None, compiled()))
        return in_python()

    monkeypatch.setattr(exploring, "sooner", natively)


@pytest.mark.usefixtures("compiling")
@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 400), marks=pytest.mark.slow)])
def test_compiled_games_with_secrets(seeds, tmp_path):
    sources = {n: only_dealt(written(n)) if n % 2 else written(n) for n in seeds}
    verdicts = [verdict(source, tmp_path / f"game_{n}.py") for n, source in sources.items()]
    assert verdicts.count("compiled") >= len(seeds) / 2


@pytest.mark.usefixtures("compiling")
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 200), marks=pytest.mark.slow)])
def test_compiled_games_with_cycles(seeds):
    for seed in seeds:
        check_maze(2 * seed + 1)


LATE_READ = """
def game(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    hand = []
    cards = (hand[at] for at in range(2))
    for _ in range(2):
        hand.append(deck.pop())
    return next(cards) if rng.decide([0, 1], seeing=()) else 0
"""


@pytest.mark.usefixtures("compiling")
def test_a_hand_keeps_its_order_for_a_generator_made_before_it_is_dealt(tmp_path, monkeypatch):
    monkeypatch.setattr("oddsmith.strategy.entry.problem_with", lambda solution: "")
    assert verdict(LATE_READ, tmp_path / "game.py") == "compiled"


TWO_CARDS = """
from typing import NamedTuple
class Card(NamedTuple):
    rank: int
    suit: int
class Ranked(Card):
    def __eq__(self, other): return self[0] == other[0]
    def __ne__(self, other): return self[0] != other[0]
    def __hash__(self): return self[0]
import math
def game(rng):
    deck = [{}]
    rng.shuffle(deck)
    mark = deck.pop()[1]
    return int({}) if rng.decide([0, 1], seeing=()) else 0
"""


@pytest.mark.usefixtures("compiling")
@pytest.mark.parametrize(
    ("cards", "test", "is_compiled"),
    [
        ("Card(1, 0), Card(1, 1)", "mark", True),
        ("('A', 0), ('A', 1)", "mark", True),
        ("Ranked(1, 0), Ranked(1, 1)", "mark", False),
        ("(1, 1), (1, True)", "mark is True", False),
        ("(1, 0.0), (1, -0.0)", "math.copysign(1, mark) > 0", False),
    ],
)
def test_equal_cards_that_can_be_told_apart(cards, test, is_compiled, tmp_path, monkeypatch):
    monkeypatch.setattr("oddsmith.strategy.entry.problem_with", lambda solution: "")
    (path := tmp_path / "game.py").write_text(TWO_CARDS.format(cards, test))
    play = odds.best(runpy.run_path(str(path))["game"])
    assert play.value == pytest.approx(0.5)
    assert (method(play) == "compiled") == is_compiled


def maze(rng, rooms):
    at = total = 0
    while at >= 0:
        owner, doors = rooms[at]
        if owner is None:
            at, gain = rng.choice(doors)
        else:
            at, gain = doors[rng.decide(range(len(doors)), seeing=at, player=owner)]
        total += gain
    return total


def walked(rooms, picks, endless):
    """Each room's mean total under fixed choices, by Gauss's method."""
    doors = [
        d if owner is None else [d[pick]] for (owner, d), pick in zip(rooms, picks, strict=True)
    ]
    size, reach = len(rooms), [{room} for room in range(len(rooms))]
    for _, room in product(range(size), repeat=2):
        reach[room] |= {x for to, _ in doors[room] for x in (reach[to] if to >= 0 else [-1])}
    stuck = {room for room in range(size) if -1 not in reach[room]}
    rows = [[Fraction(a == b) for b in range(size + 1)] for a in range(size)]
    for room, row in enumerate(rows):
        row[size] += endless if room in stuck and abs(endless) < math.inf else 0
        for to, gain in doors[room] * (room not in stuck):
            row[size] += Fraction(gain, len(doors[room]))
            row[to] -= Fraction(to >= 0, len(doors[room]))
    for a, b in product(range(size), repeat=2):
        share = rows[b][a] / rows[a][a] * (a != b)
        rows[b] = [x - share * y for x, y in zip(rows[b], rows[a], strict=True)]
    lost = [abs(endless) == math.inf and reach[room] & stuck for room in range(size)]
    return [endless if lost[room] else rows[room][size] / rows[room][room] for room in range(size)]


def gains_without_limit(rooms, worth):
    """Whether a door improves on the best table, in a room that can be reached at no risk."""
    safe = [0]
    for room in safe:
        owner, doors = rooms[room]
        for to, gain in doors:
            if to >= 0 and worth[to] > -math.inf:
                if owner is not None and gain + worth[to] > worth[room]:
                    return True
                safe += [to] * (to not in safe)
    return False


def check_maze(seed):
    r = random.Random(seed)
    size, kind = r.randint(2, 5), r.choice(["gains", "costs", "rivals", "rivals"])
    endless = r.choice([None, None, 0, 2]) if kind != "gains" else None
    inner = {
        "gains": [0, 0, 1, -1, -2],
        "costs": [0, -1] if endless is None else [0],
        "rivals": [0],
    }

    def door():
        return (
            (-1, r.randint(-3, 3))
            if r.random() < 0.3
            else (r.randrange(size), r.choice(inner[kind]))
        )

    owners = [0, *(r.choice([None, 0, int(kind == "rivals")]) for _ in range(size - 1))]
    rooms = tuple((owner, tuple(door() for _ in range(r.randint(2, 3)))) for owner in owners)

    def tables(player):
        return list(product(*(range(len(d)) if owner == player else [0] for owner, d in rooms)))

    def grid(endless):
        return [[walked(rooms, map(max, a, b), endless) for b in tables(1)] for a in tables(0)]

    first = grid(-math.inf if endless is None else endless)
    low = high = max(min(worth[0] for worth in row) for row in first)
    reached = {0}
    for room in [*range(size)] * size:
        reached |= {to for to, _ in rooms[room][1] if room in reached}
    if endless is None and any(owners[room] == 1 for room in reached - {-1}):
        high = min(
            max(worth[0] for worth in column) for column in zip(*grid(math.inf), strict=True)
        )
    worth = [max(row[0][room] for row in first) for room in range(size)]
    options = {"never_ends": endless, "fractions": seed % 2 == 0}
    if (
        low != high
        or abs(low) == math.inf
        or (kind == "gains" and gains_without_limit(rooms, worth))
    ):
        with pytest.raises(odds.ModelError, match=r"never_ends=|unbounded"):
            odds.best(maze, {"rooms": rooms}, **options)
        return
    play = odds.best(maze, {"rooms": rooms}, **options)
    picks = {row.seeing["at"]: row.best for row in play.table()}
    played = walked(
        rooms,
        [picks.get(room, 0) for room in range(size)],
        math.inf if endless is None else endless,
    )
    assert played[0] == low == pytest.approx(play.value, abs=1e-12), rooms


@pytest.mark.parametrize(
    "seeds", [range(50), pytest.param(range(50, 2000), marks=pytest.mark.slow)]
)
def test_games_with_cycles(seeds):
    for seed in seeds:
        check_maze(seed)


def paid_to_play(rng, purse=10):
    fees = rng.randint(1, 3)
    while rng.decide(["roll", "stop"], seeing=()) == "roll":
        fees += 1
        if rng.randint(1, 2) == 1:
            purse += 5
            break
    return purse - fees


@pytest.mark.usefixtures("compiling")
def test_compiled_advice_counts_a_total_from_the_position_on():
    play = odds.best(paid_to_play)
    assert (method(play), play.value) == ("compiled", pytest.approx(10 - 2 + 3))
    assert play.advise().values == pytest.approx({"roll": 3, "stop": 0})


LOOKALIKES = [
    ("1", "True"),
    ("1", "1.0"),
    ("0.0", "-0.0"),
    ("[coin - 1]", "(coin,)"),
    ("'ab'", "'a' + 'bc'[coin]"),
    ("'1'", "str(coin + 1)"),
    ("{1, 9}", "{9, 1}"),
    ("frozenset([1])", "{1}"),
    ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}"),
    ("Pair(0, 1)", "(0, 1)"),
    ("Side.HEADS", "1"),
]
GUESSES = {
    "one call": "return rng.decide([0, 1], seeing=[{0} if coin else {1}]) == coin",
    "two calls": "return ask(rng, [{0}]) == 1 if coin else ask(rng, [{1}]) == 0",
}
GUESSING = """
import collections, enum
Pair, Side = collections.namedtuple("Pair", "a b"), enum.IntEnum("Side", "HEADS TAILS")
def ask(rng, seen):
    return rng.decide([0, 1], seeing=seen)
def game(rng):
    coin = rng.randint(0, 1)
    {}
"""


@pytest.mark.usefixtures("compiling")
@pytest.mark.parametrize("guess", GUESSES)
@pytest.mark.parametrize("values", LOOKALIKES, ids=" ".join)
def test_compiled_code_shows_equal_values_as_one(values, guess, tmp_path):
    (path := tmp_path / "game.py").write_text(GUESSING.format(GUESSES[guess].format(*values)))
    assert odds.best(runpy.run_path(str(path))["game"]).value == 0.5
