"""Copies and searches several items at a time, running past the end into spare words.

A short list costs little but the branches on its length, at which the processor has to guess. An
explored game is restored with no spare words, so none of this is for it.
"""

from __future__ import annotations

from oddsmith.compiler.build import flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.memory import alias_hint, items_of, pointer_to, scaled
from oddsmith.compiler.build.operations.numbers import whole
from oddsmith.compiler.build.primitive_table import lowers
from oddsmith.compiler.layout.arena import CHUNK, WINDOW, is_sequence, item_type
from oddsmith.compiler.layout.types import BOOL, INT, LABEL
from oddsmith.compiler.layout.values import Value, boolean, integer
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.llvm.code import Word

_FEW = 24  # words; for more, `memmove` repays its call


def move_last_items(
    cx: Context, target: tuple[Value, Word], source: tuple[Value, Word], count: Word
) -> None:
    """`memory.move_items`, never up within one sequence, and spoiling a few words beyond them."""
    code, width, merge = cx.code, item_type(target[0].type).width, flow.Merge(cx)
    words, long, short = scaled(cx, count, width), code.new_block(), code.new_block()
    code.branch(code.op(f"icmp ugt i64 {words}, {_FEW}"), long, short, ", !prof !0")
    code.start(long)
    merge.arm(lambda: memory.move_items(cx, target, source, count))
    code.start(short)
    to, start = (
        code.op(f"add i64 {items_of(cx, each)}, {scaled(cx, at, 8 * width)}")
        for each, at in (target, source)
    )
    into, out_of = (alias_hint(cx, each.type, "#items") for each, _ in (target, source))

    def chunk(number: Word) -> None:
        for place in [scaled(cx, number, CHUNK, part) for part in range(CHUNK)]:
            # Merged into one wide load, these would wait for any word that was just written.
            load = f"load volatile i64, ptr {pointer_to(cx, start, place)}, align 8{out_of}"
            memory.store(cx, to, place, code.op(load), into)

    chunk(0)
    chunks = code.op(f"udiv i64 {scaled(cx, words, 1, CHUNK - 1)}, {CHUNK}")
    merge.arm(lambda: flow.count_up(cx, 1, chunks, chunk))
    merge.finish()


@lowers(intrinsics.holds_words)
def _holds_words(cx: Context, sequence: Value, item: Value) -> Value:
    is_alike = is_sequence(sequence.type) and item_type(sequence.type) == item.type
    return boolean(is_alike and item.type in (INT, BOOL, LABEL) and cx.cuts is None)


@lowers(intrinsics.first_match)
def _first_match(cx: Context, sequence: Value, start: Value, wanted: Value) -> Value:
    op, words = cx.code.op, f"<{WINDOW} x i64>"
    pointer = pointer_to(cx, items_of(cx, sequence), whole(start))
    found = op(f"load {words}, ptr {pointer}, align 8{alias_hint(cx, sequence.type, '#items')}")
    one = op(f"insertelement {words} poison, i64 {wanted.word}, i64 0")
    many = op(f"shufflevector {words} {one}, {words} poison, <{WINDOW} x i32> zeroinitializer")
    equal = op(f"icmp eq {words} {found}, {many}")
    bits = op(f"bitcast <{WINDOW} x i1> {equal} to i{WINDOW}")
    cx.module.declare(f"i{WINDOW} @llvm.cttz.i{WINDOW}(i{WINDOW}, i1)")
    place = op(f"call i{WINDOW} @llvm.cttz.i{WINDOW}(i{WINDOW} {bits}, i1 false)")
    return integer(op(f"zext i{WINDOW} {place} to i64"))
