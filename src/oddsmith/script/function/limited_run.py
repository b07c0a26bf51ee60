"""Runs a statement of a script within a budget, and keeps it from the user's files."""

import ast
import builtins
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType
from typing import Any

from oddsmith.model.code.changes import changed_names
from oddsmith.model.code.source import is_users_file
from oddsmith.model.shared.carried import Snapshot
from oddsmith.model.shared.reach import reach_of
from oddsmith.script.function.setup import Script
from oddsmith.script.function.setup_check import snapshot_of


class _Enough(BaseException):
    """The statement has run for as long as anyone should wait."""


def run_within(
    script: Script, statement: ast.stmt, code: CodeType, space: dict[str, Any], lines: int
) -> bool:
    """Run a statement, and say whether it finished within that many lines of the user's.

    It is stopped between two calls of the model if it can be, so that no game is left half played.
    What its games used up is then put back, apart from the variables that it assigns itself.
    """
    count, model = 0, script.function
    before_games: list[Snapshot] = []
    by_games: set[str] = set()  # what the script itself changes between games must stay changed

    def on_line(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal count
        count += 1
        if count > lines and (frame.f_code is code or count > 2 * lines):
            raise _Enough
        return on_line

    def in_first_game(frame: FrameType, event: str, arg: object) -> Any:
        on_line(frame, event, arg)
        if event == "return":
            by_games.update(before_games[0].changed())
        return in_first_game

    def on_call(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal count
        count += 1
        if frame.f_code.co_name == model:
            if count > lines:
                raise _Enough
            if not before_games and isinstance(function := space.get(model), FunctionType):
                before_games.append(snapshot_of({model: function}))
                by_games.update(_may_change(function, script.changed_by(statement)))
                return in_first_game
        return on_line if is_users_file(frame.f_code.co_filename) else None

    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        exec(code, space)
    except _Enough:
        return False
    finally:
        sys.settrace(debugger)
        kept = {name: space[name] for name in script.set_by([statement]) if name in space}
        for snapshot in before_games:
            snapshot.restore(by_games)
        space.update(kept)
    return True


def _may_change(function: FunctionType, by_script: set[str]) -> set[str]:
    """What a game's code changes by name, and any container that it may change under another."""
    reach = reach_of(function, {})
    names = changed_names(reach.functions)
    shared = {cell.key for cell in reach.cells}.union(*reach.names.values())
    return names if names <= shared else names | set().union(*reach.names.values()) - by_script


@contextmanager
def writing_nothing() -> Iterator[None]:
    """Send what is written to files nowhere: a run cut short must not replace real results."""
    real = io.open

    def opened(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if isinstance(file, int) or not set(mode) & set("wax"):
            return real(file, mode, *args, **kwargs)
        return real(os.devnull, mode.replace("x", "w"), *args, **kwargs)

    spaces = vars(builtins), vars(io)
    for space in spaces:
        space["open"] = opened
    try:
        yield
    finally:
        for space in spaces:
            space["open"] = real
