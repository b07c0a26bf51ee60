from oddsmith.solver.shortcuts.order.marking import mark_reads
from tests.solver.rig import after, agrees, text


def test_a_list_that_is_sorted_next_is_kept_sorted():
    def model(rng):
        dice = []
        for _ in range(4):
            dice.append(rng.randint(1, 6))
        dice.sort()
        return sum(dice[1:])

    assert "tidy(dice, " in text(after(model, mark_reads))
    assert agrees(model).states < 300


def test_a_list_with_an_alias_that_reads_its_order_is_left_alone():
    def model(rng):
        dice = []
        table = dice
        for _ in range(3):
            dice.append(rng.randint(1, 3))
        return table[0], sum(dice)

    assert "tidy" not in text(after(model, mark_reads))
    agrees(model)
