import json
import signal
from collections import Counter
from pathlib import Path

import llvmlite.binding
import pytest

from oddsmith.compiler import compile_model
from oddsmith.compiler.llvm.native import machine_code
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import read_model
from oddsmith.model.rng.stream import StreamRng
from tests.compiler.snippets import model_of
from tests.compiler.tiers import agree
from tests.models import with_modules, with_rng

REFERENCE = [
    function
    for module in (with_rng, with_modules)
    for name, function in vars(module).items()
    if name in json.loads((Path(with_rng.__file__).parent / "answers.json").read_text())
]


@pytest.mark.parametrize("function", REFERENCE, ids=lambda function: function.__name__)
def test_reference_models_compile_unchanged(function):
    agree(function)


def test_a_sweep_makes_machine_code_once():
    game = model_of("""
        def game(rng, sides=6, luck=0.5, name="ann", faces=(1, 2), bonus={"ann": 1}):
            roll = rng.randint(1, sides) + rng.choice(faces)
            return roll + bonus.get(name, 0) + (rng.random() < luck), name
    """)
    agree(game, {"sides": 6, "luck": 0.5, "name": "ann"})
    made = machine_code.cache_info().misses
    agree(
        game,
        {"sides": 20, "luck": 0.1, "name": "bob", "faces": (5, 7), "bonus": {"bob": 9, "x": 0}},
    )
    assert machine_code.cache_info().misses == made


def test_a_changed_global_is_seen():
    game = model_of("FACES = [1, 2]\ndef game(rng): return rng.choice(FACES)")
    agree(game)
    game.__globals__["FACES"][0] = 7
    assert set(agree(game).counts) == {2, 7}


def test_a_constant_is_never_changed_by_compiled_code():
    game = model_of("""
        START = [1, 2]
        def game(rng):
            pile = START if rng.random() < 0.05 else [3]
            pile.append(0)
            return pile.pop() + len(pile)
    """)
    assert "outside the game" in agree(game, hands_back=True).why


@pytest.mark.parametrize(
    "outcome", ["rng.randrange(10**6)", "rng.random()", "rng.choices('ab', k=35)"]
)
def test_more_outcomes_than_the_outcome_table_holds(outcome):
    agree(model_of(f"return {outcome}"), trials=70_000 if "random" in outcome else 10_000)


def test_endless_games_stop_where_the_interpreter_stops_them():
    game = model_of("""
        position = 1
        while position:
            position += 1 if rng.random() < 0.6 else -1
        return position
    """)
    assert 0 < agree(game, trials=60, limit=5000).unfinished < 60


def test_a_long_game_with_no_while_loop_is_stopped_too():
    game = model_of("return sum(rng.random() < 0.5 for _ in range(rng.choice([9, 9000])))")
    assert agree(game, trials=30, limit=4096).unfinished > 0


@pytest.mark.parametrize(
    "text",
    [
        "return len([0] * (10**7 if rng.random() < 0.1 else 1))",
        "def down(n): return n and down(n - 1)\ndef game(rng): return down(rng.choice([5, 500]))",
    ],
)
def test_games_too_large_or_deep_are_handed_back(text):
    agree(model_of(text), trials=20, hands_back=True)


def test_when_most_games_come_back_the_interpreter_takes_over():
    tally = agree(model_of("return rng.randint(2, 9) * 2**62"), trials=500, hands_back=True)
    assert tally.handed_back == 500


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize(
    "text", ["return rng.randint(1, 6)", "n = 0\nwhile n >= 0: n = (n + 1) % 7"]
)
def test_a_signal_gets_through(text):
    model, rng = read_model(model_of(text)), StreamRng(1)
    kernel = compile_model(model)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            kernel.play(rng, 10**15, model.bind(rng))
    finally:
        signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize(
    ("start", "step"),
    [
        (0, "(state + rng.randint(1, 6)) % 40"),
        (0, "state + rng.randint(-900, 900)"),
        ("sun", "rng.choice(['rain', state, 'sun', None])"),
        ((0, False), "(state[0] + 1) % 3, rng.random() < 0.5"),
        ("", "(state + rng.choice('HT'))[-3:]"),
        ((), "sorted([*state, rng.randint(1, 4)])[rng.randrange(3):]"),
        (1, "state * 1000 if rng.random() < 0.6 else 1"),
        (1, "state * 0.5 + rng.randrange(2)"),
    ],
)
def test_chains_take_the_same_steps(start, step):
    model = read_model(model_of(f"def game(rng, state): return {step}"), takes_state=True)
    slow, quick = StreamRng(2), StreamRng(2)
    states = [start]
    for _ in range(3000):
        states.append(as_outcome(model.play(slow, states[-1])))
    kernel = compile_model(model, start=start)
    first = kernel.walk(quick, 1000, start, lambda state: as_outcome(model.play(quick, state)))
    rest = kernel.walk(quick, 2000, first.state, lambda state: as_outcome(model.play(quick, state)))
    assert Counter(first.counts) + Counter(rest.counts) == Counter(states[1:])
    assert (rest.state, quick.state) == (states[-1], slow.state)
    assert bool(rest.handed_back) == ("1000" in step)


def test_the_llvm_text_can_be_dumped(tmp_path, monkeypatch):
    monkeypatch.setenv("ODDSMITH_DUMP", str(tmp_path / "dump"))
    compile_model(read_model(model_of("def game(rng): return rng.randint(1, 6)")))
    module = llvmlite.binding.parse_assembly((tmp_path / "dump" / "game.ll").read_text())
    assert not module.get_function("play").is_declaration
