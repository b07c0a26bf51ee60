"""`oddsmith board`: the odds on a board that a rule file describes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oddsmith.cli import board_game
from oddsmith.cli.options import (
    Format,
    FormatOption,
    FractionsOption,
    PlotOption,
    PrecisionOption,
    SeedOption,
    TrialsOption,
    WorkersOption,
)
from oddsmith.cli.output import Picture, show, write
from oddsmith.errors import InputError
from oddsmith.report.document import Report
from oddsmith.report.pictures.canvas import check_target

if TYPE_CHECKING:
    from oddsmith.boards import Board
    from oddsmith.boards.checking import Simulation
    from oddsmith.dist import Dist

GROUPS = {
    "What to ask": "--rules --after --from --value --players --fractions --print-rules",
    "Whole games": "--play --position --print-position --trade --rounds --reserve --build --jail",
    "Simulating": "--trials --precision --seed --workers",
    "Output": "--format --plot --heat-map",
}


@dataclass(frozen=True)
class _Request:
    """What was asked of each of the boards."""

    after: int | None
    starts: list[str]
    players: int | None
    fractions: bool
    trials: int | None
    precision: float | None
    seed: int | None
    workers: int | None
    plot: Path | None
    heat_map: Path | None

    @property
    def simulates(self) -> bool:
        return self.trials is not None or self.precision is not None


def command(
    board: Annotated[
        str,
        typer.Argument(
            metavar="NAME|FILE", help="eurobusiness, monopoly, chutes-and-ladders, or a rule file."
        ),
    ],
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="VARIANT", help="A variant of the rules. Give it twice to compare."),
    ] = None,
    after: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Where a token stands after N turns.")
    ] = None,
    start: Annotated[
        list[str] | None,
        typer.Option(
            "--from",
            metavar="FIELD",
            help="Start on this number or name, or in jail. In a race, give one for each seat.",
        ),
    ] = None,
    value: Annotated[
        bool, typer.Option("--value", help="Each property's rent a turn, and its payback time.")
    ] = False,
    players: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Each seat's chance in a race, or in a whole game (4)."
        ),
    ] = None,
    play: board_game.PlayOption = False,
    position: board_game.PositionOption = None,
    trade: board_game.TradeOption = None,
    rounds: board_game.RoundsOption = None,
    reserve: board_game.ReserveOption = None,
    build: board_game.BuildOption = None,
    jail: board_game.JailOption = None,
    trials: TrialsOption = None,
    precision: PrecisionOption = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    fractions: FractionsOption = False,
    print_rules: Annotated[
        bool, typer.Option("--print-rules", help="Print the rule file, to start your own from.")
    ] = False,
    print_position: board_game.PrintPositionOption = False,
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
    heat_map: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a heat map drawn as the board.")
    ] = None,
) -> None:
    """Where tokens land on a board, what deeds are worth, who wins, and if a trade is fair."""
    from oddsmith.boards import load
    from oddsmith.boards.reading import rule_text

    if print_rules:
        write(rule_text(board))
        return
    if heat_map:
        check_target(heat_map)
    boards = [load(board, variant) for variant in dict.fromkeys(rules or ())] or [load(board)]
    if print_position:
        write(boards[0].position_text(*([players] if players else [])))
        return
    if play or position is not None or trade is not None:
        others: dict[str, object] = {"--after": after is not None, "--from": start}
        others |= {"--value": value, "--fractions": fractions, "--heat-map": heat_map}
        others["a second --rules"] = boards[1:]
        for option in filter(others.get, others):
            raise InputError(
                f"Whole games are simulated under one set of rules. Leave out {option}."
            )
        report, pictures = board_game.whole_game(
            *(boards[0], players, position, trade, plot),
            policy=board_game.policies(reserve, build, jail),
            rounds=rounds,
            trials=trials,
            precision=precision,
            seed=seed,
            workers=workers,
        )
        show(report, format, *pictures)
        return
    if rounds or reserve or build or jail:
        raise InputError("--rounds, --reserve, --build and --jail are for whole games. Add --play.")
    if start and after is None and not boards[0].is_race and not value:
        after = 1
    asked = _Request(
        after, start or [], players, fractions, trials, precision, seed, workers, plot, heat_map
    )
    if asked.simulates and boards[1:]:
        raise InputError("A simulation checks one set of rules. Give --rules only once.")
    if value:
        report, pictures = _values(boards, asked)
    elif after is None and (players or boards[0].is_race):
        report, pictures = _race(boards, asked)
    else:
        report, pictures = _standings(boards, asked)
    show(report, format, *pictures)
    facts = {fact.key: fact.value for fact in report.facts}
    if facts.get("partial") or not facts.get("agrees", True):
        raise typer.Exit(1)


def _standings(boards: Sequence["Board"], asked: _Request) -> tuple[Report, list[Picture]]:
    from oddsmith.report.topics.board import charts
    from oddsmith.report.topics.board.heat_map import heat_diagrams, heat_map
    from oddsmith.report.topics.board.standing import Standing, standing_report

    if asked.players or asked.starts[1:]:
        raise InputError("This follows one token. --players and a second --from are for a race.")
    start, fractions = next(iter(asked.starts), None), asked.fractions
    standings = []
    for board in boards:
        rolls = per_turn = None
        if asked.after is None:
            turns = board.long_run(fractions=fractions)
            rolls = board.long_run(per="roll", fractions=fractions)
            per_turn = board.rolls_per_turn(fractions=fractions)
        else:
            turns = board.after(asked.after, start=start, fractions=fractions)
        simulation = _simulation(board, [turns], asked, after=asked.after, start=start)
        standings.append(Standing(board, turns, rolls, per_turn, simulation))
    question = "where turns end in the long run"
    if asked.after is not None:
        question = f"after {asked.after:,} turn{'s' * (asked.after != 1)}{_from(asked)}"
    report = standing_report(standings, question, asked.after)
    heats = [standing.turns for standing in standings]
    return report, [
        Picture(lambda: charts.standing_chart(standings, report.title), asked.plot),
        Picture(
            lambda: heat_map(boards, heats, report.title),
            asked.heat_map,
            lambda: heat_diagrams(boards, heats),
        ),
    ]


def _race(boards: Sequence["Board"], asked: _Request) -> tuple[Report, list[Picture]]:
    from oddsmith.report.topics.board import charts
    from oddsmith.report.topics.board.heat_map import heat_diagrams, heat_map
    from oddsmith.report.topics.board.race import race_report
    from oddsmith.report.topics.board.standing import heading

    players, start = asked.players or len(asked.starts) or 1, asked.starts or None
    races = [board.race(players, start=start, fractions=asked.fractions) for board in boards]
    exact = [races[0].winner, races[0].length]
    simulation = _simulation(boards[0], exact, asked, players=players, start=start)
    question = f"{players} player{'s' * (players > 1)}{_from(asked)}"
    report = race_report(boards, races, players, question, simulation)
    title = heading(boards, "where turns end")
    return report, [
        Picture(
            lambda: charts.race_chart(boards, races, players, report.title, simulation),
            asked.plot,
            lambda: charts.race_diagrams(boards, races, players),
        ),
        Picture(
            lambda: heat_map(boards, [race.visits for race in races], title, chances=False),
            asked.heat_map,
            lambda: heat_diagrams(boards, [race.visits for race in races], chances=False),
        ),
    ]


def _values(boards: Sequence["Board"], asked: _Request) -> tuple[Report, list[Picture]]:
    from oddsmith.report.topics.board import charts
    from oddsmith.report.topics.board.heat_map import heat_map
    from oddsmith.report.topics.board.standing import heading
    from oddsmith.report.topics.board.values import values_report

    given = {
        "--after": asked.after is not None,
        "--from": asked.starts,
        "--players": asked.players,
        "--fractions": asked.fractions,
        "--trials or --precision": asked.simulates,
    }
    for option in filter(given.get, given):
        raise InputError(f"--value is the exact long run for one opponent. Leave out {option}.")
    values = [board.values() for board in boards]
    report = values_report(boards, values)
    title = heading(boards, "where rolls end in the long run")
    return report, [
        Picture(
            lambda: charts.values_chart(boards, values, report.title),
            asked.plot,
            lambda: charts.values_diagrams(boards, values),
        ),
        Picture(
            lambda: heat_map(boards, [board.long_run(per="roll") for board in boards], title),
            asked.heat_map,
        ),
    ]


def _from(asked: _Request) -> str:
    return f" from {' and '.join(asked.starts)}" if asked.starts else ""


def _simulation(
    board: "Board", exact: Sequence["Dist"], asked: _Request, **question: Any
) -> "Simulation | None":
    from oddsmith.boards.checking import simulation

    if not asked.simulates:
        return None
    return simulation(
        exact,
        lambda n: board.simulate(trials=n, seed=asked.seed, workers=asked.workers, **question),
        asked.trials,
        asked.precision,
    )
