import sys

import pytest

from oddsmith import InputError, ModelError
from oddsmith.model.code.source import read_source
from oddsmith.script.function.loading import load_model
from tests.model.scripts import write


def loaded(folder, text):
    return load_model(f"{write(folder, text)}:game")


def test_a_script_with_its_own_loop_loads_at_once_and_in_silence(tmp_path, capsys):
    result = loaded(
        tmp_path,
        """
        import random
        SIDES = 1

        def game():
            return random.randint(1, SIDES) + BONUS[0]

        BONUS = []
        for i in range(2):
            BONUS.append(i + 10)
        print("Simulating")
        wins = 0
        for i in range(10**12):
            if game() > 3:
                wins += 1
        print(1 / wins)
        BONUS.reverse()
        """,
    )
    assert result.function() == 12
    assert capsys.readouterr().out == ""
    assert len(result.notes) == 1
    assert result.notes[0].startswith("game.py:12: ")
    assert 'if __name__ == "__main__":' in result.notes[0]


@pytest.mark.parametrize(
    "run",
    [
        "results = [game() for _ in range(10**12)]\nmean = sum(results) / len(results)",
        "def main(n):\n    for _ in range(n): game()\nmain(10**12)",
        "def simulate(f, n):\n    while n: f()\nprint(simulate(game, 1))",
        "import random\nwhile True:\n    random.random()",
        "n = int(input('How many? '))\nfor _ in range(n): game()",
        "def other():\n    for n in range(10**12): pass\nprint(other())",
        "import sys\nn = int(sys.argv[1])\nfor _ in range(n): game()",
        "import sys\nprint(game())\nsys.exit()",
    ],
)
def test_runs_of_other_shapes_are_left_out(tmp_path, run):
    result = loaded(tmp_path, f"N = 3\ndef game(): return N\n{run}")
    assert result.function() == 3
    assert "the script's own run" in result.notes[0]


@pytest.mark.parametrize(
    "setup",
    [
        "def fill():\n    for i in range(4): T.append(i)\nfill()",
        "def fill(table):\n    for i in range(4): table.append(i)\nfill(T)",
        "def fill():\n    global T\n    T = [i for i in range(4)]\nfill()",
        "alias = T\nalias.extend(range(4))",
        "def size():\n    for i in range(5): pass\n    return i\nn = size()\nT = list(range(n))",
        "for table in [T]:\n    table += [0, 1, 2, 3]",
        "add = T.append\nfor i in range(4): add(i)",
        "def table(): return T\nfound = table()\nfound += range(4)",
        "piles = {'draw': T}\n[piles['draw'].append(i) for i in range(4)]",
        "import random\nfor i in range(4):\n    row = random.choice([T])\n    row.append(i)",
        "globals()['T'] = [0, 1, 2, 3]",
    ],
)
def test_set_up_after_the_scripts_run_is_kept(tmp_path, setup):
    text = f"T = []\ndef game(): return T\nfor _ in range(10**12): game()\n{setup}"
    assert loaded(tmp_path, text).function() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "def deal():\n    random.shuffle(D)\n    return D[0]\ndef game(): return deal()\n"
        "while True: deal()",
        "class G:\n    def play(self):\n        random.shuffle(D)\n        return D[0]\ng = G()\n"
        "def game(): return g.play()\nprint(sum(g.play() for _ in range(10**12)))",
    ],
)
def test_a_model_that_only_wraps_what_the_script_repeats(tmp_path, text):
    result = loaded(tmp_path, f"import random\nD = [3, 3]\n{text}")
    assert result.function() == 3
    assert "the script's own run" in result.notes[0]


def test_a_run_that_also_sets_the_game_up_is_cut_short(tmp_path):
    text = """
        def game(): return N
        def main():
            global N
            N = 3
            while True: game()
        main()
        """
    result = loaded(tmp_path, text)
    assert result.function() == 3
    assert "game.py:6: the script's own run was cut short, and left N = 3" in result.notes[0]


def test_a_run_that_is_cut_short_does_not_overwrite_its_results(tmp_path):
    results = write(tmp_path, "precious", "results.txt")
    text = f"""
        def game(): return 1
        out = open({str(results)!r}, "w")
        for _ in range(10**12):
            print(game(), file=out)
        out.close()
        """
    assert "cut short" in loaded(tmp_path, text).notes[0]
    assert results.read_text() == "precious"


def test_what_the_scripts_own_games_use_up_is_put_back(tmp_path):
    text = "D = [1, 2]\ndef game(): return D.pop() if D else 0\nfor _ in range(9): game()"
    assert loaded(tmp_path, text).function() == 2


@pytest.mark.parametrize(
    "game",
    [
        "def take(cards): return cards.pop() if cards else 0\ndef game(): return take(D)",
        "calls = iter(range(99))\ndef take(cards): return next(calls) and cards and cards.pop()\n"
        "def game(): return take(D) or 0",
    ],
)
def test_what_games_use_up_under_another_name_is_put_back(tmp_path, game):
    assert loaded(tmp_path, f"D = [1, 2]\n{game}\nfor _ in range(9): game()").function() == 2


def test_a_setting_that_the_script_itself_puts_back_stays_so(tmp_path):
    text = """
        RULES = {"sides": 6}
        def game():
            total = 0
            total += RULES["sides"]
            return total
        def try_a_d20():
            RULES["sides"] = 20
            for _ in range(9): game()
            RULES["sides"] = 6
        try_a_d20()
        """
    result = loaded(tmp_path, text)
    assert result.function() == 6
    assert "left" not in result.notes[0]


def test_the_note_names_a_setting_that_the_run_leaves_changed(tmp_path):
    text = """
        RULES = {"sides": 6}
        def game(): return RULES["sides"]
        for sides in (8, 20):
            RULES["sides"] = sides
            print(game())
        """
    result = loaded(tmp_path, text)
    assert result.function() == 20
    assert "left 'RULES' changed" in result.notes[0]


@pytest.mark.parametrize("model_first", [True, False])
def test_set_up_that_was_cut_short_is_refused(tmp_path, model_first):
    model = "def game(): return GRID[0][0]\n"
    setup = "for _ in range(10**12):\n    row = random.choice(GRID)\n    row[0] += 1\n"
    text = "import random\nGRID = [[0]]\n" + (model + setup if model_first else setup + model)
    with pytest.raises(ModelError, match=rf"game.py:{3 + model_first}: .*cut short.*'GRID'"):
        loaded(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "D = [1, 2]\ndef deal(): return D.pop() if D else 0",
        "D = {'cash': 2}\ndef deal():\n    D['cash'] -= D['cash'] and random.randint(1, 1)",
        "class P: D = 2\ndef deal():\n    if P.D: P.D -= 1",
    ],
)
def test_what_a_loop_over_a_helper_uses_up_is_refused(tmp_path, text):
    script = f"import random\n{text}\ndef game(): return deal()\nfor _ in range(9): print(deal())"
    with pytest.raises(ModelError, match=r"game.py:\d: .*leaves 'D' changed.*__main__"):
        loaded(tmp_path, script)


def test_set_up_may_share_a_helper_with_the_game(tmp_path):
    text = """
        import random
        def fill(cards): cards.append(random.randint(1, 1))
        START = []
        for _ in range(3): fill(START)
        def game():
            cards = list(START)
            fill(cards)
            return len(cards)
        """
    assert loaded(tmp_path, text).function() == 4


def test_a_loop_over_a_helper_may_shuffle_reset_and_tally(tmp_path):
    text = """
        import random
        DECK, SEEN, last = [1, 2, 3], [], 0
        def deal():
            global last
            random.shuffle(DECK)
            last = DECK[0]
            SEEN.append(last)
            return last
        def game(): return deal()
        while True: deal()
        """
    assert loaded(tmp_path, text).function() in (1, 2, 3)


def test_a_tidy_file_gets_no_note(tmp_path):
    text = """
        def build(): return [n for n in range(3)]
        OTHER = build()
        def game(): return 1
        if __name__ == "__main__":
            print(game())
        """
    assert loaded(tmp_path, text).notes == ()


def test_prints_alone_get_a_note(tmp_path):
    assert "prints when" in loaded(tmp_path, "print('hi')\ndef game(): return 1").notes[0]


def test_a_file_named_like_a_library_does_not_hide_it(tmp_path):
    path = write(tmp_path, "import random\ndef game(): return random.randint(1, 1)", "random.py")
    assert load_model(str(path)).function() == 1
    assert sys.modules["random"].__file__ != str(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_saved_another_way_is_the_same_model(tmp_path, encoding, newline):
    path = tmp_path / "my game: v2.py"
    path.write_text("# é\n\f\ndef game():\n    return 'café'\n", encoding, newline=newline)
    game = load_model(f"{path}:game").function
    assert game() == "café"
    assert read_source(game).tree.lineno == 3


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("latin-1", "señor"), ("iso-8859-2", "Śląsk"), ("iso-8859-15", "5 €"), ("utf-8", "e\u0301")],
)
def test_a_coding_line_is_obeyed(tmp_path, encoding, word):
    path = tmp_path / "declared.py"
    path.write_text(f"# -*- coding: {encoding} -*-\ndef game(): return '{word}'\n", encoding)
    assert load_model(str(path)).function() == word


@pytest.mark.parametrize(
    ("text", "target", "error", "words"),
    [
        ("", "gme.py:game", InputError, "does not exist. Did you mean .*game.py"),
        ("def game(): pass", "game.py:gme", InputError, "no function 'gme'. Did you mean 'game'"),
        ("def a(): pass\ndef b(): pass", "game.py", InputError, "game.py:a. It has a, b"),
        ("x = 1", "game.py", InputError, "has no function"),
        ("class G:\n    def play(self): pass", "game.py:G.play", InputError, "is a method"),
        ("game = 1", "game.py:game", InputError, "not a function"),
        ("x = 1\ndef game(:", "game.py:game", InputError, "game.py:2: SyntaxError"),
        ("x = 1\nimport nowhere_", "game.py:game", ModelError, "game.py:2: .*ModuleNotFound"),
        ("N = input()\ndef game(): return N", "game.py:game", ModelError, "game.py:1: .*input"),
    ],
)
def test_bad_files_and_names(tmp_path, text, target, error, words):
    write(tmp_path, text)
    with pytest.raises(error, match=words):
        load_model(f"{tmp_path}/{target}")
