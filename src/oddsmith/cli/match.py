"""`oddsmith match`: a game and a series, from two teams' recent scores."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from oddsmith.cli import file_options as file
from oddsmith.cli import match_options as one
from oddsmith.cli.options import Format, FormatOption, PlotOption
from oddsmith.cli.output import Picture, show
from oddsmith.errors import InputError

_EXAMPLE = "Bruins=0,2,8,4 Canucks=1,3,1,0"


def command(
    teams: Annotated[
        list[str],
        typer.Argument(metavar="TEAM=GOALS TEAM=GOALS", help=f"Goals in past games: {_EXAMPLE}."),
    ],
    prior: Annotated[
        str | None,
        typer.Option(metavar="MEAN,SD", help="Any team's goals a game. Default: hockey's 2.7,0.3."),
    ] = None,
    prior_from: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fit the prior to a season's results.")
    ] = None,
    season: Annotated[
        str | None, typer.Option(metavar="S", help="The season to fit. Default: the file's last.")
    ] = None,
    by: Annotated[
        Literal["team", "pair"] | None,
        typer.Option(
            case_sensitive=False, help="Average each team, or each against each opponent."
        ),
    ] = None,
    best_of: Annotated[int, typer.Option(metavar="N", help="The length of the series.")] = 1,
    standing: Annotated[str, typer.Option(metavar="A-B", help="Games won so far.")] = "0-0",
    score: one.ScoreOption = None,
    minute: one.MinuteOption = None,
    length: one.LengthOption = None,
    handicap: one.HandicapOption = None,
    total: one.TotalOption = None,
    textbook: Annotated[
        bool, typer.Option("--textbook", help="Use the method of Think Bayes, with its cut-offs.")
    ] = False,
    format: FormatOption = Format.TABLE,
    plot: PlotOption = None,
    alias: file.AliasOption = None,
    dates: file.DatesOption = None,
    sheet: file.SheetOption = None,
    encoding: file.EncodingOption = None,
    date_column: file.DateColumn = None,
    home_column: file.HomeColumn = None,
    away_column: file.AwayColumn = None,
    home_goals_column: file.HomeGoalsColumn = None,
    away_goals_column: file.AwayGoalsColumn = None,
    score_column: file.ScoreColumn = None,
    team_column: file.TeamColumn = None,
    goals_column: file.GoalsColumn = None,
) -> None:
    """Who wins the next game and the series, from each team's recent goals."""
    from oddsmith.report.topics.match import match_report
    from oddsmith.report.topics.match_plot import match_diagrams, match_picture
    from oddsmith.sports import fit_prior, match
    from oddsmith.sports.live import parse_score
    from oddsmith.sports.sensitivity import alternatives
    from oddsmith.sports.series import parse_standing

    scores, won = _scores(teams), parse_standing(standing)
    if best_of == 1 and any(won):
        raise InputError(f"--standing {standing} needs the series' length, such as --best-of 7.")
    columns = file.chosen_columns(
        date=date_column,
        home=home_column,
        away=away_column,
        home_goals=home_goals_column,
        away_goals=away_goals_column,
        score=score_column,
        team=team_column,
        goals=goals_column,
    )
    fitted = None
    if prior_from and prior is not None:
        raise InputError("Give --prior or --prior-from, not both.")
    if prior_from:
        fitted = fit_prior(
            prior_from,
            season=season,
            by=by or "team",
            aliases=file.parse_aliases(alias),
            columns=columns,
            dates=dates,
            sheet=sheet,
            encoding=encoding,
        )
    elif season or by or alias or dates or sheet or encoding or columns:
        raise InputError("--season, --by and the options for a file need --prior-from FILE.")
    start = fitted or _prior(prior)
    matchup = match(
        scores,
        prior=start,
        best_of=best_of,
        standing=won,
        textbook=textbook,
        score=parse_score(score),
        minute=minute,
        length=length,
    )
    bets = [*map(matchup.handicap, handicap or ())], [*map(matchup.total, total or ())]
    show(
        match_report(matchup, alternatives(matchup, start), fitted, *bets),
        format,
        Picture(lambda: match_picture(matchup, fitted), plot, lambda: match_diagrams(matchup)),
    )


def _scores(teams: Sequence[str]) -> dict[str, list[int]]:
    if len(teams) != 2:
        raise InputError(
            f"Give two teams, as in {_EXAMPLE}, not {len(teams)}. "
            'Put quotes around one that has spaces: "Red Wings=2,3".'
        )
    scores = {}
    for team in teams:
        name, _, goals = (part.strip() for part in team.rpartition("="))
        if not name:
            raise InputError(f"{team!r} must be a name, = and its goals, as in {_EXAMPLE}.")
        if name in scores:
            raise InputError(f"Both teams are called {name!r}. Give each its own name.")
        games = re.split(r"\s*[,;]\s*|\s+", goals.rstrip(",")) if goals else []
        for number, text in enumerate(games, 1):
            if not re.fullmatch(r"\d{1,9}(\.0*)?", text):
                raise InputError(
                    f"{name}, game {number}: goals must be a whole number, 0 or more, not {text!r}."
                )
        scores[name] = [int(float(text)) for text in games]
    return scores


def _prior(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        mean, sd = map(float, text.split(","))
    except ValueError:
        raise InputError(
            f"--prior {text}: give a mean and an sd, with decimal points, as in --prior 2.7,0.3."
        ) from None
    return mean, sd
