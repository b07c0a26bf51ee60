"""The picture for `oddsmith match`."""

from typing import TYPE_CHECKING

from oddsmith.report.diagrams import Diagram, Series, named_points, results_diagram
from oddsmith.report.pictures.canvas import INK, PALETTE, figure, plain, tidy
from oddsmith.report.pictures.curves import draw_curve, finish_densities
from oddsmith.sports import FittedPrior, Matchup

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_GREY = PALETTE[-1]
_RARE = 0.001


def match_picture(matchup: Matchup, fitted: FittedPrior | None = None) -> "Figure":
    """Rates, goals and times to a goal; then the season's averages, or else the goal difference."""
    picture = figure(10, 7)
    (rates, goals), (times, last) = picture.subplots(2, 2)
    picture.suptitle(" v ".join(_label(team.name) for team in matchup.teams), fontweight="bold")
    _draw_rates(rates, matchup)
    _draw_goals(goals, matchup)
    _draw_times(times, matchup)
    if fitted:
        _draw_averages(last, matchup, fitted)
    else:
        _draw_difference(last, matchup)
    return picture


def match_diagrams(matchup: Matchup) -> list[Diagram]:
    """Who wins, each team's goals, and their difference."""
    first, second = (team.name for team in matchup.teams)
    stages = {"In regulation": (matchup.win, matchup.loss)}
    stages["The game"] = matchup.game, 1 - matchup.game
    if matchup.best_of > 1:
        stages["The series"] = matchup.series, 1 - matchup.series
    wins = [
        Series(
            name, named_points(((stage, pair[side]) for stage, pair in stages.items()), digits=2)
        )
        for side, name in enumerate((first, second))
    ]
    goals = {team.name: team.goals for team in matchup.teams}
    return [
        Diagram("Who wins", "names", wins),
        results_diagram(goals, "Goals", "Goals in regulation"),
        results_diagram({"": matchup.difference}, f"{first} less {second}", "Goal difference"),
    ]


def _label(team: str) -> str:
    return plain(team if len(team) <= 24 else team[:23] + "…")


def _draw_rates(ax: "Axes", matchup: Matchup) -> None:
    draw_curve(ax, matchup.prior, color=_GREY, linestyle="--", label="Prior")
    for team, colour in zip(matchup.teams, PALETTE, strict=False):
        draw_curve(ax, team.rate, color=colour, label=_label(team.name))
    ax.set(title="Scoring rates, before and after the scores", xlabel="Goals a game")
    finish_densities(ax)


def _draw_goals(ax: "Axes", matchup: Matchup) -> None:
    for side, team in enumerate(matchup.teams):
        counts = range(team.goals.quantile(_RARE), team.goals.quantile(1 - _RARE) + 1)
        xs, heights = [n + (side - 0.5) * 0.42 for n in counts], [team.goals[n] for n in counts]
        ax.bar(xs, heights, 0.42, color=PALETTE[side], label=_label(team.name))
    ax.set(title="Goals in regulation", xlabel="Goals")
    _finish_bars(ax)


def _draw_times(ax: "Axes", matchup: Matchup) -> None:
    end = max(team.time_to_goal.quantile(0.95) for team in matchup.teams)
    times = [end * step / 200 for step in range(201)]
    for team, colour in zip(matchup.teams, PALETTE, strict=False):
        ax.plot(times, [*map(team.time_to_goal.cdf, times)], color=colour, label=_label(team.name))
    either = [*map(matchup.sudden_death.cdf, times)]
    ax.plot(times, either, ":", color=INK, label="Either, in sudden death")
    ax.set(title="Time to a goal", xlabel="Games", ylabel="Chance of a goal by then")
    ax.set(xlim=(0, end), ylim=(0, 1.02))
    tidy(ax, chance="y").legend(frameon=False, fontsize="small", loc="lower right")


def _draw_difference(ax: "Axes", matchup: Matchup) -> None:
    difference = matchup.difference
    leads = range(difference.quantile(_RARE), difference.quantile(1 - _RARE) + 1)
    first, second = (_label(team.name) for team in matchup.teams)
    for sign, label, colour, chance in (
        (1, first, PALETTE[0], matchup.win),
        (0, "Tie", _GREY, matchup.tie),
        (-1, second, PALETTE[1], matchup.loss),
    ):
        if xs := [lead for lead in leads if (lead > 0) - (lead < 0) == sign]:
            ax.bar(xs, [difference[x] for x in xs], color=colour, label=f"{label} {chance:.1%}")
    ax.set(title="Goal difference in regulation", xlabel=f"{first} less {second}")
    _finish_bars(ax)


def _draw_averages(ax: "Axes", matchup: Matchup, fitted: FittedPrior) -> None:
    label = f"{len(fitted.averages):,} averages, sd {fitted.raw_sd:.2f}"
    ax.hist(
        fitted.averages, bins="sturges", density=True, color=PALETTE[5], rwidth=0.92, label=label
    )
    draw_curve(
        ax, matchup.prior, color=INK, linestyle="--", label=f"Prior, sd {matchup.prior.std():.2f}"
    )
    season = f", {_label(fitted.season)}" if fitted.season else ""
    ax.set(title=f"Average goals by {fitted.by}{season}", xlabel="Goals a game")
    finish_densities(ax)


def _finish_bars(ax: "Axes") -> None:
    from matplotlib.ticker import MaxNLocator

    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
    ax.margins(y=0.2)
    ax.set_ylabel("Chance")
    tidy(ax, chance="y").legend(frameon=False, fontsize="small", loc="upper right")
