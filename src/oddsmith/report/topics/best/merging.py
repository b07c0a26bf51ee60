"""Joins neighbouring positions that have the same best option, so that a person can learn them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from oddsmith.dist.questions import sorted_if_possible
from oddsmith.report.cells import name
from oddsmith.strategy.positions import Advice, StrategyTable

T = TypeVar("T")
Key = tuple[Any, ...]

_FEW = 20
_MOST_SLICES = 3


class Move(NamedTuple):
    """What to do at one place in a sheet: the first of `options` that is on offer."""

    options: tuple[Any, ...]
    is_tied: bool
    visits: float

    @property
    def name(self) -> str:
        return "/".join(map(name, self.options))

    @property
    def text(self) -> str:
        return self.name + "*" * self.is_tied


class Sheet:
    """Some moves of one decision, by the values of the columns that differ among them."""

    def __init__(self, heading: str, names: list[str], moves: dict[Key, Move], whole: bool) -> None:
        values = [sorted_if_possible(dict.fromkeys(column)) for column in zip(*moves, strict=True)]
        kept = [at for at, column in enumerate(values) if len(column) > 1]
        self.heading, self.whole = heading, whole
        self.axes = [Axis(names[at], values[at], whole) for at in kept]
        self.moves = {tuple(key[at] for at in kept): move for key, move in moves.items()}

    def at(self, setting: dict[int, Any]) -> "Sheet":
        """The part in which some columns, by their places, have given values."""
        moves = {k: m for k, m in self.moves.items() if all(k[i] == setting[i] for i in setting)}
        said = (f"{self.axes[at].title} = {name(value)}" for at, value in sorted(setting.items()))
        heading = ", ".join([self.heading, *said])
        return Sheet(heading, [axis.title for axis in self.axes], moves, self.whole)

    def slices(self) -> list[dict[int, Any]]:
        """The settings of all but the two longest columns, with the likeliest first."""
        fixed = sorted(range(len(self.axes)), key=lambda at: -len(self.axes[at].values))[2:]
        visits = self.visits(fixed)
        return [
            dict(zip(fixed, key, strict=True)) for key in sorted(visits, key=lambda k: -visits[k])
        ]

    def visits(self, columns: Sequence[int]) -> dict[Key, float]:
        """How often a game comes to each setting of some columns."""
        found: dict[Key, float] = {}
        for key, move in self.moves.items():
            setting = tuple(key[at] for at in columns)
            found[setting] = found.get(setting, 0) + move.visits
        return found


def sheets(table: StrategyTable) -> Iterator[Sheet]:
    """One for each decision, or a few that each have two columns, as hard and soft hands do."""
    for decision, rows in table._by_decision.items():
        two = len({other.player for other in table._by_decision}) > 1
        heading = f"{f'Player {decision.player}, at' if two else 'At'} {decision.place}"
        names, keys = list(rows[0].seeing), [row._view.seeing for row in rows]
        if len(set(map(len, keys))) > 1:
            names, keys = [decision.source], [(key,) for key in keys]
        if (moves := _moves(keys, rows)) is None:
            keys = [(*key, row._view.options) for key, row in zip(keys, rows, strict=True)]
            names, moves = [*names, "options"], _moves(keys, rows) or {}
        sheet = Sheet(heading, names, moves, whole=not table.left_out)
        is_long = len(sheet.axes) > 2 and len(moves) > _FEW and len(sheet.slices()) <= _MOST_SLICES
        yield from map(sheet.at, sheet.slices()) if is_long else [sheet]


def _moves(keys: list[Key], rows: Sequence[Advice]) -> dict[Key, Move] | None:
    """One move for each key, unless the options matter in a way that no order of them sums up."""
    alike: dict[Key, list[Advice]] = {}
    for key, row in zip(keys, rows, strict=True):
        alike.setdefault(key, []).append(row)
    moves = {}
    for key, group in alike.items():
        order = tuple({row.best: None for row in sorted(group, key=lambda row: -len(row.costs))})
        if any(next(o for o in order if o in row.costs) != row.best for row in group):
            return None
        visits = sum(float(row.visits) for row in group)
        moves[key] = Move(order, any(row.ties for row in group), visits)
    return moves


class Axis:
    """One column, with its values in order. If `whole`, a gap between two of them is empty."""

    def __init__(self, title: str, values: Iterable[Any], whole: bool) -> None:
        self.title, self.values, self._whole = title, list(values), whole
        self.ranks = {value: rank for rank, value in enumerate(self.values)}
        self.is_number = all(type(value) in (int, float) for value in self.values)

    def follows(self, before: Any, value: Any, *, gaps: bool = False) -> bool:
        """Whether a run may go on from one value to the other. With `gaps`, none lies between."""
        if not self.is_number or not self._whole:
            return self.is_number and type(value) is int and value - before == 1
        return gaps or self.ranks[value] - self.ranks[before] == 1

    def span(self, low: Any, high: Any, ends: Sequence[Any] = ()) -> str:
        """A run in words. `ends` are the least and the greatest values, if not the column's own."""
        least, greatest = ends or (self.values[0], self.values[-1])
        is_open = self._whole and self.is_number
        if is_open and (low, high) == (least, greatest):
            return "any"
        if low == high:
            return name(low)
        if is_open and low == least:
            return f"up to {name(high)}"
        if is_open and high == greatest:
            return f"{name(low)} or more"
        return f"{name(low)} to {name(high)}"


@dataclass
class Rule:
    """Some positions: a span of each other column, and the runs along one."""

    spans: list[tuple[Any, Any]]
    runs: tuple[tuple[str, str], ...]
    """Each run in words, with its option."""
    visits: float


def rules(sheet: Sheet, along: int) -> list[Rule]:
    """The runs along one column, for each setting of the others. Like settings are joined."""
    axis, others = sheet.axes[along], [a for at, a in enumerate(sheet.axes) if at != along]
    groups: dict[Key, dict[Any, Move]] = {}
    for key, row in sheet.moves.items():
        groups.setdefault((*key[:along], *key[along + 1 :]), {})[key[along]] = row
    found = [
        Rule([(v, v) for v in key], _runs(axis, rows), sum(r.visits for r in rows.values()))
        for key, rows in groups.items()
    ]
    for at in reversed(range(len(others))):
        found = _joined(found, others, at)
    return sorted(found, key=lambda rule: _ranks(rule, others))


def card(sheet: Sheet, down: int) -> tuple[list[str], list[list[str]]]:
    """A grid of two columns: the headings across, and rows that each begin with their own."""
    rows, columns = sheet.axes[down], sheet.axes[1 - down]
    lines: dict[Any, dict[Any, str]] = {value: {} for value in rows.values}
    for key, row in sheet.moves.items():
        lines[key[down]][key[1 - down]] = row.text
    merged = _merged_lines(rows, lines, sheet.whole)
    turned: dict[Any, dict[Any, str]] = {value: {} for value in columns.values}
    for heading, line in merged.items():
        for value, text in line.items():
            turned[value][heading] = text
    across = _merged_lines(columns, turned, sheet.whole)
    return list(across), [[h, *(line.get(h, "") for line in across.values())] for h in merged]


def _grouped(items: Iterable[T], joins: Callable[[T, T], bool]) -> list[list[T]]:
    groups: list[list[T]] = []
    for item in items:
        if groups and joins(groups[-1][-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def _runs(axis: Axis, rows: dict[Any, Move]) -> tuple[tuple[str, str], ...]:
    moves = {value: rows[value].text for value in sorted(rows, key=axis.ranks.__getitem__)}
    runs = _grouped(moves, lambda a, b: moves[a] == moves[b] and axis.follows(a, b, gaps=True))
    ends = runs[0][0], runs[-1][-1]
    return tuple((axis.span(run[0], run[-1], ends), moves[run[0]]) for run in runs)


def _ranks(rule: Rule, axes: list[Axis]) -> list[tuple[int, int]]:
    pairs = zip(axes, rule.spans, strict=True)
    return [(axis.ranks[low], axis.ranks[high]) for axis, (low, high) in pairs]


def _joined(found: list[Rule], axes: list[Axis], at: int) -> list[Rule]:
    def rest(rule: Rule) -> list[tuple[int, int]]:
        return [ranks for other, ranks in enumerate(_ranks(rule, axes)) if other != at]

    def joins(a: Rule, b: Rule) -> bool:
        is_next = a.runs == b.runs and axes[at].follows(a.spans[at][1], b.spans[at][0])
        return is_next and rest(a) == rest(b)

    groups = _grouped(sorted(found, key=lambda rule: (rest(rule), _ranks(rule, axes)[at])), joins)
    for first, *more in groups:
        first.spans[at] = first.spans[at][0], (more or [first])[-1].spans[at][1]
        first.visits += sum(rule.visits for rule in more)
    return [group[0] for group in groups]


def _merged_lines(axis: Axis, lines: dict[Any, dict[Any, str]], whole: bool) -> dict[str, Any]:
    """Neighbours that agree, as one line. A position that cannot come up agrees with any."""
    groups: list[tuple[list[Any], dict[Any, str]]] = []
    for value, line in lines.items():
        values, cells = groups[-1] if groups else ([], {})
        agrees = (
            all(cells.get(k, text) == text for k, text in line.items()) if whole else cells == line
        )
        if values and agrees and axis.follows(values[-1], value):
            values.append(value)
            cells.update(line)
        else:
            groups.append(([value], dict(line)))
    return {axis.span(values[0], values[-1]): cells for values, cells in groups}
