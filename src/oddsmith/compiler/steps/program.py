"""Writes the code round a model that is to be explored, and makes machine code of one step."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from oddsmith.compiler.build import constants, cutting, flow
from oddsmith.compiler.build.frames import Routine, Variable
from oddsmith.compiler.build.operations import functions, game_copies
from oddsmith.compiler.layout.image import Image
from oddsmith.compiler.layout.outcomes import read_outcome
from oddsmith.compiler.layout.types import Type
from oddsmith.compiler.layout.values import integer
from oddsmith.compiler.library import decisions, intrinsics, outcome_table
from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.code import CHANGING, Status
from oddsmith.compiler.llvm.native import Native, machine_code
from oddsmith.compiler.primitives.exploring import described_cut, finish
from oddsmith.compiler.program import Main, lower
from oddsmith.compiler.refusals import NotCompilable
from oddsmith.compiler.steps.listing import Listing
from oddsmith.compiler.steps.stopping import Stop, add_stops
from oddsmith.model.code import scopes
from oddsmith.model.code.additions import addition, with_guarded_terms
from oddsmith.model.code.syntax import SCOPES, call, name, placed, rewrite
from oddsmith.model.reading import Model

_MAIN = re.compile(r"^define i64 @play\(.*?^}", re.MULTILINE | re.DOTALL)
_ADDRESS = re.compile(r"^ *(\S+) = inttoptr i64 (\S+) to ptr$", re.MULTILINE)
_UNMARKED = rf"\1.bare = and i64 \2, {2**48 - 1}\n\1 = inttoptr i64 \1.bare to ptr"


@dataclass(frozen=True)
class Step:
    """The machine code of a step, and what its words mean."""

    native: Native
    stops: dict[int, Stop]
    """By the number of the cut."""
    outcome: Type
    reasons: dict[int, str]
    image: Image
    roots: int
    """The address of the constants."""

    def read(self, words: list[int], cut: int = cuts.END) -> Any:
        """The value of a draft: an outcome, or what is shown at a cut."""
        typ = self.outcome if cut == cuts.END else cast(Type, self.stops[cut].cut.shown)
        return read_outcome(iter(words), typ, self.image.objects)


def compile_step(model: Model, start: Any = None, totals: Mapping[str, int] | None = None) -> Step:
    """Compile a game, or a chain from its first state.

    What the model's own function adds to the variables in `totals` is not kept. It is earned, times
    the sign that is given.
    """
    program = lower(model, start, partial(_Game, totals=totals or {}))
    game, found = cast(_Game, program.main), _MAIN.search(program.text)
    assert found
    listing = Listing(found[0])
    stops = add_stops(listing, game.cuts, game.steady, game.done)
    text = _ADDRESS.sub(_UNMARKED, program.text.replace(found[0], listing.text()))
    try:
        if "ptrtoint" in text:
            raise RuntimeError("an object lies outside the arena")
        native = machine_code(text)
    except RuntimeError:  # LLVM's, if what is live at a cut is not a word
        code = model.function.__code__
        reason = "it draws in the middle of an operation that cannot be put off."
        raise NotCompilable(code.co_filename, code.co_firstlineno, reason) from None
    image = Image(program.constants)
    roots = image.store([word for obj, typ in program.roots for word in image.encode(obj, typ)])
    return Step(
        native, dict(enumerate(stops, cuts.START)), game.outcome, program.reasons, image, roots
    )


class _Game(Main):
    """Writes the main function as one game, or as a chain's steps without end."""

    suffix = ".step.ll"

    def __init__(self, *args: Any, fixed_arguments: bool, totals: Mapping[str, int]) -> None:
        super().__init__(*args, fixed_arguments=fixed_arguments)
        cx, code = self._cx, self._cx.code
        self._totals = totals
        self.cuts = cx.cuts = list[cuts.Cut]()
        self.steady = {code.status, *map(code.port, CHANGING)}
        self.done = code.stop(Status.DONE).name
        code.keeps_casts = False

    def write(self) -> None:
        cx, code = self._cx, self._cx.code
        cutting.cut(cx, cuts.Kind.NOTHING)
        routine = self._routine()
        if not self._start:
            game_copies.copy_for_game(cx, self._model)
            outcome = functions.invoke(cx, routine, self._arguments(routine.tree))
            self.outcome = outcome.type
            finish(cx, outcome)
        state, head = Variable(cx, "state", cx.slot("state")), code.new_block()
        with cx.within("start"):
            first = constants.constant(cx, self._start[0])
            state.write(cx, cx.call_library(outcome_table.as_state, first))

        def turn() -> None:
            described_cut(cx, cuts.Kind.STEP, integer(1), state.read(cx))
            given = self._arguments(routine.tree) | {str(self._model.state_name): state.read(cx)}
            after = functions.invoke(cx, routine, given)
            state.write(cx, cx.call_library(outcome_table.as_state, after))

        code.jump(head)
        code.start(head)
        flow.repeat(cx, turn, head)

    def _routine(self) -> Routine:
        cx, key = self._cx, "with rewards"
        routine = functions.routine_of(cx, self._model.function)
        if self._totals and key not in cx.findings.memo:
            with_guarded_terms(routine.tree, self._totals, _summable)
            cx.findings.memo[key] = rewrite(routine.tree, self._earning)
            for word, sign in self._totals.items():
                _earn_first_value(routine.tree, word, sign)
        return routine

    def _earning(self, node: Any) -> Any:
        found = addition(node)
        if found and found.way in "+-" and getattr(found.target, "id", None) in self._totals:
            sign = self._totals[ast.unparse(found.target)] * (1 if found.way == "+" else -1)
            return _earned(sign, found.amount, node)
        return node if isinstance(node, SCOPES) else rewrite(node, self._earning)


def _earn_first_value(tree: Any, total: str, sign: int) -> None:
    """Empty a total as soon as it is set, so that a state's worth counts it from there on."""
    after = [at + 1 for at, node in enumerate(tree.body) if total in scopes.writes(node)]
    at, like = max(after, default=0), tree.body[0]
    emptied = placed(ast.AugAssign(ast.Name(total, ast.Store()), ast.Sub(), name(total)), like)
    first = call(ast.Constant(cast(Any, decisions.first_total)), name(total))
    tree.body[at:at] = [_earned(sign, first, like), emptied]


def _earned(sign: int, amount: ast.expr, like: ast.AST) -> ast.stmt:
    signed = ast.BinOp(ast.Constant(sign), ast.Mult(), amount)
    earning = ast.Call(ast.Constant(cast(Any, intrinsics.earn)), [signed], [])
    return ast.fix_missing_locations(ast.copy_location(ast.Expr(earning), like))


def _summable(term: ast.expr) -> ast.expr:
    return call(ast.Constant(cast(Any, decisions.summable)), term)
