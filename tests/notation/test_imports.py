"""Small questions load neither NumPy nor FLINT, which take seconds in a browser."""

import subprocess
import sys

SCRIPT = """
import sys
import oddsmith as odds

for fractions in (False, True):
    for roll in ["3d6", "20d6", "8d10+2d8+5", "2d100", "4d6kh3", "2d20kl1+5", "10d10kh3", "3d6!",
                 "4dF", "10d10>8", "4d6r1dl1", "{d8,d6}kh1", "(d20+5)>(d20+3)", "(d4)d6"]:
        odds.dice(roll, fractions=fractions).mean()
    d6 = odds.dice("d6", fractions=fractions)
    (10 @ d6 + d6.highest(3, of=5) > 40)[True]

def pairs(rng):
    return sum(count == 2 for _, count in rng.pool(5, 6)) + rng.randint(1, 6)

odds.exact(pairs)
print(*{"numpy", "flint"} & set(sys.modules))
"""


def test_small_questions_load_nothing_heavy(tmp_path):
    (script := tmp_path / "small.py").write_text(SCRIPT)
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (ran.stderr, ran.stdout.split()) == ("", [])
