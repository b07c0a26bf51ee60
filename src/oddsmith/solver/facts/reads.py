"""How much of a collection the rules look at."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

from oddsmith.solver.facts.plain_values import are_alike, interchangeable, sortable

Reads: TypeAlias = frozenset[Hashable]
"""Any of the features below, and "sum", "max", "min", ("count", item), ("passes", comparison,
number) and ("within", items, seen), where `seen` has those whose types may be seen, each `typed`.
The length can always be read."""

NOTHING: Reads = frozenset()
ORDER: Reads = frozenset({"order"})
"""Everything."""
BAG: Reads = frozenset({"bag"})
"""How many there are of each item."""
MAPPED: Reads = frozenset({"mapped"})
"""No more than that, and only by way of a test or a function of each item."""
SHAPE: Reads = frozenset({"shape"})
"""Those numbers, but not which item has which."""
MEMBERS: Reads = frozenset({"members"})
"""Which items there are."""
DISTINCT: Reads = frozenset({"distinct"})
"""How many different items there are."""
GROWN: Reads = frozenset({"grown"})
"""Which items there are, as others may join them that have not been looked at."""
FLAT: Reads = frozenset({"flat"})
"""Not a read, but a condition: the others hold only for whole numbers or text, and not for rows."""
PAIRWISE: Reads = frozenset({"pairwise"})
"""A condition too: that they are small, and not `GROWN`, as NumPy may add them up as floats."""


@dataclass(frozen=True)
class Through:
    """A condition: what a pure function makes of the items must be plain, and fit `reads`."""

    source: Hashable
    reads: Reads
    sure: bool
    """Whether it must not raise either. Otherwise an error comes, or not, in any order."""
    function: Callable[[Any], list[Any]] = field(compare=False)

    def holds(self, items: Iterable[Any]) -> bool:
        made = []
        for item in items:
            try:
                made += self.function(item)
            except Exception:
                if self.sure:
                    return False
        return not self.reads or (interchangeable(made) and not reads_order(self.reads, made))


def throughs(reads: Reads) -> list[Through]:
    return [part for part in reads if isinstance(part, Through)]


def conditions(reads: Reads) -> Reads:
    """What the items must meet, and is not itself read of them."""
    return (reads & (FLAT | PAIRWISE)).union(throughs(reads))


def reads_order(reads: Reads, values: Iterable[Any] | None = None) -> bool:
    """Whether the order of a collection of such `values` can make a difference.

    Without `values` the conditions are taken as met, so whatever reorders items must give them.
    """
    if "order" in reads or reads >= GROWN | PAIRWISE:
        return True
    if values is None:
        return False
    kinds = set(map(type, values := list(values)))
    if "flat" in reads and not (kinds <= {int, bool} or kinds == {str}):
        return True
    if "flat" in reads and any(_may_be_blurred(value, reads) for value in values):
        return True
    if reads & {"max", "min", "sum"} and not (are_alike(values) and sortable(values)):
        return True  # whether two that cannot be compared meet hangs on the order
    if "pairwise" in reads and not all(map(_is_small, values)):
        return True
    sought = [part[1] for part in reads if isinstance(part, tuple) and part[0] == "within"]
    if sought and kinds & {float, bool, Fraction}:
        return True  # an intersection takes its 1 or 1.0 from whichever set is the smaller
    return not all(condition.holds(values) for condition in throughs(reads))


def _may_be_blurred(value: int | str, reads: Reads) -> bool:
    """Whether an array may make it equal to another, by dropping a last NUL or as a float."""
    if isinstance(value, str):
        return value.endswith("\0")
    return value >= 2**63 and "distinct" in reads


def _is_small(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_small, value))
    return not isinstance(value, Integral) or abs(int(value)) < 2**32


def only_shape(reads: Reads) -> bool:
    """Whether the items could be renamed without any effect."""
    return reads <= SHAPE | DISTINCT | FLAT | PAIRWISE


def within(reads: Reads) -> frozenset[Any] | None:
    """The only items whose presence is read, if of the others only their number is."""
    named = [part for part in reads if isinstance(part, tuple) and part[0] in ("count", "within")]
    if len(named) < len(reads):
        return None
    return frozenset().union(*([part[1]] if part[0] == "count" else part[1] for part in named))


def typed(value: Any) -> tuple[Any, Any]:
    """A value, with what tells it from an equal one of another type."""
    return value, (type(value), *map(typed, value)) if isinstance(value, tuple) else type(value)


def shows_set_size(reads: Iterable[Hashable], values: list[Any]) -> bool:
    """Whether it can be seen that an intersection takes its items from the smaller set."""
    sought = [dict(part[2]) for part in reads if isinstance(part, tuple) and part[0] == "within"]
    return any(x in seen and (x, seen[x]) != typed(x) for seen in sought for x in values)
