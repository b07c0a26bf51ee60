"""Machine code gives the odds that the Python engine gives, or says why it cannot."""

from contextlib import suppress
from random import Random

import pytest

import oddsmith as odds
from oddsmith.solver.native import exploration
from tests.compiler.snippets import model_of
from tests.corpus import CASES, largest_error
from tests.models import large
from tests.solver.generated.verdict import natively

GAMES = {
    "carried sums": """
        a, b, other = 5, 6, rng.randint(1, 2)
        while a > 0 and b > 0:
            a -= rng.randint(0, 1)
            b -= rng.randint(0, 2)
            a += rng.randint(-1, 0)
        return a, b, other""",
    "a sum that is also set": """
        total = 0
        for _ in range(4):
            total += rng.randint(1, 3)
            if rng.random() < 0.25:
                total = rng.randint(0, 1)
            total += rng.randint(0, 1)
        return total""",
    "a sum that is added to while it is being added to": """
        total = 0
        def twice():
            nonlocal total
            total += rng.randint(1, 2)
            return rng.randint(0, 1)
        for _ in range(3):
            total += twice()
        return total""",
    "a sum that is added to itself": """
        stake, rounds = 1, 0
        while rounds < 4:
            rounds += 1
            if rng.randint(1, 2) == 1:
                stake += stake
        return stake""",
    "shared lists": """
        first = [0]
        second = first if rng.random() < 0.5 else [0]
        for _ in range(3):
            rng.choice([first, second])[0] += 1
        return first, second, first is second""",
    "a list that outgrows its room": """
        items = [0] * 3
        while len(items) < 40:
            items += [len(items)] * rng.choice([17, 20])
        return len(items), sum(items)""",
    "a list that is filled by draws": """
        return rng.choices("abc", [1, 0, 3], k=3), rng.sample(range(4), 2)""",
    "tables": """
        counts, seen = Counter(rng.randint(1, 3) for _ in range(3)), set()
        while len(seen) < 2:
            seen.add(rng.choice("xyz"))
        return sorted(counts.items()), sorted(seen)""",
    "a queue": """
        last = deque([0, 0], 2)
        for _ in range(4):
            last.append(rng.randint(0, 1) + last.popleft())
        return list(last)""",
    "text": """
        word = ""
        while not word.endswith("ab") and len(word) < 5:
            word += rng.choice("ab")
        return word""",
    "a generator": """
        def rolls():
            while (roll := rng.randint(1, 3)) < 3:
                yield roll
        return any(roll == 2 for roll in rolls())""",
    "a draw of many values": """
        ticket = rng.randrange(10**12)
        return ticket < 3, ticket == 10**6, ticket >= 10**11""",
    "thresholds": """
        r = rng.uniform(2, 6)
        return r < 3, 0.5 * r - 1 >= 1.25, r > 7, rng.random() < 1e-20""",
    "rounded floats": """
        die = int(rng.random() * 6) + 1
        return die, math.floor(rng.uniform(-1.5, 2)), round(3 * rng.random())""",
    "weights": """
        return rng.draw({"a": 0.1, "b": 0.2, "c": 0.7}), rng.binomialvariate(5, 0.3)""",
    "rejection": """
        a, b = rng.randint(1, 6), rng.randint(1, 6)
        rng.require(a + b > 8)
        return a""",
    "a trap": """
        place = 0
        while place != 3:
            place = place if place < 0 else place + rng.choice([-1, 1])
        return place""",
    "no longest game": """
        rolls = 1
        while rng.randint(1, 6) < 6:
            rolls += 1
        return rolls""",
    "a long row of draws": """
        return sum(rng.random() < 0.5 for _ in range(300)) > 155""",
    "an error that is caught": """
        try:
            return [1, 2][rng.randint(0, 2)]
        except IndexError:
            return None""",
    "printing": """
        roll = rng.randint(1, 6)
        print(f"{roll:2d} of {[roll]}", roll / 2, end="" if roll < 6 else None)
        return roll > 2""",
}

LEFT_TO_PYTHON = {
    "return rng.random() < rng.random()": "random float",
    "return rng.random() ** 2 < 0.5": "random float",
    "return int(rng.uniform(-2, 2))": "random float",
    "return rng.random() > 1 - 2**-52": "random float",
    "return rng.random() + 1e17 > 1e17": "random float",
    "return rng.random() - 1e17 > -1e17": "random float",
    "return rng.random() * 1e-323 > 0": "random float",
    "return rng.random() * 1e308 * 4 / 1e308 < 3": "random float",
    "return rng.gauss(0, 1) > 0": "this kind of draw",
    "return rng.choices('ab', [1, 1e-12])": "very small weight",
    """
    while True:
        if rng.random() < 1e-162 and rng.random() < 1e-162: return 1
        if rng.random() < 1e-162 and rng.random() < 9e-162: return 2""": "too small for a float",
    "return 1 // rng.randint(0, 99)": "divides by zero",
    "return 2**62 * rng.randint(1, 2)": "64 bits",
    "print(f'{rng.choice([1, 0.5]):d}')": "this format",
    "return [rng.randint(1, 6) for _ in range(12)]": "too many paths|too long",
    "hand = [rng.randint(1, 2)]\nhand += np.array([1])\nreturn len(hand)": r"`\+` between",
    "while True:\n    pass": "very long time",
    "def game(rng):\n    return rng.random() < 0.5 or game(rng)": "recursive",
    "class Piece: pass\ndef game(rng):\n    return len({Piece(), Piece()})": "is a key",
    "print(1, 2, sep=rng.choice([' ', 3]))": "option of print",
    "import logging\ndef game(rng):\n    logging.debug()": "compile",
    "def str(x): return x\ndef game(rng):\n    print('a' + str(rng.randint(1, 2)))": "numbers, str",
    "d = {1: 1}\nfor key in reversed(d):\n    d[2] = rng.randint(1, 2)": "reversed",
    "return all(6 // (x - 1) > 1 for x in {7, rng.randint(1, 2)})": "divides by zero",
    "return [rng.randint(1, 2)] in {1, 2}": "numbers, str",
    "try:\n    raise OSError(2, 'gone')\nexcept FileNotFoundError:\n    return 1\n"
    "except OSError:\n    return 2": "raises an exception",
    **{
        f"class Hand:\n    def {name}(self): return {value}\ndef game(rng):\n    {use}": "kind"
        for name, value, use in [
            ("__init__", 1, "Hand()"),
            ("__len__", -1, "len(Hand())"),
            ("__bool__", 1, "bool(Hand())"),
            ("__iter__", [1], "sum(Hand())"),
        ]
    },
}


def assert_same(found, expected):
    slack = 1e-12 + found.missing + expected.missing
    for outcome in {*found, *expected}:
        p, q = found.get(outcome, 0), expected.get(outcome, 0)
        assert p == pytest.approx(q, rel=1e-9, abs=slack if expected.missing else 0), outcome
    assert found.never_ends == pytest.approx(expected.never_ends, abs=slack)


@pytest.mark.parametrize("name", GAMES)
def test_a_game_has_the_odds_that_python_finds(name):
    model = model_of(GAMES[name])
    assert_same(natively(model), odds.exact(model))


@pytest.mark.parametrize(
    ("model", "params"),
    [
        (large.risk_inline, {"attackers": 7, "defenders": 8}),
        (large.three_gamblers, {"a": 5, "b": 6, "c": 8}),
        (large.long_fight, {"hero_hp": 15, "troll_hp": 14}),
        (large.goose, {"players": 1}),
    ],
)
def test_a_large_game_made_small(model, params):
    assert_same(natively(model, params), odds.exact(model, params))


def test_two_geese_have_the_published_odds():
    found = natively(large.goose, {"players": 2})
    expected = {1: 0.393625137394, 2: 0.379985312079, "draw": 0.226389550527}
    assert dict(found) == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("text", LEFT_TO_PYTHON)
def test_what_it_cannot_be_sure_of_is_left_to_python(text, monkeypatch):
    monkeypatch.setattr(exploration, "_MOST_KEYS", 1 << 14)
    with pytest.raises(odds.TooLargeError, match=LEFT_TO_PYTHON[text]):
        natively(model_of(text), work=2_000_000)


def compare_corpus(names):
    """Gives how many of the models it could solve."""
    solved = 0
    for name in names:
        model, truth = CASES[name]
        with suppress(odds.TooLargeError):
            assert largest_error(natively(model, work=1_300_000), truth()) < 1e-9, name
            solved += 1
    return solved


def test_a_slice_of_the_corpus():
    assert compare_corpus(Random(1).sample(sorted(CASES), 10)) >= 4


@pytest.mark.slow
def test_the_whole_corpus():
    assert compare_corpus(sorted(CASES)) >= 70
