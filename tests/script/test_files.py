import json

import pytest

GAME = "import random\ndef game():\n    return (random.randint(1, 6)\n        % 2)"
TRIALS = "%%time\nodd = 0\nfor _ in range(10**12):\n    odd += game() * game()"


def notebook(*sources):
    cells = [{"cell_type": "code", "source": text.splitlines(keepends=True)} for text in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Dice"}, *cells]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("target", "mean"), [("", 0.25), (":game", 0.5)])
def test_a_notebook_is_a_script_without_its_magics(cli, tmp_path, encoding, target, mean):
    magics = "%matplotlib inline\n!echo it's\nfiles = !ls\nlen?"
    text = notebook(magics, "%%bash\nrm -r x", GAME, "max(range(10**15))", TRIALS)
    (path := tmp_path / "dice.ipynb").write_text(text, encoding)
    ran = cli("run", f"{path}{target}", "--format", "json")
    assert json.loads(ran.stdout)["mean"] == mean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (notebook(GAME, "x = 1\nfor"), "dice.ipynb:8 (cell 3, line 2): SyntaxError"),
        (notebook(GAME)[:-9], "dice.ipynb:1: the notebook is broken"),
        ("[]", "dice.ipynb is not a notebook"),
        ('{"metadata": {"kernelspec": {"language": "R"}}, "cells": []}', "a notebook in R"),
    ],
)
def test_a_bad_notebook_gets_its_place(cli, tmp_path, text, words):
    (path := tmp_path / "dice.ipynb").write_text(text)
    ran = cli("run", path)
    assert ran.exit_code == 2
    assert words in ran.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("newline", "indent"), [("\r\n", "\t"), ("\r", "  ")])
def test_a_script_saved_another_way_gives_the_same_answer(cli, tmp_path, encoding, newline, indent):
    text = f"import random\ndés = 0\nfor _ in range(10**12):\n{indent}dés += random.randint(1, 3)"
    (path := tmp_path / "my dice.py").write_text(text, encoding, newline=newline)
    (tally,) = json.loads(cli("run", path, "--format", "json").stdout)["tallies"]
    assert (tally["name"], tally["line"], tally["mean"]) == ("dés", 3, 2)


def test_a_notebooks_extension_may_be_in_capitals(cli, tmp_path):
    code = "import random\nheads = 0\nfor _ in range(1000): heads += random.randrange(4) == 0"
    path = tmp_path / "COIN.IPYNB"
    path.write_text(json.dumps({"cells": [{"cell_type": "code", "source": code}]}))
    assert "25.0000%" in cli("run", str(path)).stdout
