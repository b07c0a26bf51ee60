"""Guarantees that each likely draw is a `Draw` statement, in Python's order of evaluation.

Whatever an expression evaluates before one of its draws is saved in a variable first, and `and`,
`or` and conditional expressions that draw become `if` statements.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.effects import Effect, effects_of
from oddsmith.model.code.syntax import (
    COMPREHENSIONS,
    LOAD,
    STORE,
    assign,
    blocks,
    branch,
    call,
    child_fields,
    children,
    clone,
    mark,
    name,
    negated,
    placed,
    walk,
)
from oddsmith.solver.facts.draws import draw
from oddsmith.solver.facts.purity import acting_hooks, is_pure
from oddsmith.solver.facts.reads import ORDER
from oddsmith.solver.facts.survey import DRAWS
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.lowering.comprehensions import FOLDS, expand, may_fold
from oddsmith.solver.lowering.operands import Operands
from oddsmith.solver.lowering.statements import loop_while
from oddsmith.solver.lowering.templates import shown_in_turn
from oddsmith.solver.paths.signals import NeedsReplay

_SWAPPED = {ast.Lt: "gt", ast.LtE: "ge", ast.Gt: "lt", ast.GtE: "le"}
_STRAIGHT = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_COLLECTING = ("", "list", "tuple", "sorted", "deque")
_GROWERS = ("extend", "update")


def hoist_draws(unit: Unit) -> None:
    """Give every draw in the function a statement of its own."""
    unit.body = _Hoisting(unit).block(unit.body)


class _Hoisting(Operands):
    guarded = False  # whether the statement in hand is inside a `try`

    def block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        outer, self.out = self.out, []
        for statement in body:
            self.statement(statement)
        inner, self.out = self.out, outer
        return inner

    def statement(self, node: Any) -> None:
        if isinstance(node, ast.With | ast.Assert) or not self.unit.draws(node):
            self.out.append(node)
            return None
        match node:
            case ast.Return(ast.IfExp(test, yes, no)):
                ends = [[placed(ast.Return(value), node)] for value in (yes, no)]
                return self.statement(branch(test, list(ends[0]), list(ends[1]), node))
            case ast.Return(value) if value:
                node.value = self.draw(value, tail=True) if self.is_tail(value) else self.do(value)
            case ast.Assign(targets, value):
                return self.assignment(node, targets, value)
            case ast.AugAssign():
                return self.update(node)
            case ast.While(test, body, orelse) if self.unit.draws(test):
                go = self.unit.temporary()
                prelude = self.block([assign(go, test, node)])
                self.out += loop_while(
                    self.unit, prelude, name(go), self.block(body), self.block(orelse), node
                )
                return None
            case ast.Expr() | ast.If() | ast.For() | ast.Match() | ast.Raise():
                field = next(f for f in child_fields(node) if f != "target")
                setattr(node, field, self.do(getattr(node, field)))
        outer, self.guarded = self.guarded, self.guarded or isinstance(node, ast.Try)
        for inner in blocks(node):
            inner[:] = self.block(inner)
        self.guarded = outer
        return self.out.append(node)

    def assignment(self, node: ast.Assign, targets: list[ast.expr], value: ast.expr) -> None:
        unpacks = isinstance(targets[0], ast.Tuple | ast.List) and len(targets) == 1
        if unpacks and not self.unit.survey.handlers:  # it stops at one item too many
            value = self.listed(value)
        value = self.do(value)
        if self.unit.draws(*targets):
            if targets[1:] and isinstance(value, ast.Name):  # one of the targets may rebind it
                self.unsteady.add(value.id)
            value = self.saved(value)
            for target in targets:
                whole = isinstance(target, ast.Tuple | ast.List)
                self.out.append(assign(target if whole else self.do(target), value, node))
        else:
            node.value = value
            self.out.append(node)

    def update(self, node: ast.AugAssign) -> None:
        target: Any = node.target
        if (
            isinstance(target, ast.Name)
            and self.is_steady(target)
            and not self.may_be_unbound(target)
        ):
            node.value = self.do(node.value)
            self.out.append(node)
            return
        if not isinstance(target, ast.Name):
            self.parts(target, then_draws=True)
        loaded, value = clone(target), self.unit.temporary()
        loaded.ctx = LOAD
        self.out.append(assign(value, loaded, node))
        change = self.do(node.value)
        self.out.append(placed(ast.AugAssign(ast.Name(value, STORE), node.op, change), node))
        self.out.append(assign(target, name(value), node))

    def may_be_unbound(self, target: ast.Name) -> bool:
        """Whether reading a variable may raise an error that is caught, and so must come first."""
        starts = [
            s for s in self.unit.body if isinstance(s, ast.Assign) and s.lineno < target.lineno
        ]
        known = {*self.unit.parameters, *scopes.writes(*starts)} - self.unit.deleted
        return self.unit.survey.handlers and target.id not in known

    def do(self, node: Any) -> Any:
        if node is None or not self.unit.draws(node) or isinstance(node, ast.GeneratorExp):
            return node
        match node:
            case ast.BoolOp() if acting_hooks(self.unit) & {"__bool__", "__len__"}:
                raise NeedsReplay("a truth test that changes something stands before a draw")
            case ast.BoolOp(op, [first, *rest]):
                result = self.unit.temporary()
                others = rest[0] if len(rest) == 1 else placed(ast.BoolOp(op, rest), node)
                test = name(result) if isinstance(op, ast.And) else negated(name(result))
                more = branch(test, [assign(result, others, node)], [], node)
                return self.after([assign(result, first, node), more], name(result), node)
            case ast.IfExp(test, yes, no):
                result = self.unit.temporary()
                choice = branch(test, [assign(result, yes, node)], [assign(result, no, node)], node)
                return self.after([choice], name(result), node)
            case ast.NamedExpr(target, value):
                value = self.saved(self.do(value))
                self.out.append(assign(target, value, node))
                return clone(value)
            case ast.Compare(left, [op, *ops], [middle, *rest]) if rest and self.unit.draws(*rest):
                left = self.saved(self.do(left))
                middle = self.saved(self.do(middle))
                halves = [ast.Compare(left, [op], [middle]), ast.Compare(clone(middle), ops, rest)]
                return self.do(placed(ast.BoolOp(ast.And(), list(halves)), node))
            case ast.Compare() if chance := self.chance(node):
                return chance
            case ast.Call():
                return self.draw(node) if self.unit.is_draw(node) else self.plain_call(node)
            case ast.Starred(value):
                node.value = self.listed(value)
        if isinstance(node, COMPREHENSIONS):
            return self.comprehension(node, "")
        return self.parts(shown_in_turn(node))

    def after(self, steps: list[ast.stmt], value: ast.expr, like: Any) -> Any:
        self.out += self.block(steps)
        return placed(value, like)

    def comprehension(self, node: Any, fold: str) -> Any:
        first = node.generators[0]
        source, first.iter = first.iter, ast.Constant(None)
        by_chance = self.unit.draws(node) or self.unit.is_reveal(source)
        first.iter = source
        if by_chance:
            return self.after(*expand(self.unit, node, fold), node)
        first.iter = self.do(source)
        return None if fold else node

    def listed(self, node: ast.expr) -> Any:
        """`node` for a consumer that takes all its items at once."""
        drawing = isinstance(node, ast.GeneratorExp) and self.unit.draws(node)
        if drawing and not self.unit.survey.tells_stops_apart:
            return ast.copy_location(_as_list(node), node)  # type: ignore[arg-type]
        return node

    def plain_call(self, node: ast.Call) -> Any:
        unit, word = self.unit, self.unit.library_name(node)
        if node.args and isinstance(source := node.args[0], ast.GeneratorExp | ast.ListComp):
            others = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
            alone = not node.keywords and (len(node.args) == 1 or word == "next")
            if (
                word in FOLDS
                and alone
                and all(map(self.is_inert, others))
                and may_fold(unit, source, word)
            ):
                folded = self.comprehension(source, word)
                if folded and word == "next":
                    node.args[0] = placed(call("_o_iter", folded), node)
                return folded if folded and word != "next" else node
            grows = Effect.ADDS in unit.effects(node) and getattr(node.func, "attr", "") in _GROWERS
            eager = Effect.EAGER in unit.effects(node) or (grows and self.only_rolls(source))
            if eager and word not in _COLLECTING and isinstance(source, ast.GeneratorExp):
                # It looks at each element as it comes, so none may change or fail afterwards.
                eager = unit.may("folds", source) and not unit.survey.handlers
                mark(source, watched=eager)
            spreads = any(keyword.arg is None for keyword in node.keywords)
            if eager and not spreads and all(map(self.is_inert, others)):
                node.args[0] = self.listed(source)
                if node.args[0] is not source and word not in _COLLECTING:
                    self.keep_in_step(node, word)
        return self.parts(node)

    def keep_in_step(self, node: Any, word: str) -> None:
        """Python uses a key or a first value between the draws, which may change what it sees."""
        source, named = node.args[0], {keyword.arg: keyword for keyword in node.keywords}
        starts = [*node.args[1:], *(named[k].value for k in named.keys() & {"start"})]
        for start in starts:
            if isinstance(start, ast.Name):
                guard = call("_o_settled", self.unit.withdrawal("folds", source), clone(start))
                self.out.append(placed(ast.Expr(guard), node))
        if word in ("min", "max") and "key" in named and not starts:
            key = named["key"].value
            given = [name(variable) for variable in scopes.reads(key)]
            if not all(Effect.PURE in effects_of(self.unit.value_of(part)) for part in given):
                source.elt = placed(call("_o_keyed", self.saved(key), source.elt), source.elt)
                source.reads = ORDER
                node.keywords.remove(named["key"])
                node.func, node.args = placed(name("_o_by_keys"), node), [node.func, source]

    def is_inert(self, node: ast.expr) -> bool:
        """Whether an argument is and does the same before and after a series of draws."""
        if isinstance(node, ast.Lambda):
            own = {argument.arg for argument in node.args.args}
            steady = all(n.id in own or self.is_steady(n) for n in walk([node]) if hasattr(n, "id"))
            looks = any(isinstance(part, ast.Attribute | ast.Subscript) for part in walk([node]))
            return steady and not looks and is_pure(self.unit, node)
        if callable(value := self.unit.value_of(node)):
            return Effect.PURE in effects_of(value)
        literal = isinstance(node, ast.Constant | ast.UnaryOp | ast.List | ast.Tuple)
        return all(map(self.is_inert, children(node))) if literal else self.is_steady(node)

    def only_rolls(self, node: Any) -> bool:
        """Whether the elements are plain rolls, which cannot see the collection that they join."""
        match node.elt, node.generators:
            case ast.Call(_, args, []) as roll, [ast.comprehension(_, numbers, [])]:
                return (
                    self.unit.draw_word(roll) in ("randint", "randrange")
                    and self.unit.library_name(numbers) == "range"
                    and all(isinstance(part, ast.Name | ast.Constant) for part in args)
                    and not self.unit.survey.handlers
                )
        return False

    def is_tail(self, node: ast.expr) -> bool:
        if self.guarded or not (isinstance(node, ast.Call) and self.unit.is_draw(node)):
            return False
        word = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        return not hasattr(node, "drawn") and (
            word in self.unit.survey.defined or word not in DRAWS
        )

    def draw(self, node: Any, *, tail: bool = False) -> Any:
        # A statement that is re-run for the sake of its hidden draws cannot also branch inline.
        self.parts(node, then_draws=node.lineno in self.unit.hidden_draw_lines)
        callee, args = node.func, [*node.args, *(keyword.value for keyword in node.keywords)]
        keywords = tuple(keyword.arg for keyword in node.keywords)
        if None in keywords or any(isinstance(part, ast.Starred) for part in args):
            gathered = ast.Call(name("_o_gather"), node.args, node.keywords)
            callee, args, keywords = name("_o_spread"), [callee, gathered], ()
        elif tail and all(isinstance(part, ast.Name | ast.Attribute) for part in walk([callee])):
            listed = ast.Tuple(list(map(clone, args)), LOAD)
            later = call("_o_TailCall", clone(callee), listed, ast.Constant(keywords))  # type: ignore[arg-type]
            self.out.append(branch(call("_o_recurs", clone(callee)), [ast.Return(later)], [], node))
        step = draw(self.unit.temporary(), callee, args, node)
        step.keywords = keywords
        step.reads, step.array_reads = (getattr(node, k, ORDER) for k in ("reads", "array_reads"))
        self.out.append(step)
        return placed(name(step.target.id), node)  # type: ignore[attr-defined]

    def chance(self, node: Any) -> Any:
        """`random() < p` as one draw with two results, for any side and any inequality."""
        op = type(node.ops[0])
        sides = node.left, node.comparators[0]
        for (uniform, bound), words in ((sides, _STRAIGHT), (sides[::-1], _SWAPPED)):
            if len(node.ops) == 1 and op in words and self.is_uniform(uniform, bound):
                if self.unit.draws(bound, uniform.func, *uniform.args) or self.unit.has_hidden_draw(
                    node
                ):
                    return None
                sizes = [*uniform.args, *(keyword.value for keyword in uniform.keywords)]
                args = [uniform.func, name(f"_o_{words[op]}"), bound, *sizes]
                step = draw(self.unit.temporary(), name("_o_chance"), args, node)
                step.array_reads = getattr(node, "array_reads", ORDER)
                self.out.append(step)
                return placed(name(step.target.id), node)  # type: ignore[attr-defined]
        return None

    def is_uniform(self, node: Any, bound: ast.expr) -> bool:
        if not isinstance(node, ast.Call) or any(part.arg != "size" for part in node.keywords):
            return False
        plain = len(node.args) <= 1 and not any(isinstance(a, ast.Starred) for a in node.args)
        # With a bound that cannot change, the order is of no account whatever the callee is.
        word = self.unit.draw_word(node) or (
            getattr(node.func, "attr", getattr(node.func, "id", ""))
            if self.is_steady(bound)
            else ""
        )
        own = word in self.unit.survey.defined
        return word in ("random", "rand", "random_sample") and plain and not own


def _as_list(node: ast.GeneratorExp) -> ast.ListComp:
    listed = ast.ListComp(node.elt, node.generators)
    vars(listed).update(vars(node))
    return listed
