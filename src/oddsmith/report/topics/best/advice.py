"""The reports on one position, on a user's strategy, and on best play over several settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from oddsmith.report.cells import name
from oddsmith.report.document import Column, Fact, Report, Table
from oddsmith.report.topics.best.strategy import kind_of, value_fact
from oddsmith.strategy.positions import Advice, Grade

_MISTAKES_SHOWN = 10


def advice_report(advice: Advice, title: str = "Advice") -> Report:
    """Each option, from the best down."""
    kind = kind_of(advice._is_chance)
    order = sorted(advice.costs, key=lambda option: (advice.costs[option], option != advice.best))
    columns = [
        Column("option", "Option"),
        Column("value", "Chance of True" if advice._is_chance else "Mean outcome", kind),
        Column("cost", "Cost", kind),
    ]
    rows = [[option, advice.values[option], advice.costs[option]] for option in order]
    facts = [
        Fact("best", "Best", advice.best),
        Fact(None, "As good", ", ".join(map(name, advice.ties)) or None),
        *(Fact(key, None, getattr(advice, key)) for key in ("ties", "seeing", "line", "player")),
        Fact("visits", "Times a game", advice.visits, "number"),
    ]
    subtitle = f"At {advice._decision.place}, seeing {_seen(advice.seeing)}."
    notes = ["The outcome is counted from here on. Add what the running total holds already."]
    tables = [Table("options", None, columns, rows)]
    return Report(title, facts, tables, notes * advice._from_here, subtitle)


def grade_report(grade: Grade, title: str = "Grade") -> Report:
    """The costliest mistakes, and the gap that they add up to."""
    kind = kind_of(grade._is_chance)
    columns = [
        Column("line", "Line" if len({m.line for m in grade.mistakes}) > 1 else None),
        Column(None, "Seeing"),
        Column("seeing", None),
        Column("chosen", "Chosen"),
        Column("best", "Best"),
        Column("visits", "Times a game", "number"),
        Column("cost", "Cost a game", kind),
    ]
    rows = [
        [m.line, _seen(m.seeing), m.seeing, m.chosen, m.best, m.visits, m.cost]
        for m in grade.mistakes
    ]
    heading = f"The {_MISTAKES_SHOWN} costliest of {len(rows):,} mistakes"
    summary = Table(None, heading, columns, rows[:_MISTAKES_SHOWN])
    table = Table(
        "mistakes", "Mistakes", columns, rows, summary if rows[_MISTAKES_SHOWN:] else None
    )
    facts = [
        value_fact("value", "with this strategy", grade.value, grade._is_chance),
        value_fact("best_value", "under best play", grade._best, grade._is_chance),
        Fact("gap", "Gap", grade.gap, kind),
    ]
    return Report(title, facts, [table], subtitle="Exact.")


def sweep_table(
    names: Sequence[str],
    rows: Sequence[Mapping[str, Any]],
    settings: Sequence[Any],
    is_chance: bool,
) -> Table:
    """The value at each setting, with any advice and any grade."""
    kind = kind_of(is_chance)
    known = [
        Column("value", "Chance of True" if is_chance else "Mean outcome", kind),
        Column("best", "Best"),
        Column("graded_value", "With the strategy", kind),
        Column("gap", "Gap", kind),
    ]
    shown = [column for column in known if column.key in rows[0]]
    taken = {column.key for column in shown}
    return Table(
        "sweep",
        None,
        [*(Column(f"{key}_" if key in taken else key, key) for key in names), *shown],
        [[*at, *(row[str(c.key)] for c in shown)] for at, row in zip(settings, rows, strict=True)],
    )


def _seen(seeing: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {name(value)}" for key, value in seeing.items()) or "nothing"
