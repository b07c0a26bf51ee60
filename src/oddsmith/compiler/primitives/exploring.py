"""Writes the operations of `library.intrinsics` that serve only while a game is explored."""

from functools import partial

from oddsmith.compiler.build import cutting, flow
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import numbers, outcomes
from oddsmith.compiler.build.primitive_table import lowers
from oddsmith.compiler.layout.types import NEVER
from oddsmith.compiler.layout.values import (
    Value,
    boolean,
    integer,
    is_tuple_record,
    known,
    parts,
    record,
)
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.code import Status
from oddsmith.compiler.refusals import Unreachable, Unsupported

lowers(intrinsics.is_exploring)(lambda cx: boolean(cx.cuts is not None))


def finish(cx: Context, outcome: Value) -> None:
    """Draft a value, and end the step at the cut `END`."""
    code, size = cx.code, outcomes.write_draft(cx, outcome)
    code.set(code.shared(cuts.STATE + cuts.CUT), cuts.END)
    code.set(code.shared(cuts.STATE + cuts.COUNT), size)
    code.jump(code.stop(Status.DONE))
    raise Unreachable


def described_cut(
    cx: Context, kind: cuts.Kind, count: Value, shown: Value, options: tuple[object, ...] = ()
) -> Value:
    """A cut at which a game can be asked to draft `shown`."""
    cut = cutting.cut(cx, kind, numbers.whole(count))
    cut.shown = shown.type if shown.type != NEVER else None
    cut.options = options
    asked = numbers.compare(cx, "eq", integer(cut.value), integer(cuts.DESCRIBE))
    flow.choose(cx, asked, partial(finish, cx, shown))
    return integer(cut.value)


@lowers(intrinsics.decision)
def _decision(cx: Context, count: Value, shown: Value) -> Value:
    """Options that are always the same are left out of the draft."""
    if is_tuple_record(shown):
        player, offered, seeing = parts(shown)
        if type(options := known(offered)) is tuple:
            shown = record([player, record([]), seeing])
            return described_cut(cx, cuts.Kind.DECISION, count, shown, options)
    return described_cut(cx, cuts.Kind.DECISION, count, shown)


@lowers(intrinsics.earn)
def _earn(cx: Context, amount: Value) -> None:
    if not cx.is_in_main:
        raise Unsupported("a recursive game is not explored in compiled code", "")
    code, cell = cx.code, cx.code.shared(cuts.STATE + cuts.EARNED)
    more = code.real(cx.call_library(intrinsics.to_float, amount).word)
    code.set(cell, code.from_real(code.op(f"fadd double {code.real(code.get(cell))}, {more}")))
