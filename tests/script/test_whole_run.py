"""Loops that stop on a result, and loops that are one game."""

import pytest

ROLL = "random.randint(1, 6)"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f"n = 1\nwhile {ROLL} != 6: n += 1\nprint(n)", [("n", 6)]),
        (f"n = 0\nwhile True:\n    n += 1\n    if {ROLL} == 6: break\nprint(n)", [("n", 6)]),
        (
            "purse, bets = 3, 0\nwhile 0 < purse < 10:\n    purse += random.choice([1, -1])\n"
            "    bets += 1\nprint(purse, bets)",
            [("bets", 21), ("purse", 3)],
        ),
        (
            "path, x = [], 0\nfor _ in range(200):\n    x += random.randint(0, 1)\n"
            "    path.append(x)\nprint(path)",
            [("path[-1]", 100)],
        ),
    ],
)
def test_a_script_that_is_one_game_is_answered_whole(answer, script, expected):
    found = answer(script)
    assert "one whole run" in found["title"]
    assert [(t["name"], pytest.approx(t["mean"])) for t in found["tallies"]] == expected


@pytest.mark.parametrize(
    "loop",
    [
        "for n in range(1, 10**12):\n    STEP\n    if abs(t / n - 0.5) < 1e-9: break",
        "n = 0\nwhile True:\n    n += 1\n    STEP\n    print(t / n)",
        "n = 1\nwhile abs(t / n - 0.5) > 1e-9:\n    n += 1\n    STEP",
    ],
)
def test_a_stop_that_goes_by_the_running_average_is_left_out(answer, loop):
    found = answer("t = 0\n" + loop.replace("STEP", f"t += {ROLL} == 6"))
    assert found["tallies"][0]["mean"] == pytest.approx(1 / 6)
    assert "goes by its results to stop" in found["notes"][0]


def test_lists_of_draws_that_are_gone_through_later_are_one_trial(means):
    script = f"""
        first = [{ROLL} for _ in range(1, 1001)]
        second = [{ROLL} for _ in range(1000)]
        sevens = [a + b == 7 for a, b in zip(first, second)]
        """
    assert means(script) == [("sevens", 1 / 6)]


def test_a_list_of_the_totals_so_far_is_a_tally(means):
    script = f"""
        wins = [0]
        for _ in range(10**12):
            if {ROLL} == 6: wins.append(wins[-1] + 1)
            else: wins.append(wins[-1])
        """
    assert means(script) == [("wins", 1 / 6)]


def test_what_ends_a_round_by_making_ready_for_the_next_is_not_carried(answer):
    script = f"""
        total, ends = 0, []
        for _ in range(10**12):
            for _ in range(2): total += {ROLL}
            ends.append(total)
            total = 0
        """
    found = answer(script)
    assert (found["mean"], found["tallies"][0]["carried"]) == (pytest.approx(7), [])


PLAYER = """
    class Player:
        def __init__(self): self.purse = 3
        def bet(self): self.purse += random.choice([1, -1])
    player = Player()
    """


def test_a_whole_run_may_change_an_object(means):
    script = PLAYER + "while 0 < player.purse < 10: player.bet()\n    print(player.purse)"
    assert means(script) == [("player.purse", 3)]


def test_an_object_with_a_second_name_is_not_copied(run):
    script = PLAYER + "seats = [player]\n    while 0 < seats[0].purse < 10: player.bet()"
    assert "'purse' is changed by one game" in run(script).stderr


def test_a_run_that_goes_on_from_the_last_is_not_answered_from_the_start(answer):
    loops = "for goal in (5, 10):\n        while 0 < player.purse < goal: player.bet()"
    found = answer(PLAYER + loops)
    assert len(found["tallies"]) == 1
    assert "Not answered" in found["notes"][0]


@pytest.mark.parametrize("leave", ["return bets", "print(bets); exit()"])
def test_a_whole_run_may_end_by_return_or_exit(means, leave):
    script = f"""
        def show(x): print(x)
        def wait():
            bets = 0
            while True:
                bets += 1
                if {ROLL} == 6:
                    {leave}
        show(wait())
        """
    assert means(script) == [("bets", 6)]


def test_a_game_is_no_answer_for_the_refused_loop_around_it(run):
    script = f"""
        total = 0
        for i in range(1000):
            rolls = 1
            while {ROLL} < 6:
                rolls += 1
            total += rolls * i
        """
    assert "this reads 'i'" in run(script).stderr
