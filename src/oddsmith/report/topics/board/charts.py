"""Charts of a board's figures."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

from oddsmith.boards import Board, Race, Value
from oddsmith.boards.checking import Simulation
from oddsmith.boards.race import is_listable
from oddsmith.report.diagrams import Diagram, Series, named_points, results_diagram
from oddsmith.report.pictures.canvas import HEAT, INK, PALETTE, figure, legend, plain, tidy
from oddsmith.report.pictures.plots import draw_results
from oddsmith.report.topics.board.standing import Standing, label, places

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_NAMED = 64
_MOST_GROUPS = 40


def shortened(text: str, most: int = 32) -> str:
    """A user's text as a label of bounded length."""
    return plain(text if len(text) <= most else text[: most - 1] + "…")


def standing_chart(standings: Sequence[Standing], title: str) -> "Figure":
    """A bar for each field, and on it the estimate with its interval."""
    shown = places(standings)
    labels = [label(standings, place) for place in shown]
    named = len(shown) <= _MOST_NAMED and any(field.name for field in labels)
    picture = figure(8, 1.4 + len(shown) * (0.12 + 0.07 * len(standings))) if named else figure(9)
    ax = picture.subplots()
    spots = (
        list(range(len(shown)))
        if named
        else [
            field.field if field.field == place else len(shown) + 1
            for field, place in zip(labels, shown, strict=True)
        ]
    )
    simulation, thickness = standings[0].simulation, 0.8 / len(standings)
    for i, (s, colour) in enumerate(zip(standings, cycle(PALETTE))):
        chances = [float(s.turns[place]) for place in shown]
        at = [spot + (i - (len(standings) - 1) / 2) * thickness for spot in spots]
        style: dict[str, Any] = {
            "color": PALETTE[5] if simulation else colour,
            "label": plain(s.board.rules) if standings[1:] else "Exact",
        }
        if named or len(shown) * len(standings) <= 220:
            bars = (ax.barh if named else ax.bar)(at, chances, thickness, **style)
            if named and not simulation and not standings[1:]:
                ax.bar_label(bars, fmt=lambda p: f"{100 * p:.2f}%" if p else "", padding=3, size=8)
                ax.margins(x=0.09)
        else:
            ax.fill_between(
                spots, chances, step="mid", linewidth=0, alpha=1 / len(standings), **style
            )
    if simulation:
        estimate = simulation.estimates[0]
        seen = [estimate[place] for place in shown]
        ends = [chance.confidence() for chance in seen]
        below = [max(0, chance - low) for chance, (low, _) in zip(seen, ends, strict=True)]
        above = [max(0, high - chance) for chance, (_, high) in zip(seen, ends, strict=True)]
        unit = "turns" if estimate._batches else "trials"
        style = {"fmt": "o", "markersize": 2.5, "color": INK, "elinewidth": 1, "capsize": 2}
        if len(shown) > 220:
            style.update(markersize=1, elinewidth=0.4, capsize=0, alpha=0.4)
        style["label"] = f"Estimate from {estimate.trials:,} {unit}, with 95% intervals"
        if named:
            ax.errorbar(seen, spots, xerr=[below, above], **style)
        else:
            ax.errorbar(spots, seen, yerr=[below, above], **style)
    if named:
        names = [shortened(f"{field.name}  {field.field:>2}", 40) for field in labels]
        ax.set_yticks(spots, names, fontsize=8.5)
        ax.tick_params(axis="y", length=0)
        ax.set(ylim=(len(shown) - 0.3, -0.7), xlabel="Chance")
        ax.set_xlim(left=0)
    else:
        last = ' (the last is "in jail")' if labels[-1].field != shown[-1] else ""
        ax.set(xlabel=f"Field{last}", ylabel="Chance")
        ax.set_ylim(bottom=0)
        ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    tidy(ax, chance="x" if named else "y")
    if simulation or standings[1:]:
        legend(ax)
    picture.suptitle(plain(title), wrap=True)
    return picture


def race_chart(
    boards: Sequence[Board],
    races: Sequence[Race],
    players: int,
    title: str,
    simulation: Simulation | None,
) -> "Figure":
    """The length of the game and, beside it, each seat's chance."""
    picture = figure(10 if players > 1 else 8)
    panels = picture.subplots(1, 1 + (players > 1), squeeze=False, width_ratios=[5, 2][:players])[0]
    names = [board.rules for board in boards] if boards[1:] else ["Exact"]
    lengths: dict[str, Any] = {name: race.length for name, race in zip(names, races, strict=True)}
    winners: dict[str, Any] = {name: race.winner for name, race in zip(names, races, strict=True)}
    if simulation:
        winners["Simulated"], lengths["Simulated"] = simulation.estimates
    words = ["Rounds" if players > 1 else "Turns", "Winning seat"]
    for ax, results, word in zip(panels, (lengths, winners), words, strict=False):
        draw_results(ax, results)
        ax.set_xlabel(ax.get_xlabel().replace("Outcome", word))
    if players > 1 and (repeated := panels[1].get_legend()):
        repeated.remove()
    picture.suptitle(plain(title), wrap=True)
    return picture


def race_diagrams(boards: Sequence[Board], races: Sequence[Race], players: int) -> list[Diagram]:
    """Each seat's chance and the length of the game, where that can be listed."""
    if not all(is_listable(race.length) for race in races):
        return []
    seats = [
        Series(
            board.rules if boards[1:] else "",
            named_points((f"Seat {seat}", race.winner[seat]) for seat in range(1, players + 1)),
        )
        for board, race in zip(boards, races, strict=True)
    ]
    lengths = {board.rules: race.length for board, race in zip(boards, races, strict=True)}
    length = results_diagram(lengths, "Rounds" if players > 1 else "Turns", "How long it takes")
    return [Diagram("Who wins", "names", seats)] * (players > 1) + [length]


def values_diagrams(boards: Sequence[Board], values: Sequence[Sequence[Value]]) -> list[Diagram]:
    """Each group's, or lone property's, turns to pay back at the level where they are fewest."""
    best = list(map(_best_paybacks, values))
    rows = [key for key in best[0] if all(key in each for each in best)][:_MOST_GROUPS]
    series = [
        Series(
            board.rules if boards[1:] else "",
            named_points(((key[0], each[key]) for key in rows), "number", 0),
        )
        for board, each in zip(boards, best, strict=True)
    ]
    title = "How soon each group pays back, at its best level"
    return [Diagram(title, "names", series, "", "Opponents' turns (fewer is better)", "number")]


def _wholes(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if value.payback and None in (value.field, value.group)]


def _best_paybacks(values: Iterable[Value]) -> dict[tuple[str, int | None], float]:
    best: dict[tuple[str, int | None], float] = {}
    for value in sorted(_wholes(values), key=lambda v: v.payback or 0):
        best.setdefault((value.name, value.field), value.payback or 0)
    return best


def values_chart(
    boards: Sequence[Board], values: Sequence[Sequence[Value]], title: str
) -> "Figure":
    """For each group, or property in no group, the turns to pay back at every level."""
    from matplotlib import colormaps
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    wholes = list(map(_wholes, values))
    best = _best_paybacks(value for found in values for value in found)
    rows = {key: row for row, key in enumerate(list(best)[:_MOST_GROUPS])}
    levels = list(dict.fromkeys(v.level for f in wholes for v in f if "owned" not in v.level))
    picture = figure(3.5 + 4.5 * len(boards), 2 + 0.4 * len(rows))
    panels = picture.subplots(1, len(boards), squeeze=False, sharex=True, sharey=True)[0]
    for ax, board, found in zip(panels, boards, wholes, strict=True):
        for i, level in enumerate([*levels, "all owned"]):
            stagger = 0.5 * ((i + 0.5) / len(levels) - 0.5) if i < len(levels) else 0
            dots = [
                (value.payback, rows[value.name, value.field] + stagger)
                for value in found
                if (value.name, value.field) in rows
                and (value.level == level or (i == len(levels) and value.level not in levels))
            ]
            colour = colormaps[HEAT](1 - i / max(1, len(levels) - 1))
            if dots:
                ax.scatter(
                    *zip(*dots, strict=True),
                    color=colour if i < len(levels) else PALETTE[3],
                    marker="ov^sDP"[i % 6] if i < len(levels) else "X",
                    edgecolors=INK,
                    linewidths=0.5,
                    label=level if ax is panels[0] else None,
                )
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        ax.xaxis.set_minor_formatter(NullFormatter())
        ax.set_yticks(range(len(rows)), [shortened(name) for name, _ in rows])
        ax.set(
            ylim=(len(rows) - 0.4, -0.6), xlabel="Opponents' turns to pay back (fewer is better)"
        )
        ax.set_title(plain(board.rules) if boards[1:] else "")
        tidy(ax).grid(color="#e4e4e4")
    if rows:
        picture.legend(loc="outside right center", frameon=False, fontsize="small")
    more = f" (the best {_MOST_GROUPS} groups)" if len(best) > len(rows) else ""
    picture.suptitle(plain(title + more), wrap=True)
    return picture
