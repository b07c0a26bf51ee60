import csv
import io
import json
from fractions import Fraction

import pytest

import oddsmith as odds
from tests.models.choices import games, styles


@pytest.fixture(scope="module")
def reroll():
    return odds.best(games.reroll_die, fractions=True)


def test_advice_prices_each_option(reroll):
    advice = reroll.advise(die=4, left=2)
    assert advice == reroll.advise(4, 2) == reroll.advise(4, left=2)
    assert (advice.best, advice.ties, advice.visits) == ("reroll", (), Fraction(1, 6))
    assert advice.values == {"keep": 4, "reroll": Fraction(17, 4)}
    assert advice.costs == {"keep": Fraction(1, 4), "reroll": 0}


def test_advice_on_a_position_that_is_not_there(reroll):
    for seeing, named in (((7, 1), {}), ((), {"dye": 1, "left": 1}), ((), {})):
        with pytest.raises(odds.InputError, match=r"No decision.*looks like this: die="):
            reroll.advise(*seeing, **named)


def test_advice_takes_a_list_for_a_set_and_asks_whom_it_is_for():
    play = odds.best(games.shut_the_box, {"tiles": 4})
    assert play.advise(up=[4, 1, 3], roll=8).best == (1, 3, 4)
    with pytest.raises(odds.InputError, match="player=0 or player=1"):
        odds.best(games.pig, {"target": 8}).advise(0, 0, 2)


def test_advice_does_not_look_behind_the_door():
    advice = odds.best(games.monty_hall, fractions=True).advise(pick=2, opened=3)
    assert advice.values == {1: Fraction(2, 3), 2: Fraction(1, 3)}


def test_an_option_is_not_priced_as_if_a_secret_were_seen():
    def sure_thing(rng):
        coin = rng.randint(0, 1)
        if rng.decide(["take", "guess"], seeing=()) == "take":
            return True
        return rng.decide([0, 1], seeing="coin") == coin

    assert odds.best(sure_thing).advise().costs == {"take": 0, "guess": 0.5}


def test_mistakes_add_up_to_the_gap(reroll):
    grade = reroll.grade(lambda options, die, left: "keep" if die >= 3 else "reroll")
    assert (grade.value, grade.gap) == (Fraction(79, 18), Fraction(5, 18))
    assert sum(mistake.cost for mistake in grade.mistakes) == grade.gap
    worst = grade.mistakes[0]
    assert (worst.seeing, worst.chosen, worst.best) == ({"die": 3, "left": 2}, "keep", "reroll")
    assert reroll.grade(reroll.strategy).gap == 0


def test_a_grade_with_secrets_and_for_the_second_player():
    grade = odds.best(games.monty_hall, fractions=True).grade(
        lambda options, pick=1, opened=0: pick
    )
    assert grade.value == grade.gap == sum(m.cost for m in grade.mistakes) == Fraction(1, 3)
    play = odds.best(styles.nine)
    timid = play.grade(lambda options, own, other: not own, player=1)
    played = odds.exact(styles.nine, strategy=[play.strategy, lambda options, own, other: not own])
    assert timid.value == pytest.approx(played[True]) == pytest.approx(play.value + timid.gap)


def test_a_strategy_that_cannot_be_graded():
    import random

    play = odds.best(games.bold_play, {"money": 2, "target": 5})
    for strategy, words in (
        (lambda options, money: 0, "100% of the games never end"),
        (lambda options, money: 9, "not on offer"),
        (lambda options, money: random.choice(options), "does not draw"),
        (lambda options: 1, "TypeError"),
    ):
        with pytest.raises(odds.ModelError, match=words):
            play.grade(strategy)


def test_the_table_exports(reroll):
    table = reroll.table()
    rows = list(csv.DictReader(io.StringIO(table.to_csv())))
    assert len(rows) == len(table) == len(json.loads(table.to_json())["positions"]) == 12
    assert {(r["die"], r["left"]) for r in rows if r["best"] == "keep"} == {
        *(("5", "2"), ("6", "2"), ("4", "1"), ("5", "1"), ("6", "1"))
    }
    assert [row.seeing["left"] for row in reroll.table(6)] == [2] * 6


def test_runs_are_merged():
    def pig_turn(rng):
        pot = 0
        while pot < 60 and rng.decide(["roll", "hold"], seeing=pot) == "roll":
            if (die := rng.randint(1, 6)) == 1:
                return 0
            pot += die
        return pot

    lines = [line.split() for line in str(odds.best(pig_turn)).splitlines()]
    assert ["up", "to", "19", "roll"] in lines and ["21", "or", "more", "hold"] in lines
    assert ["20", "roll*"] in lines or ["20", "hold*"] in lines


def test_the_picture(reroll):
    ax = odds.plot(reroll)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["keep", "reroll"]
    assert ax.collections[0].get_array().tolist() == [[1, 1, 1, 0, 0, 0], [1, 1, 1, 1, 0, 0]]


def no_options(rng):
    return rng.decide([], seeing=())


def unhashable(rng):
    return len(rng.decide([[1], [2]], seeing=()))


def third_player(rng):
    return rng.decide([1, 2], seeing=(), player=2)


def no_number(rng):
    return rng.decide(["win", "lose"], seeing=())


def no_seeing(rng):
    return rng.decide([1, 2])


def endless(rng):
    while rng.decide([1, 2], seeing=()):
        pass
    return 1


def picks_its_games(rng):
    rng.require(rng.decide([1, 2], seeing=()) == rng.randint(1, 3))
    return 1


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (no_options, "no options"),
        (unhashable, "cannot be hashed"),
        (third_player, "player=2"),
        (no_number, "'win', and best play needs a finite number"),
        (no_seeing, r"seeing'\n.*\n.*seeing=\(\) shows nothing"),
        (lambda rng: rng.decide([1, float("inf")], seeing=()) * 0, "nan, and best play needs"),
        (lambda rng: 1 / rng.decide([1, 0], seeing=()), r"Zero.*\n.*\nSome draws and choices"),
        (endless, "may never end"),
        (picks_its_games, "before the first decision"),
    ],
)
def test_bad_models(game, words):
    with pytest.raises(odds.ModelError, match=rf"test_result.py:\d+: .*{words}"):
        odds.best(game)


def test_bad_questions():
    with pytest.raises(odds.TooLargeError, match=r"games.py:\d+: .*over 1,000 states"):
        odds.best(games.pig, max_states=1000)
    for options in ({"goal": "most"}, {"never_ends": "draw"}, {"max_states": 0}):
        with pytest.raises(odds.InputError, match=next(iter(options))):
            odds.best(games.reroll_die, **options)
