"""Allocates, reads and writes sequences and instances, as `layout.arena` lays them out."""

from __future__ import annotations

from collections.abc import Sequence

from oddsmith.compiler.build.context import Context
from oddsmith.compiler.layout.arena import (
    CAPACITY,
    CHUNK,
    CONSTANT,
    HEADER,
    ITEMS,
    LENGTH,
    MAX_ITEMS,
    MOVES,
    RESIZED,
    field_places,
    fixed_length,
    is_sequence,
    item_type,
)
from oddsmith.compiler.layout.types import LABEL, NEVER, Heap, Type, join_all
from oddsmith.compiler.layout.values import UNKNOWN, Pinned, Value, known
from oddsmith.compiler.llvm import cuts
from oddsmith.compiler.llvm.code import Port, Word
from oddsmith.compiler.refusals import Unsupported

_SPARE = 8  # room to append to a new list, which costs nothing until it is used
_FULL = "a game needed more memory than compiled code has"


def load(cx: Context, address: Word, index: Word, alias: str = "") -> str:
    return cx.code.op(f"load i64, ptr {pointer_to(cx, address, index)}, align 8{alias}")


def store(cx: Context, address: Word, index: Word, word: Word, alias: str = "") -> None:
    cx.code.do(f"store i64 {word}, ptr {pointer_to(cx, address, index)}, align 8{alias}")


def _allocate(cx: Context, words: Word, tag: int) -> str:
    """The address of a new object. In an explored game its tag, as in `llvm.cuts`, is before it."""
    code, top = cx.code, cx.code.port(Port.TOP)
    address = code.get(top)
    if cx.cuts is not None:
        store(cx, address, 0, cuts.TAG << 48 | tag)
        address = code.op(f"add i64 {address}, 8")
    after = code.op(f"add i64 {address}, {scaled(cx, words, 8)}")
    cx.give_up_if(code.op(f"icmp ugt i64 {after}, {code.steady(Port.END)}"), _FULL)
    code.set(top, after)
    return address


def scaled(cx: Context, word: Word, factor: int, plus: int = 0) -> Word:
    """`word * factor + plus`, where that is known not to overflow."""
    if isinstance(word, int):
        return word * factor + plus
    if factor != 1:
        word = cx.code.op(f"mul nsw i64 {word}, {factor}")
    return cx.code.op(f"add nsw i64 {word}, {plus}") if plus else word


def new_sequence(cx: Context, typ: Type, size: Word, capacity: Word) -> Value:
    """A sequence whose `size` items the caller must now write."""
    if not isinstance(capacity, int):
        cx.give_up_if(cx.code.op(f"icmp ugt i64 {capacity}, {MAX_ITEMS}"), _FULL)
    elif not 0 <= capacity <= MAX_ITEMS:
        cx.give_up(_FULL)
    width = item_type(typ).width
    address = _allocate(
        cx, scaled(cx, capacity, width, HEADER + CHUNK), width << 2 | cuts.IS_SEQUENCE
    )
    sequence = Value(typ, (address,))
    _mark(sequence, size if isinstance(size, int) else RESIZED)
    for part, word in enumerate((size, scaled(cx, address, 1, 8 * HEADER), capacity)):
        store(cx, address, part, word, alias_hint(cx, typ, f"#{part}"))
    return sequence


def sequence_of(cx: Context, typ: Type, items: Sequence[Value], spare: int = 0) -> Value:
    sequence = new_sequence(cx, typ, len(items), len(items) + spare)
    for index, item in enumerate(items):
        put_item(cx, sequence, index, item)
    return sequence


def list_of(cx: Context, items: Sequence[Value]) -> Value:
    typ = cx.heap(list)
    typ.field("item").widen(join_all(item.type for item in items))
    return sequence_of(cx, typ, items, _SPARE)


def header(cx: Context, sequence: Value, part: int) -> str:
    return load(cx, sequence.word, part, alias_hint(cx, sequence.type, f"#{part}"))


def set_header(cx: Context, sequence: Value, part: int, word: Word) -> None:
    if part in (LENGTH, ITEMS):
        _mark(sequence, RESIZED if part == LENGTH else MOVES)
    store(cx, sequence.word, part, word, alias_hint(cx, sequence.type, f"#{part}"))


def _mark(sequence: Value, fact: str | int) -> None:
    if isinstance(sequence.type, Heap):
        sequence.type.mark(fact)


def length(cx: Context, sequence: Value) -> Word:
    if (constant := known(sequence)) is not UNKNOWN:
        return len(constant)
    if (size := fixed_length(sequence.type)) is not None:
        return cx.code.op(f"add i64 {size}, 0")  # for LLVM alone: a later pass may find otherwise
    return load(cx, sequence.word, LENGTH, alias_hint(cx, sequence.type, "#0") + ", !range !2")


def item_at(cx: Context, sequence: Value, index: Word) -> Value:
    typ = item_type(sequence.type)
    if typ == NEVER:
        cx.give_up("a sequence is empty")
    items, alias = items_of(cx, sequence), alias_hint(cx, sequence.type, "#items")
    places = (scaled(cx, index, typ.width, part) for part in range(typ.width))
    return Value(typ, tuple(load(cx, items, place, alias) for place in places))


def put_item(cx: Context, sequence: Value, index: Word, item: Value) -> None:
    if isinstance(sequence.type, Heap):
        sequence.type.field("item").widen(item.type)
    typ = item_type(sequence.type)
    words = cx.convert(item, typ).words
    _note_reach(cx, sequence, index, 1)
    items, alias = items_of(cx, sequence), alias_hint(cx, sequence.type, "#items")
    for part, word in enumerate(words):
        store(cx, items, scaled(cx, index, typ.width, part), word, alias)


def move_items(
    cx: Context, target: tuple[Value, Word], source: tuple[Value, Word], count: Word
) -> None:
    """Copy items of one type from one place to another."""
    width = item_type(target[0].type).width
    _note_reach(cx, *target, count)
    cx.module.declare("void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)")
    to, start = (
        pointer_to(cx, items_of(cx, each), scaled(cx, at, width)) for each, at in (target, source)
    )
    size = scaled(cx, count, 8 * width)
    arguments = f"ptr align 8 {to}, ptr align 8 {start}, i64 {size}, i1 false"
    cx.code.do(f"call void @llvm.memmove.p0.p0.i64({arguments})")


def resize(cx: Context, sequence: Value, size: Word) -> None:
    set_header(cx, sequence, LENGTH, size)
    if cx.cuts is not None:
        _retag(cx, sequence, "and", ~cuts.PAST_LENGTH)


def _note_reach(cx: Context, sequence: Value, start: Word, count: Word) -> None:
    """Tell an explorer, which saves items only up to the length, of any that are put beyond it."""
    if cx.cuts is None:
        return
    code = cx.code
    past, done, end = code.new_block(), code.new_block(), code.op(f"add i64 {start}, {count}")
    code.branch(code.op(f"icmp sgt i64 {end}, {header(cx, sequence, LENGTH)}"), past, done)
    code.start(past)
    _retag(cx, sequence, "or", cuts.PAST_LENGTH)
    code.jump(done)
    code.start(done)


def _retag(cx: Context, sequence: Value, op: str, mask: int) -> None:
    store(cx, sequence.word, -1, cx.code.op(f"{op} i64 {load(cx, sequence.word, -1)}, {mask}"))


def reserve(cx: Context, sequence: Value, wanted: Word) -> None:
    """Make room for `wanted` items, moving them if need be."""
    code, top = cx.code, cx.code.port(Port.TOP)
    _mark(sequence, MOVES)
    cramped, roomy = code.new_block(), code.new_block()
    short = code.op(f"icmp sgt i64 {wanted}, {header(cx, sequence, CAPACITY)}")
    code.branch(short, cramped, roomy, ", !prof !0")
    code.start(cramped)
    size, end = 8 * item_type(sequence.type).width, code.steady(Port.END)
    arguments = ", ".join(f"i64 {w}" for w in (sequence.word, wanted, size, code.get(top), end))
    after = code.op(f"call i64 @grow({arguments})")
    cx.give_up_if(code.op(f"icmp eq i64 {after}, 0"), _FULL)
    code.set(top, after)
    code.jump(roomy)
    code.start(roomy)


def new_instance(cx: Context, typ: Heap) -> Value:
    size = field_places(typ)[""][1]
    address = _allocate(cx, size, size << 2)
    store(cx, address, 0, 0, alias_hint(cx, typ, "#set"))
    return Value(typ, (address,))


def has_field(cx: Context, instance: Value, name: str) -> Word:
    typ = _heap(instance)
    if name not in typ.fields:
        return 0
    marks = load(cx, instance.word, 0, alias_hint(cx, typ, "#set"))
    bit = cx.code.op(f"and i64 {marks}, {field_places(typ)[name][0]}")
    return cx.code.from_bit(cx.code.bit(bit))


def read_field(cx: Context, instance: Value, name: str) -> Value:
    typ = _heap(instance)
    held = typ.field(name).type
    if held == NEVER:
        cx.give_up(f"{name!r} is not set")
    start, alias = field_places(typ)[name][1], alias_hint(cx, typ, name)
    return Value(held, tuple(load(cx, instance.word, start + i, alias) for i in range(held.width)))


def write_field(cx: Context, instance: Value, name: str, value: Value, *, note: bool) -> None:
    typ = _heap(instance)
    words = cx.convert(value, typ.field(name).widen(value.type)).words
    bit, start = field_places(typ)[name]
    for part, word in enumerate(words):
        store(cx, instance.word, start + part, word, alias_hint(cx, typ, name))
    if note:
        alias = alias_hint(cx, typ, "#set")
        marks = cx.code.op(f"or i64 {load(cx, instance.word, 0, alias)}, {bit}")
        store(cx, instance.word, 0, marks, alias)


def about_to_change(cx: Context, target: Value) -> None:
    """Guard a change to an object: constants outlive the game, so they must stay as they are."""
    typ = _heap(target)
    cx.counts.effects += 1
    if known(target) is not UNKNOWN:
        raise Unsupported(
            "changing an object that was made outside the game does not compile",
            "Make it, or a copy of it, inside the function",
        )
    if CONSTANT in typ.marks:
        if is_sequence(typ):
            sign = header(cx, target, CAPACITY)
        else:
            sign = load(cx, target.word, 0, alias_hint(cx, typ, "#set"))
        negative = cx.code.op(f"icmp slt i64 {sign}, 0")
        cx.give_up_if(negative, "it changes an object that was made outside the game")


def _heap(value: Value) -> Heap:
    assert isinstance(value.type, Heap)
    return value.type


def pinned(cx: Context, sequence: Value) -> Value:
    """The same sequence, for use while it cannot grow, with the address of its items at hand."""
    if known(sequence) is not UNKNOWN or cx.cuts is not None:
        return sequence
    word = Pinned(cx.code.op(f"add i64 {sequence.word}, 0"))
    word.items = items_of(cx, sequence)
    return Value(sequence.type, (word,))


def items_of(cx: Context, sequence: Value) -> Word:
    if isinstance(sequence.word, Pinned):
        return sequence.word.items
    typ = sequence.type
    stays = typ == LABEL or (isinstance(typ, Heap) and MOVES not in typ.marks)
    if stays or known(sequence) is not UNKNOWN:
        return scaled(cx, sequence.word, 1, 8 * HEADER)
    return header(cx, sequence, ITEMS)


def pointer_to(cx: Context, address: Word, index: Word) -> str:
    pointer = cx.code.op(f"inttoptr i64 {address} to ptr")
    return pointer if index == 0 else cx.code.op(f"getelementptr i64, ptr {pointer}, i64 {index}")


def alias_hint(cx: Context, typ: Type, part: str) -> str:
    """Objects of different heap nodes never overlap, and saying so lets LLVM keep more at hand."""
    if not isinstance(typ, Heap):
        return ""
    return cx.module.alias_hint((id(typ.root), part))
