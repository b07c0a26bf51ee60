"""Rewrites a script so that it goes to its trial loops by the shortest way, and asks at each.

Only the top level and the functions that lead to a loop are rewritten. There, a statement that no
loop needs is left out, and each other one becomes a step that may fail without stopping the script:

    try:
        __run__.enter(7)
        sides = int(input())
    except BaseException:
        sides = __run__.fail(7)
"""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, cast

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, clone, rewrite, statements_in, walk
from oddsmith.script.rounds.asides import without
from oddsmith.script.run.needs import Needs, header_of, is_guard
from oddsmith.script.source.additions import added
from oddsmith.script.source.loops import Loop, without_progress_bar
from oddsmith.script.source.outline import Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import (
    DEFINITIONS,
    called_name,
    declared_global,
    read_when_run,
)
from oddsmith.script.source.writing import expression, parsed

RUN = "__run__"


@dataclass(frozen=True)
class Step:
    """A statement of the set-up, with the variables that it reads and changes."""

    node: ast.stmt
    reads: set[str]
    stores: list[str]
    alters: set[str]
    gathers: set[str]
    """Of those, the ones that it stores into where it stands."""
    globals: set[str]
    """The ones that its functions assign."""
    draws: bool
    leads: bool
    """Whether it may get to a trial loop."""


class Plan(Needs):
    """The rewritten script, as `tree`. The script's own tree is left as it is."""

    def __init__(
        self,
        outline: Outline,
        loops: list[Loop],
        settings: Collection[str],
        wanted: Collection[ast.AST] = (),
    ) -> None:
        super().__init__(outline, loops, wanted)
        self.outline, self.loops, self._settings = outline, loops, settings
        self._numbers = {loop.node: number for number, loop in enumerate(loops)}
        self.steps: list[Step] = []
        self.tree = ast.Module(self._block(outline.module.body, None), [])

    def _block(self, body: list[ast.stmt], owner: ast.FunctionDef | None) -> list[ast.stmt]:
        steps = [step for statement in body for step in self._statement(statement, owner)]
        return steps or [ast.copy_location(ast.Pass(), statement) for statement in body[:1]]

    def _statement(self, node: ast.stmt, owner: ast.FunctionDef | None) -> list[ast.stmt]:
        if getattr(node, "module", "") == "__future__":
            return [node]
        if is_guard(node) and isinstance(node, ast.If):
            return self._block(node.body, owner)
        stores = sorted({*scopes.writes(node)} - {"*"})
        if isinstance(node, DEFINITIONS):
            return self._step(node, self._definition(node), stores, read_when_run(node))
        if node not in self.needed:
            shown = [name for name in stores if name in self._outline.displays]
            return parsed(
                "\n".join(f"{name} = {RUN}.unshown({node.lineno})" for name in shown), node
            )
        if not self.opens(node) and node not in self._loops:
            code = self._set(self._asking(node))
            match code:  # the same odds, from a generator that the engines can stand in for
                case ast.Assign(_, ast.Call() as made) if called_name(made) == "SystemRandom":
                    code.value = expression("__import__('random').Random()", node)
            code = _direct(code) if self.leads(node) else code
            return self._step(node, code, stores, self.reads(node))
        copy = _shallow(node)
        for field, value in ast.iter_fields(node):
            if isinstance(value, ast.expr):
                setattr(copy, field, self._asking(without_progress_bar(value)))
        if (
            isinstance(node, ast.For)
            and node not in self._loops
            and (name := ast.unparse(node.target)) in self._settings
        ):
            copy.iter = expression(f"[{RUN}.setting({name!r})]", node)
        if self.opens(node):
            for part in (copy, *_fresh(copy, "handlers"), *_fresh(copy, "cases")):
                for field in ("body", "orelse", "finalbody"):
                    if block := getattr(part, field, None):
                        setattr(part, field, self._block(block, owner))
        if isinstance(node, ast.While) and node not in self._loops and _steps_a_setting(node):
            check: Any = parsed(
                f"try:\n if not 0: break\nexcept BaseException: {RUN}.searches({node.lineno})", node
            )[0]
            check.body[0].test.operand = copy.test
            copy.test, copy.body = expression("True", node), [check, *copy.body]
        if isinstance(copy, ast.With) and mentioned(*copy.items) & self._outline.displays:
            return copy.body
        if node in self._loops:
            taken = [
                f"{name} = {RUN}.left({name!r})"
                for name in stores
                if name not in self._outline.functions
            ]
            asks = parsed(
                f"if {RUN}.takes({self._numbers[node]}): {'; '.join(taken) or 'pass'}", node
            )[0]
            assert isinstance(asks, ast.If)
            asks.orelse, copy = [copy], asks
        header = [] if node in self._loops else header_of(node)
        return self._step(node, copy, stores, set().union(*map(self.reads, header)))

    def _definition(self, node: Any) -> ast.stmt:
        if not any(self.leads(inner) for inner in node.body):
            return node  # type: ignore[no-any-return]
        copy = _shallow(node)
        if isinstance(node, ast.ClassDef):
            copy.body = [
                self._definition(s) if isinstance(s, DEFINITIONS) else s for s in node.body
            ]
        else:
            given = [
                a.arg for a in (*node.args.args, *node.args.kwonlyargs) if a.arg in self._settings
            ]
            lines = "\n".join(f"{name} = {RUN}.setting({name!r})" for name in given)
            own = [s for s in statements_in(node.body) if isinstance(s, ast.Global | ast.Nonlocal)]
            copy.body = [*own, *parsed(lines, node), *self._block(node.body, node)]
        return copy  # type: ignore[no-any-return]

    def _step(
        self, node: ast.stmt, code: ast.stmt, stores: list[str], reads: set[str]
    ) -> list[ast.stmt]:
        number, defines = len(self.steps), isinstance(node, DEFINITIONS)
        opens = not defines and (self.opens(node) or node in self._loops)
        alters = set() if defines or opens else self._outline.changes(node) - set(stores)
        leads = not defines and self.leads(node)
        match drawing := cast(ast.AST, node):
            case ast.Assign([ast.Name()], value):  # a variable may have a function's name
                drawing = value
        draws = not defines and not opens and self._outline.draws(drawing)
        draws |= node in self._loops
        whole = defines or (opens and node not in self._loops)
        gathers = (
            set() if whole else {base_of(t) for t in stored_into(node)} - self._outline.libraries
        )
        called = [] if defines or opens else self._outline.reached(node)[1:]
        assigned = set[str]().union(*map(declared_global, called))
        self.steps.append(Step(node, reads, stores, alters, gathers, assigned, draws, leads))
        kept = [name for name in stores if name not in self._settings or opens]
        targets = "".join(f"{name} = " for name in kept)
        if isinstance(node, ast.Return):
            targets = "return "
        given = "".join(
            f"; {name} = {RUN}.setting({name!r})" for name in stores if name not in kept
        )
        spoilt = "pass" if opens else f"{targets}{RUN}.result{given}"
        step = parsed(
            f"try: {RUN}.enter({number})\n"
            f"except BaseException: {targets}{RUN}.fail({number}){given}\n"
            f"else:\n if {RUN}.leave({number}): {spoilt}",
            node,
        )[0]
        assert isinstance(step, ast.Try)
        if isinstance(code, ast.Return) and code.value and leads:
            checked: Any = parsed(f"{RUN}.returned({number})", node)[0]
            checked.value.args.append(code.value)
            code.value = checked.value
        # These are said once, at the top of the function, since a step names its variables early.
        step.body += without([code], lambda inner: isinstance(inner, ast.Global | ast.Nonlocal))
        return [step]

    def _asking(self, node: Any) -> Any:
        """A copy in which each comprehension that may be a trial loop asks first."""
        if not any(part in self._loops for part in walk([node])):
            return clone(node)
        copy = rewrite(_shallow(node), self._asking)
        if node in self._loops and isinstance(node, ast.expr):
            asks: Any = parsed(f"[0] if {RUN}.takes({self._numbers[node]}) else 0", node)[0]
            asks.value.orelse = copy
            return asks.value
        return copy

    def _set(self, node: Any) -> Any:
        """`node`, with the value that the user has given in place of each first assignment."""
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                if name in self._settings and value and name not in scopes.reads(value):
                    typed = "str" if base_of(value) == "input" else ""
                    return parsed(f"{name} = {typed}({RUN}.setting({name!r}))", node)[0]
            case ast.Assign():
                names = set(scopes.writes(node)) - scopes.reads(node)
                lines = [
                    f"{n} = {RUN}.setting({n!r})" for n in sorted(names) if n in self._settings
                ]
                both: Any = parsed("if True: pass", node)[0]
                both.body = [node, *parsed("\n".join(lines), node)]
                return both
            case ast.stmt() if not isinstance(node, SCOPES):
                return rewrite(node, self._set)
        return node


def _steps_a_setting(node: ast.While) -> bool:
    """Whether each pass moves a variable on by a fixed amount, and hands it to a call."""
    steps = [step for statement in node.body if (step := added(statement))]
    moved = {ast.unparse(target) for target, amount in steps if isinstance(amount, ast.Constant)}
    calls = [n for n in walk([node]) if isinstance(n, ast.Call) and called_name(n) != "print"]
    return not node.orelse and bool(moved & mentioned(*calls))


def _direct(node: Any) -> Any:
    """A call that leads to trials: made in this process, and with no need of `input()`."""
    match node:
        case ast.Call(ast.Name("int" | "float"), [ast.Call(ast.Name("input"))]):
            return expression(f"{RUN}.unanswered({node.lineno})", node)
        case ast.Call(_, [], keywords) if called_name(node) in ("Process", "Thread"):
            given = {keyword.arg: ast.unparse(keyword.value) for keyword in keywords}
            return expression(f"{given.get('target')}(*{given.get('args', ())})", node)
        case ast.Call(ast.Attribute(_, "submit"), [job, *rest], keywords):
            return ast.copy_location(ast.Call(job, rest, keywords), node)
        case ast.Call(ast.Attribute(_, "map" | "imap" | "starmap" as how), [job, jobs]):
            call = f"({ast.unparse(job)})({'*' * (how == 'starmap')}_job)"
            return expression(f"[{call} for _job in {ast.unparse(jobs)}]", node)
        case ast.Call() if (items := without_progress_bar(node)) is not node:
            return _direct(items)
    return rewrite(node, _direct)


def _shallow(node: Any) -> Any:
    kind: Any = type(node)
    copy = kind.__new__(kind)
    vars(copy).update(vars(node))
    return copy


def _fresh(node: ast.AST, field: str) -> list[Any]:
    parts = [_shallow(part) for part in getattr(node, field, ())]
    if parts:
        setattr(node, field, parts)
    return parts
