"""`Board`: one variant of a rule file, and the questions that it answers."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from oddsmith import markov
from oddsmith.boards import play, traffic
from oddsmith.boards.layout import Layout
from oddsmith.boards.money.odds import GameOdds, game_odds
from oddsmith.boards.money.offer import read_offer
from oddsmith.boards.money.policy import Policy
from oddsmith.boards.money.position import position_text
from oddsmith.boards.money.table import USUAL_PLAYERS, USUAL_ROUNDS, Run, Table, set_table
from oddsmith.boards.money.tariff import tariff_of
from oddsmith.boards.money.trade import Trade, judge
from oddsmith.boards.places import IN_JAIL, Label, label
from oddsmith.boards.play import Token
from oddsmith.boards.race import Course, Race, contest, course
from oddsmith.boards.reading import read_layouts
from oddsmith.boards.schema import RuleError, suggest
from oddsmith.boards.values import Value, values
from oddsmith.chain import Chain
from oddsmith.dist import Dist, Estimate, Probability, solved
from oddsmith.errors import InputError

Place = int | str
JAIL = "jail"
"""The outcome for a token in jail, on boards that count it apart from the jail's field."""
_MOST_PLAYERS = 100


def load(source: str | os.PathLike[str], rules: str | None = None) -> "Board":
    """A bundled board by its name, or a rule file. `rules` names one of its variants.

    >>> load("monopoly", "long_jail")
    Board('Monopoly', rules='long_jail')
    """
    layouts = read_layouts(source)
    if rules is not None and rules not in layouts:
        fix = suggest(str(rules), layouts, "variants")
        raise InputError(f'{os.fspath(source)} has no rules "{rules}". {fix}')
    return Board(os.fspath(source), layouts, rules)


class Board:
    """A board under one set of rules. Make it with `load`.

    Outcomes are field numbers, and "jail" where the rules count that apart. A `start` is a field's
    number or name, or "jail".
    """

    def __init__(self, file: str, layouts: Mapping[str, Layout], rules: str | None) -> None:
        money = next(iter(layouts.values())).rules.money
        self._layouts = layouts
        self._game_rules = money.variant if money and rules is None else None
        rules = next(iter(layouts)) if rules is None else rules
        self._file, self._layout = file, layouts[rules]
        self._play = play.play(self._layout)
        self._jail_apart = bool((jail := self._layout.rules.jail) and jail.separate)
        self._traffic: dict[bool, traffic.Traffic] = {}
        self._courses: dict[tuple[Token, bool], Course] = {}
        self.name = self._layout.rules.name or Path(file).stem
        self.rules, self.variants = rules, tuple(layouts)
        self.is_race = self._layout.rules.race is not None
        labels: dict[Place, Label] = {0: Label(0, "Off the board")} if self.is_race else {}
        for number, field in self._layout.places.fields.items():
            labels[number] = label(number, field)
        if self._jail_apart:
            labels[JAIL] = Label(self._layout.jail, "In jail")
        self.fields: Mapping[Place, Label] = labels
        self.jumps: Mapping[int, int] = {
            origin: self._layout.jail if end == IN_JAIL else end
            for origin, end in self._layout.jumps.items()
        }

    def long_run(self, *, per: Literal["turn", "roll"] = "turn", fractions: bool = False) -> Dist:
        """The share of turns, or of rolls, that end on each field in a long game.

        >>> round(load("monopoly").long_run(per="roll")["jail"], 6)
        0.0395
        """
        if per not in ("turn", "roll"):
            raise InputError(f'per={per!r}: use "turn" or "roll".')
        flow = self._flow(fractions)
        counts = flow.turn_ends if per == "turn" else flow.roll_ends
        total = sum(counts.values())
        notes = []
        if flow.classes > 1:
            notes.append(
                f"A token stays for good in one of {flow.classes} separate parts of the board. "
                "These shares are the average over games, and no single game shows them."
            )
        return self._by_place(((token, count / total) for token, count in counts.items()), notes)

    def rolls_per_turn(self, *, fractions: bool = False) -> Probability:
        """The mean number of rolls in a turn. Throws that are added up count as one roll.

        >>> round(load("monopoly").rolls_per_turn(), 4)
        1.1866
        """
        return sum(self._flow(fractions).roll_ends.values())

    def after(self, n: int, *, start: Place | None = None, fractions: bool = False) -> Dist:
        """Where a token stands after `n` turns.

        >>> load("chutes-and-ladders").after(1, start=98, fractions=True)[100]
        Fraction(1, 6)
        """
        tokens = Chain(self._play.turn, self._token(start)).after(n, fractions=fractions)
        return self._by_place(tokens.items())

    def values(self) -> tuple[Value, ...]:
        """What each group and property earns at each level of building.

        >>> best = min(load("monopoly").values(), key=lambda value: value.payback)
        >>> best.name, best.level
        ('New York Avenue', 'hotel')
        """
        landings: dict[int, float] = defaultdict(float)
        pips: dict[int, float] = defaultdict(float)
        for (field, jailed, _, _, shown), count in self._flow(False).roll_ends.items():
            if not jailed:
                landings[field] += count
                pips[field] += count * shown
        found = values(self._layout.places, self._layout.rules.whole_group_rent, landings, pips)
        if not found:
            raise InputError(
                f"{self._file}: fields: no field has a rent. Give one, such as "
                '2 = { name = "Dock", price = 60, rent = [4] }.'
            )
        return found

    def race(
        self,
        players: int | None = None,
        *,
        start: Place | Sequence[Place] | None = None,
        fractions: bool = False,
    ) -> Race:
        """The length of a race, and each seat's chance. `start` may list a field for each seat.

        >>> round(load("chutes-and-ladders").race(2).winner[1], 6)
        0.507912
        """
        seats = self._seats(players, start)
        if fractions and len(seats) > 1:
            raise InputError("Fractions are for one player: a seat's chance is an endless sum.")
        return contest([self._course(token, fractions) for token in seats])

    def simulate(
        self,
        *,
        after: int | None = None,
        players: int | None = None,
        start: Place | Sequence[Place] | None = None,
        trials: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
        workers: int | None = None,
    ) -> Estimate:
        """Estimate `after(n)` if that is given, else the long run or, for a race, (seat, rounds).

        >>> load("eurobusiness").simulate(trials=1000, seed=1).trials
        1000
        """
        from oddsmith.sampler import Interrupted, simulate

        options: dict[str, Any] = {"trials": trials, "seed": seed, "workers": workers}
        options |= {"precision": precision, "engine": "compiled"}
        turn = self._play.turn
        if self.is_race and after is None:
            seats = self._seats(players, start)
            if all(self._course(token, False).stuck for token in seats):
                raise InputError(f"{self._file}: some races never end, so they cannot be played.")
            model = play.whole_race(turn, seats, self._layout.rules.size)
            return simulate(model, **options)
        if players is not None or not isinstance(start, Place | None):
            raise InputError("Several players are for a whole race. Follow one token here.")
        token = self._token(start)
        if after is not None and not (isinstance(after, int) and after >= 0):
            raise InputError(f"after={after!r}: the number of turns is a whole number from 0 up.")
        try:
            if after is None:
                return Chain(turn, token).simulate(**options).map(self._place)
            return simulate(play.some_turns(turn, token, after), **options).map(self._place)
        except Interrupted as stop:
            raise Interrupted(stop.estimate.map(self._place)) from None

    def play(
        self,
        players: int | None = None,
        *,
        position: str | os.PathLike[str] | None = None,
        policy: Policy | Sequence[Policy] | None = None,
        rounds: int = USUAL_ROUNDS,
        trials: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
        workers: int | None = None,
    ) -> GameOdds:
        """Play whole games with money, from the start or from a position file.

        >>> list(load("eurobusiness").play(2, trials=10, seed=1).chances)
        ['Player 1', 'Player 2']
        """
        run = Run.of(trials, precision, seed, workers)
        return game_odds(self._for_games()._table(players, position, policy, rounds), run)

    def trade(
        self,
        offer: str,
        *,
        position: str | os.PathLike[str],
        policy: Policy | Sequence[Policy] | None = None,
        rounds: int = USUAL_ROUNDS,
        trials: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
        workers: int | None = None,
    ) -> Trade:
        """Judge an offer such as "Ann gives London and 300 to Bob for Vienna"."""
        table = self._for_games()._table(None, position, policy, rounds)
        return judge(table, read_offer(offer, table), Run.of(trials, precision, seed, workers))

    def position_text(self, players: int = USUAL_PLAYERS) -> str:
        """A position file for the start of a game, to edit."""
        board = self._for_games()
        with board._naming_the_file():
            return position_text(board._layout, tariff_of(board._layout), players)

    def __repr__(self) -> str:
        return f"Board({self.name!r}, rules={self.rules!r})"

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            variant = "" if self.rules == self.variants[0] else f"variants.{self.rules}."
            raise InputError(f"{self._file}: {variant}{error}") from None

    def _for_games(self) -> "Board":
        """A file may name a variant for whole games, which holds unless another was asked for."""
        return Board(self._file, self._layouts, self._game_rules) if self._game_rules else self

    def _table(self, *arguments: Any) -> Table:
        with self._naming_the_file():
            table = set_table(self._layout, self.rules, *arguments)
        for field in {token[0] for token in table.position.tokens}:
            self._token(field)  # refuses a turn that never ends
        return table

    def _token(self, start: Place | None) -> Token:
        """A token on `start`, from which no turn can go on for ever."""
        place, rules = self._layout.start, self._layout.rules
        if start is not None:
            try:
                place = self._layout.places.find(start, "", jail=True, least=1 - self.is_race)
            except RuleError as error:
                raise InputError(f"The token cannot start there: {error.problem}") from None
        token = play.token_on(self._layout, place)
        unlimited = rules.doubles is not None and rules.doubles.limit is None
        if unlimited or self._layout.rolls_again:
            tokens, chain = traffic.explored(self._play.roll, token)
            with self._naming_the_file():
                for members, _ in markov.absorb(chain, 0).traps:
                    traffic.check_turns_end([tokens[state] for state in members])
        return token

    def _seats(
        self, players: int | None, start: Place | Sequence[Place] | None
    ) -> tuple[Token, ...]:
        if not self.is_race:
            fix = " For a whole game with money, use --play." if self._layout.rules.money else ""
            raise InputError(f"{self._file} is not a race: it has no [race] section.{fix}")
        starts = [start] if isinstance(start, Place | None) else list(start)
        players = len(starts) if players is None else players
        if not isinstance(players, int) or not 1 <= players <= _MOST_PLAYERS:
            raise InputError(f"A race has 1 to {_MOST_PLAYERS} players, not {players!r}.")
        if len(starts) not in (1, players):
            raise InputError(
                f"There are {players} players and {len(starts)} fields to start from. "
                "Give one field for all, or one for each seat."
            )
        tokens = tuple(map(self._token, starts))
        if any(token[0] == self._layout.rules.size for token in tokens):
            raise InputError("A token on the finish has won already. Start on an earlier field.")
        return tokens * (players // len(tokens))

    def _course(self, token: Token, fractions: bool) -> Course:
        if (token, fractions) not in self._courses:
            with self._naming_the_file():
                found = course(self._play.turn, token, self._layout.rules.size, fractions)
            self._courses[token, fractions] = found
        return self._courses[token, fractions]

    def _flow(self, fractions: bool) -> traffic.Traffic:
        if self.is_race:
            raise InputError(f"{self._file} is a race, which ends: it has no long run or rents.")
        if fractions not in self._traffic:
            start = play.token_on(self._layout, self._layout.start)
            with self._naming_the_file():
                self._traffic[fractions] = traffic.traffic(self._play.roll, start, fractions)
        return self._traffic[fractions]

    def _place(self, token: Sequence[int]) -> Place:
        return JAIL if token[1] and self._jail_apart else token[0]

    def _by_place(
        self, chances: Iterable[tuple[Token, Probability]], notes: Iterable[str] = ()
    ) -> Dist:
        totals: dict[Place, Probability] = dict.fromkeys(self.fields, 0)
        for token, p in chances:
            totals[self._place(token)] += p
        return solved(totals, notes=notes)
