"""Finds the loops of a script that may be trial loops: they count their rounds, and they draw."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, blocks, children, clone, placed, walk
from oddsmith.script.source.additions import added
from oddsmith.script.source.outline import Outline, base_of, mentioned
from oddsmith.script.source.statements import called_name

OUTCOME = "_outcomes"
"""The tally of the loop that is written to call a function."""
_PROGRESS = ("tqdm", "tqdm_notebook", "track", "progressbar", "progress_bar")
_RANGES = ("range", "trange", "prange", "arange", "tnrange")
_TRIALS = re.compile(
    r"trial|sim|experiment|iter|rep(s|e|l)|runs|games|tests|samples", re.IGNORECASE
)
_HIDES = {"Exception", "BaseException", "NameError", "UnboundLocalError"}
_AVERAGES = ("mean", "fmean", "average")


@dataclass(frozen=True, eq=False)
class Loop:
    """A `for`, a counting `while` or a comprehension, as the statements of one round."""

    node: ast.stmt | ast.expr
    body: list[ast.stmt]
    index: str
    count: ast.expr
    owner: ast.FunctionDef | None
    averaged: bool = False
    """Whether the script divides what the loop adds up by the number of rounds."""
    gathers: str = ""
    """The name given to what a comprehension yields, which has no variable to add to."""

    @property
    def line(self) -> int:
        return self.node.lineno

    @property
    def named_as_trials(self) -> bool:
        """Whether the script's own words say that the rounds are trials."""
        return any(_TRIALS.search(name) for name in {self.index, *mentioned(self.count)})


def find_loops(outline: Outline) -> list[Loop]:
    """In the order of their lines."""
    found: list[Loop] = []

    def visit(node: ast.AST, above: list[ast.AST]) -> None:
        owner = next((n for n in reversed(above) if isinstance(n, ast.FunctionDef)), None)
        loop = _as_loop(node, above, owner, owner or outline.module)
        if loop and (any(map(outline.draws, loop.body)) or _calls_a_variable(loop, outline)):
            found.append(loop)
        for child in children(node):
            visit(child, [*above, node])

    visit(outline.module, [])
    return sorted(found, key=lambda loop: loop.line)


def without_progress_bar(items: ast.expr) -> ast.expr:
    """`x` for `tqdm(x)`, and `range(n)` for `trange(n)`."""
    if isinstance(items, ast.Call) and items.args:
        if called_name(items) in _PROGRESS:
            return items.args[0]
        if called_name(items) in ("trange", "tnrange"):
            return placed(ast.Call(ast.Name("range", ast.Load()), items.args, []), items)
    return items


def exits(body: list[ast.stmt], *kinds: type[ast.stmt]) -> list[ast.stmt]:
    """The statements of these kinds that leave a loop's body, and not only an inner loop's."""
    own = walk(body, (*SCOPES, ast.For, ast.While))
    inner = [node for node in own if isinstance(node, ast.For | ast.While)]
    found = [node for node in own if isinstance(node, kinds)]
    for loop in inner:
        found += exits(loop.orelse, *kinds)
        found += exits(loop.body, ast.Return) if ast.Return in kinds else []
    return found


def _as_loop(
    node: ast.AST,
    above: list[ast.AST],
    owner: ast.FunctionDef | None,
    scope: ast.AST,
    written: ast.While | None = None,
) -> Loop | None:
    match node:
        case ast.For(ast.Name(index), items, body) if count := _length(items):
            return Loop(node, body, index, count, owner, _is_averaged(body, index, count, scope))
        case ast.While(ast.Compare(left, [_], [right]), body):
            for counter, bound in ((left, right), (right, left)):
                if isinstance(counter, ast.Name) and (step := _step(counter.id, bound, body)):
                    distance = ast.BinOp(bound, ast.Sub(), counter)
                    count = placed(ast.Call(ast.Name("abs", ast.Load()), [distance], []), left)
                    rest = [statement for statement in body if statement is not step]
                    averaged = _is_averaged(rest, counter.id, count, scope)
                    return Loop(written or node, rest, counter.id, count, owner, averaged)
        case ast.While(ast.Constant(True), [*body, ast.If(test, [*_, ast.Break()], [])]):
            return _as_loop(ast.While(test, body, []), above, owner, scope, node)
        case ast.ListComp(_, [first, *_]) | ast.GeneratorExp(_, [first, *_]):
            if isinstance(first.target, ast.Name) and (count := _length(first.iter)):
                return _gathering(node, first.target.id, count, above, owner, scope)
    return None


def _length(items: ast.expr) -> ast.expr | None:
    items = without_progress_bar(items)
    if isinstance(items, ast.Call) and called_name(items) in _RANGES and items.args:
        whole = [ast.Call(ast.Name("int", ast.Load()), [end], []) for end in items.args]
        counted = ast.Call(ast.Name("range", ast.Load()), [*whole], [])
        return placed(ast.Call(ast.Name("len", ast.Load()), [counted], []), items)
    return None


def _step(counter: str, bound: ast.expr, body: list[ast.stmt]) -> ast.stmt | None:
    """The statement that counts each round of a `while`, if every round gets to it."""
    written = scopes.writes(*body)
    if written.count(counter) != 1 or mentioned(bound) & set(written):
        return None
    if any(isinstance(n, ast.Call) and called_name(n) not in ("int", "len") for n in walk([bound])):
        return None
    for at, statement in enumerate(body):
        match added(statement):
            case (ast.Name(name), ast.Constant(1)) if name == counter:
                return None if exits(body[:at], ast.Continue) else statement
    return None


def _gathering(
    node: ast.ListComp | ast.GeneratorExp,
    index: str,
    count: ast.expr,
    above: list[ast.AST],
    owner: ast.FunctionDef | None,
    scope: ast.AST,
) -> Loop:
    statement = next(n for n in reversed(above) if isinstance(n, ast.stmt))
    name = "outcome"
    match statement:
        case ast.Assign([ast.Name(target)]) if target not in mentioned(node):
            name = target
    name += "_" * (name in mentioned(node))
    parent = above[-1]
    called = called_name(parent) if isinstance(parent, ast.Call) else ""
    counts = called == "sum" and (node.generators[0].ifs or node.generators[1:])
    step = ast.parse(f"{name} += 0" if counts else f"{name}.append(0)").body[0]
    for part in ast.walk(step):
        ast.copy_location(part, node)
    match step:
        case ast.AugAssign():
            step.value = node.elt
        case ast.Expr(ast.Call() as call):
            call.args = [node.elt]
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            step = placed(ast.If(test, [step], []), node)
        if clause is not node.generators[0]:
            step = placed(ast.For(clause.target, clause.iter, [step], []), node)
    body = [clone(step)]
    divided = any(_is_division(n) and node in walk([n.left]) for n in walk([statement]))
    stored = isinstance(statement, ast.Assign) and _is_averaged(body, index, count, scope)
    return Loop(node, body, index, count, owner, called in _AVERAGES or divided or stored, name)


def _is_division(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)


def _is_averaged(body: list[ast.stmt], index: str, count: ast.expr, scope: ast.AST) -> bool:
    sums = mentioned(*(step[0] for node in walk(body) if (step := added(node))))
    sizes = _terms(count) - {"len", "range", "int", "abs", "0", "1"} | {index} | sums
    for node in walk([scope]):
        if _is_division(node) and mentioned(node.left) & sums and _terms(node.right) & sizes:
            return True
        if isinstance(node, ast.Call) and called_name(node) in _AVERAGES and mentioned(node) & sums:
            return True
    return False


def _terms(node: ast.expr) -> set[str]:
    return mentioned(node) | {str(n.value) for n in walk([node]) if isinstance(n, ast.Constant)}


def _calls_a_variable(loop: Loop, outline: Outline) -> bool:
    """Whether the round calls a function that was handed to it, which may well draw."""
    variables = scopes.bound_by(loop.owner) if loop.owner else set(scopes.writes(outline.module))
    calls = [node.func for node in walk(loop.body) if isinstance(node, ast.Call)]
    called = {function.id for function in calls if isinstance(function, ast.Name)}
    return bool(called & variables - outline.functions.keys() - outline.libraries)


def hidden_reads(body: list[ast.stmt], bound: set[str]) -> list[ast.Name]:
    """The reads of a round's own variables that may be unset, under an `except` for any error."""
    own = set(scopes.writes(*body)) - {base_of(s[0]) for n in walk(body) if (s := added(n))}

    def visit(block: list[ast.stmt], bound: set[str], guarded: bool) -> Iterator[ast.Name]:
        for statement in block:
            parts = [part for part in children(statement) if isinstance(part, ast.expr)]
            unset = scopes.reads(*parts) & own - bound if guarded else set()
            yield from (n for n in walk(parts) if isinstance(n, ast.Name) and n.id in unset)
            bound = bound | set(scopes.writes(*parts))
            kinds = [handler.type for handler in getattr(statement, "handlers", ())]
            broad = any(not kind or mentioned(kind) & _HIDES for kind in kinds)
            for inner in blocks(statement):
                yield from visit(inner, bound, guarded or broad)

    return list(visit(body, bound, False))
