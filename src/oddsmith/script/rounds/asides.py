"""Takes out of a round what does not bear on it: prints, plots, the clock and running figures."""

import ast
from collections.abc import Callable
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, blocks, children, clone, rewrite, statements_in, walk
from oddsmith.script.source.additions import added, holder
from oddsmith.script.source.loops import exits, without_progress_bar
from oddsmith.script.source.outline import CLOCKS, Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import called_name, declared_global

_SHOWS = {"print", "write", "flush", "sleep", "writerow", "display", "show", "savefig", "plot"}
_ACTS = {"next", "setattr", "exec", "heappush", "heappop", "insort", "exit", "quit"}


def is_aside(statement: ast.stmt, outline: Outline) -> bool:
    """Whether a statement does nothing but show something."""
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Expr(ast.Call() as call):
            name = called_name(call)
            if name == "seed" and name not in outline.functions:
                calls = {called_name(n) for n in walk(call.args) if isinstance(n, ast.Call)}
                return bool(calls & CLOCKS)
            shows = name in _SHOWS or name in outline.functions or base_of(call) in outline.displays
            return shows and is_harmless(call, outline)
        case ast.If(test, body, orelse) | ast.For(_, test, body, orelse):
            return is_harmless(test, outline) and all(is_aside(s, outline) for s in body + orelse)
        case ast.With([ast.withitem(ast.Call(ast.Name("open")))], body):
            return all(is_aside(inner, outline) for inner in body)
    return False


def is_harmless(node: ast.expr, outline: Outline) -> bool:
    """Whether working out an expression neither draws nor changes anything."""
    if outline.draws(node) or scopes.writes(node):
        return False
    for part in outline.reached(node):
        inside = part.body if isinstance(part, ast.FunctionDef) else [part]
        altered = {base_of(target) for each in inside for target in stored_into(each)}
        if altered - outline.displays or declared_global(part) or mentioned(part) & _ACTS:
            return False
        given = {n.arg for n in walk([part]) if isinstance(n, ast.arg)}
        for inner in walk([part]):
            if isinstance(inner, ast.Nonlocal | ast.Raise):
                return False
            match inner:
                case ast.AugAssign(ast.Name(name)) | ast.Call(ast.Name(name)) if name in given:
                    return False
    return True


def without(body: list[ast.stmt], drops: Callable[[ast.stmt], bool]) -> list[ast.stmt]:
    """A copy of `body` without the statements, at any depth, that `drops` accepts."""

    def change(node: Any) -> Any:
        if isinstance(node, ast.stmt) and drops(node):
            return ast.copy_location(ast.Pass(), node)
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = without_progress_bar(node.iter)
        return node if isinstance(node, SCOPES) else rewrite(node, change)

    return [change(clone(statement)) for statement in body]


def without_asides(body: list[ast.stmt], outline: Outline) -> list[ast.stmt]:
    """The same without what is only shown, and without timings that nothing else reads."""
    body = without(body, lambda s: is_aside(s, outline) and not _binds_for_later(s, body))
    times = set(CLOCKS)
    for node in sorted(
        (n for n in walk(body) if isinstance(n, ast.Assign)), key=lambda n: n.lineno
    ):
        calls = {called_name(n) for n in walk([node]) if isinstance(n, ast.Call)}
        if calls & CLOCKS - outline.functions.keys() or ast.unparse(node.value) in times - CLOCKS:
            times.update(scopes.writes(node))
    return without_figures(body, times, outline, clock=True)[0]


def _binds_for_later(statement: ast.stmt, body: list[ast.stmt]) -> bool:
    """Whether the variable of a loop that only prints is read after that loop."""
    bound, end = set(scopes.writes(statement)), statement.end_lineno or statement.lineno
    later = [n for n in walk(body) if isinstance(n, ast.Name) and n.id in bound and n.lineno > end]
    return bool(later) and isinstance(min(later, key=lambda n: n.lineno).ctx, ast.Load)


def without_figures(
    body: list[ast.stmt], sources: set[str], outline: Outline, *, clock: bool = False
) -> tuple[list[ast.stmt], dict[str, ast.stmt]]:
    """Drop the figures that are worked out from `sources` alone, and that the round never reads.

    With `wins` and the index `i` as sources, `share = wins / (i + 1)` is such a figure, and then
    so is `history.append(share)`. So is a record: `best = max(best, score)`.
    """
    written = {*scopes.writes(*body), *(base_of(t) for s in body for t in stored_into(s))}
    elsewhere = mentioned(*(f for s in body for f in outline.reached(s)[1:]))
    figures = written - elsewhere - outline.libraries
    while True:
        dropped: dict[str, ast.stmt] = {}

        def drops(
            statement: ast.stmt, figures: set[str] = figures, dropped: dict[str, ast.stmt] = dropped
        ) -> bool:
            known = sources | dropped.keys()
            names = _figure(statement, known, written - known, outline, clock)
            if names is None or not names <= figures:
                return False
            dropped.update(dict.fromkeys(names, statement))
            return True

        kept = without(body, drops)
        if not (needed := dropped.keys() & mentioned(*kept)):
            return kept, dropped
        figures = figures - needed


def without_followers(
    body: list[ast.stmt], source: str, outline: Outline
) -> tuple[list[ast.stmt], dict[str, ast.stmt]]:
    """Drop all that goes by `source`, or nothing if that has a part in the play of a round.

    With the index as the source, `if i == 0 or rolls < fewest: fewest = rolls` goes, and so does
    every other statement that mentions `fewest`.
    """

    def goes(statement: ast.stmt) -> bool:
        inner = {s for block in blocks(statement) for s in block}
        return bool(
            mentioned(*(c for c in children(statement) if c not in inner)) & {source, *found}
        )

    found: dict[str, ast.stmt] = {}
    while True:
        gone = [statement for statement in statements_in(body) if goes(statement)]
        names = {name: s for s in gone for name in outline.changes(s)}
        if names.keys() <= found.keys():
            break
        found |= names
    helpers = [f for s in body for f in outline.reached(s)[1:]]
    shared = set[str]().union(*(scopes.reads(f) | declared_global(f) for f in helpers))
    plays = any(outline.draws(s) or outline.reached(s)[1:] or mentioned(s) & _ACTS for s in gone)
    leaves = exits(gone, ast.Break, ast.Continue, ast.Return)
    if plays or leaves or shared & {source, *found} or _may_share(body, {*found}):
        return body, {}
    return without(body, goes), found


def _may_share(body: list[ast.stmt], names: set[str]) -> bool:
    """Whether the round alters one of these objects, and may do so for another that it reads."""
    altered = [t for s in body for t in stored_into(s) if base_of(t) in names]
    return any(not isinstance(t, ast.Name) or t.id in scopes.writes(*body) for t in altered)


def _shown_at_intervals(body: list[ast.stmt], fresh: set[str], outline: Outline) -> set[str]:
    """What a block sets, if it draws a picture from running figures and does nothing to a game."""
    own = {*scopes.writes(*body), *(base_of(t) for s in body for t in stored_into(s))}
    plain = all(isinstance(statement, ast.Assign | ast.Expr | ast.Pass) for statement in body)
    names = mentioned(*body)
    apart = not names & (fresh - own) and not names & outline.functions.keys()
    shows = names & outline.displays and not any(map(outline.draws, body))
    return own - outline.libraries if plain and apart and shows else set()


def _figure(
    statement: ast.stmt, known: set[str], fresh: set[str], outline: Outline, clock: bool
) -> set[str] | None:
    """The names that a statement sets, if it works out a running figure."""

    def follows(value: ast.expr, own: str = "") -> bool:
        calls = {called_name(n) for n in walk([value]) if isinstance(n, ast.Call)}
        timed = clock and calls & CLOCKS - outline.functions.keys()
        names = scopes.reads(value) - {own}
        from_known = timed or names & (known - CLOCKS if clock else known)
        return bool(from_known) and not names & fresh and is_harmless(value, outline)

    match statement:
        case ast.Assign(
            [ast.Name(name)], ast.Call(ast.Name("max" | "min"), [_, _] as both) as call
        ):
            if not clock and name in map(ast.unparse, both) and is_harmless(call, outline):
                return {name}
        case ast.If(ast.Compare(a, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()], [b]), body, []):
            acts = [s for s in body if not isinstance(s, ast.Pass)]
            pairs = [(s.targets[0], s.value) for s in body if isinstance(s, ast.Assign)]
            plain = all(isinstance(t, ast.Name) and is_harmless(v, outline) for t, v in pairs)
            sets_record = {ast.unparse(a), ast.unparse(b)} in [
                {*map(ast.unparse, p)} for p in pairs
            ]
            if not clock and plain and sets_record and len(pairs) == len(acts):
                return set(scopes.writes(*body))
    match statement:
        case ast.If(test, body, orelse) if follows(test):
            if not clock and (own := _shown_at_intervals(body + orelse, fresh, outline)):
                return own
            names: set[str] = set()
            for inner in body + orelse:
                found = _figure(inner, known | names, fresh - names, outline, clock)
                if found is None and not isinstance(inner, ast.Pass):
                    return None
                names |= found or set()
            return names
        case ast.Assign([target], value) if not added(statement):
            base = holder(target)[0]
            keyed_by_chance = scopes.reads(target) & fresh - {base_of(base)}
            if isinstance(base, ast.Name) and follows(value) and not keyed_by_chance:
                return {base.id}
        case ast.Expr(ast.Call(ast.Attribute(whole, "append"), [value])):
            if isinstance(base := holder(whole)[0], ast.Name) and follows(value, base.id):
                return {base.id}
        case ast.AugAssign(ast.Name(name), _, value) if clock and follows(value):
            return {name}
    return None


def refilled_lists(body: list[ast.stmt], outline: Outline) -> dict[str, ast.expr]:
    """The lists that a round fills item by item before any other use, each with how many items."""
    changed = set[str]().union(*map(outline.changes, body))
    found = {}
    for at, statement in enumerate(body):
        match statement:
            case ast.For(
                ast.Name(index),
                ast.Call(ast.Name("range"), [count] | [ast.Constant(0), count]),
                [ast.Assign([ast.Subscript(ast.Name(name), ast.Name(key))], value), *rest],
            ) if key == index and not exits(statement.body, ast.Break):
                others = [part for s in (*body[:at], value, *rest) for part in outline.reached(s)]
                fixed = (
                    isinstance(count, ast.Name | ast.Constant) and not mentioned(count) & changed
                )
                if fixed and name not in mentioned(*others):
                    found[name] = count
    return found


def with_resets_first(body: list[ast.stmt], outline: Outline, index: str) -> list[ast.stmt]:
    """The same with `purse = 10` at the top, where a round ends by making ready for the next."""
    changed = {index}.union(*map(outline.changes, body))
    first: list[ast.stmt] = []
    for at, statement in reversed([*enumerate(body)]):
        match statement:
            case ast.Assign([ast.Name() | ast.Attribute() as target], value):
                names = mentioned(*outline.reached(value))
            case ast.Expr(ast.Call(ast.Attribute(target, "clear"), [])):
                names = set()
            case _:
                continue
        name = getattr(target, "id", None) or getattr(target, "attr", "")
        later = [part for s in body[at + 1 :] if s not in first for part in outline.reached(s)]
        earlier = [part for s in body[:at] for part in outline.reached(s)]
        if name in mentioned(*earlier) - mentioned(*later) and not names & changed:
            first.insert(0, statement)
    return body if exits(body, ast.Continue) else [*first, *(s for s in body if s not in first)]
