"""Code that takes each item of a list on its own, once it has been moved into functions."""

from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

from oddsmith.model.code.source import is_users
from oddsmith.solver.facts.plain_values import class_member


class Slot(NamedTuple):
    """A variable, or one of its attributes, or its entry under a constant."""

    variable: str
    attribute: str | None = None
    entry: str | None = None

    @property
    def key(self) -> str:
        """Its key in its holder."""
        return self.attribute or self.entry or self.variable

    def holder(self, variables: dict[str, Any]) -> dict[str, Any] | None:
        """The dict that has its value, if reading and writing it do no more than use that dict."""
        owner = variables[self.variable]
        kind: Any = type(owner)
        if self.attribute:
            plain = kind.__setattr__ is object.__setattr__ and is_users(kind)
            plain &= kind.__getattribute__ is object.__getattribute__ and bool(kind.__dictoffset__)
            guarded = hasattr(class_member(kind, self.key), "__set__")
            owner = vars(owner) if plain and not guarded else None
        elif not self.entry:
            owner = variables
        return owner if type(owner) is dict and self.key in owner else None


@dataclass(frozen=True, eq=False)
class Plan:
    """Its functions take what the code goes through, which is its source, and its variables."""

    line: int
    variables: tuple[str, ...]
    whole: FunctionType
    """The code as it was written."""
    row: FunctionType | None
    """What to run on one item. It also takes the item in a list, and the values of the `slots`. It
    gives those back, and whether the loop broke; or else the list that `word` is called with.
    """
    word: str = ""
    option: Any = None
    """A function of the variables, for the other argument of `word`."""
    listed: Slot | None = None
    """The list that has the items, where the code reaches it by name and may change it."""
    totals: tuple[tuple[Slot, bool], ...] = ()
    """What a loop only adds to, and whether each may be a list."""
    carried: tuple[Slot, ...] = ()
    """What else a loop assigns, that a later round or later code may read."""
    breaks: bool = False
    locals: frozenset[str] = frozenset()
    """The variables that a loop sets afresh for each item, and which no later code may read."""
    numbered: bool = False
    """Whether the source is the places in the `listed` list."""
    zips: bool = False
    """Whether the source is the arguments of a `zip`."""
    blind: bool = False
    """Whether only the length of the source is read."""
    fills: bool = False
    """Whether it is to make trays from real lists too."""

    @property
    def slots(self) -> list[Slot]:
        """All that a loop assigns or adds to, but for its list and its own variables."""
        return [*(slot for slot, _ in self.totals), *self.carried]


def attribute(owner: Any, word: str) -> Any:
    """`owner.word`, as a call that the engine can follow into a property."""
    return getattr(owner, word)


def each(plan: Plan, source: Any, *variables: Any) -> Any:
    """The code that was moved."""
    return plan.whole(source, *variables)
