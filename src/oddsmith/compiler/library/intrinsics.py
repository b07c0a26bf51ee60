"""The operations that the library rests on. These are stubs: `primitives/` writes each one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from oddsmith.compiler.library.registry import by_value

MISSING: Any = object()
"""The default of an argument for which None is a value like any other."""


class _Loop:
    if TYPE_CHECKING:

        def __iter__(self) -> Any: ...


@by_value
@dataclass(frozen=True)
class Span(_Loop):
    """A range that is known to be short, so a loop over it is not timed."""

    start: Any
    stop: Any


@by_value
@dataclass(frozen=True)
class Unrolled(_Loop):
    """A loop over this is written out once for each item, if they are a short tuple."""

    items: Any


@by_value
@dataclass(frozen=True)
class Unordered(_Loop):
    """A loop over this does not depend on the order, so the items may be a set."""

    items: Any


def give_up(why: str = "it raises an exception") -> Any:
    """Hand this trial back to the interpreter."""


def throw(cls: type) -> Any:
    """Raise as the original would at this very point, having changed nothing that it would not."""


def uncaught(function: Any) -> Any:
    """`function()`, handing the trial back if it raises, whatever `try` may be around it."""


def pure(function: Any, *args: Any) -> Any:
    """`function(*args)`, which does not compile if it draws or changes anything."""


def refuse(what: str, fix: str) -> Any:
    """Do not compile a model that can come here."""


def mismatch(what: str, fix: str = "") -> Any:
    """Like `refuse`, but only if no other type of the value in hand suits."""


def reject() -> None:
    """End a trial that does not count."""


def tick() -> None:
    """Count one turn of a loop that might never end."""


def is_known(value: Any) -> Any:
    """Whether a value is settled while compiling."""


def is_generator(value: Any) -> Any:
    """Whether a value can be read only by one loop over it."""


def foreseen_length(source: Any) -> Any:
    """How many items a generator is sure to give, or None."""


def is_short_tuple(value: Any) -> Any:
    """Whether a value is a tuple whose length is settled while compiling."""


def is_uniform(items: Any) -> Any:
    """Whether all the items of a sequence are sure to be of one type."""


def are_plain(items: Any) -> Any:
    """Whether the items of a sequence are sure to be the same in every way if they are equal."""


def not_yet() -> Any:
    """The first value of a variable that is not read before it is assigned. It has no type."""


def check_untied(items: Any) -> None:
    """Refuse a set of objects, since its order would decide between those that compare alike."""


def has_own_order(value: Any) -> Any:
    """Whether a value holds sets, or objects with the model's own `<`: it may be no true order."""


def each(function: Any, items: Any) -> Any:
    """`tuple(map(function, items))` for a short tuple, whose items keep their own types."""


def blank(cls: Any, capacity: Any, size: Any = 0) -> Any:
    """A new list, deque or array, whose first `size` items must now be put."""


def at(sequence: Any, index: Any) -> Any:
    """An item, with no check of the index."""


def put(sequence: Any, index: Any, item: Any) -> None:
    """Set an item, with no check of the index."""


def copy_into(target: Any, offset: Any, source: Any, start: Any, count: Any) -> None:
    """Copy items, with no check of the indexes, and within one sequence only towards its front.

    Unless the target is an array, the items that it has after them are lost.
    """


def holds_words(sequence: Any, item: Any) -> Any:
    """Whether a sequence's items are like this one, which equals only what has the same bits.

    It guards the quick ways for such items, and says no in a game that is being explored.
    """


def first_match(sequence: Any, start: Any, wanted: Any) -> Any:
    """Which of eight words from `start` is the first that is `wanted`, or 8. It ignores the end."""


def pinned(sequence: Any) -> Any:
    """The same sequence, quicker to index, for use only while its items cannot be moved."""


def zero(numbers: Any, count: Any) -> None:
    """Put 0 in the first places of a list of whole numbers."""


def resize(sequence: Any, size: Any) -> None:
    """Set the length, within the capacity."""


def reserve(sequence: Any, capacity: Any) -> None:
    """Make room for so many items in all."""


def drop_first(sequence: Any) -> None:
    """Remove the first item without moving the others."""


def view(array: Any, start: Any, size: Any) -> Any:
    """An array that shares some of another's items."""


def frozen(items: Any) -> Any:
    """A list that nothing else refers to, as a tuple."""


def text(letters: Any) -> Any:
    """A list of letters that nothing else refers to, as a string."""


def code_of(letter: Any) -> Any:
    """The code point of a letter taken from a string."""


def limit_of(queue: Any) -> Any:
    """A deque's `maxlen`, or -1."""


def set_limit(queue: Any, limit: Any) -> None:
    """Give a new deque its `maxlen`, or -1."""


def changes_to(queue: Any) -> Any:
    """A number that moves on whenever a deque is changed by one of its methods."""


def is_instance(value: Any) -> Any:
    """Whether a value is an instance of one of the user's plain classes."""


def address_of(target: Any) -> Any:
    """A number that tells a mutable object from all others."""


def cloned(instance: Any, copy: Any) -> Any:
    """A new instance with `copy(field)` for each field."""


def changing(target: Any) -> None:
    """Say that a model is about to change an object."""


def note(array: Any, fact: str, clash: str) -> Any:
    """Mark an array with a fact, and tell whether any array that it can meet has the other."""


def zero_of(array: Any) -> Any:
    """A zero of the type of an array's items."""


def same(first: Any, second: Any) -> Any:
    """`first is second or first == second`."""


def hash_of(value: Any) -> Any:
    """A whole number that equal values share."""


def pick(condition: Any, yes: Any, no: Any) -> Any:
    """One of two values, without a branch for the processor to guess at."""


def wrapped(op: str, first: Any, second: Any) -> Any:
    """An LLVM operation on two words, such as "add" or "lshr", with no check for overflow."""


def running_sum(total: Any, item: Any) -> Any:
    """`total + item`, leaving the check for overflow to `check_sums`, after the loop."""


def check_sums() -> None:
    """Give up if a running sum has overflowed."""


def bare(number: Any) -> Any:
    """A NumPy scalar or an IntEnum member as the Python value."""


def as_numpy(number: Any) -> Any:
    """A Python number as the NumPy scalar."""


def bits_of(number: Any) -> Any:
    """The word that holds a number."""


def to_float(number: Any) -> Any:
    """A number as a float."""


def truncated(number: Any) -> Any:
    """A float as a whole number, rounded towards zero."""


def c_math(name: str, *numbers: Any) -> Any:
    """A function of the C library, the same that `math` calls. Its result must be finite."""


def through_python(function: Any, *numbers: Any) -> Any:
    """The float that a built-in function gives. It is slow, but exact where C's would not be."""


def next_float() -> Any:
    """The stream's next float."""


def next_below(count: Any) -> Any:
    """`floor(next_float() * count)`, for a count from 1 to 2**32."""


def is_exploring() -> Any:
    """Whether the game is compiled to be followed down every branch, and not to be sampled."""


def decision(count: Any, shown: Any) -> Any:
    """The number of the option that an explored game takes. `count` is that of `llvm.cuts`."""


def earn(amount: Any) -> None:
    """Add to the reward of the edge that an explored game is on."""


def weighted_outcomes(dist: Any, reverse: bool | None) -> Any:
    """A `Dist`'s outcomes and their running totals; in a pool's order, unless `reverse` is None."""


def strategy_of(player: int) -> Any:
    """A player's function; or a dict from a view on this line to its option's place; or None."""


def fields_of(instance: Any, purpose: str) -> Any:
    """A tuple of the fields of a dataclass that serve to "compare" or to "hash"."""


def replaced(instance: Any, /, **changes: Any) -> Any:
    """A named tuple or dataclass with some fields changed."""


def initialise_after(parent: Any, *args: Any, **kwargs: Any) -> None:
    """`super().__init__(...)`."""


def peek(address: Any, index: Any) -> Any:
    """A word of the outcome table."""


def poke(address: Any, index: Any, word: Any) -> None:
    """Set a word of the outcome table."""
