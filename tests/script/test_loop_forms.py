"""The many ways in which scripts write one loop of trials."""

import sys

import pytest

ROLL = "random.randint(1, 6)"


@pytest.mark.parametrize(
    "script",
    [
        "games = range(1000)\nsixes = []\nfor _ in games: sixes.append(six(0))",
        "sixes = []\nfor _ in range(int(input())): sixes.append(six(0))",
        "sixes = list(map(six, range(1000)))",
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor()\n"
        "sixes = [pool.submit(six, 0) for _ in range(1000)]",
        "sixes = [six(i < 3) for i in range(1000)]",
        "sixes = [0] * 1000\nfor i in range(1000):\n sixes[i] = six(0)\n i += 1",
        "import time\nsixes = []\nfor _ in range(1000):\n random.seed(time.time())\n"
        " sixes.append(six(0))",
        "def seeded(seed): return random.Random(seed).randint(1, 6) == 6\n"
        "sixes = [seeded(40 + i) for i in range(1000)]",
    ],
)
def test_each_form_gives_the_chance_of_a_six(means, script):
    helpers = f"def show(x): print(x)\ndef six(label): return int({ROLL} == 6)\n"
    assert means(helpers + script) == [("sixes", 1 / 6)]


def test_a_seed_that_repeats_is_a_true_read_of_the_index(run):
    script = """
        def show(x): print(x)
        def seeded(seed): return random.Random(seed).randint(1, 6)
        rolls = [seeded(i % 2) for i in range(1000)]
        """
    assert "this reads 'i'" in run(script).stderr


def test_numba_is_left_out(means):
    script = f"""
        from numba import njit, prange
        @njit
        def six(): return {ROLL} == 6
        @njit(parallel=True)
        def share(trials):
            sixes = 0
            for _ in prange(trials):
                sixes += six()
            return sixes / trials
        share(10**9)
        """
    before = sys.modules.get("numba")
    assert means(script) == [("sixes", 1 / 6)]
    assert sys.modules.get("numba") is before


def test_a_loop_may_count_its_rounds_in_an_attribute(means):
    script = f"""
        class Table:
            def __init__(self): self.games = self.sixes = 0
            def play(self):
                self.games += 1
                self.sixes += {ROLL} == 6
        table = Table()
        while table.games < 10**6:
            table.play()
        """
    assert means(script) == [("table.games", 1), ("table.sixes", 1 / 6)]


def test_groups_that_are_drawn_first_and_judged_later_are_one_trial(means):
    script = f"""
        def throw(n): return [{ROLL} for _ in range(n)]
        for dice in (2, 3):
            throws = []
            for _ in range(10**6):
                throws.append(throw(dice))
            pairs = 0
            for faces in throws:
                pairs += len(set(faces)) < len(faces)
        """
    assert means(script) == [("pairs", 1 / 6), ("pairs", 1 - 120 / 216)]


@pytest.mark.parametrize(
    "later", ["top = max(rolls)\ngaps = [top - x for x in rolls]", "for x in rolls: print(x)"]
)
def test_a_batch_that_is_not_only_judged_later_keeps_its_own_answer(means, later):
    script = f"rolls = []\nfor _ in range(1000): rolls.append({ROLL})\n{later}"
    assert means(script) == [("rolls", 3.5)]


def test_the_entries_of_a_dict_may_be_of_several_kinds(means):
    script = f"""
        stats = {{"target": 6, "hits": 0, "rolls": [], "best": 0}}
        for _ in range(1000):
            roll = {ROLL}
            stats["hits"] += roll == stats["target"]
            stats["rolls"].append(roll)
            stats["best"] = max(stats["best"], roll)
        """
    assert means(script) == [("stats['hits']", 1 / 6), ("stats['rolls']", 3.5)]


LOWEST = f"""
    total = lowest = 0
    for trial in range(1000):
        roll = {ROLL}
        if trial == 0 or roll < lowest:
            lowest = roll
        total += ADDED
    """


def test_a_record_that_reads_the_index_is_left_out_and_named(answer):
    found = answer(LOWEST.replace("ADDED", "roll"))
    assert [(t["name"], t["mean"]) for t in found["tallies"]] == [("total", pytest.approx(3.5))]
    assert "'lowest'" in found["notes"][0]


@pytest.mark.parametrize("amount", ["lowest", "1"])
def test_without_another_tally_of_chance_the_index_is_refused(run, amount):
    assert "this reads 'trial'" in run(LOWEST.replace("ADDED", amount)).stderr


def test_a_loop_that_only_prints_is_answered_for_what_it_prints(means):
    script = f"""
        for i in range(10):
            total = {ROLL} + {ROLL}
            print(f"Throw {{i}}: {{total}}")
        """
    assert means(script) == [("printed", 7)]


def test_the_text_of_a_branch_is_an_outcome(run):
    script = f"""
        for _ in range(1000):
            if {ROLL} == 6: print("hit")
            else: print("miss")
        """
    assert ["hit", "16.6667%"] in [line.split()[:2] for line in run(script).stdout.splitlines()]


def test_a_short_count_is_trials_unless_it_is_a_part_of_a_game(run, means):
    script = f"sixes = 0\nfor _ in range(4):\n if {ROLL} == 6: sixes += 1\n"
    assert means(script + "print(sixes)") == [("sixes", 1 / 6)]
    assert "no loop that is clearly" in run(script + "print(sixes > 0)").stderr


def test_a_short_loop_is_trials_if_it_is_averaged_over_its_items(run, means):
    script = (
        f"sixes = 0\nfor _ in range(5):\n sixes += ({ROLL} == 6) + ({ROLL} == 6) + ({ROLL} == 6)\n"
    )
    assert means(script + "print(sixes / 15)") == [("sixes", 1 / 2)]
    assert "no loop that is clearly" in run(script + "print(sixes / 100)").stderr


def test_a_list_that_each_round_overwrites_carries_nothing(run, means):
    script = """
        coins, both = [0] * {}, 0
        for _ in range(200):
            for i in range(2):
                coins[i] = random.randint(0, 1)
            coins.sort()
            both += sum(coins) == 2
        """
    assert means(script.format(2)) == [("both", 1 / 4)]
    assert "'coins' is carried" in run(script.format(3)).stderr


def test_a_search_goes_through_its_settings_and_says_where_it_stopped(answer):
    script = """
        def chance(sides):
            return sum(random.randrange(sides) == 0 for _ in range(1000)) / 1000
        sides = 2
        while chance(sides) > 0.1:
            sides += 1
        """
    found = answer(script)
    assert [t["mean"] for t in found["tallies"]] == pytest.approx([1 / n for n in range(2, 63)])
    assert "The last answer is for sides=62." in found["notes"][0]


def test_a_round_compiles_whose_helper_may_return_nothing(answer):
    script = f"""
        def face():
            roll = {ROLL}
            for side in range(1, 7):
                if roll == side:
                    return side
        def paid(n): return n == 0 or paid(n - 1)
        counts = dict.fromkeys(range(1, 7), 0)
        for _ in range(1000):
            counts[face() * paid(2)] += 1
        """
    found = answer(script, "--trials", "2000", "--seed", "1", "--engine", "compiled")
    assert found["tallies"][0]["mean"] == pytest.approx(3.5, abs=0.15)


def test_an_attribute_that_a_method_makes_anew_is_no_slip(means):
    script = """
        class Bag:
            def __init__(self): self.left = [2, 1]
            def refill(self): self.left = [2, 1]
            def take(self):
                color = int(random.randrange(sum(self.left)) >= self.left[0])
                self.left[color] -= 1
                return color
        bag, pairs = Bag(), 0
        for _ in range(1000):
            pairs += bag.take() == bag.take()
            bag.refill()
        """
    assert means(script) == [("pairs", 1 / 3)]


def test_a_table_for_trials_that_are_refused_is_no_answer(run):
    script = f"""
        hands = {{}}
        for i in range(1000):
            hands[i] = [{ROLL}, {ROLL}]
        wins = 0
        for i in range(1000):
            wins += max(hands[i - 1]) > {ROLL}
        """
    ran = run(script)
    assert ran.exit_code and "game.py:7: this reads 'i'" in ran.stderr


def test_a_dict_may_be_keyed_by_setting_and_round(means):
    script = """
        rolls = {}
        for sides in (4, 6):
            for i in range(1000):
                rolls[sides, i] = random.randint(1, sides)
        """
    assert means(script) == [("rolls", 2.5), ("rolls", 3.5)]


def test_a_constant_with_the_name_of_a_function_is_not_drawn(answer):
    script = """
        def wheel(trials):
            wheel = [1, 2, 3]
            total = 0
            for _ in range(trials):
                total += random.choice(wheel)
            print(total / trials)
        wheel(1000)
        """
    assert not answer(script)["notes"]


def test_a_short_list_of_results_is_trials_if_it_is_only_counted(run, means):
    script = f"sixes = []\nfor _ in range(10):\n sixes.append(int({ROLL} == 6))\n"
    assert means(script + "print(sixes.count(1))") == [("sixes", 1 / 6)]
    assert "no loop that is clearly" in run(script + "print(max(sixes))").stderr


TABLES = f"""
low, high = [], []
for i in range(1000):
    first = {ROLL}
    low.append(first)
    high.append(first + {ROLL})
"""


@pytest.mark.parametrize(
    ("loop", "mean"),
    [
        ("for k in range(len(low)): hits += high[k] - low[k] == 1", 1 / 6),
        ("for k in range(1000): hits += high[k] == 2 and low[k] == 1", 1 / 36),
        ("for total in high: hits += total == 7", 1 / 6),
    ],
)
def test_a_loop_through_a_table_draws_each_row_for_itself(means, loop, mean):
    assert means(f"{TABLES}hits = 0\n{loop}\nprint(hits / 1000)")[-1] == ("hits", mean)


@pytest.mark.parametrize(
    "rest",
    [
        "high.sort()\nfor k in range(1000): hits += high[k] > low[k]",
        "for k in range(1000): hits += high[k] > high[k - 1]",
        "for k in range(1000): hits += low[k] == first",
    ],
)
def test_rows_that_are_not_as_they_were_drawn_are_not_drawn_again(run, rest):
    assert "hits" not in run(f"{TABLES}hits = 0\n{rest}\nprint(hits / 1000)").stdout


@pytest.mark.parametrize("draw", ["random.sample(range(9), 4)", "np.random.randint(0, 9, 4)"])
def test_a_drawn_list_that_is_handed_on_under_another_name_is_noted(answer, draw):
    script = f"""
        import numpy as np
        def chance(bags):
            return sum(random.choice(bags[0]) > 3 for _ in range(1000)) / 1000
        bag = {draw}
        print(chance([bag]))
        """
    assert "'bag' is drawn once" in answer(script)["notes"][0]


def test_a_count_may_be_read_by_get_with_no_default(means):
    script = """
        counts = {0: 0, 1: 0, 2: 0}
        for _ in range(1000):
            key = random.randrange(3)
            counts[key] = counts.get(key) + 1
        """
    assert means(script) == [("counts", 1)]
