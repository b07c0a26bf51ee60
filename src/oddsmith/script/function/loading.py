"""Loads FILE.py:FUNCTION, also from a script that runs its own simulation when it is imported.

The file's statements run one by one. Those that the function is seen to depend on run in full. In a
script, the others run within a budget: enough for set-up whose effect was not seen, and too little
for a long loop of trials.
"""

import __future__

import ast
import difflib
import importlib.util
import io
import reprlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from inspect import getattr_static
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from oddsmith.errors import InputError, ModelError, OddsmithError
from oddsmith.model.code.source import is_users, place
from oddsmith.model.failures import headline, located
from oddsmith.script.function.limited_run import run_within, writing_nothing
from oddsmith.script.function.setup import Script
from oddsmith.script.function.setup_check import Leftovers, refuse_leftovers, snapshot_of
from oddsmith.script.source.files import parse, syntax_error

_GUARD = 'Put the script\'s own run under `if __name__ == "__main__":`.'
_LINES_OF_GAMES = 100_000
_LINES_OF_OTHER_WORK = 1_000_000
_outputs: list[io.TextIOWrapper] = []


@dataclass(frozen=True)
class Loaded:
    """A model, and what its user should know about how its file was run."""

    function: Callable[..., Any]
    notes: tuple[str, ...] = ()


def split_target(target: str) -> tuple[str, str]:
    """The file, and the name or the line after its colon, if there is one."""
    file, colon, name = target.rpartition(":")
    if colon and (name.isdecimal() or all(part.isidentifier() for part in name.split("."))):
        return file, name
    return target.removesuffix(":"), ""


def load_model(target: str) -> Loaded:
    """Run a Python file and return the function named after the colon, as in "duel.py:duel"."""
    file, name = split_target(target)
    path = Path(file).expanduser()
    tree = parse(path)
    name = name or _only_function(tree, file)
    script = Script(tree, name.partition(".")[0], path.parent)
    module = new_module(path.resolve())
    with _as_script(path) as output:
        statements = _compiled(tree, path.resolve())
        unfinished, leftovers, altered = _execute_all(script, statements, vars(module))
    function = _function(module, name, path.name)
    refuse_leftovers(leftovers, function, str(path.resolve()), _GUARD)
    notes = []
    if runs := [statement for statement in tree.body if script.plays(statement)] or unfinished:
        fate = "was cut short" if unfinished else "is not shown"
        left = sorted(script.set_by(runs) & vars(module).keys())
        shown = [f"{key} = {reprlib.repr(vars(module)[key])}" for key in left]
        values = ", ".join([*shown, *(f"'{key}' changed" for key in sorted(altered - {*left}))])
        where = place(file, runs[0].lineno)
        leaving = f", and left {values}" if values else ""
        notes.append(f"{where}: the script's own run {fate}{leaving}. {_GUARD}")
    elif output.tell():
        notes.append(f"{path.name} prints when it is imported; that output is left out. {_GUARD}")
    return Loaded(function, tuple(notes))


def _only_function(tree: ast.Module, file: str) -> str:
    names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    if len(names) == 1:
        return names[0]
    if not names:
        raise InputError(f"{file} has no function. Put one game in a function that returns.")
    raise InputError(f"name the function, as in {file}:{names[0]}. It has {', '.join(names)}.")


def _compiled(tree: ast.Module, path: Path) -> list[tuple[ast.stmt, CodeType]]:
    try:
        whole = compile(tree, str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        raise syntax_error(path, error) from None
    flags = whole.co_flags & __future__.annotations.compiler_flag
    return [
        (statement, compile(ast.Module([statement], []), str(path), "exec", flags, True))
        for statement in tree.body
    ]


def new_module(path: Path) -> ModuleType:
    module = ModuleType(_free_name(path))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that a file named numbers.py hides nothing
    return module


@contextmanager
def _as_script(path: Path) -> Iterator[io.BytesIO]:
    """Keep our options and our terminal from the file, and collect what it prints."""
    printed = io.BytesIO()
    output = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
    argv, stdin = sys.argv, sys.stdin
    sys.argv, sys.stdin = [str(path)], io.StringIO()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            yield printed
    except OddsmithError:
        raise
    except (Exception, SystemExit) as error:
        fix = f" {_GUARD}" if isinstance(error, EOFError | SystemExit) else ""
        problem = "it asks for input()." if isinstance(error, EOFError) else headline(error)
        message = f"while the file was being loaded: {problem}{fix}"
        raise ModelError(located(error, message, path.name)) from error
    finally:
        sys.argv, sys.stdin = argv, stdin
        _outputs.append(output)  # a logging handler may hold its buffer, which must stay open


def _execute_all(
    script: Script, statements: list[tuple[ast.stmt, CodeType]], space: dict[str, Any]
) -> tuple[list[ast.stmt], list[Leftovers], set[str]]:
    """Run a file. Gives the unfinished statements, and what doubtful ones and runs have changed."""
    unfinished, leftovers, altered = [], [], set()
    for statement, code in statements:
        doubtful, before = script.may_be_either(statement), None
        if doubtful or script.plays(statement):
            before = snapshot_of({name: space[name] for name in script.used & space.keys()})
        if not (finished := _execute(script, statement, code, space)):
            unfinished.append(statement)
        if before and doubtful:
            helpers = script.helpers_in(statement)
            leftovers.append(Leftovers(statement.lineno, finished, helpers, *before.changes()))
        elif before:
            altered |= before.changed()
    return unfinished, leftovers, altered


def _execute(script: Script, statement: ast.stmt, code: CodeType, space: dict[str, Any]) -> bool:
    """Run one statement, and say whether it finished."""
    plays = script.plays(statement)
    if statement not in script.optional:
        if plays:
            return run_within(script, statement, code, space, _LINES_OF_OTHER_WORK)
        exec(code, space)
        return True
    if script.draws_a_picture(statement):
        return False
    lines = _LINES_OF_GAMES if plays else _LINES_OF_OTHER_WORK
    try:
        with writing_nothing():
            return run_within(script, statement, code, space, lines)
    except (Exception, SystemExit):  # it wanted arguments, an answer, or the trials that were cut
        return False


def _free_name(path: Path) -> str:
    """The file's own module name, unless a library has it."""
    name = path.stem.replace(".", "_")
    if known := sys.modules.get(name):
        taken = not is_users(known) or name == "__main__"
    else:
        spec = importlib.util.find_spec(name)
        taken = spec is not None and Path(spec.origin or "").resolve() != path
    return f"{name}_model" if taken else name


def _function(module: ModuleType, name: str, file: str) -> Callable[..., Any]:
    found: Any = module
    for part in name.split("."):
        if not hasattr(found, part):
            known = [key for key, value in vars(found).items() if _is_function(value)]
            near = difflib.get_close_matches(part, known, 1)
            guess = f" Did you mean '{near[0]}'?" if near else ""
            listed = f" It has {', '.join(known)}." if known else ""
            raise InputError(f"{file} has no function '{name}'.{guess}{listed}")
        if isinstance(found, type) and isinstance(getattr_static(found, part), FunctionType):
            raise InputError(
                f"{name} in {file} is a method. Add a function that plays one game, such as "
                f"`def game(): return {found.__name__}().{part}()`, and name that."
            )
        found = getattr(found, part)
    if not callable(found) or isinstance(found, type):
        kind = "class" if isinstance(found, type) else type(found).__name__
        raise InputError(f"'{name}' in {file} is a {kind}, not a function that plays one game.")
    return found  # type: ignore[no-any-return]


def _is_function(value: object) -> bool:
    return isinstance(value, FunctionType) and is_users(value)
