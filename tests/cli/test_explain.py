import json

from oddsmith.cli import app

GAME = """
import json, random

def hand():
    deck = list(range(8))
    random.shuffle(deck)
    return deck[0] + deck[1]

def as_text():
    deck = list(range(6))
    random.shuffle(deck)
    return len(json.dumps(deck[:1]))

def places():
    rooms = [[], []]
    return len({id(random.choice(rooms)) for _ in range(2)})

def height():
    return random.gauss(0, 1) > 0
"""


def explained(function, tmp_path, capsys):
    file = tmp_path / "game.py"
    file.write_text(GAME)
    assert app.main(["run", f"{file}:{function}", "--explain", "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)
    return found, {step["step"]: step["reason"] for step in found["steps"]}


def test_it_says_which_shortcut_applied_where(tmp_path, capsys):
    found, steps = explained("hand", tmp_path, capsys)
    assert [(s["shortcut"], s["place"]) for s in found["shortcuts"]] == [("face_down", "game.py:6")]
    assert found["states_by_line"][0]["states"] > 0
    assert "agrees with" in steps["audit"]


def test_it_says_what_barred_a_shortcut(tmp_path, capsys):
    _, steps = explained("as_text", tmp_path, capsys)
    barred = "without face_down, partial_reads, card_classes, trays"
    assert "`json.dumps` (game.py:12)" in steps[barred]


def test_it_says_why_a_game_was_replayed_or_simulated(tmp_path, capsys):
    assert (
        "`id` (game.py:16)" in explained("places", tmp_path, capsys)[1]["the whole game replayed"]
    )
    assert "continuous" in explained("height", tmp_path, capsys)[1]["simulated"]
