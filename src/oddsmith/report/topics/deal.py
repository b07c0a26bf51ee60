"""The report and the picture for a hand dealt from a deck."""

from itertools import islice
from typing import TYPE_CHECKING

from oddsmith.cards import Deal
from oddsmith.dist import Dist
from oddsmith.report.diagrams import Diagram, Series, point, results_diagram
from oddsmith.report.document import Column, Fact, Report, Table
from oddsmith.report.pictures import canvas
from oddsmith.report.results import outcome_table
from oddsmith.report.topics.dice import readings_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_IN_FULL = 4


def deal_report(deal: Deal) -> Report:
    """The chance of what is wanted as more cards are drawn, and how many of each card are held."""
    drawn = Table(
        "by_cards_drawn",
        f"Wanted: {deal.want}",
        [
            Column("cards_drawn", "Cards drawn", "integer"),
            Column("probability", "Chance", "chance", bar=True),
        ],
        list(deal.by_cards_drawn.items()),
    )
    in_full = [_one_card(deal, name) for name in deal.held if len(deal.held) <= _MOST_IN_FULL]
    first, *others = in_full or [_every_card(deal)]
    columns = [
        Column(key, None)
        for key in ("name", "in_deck", "in_hand", "probability", "at_least", "at_most")
    ]
    rows = [
        [name, deal.copies[name], *row]
        for name, held in deal.held.items()
        for row in outcome_table(held).rows
    ]
    return Report(
        _title(deal),
        subtitle="Exact.",
        tables=[
            *([drawn] if deal.want else []),
            Table("held", None, columns, rows, first),
            *others,
        ],
        facts=[
            Fact("exact", None, True),
            *(Fact(key, None, getattr(deal, key)) for key in ("size", "hand", "want")),
            Fact("probability", f"Chance in a hand of {deal.hand}", deal.chance, "chance"),
        ],
        notes=deal.notes,
    )


def _title(deal: Deal) -> str:
    return f"A hand of {deal.hand:,} from {deal.size:,} cards"


def _one_card(deal: Deal, name: str) -> Table:
    return readings_table(deal.held[name], "In hand", f"{name} ({deal.copies[name]:,} in the deck)")


def _every_card(deal: Deal) -> Table:
    columns = [
        Column(None, "Card or group"),
        Column(None, "In deck", "integer"),
        Column(None, "Mean", "number", digits=2),
        *(Column(None, f"{n} or more", "chance", digits=2) for n in (1, 2, 3)),
    ]
    rows = [
        [name, deal.copies[name], float(held.mean()), *(float(held.at_least(n)) for n in (1, 2, 3))]
        for name, held in deal.held.items()
    ]
    return Table(None, "In the hand", columns, rows)


def deal_picture(deal: Deal) -> "Figure":
    """The chance by cards drawn if something is wanted, and else how many of each card are held."""
    from oddsmith.report.pictures.plots import draw_results

    picture = canvas.figure()
    ax = picture.subplots()
    if deal.want:
        _draw_chances(ax, deal)
        return picture
    shown, label = _commonest(deal)
    ax.set_title(_title(deal))
    draw_results(ax, shown)
    ax.set_xlabel(canvas.plain(label))
    return picture


def deal_diagrams(deal: Deal) -> list[Diagram]:
    """The chance by cards drawn if something is wanted, and how many of each card are held."""
    chances = Series("", [point(*pair) for pair in deal.by_cards_drawn.items()])
    drawn = Diagram(f"Wanted: {deal.want}", "lines", [chances], f"Cards drawn from {deal.size:,}")
    return [drawn] * bool(deal.want) + [results_diagram(*_commonest(deal), "In the hand")]


def _commonest(deal: Deal) -> tuple[dict[str, Dist], str]:
    """How many are held of the few cards that a chart has room for, and a label for its axis."""
    commonest = sorted(deal.held, key=lambda name: -deal.copies[name])
    shown = {name: deal.held[name] for name in islice(commonest, _MOST_IN_FULL)}
    what = commonest[0] if len(shown) == 1 else "Copies"
    some = f" (the {len(shown)} commonest)" if len(shown) < len(commonest) else ""
    return shown, f"{what} in the hand{some}"


def _draw_chances(ax: "Axes", deal: Deal) -> None:
    from matplotlib.ticker import MaxNLocator

    chances = [float(chance) for chance in deal.by_cards_drawn.values()]
    ax.plot(list(deal.by_cards_drawn), chances, color=canvas.PALETTE[0], marker="o", clip_on=False)
    ax.set_title(canvas.plain(deal.want), wrap=True)
    ax.set(xlabel=f"Cards drawn from {deal.size:,}", ylabel="Chance", ylim=(0, 1))
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    canvas.tidy(ax, chance="y")
