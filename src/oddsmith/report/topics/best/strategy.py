"""The report on best play and on its table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from oddsmith.report.cells import name
from oddsmith.report.document import Column, Fact, Kind, Report, Table
from oddsmith.report.results import MOST_ROWS
from oddsmith.report.topics.best.merging import Rule, Sheet, card, rules, sheets
from oddsmith.strategy.positions import Advice, StrategyTable

if TYPE_CHECKING:
    from oddsmith.strategy.result import Best

_WIDEST_CARD = 13
_LONGEST = 100
_MOST_OPTIONS = 4
_OWN_COLUMNS = ("line", "player", "options", "best", "ties", "value", "next_best", "cost", "visits")


def best_report(best: "Best", table: StrategyTable, title: str = "Best play") -> Report:
    """The strategy, and what it is worth."""
    report = table_report(table, title)
    facts = [
        Fact("exact", None, True),
        Fact("goal", None, best.goal),
        value_fact("value", "under best play", best.value, best._is_chance),
        Fact("hidden", None, best.hidden),
        Fact("value_if_seen", None, best.value_if_seen),
    ]
    subtitle = f"Exact. {aim(best)}"
    notes = [*best.notes, *report.notes]
    return replace(report, facts=[*facts, *report.facts], notes=notes, subtitle=subtitle)


def aim(best: "Best") -> str:
    """What the players were taken to want."""
    ways = ("True", "False") if best._is_chance else ("a high outcome", "a low outcome")
    first, second = ways if best.goal == "max" else ways[::-1]
    if len(best._players) > 1:
        return f"Player 0 plays for {first}, and player 1 for {second}."
    return f"The player plays for {second if best._players == (1,) else first}."


def value_fact(key: str, how: str, value: Any, is_chance: bool) -> Fact:
    label = "Chance of True" if is_chance else "Mean outcome"
    return Fact(key, f"{label} {how}", value, kind_of(is_chance))


def kind_of(is_chance: bool) -> Kind:
    return "chance" if is_chance else "number"


def table_report(table: StrategyTable, title: str = "Best play") -> Report:
    """Each decision in its shortest form for people, and every position for JSON and CSV."""
    parts = list(sheets(table))
    shown, moves = map(_for_people, parts), [m for sheet in parts for m in sheet.moves.values()]
    facts = [Fact(None, "*", "Another option is as good.")] * any(m.is_tied for m in moves)
    if any(len(move.options) > 1 for move in moves):
        facts.append(Fact(None, "/", "Take the first that is on offer."))
    notes = [
        f"These are the {len(table):,} likeliest positions, of {len(table) + table.left_out:,}. "
        "Raise positions= (--positions) for more."
    ]
    return Report(
        title,
        facts=[*facts, Fact("left_out", None, table.left_out)],
        tables=[_flat(table).unseen(), *shown],
        notes=notes * table._is_cut,
        data={"positions": list(map(as_record, table))},
    )


def as_record(row: Advice) -> dict[str, Any]:
    """One position, for JSON."""
    options = [{"option": o, "value": row.values[o], "cost": row.costs[o]} for o in row.costs]
    where = {"line": row.line, "player": row.player, "seeing": row.seeing}
    return {**where, "best": row.best, "ties": row.ties, "visits": row.visits, "options": options}


def _flat(table: StrategyTable) -> Table:
    seen = [row.seeing for row in table]
    names = list(dict.fromkeys(key for each in seen for key in each))
    rows = []
    for row, shown in zip(table, seen, strict=True):
        worse = min((o for o in row.costs if row.costs[o]), key=row.costs.__getitem__, default=None)
        listed = ["; ".join(map(name, options)) for options in (row.costs, row.ties)]
        chosen = row.best, listed[1], row.values[row.best], worse, row.costs.get(worse) or None
        rows.append([row.line, row.player, *map(shown.get, names), listed[0], *chosen, row.visits])
    keys = [f"seeing {key}" if key in _OWN_COLUMNS else key for key in names]
    columns = [Column(key, None) for key in (*_OWN_COLUMNS[:2], *keys, *_OWN_COLUMNS[2:])]
    return Table("positions", None, columns, rows)


def _for_people(sheet: Sheet) -> Table:
    heading, moves = sheet.heading, list({move.text: None for move in sheet.moves.values()})
    if not sheet.axes or (len(moves) == 1 and sheet.whole):
        return _table(heading, ["Always"], [moves[:1]])
    if len(sheet.axes) == 2:
        for down in (0, 1):
            across, rows = card(sheet, down)
            if len(across) <= _WIDEST_CARD and len(rows) <= _LONGEST:
                first, second = sheet.axes[down].title, sheet.axes[1 - down].title
                return _table(f"{heading}: {first} down, {second} across", [first, *across], rows)
    numbers = [at for at, axis in enumerate(sheet.axes) if axis.is_number]
    tried = {at: rules(sheet, at) for at in reversed(numbers or [len(sheet.axes) - 1])}
    along = min(tried, key=lambda at: sum(len(rule.runs) for rule in tried[at]))
    if numbers and len(sheet.axes) > 1 and len({m.rstrip("*") for m in moves}) <= _MOST_OPTIONS:
        return _by_option(heading, sheet, along, tried[along])
    return _listed(heading, sheet, along, tried[along])


def _by_option(heading: str, sheet: Sheet, along: int, found: list[Rule]) -> Table:
    """A column for each option, which says where along one column it is best."""
    options = sorted({move.name for move in sheet.moves.values()})
    rows = []
    for rule in found:
        cells: dict[str, list[str]] = {option: [] for option in options}
        for span, text in rule.runs:
            option = text if text in cells else text[:-1]
            cells[option].append(span + text[len(option) :])
        rows.append(([*_spans(sheet, along, rule), *map(", ".join, cells.values())], rule.visits))
    titles = [axis.title for at, axis in enumerate(sheet.axes) if at != along]
    heading += f": the {sheet.axes[along].title} at which each option is best"
    return _shortened(heading, [*titles, *options], rows)


def _listed(heading: str, sheet: Sheet, along: int, found: list[Rule]) -> Table:
    titles = [*(axis.title for axis in sheet.axes), "Best"]
    rows = []
    for rule in found:
        spans = _spans(sheet, along, rule)
        rows += [([*spans[:along], span, *spans[along:], text], 0.0) for span, text in rule.runs]
    if len(rows) > _LONGEST:
        rows = [([*map(name, key), move.text], move.visits) for key, move in sheet.moves.items()]
    return _shortened(heading, titles, rows)


def _spans(sheet: Sheet, along: int, rule: Rule) -> list[str]:
    others = [axis for at, axis in enumerate(sheet.axes) if at != along]
    return [axis.span(*span) for axis, span in zip(others, rule.spans, strict=True)]


def _shortened(heading: str, titles: list[str], rows: list[tuple[list[str], float]]) -> Table:
    if len(rows) <= _LONGEST:
        return _table(heading, titles, [cells for cells, _ in rows])
    likeliest = sorted(rows, key=lambda row: -row[1])[:MOST_ROWS]
    heading += f" (the {MOST_ROWS} likeliest of {len(rows):,} lines)"
    table = _table(heading, titles, [[*cells, visits] for cells, visits in likeliest])
    return replace(table, columns=[*table.columns, Column(None, "Times a game", "number")])


def _table(heading: str, titles: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    return Table(None, heading, [Column(None, title) for title in titles], rows)
