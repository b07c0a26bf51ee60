"""Cuts a model's code into the parts of a turn."""

import ast
from dataclasses import dataclass
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import assign, branch, call, name, negated, placed, walk
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.lowering.jumps import has_jumps

_LEFT = "_o_left"
_SCOPED = (ast.FunctionDef, ast.ClassDef, ast.Global, ast.Nonlocal, ast.Yield, ast.YieldFrom)


class Unfit(Exception):
    """The game cannot be solved turn by turn, for the reason given."""


@dataclass(frozen=True)
class Shown:
    """The `seeing=` of one decision, each of whose members reads either the card or the turn."""

    call: ast.Call
    members: list[ast.expr]
    of_card: list[bool]

    def part(self, values: Any, *, card: bool) -> tuple[Any, ...]:
        return tuple(v for v, mark in zip(values, self.of_card, strict=True) if mark == card)

    def joined(self, card: tuple[Any, ...], turn: tuple[Any, ...]) -> tuple[Any, ...]:
        parts = iter(turn), iter(card)
        return tuple(next(parts[mark]) for mark in self.of_card)


@dataclass(frozen=True)
class Shape:
    """The statements of each part. Only the opening draws, and the closing decides at most once."""

    head: list[ast.stmt]
    opening: list[ast.stmt]
    closing: list[ast.stmt]
    ending: list[ast.stmt]
    card: list[str]
    rolled: list[str]
    """The variables that the opening leaves to the closing."""
    shown: dict[int, Shown]
    """By line."""
    last: ast.Assign | None
    """The closing's decision."""


def split(unit: Unit) -> tuple[list[ast.stmt], list[ast.stmt], list[ast.stmt]]:
    """What comes before the one loop that draws, a round of it with its test, and what follows."""
    drawing = [at for at, statement in enumerate(unit.body) if unit.draws(statement)]
    if len(drawing) != 1 or any(isinstance(node, _SCOPED) for node in walk(unit.body)):
        raise Unfit("its draws are not all in one plain loop")
    before, (loop, *after) = unit.body[: drawing[0]], unit.body[drawing[0] :]
    match loop:
        case ast.While(test, body, []):
            step = []
        case ast.For(target, ast.Call() as items, body, []) if unit.library_name(items) == "range":
            before, test = [*before, assign(_LEFT, call("tuple", items), loop)], name(_LEFT)
            taken = placed(ast.parse(f"{_LEFT}[0], {_LEFT}[1:]", mode="eval").body, loop)
            both = ast.Tuple([target, ast.Name(_LEFT, ast.Store())], ast.Store())
            step = [assign(both, taken, loop)]
        case _:
            raise Unfit("its draws are not all in one plain loop")
    stop = branch(negated(test), [placed(ast.Break(), loop)], [], loop)
    return before, [stop, *step, *body], [*after, placed(ast.Return(None), loop)]


def shape_of(unit: Unit, turn: list[ast.stmt], ending: list[ast.stmt], changing: set[str]) -> Shape:
    """`changing` are the variables that a turn may change, but for running totals."""
    drawing = [at for at, statement in enumerate(turn) if unit.draws(statement)]
    carried = changing & (exposed(turn) | exposed(ending))
    first = 1 + max(at for at in range(drawing[0] or 1) if not at or carried & _mentioned(turn[at]))
    last: Any = turn[drawing[-1]]
    if isinstance(last, ast.Assign) and _is_decision(unit, last.value) and drawing[1:]:
        drawing.pop()
    else:
        last = None
    head, opening, closing = turn[:first], turn[first : drawing[-1] + 1], turn[drawing[-1] + 1 :]
    card = changing & (exposed([*opening, *closing]) | exposed(head) | exposed(ending))
    calls = [node for node in walk(turn) if _is_decision(unit, node)]
    shown = {node.lineno: _shown(node, card) for node in calls}
    if not drawing[0] or len(shown) < len(calls) or any(map(has_jumps, opening)):
        raise Unfit("a turn may end among its draws")
    own = [node for node in walk([*head, *closing, *ending]) if getattr(node, "id", "") == "rng"]
    if len(own) > bool(last) or any(isinstance(node, ast.Continue) for node in walk(head)):
        raise Unfit("its draws are not all in one part of a turn")
    if last and (len(last.targets) > 1 or not isinstance(last.targets[0], ast.Name)):
        raise Unfit("its last decision is not given to one variable")
    for each in shown.values():
        if not last or each.call is not last.value:
            turns_own = ast.Tuple(list(each.part(each.members, card=False)), ast.Load())
            each.call.keywords = [placed(ast.keyword("seeing", turns_own), each.call)]
    if read := card & _mentioned(*opening):
        raise Unfit(f"the draws of a turn read '{min(read)}', which it carries to the next")
    rolled = exposed(closing) & set(scopes.writes(*opening))
    for each in shown.values():
        is_last = last and each.call is last.value
        for member, of_card in zip(each.members, each.of_card, strict=True):
            known = card if of_card else rolled if is_last else changing
            if scopes.reads(member) & changing - known:
                raise Unfit(f"`{ast.unparse(member)}` shows part of the card with part of a turn")
    return Shape(head, opening, closing, ending, sorted(card), sorted(rolled), shown, last)


def exposed(body: list[ast.stmt]) -> set[str]:
    """The variables that some statements may read before they assign them."""
    found, assigned = set[str](), set[str]()
    for statement in body:
        match statement:
            case ast.If(test, inner, other) | ast.While(test, inner, other):
                read = scopes.reads(test) | exposed(inner) | exposed(other)
            case ast.For(target, items, inner, other):
                read = exposed(inner) - set(scopes.writes(target)) | exposed(other)
                read |= scopes.reads(items, target)
            case _:
                read = scopes.reads(statement)
        found |= read - assigned
        assigned |= _assigned([statement])
    return found


def _assigned(body: list[ast.stmt]) -> set[str]:
    found = set[str]()
    for statement in body:
        if isinstance(statement, ast.Assign):
            found.update(scopes.writes(*statement.targets))
        elif isinstance(statement, ast.If):
            found |= _assigned(statement.body) & _assigned(statement.orelse)
    return found


def _mentioned(*nodes: ast.AST) -> set[str]:
    return scopes.reads(*nodes) | set(scopes.writes(*nodes))


def _is_decision(unit: Unit, node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name("rng"), "decide")):
            return unit.bindings["rng"] == 0 and "rng" in unit.parameters
    return False


def _shown(node: ast.Call, card: set[str]) -> Shown:
    match node:
        case ast.Call(_, [_], [ast.keyword("seeing", ast.Tuple(members))]):
            of_card = [bool(card & scopes.reads(member)) for member in members]
            if not any(isinstance(part, ast.Starred | ast.NamedExpr) for part in walk(members)):
                return Shown(node, members, of_card)
    raise Unfit("a decision is for a second player, or shows no plain tuple")
