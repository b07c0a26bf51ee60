"""Which loop is taken, and when none is."""

import re

import pytest

ROLL = "random.randint(1, 6)"
LOOP = "for i in range(10**12):"
TWO = f"""
    for sides in (2, 4):
        ones = 0
        for _ in range(10**12):
            ones += random.randint(1, sides) == 1
        print(ones / 10**12, 1 / ones)
    total = 0
    for _ in range(10**12):
        total += {ROLL}
    """


def test_each_setting_and_each_loop_has_an_answer(answer, means):
    assert means(TWO) == [("ones", 1 / 2), ("ones", 1 / 4), ("total", 3.5)]
    settings = [(tally["line"], tally["setting"]) for tally in answer(TWO)["tallies"]]
    assert settings == [(4, {"sides": "2"}), (4, {"sides": "4"}), (8, {})]


def test_a_line_picks_one(means, run):
    assert means(TWO, target=":8") == [("total", 3.5)]
    assert "oddsmith run game.py:8" in run(TWO, target=":3").stderr
    assert "oddsmith run game.py:8" in run(TWO, "--check").stderr


def test_a_setting_of_the_outer_loop_can_be_fixed(means):
    assert means(TWO, "--set", "sides=5", target=":4") == [("ones", 1 / 5)]


def test_a_line_in_a_function_that_is_never_called(means, run):
    script = "def f(n, sides):\n    return sum(random.randint(1, sides) for _ in range(n)) / n"
    assert means(script, "--set", "sides=3", target=":3") == [("outcome", 2)]
    assert "--set sides=VALUE" in run(script, target=":3").stderr


def test_a_long_loop_over_settings_is_not_taken_for_the_trials(means):
    script = """
        def chance(sides, trials=10**12):
            return sum(random.randrange(sides) == 0 for _ in range(trials)) / trials
        chances = []
        for n in range(400):
            chances.append(chance(2 + n % 2))
        """
    assert means(script) == [("outcome", 1 / 2), ("outcome", 1 / 3)]


def test_a_loop_inside_the_game_is_part_of_it(means):
    script = """
        ends = []
        for walk in range(50):
            place = 0
            for step in range(100):
                place += random.randint(0, 1)
            ends.append(place)
        """
    assert means(script) == [("ends", 50)]


def test_a_lone_helper_is_not_the_game(means, run):
    helper = "def heads(): return random.random() < 0.5\n"
    assert means(f"{helper}t = 0\n{LOOP} t += heads() and heads()") == [("t", 1 / 4)]
    ran = run(f"{helper}print(heads() + heads())")
    assert ran.exit_code == 2
    assert "oddsmith run game.py:heads" in ran.stderr


def test_the_only_function_is_the_game_where_the_script_tallies_it(answer):
    found = answer(f"def game(sides=6): return random.randint(1, sides)\nt = 0\n{LOOP} t += game()")
    assert (found["title"], found["mean"]) == ("game", pytest.approx(3.5))


def test_a_carried_value_makes_a_chain(answer):
    script = f"""
        streak = threes = 0
        {LOOP}
            streak = streak + 1 if random.random() < 0.5 else 0
            if streak == 3:
                threes += 1
                streak = 0
        """
    found = answer(script)
    assert found["mean"] == pytest.approx(1 / 14)  # three heads in a row take 14 flips
    assert "long run" in found["title"]
    assert found["tallies"][0]["carried"] == ["streak"]


def test_a_position_in_an_attribute_is_carried(means):
    script = f"""
        class Token:
            def __init__(self): self.place = 0
            def move(self): self.place = 0 if self.place else random.randint(0, 1)
        token, away = Token(), 0
        {LOOP}
            token.move()
            away += token.place
        """
    assert means(script) == [("away", 1 / 3)]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f"s += {ROLL}\n    if s > 20: t += 1", "game.py:4: 's' is added to .* never reset"),
        (f"t += {ROLL}\n    if {ROLL} == 6: break", "game.py:5: this leaves the loop of line 3"),
        (f"t += {ROLL} * (i % 2)", "game.py:4: this reads 'i'"),
        (f"s += {ROLL}\n    path.append(s)", "game.py:5: .*running total"),
        (f"if {ROLL} > 4: s = 1\n    try: t += s\n    except: pass", "game.py:5: 's' may be left"),
        (f"s = max(s, {ROLL})", "game.py:3: .*no tally"),
        (f"s = min(3, s + {ROLL})\n    t += s == 3", "game.py:3: .*comes to rest"),
        ("s = s / 2 + random.gauss(0, 1)\n    t += s > 0", "game.py:3 --trials 1000000"),
        (f"path.append({ROLL})\n    t += path[0]", "game.py:4: 'path' is added to"),
    ],
)
def test_rounds_that_are_not_trials_are_refused(run, body, words):
    ran = run(f"s, t, path = 0, 0, []\n{LOOP}\n    {body}")
    assert ran.exit_code
    assert not ran.stdout
    assert re.search(words, ran.stderr), ran.stderr


def test_one_long_walk_is_not_taken_for_trials(run):
    script = """
        def walk(n):
            x = 0
            for _ in range(n): x += random.choice([1, -1])
            return x
        print(walk(1000))
        """
    assert "oddsmith run game.py:walk --set n=VALUE" in run(script).stderr


def test_two_studies_in_one_statement(means):
    script = """
        def hits(n, sides): return sum(random.randrange(sides) == 0 for _ in range(n))
        print(f"{hits(10**12, 2) / 10**12:.2f}", round(hits(10**12, 4) / 10**12, 2))
        """
    assert means(script) == [("outcome", 1 / 2), ("outcome", 1 / 4)]


def test_a_round_can_be_checked_and_traced(answer, run):
    script = f"t = 0\n{LOOP} t += {ROLL}"
    assert answer(script, "--check", "--trials", 2000, "--seed", 1)["agrees"]
    assert "randint(1, 6)" in run(script, "--trace", "--seed", 1).stdout


def test_one_short_game_is_not_taken_for_trials(run):
    ran = run(f"total = 0\nfor _ in range(3): total += {ROLL}\nprint(total > 10)")
    assert ran.exit_code == 2
    assert "oddsmith run game.py:3" in ran.stderr


def test_a_loop_that_needs_the_results_of_another_is_not_answered_from_empty_tallies(answer):
    script = f"""
        sixes = hits = 0
        {LOOP} sixes += {ROLL} == 6
        chance = sixes / 10**12
        {LOOP} hits += random.random() < chance
        """
    found = answer(script)
    assert [tally["name"] for tally in found["tallies"]] == ["sixes"]
    assert "Not answered: game.py:5" in found["notes"][0]


def test_data_that_is_drawn_first_is_set_up_and_is_named(answer):
    script = f"""
        data = [random.randint(2, 2) for _ in range(200)]
        total = 0
        {LOOP} total += random.choice(data)
        """
    found = answer(script)
    assert (found["tallies"][0]["name"], found["mean"]) == ("total", 2)
    assert "given this run's data" in found["title"]


@pytest.mark.parametrize("ending", ["print(ROLL)", "return print(ROLL)"])
def test_a_function_that_returns_nothing_has_no_answer(run, ending):
    ran = run(f"def game(): {ending.replace('ROLL', ROLL)}", target=":game")
    assert ran.exit_code
    assert "no outcome to count" in ran.stderr


def test_a_chain_can_be_checked_and_traced(answer, run):
    script = f"place = away = 0\n{LOOP}\n    place = 0 if place else {ROLL}\n    away += place > 4"
    assert answer(script, "--check", "--trials", 20_000, "--seed", 1)["agrees"]
    assert run(script, "--trace", "--seed", 1).stdout.count("randint(1, 6)") >= 5


def test_the_settings_that_are_answered_do_not_go_by_the_clock(answer, monkeypatch):
    monkeypatch.setattr("oddsmith.script.effort._ALL_SETTINGS", 1_000_000)
    script = f"for n in range(2, 50):\n    t = 0\n    {LOOP} t += random.randrange(n)"
    found = answer(script)
    assert [tally["mean"] for tally in found["tallies"]] == pytest.approx([0.5, 1, 1.5, 2])
    assert "the answers stop after 4" in found["notes"][0]
