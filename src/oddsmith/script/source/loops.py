"""Finds the loops of a script that may be trial loops: they count their rounds, and they draw."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeGuard

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, blocks, children, clone, placed, rewrite, walk
from oddsmith.script.source.additions import added
from oddsmith.script.source.batches import (
    drawn_for,
    drawn_in_rounds,
    only_gone_through,
    split_batch,
)
from oddsmith.script.source.outline import Outline, base_of, mentioned
from oddsmith.script.source.statements import called_name
from oddsmith.script.source.stops import (
    AVERAGES,
    counts_up,
    is_about_all_rounds,
    is_division,
    without_stops,
)
from oddsmith.script.source.tables import with_rows_drawn

OUTCOME = "_outcomes"
"""The tally of the loop that is written to call a function."""
MANY_ROUNDS = 100
_PROGRESS = ("tqdm", "tqdm_notebook", "track", "progressbar", "progress_bar")
_RANGES = ("range", "trange", "prange", "arange", "tnrange")
_MAPS = ("map", "imap", "imap_unordered")
_TRIALS = re.compile(
    r"trial|sim|experiment|iter|rep(s|e|l)|runs|games|tests|samples", re.IGNORECASE
)
_HIDES = {"Exception", "BaseException", "NameError", "UnboundLocalError"}
_NO_END = 10**9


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
    stops: bool = False
    """Whether the script goes by its results to end the loop, which `body` leaves out."""
    kind: Literal["round", "whole run", "trial"] = "round"
    """What `body` is of `node`: a loop may be one game, and an array may hold the trials."""

    @property
    def line(self) -> int:
        return self.node.lineno

    @property
    def named_as_trials(self) -> bool:
        """Whether the script's own words say that the rounds are trials."""
        return says_trials({self.index, *mentioned(self.count)})


def says_trials(names: set[str]) -> bool:
    return any(_TRIALS.search(name) for name in names)


def find_loops(outline: Outline) -> list[Loop]:
    """In the order of their lines."""
    found: list[Loop] = []

    def visit(node: ast.AST, above: list[ast.AST]) -> None:
        owner = next((n for n in reversed(above) if isinstance(n, ast.FunctionDef)), None)
        loop = _as_loop(node, above, owner, outline)
        if loop and (any(map(outline.draws, loop.body)) or _calls_a_variable(loop, outline)):
            found.append(loop)
        for child in children(node):
            visit(child, [*above, node])

    visit(outline.module, [])
    return sorted(found, key=lambda loop: loop.line)


def without_batches(loops: list[Loop], outline: Outline) -> list[Loop]:
    """Those that do more than to draw the items which later loops draw for themselves."""
    redrawn = {_place(s.value) for loop in loops for s in loop.body if _is_before(s, loop)}
    batches = [x for x in loops if _is_redrawn(x, redrawn, x.owner or outline.module)]
    parts = set(walk(part for batch in batches for part in outline.reached(batch.node)))
    return [loop for loop in loops if loop.node not in parts]


def _is_before(statement: ast.stmt, loop: Loop) -> TypeGuard[ast.Assign]:
    return isinstance(statement, ast.Assign) and statement.value.lineno < loop.line


def _is_redrawn(loop: Loop, redrawn: set[tuple[int, int]], scope: ast.AST) -> bool:
    step = added(loop.body[-1]) if loop.body else None
    return bool(step and _place(step[1]) in redrawn and only_gone_through(step[0], scope))


def _place(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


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
    node: ast.AST, above: list[ast.AST], owner: ast.FunctionDef | None, outline: Outline
) -> Loop | None:
    scope = owner or outline.module
    match node:
        case ast.For(target, items):
            index, count = getattr(target, "id", ""), _length(items, scope)
            if not count:
                index = _number_in(target, items)
            whole, length = drawn_in_rounds(node, index, scope, outline)
            if whole is node.body and (drawn := with_rows_drawn(node, above, scope, outline)):
                whole, length = drawn[0], _length(drawn[1], scope)
                index, count = index * bool(count), length
            if count := count if index and count else length:
                body = without_stops(whole, index)
                averaged = _is_averaged(body, index, count, scope)
                if owner and (appending := _appending_what_is_yielded(body, owner.name)):
                    return Loop(node, appending, index, count, owner, averaged, owner.name)
                return Loop(node, body, index, count, owner, averaged, stops=body != whole)
        case ast.While(ast.Constant(True), [*body, ast.If(test, [*_, ast.Break()], [])]):
            return _counting(node, test, body, owner, scope) or _open(node, owner, scope)
        case ast.While(test, body):
            counting = _counting(node, test, body, owner, scope)
            return counting or _open(node, owner, scope) or _by_attribute(node, owner, outline)
        case ast.ListComp(_, [first, *_]) | ast.GeneratorExp(_, [first, *_]):
            if isinstance(first.target, ast.Name) and (count := _length(first.iter, scope)):
                clauses = node.generators
                return _gathering(node, node.elt, clauses, count, above, owner, scope)
            statement = next(n for n in reversed(above) if isinstance(n, ast.stmt))
            draws, length = drawn_for(first.target, first.iter, statement, scope, outline)
            if length and only_gone_through(first.iter, scope):
                loop = _gathering(node, node.elt, node.generators, length, above, owner, scope)
                return replace(
                    loop, body=[*draws, *loop.body], index=_number_in(first.target, first.iter)
                )
        case ast.Call(_, [job, items]) if called_name(node) in _MAPS:
            if count := _length(items, scope):
                item = placed(ast.Call(job, [ast.Name("_job", ast.Load())], []), node)
                clauses = [ast.comprehension(ast.Name("_job", ast.Store()), items, [], 0)]
                return _gathering(node, item, clauses, count, above, owner, scope)
        case ast.Call() if called_name(node) == "choices" and (split := split_batch(node, scope)):
            clauses = [ast.comprehension(ast.Name("_", ast.Store()), split[0], [], 0)]
            return _gathering(node, split[1], clauses, split[0], above, owner, scope)
    return None


def _number_in(target: ast.expr, items: ast.expr) -> str:
    """The variable that `enumerate` counts with, if the loop has one."""
    numbered = isinstance(items, ast.Call) and called_name(items) == "enumerate"
    return ast.unparse(getattr(target, "elts", [target])[0]) if numbered else ""


def _appending_what_is_yielded(body: list[ast.stmt], name: str) -> list[ast.stmt]:
    """A generator's loop as one that fills a list of this name, or [] if it yields nothing."""

    def change(node: Any) -> Any:
        if isinstance(node, ast.Yield) and node.value:
            append = ast.Attribute(ast.Name(name, ast.Load()), "append", ast.Load())
            return placed(ast.Call(append, [node.value], []), node)
        return rewrite(node, change)

    yields = any(isinstance(node, ast.Yield) for node in walk(body, SCOPES))
    return [change(clone(statement)) for statement in body if yields]


def _counting(
    node: ast.While,
    test: ast.expr,
    body: list[ast.stmt],
    owner: ast.FunctionDef | None,
    scope: ast.AST,
) -> Loop | None:
    """A `while` that counts its rounds, or that goes on until it has enough results to average."""
    if not isinstance(test, ast.Compare) or len(test.ops) > 1:
        return None
    for counter, bound in ((test.left, *test.comparators), (*test.comparators, test.left)):
        distance = ast.BinOp(bound, ast.Sub(), counter)
        count = placed(ast.Call(ast.Name("abs", ast.Load()), [distance], []), test)
        if isinstance(counter, ast.Name) and (step := _step(counter.id, bound, body)):
            whole = [statement for statement in body if statement is not step]
            rest = without_stops(whole, counter.id)
            averaged = _is_averaged(rest, counter.id, count, scope)
            return Loop(node, rest, counter.id, count, owner, averaged, stops=rest != whole)
        if counts_up(counter, body) and not mentioned(bound) & set(scopes.writes(*body)):
            always = any(base_of(a[0]) in mentioned(counter) for s in body if (a := added(s)))
            averaged = _is_averaged(body, "", count, scope)
            if always or averaged or says_trials(mentioned(bound)):
                return Loop(node, body, "", count, owner, averaged, stops=not always)
    return None


def _by_attribute(node: ast.While, owner: ast.FunctionDef | None, outline: Outline) -> Loop | None:
    """`while table.games < N`, where the rounds do nothing to that attribute but count it up."""
    match node.test:
        case ast.Compare(ast.Attribute(_, name) as counter, [ast.Lt() | ast.LtE()], [bound]):
            nodes = walk(p for p in outline.reached(node) if getattr(p, "name", "") != "__init__")
            steps = {s[0] for n in nodes if (s := added(n)) and ast.unparse(s[1]) == "1"}
            stores = {n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)}
            own = {n for n in stores if getattr(n, "attr", "") == name}
            fixed = not mentioned(bound) & {
                getattr(n, "attr", getattr(n, "id", "")) for n in stores
            }
            if own and own <= steps and fixed and says_trials({name, *mentioned(bound)}):
                count = placed(ast.BinOp(bound, ast.Sub(), counter), node.test)
                always = any(s[0] in own for statement in node.body if (s := added(statement)))
                return Loop(node, node.body, "", count, owner, stops=not always)
    return None


def _open(node: ast.While, owner: ast.FunctionDef | None, scope: ast.AST) -> Loop | None:
    """A `while` that keeps a running average until that is good enough, or for ever."""
    count = placed(ast.Constant(_NO_END), node)
    steps = {n: s for n in scopes.writes(*node.body) if (s := _step(n, count, node.body))}
    index = next(iter(steps), "")
    body = [s for s in without_stops(node.body, index) if s is not steps.get(index)]
    endless = isinstance(node.test, ast.Constant) and not exits(body, ast.Break, ast.Return)
    ends = endless or is_about_all_rounds(node.test, node.body, index)
    if ends and "input" not in mentioned(node) and _is_averaged(body, index, count, scope):
        return Loop(node, body, index, count, owner, True, stops=True)
    return None


def _length(items: ast.expr, scope: ast.AST) -> ast.expr | None:
    """The number of items of a `range`, which a variable may hold."""
    if isinstance(items, ast.Name) and scopes.writes(*scope.body).count(items.id) == 1:  # type: ignore[attr-defined]
        made = [n for n in walk([scope]) if isinstance(n, ast.Assign)]
        items = next((n.value for n in made if ast.unparse(n.targets[0]) == items.id), items)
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
    node: ast.expr,
    item: ast.expr,
    clauses: list[ast.comprehension],
    count: ast.expr,
    above: list[ast.AST],
    owner: ast.FunctionDef | None,
    scope: ast.AST,
) -> Loop:
    statement = next(n for n in reversed(above) if isinstance(n, ast.stmt))
    name, index = "outcome", ast.unparse(clauses[0].target)
    match statement:
        case ast.Assign([ast.Name(target)]) if target not in mentioned(node):
            name = target
    name += "_" * (name in mentioned(node))
    parent = above[-1]
    called = called_name(parent) if isinstance(parent, ast.Call) else ""
    counts = called == "sum" and (clauses[0].ifs or clauses[1:])
    step = ast.parse(f"{name} += 0" if counts else f"{name}.append(0)").body[0]
    for part in ast.walk(step):
        ast.copy_location(part, node)
    match step:
        case ast.AugAssign():
            step.value = _called_here(item)
        case ast.Expr(ast.Call() as call):
            call.args = [_called_here(item)]
    for clause in reversed(clauses):
        for test in reversed(clause.ifs):
            step = placed(ast.If(test, [step], []), node)
        if clause is not clauses[0]:
            step = placed(ast.For(clause.target, clause.iter, [step], []), node)
    body = [clone(step)]
    divided = any(is_division(n) and node in walk([n.left]) for n in walk([statement]))
    stored = isinstance(statement, ast.Assign) and _is_averaged(body, index, count, scope)
    return Loop(node, body, index, count, owner, called in AVERAGES or divided or stored, name)


def _called_here(item: ast.expr) -> ast.expr:
    """`play(x)` for a job that hands that call to a pool of workers."""
    match item:
        case ast.Call(ast.Attribute(_, "submit"), [job, *rest], keywords) | ast.Call(
            ast.Call(ast.Name("delayed") | ast.Attribute(_, "delayed"), [job]), rest, keywords
        ):
            return ast.copy_location(ast.Call(job, rest, keywords), item)
    return item


def _is_averaged(body: list[ast.stmt], index: str, count: ast.expr, scope: ast.AST) -> bool:
    sums = mentioned(*(step[0] for node in walk(body) if (step := added(node))))
    sizes = _terms(count) - {"len", "range", "int", "abs", "0", "1"} | {index} | sums
    for node in walk([scope]):
        if (
            is_division(node)
            and mentioned(node.left) & sums
            and (_terms(node.right) & sizes or _is_multiple(node.right, count))
        ):
            return True
        if isinstance(node, ast.Call) and called_name(node) in AVERAGES and mentioned(node) & sums:
            return True
    return False


def _is_multiple(divisor: ast.expr, count: ast.expr) -> bool:
    """Five rounds of nine coins are averaged by 45. A power of ten may only change the unit."""
    written = re.fullmatch(r"len\(range\((?:int\(0\), )?int\((\d+)\)\)\)", ast.unparse(count))
    by, rounds = ast.unparse(divisor), int(written[1]) if written else 0
    return by.isdecimal() and rounds >= 5 and int(by) % rounds == 0 and by.rstrip("0") != "1"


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
