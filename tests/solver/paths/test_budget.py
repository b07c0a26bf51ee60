import gc
import random
import signal
import sys
import threading

import pytest

import oddsmith as odds
from oddsmith.model.reading import read_model
from oddsmith.progress import listening
from oddsmith.solver import entry
from oddsmith.solver.attempts import Attempts
from oddsmith.solver.native import exploration
from oddsmith.solver.paths import budget
from oddsmith.solver.shortcuts.catalog import Shortcuts


def record(rng):
    history = ""
    for _ in range(60):
        history += rng.choice("HT")
    return history == history[::-1]


def spin(rng):
    turns = rng.randint(1, 2)
    while turns > 0:
        turns += 1
    return turns


def test_too_many_states_names_the_line_and_the_variable():
    with pytest.raises(odds.TooLargeError, match=r"test_budget.py:\d+: .*1,000 states; 'history'"):
        odds.exact(record, max_states=1000)


@pytest.mark.parametrize("model", [record, spin])
def test_a_timeout_stops_even_code_that_never_draws(model):
    with pytest.raises(odds.TooLargeError, match=r"timeout of 0\.2 seconds"):
        odds.exact(model, timeout=0.2)


def test_a_loop_that_never_draws_and_never_ends(monkeypatch):
    monkeypatch.setattr(budget, "STALL_SECONDS", 0.3)
    with pytest.raises(odds.TooLargeError, match=r"test_budget.py:2[89]: .*may never end"):
        odds.exact(spin)


def test_one_step_with_too_many_paths():
    with pytest.raises(odds.TooLargeError, match=r"test_budget.py:\d+: .*1,000,000 paths"):
        odds.exact(lambda rng: rng.getrandbits(64) % 2)


def test_ctrl_c_leaves_everything_as_it_was():
    before = random.randint, sys.stdout, sys.getrecursionlimit(), gc.get_threshold()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        odds.exact(spin)
    assert before == (random.randint, sys.stdout, sys.getrecursionlimit(), gc.get_threshold())
    assert odds.exact(lambda rng: rng.randint(1, 2))[1] == 0.5


@pytest.mark.parametrize("option", [{"tolerance": 0}, {"max_states": 0}, {"timeout": "soon"}])
def test_a_bad_option_is_named(option):
    with pytest.raises(odds.InputError, match=next(iter(option))):
        odds.exact(record, **option)


def test_a_float_that_is_no_simple_fraction_is_refused_with_its_line():
    with pytest.raises(odds.ModelError, match=r"test_budget.py:\d+: .*Fraction"):
        odds.exact(lambda rng: rng.random() < 0.123456789123, fractions=True)


def test_states_that_outgrow_the_memory(monkeypatch):
    def long_record(rng):
        history = ""
        for _ in range(60):
            history += rng.choice("HT") * 200
        return history == history[::-1]

    for module in (budget, exploration):
        monkeypatch.setattr(module, "MOST_BYTES", 20_000_000)
    with pytest.raises(odds.TooLargeError, match="2 GB"):
        odds.exact(long_record)


def work_before_giving_up(model):
    limited = budget.Budget(max_work=1_000_000)
    with pytest.raises(odds.TooLargeError, match="too long"):
        Attempts(read_model(model, None), False, 1e-12, limited, False).answer(Shortcuts())
    return limited


def test_growth_ends_a_hopeless_loop_early():
    assert work_before_giving_up(record).work < 250_000


def test_growth_that_ends_with_its_loop_is_followed():
    def short_record(rng):
        history = ""
        for _ in range(14):
            history += rng.choice("HT")
        return history == history[::-1]

    limited = budget.Budget(max_work=500_000)
    attempts = Attempts(read_model(short_record, None), False, 1e-12, limited, False)
    assert attempts.answer(Shortcuts())[True] == pytest.approx(2**-7)


def test_a_large_copy_is_charged_before_it_is_made():
    def marks(rng):
        cells = [0] * 20_000
        for turn in range(30):
            cells[rng.randrange(1000) * 20] += turn
        return cells[0] > 0

    assert work_before_giving_up(marks).states < 10


def test_slow_code_between_draws_is_caught_by_its_cpu_time(monkeypatch):
    def slow(rng):
        roll = rng.randint(1, 1000)
        return sum(n * roll % 7 for n in range(10**6)) % 2

    monkeypatch.setattr(entry, "SPARE_SECONDS", 0.1)
    with pytest.raises(odds.TooLargeError, match="too long"):
        entry.exact_within_budget(slow)


def test_the_budget_holds_with_no_threads_and_no_psutil(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setitem(sys.modules, "psutil", None)
    assert odds.solve(lambda rng: rng.randint(1, 2))[1] == 0.5
    with pytest.raises(odds.TooLargeError, match="timeout"):
        odds.exact(record, timeout=0.1)


def test_a_long_attempt_announces_its_states():
    heard = []
    with listening(lambda *news: heard.append(news)), pytest.raises(odds.TooLargeError):
        odds.exact(record, timeout=0.5)
    assert heard[-1][0] == "states"
    assert heard[-1][1] > heard[0][1]


def test_growth_ends_a_hopeless_chain_early():
    def diary(rng):
        at, notes = 0, ""
        while abs(at) < 8:
            at += rng.choice((-1, 1))
            notes += str(at)
        return notes == notes[::-1]

    assert work_before_giving_up(diary).work < 600_000
