"""Guarantees a Python function for each cut that takes games from it to the next cuts.

The draw in a segment is a plain `for` loop over its branches. For `total += rng.randint(1, 6)`:

    for key, weight in batch:
        kept, left, rng, total = unpack(key)
        branches, lost, restore, frozen = call(site, rng.randint, (1, 6), (kept, left, rng, total))
        for value, chance in branches:
            total = total_before       # or, if anything mutable is in play, restore(value)
            total += value
            key = (*frozen[:3], total)
            games[key] = games.get(key, 0) + weight * chance
"""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from oddsmith.model.code.effects import Effect
from oddsmith.model.code.syntax import LOAD, STORE, assign, branch, call, is_same, name, walk
from oddsmith.solver.facts.unit import KEPT, Unit
from oddsmith.solver.lowering.segments.call_sites import Site
from oddsmith.solver.lowering.segments.cuts import LOSSES, Point
from oddsmith.solver.lowering.segments.flow import Node
from oddsmith.solver.lowering.segments.template import Template, listed
from oddsmith.solver.paths.replay import SEGMENT

_CALL_RESULTS = ("_o_branches", "_o_lost", "_o_restore", "_o_frozen")


def write_segment(unit: Unit, points: dict[Node, Point], point: Point) -> Callable[..., Any]:
    """The function for the segment that starts at `point`.

    It is called as `f(batch, games)`, or in a region as `f(key, row, numbers)`. If it is replayed,
    `f(key)` returns the index of the next cut and the key there.
    """
    return _Writer(unit, points, point).function(SEGMENT)


class _Branching:
    """What is known inside the loop over the branches of a draw."""

    def __init__(self, live: Iterable[str], assigned: Iterable[str]) -> None:
        self.live, self.assigned = set(live), set(assigned)


class _Writer(Template):
    def __init__(self, unit: Unit, points: dict[Node, Point], point: Point) -> None:
        super().__init__(unit)
        self.points, self.point = points, point
        self.style = "replay" if point.replayed else "chain" if point.region else "sweep"
        self.targets: set[int] = set()
        self.watched = unit.context.runtime["_o_check_sometimes"] is not None and self._may_mutate()
        depth = 3 if self.style == "sweep" else 2
        self.say(depth, f"{listed(point.variables)} = _o_unpack(_o_key)")
        self.guarded(depth, None, lambda: self.path(point.node, depth + 1, None, first=True))
        body, self.lines = self.lines, []
        signature = {
            "replay": "_o_key",
            "chain": "_o_key, _o_row, _o_to",
            "sweep": "_o_batch, _o_to",
        }
        self.say(1, f"def {SEGMENT}({signature[self.style]}):")
        if unit.globals:
            self.say(2, f"global {', '.join(unit.globals)}")
        for index in self.targets:
            self.say(2, f"_o_to{index} = _o_to[{index}]")
        if self.style == "sweep":
            self.say(2, "for _o_key, _o_w in _o_batch:")
        self.lines += body

    def guarded(self, depth: int, loop: _Branching | None, write: Callable[[], None]) -> None:
        """Code in which the game may be rejected, or raise an exception that it does not catch."""
        self.say(depth, "try:")
        write()
        self.say(depth, "except _o_ENDINGS as _o_error:")
        self.send_rarely(depth + 1, f"_o_ended(_o_error, {KEPT})", "_o_p" if loop else None)

    def path(
        self, node: Node | None, depth: int, loop: _Branching | None, first: bool = False
    ) -> None:
        while node is not None and (first or node not in self.points):
            first = False
            if node.kind == "draw":
                return self.draw(node, depth)
            if loop:
                loop = _Branching(loop.live, loop.assigned | node.writes)
            if node.kind == "do":
                self.attempt(node, depth, loop, self.piece(node.code))
            elif node.kind == "test":
                if node.handler:
                    truth = assign("_o_test", call("_o_bool", node.code), node.code)
                    self.attempt(node, depth, loop, self.piece(truth))
                self.say(depth, f"if {'_o_test' if node.handler else self.piece(node.code)}:")
                self.path(node.next, depth + 1, loop)
            node = node.other if node.kind == "test" else node.next
        return self.arrive(node, depth, loop) if node else None

    def attempt(self, node: Node, depth: int, loop: _Branching | None, line: str) -> None:
        """One line, whose exceptions go to the node's handler if it has one."""
        if node.handler is None:
            return self.say(depth, line)
        self.say(depth, "try:")
        self.say(depth + 1, line)
        self.say(depth, "except _o_Exception as _o_error:")
        self.say(depth + 1, f"{node.handler.code} = _o_caught(_o_error)")
        changed = loop and _Branching(loop.live, loop.assigned | {node.handler.code})
        return self.arrive(node.handler, depth + 1, changed)

    def draw(self, node: Node, depth: int) -> None:
        step, result = node.code, node.code.target.id
        assert node.next is not None
        later = [] if node.next in self.points else self._following(node.next)
        needed = node.next.live | (
            node.handler.live - {node.handler.code} if node.handler else set()
        )
        live = (KEPT, *sorted(needed - {KEPT, result}))
        read = set().union(*(part.reads for part in later))
        written = set().union(*(part.writes for part in later))
        touched = tuple(at for at, variable in enumerate(live) if variable in read)
        site = Site(step, self.unit.failed, touched, guarded=node.handler is not None)
        site.file = self.unit.function.__code__.co_filename
        site.node, site.live = node, live
        parts = [ast.Tuple(list(items), LOAD) for items in (step.args, map(name, live))]
        asked = call("_o_call", self.unit.constant(site), step.callee, *parts)
        results = ast.Tuple([ast.Name(word, STORE) for word in _CALL_RESULTS], STORE)
        if self.watched:
            self.say(depth, "_o_check_sometimes()")
        self.attempt(node, depth, None, self.piece(assign(results, asked, step)))
        self.say(depth, "for _o_key, _o_p in _o_lost:")
        self.send_rarely(depth + 1, f"({LOSSES}, _o_key)", "_o_p")
        self.say(depth, f"{listed(f'_o_f_{variable}' for variable in live)} = _o_frozen")
        resets = [variable for variable in live if variable in written]
        for variable in resets:
            self.say(depth, f"_o_b_{variable} = {variable}")
        self.say(depth, f"for {result}, _o_p in _o_branches:")
        loop = _Branching(live, [result])

        def body() -> None:
            self.say(depth + 2, "if _o_restore:")
            self.say(depth + 3, f"{result}, ({listed(live)}) = _o_restore({result})")
            raised = is_same(call("_o_type", name(result)), name("_o_Raised"))
            error = call("_o_again", ast.Attribute(name(result), "error", LOAD))
            reraise = branch(raised, [ast.Raise(error, None)], [], step)
            self.attempt(node, depth + 3, loop, self.piece(reraise))
            if resets:
                self.say(depth + 2, "else:")
                self.say(depth + 3, "; ".join(f"{word} = _o_b_{word}" for word in resets))
            self.path(node.next, depth + 2, loop)

        self.guarded(depth + 1, loop, body)
        self.say(depth, "continue" if self.style == "sweep" else "return")

    def arrive(self, node: Node, depth: int, loop: _Branching | None) -> None:
        """Freeze the game and send it to the cut at `node`."""
        point = self.points[node]
        packed = f"_o_key = _o_pack(({listed(point.variables)}))"
        if self.watched:
            self.say(depth, "_o_check_sometimes()")
        if loop is None:
            self.say(depth, packed)
        else:
            new = [v for v in point.variables if v in loop.assigned or v not in loop.live]

            def key(form: str) -> str:
                parts = (form.format(v) if v in new else f"_o_f_{v}" for v in point.variables)
                return f"_o_key = {listed(parts)}"

            self.say(depth, f"if _o_restore: {packed}")
            if new:
                whole = " is ".join(f"_o_type({variable})" for variable in new)
                self.say(depth, f"elif {whole} is _o_int: {key('{}')}")
            self.say(depth, "else:")
            self.say(depth + 1, "_o_memo = {}" if new else "pass")
            self.say(depth + 1, key("_o_freeze({}, _o_memo)"))
            if new:
                self.say(depth + 1, f"if _o_memo: {packed}")
        self.send(depth, point.index, "_o_key", "_o_p" if loop else None)
        if self.style != "replay":
            self.say(depth, "continue" if loop or self.style == "sweep" else "return")

    def send(self, depth: int, index: int, key: str, chance: str | None) -> None:
        if self.style == "replay":
            return self.say(depth, f"return {index}, {key}")
        games = f"_o_to{index}"
        self.targets.add(index)
        if self.style == "sweep":
            weight = f"_o_w * {chance}" if chance else "_o_w"
            return self.say(depth, f"{games}[{key}] = {games}.get({key}, _o_zero) + {weight}")
        self.say(depth, f"_o_at = {games}[{key}]")
        added = f"_o_row.get(_o_at, _o_zero) + {chance}" if chance else "_o_one"
        return self.say(depth, f"_o_row[_o_at] = {added}")

    def send_rarely(self, depth: int, ending: str, chance: str | None) -> None:
        """The same as `send`, for an index and a key, in code that is quicker to compile."""
        if self.style == "replay":
            return self.say(depth, f"return {ending}")
        if self.style == "sweep":
            return self.say(depth, f"_o_send(_o_to, {ending}, _o_w{' * _o_p' if chance else ''})")
        return self.say(depth, f"_o_send(_o_to, {ending}, {chance or '_o_one'}, _o_row)")

    def _following(self, start: Node) -> list[Node]:
        found = [start]
        for node in found:
            found += [n for n in node.successors if n not in self.points and n not in found]
        return found

    def _may_mutate(self) -> bool:
        """Whether the segment might change a shared value."""
        if self.unit.survey.hooks or self.unit.survey.lookups_have_effects:
            return True
        steps = [node.code for node in self.point.inside if node.kind in ("do", "test", "draw")]
        for part in walk(steps):
            if isinstance(part, ast.Attribute | ast.Subscript) and type(part.ctx) is not ast.Load:
                return True
            if isinstance(part, ast.AugAssign) and not self._only_counts(part):
                return True
            if isinstance(part, ast.Call) and not _is_inert(self.unit, part):
                return True
        return False

    def _only_counts(self, node: ast.AugAssign) -> bool:
        """Whether an update such as `n += 1` cannot be one of a list or an array."""
        number = isinstance(node.value, ast.Constant) and type(node.value.value) in (int, float)
        return number and not (isinstance(node.op, ast.Mult) or self.unit.survey.holds_arrays)


def _is_inert(unit: Unit, node: ast.Call) -> bool:
    return Effect.PURE in unit.effects(node) and not node.keywords
