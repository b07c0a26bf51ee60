"""What best play says of one position, of all of them, and of a user's own strategy."""

import ast
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

from oddsmith.dist.displayed import Displayed
from oddsmith.model.code.source import file_text, place
from oddsmith.model.rng.decisions import View


@dataclass(frozen=True)
class Decision:
    """One call of `decide` in the code, as one player meets it."""

    file: str
    line: int
    player: int
    source: str
    """The text that follows `seeing=`."""
    members: tuple[str, ...] | None
    """The text of each member, if that is written as a tuple."""

    @property
    def place(self) -> str:
        return place(self.file, self.line)

    def named(self, seeing: tuple[Hashable, ...]) -> dict[str, Hashable]:
        """What is seen, by name."""
        if self.members is not None and len(self.members) == len(seeing):
            return dict(zip(self.members, seeing, strict=True))
        if len(seeing) == 1:
            return {self.source: seeing[0]}
        return {f"{self.source}[{at}]": value for at, value in enumerate(seeing)}


def read_decision(file: str, line: int, player: int) -> Decision:
    """The decision on a line of the code."""
    text = file_text(file)
    try:
        calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    except SyntaxError:
        calls = []
    shown = [
        word.value
        for call in calls
        for word in call.keywords
        if word.arg == "seeing" and line in (call.lineno, call.func.end_lineno)
    ]
    if len({ast.dump(node) for node in shown}) != 1:
        return Decision(file, line, player, "seeing", None)
    parts = shown[0].elts if isinstance(shown[0], ast.Tuple) else None
    members = None if parts is None else tuple(map(ast.unparse, parts))
    if members and (len(set(members)) < len(members) or any(m[0] == "*" for m in members)):
        return Decision(file, line, player, "seeing", None)
    return Decision(file, line, player, ast.unparse(shown[0]), members)


@dataclass(frozen=True, repr=False)
class Advice(Displayed):
    """One position: the `best` option there, and what each of the others costs."""

    best: Any
    values: Mapping[Any, Any]
    """The mean outcome after each option, and best play from then on. A running total that the
    model only adds to and returns is counted from here."""
    costs: Mapping[Any, Any]
    """What each option loses against the best."""
    visits: Any
    """How often a game comes to this position under best play, on average. None, after the first
    turn of a game that was solved turn by turn."""
    _view: View
    _decision: Decision
    _is_chance: bool
    _from_here: bool

    @property
    def seeing(self) -> dict[str, Any]:
        """What the player sees, named by its text in the model."""
        return self._decision.named(self._view.seeing)

    @property
    def ties(self) -> tuple[Any, ...]:
        """The other options that are as good."""
        return tuple(o for o, cost in self.costs.items() if not cost and o != self.best)

    @property
    def line(self) -> int:
        return self._view.line

    @property
    def player(self) -> int:
        return self._view.player

    def __repr__(self) -> str:
        return f"Advice(seeing={self.seeing!r}, best={self.best!r})"


@dataclass(frozen=True, repr=False)
class StrategyTable(Displayed, Sequence[Advice]):
    """The advice for each position, with the likeliest first."""

    _rows: Sequence[Advice]
    left_out: int
    """How many rarer positions are not listed."""
    _is_cut: bool
    """Whether a longer table would list more."""

    @overload
    def __getitem__(self, index: int) -> Advice: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Advice]: ...
    def __getitem__(self, index: int | slice) -> Advice | Sequence[Advice]:
        return self._rows[index]

    def __iter__(self) -> Iterator[Advice]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def to_csv(self) -> str:
        """One line for each position."""
        from oddsmith.report.display import as_csv

        return as_csv(self)

    def to_json(self) -> str:
        """One record for each position."""
        from oddsmith.report.display import as_json

        return as_json(self)

    @cached_property
    def _by_decision(self) -> dict[Decision, list[Advice]]:
        found: dict[Decision, list[Advice]] = {}
        for row in self._rows:
            found.setdefault(row._decision, []).append(row)
        return {at: found[at] for at in sorted(found, key=lambda d: (d.player, d.file, d.line))}

    def __repr__(self) -> str:
        return f"<StrategyTable of {len(self):,} positions>"


@dataclass(frozen=True)
class Mistake:
    """A position in which a strategy does not take the best option."""

    seeing: Mapping[str, Any]
    chosen: Any
    best: Any
    cost: Any
    """What it loses in a game, on average: the loss each time, by how often it comes up."""
    visits: Any
    line: int


@dataclass(frozen=True, repr=False)
class Grade(Displayed):
    """How a strategy does beside the best. The costs of its `mistakes` add up to the `gap`."""

    value: Any
    gap: Any
    mistakes: tuple[Mistake, ...]
    """The costliest first."""
    _best: Any
    _is_chance: bool

    def __repr__(self) -> str:
        return f"Grade(value={self.value!r}, gap={self.gap!r}, {len(self.mistakes):,} mistakes)"
