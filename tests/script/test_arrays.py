"""Scripts that draw all their trials at once. N is 10**12, so none could be run as it stands."""

import re

import pytest

HEAD = "import numpy as np\nimport matplotlib.pyplot as plt\nN = 10**12\n"
DIE = "np.random.randint(1, 7, N)"
DICE = "np.random.randint(1, 7, size=(N, 3))"


@pytest.mark.parametrize(
    ("script", "mean"),
    [
        (f"a = {DIE}\nb = {DIE}\nprint(np.mean(a + b == 7))", 1 / 6),
        (f"a = {DIE}\nprint(sum(a + a == 7) / len(a))", 0),
        (f"plt.hist({DICE}.sum(axis=1))", 10.5),
        (f"print(({DICE} == 6).any(1).mean())", 91 / 216),
        (f"print({DICE}.mean())", 3.5),
        (f"d = np.sort({DICE}, axis=1)\nprint((np.diff(d, axis=1) == 0).any(axis=1).sum())", 4 / 9),
        (f"d = {DICE}\nd.sort(axis=1)\nprint(d[:, -1].mean())", 119 / 24),
        ("d = np.random.randint(0, 2, (2, N))\nprint(np.argmax(d, axis=0).mean())", 1 / 4),
        ("d = np.random.randint(0, 2, (2, N))\na, b = d\nprint((a & b).mean())", 1 / 4),
        (f"a = {DIE}\nprint(((a > 4) + (a > 5)).mean())", 1 / 3),  # NumPy adds bools with `or`
        (f"a = {DIE}\nprint((~(a > 4)).mean())", 2 / 3),
        (f"a = {DIE}\nprint(len(a[a > 4]) / N)", 1 / 3),
        (f"a = {DIE}\nprint(a[a > 4].mean())", 5.5),
        (f"a = {DIE}\na[a == 1] += 6\nprint(a.mean())", 4.5),
        (f"a = {DIE}\nb = a\nb += 1\nprint(a.mean())", 4.5),
        (f"a = {DIE}\na[:] = a / 2\nprint(a.mean())", 1.5),
        (f"print(np.where({DIE} == 6, 5, -1).mean())", 0),
        (f"share = np.cumsum({DIE} == 6) / np.arange(1, 9)\nplt.plot(share)", 1 / 6),
        ("c = np.random.choice(['H', 'T'], N, p=[0.3, 0.7])\nprint(np.sum(c == 'H'))", 0.3),
        ("r = np.random.default_rng(1)\nprint(r.integers(1, 6, N, endpoint=True).mean())", 3.5),
        ("print((np.random.rand(N) < 0.25).mean())", 0.25),
        (f"print(np.random.binomial({DIE}, 0.5).mean())", 1.75),
        (f"print(({DICE} @ np.array([1, 2, 3])).mean())", 21),
        (f"print(np.column_stack([{DIE}, {DIE}]).max(axis=1).mean())", 161 / 36),
        (f"N = 500\nx = np.zeros(N)\nfor _ in range(120): x += {DIE}\nprint(x.mean())", 420),
        (
            f"N = 500\ns = np.zeros((31, N))\n"
            f"for t in range(1, 31): s[t] = s[t - 1] + {DIE}\nplt.plot(s)",
            105,
        ),
        ("w = np.random.randint(0, 2, (100, 120)).cumsum(axis=1)\nprint(w[:, -1].mean())", 60),
        (
            f"import pandas as pd\nt = pd.DataFrame({{'a': {DIE}, 'b': {DIE}}})\n"
            "t['c'] = t.a * t['b']\nprint(t['c'].describe())",
            12.25,
        ),
        ("trials = 20\nprint(np.random.randint(0, 2, (trials, 200)).sum(1).mean())", 100),
        (f"def f():\n    a = {DIE}\n    return a.sum() / N\nprint(round(f(), 2))", 3.5),
    ],
)
def test_one_trial_is_solved(answer, script, mean):
    found = answer(HEAD + script)
    assert found["exact"]
    assert [tally["mean"] for tally in found["tallies"]] == [pytest.approx(mean, abs=1e-9)]


def test_each_setting_has_an_answer(answer):
    script = "for sides in (2, 4):\n    print(np.mean(np.random.randint(sides, size=N) == 0))"
    found = [(t["setting"], t["mean"]) for t in answer(HEAD + script)["tallies"]]
    assert found == [({"sides": "2"}, 0.5), ({"sides": "4"}, 0.25)]


def test_a_constant_can_be_set(means):
    script = "SIDES = 6\nrolls = np.random.randint(1, SIDES + 1, N)\nprint(rolls.mean())"
    assert means(HEAD + script, "--set", "SIDES=9") == [("rolls", 5)]


def test_continuous_trials_are_compiled(answer):
    script = "x, y = np.random.rand(N), np.random.rand(N)\nprint(4 * np.mean(x**2 + y**2 <= 1))"
    found = answer(HEAD + script, "--engine", "compiled", "--trials", 50_000, "--seed", 1)
    assert found["tallies"][0]["mean"] == pytest.approx(3.14159 / 4, abs=0.01)


def test_a_loop_over_a_batch_draws_for_itself(means):
    script = f"N = 1000\nrolls = {DIE}\nsixes = 0\nfor roll in rolls: sixes += roll == 6"
    assert means(HEAD + script) == [("sixes", 1 / 6)]


@pytest.mark.parametrize(
    "script",
    [
        "print(np.mean(a[1:] == a[:-1]))",
        "print(np.cumsum(a).max())",
        "print(np.mean(np.sort(a)[:100]))",
        "print(np.mean(a * np.arange(1000)))",
        "np.put(a, [0], 9)\nprint(a.mean())",
        "a[0] = 100\nprint(a.mean())",
        "b = a[:]\nwhile a.any(): b[b > 3] += 1\nprint(a.mean())",
        "for _ in range(5):\n    if a.all(): break\n    a = a + 1\nprint(a.mean())",
        "print(np.mean(a.astype('int8') * a.astype('int8')))",
    ],
)
def test_what_mixes_the_trials_is_refused(run, script):
    ran = run(f"{HEAD}N = 1000\na = {DIE}\n{script}")
    assert ran.exit_code
    assert re.match(r"Error: game.py(:[78]: .* one trial| runs no loop)", ran.stderr), ran.stderr


def test_a_figure_of_all_the_trials_is_not_taken_into_one(answer):
    found = answer(f"{HEAD}a = {DIE}\nmiddle = np.median(a)\nprint(np.mean(a > middle))")
    assert [tally["name"] for tally in found["tallies"]] == ["a"]
