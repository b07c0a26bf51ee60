"""The signs that the rounds of a loop are not separate trials."""

import ast

from oddsmith.errors import InputError, ModelError
from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import walk
from oddsmith.model.failures import at_line
from oddsmith.script.source.additions import additions_in
from oddsmith.script.source.loops import Loop, exits, hidden_reads
from oddsmith.script.source.outline import Outline, mentioned, stored_into


class NoTrials(InputError):
    """The rounds of a loop are not alike, or count nothing. The message has the line."""


class OneGame(ModelError):
    """A short loop carries a value through its rounds."""


def no_trials(file: str, line: int, problem: str) -> NoTrials:
    return NoTrials(at_line(file, line, problem))


def refuse_exits(loop: Loop, body: list[ast.stmt], file: str) -> None:
    """Raise if a round can end the loop, or can see what an earlier one left without an error."""
    for leaving in exits(body, ast.Break, ast.Return):
        problem = (
            f"this leaves the loop of line {loop.line} early, so its rounds are not separate "
            "trials. If the whole loop is one game, put it in a function that returns the "
            "outcome."
        )
        raise no_trials(file, leaving.lineno, problem)
    for name in hidden_reads(body, {loop.index}):
        problem = f"'{name.id}' may be left from an earlier round, and `except` would hide that."
        raise no_trials(file, name.lineno, f"{problem} Set it at the top of the loop.")


def refuse_slip(name: str, trees: list[ast.stmt], file: str) -> None:
    """Raise if a value that is carried only ever grows, as one that should be reset does."""
    steps = [n for n in walk(trees) if isinstance(n, ast.stmt) and not hasattr(n, "body")]
    changes = [
        s
        for s in steps
        if name in scopes.writes(s)
        or (isinstance(s, ast.Assign) and name in [getattr(t, "attr", "") for t in s.targets])
        or any(name in (getattr(t, "id", ""), getattr(t, "attr", "")) for t in stored_into(s))
    ]
    if changes and all(any(additions_in([step]).values()) for step in changes):
        problem = (
            f"'{name}' is added to in each round and read, but never reset, so no two rounds "
            "are alike. If each round is a game of its own, reset it at the top of the loop. "
            "If the whole loop is one game, put it in a function that returns the outcome."
        )
        raise ModelError(at_line(file, changes[0].lineno, problem))


def refuse_one_long_game(
    loop: Loop, body: list[ast.stmt], names: set[str], figures: list[ast.stmt], outline: Outline
) -> None:
    """Raise if the loop only follows a total as it moves, as a random walk does."""
    averages = any(
        isinstance(n, ast.Div) for s in figures for n in ast.walk(s)
    ) or "mean" in mentioned(*figures)
    paths = [s for s in figures if stored_into(s) and names <= mentioned(s)]
    owner = loop.owner
    returned = {
        ast.unparse(n.value)
        for n in walk(owner.body if owner else [])
        if isinstance(n, ast.Return) and n.value
    }
    falls = any(
        isinstance(n, ast.Sub | ast.USub) for s in body if mentioned(s) & names for n in ast.walk(s)
    )
    if owner and falls and names <= returned and not (loop.averaged or loop.named_as_trials):
        raise no_trials(
            outline.file, loop.line, f"{owner.name}() looks like one game, and not like trials."
        )
    if paths and not averages and not loop.averaged:
        raise no_trials(
            outline.file,
            paths[0].lineno,
            f"this follows the running total '{min(names)}', which is never reset, so the loop "
            "looks like one game. Put it in a function that returns the outcome. For what one "
            f"round adds: oddsmith run {outline.path}:{loop.line}",
        )
