"""Games of turns, solved card by card however small they are."""

import pickle
import random
from textwrap import dedent, indent

import pytest

import oddsmith as odds
from oddsmith.strategy import entry
from tests.models.choices import games
from tests.strategy.search import method, verdict


@pytest.fixture
def by_turns(monkeypatch):
    monkeypatch.setattr(entry, "_FEW_STATES", (0, 0))


def written(seed):
    """Two turns of rolling and scoring, in which any part of the card or the roll may be hidden."""
    r = random.Random(seed)

    def seeing(*members):
        blurred = {"free": "len(free)", "bonus": "bonus % 2", "die": "die > 0", "dice": "sum(dice)"}
        shown = [r.choices([m, blurred.get(m, m), "0"], [14, 1, 1])[0] for m in members]
        shown += r.choices([[], ["turn"], ["total"], ["die + bonus"]], [9, 3, 1, 1])[0]
        return f"seeing=({', '.join(r.sample(shown, len(shown)))},)"

    def asked(options, *members):
        return f"rng.decide({options}, {seeing('free', 'bonus', *members)})"

    opening = r.choice(
        [
            ["die = rng.randint(0, 2)"],
            ["die = rng.randint(0, 2)", f"if {asked([0, 1], 'die')}: die = rng.randint(0, 1)"],
            ["die = rng.randint(0, 1)", f"if die and {asked([0, 1])}: die = rng.choice([0, 2])"],
            ["die = rng.randint(0, 1)", f"risk = {asked([1, 2], 'die')}", "die = die * risk % 2"],
            ["dice = [rng.randint(0, 1) for _ in range(2)]", "die = dice[0] + dice[1] * 2"],
            ["die = rng.randint(0, 1 + bonus % 2)"],
        ]
    )
    scoring = [
        "total += die * box",
        "total -= die == box",
        "bonus = min(2, bonus + die)",
        "bonus = die",
        "if die == bonus and box: total += 3",
        "if die > box or not bonus: bonus = box",
        "if die + bonus == 3: break",
        "if die == 2 and bonus: return total - box",
    ]
    choices = [asked("free", "die"), asked("free[: die + 1]", "die"), "free[die % len(free)]"]
    closing = [
        *r.sample(["if not die: total += bonus", "bonus += die == 1", "pass", "pass", "pass"], 1),
        f"box = {r.choices(choices, [5, 2, 1])[0]}",
        r.choice(["free.remove(box)", "free = [other for other in free if other != box]"]),
        *r.sample(scoring, r.randint(2, 4)),
    ]
    loop = r.choice([["for turn in range(2):"], ["while len(free) > 1:", "    turn = len(free)"]])
    lines = [
        "free, bonus = [0, 1, 2], 0",
        "total = 0",
        *loop,
        *(f"    {line}" for line in opening + closing),
        f"return total {r.choice(['', '+ 2 * (bonus == 2)', '- bonus * free[0]', '> 1'])}",
    ]
    return "def game(rng):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.usefixtures("by_turns")
@pytest.mark.parametrize("seeds", [range(15), pytest.param(range(15, 400), marks=pytest.mark.slow)])
def test_generated_games(seeds, tmp_path):
    verdicts = [verdict(written(seed), tmp_path / f"game_{seed}.py") for seed in seeds]
    assert verdicts.count("by turns") > len(seeds) / 5
    assert verdicts.count("solved") > len(seeds) / 5


GAME = """
{above}
def game(rng):
    free, total = [1, 2], 0
    while free:
{rolling}
        box = rng.decide(free, seeing=(free, {shown}))
        free.remove(box)
{scoring}
    return total
"""
TRAPS = {
    "a roll that prints as a number": {
        "above": """
            class Wild(int):
                def __mul__(self, other):
                    return 5 * other""",
        "rolling": "die = Wild(2) if rng.randint(0, 1) else 1",
    },
    "a roll that is known by its identity": {
        "above": "LOW, HIGH = [1], [2]",
        "rolling": "die = HIGH if rng.randint(0, 1) else LOW",
        "scoring": "total += box * (die is HIGH)",
    },
    "a table that the scoring writes to": {
        "above": "ROLLED = []",
        "scoring": "ROLLED.append(die)\ntotal += box * ROLLED[-1]\nROLLED.clear()",
    },
    "a table that the rolling writes to": {
        "above": "LUCK = [0]",
        "rolling": "die = rng.randint(1, 2)\nif rng.randint(0, 1): LUCK[0] = 3",
        "scoring": "total += box * (die + LUCK[0])\nLUCK[0] = 0",
    },
    "a function that reads a later value": {
        "scoring": "worth = lambda: box * die\nbox += 1\ntotal += worth()",
    },
    "two names for the card": {"scoring": "left = free\ntotal += box * die * len(left)"},
    "a view that changes the card": {
        "shown": "die, free.reverse()",
        "scoring": "total += box * die * (free == [1])",
    },
    "a guess after the choice": {"scoring": "total += rng.decide([1, 2], seeing=()) == die"},
    "a view that fails where no one is asked": {
        "rolling": "die = rng.randint(0, 2)\nif not die:\n    free.pop()\n    continue",
        "shown": "2 // die",
    },
    "a helper that is shown no card": {
        "above": """
            def rolled(rng):
                return 2 if rng.decide([0, 1], seeing=()) else rng.choice([0, 3])""",
        "rolling": "die = rolled(rng)",
        "scoring": "total += die if len(free) else die == 3",
    },
}


@pytest.mark.usefixtures("by_turns")
@pytest.mark.parametrize("name", TRAPS)
def test_what_a_turn_hides_from_its_parts(name, tmp_path):
    parts = {"above": "", "rolling": "die = rng.randint(1, 3)", "scoring": "total += box * die"}
    parts |= {"shown": "die"} | TRAPS[name]
    parts |= {key: indent(parts[key], " " * 8) for key in ("rolling", "scoring")}
    verdict(GAME.format_map(parts | {"above": dedent(parts["above"])}), tmp_path / "game.py")


def three_boxes(rng):
    free, total = [1, 2, 3], 0
    while free:
        die = rng.randint(1, 4)
        if rng.decide(["keep", "reroll"], seeing=(free, die)) == "reroll":
            die = rng.randint(1, 4)
        box = rng.decide(free, seeing=(free, die))
        free.remove(box)
        total += box * die
    return total


@pytest.mark.parametrize("goal", ["max", "min"])
def test_advice_is_that_of_the_whole_graph(goal, request):
    whole = odds.best(three_boxes, goal=goal)
    request.getfixturevalue("by_turns")
    play = odds.best(three_boxes, goal=goal)
    assert (method(whole), method(play)) == ("solved", "by turns")
    for row in whole.table():
        assert play.advise(**row.seeing, line=row.line).values == pytest.approx(row.values)
    assert "first turn" in str(play) and "--positions" not in str(play)
    assert "Best" in str(play.advise([2], 3, options=[2]))


@pytest.mark.usefixtures("by_turns")
def test_the_strategy_is_never_copied_in_part():
    play = odds.best(three_boxes)
    with pytest.raises(pickle.PicklingError, match="too large"):
        pickle.dumps(play.strategy)
    mean = odds.simulate(three_boxes, strategy=play.strategy, trials=2000, seed=1).mean()
    assert abs(mean - play.value) < 4 * mean.error


def growing_die(rng):
    sides = 2
    for _ in range(9):
        die = rng.randint(1, sides)
        more = rng.decide([0, die], seeing=(sides, die))
        sides += more
    return sides % 7


def test_a_game_of_turns_may_hold_a_generator():
    def game(rng):
        bonuses = (bonus for bonus in (3, 4))
        total = 0
        for turn in range(2):
            total += rng.randint(1, 3) * rng.decide([0, 1], seeing=turn)
        return total + next(bonuses)

    assert odds.best(game).value == pytest.approx(7)


def test_a_large_game_is_told_what_stands_in_the_way():
    with pytest.raises(odds.TooLargeError, match=r"turn by turn, since .*'sides'"):
        odds.best(growing_die, max_states=50)


@pytest.mark.slow
def test_yahtzee():
    assert odds.best(games.yahtzee).value == pytest.approx(254.589609481962, abs=1e-9)
