"""Writes a game's outcome as the flat run of words that `layout.outcomes` reads back."""

from __future__ import annotations

from oddsmith.compiler.build import flow, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, operators
from oddsmith.compiler.layout import arena, classes, types
from oddsmith.compiler.layout.outcomes import is_member, is_set
from oddsmith.compiler.layout.types import Either, Fixed, Heap, Type
from oddsmith.compiler.layout.values import Value, is_tuple_record, parts
from oddsmith.compiler.library import outcome_table
from oddsmith.compiler.library.containers import dicts, sets
from oddsmith.compiler.library.numpy import matrices
from oddsmith.compiler.llvm.code import Port, Word
from oddsmith.compiler.llvm.module import OUTCOME_TABLE
from oddsmith.compiler.refusals import Mismatch

_MAX_NESTING = 5


def write_draft(cx: Context, outcome: Value) -> Word:
    """Write an outcome into the outcome table's draft, and give its size."""
    code, cursor = cx.code, cx.code.cell()
    code.set(cursor, 0)

    def emit(word: Word) -> None:
        used = code.get(cursor)
        cx.give_up_if(
            code.op(f"icmp eq i64 {used}, {outcome_table.MAX_WORDS}"), "an outcome is very long"
        )
        place = memory.scaled(cx, used, 1, outcome_table.DRAFT)
        memory.store(cx, code.steady(Port.OUTCOMES), place, word, OUTCOME_TABLE)
        code.set(cursor, memory.scaled(cx, used, 1, 1))

    def write(value: Value, depth: int, must_hash: bool) -> None:
        typ = value.type
        if depth > _MAX_NESTING:
            cx.give_up("an outcome is nested very deeply")
        if must_hash and _is_converted(typ):
            raise _uncountable(typ)
        if isinstance(typ, Either):
            if typ.members:
                emit(value.word)
            flow.split(cx, value, lambda member: write(member, depth, must_hash))
        elif isinstance(typ, Fixed):
            if not (
                typ.obj is None
                or typ.cls is int
                or (isinstance(typ.obj, type) and operators.is_atom(typ))
            ):
                raise _uncountable(typ)
        elif typ in types.NUMBERS or typ == types.LABEL or is_member(typ):
            emit(value.word)
        elif is_tuple_record(value):
            for item in parts(value):
                write(item, depth + 1, must_hash)
        elif typ.cls is matrices.Matrix and not must_hash:
            write(parts(value)[0], depth, False)
        elif is_set(typ):
            write(memory.read_field(cx, value, "_keys"), depth, False)
        elif typ.cls is dicts.Dict:
            for column in ("_keys", "_values"):
                write(memory.read_field(cx, value, column), depth, False)
        elif arena.is_sequence(typ):
            size = memory.length(cx, value)
            emit(size)
            flow.count_up(
                cx, 0, size, lambda i: write(memory.item_at(cx, value, i), depth + 1, must_hash)
            )
        elif (
            isinstance(typ, Heap)
            and classes.is_frozen(typ.cls)
            and not classes.equals_only_itself(typ.cls)
        ):
            for name in typ.fields:
                write(attributes.attribute(cx, value, name), depth + 1, True)
        else:
            raise _uncountable(typ)

    write(outcome, 0, False)
    return code.get(cursor)


def _is_converted(typ: Type) -> bool:
    return typ.cls in (*arena.SEQUENCES, sets.Set, dicts.Dict)


def _uncountable(typ: Type) -> Mismatch:
    return Mismatch(
        f"returning {attributes.describe(typ)}",
        "Return a number, a string or a tuple",
    )
