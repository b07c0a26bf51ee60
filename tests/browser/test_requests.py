"""The site's Python side, without a browser. web/tests drives the pages themselves."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from oddsmith.browser.requests import respond

ROOT = Path(__file__).parents[2]
HITS = """
import random

def roll():
    return random.randint(1, 6)

def hits(dice=2, needed=5):
    return sum(roll() >= needed for _ in range(dice))
"""


def replies(*arguments, waiting=(), **files):
    sent = []
    files = {name.replace("_", "."): text for name, text in files.items()}
    respond(json.dumps({"arguments": arguments, "files": files, "waiting": waiting}), sent.append)
    return [json.loads(text, parse_constant=pytest.fail) for text in sent]


def points(diagram, series=0, by="x"):
    return {point[by]: point["y"] for point in diagram["series"][series]["points"]}


@pytest.mark.parametrize(
    "arguments",
    [
        ["dice", "3d6", "Axe: d12 + 3"],
        ["dice", "Nd6", "--sweep=N=1..3"],
        ["dice", "2d{hit,crit}"],
        ["deal", "24 lands", "--size=60", "--want=lands >= 2"],
        ["board", "eurobusiness", "--after=1"],
        ["board", "eurobusiness", "--value"],
        ["board", "chutes-and-ladders", "--players=2"],
        ["match", "A=0,2", "B=1,3", "--best-of=3"],
        ["wait", "5", "10", "--waited=2"],
    ],
    ids=" ".join,
)
def test_an_answer_is_the_command_lines_with_a_chart(cli, arguments):
    answer = replies(*arguments)[-1]
    for format in ("markdown", "csv"):
        assert answer[format] == cli(*arguments, "--format", format).stdout
    assert answer["exact"]
    assert answer["diagrams"]
    assert all(series["points"] for each in answer["diagrams"] for series in each["series"])


def test_rolls_share_a_diagram_with_three_readings():
    (diagram,) = replies("dice", "d4", "Two: 2d2")[-1]["diagrams"]
    assert [series["name"] for series in diagram["series"]] == ["d4", "Two"]
    assert points(diagram, 1) == {1: 0, 2: 0.25, 3: 0.5, 4: 0.25}
    assert points(diagram["at_least"], 1) == {1: 1, 2: 1, 3: 0.75, 4: 0.25}
    assert points(diagram["at_most"], 0) == {1: 0.25, 2: 0.5, 3: 0.75, 4: 1}


def test_a_band_is_drawn_as_its_average_and_read_as_its_sum():
    (diagram,) = replies("dice", "d1000")[-1]["diagrams"]
    assert list(points(diagram).values()) == pytest.approx([0.001] * len(points(diagram)))
    middle = diagram["series"][0]["points"][20]
    low, high = map(int, middle["name"].split(" to "))
    assert middle["text"] == f"{(high - low + 1) / 10:.4f}%"


def test_a_sweep_has_a_line_for_each_value_of_the_second_parameter():
    sweeps = "--sweep=dice=1..3", "--sweep=needed=4,6"
    diagram = replies("run", "model.py:hits", *sweeps, model_py=HITS)[-1]["diagrams"][0]
    assert [series["name"] for series in diagram["series"]] == ["needed = 4", "needed = 6"]
    assert points(diagram) == pytest.approx({1: 0.5, 2: 1, 3: 1.5})


def test_an_estimate_says_so_and_has_intervals_and_progress():
    *before, answer = replies("run", "model.py:hits", "--trials=2000", "--seed=1", model_py=HITS)
    assert not answer["exact"]
    (series,) = answer["diagrams"][0]["series"]
    assert series["name"].startswith("Estimate from 2,000 trials")
    assert all(p["interval"][0] < p["y"] < p["interval"][1] for p in series["points"])
    assert {(r["unit"], r["total"]) for r in before if r["type"] == "progress"} == {
        ("trials", 2000)
    }


def test_named_and_endless_outcomes_are_bars_by_name():
    code = "def game(rng):\n    return rng.choice(['<b>', '', float('inf')])\n"
    (diagram,) = replies("run", "model.py", model_py=code)[-1]["diagrams"]
    assert (diagram["shape"], diagram["at_least"]) == ("names", None)
    assert points(diagram, by="name").keys() == {"<b>", '""', "inf"}


def test_best_play_is_a_map_with_a_series_for_each_option():
    code = """def game(rng):
    die = rng.randint(1, 6)
    return die if rng.decide(["keep", "reroll"], seeing=die) == "keep" else rng.randint(1, 6)
"""
    assert replies("best", "model.py", model_py=code)[0]["target"] == "game"
    (diagram,) = replies("best", "model.py:game", model_py=code)[-1]["diagrams"]
    assert (diagram["shape"], diagram["ticks"]) == ("map", [list("123456")])
    assert [series["name"] for series in diagram["series"]] == ["keep", "reroll"]
    assert set(points(diagram, by="name")) == {"die = 4", "die = 5", "die = 6"}


def test_the_outermost_function_is_offered_with_its_parameters():
    inputs = replies("run", "model.py:gone", model_py=HITS)[0]
    assert (inputs["targets"], inputs["target"]) == (["roll", "hits"], "hits")
    assert inputs["parameters"] == [
        {"name": "dice", "default": "2"},
        {"name": "needed", "default": "5"},
    ]


@pytest.mark.parametrize(("function", "decides"), [("hand", True), ("dealer", False)])
def test_only_a_function_that_comes_to_a_choice_has_best_play(function, decides):
    code = (ROOT / "examples" / "blackjack.py").read_text(encoding="utf-8")
    assert replies("run", f"model.py:{function}", model_py=code)[0]["decides"] is decides


def test_a_script_offers_its_loop_and_its_constants():
    code = "import random\nSIDES = 4\nn = 0\nfor _ in range(1000):\n"
    code += "    n += random.randint(1, SIDES)\nprint(n / 1000)\n"
    inputs, *_, answer = replies("run", "model.py", "--set=SIDES=9", model_py=code)
    assert (inputs["targets"], inputs["target"]) == (["4"], "")
    assert inputs["parameters"] == [{"name": "SIDES", "default": "4"}]
    assert ["Mean", "5.0000"] in answer["facts"]


def test_an_edited_model_is_read_afresh():
    for sides in (4, 8):
        answer = replies("run", "model.py:roll", model_py=HITS.replace("6", str(sides)))[-1]
        assert ["Mean", f"{(sides + 1) / 2:.4f}"] in answer["facts"]


@pytest.mark.parametrize(
    ("arguments", "files", "line", "words"),
    [
        (["run", "model.py:hits"], {"model_py": HITS.replace("= needed", "= x")}, 8, "NameError"),
        (["run", "model.py"], {"model_py": "x = 1\ndef f(:\n"}, 2, "SyntaxError"),
        (["deal", "deck.txt"], {"deck_txt": "4 aces\nkings\n"}, 2, "kings"),
        (["board", "board.toml"], {"board_toml": "\n\nname = Mine\n"}, 3, "board.toml"),
        (["deal", "4 aces", "--hand=five"], {}, None, "--hand"),
    ],
)
def test_a_failure_names_its_line(arguments, files, line, words):
    failure = replies(*arguments, **files)[-1]
    assert (failure["type"], failure["line"], failure["too_large"]) == ("failure", line, False)
    assert words in failure["message"]


def test_too_large_is_told_from_wrong():
    code = (
        "def game(rng):\n    n = 0\n    while n < 99:\n        n += rng.randint(1, 6)\n    return n"
    )
    for how, ending in ("--exact", "failure"), ("--seed=1", "answer"):
        last = replies("run", "model.py", how, "--max-states=50", model_py=code)[-1]
        assert (last["type"], last["too_large"]) == (ending, True)
    assert not replies("run", "model.py", "--trials=100", model_py=code)[-1]["too_large"]
    assert not replies("dice", "1000000d6")[-1]["too_large"]


def test_a_library_that_the_site_lacks_calls_for_the_command():
    code = "import far_away\ndef game(rng):\n    return far_away.f(rng.randint(1, 6))\n"
    last = replies("run", "model.py", model_py=code)[-1]
    assert last["too_large"]
    assert "far_away" in last["message"]


def test_a_library_that_is_waiting_is_asked_for_whatever_the_model_catches():
    code = "try:\n    import far_away\nexcept BaseException:\n    pass\n" + HITS
    last = replies("run", "model.py:hits", waiting=["far_away"], model_py=code)[-1]
    assert last == {"type": "needs", "module": "far_away"}


LIKE_A_BROWSER = """
import json, sys, threading

def refuse(thread):
    raise RuntimeError("can't start new thread")

threading.Thread.start = refuse
sys.modules |= dict.fromkeys(["llvmlite", "loky", "matplotlib", "psutil", "scipy"])
from oddsmith.browser.requests import respond

for request in json.load(sys.stdin):
    sent = []
    respond(json.dumps(request), sent.append)
    print(sent[-1])
"""


def endings(commands, waiting, **files):
    """How each command ends where there are no threads, and few libraries."""
    files = {name.replace("_", "."): text for name, text in files.items()}
    requests = [{"arguments": c.split(), "files": files, "waiting": waiting} for c in commands]
    program = [sys.executable, "-c", LIKE_A_BROWSER]
    ran = subprocess.run(program, input=json.dumps(requests), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    last = map(json.loads, ran.stdout.splitlines())
    return [reply.get("module") or reply.get("message") or reply["type"] for reply in last]


def test_small_questions_need_only_the_first_download():
    plan = json.loads((ROOT / "web" / "build" / "downloads.json").read_text(encoding="utf-8"))
    later = [f"oddsmith.{part}" for parts in plan["oddsmith"].values() for part in parts]
    commands = ["dice 3d6 4d6kh3", "deal deck.txt --size=52", "wait 5 9"]
    waiting = ["chardet", "flint", "numpy", "rich", *later]
    assert endings(commands, waiting, deck_txt="4 aces") == ["answer"] * len(commands)


def test_the_engines_need_no_thread_and_no_compiler():
    commands = [
        "run hits.py:hits --sweep=dice=1..2",
        "run hits.py:hits --trials=500",
        "best pig.py:race --set=target=8",
        "best pig.py:alone --set=target=25 --goal=min --grade=hold_at_20",
        "board monopoly --value",
        "match A=0,2 B=1,3 --best-of=3",
    ]
    pig = (ROOT / "examples" / "pig.py").read_text(encoding="utf-8")
    ended = endings(commands, ["chardet", "flint", "rich"], hits_py=HITS, pig_py=pig)
    assert ended == ["answer"] * len(commands)
