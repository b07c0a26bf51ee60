import pytest

RULES = """
import enum

Move = enum.Enum("Move", "KEEP REROLL")


def reroll(rng, rolls=3):
    die = rng.randint(1, 6)
    for left in range(rolls - 1, 0, -1):
        if rng.decide(list(Move), seeing=(die, left)) is Move.KEEP:
            break
        die = rng.randint(1, 6)
    return die


def fours(options, die, left):
    return Move.KEEP if die >= 4 else Move.REROLL


def marked_up(rng):
    word = rng.choice(["=1+1", "<b>$x$"])
    return rng.decide(["=1+1", "<b>$x$"], seeing=word) == word
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    return tmp_path / "rules.py"


def test_the_strategy_as_json(cli, rules):
    found = cli(
        "best", f"{rules}:reroll", "--set", "rolls=2", "--fractions", "--format", "json"
    ).json
    assert found["value_fraction"] == "17/4"
    assert {p["seeing"]["die"] for p in found["positions"] if p["best"] == "KEEP"} == {4, 5, 6}


def test_advice_grade_outcomes_and_sweep(cli, rules):
    def ask(*flags):
        return cli("best", f"{rules}:reroll", *flags, "--format", "json").json

    assert ask("--advise", "die=4, left=2")["best"] == ask("--advise", "3,1")["best"] == "REROLL"
    assert ask("--grade", "fours")["gap"] == pytest.approx(14 / 3 - 37 / 8)
    assert ask("--outcomes", "--goal", "min")["mean"] == pytest.approx(7 - 14 / 3)
    rows = ask("--sweep", "rolls=1..3", "--grade", "fours")["sweep"]
    assert [row["value"] for row in rows] == pytest.approx([3.5, 4.25, 14 / 3])
    assert rows[2]["graded_value"] == pytest.approx(37 / 8)


def test_a_sweep_advises_where_the_position_comes_up(cli, rules):
    flags = "--sweep", "rolls=1..2", "--format", "csv", "--advise"
    lines = cli("best", f"{rules}:reroll", *flags, "4,1").stdout.splitlines()
    assert [line.rpartition(",")[2] for line in lines] == ["best", "", "KEEP"]
    assert "No decision is made seeing 7, 1" in cli("best", f"{rules}:reroll", *flags, "7,1").stderr


def test_run_takes_a_strategy(cli, rules):
    assert cli("run", f"{rules}:reroll", "--strategy", "fours", "--format", "json").json[
        "mean"
    ] == pytest.approx(37 / 8)
    assert "--strategy" in cli("run", f"{rules}:reroll").stderr


def test_users_text_stays_text(cli, rules):
    assert ",'=1+1," in cli("best", f"{rules}:marked_up", "--format", "csv").stdout
    page = cli("best", f"{rules}:marked_up", "--format", "html").stdout
    assert "&lt;b&gt;$x$" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--advise", "die=9, left=1"], "No decision is made seeing die=9"),
        (["--advise", "die="], "--advise die="),
        (["--grade", "fives"], "fives"),
        (["--grade", "fours", "--outcomes"], "do not go together"),
        (["--grade", "fours", "--player", "1"], "player=1 makes no decision"),
    ],
)
def test_bad_flags(cli, rules, flags, words):
    ran = cli("best", f"{rules}:reroll", *flags)
    assert ran.exit_code == 2 and words in ran.stderr
