"""How objects are laid out in the arena: the memory of one game, emptied as the next begins.

    a sequence     [length, address of items, capacity, a deque's limit] [items...]
    a string       a sequence of one-letter labels
    a label        [length, address of items, hash, first letter's code] [items...]
    an instance    [a bit for each field that is set] [fields...]

A deque's limit is its maxlen or -1, with a count of its changes added above `LIMIT_BITS`.
A constant has a negative capacity, or a negative first word if it is an instance.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from oddsmith.compiler.layout.types import LABEL, Heap, Row, Type
from oddsmith.compiler.refusals import Unsupported

LENGTH, ITEMS, CAPACITY, CODE = range(4)
HASH, LIMIT = CAPACITY, CODE
LIMIT_BITS = 40
HEADER = 4
CHUNK = 4
"""Items are copied so many words at a time, so as many spare words follow a sequence's capacity."""
WINDOW = 8
"""Items are searched so many at a time, so as many words can be read after any sequence."""
MAX_FIELDS = 63
SEQUENCES = (list, deque, np.ndarray)
CONSTANT = "constant"
"""The mark of a heap node one of whose objects was made before the game."""
MOVES, RESIZED = "moves", "resized"
"""The marks of a sequence whose items may not be just after its header, and of one whose length is
not settled while compiling. Each length that is settled is a mark too."""
MAX_ITEMS = 1 << 32


def is_sequence(typ: Type) -> bool:
    return (
        isinstance(typ, Row) or typ.cls is str or (isinstance(typ, Heap) and typ.cls in SEQUENCES)
    )


def fixed_length(typ: Type) -> int | None:
    """The one length that all sequences of a type have, if there is one."""
    if not isinstance(typ, Heap) or typ.marks & {CONSTANT, RESIZED}:
        return None
    lengths = [mark for mark in typ.marks if isinstance(mark, int)]
    return lengths[0] if len(lengths) == 1 else None


def item_type(typ: Type) -> Type:
    if isinstance(typ, Heap):
        return typ.field("item").type
    return typ.item if isinstance(typ, Row) else LABEL


def field_places(typ: Heap) -> dict[str, tuple[int, int]]:
    """Each field's bit and offset; under "" is the size of the whole instance."""
    if len(typ.fields) > MAX_FIELDS:
        raise Unsupported(f"objects with over {MAX_FIELDS} attributes do not compile", "Use a list")
    places, offset = {}, 1
    for number, (name, slot) in enumerate(typ.fields.items()):
        places[name] = (1 << number, offset)
        offset += slot.type.width
    return {**places, "": (0, offset)}
