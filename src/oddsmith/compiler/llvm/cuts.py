"""The places at which a step stops, and the words through which a stopped game is handed over.

A game that is explored stops at each draw. What it will still read is then written after the ports:

    [ports] [VALUE, SPAN, BOUND, FAULT] [CUT, COUNT, EARNED, live words...]

and the next step reads it back from there, and goes on with VALUE as the result of the draw.
"""

from dataclasses import dataclass
from enum import IntEnum

from oddsmith.compiler.llvm.code import Port, Word

VALUE, SPAN, BOUND, FAULT, STATE = range(Port.SIZE, Port.SIZE + 5)
"""A step lowers SPAN to the number of values, from VALUE up, for which it would do just the same.
For a float it lowers BOUND to the first value for which it would not, or else sets FAULT."""
CUT, COUNT, EARNED, LIVE = range(4)
"""The places in a state. COUNT is the number of a draw's values, or twice that of a decision's
options plus the player. EARNED is a float."""

END, START = 0, 1
"""The first two cuts. At the end, COUNT is the number of words in the outcome's draft."""
DESCRIBE = -1
"""With this VALUE a step drafts what is seen at its cut, and ends."""

POINTER = 0x7FF7
"""The top 16 bits of each address in the arena, by which it is told from a number. As a float such
a word is a nan, which compiled code never holds; a whole number would have to be over 9.2e18."""
TAG = 0x7FF6
"""The top 16 bits of the word before each object. Its lowest bits are these two, and above them is
the width of an item, or else the size of the object."""
IS_SEQUENCE, PAST_LENGTH = 2, 1
"""PAST_LENGTH is set from when an item is put beyond a sequence's length until that is set."""


class Kind(IntEnum):
    """What a game waits for at a cut."""

    NOTHING = 0  # the head of a loop
    WHOLE = 1
    UNIFORM = 2
    DECISION = 3
    STEP = 4  # of a chain


@dataclass
class Cut:
    """The end of the LLVM block `before`, whose game goes on in `after`."""

    kind: Kind
    place: tuple[str, int]
    before: str
    after: str
    count: Word
    value: str
    """The register that holds VALUE."""
    is_kept: bool = True
    shown: object = None
    """The type of what it drafts when it is asked to describe itself."""
    options: tuple[object, ...] = ()
    """Those of a decision, if they are always the same."""
