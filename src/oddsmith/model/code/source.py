"""Finds the syntax tree of a function, and tells the user's code from libraries'."""

import __future__

import ast
import builtins
import copy
import linecache
import os
import pickle
import re
import site
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from oddsmith.model.code.cells import ABSENT, Cell
from oddsmith.model.code.syntax import walk

_HOME = str(Path(__file__).resolve().parents[2])
# The topics state rules as users do, so the engines look inside their functions too.
_TOPICS = ("boards", "cards", "notation", "sports", "waiting")
_adopted: set[str] = set()
_sent: dict[str, str] = {}
_TREE = b"oddsmith tree:"
_IMPORT = re.compile(r"\n(?:import|from(?! __future__)) (?:[^\n(#]*\([^)]*\))?.*")
CELL_MARK = "#: cell "
"""In the text of a notebook, begins the line above each cell."""
FILE_MARK = "#: joined with "
"""In the text of a script, begins the line above each module that is read as a part of it."""


@dataclass(frozen=True)
class Source:
    """A function's definition, with the line numbers that it has in `file`."""

    tree: ast.FunctionDef
    file: str


def read_source(function: FunctionType) -> Source | None:
    """A fresh tree of `function`, or None unless its source is known to be what it runs."""
    source = peek_source(function)
    # A round trip through pickle is several times quicker than deepcopy.
    return source and Source(pickle.loads(pickle.dumps(source.tree)), source.file)


def peek_source(function: FunctionType) -> Source | None:
    """The same without the copy, for a caller that leaves the tree as it is."""
    code = function.__code__
    tree = _definition(code, code.co_filename, file_text(code.co_filename))
    return None if tree is None else Source(tree, code.co_filename)


def with_tree(code: CodeType, tree: ast.FunctionDef) -> CodeType:
    """`code`, which was compiled from a tree that no file has, with that tree as its source.

    The tree is kept among the constants, so that it goes with the code to a worker.
    """
    return code.replace(co_consts=(*code.co_consts, _TREE + pickle.dumps(tree)))


def file_text(file: str) -> str:
    """The text of a file or notebook cell, or "" if it cannot be had."""
    if file in _sent:
        return _sent[file]
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


def remember_text(file: str, text: str | None) -> None:
    """Supply the text of a file that is not on this disk as it is run. None takes that back."""
    if text is None:
        _sent.pop(file, None)
    else:
        _sent[file] = text


def look_up(function: FunctionType, name: str) -> Any:
    """The value that a name which is not local has inside `function`, or else `ABSENT`."""
    code = function.__code__
    if name in code.co_freevars and function.__closure__:
        return Cell(function.__closure__[code.co_freevars.index(name)], name).get()
    return function.__globals__.get(name, vars(builtins).get(name, ABSENT))


def resolve(function: FunctionType, name: str) -> Any:
    """The same, but raising what Python would if there is none."""
    if (value := look_up(function, name)) is ABSENT:
        raise NameError(f"name {name!r} is not defined")
    return value


def place(file: str, line: int) -> str:
    """A place in the code, as messages give it.

    >>> place("/games/duel.py", 14)
    'duel.py:14'
    """
    for within, text in enumerate(reversed(_sent.get(file, "").split("\n")[:line])):
        if text.startswith(FILE_MARK):
            return f"{text.removeprefix(FILE_MARK)}:{within}"
    if file.lower().endswith(".ipynb"):
        for within, text in enumerate(reversed(file_text(file).split("\n")[:line])):
            if text.startswith(CELL_MARK):
                return f"{os.path.basename(file)}:{line} ({text[3:]}, line {within})"
    in_notebook = "ipykernel_" in file or file.startswith("<ipython-input")
    return f"{'<cell>' if in_notebook else os.path.basename(file)}:{line}"


def is_users(value: object) -> bool:
    """Whether a function, class or module is part of the rules, and not of a library."""
    if isinstance(value, FunctionType):
        file = value.__code__.co_filename
        if file.startswith("<") and not value.__globals__.get("__name__"):
            return is_users_file(file)
        return is_users_file(file) and value.__module__ not in sys.stdlib_module_names
    if isinstance(value, type):
        module = sys.modules.get(value.__module__)
        return module is None or value.__module__ == "__main__" or is_users(module)
    if isinstance(value, ModuleType):
        names = vars(value)
        if path := names.get("__file__") or next(iter(names.get("__path__", ())), None):
            return is_users_file(path)
        return value.__name__.partition(".")[0] not in sys.stdlib_module_names
    return False


def is_generated(method: object) -> bool:
    """Whether `dataclasses` or `namedtuple` wrote this function, or its code, for a class."""
    code = method.__code__ if isinstance(method, FunctionType) else method
    return isinstance(code, CodeType) and (
        code.co_qualname.startswith("__create_fn__") or "_tuple_new" in code.co_names
    )


@cache
def is_users_file(file: str) -> bool:
    """Whether code from `file` is part of the rules."""
    if file.startswith("<"):
        return not file.startswith("<frozen")
    if file.endswith((".pyx", ".pxi")):  # a Cython library's frames have relative paths
        return False
    path = os.path.realpath(file)
    if _within(path, _HOME):
        return os.path.relpath(path, _HOME).split(os.sep)[0].removesuffix(".py") in _TOPICS
    if any(_within(path, folder) for folder in _adopted):
        return True
    installed = {"site-packages", "dist-packages"} & set(path.split(os.sep))
    return not installed and not any(_within(path, folder) for folder in _library_folders())


def adopt(function: FunctionType) -> None:
    """Count the installed package that a model comes from as the user's."""
    path = os.path.realpath(function.__code__.co_filename)
    if not is_users_file(function.__code__.co_filename) and not _within(path, _HOME):
        for _ in range((function.__module__ or "").count(".") + path.endswith("__init__.py")):
            path = os.path.dirname(path)
        _adopted.add(path)
        is_users_file.cache_clear()


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """`code`, and the functions, classes and comprehensions written inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


@cache
def _library_folders() -> tuple[str, ...]:
    """The standard library and the folders of packages, with links followed."""
    # On Windows these take in the whole environment, and in a browser the user has no folder.
    sites = (*site.getsitepackages(), site.getusersitepackages() or "")
    folders = {os.path.dirname(ast.__file__), *(s for s in sites if s.endswith("-packages"))}
    return tuple(map(os.path.realpath, folders))


@lru_cache(maxsize=1024)
def _definition(code: CodeType, file: str, text: str) -> ast.FunctionDef | None:
    last = code.co_consts[-1] if code.co_consts else None
    if isinstance(last, bytes) and last.startswith(_TREE):
        return _as_definition(pickle.loads(last.removeprefix(_TREE)))
    return _found_in(_parsed(_excerpt(text, code)), code) or _found_in(_parsed(text), code)


def _excerpt(text: str, code: CodeType) -> str:
    """A guess at the statement that holds `code`, on its own lines, to save parsing the rest.

    The imports follow it, since a method of an imported name is called by other bytecode.
    """
    lines = text.split("\n")
    start = min(code.co_firstlineno, len(lines)) - 1
    stop = max([start + 1, *(line or 0 for _, _, line in code.co_lines())])
    while start > 0 and not _begins_statement(lines[start]):
        start -= 1
    while stop < len(lines) and not _begins_statement(lines[stop]):
        stop += 1
    imports = "".join(_IMPORT.findall("\n" + text))
    return "\n" * start + "\n".join(lines[start:stop]) + imports


def _begins_statement(line: str) -> bool:
    return line[:1].isidentifier() or line.startswith("@")


def _found_in(module: ast.Module, code: CodeType) -> ast.FunctionDef | None:
    for statement in module.body:
        if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0):
            # A file is compiled whole and a notebook cell by statements, to different bytecode.
            units = (module, ast.Module([statement], []))
            if any(_compiles_to(unit, code) for unit in units) and (node := _find(statement, code)):
                return _as_definition(node)
    return None


@lru_cache(maxsize=32)
def _parsed(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _compiles_to(unit: ast.Module, code: CodeType) -> bool:
    """Whether `unit` holds `code`; it does not when the file was edited after its import."""
    flags = code.co_flags & __future__.annotations.compiler_flag
    namesakes = [found for found in _compiled(unit, flags) if found.co_name == code.co_name]
    return _essence(code) in map(_essence, namesakes)


@lru_cache(maxsize=32)
def _compiled(unit: ast.Module, flags: int) -> tuple[CodeType, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(codes_in(compile(unit, "<source>", "exec", flags, dont_inherit=True)))
    except SyntaxError:
        return ()


def _essence(code: CodeType) -> tuple[object, ...]:
    constants = [
        _essence(constant)
        if isinstance(constant, CodeType)
        else (constant if isinstance(constant, frozenset) else repr(constant))
        for constant in code.co_consts
    ]
    return code.co_firstlineno, code.co_code, code.co_names, code.co_varnames, constants


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _find(statement: ast.stmt, code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    candidates = [
        node
        for node in walk([statement])
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and _first_line(node) == code.co_firstlineno
    ]
    if len(candidates) > 1:
        candidates = [node for node in candidates if _is_body_of(node, code)]
        return candidates[-1] if candidates else None  # the walk meets the innermost last
    return candidates[0] if candidates else None


def _is_body_of(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    """Tell lambdas on one line apart by the columns of their instructions."""
    if not isinstance(node, ast.Lambda):
        return False
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    return bool(spans) and all(start <= first and last <= end for first, last in spans)


def _as_definition(node: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef:
    if isinstance(node, ast.FunctionDef):
        definition = copy.copy(node)
        definition.decorator_list = []
        return definition
    template = ast.parse("def anonymous(): pass").body[0]  # has every field this Python needs
    assert isinstance(template, ast.FunctionDef)
    template.args = node.args
    template.body = [ast.copy_location(ast.Return(node.body), node.body)]
    return ast.copy_location(template, node)
