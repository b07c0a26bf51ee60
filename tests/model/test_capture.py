# ruff: noqa: E501
import builtins
import logging
import os
import random
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from oddsmith import ModelError, exact, simulate
from oddsmith.model.capture.binding import capture
from oddsmith.model.reading import read_model
from oddsmith.model.rng.stream import StreamRng
from tests.model.scripts import counts, in_both_engines, load, write

HEADER = "import random, functools, dataclasses\nimport numpy as np\n"
WAYS_TO_ROLL = [
    "def game(): return random.randint(1, 6)",
    "from random import randint as r\ndef game(): return r(1, 6)",
    "from random import *\ndef game(): return int(random() * 6) + 1",
    "R = random.Random(5)\ndef game(): return R.randint(1, 6)",
    "roll = random.Random().randint\ndef game(): return roll(1, 6)",
    "def game():\n    import random as r\n    return r.randint(1, 6)",
    "def game():\n    from random import randint\n    return randint(1, 6)",
    "def game(): return random.Random().randint(1, 6)",
    "def game(seed=None):\n    random.seed(seed)\n    return random.randint(1, 6)",
    "def game(r=random): return r.randint(1, 6)",
    "def d(u=random.random): return int(u() * 6) + 1\ndef game(): return d()",
    "def d(*, r=random.Random()): return r.randint(1, 6)\ndef game(): return d()",
    "d6 = functools.partial(random.randint, 1, 6)\ndef game(): return d6()",
    "def make(r):\n    return lambda: r.randint(1, 6)\ngame = make(random.Random())",
    "WAYS = {'d': [random.randint]}\ndef game(): return WAYS['d'][0](1, 6)",
    "WAYS = (1, (random.randint,))\ndef game(): return WAYS[1][0](1, 6)",
    "class D:\n    r = random.Random()\n    def roll(self): return self.r.randint(1, 6)\n"
    "def game(): return D().roll()",
    "class D:\n    __slots__ = ['r']\nd = D(); d.r = random.Random()\n"
    "def game(): return d.r.randint(1, 6)",
    "@dataclasses.dataclass(frozen=True)\nclass D:\n    r: object = random.Random()\n"
    "def game(): return D().r.randint(1, 6)",
    "@dataclasses.dataclass\nclass D:\n    r: object = dataclasses.field(default_factory=random.Random)\n"
    "def game(): return D().r.randint(1, 6)",
    "class Dice(random.Random):\n    def d6(self): return self.randint(1, 6)\n"
    "dice = Dice()\ndef game(): return dice.d6()",
    "R = random.Random()\ndef game(): return isinstance(R, random.Random) and R.randint(1, 6)",
    "def game(): return np.random.randint(1, 7)",
    "from numpy.random import randint\ndef game(): return randint(6) + 1",
    "from numpy import random as nr\ndef game(): return nr.choice([1, 2, 3, 4, 5, 6])",
    "G = np.random.default_rng(3)\ndef game(): return G.integers(1, 6, endpoint=True)",
    "G = np.random.RandomState(3)\ndef game(): return G.randint(1, 7, size=1)[0]",
    "roll = np.random.default_rng().integers\ndef game(): return roll(1, 7)",
    "def game(rng: np.random.Generator): return rng.integers(1, 7)",
    "def game(rng=np.random.default_rng()): return rng.integers(1, 7)",
    "def game(rng=None): return np.random.default_rng(rng).integers(1, 7)",
    "def game(): return np.random.default_rng().integers(1, 7)",
    "from numpy.random import default_rng\ndef game(): return default_rng(None).choice(6) + 1",
    "def game(): return np.random.Generator(np.random.PCG64()).integers(1, 7)",
]


@pytest.mark.parametrize("text", WAYS_TO_ROLL)
def test_every_way_to_roll_draws_from_the_engine(tmp_path, text):
    game = load(tmp_path, HEADER + text)
    before = dict(game.__globals__)
    assert counts(game) == counts(lambda rng: rng.randint(1, 6))
    assert dict(exact(game)) == pytest.approx(dict.fromkeys(range(1, 7), 1 / 6))
    assert all(game.__globals__[name] is value for name, value in before.items())


@pytest.mark.parametrize(
    "text",
    [
        "import capture_dice\ndef game(): return capture_dice.d6()",
        "from capture_dice import d6\ndef game(): return d6()",
        "def game():\n    from capture_dice import d6\n    return d6()",
    ],
)
def test_the_users_other_modules_are_captured(tmp_path, monkeypatch, text):
    monkeypatch.delitem(sys.modules, "capture_dice", raising=False)
    helper = "from random import Random\nR = Random()\ndef d6(): return R.randint(1, 6)"
    write(tmp_path, helper, "capture_dice.py")
    assert counts(load(tmp_path, text)) == counts(lambda rng: rng.randint(1, 6))


@pytest.mark.parametrize("fails", [False, True])
def test_everything_is_as_before_afterwards(fails):
    own, generator = random.Random(1), np.random.default_rng(1)

    def game():
        return (own.random() + generator.random() + random.random() + np.random.rand()) // (
            not fails
        )

    def world():
        spaces = [random, np.random, os, time, builtins, random.Random, random.random.__self__]
        states = own.getstate(), random.getstate(), generator.bit_generator.state
        legacy = np.random.get_state()[1].tolist()
        return [dict(vars(space)) for space in spaces], states, legacy, sys.stdout, sys.stderr

    counts(lambda: 1)
    before = world()
    if fails:
        with pytest.raises(ModelError, match="ZeroDivisionError"):
            counts(game)
    else:
        counts(game)
    assert world() == before


@pytest.mark.parametrize(
    "text",
    [
        "import numpy as np\ndef game(): return np.random.randint(2)",
        "def game():\n    import numpy\n    return numpy.random.randint(2)",
    ],
)
def test_numpy_is_captured_in_a_process_that_has_not_loaded_its_generators(text):
    program = f"import oddsmith\n{text}\nprint(dict(oddsmith.exact(game)))"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout == "{0: 0.5, 1: 0.5}\n", ran.stderr


def test_prints_logs_and_pauses_are_dropped(capsys, caplog):
    def game():
        print("out")
        print("err", file=sys.stderr)
        sys.stdout.write("more")
        logging.getLogger("game").warning("logged")
        time.sleep(60)

    assert counts(game) == {None: 300}
    assert (*capsys.readouterr(), caplog.text) == ("", "", "")


def test_other_threads_keep_the_real_generators_and_their_output(capsys):
    def bystander():
        print(random.choice("x"), np.random.randint(1), len(os.urandom(2)))

    rng = StreamRng(1)
    with capture(read_model(lambda: 1), rng):
        thread = threading.Thread(target=bystander)
        thread.start()
        thread.join()
    assert rng.state == StreamRng(1).state
    assert capsys.readouterr().out == "x 0 2\n"


@pytest.mark.parametrize(
    ("imports", "line", "words"),
    [
        ("import random", "random.seed(1)", "every game the same"),
        ("from random import seed", "seed(0)", "every game the same"),
        ("import random", "random.Random(4)", "every game the same"),
        ("import random", "random.setstate(None)", "every game the same"),
        ("import numpy as np", "np.random.seed(1)", "every game the same"),
        ("import numpy as np", "np.random.default_rng(seed=1)", "every game the same"),
        ("import numpy as np", "np.random.Generator(np.random.PCG64(1))", "every game the same"),
        ("from numpy.random import RandomState", "RandomState(1)", "every game the same"),
        ("import secrets", "secrets.randbelow(6)", "system's randomness"),
        ("import os", "os.urandom(1)", "system's randomness"),
        ("from os import urandom", "urandom(1)", "system's randomness"),
        ("import uuid", "uuid.uuid4()", "system's randomness"),
        ("import random; S = random.SystemRandom()", "S.random()", "system's randomness"),
        ("import random", "random.SystemRandom().randint(1, 6)", "system's randomness"),
        ("import time", "time.time()", "the clock"),
        ("from time import perf_counter_ns", "perf_counter_ns()", "the clock"),
        ("from datetime import datetime", "datetime.now()", "the clock"),
        ("from scipy import stats", "stats.binom.rvs(3, 0.5)", "rvs"),
        ("import pandas; S = pandas.Series([1, 2])", "S.sample(random_state=1)", "the same"),
        ("", "input()", "input"),
    ],
)
@in_both_engines
def test_other_sources_of_chance_are_refused_with_their_line(
    tmp_path, imports, line, words, engine
):
    text = f"#\n{imports}\ndef game():\n    try:\n        {line}\n    except:\n        pass"
    with pytest.raises(ModelError, match=rf"game.py:5: .*{words}"):
        engine(load(tmp_path, text))


def test_a_global_generator_out_of_sight_is_noticed_and_put_back():
    state = np.random.get_state()[1:3]
    with pytest.raises(ModelError, match=r"test_capture.py:\d+: a generator inside a library"):
        counts(lambda: np.random.mtrand._rand.rand() < 0.5)
    assert repr(np.random.get_state()[1:3]) == repr(state)


def test_chance_that_nothing_else_notices_gets_a_note():
    hidden = np.random.PCG64(1)
    estimate = simulate(lambda: hidden.random_raw(), trials=50, seed=1)
    assert "will not repeat" in estimate.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "def game(): return random.randint(1, 3.0)",
        "def game(): return random.randrange(1, stop=4.0)",
        "def game(): return max([random.randint(1, 3.0) for _ in range(9)])",
        "from random import randrange\ndef game(): return randrange(1.0, 4)",
        "def game():\n    from random import randint\n    return randint(1, 3.0)",
        "def game(): return random.Random().randint(1, 3.0)",
        "own = random.Random()\ndef game(): return own.randint(1, 3.0)",
        "class D:\n    roll = random.randint\ndef game(): return D().roll(1, 3.0)",
        "def game():\n    roll = random.randint\n    roll(1, 2)\n    return roll(1, 3.0)",
        "d3 = functools.partial(random.randint, 1, 3.0)\ndef game(): return d3()",
    ],
)
@pytest.mark.parametrize("engine", [lambda game: exact(game, audit=False), counts])
def test_the_random_module_takes_a_whole_float_only_where_python_does(tmp_path, text, engine):
    game = load(tmp_path, HEADER + text)
    if sys.version_info < (3, 12):
        assert 3 in dict(engine(game))
    else:
        with pytest.raises(ModelError, match="needs integers"):
            engine(game)


def test_an_rng_parameter_takes_a_whole_float_on_every_python():
    assert exact(lambda rng: rng.randint(1, 2.0)) == exact(lambda rng: rng.randint(1, 2))


LOADED = "class Loaded(random.Random):\n    def random(self): return super().random() / 2\n"


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        (LOADED + "def game(): return Loaded().random() < 0.25", 0.5),
        (LOADED + "R = Loaded()\ndef game(): return R.uniform(0, 4) < 1", 0.5),
        (
            "class Lucky(random.Random):\n    def randrange(self, a, b):\n"
            "        return max(super().randrange(a, b), super().randrange(a, b))\n"
            "def game(): return Lucky().randint(1, 2) == 2",
            0.75 if sys.version_info < (3, 14) else 0.5,  # whose randint calls no randrange
        ),
    ],
)
def test_a_subclass_keeps_its_own_way_to_draw(tmp_path, text, chance):
    assert exact(load(tmp_path, HEADER + text))[True] == pytest.approx(chance)
