"""`oddsmith best`: the best strategy for a game with choices."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from oddsmith.cli import options
from oddsmith.errors import InputError

GROUPS = {
    "The game": "--set --goal --never-ends",
    "What to ask": "--advise --grade --player --outcomes --sweep",
    "Output": "--format --plot --positions --title",
    "Solving": "--fractions --max-states --timeout",
}


def command(
    model: Annotated[
        str,
        typer.Argument(
            metavar="FILE:FUNCTION", help="A function that plays one game, and calls rng.decide."
        ),
    ],
    settings: options.SetOption = None,
    goal: Annotated[
        Literal["max", "min"],
        typer.Option("--goal", metavar="GOAL", help="max or min: what player 0 wants of the mean."),
    ] = "max",
    never_ends: Annotated[
        float | None,
        typer.Option("--never-ends", metavar="X", help="Count endless play as this outcome."),
    ] = None,
    advise: Annotated[
        str | None,
        typer.Option("--advise", metavar="SEEING", help="One position: 'score=40, pot=18'."),
    ] = None,
    grade: Annotated[
        str | None,
        typer.Option(
            "--grade", metavar="FUNCTION", help="Hold your own strategy against the best."
        ),
    ] = None,
    player: Annotated[
        int | None,
        typer.Option("--player", metavar="N", min=0, max=1, help="Whom to advise or to grade."),
    ] = None,
    outcomes: Annotated[
        bool, typer.Option("--outcomes", help="Show the odds of each outcome under best play.")
    ] = False,
    sweeps: options.SweepOption = None,
    positions: Annotated[
        int | None,
        typer.Option(
            "--positions", metavar="N", parser=options.count, help="List the N likeliest (100,000)."
        ),
    ] = None,
    fractions: options.FractionsOption = False,
    max_states: options.MaxStatesOption = None,
    timeout: options.TimeoutOption = None,
    format: options.FormatOption = options.Format.TABLE,
    plot: options.PlotOption = None,
    title: options.TitleOption = None,
) -> None:
    """The best strategy for a game with choices, and what it is worth.

    The file is executed, so run only files that you trust.
    """
    from oddsmith.cli import best_play, questions, scripts, studies
    from oddsmith.cli.settings import read_grid, read_position
    from oddsmith.report.pictures.charts import Chart

    asks = {"--advise": advise is not None, "--grade": grade}
    options.at_most_one({**asks, "--outcomes": outcomes, "--positions": positions})
    options.at_most_one({"--sweep": sweeps, "--outcomes": outcomes, "--positions": positions})
    if player is not None and not any(asks.values()):
        raise InputError("--player needs --advise or --grade.")
    if plot and any(asks.values()) and not sweeps:
        raise InputError("--plot draws the whole strategy. Leave out --advise and --grade.")
    if ":" not in model[2:]:
        raise InputError(f"Name the function that plays one game: {model}:FUNCTION.")
    subject = questions.Subject.load(model, settings or (), scripts.names_in(settings, sweeps))
    grid = read_grid(subject.defaults, sweeps or ())
    studies.check_apart({"--set": subject.params, "--sweep": grid})
    limits = {"fractions": fractions, "max_states": max_states, "timeout": timeout}
    asked = best_play.Asked(
        subject,
        {"goal": goal, "never_ends": never_ends, **limits},
        None if advise is None else read_position(advise),
        grade,
        player,
    )
    chart = Chart(title=title)
    if grid:
        answer = asked.swept(grid)
    elif outcomes:
        heading = f"{subject.title}, under best play"
        answer = studies.single(asked.solved().dist, heading, studies.Wanted((), None, chart))
    else:
        answer = asked.answer(positions)
    report = replace(answer.report, settings=questions.described([subject], grid))
    replace(answer, report=report).show(chart, format, plot)
