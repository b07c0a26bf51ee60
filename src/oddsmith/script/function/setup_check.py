"""Refuses a script whose top-level loops have left the model's values in a state not to be trusted.

A loop that never calls the model may be set-up or a run of trials. If it was cut short, set-up is
half done; if it ran the game's own helpers, it may have used up what games draw on.
"""

from collections import Counter
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from oddsmith.errors import ModelError
from oddsmith.model.code.cells import Cell
from oddsmith.model.code.changes import changed_names
from oddsmith.model.failures import at_line
from oddsmith.model.reading import Model
from oddsmith.model.shared.carried import Snapshot
from oddsmith.model.shared.known_objects import RNG
from oddsmith.model.shared.reach import Reach, reach_of
from oddsmith.model.shared.scratch import find_scratch


@dataclass(frozen=True)
class Leftovers:
    """What the statement at `line` changed, and which of the game's helpers it calls."""

    line: int
    finished: bool
    helpers: set[str]
    cells: list[Cell]
    containers: list[Any]


def snapshot_of(values: dict[str, Any]) -> Snapshot:
    """The contents of these values, and of all that they lead to."""
    root: Any = snapshot_of  # not the user's, so it leads to nothing more
    return Snapshot(Model(root, {}, False, None, "", reach_of(root, values), ()))


def refuse_leftovers(found: list[Leftovers], function: Any, file: str, guard: str) -> None:
    """Raise if a statement has changed something that a game could see."""
    if not any(left.cells or left.containers for left in found):
        return
    root: Any = snapshot_of
    reach = reach_of(root, {getattr(function, "__name__", "model"): function})
    for left in found:
        seen = _seen(left, function, reach)
        if left.finished:
            seen &= changed_names([f for f in reach.functions if f.__name__ in left.helpers])
        if seen:
            name = min(seen)
            problem = (
                f"this plays part of the game, and leaves '{name}' changed. {guard}"
                if left.finished
                else f"this was taken for the script's own run and cut short, but it changes "
                f"'{name}'. If it is set-up, make it a function and assign the result. {guard}"
            )
            raise ModelError(at_line(file, left.line, problem))


def _seen(left: Leftovers, function: Any, reach: Reach) -> set[str]:
    """The names of the changed values, apart from those that games reset, shuffle or never read."""
    plain = isinstance(function, FunctionType)
    scratch = find_scratch(function, {"rng": RNG}, reach) if plain else []
    tallies = {each.name for each in scratch if each.kind == "tally"}
    reset = {each.cell.identity for each in scratch if each.cell}
    overwritten = {id(each.value) for each in scratch}
    items_reset = Counter(holder for holder, _ in reset)
    names = {
        str(cell.key)
        for cell in left.cells
        if cell.key in reach.mentioned and cell.identity not in reset
    }
    for value in left.containers:
        if id(value) not in overwritten and items_reset[id(value)] < max(1, len(value)):
            names.update(reach.names.get(id(value), ()))
    return names - tallies
