"""What a statement of a script reads and writes, going by its syntax alone."""

import ast

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, walk

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_DRAWS = frozenset(
    ["choice", "choices", "sample", "shuffle", "integers", "permutation", "uniform", "binomial"]
)


def always_runs(statement: ast.stmt) -> bool:
    if isinstance(statement, DEFINITIONS + IMPORTS):
        return True
    if isinstance(statement, ast.Try | ast.If) and not is_main_guard(statement):
        return any(isinstance(part, DEFINITIONS + IMPORTS) for part in ast.walk(statement))
    calls = [called_name(part) for part in ast.walk(statement) if isinstance(part, ast.Call)]
    return calls == ["setrecursionlimit"]


def is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(ast.Name("__name__"), [ast.Eq()]), orelse=[]):
            return True
    return False


def is_draw(name: str) -> bool:
    return "rand" in name or name in _DRAWS


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def roots(node: ast.expr) -> set[str]:
    """The variables whose own objects an expression may give."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner):
            return roots(inner)
        case ast.Call(ast.Attribute(inner, "values" | "items" | "get" | "setdefault")):
            return roots(inner)
        case ast.Tuple(items) | ast.List(items) | ast.Call(ast.Name("zip" | "enumerate"), items):
            return {root for item in items for root in roots(item)}
    return set()


def names_stored(node: ast.AST) -> set[str]:
    """The variables that a statement assigns, apart from what it defines or imports."""
    defining = [part for part in walk([node], SCOPES) if isinstance(part, DEFINITIONS + IMPORTS)]
    return set(scopes.writes(node)) - set(scopes.writes(*defining))


def names_read(node: ast.AST) -> set[str]:
    """The names whose earlier values matter, which leaves out the variables of its own loops."""
    loops = [part for part in walk([node], SCOPES) if isinstance(part, ast.For)]
    own = scopes.writes(*(loop.target for loop in loops))
    return scopes.reads(node).difference(own) | scopes.reads(*(loop.iter for loop in loops[:1]))


def read_when_run(statement: ast.stmt) -> set[str]:
    """The same, without the bodies of the functions that a statement defines."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        hints = [statement.args, *filter(None, [statement.returns])]
        registered = {statement.name} if statement.decorator_list else set()
        return registered | scopes.reads(*scopes.outside(statement), *hints)
    if isinstance(statement, ast.ClassDef):
        return scopes.reads(*scopes.outside(statement)).union(*map(read_when_run, statement.body))
    return names_read(statement)


def declared_global(node: ast.AST) -> set[str]:
    """The names in any `global` statement, at any depth."""
    return {name for part in walk([node]) if isinstance(part, ast.Global) for name in part.names}


def free_names(definition: ast.stmt) -> set[str]:
    """The globals that a function or class mentions."""
    return scopes.reads(definition) | declared_global(definition) | read_when_run(definition)
