"""Branches, loops, and the points at which branches meet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from oddsmith.compiler.build.context import Context
from oddsmith.compiler.layout.types import Either, join_all
from oddsmith.compiler.layout.values import NONE, Value
from oddsmith.compiler.llvm.code import Block, Word
from oddsmith.compiler.refusals import Mismatch, Unreachable

Arm = Callable[[], Value | None]


class Merge:
    """A point that several ways through the code come to, each with a value."""

    def __init__(self, cx: Context) -> None:
        self._cx = cx
        self._arms: list[tuple[Block, Value]] = []

    def arrive(self, value: Value) -> None:
        code = self._cx.code
        self._arms.append((code.block, value))
        code.block = Block("left", closed=True)

    def arm(self, write: Arm) -> bool:
        return self._cx.attempt(lambda: self.arrive(write() or NONE))

    def finish(self) -> Value:
        cx, code = self._cx, self._cx.code
        if not self._arms:
            raise Unreachable
        code.block = self._arms[0][0]
        if len(self._arms) == 1:
            return self._arms[0][1]
        typ = join_all(value.type for _, value in self._arms)
        meeting, sources, rows = code.new_block(), [], []

        def come(value: Value) -> None:
            rows.append(cx.convert(value, typ).words)
            sources.append(code.block.name)
            code.jump(meeting)

        for code.block, value in self._arms:
            cx.attempt(partial(come, value))
        code.start(meeting)
        words: list[Word] = []
        for column in zip(*rows, strict=False):
            pairs = ", ".join(f"[{w}, %{name}]" for w, name in zip(column, sources, strict=True))
            words.append(column[0] if len(set(column)) == 1 else code.op(f"phi i64 {pairs}"))
        return Value(typ, tuple(words))


def choose(cx: Context, condition: Value, then: Arm, otherwise: Arm = lambda: None) -> Value:
    """`then() if condition else otherwise()`. Only the live arm of a known condition is read."""
    if isinstance(condition.word, int):
        return (then if condition.word else otherwise)() or NONE
    code, merge = cx.code, Merge(cx)
    yes, no = code.new_block(), code.new_block()
    code.branch(code.bit(condition.word), yes, no)
    for code.block, arm in ((yes, then), (no, otherwise)):
        merge.arm(arm)
    return merge.finish()


def split(cx: Context, value: Value, action: Callable[[Value], Value | None]) -> Value:
    """Apply `action` to a value, writing it once for each shape that the value can have.

    A shape that does not suit the action hands the trial back, provided that another does suit it.
    """
    typ, code = value.type, cx.code
    if not isinstance(typ, Either):
        return action(value) or NONE
    if not typ.members:
        cx.give_up("a value is missing")
    blocks = [code.new_block() for _ in typ.members]
    cases = " ".join(f"i64 {tag}, label %{block.name}" for tag, block in enumerate(blocks) if tag)
    code.close(f"switch i64 {value.word}, label %{blocks[0].name} [{cases}]", *blocks)
    merge, first, suited = Merge(cx), len(cx.refusals), False
    for code.block, member in zip(blocks, typ.members, strict=True):
        before = len(cx.refusals)
        with cx.within(member.shape):
            merge.arm(partial(action, Value(member, value.words[1 : 1 + member.width])))
        suited |= len(cx.refusals) == before
    if suited:
        cx.refusals[first:] = [r for r in cx.refusals[first:] if not isinstance(r, Mismatch)]
    return merge.finish()


def split_both(
    cx: Context, first: Value, second: Value, action: Callable[[Value, Value], Value | None]
) -> Value:
    return split(cx, first, lambda a: split(cx, second, lambda b: action(a, b)))


def count_up(cx: Context, start: Word, stop: Word, body: Callable[[Word], object]) -> None:
    """Write `for index in range(start, stop): body(index)`."""
    code = cx.code
    cell, head, inside, done = code.cell(), code.new_block(), code.new_block(), code.new_block()
    code.set(cell, start)
    code.jump(head)
    code.start(head)
    index = code.get(cell)
    code.branch(code.op(f"icmp slt i64 {index}, {stop}"), inside, done)
    code.start(inside)
    code.set(cell, code.op(f"add nsw i64 {index}, 1"))
    repeat(cx, lambda: body(index), head)
    code.start(done)


def repeat(cx: Context, body: Callable[[], object], head: Block) -> None:
    """Write the body of a loop, and the jump back to its head."""
    cx.loops += 1
    if cx.attempt(body):
        cx.code.go_round(head)
    cx.loops -= 1
