import pytest

RULES = """import random
SIDES = 4

def chance(least, trials):
    wins = 0
    for _ in range(trials):
        wins += random.randint(1, SIDES) >= least
    return wins / trials

if __name__ == "__main__":
    print(chance(1, 1000))
"""


@pytest.fixture(autouse=True)
def rules(tmp_path):
    (tmp_path / "die_rules.py").write_text(RULES)


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("from die_rules import chance", "chance"),
        ("from die_rules import *", "chance"),
        ("import die_rules as rules", "rules.chance"),
    ],
)
def test_trials_in_a_module_are_answered_at_the_scripts_settings(means, imports, call):
    script = f"{imports}\nfor n in (2, 4):\n print({call}(n, 10**9))"
    assert means(script) == [("wins", 3 / 4), ("wins", 1 / 4)]
    assert means(script, "--set", "SIDES=8") == [("wins", 7 / 8), ("wins", 5 / 8)]


def test_the_place_is_given_in_the_module(run):
    shown = run("import die_rules\nprint(die_rules.chance(2, 1000))").stdout
    assert shown.startswith("die_rules.py:6: one round of `for _ in range(trials)`")


@pytest.mark.parametrize("clash", ["SIDES = 6", "die_rules.SIDES = 6", "range = list"])
def test_files_that_would_not_mean_the_same_as_one_stay_apart(run, clash):
    ran = run(f"import die_rules\n{clash}\nprint(die_rules.chance(2, 1000))")
    assert "no loop that is clearly" in ran.stderr
