from oddsmith.solver.shortcuts.attributes import drop_counts, keep_last_rolls
from tests.solver.rig import after, agrees, text


class Die:
    def __init__(self):
        self.face, self.rolls = None, 0
        self.throws = 0

    def roll(self, rng):
        self.throws += 1
        self.face = rng.randint(1, 3)
        return self.face


def forgets(rng):
    die = Die()
    return die.roll(rng) + die.roll(rng)


def remembers(rng):
    die = Die()
    die.roll(rng)
    return die.face, die.throws


def test_a_count_that_nobody_reads_is_not_kept():
    assert "throws +=" not in text(after(forgets, keep_last_rolls, drop_counts, function=Die.roll))
    agrees(forgets)


def test_attributes_that_are_read_elsewhere_are_kept():
    code = text(after(remembers, keep_last_rolls, drop_counts, function=Die.roll))
    assert "self.throws += 1" in code
    assert "self.face =" in code
    agrees(remembers)
