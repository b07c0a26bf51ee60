"""Pig: roll as often as you dare, but a 1 ends your turn and loses its pot.

oddsmith best examples/pig.py:race --set target=20
"""


def turn(rng, player, mine, theirs, target):
    """The points that one turn banks."""
    pot = 0
    while (die := rng.randint(1, 6)) != 1:
        pot += die
        if mine + pot >= target:
            return pot
        if rng.decide(["roll", "hold"], seeing=(mine, theirs, pot), player=player) == "hold":
            return pot
    return 0


def race(rng, *, target=100):
    """Does the first of two players get to the target first?"""
    mine = theirs = player = 0
    while (mine := mine + turn(rng, player, mine, theirs, target)) < target:
        mine, theirs, player = theirs, mine, 1 - player
    return player == 0


def alone(rng, *, target=100):
    """How many turns does one player need?"""
    score, pot, turns = 0, 0, 1
    while score + pot < target:
        if pot and rng.decide(["roll", "hold"], seeing=(score, pot)) == "hold":
            score, pot = score + pot, 0
            turns += 1
        elif (die := rng.randint(1, 6)) == 1:
            pot = 0
            turns += 1
        else:
            pot += die
    return turns


def hold_at_20(options, score, pot):
    """The usual rule of thumb."""
    return "hold" if pot >= 20 else "roll"
