"""Marks the places at which a game that is being explored stops."""

from collections.abc import Iterator
from contextlib import contextmanager

from oddsmith.compiler.build.context import Context
from oddsmith.compiler.llvm.code import Word
from oddsmith.compiler.llvm.cuts import VALUE, Cut, Kind
from oddsmith.compiler.refusals import Unsupported
from oddsmith.model.rng import variates


def cut(cx: Context, kind: Kind, count: Word = 1) -> Cut:
    """Stop here, and go on with the value that the next step is given."""
    assert cx.cuts is not None
    if not cx.is_in_main:
        raise Unsupported("a recursive function that draws is not explored in compiled code", "")
    code = cx.code
    before, after = code.block, code.new_block()
    code.jump(after)
    code.start(after)
    cx.counts.effects += kind != Kind.NOTHING
    cx.cuts.append(
        Cut(kind, cx.place, before.name, after.name, count, code.get(code.shared(VALUE)))
    )
    return cx.cuts[-1]


def draw(cx: Context, kind: Kind, count: Word) -> str:
    """The register that holds a draw."""
    if any(frame.routine.home.__globals__ is vars(variates) for frame in cx.frame.callers()):
        cx.give_up("this kind of draw is not explored in compiled code")
    return cut(cx, kind, count).value


@contextmanager
def loop_head(cx: Context, wanted: bool = True) -> Iterator[None]:
    """Let games merge here, at the start of a turn of a user's loop, if that turn draws."""
    is_chain = any(each.kind == Kind.STEP for each in cx.cuts or ())  # only its states are stored
    if cx.cuts is None or is_chain or not (wanted and cx.is_in_main and cx.frame.routine.is_users):
        yield
        return
    head, count = cut(cx, Kind.NOTHING), len(cx.cuts)
    try:
        yield
    finally:
        head.is_kept = any(each.kind != Kind.NOTHING for each in cx.cuts[count:])
