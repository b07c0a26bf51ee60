"""Lifts a loop that is one game, such as a walk or a wait for a six, with all its rounds.

while purse > 0:                      def run():
    purse += bet()                        purse, bets = 10, 0
    bets += 1                 ->          while purse > 0: ...
print(bets)                               return (bets,)
"""

import ast
import re
from copy import deepcopy
from types import ModuleType
from typing import Any, TypeVar

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, children, clone, placed, rewrite, walk
from oddsmith.model.shared.reach import ATOMS, is_array
from oddsmith.script.rounds.asides import without
from oddsmith.script.rounds.lifted import Lifted, Round
from oddsmith.script.rounds.tallies import Tally, only_added_to, places_of
from oddsmith.script.rounds.unknown import Unknown
from oddsmith.script.source.additions import added
from oddsmith.script.source.loops import Loop, exits
from oddsmith.script.source.outline import Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import called_name, declared_global

L = TypeVar("L", bound=ast.For | ast.While)

_ROUNDS = "rounds played"


def the_one_game(
    outline: Outline, loops: list[Loop], line: int | None, refused: list[Loop]
) -> Loop | None:
    """The outermost loop that holds every draw and reads as one game, or the one at `line`.

    It is no answer to a script that keeps tallies in a `refused` loop around it.
    """
    rest = [s for s in outline.module.body if not isinstance(s, SCOPES)]
    draws = set(outline.draws_in(part for s in rest for part in outline.reached(s)))
    counted = {loop.node: loop for loop in loops}
    owners: dict[ast.AST, Any] = {outline.module: None}
    found = []
    for parent in walk([outline.module]):
        owner = parent if isinstance(parent, ast.FunctionDef) else owners[parent]
        owners.update(dict.fromkeys(children(parent), owner))
        if isinstance(node := parent, ast.For | ast.While) and line in (None, node.lineno):
            inside, whole = outline.reached(node), _with_breaks(node)
            holds = outline.draws(node) and (line or draws <= set(outline.draws_in(inside)))
            if holds and _is_a_game(whole, counted.get(node)) and "input" not in mentioned(*inside):
                count = counted[node].count if node in counted else placed(ast.Constant(1), node)
                loop = Loop(node, [whole], "", count, owner, kind="whole run")
                found.append((len(walk(inside)), loop))
    found = [pair for pair in found if line or not _is_tallied(pair[1], refused, outline)]
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _with_breaks(loop: L) -> L:
    """A copy that leaves by `break` where the loop itself exits or returns its variables."""

    def change(node: Any) -> Any:
        match node:
            case ast.Return(value) if not any(
                isinstance(n, ast.Call | ast.Constant | ast.Compare)
                for n in walk(filter(None, [value]))
            ):
                return ast.copy_location(ast.Break(), node)
            case ast.Expr(ast.Call() as call) if called_name(call) in ("exit", "quit"):
                return ast.copy_location(ast.Break(), node)
        return node if isinstance(node, (ast.For, ast.While, *SCOPES)) else rewrite(node, change)

    return loop if loop.orelse else rewrite(clone(loop), change)


def _is_tallied(game: Loop, refused: list[Loop], outline: Outline) -> bool:
    own = set(walk([game.node]))
    around = [
        x for x in refused if x.node not in own and game.node in walk(outline.reached(x.node))
    ]
    return any(added(node) for loop in around for node in walk(loop.body) if node not in own)


def _is_a_game(node: ast.For | ast.While, counted: Loop | None) -> bool:
    """Whether it ends on a result, or follows a value as it moves."""
    if exits(node.body, ast.Return) or (counted and counted.named_as_trials):
        return False
    if exits(node.body, ast.Break):
        return True
    if not counted:
        return isinstance(node, ast.While) and not isinstance(node.test, ast.Constant)
    assignments = [n for n in walk(counted.body) if isinstance(n, ast.Assign | ast.AugAssign)]
    reset = scopes.writes(*(n for n in assignments if not scopes.reads(n) & {*scopes.writes(n)}))
    moving = {*scopes.writes(*assignments), *(base_of(t) for t in stored_into(node))} - {*reset}
    records = [
        step[1] for n in walk(counted.body) if isinstance(n, ast.Expr) and (step := added(n))
    ]
    followed = mentioned(*records)
    followed |= mentioned(*(n.value for n in assignments if set(scopes.writes(n)) & followed))
    return bool(moving & followed)


class WholeRun(Lifted):
    """All the rounds of a loop, from the values that the script has as it gets there."""

    def round(self) -> Round:
        before = [f"{name} = {text}" for name, text in self._starts.items()]
        readings = "".join(f"{tally.reading}, " for tally in self.tallies)
        body = [*self._written("\n".join(before)), *self._body]
        body += self._written(f"return ({readings})")
        return Round(self._function(body, "", self._constants), self.tallies)

    def _find_tallies(self) -> None:
        known, node, shown = self._known(), self.loop.node, self._shown()
        self._starts: dict[str, str] = {}
        self._constants: dict[str, Any] = {}
        records = {
            name
            for name, use in only_added_to(self._body, self._helpers).items()
            if use.collects and not use.depth and type(known.get(name)) is list
        }
        self._keep_last_items(records & shown, records)
        nodes = [*self._body, *self._helpers]
        rebound = {*scopes.writes(*self._body)}.union(*map(declared_global, self._helpers))
        changed = rebound | {base_of(t) for t in stored_into(node)}
        for name in sorted(changed & mentioned(*nodes) - self._outline.libraries):
            value: Any = known.get(name)
            if isinstance(value, Unknown):
                raise value.error
            items: Any = value.values() if type(value) is dict else value
            flat = type(value) in (list, set, dict) and all(type(x) in ATOMS for x in items)
            if flat or is_array(value) or name in rebound:
                self._constants[f"_{name}"] = value
                self._starts[name] = f"_{name}.copy()" if flat or is_array(value) else f"_{name}"
            if name in shown and name in self._starts:
                self.tallies += _ending(name, value)
        self._copy_objects(shown)
        if not self.tallies:
            self._starts["_rounds"] = "0"
            self.tallies.append(Tally(_ROUNDS, "_rounds", "", "_rounds"))
            loop: Any = self._body[0]
            loop.body[:0] = self._written("_rounds += 1")

    def _copy_objects(self, shown: set[str]) -> None:
        """Each run gets its own copy of the objects whose attributes it sets."""
        values = self.values
        places = [place for name in self.set_attributes for place in places_of(name, values)]
        owners = {re.split(r"[.\[]", at)[0] for at, _ in places} - self._starts.keys()
        objects = {name: values.pop(name) for name in sorted(owners)}
        own, others = (self.reach(part).values for part in (objects, values | self._constants))
        copied = {id(x) for x in own if not callable(x) and not isinstance(x, ModuleType)}
        if objects and copied.isdisjoint(map(id, others)):
            self._constants |= {"_copy": deepcopy, "_objects": [*objects.values()]}
            self._starts[f"[{', '.join(objects)}]"] = "_copy(_objects)"
            numbers = [at for at, value in places if type(value) in (int, float)]
            self.tallies += [
                Tally(at, at, "", at) for at in numbers if at[at.rfind(".") :] in shown
            ]

    def _shown(self) -> set[str]:
        """The variables and attributes that are read as the loop is left, or afterwards."""
        node: Any = self.loop.node
        leaving = {(s.lineno, s.col_offset) for s in exits(self._body[0].body, ast.Break)}  # type: ignore[attr-defined]
        branches = [n.body for n in walk([node]) if isinstance(n, ast.If)]
        last = [body for body in branches if (body[-1].lineno, body[-1].col_offset) in leaving]
        scope = self.loop.owner or self._outline.module
        later = [n for n in walk(scope.body, SCOPES) if getattr(n, "lineno", 0) > node.end_lineno]
        after = [*later, *(statement for block in last for statement in block)]
        reached = [
            part for n in after if isinstance(n, ast.stmt) for part in self._outline.reached(n)
        ]
        members = {f".{n.attr}" for n in walk([*reached, node]) if isinstance(n, ast.Attribute)}
        return scopes.reads(*after) | members

    def _keep_last_items(self, wanted: set[str], records: set[str]) -> None:
        """A list that only grows would keep each way through the game apart from every other."""
        for name in sorted(records):
            appends = [n for n in walk(self._body) if (s := added(n)) and base_of(s[0]) == name]
            if not all(ast.unparse(n).startswith(f"{name}.append(") for n in appends):
                continue
            if name in mentioned(*self._helpers) or any(map(self._outline.draws, appends)):
                continue
            if name in wanted:
                self._starts[last := f"_last_{name}"] = "None"
                self.tallies.append(Tally(f"{name}[-1]", name, "", last))
                for statement in appends:
                    target = placed(ast.Name(last, ast.Store()), statement)
                    statement.value = placed(ast.NamedExpr(target, *statement.value.args), target)
            else:
                texts = set(map(ast.unparse, appends))
                self._body = without(self._body, lambda s, texts=texts: ast.unparse(s) in texts)  # type: ignore[misc]


def _ending(name: str, value: Any) -> list[Tally]:
    if type(value) in ATOMS:
        return [Tally(name, name, "", name)]
    if type(value) is list and len(value) == 1:
        return [Tally(f"{name}[-1]", name, "", f"{name}[-1]")]
    if type(value) in (list, set, dict) and not value:
        return [Tally(f"len({name})", name, "", f"len({name})")]
    return []
