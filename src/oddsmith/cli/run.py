"""`oddsmith run`: the odds of a game written as a Python function."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated, Literal

import typer

from oddsmith.cli import options
from oddsmith.cli.options import repeated
from oddsmith.errors import InputError

GROUPS = {
    "What to ask": "--set --stat --case --versus --sweep --strategy",
    "Balancing": "--search --target --vary",
    "Output": "--format --plot --chart --title --x-label --y-label",
    "Solving": "--exact --fractions --max-states --timeout --tolerance",
    "Simulating": "--trials --precision --seed --engine --workers --scheduler",
    "Checking the rules": "--check --trace --game --explain",
}


def command(
    models: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE[:FUNCTION]",
            help="A script or notebook, its loop at FILE:LINE, or a function that plays one game. "
            "Several are shown side by side. What follows -- goes to the script.",
        ),
    ],
    settings: options.SetOption = None,
    exact: options.ExactOption = False,
    fractions: options.FractionsOption = False,
    trials: options.TrialsOption = None,
    precision: options.PrecisionOption = None,
    seed: options.SeedOption = None,
    check: Annotated[
        bool, typer.Option("--check", help="Test the exact answer against a simulation.")
    ] = False,
    versus: Annotated[
        list[str] | None, repeated("--versus", "NAME=VALUE", "Compare with this other setting.")
    ] = None,
    cases: Annotated[
        list[str] | None,
        repeated("--case", "SETTINGS", "One of several to compare: 'Rogue: hit=7, dice=3'."),
    ] = None,
    sweeps: options.SweepOption = None,
    strategy: Annotated[
        str | None,
        typer.Option("--strategy", metavar="FUNCTION", help="Make the choices of rng.decide."),
    ] = None,
    stats: options.StatOption = None,
    search: Annotated[
        str | None,
        typer.Option("--search", metavar="NAME=RANGE", help="Look for the target in 1..500."),
    ] = None,
    target: options.TargetOption = None,
    vary: Annotated[
        list[str] | None,
        repeated("--vary", "NAMES", "Rank parameters by their effect: all, a,b or hp=40..60."),
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show one game, draw by draw.")] = False,
    game: Annotated[
        int | None,
        typer.Option("--game", metavar="N", min=1, help="Which game of the seed to trace."),
    ] = None,
    max_states: options.MaxStatesOption = None,
    timeout: options.TimeoutOption = None,
    tolerance: Annotated[
        float | None,
        typer.Option(
            "--tolerance", metavar="P", help="Cut an endless tail at this chance (1e-12)."
        ),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Say which shortcuts applied, and where the states were."),
    ] = False,
    engine: Annotated[
        Literal["auto", "compiled", "python"] | None,
        typer.Option("--engine", metavar="NAME", help="auto, compiled or python."),
    ] = None,
    workers: options.WorkersOption = None,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="Simulate on a Dask cluster."),
    ] = None,
    format: options.FormatOption = options.Format.TABLE,
    plot: options.PlotOption = None,
    chart: options.ChartOption = None,
    title: options.TitleOption = None,
    x_label: options.XLabelOption = None,
    y_label: options.YLabelOption = None,
) -> None:
    """The odds of a game written in Python.

    The answer is exact if that takes a few seconds, and else a labelled estimate. The file is
    executed, so run only files that you trust.
    """
    from oddsmith.cli import questions, scripts, studies
    from oddsmith.cli.method import Method
    from oddsmith.cli.settings import read_grid, read_target
    from oddsmith.report.pictures.charts import Chart
    from oddsmith.sampler.parallel.executors import cluster

    models, arguments = scripts.split_arguments(models)
    several = len(models) > 1 or bool(versus) or len(cases or ()) > 1
    alone = {"--check": check, "--trace": trace, "--explain": explain, "--vary": vary}
    for study in ({"a comparison": several}, {"--sweep": sweeps}, {"--search": search}):
        options.at_most_one({**alone, **study})
    options.at_most_one({"--trials": trials, "--precision": precision})
    options.at_most_one({"--versus": versus, "--case": cases})
    options.at_most_one({"--trace": trace, "--plot": plot})
    options.at_most_one({"--trace": trace, "--search": search, "--vary": vary, "--chart": chart})
    options.at_most_one({"--check": check, "--trace": trace, "--stat": stats})
    if (search or vary) and len(stats or ()) > 1:
        raise InputError(f"{'--vary' if vary else '--search'} follows one --stat. Keep one.")
    goal = None if target is None else read_target(target)
    if goal and not (sweeps or search or (several and goal.is_extreme)):
        raise InputError(
            "--target needs --search or --sweep. For a percentile of the outcome, use --stat p90."
        )
    if game is not None and not trace:
        raise InputError("--game needs --trace.")
    if plot and len(sweeps or ()) + several > 3 and not search:
        raise InputError("--plot shows up to three swept things. Fix the others with --set.")

    wanted = studies.Wanted(stats or (), goal, Chart(chart, title, x_label, y_label))
    named = scripts.names_in(settings, versus, cases, sweeps, vary, [search] if search else None)
    subjects = [questions.Subject.load(m, settings or (), named, arguments) for m in models]
    heading = " v ".join(dict.fromkeys(subject.title for subject in subjects))
    if versus:
        subjects = [*(subjects[:-1] or subjects), subjects[-1].changed("--versus", versus)]
    if cases:
        subjects = [
            s.in_case(text, among_models=len(models) > 1) for s in subjects for text in cases
        ]
    first = subjects[0]
    heading = heading if several else first.title
    grid = read_grid(first.defaults, sweeps or ())
    along = read_grid(first.defaults, [search] if search else [], "--search")
    for subject in subjects:
        given = "--case" if cases else "--versus" if versus and subject is not first else "--set"
        studies.check_apart({given: subject.params, "--sweep": grid, "--search": along})
    with ExitStack() as stack:
        executor = stack.enter_context(cluster(scheduler)) if scheduler else None
        method = Method.of(
            exact,
            {
                "fractions": fractions or None,
                "max_states": max_states,
                "timeout": timeout,
                "tolerance": tolerance,
            },
            {
                "trials": trials,
                "precision": precision,
                "seed": seed,
                "workers": workers,
                "executor": executor,
                "engine": engine,
            },
        )
        method = replace(method, strategy=strategy)
        if trace:
            answer = questions.traced(first, method, seed, game or 1)
        elif check:
            answer = questions.checked(first, method, wanted)
        elif vary:
            answer = questions.varied(first, method, vary, wanted)
        elif along:
            asking = questions.asking(subjects, method)
            answer = studies.searched(asking, along, grid, heading, wanted)
        elif grid or goal or len(subjects) > 2:
            answer = studies.swept(questions.asking(subjects, method), grid, heading, wanted)
        elif several:
            answer = questions.compared(first, subjects[1], method, wanted)
        else:
            answer = questions.result(first, method, wanted, explain=explain)
    report = replace(answer.report, settings=questions.described(subjects, {*grid, *along}))
    replace(answer, report=report).show(wanted.chart, format, plot)
    if answer.failed:
        raise typer.Exit(1)
