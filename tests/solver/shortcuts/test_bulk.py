"""Loops run on columns give what they give in Python, down to the types of the outcomes."""

import random

import pytest

import oddsmith as odds
from oddsmith.solver.shortcuts import bulk
from oddsmith.solver.shortcuts.bulk import branches, rounds

LOOPS = [
    "face, n in rng.pool(4, 4)",
    "face, n in rng.pool(3, DIE, reverse=True)",
    "face, n, b in rng.deal({-2: 2, 1: 3, 5: 2}, 3, 2)",
    "(face, n), (_, b) in zip(rng.pool(3, 3), rng.deal([1, 1, 2, 3, 3, 4], 3))",
    "_, n in rng.deal('aabbbc', 3)",
    "face, n in rng.pool(3, odds.Dist([0.5, 1, 2**40]))",
]
SIMPLE = ["({}+{})", "({}-{})", "({}*{})", "max({},{})", "min({},{})", "({}>{})", "({}=={})"]
AWKWARD = [
    *["({}//{})", "({}%{})", "({}&{})", "({}|{})", "({}^{})", "({}<<({})%40)", "({}>>({})%3)"],
    *["({} and {})", "({} or {})", "({} if {} else {})", "({}<{}<={})", "({} in ({},2))"],
    *["(not {})", "(-{})", "abs({})", "int({})", "bool({})", "({}*10**9)", "len(str({}))"],
]


def expression(pick, depth=2):
    if not depth or pick.random() < 0.3:
        return pick.choice(["a", "b", "c", "n", "n", "face", "1", "3", "True", "LIMIT"])
    form = pick.choice(SIMPLE if pick.random() < 0.6 else AWKWARD)
    return form.format(*(expression(pick, depth - 1) for _ in range(3)))


def statements(pick, indent, depth=2):
    for _ in range(pick.randint(1, 3)):
        x, y, name = expression(pick), expression(pick), pick.choice("abc")
        if depth and pick.random() < 0.3:
            yield f"{indent}if {x}:"
            yield from statements(pick, indent + " ", depth - 1)
            if jump := pick.choice(["", "", "break", "continue", f"return {y}", "return 'out'"]):
                yield f"{indent} {jump}"
            if pick.random() < 0.4:
                yield f"{indent}else:"
                yield from statements(pick, indent + " ", depth - 1)
        else:
            yield indent + pick.choice([f"{name} = {x}", f"{name} += {x}", f"a, c = {x}, {y}"])


def program(seed):
    pick = random.Random(seed)
    lines = [
        "import oddsmith as odds",
        "DIE, LIMIT = odds.Dist({-1: 1, 2: 2, 7: 3}), 2",
        "def game(rng):",
        " a, b, face = rng.randint(0, 2), 1, 0",
        f" c = {pick.choice(['0', '0', 'False', 'rng.choice([1, True])'])}",
        f" label = {pick.choice(['None', 'rng.choice(str(12))', '[a]'])}",
        f" for {pick.choice(LOOPS)}:",
        *statements(pick, "  "),
        *pick.choice([[], [" else:", "  a += rng.randint(0, 1)"]]),
        " return repr((a, b, c, label))",
    ]
    return "\n".join(lines) + "\n"


def answer(game, fractions):
    try:
        found = odds.exact(game, fractions=fractions, audit=False)
        return {repr(outcome): p for outcome, p in found.map(_as_text).items()}
    except odds.ModelError:
        return {"error": 1}


def _as_text(outcome):
    return outcome if isinstance(outcome, str) else str(outcome + 0.0)


@pytest.fixture
def merges(monkeypatch):
    """Sends even the smallest loop through columns, a few rows at a time, and counts the rounds."""
    monkeypatch.setattr(bulk, "_FEW_GAMES", 1)
    monkeypatch.setattr(bulk, "_WORTH_IT", 1)
    monkeypatch.setattr(branches, "_ROWS_AT_ONCE", 16)
    monkeypatch.setattr(rounds, "_UNMERGED_ROWS", 16)
    seen, play = [], rounds.Rounds._round
    monkeypatch.setattr(rounds.Rounds, "_round", lambda *args: seen.append(1) or play(*args))
    return seen


def compare(seeds, tmp_path, monkeypatch, merges):
    for seed in seeds:
        path = tmp_path / f"game{seed}.py"
        path.write_text(program(seed))
        names = {"__name__": path.stem}
        exec(compile(path.read_text(), str(path), "exec"), names)
        floats, fractions = answer(names["game"], False), answer(names["game"], True)
        with monkeypatch.context() as patch:
            patch.setattr(bulk, "_FEW_GAMES", 10**9)
            expected = answer(names["game"], True)
        assert fractions == expected, program(seed)
        assert floats == pytest.approx(expected, rel=1e-12), program(seed)
    assert len(merges) > 2 * len(seeds)


def test_generated_loops(tmp_path, monkeypatch, merges):
    compare(range(40), tmp_path, monkeypatch, merges)


@pytest.mark.slow
def test_many_generated_loops(tmp_path, monkeypatch, merges):
    compare(range(40, 700), tmp_path, monkeypatch, merges)


def total(rng):
    pips = 0
    for face, count in rng.pool(30, 12):
        pips += face * count
    return pips


def test_a_large_pool_keeps_its_rarest_totals():
    assert dict(odds.exact(total)) == pytest.approx(dict(odds.dice("30d12")), rel=1e-12, abs=0)


def test_a_large_pool_in_fractions():
    assert odds.exact(total, fractions=True) == odds.dice("30d12", fractions=True)


def test_the_budget_holds():
    with pytest.raises(odds.TooLargeError, match="states"):
        odds.exact(total, max_states=2000)
