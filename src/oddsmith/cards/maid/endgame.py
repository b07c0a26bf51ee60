"""The exact play of Old Maid, as a Markov chain on the position and whose turn it is.

The rules are the same from every seat, so the draws from a position are worked out once, with the
table turned so that the drawer sits in seat 0. A state is such a view, and the drawer's real seat.
"""

from collections.abc import Mapping
from functools import reduce
from operator import or_

from oddsmith.cards.maid.opening import Position
from oddsmith.dist import Dist, solved
from oddsmith.progress import announce

_TOLERANCE = 1e-12


class Views:
    """Positions as the drawer sees them, numbered as they are met, and the draws from each."""

    def __init__(self, players: int, direction: int) -> None:
        self.players, self._direction = players, direction
        everyone = (1 << players) - 1
        self._turned = [
            bytes(
                (holders >> seats | holders << players - seats) & everyone for holders in range(256)
            )
            for seats in range(players)
        ]
        self._positions: list[Position] = []
        self._numbers: dict[Position, int] = {}
        self._draws: dict[int, list[tuple[int, int, float]]] = {}

    def turn_of(self, position: Position | bytearray, seat: int) -> tuple[int, int]:
        """The view from the first seat with cards, starting at `seat`; and which seat that is."""
        holding = reduce(or_, position)
        while not holding >> seat & 1:
            seat = (seat + 1) % self.players
        view = bytes(sorted(position.translate(self._turned[seat])))
        number = self._numbers.setdefault(view, len(self._positions))
        if number == len(self._positions):
            self._positions.append(view)
        return number, seat

    def draws(self, view: int) -> list[tuple[int, int, float]]:
        """Each next view, how many seats on its drawer sits, and its chance. None at the end."""
        if view not in self._draws:
            self._draws[view] = self._worked_out(self._positions[view])
        return self._draws[view]

    def _worked_out(self, position: Position) -> list[tuple[int, int, float]]:
        holding = reduce(or_, position)
        others = [seat for seat in range(1, self.players) if holding >> seat & 1]
        if not others:
            return []
        giver = 1 << others[:: self._direction][0]
        hand = [holders for holders in position if holders & giver]
        draws = []
        for holders in set(hand):
            # The giver loses the rank. The drawer gains it, or throws away a pair.
            after = bytearray(position)
            after.remove(holders)
            if moved := holders ^ giver ^ 1:
                after.append(moved)
            draws.append((*self.turn_of(after, 1), hand.count(holders) / len(hand)))
        return draws


class Endgame:
    """Every state that can follow the openings when the seat `first` (from 0) starts."""

    def __init__(self, openings: Mapping[Position, float], views: Views, first: int) -> None:
        players = views.players
        self._states = [views.turn_of(position, first) for position in openings]
        self._start = dict(enumerate(openings.values()))
        self._rows: list[dict[int, float]] = []
        numbers = {state: number for number, state in enumerate(self._states)}
        for view, drawer in self._states:  # the list grows as new states are found
            row = {}
            for following, seats_on, chance in views.draws(view):
                state = following, (drawer + seats_on) % players
                number = numbers.setdefault(state, len(numbers))
                if number == len(self._states):
                    self._states.append(state)
                row[number] = chance
            self._rows.append(row)
            announce(f"positions with seat {first + 1} first", len(self._rows))
        from oddsmith.markov import absorb

        self._fate = absorb(self._rows, self._start)

    def loser(self) -> Dist:
        """The seat (from 1) that is left with the last card."""
        chances = {self._states[end][1] + 1: 0.0 for end in self._fate.ends}
        for end, chance in self._fate.ends.items():
            chances[self._states[end][1] + 1] += chance
        return solved(chances, never_ends=self._fate.never_ends, states=len(self._rows))

    def length(self) -> Dist:
        """The number of draws."""
        from oddsmith.markov import arrivals

        ended, left = arrivals(self._rows, self._start, tolerance=_TOLERANCE)
        return solved(dict(enumerate(ended)), missing=left, mean=self._fate.steps)
