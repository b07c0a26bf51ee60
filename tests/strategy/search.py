"""A search over all strategies, which shares no code with the solver."""

import math
import sys
from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest

import oddsmith as odds
from oddsmith.model.rng.decisions import View

MOST_TABLES = 600


class Fork(Exception):
    pass


class Scripted:
    """Takes the given branches, and then says what the next ones are."""

    def __init__(self, path):
        self.path = iter(path)

    def take(self, branches, view=None):
        if (at := next(self.path, None)) is None:
            raise Fork(branches, view)
        return branches[at][0]

    def choice(self, items):
        return self.take([(x, Fraction(items.count(x), len(items))) for x in set(items)])

    def randint(self, low, high):
        return self.choice(range(low, high + 1))

    def random(self):
        return self.take([(0.1, Fraction(1, 4)), (0.9, Fraction(3, 4))])

    def shuffle(self, cards):
        left = cards[:]
        for at in range(len(cards)):
            left.remove(card := self.choice(left))
            cards[at] = card

    def decide(self, options, *, seeing, player=0):
        offered = tuple(sorted(options))
        shown = tuple(tuple(x) if isinstance(x, list) else x for x in seeing)
        view = player, sys._getframe(1).f_lineno, offered, shown
        return self.take([(option, 1) for option in offered], view)


def plays(game, path=(), chance=1, moves=()):
    """Each way that a game can go: its chance, its moves and its outcome."""
    try:
        yield chance, moves, game(Scripted(path))
    except Fork as fork:
        branches, view = fork.args
        for at, (value, p) in enumerate(branches):
            yield from plays(
                game, (*path, at), chance * p, (*moves, (view, value)) if view else moves
            )


def with_memory(gains, before=()):
    """The most that one player gets, who remembers every view and every move."""
    after = {moves[len(before)] for moves in gains if len(moves) > len(before)}
    worth = defaultdict(list)
    for move in after:
        rest = {
            moves: g for moves, g in gains.items() if moves[: len(before) + 1] == (*before, move)
        }
        worth[move[0]].append(with_memory(rest, (*before, move)))
    return gains.get(before, 0) + sum(map(max, worth.values()))


def verdict(source, path, *, fractions=False):
    """Assert that `best` is right about the `game` in some source, and say what became of it."""
    path.write_text(source)
    code = compile(source, str(path), "exec")

    def fresh():
        exec(code, names := {"__name__": path.stem})
        return names["game"]

    gains = defaultdict(int)
    for chance, moves, outcome in plays(lambda rng: fresh()(rng)):
        gains[moves] += chance * outcome
    views = list({view: None for moves in gains for view, _ in moves})
    players = {view[0] for view in views}
    try:
        play = odds.best(fresh(), fractions=fractions)
    except odds.ModelError as error:
        assert ("bluffing" if len(players) > 1 else "remembers") in str(error), source
        play = None

    def value(table):
        return sum(g for moves, g in gains.items() if all(table[v] == o for v, o in moves))

    if play:
        table = {v: play.strategy.choose(View(str(path), v[1], v[0], *v[2:])) for v in views}
        assert value(table) == pytest.approx(play.value, abs=1e-12), source
    if len(players) < 2:
        sign = -1 if players == {1} else 1
        most = sign * with_memory({moves: sign * gain for moves, gain in gains.items()})
        if play:
            assert play.value == pytest.approx(most, abs=1e-12), source
            return method(play)
    if math.prod(len(view[2]) for view in views) > MOST_TABLES:
        return "too many tables"
    own = [[view for view in views if view[0] == player] for player in (0, 1)]
    tables = [[dict(zip(vs, t, strict=True)) for t in product(*(v[2] for v in vs))] for vs in own]
    grid = [[value(first | second) for second in tables[1]] for first in tables[0]]
    low, high = max(map(min, grid)), min(map(max, zip(*grid, strict=True)))
    if play:
        assert low == high == pytest.approx(play.value, abs=1e-12), source
        assert all(value(table | other) >= low for other in tables[1]), source
        assert all(value(table | other) <= low for other in tables[0]), source
        return method(play)
    assert len(players) > 1 or low != most, source
    return "missed" if len(players) > 1 and low == high else "refused"


def method(play):
    if not hasattr(play._solution, "graph"):
        return "by turns"
    return "solved" if play._solution.graph.variables else "compiled"
