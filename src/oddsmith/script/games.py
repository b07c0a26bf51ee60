"""Tells the functions of a script that play one game, and writes the loop that calls one."""

import ast
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from oddsmith.errors import InputError
from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, children, walk
from oddsmith.model.failures import at_line
from oddsmith.script.run.steps import RUN
from oddsmith.script.source.additions import added, unread_entries
from oddsmith.script.source.loops import OUTCOME, find_loops
from oddsmith.script.source.outline import CLOCKS, Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import DEFINITIONS, called_name, declared_global


def _definitions(outline: Outline) -> dict[str, ast.FunctionDef]:
    """By the name that a target gives. A later one replaces an earlier, as in a notebook."""
    found = {}
    for node in outline.module.body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = node
        elif isinstance(node, ast.ClassDef):
            found |= {
                f"{node.name}.{f.name}": f for f in node.body if isinstance(f, ast.FunctionDef)
            }
    return found


def is_defined(outline: Outline, name: str) -> bool:
    return name in _definitions(outline)


def definition(outline: Outline, name: str) -> ast.FunctionDef:
    return _definitions(outline)[name]


def gives_an_outcome(outline: Outline, name: str) -> bool:
    """Whether a function may return something other than None."""
    function = definition(outline, name)
    nodes = walk(function.body, SCOPES)
    values = [n.value for n in nodes if isinstance(n, ast.Return | ast.Yield) and n.value]
    return any(ast.unparse(value) != "None" for value in values) or bool(
        function.decorator_list and "." not in name
    )


def playable(outline: Outline) -> list[str]:
    """The functions that draw, and that return an outcome or hold a loop."""
    owners = {loop.owner for loop in find_loops(outline)}
    return [
        name
        for name, node in _definitions(outline).items()
        if not node.name.startswith("__")
        and (outline.draws(node) or "rng" in parameters(outline, name))
        and (gives_an_outcome(outline, name) or node in owners)
    ]


def _own_parameters(function: ast.FunctionDef, is_method: bool) -> dict[str, ast.expr | None]:
    given = function.args
    names = [argument.arg for argument in (*given.posonlyargs, *given.args)]
    defaults = [*[None] * (len(names) - len(given.defaults)), *given.defaults]
    found = [*zip(names, defaults, strict=True)]
    found += zip((argument.arg for argument in given.kwonlyargs), given.kw_defaults, strict=True)
    return dict(found[is_method and "staticmethod" not in mentioned(*function.decorator_list) :])


def _calls(outline: Outline, name: str) -> list[tuple[str, dict[str, ast.expr | None]]]:
    """The calls that play one game, with their parameters: a method needs its object first."""
    function = definition(outline, name)
    kind, _, method = name.rpartition(".")
    if not kind or mentioned(*function.decorator_list) & {"staticmethod", "classmethod"}:
        return [(name, _own_parameters(function, bool(kind)))]
    maker = _definitions(outline).get(f"{kind}.__init__")
    fields: dict[str, ast.expr | None] = {}
    for node in outline.module.body:
        if isinstance(node, ast.ClassDef) and node.name == kind and node.decorator_list:
            fields = {
                ast.unparse(f.target): f.value for f in node.body if isinstance(f, ast.AnnAssign)
            }
    return [
        (kind, _own_parameters(maker, True) if maker else fields),
        (method, _own_parameters(function, True)),
    ]


def parameters(outline: Outline, name: str) -> dict[str, ast.expr | None]:
    return {key: value for _, given in _calls(outline, name) for key, value in given.items()}


def required(outline: Outline, name: str) -> list[str]:
    return [
        key for key, default in parameters(outline, name).items() if not default and key != "rng"
    ]


def can_be_called(outline: Outline, name: str) -> bool:
    """Whether a script could call it, which it cannot if it wants the engine's generator."""
    return parameters(outline, name).get("rng", True) is not None


def constants(outline: Outline, name: str = "") -> dict[str, Any]:
    """The names that can be set, each with the value that it is written with, if it is plain."""
    nodes = walk(outline.module.body, SCOPES)
    pairs: list[tuple[str, ast.expr | None]] = []
    looping = [loop.node for loop in find_loops(outline)]
    for function in _definitions(outline).values():
        if not name or not gives_an_outcome(outline, name):
            inside = walk(outline.reached(function))
            if any(node in inside for node in looping):
                nodes += function.body
                pairs += _own_parameters(function, function not in outline.module.body).items()
    in_rounds = {n for loop in find_loops(outline) if loop.averaged for n in walk(loop.body)}
    tallies = {base_of(step[0]) for node in walk(looping) if (step := added(node))}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node not in in_rounds:
            names = [each for each in scopes.writes(node) if each not in tallies]
            pairs += [(each, node.value if len(names) == 1 else None) for each in names]
    for node in walk([outline.module]):
        if (
            isinstance(node, ast.For)
            and isinstance(node.target, ast.Name)
            and node.target.id != "_"
        ):
            inside = walk(outline.reached(node))
            if any(loop is not node and loop in inside for loop in looping):
                pairs.append((node.target.id, None))
    found: dict[str, Any] = {}
    for key, value in [*pairs, *(parameters(outline, name).items() if name else ())]:
        found.setdefault(key, None)
        with suppress(ValueError, TypeError):
            found[key] = ast.literal_eval(value) if value else found[key]
    return found


def only_game(outline: Outline, names: Collection[str]) -> str:
    """The script's only function, if all that the script does with it is to tally its outcomes."""
    functions = [node for node in outline.module.body if isinstance(node, ast.FunctionDef)]
    if len(functions) != 1:
        return ""
    (function,) = functions
    rest = [node for node in outline.module.body if not isinstance(node, DEFINITIONS)]
    others = [node for node in outline.module.body if node is not function]
    calls = [n for n in walk(others) if isinstance(n, ast.Call) and called_name(n) == function.name]
    loops = find_loops(outline)
    own = set(walk([function]))
    if not calls:
        return "" if any(loop.node not in own for loop in loops) else function.name
    is_study = any(
        loop.owner is function and (loop.averaged or loop.named_as_trials) for loop in loops
    )
    if (
        is_study
        or len(calls) > 1
        or outline.draws_in(others)
        or not gives_an_outcome(outline, function.name)
    ):
        return ""
    (call,) = calls
    if call not in walk(rest):
        return ""
    given = call.args or call.keywords
    if given and not (
        required(outline, function.name) and set(required(outline, function.name)) <= set(names)
    ):
        return ""
    around = [
        n
        for n in walk(rest)
        if isinstance(n, ast.For | ast.While | ast.ListComp | ast.GeneratorExp)
        and call in walk([n])
    ]
    return function.name if len(around) < 2 and _is_tallied(call, rest) else ""


def _is_tallied(call: ast.expr, body: list[ast.stmt]) -> bool:
    parent = next(node for node in walk(body) if call in children(node))
    match parent:
        case ast.Compare(_, _, [ast.Constant()]) | ast.UnaryOp(ast.Not()):
            return _is_tallied(parent, body)
        case ast.Assign([ast.Name(name)]):
            uses = [
                n
                for n in walk(body)
                if getattr(n, "id", "") == name and isinstance(n.ctx, ast.Load)
            ]
            return all(_is_tallied(use, body) for use in uses)
        case ast.If(_, yes, no):
            return all(
                added(s) or isinstance(s, ast.Expr | ast.If) for s in yes + no
            ) and not _reads_a_tally(body)
        case ast.Call():
            return called_name(parent) in ("append", "print", "get")
        case ast.Subscript(table):
            return any(base_of(table) == base_of(t) for s in body for t in stored_into(s))
        case ast.AugAssign():
            return not _reads_a_tally(body)
    return isinstance(parent, ast.ListComp | ast.GeneratorExp | ast.Expr | ast.FormattedValue)


def _reads_a_tally(body: list[ast.stmt]) -> bool:
    """Whether a loop does more with what it adds to than to add to it or print it."""
    for loop in walk(body):
        if isinstance(loop, ast.For | ast.While):
            sums = {base_of(step[0]) for node in walk(loop.body) if (step := added(node))}
            for node in walk(loop.body):
                step = added(node)
                if isinstance(node, ast.If | ast.While) and mentioned(node.test) & sums:
                    return True
                if (
                    isinstance(node, ast.Assign | ast.AugAssign)
                    and not step
                    and sums & set(scopes.writes(node))
                ):
                    return True
    return False


def needs_lifting(outline: Outline, name: str, names: Collection[str]) -> bool:
    """Whether a function reads the clock, uses up a value that is set, or keeps a place."""
    function = definition(outline, name)
    reached = outline.reached(function)
    calls = {called_name(node) for node in walk(reached) if isinstance(node, ast.Call)}
    altered = {base_of(target) for s in function.body for target in stored_into(s)}
    return bool(
        calls & CLOCKS - outline.functions.keys() or altered & set(names) or unread_entries(reached)
    )


def rebinds_globals(outline: Outline, name: str) -> bool:
    return any(map(declared_global, outline.reached(definition(outline, name))))


def refuse_missing_objects(outline: Outline, name: str, names: Collection[str]) -> None:
    """Name the command for a function whose arguments the script's own loop supplies."""
    missing = [key for key in required(outline, name) if key not in names]
    function = definition(outline, name)
    for loop in find_loops(outline) if missing else ():
        if loop.owner is not function and function in outline.reached(loop.node):
            called = not loop.owner or loop.owner.name in mentioned(outline.module)
            where = loop.line if called or not loop.owner else loop.owner.name
            problem = (
                f"{name}() needs a value for '{missing[0]}'. Give it with --set, or "
                f"take it from the script's own loop: oddsmith run {outline.path}:{where}"
            )
            raise InputError(at_line(outline.file, function.lineno, problem))


def uncalled(outline: Outline, line: int | None) -> str:
    """The function that holds the loop at this line, if the script never calls it."""
    owners = [loop.owner for loop in find_loops(outline) if loop.line == line]
    called = mentioned(outline.module)
    names = [n for n, f in _definitions(outline).items() if f in owners and f.name not in called]
    return names[0] if names else ""


def with_call(
    outline: Outline, name: str, settings: Mapping[str, Any], *, plays: bool
) -> tuple[Outline, dict[str, Any]]:
    """The script with a call of the function at its end, and the settings that are left over.

    A game is called in a loop, with its arguments written out, so that each game has new ones.
    """
    function = definition(outline, name)
    missing = [key for key in required(outline, name) if key not in settings]
    if not plays and function.name in mentioned(outline.module):
        return outline, dict(settings)
    if missing and plays:
        problem = (
            f"{name}() needs a value for '{missing[0]}'. Give it with --set {missing[0]}=VALUE."
        )
        raise InputError(at_line(outline.file, function.lineno, problem))
    values = {key: f"{RUN}.missing({function.lineno}, {key!r})" for key in missing}
    values |= {key: repr(value) for key, value in settings.items()}
    call = ".".join(
        f"{called}({', '.join(f'{key}={values[key]}' for key in given if key in values)})"
        for called, given in _calls(outline, name)
    )
    loop = f"{OUTCOME} = []\nfor _round in range(10**6): {OUTCOME}.append({call})"
    statements = ast.parse(loop if plays else call).body
    for node in walk(statements):
        ast.copy_location(node, function)
    rest = {key: value for key, value in settings.items() if key not in parameters(outline, name)}
    return Outline(ast.Module([*outline.module.body, *statements], []), outline.path), rest
