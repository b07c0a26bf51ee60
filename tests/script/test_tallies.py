"""Every count here is 10**12, so a test that ran a script's own rounds would never end."""

import pytest

ROLL = "random.randint(1, 6)"
LOOP = "for i in range(10**12):"


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ("t = 0", "t += r"),
        ("t = 5.0", "t = t + r"),
        ("t = 0", "t -= -r"),
        ("t = [9]", "t.append(r)"),
        ("t = []", "t += [r]"),
        ("t = []", "t.append((i + 1, r))"),
        ("t = [0] * 9", "t[i] = r"),
        ("t = {}", "t[i + 1] = r"),
        ("t = [0] * 7", "t[r] += 1"),
        ("t = dict.fromkeys(range(7), 3)", "t[r] = t[r] + 1"),
        ("t = {}", "t[r] = t.get(r, 0) + 1"),
        ("t = {}", "if r in t: t[r] += 1\n    else: t[r] = 1"),
        ("t = {}", "if r not in t: t[r] = 0\n    t[r] += 1"),
        ("t = {}", "try: t[r] += 1\n    except KeyError: t[r] = 1"),
        ("t = {1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0}", "if r in t: t[r] += 1"),
        ("from collections import Counter; t = Counter()", "t[r] += 1"),
        ("from collections import defaultdict; t = defaultdict(int)", "t[r] += 1"),
        ("import numpy as np; t = np.zeros(7)", "t[r] += 1"),
        ("import numpy as np; t = np.empty(9)", "t[i] = r"),
        ("import numpy as np; t = np.zeros(9, int)", "t[i] = r + 0.5"),
        ("import numpy as np; t = np.array([])", "t = np.append(t, r)"),
        ("t = 0\ndef add(n):\n    global t\n    t += n", "add(r)"),
        ("t = [0] * 7\ndef add(counts, n): counts[n] += 1", "add(t, r)"),
    ],
)
def test_each_way_to_tally_a_die(means, start, step):
    assert means(f"{start}\n{LOOP}\n    r = {ROLL}\n    {step}\nprint(t)") == [("t", 3.5)]


@pytest.mark.parametrize(
    "script",
    [
        "n = t = 0\nwhile n < 10**12:\n    t += ROLL\n    n += 1",
        "n, t = 10**12, 0\nwhile n > 0:\n    n = n - 1\n    t += ROLL",
        "n = t = 0\nwhile True:\n    t += ROLL\n    n += 1\n    if n > 10**12: break",
        "t = 0\nfor i in range(10**12):\n    t += ROLL\n    i += 1",
        "r = random.SystemRandom()\nt = 0\nfor _ in range(10**12): t += r.randint(1, 6)",
        "from multiprocessing import Process\ndef f(n):\n    t = 0\n"
        "    for _ in range(n): t += ROLL\nProcess(target=f, args=(10**12,)).start()",
        "def t():\n    for _ in range(10**12): yield ROLL\nprint(list(t()))",
        "t = [ROLL for _ in range(10**12)]",
        "t = 0\nif __name__ == '__main__':\n    for _ in range(10**12): t += ROLL",
        "def main():\n    t = 0\n    for _ in range(10**12): t += ROLL\n    print(t)\nmain()",
        "def f(n):\n    t = 0\n    for _ in range(n): t += ROLL\n    return t / n\n"
        "print(f(10**12))",
        "def f(g):\n    t = 0\n    for _ in range(10**12): t += g()\nf(lambda: ROLL)",
        "def main():\n    t = 0\n    def one():\n        nonlocal t\n        t += ROLL\n"
        "    for _ in range(10**12): one()\nmain()",
        "t = 0\nfor i in range(10**12):\n    for i in range(2): t += i * ROLL",
        "from tqdm import tqdm\nt = 0\nfor _ in tqdm(range(10**12)): t += ROLL",
    ],
)
def test_each_kind_of_loop(means, script):
    assert means(script.replace("ROLL", ROLL)) == [("t", 3.5)]


def test_continue_ends_the_round(means):
    script = f"""
        low = high = 0
        {LOOP}
            if {ROLL} <= 2:
                low += 1
                continue
            high += 1
        """
    assert means(script) == [("low", 1 / 3), ("high", 2 / 3)]


def test_tallies_in_attributes(means):
    script = """
        class Player:
            def __init__(self):
                self.wins = 0
        class Table:
            def __init__(self):
                self.seats = [Player(), Player()]
            def play(self):
                self.seats[random.randint(1, 3) == 1].wins += 1
            def study(self, games):
                for _ in range(games):
                    self.play()
        Table().study(10**12)
        """
    assert means(script) == [("self.seats[0].wins", 2 / 3), ("self.seats[1].wins", 1 / 3)]


def test_several_keys_in_a_round_give_a_mean_for_each(answer):
    script = f"t = [0, 0]\n{LOOP}\n    for _ in range(3): t[{ROLL} == 6] += 1"
    rows = answer(script)["tallies"][0]["means"]
    assert [row["mean"] for row in rows] == pytest.approx([2.5, 0.5])


def test_an_item_that_only_some_rounds_give(answer):
    (tally,) = answer(f"t = []\n{LOOP}\n    r = {ROLL}\n    if r > 4: t.append(r)")["tallies"]
    assert (tally["share"], tally["mean"]) == pytest.approx((1 / 3, 5.5))


def test_running_figures_records_and_progress_are_left_out(answer):
    script = f"""
        import time
        import matplotlib.pyplot as plt
        random.seed(1)
        wins, best, history, began = 0, 0, [], time.time()
        {LOOP}
            r = {ROLL}
            wins += r == 6
            share = wins / (i + 1)
            history.append(share)
            if r > best:
                best = r
            if i % 1000 == 0:
                print(i, wins, time.time() - began)
                plt.plot(history)
        plt.show()
        """
    found = answer(script)
    assert [(t["name"], t["mean"]) for t in found["tallies"]] == [("wins", pytest.approx(1 / 6))]
    assert "'best', 'history', 'share'" in found["notes"][0]


def test_a_helper_reads_what_the_round_has_set(means):
    script = f"""
        def double(): return 2 * face
        def triple(): return 3 * face
        t = face = 0
        {LOOP}
            face = {ROLL}
            t += double() + triple()
        """
    assert means(script) == [("t", 17.5)]


@pytest.mark.parametrize(
    "flags", [("--engine", "compiled"), ("--engine", "python", "--workers", 2)]
)
def test_a_round_is_compiled_and_sent_to_workers(answer, flags):
    script = f"t = [0] * 7\n{LOOP}\n    t[{ROLL}] += 1"
    found = answer(script, "--trials", 20_000, "--seed", 1, *flags)
    assert found["engine"] == flags[1]
    assert found["mean"] == pytest.approx(3.5, abs=0.05)


def test_of_whole_paths_the_ends_are_kept(means):
    script = f"""
        paths = []
        {LOOP}
            path, place = [], 0
            for _ in range(3):
                place += {ROLL}
                path.append(place)
            paths.append(path)
        """
    assert means(script) == [("paths[i][-1]", 10.5)]


def test_a_picture_drawn_at_intervals_is_left_out(means):
    script = f"""
        import matplotlib.pyplot as plt
        t, frames = 0, []
        {LOOP}
            t += {ROLL}
            if i % 100 == 0:
                figure = plt.figure(str(t / (i + 1)))
                frames.append(figure)
        """
    assert means(script) == [("t", 3.5)]


def test_private_names_in_a_method(means):
    script = f"""
        class Game:
            def __init__(self): self.__total = 0
            def __roll(self): return {ROLL}
            def study(self):
                {LOOP} self.__total += self.__roll()
        Game().study()
        """
    assert means(script) == [("self._Game__total", 3.5)]


def test_progress_that_is_shown_by_the_clock(means):
    script = f"""
        from datetime import datetime
        t, shown = 0, datetime.now().timestamp()
        {LOOP}
            global other
            other = 1
            t += {ROLL}
            moment = datetime.now().timestamp()
            if moment - shown > 1:
                print(i, t)
                shown = moment
        """
    assert means(script) == [("t", 3.5)]
